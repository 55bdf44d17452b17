/* exp, expm1, logistic, sinh, cosh and tanh of real numbers. */
#include "kernels/elementary/elementary.h"
#include "kernels/elementary/exact_logistic.h"
#include "kernels/elementary/odd_pass.h"
#include "kernels/elementary/odd_tanh_tables.h"
#include "kernels/elementary/quick_cores.h"
#include "kernels/elementary/two_passes.h"
#include "kernels/math/exp_core.h"

/* Beyond this every function here has overflowed or reached its limit. */
#define SATURATED 750.0

/* exp(x) - 1 for |x| <= SATURATED, as (T - 1) + T r + T (expm1(r) - r) with T the scaled table
 * entry. Only what passes 2^100, where the 1 no longer counts, is left in the exponent.
 * Relative error 2^-57.5. */
V_INLINE vm_scaled_dd expm1_scaled(vf64 x)
{
    const vm_exp_reduction reduced = vm_exp_reduce(x);
    const vf64 applied = vm_clamp(reduced.exponent, -100, 100);
    const vdd entry = {vm_lookup(vm_exp2_high, reduced.index),
                       vm_lookup(vm_exp2_low, reduced.index)};
    const vdd power = dd_scale(entry, vm_power_of_floor(applied));
    const vf64 r = dd_round(reduced.rest);
    const vf64 curve =
        v_fma_f64(r * r, VM_POLYNOMIAL_IN_PAIRS(r, vm_expm1_terms), reduced.rest.low);

    const vdd constant = dd_sum(power.high, vm_splat(-1));
    const vdd linear = dd_product(power.high, reduced.rest.high);
    const vdd head = dd_ordered_sum(constant.high, linear.high);
    const vf64 tail = (v_fma_f64(power.low, r, power.low) + constant.low) + (linear.low + head.low);
    return (vm_scaled_dd){dd_ordered_sum(head.high, v_fma_f64(power.high, curve, tail)),
                          vm_at_least(reduced.exponent - 100, vm_splat(0))};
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

/* Error 0.57 ULP, or 0.79 ULP for a subnormal result. */
V_INLINE vf64 real_exp(vf64 x)
{
    return vm_exp_of_dd((vdd){x, vm_splat(-0.0)});
}

V_INLINE vm_estimate estimate_expm1(vf64 x)
{
    return vm_relative(v_copysign_f64(expm1_short(x), x), 0x1p-49);
}

/* Error 0.55 ULP. */
V_INLINE vf64 real_expm1(vf64 x)
{
    const vm_scaled_dd t = expm1_scaled(vm_clamp(x, -SATURATED, SATURATED));
    return v_copysign_f64(vm_scale(t.significand.high, t.exponent), x);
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

/* With E = exp(-|x|), it is 1 / (1 + E), or E / (1 + E) for a negative x, in double-double.
 * Error 0.51 ULP, or 0.76 ULP for a subnormal result. */
V_INLINE vf64 real_logistic(vf64 x)
{
    const vf64 one = vm_splat(1);
    const vm_scaled_dd e = dd_exp_scaled(dd_from(-vm_at_most(v_abs_f64(x), vm_splat(SATURATED))));
    const vf64 scale = vm_power_of_floor(vm_at_least(e.exponent, vm_splat(-100)));
    const vdd denominator = dd_add_f64(dd_scale(e.significand, scale), one);
    const vi64 negative = x < 0;
    const vdd quotient = dd_divide(dd_select(negative, e.significand, dd_from(one)), denominator);
    return vm_scale(dd_round(quotient), (vf64)(negative & (vi64)e.exponent));
}

/* With t = expm1(|x|), sinh is (t + t / (t + 1)) / 2, in which nothing cancels. */
V_INLINE vm_estimate estimate_sinh(vf64 x)
{
    const vf64 t = expm1_short(v_abs_f64(x));
    return vm_relative(v_copysign_f64((t + t / (t + 1)) * 0.5, x), 0x1p-49);
}

/* The same in double-double. Error 0.55 ULP. */
V_INLINE vf64 real_sinh(vf64 x)
{
    const vm_scaled_dd t = expm1_scaled(vm_at_most(v_abs_f64(x), vm_splat(SATURATED)));
    const vdd ratio = dd_divide(t.significand, dd_add_f64(t.significand, vm_splat(1)));
    return v_copysign_f64(vm_scale(dd_add(t.significand, ratio).high, t.exponent - 1), x);
}

V_INLINE vm_estimate estimate_cosh(vf64 x)
{
    const vf64 e = vm_exp(v_abs_f64(x));
    return vm_relative((e + 1 / e) * 0.5, 0x1p-50);
}

/* (E + 1 / E) / 2 with E = exp(|x|), in double-double. Error 0.51 ULP. */
V_INLINE vf64 real_cosh(vf64 x)
{
    const vm_scaled_dd t = expm1_scaled(vm_at_most(v_abs_f64(x), vm_splat(SATURATED)));
    const vdd e = dd_add_f64(t.significand, vm_splat(1));
    return vm_scale(dd_add(e, dd_reciprocal(e)).high, t.exponent - 1);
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

/* The same in double-double; from 20 on it rounds to 1. Error 0.55 ULP. */
V_INLINE vf64 real_tanh(vf64 x)
{
    const vdd t = expm1_scaled(2 * vm_at_most(v_abs_f64(x), vm_splat(20))).significand;
    const vdd sum = dd_sum(t.high, vm_splat(2));
    return v_copysign_f64(dd_round(dd_divide(t, (vdd){sum.high, sum.low + t.low})), x);
}

TWO_PASS_UNARY_F32(exp_f32, quick_exp, estimate_exp, mpfr_exp)
TWO_PASS_UNARY_F32(logistic_f32, quick_logistic, estimate_logistic, hlo_exact_logistic)
ODD_TWO_PASS_F32(tanh_f32, quick_tanh, odd_tanh_limit, estimate_tanh, mpfr_tanh)
VM_UNARY_F32(expm1_f32, estimate_expm1, mpfr_expm1)
VM_UNARY_F32(sinh_f32, estimate_sinh, mpfr_sinh)
VM_UNARY_F32(cosh_f32, estimate_cosh, mpfr_cosh)
VM_UNARY_F64(exp_f64, real_exp)
VM_UNARY_F64(expm1_f64, real_expm1)
VM_UNARY_F64(logistic_f64, real_logistic)
VM_UNARY_F64(sinh_f64, real_sinh)
VM_UNARY_F64(cosh_f64, real_cosh)
VM_UNARY_F64(tanh_f64, real_tanh)

void HLO_ISA_NAME(hlo_add_real_exponentials)(hlo_kernels *kernels)
{
    add_real(kernels, HLO_K_EXP, exp_f32, exp_f64);
    add_real(kernels, HLO_K_EXPM1, expm1_f32, expm1_f64);
    add_real(kernels, HLO_K_LOGISTIC, logistic_f32, logistic_f64);
    add_real(kernels, HLO_K_SINH, sinh_f32, sinh_f64);
    add_real(kernels, HLO_K_COSH, cosh_f32, cosh_f64);
    add_real(kernels, HLO_K_TANH, tanh_f32, tanh_f64);
}
