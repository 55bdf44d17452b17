/* The usual select_and_scatter, the gradient of a max or min pooling of f32, in one pass. */
#ifndef HLO_OPS_REDUCE_POOL_GRADIENT_H
#define HLO_OPS_REDUCE_POOL_GRADIENT_H

#include "exec/execute.h"
#include "infer/reduce/window_rules.h"

/* The operand and the source have row-major strides and are not empty, and the result holds the
 * initial value. Returns false, and does nothing, for any other select_and_scatter. */
bool hlo_try_pool_gradient(const hlo_step *step, const hlo_window windows[]);

#endif
