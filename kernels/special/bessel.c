/* bessel_i1e(x) = exp(-|x|) I1(x): x times a piecewise polynomial, and far from the origin a
 * polynomial in 1 / x over sqrt(x). The bounds are as for erf.c. */
#include "kernels/special/bessel_tables.h"
#include "kernels/special/pieces.h"
#include "kernels/special/special.h"
#include "kernels/special/special_exact.h"

#define FAR_FROM 29.0

V_INLINE vm_estimate estimate_i1e(vf64 x)
{
    const vf64 size = v_abs_f64(x);
    /* A tiny x gives just under x / 2, which is often a tie. This ratio rounds the same way as the
     * true one, and is far enough from 1/2 to pass the test. */
    const vf64 at = vm_at_least(size, vm_splat(0x1p-36));
    vf64 value = size * PIECEWISE(i1e_f32_pieces, octave_piece(at, 2), at);
    if (v_any(size > FAR_FROM)) {
        const vf64 inverse = 1 / size;
        const vf64 far = v_sqrt_f64(inverse) * VM_POLYNOMIAL(inverse, i1e_f32_far);
        value = v_select_f64(size > FAR_FROM, far, value);
    }
    return vm_relative(v_copysign_f64(value, x), 0x1p-44);
}

V_INLINE vf64 evaluate_i1e(vf64 x)
{
    const vf64 size = v_abs_f64(x);
    vf64 value = rounded_product(
        DD_PIECEWISE(i1e_f64_pieces, i1e_f64_pieces_doubled, octave_piece(size, 2), dd_from(size)),
        size);
    if (v_any(size > FAR_FROM)) {
        const vdd series = DD_POLYNOMIAL(dd_from(1 / size), i1e_f64_far, i1e_f64_far_low);
        const vf64 far = dd_round(dd_divide(series, dd_sqrt(dd_from(size))));
        value = v_select_f64(size > FAR_FROM, far, value);
        value = v_select_f64(size == INFINITY, vm_splat(0), value);
    }
    return v_copysign_f64(value, x);
}

VM_UNARY_F32(i1e_f32, estimate_i1e, hlo_exact_bessel_i1e)
VM_UNARY_F64(i1e_f64, evaluate_i1e)

void HLO_ISA_NAME(hlo_add_bessel_kernels)(hlo_kernels *kernels)
{
    kernels->map[HLO_K_BESSEL_I1E][HLO_COMPUTE_F32] = i1e_f32;
    kernels->map[HLO_K_BESSEL_I1E][HLO_COMPUTE_F64] = i1e_f64;
}
