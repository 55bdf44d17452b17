/* Spells out what ops mean on quantised tensors, so that no `eval` needs to know. */
#ifndef HLO_PASSES_REWRITE_LOWER_QUANTIZED_H
#define HLO_PASSES_REWRITE_LOWER_QUANTIZED_H

#include "ir/module.h"

/* Whether lowering may change the module. */
bool hlo_module_is_quantized(const hlo_module *module);

/* Puts each op that computes on quantised tensors between uniform_dequantize and uniform_quantize,
 * and requantises the inputs of a reduction to the type of its body. */
hloref_error *hlo_lower_quantized(hlo_module *module);

#endif
