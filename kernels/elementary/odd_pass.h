/* AVX2's first pass for an odd function that levels off at 1: x times a parabola from a long table.
 *
 * Loading a row for each lane costs as much as twenty other operations, however long the table is.
 * So there is one look-up, and the pieces are narrow enough to leave little else to do. They lie
 * around the multiples of 2^-8 up to 2, and of 2^-7 from there on. tools/odd_tables.py adds up the
 * errors of the fit and of each rounding for every row. They come to at most 2^-29.5 of the result.
 */
#ifndef HLO_KERNELS_ELEMENTARY_ODD_PASS_H
#define HLO_KERNELS_ELEMENTARY_ODD_PASS_H

#include "kernels/elementary/two_passes.h"

#if defined(HLO_AVX2)
/* A sum with this is rounded to the centre of a piece, and its bits count the pieces. */
#define ODD_SHIFT (0x1p16F - 2)

typedef float odd_row[4];

/* In bytes. Loads cost less than the shuffles that would extract the lanes. */
typedef union {
    vu32 all;
    volatile uint32_t lanes[V_LANES(float)];
} row_offsets;

/* A NaN gets the last row. */
V_INLINE vu32 find_odd_rows(vf32 x, float limit)
{
    const vf32 size = _mm256_min_ps(v_abs_f32(x), v_splat_f32(limit));
    return ((vu32)(size + ODD_SHIFT) - (vu32)v_splat_f32(ODD_SHIFT)) * (uint32_t)sizeof(odd_row);
}

V_INLINE void load_odd_columns(vf32 out[4], const odd_row *rows, const row_offsets *offsets)
{
    vf32 parts[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        parts[i] = _mm256_loadu2_m128((const float *)((const char *)rows + offsets->lanes[i + 4]),
                                      (const float *)((const char *)rows + offsets->lanes[i]));
    const vf32 left[2] = {_mm256_unpacklo_ps(parts[0], parts[1]),
                          _mm256_unpacklo_ps(parts[2], parts[3])};
    const vf32 right[2] = {_mm256_unpackhi_ps(parts[0], parts[1]),
                           _mm256_unpackhi_ps(parts[2], parts[3])};
    out[0] = _mm256_shuffle_ps(left[0], left[1], 0x44);
    out[1] = _mm256_shuffle_ps(left[0], left[1], 0xEE);
    out[2] = _mm256_shuffle_ps(right[0], right[1], 0x44);
    out[3] = _mm256_shuffle_ps(right[0], right[1], 0xEE);
}

/* The row gives the lower end of an interval, and the last 12 bits of its low part begin the f32
 * that is the width. The caller must rule out operands so tiny that the low part's underflow
 * matters. */
V_INLINE quick_result odd_result(vf32 x, const row_offsets *offsets, const odd_row *rows,
                                 float limit)
{
    const vf32 size = at_most_f32(v_abs_f32(x), v_splat_f32(limit));
    const vf32 r = size - ((size + ODD_SHIFT) - ODD_SHIFT);
    enum { HIGH, LOW, LINEAR, CURVE };
    vf32 c[4];
    load_odd_columns(c, rows, offsets);
    const vf32 low = size * v_fma_f32(v_fma_f32(c[CURVE], r, c[LINEAR]), r, c[LOW]);
    const vf32 width = (vf32)((vu32)c[LOW] << 20);
    const vf32 end = v_fma_f32(size, c[HIGH], low);
    quick_result result = quick_between(end, v_fma_f32(size, c[HIGH], v_fma_f32(size, width, low)));
    result.value = (vf32)((vi32)end | ((vi32)x & INT32_MIN));
    return result;
}

/* Finds all the rows first, so that no load waits for the store of its offset. */
V_INLINE void run_odd_pass(char *out, const char *in, size_t vectors, block_notes *notes,
                           quick_result (*quick)(vf32, const row_offsets *), float limit)
{
    row_offsets offsets[BLOCK_VECTORS];
    for (size_t i = 0; i < vectors + vectors % 2; i++) {
        notes->operands[0][i] = v_load_f32(in + i * V_BYTES);
        offsets[i].all = find_odd_rows(notes->operands[0][i], limit);
    }
    for (size_t i = 0; i < vectors; i += 2) {
        const quick_result even = quick(notes->operands[0][i], &offsets[i]);
        const quick_result odd = quick(notes->operands[0][i + 1], &offsets[i + 1]);
        keep_result(out, notes, i, even);
        keep_result(out, notes, i + 1, odd);
    }
}

#define ODD_TWO_PASS_F32(name, quick, limit, estimate, exact)                         \
    __attribute__((noinline)) VM_UNARY_F32(name##_full, estimate, exact)              \
        BLOCK_KERNEL(name, 1, run_odd_pass(out, first, vectors, notes, quick, limit), \
                     quick(x, &(row_offsets){find_odd_rows(x, limit)}))
#else
#define ODD_TWO_PASS_F32(name, quick, limit, estimate, exact) \
    TWO_PASS_UNARY_F32(name, quick, estimate, exact)
#endif

#endif
