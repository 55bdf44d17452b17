/* Brings tensors into the arrangement that a loop wants. Each function that takes `tensor` by
 * address replaces it and releases the old one; on failure it leaves it as it was. */
#ifndef HLO_OPS_REDUCE_ARRANGE_H
#define HLO_OPS_REDUCE_ARRANGE_H

#include "base/integers.h"
#include "exec/execute.h"

/* As hlo_tensor_view. */
hloref_error *hlo_restride(hlo_value **tensor, int64_t offset, int rank, const int64_t *dims,
                           const int64_t *strides);
/* A view in which dimension `from` has become dimension `to`. */
hloref_error *hlo_move_dimension(hlo_value **tensor, int from, int to);
/* A view in which the dimensions that have a bit in `leading` come first, in their order. */
hloref_error *hlo_lead_with(hlo_value **tensor, uint32_t leading);
/* A view of `count` steps along the first dimension. */
hloref_error *hlo_take_steps(hlo_value **tensor, int64_t first, int64_t count);
/* A view in which one dimension, which is not empty, runs backwards. */
hloref_error *hlo_flip(hlo_value **tensor, int dimension);

hloref_error *hlo_make_row_major(hlo_heap *heap, hlo_value **tensor);
hloref_error *hlo_promote(const hloref_context *context, hlo_value **tensor, hlo_element element);

/* Runs a chain of steps of one operand each on contiguous elements, on this thread. Only `from`
 * needs room for a kernel's padding. */
void hlo_map_padded(const hloref_context *context, const hlo_tile_program *program,
                    const void *from, void *to, int64_t count);
/* Sets every element of a row-major tensor to a scalar of its type. */
void hlo_fill(hlo_value *tensor, const hlo_value *scalar);

/* to[i] = from[places[i]], and the reverse, on elements of `bytes` bytes. */
void hlo_pick(void *to, const void *from, const int64_t *places, int64_t count, size_t bytes);
void hlo_put(void *to, const void *from, const int64_t *places, int64_t count, size_t bytes);

#endif
