/* Tensors, as callers see them. */
#include <stdlib.h>
#include <string.h>

#include "formats/arrays/npy.h"
#include "hloref/devices.h"
#include "ir/tensor_text.h"
#include "tensor/forms.h"
#include "tensor/layout.h"

/* The OR of `count` bytes. The inner loop has a fixed length so that it is vectorised. */
static unsigned or_of_bytes(const unsigned char *bytes, int64_t count, int64_t step)
{
    enum { LANES = 16, BLOCK = 4 * LANES };
    unsigned char lanes[LANES] = {0}, all = 0;
    int64_t i = 0;
    for (; step == 1 && i + BLOCK <= count; i += BLOCK)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] |= bytes[i + lane] | bytes[i + lane + LANES] | bytes[i + lane + 2 * LANES] |
                           bytes[i + lane + 3 * LANES];
    for (int lane = 0; lane < LANES; lane++)
        all |= lanes[lane];
    for (; i < count; i++)
        all |= bytes[i * step];
    return all;
}

/* The OR of the first byte of each element, over the dimensions from `first` on. */
static unsigned or_of_elements(const hlo_value *tensor, int first, const unsigned char *bytes)
{
    if (first == tensor->rank)
        return *bytes;
    const int64_t step = tensor->strides[first] * hlo_elements[tensor->element].bytes;
    const int64_t count = step ? tensor->dims[first] : 1;
    if (first == tensor->rank - 1)
        return or_of_bytes(bytes, count, step);
    unsigned all = 0;
    for (int64_t i = 0; i < count; i++)
        all |= or_of_elements(tensor, first + 1, bytes + i * step);
    return all;
}

/* Kernels rely on the unused bits of an element being 0. */
static bool has_stray_bits(const hlo_value *tensor)
{
    const unsigned char *bytes = (const unsigned char *)tensor->data;
    const int bits = hlo_elements[tensor->element].bits;
    if (tensor->element == HLO_TF32)
        return or_of_elements(tensor, 0, bytes) || or_of_elements(tensor, 0, bytes + 1) & 0x1F;
    if (bits >= 8)
        return false;
    if (hlo_tensor_is_row_major(tensor))
        return or_of_bytes(bytes, tensor->count, 1) >> bits;
    return or_of_elements(tensor, 0, bytes) >> bits;
}

static hloref_error *check_data(const hlo_value *tensor)
{
    const char *name = hlo_elements[tensor->element].name;
    if (!tensor->data)
        return hlo_invalid("the data is NULL");
    if ((uintptr_t)tensor->data & (hlo_element_bytes(hlo_element_part(tensor->element)) - 1))
        return hlo_invalid("the data is not aligned for %s", name);
    if (has_stray_bits(tensor))
        return hlo_invalid("an element has bits set that %s lacks", name);
    return NULL;
}

hloref_error *hloref_tensor_wrap(const char *element_type, int rank, const int64_t *dims,
                                 const int64_t *strides, const void *data,
                                 hloref_tensor **out_tensor)
{
    const hlo_element element = hlo_element_named(element_type, strlen(element_type));
    if (element == HLO_NO_ELEMENT)
        return hlo_unsupported("the element type '%.100s' is not supported", element_type);
    if (rank < 0)
        return hlo_invalid("the rank %d is negative", rank);
    if (rank > HLO_MAX_RANK)
        return hlo_limit("the rank %d is over the limit of %d", rank, HLO_MAX_RANK);
    hlo_value *tensor;
    HLO_TRY(hlo_tensor_wrap(element, rank, dims, strides, data, &tensor));
    hloref_error *error = tensor->count ? check_data(tensor) : NULL;
    if (error)
        hlo_value_release(tensor);
    else
        *out_tensor = tensor;
    return error;
}

const char *hloref_tensor_element_type(const hloref_tensor *tensor)
{
    return hlo_elements[tensor->element].name;
}

int hloref_tensor_rank(const hloref_tensor *tensor)
{
    return tensor->rank;
}

const int64_t *hloref_tensor_dims(const hloref_tensor *tensor)
{
    return tensor->dims;
}

const int64_t *hloref_tensor_strides(const hloref_tensor *tensor)
{
    return tensor->strides;
}

const void *hloref_tensor_data(const hloref_tensor *tensor)
{
    return tensor->data;
}

void hloref_tensor_write_npy(const hloref_tensor *tensor, FILE *stream)
{
    hlo_npy_write(tensor, stream);
}

hloref_error *hloref_tensor_keep(const hloref_tensor *tensor, hloref_tensor **out_kept)
{
    if (tensor->forms && tensor->references) {
        *out_kept = hlo_value_retain((hlo_value *)tensor);
        return NULL;
    }
    /* A heap of its own, because inputs count against no run's limit. */
    hlo_heap *heap = NULL;
    hlo_value *kept = NULL;
    hlo_forms *forms = calloc(1, sizeof *forms);
    hloref_error *error = forms ? hlo_heap_create(&heap) : hlo_out_of_memory();
    if (!error)
        error = hlo_tensor_copy(heap, tensor, &kept);
    hlo_heap_release(heap);
    if (error) {
        free(forms);
        return error;
    }
    kept->forms = forms;
    kept->owns_data = false; /* so that no op writes over it */
    *out_kept = kept;
    return NULL;
}

hloref_error *hloref_tensor_keep_in_place(const hloref_tensor *tensor, hloref_tensor **out_kept)
{
    hlo_value *kept;
    HLO_TRY(hlo_tensor_wrap(tensor->element, tensor->rank, tensor->dims, tensor->strides,
                            tensor->data, &kept));
    kept->forms = calloc(1, sizeof *kept->forms);
    if (!kept->forms) {
        hlo_value_release(kept);
        return hlo_out_of_memory();
    }
    *out_kept = kept;
    return NULL;
}

void hloref_tensor_free(hloref_tensor *tensor)
{
    hlo_value_release(tensor);
}
