/* A reduce that computes its input a run at a time, which only the optimiser makes.
 *
 * Its one operand is the initial value, and its first region is the reducer, which is one
 * commutative op on the input's type. The second region takes no arguments: it holds one
 * element-wise op on captured values, and returns the input. All shapes are static, and the input
 * is not empty. */
#ifndef HLO_OPS_REDUCE_FUSED_REDUCE_H
#define HLO_OPS_REDUCE_FUSED_REDUCE_H

#include "ir/module.h"

extern const hlo_op_def hlo_fused_reduce_op;

#endif
