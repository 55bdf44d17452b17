#include "ops/reduce/arrange.h"

#include <stdalign.h>
#include <string.h>

#include "exec/map.h"
#include "tensor/layout.h"

static hloref_error *replace(hlo_value **tensor, hlo_value *replacement)
{
    hlo_value_release(*tensor);
    *tensor = replacement;
    return NULL;
}

hloref_error *hlo_restride(hlo_value **tensor, int64_t offset, int rank, const int64_t *dims,
                           const int64_t *strides)
{
    hlo_value *view;
    HLO_TRY(hlo_tensor_view(*tensor, offset, rank, dims, strides, &view));
    return replace(tensor, view);
}

static hloref_error *permute(hlo_value **tensor, const int *order)
{
    int64_t dims[HLO_MAX_RANK], strides[HLO_MAX_RANK];
    bool moves = false;
    for (int d = 0; d < (*tensor)->rank; d++) {
        dims[d] = (*tensor)->dims[order[d]];
        strides[d] = (*tensor)->strides[order[d]];
        moves |= order[d] != d;
    }
    return moves ? hlo_restride(tensor, 0, (*tensor)->rank, dims, strides) : NULL;
}

hloref_error *hlo_move_dimension(hlo_value **tensor, int from, int to)
{
    int order[HLO_MAX_RANK];
    for (int d = 0, other = 0; d < (*tensor)->rank; d++) {
        other += other == from;
        order[d] = d == to ? from : other++;
    }
    return permute(tensor, order);
}

hloref_error *hlo_lead_with(hlo_value **tensor, uint32_t leading)
{
    int order[HLO_MAX_RANK] = {0}, first = 0, second = __builtin_popcount(leading);
    for (int d = 0; d < (*tensor)->rank; d++)
        order[leading >> d & 1 ? first++ : second++] = d;
    return permute(tensor, order);
}

hloref_error *hlo_take_steps(hlo_value **tensor, int64_t first, int64_t count)
{
    const hlo_value *whole = *tensor;
    int64_t dims[HLO_MAX_RANK];
    memcpy(dims, whole->dims, (size_t)whole->rank * sizeof *dims);
    dims[0] = count;
    return hlo_restride(tensor, first * whole->strides[0], whole->rank, dims, whole->strides);
}

hloref_error *hlo_flip(hlo_value **tensor, int dimension)
{
    const hlo_value *whole = *tensor;
    int64_t strides[HLO_MAX_RANK];
    memcpy(strides, whole->strides, (size_t)whole->rank * sizeof *strides);
    strides[dimension] = -whole->strides[dimension];
    return hlo_restride(tensor, (whole->dims[dimension] - 1) * whole->strides[dimension],
                        whole->rank, whole->dims, strides);
}

hloref_error *hlo_make_row_major(hlo_heap *heap, hlo_value **tensor)
{
    hlo_value *packed;
    HLO_TRY(hlo_tensor_row_major(heap, *tensor, &packed));
    return replace(tensor, packed);
}

hloref_error *hlo_promote(const hloref_context *context, hlo_value **tensor, hlo_element element)
{
    if ((*tensor)->element == element)
        return NULL;
    hlo_value *converted;
    HLO_TRY(hlo_tensor_convert(context, *tensor, element, &converted));
    return replace(tensor, converted);
}

void hlo_map_padded(const hloref_context *context, const hlo_tile_program *program,
                    const void *from, void *to, int64_t count)
{
    enum { TILE = 256, MOST_PLACES = 4 }; /* a chain needs only two temporaries */
    alignas(64) char scratch[MOST_PLACES - 1][TILE * 16];
    const size_t from_bytes = program->element_bytes[0], to_bytes = program->element_bytes[1];
    for (size_t first = 0; first < (size_t)count; first += TILE) {
        const size_t size = (size_t)hlo_lesser(TILE, count - (int64_t)first);
        char *out = (char *)to + first * to_bytes;
        const bool is_ragged = size % HLO_KERNEL_PADDING;
        hlo_tile_program_run(program, &context->kernels,
                             (void *[MOST_PLACES]){(char *)from + first * from_bytes,
                                                   is_ragged ? scratch[0] : out, scratch[1],
                                                   scratch[2]},
                             size);
        if (is_ragged)
            memcpy(out, scratch[0], size * to_bytes);
    }
}

void hlo_fill(hlo_value *tensor, const hlo_value *scalar)
{
    const size_t bytes = hlo_element_bytes(tensor->element);
    hlo_copy_strided(tensor->data, (int64_t)bytes, scalar->data, 0, tensor->count, bytes);
}

/* Always inlined with constant `bytes` and `picks`, so that each memcpy becomes one move. */
static inline __attribute__((always_inline)) void move_sized(char *to, const char *from,
                                                             const int64_t *places, int64_t count,
                                                             int64_t bytes, bool picks)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + (picks ? i : places[i]) * bytes, from + (picks ? places[i] : i) * bytes,
               (size_t)bytes);
}

static inline __attribute__((always_inline)) void
move(void *to, const void *from, const int64_t *places, int64_t count, size_t bytes, bool picks)
{
    if (bytes == 4)
        move_sized(to, from, places, count, 4, picks);
    else if (bytes == 8)
        move_sized(to, from, places, count, 8, picks);
    else if (bytes == 2)
        move_sized(to, from, places, count, 2, picks);
    else if (bytes == 1)
        move_sized(to, from, places, count, 1, picks);
    else
        move_sized(to, from, places, count, 16, picks);
}

void hlo_pick(void *to, const void *from, const int64_t *places, int64_t count, size_t bytes)
{
    move(to, from, places, count, bytes, true);
}

void hlo_put(void *to, const void *from, const int64_t *places, int64_t count, size_t bytes)
{
    move(to, from, places, count, bytes, false);
}
