/* Rewrites that compute floats in a wider type. An op with HLO_EXACT_TYPE keeps its types, with
 * converts around it. The module must be verified, and is then fit to run, though not to print. */
#ifndef HLO_PASSES_REWRITE_WIDEN_H
#define HLO_PASSES_REWRITE_WIDEN_H

#include "ir/module.h"

/* For --precision f64: makes every float f64, in signatures too. */
hloref_error *hlo_widen_floats(hlo_module *module);

static inline bool hlo_is_narrow_float(const hlo_type *type)
{
    return hlo_type_is_shaped(type) && hlo_element_is(type->element, HLO_FLOAT) &&
           hlo_element_is_narrow(type->element);
}

/* Makes the narrow floats of the function's module f32. Its arguments and the constants stay narrow
 * until something computes with them, so that weights are never all wide at once. */
hloref_error *hlo_widen_narrow_floats(hlo_function *entry);

/* The type of the op's first float result before hlo_widen_narrow_floats, or of its first result.
 */
hlo_element hlo_declared_element(const hlo_op *op);

#endif
