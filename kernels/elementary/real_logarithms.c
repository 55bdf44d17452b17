/* log, log1p, asinh, acosh and atanh of real numbers. */
#include "kernels/elementary/elementary.h"
#include "kernels/elementary/quick_cores.h"
#include "kernels/elementary/two_passes.h"
#include "kernels/math/dd_log.h"

/* Gives `y` where 0 < operand < infinity, and elsewhere what the logarithm of the operand is. */
V_INLINE vf64 with_log_limits(vf64 y, vf64 operand)
{
    const vi64 ordinary = (operand > 0) & (operand < INFINITY);
    if (__builtin_expect(!v_any(~ordinary), 1))
        return y;
    const vf64 limit = v_select_f64(operand > 0, operand, vm_splat(NAN));
    return v_select_f64(ordinary, y, v_select_f64(operand == 0, vm_splat(-INFINITY), limit));
}

/* The same for a rounded logarithm. */
V_INLINE vm_rounded with_rounded_log_limits(vm_rounded y, vf64 operand)
{
    return (vm_rounded){with_log_limits(y.value, operand),
                        y.decided | ~((operand > 0) & (operand < INFINITY))};
}

/* Rounds the logarithm of a number that has a relative error under 2^-99. */
V_INLINE vm_rounded decide_log_of_near(dd_log_reduction reduced)
{
    const dd_estimate log = dd_log_unnormalized(reduced);
    return dd_decide((dd_estimate){log.value, log.error + 0x1p-99});
}

/* log(1 + x) for the f32 kernels, with +0 for -0: the logarithm of the rounded sum, corrected for
 * that rounding. Relative error 2^-50. */
V_INLINE vf64 log1p_short(vf64 x)
{
    const vf64 sum = 1 + x;
    return with_log_limits(vm_log(sum) + (x - (sum - 1)) / sum, sum);
}

/* log(x + sqrt(x^2 + addend)), for an addend of 1 or -1. From 2^50 on, where x^2 may overflow, it
 * is log(2 x). */
V_INLINE vm_rounded log_of_x_plus_root(vf64 x, double addend)
{
    const vi64 large = x > 0x1p50;
    const vdd root = dd_sqrt(dd_add_f64(dd_product(x, x), vm_splat(addend)));
    dd_log_reduction reduced = dd_log_reduce_dd(dd_select(large, dd_from(x), dd_add_f64(root, x)));
    reduced.exponent += (vf64)(large & (vi64)vm_splat(1));
    return vm_known(decide_log_of_near(reduced), x == INFINITY, x);
}

/* The core's error beyond its first term is absent where the base is zero. Any other base is above
 * 2^-6.1, and 2^-35 of it covers that error, as a run over all operands shows. */
V_INLINE quick_result quick_log(vf32 x)
{
    const quick_logarithm log = quick_log_core(x);
    const vf32 error =
        v_fma_f32(log.square, v_splat_f32(QUICK_LOG_ERROR), v_abs_f32(log.base) * 0x1p-35F);
    quick_result result = quick_round(log.value, error);
    result.decided &= lanes_positive_normal(x);
    return result;
}

V_INLINE vm_estimate estimate_log(vf64 x)
{
    return vm_relative(with_log_limits(vm_log(x), x), 0x1p-50);
}

V_INLINE vm_rounded round_log(vf64 x)
{
    const vdd log = dd_log_unnormalized(dd_log_reduce(x)).value;
    return vm_only_where(dd_decide(dd_relative(log, DD_LOG_ERROR)),
                         (x >= DBL_MIN) & (x <= DBL_MAX));
}

/* The lane's own bound is mostly far smaller. */
static vm_rounded round_any_log(vf64 x)
{
    return with_rounded_log_limits(dd_decide(dd_log_unnormalized(dd_log_reduce_subnormal(x))), x);
}

V_INLINE vm_estimate estimate_log1p(vf64 x)
{
    return vm_relative(v_copysign_f64(log1p_short(x), x), 0x1p-49);
}

/* The logarithm of the exact sum. */
V_INLINE vm_rounded round_log1p(vf64 x)
{
    const vdd sum = dd_sum(vm_splat(1), x);
    const vm_rounded log = dd_decide(dd_log_unnormalized(dd_log_reduce_dd(sum)));
    return with_rounded_log_limits(vm_with_sign_of(log, x), sum.high);
}

/* log1p(a + a^2 / (1 + sqrt(1 + a^2))) with a = |x|, in which nothing cancels. */
V_INLINE vm_estimate estimate_asinh(vf64 x)
{
    const vf64 square = vm_at_most(x * x, vm_splat(DBL_MAX));
    const vf64 excess = v_abs_f64(x) + square / (1 + v_sqrt_f64(1 + square));
    return vm_relative(v_copysign_f64(log1p_short(excess), x), 0x1p-49);
}

V_INLINE vm_rounded round_asinh(vf64 x)
{
    const vf64 a = v_abs_f64(x);
    return vm_known(vm_with_sign_of(log_of_x_plus_root(a, 1), x), a < NEGLIGIBLE, x);
}

/* log1p(t + sqrt(t (t + 2))) with t = x - 1. */
V_INLINE vm_estimate estimate_acosh(vf64 x)
{
    const vf64 t = x - 1;
    return vm_relative(log1p_short(t + v_sqrt_f64(t) * v_sqrt_f64(t + 2)), 0x1p-49);
}

V_INLINE vm_rounded round_acosh(vf64 x)
{
    const vm_rounded result = vm_known(log_of_x_plus_root(x, -1), x == 1, vm_splat(0));
    return vm_known(result, ~(x >= 1), vm_splat(NAN));
}

/* log1p(2 a / (1 - a)) / 2 with a = |x|. Above 1 the quotient is at most -2, which gives NaN. */
V_INLINE vm_estimate estimate_atanh(vf64 x)
{
    const vf64 a = v_abs_f64(x);
    return vm_relative(v_copysign_f64(0.5 * log1p_short(2 * a / (1 - a)), x), 0x1p-49);
}

/* log((1 + a) / (1 - a)) / 2 */
V_INLINE vm_rounded round_atanh(vf64 x)
{
    const vf64 a = v_abs_f64(x);
    const vdd ratio = dd_divide(dd_ordered_sum(vm_splat(1), a), dd_ordered_sum(vm_splat(1), -a));
    vm_rounded result = decide_log_of_near(dd_log_reduce_dd(dd_normalize(ratio)));
    result.value = v_copysign_f64(result.value * 0.5, x);
    result = vm_known(result, ~(a < 1), v_select_f64(a == 1, x * INFINITY, vm_splat(NAN)));
    return vm_known(result, a < NEGLIGIBLE, x);
}

TWO_PASS_UNARY_F32(log_f32, quick_log, estimate_log, mpfr_log)
VM_UNARY_F32(log1p_f32, estimate_log1p, mpfr_log1p)
VM_UNARY_F32(asinh_f32, estimate_asinh, mpfr_asinh)
VM_UNARY_F32(acosh_f32, estimate_acosh, mpfr_acosh)
VM_UNARY_F32(atanh_f32, estimate_atanh, mpfr_atanh)
VM_UNARY_F64(log_f64, round_log, round_any_log, hlo_enclose_log, mpfr_log)
VM_UNARY_F64(log1p_f64, round_log1p, NULL, hlo_enclose_log1p, mpfr_log1p)
VM_UNARY_F64(asinh_f64, round_asinh, NULL, hlo_enclose_asinh, mpfr_asinh)
VM_UNARY_F64(acosh_f64, round_acosh, NULL, hlo_enclose_acosh, mpfr_acosh)
VM_UNARY_F64(atanh_f64, round_atanh, NULL, hlo_enclose_atanh, mpfr_atanh)

void HLO_ISA_NAME(hlo_add_real_logarithms)(hlo_kernels *kernels)
{
    add_real(kernels, HLO_K_LOG, log_f32, log_f64);
    add_real(kernels, HLO_K_LOG1P, log1p_f32, log1p_f64);
    add_real(kernels, HLO_K_ASINH, asinh_f32, asinh_f64);
    add_real(kernels, HLO_K_ACOSH, acosh_f32, acosh_f64);
    add_real(kernels, HLO_K_ATANH, atanh_f32, atanh_f64);
}
