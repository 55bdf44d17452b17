#include "formats/mlir_text/op_syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/attribute_printer.h"
#include "formats/mlir_text/op_parser.h"
#include "formats/mlir_text/syntax_printer.h"
#include "formats/mlir_text/type_parser.h"
#include "ir/schema.h"

enum { LONGEST_TOKEN = 63 };

hlo_span hlo_next_syntax_item(const char **syntax)
{
    const hlo_span item = {*syntax, strcspn(*syntax, " ")};
    *syntax += item.length + (item.text[item.length] == ' ');
    return item;
}

static void expect_type_count(hlo_parser *p, const hlo_op *op, hlo_types types, int count)
{
    if (types.count != count)
        hlo_fail_in_op(p, op, "expected %d types or a function type, but found %d", count,
                       types.count);
}

static void match_operands_from(hlo_parser *p, const hlo_op *op, int first, const hlo_type *type)
{
    for (int i = first; i < op->operands.count; i++)
        hlo_match_operand_type(p, op, i, type);
}

/* Gives the op the types that a list without an arrow stands for. */
static void apply_short_types(hlo_parser *p, hlo_op *op, hlo_span form, hlo_types types)
{
    if (hlo_span_is(form, ":operands") || hlo_span_is(form, ":pairwise")) {
        hlo_match_operand_types(p, op, 0, types);
        if (hlo_span_is(form, ":pairwise"))
            hlo_add_results(op, types);
        return;
    }
    const bool is_select = hlo_span_is(form, ":select");
    expect_type_count(p, op, types, is_select ? 2 : 1);
    const hlo_type *result = types.items[is_select];
    if (is_select) {
        hlo_match_operand_type(p, op, 0, types.items[0]);
        match_operands_from(p, op, 1, result);
    } else if (hlo_span_is(form, ":tuple")) {
        hlo_match_operand_types(p, op, 0, result->members);
    } else if (hlo_span_is(form, ":complex")) {
        hlo_type part = *result;
        part.element = hlo_element_part(result->element);
        match_operands_from(p, op, 0, &part);
    } else if (hlo_span_is(form, ":cast")) {
        match_operands_from(p, op, 0, result);
        hlo_expect(p, "to");
        result = hlo_parse_type(p);
    } else if (hlo_span_is(form, ":function")) {
        hlo_fail_in_op(p, op, "expected a function type");
    } else if (!hlo_span_is(form, ":result")) {
        match_operands_from(p, op, 0, result);
    }
    if (!hlo_span_is(form, ":shared"))
        hlo_op_add_result(op, result);
}

static void parse_type_form(hlo_parser *p, hlo_op *op, hlo_span form)
{
    const bool is_list = hlo_span_is(form, ":operands") || hlo_span_is(form, ":pairwise");
    if (is_list && !op->operands.count && *p->at != ':') {
        if (hlo_accept(p, "("))
            hlo_expect(p, ")");
        return;
    }
    hlo_expect(p, ":");
    if (*p->at == '(') {
        hlo_parse_op_signature(p, op);
        return;
    }
    const hlo_types types = hlo_parse_types(p);
    if (!hlo_accept(p, "->")) {
        apply_short_types(p, op, form, types);
        return;
    }
    hlo_match_operand_types(p, op, 0, types);
    hlo_add_results(op, *p->at == '(' ? hlo_parse_result_types(p) : hlo_parse_types(p));
}

const hlo_attr_schema *hlo_syntax_item_entry(const hlo_op *op, hlo_span item)
{
    return hlo_schema_entry(op->def->attrs, (hlo_span){item.text + 1, item.length - 1});
}

static const hlo_attr *parse_short_attribute(hlo_parser *p, const hlo_attr_schema *entry)
{
    if (entry->kind == HLO_ATTR_INTEGER)
        return hlo_parse_bare_scalar(p, entry->element ? entry->element : HLO_I64);
    if (entry->kind == HLO_ATTR_FLOAT)
        return hlo_parse_bare_scalar(p, HLO_F64);
    if (entry->kind == HLO_ATTR_STRING)
        return hlo_parse_bare_string(p);
    if (entry->kind == HLO_ATTR_ENUM && *p->at != '#' && *p->at != '<')
        return hlo_parse_bare_enum(p);
    if (entry->kind == HLO_ATTR_INTEGERS && *p->at == '[')
        return hlo_parse_bare_integers(p);
    p->is_in_own_form = true;
    const hlo_attr *attr = hlo_parse_attribute(p);
    p->is_in_own_form = false;
    return attr;
}

static bool is_directive(hlo_span item)
{
    return !item.length || strchr("%$@", item.text[0]) ||
           (item.text[0] == ':' && item.length > 1) || hlo_span_is(item, "[?") ||
           hlo_span_is(item, "?]") || hlo_span_is(item, "attrs") || hlo_span_is(item, "attributes");
}

static bool accept_literal(hlo_parser *p, hlo_span item)
{
    char token[LONGEST_TOKEN + 1] = {0};
    memcpy(token, item.text, item.length < LONGEST_TOKEN ? item.length : LONGEST_TOKEN);
    return hlo_accept(p, token);
}

/* Looks ahead over the group's leading tokens, and at an operand or enum that follows them. */
static bool is_group_present(hlo_parser *p, const hlo_op *op, const char *group)
{
    const char *start = p->previous_end;
    bool present = true;
    hlo_span item = hlo_next_syntax_item(&group);
    for (; present && !is_directive(item); item = hlo_next_syntax_item(&group))
        present = accept_literal(p, item);
    if (present && item.text[0] == '%')
        present = *p->at == '%' || (item.length > 1 && p->previous_end != start);
    if (present && item.text[0] == '$' && hlo_syntax_item_entry(op, item)->choices)
        present = hlo_schema_choice(hlo_syntax_item_entry(op, item), hlo_peek_word(p)) >= 0;
    hlo_move_to(p, start);
    return present;
}

void hlo_skip_syntax_group(const char **syntax)
{
    for (int depth = 1; depth;) {
        const hlo_span item = hlo_next_syntax_item(syntax);
        depth += hlo_span_is(item, "[?") - hlo_span_is(item, "?]");
    }
}

static void parse_item(hlo_parser *p, hlo_op *op, hlo_span item)
{
    if (!is_directive(item)) {
        if (!accept_literal(p, item))
            hlo_fail_expected(p, hlo_arena_format(p->arena, "'%.*s'", HLO_SPAN(item)));
    } else if (hlo_span_is(item, "%")) {
        hlo_op_add_operand(op, hlo_parse_use(p));
    } else if (hlo_span_is(item, "%*")) {
        hlo_parse_operands(p, op);
    } else if (item.text[0] == '$') {
        const hlo_attr_schema *entry = hlo_syntax_item_entry(op, item);
        hlo_set(p->arena, &op->attrs, entry->name, parse_short_attribute(p, entry));
    } else if (item.text[0] == ':') {
        parse_type_form(p, op, item);
    } else if (item.text[0] == '@') {
        op->def->hook->parse(p, op);
    } else if (hlo_span_is(item, "attrs") ||
               (hlo_span_is(item, "attributes") && hlo_accept(p, "attributes"))) {
        hlo_parse_optional_dict(p, &op->attrs);
    }
}

void hlo_parse_syntax(hlo_parser *p, hlo_op *op, const char *syntax)
{
    while (*syntax) {
        const hlo_span item = hlo_next_syntax_item(&syntax);
        if (!hlo_span_is(item, "[?"))
            parse_item(p, op, item);
        else if (!is_group_present(p, op, syntax))
            hlo_skip_syntax_group(&syntax);
    }
}

void hlo_parse_op_syntax(hlo_parser *p, hlo_op *op)
{
    const char *syntax = op->broadcasts ? "%* attrs :arrow" : op->def->syntax;
    /* MHLO of 2022 put the operands of most ops in parentheses. */
    if (*p->at == '(' && (op->dialect & HLO_ANY_HLO) && op->def->operands && !hlo_peek(p, "()") &&
        (!syntax || !strchr("(@", *syntax)))
        syntax = "( %* ) attrs :same";
    if (!syntax)
        hlo_fail_in_op(p, op, "it has only the generic form, with its name in quotes");
    hlo_parse_syntax(p, op, syntax);
}

static void parse_constant(hlo_parser *p, hlo_op *op)
{
    hlo_parse_optional_dict(p, &op->attrs);
    if (hlo_get(op->attrs, "value")) {
        hlo_parse_syntax(p, op, ":result");
        return;
    }
    const hlo_attr *value = hlo_parse_attribute(p);
    if (value->kind == HLO_ATTR_SYMBOL)
        hlo_fail_with(p, HLOREF_UNSUPPORTED, p->source.text + op->place.offset,
                      "the op func.constant is not supported");
    if (!value->type || value->kind == HLO_ATTR_TYPE)
        hlo_fail_in_op(p, op, "expected a constant with a type");
    hlo_set(p->arena, &op->attrs, "value", value);
    hlo_op_add_result(op, value->type);
    hlo_parse_optional_dict(p, &op->attrs);
}

static bool print_constant(hlo_writer *w, const hlo_op *op)
{
    return hlo_types_equal(hlo_get(op->attrs, "value")->type, hlo_result_type(op, 0)) &&
           hlo_write_syntax(w, op, "attrs $value");
}

const hlo_syntax_hook hlo_constant_syntax = {parse_constant, print_constant};

static void parse_float_format(hlo_parser *p, hlo_op *op)
{
    char *middle = NULL, *end = NULL;
    const bool has_exponent = p->at[0] == 'e' && hlo_is_digit(p->at[1]);
    const long long exponent_bits = has_exponent ? strtoll(p->at + 1, &middle, 10) : 0;
    if (!middle || middle[0] != 'm' || !hlo_is_digit(middle[1]))
        hlo_fail_expected(p, "a format such as e5m10");
    const long long mantissa_bits = strtoll(middle + 1, &end, 10);
    hlo_move_to(p, end);
    hlo_set(p->arena, &op->attrs, "exponent_bits", hlo_attr_integer(p->arena, exponent_bits));
    hlo_set(p->arena, &op->attrs, "mantissa_bits", hlo_attr_integer(p->arena, mantissa_bits));
}

static bool print_float_format(hlo_writer *w, const hlo_op *op)
{
    hlo_write(w, " e%" PRId64 "m%" PRId64, hlo_take_attribute(w, op, "exponent_bits")->integer,
              hlo_take_attribute(w, op, "mantissa_bits")->integer);
    return true;
}

const hlo_syntax_hook hlo_float_format_syntax = {parse_float_format, print_float_format};

static void parse_call_target(hlo_parser *p, hlo_op *op)
{
    hlo_attr *target = hlo_attr_create(p->arena, HLO_ATTR_STRING);
    target->text = hlo_parse_symbol_name(p);
    hlo_set(p->arena, &op->attrs, "call_target_name", target);
}

static bool print_call_target(hlo_writer *w, const hlo_op *op)
{
    hlo_write(w, " @");
    hlo_write_name(w, hlo_take_attribute(w, op, "call_target_name")->text);
    return true;
}

const hlo_syntax_hook hlo_call_target_syntax = {parse_call_target, print_call_target};
