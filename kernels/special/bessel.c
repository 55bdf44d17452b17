/* bessel_i1e(x) = exp(-|x|) I1(x): x times a piecewise polynomial, and far from the origin a
 * polynomial in 1 / x over sqrt(x). The bounds are as for erf.c. */
#include "kernels/special/bessel_tables.h"
#include "kernels/special/octaves.h"
#include "kernels/special/pieces.h"
#include "kernels/special/special.h"
#include "kernels/special/special_exact.h"

#define FAR_FROM 29.0
#define TINY 0x1p-60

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

/* From 2^200 on, 1 / x no longer counts. */
V_INLINE dd_estimate far_i1e(vf64 size)
{
    const vdd inverse = dd_reciprocal(dd_from(vm_at_most(size, vm_splat(0x1p200))));
    return piece_times(DD_OCTAVES(far_i1e, inverse), dd_reciprocal(dd_sqrt(dd_from(size))));
}

V_INLINE vm_rounded round_i1e(vf64 x)
{
    const vf64 size = v_abs_f64(x);
    vm_rounded result = dd_decide(piece_times_f64(OCTAVES(i1e, size), size));
    const vi64 is_far = size > i1e_octaves_last;
    if (v_any(is_far))
        result = vm_choose(is_far, dd_decide(far_i1e(size)), result);
    return vm_with_sign_of(vm_only_where(result, size >= TINY), x);
}

/* A tiny x gives just under x / 2, so a tie between subnormal numbers goes down. */
static vm_rounded round_extreme_i1e(vf64 x)
{
    const vf64 size = v_abs_f64(x);
    const vf64 half = v_select_f64(size < 0x1p-1021, (vf64)((vu64)size / 2), size * 0.5);
    return vm_with_sign_of(vm_known((vm_rounded){half, size < TINY}, size == INFINITY, vm_splat(0)),
                           x);
}

VM_UNARY_F32(i1e_f32, estimate_i1e, hlo_exact_bessel_i1e)
VM_UNARY_F64(i1e_f64, round_i1e, round_extreme_i1e, NULL, hlo_exact_bessel_i1e)

void HLO_ISA_NAME(hlo_add_bessel_kernels)(hlo_kernels *kernels)
{
    kernels->map[HLO_K_BESSEL_I1E][HLO_COMPUTE_F32] = i1e_f32;
    kernels->map[HLO_K_BESSEL_I1E][HLO_COMPUTE_F64] = i1e_f64;
}
