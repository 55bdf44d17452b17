/* The scf and cf dialects. */
#include "formats/mlir_text/dialects/building.h"
#include "formats/mlir_text/op_syntax.h"
#include "formats/mlir_text/type_parser.h"

static void parse_argument_name(hlo_parser *p, hlo_arguments *arguments, const hlo_type *type)
{
    HLO_APPEND(p->arena, arguments->items, arguments->count,
               (hlo_argument){.name = hlo_parse_name(p, '%'), .type = type});
}

/* Reads "%argument = %operand, ...)". The arguments have no types yet. */
static void parse_assignments(hlo_parser *p, hlo_op *op, hlo_arguments *arguments)
{
    for (int i = 0; hlo_more(p, i, ")"); i++) {
        parse_argument_name(p, arguments, NULL);
        hlo_parse_syntax(p, op, "= %");
    }
}

static void parse_for(hlo_parser *p, hlo_op *op)
{
    if (hlo_accept(p, "unsigned"))
        hlo_set(p->arena, &op->attrs, "unsignedCmp", hlo_attr_create(p->arena, HLO_ATTR_UNIT));
    hlo_arguments arguments = {0};
    parse_argument_name(p, &arguments, NULL);
    hlo_parse_syntax(p, op, "= % to % step %");
    if (hlo_accept(p, "iter_args")) {
        hlo_expect(p, "(");
        parse_assignments(p, op, &arguments);
        hlo_parse_optional_results(p, op);
    }
    if (op->results.count != arguments.count - 1)
        hlo_fail_in_op(p, op, "%d types are given for %d loop-carried values", op->results.count,
                       arguments.count - 1);
    arguments.items[0].type =
        hlo_accept(p, ":") ? hlo_parse_type(p) : hlo_scalar_type(p, HLO_INDEX);
    for (int i = 0; i < op->results.count; i++)
        arguments.items[i + 1].type = hlo_result_type(op, i);
    hlo_parse_body(p, op, arguments, "scf.yield");
}

static void parse_if(hlo_parser *p, hlo_op *op)
{
    hlo_parse_optional_results(p, op);
    hlo_parse_body(p, op, (hlo_arguments){0}, "scf.yield");
    if (hlo_accept(p, "else"))
        hlo_parse_body(p, op, (hlo_arguments){0}, "scf.yield");
    else
        hlo_complete_region(hlo_op_add_region(op), "scf.yield");
}

static void parse_while(hlo_parser *p, hlo_op *op)
{
    hlo_arguments arguments = {0};
    if (hlo_accept(p, "("))
        parse_assignments(p, op, &arguments);
    hlo_expect(p, ":");
    hlo_parse_op_signature(p, op);
    for (int i = 0; i < arguments.count; i++)
        arguments.items[i].type = hlo_operand_type(op, i);
    hlo_parse_region(p, hlo_op_add_region(op), arguments);
    hlo_expect(p, "do");
    hlo_parse_body(p, op, (hlo_arguments){0}, "scf.yield");
}

static void parse_parallel(hlo_parser *p, hlo_op *op)
{
    static const char *const groups[] = {"= ( %* )", "to ( %* )", "step ( %* )"};
    hlo_arguments counters = {0};
    hlo_expect(p, "(");
    while (hlo_more(p, counters.count, ")"))
        parse_argument_name(p, &counters, hlo_scalar_type(p, HLO_INDEX));
    const int64_t loops = counters.count;
    for (int i = 0; i < 3; i++) {
        hlo_parse_syntax(p, op, groups[i]);
        if (op->operands.count != (i + 1) * loops)
            hlo_fail_in_op(p, op, "each of its loops needs two bounds and a step");
    }
    hlo_parse_syntax(p, op, "[? init ( %* ) ?]");
    hlo_set_segments(p, op, (int64_t[]){loops, loops, loops, op->operands.count - 3 * loops}, 4);
    hlo_parse_optional_results(p, op);
    hlo_parse_body(p, op, counters, "scf.reduce");
}

/* "(%a, %b : A, B) {...}, {...}", or until 2023 "(%a) : A {...}". */
static void parse_reduce(hlo_parser *p, hlo_op *op)
{
    if (!hlo_accept(p, "("))
        return;
    hlo_parse_operands(p, op);
    const bool is_closed = hlo_accept(p, ")");
    hlo_expect(p, ":");
    hlo_match_operand_types(p, op, 0, hlo_parse_types(p));
    if (!is_closed)
        hlo_expect(p, ")");
    do
        hlo_parse_region(p, hlo_op_add_region(op), (hlo_arguments){0});
    while (hlo_accept(p, ","));
}

static void parse_condition(hlo_parser *p, hlo_op *op)
{
    if (op->operands.count == 1)
        return;
    hlo_expect(p, ":");
    hlo_match_operand_types(p, op, 1, hlo_parse_types(p));
}

static void parse_branch(hlo_parser *p, hlo_op *op)
{
    hlo_parse_successor(p, op);
    if (op->def->successors == 1)
        return;
    const int first = op->operands.count;
    hlo_expect(p, ",");
    hlo_parse_successor(p, op);
    hlo_set_segments(p, op, (int64_t[]){1, first - 1, op->operands.count - first}, 3);
}

const hlo_syntax_hook hlo_scf_for_syntax = {.parse = parse_for};
const hlo_syntax_hook hlo_scf_if_syntax = {.parse = parse_if};
const hlo_syntax_hook hlo_scf_while_syntax = {.parse = parse_while};
const hlo_syntax_hook hlo_scf_parallel_syntax = {.parse = parse_parallel};
const hlo_syntax_hook hlo_scf_reduce_syntax = {.parse = parse_reduce};
const hlo_syntax_hook hlo_scf_condition_syntax = {.parse = parse_condition};
const hlo_syntax_hook hlo_branch_syntax = {.parse = parse_branch};
