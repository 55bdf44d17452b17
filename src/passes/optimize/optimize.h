/* Makes a quicker twin of a function: calls inlined, shapes made static, constants folded, and
 * chains of element-wise ops fused. No result changes by a bit. */
#ifndef HLO_PASSES_OPTIMIZE_OPTIMIZE_H
#define HLO_PASSES_OPTIMIZE_OPTIMIZE_H

#include "exec/context.h"
#include "ir/module.h"

/* The twin is the last function of a new module, after those of its callees that were optimised
 * too. That module is fit only for hlo_program_derive, and the original must outlive it. The twin
 * is for arguments of these shapes, or for any if `arguments` is NULL, and for the context's
 * setting of --denormals. `function` must have been prepared.
 *
 * Gives NULL where there is no twin, as when the shapes clash. The original then finds the fault.
 */
hloref_error *hlo_optimize(const hlo_function *function, hlo_value *const arguments[],
                           const hloref_context *context, hlo_module **out_module);

#endif
