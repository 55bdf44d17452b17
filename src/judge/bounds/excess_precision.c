#include "judge/bounds/excess_precision.h"

#include "ir/clone.h"
#include "passes/rewrite/widen.h"

static hloref_error *note_narrow(hlo_op *op, void *data)
{
    for (int i = 0; i < op->results.count; i++)
        *(bool *)data |= hlo_is_narrow_float(hlo_result_type(op, i));
    return NULL;
}

hloref_error *hlo_with_excess_precision(const hloref_function *function,
                                        const hloref_function **out_copy)
{
    const hlo_module *lowered;
    HLO_TRY(hlo_module_to_run(function->module, false, &lowered));
    bool has_narrow = false;
    for (int i = 0; i < lowered->function_count && !has_narrow; i++)
        hlo_walk(&lowered->functions[i]->body, note_narrow, &has_narrow);
    *out_copy = NULL;
    if (!has_narrow)
        return NULL;
    hlo_module *ir;
    HLO_TRY(hlo_module_clone(lowered, &ir));
    hloref_error *error = hlo_widen_narrow_floats(ir->functions[function->ir->index]);
    if (error) {
        hlo_module_free(ir);
        return error;
    }
    hloref_module *module;
    HLO_TRY(hlo_module_adopt_lowered(ir, &module));
    *out_copy = &module->functions[function->ir->index];
    return NULL;
}
