/* The pretty forms of HLO's ops with regions. */
#include "formats/mlir_text/op_parser.h"
#include "formats/mlir_text/op_syntax.h"
#include "ir/roles.h"
#include "ir/upgrade.h"

/* "(%x init: %zero), (%y init: %one)". */
static void parse_inputs_with_inits(hlo_parser *p, hlo_op *op)
{
    hlo_ssas inits = {0};
    while (hlo_accept(p, "(")) {
        hlo_op_add_operand(op, hlo_parse_use(p));
        hlo_parse_syntax(p, op, "init :");
        HLO_APPEND(p->arena, inits.items, inits.count, hlo_parse_use(p));
        hlo_expect(p, ")");
        hlo_accept(p, ",");
    }
    for (int i = 0; i < inits.count; i++)
        hlo_op_add_operand(op, inits.items[i]);
}

/* "(%a: T, %b: T) (%i: U, %j: U) {...}", whose arguments are %a, %i, %b, %j. */
static void parse_reducer(hlo_parser *p, hlo_op *op)
{
    hlo_arguments firsts = {0}, seconds = {0};
    while (hlo_accept(p, "(")) {
        HLO_APPEND(p->arena, firsts.items, firsts.count, hlo_parse_argument(p));
        hlo_expect(p, ",");
        HLO_APPEND(p->arena, seconds.items, seconds.count, hlo_parse_argument(p));
        hlo_expect(p, ")");
    }
    for (int i = 0; i < seconds.count; i++)
        HLO_APPEND(p->arena, firsts.items, firsts.count, seconds.items[i]);
    hlo_parse_region(p, hlo_op_add_region(op), firsts);
}

static void build_reducer(hlo_parser *p, hlo_op *op, const char *name)
{
    if (op->operands.count != 2 || !hlo_type_is_shaped(hlo_operand_type(op, 0)))
        hlo_fail_in_op(p, op, "'applies' needs one input, which is a tensor");
    hlo_type scalar = *hlo_operand_type(op, 0);
    hlo_type_set_shape(&scalar, 0, NULL);
    const hlo_type *type = hlo_type_keep(p->module, &scalar);
    hlo_block *block = hlo_region_add_block(hlo_op_add_region(op));
    hlo_op *inner = hlo_op_append(block, name, op->place);
    for (int i = 0; i < 2; i++)
        hlo_op_add_operand(inner, hlo_block_add_argument(block, type));
    const char *exit = hlo_arena_format(p->arena, "%s.return", hlo_dialect_name(op->dialect));
    hlo_op_add_operand(hlo_op_append(block, exit, op->place), hlo_op_add_result(inner, type));
    if (inner->dialect != op->dialect || !hlo_region_kernel(block->region))
        hlo_fail_in_op(p, op, "'applies' needs a commutative binary op of its dialect, not %.200s",
                       name);
}

static void parse_reduce(hlo_parser *p, hlo_op *op)
{
    parse_inputs_with_inits(p, op);
    const char *applied = hlo_accept(p, "applies") ? hlo_modern_name(p->arena, p->module->table,
                                                                     hlo_parse_word_or_string(p))
                                                   : NULL;
    hlo_parse_syntax(p, op, "across dimensions = $dimensions attrs :function");
    if (applied) {
        build_reducer(p, op, applied);
        return;
    }
    hlo_expect(p, "reducer");
    parse_reducer(p, op);
}

const hlo_syntax_hook hlo_reduce_syntax = {.parse = parse_reduce};

static void parse_while(hlo_parser *p, hlo_op *op)
{
    hlo_arguments arguments = {0};
    hlo_expect(p, "(");
    while (hlo_more(p, arguments.count, ")")) {
        HLO_APPEND(p->arena, arguments.items, arguments.count,
                   (hlo_argument){.name = hlo_parse_name(p, '%')});
        hlo_expect(p, "=");
        hlo_op_add_operand(op, hlo_parse_use(p));
    }
    hlo_parse_syntax(p, op, arguments.count ? ":pairwise attributes cond" : "attributes cond");
    for (int i = 0; i < arguments.count; i++)
        arguments.items[i].type = hlo_operand_type(op, i);
    hlo_parse_region(p, hlo_op_add_region(op), arguments);
    hlo_expect(p, "do");
    hlo_parse_region(p, hlo_op_add_region(op), arguments);
}

const hlo_syntax_hook hlo_while_syntax = {.parse = parse_while};

static void parse_scan(hlo_parser *p, hlo_op *op)
{
    hlo_parse_syntax(p, op, "( %* )");
    const int inputs = op->operands.count;
    hlo_parse_syntax(p, op, "inits ( %* ) dimension = $dimension attributes");
    hlo_parse_region(p, hlo_op_add_region(op), (hlo_arguments){0});
    hlo_parse_syntax(p, op, ":function");
    const int carries = op->operands.count - inputs;
    hlo_set(p->arena, &op->attrs, "operandSegmentSizes",
            hlo_attr_integers(p->arena, (int64_t[]){inputs, carries}, 2));
    hlo_set(p->arena, &op->attrs, "resultSegmentSizes",
            hlo_attr_integers(p->arena, (int64_t[]){op->results.count - carries, carries}, 2));
}

const hlo_syntax_hook hlo_scan_syntax = {.parse = parse_scan};

/* A composite may carry regions for a compiler that knows its name. They are never run. */
static void parse_composite_regions(hlo_parser *p, hlo_op *op)
{
    if (hlo_accept(p, "("))
        while (hlo_more(p, op->region_count, ")"))
            hlo_parse_region(p, hlo_op_add_region(op), (hlo_arguments){0});
}

static bool print_without_regions(hlo_writer *w, const hlo_op *op)
{
    (void)w;
    return !op->region_count;
}

const hlo_syntax_hook hlo_composite_syntax = {parse_composite_regions, print_without_regions};
