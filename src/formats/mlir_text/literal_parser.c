#include "formats/mlir_text/literal_parser.h"

#include <inttypes.h>
#include <string.h>

#include "formats/mlir_text/hexadecimal.h"
#include "formats/mlir_text/type_parser.h"
#include "ir/raw_data.h"
#include "ir/type_checks.h"
#include "ir/type_text.h"

static bool peek_hexadecimal(const hlo_parser *p)
{
    return p->at[0] == '0' && p->at[1] == 'x';
}

static uint64_t all_ones(int bits)
{
    return UINT64_MAX >> (64 - bits);
}

static void parse_integer_element(hlo_parser *p, hlo_element element, void *to)
{
    const char *start = p->at;
    const hlo_element_info *info = &hlo_elements[element];
    if (element == HLO_I1 && (hlo_accept(p, "true") || hlo_accept(p, "false"))) {
        hlo_store_bits(element, to, *start == 't');
        return;
    }
    const bool negative = hlo_accept(p, "-");
    const uint64_t magnitude = hlo_parse_unsigned(p);
    /* MLIR's iN has no sign, so it may be written as either. */
    const uint64_t most = !negative                     ? all_ones(info->bits)
                          : info->class == HLO_UNSIGNED ? 0
                                                        : UINT64_C(1) << (info->bits - 1);
    if (magnitude > most)
        hlo_fail(p, start, "%.*s is out of range for %s", HLO_SPAN(hlo_span_since(p, start)),
                 info->name);
    hlo_store_bits(element, to, negative ? 0 - magnitude : magnitude);
}

static void parse_float_element(hlo_parser *p, hlo_element element, void *to)
{
    const char *start = p->at;
    if (peek_hexadecimal(p)) {
        const uint64_t bits = hlo_parse_unsigned(p);
        if (bits > all_ones(hlo_elements[element].bits))
            hlo_fail(p, start, "the bits are out of range for %s", hlo_elements[element].name);
        hlo_store_bits(element, to, bits);
        return;
    }
    const bool negative = hlo_accept(p, "-");
    if (peek_hexadecimal(p) || *p->at == '-')
        hlo_fail(p, start, "expected a decimal number after '-'");
    const double magnitude = hlo_parse_double(p);
    /* MLIR reads a zero of the one format that has none as its least value. */
    if (magnitude == 0 && hlo_elements[element].format.specials == HLO_ONLY_EXPONENT)
        hlo_store_bits(element, to, 0);
    else
        hlo_store_float(element, to, negative ? -magnitude : magnitude);
}

void hlo_parse_element(hlo_parser *p, hlo_element element, void *to)
{
    if (hlo_element_is(element, HLO_COMPLEX)) {
        const hlo_element part = hlo_element_part(element);
        hlo_expect(p, "(");
        parse_float_element(p, part, to);
        hlo_expect(p, ",");
        parse_float_element(p, part, (char *)to + hlo_element_bytes(part));
        hlo_expect(p, ")");
    } else if (hlo_element_is(element, HLO_FLOAT)) {
        parse_float_element(p, element, to);
    } else {
        parse_integer_element(p, element, to);
    }
}

static hlo_value *new_constant(hlo_parser *p, const hlo_type *type, bool is_splat)
{
    return hlo_tensor_constant(p->arena, type->element, type->rank, type->dims, is_splat);
}

static _Noreturn void fail_shape(hlo_parser *p, const char *place, const hlo_type *type)
{
    hlo_fail(p, place, "the literal's elements do not have the shape of %s", HLO_TYPE_TEXT(type));
}

typedef void element_parser(hlo_parser *p, hlo_element element, void *to);

/* Returns the place for the next element. */
static char *parse_lists(hlo_parser *p, const hlo_type *type, int d, element_parser *parse_element,
                         char *to)
{
    const char *start = p->at;
    const bool is_pair = parse_element != hlo_parse_element && d == type->rank &&
                         hlo_element_is(type->element, HLO_COMPLEX);
    if ((d < type->rank || is_pair) != (*start == '['))
        fail_shape(p, start, type);
    if (d == type->rank) {
        parse_element(p, type->element, to);
        return to + hlo_element_bytes(type->element);
    }
    hlo_expect(p, "[");
    int64_t size = 0;
    for (; hlo_more(p, size > 0, "]"); size++) {
        if (size == type->dims[d])
            fail_shape(p, start, type);
        to = parse_lists(p, type, d + 1, parse_element, to);
    }
    if (size != type->dims[d])
        fail_shape(p, start, type);
    return to;
}

static hlo_value *decode_bytes(hlo_parser *p, hlo_span string, size_t header_bytes,
                               const hlo_type *type)
{
    hlo_value *tensor;
    hloref_error *error = hlo_constant_of_bytes(
        p->arena, type, hlo_hexadecimal_bytes(p, string, header_bytes), &tensor);
    if (error)
        hlo_fail_error(p, string.text + 2 + 2 * header_bytes, error);
    return tensor;
}

static hlo_value *parse_elements(hlo_parser *p, const hlo_type *type, bool is_splat,
                                 size_t literal_length, element_parser *parse_element)
{
    /* Refuse before allocating what a short literal cannot fill. */
    if (!is_splat && (uint64_t)hlo_type_count(type) > literal_length)
        fail_shape(p, p->at, type);
    hlo_value *tensor = new_constant(p, type, is_splat);
    parse_lists(p, type, is_splat ? type->rank : 0, parse_element, tensor->data);
    return tensor;
}

static hlo_value *parse_literal(hlo_parser *p, const hlo_type *type, size_t literal_length)
{
    const int64_t count = hlo_type_count(type);
    if (*p->at == '"')
        return decode_bytes(p, hlo_parse_raw_string(p), 0, type);
    if (*p->at == '>' && count > 0)
        fail_shape(p, p->at, type);
    if (*p->at == '>')
        return new_constant(p, type, false);
    return parse_elements(p, type, *p->at != '[', literal_length, hlo_parse_element);
}

static const hlo_type *parse_static_type(hlo_parser *p)
{
    const char *start = p->at;
    const hlo_type *type = hlo_parse_type(p);
    hloref_error *error = hlo_check_literal_type(type);
    if (error)
        hlo_fail_error(p, start, error);
    return type;
}

static const hlo_type *parse_literal_type(hlo_parser *p)
{
    hlo_expect(p, ">");
    hlo_expect(p, ":");
    return parse_static_type(p);
}

static size_t length_of_rest(const hlo_parser *p)
{
    return p->source.size - (size_t)(p->at - p->source.text);
}

/* An element as an attribute: "1 : i32", or "[1.0 : f32, 2.0 : f32]" for a complex number. */
static void parse_typed_element(hlo_parser *p, hlo_element element, void *to)
{
    const char *start = p->at;
    const hlo_element part = hlo_element_part(element);
    if (part != element) {
        hlo_expect(p, "[");
        parse_typed_element(p, part, to);
        hlo_expect(p, ",");
        parse_typed_element(p, part, (char *)to + hlo_element_bytes(part));
        hlo_expect(p, "]");
        return;
    }
    hlo_parse_element(p, element, to);
    if (hlo_accept(p, ":") && hlo_parse_type(p)->element != element)
        hlo_fail(p, start, "the element must have the type %s", hlo_elements[element].name);
}

/* What follows "dense<" where the type comes first: tensor<2xi32> : [1 : i32, 2 : i32]>. */
static hlo_attr *parse_type_first(hlo_parser *p)
{
    const hlo_type *type = parse_static_type(p);
    hlo_expect(p, ":");
    const char *start = p->previous_end;
    const bool is_list =
        hlo_accept(p, "[") && (!hlo_element_is(type->element, HLO_COMPLEX) || strchr("[]", *p->at));
    hlo_move_to(p, start);
    hlo_value *tensor = parse_elements(p, type, !is_list, length_of_rest(p), parse_typed_element);
    hlo_expect(p, ">");
    return hlo_attr_constant(p->arena, type, tensor);
}

static void skip_literal(hlo_parser *p)
{
    /* Stops at each slash, since a comment may hold a '>'. */
    while (*p->at && *p->at != '>' && *p->at != '/')
        hlo_move_to(p, p->at + strcspn(p->at, ">/"));
}

/* The type follows the elements, but says how to read them. */
hlo_attr *hlo_parse_dense(hlo_parser *p)
{
    hlo_expect(p, "<");
    if (hlo_peek(p, "tensor") || hlo_peek(p, "vector") || *p->at == '!')
        return parse_type_first(p);
    const char *start = p->at;
    skip_literal(p);
    const size_t length = (size_t)(p->at - start);
    const hlo_type *type = parse_literal_type(p);
    const char *end = p->previous_end;

    hlo_move_to(p, start);
    hlo_value *tensor = parse_literal(p, type, length);
    hlo_expect(p, ">");
    hlo_move_to(p, end);
    return hlo_attr_constant(p->arena, type, tensor);
}

hlo_attr *hlo_parse_dense_of(hlo_parser *p, const hlo_type *type)
{
    if (!hlo_type_is_static(type) || !type->element)
        hlo_fail(p, p->at, "a literal needs a type with a static shape");
    hlo_expect(p, "dense");
    hlo_expect(p, "<");
    hlo_value *tensor = parse_literal(p, type, length_of_rest(p));
    hlo_expect(p, ">");
    return hlo_attr_constant(p->arena, type, tensor);
}

static void skip_separators(hlo_parser *p)
{
    while (*p->at && strchr(",[]", *p->at))
        hlo_move_to(p, p->at + 1);
}

hlo_value *hlo_parse_flat_elements(hlo_parser *p, const hlo_type *type)
{
    const size_t size = hlo_element_bytes(type->element);
    char *elements = hlo_arena_alloc(p->arena, strlen(p->at) + 1, size);
    int64_t count = 0;
    for (skip_separators(p); *p->at; skip_separators(p))
        hlo_parse_element(p, type->element, elements + (size_t)count++ * size);
    if (!hlo_type_is_static(type) || (count != 1 && count != hlo_type_count(type)))
        hlo_fail(p, p->at, "%" PRId64 " elements do not fill %s", count, HLO_TYPE_TEXT(type));
    hlo_value *tensor = new_constant(p, type, count == 1);
    memcpy(tensor->data, elements, (size_t)count * size);
    return tensor;
}

static hlo_span parse_resource_key(hlo_parser *p)
{
    return *p->at == '"' ? hlo_parse_raw_string(p) : hlo_parse_word(p);
}

hlo_attr *hlo_parse_dense_resource(hlo_parser *p)
{
    hlo_expect(p, "<");
    const hlo_span key = parse_resource_key(p);
    hlo_attr *attr = hlo_attr_constant(p->arena, parse_literal_type(p), NULL);
    if (!hlo_span_is(key, "__elided__"))
        HLO_APPEND(p->arena, p->resource_uses.items, p->resource_uses.count,
                   (hlo_reference){key, attr});
    return attr;
}

static void parse_metadata_entries(hlo_parser *p, const char *close)
{
    hlo_nest(p);
    for (int i = 0; hlo_more(p, i > 0, close); i = 1) {
        const hlo_span key = parse_resource_key(p);
        hlo_expect(p, ":");
        if (hlo_accept(p, "{")) {
            parse_metadata_entries(p, "}");
        } else {
            const hlo_span value = parse_resource_key(p);
            hlo_names_set(&p->resources, p->arena, key,
                          hlo_arena_copy(p->arena, &value, sizeof value));
        }
    }
    hlo_unnest(p);
}

void hlo_parse_file_metadata(hlo_parser *p)
{
    parse_metadata_entries(p, "#-}");
}

void hlo_resolve_resources(hlo_parser *p)
{
    for (int i = 0; i < p->resource_uses.count; i++) {
        const hlo_reference *use = &p->resource_uses.items[i];
        const hlo_span *blob = hlo_names_get(&p->resources, use->name);
        if (!blob)
            hlo_fail(p, use->name.text,
                     "the resource '%.*s' is not in the file: it was elided or cut off; print "
                     "the module again with its resources",
                     HLO_SPAN(use->name));
        use->attr->tensor = decode_bytes(p, *blob, HLO_RESOURCE_HEADER_BYTES, use->attr->type);
    }
}
