/* The attributes, locations and types of MLIR's builtin and quant dialects. */
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "formats/bytecode/entry_parts.h"
#include "ir/type_text.h"

static void add_parts(hlo_bc_cursor *c, hlo_location *location, int count)
{
    location->parts = HLO_NEW(c->reader->arena, const hlo_location *, count);
    while (location->part_count < count)
        location->parts[location->part_count++] = hlo_bc_location(c);
}

/* A range gives its end after its start. */
static void read_position(hlo_bc_cursor *c, hlo_location *location, int count)
{
    location->kind = HLO_FILE_LOCATION;
    for (int i = 0; i < count; i++) {
        const uint64_t number = hlo_bc_number(c);
        if (i < 2)
            *(i ? &location->column : &location->line) = number < INT_MAX ? (int)number : INT_MAX;
    }
}

static const hlo_attr *read_location(hlo_bc_cursor *c, uint64_t code)
{
    static const hlo_attr as_attribute = {.kind = HLO_ATTR_OPAQUE, .text = {"loc(unknown)", 12}};
    hlo_location *location = HLO_NEW(c->reader->arena, hlo_location, 1);
    location->line = location->column = -1;
    if (code == HLO_BC_FILE_LOCATION || code == HLO_BC_RANGE_LOCATION) {
        location->text = hlo_bc_attr_of_kind(c, HLO_ATTR_STRING)->text.text;
        read_position(c, location, code == HLO_BC_FILE_LOCATION ? 2 : hlo_bc_count(c));
    } else if (code == HLO_BC_NAME_LOCATION) {
        location->kind = HLO_NAME_LOCATION;
        location->text = hlo_bc_attr_of_kind(c, HLO_ATTR_STRING)->text.text;
        add_parts(c, location, 1);
        location->part_count = location->parts[0] && location->parts[0]->kind;
    } else if (code == HLO_BC_CALL_LOCATION) {
        location->kind = HLO_CALL_LOCATION;
        add_parts(c, location, 2);
    } else if (code != HLO_BC_UNKNOWN_LOCATION) {
        location->kind = HLO_FUSED_LOCATION;
        add_parts(c, location, hlo_bc_count(c));
        if (code == HLO_BC_LABELLED_FUSED_LOCATION)
            hlo_bc_number(c);
    }
    c->reader->open_entry->location = location;
    return &as_attribute;
}

static const hlo_attr *read_symbol(hlo_bc_cursor *c, bool is_nested)
{
    hlo_arena *arena = c->reader->arena;
    hlo_attr *attr = hlo_bc_symbol(c->reader, hlo_bc_attr_of_kind(c, HLO_ATTR_STRING)->text);
    for (int left = is_nested ? hlo_bc_count(c) : 0; left; left--) {
        HLO_APPEND(arena, attr->fields.items, attr->fields.count,
                   (hlo_field){attr->text.text, hlo_attr_create(arena, HLO_ATTR_UNIT)});
        attr->text = hlo_bc_attr_of_kind(c, HLO_ATTR_SYMBOL)->text;
    }
    return attr;
}

/* An array of floats becomes a tensor, since the IR's arrays hold only integers. */
static const hlo_attr *read_dense_array(hlo_bc_cursor *c)
{
    hlo_arena *arena = c->reader->arena;
    const hlo_type *type = hlo_bc_type(c);
    const int count = hlo_bc_count(c);
    const hlo_bc_cursor data = hlo_bc_blob(c);
    const size_t size = hlo_element_bytes(type->element);
    if (type->kind != HLO_SCALAR || type->quantization ||
        (size_t)(data.end - data.at) != (size_t)count * size)
        hlo_bc_fail(c, "the data does not fill an array of %d %s", count, HLO_TYPE_TEXT(type));
    if (type->element != HLO_I1 && hlo_elements[type->element].bits % 8)
        hlo_bc_refuse(c, "arrays of %s are not supported", HLO_TYPE_TEXT(type));
    if (!hlo_element_is(type->element, HLO_BOOL | HLO_INTEGER)) {
        const hlo_type whole = hlo_tensor_type(type->element, 1, &(int64_t){count});
        hlo_value *tensor = hlo_tensor_constant(arena, type->element, 1, whole.dims, false);
        memcpy(tensor->data, data.at, (size_t)count * size);
        return hlo_attr_constant(arena, hlo_type_keep(c->reader->module, &whole), tensor);
    }
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_INTEGERS);
    attr->type = type;
    attr->integers = (hlo_integers){HLO_NEW(arena, int64_t, count), count};
    for (int i = 0; i < count; i++)
        attr->integers.items[i] = hlo_load_integer(type->element, data.at + (size_t)i * size);
    return attr;
}

const hlo_attr *hlo_bc_builtin_attr(hlo_bc_cursor *c, uint64_t code)
{
    switch (code) {
    case HLO_BC_ARRAY:
        return hlo_bc_array(c);
    case HLO_BC_DICT:
        return hlo_bc_dict(c);
    case HLO_BC_STRING:
    case HLO_BC_TYPED_STRING: {
        const hlo_attr *attr = hlo_bc_text(c, HLO_ATTR_STRING, hlo_bc_string(c));
        if (code == HLO_BC_TYPED_STRING)
            hlo_bc_type(c);
        return attr;
    }
    case HLO_BC_FLAT_SYMBOL:
    case HLO_BC_NESTED_SYMBOL:
        return read_symbol(c, code == HLO_BC_NESTED_SYMBOL);
    case HLO_BC_TYPE:
        return hlo_bc_type_attr(c);
    case HLO_BC_UNIT:
        return hlo_attr_create(c->reader->arena, HLO_ATTR_UNIT);
    case HLO_BC_INTEGER:
        return hlo_bc_scalar(c, HLO_BOOL | HLO_INTEGER);
    case HLO_BC_FLOAT:
        return hlo_bc_scalar(c, HLO_FLOAT);
    case HLO_BC_CALL_LOCATION:
    case HLO_BC_FILE_LOCATION:
    case HLO_BC_FUSED_LOCATION:
    case HLO_BC_LABELLED_FUSED_LOCATION:
    case HLO_BC_NAME_LOCATION:
    case HLO_BC_UNKNOWN_LOCATION:
    case HLO_BC_RANGE_LOCATION:
        return read_location(c, code);
    case HLO_BC_RESOURCE:
        return hlo_bc_dense_resource(c);
    case HLO_BC_DENSE_ARRAY:
        return read_dense_array(c);
    case HLO_BC_DENSE:
        return hlo_bc_dense(c);
    case HLO_BC_DENSE_STRINGS:
        hlo_bc_refuse(c, "tensors of strings are not supported");
    case HLO_BC_SPARSE:
        hlo_bc_refuse(c, "sparse literals are not supported");
    case HLO_BC_DISTINCT:
        return hlo_bc_attr(c);
    default:
        return NULL;
    }
}

static const hlo_type *read_integer_type(hlo_bc_cursor *c)
{
    enum { UNSIGNED = 2 };
    const uint64_t packed = hlo_bc_number(c), bits = packed >> 2;
    const bool is_unsigned = (packed & 3) == UNSIGNED;
    hlo_element element = bits == 1 && !is_unsigned ? HLO_I1 : HLO_NO_ELEMENT;
    if (bits > 1 && bits <= 64)
        element = hlo_integer_element(is_unsigned ? HLO_UNSIGNED : HLO_SIGNED, (int)bits);
    if (!element)
        hlo_bc_refuse(c, "the element type %si%" PRIu64 " is not supported", is_unsigned ? "u" : "",
                      bits);
    return hlo_bc_scalar_type(c, element);
}

/* The plain layout is stored too, as "affine_map<(d0, d1) -> (d0, d1)>". */
static const hlo_type *read_memref_type(hlo_bc_cursor *c)
{
    hlo_arena *arena = c->reader->arena;
    const hlo_type *type = hlo_bc_shaped_type(c, HLO_MEMREF, true);
    const char *dims = "";
    for (int d = 0; d < type->rank; d++)
        dims = hlo_arena_format(arena, "%s%sd%d", dims, d ? ", " : "", d);
    if (!hlo_span_is(hlo_bc_attr(c)->text,
                     hlo_arena_format(arena, "affine_map<(%s) -> (%s)>", dims, dims)))
        hlo_bc_refuse(c, "memref layouts are not supported");
    return type;
}

const hlo_type *hlo_bc_builtin_type(hlo_bc_cursor *c, uint64_t code)
{
    enum {
        INTEGER = 0,
        FUNCTION = 2,
        COMPLEX = 9,
        MEMREF = 10,
        NONE = 12,
        TENSOR = 13,
        ENCODED_TENSOR = 14,
        TUPLE = 15,
        UNRANKED_TENSOR = 18,
        VECTOR = 19,
        CODE_COUNT = 33,
    };
    static const hlo_element elements[CODE_COUNT] = {
        [1] = HLO_INDEX,       [3] = HLO_BF16,        [4] = HLO_F16,
        [5] = HLO_F32,         [6] = HLO_F64,         [21] = HLO_TF32,
        [22] = HLO_F8E5M2,     [23] = HLO_F8E4M3,     [24] = HLO_F8E4M3FN,
        [25] = HLO_F8E5M2FNUZ, [26] = HLO_F8E4M3FNUZ, [27] = HLO_F8E4M3B11FNUZ,
        [28] = HLO_F8E3M4,     [29] = HLO_F4E2M1FN,   [30] = HLO_F6E2M3FN,
        [31] = HLO_F6E3M2FN,   [32] = HLO_F8E8M0FNU,
    };
    static const char *const unsupported[CODE_COUNT] = {
        [7] = "f80",
        [8] = "f128",
        [11] = "memref with a memory space",
        [16] = "unranked memref",
        [17] = "unranked memref",
        [20] = "scalable vector",
    };
    switch (code) {
    case INTEGER:
        return read_integer_type(c);
    case FUNCTION:
        return hlo_bc_function_type(c);
    case COMPLEX:
        return hlo_bc_complex_type(c);
    case MEMREF:
        return read_memref_type(c);
    case NONE:
        return hlo_bc_bare_type(c, HLO_OPAQUE, "none");
    case TENSOR:
    case UNRANKED_TENSOR:
        return hlo_bc_shaped_type(c, HLO_TENSOR, code == TENSOR);
    case ENCODED_TENSOR:
        return hlo_bc_encoded_tensor_type(c);
    case TUPLE:
        return hlo_bc_compound_type(c, HLO_TUPLE, NULL);
    case VECTOR:
        return hlo_bc_shaped_type(c, HLO_VECTOR, true);
    default:
        if (code < CODE_COUNT && unsupported[code])
            hlo_bc_refuse(c, "the type %s is not supported in bytecode", unsupported[code]);
        return code < CODE_COUNT ? hlo_bc_scalar_type(c, elements[code]) : NULL;
    }
}

const hlo_type *hlo_bc_quant_type(hlo_bc_cursor *c, uint64_t code)
{
    enum { UNIFORM = 4, PER_AXIS = 5 };
    return code == UNIFORM || code == PER_AXIS ? hlo_bc_quantized_type(c, code == PER_AXIS) : NULL;
}
