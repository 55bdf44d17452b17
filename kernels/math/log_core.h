/* The natural logarithm, at two accuracies.
 *
 * x = 2^e m with m in [0.703, 1.407). The leading bits of m choose a short c near 1 / m, so that
 * r = c m - 1 is exact and under 0.035, and log(x) = e log 2 - log(c) + log(1 + r). Around 1, c is
 * 1, so the relative error holds there too.
 * Operands must be positive, finite and normal; others give an arbitrary result. */
#ifndef HLO_KERNELS_MATH_LOG_CORE_H
#define HLO_KERNELS_MATH_LOG_CORE_H

#include "kernels/math/double_double.h"
#include "kernels/math/math_tables.h"

typedef struct {
    vu64 index;    /* of c, in the low bits */
    vf64 exponent; /* e */
    vf64 inverse;  /* c */
    vf64 rest;     /* r */
} vm_log_reduction;

/* These two give m and e. The offset is x minus the least m, as bit patterns. */

V_INLINE vf64 vm_log_significand(vf64 x, vu64 offset)
{
    return (vf64)((vu64)x - (offset & UINT64_C(0xfff) << 52));
}

V_INLINE vf64 vm_log_exponent(vu64 offset)
{
#if defined(HLO_AVX512) || defined(HLO_NEON)
    return __builtin_convertvector((vi64)offset >> 52, vf64);
#else
    const vf64 bias = vm_splat(0x1p52 + 0x800);
    return (vf64)(offset >> 52 ^ (vu64)bias) - bias;
#endif
}

V_INLINE vm_log_reduction vm_log_reduce(vf64 x)
{
    const vu64 offset = (vu64)x - (vu64)vm_splat(vm_log_start);
    const vf64 significand = vm_log_significand(x, offset);
    const vf64 exponent = vm_log_exponent(offset);
    const vu64 index = offset >> 48;
    const vf64 inverse = vm_lookup(vm_log_inverse, index);
    const vf64 rest = v_fma_f64(significand, inverse, vm_splat(-1));
    return (vm_log_reduction){index, exponent, inverse, rest};
}

/* As vm_log_reduce, for subnormal operands as well. */
V_INLINE vm_log_reduction vm_log_reduce_subnormal(vf64 x)
{
    const vi64 subnormal = x < 0x1p-1022;
    vm_log_reduction reduced = vm_log_reduce(v_select_f64(subnormal, x * 0x1p52, x));
    reduced.exponent -= (vf64)(subnormal & (vi64)vm_splat(52));
    return reduced;
}

/* e log 2 - log(c). The high part is exact, and the low part reaches 2^-28. */
V_INLINE vdd vm_log_base(vm_log_reduction reduced)
{
    return (vdd){v_fma_f64(reduced.exponent, vm_splat(vm_ln2_split[0]),
                           vm_lookup(vm_log_high, reduced.index)),
                 v_fma_f64(reduced.exponent, vm_splat(vm_ln2_split[1]),
                           vm_lookup(vm_log_low, reduced.index))};
}

/* Relative error 2^-50.5. */
V_INLINE vf64 vm_log(vf64 x)
{
    const vm_log_reduction reduced = vm_log_reduce(x);
    const vf64 r = reduced.rest;
    const vf64 base =
        v_fma_f64(reduced.exponent, vm_splat(vm_ln2[0]), vm_lookup(vm_log_rounded, reduced.index));
    return v_fma_f64(r * r, VM_POLYNOMIAL_IN_PAIRS(r, vm_log1p_terms), base + r);
}

/* The logarithm of what was reduced, plus a `correction` under 2^-50 of it. */
V_INLINE vdd dd_log_reduced(vm_log_reduction reduced, vf64 correction)
{
    /* log(1 + r) = r + r^2 factor, where factor = -1/2 + r/3 + r^2 Q(r). */
    const vf64 r = reduced.rest;
    const vdd square = dd_product(r, r);
    vdd factor = dd_ordered_fma(r, vm_splat(vm_third[0]), vm_splat(-0.5));
    factor.low = v_fma_f64(square.high, VM_POLYNOMIAL_IN_PAIRS(r, vm_log1p_dd_terms),
                           v_fma_f64(r, vm_splat(vm_third[1]), factor.low));

    const vdd base = vm_log_base(reduced);
    const vdd linear = dd_ordered_sum(base.high, r);
    const vdd head = dd_ordered_fma(square.high, factor.high, linear.high);
    const vf64 tail =
        v_fma_f64(square.low, factor.high, (base.low + correction + linear.low) + head.low);
    return dd_ordered_sum(head.high, v_fma_f64(square.high, factor.low, tail));
}

/* Relative error 2^-66. */
V_INLINE vdd dd_log_of_f64(vf64 x)
{
    return dd_log_reduced(vm_log_reduce(x), vm_splat(-0.0));
}

/* Reduces a normalised x, and gives the part of its logarithm that r has no room for. */
V_INLINE vm_log_reduction vm_log_reduce_dd(vdd x, vf64 *out_correction)
{
    vm_log_reduction reduced = vm_log_reduce(x.high);
    const vf64 low = vm_scale(x.low, -reduced.exponent) * reduced.inverse;
    const vdd r = dd_ordered_sum(reduced.rest, low);
    reduced.rest = r.high;
    *out_correction = v_fma_f64(r.low, v_fma_f64(r.high, r.high, -r.high), r.low);
    return reduced;
}

/* x must be normalised. Relative error 2^-65. log(1 + x) is dd_log(dd_sum(1, x)). */
V_INLINE vdd dd_log(vdd x)
{
    vf64 correction;
    const vm_log_reduction reduced = vm_log_reduce_dd(x, &correction);
    return dd_log_reduced(reduced, correction);
}

#endif
