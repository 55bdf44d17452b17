#include "formats/mlir_text/dot_syntax.h"

#include <string.h>

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/attribute_printer.h"
#include "formats/mlir_text/syntax_printer.h"

typedef struct {
    const char *keyword, *lhs, *rhs;
} dimension_pair;

static const dimension_pair batching = {"batching_dims", "lhs_batching_dimensions",
                                        "rhs_batching_dimensions"};
static const dimension_pair contracting = {"contracting_dims", "lhs_contracting_dimensions",
                                           "rhs_contracting_dimensions"};

static bool is_in_pair(const dimension_pair *pair, const char *name)
{
    return strcmp(name, pair->lhs) == 0 || strcmp(name, pair->rhs) == 0;
}

hlo_attr *hlo_parse_dot_attribute(hlo_parser *p)
{
    const char *start = p->at;
    hlo_attr *numbers = hlo_attr_create(p->arena, HLO_ATTR_DICT);
    hlo_expect(p, "<");
    hlo_parse_fields(p, &numbers->fields, ">");
    for (int i = 0; i < numbers->fields.count; i++) {
        const char *name = numbers->fields.items[i].name;
        if (!is_in_pair(&batching, name) && !is_in_pair(&contracting, name))
            hlo_fail(p, start, "a dot's dimension numbers have no field '%s'", name);
    }
    return numbers;
}

/* Reads ", keyword =", or nothing. */
static bool accept_clause(hlo_parser *p, const char *keyword)
{
    const char *start = p->previous_end;
    if (hlo_accept(p, ",") && hlo_accept(p, keyword)) {
        hlo_expect(p, "=");
        return true;
    }
    hlo_move_to(p, start);
    return false;
}

static void parse_precision(hlo_parser *p, hlo_op *op)
{
    if (!accept_clause(p, "precision"))
        return;
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_ARRAY);
    hlo_expect(p, "[");
    while (hlo_more(p, attr->fields.count, "]"))
        HLO_APPEND(p->arena, attr->fields.items, attr->fields.count,
                   (hlo_field){"", hlo_parse_bare_enum(p)});
    hlo_set(p->arena, &op->attrs, "precision_config", attr);
}

static bool print_precision(hlo_writer *w, const hlo_op *op)
{
    const hlo_attr *attr = hlo_take_attribute(w, op, "precision_config");
    if (!attr)
        return true;
    hlo_write(w, ", precision = [");
    for (int i = 0; i < attr->fields.count; i++)
        hlo_write(w, "%s%s", i ? ", " : "", attr->fields.items[i].value->text.text);
    hlo_write(w, "]");
    return attr->fields.count;
}

const hlo_syntax_hook hlo_precision_syntax = {.parse = parse_precision, .print = print_precision};

static bool parse_pair(hlo_parser *p, const dimension_pair *pair, hlo_fields *numbers)
{
    if (!accept_clause(p, pair->keyword))
        return false;
    hlo_set(p->arena, numbers, pair->lhs, hlo_parse_bare_integers(p));
    hlo_expect(p, "x");
    hlo_set(p->arena, numbers, pair->rhs, hlo_parse_bare_integers(p));
    return true;
}

static void parse_dot_general(hlo_parser *p, hlo_op *op)
{
    hlo_attr *numbers = hlo_attr_create(p->arena, HLO_ATTR_DICT);
    parse_pair(p, &batching, &numbers->fields);
    if (!parse_pair(p, &contracting, &numbers->fields))
        hlo_fail_expected(p, "', contracting_dims'");
    hlo_set(p->arena, &op->attrs, "dot_dimension_numbers", numbers);
    parse_precision(p, op);
    if (accept_clause(p, "algorithm"))
        hlo_set(p->arena, &op->attrs, "algorithm", hlo_parse_attribute(p));
}

static void print_pair(hlo_writer *w, const dimension_pair *pair, hlo_fields numbers)
{
    hlo_write(w, ", %s = ", pair->keyword);
    hlo_write_integer_list(w, hlo_get_integers(numbers, pair->lhs));
    hlo_write(w, " x ");
    hlo_write_integer_list(w, hlo_get_integers(numbers, pair->rhs));
}

static bool print_dot_general(hlo_writer *w, const hlo_op *op)
{
    const hlo_fields numbers = hlo_take_attribute(w, op, "dot_dimension_numbers")->fields;
    if (hlo_get_integers(numbers, batching.lhs).count)
        print_pair(w, &batching, numbers);
    print_pair(w, &contracting, numbers);
    return print_precision(w, op) && !hlo_get(op->attrs, "algorithm");
}

const hlo_syntax_hook hlo_dot_general_syntax = {.parse = parse_dot_general,
                                                .print = print_dot_general};
