#include "ir/attribute.h"

#include <string.h>

#include "ir/module.h"

static int find(hlo_fields fields, const char *name)
{
    for (int i = 0; i < fields.count; i++)
        if (strcmp(fields.items[i].name, name) == 0)
            return i;
    return -1;
}

const hlo_attr *hlo_get(hlo_fields fields, const char *name)
{
    const int index = find(fields, name);
    return index < 0 ? NULL : fields.items[index].value;
}

int64_t hlo_get_integer(hlo_fields fields, const char *name, int64_t fallback)
{
    const hlo_attr *attr = hlo_get(fields, name);
    return attr ? attr->integer : fallback;
}

double hlo_get_float(hlo_fields fields, const char *name, double fallback)
{
    const hlo_attr *attr = hlo_get(fields, name);
    return attr ? attr->real : fallback;
}

const char *hlo_get_text(hlo_fields fields, const char *name, const char *fallback)
{
    const hlo_attr *attr = hlo_get(fields, name);
    return attr && attr->text.text && attr->kind != HLO_ATTR_OPAQUE ? attr->text.text : fallback;
}

hlo_integers hlo_get_integers(hlo_fields fields, const char *name)
{
    const hlo_attr *attr = hlo_get(fields, name);
    return attr ? attr->integers : (hlo_integers){0};
}

hlo_fields hlo_get_fields(hlo_fields fields, const char *name)
{
    const hlo_attr *attr = hlo_get(fields, name);
    return attr ? attr->fields : (hlo_fields){0};
}

void hlo_set(hlo_arena *arena, hlo_fields *fields, const char *name, const hlo_attr *value)
{
    const int index = find(*fields, name);
    if (index >= 0)
        fields->items[index].value = value;
    else
        HLO_APPEND(arena, fields->items, fields->count, (hlo_field){name, value});
}

void hlo_remove(hlo_fields *fields, const char *name)
{
    const int index = find(*fields, name);
    if (index >= 0)
        memmove(&fields->items[index], &fields->items[index + 1],
                (size_t)(--fields->count - index) * sizeof(hlo_field));
}

hlo_fields hlo_fields_copy(hlo_arena *arena, hlo_fields fields)
{
    hlo_fields copy = {0};
    for (int i = 0; i < fields.count; i++)
        HLO_APPEND(arena, copy.items, copy.count, fields.items[i]);
    return copy;
}

hlo_attr *hlo_attr_create(hlo_arena *arena, hlo_attr_kind kind)
{
    hlo_attr *attr = HLO_NEW(arena, hlo_attr, 1);
    attr->kind = kind;
    return attr;
}

hlo_attr *hlo_attr_integer(hlo_arena *arena, int64_t value)
{
    static const hlo_type i64 = {.kind = HLO_SCALAR, .element = HLO_I64};
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_INTEGER);
    attr->integer = value;
    attr->type = &i64;
    attr->tensor = hlo_tensor_constant(arena, HLO_I64, 0, NULL, true);
    memcpy(attr->tensor->data, &value, sizeof value);
    return attr;
}

hlo_attr *hlo_attr_integers(hlo_arena *arena, const int64_t *items, int count)
{
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_INTEGERS);
    attr->integers.items = hlo_arena_copy(arena, items, (size_t)count * sizeof *items);
    attr->integers.count = count;
    return attr;
}

hlo_attr *hlo_attr_text(hlo_arena *arena, hlo_attr_kind kind, const char *text)
{
    hlo_attr *attr = hlo_attr_create(arena, kind);
    attr->text = hlo_span_of(text);
    return attr;
}

hlo_attr *hlo_attr_symbol(hlo_arena *arena, const hlo_function *function)
{
    hlo_attr *attr = hlo_attr_text(arena, HLO_ATTR_SYMBOL, function->name);
    attr->function = function;
    return attr;
}

hlo_attr *hlo_attr_constant(hlo_arena *arena, const hlo_type *type, hlo_value *tensor)
{
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_CONSTANT);
    attr->type = type;
    attr->tensor = tensor;
    return attr;
}
