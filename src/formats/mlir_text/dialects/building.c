#include "formats/mlir_text/dialects/building.h"

#include "formats/mlir_text/type_parser.h"

void hlo_complete_region(hlo_region *region, const char *terminator)
{
    if (!region->block_count)
        hlo_region_add_block(region);
    hlo_block *block = region->blocks[region->block_count - 1];
    if (!block->last || !hlo_op_has(block->last, HLO_TERMINATOR))
        hlo_op_append(block, terminator, region->op->place);
}

void hlo_parse_body(hlo_parser *p, hlo_op *op, hlo_arguments arguments, const char *terminator)
{
    hlo_region *region = hlo_op_add_region(op);
    hlo_parse_region(p, region, arguments);
    hlo_complete_region(region, terminator);
}

void hlo_parse_optional_results(hlo_parser *p, hlo_op *op)
{
    if (hlo_accept(p, "->"))
        hlo_add_results(op, hlo_parse_result_types(p));
}

hlo_ssa *hlo_insert_index(hlo_parser *p, hlo_op *user, int64_t value)
{
    hlo_attr *attr = hlo_attr_integer(p->arena, value);
    attr->type = hlo_scalar_type(p, HLO_INDEX);
    attr->tensor->element = HLO_INDEX;
    hlo_op *constant = hlo_op_insert_before(user, "arith.constant");
    hlo_set(p->arena, &constant->attrs, "value", attr);
    return hlo_op_add_result(constant, attr->type);
}

void hlo_set_segments(hlo_parser *p, hlo_op *op, const int64_t *sizes, int count)
{
    hlo_attr *attr = hlo_attr_integers(p->arena, sizes, count);
    attr->type = hlo_scalar_type(p, HLO_I32);
    hlo_set(p->arena, &op->attrs, "operandSegmentSizes", attr);
}
