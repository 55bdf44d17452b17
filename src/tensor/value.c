#include "tensor/value.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tensor/forms.h"

enum { MOST_INLINE_BYTES = 256 };

hloref_error *hlo_count_elements(int rank, const int64_t *dims, int64_t *out_count)
{
    int64_t product = 1;
    bool empty = false;
    for (int d = 0; d < rank; d++) {
        if (dims[d] < 0)
            return hlo_invalid("dimension %d has the negative size %" PRId64, d, dims[d]);
        empty |= dims[d] == 0;
        if (dims[d] &&
            (__builtin_mul_overflow(product, dims[d], &product) || product > HLO_MAX_ELEMENTS))
            return hlo_limit("the shape is too large: its sizes multiply to over 2^58");
    }
    *out_count = empty ? 0 : product;
    return NULL;
}

void hlo_row_major_strides(int rank, const int64_t *dims, int64_t *out_strides)
{
    int64_t stride = 1;
    for (int d = rank - 1; d >= 0; stride *= dims[d--])
        out_strides[d] = stride;
}

static size_t header_bytes(int rank)
{
    return (sizeof(hlo_value) + 2 * (size_t)rank * sizeof(int64_t) + 15) / 16 * 16;
}

static void init_tensor(hlo_value *tensor, hlo_element element, int rank, const int64_t *dims,
                        const int64_t *strides)
{
    *tensor = (hlo_value){.element = element, .rank = rank, .count = 1};
    tensor->dims = (int64_t *)(tensor + 1);
    tensor->strides = tensor->dims + rank;
    tensor->data = (char *)tensor + header_bytes(rank);
    for (int d = rank - 1; d >= 0; d--) {
        tensor->dims[d] = dims[d];
        tensor->strides[d] = strides ? strides[d] : tensor->count;
        tensor->count *= dims[d];
    }
}

hloref_error *hlo_tensor_create(hlo_heap *heap, hlo_element element, int rank, const int64_t *dims,
                                hlo_value **out_tensor)
{
    int64_t count;
    HLO_TRY(hlo_count_elements(rank, dims, &count));
    const size_t bytes = (size_t)count * hlo_element_bytes(element);
    void *block = NULL;
    if (bytes > MOST_INLINE_BYTES)
        HLO_TRY(hlo_heap_alloc(heap, bytes, 1, &block));
    hlo_value *tensor = malloc(header_bytes(rank) + (block ? 0 : bytes));
    if (!tensor) {
        hlo_heap_free(block);
        return hlo_out_of_memory();
    }
    init_tensor(tensor, element, rank, dims, NULL);
    atomic_init(&tensor->references, 1);
    tensor->owns_data = true;
    if (block)
        tensor->data = tensor->block = block;
    *out_tensor = tensor;
    return NULL;
}

hloref_error *hlo_tensor_wrap(hlo_element element, int rank, const int64_t *dims,
                              const int64_t *strides, const void *data, hlo_value **out_tensor)
{
    int64_t count;
    HLO_TRY(hlo_count_elements(rank, dims, &count));
    hlo_value *tensor = malloc(header_bytes(rank));
    if (!tensor)
        return hlo_out_of_memory();
    init_tensor(tensor, element, rank, dims, strides);
    atomic_init(&tensor->references, 1);
    if (count)
        tensor->data = (char *)data;
    *out_tensor = tensor;
    return NULL;
}

hloref_error *hlo_tensor_view(hlo_value *tensor, int64_t offset, int rank, const int64_t *dims,
                              const int64_t *strides, hlo_value **out_view)
{
    HLO_TRY(hlo_tensor_wrap(tensor->element, rank, dims, strides, tensor->data, out_view));
    hlo_value *view = *out_view;
    if (view->count)
        view->data += offset * hlo_elements[tensor->element].bytes;
    view->base = hlo_value_retain(tensor->base ? tensor->base : tensor);
    return NULL;
}

void hlo_allow_forms(hlo_arena *arena, hlo_value *constant, int64_t count)
{
    if (count < HLO_LEAST_FORM_ELEMENTS)
        return;
    constant->forms = HLO_NEW(arena, hlo_forms, 1);
    hlo_arena_on_free(arena, hlo_forms_clear, constant->forms);
}

hlo_value *hlo_tensor_constant(hlo_arena *arena, hlo_element element, int rank, const int64_t *dims,
                               bool is_splat)
{
    static const int64_t no_strides[HLO_MAX_RANK];
    hlo_value *tensor = hlo_arena_alloc(arena, header_bytes(rank), 1);
    init_tensor(tensor, element, rank, dims, is_splat ? no_strides : NULL);
    tensor->data =
        hlo_arena_alloc(arena, is_splat ? 1 : (size_t)tensor->count, hlo_element_bytes(element));
    hlo_allow_forms(arena, tensor, is_splat ? 1 : tensor->count);
    return tensor;
}

hloref_error *hlo_tuple_create(int count, hlo_value *const members[], hlo_value **out_tuple)
{
    hlo_value *tuple = malloc(sizeof *tuple + (size_t)count * sizeof(hlo_value *));
    if (!tuple)
        return hlo_out_of_memory();
    *tuple = (hlo_value){.references = 1, .kind = HLO_TUPLE_VALUE, .count = count};
    tuple->members = (hlo_value **)(tuple + 1);
    for (int i = 0; i < count; i++)
        tuple->members[i] = hlo_value_retain(members[i]);
    *out_tuple = tuple;
    return NULL;
}

hlo_value *hlo_token(void)
{
    static hlo_value token = {.kind = HLO_TOKEN_VALUE};
    return &token;
}

bool hlo_tensor_is_row_major(const hlo_value *tensor)
{
    int64_t stride = 1;
    for (int d = tensor->rank - 1; d >= 0; stride *= tensor->dims[d--])
        if (tensor->dims[d] != 1 && tensor->strides[d] != stride)
            return tensor->count == 0;
    return true;
}

bool hlo_tensor_is_unshared(const hlo_value *tensor)
{
    const hlo_value *owner = tensor->base ? tensor->base : tensor;
    return tensor->references == 1 && owner->references == 1 && owner->owns_data &&
           hlo_tensor_is_row_major(tensor);
}

char *hlo_tensor_element(const hlo_value *tensor, int64_t index)
{
    int64_t offset = 0;
    for (int d = tensor->rank - 1; d >= 0; index /= tensor->dims[d--])
        offset += index % tensor->dims[d] * tensor->strides[d];
    return tensor->data + offset * hlo_elements[tensor->element].bytes;
}

void hlo_value_release(hlo_value *value)
{
    if (!value)
        return;
    /* The last holder races with nobody, and can skip the costly atomic decrement. */
    const int references = atomic_load_explicit(&value->references, memory_order_acquire);
    if (references == 0 || (references > 1 && atomic_fetch_sub(&value->references, 1) > 1))
        return;
    if (value->kind == HLO_TUPLE_VALUE)
        hlo_values_release(value->members, (int)value->count);
    if (value->is_mapped)
        munmap(value->data, (size_t)value->count);
    if (value->forms) {
        hlo_forms_clear(value->forms);
        free(value->forms);
    }
    hlo_value_release(value->base);
    hlo_heap_free(value->block);
    free(value);
}

void hlo_values_release(hlo_value *values[], int count)
{
    for (int i = 0; i < count; i++) {
        hlo_value_release(values[i]);
        values[i] = NULL;
    }
}
