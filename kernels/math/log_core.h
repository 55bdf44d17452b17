/* The natural logarithm in plain f64, for the f32 kernels.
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
    return (vm_log_reduction){index, exponent, rest};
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

#endif
