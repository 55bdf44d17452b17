#include "formats/mlir_text/op_parser.h"

#include <inttypes.h>
#include <string.h>

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/forward_uses.h"
#include "formats/mlir_text/location_parser.h"
#include "formats/mlir_text/op_syntax.h"
#include "formats/mlir_text/type_parser.h"
#include "ir/schema.h"
#include "ir/type_text.h"
#include "ir/upgrade.h"

struct hlo_labels {
    hlo_region *region;
    hlo_names blocks;
    hlo_references uses;
    bool is_past_entry; /* of this region or one around it, so a later block may dominate */
};

typedef struct {
    hlo_span name;
    uint64_t count;
} result_group;

void hlo_fail_in_op(hlo_parser *p, const hlo_op *op, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hloref_error *error = hlo_error_from_list(HLOREF_INVALID, format, arguments);
    va_end(arguments);
    hlo_arena_abandon(p->arena, hlo_error_in_op(error, op));
}

static void define_values(hlo_parser *p, hlo_span name, hlo_ssa **items, int count)
{
    if (hlo_names_get(&p->values, name))
        hlo_fail(p, name.text, "%.*s is already defined", HLO_SPAN(name));
    for (int i = 0; i < count; i++)
        hlo_resolve_forward_use(p, name, i, items[i]);
    hlo_ssas *group = HLO_NEW(p->arena, hlo_ssas, 1);
    *group = (hlo_ssas){hlo_arena_copy(p->arena, items, (size_t)count * sizeof *items), count};
    hlo_names_set(&p->values, p->arena, name, group);
    HLO_APPEND(p->arena, p->value_names, p->value_name_count, name);
}

hlo_ssa *hlo_parse_use(hlo_parser *p)
{
    const hlo_span name = hlo_parse_name(p, '%');
    const hlo_ssas *group = hlo_names_get(&p->values, name);
    if (!group && !(p->labels && p->labels->is_past_entry))
        hlo_fail(p, name.text, "%.*s is undefined, or is used before its definition",
                 HLO_SPAN(name));
    const uint64_t index =
        name.text[name.length] == '#' && hlo_accept(p, "#") ? hlo_parse_unsigned(p) : 0;
    if (!group)
        return hlo_use_forward(p, name, index);
    if (index >= (uint64_t)group->count)
        hlo_fail(p, name.text, "%.*s has no result #%" PRIu64, HLO_SPAN(name), index);
    return group->items[index];
}

void hlo_parse_operands(hlo_parser *p, hlo_op *op)
{
    while (*p->at == '%') {
        hlo_op_add_operand(op, hlo_parse_use(p));
        const char *end = p->previous_end;
        if (!hlo_accept(p, ",") || *p->at != '%') {
            hlo_move_to(p, end);
            return;
        }
    }
}

void hlo_match_operand_type(hlo_parser *p, const hlo_op *op, int index, const hlo_type *type)
{
    if (index >= op->operands.count)
        hlo_fail_in_op(p, op, "operand %d is missing", index);
    hlo_assume_type(op->operands.items[index], type);
    if (!hlo_types_equal(hlo_operand_type(op, index), type))
        hlo_fail_in_op(p, op, "type mismatch: operand %d is %s, but is used as %s", index,
                       HLO_TYPE_TEXT(hlo_operand_type(op, index)), HLO_TYPE_TEXT(type));
}

void hlo_match_operand_types(hlo_parser *p, const hlo_op *op, int first, hlo_types types)
{
    if (types.count != op->operands.count - first)
        hlo_fail_in_op(p, op, "%d types are given for %d operands", types.count,
                       op->operands.count - first);
    for (int i = 0; i < types.count; i++)
        hlo_match_operand_type(p, op, first + i, types.items[i]);
}

void hlo_add_results(hlo_op *op, hlo_types types)
{
    for (int i = 0; i < types.count; i++)
        hlo_op_add_result(op, types.items[i]);
}

/* Reads the two lists itself: a function type of its own for every op would double the memory. */
void hlo_parse_op_signature(hlo_parser *p, hlo_op *op)
{
    if (*p->at != '(') {
        const char *start = p->at;
        const hlo_type *aliased = *start == '!' ? hlo_parse_type(p) : NULL;
        if (!aliased || aliased->kind != HLO_FUNCTION) {
            hlo_move_to(p, start);
            hlo_fail_expected(p, "a function type");
        }
        hlo_match_operand_types(p, op, 0, aliased->members);
        hlo_add_results(op, aliased->results);
        return;
    }
    hlo_match_operand_types(p, op, 0, hlo_parse_result_types(p));
    hlo_expect(p, "->");
    hlo_add_results(op, hlo_parse_result_types(p));
}

static hlo_block *labelled_block(hlo_parser *p, hlo_span label)
{
    if (!p->labels)
        hlo_fail(p, label.text, "a block cannot be named outside a region");
    hlo_block *block = hlo_names_get(&p->labels->blocks, label);
    if (!block) {
        block = hlo_block_create(p->labels->region);
        hlo_names_set(&p->labels->blocks, p->arena, label, block);
        HLO_APPEND(p->arena, p->labels->uses.items, p->labels->uses.count,
                   (hlo_reference){label, NULL});
    }
    return block;
}

void hlo_parse_successor(hlo_parser *p, hlo_op *op)
{
    HLO_APPEND(p->arena, op->successors, op->successor_count,
               labelled_block(p, hlo_parse_name(p, '^')));
    if (!hlo_accept(p, "("))
        return;
    const int first = op->operands.count;
    hlo_parse_operands(p, op);
    if (op->operands.count > first) {
        hlo_expect(p, ":");
        hlo_match_operand_types(p, op, first, hlo_parse_types(p));
    }
    hlo_expect(p, ")");
}

hlo_argument hlo_parse_argument(hlo_parser *p)
{
    hlo_argument argument = {.name = hlo_parse_name(p, '%')};
    hlo_expect(p, ":");
    argument.type = hlo_parse_type(p);
    argument.location = hlo_parse_optional_location(p);
    return argument;
}

static void add_argument(hlo_parser *p, hlo_block *block, hlo_argument argument)
{
    hlo_block_add_argument(block, argument.type)->location = argument.location;
    define_values(p, argument.name, &block->arguments.items[block->arguments.count - 1], 1);
}

static hlo_block *parse_label(hlo_parser *p)
{
    const hlo_span label = hlo_parse_name(p, '^');
    hlo_block *block = labelled_block(p, label);
    if (block->index >= 0)
        hlo_fail(p, label.text, "%.*s is already defined", HLO_SPAN(label));
    hlo_block_append(block);
    p->labels->is_past_entry |= block->index > 0;
    if (hlo_accept(p, "("))
        while (hlo_more(p, block->arguments.count, ")"))
            add_argument(p, block, hlo_parse_argument(p));
    hlo_expect(p, ":");
    return block;
}

void hlo_parse_region(hlo_parser *p, hlo_region *region, hlo_arguments arguments)
{
    hlo_nest(p);
    hlo_expect(p, "{");
    struct hlo_labels *const outer = p->labels;
    struct hlo_labels *labels = p->labels = HLO_NEW(p->arena, struct hlo_labels, 1);
    labels->region = region;
    labels->is_past_entry = outer && outer->is_past_entry;
    const int outer_name_count = p->value_name_count;

    hlo_block *block = NULL;
    if (arguments.count || (*p->at != '^' && *p->at != '}')) {
        block = hlo_region_add_block(region);
        for (int i = 0; i < arguments.count; i++)
            add_argument(p, block, arguments.items[i]);
    }
    while (!hlo_accept(p, "}")) {
        if (*p->at == '^')
            block = parse_label(p);
        else
            hlo_parse_op(p, block);
    }

    for (int i = 0; i < labels->uses.count; i++) {
        const hlo_span label = labels->uses.items[i].name;
        if (labelled_block(p, label)->index < 0)
            hlo_fail(p, label.text, "the block %.*s is undefined", HLO_SPAN(label));
    }
    while (p->value_name_count > outer_name_count)
        hlo_names_set(&p->values, p->arena, p->value_names[--p->value_name_count], NULL);
    if (!outer)
        hlo_require_forward_uses_resolved(p);
    p->labels = outer;
    hlo_unnest(p);
}

/* Returns the properties, "<{...}>". As in MLIR, they override the other attributes. */
static hlo_fields parse_generic_form(hlo_parser *p, hlo_op *op)
{
    hlo_fields properties = {0};
    hlo_expect(p, "(");
    hlo_parse_operands(p, op);
    hlo_expect(p, ")");
    if (hlo_accept(p, "["))
        while (hlo_more(p, op->successor_count, "]"))
            hlo_parse_successor(p, op);
    if (hlo_accept(p, "<")) {
        hlo_parse_optional_dict(p, &properties);
        hlo_expect(p, ">");
    }
    op->attrs = hlo_fields_copy(p->arena, properties);
    if (hlo_accept(p, "("))
        while (hlo_more(p, op->region_count, ")"))
            hlo_parse_region(p, hlo_op_add_region(op), (hlo_arguments){0});
    hlo_parse_optional_dict(p, &op->attrs);
    for (int i = 0; i < properties.count; i++)
        hlo_set(p->arena, &op->attrs, properties.items[i].name, properties.items[i].value);
    hlo_expect(p, ":");
    hlo_parse_op_signature(p, op);
    return properties;
}

static void name_op(hlo_parser *p, hlo_op *op, hlo_span written)
{
    const hlo_op *known = hlo_names_get(&p->known_ops, written);
    if (!known) {
        hlo_op_set_name(op, hlo_modern_name(p->arena, p->module->table, written));
        hlo_names_set(&p->known_ops, p->arena, written, hlo_arena_copy(p->arena, op, sizeof *op));
        return;
    }
    op->name = known->name;
    op->def = known->def;
    op->dialect = known->dialect;
    op->broadcasts = known->broadcasts;
}

static void parse_own_form(hlo_parser *p, hlo_op *op, hlo_span written)
{
    if (op->def) {
        hlo_parse_op_syntax(p, op);
    } else if (!*p->at) {
        hlo_fail_expected(p, "the rest of an op");
    } else if (memchr(written.text, '.', written.length)) {
        hlo_fail_with(p, HLOREF_UNSUPPORTED, written.text, "the op %.*s is not supported",
                      HLO_SPAN(written));
    } else {
        hlo_fail(p, written.text, "expected an op, but '%.*s' is unknown", HLO_SPAN(written));
    }
}

static void name_results(hlo_parser *p, const hlo_op *op, const result_group *groups, int count)
{
    uint64_t named = 0;
    for (int i = 0; i < count; i++)
        named += groups[i].count < INT32_MAX ? groups[i].count : INT32_MAX;
    if (count && named != (uint64_t)op->results.count)
        hlo_fail_in_op(p, op, "it has %d results, but the number of names is %" PRIu64,
                       op->results.count, named);
    for (int i = 0, first = 0; i < count; first += (int)groups[i++].count)
        define_values(p, groups[i].name, op->results.items + first, (int)groups[i].count);
}

hlo_op *hlo_parse_op(hlo_parser *p, hlo_block *block)
{
    hlo_op *op = hlo_op_insert(block, NULL);
    op->place = hlo_current_place(p);
    result_group *groups = NULL;
    int group_count = 0;
    while ((group_count || *p->at == '%') && hlo_more(p, group_count, "=")) {
        result_group group = {hlo_parse_name(p, '%'), 1};
        if (hlo_accept(p, ":") && !(group.count = hlo_parse_unsigned(p)))
            hlo_fail(p, group.name.text, "a name must stand for at least one result");
        HLO_APPEND(p->arena, groups, group_count, group);
    }

    const bool is_generic = *p->at == '"';
    if (!is_generic && !hlo_peek_word(p).length)
        hlo_fail_expected(p, "an op");
    const hlo_span written = is_generic ? hlo_parse_raw_string(p) : hlo_parse_word(p);
    name_op(p, op, written);
    hlo_fields properties = {0};
    /* StableHLO prints a quantised constant in the generic form, but without the quotes. */
    if (is_generic || (hlo_op_has(op, HLO_CONSTANT) && *p->at == '('))
        properties = parse_generic_form(p, op);
    else
        parse_own_form(p, op, written);
    op->place.location = hlo_parse_optional_location(p);

    name_results(p, op, groups, group_count);
    if (op->def)
        hlo_upgrade_op(op, written, properties);
    return op;
}
