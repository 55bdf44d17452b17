/* Bisection, for faults that show only while intermediates stay inside the backend. */
#ifndef HLO_JUDGE_DIVERGE_NARROWING_H
#define HLO_JUDGE_DIVERGE_NARROWING_H

#include "judge/diverge/trial.h"

/* Runs the block up to `last`, returning only what the rest needs. If that is wrong, `trial` ends
 * as a wrong piece that is right without its first op, and without its last. */
hloref_error *hlo_narrow_block(hlo_examiner *examiner, const hlo_op *last,
                               hlo_value *const values[], hlo_trial *trial);

/* `trial` is a wrong `while` of `*iterations`. It ends as one that stops after `*iterations`, and
 * is right if it stops one sooner. */
hloref_error *hlo_narrow_loop(hlo_value *const values[], int64_t *iterations, hlo_trial *trial);

#endif
