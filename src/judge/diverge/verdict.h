/* Whether a trial's results are right: by the error model, or by a stated tolerance and what the
 * model adds to it for sums and open choices. Bounds are made only when a verdict needs them. */
#ifndef HLO_JUDGE_DIVERGE_VERDICT_H
#define HLO_JUDGE_DIVERGE_VERDICT_H

#include "judge/compare/differences.h"
#include "judge/diverge/trial.h"

bool hlo_have_one_shape(const hlo_value *a, const hlo_value *b);
bool hlo_are_identical(const hlo_value *a, const hlo_value *b);
/* Of a trial that has both kinds of result. */
bool hlo_trial_is_exact(const hlo_trial *trial);

/* How many times wider the bounds would have to be for the result to just pass. */
double hlo_excess_over(const hlo_value *actual, const hlo_value *golden, hlo_bounds bounds);

hlo_bounds_job hlo_trial_bounds_job(const hlo_trial *trial);
hloref_error *hlo_trial_find_bounds(hlo_trial *trial);
/* Sets `is_wrong`, which is false if the backend did not run, and what goes with it. */
hloref_error *hlo_trial_judge(hlo_trial *trial);
/* The excess that the trial would have with these results. */
hloref_error *hlo_trial_measure(hlo_trial *trial, hlo_value *const results[], double *out_excess);

/* How a judged result is compared. The caller releases the marks. */
hloref_error *hlo_trial_compared(const hlo_trial *trial, int result, hlo_compared *out_job);
/* These two need the bounds. The second gives a tolerance that covers them all. */
int64_t hlo_trial_count_unjudged(const hlo_trial *trial);
hlo_tolerance hlo_trial_tolerance(const hlo_trial *trial);

#endif
