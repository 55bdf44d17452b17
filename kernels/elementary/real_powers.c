/* pow, rsqrt and cbrt of real numbers. */
#include "kernels/elementary/elementary.h"
#include "kernels/elementary/quick_cores.h"
#include "kernels/elementary/two_passes.h"
#include "kernels/math/dd_exp.h"
#include "kernels/math/dd_log.h"
#include "kernels/math/sleef_shim.h"

/* Infinities count as whole. */
V_INLINE vi64 is_whole(vf64 x)
{
    return v_rint_f64(x) == x;
}

/* Turns |x|^y, which must be right where x is finite and not zero and y is not NaN, into x^y with
 * the special cases of IEEE 754. */
V_INLINE vf64 with_pow_cases(vf64 power, vf64 x, vf64 y)
{
    if (__builtin_expect(!v_any(~((x > 0) & (x < INFINITY)) | is_nan_f64(y)), 1))
        return power;
    const vf64 a = v_abs_f64(x);
    const vf64 limit = (vf64)(~((a > 1) ^ (y > 0)) & (vi64)vm_splat(INFINITY));
    power = v_select_f64((a == 0) | (a == INFINITY), limit, power);

    const vi64 odd = is_whole(y) & ~is_whole(y * 0.5);
    power = vm_flip_sign(power, (vf64)(odd & (vi64)x));
    const vi64 no_real_root = (x < 0) & (a < INFINITY) & ~is_whole(y);
    power = v_select_f64(no_real_root | is_nan_f64(x) | is_nan_f64(y), vm_splat(NAN), power);
    return v_select_f64((y == 0) | (x == 1), vm_splat(1), power);
}

/* Past this, every base but 1 overflows or underflows. Infinity would make NaN of 1. */
V_INLINE vf64 bounded_exponent(vf64 y)
{
    return vm_clamp(y, -0x1p70, 0x1p70);
}

/* exp(y log a). The relative error is that of the exponential, plus |y| times the absolute error of
 * the logarithm. */
V_INLINE quick_result quick_pow_of_positive(vf32 a, vf32 y)
{
    const quick_logarithm log = quick_log_core(a);
    const vf32 high = v_fma_f32(y, log.value.high, y * log.value.low);
    const vf32 low = v_fma_f32(y, log.value.low, v_fma_f32(y, log.value.high, -high));
    const quick_power power = quick_exp_core(high, low);

    const vf32 size = v_abs_f32(high);
    vf32 error = v_fma_f32(size, v_splat_f32(0x1p-39F), v_splat_f32(0x1p-43F));
    error = v_fma_f32(v_abs_f32(y),
                      v_fma_f32(log.square, v_splat_f32(QUICK_LOG_ERROR), v_splat_f32(0x1.6p-40F)),
                      error);
    error = v_fma_f32(power.square, v_splat_f32(QUICK_EXP_ERROR), error);
    quick_result result = quick_round(quick_significand(power), error * power.entry);
    result.value = quick_scale(result.value, power);
    result.decided &= lanes_less(size, v_splat_f32(QUICK_EXP_LIMIT));
    return result;
}

/* Also takes a negative base with a whole exponent, and a zero base with a positive one. */
V_INLINE quick_result quick_pow(vf32 x, vf32 y)
{
    const vf32 a = v_abs_f32(x);
    quick_result result = quick_pow_of_positive(a, y);
    if (__builtin_expect(lanes_are_all(lanes_positive_normal(x)), 1))
        return result;

    const vf32 zero = v_splat_f32(0);
    const lane_set whole = lanes_equal(v_rint_f32(y), y);
    const lane_set odd = whole & ~lanes_equal(v_rint_f32(y * 0.5F), y * 0.5F);
    const lane_set vanishes = lanes_equal(x, zero) & lanes_less(zero, y);
    /* Not a select of v_copysign_f32, which clang 14 miscompiles into a masked vpternlogd. */
    const vu32 sign = (vu32)lanes_select(odd, x, zero) & (vu32)v_splat_f32(-0.0F);
    result.value = (vf32)((vu32)lanes_select(vanishes, zero, result.value) | sign);
    result.decided &= lanes_positive_normal(a) & (whole | lanes_less(zero, x));
    result.decided |= vanishes;
    return result;
}

/* Whether a^y surely has at most 40 significant bits. That covers every tie, which no error bound
 * can decide, with a whole y or half of one.
 *
 * A base of b bits to the power n has over (b - 1) n bits and at most b n, so a tie, which has at
 * most 25, needs (b - 1) n < 25. The longest power that passes this is 3^24. */
V_INLINE vi64 has_short_power(vf64 a, vf64 y)
{
    const vi64 whole = is_whole(y);
    /* An inexact root of an f32 has more than 26 bits, and so fails. */
    const vf64 base = v_select_f64(whole, a, v_sqrt_f64(a));
    const vf64 n = v_select_f64(whole, y, 2 * y);
    const vi64 fraction = (vi64)base & ((INT64_C(1) << 52) - 1);
    const vu64 last_bit = (vu64)(fraction & -fraction) | (vu64)vm_splat(0x1p52);
    const vu64 last_bit_exponent = (vu64)((vf64)last_bit - 0x1p52) >> 52;
    const vf64 fraction_bits =
        (0x1p52 + 1023 + 52) - (vf64)(last_bit_exponent | (vu64)vm_splat(0x1p52));
    return is_whole(n) & ((fraction == 0) | ((n > 0) & (fraction_bits * n < 25)));
}

/* exp(y log |x|), with a product of at most 104 wherever the result is an f32 other than zero or
 * infinity. Rounding to 41 bits makes a short power exact. */
V_INLINE vm_estimate estimate_pow(vf64 x, vf64 y)
{
    const vf64 a = v_abs_f64(x);
    const vf64 power = vm_exp(vm_clamp(vm_log(a) * bounded_exponent(y), -200, 200));
    const vu64 unit = v_splat_u64(UINT64_C(1) << (DBL_MANT_DIG - 41));
    const vf64 shortened = (vf64)(((vu64)power + unit / 2) & -unit);
    vm_estimate estimate =
        vm_override(vm_relative(power, 0x1p-43), has_short_power(a, y), shortened);
    estimate.value = with_pow_cases(estimate.value, x, y);
    estimate.error = (vf64)((vi64)estimate.error & (a > 0) & (a < INFINITY) & ~is_nan_f64(y));
    return estimate;
}

/* y times a logarithm. The product's own error is well inside the logarithm's bound. */
V_INLINE dd_estimate log_of_power(dd_log_reduction reduced, vf64 y)
{
    const dd_estimate log = dd_log_reduced(reduced);
    return (dd_estimate){dd_multiply_f64(log.value, y), log.error * v_abs_f64(y)};
}

/* Decides what with_pow_cases does not take from |x|^y. */
V_INLINE vm_rounded with_rounded_pow_cases(vm_rounded power, vf64 x, vf64 y)
{
    const vf64 a = v_abs_f64(x), value = with_pow_cases(power.value, x, y);
    const vi64 is_special = ~((a > 0) & (a < INFINITY)) | is_nan_f64(y) | ((x < 0) & ~is_whole(y));
    return (vm_rounded){value, power.decided | is_special};
}

/* exp(y log |x|). An exact power passes the test like any other, and a tie takes the slow path. */
V_INLINE vm_rounded round_pow(vf64 x, vf64 y, dd_estimate log)
{
    const vm_rounded power = dd_decide_normal_exp(log.value, log.error);
    if (__builtin_expect(vm_all((x >= DBL_MIN) & (x <= DBL_MAX) & ~is_nan_f64(y)), 1))
        return power;
    return with_rounded_pow_cases(vm_only_where(power, v_abs_f64(x) >= DBL_MIN), x, y);
}

static vm_rounded round_any_pow(vf64 x, vf64 y)
{
    const dd_estimate log =
        log_of_power(dd_log_reduce_subnormal(v_abs_f64(x)), bounded_exponent(y));
    return with_rounded_pow_cases(dd_decide_exp(log.value, log.error), x, y);
}

/* The logarithms of a block come first, because one vector's whole chain of operations is too long
 * for the CPU to see past it. */
static void pow_f64(void *out, const void *const in[], size_t count, const hlo_kernel_args *args)
{
    enum { BLOCK = 16 * VM_LANES };
    static const vm_later_steps steps = {
        {.binary = round_any_pow}, {.binary = hlo_enclose_pow}, {.binary = mpfr_pow}};
    const void *bases = in[0], *exponents = in[1];
    for (size_t start = 0; start < count; start += BLOCK) {
        const size_t end = count - start < BLOCK ? count : start + BLOCK;
        dd_estimate logs[BLOCK / VM_LANES], *log = logs;
        for (size_t i = start; i < end; i += VM_LANES)
            *log++ = log_of_power(dd_log_reduce(v_abs_f64(vm_load_f64(bases, i))),
                                  vm_load_f64(exponents, i));
        log = logs;
        for (size_t i = start; i < end; i += VM_LANES) {
            const vf64 x = vm_load_f64(bases, i), y = vm_load_f64(exponents, i);
            vm_rounded result = round_pow(x, y, *log++);
            if (__builtin_expect(!vm_all(result.decided), 0))
                result.value =
                    vm_finish(result.value, result.decided, x, y, count - i, &steps, args);
            vm_store_f64(out, i, result.value);
        }
    }
}

/* One Newton step from the f32 quotient, with an exact residual. Relative error 2^-44. */
V_INLINE quick_result quick_rsqrt(vf32 x)
{
    const vf32 y = 1 / v_sqrt_f32(x);
    const vf32 root = x * y;
    const vf32 shortfall =
        v_fma_f32(v_fma_f32(-x, y, root), y, v_fma_f32(-root, y, v_splat_f32(1)));
    return quick_round_product(y, y * 0.5F, shortfall, v_splat_f32(0x1p-42F));
}

V_INLINE vm_estimate estimate_rsqrt(vf64 x)
{
    return vm_relative(1 / v_sqrt_f64(x), 0x1p-51);
}

/* 1 / sqrt(x), corrected by the remainders of both operations. A small x is scaled, or the root's
 * remainder would underflow. The excess is under 2^-52, and what is left is a few times its square.
 */
V_INLINE vm_rounded round_rsqrt(vf64 x)
{
    const vf64 scale = v_select_f64(x < 0x1p-900, vm_splat(0x1p100), vm_splat(1));
    const vf64 scaled = x * scale * scale;
    const vf64 root = v_sqrt_f64(scaled);
    const vf64 y = 1 / root;
    const vf64 excess =
        v_fma_f64(v_fma_f64(root, root, -scaled) * y, y * 0.5, v_fma_f64(-y, root, vm_splat(1)));
    vm_rounded result = dd_decide(dd_relative((vdd){y, y * excess}, 0x1p-100));
    result.value *= scale;
    return vm_known(result, is_nan_f64(excess), canonical_f64(y));
}

/* exp(log |x| / 3), where the quotient is under 35. */
V_INLINE vm_estimate estimate_cbrt(vf64 x)
{
    const vf64 a = v_abs_f64(x);
    const vf64 root = v_copysign_f64(vm_exp(vm_log(a) * vm_third[0]), x);
    return vm_relative(v_select_f64((a > 0) & (a < INFINITY), root, x), 0x1p-44);
}

/* One Newton step from SLEEF's root, which is within 1 ULP. The step is under 2^-51 of the root and
 * has 8 u of error, and what it leaves is its square. x is scaled so that no part underflows. */
V_INLINE vm_rounded round_cbrt(vf64 x)
{
    const vi64 is_large = v_abs_f64(x) > 1;
    const vf64 scaled = x * v_select_f64(is_large, vm_splat(0x1p-300), vm_splat(0x1p300));
    const vf64 y = sleef_cbrt(scaled);
    const vdd square = dd_product(y, y);
    const vf64 remainder = v_fma_f64(-square.low, y, v_fma_f64(-square.high, y, scaled));
    vm_rounded result = dd_decide(dd_relative((vdd){y, remainder / (3 * square.high)}, 0x1p-99));
    result.value *= v_select_f64(is_large, vm_splat(0x1p100), vm_splat(0x1p-100));
    return vm_known(result, (x == 0) | (v_abs_f64(x) == INFINITY), x);
}

TWO_PASS_BINARY_F32(pow_f32, quick_pow, estimate_pow, mpfr_pow)
TWO_PASS_UNARY_F32(rsqrt_f32, quick_rsqrt, estimate_rsqrt, mpfr_rec_sqrt)
VM_UNARY_F32(cbrt_f32, estimate_cbrt, mpfr_cbrt)
VM_UNARY_F64(rsqrt_f64, round_rsqrt, NULL, hlo_enclose_rsqrt, mpfr_rec_sqrt)
VM_UNARY_F64(cbrt_f64, round_cbrt, NULL, hlo_enclose_cbrt, mpfr_cbrt)

void HLO_ISA_NAME(hlo_add_real_powers)(hlo_kernels *kernels)
{
    add_real(kernels, HLO_K_POW, pow_f32, pow_f64);
    add_real(kernels, HLO_K_RSQRT, rsqrt_f32, rsqrt_f64);
    add_real(kernels, HLO_K_CBRT, cbrt_f32, cbrt_f64);
}
