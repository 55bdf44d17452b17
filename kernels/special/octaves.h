/* The piecewise polynomials of the special functions in f64.
 *
 * A function of t >= 0 has 32 pieces to each octave of 1 + t, the first of them around t = 0. A row
 * holds the coefficients around its centre, lowest degree first and the first three in two parts.
 * Last comes a bound on the absolute error, which tools/octave_tables.py works out for the
 * evaluation below. It has 2^-96 of the value to spare. */
#ifndef HLO_KERNELS_SPECIAL_OCTAVES_H
#define HLO_KERNELS_SPECIAL_OCTAVES_H

#include "kernels/math/dd_rounding.h"
#include "kernels/math/table_rows.h"
#include "kernels/special/octave_tables.h"

typedef struct {
    vm_rows rows;
    vf64 offset; /* from the centre, exactly */
} octave_place;

/* Any t that is not from 0 to `last` still gets some row. */
V_INLINE octave_place find_octave(vf64 t, double last)
{
    enum { SHIFT = 52 - OCTAVE_STEP_BITS };
    const vu64 one = (vu64)vm_splat(1);
    const vu64 bits = (vu64)(1 + vm_at_most(vm_splat(last), v_abs_f64(t)));
    const vu64 row = (bits - (one - (UINT64_C(1) << (SHIFT - 1)))) >> SHIFT;
    return (octave_place){vm_rows_at(row * OCTAVE_COLUMNS), t - ((vf64)((row << SHIFT) + one) - 1)};
}

/* `r` is the offset. Its low part counts only if `is_doubled`. */
V_INLINE dd_estimate evaluate_octave(const double *table, const vm_rows *rows, vdd r,
                                     bool is_doubled)
{
    const vdd end = vm_load_pair(table + OCTAVE_COLUMNS - 2, rows);
    vdd sum = {end.high, vm_splat(-0.0)};
#pragma GCC unroll 8
    for (int column = OCTAVE_COLUMNS - 4; column >= 2 * OCTAVE_DOUBLED; column -= 2) {
        const vdd two = vm_load_pair(table + column, rows);
        sum.high = v_fma_f64(v_fma_f64(sum.high, r.high, two.low), r.high, two.high);
    }
#pragma GCC unroll 8
    for (int degree = OCTAVE_DOUBLED - 1; degree >= 0; degree--) {
        const vdd coefficient = vm_load_pair(table + 2 * degree, rows);
        const vdd head = dd_ordered_fma(sum.high, r.high, coefficient.high);
        vf64 low = head.low + coefficient.low;
        if (is_doubled)
            low = v_fma_f64(sum.high, r.low, low);
        sum =
            (vdd){head.high, degree == OCTAVE_DOUBLED - 1 ? low : v_fma_f64(sum.low, r.high, low)};
    }
    return (dd_estimate){sum, end.low};
}

V_INLINE dd_estimate octaves_of_f64(const double *table, double last, vf64 t)
{
    const octave_place place = find_octave(t, last);
    return evaluate_octave(table, &place.rows, dd_from(place.offset), false);
}

V_INLINE dd_estimate octaves_of_dd(const double *table, double last, vdd t)
{
    const octave_place place = find_octave(t.high, last);
    return evaluate_octave(table, &place.rows, dd_ordered_sum(place.offset, t.low), true);
}

#define OCTAVES(name, t) \
    octaves_of_f64((const double *)hlo_##name##_octaves, name##_octaves_last, t)
#define DD_OCTAVES(name, t) \
    octaves_of_dd((const double *)hlo_##name##_octaves, name##_octaves_last, t)

/* These multiply the value of a piece by a factor that is good to 2^-99. */

V_INLINE dd_estimate piece_times_f64(dd_estimate piece, vf64 factor)
{
    return (dd_estimate){dd_multiply_f64(piece.value, factor), piece.error * factor};
}

V_INLINE dd_estimate piece_times(dd_estimate piece, vdd factor)
{
    return (dd_estimate){dd_multiply(piece.value, factor), piece.error * v_abs_f64(factor.high)};
}

#endif
