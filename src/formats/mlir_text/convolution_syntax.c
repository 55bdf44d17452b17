#include "formats/mlir_text/convolution_syntax.h"

#include <inttypes.h>

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/attribute_printer.h"
#include "formats/mlir_text/syntax_printer.h"

typedef struct {
    const char *before;
    const char *letters[2], *fields[2], *spatial;
} layout_names;

static const layout_names layouts[] = {
    {"",
     {"b", "f"},
     {"input_batch_dimension", "input_feature_dimension"},
     "input_spatial_dimensions"},
    {"x",
     {"i", "o"},
     {"kernel_input_feature_dimension", "kernel_output_feature_dimension"},
     "kernel_spatial_dimensions"},
    {"->",
     {"b", "f"},
     {"output_batch_dimension", "output_feature_dimension"},
     "output_spatial_dimensions"},
};
enum { LAYOUT_COUNT = sizeof layouts / sizeof *layouts };

static const struct {
    const char *keyword, *attribute;
} window_fields[] = {{"stride", "window_strides"},
                     {"pad", "padding"},
                     {"lhs_dilate", "lhs_dilation"},
                     {"rhs_dilate", "rhs_dilation"},
                     {"reverse", "window_reversal"}};
enum { PADDING = 1, REVERSAL = 4, WINDOW_FIELD_COUNT };

/* Reads a letter, or "?" for a dimension without a meaning, if one is there. */
static bool parse_letter(hlo_parser *p, const layout_names *names, int d, hlo_fields *numbers)
{
    for (int i = 0; i < 2; i++) {
        const char *start = p->at;
        if (!hlo_accept(p, names->letters[i]))
            continue;
        if (hlo_get(*numbers, names->fields[i]))
            hlo_fail(p, start, "the layout has '%s' twice", names->letters[i]);
        hlo_set(p->arena, numbers, names->fields[i], hlo_attr_integer(p->arena, d));
        return true;
    }
    return hlo_accept(p, "?");
}

static void parse_layout(hlo_parser *p, const layout_names *names, hlo_fields *numbers)
{
    const char *start = p->at;
    int64_t spatial[HLO_MAX_RANK];
    uint64_t seen = 0;
    hlo_expect(p, "[");
    for (int d = 0; hlo_more(p, d, "]"); d++) {
        if (parse_letter(p, names, d, numbers))
            continue;
        const char *place = p->at;
        if (!hlo_is_digit(*place))
            hlo_fail_expected(p, hlo_arena_format(p->arena, "'%s', '%s' or a spatial dimension",
                                                  names->letters[0], names->letters[1]));
        const uint64_t index = hlo_parse_unsigned(p);
        if (index >= HLO_MAX_RANK || seen >> index & 1)
            hlo_fail(p, place, "the spatial dimension %" PRIu64 " is repeated or out of range",
                     index);
        seen |= UINT64_C(1) << index;
        spatial[index] = d;
    }
    if (!hlo_get(*numbers, names->fields[0]) || !hlo_get(*numbers, names->fields[1]) ||
        (seen & (seen + 1)))
        hlo_fail(p, start, "the layout must have '%s', '%s' and spatial dimensions from 0 up",
                 names->letters[0], names->letters[1]);
    hlo_set(p->arena, numbers, names->spatial,
            hlo_attr_integers(p->arena, spatial, __builtin_popcountll(seen)));
}

static hlo_attr *parse_layouts(hlo_parser *p)
{
    hlo_attr *numbers = hlo_attr_create(p->arena, HLO_ATTR_DICT);
    for (int i = 0; i < LAYOUT_COUNT; i++) {
        if (i)
            hlo_expect(p, layouts[i].before);
        parse_layout(p, &layouts[i], &numbers->fields);
    }
    return numbers;
}

hlo_attr *hlo_parse_convolution_attribute(hlo_parser *p)
{
    hlo_expect(p, "<");
    if (hlo_accept(p, "raw")) {
        hlo_attr *numbers = hlo_attr_create(p->arena, HLO_ATTR_DICT);
        hlo_parse_fields(p, &numbers->fields, ">");
        return numbers;
    }
    hlo_attr *numbers = parse_layouts(p);
    hlo_expect(p, ">");
    return numbers;
}

static const hlo_attr *parse_padding(hlo_parser *p)
{
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_INTEGERS);
    hlo_integers *list = &attr->integers;
    hlo_expect(p, "[");
    while (hlo_more(p, list->count, "]")) {
        const char *start = p->at;
        const hlo_integers pair = hlo_parse_bare_integers(p)->integers;
        if (pair.count != 2)
            hlo_fail(p, start, "a dimension's padding must be [low, high]");
        for (int i = 0; i < 2; i++)
            HLO_APPEND(p->arena, list->items, list->count, pair.items[i]);
    }
    const hlo_type type = hlo_tensor_type(HLO_I64, 2, (int64_t[]){list->count / 2, 2});
    attr->type = hlo_arena_copy(p->arena, &type, sizeof type);
    return attr;
}

static void parse_window_field(hlo_parser *p, hlo_op *op)
{
    for (int i = 0; i < WINDOW_FIELD_COUNT; i++) {
        const char *start = p->at;
        if (!hlo_accept(p, window_fields[i].keyword))
            continue;
        if (hlo_get(op->attrs, window_fields[i].attribute))
            hlo_fail(p, start, "the window has '%s' twice", window_fields[i].keyword);
        hlo_expect(p, "=");
        hlo_set(p->arena, &op->attrs, window_fields[i].attribute,
                i == PADDING ? parse_padding(p) : hlo_parse_bare_integers(p));
        return;
    }
    hlo_fail_expected(p, "stride, pad, lhs_dilate, rhs_dilate or reverse");
}

static void parse_convolution(hlo_parser *p, hlo_op *op)
{
    hlo_parse_syntax(p, op, "dim_numbers =");
    hlo_set(p->arena, &op->attrs, "dimension_numbers", parse_layouts(p));
    hlo_parse_syntax(p, op, ", window = {");
    for (int i = 0; hlo_more(p, i, "}") && !hlo_accept(p, "}"); i++)
        parse_window_field(p, op);
}

static void print_layout(hlo_writer *w, const layout_names *names, hlo_fields numbers)
{
    const hlo_integers spatial = hlo_get_integers(numbers, names->spatial);
    hlo_write(w, "%s[", names->before);
    for (int d = 0; d < spatial.count + 2; d++) {
        hlo_write(w, "%s", d ? ", " : "");
        for (int i = 0; i < 2; i++)
            if (hlo_get_integer(numbers, names->fields[i], 0) == d)
                hlo_write(w, "%s", names->letters[i]);
        for (int i = 0; i < spatial.count; i++)
            if (spatial.items[i] == d)
                hlo_write(w, "%d", i);
    }
    hlo_write(w, "]");
}

static void print_window_list(hlo_writer *w, int field, hlo_integers list)
{
    hlo_write(w, "%s = [", window_fields[field].keyword);
    for (int i = 0; i < list.count; i += field == PADDING ? 2 : 1) {
        hlo_write(w, "%s", i ? ", " : "");
        if (field == PADDING)
            hlo_write_integer_list(w, (hlo_integers){list.items + i, 2});
        else if (field == REVERSAL)
            hlo_write(w, "%s", list.items[i] ? "true" : "false");
        else
            hlo_write(w, "%" PRId64, list.items[i]);
    }
    hlo_write(w, "]");
}

static bool print_convolution(hlo_writer *w, const hlo_op *op)
{
    const hlo_fields numbers = hlo_take_attribute(w, op, "dimension_numbers")->fields;
    hlo_write(w, " dim_numbers = ");
    for (int i = 0; i < LAYOUT_COUNT; i++)
        print_layout(w, &layouts[i], numbers);
    hlo_write(w, ", window = {");
    const char *separator = "";
    for (int i = 0; i < WINDOW_FIELD_COUNT; i++) {
        const hlo_attr *attr = hlo_take_attribute(w, op, window_fields[i].attribute);
        if (!attr || !attr->integers.count)
            continue;
        hlo_write(w, "%s", separator);
        print_window_list(w, i, attr->integers);
        separator = ", ";
    }
    hlo_write(w, "}");
    return true;
}

const hlo_syntax_hook hlo_convolution_syntax = {.parse = parse_convolution,
                                                .print = print_convolution};
