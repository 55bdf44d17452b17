#include "formats/mlir_text/attribute_parser.h"

#include <string.h>

#include "formats/mlir_text/convolution_syntax.h"
#include "formats/mlir_text/dot_syntax.h"
#include "formats/mlir_text/literal_parser.h"
#include "formats/mlir_text/location_parser.h"
#include "formats/mlir_text/type_parser.h"
#include "ir/raw_data.h"
#include "ir/scopes.h"
#include "ir/upgrade.h"

static hlo_attr *text_attr(hlo_parser *p, hlo_attr_kind kind, hlo_span text)
{
    hlo_attr *attr = hlo_attr_create(p->arena, kind);
    attr->text = text;
    return attr;
}

const hlo_attr *hlo_parse_bare_enum(hlo_parser *p)
{
    return text_attr(p, HLO_ATTR_ENUM, hlo_parse_word_or_string(p));
}

const hlo_attr *hlo_parse_bare_string(hlo_parser *p)
{
    return text_attr(p, HLO_ATTR_STRING, hlo_parse_string(p));
}

const hlo_attr *hlo_parse_bare_integers(hlo_parser *p)
{
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_INTEGERS);
    hlo_integers *list = &attr->integers;
    hlo_expect(p, "[");
    while (hlo_more(p, list->count, "]"))
        HLO_APPEND(p->arena, list->items, list->count,
                   hlo_accept(p, "true")    ? 1
                   : hlo_accept(p, "false") ? 0
                                            : hlo_parse_integer(p));
    return attr;
}

static hlo_attr *parse_scalar(hlo_parser *p, hlo_element element)
{
    hlo_value *tensor = hlo_tensor_constant(p->arena, element, 0, NULL, true);
    hlo_parse_element(p, element, tensor->data);
    return hlo_attr_scalar(p->arena, hlo_scalar_type(p, element), tensor);
}

const hlo_attr *hlo_parse_bare_scalar(hlo_parser *p, hlo_element element)
{
    return parse_scalar(p, element);
}

/* The type follows the number, but says how to read it. */
static hlo_attr *parse_number(hlo_parser *p)
{
    const char *start = p->at;
    hlo_parse_double(p);
    hlo_element element = memchr(start, '.', (size_t)(p->previous_end - start)) ? HLO_F64 : HLO_I64;
    const char *number_end = p->previous_end;
    if (hlo_accept(p, ":")) {
        const hlo_type *type = hlo_parse_type(p);
        if (type->kind != HLO_SCALAR || hlo_element_is(type->element, HLO_COMPLEX))
            hlo_fail(p, start, "a number needs an integer or a float type");
        element = type->element;
    }
    const char *end = p->previous_end;
    hlo_move_to(p, start);
    hlo_attr *attr = parse_scalar(p, element);
    if (p->previous_end != number_end)
        hlo_fail(p, start, "this is no number of type %s", hlo_elements[element].name);
    hlo_move_to(p, end);
    return attr;
}

static hlo_attr *parse_list(hlo_parser *p, const char *close)
{
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_ARRAY);
    while (hlo_more(p, attr->fields.count, close))
        HLO_APPEND(p->arena, attr->fields.items, attr->fields.count,
                   (hlo_field){"", hlo_parse_attribute(p)});
    return attr;
}

static hlo_attr *parse_dict(hlo_parser *p, const char *close)
{
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_DICT);
    hlo_parse_fields(p, &attr->fields, close);
    return attr;
}

/* What follows "array": <i64: 1, 2>. */
static hlo_attr *parse_typed_array(hlo_parser *p)
{
    const char *start = p->at;
    hlo_expect(p, "<");
    const hlo_type *type = hlo_parse_type(p);
    if (type->kind != HLO_SCALAR || !hlo_element_is(type->element, HLO_BOOL | HLO_INTEGER)) {
        hlo_move_to(p, start);
        hlo_skip_brackets(p);
        return hlo_attr_create(p->arena, HLO_ATTR_OPAQUE);
    }
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_INTEGERS);
    attr->type = type;
    if (*p->at != '>')
        hlo_expect(p, ":");
    while (hlo_more(p, attr->integers.count, ">")) {
        int64_t stored;
        hlo_parse_element(p, type->element, &stored);
        HLO_APPEND(p->arena, attr->integers.items, attr->integers.count,
                   hlo_load_integer(type->element, &stored));
    }
    return attr;
}

static hlo_attr *parse_symbol(hlo_parser *p)
{
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_SYMBOL);
    for (attr->text = hlo_parse_symbol_name(p); hlo_accept(p, "::");
         attr->text = hlo_parse_symbol_name(p))
        HLO_APPEND(p->arena, attr->fields.items, attr->fields.count,
                   (hlo_field){attr->text.text, hlo_attr_create(p->arena, HLO_ATTR_UNIT)});
    if (p->scope)
        hlo_scope_add_reference(p->scope, attr);
    return attr;
}

/* What follows #complex.number: <:f32 1.0, 2.0> : complex<f32>. */
static hlo_attr *parse_complex_number(hlo_parser *p)
{
    const char *start = p->at;
    hlo_expect(p, "<");
    hlo_expect(p, ":");
    const hlo_element part = hlo_parse_type(p)->element;
    if (part != HLO_F32 && part != HLO_F64)
        hlo_fail_with(p, HLOREF_UNSUPPORTED, start, "only complex f32 and f64 are supported");
    const hlo_type *type = hlo_scalar_type(p, part == HLO_F32 ? HLO_C64 : HLO_C128);
    hlo_value *tensor = hlo_tensor_constant(p->arena, type->element, 0, NULL, true);
    hlo_parse_element(p, part, tensor->data);
    hlo_expect(p, ",");
    hlo_parse_element(p, part, tensor->data + hlo_element_bytes(part));
    hlo_expect(p, ">");
    if (hlo_accept(p, ":") && !hlo_types_equal(hlo_parse_type(p), type))
        hlo_fail(p, start, "the complex number's two types differ");
    return hlo_attr_constant(p->arena, type, tensor);
}

/* <CHOICE>, <mnemonic CHOICE> or <"mnemonic CHOICE">. Reads nothing if it is something else. */
static hlo_attr *try_enum(hlo_parser *p)
{
    const char *start = p->at;
    hlo_expect(p, "<");
    const bool quoted = hlo_accept(p, "\"");
    hlo_span mnemonic = {0}, choice = {0};
    for (int words = 0; words < 2 && hlo_peek_word(p).length; words++) {
        mnemonic = choice;
        choice = hlo_parse_word(p);
    }
    if (choice.length && (!quoted || hlo_accept(p, "\"")) && hlo_accept(p, ">")) {
        hlo_attr *attr = text_attr(p, HLO_ATTR_ENUM, hlo_source_copy(p->arena, &p->source, choice));
        attr->mnemonic =
            mnemonic.length ? hlo_arena_string(p->arena, mnemonic.text, mnemonic.length) : NULL;
        return attr;
    }
    hlo_move_to(p, start);
    return NULL;
}

/* <field = value, ...>. Reads nothing if it is something else. */
static hlo_attr *try_struct(hlo_parser *p)
{
    const char *start = p->at;
    hlo_expect(p, "<");
    const char *first_field = p->at;
    hlo_move_to(p, p->at + hlo_peek_word(p).length);
    const bool is_struct = *p->at == '=' || *first_field == '>';
    hlo_move_to(p, is_struct ? first_field : start);
    return is_struct ? parse_dict(p, ">") : NULL;
}

/* An attribute of the HLO dialects, from its '<' on, or NULL if it is one without a meaning here.
 */
static hlo_attr *try_hlo_attribute(hlo_parser *p, hlo_span mnemonic)
{
    if (hlo_span_is(mnemonic, "bounds")) {
        hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_DICT);
        hlo_expect(p, "<");
        hlo_set(p->arena, &attr->fields, "bounds", parse_list(p, ">"));
        return attr;
    }
    if (hlo_span_is(mnemonic, "axis_ref"))
        return NULL;
    if (hlo_span_is(mnemonic, "conv"))
        return hlo_parse_convolution_attribute(p);
    if (hlo_span_is(mnemonic, "dot"))
        return hlo_parse_dot_attribute(p);
    hlo_attr *attr = try_enum(p);
    return attr ? attr : try_struct(p);
}

/* Bounds were read as the field that the longer form gives them. */
static const char *name_of(hlo_parser *p, unsigned dialect, hlo_span mnemonic)
{
    const char *prefix = hlo_dialect_name(dialect);
    if (!mnemonic.length)
        return prefix;
    if (hlo_span_is(mnemonic, "bounds"))
        mnemonic = hlo_span_of("type_extensions");
    char *name = HLO_NEW(p->arena, char, strlen(prefix) + 1 + mnemonic.length + 1);
    memcpy(stpcpy(stpcpy(name, prefix), "."), mnemonic.text, mnemonic.length);
    return name;
}

static hlo_attr *parse_dialect_attribute(hlo_parser *p, hlo_span name)
{
    if (hlo_span_is(name, "#complex.number"))
        return parse_complex_number(p);
    const bool has_body = name.text[name.length] == '<';
    const char *end = name.text + name.length, *dot = memchr(name.text, '.', name.length);
    const hlo_span dialect = {name.text + 1, (size_t)((dot ? dot : end) - name.text - 1)};
    const hlo_span mnemonic = {dot ? dot + 1 : end, dot ? (size_t)(end - dot - 1) : 0};
    const unsigned known = hlo_dialect_named(hlo_modern_dialect(dialect));
    hlo_attr *attr = has_body && (known & HLO_ANY_HLO) ? try_hlo_attribute(p, mnemonic) : NULL;
    if (attr)
        attr->name = name_of(p, known, mnemonic);
    else if (has_body)
        hlo_skip_brackets(p);
    /* A type may follow. In an op's own form, the colon comes before the op's types instead. */
    if (!p->is_in_own_form && hlo_accept(p, ":"))
        hlo_parse_type(p);
    return attr ? attr : hlo_attr_create(p->arena, HLO_ATTR_OPAQUE);
}

/* What follows "opaque" or "sparse". MLIR before 2022 printed an elided constant as opaque. */
static hlo_attr *parse_unread_constant(hlo_parser *p, const char *keyword)
{
    hlo_skip_brackets(p);
    hlo_expect(p, ":");
    const hlo_type *type = hlo_parse_type(p);
    if (*keyword == 's')
        hlo_fail_with(p, HLOREF_UNSUPPORTED, keyword, "sparse literals are not supported");
    return hlo_attr_constant(p->arena, type, NULL);
}

static hlo_attr *parse_keyword_attribute(hlo_parser *p)
{
    const char *start = p->at;
    if (hlo_accept(p, "dense"))
        return hlo_parse_dense(p);
    if (hlo_accept(p, "array"))
        return parse_typed_array(p);
    if (hlo_peek(p, "true") || hlo_peek(p, "false"))
        return parse_scalar(p, HLO_I1);
    if (hlo_accept(p, "dense_resource"))
        return hlo_parse_dense_resource(p);
    if (hlo_accept(p, "opaque") || hlo_accept(p, "sparse"))
        return parse_unread_constant(p, start);
    if (hlo_accept(p, "unit"))
        return hlo_attr_create(p->arena, HLO_ATTR_UNIT);
    if (hlo_peek_type(p)) {
        hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_TYPE);
        attr->type = hlo_parse_type(p);
        return attr;
    }
    if (!hlo_peek_word(p).length)
        hlo_fail_expected(p, "an attribute");
    hlo_attr *attr = text_attr(p, HLO_ATTR_ENUM, hlo_parse_word_or_string(p));
    for (; *p->at == '<' || *p->at == '['; attr->kind = HLO_ATTR_OPAQUE)
        hlo_skip_brackets(p);
    return attr;
}

static hlo_attr *parse_unaliased(hlo_parser *p)
{
    if (hlo_is_digit(*p->at) || *p->at == '-')
        return parse_number(p);
    if (*p->at == '"') {
        hlo_attr *attr = text_attr(p, HLO_ATTR_STRING, hlo_parse_string(p));
        if (hlo_accept(p, ":"))
            hlo_parse_type(p);
        return attr;
    }
    if (*p->at == '@')
        return parse_symbol(p);
    if (hlo_accept(p, "["))
        return parse_list(p, "]");
    if (hlo_accept(p, "{"))
        return parse_dict(p, "}");
    if (hlo_accept(p, "?"))
        return hlo_attr_integer(p->arena, HLO_DYNAMIC);
    if (*p->at == '<') { /* a nested attribute that leaves out its name */
        hlo_attr *attr = try_hlo_attribute(p, hlo_span_of(""));
        if (attr) {
            attr->name = "";
            return attr;
        }
        hlo_skip_brackets(p);
        return hlo_attr_create(p->arena, HLO_ATTR_OPAQUE);
    }
    return parse_keyword_attribute(p);
}

/* A location means nothing as an attribute. */
static const hlo_attr some_location = {.kind = HLO_ATTR_OPAQUE, .text = {"loc(unknown)", 12}};

static const hlo_attr *find_alias(hlo_parser *p, hlo_span name)
{
    const void *aliased = hlo_names_get(&p->aliases, name);
    if (!aliased || *name.text == '#')
        return aliased || !hlo_names_get(&p->locations, name) ? aliased : &some_location;
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_TYPE);
    attr->type = aliased;
    return attr;
}

/* The text is cut at each alias, since the definitions of those are not kept. */
static void keep_opaque_text(hlo_parser *p, hlo_attr *attr, const char *start)
{
    const char *end = p->previous_end;
    for (const char *c = start + 1; c < end; c++) {
        if (*c != '"' && *c != '#' && *c != '!')
            continue;
        const hlo_span token = hlo_token_at(p, c);
        c += token.length - 1;
        const hlo_attr *aliased = *token.text == '"' || c[1] == '<' ? NULL : find_alias(p, token);
        if (!aliased)
            continue;
        const hlo_span before = {start, (size_t)(token.text - start)};
        HLO_APPEND(p->arena, attr->fields.items, attr->fields.count,
                   (hlo_field){hlo_source_copy(p->arena, &p->source, before).text, aliased});
        start = c + 1;
    }
    attr->text = hlo_source_copy(p->arena, &p->source, hlo_span_since(p, start));
}

const hlo_attr *hlo_parse_attribute(hlo_parser *p)
{
    const char *start = p->at;
    const hlo_span name = *start == '#' ? hlo_parse_name(p, '#') : (hlo_span){start, 0};
    if (name.length && start[name.length] != '<' && !memchr(start, '.', name.length)) {
        const hlo_attr *aliased = find_alias(p, name);
        if (!aliased)
            hlo_fail(p, start, "undefined attribute alias %.*s", HLO_SPAN(name));
        return aliased;
    }
    if (!name.length && hlo_peek(p, "loc")) {
        hlo_parse_optional_location(p);
        return &some_location;
    }
    hlo_nest(p);
    hlo_attr *attr = name.length ? parse_dialect_attribute(p, name) : parse_unaliased(p);
    hlo_unnest(p);
    if (attr->kind == HLO_ATTR_OPAQUE)
        keep_opaque_text(p, attr, start);
    return attr;
}

void hlo_parse_fields(hlo_parser *p, hlo_fields *fields, const char *close)
{
    /* Upstream's own attributes allow a comma before the end. */
    for (int i = 0; hlo_more(p, i, close) && !hlo_accept(p, close); i++) {
        const char *start = p->at;
        const char *name = hlo_parse_word_or_string(p).text;
        if (fields->count == HLO_MAX_ATTRIBUTES)
            hlo_fail_with(p, HLOREF_LIMIT, start, "there are too many attributes: over %d",
                          HLO_MAX_ATTRIBUTES);
        if (hlo_get(*fields, name))
            hlo_fail(p, start, "the attribute '%s' is given twice", name);
        hlo_set(p->arena, fields, name,
                hlo_accept(p, "=") ? hlo_parse_attribute(p)
                                   : hlo_attr_create(p->arena, HLO_ATTR_UNIT));
    }
}

void hlo_parse_optional_dict(hlo_parser *p, hlo_fields *fields)
{
    if (hlo_peek(p, "{-#") || !hlo_accept(p, "{"))
        return;
    hlo_fields written = {0};
    hlo_parse_fields(p, fields->count ? &written : fields, "}");
    for (int i = 0; i < written.count; i++)
        hlo_set(p->arena, fields, written.items[i].name, written.items[i].value);
}
