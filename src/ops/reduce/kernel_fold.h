/* Reductions by one commutative op, on the fold kernels. Float sums are correctly rounded, float
 * products go from left to right, and the order of the others changes nothing. */
#ifndef HLO_OPS_REDUCE_KERNEL_FOLD_H
#define HLO_OPS_REDUCE_KERNEL_FOLD_H

#include "ops/reduce/fold_input.h"

/* Whether there is such a kernel, and --accumulate allows it. */
bool hlo_can_fold(const hloref_context *context, hlo_kernel kernel, hlo_element element);

/* Whether there is work for several threads, but the order allows too few pieces of it. */
bool hlo_fold_leaves_threads_idle(const hlo_fold_input *input, hlo_kernel kernel, uint32_t reduced);

/* Reduces the dimensions that have a bit in `reduced`. The input is not empty, `init` is a scalar
 * of its type, and `result` is row-major. */
hloref_error *hlo_fold(const hlo_fold_input *input, hlo_kernel kernel, const hlo_value *init,
                       uint32_t reduced, hlo_value *result);
/* The same for one dimension, in order, with every total on the way as the result. */
hloref_error *hlo_fold_running(const hlo_fold_input *input, hlo_kernel kernel,
                               const hlo_value *init, int dimension, hlo_value *result);

#endif
