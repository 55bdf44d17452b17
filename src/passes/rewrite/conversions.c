#include "passes/rewrite/conversions.h"

void hlo_convert_operand(hlo_op *op, int index, const char *conversion, const hlo_type *type)
{
    hlo_op *converter = hlo_op_insert_before(op, conversion);
    hlo_op_add_operand(converter, op->operands.items[index]);
    hlo_op_set_operand(op, index, hlo_op_add_result(converter, type));
}

void hlo_convert_result(hlo_op *op, int index, const char *conversion, const hlo_type *type)
{
    hlo_op *converter = hlo_op_insert_after(op, conversion);
    hlo_ssa *known = op->results.items[index], *fresh = hlo_op_add_result(converter, type);
    hlo_op_add_operand(converter, fresh);
    converter->results.items[0] = known;
    known->op = converter;
    op->results.items[index] = fresh;
    fresh->op = op;
}
