/* How a trial fails: what must stay the same while it is reduced. */
#ifndef HLO_JUDGE_SHRINK_SYMPTOM_H
#define HLO_JUDGE_SHRINK_SYMPTOM_H

#include "judge/diverge/trial.h"

typedef struct {
    bool fails;
    hloref_outcome outcome;
    hlo_label words;      /* of the backend's message, without the names and numbers in it */
    bool names_its_place; /* the words are the line of the backend's source at which it crashed */

    /* Of wrong results */
    bool skips_overflow; /* all that is wrong depends on an intermediate that left its range */
    bool is_not_finite;  /* all that is wrong in `result` is an unmatched infinity or NaN */
    int result;          /* the first that is wrong */
    int64_t element;     /* its worst, in row-major order */
    double excess;
} hlo_symptom;

/* Judges a trial that the backend has answered. */
hloref_error *hlo_find_symptom(hlo_trial *trial, hlo_symptom *out_symptom);

/* Whether a smaller trial still shows the fault. Given other data, it must also not have traded a
 * wrong number for a wrong infinity or NaN, which is likely to have another cause. */
bool hlo_symptom_persists(const hlo_symptom *before, const hlo_symptom *after, bool has_other_data);

#endif
