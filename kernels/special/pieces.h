/* Piecewise polynomials in plain f64, for the f32 kernels.
 *
 * A table has 16 rows, one for each piece: the coefficients around the piece's centre, lowest
 * degree first. */
#ifndef HLO_KERNELS_SPECIAL_PIECES_H
#define HLO_KERNELS_SPECIAL_PIECES_H

#include "kernels/math/lanes.h"

typedef struct {
    vu64 index; /* in the low four bits */
    vf64 centre;
} piece;

/* Pieces around the multiples of `step`, for x from 0 to under 15.5 steps. */
V_INLINE piece even_piece(vf64 x, double step)
{
    const vf64 shifted = v_fma_f64(x, vm_splat(1 / step), vm_splat(VM_INTEGER_SHIFT));
    return (piece){(vu64)shifted, (shifted - VM_INTEGER_SHIFT) * step};
}

/* Pieces that share their exponent and that many bits of the mantissa. */
V_INLINE piece leading_bits_piece(vf64 x, int bits)
{
    const uint64_t width = UINT64_C(1) << (52 - bits);
    return (piece){(vu64)x / width, (vf64)(((vu64)x & -width) | width / 2)};
}

/* Four pieces to each octave of x + offset, which must be in [2, 32). */
V_INLINE piece octave_piece(vf64 x, double offset)
{
    const piece where = leading_bits_piece(x + offset, 2);
    return (piece){where.index, where.centre - offset};
}

/* rows[index % 16][column], for a constant table and column. */
V_INLINE vf64 table_column(const double *rows, int width, vu64 index, int column)
{
#if defined(HLO_AVX512)
    /* The compiler folds these into two constants. */
    const double *top = rows + column, *bottom = top + 8 * width;
#define EIGHT_ROWS(at)                                                                \
    (vf64)                                                                            \
    {                                                                                 \
        at[0], at[width], at[2 * width], at[3 * width], at[4 * width], at[5 * width], \
            at[6 * width], at[7 * width]                                              \
    }
    return _mm512_permutex2var_pd(EIGHT_ROWS(top), (__m512i)index, EIGHT_ROWS(bottom));
#undef EIGHT_ROWS
#elif defined(HLO_AVX2)
    /* Two neighbouring columns share their loads, which is twice as quick as a gather. */
    const int first = (column | 1) < width ? column & ~1 : column - 1;
    const vu64 start = index % VM_TABLE_SIZE * (uint64_t)width;
    const double *at = rows + first;
    const __m256d even = _mm256_loadu2_m128d(at + start[2], at + start[0]);
    const __m256d odd = _mm256_loadu2_m128d(at + start[3], at + start[1]);
    return column == first ? _mm256_unpacklo_pd(even, odd) : _mm256_unpackhi_pd(even, odd);
#else
    const double *at = rows + column;
    return (vf64){at[index[0] % VM_TABLE_SIZE * width], at[index[1] % VM_TABLE_SIZE * width]};
#endif
}

V_INLINE vf64 piecewise(const double *rows, int width, piece where, vf64 x)
{
    const vf64 r = x - where.centre;
    vf64 sum = table_column(rows, width, where.index, width - 1);
#pragma GCC unroll 32
    for (int column = width - 2; column >= 0; column--)
        sum = v_fma_f64(sum, r, table_column(rows, width, where.index, column));
    return sum;
}

#define PIECEWISE(table, where, x) piecewise((const double *)table, VM_COUNT(table[0]), where, x)

#endif
