/* StableHLO and IREE each have a dialect named check, with the same names for their ops. IREE's
 * form has parentheses. It is printed in StableHLO's form, with the attribute `iree`. */
#include "formats/mlir_text/op_syntax.h"
#include "formats/mlir_text/syntax_printer.h"
#include "ir/schema.h"

static const char *operands_syntax(const hlo_op *op)
{
    return op->def->operands == 2 ? "% , %" : "% , $value";
}

static bool has_tolerance(const hlo_op *op)
{
    return hlo_schema_entry(op->def->attrs, hlo_span_of("tolerance"));
}

static const char *tolerance_syntax(const hlo_op *op)
{
    return has_tolerance(op) ? "[? , tolerance = $tolerance ?]" : "";
}

static const char *end_syntax(const hlo_op *op)
{
    return op->def->operands == 2 ? "attrs :shared" : "attrs";
}

static void parse_expectation(hlo_parser *p, hlo_op *op)
{
    const bool is_of_iree = hlo_accept(p, "(");
    hlo_parse_syntax(p, op, operands_syntax(op));
    if (!is_of_iree) {
        hlo_parse_syntax(p, op, tolerance_syntax(op));
        hlo_parse_syntax(p, op, end_syntax(op));
        return;
    }
    if (has_tolerance(op))
        hlo_parse_syntax(p, op, "[? , atol $atol ?] [? , rtol $rtol ?]");
    hlo_parse_syntax(p, op, ") attrs :shared");
    hlo_set(p->arena, &op->attrs, "iree", hlo_attr_create(p->arena, HLO_ATTR_UNIT));
}

static bool print_expectation(hlo_writer *w, const hlo_op *op)
{
    return hlo_write_syntax(w, op, operands_syntax(op)) &&
           hlo_write_syntax(w, op, tolerance_syntax(op)) && hlo_write_syntax(w, op, end_syntax(op));
}

const hlo_syntax_hook hlo_expectation_syntax = {parse_expectation, print_expectation};
