/* A trial: a piece with its inputs, what the backend makes of them, and whether that is right. */
#ifndef HLO_JUDGE_DIVERGE_TRIAL_H
#define HLO_JUDGE_DIVERGE_TRIAL_H

#include "hloref/diverge.h"
#include "judge/case/case.h"
#include "judge/diverge/piece.h"
#include "runtime/position.h"

/* What all the trials of one search share. */
typedef struct {
    hloref_context context;
    hlo_tolerance tolerance;
    hloref_backend *backend;
    void *data;
    size_t requests, done, total;
} hlo_examiner;

/* All zeros is empty, and a trial must be freed even after a failure. */
typedef struct {
    hlo_examiner *examiner;
    hlo_piece piece;
    int input_count, result_count;
    hlo_value **inputs, **actual, **golden, **allowances;
    hloref_outcome outcome;
    hlo_label message; /* about the outcome, or the wrong result */
    bool is_wrong;
    int wrong_result;
    bool took_liberty; /* it differs where the specification leaves the value open */
} hlo_trial;

/* `values` are those of the function, by slot. */
hloref_error *hlo_trial_open(hlo_examiner *examiner, const hlo_cut *cut, hlo_value *const values[],
                             hlo_trial *trial);
hloref_error *hlo_trial_open_whole(hlo_examiner *examiner, const hloref_function *function,
                                   hlo_value *const inputs[], hlo_trial *trial);
void hlo_trial_free(hlo_trial *trial);

/* These two give the actual results: from the backend, or from values that it gave earlier. */
hloref_error *hlo_trial_ask(hlo_trial *trial);
void hlo_trial_adopt(hlo_trial *trial, hlo_value *const values[]);

hloref_error *hlo_trial_find_golden(hlo_trial *trial);
/* These two set `is_wrong`, which is false if the backend did not run. The first is for a piece of
 * one op; it leaves a call, a loop or a branch to the second, which samples an envelope. */
hloref_error *hlo_trial_judge_op(hlo_trial *trial, hlo_value *const values[]);
hloref_error *hlo_trial_judge_ops(hlo_trial *trial, bool moves_inputs);

/* Readies a trial to be a reproducer. If the backend did not run, it gains golden results and
 * allowances for them all the same. */
hloref_error *hlo_trial_complete(hlo_trial *trial);

/* Whether a value is within the bounds, with no allowance. */
bool hlo_is_within(const hlo_value *actual, const hlo_value *golden, hlo_tolerance tolerance);
/* The bounds that cover every allowance of the trial. */
hlo_tolerance hlo_trial_tolerance(const hlo_trial *trial);

#endif
