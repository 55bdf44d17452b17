#include "passes/rewrite/lower_quantized.h"

#include "infer/system/quantized_rules.h"
#include "ir/roles.h"
#include "passes/rewrite/editing.h"

static hloref_error *note_quantized(hlo_op *op, void *data)
{
    *(bool *)data |= hlo_op_is_quantized(op);
    return NULL;
}

bool hlo_module_is_quantized(const hlo_module *module)
{
    bool found = false;
    for (int i = 0; i < module->function_count && !found; i++)
        hlo_walk(&module->functions[i]->body, note_quantized, &found);
    return found;
}

static const hlo_type *expressed_type(const hlo_op *op, const hlo_type *quantized)
{
    const hlo_type expressed = hlo_expressed_type(quantized);
    return hlo_type_keep(hlo_op_module(op), &expressed);
}

static void compute_on_expressed(hlo_op *op)
{
    for (int i = 0; i < op->operands.count; i++)
        if (hlo_operand_type(op, i)->quantization)
            hlo_convert_operand(op, i, "stablehlo.uniform_dequantize",
                                expressed_type(op, hlo_operand_type(op, i)));
    for (int i = 0; i < op->results.count; i++)
        if (hlo_result_type(op, i)->quantization)
            hlo_convert_result(op, i, "stablehlo.uniform_quantize",
                               expressed_type(op, hlo_result_type(op, i)));
}

/* The result that a reduction folds an operand into, or -1 if there is none. */
static int result_fed_by(const hlo_op *op, int operand)
{
    const int count = op->results.count;
    if (!hlo_combiner(op))
        return -1;
    if (hlo_role_of(op) == HLO_SCATTERS)
        return operand > count ? operand - count - 1 : operand < count ? operand : -1;
    return hlo_role_of(op) == HLO_SELECTS_AND_SCATTERS && !operand ? -1 : operand % count;
}

static void requantize_for_body(hlo_op *op)
{
    for (int i = 0; i < op->operands.count; i++) {
        const int fed = result_fed_by(op, i);
        hlo_type type = *hlo_operand_type(op, i);
        if (fed < 0 || !type.quantization || hlo_elements_equal(&type, hlo_result_type(op, fed)))
            continue;
        hlo_type_copy_element(&type, hlo_result_type(op, fed));
        hlo_convert_operand(op, i, "stablehlo.uniform_quantize",
                            hlo_type_keep(hlo_op_module(op), &type));
    }
}

static hloref_error *lower_op(hlo_op *op, void *data)
{
    (void)data;
    if (!op->next || !hlo_op_is_quantized(op))
        return NULL;
    if (hlo_op_computes_on_expressed(op))
        compute_on_expressed(op);
    else
        requantize_for_body(op);
    return NULL;
}

static void lower_module(void *data)
{
    const hlo_module *module = data;
    for (int i = 0; i < module->function_count; i++)
        hlo_walk(&module->functions[i]->body, lower_op, NULL);
}

hloref_error *hlo_lower_quantized(hlo_module *module)
{
    return hlo_arena_run(&module->arena, lower_module, module);
}
