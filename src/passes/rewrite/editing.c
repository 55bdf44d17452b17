#include "passes/rewrite/editing.h"

void hlo_cast_operand(hlo_op *op, int index, const hlo_type *type)
{
    hlo_op_set_operand(op, index, hlo_emit_cast(op, op->operands.items[index], type));
}

/* Returns the cast, which has no operand yet. */
static hlo_op *take_over_result(hlo_op *op, int index, const hlo_type *new_type)
{
    hlo_op *cast = hlo_op_insert_after(op, "tensor.cast");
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

void hlo_inline_region(hlo_op *op, int index)
{
    hlo_block *block = op->regions[index]->blocks[0];
    while (block->first != block->last)
        hlo_op_move_before(block->first, op);
    for (int i = 0; i < op->results.count; i++)
        hlo_replace_result(op, i, block->last->operands.items[i]);
    hlo_op_remove(op);
}
