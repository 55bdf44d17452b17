#include "formats/mlir_text/dialects/building.h"

#include "formats/mlir_text/type_parser.h"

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

void hlo_set_segments(hlo_parser *p, hlo_op *op, const int64_t *sizes, int count)
{
    hlo_attr *attr = hlo_attr_integers(p->arena, sizes, count);
    attr->type = hlo_scalar_type(p, HLO_I32);
    hlo_set(p->arena, &op->attrs, "operandSegmentSizes", attr);
}
