#include "ops/linear/contraction.h"

void hlo_axes_clear(hlo_axes *axes)
{
    axes->rank = 0;
    axes->count = 1;
}

static bool continues(const hlo_axis *outer, const hlo_axis *inner)
{
    for (hlo_party party = 0; party < HLO_PARTY_COUNT; party++)
        if (outer->strides[party] != inner->strides[party] * inner->size)
            return false;
    return true;
}

void hlo_axes_add(hlo_axes *axes, hlo_axis axis)
{
    if (__builtin_mul_overflow(axes->count, axis.size, &axes->count))
        axes->count = INT64_MAX;
    if (axis.size == 1 || axes->count == 0 || axes->count == INT64_MAX)
        return;
    if (axes->rank && continues(&axes->items[axes->rank - 1], &axis))
        axis.size *= axes->items[--axes->rank].size;
    axes->items[axes->rank++] = axis;
}

int64_t hlo_axes_offset(const hlo_axes *axes, hlo_party party, int64_t index)
{
    int64_t offset = 0;
    for (int d = axes->rank - 1; d > 0; d--) {
        offset += index % axes->items[d].size * axes->items[d].strides[party];
        index /= axes->items[d].size;
    }
    return axes->rank ? offset + index * axes->items[0].strides[party] : 0;
}

void hlo_axes_offsets(const hlo_axes *axes, hlo_party party, int64_t first, int count,
                      int64_t *out_offsets)
{
    if (!axes->rank) {
        out_offsets[0] = 0;
        return;
    }
    const int last = axes->rank - 1;
    int64_t index[HLO_MAX_AXES], offset = hlo_axes_offset(axes, party, first);
    for (int d = last; d > 0; d--) {
        index[d] = first % axes->items[d].size;
        first /= axes->items[d].size;
    }
    index[0] = first;

    const int64_t stride = axes->items[last].strides[party];
    for (const int64_t *end = out_offsets + count; out_offsets < end;) {
        const int64_t run = hlo_lesser(axes->items[last].size - index[last], end - out_offsets);
#pragma GCC unroll 4
        for (int64_t i = 0; i < run; i++, offset += stride)
            *out_offsets++ = offset;
        index[last] += run;
        for (int d = last; d > 0 && index[d] == axes->items[d].size; d--) {
            offset += axes->items[d - 1].strides[party] - index[d] * axes->items[d].strides[party];
            index[d] = 0;
            index[d - 1]++;
        }
    }
}

void hlo_strip_offsets(const hlo_axes *axes, hlo_party party, int64_t first, int count, int lanes,
                       int64_t *out_offsets)
{
    hlo_axes_offsets(axes, party, first, count, out_offsets);
    for (int i = count; i & (lanes - 1); i++)
        out_offsets[i] = out_offsets[i - 1];
}

double hlo_contraction_work(const hlo_contraction *contraction)
{
    return (double)contraction->batch.count * (double)contraction->depth.count *
           (double)contraction->lines[HLO_LHS].count * (double)contraction->lines[HLO_RHS].count;
}
