/* Explains a failure by the looser model under which it would pass. */
#ifndef HLO_JUDGE_COMPARE_EXPLANATION_H
#define HLO_JUDGE_COMPARE_EXPLANATION_H

#include "judge/compare/differences.h"

/* Gives the fewest allowances that the job's liberties need besides, for all `results` to pass and
 * still be judged; 0 if there are none, or if finding out would be too costly.
 *
 * `results` has one for each of the function's, with an actual tensor of the golden type and the
 * bounds under which they have failed. The job's golden values are not used. It makes bounds once
 * if nothing explains the failure, five times at most, and never if no allowance could matter to
 * the program. */
hloref_error *hlo_explain_failure(const hlo_bounds_job *job, const hlo_compared results[],
                                  unsigned *out_allowances);

/* Whether the function has no allowance left that could matter, so that the above would give 0. */
bool hlo_cannot_explain(const hloref_function *function, hlo_liberties liberties);

#endif
