#include "formats/bytecode/entry_parts.h"

#include <inttypes.h>
#include <string.h>

#include "ir/raw_data.h"
#include "ir/type_checks.h"
#include "ir/type_text.h"

hlo_type *hlo_bc_bare_type(hlo_bc_cursor *c, hlo_type_kind kind, const char *name)
{
    hlo_type *type = HLO_NEW(c->reader->arena, hlo_type, 1);
    type->kind = kind;
    type->name = name;
    return type;
}

const hlo_type *hlo_bc_scalar_type(hlo_bc_cursor *c, hlo_element element)
{
    if (!c->reader->scalar_types[element]) {
        hlo_type *type = hlo_bc_bare_type(c, HLO_SCALAR, NULL);
        type->element = element;
        c->reader->scalar_types[element] = type;
    }
    return c->reader->scalar_types[element];
}

static hlo_element read_element(hlo_bc_cursor *c, unsigned classes)
{
    const hlo_type *type = hlo_bc_type(c);
    if (type->kind != HLO_SCALAR || type->quantization || !hlo_element_is(type->element, classes))
        hlo_bc_fail(c, "the type %s cannot stand here", HLO_TYPE_TEXT(type));
    return type->element;
}

const hlo_type *hlo_bc_complex_type(hlo_bc_cursor *c)
{
    const hlo_element part = read_element(c, HLO_ANY_CLASS);
    if (part != HLO_F32 && part != HLO_F64)
        hlo_bc_refuse(c, "the element type complex<%s> is not supported", hlo_elements[part].name);
    return hlo_bc_scalar_type(c, part == HLO_F32 ? HLO_C64 : HLO_C128);
}

static hlo_types read_types(hlo_bc_cursor *c)
{
    const int count = hlo_bc_count(c);
    const hlo_types types = {HLO_NEW(c->reader->arena, const hlo_type *, count), count};
    for (int i = 0; i < count; i++)
        types.items[i] = hlo_bc_type(c);
    return types;
}

const hlo_type *hlo_bc_function_type(hlo_bc_cursor *c)
{
    hlo_type *type = hlo_bc_bare_type(c, HLO_FUNCTION, NULL);
    type->members = read_types(c);
    type->results = read_types(c);
    return type;
}

const hlo_type *hlo_bc_compound_type(hlo_bc_cursor *c, hlo_type_kind kind, const char *name)
{
    hlo_type *type = hlo_bc_bare_type(c, kind, name);
    type->members = read_types(c);
    return type;
}

static void read_dims(hlo_bc_cursor *c, hlo_type *type)
{
    type->rank = hlo_bc_count(c);
    if (type->rank > HLO_MAX_RANK)
        hlo_bc_fail_error(c, hlo_limit("the rank is over the limit of %d", HLO_MAX_RANK));
    int64_t known[HLO_MAX_RANK];
    for (int d = 0; d < type->rank; d++) {
        const int64_t size = hlo_bc_signed(c);
        known[d] = size == HLO_BC_DYNAMIC ? 1 : size;
        type->dims[d] = size == HLO_BC_DYNAMIC ? HLO_DYNAMIC : size;
    }
    hlo_bc_check(c, hlo_count_elements(type->rank, known, &(int64_t){0}));
}

hlo_type *hlo_bc_shaped_type(hlo_bc_cursor *c, hlo_type_kind kind, bool is_ranked)
{
    hlo_type *type = hlo_bc_bare_type(c, kind, NULL);
    type->rank = HLO_UNRANKED;
    if (is_ranked)
        read_dims(c, type);
    const hlo_type *element = hlo_bc_type(c);
    if (element->kind != HLO_SCALAR)
        hlo_bc_refuse(c, "the element type %s is not supported", HLO_TYPE_TEXT(element));
    hlo_type_copy_element(type, element);
    hlo_bc_check(c, hlo_check_quantized_axis(type));
    return type;
}

const hlo_type *hlo_bc_encoded_tensor_type(hlo_bc_cursor *c)
{
    const hlo_attr *encoding = hlo_bc_attr(c);
    hlo_type *type = hlo_bc_shaped_type(c, HLO_TENSOR, true);
    hlo_bc_check(c, hlo_apply_encoding(type, encoding));
    return type;
}

static void read_storage_range(hlo_bc_cursor *c, hlo_element storage, hlo_quantization *into)
{
    into->storage_min = hlo_bc_signed(c);
    into->storage_max = hlo_bc_signed(c);
    hlo_bc_check(c, hlo_check_storage_range(storage, into));
}

static void read_scales(hlo_bc_cursor *c, int count, hlo_quantization *into)
{
    into->count = count;
    into->scales = HLO_NEW(c->reader->arena, double, count);
    for (int i = 0; i < count; i++)
        into->scales[i] = hlo_bc_double(c);
}

const hlo_type *hlo_bc_quantized_type(hlo_bc_cursor *c, bool is_per_axis)
{
    hlo_arena *arena = c->reader->arena;
    hlo_type *type = hlo_bc_bare_type(c, HLO_SCALAR, NULL);
    hlo_quantization *q = HLO_NEW(arena, hlo_quantization, 1);
    const unsigned class = hlo_bc_number(c) & 1 ? HLO_SIGNED : HLO_UNSIGNED;
    const hlo_element storage = read_element(c, HLO_ANY_CLASS);
    if (!hlo_element_is(storage, HLO_INTEGER) || hlo_elements[storage].bits > 32)
        hlo_bc_refuse(c, "the storage type %s is not supported", hlo_elements[storage].name);
    type->element = hlo_integer_element(class, hlo_elements[storage].bits);
    q->expressed = read_element(c, HLO_FLOAT);
    if (is_per_axis) {
        q->axis = hlo_bc_check_index(c, hlo_bc_number(c), HLO_MAX_RANK, "dimension");
        read_storage_range(c, type->element, q);
        read_scales(c, hlo_bc_count(c), q);
        const hlo_integers zero_points = hlo_bc_integers(c);
        if (!q->count || zero_points.count != q->count)
            hlo_bc_fail(c, "there must be scales, and one zero point for each");
        q->zero_points = zero_points.items;
    } else {
        q->axis = -1;
        read_scales(c, 1, q);
        q->zero_points = hlo_arena_copy(arena, &(int64_t){hlo_bc_signed(c)}, sizeof(int64_t));
        read_storage_range(c, type->element, q);
    }
    for (int i = 0; i < q->count; i++)
        hlo_bc_check(c, hlo_check_scale(q, q->scales[i], q->zero_points[i]));
    type->quantization = q;
    return type;
}

hlo_attr *hlo_bc_scalar_of_bits(hlo_bc_cursor *c, hlo_element element, uint64_t bits)
{
    hlo_arena *arena = c->reader->arena;
    hlo_value *tensor = hlo_tensor_constant(arena, element, 0, NULL, true);
    hlo_store_bits(element, tensor->data, bits);
    return hlo_attr_scalar(arena, hlo_bc_scalar_type(c, element), tensor);
}

hlo_attr *hlo_bc_text(hlo_bc_cursor *c, hlo_attr_kind kind, hlo_span text)
{
    hlo_attr *attr = hlo_attr_create(c->reader->arena, kind);
    attr->text = text;
    return attr;
}

hlo_attr *hlo_bc_scalar(hlo_bc_cursor *c, unsigned classes)
{
    const hlo_element element = read_element(c, classes);
    return hlo_bc_scalar_of_bits(
        c, element, hlo_elements[element].bits <= 8 ? hlo_bc_byte(c) : (uint64_t)hlo_bc_signed(c));
}

hlo_attr *hlo_bc_type_attr(hlo_bc_cursor *c)
{
    hlo_attr *attr = hlo_attr_create(c->reader->arena, HLO_ATTR_TYPE);
    attr->type = hlo_bc_type(c);
    return attr;
}

hlo_attr *hlo_bc_array(hlo_bc_cursor *c)
{
    hlo_arena *arena = c->reader->arena;
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_ARRAY);
    for (int left = hlo_bc_count(c); left; left--)
        HLO_APPEND(arena, attr->fields.items, attr->fields.count, (hlo_field){"", hlo_bc_attr(c)});
    return attr;
}

hlo_attr *hlo_bc_dict(hlo_bc_cursor *c)
{
    hlo_arena *arena = c->reader->arena;
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_DICT);
    const int count = hlo_bc_count(c);
    if (count > HLO_MAX_ATTRIBUTES)
        hlo_bc_fail_error(c,
                          hlo_limit("there are too many attributes: over %d", HLO_MAX_ATTRIBUTES));
    hlo_names seen = {0};
    for (int i = 0; i < count; i++) {
        const hlo_span key = hlo_bc_attr_of_kind(c, HLO_ATTR_STRING)->text;
        hlo_bc_spend(c, (int64_t)key.length);
        if (hlo_names_get(&seen, hlo_span_of(key.text)))
            hlo_bc_fail(c, "the attribute '%.*s' is given twice", HLO_SPAN(key));
        hlo_names_set(&seen, arena, hlo_span_of(key.text), attr);
        HLO_APPEND(arena, attr->fields.items, attr->fields.count,
                   (hlo_field){key.text, hlo_bc_attr(c)});
    }
    return attr;
}

static const hlo_type *read_literal_type(hlo_bc_cursor *c)
{
    const hlo_type *type = hlo_bc_type(c);
    hlo_bc_check(c, hlo_check_literal_type(type));
    return type;
}

static size_t misalignment(const char *data, const hlo_type *type)
{
    return (uintptr_t)data % hlo_element_bytes(hlo_element_part(type->element));
}

/* Data that is used where it lies adds nothing to the size of the program. */
static hlo_attr *constant_of(hlo_bc_cursor *c, const hlo_type *type, hlo_span data)
{
    hlo_value *tensor;
    hlo_bc_check(c, hlo_constant_of_bytes(c->reader->arena, type, data, &tensor));
    hlo_bc_entry *entry = c->reader->open_entry;
    const bool is_shared = tensor->data == data.text;
    entry->weight = is_shared ? HLO_LEAST_RUN : (int64_t)data.length;
    entry->weight += type->quantization ? type->quantization->count : 0;
    entry->scope = NULL;
    hlo_bc_spend(c, entry->weight);
    return hlo_attr_constant(c->reader->arena, type, tensor);
}

/* The data is not aligned in the file, so it slides back over the few bytes that describe it. */
hlo_attr *hlo_bc_dense(hlo_bc_cursor *c)
{
    hlo_bc_reader *r = c->reader;
    const hlo_type *type = read_literal_type(c);
    const hlo_bc_cursor blob = hlo_bc_blob(c);
    hlo_span data = {blob.at, (size_t)(blob.end - blob.at)};
    const size_t shift = misalignment(blob.at, type);
    if (shift > (size_t)(blob.at - r->open_entry->bytes.at))
        data.text = hlo_arena_copy(r->arena, blob.at, data.length);
    else if (shift)
        data.text = memmove(blob.at - shift, blob.at, data.length);
    return constant_of(c, type, data);
}

hlo_attr *hlo_bc_dense_resource(hlo_bc_cursor *c)
{
    hlo_bc_reader *r = c->reader;
    const hlo_type *type = read_literal_type(c);
    hlo_bc_resource *resource =
        &r->resources[hlo_bc_check_index(c, hlo_bc_number(c), r->resource_count, "resource")];
    hlo_span *data = &resource->data;
    if (!data->text && strcmp(resource->key, "__elided__") == 0)
        return hlo_attr_constant(r->arena, type, NULL);
    if (!data->text)
        hlo_bc_fail(c, "the resource '%.200s' is not in the file: it was elided", resource->key);
    if (misalignment(data->text, type))
        data->text = hlo_arena_copy(r->arena, data->text, data->length);
    return constant_of(c, type, *data);
}
