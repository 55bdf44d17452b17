/* The reducer: makes a failing trial smaller, edit by edit, while the backend fails in the same
 * way. It runs within hlo_environment_enter. */
#ifndef HLO_JUDGE_SHRINK_REDUCER_H
#define HLO_JUDGE_SHRINK_REDUCER_H

#include "judge/diverge/diagnosis.h"
#include "judge/shrink/symptom.h"

/* Must not move, and must be freed even after a failure. */
typedef struct {
    hlo_examiner examiner;
    const hloref_context *given;
    bool is_interrupted;

    hlo_trial trial; /* the least so far */
    hlo_symptom symptom;
    hlo_value **values; /* of its function, by slot */
    int value_count;
    bool has_intermediates;

    uint64_t *tried; /* hashes of programs with their inputs */
    size_t tried_count;
} hlo_reducer;

/* Reads the setting "allow" or "mark". */
hloref_error *hlo_read_liberty(hloref_setting setting, hlo_liberties *liberties);

/* `context` must outlive the reducer. */
void hlo_reducer_init(hlo_reducer *reducer, const hloref_context *context, hlo_liberties liberties,
                      hloref_backend *backend, void *data);
void hlo_reducer_free(hlo_reducer *reducer);

/* Has the backend run the function, and judges the results by `tolerance`, or by the error model if
 * that is NULL. The trial takes the place of an earlier one only if it shows the same fault. */
hloref_error *hlo_reducer_try(hlo_reducer *reducer, const hloref_function *function,
                              hlo_value *const inputs[], const hlo_tolerance *tolerance);

/* Frees an error that only says that a program cannot be judged, and returns any other. */
hloref_error *hlo_reducer_forgive(const hlo_reducer *reducer, hloref_error *error);

/* The stages, in their order. They need a symptom that fails. The first two leave the ops and the
 * element types that the fault needs, which tell its cause. The last shrinks shapes, attributes and
 * data, and takes the most runs of the backend. */
hloref_error *hlo_reducer_cut_ops(hlo_reducer *reducer);
hloref_error *hlo_reducer_cut_elements(hlo_reducer *reducer);
hloref_error *hlo_reducer_cut_details(hlo_reducer *reducer);

/* Hands the trial over, as a finding. */
hloref_error *hlo_reducer_record(hlo_reducer *reducer, hloref_diagnosis *diagnosis);

#endif
