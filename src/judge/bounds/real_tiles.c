#include "judge/bounds/real_tiles.h"

void hlo_read_reals(const hlo_reader *reader, hlo_element element, int64_t first, int count,
                    hlo_real_tile out_reals)
{
    hlo_real_tile spare;
    const char *stored = hlo_reader_find(reader, first, count);
    if (!stored) {
        hlo_reader_copy(reader, first, count, spare);
        stored = (const char *)spare;
    }
    const hlo_element part = hlo_element_part(element);
    const size_t total = (size_t)count * (size_t)hlo_part_count(element);
    const size_t bytes = hlo_element_bytes(part);
    if (part == HLO_F64) {
        memcpy(out_reals, stored, total * bytes);
    } else if (part == HLO_F32) {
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
static inline __attribute__((always_inline)) uint64_t
largest_bits(const char *stored, size_t count, size_t bytes, uint64_t infinity, uint64_t largest)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, stored + i * bytes, bytes);
        bits &= (UINT64_C(1) << (8 * bytes - 1)) - 1;
        if (__builtin_expect(bits > largest, false) && bits < infinity)
            largest = bits;
    }
    return largest;
}

double hlo_largest_magnitude(const hlo_value *tensor)
{
    const hlo_element part = hlo_element_part(tensor->element);
    const size_t bytes = hlo_element_bytes(part);
    if (bytes == 1)
        return hlo_largest_float(part);
    char number[sizeof(double)];
    hlo_store_float(part, number, INFINITY);
    const uint64_t infinity = hlo_load_bits(part, number);
    hlo_tile_source source;
    const int64_t total = read_as_stored(tensor, &source.reader);
    uint64_t largest = 0;
    for (int64_t first = 0; first < total; first += HLO_COMPARED_TILE) {
        hlo_tile_read(&source, first, hlo_tile_length(first, total));
        const size_t count =
            (size_t)hlo_tile_length(first, total) * source.reader.element_bytes / bytes;
        largest = bytes == 2   ? largest_bits(source.tile, count, 2, infinity, largest)
                  : bytes == 4 ? largest_bits(source.tile, count, 4, infinity, largest)
                               : largest_bits(source.tile, count, 8, infinity, largest);
    }
    hlo_store_bits(part, number, largest);
    return hlo_load_float(part, number);
}
