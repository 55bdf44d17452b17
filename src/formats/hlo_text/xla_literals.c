/* Reads the elements of a constant. Their order does not depend on the layout. */
#include <math.h>
#include <string.h>

#include "formats/hlo_text/xla_shapes.h"
#include "formats/mlir_text/literal_parser.h"
#include "ir/type_text.h"

static void refuse_if_shortened(hlo_parser *p)
{
    if (hlo_peek(p, "...") || hlo_peek(p, "{...}"))
        hlo_xla_refuse(p, p->at,
                       "this constant was shortened to {...}, so its values are lost; dump again "
                       "with --xla_dump_large_constants in XLA_FLAGS, or print with "
                       "HloPrintOptions.print_large_constants");
}

/* "nan(0x1)" gives the bits of the fraction. */
static void parse_real(hlo_parser *p, hlo_element element, char *to)
{
    const char *start = p->at;
    const bool is_negative = *start == '-';
    if (strncmp(start + is_negative, "nan(", 4) != 0 || !hlo_element_is(element, HLO_FLOAT)) {
        hlo_parse_element(p, element, to);
        if (hlo_element_is(element, HLO_SIGNED) && !is_negative &&
            hlo_load_integer(element, to) < 0)
            hlo_fail(p, start, "%.*s is out of range for its type",
                     HLO_SPAN(hlo_span_since(p, start)));
        return;
    }
    hlo_move_to(p, start + is_negative + 4);
    const uint64_t payload = hlo_parse_unsigned(p);
    hlo_expect(p, ")");
    hlo_store_float(element, to, is_negative ? -INFINITY : INFINITY);
    const uint64_t infinity = hlo_load_bits(element, to);
    if (!isinf(hlo_load_float(element, to)) || !payload || payload >= (infinity & (0 - infinity)))
        hlo_fail(p, start, "%s has no NaN with this payload", hlo_elements[element].name);
    hlo_store_bits(element, to, infinity | payload);
}

static void parse_number(hlo_parser *p, hlo_element element, char *to)
{
    const hlo_element part = hlo_element_part(element);
    const bool is_pair = part != element && hlo_accept(p, "(");
    parse_real(p, part, to);
    if (is_pair) {
        hlo_expect(p, ",");
        parse_real(p, part, to + hlo_element_bytes(part));
        hlo_expect(p, ")");
    }
}

static _Noreturn void fail_shape(hlo_parser *p, const char *place, const hlo_type *type)
{
    hlo_fail(p, place, "the constant's elements do not have the shape of %s", HLO_TYPE_TEXT(type));
}

/* Returns the place for the next element. */
static char *parse_rows(hlo_parser *p, const hlo_type *type, int d, char *to)
{
    const char *start = p->at;
    refuse_if_shortened(p);
    if ((d < type->rank) != hlo_accept(p, "{"))
        fail_shape(p, start, type);
    if (d == type->rank) {
        parse_number(p, type->element, to);
        return to + hlo_element_bytes(type->element);
    }
    int64_t size = 0;
    for (; !hlo_accept(p, "}"); size++) {
        if (size == type->dims[d])
            fail_shape(p, start, type);
        to = parse_rows(p, type, d + 1, to);
        hlo_accept(p, ",");
    }
    if (size != type->dims[d] && hlo_type_count(type) > 0)
        fail_shape(p, start, type);
    return to;
}

static hlo_value *parse_array(hlo_parser *p, const hlo_type *type)
{
    if (type->kind == HLO_TOKEN) {
        hlo_accept(p, "token");
        return NULL;
    }
    if (!hlo_type_is_static(type))
        hlo_xla_refuse(p, p->at, "a constant of a dynamic shape is not supported");
    if (type->rank && *p->at != '{')
        hlo_xla_refuse(p, p->at, "one number for a whole array is not supported; broadcast it");
    /* Refuse before allocating what the rest of the text cannot fill. */
    if (hlo_type_count(type) > p->source.text + p->source.size - p->at) {
        const char *start = p->at;
        hlo_accept(p, "{");
        refuse_if_shortened(p);
        fail_shape(p, start, type);
    }
    hlo_value *tensor = hlo_tensor_constant(p->arena, type->element, type->rank, type->dims, false);
    parse_rows(p, type, 0, tensor->data);
    return tensor;
}

void hlo_xla_parse_literal(hlo_parser *p, const hlo_xla_shape *shape, hlo_value *out_leaves[])
{
    refuse_if_shortened(p);
    if (shape->type) {
        *out_leaves = parse_array(p, shape->type);
        return;
    }
    hlo_expect(p, "(");
    for (int m = 0; m < shape->members.count; m++) {
        if (m)
            hlo_expect(p, ",");
        hlo_xla_parse_literal(p, shape->members.items[m], out_leaves + shape->first_leaves[m]);
    }
    hlo_expect(p, ")");
}
