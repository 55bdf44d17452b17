#include "ir/emit.h"

#include <string.h>

const hlo_type hlo_index_type = {.kind = HLO_SCALAR, .element = HLO_INDEX};

const hlo_type *hlo_extents_type(hlo_module *module, int rank)
{
    const hlo_type type =
        hlo_tensor_type(HLO_INDEX, 1, (int64_t[]){rank == HLO_UNRANKED ? HLO_DYNAMIC : rank});
    return hlo_type_keep(module, &type);
}

hlo_op *hlo_start_function(hlo_module *module, const char *name)
{
    hlo_function *function = hlo_function_add(module);
    hlo_function_set_name(function, name);
    return hlo_op_append(hlo_region_add_block(&function->body), "func.return", (hlo_place){0});
}

static hlo_types types_of(hlo_arena *arena, hlo_ssas values)
{
    hlo_types types = {0};
    for (int i = 0; i < values.count; i++)
        HLO_APPEND(arena, types.items, types.count, values.items[i]->type);
    return types;
}

void hlo_finish_function(hlo_op *exit)
{
    hlo_function *function = exit->block->region->function;
    function->arguments = types_of(hlo_op_arena(exit), exit->block->arguments);
    function->results = types_of(hlo_op_arena(exit), exit->operands);
}

hlo_ssa *hlo_emit(hlo_op *next, const char *name, hlo_ssas operands, const hlo_type *type)
{
    hlo_op *op = hlo_op_insert_before(next, name);
    hlo_op_set_operands(op, operands);
    return type ? hlo_op_add_result(op, type) : NULL;
}

hlo_ssa *hlo_emit_index(hlo_op *next, int64_t value)
{
    hlo_value *scalar = hlo_tensor_constant(hlo_op_arena(next), HLO_INDEX, 0, NULL, true);
    memcpy(scalar->data, &value, sizeof value);
    return hlo_emit_constant(next, HLO_ARITH, &hlo_index_type, scalar);
}

static const char *constant_name(unsigned dialect, const hlo_type *type)
{
    if (type->kind == HLO_SHAPE ||
        (dialect == HLO_SHAPE_DIALECT && type->element == HLO_INDEX && type->rank == 1))
        return "shape.const_shape";
    if (type->kind == HLO_SIZE)
        return "shape.const_size";
    if (type->kind == HLO_WITNESS)
        return "shape.const_witness";
    if (type->kind != HLO_TENSOR || type->element == HLO_INDEX)
        return "arith.constant";
    return dialect == HLO_MHLO ? "mhlo.constant" : "stablehlo.constant";
}

hlo_ssa *hlo_emit_constant(hlo_op *next, unsigned dialect, const hlo_type *type, hlo_value *value)
{
    hlo_module *module = hlo_op_module(next);
    hlo_type exact = hlo_tensor_type(value->element, value->rank, value->dims);
    exact.kind = hlo_type_is_shaped(type) ? type->kind : value->rank ? HLO_TENSOR : HLO_SCALAR;
    hlo_attr *attr = hlo_attr_constant(
        &module->arena, hlo_types_equal(&exact, type) ? type : hlo_type_keep(module, &exact),
        value);
    const hlo_type *result_type = hlo_type_is_shaped(type) ? attr->type : type;
    hlo_ssa *result =
        hlo_emit(next, constant_name(dialect, result_type), (hlo_ssas){0}, result_type);

    /* Each constant op has one attribute, whose kind may be that of a scalar. */
    const hlo_attr_schema *entry = result->op->def->attrs;
    attr->kind = entry->kind;
    if (!value->rank && hlo_element_is(value->element, HLO_BOOL | HLO_INTEGER))
        attr->integer = hlo_load_integer(value->element, value->data);
    hlo_set(&module->arena, &result->op->attrs, entry->name, attr);
    return hlo_emit_cast(next, result, type);
}

hlo_ssa *hlo_emit_cast(hlo_op *next, hlo_ssa *value, const hlo_type *type)
{
    if (hlo_types_equal(value->type, type))
        return value;
    return hlo_emit(next, "tensor.cast", HLO_VALUES(value), type);
}

void hlo_complete_region(hlo_region *region, const char *terminator)
{
    if (!region->block_count)
        hlo_region_add_block(region);
    hlo_block *block = region->blocks[region->block_count - 1];
    if (!block->last || !hlo_op_has(block->last, HLO_TERMINATOR))
        hlo_op_append(block, terminator, region->op->place);
}
