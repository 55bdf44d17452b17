/* Which element of each argument went into an element of a result. */
#ifndef HLO_JUDGE_COMPARE_INPUT_ALIGNMENT_H
#define HLO_JUDGE_COMPARE_INPUT_ALIGNMENT_H

#include "ir/module.h"
#include "judge/compare/differences.h"

/* Sets the inputs of `job` to views of `arguments`, if the result is made from them by element-wise
 * ops and broadcasts alone. Otherwise an element has no inputs of its own, and it sets none. The
 * function must take and give only tensors. */
hloref_error *hlo_align_inputs(const hlo_function *function, int result,
                               hlo_value *const arguments[], hlo_compared *job);

/* Adds one, aligned at its last dimension as in NumPy, unless there are enough. */
hloref_error *hlo_add_broadcast_input(hlo_value *input, int argument, hlo_compared *job);

/* Call it even if the two above failed. */
void hlo_release_inputs(hlo_compared *job);

#endif
