/* Run-time values: strided tensors, tuples and tokens, counted by reference.
 *
 * A scalar is a tensor of rank 0, and a broadcast is a view with a stride of 0. A function that
 * gives a value gives a new reference to it. Only the holder of an unshared tensor may write it. */
#ifndef HLO_TENSOR_VALUE_H
#define HLO_TENSOR_VALUE_H

#include <stdatomic.h>

#include "base/arena.h"
#include "base/heap.h"
#include "base/limits.h"
#include "numeric/element.h"

typedef enum { HLO_TENSOR_VALUE, HLO_TUPLE_VALUE, HLO_TOKEN_VALUE } hlo_value_kind;

typedef struct hloref_tensor hlo_value;

struct hloref_tensor {
    atomic_int references; /* 0 in a constant, which lives as long as its arena */
    hlo_value_kind kind;
    hlo_element element;
    int rank;
    int64_t count; /* of elements, or of a tuple's members */
    int64_t *dims;
    int64_t *strides; /* in elements; may be 0 or negative */
    char *data;
    hlo_value **members;

    hlo_value *base; /* in a view, the tensor that holds the data */
    void *block;     /* from the heap, unless the data is small enough to follow this header */
    struct hlo_forms *forms; /* NULL unless the data stays and never changes; see tensor/forms.h */
    bool owns_data;
    bool is_mapped; /* the data is a file's mapping of `count` bytes, which ends with this */
};

/* Refuses a negative size, and a shape whose strides in bytes would overflow. */
hloref_error *hlo_count_elements(int rank, const int64_t *dims, int64_t *out_count);
void hlo_row_major_strides(int rank, const int64_t *dims, int64_t *out_strides);

/* In row-major order, with arbitrary contents. */
hloref_error *hlo_tensor_create(hlo_heap *heap, hlo_element element, int rank, const int64_t *dims,
                                hlo_value **out_tensor);
/* Over memory that someone else owns. NULL `strides`, here and below, mean row-major order. */
hloref_error *hlo_tensor_wrap(hlo_element element, int rank, const int64_t *dims,
                              const int64_t *strides, const void *data, hlo_value **out_tensor);
/* A view that starts `offset` elements from the start of `tensor`. */
hloref_error *hlo_tensor_view(hlo_value *tensor, int64_t offset, int rank, const int64_t *dims,
                              const int64_t *strides, hlo_value **out_view);
/* Zeros, for the caller to fill in; a splat stores one element. The shape must be valid. */
hlo_value *hlo_tensor_constant(hlo_arena *arena, hlo_element element, int rank, const int64_t *dims,
                               bool is_splat);

/* Lets a constant whose data has this many elements keep other forms of them. */
void hlo_allow_forms(hlo_arena *arena, hlo_value *constant, int64_t count);

hloref_error *hlo_tuple_create(int count, hlo_value *const members[], hlo_value **out_tuple);
hlo_value *hlo_token(void);

bool hlo_tensor_is_row_major(const hlo_value *tensor);
/* Whether the caller's reference is the only way to reach row-major data that hloref allocated. */
bool hlo_tensor_is_unshared(const hlo_value *tensor);

static inline size_t hlo_tensor_bytes(const hlo_value *tensor)
{
    return (size_t)tensor->count * hlo_element_bytes(tensor->element);
}

/* The address of the element that is `index`-th in row-major order. For cold code. */
char *hlo_tensor_element(const hlo_value *tensor, int64_t index);

static inline hlo_value *hlo_value_retain(hlo_value *value)
{
    if (atomic_load_explicit(&value->references, memory_order_relaxed))
        atomic_fetch_add_explicit(&value->references, 1, memory_order_relaxed);
    return value;
}

/* Accepts NULL. */
void hlo_value_release(hlo_value *value);
/* Leaves NULL in each place. */
void hlo_values_release(hlo_value *values[], int count);

#endif
