/* Look-ups in the first pass's tables, which have QUICK_TABLE_SIZE rows of 2, 4 or 8 f32. Each
 * table is stored twice: x86 keeps a column in registers, and the others load whole rows. */
#ifndef HLO_KERNELS_ELEMENTARY_QUICK_LOOKUP_H
#define HLO_KERNELS_ELEMENTARY_QUICK_LOOKUP_H

#include "kernels/elementary/lanes_f32.h"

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
    (void)rows;
#pragma GCC unroll 8
    for (int k = 0; k < width; k++, columns += QUICK_TABLE_SIZE)
        out[k] = _mm256_permutevar8x32_ps(v_load_f32(columns), (__m256i)index);
#else
    (void)columns;
    const vu32 at = index % QUICK_TABLE_SIZE * (uint32_t)width;
#pragma GCC unroll 8
    for (int k = 0; k < width; k++)
        out[k] = (vf32){rows[at[0] + k], rows[at[1] + k], rows[at[2] + k], rows[at[3] + k]};
#endif
}

/* Declares the array `row`, and fills it with rows[index % QUICK_TABLE_SIZE]. `columns` is their
 * transpose. */
#define QUICK_ROW(row, rows, columns, index) \
    vf32 row[VM_COUNT(columns)];             \
    look_up_row(row, (const float *)(rows), (const float *)(columns), VM_COUNT(row), index)

#endif
