/* exp, expm1, logistic, sinh, cosh and tanh of real numbers. */
#include "kernels/elementary/elementary.h"
#include "kernels/elementary/exact_logistic.h"
#include "kernels/elementary/odd_pass.h"
#include "kernels/elementary/odd_tanh_tables.h"
#include "kernels/elementary/quick_cores.h"
#include "kernels/elementary/two_passes.h"
#include "kernels/math/dd_exp.h"

/* Beyond this every function here has overflowed or reached its limit. */
#define SATURATED 750.0

/* The relative error of expm1_scaled, and of sinh and tanh, which do not magnify it. */
#define EXPM1_ERROR 0x1p-70

/* exp(x) - 1 for |x| <= SATURATED, as (T - 1) + T expm1(r) with T the scaled table entry. Only what
 * passes 2^100, where the 1 no longer counts, is left in the exponent.
 *
 * Where T is 1, the error is that of dd_expm1_reduced. Elsewhere it is 2^-80.8 T, and the result is
 * above 2^-9.54 T. */
V_INLINE vm_scaled_dd expm1_scaled(vf64 x)
{
    const dd_exp_reduction reduced = dd_exp_reduce(dd_exp_operand(x));
    const vf64 power = reduced.entry * vm_power_of_floor(vm_clamp(reduced.exponent, -100, 100));
    const vdd excess = dd_expm1_reduced(reduced.rest);

    const vdd constant = dd_sum(power, vm_splat(-1));
    const vdd linear = dd_product(power, excess.high);
    const vdd head = dd_ordered_sum(constant.high, linear.high);
    const vf64 lows = constant.low + (linear.low + head.low);
    return (vm_scaled_dd){dd_ordered_sum(head.high, v_fma_f64(power, excess.low, lows)),
                          vm_at_least(reduced.exponent - 100, vm_splat(0))};
}

/* Rounds x 2^floor(exponent), which does not underflow. */
V_INLINE vm_rounded decide_large(vdd x, double error, vf64 exponent)
{
    const vm_rounded significand = dd_decide(dd_relative(x, error));
    return (vm_rounded){vm_scale(significand.value, exponent), significand.decided};
}

/* exp(x) - 1 for the f32 kernels, so saturating early, and with +0 for -0.
 * Relative error 2^-50.5. */
V_INLINE vf64 expm1_short(vf64 x)
{
    const vm_exp_reduction reduced = vm_exp_reduce(vm_clamp(x, -200, 200));
    const vf64 scale = vm_power_of_floor(reduced.exponent);
    const vf64 power = vm_lookup(vm_exp2_high, reduced.index) * scale;
    const vf64 constant = v_fma_f64(vm_lookup(vm_exp2_low, reduced.index), scale, power - 1);
    return v_fma_f64(power, vm_expm1_reduced(dd_round(reduced.rest)), constant);
}

/* What rounds to zero stays in this pass, since masks put it there in bulk. */
V_INLINE quick_result quick_exp(vf32 x)
{
    const quick_power power = quick_exp_core(x, v_splat_f32(-0.0F));
    const float largest_of_8_entries = 1.84F;
    quick_result result =
        quick_round(quick_significand(power),
                    quick_exp_margin(power, 0x1.6p-35F, largest_of_8_entries * QUICK_EXP_ERROR));
    const lane_set vanishes = lanes_less(x, v_splat_f32(-104));
    result.value = lanes_select(vanishes, v_splat_f32(0), quick_scale(result.value, power));
    result.decided &= lanes_less(v_abs_f32(x), v_splat_f32(QUICK_EXP_LIMIT));
    result.decided |= vanishes;
    return result;
}

V_INLINE vm_estimate estimate_exp(vf64 x)
{
    return vm_relative(vm_exp(x), 0x1p-50);
}

V_INLINE vm_rounded round_exp(vf64 x)
{
    return dd_decide_normal_exp(dd_exp_operand(x), vm_splat(-0.0));
}

/* Masks put what rounds to zero here in bulk. */
static vm_rounded round_any_exp(vf64 x)
{
    const vi64 vanishes = x < -SATURATED;
    const vm_rounded result = vm_known(round_exp(x), vanishes, vm_splat(0));
    return vm_all(result.decided) ? result : dd_decide_exp(dd_from(x), vm_splat(0));
}

V_INLINE vm_estimate estimate_expm1(vf64 x)
{
    return vm_relative(v_copysign_f64(expm1_short(x), x), 0x1p-49);
}

V_INLINE vm_rounded round_expm1(vf64 x)
{
    const vm_scaled_dd t = expm1_scaled(vm_clamp(x, -SATURATED, SATURATED));
    return vm_with_sign_of(decide_large(t.significand, EXPM1_ERROR, t.exponent), x);
}

/* With z near 1 / (1 + E) and E = exp(-x), logistic is z + z (1 - z (1 + E)). That adds two
 * roundings of E's low part to its error. From 20 on it rounds to 1. */
V_INLINE quick_result quick_logistic(vf32 x)
{
    const vf32 one = v_splat_f32(1);
    const vf32 negated = -at_most_f32(x, v_splat_f32(20));
    const quick_power power = quick_exp_core(negated, v_splat_f32(-0.0F));
    const float_pair e = quick_exp_value(power);
    const vf32 sum = e.high + one;
    const vf32 sum_low = (at_least_f32(e.high, one) - sum) + at_most_f32(e.high, one) + e.low;
    const vf32 z = 1 / (sum + sum_low);
    const vf32 shortfall = v_fma_f32(-z, sum_low, v_fma_f32(-z, sum, one));
    quick_result result = quick_round_product(
        z, z, shortfall, quick_exp_margin(power, 0x1p-35F, QUICK_EXP_ERROR + 0x1p-24F));
    result.decided &= lanes_less(negated, v_splat_f32(QUICK_EXP_LIMIT));
    return result;
}

V_INLINE vm_estimate estimate_logistic(vf64 x)
{
    return vm_relative(1 / (1 + vm_exp(-x)), 0x1p-50);
}

/* 1 / (1 + E) with E = exp(-x), whose error it does not magnify. From 40 on it rounds to 1. */
V_INLINE vm_rounded round_logistic(vf64 x)
{
    const vdd e = dd_exp(dd_exp_operand(-vm_at_most(x, vm_splat(40))));
    const vdd quotient = dd_reciprocal(dd_add_f64(e, vm_splat(1)));
    return vm_only_where(dd_decide(dd_relative(quotient, 2 * DD_EXP_ERROR)), x > -600);
}

/* Under -100 it is exp(x), to 2^-144. */
static vm_rounded round_far_logistic(vf64 x)
{
    return vm_only_where(dd_decide_exp(dd_from(x), vm_splat(DD_EXP_ERROR)), x < -100);
}

/* With t = expm1(|x|), sinh is (t + t / (t + 1)) / 2, in which nothing cancels. */
V_INLINE vm_estimate estimate_sinh(vf64 x)
{
    const vf64 t = expm1_short(v_abs_f64(x));
    return vm_relative(v_copysign_f64((t + t / (t + 1)) * 0.5, x), 0x1p-49);
}

/* The same in double-double. */
V_INLINE vm_rounded round_sinh(vf64 x)
{
    const vm_scaled_dd t = expm1_scaled(vm_at_most(v_abs_f64(x), vm_splat(SATURATED)));
    const vdd ratio = dd_divide(t.significand, dd_add_f64(t.significand, vm_splat(1)));
    const vm_rounded size = decide_large(dd_add(t.significand, ratio), EXPM1_ERROR, t.exponent - 1);
    return vm_with_sign_of(size, x);
}

V_INLINE vm_estimate estimate_cosh(vf64 x)
{
    const vf64 e = vm_exp(v_abs_f64(x));
    return vm_relative((e + 1 / e) * 0.5, 0x1p-50);
}

/* (E + 1 / E) / 2 with E = exp(|x|), in double-double. E has an error of 2^-80.8. */
V_INLINE vm_rounded round_cosh(vf64 x)
{
    const vm_scaled_dd t = expm1_scaled(vm_at_most(v_abs_f64(x), vm_splat(SATURATED)));
    const vdd e = dd_add_f64(t.significand, vm_splat(1));
    return decide_large(dd_add(e, dd_reciprocal(e)), DD_EXP_ERROR, t.exponent - 1);
}

#if defined(HLO_AVX2)
/* A tiny operand needs no care, because the first row's constant is 1. */
V_INLINE quick_result quick_tanh(vf32 x, const row_offsets *offsets)
{
    return odd_result(x, offsets, odd_tanh_rows, odd_tanh_limit);
}
#else
/* With z near -2 / (1 + E) and E = exp(-2 |x|), -tanh |x| is 1 + z + z (2 + z + z E) / 2. The error
 * is absolute, but small where the result is. Under 2^-12 that rounds to x, and from 10 on to 1. */
V_INLINE quick_result quick_tanh(vf32 x)
{
    const vf32 a = at_most_f32(v_abs_f32(x), v_splat_f32(10));
    const quick_power power = quick_exp_core(a * -2, v_splat_f32(-0.0F));
    const float_pair e = quick_exp_value(power);
    const vf32 z = -2 / ((e.high + 1) + e.low);
    const vf32 residual = v_fma_f32(z, e.low, v_fma_f32(z, e.high, 2 + z));
    const vf32 error = v_fma_f32(power.square, v_splat_f32(0x1p-23F), v_splat_f32(0x1p-44F));
    const vf32 half = v_splat_f32(0.5F);
    quick_result result = quick_between(v_fma_f32(z, v_fma_f32(residual, half, error), 1 + z),
                                        v_fma_f32(z, v_fma_f32(residual, half, -error), 1 + z));
    const lane_set tiny = lanes_less(a, v_splat_f32(0x1p-12F));
    const vu32 sign = (vu32)v_splat_f32(-0.0F);
    result.value = lanes_select(tiny, x, (vf32)((vu32)result.value ^ (~(vu32)x & sign)));
    result.decided |= tiny;
    return result;
}
#endif

/* With t = expm1(2 |x|), tanh is t / (t + 2). */
V_INLINE vm_estimate estimate_tanh(vf64 x)
{
    const vf64 t = expm1_short(2 * v_abs_f64(x));
    return vm_relative(v_copysign_f64(t / (t + 2), x), 0x1p-49);
}

/* With z near 2 / (1 + E) and E = exp(-2 |x|), tanh |x| is z - 1 + z (2 - z - z E) / 2. From 20 on
 * it rounds to 1. The error is absolute. E has 8.9 2^-74 of it and the inner sum rounds by another
 * 2, and these count with a factor of z^2 E / 2, which is at most 1/2. */
V_INLINE vm_rounded round_tanh(vf64 x)
{
    const dd_exp_reduction reduced =
        dd_exp_reduce(dd_exp_operand(-2 * vm_at_most(v_abs_f64(x), vm_splat(20))));
    const vdd e = dd_exp_quickly(dd_exp_scale_normal(reduced.entry, reduced), reduced.rest);
    const vf64 z = 2 / ((1 + e.high) + e.low);
    const vf64 residual = v_fma_f64(-z, e.low, v_fma_f64(-z, e.high, 2 - z));
    const dd_estimate size = {{z - 1, z * 0.5 * residual}, vm_splat(0x1.8p-72)};
    return vm_with_sign_of(dd_decide(size), x);
}

/* t / (t + 2), whose error is relative, as a small x needs. */
static vm_rounded round_small_tanh(vf64 x)
{
    const vdd t = expm1_scaled(2 * vm_at_most(v_abs_f64(x), vm_splat(20))).significand;
    const vdd size = dd_divide(t, dd_add_f64(t, vm_splat(2)));
    return vm_with_sign_of(dd_decide(dd_relative(size, EXPM1_ERROR)), x);
}

TWO_PASS_UNARY_F32(exp_f32, quick_exp, estimate_exp, mpfr_exp)
TWO_PASS_UNARY_F32(logistic_f32, quick_logistic, estimate_logistic, hlo_exact_logistic)
ODD_TWO_PASS_F32(tanh_f32, quick_tanh, odd_tanh_limit, estimate_tanh, mpfr_tanh)
VM_UNARY_F32(expm1_f32, estimate_expm1, mpfr_expm1)
VM_UNARY_F32(sinh_f32, estimate_sinh, mpfr_sinh)
VM_UNARY_F32(cosh_f32, estimate_cosh, mpfr_cosh)
VM_UNARY_F64(exp_f64, round_exp, round_any_exp, hlo_enclose_exp, mpfr_exp)
VM_UNARY_F64(expm1_f64, round_expm1, NULL, hlo_enclose_expm1, mpfr_expm1)
VM_UNARY_F64(logistic_f64, round_logistic, round_far_logistic, hlo_enclose_logistic,
             hlo_exact_logistic)
VM_UNARY_F64(sinh_f64, round_sinh, NULL, hlo_enclose_sinh, mpfr_sinh)
VM_UNARY_F64(cosh_f64, round_cosh, NULL, hlo_enclose_cosh, mpfr_cosh)
VM_UNARY_F64(tanh_f64, round_tanh, round_small_tanh, hlo_enclose_tanh, mpfr_tanh)

void HLO_ISA_NAME(hlo_add_real_exponentials)(hlo_kernels *kernels)
{
    add_real(kernels, HLO_K_EXP, exp_f32, exp_f64);
    add_real(kernels, HLO_K_EXPM1, expm1_f32, expm1_f64);
    add_real(kernels, HLO_K_LOGISTIC, logistic_f32, logistic_f64);
    add_real(kernels, HLO_K_SINH, sinh_f32, sinh_f64);
    add_real(kernels, HLO_K_COSH, cosh_f32, cosh_f64);
    add_real(kernels, HLO_K_TANH, tanh_f32, tanh_f64);
}
