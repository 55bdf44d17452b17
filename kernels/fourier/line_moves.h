/* Moves between the lines of a tensor and the planes of a block. */
#ifndef HLO_KERNELS_FOURIER_LINE_MOVES_H
#define HLO_KERNELS_FOURIER_LINE_MOVES_H

#include "kernels/fourier/fourier.h"
#include "kernels/matmul/strips.h"

V_INLINE double load_real(const void *data, int64_t at, bool is_f64)
{
    return is_f64 ? ((const double *)data)[at] : ((const float *)data)[at];
}

V_INLINE vf64 load_reals(const void *data, int64_t at, bool is_f64)
{
    return is_f64 ? v_load_f64((const double *)data + at)
                  : v_load_f32_as_f64((const float *)data + at);
}

/* The reciprocal's error is far below what f32 resolves. */
V_INLINE vf64 finish(vf64 x, double divisor, bool is_f64)
{
    if (!is_f64)
        x *= 1 / divisor;
    else if (divisor != 1)
        x /= divisor;
    /* NOLINTNEXTLINE(misc-redundant-expression) */
    return v_select_f64(x == x, x, v_splat_f64(NAN));
}

V_INLINE void store_real(void *data, int64_t at, double x, double divisor, bool is_f64)
{
    x = finish(v_splat_f64(x), divisor, is_f64)[0];
    if (is_f64)
        ((double *)data)[at] = x;
    else
        ((float *)data)[at] = (float)x;
}

V_INLINE void store_reals(void *data, int64_t at, vf64 x, double divisor, bool is_f64)
{
    x = finish(x, divisor, is_f64);
    if (is_f64)
        v_store_f64((double *)data + at, x);
    else
        v_store_f64_as_f32((float *)data + at, x);
}

/* How many elements of each line can move as squares of vectors, which are transposed. */
V_INLINE int64_t square_length(const hlo_fourier_lines *lines, int width)
{
    const bool fits = lines->is_complex && lines->element_step == 2 && width == WIDE_LANES;
    return fits ? lines->length - lines->length % (WIDE_LANES / 2) : 0;
}

V_INLINE bool has_vector_rows(const hlo_fourier_lines *lines, int width)
{
    return lines->is_complex && lines->line_step == 2 && width == WIDE_LANES;
}

V_INLINE void load_typed(hlo_planes to, hlo_fourier_lines from, int width, bool is_f64)
{
    int64_t i = 0;
    for (const int64_t end = square_length(&from, width); i < end; i += WIDE_LANES / 2) {
        vf64 square[WIDE_LANES];
        UNROLLED
        for (int j = 0; j < WIDE_LANES; j++)
            square[j] = load_reals(from.data, j * from.line_step + 2 * i, is_f64);
        v_transpose(square, sizeof(double));
        UNROLLED
        for (int k = 0; k < WIDE_LANES; k++)
            v_store_f64((k % 2 ? to.im : to.re) + (i + k / 2) * WIDE_LANES, square[k]);
    }
    for (; has_vector_rows(&from, width) && i < from.length; i++) {
        const int64_t at = i * from.element_step;
        const vc128 row = v_split_c128(load_reals(from.data, at, is_f64),
                                       load_reals(from.data, at + WIDE_LANES, is_f64));
        v_store_f64(to.re + i * WIDE_LANES, row.re);
        v_store_f64(to.im + i * WIDE_LANES, row.im);
    }
    for (; i < from.length; i++) {
        for (int j = 0; j < width; j++) {
            const int64_t at = i * from.element_step + j * from.line_step;
            to.re[i * width + j] = load_real(from.data, at, is_f64);
            to.im[i * width + j] = from.is_complex ? load_real(from.data, at + 1, is_f64) : 0;
        }
    }
}

V_INLINE void store_typed(hlo_fourier_lines to, hlo_planes from, int width, double divisor,
                          bool is_f64)
{
    int64_t i = 0;
    for (const int64_t end = square_length(&to, width); i < end; i += WIDE_LANES / 2) {
        vf64 square[WIDE_LANES];
        UNROLLED
        for (int k = 0; k < WIDE_LANES; k++)
            square[k] = v_load_f64((k % 2 ? from.im : from.re) + (i + k / 2) * WIDE_LANES);
        v_transpose(square, sizeof(double));
        UNROLLED
        for (int j = 0; j < WIDE_LANES; j++)
            store_reals(to.data, j * to.line_step + 2 * i, square[j], divisor, is_f64);
    }
    for (; has_vector_rows(&to, width) && i < to.length; i++) {
        const int64_t at = i * to.element_step;
        vf64 row[2];
        v_store_c128(row, (vc128){v_load_f64(from.re + i * WIDE_LANES),
                                  v_load_f64(from.im + i * WIDE_LANES)});
        store_reals(to.data, at, row[0], divisor, is_f64);
        store_reals(to.data, at + WIDE_LANES, row[1], divisor, is_f64);
    }
    for (; i < to.length; i++) {
        for (int j = 0; j < width; j++) {
            const int64_t at = i * to.element_step + j * to.line_step;
            store_real(to.data, at, from.re[i * width + j], divisor, is_f64);
            if (to.is_complex)
                store_real(to.data, at + 1, from.im[i * width + j], divisor, is_f64);
        }
    }
}

static void load_lines(hlo_planes to, const hlo_fourier_lines *from, int width)
{
    if (from->is_f64)
        load_typed(to, *from, width, true);
    else
        load_typed(to, *from, width, false);
}

static void store_lines(const hlo_fourier_lines *to, hlo_planes from, int width, double divisor)
{
    if (to->is_f64)
        store_typed(*to, from, width, divisor, true);
    else
        store_typed(*to, from, width, divisor, false);
}

#endif
