#include "formats/hlo_text/xla_shapes.h"

#include <string.h>
#include <strings.h>

enum { MOST_TUPLE_DEPTH = 32 }; /* each level lists its leaves */

static const hlo_type token_type = {.kind = HLO_TOKEN, .name = "!stablehlo.token"};

hlo_element hlo_xla_element_named(hlo_span name)
{
    static const struct {
        const char *name;
        hlo_element element;
    } renamed[] = {{"pred", HLO_I1}, {"s2", HLO_I2},   {"s4", HLO_I4},    {"s8", HLO_I8},
                   {"s16", HLO_I16}, {"s32", HLO_I32}, {"s64", HLO_I64},  {"u2", HLO_U2},
                   {"u4", HLO_U4},   {"u8", HLO_U8},   {"u16", HLO_U16},  {"u32", HLO_U32},
                   {"u64", HLO_U64}, {"c64", HLO_C64}, {"c128", HLO_C128}};
    for (size_t i = 0; i < sizeof renamed / sizeof *renamed; i++)
        if (hlo_span_is(name, renamed[i].name))
            return renamed[i].element;
    for (hlo_element e = HLO_I1; e < HLO_ELEMENT_COUNT; e++)
        if (hlo_element_is(e, HLO_FLOAT) && strlen(hlo_elements[e].name) == name.length &&
            strncasecmp(hlo_elements[e].name, name.text, name.length) == 0)
            return e;
    return HLO_NO_ELEMENT;
}

bool hlo_xla_peek_shape(const hlo_parser *p)
{
    const hlo_span word = hlo_peek_word(p);
    const char next = word.text[word.length + strspn(word.text + word.length, " ")];
    return *p->at == '(' || (word.length && next == '[') || (hlo_span_is(word, "b") && next == '(');
}

static hlo_xla_shape *create_leaf(hlo_arena *arena, const hlo_type *type)
{
    hlo_xla_shape *shape = HLO_NEW(arena, hlo_xla_shape, 1);
    shape->type = type;
    shape->leaves = (hlo_xla_shapes){HLO_NEW(arena, const hlo_xla_shape *, 1), 1};
    shape->leaves.items[0] = shape;
    return shape;
}

const hlo_xla_shape *hlo_xla_leaf_shape(hlo_arena *arena, const hlo_type *type)
{
    return create_leaf(arena, type);
}

const hlo_xla_shape *hlo_xla_tuple_shape(hlo_parser *p, hlo_xla_shapes members)
{
    hlo_xla_shape *tuple = HLO_NEW(p->arena, hlo_xla_shape, 1);
    tuple->members = members;
    tuple->first_leaves = HLO_NEW(p->arena, int, members.count);
    for (int m = 0; m < members.count; m++) {
        const hlo_xla_shape *member = members.items[m];
        tuple->first_leaves[m] = tuple->leaves.count;
        tuple->depth = member->depth < tuple->depth ? tuple->depth : member->depth + 1;
        if (tuple->depth > MOST_TUPLE_DEPTH ||
            member->leaves.count > HLO_MAX_TUPLE_SIZE - tuple->leaves.count)
            hlo_fail_with(p, HLOREF_LIMIT, p->at,
                          "a tuple is past the limit of %d members or %d levels",
                          HLO_MAX_TUPLE_SIZE, MOST_TUPLE_DEPTH);
        for (int i = 0; i < member->leaves.count; i++)
            HLO_APPEND(p->arena, tuple->leaves.items, tuple->leaves.count, member->leaves.items[i]);
    }
    return tuple;
}

static void parse_sizes(hlo_parser *p, hlo_type *type)
{
    const char *start = p->at;
    int64_t sizes[HLO_MAX_RANK], count;
    hlo_expect(p, "[");
    while (hlo_more(p, type->rank, "]")) {
        if (type->rank == HLO_MAX_RANK)
            hlo_fail_with(p, HLOREF_LIMIT, start, "the rank is over the limit of %d", HLO_MAX_RANK);
        const int d = type->rank++;
        const bool is_unbounded = hlo_accept(p, "?");
        const bool is_bounded = !is_unbounded && hlo_accept(p, "<=");
        sizes[d] = is_unbounded ? 1 : hlo_xla_parse_decimal(p);
        type->dims[d] = is_unbounded || is_bounded ? HLO_DYNAMIC : sizes[d];
        if (sizes[d] < 0)
            hlo_fail(p, start, "a size cannot be negative");
        hlo_type_set_bound(type, d, is_bounded ? sizes[d] : HLO_DYNAMIC);
    }
    hloref_error *error = hlo_count_elements(type->rank, sizes, &count);
    if (error)
        hlo_fail_error(p, start, error);
}

/* A brace after a shape may also open a computation or a literal. */
static bool peek_layout(const hlo_parser *p, int rank)
{
    if (*p->at != '{')
        return false;
    const char first = p->at[1 + strspn(p->at + 1, " ")];
    return first == ':' || (rank ? hlo_is_digit(first) : first == '}');
}

/* Such as {1,0:T(8,128)S(1)}. After the colon, only tiles and sparsity move elements. */
static void parse_layout(hlo_parser *p, int rank, int64_t order[], bool *out_is_tiled)
{
    const char *start = p->at;
    uint64_t seen = 0;
    int count = 0;
    hlo_expect(p, "{");
    for (; *p->at != ':' && *p->at != '}' && count < rank; count++) {
        if (count)
            hlo_expect(p, ",");
        order[count] = hlo_xla_parse_decimal(p);
        seen |= order[count] >= 0 && order[count] < rank ? UINT64_C(1) << order[count] : 0;
    }
    if (seen != (UINT64_C(1) << rank) - 1 || *p->at == ',')
        hlo_fail(p, start, "a layout must list each of the %d dimensions once", rank);
    if (hlo_accept(p, ":")) {
        while (*p->at != '}') {
            const hlo_span details = hlo_xla_skip_value(p);
            *out_is_tiled |= memmem(details.text, details.length, "T(", 2) ||
                             memmem(details.text, details.length, "D(", 2);
        }
    }
    hlo_expect(p, "}");
}

static const hlo_xla_shape *parse_leaf(hlo_parser *p)
{
    const char *start = p->at;
    if (!hlo_xla_peek_shape(p))
        hlo_fail_expected(p, "a shape");
    const hlo_span name = hlo_parse_word(p);
    const bool is_token = hlo_span_is(name, "token");
    hlo_type type = hlo_tensor_type(hlo_xla_element_named(name), 0, NULL);
    if (!type.element && !is_token)
        hlo_xla_refuse(p, start, "the type '%.*s' is not supported", HLO_SPAN(name));
    parse_sizes(p, &type);
    if (is_token && type.rank)
        hlo_fail(p, start, "a token has no dimensions");
    int64_t order[HLO_MAX_RANK];
    bool is_tiled = false;
    const int ordered = peek_layout(p, type.rank) ? type.rank : -1;
    if (ordered >= 0)
        parse_layout(p, type.rank, order, &is_tiled);

    const hlo_span text = hlo_span_since(p, start);
    hlo_xla_shape *shape = hlo_names_get(&p->known_types, text);
    if (shape)
        return shape;
    shape = create_leaf(p->arena, is_token ? &token_type : hlo_type_keep(p->module, &type));
    shape->is_tiled = is_tiled;
    if (ordered > 0)
        shape->minor_to_major = hlo_attr_integers(p->arena, order, ordered)->integers;
    hlo_names_set(&p->known_types, p->arena, text, shape);
    return shape;
}

const hlo_xla_shape *hlo_xla_parse_shape(hlo_parser *p)
{
    if (!hlo_accept(p, "("))
        return parse_leaf(p);
    hlo_xla_shapes members = {0};
    hlo_nest(p);
    while (hlo_more(p, members.count, ")"))
        HLO_APPEND(p->arena, members.items, members.count, hlo_xla_parse_shape(p));
    hlo_unnest(p);
    return hlo_xla_tuple_shape(p, members);
}
