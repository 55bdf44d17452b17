/* A trial: a piece with its inputs, and what the backend makes of them. verdict.h judges it. */
#ifndef HLO_JUDGE_DIVERGE_TRIAL_H
#define HLO_JUDGE_DIVERGE_TRIAL_H

#include "hloref/diverge.h"
#include "judge/case/case.h"
#include "judge/diverge/piece.h"
#include "runtime/position.h"

/* What all the trials of one search share. */
typedef struct {
    hloref_context context;
    hlo_liberties liberties;
    bool has_tolerance; /* the user has stated what one op may be off by */
    hlo_tolerance tolerance;
    double slack; /* widens the model's bounds, for errors that are known and put up with */
    hloref_backend *backend;
    void *data;
    size_t requests, done, total;
    uint64_t steps;    /* that following the backend has taken */
    bool has_given_up; /* the backend has cancelled the search */
} hlo_examiner;

/* All zeros is empty, and a trial must be freed even after a failure. */
typedef struct {
    hlo_examiner *examiner;
    hlo_piece piece;
    int input_count, result_count;
    hlo_value **inputs, **actual, **golden;
    hlo_bounds *bounds;                  /* by result; NULL until they are needed */
    const hlo_tolerance *case_tolerance; /* of a whole whose case has one in place of bounds */
    bool is_stored;                      /* the golden values and the bounds are a case's */
    hloref_outcome outcome;
    hlo_label message; /* about the outcome, or the wrong result */
    bool is_wrong;
    bool skips_overflow; /* set by the reducer; see shrink/skipped_overflow.h */
    int wrong_result;
    double excess; /* the worst result's; see hlo_excess_over */
} hlo_trial;

/* `values` are those of the function, by slot. */
hloref_error *hlo_trial_open(hlo_examiner *examiner, const hlo_cut *cut, hlo_value *const values[],
                             hlo_trial *trial);
hloref_error *hlo_trial_open_whole(hlo_examiner *examiner, const hloref_function *function,
                                   hlo_value *const inputs[], hlo_trial *trial);
void hlo_trial_free(hlo_trial *trial);

hloref_error *hlo_trial_ask(hlo_trial *trial);
/* Takes results that are known already, by slot. `golden` may be NULL. */
hloref_error *hlo_trial_adopt(hlo_trial *trial, hlo_value *const actual[],
                              hlo_value *const golden[]);
hloref_error *hlo_trial_find_golden(hlo_trial *trial);

#endif
