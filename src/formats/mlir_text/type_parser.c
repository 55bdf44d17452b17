#include "formats/mlir_text/type_parser.h"

#include <string.h>

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/literal_parser.h"
#include "ir/type_checks.h"
#include "ir/upgrade.h"

static void check(hlo_parser *p, const char *place, hloref_error *error)
{
    if (error)
        hlo_fail_error(p, place, error);
}

static bool has_prefix_and_width(hlo_span word, const char *prefix)
{
    const size_t length = strlen(prefix);
    return word.length > length && memcmp(word.text, prefix, length) == 0 &&
           hlo_is_digit(word.text[length]);
}

static bool is_element_word(hlo_span word)
{
    static const char *const prefixes[] = {"i", "si", "ui", "f", "bf", "tf"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (has_prefix_and_width(word, prefixes[i]))
            return true;
    return hlo_span_is(word, "index") || hlo_span_is(word, "complex");
}

bool hlo_peek_type(const hlo_parser *p)
{
    return *p->at == '(' || *p->at == '!' || hlo_peek(p, "tensor") || hlo_peek(p, "tuple") ||
           hlo_peek(p, "vector") || hlo_peek(p, "memref") || hlo_peek(p, "none") ||
           is_element_word(hlo_peek_word(p));
}

static hlo_type *new_type(hlo_parser *p, hlo_type_kind kind)
{
    hlo_type *type = HLO_NEW(p->arena, hlo_type, 1);
    type->kind = kind;
    return type;
}

const hlo_type *hlo_scalar_type(hlo_parser *p, hlo_element element)
{
    const hlo_span name = hlo_span_of(hlo_elements[element].name);
    hlo_type *type = hlo_names_get(&p->known_types, name);
    if (!type) {
        type = new_type(p, HLO_SCALAR);
        type->element = element;
        hlo_names_set(&p->known_types, p->arena, name, type);
    }
    return type;
}

static hlo_element parse_element(hlo_parser *p)
{
    const char *start = p->at;
    if (!is_element_word(hlo_peek_word(p)))
        hlo_fail_expected(p, "a type");
    hlo_element element;
    if (hlo_accept(p, "complex")) {
        hlo_expect(p, "<");
        const hlo_element part = hlo_parse_type(p)->element;
        hlo_expect(p, ">");
        element = part == HLO_F32 ? HLO_C64 : part == HLO_F64 ? HLO_C128 : HLO_NO_ELEMENT;
    } else {
        const hlo_span word = hlo_parse_word(p);
        const size_t skipped = has_prefix_and_width(word, "si");
        element = hlo_element_named(word.text + skipped, word.length - skipped);
    }
    if (!element && !*p->at)
        hlo_fail_expected(p, "the rest of the type");
    if (!element)
        hlo_fail_with(p, HLOREF_UNSUPPORTED, start, "the element type %.*s is not supported",
                      HLO_SPAN(hlo_span_since(p, start)));
    return element;
}

static void parse_storage(hlo_parser *p, hlo_type *type, hlo_quantization *quantization)
{
    const char *start = p->at;
    const hlo_span word = hlo_parse_word(p);
    const char *name = has_prefix_and_width(word, "u")
                           ? hlo_arena_format(p->arena, "ui%.*s", (int)word.length - 1, start + 1)
                           : hlo_arena_string(p->arena, start, word.length);
    name += has_prefix_and_width(word, "si");
    type->element = hlo_element_named(name, strlen(name));
    const int bits = hlo_elements[type->element].bits;
    if (!hlo_element_is(type->element, HLO_INTEGER) || bits > 32)
        hlo_fail_with(p, HLOREF_UNSUPPORTED, start, "the storage type %.*s is not supported",
                      HLO_SPAN(word));

    hlo_set_full_storage_range(type->element, quantization);
    if (hlo_accept(p, "<")) {
        quantization->storage_min = hlo_parse_integer(p);
        hlo_expect(p, ":");
        quantization->storage_max = hlo_parse_integer(p);
        hlo_expect(p, ">");
    }
    check(p, start, hlo_check_storage_range(type->element, quantization));
}

static void parse_scale(hlo_parser *p, hlo_quantization *quantization)
{
    const char *start = p->at;
    double scale;
    hlo_parse_element(p, HLO_F64, &scale);
    const int64_t zero_point = hlo_accept(p, ":") ? hlo_parse_integer(p) : 0;
    check(p, start, hlo_check_scale(quantization, scale, zero_point));
    int count = quantization->count;
    HLO_APPEND(p->arena, quantization->scales, count, scale);
    HLO_APPEND(p->arena, quantization->zero_points, quantization->count, zero_point);
}

/* What follows !quant.uniform: <i8<-127:127>:f32:0, {0.5:3, 0.25}> or <i8:f32, 0.5:3>. */
static const hlo_type *parse_quantized(hlo_parser *p, const char *start)
{
    hlo_type *type = new_type(p, HLO_SCALAR);
    hlo_quantization *quantization = HLO_NEW(p->arena, hlo_quantization, 1);
    hlo_expect(p, "<");
    parse_storage(p, type, quantization);
    hlo_expect(p, ":");
    quantization->expressed = parse_element(p);
    if (!hlo_element_is(quantization->expressed, HLO_FLOAT))
        hlo_fail(p, start, "the expressed type must be a float");
    const bool per_axis = hlo_accept(p, ":");
    if (*p->at == '{')
        hlo_fail_with(p, HLOREF_UNSUPPORTED, start, "sub-channel quantisation is not supported");
    const int64_t axis = per_axis ? hlo_parse_integer(p) : -1;
    if (per_axis && (axis < 0 || axis >= HLO_MAX_RANK))
        hlo_fail(p, start, "the quantisation dimension is out of range");
    quantization->axis = (int)axis;
    hlo_expect(p, ",");
    if (per_axis) {
        hlo_expect(p, "{");
        do
            parse_scale(p, quantization);
        while (hlo_more(p, 1, "}"));
    } else {
        parse_scale(p, quantization);
    }
    hlo_expect(p, ">");
    type->quantization = quantization;
    return type;
}

typedef struct {
    char *text;
    int length, alias_count;
} expansion;

/* A type of another dialect is kept as text, which must stand without the file's aliases. */
static void expand_aliases(hlo_parser *p, hlo_span text, expansion *out)
{
    hlo_nest(p);
    for (const char *c = text.text; c < text.text + text.length;) {
        hlo_span token = strchr("\"#!", *c) ? hlo_token_at(p, c) : (hlo_span){c, 1};
        c += token.length;
        const hlo_span *definition = *c == '<' ? NULL : hlo_names_get(&p->alias_texts, token);
        if (definition && ++out->alias_count > HLO_MAX_ATTRIBUTES)
            hlo_fail_with(p, HLOREF_LIMIT, p->at, "a type holds more than %d aliases",
                          HLO_MAX_ATTRIBUTES);
        if (definition)
            expand_aliases(p, *definition, out);
        else if (*token.text == '"')
            token = hlo_source_copy(p->arena, &p->source, token);
        for (size_t i = 0; !definition && i < token.length; i++)
            HLO_APPEND(p->arena, out->text, out->length, token.text[i]);
    }
    hlo_unnest(p);
}

static const hlo_type *parse_dialect_type(hlo_parser *p)
{
    const hlo_span name = hlo_parse_name(p, '!');
    if (hlo_span_is(name, "!quant.uniform"))
        return parse_quantized(p, name.text);
    const char *dot = memchr(name.text, '.', name.length);
    const bool has_body = name.text[name.length] == '<';
    if (!dot && !has_body) {
        const hlo_type *aliased = hlo_names_get(&p->aliases, name);
        if (!aliased)
            hlo_fail(p, name.text, "undefined type alias %.*s", HLO_SPAN(name));
        return aliased;
    }
    if (has_body)
        hlo_skip_brackets(p);

    const hlo_span spelling = hlo_span_since(p, name.text);
    const char *modern =
        hlo_modern_name(p->arena, NULL, (hlo_span){spelling.text + 1, spelling.length - 1});
    const bool is_token = !strcmp(modern, "stablehlo.token") || !strcmp(modern, "mhlo.token");
    if (!is_token && dot &&
        (hlo_dialect_named((hlo_span){modern, strcspn(modern, ".")}) & HLO_CORE))
        hlo_fail(p, name.text, "there is no type %.*s", HLO_SPAN(name));
    hlo_type *type = new_type(p, is_token                           ? HLO_TOKEN
                                 : !strcmp(modern, "shape.shape")   ? HLO_SHAPE
                                 : !strcmp(modern, "shape.size")    ? HLO_SIZE
                                 : !strcmp(modern, "shape.witness") ? HLO_WITNESS
                                                                    : HLO_OPAQUE);
    if (is_token) {
        type->name = hlo_arena_format(p->arena, "!%s", modern);
    } else if (type->kind == HLO_OPAQUE) {
        expansion whole = {0};
        expand_aliases(p, spelling, &whole);
        type->name = hlo_arena_string(p->arena, whole.text, (size_t)whole.length);
    }
    return type;
}

/* Decimal only: "0x4xf32" is no hexadecimal number. */
static int64_t parse_size(hlo_parser *p)
{
    int64_t size = 0;
    const char *c = p->at;
    for (; hlo_is_digit(*c); c++)
        if (__builtin_mul_overflow(size, 10, &size) ||
            __builtin_add_overflow(size, *c - '0', &size))
            hlo_fail(p, p->at, "the dimension is out of range for 64 bits");
    hlo_move_to(p, c);
    return size;
}

static void expect_times(hlo_parser *p)
{
    if (*p->at != 'x')
        hlo_fail_expected(p, "'x'");
    hlo_move_to(p, p->at + 1);
}

static void parse_dims(hlo_parser *p, hlo_type *type)
{
    const char *start = p->at;
    if (hlo_accept(p, "*")) {
        type->rank = HLO_UNRANKED;
        expect_times(p);
        return;
    }
    int64_t known[HLO_MAX_RANK], count;
    for (; *p->at == '?' || hlo_is_digit(*p->at); type->rank++) {
        if (type->rank == HLO_MAX_RANK)
            hlo_fail_with(p, HLOREF_LIMIT, start, "the rank is over the limit of %d", HLO_MAX_RANK);
        const bool dynamic = hlo_accept(p, "?");
        known[type->rank] = dynamic ? 1 : parse_size(p);
        type->dims[type->rank] = dynamic ? HLO_DYNAMIC : known[type->rank];
        expect_times(p);
    }
    if (*p->at == '[' && type->kind == HLO_VECTOR)
        hlo_fail_with(p, HLOREF_UNSUPPORTED, p->at, "scalable vectors are not supported");
    check(p, start, hlo_count_elements(type->rank, known, &count));
}

static hlo_type *parse_shaped_body(hlo_parser *p, hlo_type_kind kind)
{
    hlo_type *type = new_type(p, kind);
    parse_dims(p, type);
    const char *start = p->at;
    const hlo_type *element = hlo_parse_type(p);
    if (element->kind != HLO_SCALAR)
        hlo_fail_with(p, *p->at ? HLOREF_UNSUPPORTED : HLOREF_INVALID, start,
                      "the element type %.*s is not supported", HLO_SPAN(hlo_span_since(p, start)));
    hlo_type_copy_element(type, element);
    check(p, start, hlo_check_quantized_axis(type));
    return type;
}

const hlo_type *hlo_parse_bare_tensor_type(hlo_parser *p)
{
    return parse_shaped_body(p, HLO_TENSOR);
}

static const hlo_type *parse_shaped(hlo_parser *p, hlo_type_kind kind)
{
    hlo_expect(p, "<");
    hlo_type *type = parse_shaped_body(p, kind);
    if (hlo_accept(p, ",")) {
        if (kind != HLO_TENSOR)
            hlo_fail_with(p, HLOREF_UNSUPPORTED, p->at, "memref layouts are not supported");
        const char *start = p->at;
        check(p, start, hlo_apply_encoding(type, hlo_parse_attribute(p)));
    }
    hlo_expect(p, ">");
    return type;
}

/* A program repeats a few tensor types many times, so the plain ones are remembered by text. */
static const hlo_type *parse_tensor(hlo_parser *p)
{
    const hlo_span text = {p->at, 1 + (*p->at ? strcspn(p->at + 1, "<>\n") : 0)};
    const bool is_plain = *p->at == '<' && text.text[text.length] == '>';
    const hlo_type *type = is_plain ? hlo_names_get(&p->known_types, text) : NULL;
    if (type) {
        hlo_move_to(p, text.text + text.length + 1);
        return type;
    }
    type = parse_shaped(p, HLO_TENSOR);
    if (is_plain && p->previous_end == text.text + text.length + 1)
        hlo_names_set(&p->known_types, p->arena, text, type);
    return type;
}

static hlo_types parse_list(hlo_parser *p, const char *open, const char *close)
{
    hlo_types types = {0};
    hlo_expect(p, open);
    while (hlo_more(p, types.count, close))
        HLO_APPEND(p->arena, types.items, types.count, hlo_parse_type(p));
    return types;
}

/* Aliases can double a tuple at each level, so its size and depth are limited as a whole. */
static void limit_tuple(hlo_parser *p, const hlo_type *type, int depth, int *budget)
{
    if (depth > HLO_MAX_NESTING || --*budget < 0)
        hlo_fail_with(p, HLOREF_LIMIT, p->at, "the tuple is too large, or nested too deeply");
    for (int i = 0; i < type->members.count; i++)
        limit_tuple(p, type->members.items[i], depth + 1, budget);
    for (int i = 0; i < type->results.count; i++)
        limit_tuple(p, type->results.items[i], depth + 1, budget);
}

static const hlo_type *parse_compound(hlo_parser *p)
{
    hlo_type *type = new_type(p, *p->at == '!'            ? HLO_ASYNC
                                 : hlo_accept(p, "tuple") ? HLO_TUPLE
                                                          : HLO_FUNCTION);
    if (type->kind == HLO_ASYNC)
        type->name = hlo_source_copy(p->arena, &p->source, hlo_parse_name(p, '!')).text;
    if (type->kind != HLO_FUNCTION) {
        type->members = parse_list(p, "<", ">");
    } else {
        type->members = parse_list(p, "(", ")");
        hlo_expect(p, "->");
        type->results = hlo_parse_result_types(p);
    }
    int budget = HLO_MAX_TUPLE_SIZE;
    limit_tuple(p, type, 0, &budget);
    return type;
}

static const hlo_type *parse_unnested(hlo_parser *p)
{
    if (hlo_accept(p, "tensor"))
        return parse_tensor(p);
    if (hlo_peek(p, "!stablehlo.future") || hlo_peek(p, "!mhlo.async_bundle"))
        return parse_compound(p);
    if (*p->at == '!')
        return parse_dialect_type(p);
    if (*p->at == '(' || hlo_peek(p, "tuple"))
        return parse_compound(p);
    if (hlo_accept(p, "vector"))
        return parse_shaped(p, HLO_VECTOR);
    if (hlo_accept(p, "memref"))
        return parse_shaped(p, HLO_MEMREF);
    if (hlo_peek(p, "none")) {
        hlo_type *type = new_type(p, HLO_OPAQUE);
        type->name = hlo_parse_word_or_string(p).text;
        return type;
    }
    return hlo_scalar_type(p, parse_element(p));
}

const hlo_type *hlo_parse_type(hlo_parser *p)
{
    hlo_nest(p);
    const hlo_type *type = parse_unnested(p);
    hlo_unnest(p);
    return type;
}

hlo_types hlo_parse_types(hlo_parser *p)
{
    hlo_types types = {0};
    do
        HLO_APPEND(p->arena, types.items, types.count, hlo_parse_type(p));
    while (hlo_accept(p, ","));
    return types;
}

hlo_types hlo_parse_result_types(hlo_parser *p)
{
    if (*p->at == '(')
        return parse_list(p, "(", ")");
    hlo_types types = {0};
    HLO_APPEND(p->arena, types.items, types.count, hlo_parse_type(p));
    return types;
}
