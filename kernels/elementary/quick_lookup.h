/* Look-ups in the first pass's tables, which have 32 rows of 2, 4 or 8 f32. Each table is stored
 * twice: AVX-512 keeps a column in two registers, and the others load whole rows. */
#ifndef HLO_KERNELS_ELEMENTARY_QUICK_LOOKUP_H
#define HLO_KERNELS_ELEMENTARY_QUICK_LOOKUP_H

#include "kernels/elementary/lanes_f32.h"

#if defined(HLO_AVX2)
/* Loads cost less than the shuffles that would extract the lanes, so the offsets go by memory.
 * Gathers, and permutes across the halves of a register, are slower still on AMD's CPUs. */
V_INLINE void find_rows(const char *out_rows[8], const float *rows, int width, vu32 index)
{
    volatile union {
        vu32 all;
        uint32_t lanes[8];
    } offsets = {index % QUICK_TABLE_SIZE};
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        out_rows[i] = (const char *)rows + (size_t)offsets.lanes[i] * width * sizeof(float);
}

V_INLINE vf32 splat_pair(const char *row)
{
    double pair;
    memcpy(&pair, row, sizeof pair);
    return (vf32)_mm256_set1_pd(pair);
}

V_INLINE void load_two_columns(vf32 out[2], const char *const rows[8])
{
    vf32 pairs[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const char *const *at = rows + 2 * i;
        pairs[i] =
            _mm256_blend_ps(_mm256_blend_ps(splat_pair(at[0]), splat_pair(at[1]), 0xCC),
                            _mm256_blend_ps(splat_pair(at[4]), splat_pair(at[5]), 0xCC), 0xF0);
    }
    out[0] = _mm256_shuffle_ps(pairs[0], pairs[1], 0x88);
    out[1] = _mm256_shuffle_ps(pairs[0], pairs[1], 0xDD);
}

V_INLINE void load_four_columns(vf32 out[4], const char *const rows[8], int first)
{
    vf32 parts[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        parts[i] =
            _mm256_loadu2_m128((const float *)rows[i + 4] + first, (const float *)rows[i] + first);
    const vf32 left[2] = {_mm256_unpacklo_ps(parts[0], parts[1]),
                          _mm256_unpacklo_ps(parts[2], parts[3])};
    const vf32 right[2] = {_mm256_unpackhi_ps(parts[0], parts[1]),
                           _mm256_unpackhi_ps(parts[2], parts[3])};
    out[0] = _mm256_shuffle_ps(left[0], left[1], 0x44);
    out[1] = _mm256_shuffle_ps(left[0], left[1], 0xEE);
    out[2] = _mm256_shuffle_ps(right[0], right[1], 0x44);
    out[3] = _mm256_shuffle_ps(right[0], right[1], 0xEE);
}
#endif

V_INLINE void look_up_row(vf32 out[], const float *rows, const float *columns, int width,
                          vu32 index)
{
#if defined(HLO_AVX512)
    (void)rows;
#pragma GCC unroll 8
    for (int k = 0; k < width; k++, columns += QUICK_TABLE_SIZE)
        out[k] =
            _mm512_permutex2var_ps(v_load_f32(columns), (__m512i)index, v_load_f32(columns + 16));
#elif defined(HLO_AVX2)
    (void)columns;
    const char *found[8];
    find_rows(found, rows, width, index);
    if (width == 2)
        load_two_columns(out, found);
#pragma GCC unroll 2
    for (int k = 0; k + 4 <= width; k += 4)
        load_four_columns(out + k, found, k);
#else
    (void)columns;
    const vu32 at = index % QUICK_TABLE_SIZE * (uint32_t)width;
#pragma GCC unroll 8
    for (int k = 0; k < width; k++)
        out[k] = (vf32){rows[at[0] + k], rows[at[1] + k], rows[at[2] + k], rows[at[3] + k]};
#endif
}

/* Declares the array `row`, and fills it with rows[index % 32]. `columns` is their transpose. */
#define QUICK_ROW(row, rows, columns, index) \
    vf32 row[VM_COUNT(columns)];             \
    look_up_row(row, (const float *)(rows), (const float *)(columns), VM_COUNT(row), index)

#endif
