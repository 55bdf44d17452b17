/* The exponential function in plain f64, for the f32 kernels.
 *
 * x = (k / 16) log 2 + r with k whole and |r| <= log(2) / 32, so that
 * exp(x) = 2^floor(k / 16) 2^((k mod 16) / 16) exp(r): a scaling, a table entry and a polynomial.
 * NaN gives NaN throughout. */
#ifndef HLO_KERNELS_MATH_EXP_CORE_H
#define HLO_KERNELS_MATH_EXP_CORE_H

#include "kernels/math/double_double.h"
#include "kernels/math/math_tables.h"

/* Beyond this the result is zero or infinite, even times a factor of 2^(+-500). */
#define VM_EXP_LIMIT 1200.0

typedef struct {
    vu64 index;    /* k mod 16, in the low bits */
    vf64 exponent; /* k / 16 */
    vdd rest;      /* r, not normalised: low reaches 2^-30 */
} vm_exp_reduction;

/* For |x| <= VM_EXP_LIMIT. */
V_INLINE vm_exp_reduction vm_exp_reduce(vf64 x)
{
    const double shift = VM_INTEGER_SHIFT / VM_TABLE_SIZE;
    const vf64 shifted = v_fma_f64(x, vm_splat(vm_log2_e[0]), vm_splat(shift));
    const vf64 exponent = shifted - shift;
    const vf64 high = v_fma_f64(exponent, vm_splat(-vm_ln2_split[0]), x);
    return (vm_exp_reduction){(vu64)shifted, exponent, {high, exponent * -vm_ln2_split[1]}};
}

/* exp(r) - 1 for |r| <= log(2) / 32. Relative error 2^-52.5. */
V_INLINE vf64 vm_expm1_reduced(vf64 r)
{
    return v_fma_f64(r * r, VM_POLYNOMIAL_IN_PAIRS(r, vm_expm1_terms), r);
}

/* exp(x) for any x. Relative error 2^-51.5 where the result is normal. */
V_INLINE vf64 vm_exp(vf64 x)
{
    const vm_exp_reduction reduced = vm_exp_reduce(vm_clamp(x, -VM_EXP_LIMIT, VM_EXP_LIMIT));
    const vf64 power = vm_lookup(vm_exp2_high, reduced.index);
    const vf64 excess = vm_expm1_reduced(dd_round(reduced.rest));
    return vm_scale(v_fma_f64(power, excess, power), reduced.exponent);
}

#endif
