#include "judge/bounds/real_tiles.h"

static double half_as_double(const char *stored)
{
    uint16_t half;
    memcpy(&half, stored, sizeof half);
    if ((half & 0x7C00) == 0 || (half & 0x7C00) == 0x7C00)
        return hlo_load_float(HLO_F16, stored);
    const uint64_t bits = (uint64_t)(half >> 15) << 63 | ((half & 0x7FFF) + (UINT64_C(1008) << 10))
                                                             << 42;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void hlo_load_reals(hlo_element part, const char *stored, size_t total, hlo_real_tile out_reals)
{
    const size_t bytes = hlo_element_bytes(part);
    memset(out_reals + total, 0, HLO_NOISE_LANES * sizeof *out_reals);
    if (part == HLO_F64) {
        memcpy(out_reals, stored, total * bytes);
    } else if (part == HLO_F32) {
#pragma GCC unroll 4
        for (size_t i = 0; i < total; i++) {
            float single;
            memcpy(&single, stored + i * sizeof single, sizeof single);
            out_reals[i] = single;
        }
    } else if (part == HLO_BF16) {
        for (size_t i = 0; i < total; i++) {
            uint16_t half;
            float single;
            memcpy(&half, stored + i * sizeof half, sizeof half);
            memcpy(&single, &(uint32_t){(uint32_t)half << 16}, sizeof single);
            out_reals[i] = single;
        }
    } else if (part == HLO_F16) {
        for (size_t i = 0; i < total; i++)
            out_reals[i] = half_as_double(stored + i * bytes);
    } else if (hlo_element_is(part, HLO_FLOAT)) {
        for (size_t i = 0; i < total; i++)
            out_reals[i] = hlo_load_float(part, stored + i * bytes);
    } else {
        for (size_t i = 0; i < total; i++)
            out_reals[i] = hlo_element_is(part, HLO_SIGNED)
                               ? (double)hlo_load_integer(part, stored + i * bytes)
                               : (double)hlo_load_bits(part, stored + i * bytes);
    }
}

void hlo_read_reals(const hlo_reader *reader, hlo_element element, int64_t first, int count,
                    hlo_real_tile out_reals)
{
    const hlo_element part = hlo_element_part(element);
    const int parts = hlo_part_count(element);
    const char *stored = count > 1 ? hlo_reader_find_repeated(reader, first, count) : NULL;
    if (stored) {
        hlo_load_reals(part, stored, (size_t)parts, out_reals);
        const double repeated[2] = {out_reals[0], out_reals[parts - 1]};
        for (int i = 0; i < count * parts; i += 2)
            memcpy(out_reals + i, repeated, sizeof repeated);
        memset(out_reals + count * parts, 0, HLO_NOISE_LANES * sizeof *out_reals);
        return;
    }
    hlo_real_tile spare;
    if (!(stored = hlo_reader_find(reader, first, count))) {
        hlo_reader_copy(reader, first, count, spare);
        stored = (const char *)spare;
    }
    hlo_load_reals(part, stored, (size_t)count * (size_t)parts, out_reals);
}

/* Reads each stored element once, in the order of memory. Returns how many there are. */
static int64_t read_as_stored(const hlo_value *tensor, hlo_reader *out_reader)
{
    int64_t dims[HLO_MAX_RANK], strides[HLO_MAX_RANK], count = tensor->count != 0;
    int rank = 0;
    for (int d = 0; d < tensor->rank; d++) {
        if (!tensor->strides[d])
            continue;
        int at = rank++;
        for (; at > 0 && strides[at - 1] < tensor->strides[d]; at--) {
            dims[at] = dims[at - 1];
            strides[at] = strides[at - 1];
        }
        count *= dims[at] = tensor->dims[d];
        strides[at] = tensor->strides[d];
    }
    hlo_reader_init(out_reader, tensor->data, hlo_element_bytes(tensor->element), rank, dims,
                    strides);
    return count;
}

/* Magnitudes of IEEE floats order as their bits do. */
static inline __attribute__((always_inline)) void
widen_range(const char *stored, size_t count, size_t bytes, uint64_t infinity, uint64_t range[2])
{
    uint64_t least = range[0], span = range[1] >= least ? range[1] - least + 1 : 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, stored + i * bytes, bytes);
        bits &= (UINT64_C(1) << (8 * bytes - 1)) - 1;
        if (__builtin_expect(bits - least < span, true) || bits == 0 || bits >= infinity)
            continue;
        least = range[0] = bits < range[0] ? bits : range[0];
        range[1] = bits > range[1] ? bits : range[1];
        span = range[1] - least + 1;
    }
}

hlo_magnitudes hlo_magnitudes_of(const hlo_value *tensor)
{
    const hlo_element part = hlo_element_part(tensor->element);
    const size_t bytes = hlo_element_bytes(part);
    if (bytes == 1)
        return (hlo_magnitudes){0, hlo_largest_float(part)};
    char number[2][sizeof(double)];
    hlo_store_float(part, number[0], INFINITY);
    uint64_t infinity = 0;
    memcpy(&infinity, number[0], bytes);
    hlo_tile_source source;
    const int64_t total = read_as_stored(tensor, &source.reader);
    uint64_t range[2] = {infinity, 0};
    for (int64_t first = 0; first < total; first += HLO_COMPARED_TILE) {
        const int length = hlo_tile_length(first, total);
        const size_t count = (size_t)length * (size_t)hlo_part_count(tensor->element);
        hlo_tile_read(&source, first, length);
        if (bytes == 2)
            widen_range(source.tile, count, 2, infinity, range);
        else if (bytes == 4)
            widen_range(source.tile, count, 4, infinity, range);
        else
            widen_range(source.tile, count, 8, infinity, range);
    }
    for (int i = 0; i < 2; i++)
        memcpy(number[i], &range[i], bytes);
    return (hlo_magnitudes){hlo_load_float(part, number[0]), hlo_load_float(part, number[1])};
}
