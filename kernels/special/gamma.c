/* lgamma and digamma.
 *
 * For z in [1, 16) each is a piecewise polynomial times the factors that vanish at its roots, and
 * from 16 up its asymptotic formula. An x below 1 goes to z = 1 + |x|: by the recurrence if it is
 * positive, else by the reflection formula in f = x - rint(x).
 *
 * The error is bounded by a share of the two terms' sizes: 2^-47 for f32, and for f64 2^-68 if x is
 * negative, else 2^-65. The terms cancel only beside the negative roots, and those lanes take the
 * slow path. */
#include "kernels/elementary/two_passes.h"
#include "kernels/math/log_core.h"
#include "kernels/special/gamma_tables.h"
#include "kernels/special/pieces.h"
#include "kernels/special/short_cores.h"
#include "kernels/special/special.h"
#include "kernels/special/special_exact.h"

#define ASYMPTOTIC_FROM 16.0
#define F32_ERROR 0x1p-47
#define F64_ERROR 0x1p-68

/* Keeps a product finite until it has been rounded. */
#define HEADROOM 0x1p16

V_INLINE vdd shifted_argument(vf64 x)
{
    return dd_select(x < 1, dd_sum(vm_splat(1), v_abs_f64(x)), dd_from(x));
}

V_INLINE vm_estimate sum_f32(vf64 a, vf64 b)
{
    return (vm_estimate){a + b, (v_abs_f64(a) + v_abs_f64(b)) * F32_ERROR};
}

V_INLINE vm_estimate sum_f64(vdd a, vdd b)
{
    return (vm_estimate){dd_add(a, b).high, (v_abs_f64(a.high) + v_abs_f64(b.high)) * F64_ERROR};
}

V_INLINE vm_estimate with_lgamma_limits(vm_estimate estimate, vf64 x)
{
    estimate = vm_override(estimate, is_pole(x) | (x == INFINITY), vm_splat(INFINITY));
    return vm_override(estimate, is_nan_f64(x), x);
}

V_INLINE vm_estimate with_digamma_limits(vm_estimate estimate, vf64 x)
{
    return vm_override(vm_override(estimate, is_pole(x), vm_splat(NAN)), ~(x < INFINITY), x);
}

/* Rounding 1 + |x| costs 2^-53 of absolute error, but only where the logarithm is large. */
V_INLINE vm_estimate estimate_lgamma_f32(vf64 x)
{
    const vf64 z = shifted_argument(x).high;
    vf64 regular = (z - 1) * (z - 2) * PIECEWISE(lgamma_f32_pieces, octave_piece(z + z, 0), z + z);
    if (v_any(z >= ASYMPTOTIC_FROM)) {
        const vf64 inverse = 1 / z;
        const vf64 rest = v_fma_f64(inverse, VM_POLYNOMIAL(inverse * inverse, stirling_f32),
                                    vm_splat(stirling_constant[0]));
        regular =
            v_select_f64(z >= ASYMPTOTIC_FROM, v_fma_f64(z - 0.5, vm_log(z) - 1, rest), regular);
    }
    vf64 divisor = vm_at_most(x, vm_splat(1));
    if (v_any(x < 0)) {
        const vf64 f = x - v_rint_f64(x);
        divisor = v_select_f64(x < 0, v_abs_f64(f) * VM_POLYNOMIAL(f * f, sine_f32), divisor);
    }
    return with_lgamma_limits(sum_f32(vm_flip_sign(regular, x), 0 - vm_log(divisor)), x);
}

V_INLINE vm_estimate estimate_digamma_f32(vf64 x)
{
    const vf64 z = shifted_argument(x).high;
    vf64 regular = ((z - digamma_root[0]) - digamma_root[1]) *
                   PIECEWISE(digamma_f32_pieces, octave_piece(z + z, 0), z + z);
    if (v_any(z >= ASYMPTOTIC_FROM)) {
        const vf64 inverse = 1 / z;
        const vf64 rest =
            v_fma_f64(inverse, VM_POLYNOMIAL(inverse * inverse, digamma_rest_f32), vm_splat(0.5));
        regular = v_select_f64(z >= ASYMPTOTIC_FROM, v_fma_f64(-inverse, rest, vm_log(z)), regular);
    }
    vf64 numerator = v_select_f64(x < 1, vm_splat(-1), vm_splat(0)), denominator = x;
    if (v_any(x < 0)) {
        const vf64 f = x - v_rint_f64(x), square = f * f;
        const vf64 top = (square - 0.25) * VM_POLYNOMIAL(square, cotangent_f32);
        numerator = v_select_f64(x < 0, top, numerator);
        denominator = v_select_f64(x < 0, f * (1 - square), denominator);
    }
    return with_digamma_limits(sum_f32(regular, numerator / denominator), x);
}

/* lgamma(z) / HEADROOM for z >= 1. */
static vdd reduced_lgamma(vdd z)
{
    const vdd twice = dd_scale(z, vm_splat(2));
    const vdd roots = dd_multiply(dd_add_f64(z, vm_splat(-1)), dd_add_f64(z, vm_splat(-2)));
    const vdd ratio = DD_PIECEWISE(lgamma_f64_pieces, lgamma_f64_pieces_doubled,
                                   octave_piece(twice.high, 0), twice);
    const vf64 scale = vm_splat(1 / HEADROOM);
    const vdd near = dd_scale(dd_multiply(roots, ratio), scale);
    if (!v_any(z.high >= ASYMPTOTIC_FROM))
        return near;

    const vdd inverse = dd_reciprocal(z);
    const vdd series = DD_POLYNOMIAL(dd_multiply(inverse, inverse), stirling_f64, stirling_f64_low);
    const vdd rest = dd_add(dd_multiply(inverse, series), dd_splat(stirling_constant));
    const vdd leading = dd_multiply(dd_scale(dd_add_f64(z, vm_splat(-0.5)), scale),
                                    dd_add_f64(dd_log(z), vm_splat(-1)));
    return dd_select(z.high >= ASYMPTOTIC_FROM, dd_add(leading, dd_scale(rest, scale)), near);
}

vdd HLO_ISA_NAME(hlo_lgamma_from_one)(vdd z)
{
    return dd_scale(reduced_lgamma(z), vm_splat(HEADROOM));
}

V_INLINE vm_estimate estimate_lgamma_f64(vf64 x)
{
    /* The divisor is scaled by 2^128, which makes a subnormal one normal. */
    vdd divisor = dd_from(vm_at_most(x, vm_splat(1)) * 0x1p128);
    if (v_any(x < 0)) {
        const vf64 f = x - v_rint_f64(x);
        const vdd sine = DD_POLYNOMIAL(dd_product(f, f), sine_f64, sine_f64_low);
        divisor =
            dd_select(x < 0, dd_normalize(dd_multiply_f64(sine, v_abs_f64(f) * 0x1p128)), divisor);
    }
    vf64 correction;
    vm_log_reduction reduced = vm_log_reduce_dd(divisor, &correction);
    reduced.exponent -= 128;
    const vdd logarithm = dd_scale(dd_log_reduced(reduced, correction), vm_splat(-1 / HEADROOM));
    const vdd regular =
        dd_scale(reduced_lgamma(shifted_argument(x)), v_copysign_f64(vm_splat(1), x));
    const vm_estimate sum = sum_f64(regular, logarithm);
    /* Adding zero makes the roots at 1 and 2 positive. */
    return with_lgamma_limits((vm_estimate){sum.value * HEADROOM + 0, sum.error * HEADROOM}, x);
}

V_INLINE vdd digamma_from_one(vdd z)
{
    const vdd twice = dd_scale(z, vm_splat(2));
    vdd from_root = z;
    for (int part = 0; part < VM_COUNT(digamma_root); part++)
        from_root = dd_add_f64(from_root, vm_splat(-digamma_root[part]));
    const vdd near =
        dd_multiply(from_root, DD_PIECEWISE(digamma_f64_pieces, digamma_f64_pieces_doubled,
                                            octave_piece(twice.high, 0), twice));
    if (!v_any(z.high >= ASYMPTOTIC_FROM))
        return near;

    const vdd inverse = dd_reciprocal(z);
    const vdd series =
        DD_POLYNOMIAL(dd_multiply(inverse, inverse), digamma_rest_f64, digamma_rest_f64_low);
    const vdd rest = dd_multiply(inverse, dd_add_f64(dd_multiply(inverse, series), vm_splat(0.5)));
    return dd_select(z.high >= ASYMPTOTIC_FROM, dd_subtract(dd_log(z), rest), near);
}

vm_estimate HLO_ISA_NAME(hlo_digamma_f64)(vf64 x)
{
    vdd pole = dd_select(x < 1, dd_reciprocal(dd_from(-x)), dd_from(vm_splat(0)));
    if (v_any(x < 0)) {
        const vf64 f = x - v_rint_f64(x);
        const vdd square = dd_product(f, f);
        const vdd top = dd_multiply(dd_add_f64(square, vm_splat(-0.25)),
                                    DD_POLYNOMIAL(square, cotangent_f64, cotangent_f64_low));
        const vdd bottom = dd_multiply_f64(dd_add_f64(dd_negate(square), vm_splat(1)), f);
        pole = dd_select(x < 0, dd_divide(top, bottom), pole);
    }
    const vm_estimate sum = sum_f64(digamma_from_one(shifted_argument(x)), pole);
    /* There digamma is -1 / x to 2^-99, and that may overflow. */
    return with_digamma_limits(vm_override(sum, v_abs_f64(x) < 0x1p-100, -1 / x), x);
}

vm_estimate HLO_ISA_NAME(hlo_digamma_f32)(vf64 x)
{
    return estimate_digamma_f32(x);
}

#if defined(HLO_AVX2)
/* The pieces are slow to look up here, so a positive x has a first pass without them. It goes to
 * z = x + 4 by the recurrence, whose product x (x + 1) (x + 2) (x + 3) is u (u + 2) with
 * u = x (x + 3), and then takes the asymptotic formula. */

V_INLINE vf64 short_lgamma(vf64 x)
{
    const vf64 z = x + 4, u = x * (x + 3), inverse = 1 / z;
    const vf64 rest = v_fma_f64(inverse, VM_POLYNOMIAL(inverse * inverse, plain_stirling_terms),
                                vm_splat(stirling_constant[0]));
    return v_fma_f64(x + 3.5, short_log(z) - 1, rest - short_log(u * (u + 2)));
}

V_INLINE vf64 short_digamma(vf64 x)
{
    const vf64 z = x + 4, u = x * (x + 3), product = u * (u + 2);
    const vf64 inverse_both = 1 / (z * product), inverse = inverse_both * product;
    const vf64 rest =
        v_fma_f64(inverse, VM_POLYNOMIAL(inverse * inverse, plain_digamma_terms), vm_splat(0.5));
    const vf64 slope = (u + 1) * v_fma_f64(x, vm_splat(4), vm_splat(6));
    return v_fma_f64(-inverse, rest, v_fma_f64(-slope * z, inverse_both, short_log(z)));
}

/* The error is 2^-43, of the result if that is above 1. So it is 2^-35 of any result above 2^-8. */
V_INLINE quick_result quick_gamma(vf32 x, vf64 (*function)(vf64))
{
    const lane_set allowed = lanes_between(x, 0x1p-100F, 0x1p100F);
    if (!v_any((vi64)allowed))
        return (quick_result){0};
    quick_result result = quick_round_f64(function(widen_lower(x)), function(widen_upper(x)), 35);
    result.decided &= allowed & lanes_less(v_splat_f32(0x1p-8F), v_abs_f32(result.value));
    return result;
}

V_INLINE quick_result quick_lgamma(vf32 x)
{
    return quick_gamma(x, short_lgamma);
}

V_INLINE quick_result quick_digamma(vf32 x)
{
    return quick_gamma(x, short_digamma);
}

TWO_PASS_UNARY_F32(lgamma_f32, quick_lgamma, estimate_lgamma_f32, hlo_exact_lgamma)
TWO_PASS_UNARY_F32(digamma_f32, quick_digamma, estimate_digamma_f32, mpfr_digamma)
#else
VM_UNARY_F32(lgamma_f32, estimate_lgamma_f32, hlo_exact_lgamma)
VM_UNARY_F32(digamma_f32, estimate_digamma_f32, mpfr_digamma)
#endif
VM_UNARY_CHECKED_F64(lgamma_f64, estimate_lgamma_f64, hlo_exact_lgamma)
VM_UNARY_CHECKED_F64(digamma_f64, HLO_ISA_NAME(hlo_digamma_f64), mpfr_digamma)

void HLO_ISA_NAME(hlo_add_gamma_kernels)(hlo_kernels *kernels)
{
    kernels->map[HLO_K_LGAMMA][HLO_COMPUTE_F32] = lgamma_f32;
    kernels->map[HLO_K_LGAMMA][HLO_COMPUTE_F64] = lgamma_f64;
    kernels->map[HLO_K_DIGAMMA][HLO_COMPUTE_F32] = digamma_f32;
    kernels->map[HLO_K_DIGAMMA][HLO_COMPUTE_F64] = digamma_f64;
}
