#include "formats/mlir_text/syntax_printer.h"

#include <string.h>

#include "formats/mlir_text/attribute_printer.h"
#include "formats/mlir_text/op_syntax.h"
#include "ir/schema.h"

static bool is_taken(const hlo_writer *w, const char *name)
{
    for (int i = 0; i < w->parts.attribute_count; i++)
        if (strcmp(w->parts.attributes[i], name) == 0)
            return true;
    return false;
}

const hlo_attr *hlo_take_attribute(hlo_writer *w, const hlo_op *op, const char *name)
{
    const hlo_attr *attr = hlo_get(op->attrs, name);
    if (attr && !is_taken(w, name))
        w->parts.attributes[w->parts.attribute_count++] = name;
    return attr;
}

/* The trial has taken all that have a short form, also those that follow the dictionary. */
static void write_other_attributes(hlo_writer *w, const hlo_op *op, const char *prefix)
{
    w->parts.has_dict = true;
    hlo_fields others = {0};
    for (int i = 0; w->stream && i < op->attrs.count; i++)
        if (!is_taken(w, op->attrs.items[i].name))
            HLO_APPEND(&w->arena, others.items, others.count, op->attrs.items[i]);
    hlo_write_dict(w, prefix, op->def->attrs, others);
}

static bool have_type(hlo_ssas values, int first, const hlo_type *type)
{
    for (int i = first; i < values.count; i++)
        if (!hlo_types_equal(values.items[i]->type, type))
            return false;
    return true;
}

/* Whether the result's type, in this form, implies those of the operands. */
static bool follow_from_result(const hlo_op *op, hlo_span form)
{
    const hlo_type *result = hlo_result_type(op, 0);
    if (hlo_span_is(form, ":result"))
        return true;
    if (hlo_span_is(form, ":select"))
        return have_type(op->operands, 1, result);
    if (hlo_span_is(form, ":complex")) {
        hlo_type part = *result;
        part.element = hlo_element_part(result->element);
        return have_type(op->operands, 0, &part);
    }
    if (hlo_span_is(form, ":tuple")) {
        for (int i = 0; i < op->operands.count; i++)
            if (!hlo_types_equal(hlo_operand_type(op, i), result->members.items[i]))
                return false;
        return true;
    }
    return hlo_span_is(form, ":same") && have_type(op->operands, 0, result);
}

static bool write_operand_types(hlo_writer *w, const hlo_op *op, hlo_span form)
{
    const hlo_ssas operands = op->operands;
    const bool is_shared = hlo_span_is(form, ":shared");
    hlo_write(w, "%s", operands.count ? " : " : "");
    hlo_write_types_of(w, (hlo_ssas){operands.items, is_shared ? 1 : operands.count});
    if (!hlo_span_is(form, ":pairwise"))
        return !op->results.count &&
               (!is_shared || have_type(operands, 0, operands.items[0]->type));
    bool fits = operands.count && op->results.count == operands.count;
    for (int i = 0; fits && i < operands.count; i++)
        fits = hlo_types_equal(hlo_operand_type(op, i), hlo_result_type(op, i));
    return fits;
}

static bool write_types(hlo_writer *w, const hlo_op *op, hlo_span form)
{
    if (hlo_span_is(form, ":operands") || hlo_span_is(form, ":pairwise") ||
        hlo_span_is(form, ":shared"))
        return write_operand_types(w, op, form);
    hlo_write(w, " : ");
    const bool is_cast = hlo_span_is(form, ":cast");
    if (is_cast || hlo_span_is(form, ":arrow") ||
        (hlo_span_is(form, ":same") && op->dialect == HLO_CHLO)) {
        hlo_write_types_of(w, op->operands);
        hlo_write(w, is_cast ? " to " : " -> ");
        hlo_write_types_of(w, op->results);
        /* Ops differ on whether several results stand in parentheses. */
        return op->operands.count && op->results.count == 1;
    }
    if (op->results.count != 1 || !follow_from_result(op, form)) {
        hlo_write_op_signature(w, op);
        return hlo_span_is(form, ":function") || (op->dialect & HLO_CORE);
    }
    if (hlo_span_is(form, ":select")) {
        hlo_write_type(w, hlo_operand_type(op, 0));
        hlo_write(w, ", ");
    }
    hlo_write_types_of(w, op->results);
    return true;
}

/* The number of operands that `item` stands for, where `rest` follows it. */
static int operands_in_item(const hlo_writer *w, const hlo_op *op, hlo_span item, const char *rest)
{
    if (item.length == 1)
        return 1;
    int count = op->operands.count - w->parts.operand_count;
    while (*rest)
        count -= hlo_span_is(hlo_next_syntax_item(&rest), "%");
    return count;
}

/* A group is written if the op has the first attribute or operand in it. */
static bool has_group(const hlo_writer *w, const hlo_op *op, const char *group)
{
    for (;;) {
        const hlo_span item = hlo_next_syntax_item(&group);
        if (hlo_span_is(item, "?]"))
            return false;
        if (item.text[0] == '$')
            return hlo_get(op->attrs, hlo_syntax_item_entry(op, item)->name);
        if (item.text[0] == '%')
            return w->parts.operand_count < op->operands.count;
        if (item.text[0] == '@')
            return true;
    }
}

static void write_space(hlo_writer *w, hlo_span previous, hlo_span item)
{
    const bool opens = hlo_span_is(item, "(") || hlo_span_is(item, "[");
    const bool closes = item.length == 1 && strchr(",)]>", item.text[0]);
    const bool was_opened = previous.length == 1 && strchr("([<", previous.text[0]);
    const bool is_applied = previous.length ? !strchr("=,", previous.text[0]) : item.text[0] == '(';
    if (!closes && !was_opened && !(opens && is_applied))
        hlo_write(w, " ");
}

static bool write_operands(hlo_writer *w, const hlo_op *op, int count)
{
    const int first = w->parts.operand_count;
    if (count < 0 || first + count > op->operands.count)
        return false;
    if (count)
        hlo_write_values(w, (hlo_ssas){op->operands.items + first, count});
    w->parts.operand_count += count;
    return true;
}

static bool write_item(hlo_writer *w, const hlo_op *op, hlo_span previous, hlo_span item,
                       const char *rest)
{
    if (hlo_span_is(item, "attrs") || hlo_span_is(item, "attributes")) {
        write_other_attributes(w, op, hlo_span_is(item, "attrs") ? " " : " attributes ");
        return true;
    }
    if (item.text[0] == ':' && item.length > 1)
        return write_types(w, op, item);
    if (item.text[0] == '@')
        return op->def->hook->print && op->def->hook->print(w, op);
    if (item.text[0] == '%') {
        const int count = operands_in_item(w, op, item, rest);
        if (count)
            write_space(w, previous, item);
        /* A comma needs a list before it and after it. */
        return write_operands(w, op, count) &&
               (count || (!hlo_span_is(previous, ",") && *rest != ','));
    }
    write_space(w, previous, item);
    if (item.text[0] != '$') {
        hlo_write_span(w, item);
        return true;
    }
    const hlo_attr_schema *entry = hlo_syntax_item_entry(op, item);
    const hlo_attr *attr = hlo_take_attribute(w, op, entry->name);
    if (attr)
        hlo_write_short_attribute(w, entry, attr);
    return attr;
}

bool hlo_write_syntax(hlo_writer *w, const hlo_op *op, const char *syntax)
{
    hlo_span previous = {"", 0};
    while (*syntax) {
        const hlo_span item = hlo_next_syntax_item(&syntax);
        if (hlo_span_is(item, "[?")) {
            if (!has_group(w, op, syntax))
                hlo_skip_syntax_group(&syntax);
        } else if (!hlo_span_is(item, "?]")) {
            if (!write_item(w, op, previous, item, syntax))
                return false;
            previous = item;
        }
    }
    return true;
}

/* MHLO shares its rows with StableHLO, but only some of their pretty forms. */
static const char *syntax_of(const hlo_op *op)
{
    if (!op->def)
        return NULL;
    if (op->broadcasts)
        return "%* attrs :function";
    if (op->dialect == HLO_MHLO && !op->def->tile && !hlo_op_has(op, HLO_CONSTANT | HLO_TERMINATOR))
        return NULL;
    return op->def->syntax;
}

static bool is_complete(const hlo_writer *w, const hlo_op *op)
{
    const hlo_printed_parts *parts = &w->parts;
    return parts->operand_count == op->operands.count && !op->region_count &&
           !op->successor_count && (parts->has_dict || parts->attribute_count == op->attrs.count);
}

bool hlo_write_pretty_form(hlo_writer *w, const hlo_op *op)
{
    const char *syntax = syntax_of(op);
    FILE *stream = w->stream;
    w->stream = NULL;
    w->parts = (hlo_printed_parts){0};
    const bool fits = syntax && hlo_write_syntax(w, op, syntax) && is_complete(w, op);
    w->stream = stream;
    if (!fits)
        return false;
    w->parts.operand_count = 0;
    hlo_write(w, "%s", op->name);
    return hlo_write_syntax(w, op, syntax);
}
