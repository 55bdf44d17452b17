/* lgamma and digamma.
 *
 * For z from 1 to 16, or to 64 in f64, each is a piecewise polynomial times the factors that vanish
 * at its roots, and beyond that its asymptotic formula. An x below 1 goes to z = 1 + |x|: by the
 * recurrence if it is positive, else by the reflection formula in f = x - rint(x).
 *
 * In f32 the error is under 2^-47 of the two terms' sizes, and in f64 each term carries its own
 * bound. The terms cancel only beside the negative roots, and those lanes take the slow path. */
#include "kernels/elementary/two_passes.h"
#include "kernels/math/dd_log.h"
#include "kernels/special/gamma_tables.h"
#include "kernels/special/octaves.h"
#include "kernels/special/pieces.h"
#include "kernels/special/short_cores.h"
#include "kernels/special/special.h"
#include "kernels/special/special_exact.h"

#define ASYMPTOTIC_FROM 16.0
#define F32_ERROR 0x1p-47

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

/* The sum's own error is inside the room that the terms' bounds have to spare. */
V_INLINE vm_rounded decide_sum(dd_estimate a, dd_estimate b)
{
    return dd_decide((dd_estimate){dd_add(a.value, b.value), a.error + b.error});
}

V_INLINE dd_estimate select_estimate(vi64 chosen, dd_estimate yes, dd_estimate no)
{
    return (dd_estimate){dd_select(chosen, yes.value, no.value),
                         v_select_f64(chosen, yes.error, no.error)};
}

V_INLINE dd_estimate scale_estimate(dd_estimate x, vf64 power_of_two)
{
    return (dd_estimate){dd_scale(x.value, power_of_two), x.error * v_abs_f64(power_of_two)};
}

/* z - 1, exactly where the pieces serve. */
V_INLINE vf64 piece_argument(vf64 x)
{
    return v_select_f64(x < 1, v_abs_f64(x), x - 1);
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

/* lgamma(z) / HEADROOM for z >= 64, by Stirling's formula. The terms after the first are under
 * 2^-20.4 / z and have 8 u of error, and the first one left out is under 2^-79 / z. */
static dd_estimate far_lgamma(vdd z)
{
    const vdd inverse = dd_reciprocal(z);
    const vf64 square = inverse.high * inverse.high;
    const vdd series =
        dd_add_f64(dd_splat(stirling_leading), square * VM_POLYNOMIAL(square, stirling_terms));
    const vdd rest = dd_add(dd_multiply(inverse, series), dd_splat(stirling_constant));

    const vf64 scale = vm_splat(1 / HEADROOM);
    const dd_estimate log = dd_log(z);
    const vdd factor = dd_scale(dd_add_f64(z, vm_splat(-0.5)), scale);
    const vdd leading = dd_multiply(factor, dd_add_f64(log.value, vm_splat(-1)));
    return (dd_estimate){dd_add(leading, dd_scale(rest, scale)),
                         v_fma_f64(factor.high, log.error, inverse.high * (0x1p-70 / HEADROOM))};
}

dd_estimate HLO_ISA_NAME(hlo_log_factorial)(vf64 n)
{
    const dd_estimate listed = {VM_PAIR(hlo_log_factorials, (vu64)(n + VM_INTEGER_SHIFT)),
                                vm_splat(0x1p-95)};
    const vi64 is_far = n >= (double)VM_COUNT(hlo_log_factorials);
    if (!v_any(is_far))
        return listed;
    const dd_estimate far = far_lgamma(dd_sum(n, vm_splat(1)));
    return select_estimate(is_far, scale_estimate(far, vm_splat(HEADROOM)), listed);
}

/* log x for an x in (0, 1), and log |sin(pi x) / pi| for a negative one. */
V_INLINE dd_estimate log_of_divisor(vf64 x)
{
    if (!v_any(x < 0))
        return dd_log_reduced(dd_log_reduce_subnormal(vm_at_most(x, vm_splat(1))));

    /* The divisor is scaled, which makes a subnormal one normal. The piece is above 1/2. */
    const vf64 f = v_abs_f64(x - v_rint_f64(x));
    const dd_estimate sine = OCTAVES(sine, f);
    const vdd divisor = dd_select(x < 0, dd_normalize(dd_multiply_f64(sine.value, f * 0x1p256)),
                                  dd_from(vm_at_most(x, vm_splat(1)) * 0x1p256));
    dd_log_reduction reduced = dd_log_reduce_dd(divisor);
    reduced.exponent -= 256;
    const dd_estimate log = dd_log_reduced(reduced);
    return (dd_estimate){log.value, log.error + (vf64)((x < 0) & (vi64)(2 * sine.error))};
}

V_INLINE vm_rounded round_lgamma(vf64 x)
{
    const vf64 t = piece_argument(x);
    const vdd roots = dd_multiply_f64(dd_sum(t, vm_splat(-1)), t * (1 / HEADROOM));
    dd_estimate regular = piece_times(OCTAVES(lgamma, t), roots);
    const vi64 is_far = t > lgamma_octaves_last;
    if (v_any(is_far))
        regular = select_estimate(is_far, far_lgamma(shifted_argument(x)), regular);

    vm_rounded result =
        !v_any(x < 1) ? dd_decide(regular)
                      : decide_sum(scale_estimate(regular, v_copysign_f64(vm_splat(1), x)),
                                   scale_estimate(log_of_divisor(x), vm_splat(-1 / HEADROOM)));
    /* Adding zero makes the roots at 1 and 2 positive. */
    result.value = result.value * HEADROOM + 0;
    return vm_known(result, is_pole(x) | (x == INFINITY), vm_splat(INFINITY));
}

/* digamma(z) for z >= 64. The series is under 2^-3.5 / z^2 and has 10 u of error, and the first
 * term left out is under 2^-75 / z^2. */
static dd_estimate far_digamma(vdd z)
{
    const vdd inverse = dd_reciprocal(z);
    const vf64 square = inverse.high * inverse.high;
    const vdd rest =
        dd_add_f64(dd_scale(inverse, vm_splat(0.5)), square * VM_POLYNOMIAL(square, digamma_terms));
    const dd_estimate log = dd_log(z);
    return (dd_estimate){dd_subtract(log.value, rest),
                         v_fma_f64(square, vm_splat(0x1p-53), log.error)};
}

/* -1 / x for an x in (0, 1), -pi cot(pi x) for a negative one, and otherwise zero. */
V_INLINE dd_estimate pole_of_digamma(vf64 x)
{
    const vdd inverse = dd_select(x < 1, dd_reciprocal(dd_from(-x)), dd_from(vm_splat(0)));
    const dd_estimate simple = {inverse, inverse.high * -0x1p-100};
    if (!v_any(x < 0))
        return simple;
    const vf64 f = x - v_rint_f64(x), size = v_abs_f64(f);
    const vdd factor = dd_divide(dd_ordered_sum(vm_splat(0.5), -size),
                                 dd_multiply_f64(dd_ordered_sum(vm_splat(1), -size), -f));
    return select_estimate(x < 0, piece_times(OCTAVES(cotangent, size), factor), simple);
}

V_INLINE vm_rounded round_digamma(vf64 x)
{
    const vf64 t = piece_argument(x);
    const vdd from_root =
        dd_add(dd_sum(t, vm_splat(1 - digamma_root[0])), dd_negate(dd_splat(digamma_root + 1)));
    dd_estimate regular = piece_times(OCTAVES(digamma, t), from_root);
    const vi64 is_far = t > digamma_octaves_last;
    if (v_any(is_far))
        regular = select_estimate(is_far, far_digamma(shifted_argument(x)), regular);
    if (!v_any(x < 1))
        return vm_known(dd_decide(regular), x == INFINITY, x);

    /* A tiny x gives -1 / x to 2^-110, and a quotient is 2^-108 away from any tie. */
    vm_rounded result = decide_sum(regular, pole_of_digamma(x));
    result = vm_known(result, v_abs_f64(x) < 0x1p-110, -1 / x);
    return vm_known(vm_known(result, x == INFINITY, x), is_pole(x), vm_splat(NAN));
}

vm_rounded HLO_ISA_NAME(hlo_digamma_f64)(vf64 x)
{
    return round_digamma(x);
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
VM_UNARY_F64(lgamma_f64, round_lgamma, NULL, NULL, hlo_exact_lgamma)
VM_UNARY_F64(digamma_f64, HLO_ISA_NAME(hlo_digamma_f64), NULL, NULL, mpfr_digamma)

void HLO_ISA_NAME(hlo_add_gamma_kernels)(hlo_kernels *kernels)
{
    kernels->map[HLO_K_LGAMMA][HLO_COMPUTE_F32] = lgamma_f32;
    kernels->map[HLO_K_LGAMMA][HLO_COMPUTE_F64] = lgamma_f64;
    kernels->map[HLO_K_DIGAMMA][HLO_COMPUTE_F32] = digamma_f32;
    kernels->map[HLO_K_DIGAMMA][HLO_COMPUTE_F64] = digamma_f64;
}
