/* The attributes that have a notation for each dimension: slices, padding, windows and labels. */
#include <string.h>

#include "formats/hlo_text/xla_opcodes.h"

static void set_lists(hlo_op *op, const char *const names[3], const hlo_integers lists[3])
{
    for (int i = 0; i < 3; i++)
        hlo_xla_set(op, names[i], hlo_xla_list(hlo_op_arena(op), lists[i]));
}

/* Reads two numbers and maybe a third, with `separator` between them. */
static void parse_triple(hlo_parser *p, char separator, int64_t fallback, hlo_integers lists[3])
{
    for (int i = 0; i < 3; i++) {
        const bool is_given = i == 0 || *p->at == separator;
        if (i == 1 && !is_given)
            hlo_fail_expected(p, hlo_arena_format(p->arena, "'%c'", separator));
        if (i && is_given)
            hlo_move_to(p, p->at + 1);
        HLO_APPEND(p->arena, lists[i].items, lists[i].count,
                   is_given ? hlo_xla_parse_decimal(p) : fallback);
    }
}

/* The 'x' between two dimensions, which no space precedes. */
static bool accept_times(hlo_parser *p)
{
    if (*p->previous_end != 'x')
        return false;
    hlo_move_to(p, p->at + 1);
    return true;
}

/* {[0:4], [1:9:2]} */
void hlo_xla_adjust_slice(hlo_xla_site *site, hlo_op *op)
{
    hlo_parser *p = site->p;
    hlo_integers lists[3] = {0};
    hlo_xla_require(site, "slice");
    hlo_expect(p, "{");
    while (hlo_more(p, lists[0].count, "}")) {
        hlo_expect(p, "[");
        parse_triple(p, ':', 1, lists);
        hlo_expect(p, "]");
    }
    set_lists(op, (const char *[]){"start_indices", "limit_indices", "strides"}, lists);
}

/* 0_1x2_2_1 */
static void parse_padding(hlo_parser *p, hlo_integers lists[3])
{
    do
        parse_triple(p, '_', 0, lists);
    while (accept_times(p));
}

void hlo_xla_adjust_pad(hlo_xla_site *site, hlo_op *op)
{
    hlo_integers lists[3] = {0};
    hlo_xla_require(site, "padding");
    parse_padding(site->p, lists);
    set_lists(op, (const char *[]){"edge_padding_low", "edge_padding_high", "interior_padding"},
              lists);
}

static const hlo_attr *parse_window_padding(hlo_parser *p)
{
    const char *start = p->at;
    hlo_integers lists[3] = {0};
    parse_padding(p, lists);
    const int rank = lists[0].count;
    int64_t *pairs = HLO_NEW(p->arena, int64_t, 2 * (size_t)rank), *next = pairs;
    for (int d = 0; d < rank; d++) {
        if (lists[2].items[d])
            hlo_fail(p, start, "a window has no interior padding");
        *next++ = lists[0].items[d];
        *next++ = lists[1].items[d];
    }
    return hlo_xla_dense(p->module, HLO_I64, 2, (int64_t[]){rank, 2}, pairs);
}

/* 3x3 */
static const hlo_attr *parse_sizes(hlo_parser *p)
{
    hlo_integers list = {0};
    do
        HLO_APPEND(p->arena, list.items, list.count, hlo_xla_parse_decimal(p));
    while (accept_times(p));
    return hlo_xla_list(p->arena, list);
}

enum { SIZE, STRIDE, PAD, LHS_DILATE, RHS_DILATE, REVERSAL, WINDOW_PARTS };

/* {size=3x3 stride=2x2 pad=1_1x1_1}. The op gets each part under its name, unless that is NULL. */
static void read_window(hlo_xla_site *site, hlo_op *op, const char *const names[WINDOW_PARTS])
{
    static const char *const keys[WINDOW_PARTS] = {"size",       "stride",     "pad",
                                                   "lhs_dilate", "rhs_dilate", "rhs_reversal"};
    hlo_parser *p = site->p;
    if (!hlo_xla_seek(site, "window").text)
        return;
    hlo_expect(p, "{");
    while (!hlo_accept(p, "}")) {
        const hlo_span key = hlo_parse_word(p);
        int part = 0;
        while (part < WINDOW_PARTS && !hlo_span_is(key, keys[part]))
            part++;
        if (part == WINDOW_PARTS || (!names[part] && part != SIZE))
            hlo_xla_refuse(p, key.text, "'%.*s' is not supported in this window", HLO_SPAN(key));
        hlo_expect(p, "=");
        const hlo_attr *value = part == PAD ? parse_window_padding(p) : parse_sizes(p);
        if (names[part])
            hlo_xla_set(op, names[part], value);
    }
}

void hlo_xla_adjust_window(hlo_xla_site *site, hlo_op *op)
{
    const bool dilates = op->def->role == HLO_REDUCES_WINDOWS;
    hlo_xla_set(op, "window_dimensions", hlo_xla_list(site->p->arena, (hlo_integers){0}));
    read_window(site, op,
                (const char *[WINDOW_PARTS]){"window_dimensions", "window_strides", "padding",
                                             dilates ? "base_dilations" : NULL,
                                             dilates ? "window_dilations" : NULL});
}

/* One operand's labels, such as "b01f". `letters` are the two that are no spatial dimension. */
static void read_labels(hlo_parser *p, hlo_span labels, const char *letters,
                        const char *const names[3], hlo_fields *numbers)
{
    const int spatial_count = (int)labels.length - 2;
    if (spatial_count < 0 || spatial_count > 10)
        hlo_fail(p, labels.text, "expected labels such as b01f_01io->b01f");
    int64_t places[12];
    for (int i = 0; i < spatial_count + 2; i++) {
        const char label = (char)(i < 2 ? letters[i] : '0' + i - 2);
        const char *found = memchr(labels.text, label, labels.length);
        if (!found && memchr(labels.text, '?', labels.length))
            hlo_xla_refuse(p, labels.text, "a dimension without a label is not supported");
        if (!found)
            hlo_fail(p, labels.text, "these labels lack '%c'", label);
        places[i] = found - labels.text;
    }
    hlo_set(p->arena, numbers, names[0], hlo_attr_integer(p->arena, places[0]));
    hlo_set(p->arena, numbers, names[1], hlo_attr_integer(p->arena, places[1]));
    hlo_set(p->arena, numbers, names[2], hlo_attr_integers(p->arena, places + 2, spatial_count));
}

/* The window's size is the kernel's. */
void hlo_xla_adjust_convolution(hlo_xla_site *site, hlo_op *op)
{
    static const char *const names[3][3] = {
        {"input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"},
        {"kernel_input_feature_dimension", "kernel_output_feature_dimension",
         "kernel_spatial_dimensions"},
        {"output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"},
    };
    hlo_parser *p = site->p;
    read_window(site, op,
                (const char *[WINDOW_PARTS]){NULL, "window_strides", "padding", "lhs_dilation",
                                             "rhs_dilation", "window_reversal"});
    hlo_attr *numbers = hlo_attr_create(p->arena, HLO_ATTR_DICT);
    const char *c = hlo_xla_require(site, "dim_labels").text;
    for (int i = 0; i < 3; i++) {
        const hlo_span labels = {c, strspn(c, "bfio0123456789?")};
        const char *separator = (const char *[]){"_", "->", ""}[i];
        read_labels(p, labels, i == 1 ? "io" : "bf", names[i], &numbers->fields);
        c += labels.length;
        if (strncmp(c, separator, strlen(separator)) != 0)
            hlo_fail(p, c, "expected '%s'", separator);
        c += strlen(separator);
    }
    hlo_xla_set(op, "dimension_numbers", numbers);
}
