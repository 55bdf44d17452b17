/* log(exp(x)) is x over the reals, but infinite where exp(x) overflows. A compiler that gives x
 * breaks the specification, but usually on purpose, so such a finding is kept apart. */
#ifndef HLO_JUDGE_SHRINK_SKIPPED_OVERFLOW_H
#define HLO_JUDGE_SHRINK_SKIPPED_OVERFLOW_H

#include "judge/diverge/trial.h"

/* Gives each result an i1 tensor that marks the elements which depend on a float that overflowed or
 * underflowed on its way to another op. Leaves NULLs if there is no such float. The caller releases
 * the marks, even after a failure. */
hloref_error *hlo_mark_overflows(const hlo_trial *trial, hlo_value *marks[]);

#endif
