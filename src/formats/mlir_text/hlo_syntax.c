/* The small hooks of HLO's ops. */
#include <inttypes.h>

#include "formats/mlir_text/op_syntax.h"
#include "formats/mlir_text/syntax_printer.h"
#include "formats/mlir_text/type_parser.h"

static void parse_ranges(hlo_parser *p, hlo_op *op)
{
    hlo_integers lists[3] = {{0}};
    hlo_expect(p, "[");
    for (int d = 0; hlo_more(p, d, "]"); d++) {
        int64_t range[3] = {hlo_parse_integer(p)};
        hlo_expect(p, ":");
        range[1] = hlo_parse_integer(p);
        range[2] = hlo_accept(p, ":") ? hlo_parse_integer(p) : 1;
        for (int i = 0; i < 3; i++)
            HLO_APPEND(p->arena, lists[i].items, lists[i].count, range[i]);
    }
    for (int i = 0; i < 3; i++)
        hlo_set(p->arena, &op->attrs, op->def->attrs[i].name,
                hlo_attr_integers(p->arena, lists[i].items, lists[i].count));
}

static bool print_ranges(hlo_writer *w, const hlo_op *op)
{
    hlo_integers lists[3];
    for (int i = 0; i < 3; i++)
        lists[i] = hlo_take_attribute(w, op, op->def->attrs[i].name)->integers;
    hlo_write(w, " [");
    for (int d = 0; d < lists[0].count; d++) {
        hlo_write(w, "%s%" PRId64 ":%" PRId64, d ? ", " : "", lists[0].items[d], lists[1].items[d]);
        if (lists[2].items[d] != 1)
            hlo_write(w, ":%" PRId64, lists[2].items[d]);
    }
    hlo_write(w, "]");
    return true;
}

const hlo_syntax_hook hlo_slice_syntax = {parse_ranges, print_ranges};

static void add_state_result(hlo_parser *p, hlo_op *op)
{
    const hlo_type state = hlo_tensor_type(HLO_U64, 1, (int64_t[]){2});
    hlo_op_add_result(op, hlo_type_keep(p->module, &state));
}

const hlo_syntax_hook hlo_gives_state_syntax = {.parse = add_state_result};

static void parse_result_type(hlo_parser *p, hlo_op *op)
{
    hlo_op_add_result(op, hlo_parse_type(p));
}

const hlo_syntax_hook hlo_result_type_syntax = {.parse = parse_result_type};
