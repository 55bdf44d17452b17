/* The error of element-wise ops. */
#ifndef HLO_JUDGE_BOUNDS_ELEMENTWISE_NOISE_H
#define HLO_JUDGE_BOUNDS_ELEMENTWISE_NOISE_H

#include "exec/execute.h"
#include "judge/bounds/noise.h"

/* Whether the op is element-wise, and may give an inexact float. */
bool hlo_rounds_elementwise(const hlo_op *op);

/* Shakes the result of such an op, which has run on `operands`. */
hloref_error *hlo_shake_elementwise(const hlo_step *step, hlo_value *const operands[],
                                    hlo_noise noise);

#endif
