/* The arith and math dialects. */
#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/op_parser.h"
#include "formats/mlir_text/op_syntax.h"
#include "formats/mlir_text/syntax_printer.h"
#include "formats/mlir_text/type_parser.h"
#include "ir/schema.h"

/* All but the rounding mode only allow a compiler more, so they are not kept. */
static void parse_flags(hlo_parser *p, hlo_op *op)
{
    if (hlo_schema_entry(op->def->attrs, hlo_span_of("roundingmode")))
        hlo_parse_syntax(p, op, "[? $roundingmode ?]");
    while (hlo_accept(p, "exact") || hlo_accept(p, "nneg"))
        continue;
    if (hlo_accept(p, "overflow") || hlo_accept(p, "fastmath")) {
        if (*p->at != '<')
            hlo_fail_expected(p, "'<'");
        hlo_skip_brackets(p);
    }
    hlo_parse_optional_dict(p, &op->attrs);
}

static bool print_attributes(hlo_writer *w, const hlo_op *op)
{
    return hlo_write_syntax(w, op, "attrs");
}

static void parse_predicate(hlo_parser *p, hlo_op *op)
{
    parse_flags(p, op);
    hlo_expect(p, ":");
    const hlo_type *type = hlo_parse_type(p);
    for (int i = 0; i < op->operands.count; i++)
        hlo_match_operand_type(p, op, i, type);
    hlo_type result = *type;
    result.element = HLO_I1;
    hlo_op_add_result(op, hlo_type_keep(p->module, &result));
}

/* ": T", or ": C, T" if the condition is not an i1. */
static void parse_select(hlo_parser *p, hlo_op *op)
{
    hlo_expect(p, ":");
    const hlo_type *first = hlo_parse_type(p);
    const bool has_two = hlo_accept(p, ",");
    const hlo_type *result = has_two ? hlo_parse_type(p) : first;
    hlo_match_operand_type(p, op, 0, has_two ? first : hlo_scalar_type(p, HLO_I1));
    hlo_match_operand_type(p, op, 1, result);
    hlo_match_operand_type(p, op, 2, result);
    hlo_op_add_result(op, result);
}

const hlo_syntax_hook hlo_arith_flags_syntax = {.parse = parse_flags, .print = print_attributes};
const hlo_syntax_hook hlo_arith_predicate_syntax = {.parse = parse_predicate};
const hlo_syntax_hook hlo_arith_select_syntax = {.parse = parse_select};
