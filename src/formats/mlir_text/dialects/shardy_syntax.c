/* Shardy's own forms leave out the name of each attribute's kind. The name is put back, since the
 * ops are printed in the generic form. */
#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/dialects/building.h"
#include "formats/mlir_text/op_parser.h"
#include "formats/mlir_text/op_syntax.h"

static void parse_stripped(hlo_parser *p, hlo_op *op, const char *name, const char *before,
                           const char *after)
{
    const char *start = p->at;
    if (*start == '#') {
        hlo_set(p->arena, &op->attrs, name, hlo_parse_attribute(p));
        return;
    }
    hlo_skip_brackets(p);
    const hlo_span body = hlo_span_since(p, start);
    hlo_set(p->arena, &op->attrs, name,
            hlo_attr_text(p->arena, HLO_ATTR_OPAQUE,
                          hlo_arena_format(p->arena, "%s%.*s%s", before, (int)body.length,
                                           body.text, after)));
}

/* [max] {"x"} %a out_sharding=<...> */
static void parse_collective(hlo_parser *p, hlo_op *op)
{
    const hlo_attr_schema *axes = op->def->attrs;
    hlo_parse_syntax(p, op, "[? $reduction_op ?]");
    parse_stripped(p, op, axes->name, hlo_arena_format(p->arena, "#sdy<%s", axes->mnemonic), ">");
    hlo_parse_syntax(p, op, "% out_sharding =");
    parse_stripped(p, op, "out_sharding", "#sdy.sharding", "");
}

/* in_shardings=[...] out_shardings=[...] manual_axes={...} (%a: T) {...} */
static void parse_computation(hlo_parser *p, hlo_op *op)
{
    static const char *const names[] = {"in_shardings", "out_shardings"};
    for (int i = 0; i < 2; i++) {
        if (hlo_accept(p, names[i])) {
            hlo_expect(p, "=");
            parse_stripped(p, op, names[i], "#sdy.sharding_per_value<", ">");
        }
    }
    if (hlo_accept(p, "manual_axes")) {
        hlo_expect(p, "=");
        parse_stripped(p, op, "manual_axes", "#sdy<manual_axes", ">");
    }
    hlo_arguments arguments = {0};
    hlo_expect(p, "(");
    while (hlo_more(p, arguments.count, ")"))
        HLO_APPEND(p->arena, arguments.items, arguments.count, hlo_parse_argument(p));
    hlo_parse_body(p, op, arguments, "sdy.return");
}

const hlo_syntax_hook hlo_shardy_collective_syntax = {.parse = parse_collective};
const hlo_syntax_hook hlo_shardy_computation_syntax = {.parse = parse_computation};
