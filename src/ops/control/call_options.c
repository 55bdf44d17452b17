#include "ops/control/call_options.h"

#include <string.h>

#include "ir/custom_call.h"

/* One attribute can be a part of others exponentially often. */
enum { MOST_OPTIONS = 1 << 16 };

typedef struct {
    hlo_arena *arena;
    int count;
} converter;

static hloref_option convert(converter *self, const hlo_attr *attr);

static hloref_option convert_fields(converter *self, hloref_option_kind kind, hlo_fields fields)
{
    hlo_arena_check_stack(self->arena);
    if (fields.count > MOST_OPTIONS - self->count)
        hlo_arena_abandon(self->arena,
                          hlo_limit("its options are over the limit of %d", MOST_OPTIONS));
    self->count += fields.count;
    hloref_option *items = HLO_NEW(self->arena, hloref_option, fields.count);
    for (int i = 0; i < fields.count; i++) {
        items[i] = convert(self, fields.items[i].value);
        items[i].name = kind == HLOREF_OPTION_DICT ? fields.items[i].name : NULL;
    }
    return (hloref_option){.kind = kind, .items = items, .size = (size_t)fields.count};
}

static const hlo_value *tensor_of_integers(hlo_arena *arena, const hlo_attr *attr)
{
    const hlo_integers list = attr->integers;
    const hlo_element element = attr->type ? attr->type->element : HLO_I64;
    const bool has_shape = attr->type && attr->type->kind == HLO_TENSOR;
    hlo_value *tensor =
        hlo_tensor_constant(arena, element, has_shape ? attr->type->rank : 1,
                            has_shape ? attr->type->dims : (int64_t[]){list.count}, false);
    for (int i = 0; i < list.count && i < tensor->count; i++)
        hlo_store_bits(element, hlo_tensor_element(tensor, i), (uint64_t)list.items[i]);
    return tensor;
}

static hloref_option convert(converter *self, const hlo_attr *attr)
{
    switch (attr->kind) {
    case HLO_ATTR_UNIT:
    case HLO_ATTR_BOOL:
        return (hloref_option){.kind = HLOREF_OPTION_BOOL,
                               .integer = attr->kind == HLO_ATTR_UNIT || attr->integer};
    case HLO_ATTR_INTEGER:
        return (hloref_option){
            .kind = HLOREF_OPTION_INTEGER, .integer = attr->integer, .tensor = attr->tensor};
    case HLO_ATTR_FLOAT:
        return (hloref_option){.kind = HLOREF_OPTION_REAL, .real = attr->real};
    case HLO_ATTR_STRING:
    case HLO_ATTR_ENUM:
        return (hloref_option){
            .kind = HLOREF_OPTION_TEXT, .text = attr->text.text, .size = attr->text.length};
    case HLO_ATTR_INTEGERS:
        return (hloref_option){.kind = HLOREF_OPTION_TENSOR,
                               .tensor = tensor_of_integers(self->arena, attr)};
    case HLO_ATTR_ARRAY:
        return convert_fields(self, HLOREF_OPTION_LIST, attr->fields);
    case HLO_ATTR_DICT:
        return convert_fields(self, HLOREF_OPTION_DICT, attr->fields);
    default:
        if (attr->kind != HLO_ATTR_CONSTANT || !attr->tensor)
            hlo_arena_abandon(self->arena,
                              hlo_unsupported("a handler takes only numbers, strings, tensors, "
                                              "lists and dictionaries as options"));
        return (hloref_option){.kind = HLOREF_OPTION_TENSOR, .tensor = attr->tensor};
    }
}

hloref_option hlo_call_options(hlo_arena *arena, const hlo_op *op)
{
    hlo_field config = {"backend_config", hlo_get(op->attrs, "backend_config")};
    if (hlo_get(op->attrs, "mhlo.backend_config"))
        config.value = hlo_get(op->attrs, "mhlo.backend_config");
    hlo_fields fields = hlo_call_config(op);
    if (config.value && config.value->kind == HLO_ATTR_STRING && config.value->text.length)
        fields = (hlo_fields){&config, 1};
    return convert_fields(&(converter){.arena = arena}, HLOREF_OPTION_DICT, fields);
}

const hloref_option *hloref_option_find(const hloref_option *dict, const char *name)
{
    for (size_t i = 0; dict && dict->kind == HLOREF_OPTION_DICT && i < dict->size; i++)
        if (strcmp(dict->items[i].name, name) == 0)
            return &dict->items[i];
    return NULL;
}
