#include "passes/rewrite/widen.h"

#include "passes/rewrite/editing.h"

static const hlo_type *widen_type(hlo_module *module, const hlo_type *type);

static hlo_types widen_types(hlo_module *module, hlo_types types)
{
    const hlo_types wide = {HLO_NEW(&module->arena, const hlo_type *, types.count), types.count};
    for (int i = 0; i < types.count; i++)
        wide.items[i] = widen_type(module, types.items[i]);
    return wide;
}

/* Gives `type` itself if it is a tensor that needs no change. */
static const hlo_type *widen_type(hlo_module *module, const hlo_type *type)
{
    hlo_type wide = *type;
    if (type->kind == HLO_TUPLE || type->kind == HLO_ASYNC)
        wide.members = widen_types(module, type->members);
    else if (hlo_type_is_shaped(type) && !type->quantization &&
             hlo_element_is(type->element, HLO_FLOAT | HLO_COMPLEX) &&
             hlo_element_part(type->element) != HLO_F64)
        wide.element = hlo_element_is(type->element, HLO_FLOAT) ? HLO_F64 : HLO_C128;
    else
        return type;
    return hlo_type_keep(module, &wide);
}

static const hlo_type *widen_value(const void *function, const hlo_ssa *value)
{
    return widen_type(((const hlo_function *)function)->module, value->type);
}

/* The declared type of a tensor that was widened, or else NULL. */
static const hlo_type *narrow_type(const hlo_type *const by_slot[], const hlo_ssa *value)
{
    const hlo_type *declared = by_slot[value->slot];
    return hlo_type_is_shaped(declared) && declared != value->type ? declared : NULL;
}

static hloref_error *restore_declared_types(hlo_op *op, void *data)
{
    if (!hlo_op_has(op, HLO_EXACT_TYPE))
        return NULL;
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_type *narrow = narrow_type(data, op->operands.items[i]);
        if (narrow)
            hlo_convert_operand(op, i, "stablehlo.convert", narrow);
    }
    for (int i = 0; i < op->results.count; i++) {
        const hlo_type *narrow = narrow_type(data, op->results.items[i]);
        if (narrow)
            hlo_convert_result(op, i, "stablehlo.convert", narrow);
    }
    return NULL;
}

static void widen_module(void *data)
{
    hlo_module *module = data;
    for (int i = 0; i < module->function_count; i++) {
        hlo_function *function = module->functions[i];
        function->arguments = widen_types(module, function->arguments);
        function->results = widen_types(module, function->results);
        hlo_walk(&function->body, restore_declared_types,
                 hlo_retype_values(function, widen_value, function));
    }
}

hloref_error *hlo_widen_floats(hlo_module *module)
{
    return hlo_arena_run(&module->arena, widen_module, module);
}
