#include "ir/schema.h"

#include <inttypes.h>
#include <string.h>

/* A splat could otherwise ask for any amount of memory. */
enum { MOST_LIST_ITEMS = 1 << 20 };

const hlo_attr_schema *hlo_schema_entry(const hlo_attr_schema *schema, hlo_span name)
{
    for (; schema && schema->name; schema++)
        if (hlo_span_is(name, schema->name))
            return schema;
    return NULL;
}

int hlo_schema_choice(const hlo_attr_schema *entry, hlo_span text)
{
    for (int i = 0; entry->choices[i]; i++)
        if (hlo_span_is(text, entry->choices[i]))
            return i;
    return -1;
}

static bool is_integer(const hlo_attr *attr)
{
    return attr->kind == HLO_ATTR_INTEGER || attr->kind == HLO_ATTR_BOOL;
}

static bool holds_integers(const hlo_attr *attr)
{
    return attr->kind == HLO_ATTR_CONSTANT && attr->tensor &&
           hlo_element_is(attr->tensor->element, HLO_BOOL | HLO_INTEGER);
}

static bool make_integers(hlo_arena *arena, const hlo_attr_schema *entry, hlo_attr *attr)
{
    hlo_integers *list = &attr->integers;
    if (holds_integers(attr)) {
        const hlo_value *tensor = attr->tensor;
        if (tensor->count > MOST_LIST_ITEMS ||
            (entry->is_matrix ? tensor->rank != 2 : tensor->rank > 1))
            return false;
        *list = (hlo_integers){HLO_NEW(arena, int64_t, tensor->count), (int)tensor->count};
        for (int i = 0; i < list->count; i++)
            list->items[i] = hlo_load_integer(tensor->element, hlo_tensor_element(tensor, i));
        return true;
    }
    if (entry->is_matrix)
        return attr->kind == HLO_ATTR_INTEGERS && attr->type && attr->type->rank == 2;
    if (attr->kind != HLO_ATTR_ARRAY)
        return attr->kind == HLO_ATTR_INTEGERS;
    *list = (hlo_integers){HLO_NEW(arena, int64_t, attr->fields.count), attr->fields.count};
    for (int i = 0; i < list->count; i++) {
        if (!is_integer(attr->fields.items[i].value))
            return false;
        list->items[i] = attr->fields.items[i].value->integer;
    }
    return true;
}

static bool make_enum(const hlo_attr_schema *entry, hlo_attr *attr)
{
    if (attr->kind == HLO_ATTR_ENUM || attr->kind == HLO_ATTR_STRING)
        attr->integer = hlo_schema_choice(entry, attr->text);
    else if (attr->kind != HLO_ATTR_INTEGER)
        return false;
    for (int i = 0; entry->choices[i]; i++) {
        if (i == attr->integer) {
            attr->text = hlo_span_of(entry->choices[i]);
            return true;
        }
    }
    return false;
}

static bool make_simple(hlo_arena *arena, const hlo_attr_schema *entry, hlo_attr *attr)
{
    switch (entry->kind) {
    case HLO_ATTR_INTEGER:
        if (holds_integers(attr) && attr->tensor->count == 1) {
            attr->integer = hlo_load_integer(attr->tensor->element, attr->tensor->data);
            return true;
        }
        return attr->kind == HLO_ATTR_INTEGER;
    case HLO_ATTR_FLOAT:
        if (attr->kind == HLO_ATTR_INTEGER)
            attr->real = (double)attr->integer;
        return attr->kind == HLO_ATTR_FLOAT || attr->kind == HLO_ATTR_INTEGER;
    case HLO_ATTR_INTEGERS:
        return make_integers(arena, entry, attr);
    case HLO_ATTR_CONSTANT:
        return attr->kind == HLO_ATTR_CONSTANT || attr->tensor;
    case HLO_ATTR_ENUM:
        return make_enum(entry, attr);
    default:
        return attr->kind == entry->kind;
    }
}

static const char *describe(hlo_arena *arena, const hlo_attr_schema *entry)
{
    static const char *const kinds[] = {
        [HLO_ATTR_UNIT] = "without a value", [HLO_ATTR_BOOL] = "true or false",
        [HLO_ATTR_INTEGER] = "an integer",   [HLO_ATTR_FLOAT] = "a float",
        [HLO_ATTR_CONSTANT] = "a constant",  [HLO_ATTR_INTEGERS] = "a list of integers",
        [HLO_ATTR_STRING] = "a string",      [HLO_ATTR_SYMBOL] = "a symbol",
        [HLO_ATTR_TYPE] = "a type",          [HLO_ATTR_ARRAY] = "an array",
        [HLO_ATTR_DICT] = "a dictionary",    [HLO_ATTR_OPAQUE] = "of another dialect",
    };
    if (entry->kind != HLO_ATTR_ENUM)
        return entry->is_matrix ? "a matrix of integers" : kinds[entry->kind];
    const char *text = "one of";
    for (int i = 0; entry->choices[i]; i++)
        text = hlo_arena_format(arena, "%s%s %s", text, i ? "," : "", entry->choices[i]);
    return text;
}

/* The attribute may be written with a wider type than it is printed with. */
static void check_range(const hlo_op *op, const hlo_attr_schema *entry, const hlo_attr *attr)
{
    if (entry->element != HLO_I32 && entry->element != HLO_U32)
        return;
    const int64_t least = entry->element == HLO_I32 ? INT32_MIN : 0;
    const bool is_list = entry->kind == HLO_ATTR_INTEGERS;
    for (int i = 0; i < (is_list ? attr->integers.count : 1); i++) {
        const int64_t value = is_list ? attr->integers.items[i] : attr->integer;
        if (value < least || value > least + UINT32_MAX)
            hlo_abandon_at(op, hlo_invalid("'%s' has %" PRId64 ", which is out of range for %s",
                                           entry->name, value, hlo_elements[entry->element].name));
    }
}

static void conform_fields(const hlo_op *op, const hlo_attr_schema *schema, hlo_fields *fields);

/* Aliases share attributes, so the result is always a copy. */
static const hlo_attr *conform(const hlo_op *op, const hlo_attr_schema *entry,
                               const hlo_attr *written)
{
    if (entry->kind == HLO_ATTR_ANY)
        return written;
    /* A reader may complete these later, so they must stay the same object. */
    if (entry->kind == written->kind &&
        (entry->kind == HLO_ATTR_SYMBOL || entry->kind == HLO_ATTR_CONSTANT))
        return written;
    hlo_arena *arena = hlo_op_arena(op);
    hlo_attr *attr = hlo_arena_copy(arena, written, sizeof *written);
    if (!make_simple(arena, entry, attr))
        hlo_abandon_at(op, hlo_invalid("'%s' must be %s", entry->name, describe(arena, entry)));
    attr->kind = entry->kind;
    check_range(op, entry, attr);
    if (!entry->fields)
        return attr;

    attr->fields = (hlo_fields){0};
    for (int i = 0; i < written->fields.count; i++) {
        hlo_field field = written->fields.items[i];
        if (entry->kind == HLO_ATTR_ARRAY)
            field.value = conform(op, entry->fields, field.value);
        else if (!hlo_schema_entry(entry->fields, hlo_span_of(field.name)))
            hlo_abandon_at(op, hlo_invalid("'%s' has no field '%s'", entry->name, field.name));
        HLO_APPEND(arena, attr->fields.items, attr->fields.count, field);
    }
    if (entry->kind == HLO_ATTR_DICT)
        conform_fields(op, entry->fields, &attr->fields);
    return attr;
}

static void conform_fields(const hlo_op *op, const hlo_attr_schema *schema, hlo_fields *fields)
{
    for (const hlo_attr_schema *entry = schema; entry && entry->name; entry++) {
        const hlo_attr *written = hlo_get(*fields, entry->name);
        if (written)
            hlo_set(hlo_op_arena(op), fields, entry->name, conform(op, entry, written));
        else if (entry->required)
            hlo_abandon_at(op, hlo_invalid("the attribute '%s' is missing", entry->name));
    }
}

void hlo_apply_schema(hlo_op *op)
{
    conform_fields(op, op->def->attrs, &op->attrs);
}

/* Such as #stablehlo<precision HIGH>, under a name that is no other dialect's. */
static bool is_of_hlo(hlo_field field)
{
    return field.value->name && *field.value->name && !strchr(field.name, '.');
}

void hlo_refuse_unknown_attributes(const hlo_op *op, hlo_fields properties)
{
    /* A custom call's other attributes are its target's business. */
    const bool is_open = hlo_get(op->attrs, "call_target_name");
    for (int i = 0; i < op->attrs.count; i++) {
        const hlo_field field = op->attrs.items[i];
        /* XLA gave every op a name, which some files hold among the properties. */
        const bool is_own = hlo_get(properties, field.name) && strcmp(field.name, "name") != 0;
        if ((is_own || (!is_open && is_of_hlo(field))) &&
            !hlo_schema_entry(op->def->attrs, hlo_span_of(field.name)))
            hlo_abandon_at(op,
                           hlo_unsupported("the attribute '%.200s' is not supported", field.name));
    }
}
