#include "passes/rewrite/editing.h"

#include <string.h>

const hlo_type hlo_index_type = {.kind = HLO_SCALAR, .element = HLO_INDEX};

void hlo_abandon_at(const hlo_op *op, hloref_error *error)
{
    hlo_arena_abandon(hlo_op_arena(op), hlo_error_in_op(error, op));
}

const hlo_type *hlo_extents_type(hlo_module *module, int rank)
{
    const hlo_type type =
        hlo_tensor_type(HLO_INDEX, 1, (int64_t[]){rank == HLO_UNRANKED ? HLO_DYNAMIC : rank});
    return hlo_type_keep(module, &type);
}

hlo_ssa *hlo_emit(hlo_op *next, const char *name, hlo_ssas operands, const hlo_type *type)
{
    hlo_op *op = hlo_op_insert_before(next, name);
    for (int i = 0; i < operands.count; i++)
        hlo_op_add_operand(op, operands.items[i]);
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
    attr->integer = value->rank ? 0 : hlo_load_integer(value->element, value->data);
    hlo_set(&module->arena, &result->op->attrs, entry->name, attr);
    return hlo_emit_cast(next, result, type);
}

hlo_ssa *hlo_emit_cast(hlo_op *next, hlo_ssa *value, const hlo_type *type)
{
    if (hlo_types_equal(value->type, type))
        return value;
    return hlo_emit(next, "tensor.cast", HLO_VALUES(value), type);
}

void hlo_cast_operand(hlo_op *op, int index, const hlo_type *type)
{
    op->operands.items[index] = hlo_emit_cast(op, op->operands.items[index], type);
}

/* Returns the cast, which has no operand yet. */
static hlo_op *take_over_result(hlo_op *op, int index, const hlo_type *new_type)
{
    hlo_op *cast = hlo_op_insert(op->block, op->next);
    hlo_op_set_name(cast, "tensor.cast");
    cast->offset = op->offset;
    cast->line = op->line;
    hlo_ssa *used = op->results.items[index], *fresh = hlo_op_add_result(cast, new_type);
    op->results.items[index] = fresh;
    fresh->op = op;
    cast->results.items[0] = used;
    used->op = cast;
    return cast;
}

void hlo_cast_result(hlo_op *op, int index, const hlo_type *type)
{
    if (hlo_types_equal(hlo_result_type(op, index), type))
        return;
    hlo_op *cast = take_over_result(op, index, type);
    hlo_op_add_operand(cast, op->results.items[index]);
}

void hlo_replace_result(hlo_op *op, int index, hlo_ssa *value)
{
    hlo_op_add_operand(take_over_result(op, index, hlo_result_type(op, index)), value);
}

/* All but its terminator. */
static void move_ops(hlo_block *from, hlo_op *next)
{
    while (from->first != from->last) {
        hlo_op *op = from->first;
        hlo_op_remove(op);
        op->block = next->block;
        op->previous = next->previous;
        op->next = next;
        *(op->previous ? &op->previous->next : &op->block->first) = op;
        next->previous = op;
    }
}

void hlo_inline_region(hlo_op *op, int index)
{
    hlo_block *block = op->regions[index]->blocks[0];
    move_ops(block, op);
    for (int i = 0; i < op->results.count; i++)
        hlo_replace_result(op, i, block->last->operands.items[i]);
    hlo_op_remove(op);
}
