/* The exponential function in double-double, at two accuracies.
 *
 * x = (k / 256) log 2 + r with k whole and |r| <= 2^-9.52, so that
 * exp(x) = 2^floor(k / 256) T exp(r), where T is a table entry. T is one f64, and its rounding is
 * made good in r. Operands need |x.high| <= VM_EXP_LIMIT and |x.low| <= 2^-41. NaN gives NaN. */
#ifndef HLO_KERNELS_MATH_DD_EXP_H
#define HLO_KERNELS_MATH_DD_EXP_H

#include "kernels/math/dd_rounding.h"
#include "kernels/math/dd_tables.h"
#include "kernels/math/exp_core.h"
#include "kernels/math/table_rows.h"

/* The relative errors of dd_exp_quickly and dd_exp_scaled. */
#define DD_QUICK_EXP_ERROR 0x1p-70
#define DD_EXP_ERROR 0x1p-80

/* Up to this size of x, exp(x) is normal. */
#define DD_EXP_NORMAL_LIMIT 708.0

typedef struct {
    vu64 steps;    /* k, in the low bits */
    vf64 exponent; /* k / 256 */
    vf64 entry;    /* T */
    vdd rest;      /* r, not normalised: low reaches 2^-40.8. Absolute error 2^-93. */
} dd_exp_reduction;

/* The high part of r is exact: a multiple of 2^-62 that is under 2^-9. */
V_INLINE dd_exp_reduction dd_exp_reduce(vdd x)
{
    const double shift = VM_INTEGER_SHIFT / DD_TABLE_SIZE;
    const vf64 shifted = v_fma_f64(x.high, vm_splat(vm_log2_e[0]), vm_splat(shift));
    const vf64 exponent = shifted - shift;
    const vdd row = VM_PAIR(hlo_exp_rows, (vu64)shifted);
    return (dd_exp_reduction){(vu64)shifted,
                              exponent,
                              row.high,
                              {v_fma_f64(exponent, vm_splat(-vm_ln2[0]), x.high),
                               v_fma_f64(exponent, vm_splat(-vm_ln2[1]), row.low + x.low)}};
}

/* An operand for the above, at no cost. */
V_INLINE vdd dd_exp_operand(vf64 x)
{
    return (vdd){x, vm_splat(-0.0)};
}

/* x 2^floor(k / 256), for a normal x and a normal result. */
V_INLINE vf64 dd_exp_scale_normal(vf64 x, dd_exp_reduction reduced)
{
#if defined(HLO_AVX512)
    return vm_scale(x, reduced.exponent);
#else
    return (vf64)((vu64)x + (reduced.steps / DD_TABLE_SIZE << 52));
#endif
}

/* entry exp(r), with a low part that reaches 2^-20 of it. In units of 2^-74, the error is 2.9 from
 * rounding r, 1 from its square, 2 from the polynomial, 1 from the curve, 2 from the low part, and
 * 2 for the test: 10.9 of the 16 that are claimed. */
V_INLINE vdd dd_exp_quickly(vf64 entry, vdd rest)
{
    const vf64 r = dd_round(rest);
    const vf64 curve = v_fma_f64(r * r, VM_POLYNOMIAL(r, dd_exp_terms), rest.low);
    const vdd head = dd_ordered_fma(entry, rest.high, entry);
    return (vdd){head.high, v_fma_f64(entry, curve, head.low)};
}

/* exp(r) - 1, not normalised. With h = r.high, h + h^2 / 2 is exact to 2^-105. The cubic term is
 * under 2^-31.1 and has 5 u of error by the end, and r.low^2 / 2, which is left out, is under
 * 2^-82.6. That makes 2^-81.1; or, for an r.low of zero, 2^-71.3 of the result. */
V_INLINE vdd dd_expm1_reduced(vdd r)
{
    const vf64 h = r.high;
    const vdd leading = dd_ordered_fma(h * 0.5, h, h);
    const vf64 rest = v_fma_f64(h * h * h, VM_POLYNOMIAL(h, dd_exp_cubic_terms), leading.low);
    return (vdd){leading.high, v_fma_f64(r.low, leading.high + rest, r.low) + rest};
}

/* significand 2^floor(exponent), which vm_scale evaluates. */
typedef struct {
    vdd significand;
    vf64 exponent;
} vm_scaled_dd;

/* exp(x), with the scaling left to the caller, who can thus multiply first. The significand is
 * normalised, and in [0.99, 2). */
V_INLINE vm_scaled_dd dd_exp_scaled(vdd x)
{
    const dd_exp_reduction reduced = dd_exp_reduce(x);
    const vdd excess = dd_expm1_reduced(reduced.rest);
    const vdd head = dd_ordered_fma(reduced.entry, excess.high, reduced.entry);
    return (vm_scaled_dd){dd_ordered_sum(head.high, v_fma_f64(reduced.entry, excess.low, head.low)),
                          reduced.exponent};
}

/* exp(x) for x in [-640, 709]. */
V_INLINE vdd dd_exp(vdd x)
{
    const vm_scaled_dd scaled = dd_exp_scaled(x);
    return dd_scale(scaled.significand, vm_power_of_floor(scaled.exponent));
}

/* exp(x), or of the limit that x passes. */
V_INLINE vm_scaled_dd dd_exp_limited(vdd x)
{
    const vdd limit = dd_from(v_copysign_f64(vm_splat(VM_EXP_LIMIT), x.high));
    return dd_exp_scaled(dd_select(v_abs_f64(x.high) >= VM_EXP_LIMIT, limit, x));
}

/* Rounds exp(x) where it is normal, for any x that has that absolute error. */
V_INLINE vm_rounded dd_decide_normal_exp(vdd x, vf64 error)
{
    const dd_exp_reduction reduced = dd_exp_reduce(x);
    const vm_rounded significand = dd_decide((dd_estimate){
        dd_exp_quickly(reduced.entry, reduced.rest), reduced.entry * (error + DD_QUICK_EXP_ERROR)});
    return (vm_rounded){dd_exp_scale_normal(significand.value, reduced),
                        significand.decided & (v_abs_f64(x.high) < DD_EXP_NORMAL_LIMIT)};
}

/* The same for all results, and more precisely. The error must be under 2^-40, unless x is past
 * the limit. */
V_INLINE vm_rounded dd_decide_exp(vdd x, vf64 error)
{
    const vm_scaled_dd power = dd_exp_limited(x);
    const vf64 relative = vm_at_most(error, vm_splat(0x1p-40)) + DD_EXP_ERROR;
    return dd_decide_scaled((dd_estimate){power.significand, power.significand.high * relative},
                            power.exponent);
}

#endif
