#include "formats/bytecode/entry_encoding.h"

#include <stdlib.h>
#include <string.h>

#include "formats/bytecode/hlo_codes.h"
#include "formats/bytecode/vhlo.h"
#include "ir/schema.h"
#include "ir/type_text.h"

/* An object may be a part of others exponentially often. The slot holds -1 until it is encoded. */
static int *slot_of(hlo_bc_encoder *e, const void *object, const void *manner)
{
    const void *key[] = {object, manner};
    int *slot = hlo_names_get(&e->encoded, (hlo_span){(const char *)key, sizeof key});
    if (!slot) {
        hlo_arena_check_stack(&e->arena);
        slot = hlo_arena_copy(&e->arena, &(int){-1}, sizeof *slot);
        hlo_names_set(&e->encoded, &e->arena,
                      (hlo_span){hlo_arena_copy(&e->arena, key, sizeof key), sizeof key}, slot);
    }
    return slot;
}

static void put_index(hlo_bc_buffer *b, int index)
{
    hlo_bc_put(b, (uint64_t)index);
}

static int encode_element(hlo_bc_encoder *e, hlo_element element)
{
    hlo_bc_buffer b;
    if (hlo_element_is(element, HLO_COMPLEX)) {
        b = hlo_bc_start(e, HLO_VHLO_COMPLEX_TYPE);
        put_index(&b, encode_element(e, hlo_element_part(element)));
    } else {
        const hlo_vhlo_element *known = hlo_vhlo_elements;
        while (known->element && known->element != element)
            known++;
        hlo_bc_require_version(e, known->since, "the type", hlo_elements[element].name);
        b = hlo_bc_start(e, known->code);
    }
    return hlo_bc_add(&e->types, HLO_BC_VHLO, &b);
}

static int encode_quantized(hlo_bc_encoder *e, const hlo_type *type)
{
    const hlo_quantization *q = type->quantization;
    const bool is_per_axis = q->axis >= 0;
    hlo_bc_buffer b =
        hlo_bc_start(e, is_per_axis ? HLO_VHLO_PER_AXIS_TYPE : HLO_VHLO_QUANTIZED_TYPE);
    hlo_bc_put(&b, hlo_element_is(type->element, HLO_SIGNED));
    put_index(&b,
              encode_element(e, hlo_integer_element(HLO_SIGNED, hlo_elements[type->element].bits)));
    put_index(&b, encode_element(e, q->expressed));
    if (is_per_axis) {
        hlo_bc_require_version(e, HLO_VHLO(0, 18), "quantisation", "per axis");
        put_index(&b, q->axis);
    } else {
        hlo_bc_put_double(&b, q->scales[0]);
        hlo_bc_put_signed(&b, q->zero_points[0]);
    }
    hlo_bc_put_signed(&b, q->storage_min);
    hlo_bc_put_signed(&b, q->storage_max);
    if (is_per_axis) {
        put_index(&b, q->count);
        for (int i = 0; i < q->count; i++)
            hlo_bc_put_double(&b, q->scales[i]);
        put_index(&b, q->count);
        for (int i = 0; i < q->count; i++)
            hlo_bc_put_signed(&b, q->zero_points[i]);
    }
    return hlo_bc_add(&e->types, HLO_BC_VHLO, &b);
}

static int encode_element_of(hlo_bc_encoder *e, const hlo_type *type)
{
    return type->quantization ? encode_quantized(e, type) : encode_element(e, type->element);
}

static void put_size(hlo_bc_buffer *b, int64_t size)
{
    hlo_bc_put_signed(b, size < 0 ? HLO_BC_DYNAMIC : size);
}

static int encode_shaped(hlo_bc_encoder *e, const hlo_type *type)
{
    bool has_bounds = false;
    hlo_bc_buffer bounds = hlo_bc_start(e, HLO_VHLO_BOUNDS_ATTR);
    put_index(&bounds, type->rank);
    for (int d = 0; d < type->rank; d++) {
        const int64_t bound = type->dims[d] == HLO_DYNAMIC ? hlo_type_bound(type, d) : HLO_DYNAMIC;
        has_bounds |= bound != HLO_DYNAMIC;
        put_size(&bounds, bound);
    }
    hlo_bc_buffer b = hlo_bc_start(e, type->kind == HLO_MEMREF     ? HLO_VHLO_BUFFER_TYPE
                                      : type->rank == HLO_UNRANKED ? HLO_VHLO_UNRANKED_TYPE
                                      : has_bounds                 ? HLO_VHLO_BOUNDED_TYPE
                                                                   : HLO_VHLO_TENSOR_TYPE);
    if (has_bounds)
        put_index(&b, hlo_bc_add(&e->attrs, HLO_BC_VHLO, &bounds));
    if (type->rank != HLO_UNRANKED)
        put_index(&b, type->rank);
    for (int d = 0; d < type->rank; d++)
        put_size(&b, type->dims[d]);
    put_index(&b, encode_element_of(e, type));
    return hlo_bc_add(&e->types, HLO_BC_VHLO, &b);
}

static void put_types(hlo_bc_encoder *e, hlo_bc_buffer *b, hlo_types types)
{
    put_index(b, types.count);
    for (int i = 0; i < types.count; i++)
        put_index(b, hlo_bc_encode_type(e, types.items[i]));
}

static unsigned code_of_unshaped(hlo_bc_encoder *e, const hlo_type *type)
{
    static const unsigned codes[HLO_OPAQUE + 1] = {
        [HLO_TUPLE] = HLO_VHLO_TUPLE_TYPE,
        [HLO_TOKEN] = HLO_VHLO_TOKEN_TYPE,
        [HLO_WITNESS] = HLO_VHLO_WITNESS_TYPE,
        [HLO_FUNCTION] = HLO_VHLO_FUNCTION_TYPE,
    };
    if (codes[type->kind])
        return codes[type->kind];
    const hlo_span name = hlo_span_of(type->name ? type->name : "");
    const bool is_future = hlo_span_is(name, "!stablehlo.future");
    if (!is_future && !hlo_span_is(name, "none"))
        hlo_bc_cannot_write(
            e, hlo_unsupported("a portable artifact cannot hold the type %s", HLO_TYPE_TEXT(type)));
    hlo_bc_require_version(e, is_future ? HLO_VHLO(1, 15) : HLO_VHLO(1, 6), "the type", name.text);
    return is_future ? HLO_VHLO_FUTURE_TYPE : HLO_VHLO_NONE_TYPE;
}

static int encode_new_type(hlo_bc_encoder *e, const hlo_type *type)
{
    if (type->kind == HLO_SCALAR)
        return encode_element_of(e, type);
    const bool is_buffer = type->kind == HLO_MEMREF && type->rank != HLO_UNRANKED;
    if (is_buffer)
        hlo_bc_require_version(e, HLO_VHLO(1, 13), "the type", "memref");
    if (is_buffer || type->kind == HLO_TENSOR)
        return encode_shaped(e, type);
    hlo_bc_buffer b = hlo_bc_start(e, code_of_unshaped(e, type));
    if (type->kind == HLO_TUPLE || type->kind == HLO_FUNCTION || type->kind == HLO_ASYNC)
        put_types(e, &b, type->members);
    if (type->kind == HLO_FUNCTION)
        put_types(e, &b, type->results);
    return hlo_bc_add(&e->types, HLO_BC_VHLO, &b);
}

int hlo_bc_encode_type(hlo_bc_encoder *e, const hlo_type *type)
{
    int *slot = slot_of(e, type, NULL);
    return *slot = *slot < 0 ? encode_new_type(e, type) : *slot;
}

/* The reverse of hlo_constant_of_bytes. */
static hlo_span stored_bytes(hlo_bc_encoder *e, const hlo_value *tensor)
{
    bool is_splat = tensor->count > 0;
    for (int d = 0; d < tensor->rank; d++)
        is_splat &= tensor->dims[d] == 1 || tensor->strides[d] == 0;
    const size_t count = is_splat ? 1 : (size_t)tensor->count;
    const int bits = hlo_elements[tensor->element].bits;
    const size_t size = ((size_t)bits + 7) / 8;
    if (bits > 1 && size == hlo_element_bytes(tensor->element) &&
        (is_splat || hlo_tensor_is_row_major(tensor)))
        return (hlo_span){tensor->data, count * size};
    if (bits == 1 && is_splat)
        return (hlo_span){*tensor->data ? "\xFF" : "", 1};
    const size_t length = bits == 1 ? (count + 7) / 8 : count * size;
    unsigned char *bytes = HLO_NEW(&e->arena, unsigned char, length);
    for (size_t i = 0; i < count; i++) {
        const char *from = hlo_tensor_element(tensor, (int64_t)i);
        if (bits == 1)
            bytes[i / 8] |= (unsigned char)(*from << i % 8);
        else if (bits % 8)
            memcpy(bytes + i * size, &(uint64_t){hlo_load_bits(tensor->element, from)}, size);
        else
            memcpy(bytes + i * size, from, size);
    }
    return (hlo_span){(char *)bytes, length};
}

static int encode_tensor(hlo_bc_encoder *e, const hlo_value *tensor)
{
    const hlo_type type = hlo_tensor_type(tensor->element, tensor->rank, tensor->dims);
    hlo_bc_buffer b = hlo_bc_start(e, HLO_VHLO_TENSOR_ATTR);
    put_index(&b, encode_shaped(e, &type));
    return hlo_bc_add_with_tail(&e->attrs, HLO_BC_VHLO, &b, stored_bytes(e, tensor));
}

static hlo_element element_of(const hlo_attr_schema *entry, const hlo_attr *attr, hlo_element usual)
{
    const bool is_free = !entry || entry->kind == HLO_ATTR_ANY;
    if (!is_free)
        return entry->element ? entry->element : usual;
    return attr->type ? attr->type->element : usual;
}

static int encode_integers(hlo_bc_encoder *e, const hlo_attr_schema *entry, const hlo_attr *attr)
{
    const hlo_element element = element_of(entry, attr, HLO_I64);
    const bool is_matrix = attr->type && attr->type->rank == 2;
    hlo_value *tensor =
        hlo_tensor_constant(&e->arena, element, 1 + is_matrix,
                            is_matrix ? attr->type->dims : &(int64_t){attr->integers.count}, false);
    for (int i = 0; i < attr->integers.count; i++)
        hlo_store_bits(element, hlo_tensor_element(tensor, i), (uint64_t)attr->integers.items[i]);
    return encode_tensor(e, tensor);
}

static int encode_number(hlo_bc_encoder *e, int dialect, hlo_bc_buffer *b, hlo_element element,
                         const hlo_attr *attr)
{
    uint64_t stored = 0;
    if (attr->kind == HLO_ATTR_FLOAT)
        hlo_store_float(element, &stored, attr->real);
    else
        hlo_store_bits(element, &stored, (uint64_t)attr->integer);
    const uint64_t bits = hlo_load_bits(element, &stored);
    if (hlo_elements[element].bits <= 8)
        hlo_bc_put_bytes(b, &bits, 1);
    else
        hlo_bc_put_signed(b, (int64_t)bits);
    return hlo_bc_add(&e->attrs, dialect, b);
}

static int encode_string(hlo_bc_encoder *e, int dialect, hlo_span text)
{
    hlo_bc_buffer b =
        hlo_bc_start(e, dialect == HLO_BC_VHLO ? HLO_VHLO_STRING_ATTR : HLO_BC_STRING);
    put_index(&b, hlo_bc_add_text(e, &e->strings, 0, text));
    return hlo_bc_add(&e->attrs, dialect, &b);
}

static _Noreturn void refuse_attr(hlo_bc_encoder *e, const char *name)
{
    hlo_bc_cannot_write(
        e,
        hlo_unsupported("the attribute '%.200s' cannot be written to a portable artifact", name));
}

static const hlo_bc_record *find_record(hlo_bc_encoder *e, const char *name,
                                        const hlo_attr_schema *entry, const hlo_attr *attr)
{
    const char *dot = attr->name ? strchr(attr->name, '.') : NULL;
    const char *mnemonic = entry && entry->mnemonic ? entry->mnemonic
                           : attr->mnemonic         ? attr->mnemonic
                           : dot                    ? dot + 1
                                                    : "";
    for (const hlo_bc_record *record = hlo_bc_records; record->mnemonic; record++)
        if (record->codes[HLO_BC_IN_VHLO] >= 0 && strcmp(record->mnemonic, mnemonic) == 0 &&
            (attr->kind == HLO_ATTR_ENUM) == (record->choices != NULL))
            return record;
    refuse_attr(e, name);
}

static void put_member(hlo_bc_encoder *e, hlo_bc_buffer *b, const char *field, hlo_fields fields)
{
    static const hlo_attr_schema mode = {"mode", HLO_ATTR_ENUM, .mnemonic = "result_accuracy_mode"};
    static const hlo_attr default_mode = {.kind = HLO_ATTR_ENUM, .text = {"DEFAULT", 7}};
    const char *name = field + 2;
    const hlo_attr *attr = hlo_get(fields, name);
    if (*field == 'i') {
        hlo_bc_put_signed(b, hlo_get_integer(fields, name, 0));
    } else if (*field == 'd') {
        hlo_bc_put_double(b, hlo_get_float(fields, name, 0));
    } else if (*field == 'a') {
        hlo_bc_require_version(e, HLO_VHLO(1, 9), "the attribute", "result_accuracy");
        put_index(b, hlo_bc_encode_attr(e, name, &mode, attr ? attr : &default_mode));
    } else {
        const int count = !attr                          ? 0
                          : attr->kind == HLO_ATTR_ARRAY ? attr->fields.count
                                                         : attr->integers.count;
        put_index(b, count);
        for (int i = 0; i < count; i++) {
            const int64_t item = attr->kind == HLO_ATTR_ARRAY ? attr->fields.items[i].value->integer
                                                              : attr->integers.items[i];
            (*field == 's' ? put_size : hlo_bc_put_signed)(b, item);
        }
    }
}

static int encode_record(hlo_bc_encoder *e, const char *name, const hlo_attr_schema *entry,
                         const hlo_attr *attr)
{
    const hlo_bc_record *record = find_record(e, name, entry, attr);
    hlo_bc_buffer b = hlo_bc_start(e, (uint64_t)record->codes[HLO_BC_IN_VHLO]);
    if (record->choices) {
        const int choice =
            hlo_schema_choice(&(hlo_attr_schema){.choices = record->choices}, attr->text);
        if (choice < 0)
            refuse_attr(e, name);
        put_index(&b, choice);
    }
    for (const char *const *field = record->fields; field && *field; field++)
        put_member(e, &b, *field, attr->fields);
    return hlo_bc_add(&e->attrs, HLO_BC_VHLO, &b);
}

static int compare_names(const void *a, const void *b)
{
    const hlo_bc_named *left = a, *right = b;
    return strcmp(left->name, right->name);
}

/* An array, or a dictionary, which MLIR keeps sorted. */
static int encode_list(hlo_bc_encoder *e, int dialect, bool is_dict, hlo_bc_names members)
{
    if (is_dict && members.count)
        qsort(members.items, (size_t)members.count, sizeof *members.items, compare_names);
    hlo_bc_buffer b = hlo_bc_start(e, dialect == HLO_BC_VHLO
                                          ? (is_dict ? HLO_VHLO_DICT_ATTR : HLO_VHLO_ARRAY_ATTR)
                                          : (is_dict ? HLO_BC_DICT : HLO_BC_ARRAY));
    put_index(&b, members.count);
    for (int i = 0; i < members.count; i++) {
        if (is_dict)
            put_index(&b, encode_string(e, dialect, hlo_span_of(members.items[i].name)));
        put_index(&b, members.items[i].value);
    }
    return hlo_bc_add(&e->attrs, dialect, &b);
}

static int encode_members(hlo_bc_encoder *e, int dialect, const char *name,
                          const hlo_attr_schema *entry, const hlo_attr *attr)
{
    const bool is_dict = attr->kind == HLO_ATTR_DICT;
    const hlo_attr_schema *of_items = entry && !is_dict ? entry->fields : NULL;
    hlo_bc_names members = {0};
    for (int i = 0; i < attr->fields.count; i++) {
        const hlo_field field = attr->fields.items[i];
        const char *inner = is_dict ? field.name : name;
        const int value = dialect == HLO_BC_VHLO
                              ? hlo_bc_encode_attr(e, inner, of_items, field.value)
                              : hlo_bc_encode_builtin(e, inner, field.value);
        HLO_APPEND(&e->arena, members.items, members.count, (hlo_bc_named){inner, value});
    }
    return encode_list(e, dialect, is_dict, members);
}

static int encode_new_attr(hlo_bc_encoder *e, const char *name, const hlo_attr_schema *entry,
                           const hlo_attr *attr)
{
    hlo_bc_buffer b;
    switch (attr->kind) {
    case HLO_ATTR_UNIT:
    case HLO_ATTR_BOOL:
        b = hlo_bc_start(e, HLO_VHLO_BOOL_ATTR);
        hlo_bc_put(&b, attr->kind == HLO_ATTR_UNIT || attr->integer);
        return hlo_bc_add(&e->attrs, HLO_BC_VHLO, &b);
    case HLO_ATTR_INTEGER:
    case HLO_ATTR_FLOAT: {
        const bool is_float = attr->kind == HLO_ATTR_FLOAT;
        const hlo_element element = element_of(entry, attr, is_float ? HLO_F64 : HLO_I64);
        b = hlo_bc_start(e, is_float ? HLO_VHLO_FLOAT_ATTR : HLO_VHLO_INTEGER_ATTR);
        put_index(&b, encode_element(e, element));
        return encode_number(e, HLO_BC_VHLO, &b, element, attr);
    }
    case HLO_ATTR_INTEGERS:
        return encode_integers(e, entry, attr);
    case HLO_ATTR_CONSTANT:
        if (!attr->tensor)
            hlo_bc_cannot_write(e, hlo_invalid("the data of '%.200s' was elided", name));
        return encode_tensor(e, attr->tensor);
    case HLO_ATTR_STRING:
    case HLO_ATTR_SYMBOL:
        return encode_string(e, HLO_BC_VHLO,
                             attr->function ? hlo_span_of(attr->function->name) : attr->text);
    case HLO_ATTR_TYPE:
        b = hlo_bc_start(e, HLO_VHLO_TYPE_ATTR);
        put_index(&b, hlo_bc_encode_type(e, attr->type));
        return hlo_bc_add(&e->attrs, HLO_BC_VHLO, &b);
    case HLO_ATTR_ENUM:
        return encode_record(e, name, entry, attr);
    case HLO_ATTR_ARRAY:
    case HLO_ATTR_DICT:
        if (attr->kind == HLO_ATTR_DICT && (attr->name || (entry && entry->mnemonic)))
            return encode_record(e, name, entry, attr);
        return encode_members(e, HLO_BC_VHLO, name, entry, attr);
    default:
        refuse_attr(e, name);
    }
}

int hlo_bc_encode_attr(hlo_bc_encoder *e, const char *name, const hlo_attr_schema *entry,
                       const hlo_attr *attr)
{
    int *slot = slot_of(e, attr, entry);
    return *slot = *slot < 0 ? encode_new_attr(e, name, entry, attr) : *slot;
}

static int encode_new_builtin(hlo_bc_encoder *e, const char *name, const hlo_attr *attr)
{
    enum { INTEGER_TYPE = 0, UNSIGNED = 2 };
    if (attr->kind == HLO_ATTR_STRING)
        return encode_string(e, HLO_BC_BUILTIN, attr->text);
    if (attr->kind == HLO_ATTR_ARRAY || (attr->kind == HLO_ATTR_DICT && !attr->name))
        return encode_members(e, HLO_BC_BUILTIN, name, NULL, attr);
    hlo_bc_buffer b = hlo_bc_start(e, attr->kind == HLO_ATTR_UNIT ? HLO_BC_UNIT : HLO_BC_INTEGER);
    if (attr->kind == HLO_ATTR_UNIT)
        return hlo_bc_add(&e->attrs, HLO_BC_BUILTIN, &b);
    if (attr->kind != HLO_ATTR_BOOL && attr->kind != HLO_ATTR_INTEGER)
        return hlo_bc_encode_attr(e, name, NULL, attr);
    const hlo_element element =
        element_of(NULL, attr, attr->kind == HLO_ATTR_BOOL ? HLO_I1 : HLO_I64);
    hlo_bc_buffer type = hlo_bc_start(e, INTEGER_TYPE);
    put_index(&type, hlo_elements[element].bits << 2 |
                         (hlo_element_is(element, HLO_UNSIGNED) ? UNSIGNED : 0));
    put_index(&b, hlo_bc_add(&e->types, HLO_BC_BUILTIN, &type));
    return encode_number(e, HLO_BC_BUILTIN, &b, element, attr);
}

int hlo_bc_encode_builtin(hlo_bc_encoder *e, const char *name, const hlo_attr *attr)
{
    int *slot = slot_of(e, attr, e);
    return *slot = *slot < 0 ? encode_new_builtin(e, name, attr) : *slot;
}

int hlo_bc_encode_dict(hlo_bc_encoder *e, hlo_bc_names fields)
{
    return encode_list(e, HLO_BC_BUILTIN, true, fields);
}

int hlo_bc_encode_location(hlo_bc_encoder *e, const char *name, const hlo_location *location)
{
    const hlo_location *file = hlo_location_find(location, HLO_FILE_LOCATION);
    hlo_bc_buffer b = hlo_bc_start(e, name   ? HLO_BC_NAME_LOCATION
                                      : file ? HLO_BC_FILE_LOCATION
                                             : HLO_BC_UNKNOWN_LOCATION);
    if (name) {
        put_index(&b, encode_string(e, HLO_BC_BUILTIN, hlo_span_of(name)));
        put_index(&b, hlo_bc_encode_location(e, NULL, file));
    } else if (file) {
        put_index(&b, encode_string(e, HLO_BC_BUILTIN, hlo_span_of(file->text)));
        put_index(&b, file->line < 0 ? 0 : file->line);
        put_index(&b, file->column < 0 ? 0 : file->column);
    }
    return hlo_bc_add(&e->attrs, HLO_BC_BUILTIN, &b);
}
