/* The natural logarithm in double-double.
 *
 * The method is that of log_core.h, with 256 intervals, so that |r| < 2^-8.54. Operands must be
 * positive, finite and normal; others give an arbitrary result. */
#ifndef HLO_KERNELS_MATH_DD_LOG_H
#define HLO_KERNELS_MATH_DD_LOG_H

#include "kernels/math/dd_rounding.h"
#include "kernels/math/dd_tables.h"
#include "kernels/math/log_core.h"
#include "kernels/math/table_rows.h"

/* No estimate here has a larger error than these: one relative, and one absolute. */
#define DD_LOG_ERROR 0x1p-69
#define DD_LOG_ABSOLUTE_ERROR 0x1p-77

typedef struct {
    vf64 exponent;   /* e */
    vf64 inverse;    /* c */
    vdd entry;       /* -log(c) */
    vf64 rest;       /* r */
    vf64 correction; /* a further term of the logarithm, under 2^-52 r */
} dd_log_reduction;

V_INLINE dd_log_reduction dd_log_reduce(vf64 x)
{
    const vu64 offset = (vu64)x - (vu64)vm_splat(dd_log_start);
    const vu64 index = (offset >> 44) % DD_TABLE_SIZE;
    const vm_rows rows = vm_rows_at(index + index + index);
    const double *table = (const double *)hlo_log_rows;
    const vf64 inverse = vm_load_pair(table, &rows).high;
    return (dd_log_reduction){vm_log_exponent(offset), inverse, vm_load_pair(table + 1, &rows),
                              v_fma_f64(vm_log_significand(x, offset), inverse, vm_splat(-1)),
                              vm_splat(-0.0)};
}

/* For subnormal operands as well. */
V_INLINE dd_log_reduction dd_log_reduce_subnormal(vf64 x)
{
    const vi64 subnormal = x < 0x1p-1022;
    dd_log_reduction reduced = dd_log_reduce(v_select_f64(subnormal, x * 0x1p52, x));
    reduced.exponent -= (vf64)(subnormal & (vi64)vm_splat(52));
    return reduced;
}

/* For a normalised x. Its low part rounds only where c is not 1, and there by under 2^-95 of the
 * logarithm. */
V_INLINE dd_log_reduction dd_log_reduce_dd(vdd x)
{
    dd_log_reduction reduced = dd_log_reduce(x.high);
    const vdd r =
        dd_ordered_sum(reduced.rest, vm_scale(x.low, -reduced.exponent) * reduced.inverse);
    reduced.rest = r.high;
    reduced.correction = v_fma_f64(r.low, v_fma_f64(r.high, r.high, -r.high), r.low);
    return reduced;
}

/* The logarithm of what was reduced, not normalised.
 *
 * The high parts of e log 2 - log(c) are multiples of 2^-42, so their sum is exact, and so is its
 * sum with r. The cubic term has 2 u of error from the cube, 1.4 u from the polynomial, u from the
 * last sum and u for the test; 8 u are claimed, which also covers the rest of the correction. All
 * else is six roundings of the low parts: under 2^-83, and under 2^-83 of the result. */
V_INLINE dd_estimate dd_log_unnormalized(dd_log_reduction reduced)
{
    const vf64 r = reduced.rest, cube = r * r * r;
    const vf64 base = v_fma_f64(reduced.exponent, vm_splat(dd_ln2_split[0]), reduced.entry.high);
    const vf64 base_low = v_fma_f64(reduced.exponent, vm_splat(dd_ln2_split[1]), reduced.entry.low);
    const vdd linear = dd_ordered_sum(base, r);
    const vdd head = dd_ordered_fma(r * -0.5, r, linear.high);
    const vf64 lows = (base_low + reduced.correction + linear.low) + head.low;
    const vf64 small = vm_at_most(v_abs_f64(head.high), vm_splat(1)) * 0x1p-83;
    return (dd_estimate){{head.high, v_fma_f64(cube, VM_POLYNOMIAL(r, dd_log_terms), lows)},
                         v_fma_f64(v_abs_f64(cube), vm_splat(0x1p-50 / 3), small)};
}

V_INLINE dd_estimate dd_log_reduced(dd_log_reduction reduced)
{
    const dd_estimate log = dd_log_unnormalized(reduced);
    return (dd_estimate){dd_normalize(log.value), log.error};
}

/* x must be normalised. log(1 + x) is dd_log(dd_sum(1, x)). */
V_INLINE dd_estimate dd_log(vdd x)
{
    return dd_log_reduced(dd_log_reduce_dd(x));
}

#endif
