/* exp and log in f64 with no more terms than a first pass needs. */
#ifndef HLO_KERNELS_SPECIAL_SHORT_CORES_H
#define HLO_KERNELS_SPECIAL_SHORT_CORES_H

#include "kernels/math/exp_core.h"
#include "kernels/math/log_core.h"
#include "kernels/special/quick_tables.h"

#if defined(HLO_AVX2)
#include "kernels/special/plain_tables.h"

/* Here a look-up costs more than the terms that it saves, so these two have no table. */

/* Relative error 2^-40. An operand beyond 700 in size counts as 700. */
V_INLINE vf64 short_exp(vf64 x)
{
    x = vm_clamp(x, -700, 700);
    const vf64 shifted = v_fma_f64(x, vm_splat(vm_log2_e[0]), vm_splat(VM_INTEGER_SHIFT));
    const vf64 r = v_fma_f64(shifted - VM_INTEGER_SHIFT, vm_splat(-vm_ln2[0]), x);
    return (vf64)((vu64)VM_POLYNOMIAL_IN_PAIRS(r, plain_exp_terms) + ((vu64)shifted << 52));
}

/* For a positive, normal x. Absolute error 2^-47.4 + 2^-52 |log x|. */
V_INLINE vf64 short_log(vf64 x)
{
    const vu64 offset = (vu64)x - (vu64)vm_splat(M_SQRT1_2);
    const vf64 significand = vm_log_significand(x, offset);
    const vf64 z = (significand - 1) / (significand + 1);
    return v_fma_f64(z, VM_POLYNOMIAL(z * z, plain_log_terms), vm_log_exponent(offset) * vm_ln2[0]);
}
#else
/* For |x| <= VM_EXP_LIMIT. Relative error 2^-38.4. */
V_INLINE vf64 short_exp(vf64 x)
{
    const vm_exp_reduction reduced = vm_exp_reduce(x);
    const vf64 r = v_fma_f64(reduced.exponent, vm_splat(-vm_ln2[0]), x);
    return vm_scale(vm_lookup(vm_exp2_high, reduced.index) * VM_POLYNOMIAL(r, short_exp_terms),
                    reduced.exponent);
}

/* For x from 2^-30 to 2^30. Absolute error 2^-42.8. */
V_INLINE vf64 short_log(vf64 x)
{
    const vm_log_reduction reduced = vm_log_reduce(x);
    const vf64 base =
        v_fma_f64(reduced.exponent, vm_splat(vm_ln2[0]), vm_lookup(vm_log_rounded, reduced.index));
    return v_fma_f64(reduced.rest, VM_POLYNOMIAL(reduced.rest, short_log_terms), base);
}
#endif

#endif
