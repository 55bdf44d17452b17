#include "ir/raw_data.h"

#include <assert.h>
#include <string.h>

#include "ir/type_text.h"

static hlo_value *new_constant(hlo_arena *arena, const hlo_type *type, bool is_splat)
{
    return hlo_tensor_constant(arena, type->element, type->rank, type->dims, is_splat);
}

/* MLIR may pack eight booleans to a byte, and then writes a splat as 0x00 or 0xFF. */
static hlo_value *unpack_bools(hlo_arena *arena, hlo_span packed, const hlo_type *type)
{
    const size_t count = (size_t)hlo_type_count(type);
    const bool is_splat = packed.length != (count + 7) / 8;
    hlo_value *tensor = new_constant(arena, type, is_splat);
    for (size_t i = 0; i < (is_splat ? 1 : count); i++)
        tensor->data[i] = (char)(packed.text[i / 8] >> i % 8 & 1);
    return tensor;
}

hloref_error *hlo_constant_of_bytes(hlo_arena *arena, const hlo_type *type, hlo_span data,
                                    hlo_value **out_tensor)
{
    const hlo_element element = type->element;
    const size_t count = (size_t)hlo_type_count(type), bytes = data.length;
    if (element == HLO_I1 && bytes != count && (bytes == 1 || bytes == (count + 7) / 8)) {
        *out_tensor = unpack_bools(arena, data, type);
        return NULL;
    }
    const size_t size = ((size_t)hlo_elements[element].bits + 7) / 8;
    assert(size > 0);
    if (bytes != count * size && bytes != size)
        return hlo_invalid("the data has %zu bytes, but %s has %zu", bytes, HLO_TYPE_TEXT(type),
                           count * size);
    const bool is_as_stored = hlo_elements[element].bits % 8 == 0;
    hlo_value *tensor = *out_tensor = new_constant(arena, type, is_as_stored || bytes == size);
    if (is_as_stored) {
        tensor->data = (char *)data.text;
        if (bytes != size)
            hlo_row_major_strides(tensor->rank, tensor->dims, tensor->strides);
        return NULL;
    }
    for (size_t i = 0; i < bytes / size; i++) {
        uint64_t bits = 0;
        memcpy(&bits, data.text + i * size, size);
        hlo_store_bits(element, tensor->data + i * hlo_element_bytes(element), bits);
    }
    return NULL;
}

hlo_attr *hlo_attr_scalar(hlo_arena *arena, const hlo_type *type, hlo_value *tensor)
{
    const bool is_float = hlo_element_is(type->element, HLO_FLOAT);
    hlo_attr *attr = hlo_attr_constant(arena, type, tensor);
    attr->kind = is_float                  ? HLO_ATTR_FLOAT
                 : type->element == HLO_I1 ? HLO_ATTR_BOOL
                                           : HLO_ATTR_INTEGER;
    if (is_float)
        attr->real = hlo_load_float(type->element, tensor->data);
    else
        attr->integer = hlo_load_integer(type->element, tensor->data);
    return attr;
}
