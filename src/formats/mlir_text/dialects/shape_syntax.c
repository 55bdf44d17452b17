/* The shape dialect, whose ops were written without types until 2020. */
#include <string.h>

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/dialects/building.h"
#include "formats/mlir_text/op_syntax.h"
#include "formats/mlir_text/syntax_printer.h"
#include "formats/mlir_text/type_parser.h"

static const hlo_type shape_type = {.kind = HLO_SHAPE};
static const hlo_type size_type = {.kind = HLO_SIZE};
static const hlo_type witness_type = {.kind = HLO_WITNESS};

static void parse_types_or(hlo_parser *p, hlo_op *op, const hlo_type *usual_result)
{
    hlo_parse_optional_dict(p, &op->attrs);
    if (hlo_accept(p, ":")) {
        const hlo_types none = {0};
        hlo_match_operand_types(p, op, 0,
                                *p->at == '('      ? hlo_parse_result_types(p)
                                : hlo_peek_type(p) ? hlo_parse_types(p)
                                                   : none);
        hlo_parse_optional_results(p, op);
    }
    if (!op->results.count)
        hlo_op_add_result(op, usual_result);
}

static void parse_giving_shape(hlo_parser *p, hlo_op *op)
{
    parse_types_or(p, op, &shape_type);
}

static void parse_giving_size(hlo_parser *p, hlo_op *op)
{
    parse_types_or(p, op, &size_type);
}

static void parse_giving_index(hlo_parser *p, hlo_op *op)
{
    parse_types_or(p, op, hlo_scalar_type(p, HLO_INDEX));
}

static void parse_giving_witness(hlo_parser *p, hlo_op *op)
{
    parse_types_or(p, op, &witness_type);
}

static void parse_giving_bool(hlo_parser *p, hlo_op *op)
{
    parse_types_or(p, op, hlo_scalar_type(p, HLO_I1));
}

static void parse_const_shape(hlo_parser *p, hlo_op *op)
{
    hlo_parse_optional_dict(p, &op->attrs);
    const hlo_integers extents = hlo_parse_bare_integers(p)->integers;
    const hlo_type type = hlo_tensor_type(HLO_INDEX, 1, (int64_t[]){extents.count});
    hlo_value *tensor = hlo_tensor_constant(p->arena, HLO_INDEX, 1, type.dims, false);
    if (extents.count)
        memcpy(tensor->data, extents.items, hlo_tensor_bytes(tensor));
    hlo_set(p->arena, &op->attrs, "shape",
            hlo_attr_constant(p->arena, hlo_type_keep(p->module, &type), tensor));
    hlo_op_add_result(op, hlo_accept(p, ":") ? hlo_parse_type(p) : &shape_type);
}

static void parse_const_size(hlo_parser *p, hlo_op *op)
{
    hlo_set(p->arena, &op->attrs, "value", hlo_parse_bare_scalar(p, HLO_INDEX));
    hlo_parse_optional_dict(p, &op->attrs);
    hlo_op_add_result(op, &size_type);
}

/* In 2020 a single type was that of the result. */
static void parse_to_extent_tensor(hlo_parser *p, hlo_op *op)
{
    hlo_parse_syntax(p, op, "attrs :result");
}

static bool print_arrow_types(hlo_writer *w, const hlo_op *op)
{
    return hlo_write_syntax(w, op, "attrs :arrow");
}

static void parse_assuming(hlo_parser *p, hlo_op *op)
{
    hlo_parse_optional_results(p, op);
    hlo_parse_body(p, op, (hlo_arguments){0}, "shape.assuming_yield");
}

static void parse_reduce(hlo_parser *p, hlo_op *op)
{
    hlo_match_operand_type(p, op, 0, hlo_accept(p, ":") ? hlo_parse_type(p) : &shape_type);
    hlo_parse_optional_results(p, op);
    hlo_parse_body(p, op, (hlo_arguments){0}, "shape.yield");
}

const hlo_syntax_hook hlo_gives_shape_syntax = {.parse = parse_giving_shape,
                                                .print = print_arrow_types};
const hlo_syntax_hook hlo_gives_size_syntax = {.parse = parse_giving_size,
                                               .print = print_arrow_types};
const hlo_syntax_hook hlo_only_shape_syntax = {.parse = parse_giving_shape};
const hlo_syntax_hook hlo_only_size_syntax = {.parse = parse_giving_size};
const hlo_syntax_hook hlo_gives_index_syntax = {.parse = parse_giving_index};
const hlo_syntax_hook hlo_gives_witness_syntax = {.parse = parse_giving_witness};
const hlo_syntax_hook hlo_gives_bool_syntax = {.parse = parse_giving_bool};
const hlo_syntax_hook hlo_const_shape_syntax = {.parse = parse_const_shape};
const hlo_syntax_hook hlo_const_size_syntax = {.parse = parse_const_size};
const hlo_syntax_hook hlo_assuming_syntax = {.parse = parse_assuming};
const hlo_syntax_hook hlo_shape_reduce_syntax = {.parse = parse_reduce};
const hlo_syntax_hook hlo_to_extent_tensor_syntax = {.parse = parse_to_extent_tensor,
                                                     .print = print_arrow_types};
