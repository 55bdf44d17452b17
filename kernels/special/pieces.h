/* Piecewise polynomials, and polynomials in double-double arithmetic.
 *
 * A table has 16 rows, one for each piece: the coefficients around the piece's centre, lowest
 * degree first, then the low parts of the first few if the table is for double-double. */
#ifndef HLO_KERNELS_SPECIAL_PIECES_H
#define HLO_KERNELS_SPECIAL_PIECES_H

#include "kernels/math/double_double.h"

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

/* The polynomial in r whose coefficients are the columns from `first` up to `end`. */
V_INLINE vf64 horner_of_columns(const double *rows, int width, vu64 index, vf64 r, int first,
                                int end)
{
    vf64 sum = table_column(rows, width, index, end - 1);
#pragma GCC unroll 32
    for (int column = end - 2; column >= first; column--)
        sum = v_fma_f64(sum, r, table_column(rows, width, index, column));
    return sum;
}

V_INLINE vf64 piecewise(const double *rows, int width, piece where, vf64 x)
{
    return horner_of_columns(rows, width, where.index, x - where.centre, 0, width);
}

/* The first `doubled` steps from the end are in double-double, so the rounding error is about
 * 2^-52 of the term of that degree. */
V_INLINE vdd dd_piecewise(const double *rows, int width, int doubled, piece where, vdd x)
{
    const int count = width - doubled;
    const vdd r = dd_add_f64(x, -where.centre);
    vdd sum = dd_from(horner_of_columns(rows, width, where.index, r.high, doubled, count));
#pragma GCC unroll 8
    for (int column = doubled - 1; column >= 0; column--)
        sum = dd_add(dd_multiply(sum, r),
                     (vdd){table_column(rows, width, where.index, column),
                           table_column(rows, width, where.index, count + column)});
    return sum;
}

V_INLINE vdd dd_horner(vdd x, const double *highs, int count, const double *lows, int doubled)
{
    vdd sum = dd_from(vm_horner(x.high, highs + doubled, count - doubled, 1));
    for (int i = doubled - 1; i >= 0; i--)
        sum = dd_add(dd_multiply(sum, x), (vdd){vm_splat(highs[i]), vm_splat(lows[i])});
    return sum;
}

#define PIECEWISE(table, where, x) piecewise((const double *)table, VM_COUNT(table[0]), where, x)
#define DD_PIECEWISE(table, doubled, where, x) \
    dd_piecewise((const double *)table, VM_COUNT(table[0]), doubled, where, x)
#define DD_POLYNOMIAL(x, highs, lows) dd_horner(x, highs, VM_COUNT(highs), lows, VM_COUNT(lows))

#endif
