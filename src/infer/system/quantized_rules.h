/* The rules of quantised types, for every op. An op's own rule need know nothing of them.
 *
 * An op either runs on the stored integers, as data movement does, or computes on the floats that
 * they express. passes/rewrite/lower_quantized.h turns the second kind into plain float ops. */
#ifndef HLO_INFER_SYSTEM_QUANTIZED_RULES_H
#define HLO_INFER_SYSTEM_QUANTIZED_RULES_H

#include "infer/infer.h"

/* Whether the op may run on quantised tensors as they are. One with regions leaves the arithmetic
 * to them. */
bool hlo_op_runs_on_stored(const hlo_op *op);

/* Whether an operand or a result is a quantised tensor. */
bool hlo_op_is_quantized(const hlo_op *op);
/* Of such an op: whether it means dequantize, the op on floats, then quantize. */
bool hlo_op_computes_on_expressed(const hlo_op *op);

/* A quantised type with its expressed element type, and any other as it is. */
hlo_type hlo_expressed_type(const hlo_type *type);

/* Checks the quantisation of such an op, and runs its own rule for the rest. */
hloref_error *hlo_infer_quantized_op(hlo_inference *in);

/* For a row's `check_quantization`. */
hloref_error *hlo_check_quantized_add(const hlo_inference *in);
/* For products that the specification does not cover, where upstream allows any mixture. */
hloref_error *hlo_check_any_quantization(const hlo_inference *in);
hloref_error *hlo_check_quantized_dot_general(const hlo_inference *in);
hloref_error *hlo_check_quantized_convolution(const hlo_inference *in);
hloref_error *hlo_check_quantized_broadcast(const hlo_inference *in);
hloref_error *hlo_check_quantized_transpose(const hlo_inference *in);
hloref_error *hlo_check_quantized_reshape(const hlo_inference *in);

hloref_error *hlo_infer_uniform_quantize(hlo_inference *in);
hloref_error *hlo_infer_uniform_dequantize(hlo_inference *in);

#endif
