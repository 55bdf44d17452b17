/* Correctly rounded sums of floats, and of each part of complex numbers. */
#ifndef HLO_OPS_REDUCE_SUM_FOLD_H
#define HLO_OPS_REDUCE_SUM_FOLD_H

#include "ops/reduce/fold_plan.h"

/* The plan must be aimed. */
hloref_error *hlo_fold_sums(const hlo_fold_plan *plan);

#endif
