/* The Hurwitz zeta function, and polygamma(n, x) = (-1)^(n + 1) n! zeta(n + 1, x).
 *
 * For q > 0, N terms are summed and the Euler-Maclaurin formula gives the rest: with a = q + N,
 *     a^-s (a / (s - 1) + 1/2 + sum over k of c(k) s (s + 1) ... (s + 2k - 2) / a^(2k - 1)),
 * where c(k) = B(2k) / (2k)!. One N serves all operands, because the larger s / a is, the worse
 * that series converges but the smaller a^-s is beside q^-s. A negative q is reflected into three
 * positive ones.
 *
 * Each lane carries a bound on its error. The slow path is common only for a negative q near a
 * root, and for a finite polygamma of order above about 10^6. */
#include "kernels/elementary/two_passes.h"
#include "kernels/math/dd_exp.h"
#include "kernels/math/dd_log.h"
#include "kernels/special/short_cores.h"
#include "kernels/special/special.h"
#include "kernels/special/special_exact.h"
#include "kernels/special/zeta_tables.h"

/* These keep the truncation error under 2^-43 and about 2^-71. */
enum { F32_TERMS = 5, F32_CORRECTIONS = 10, F64_TERMS = 8, F64_CORRECTIONS = 17 };

/* A larger s gives the same results. */
#define LARGEST_S 0x1p200
/* Above this order, polygamma is about (n / e x)^n. It overflows or vanishes, and so does the same
 * ratio to this power, unless that ratio is very nearly 1. */
#define LARGEST_ORDER 0x1p40
/* Smaller terms count as exp of this: too small to matter, yet not zero. */
#define LEAST_EXPONENT (-600.0)

V_INLINE vi64 is_odd(vf64 whole)
{
    return v_rint_f64(whole * 0.5) != whole * 0.5;
}

V_INLINE vi64 is_whole(vf64 x)
{
    return (x == v_rint_f64(x)) & (x < INFINITY);
}

/* The sum over k above. Its error is under the first term left out. Where that is large the sum is
 * dropped, for the whole bracket lies within 1/2 of its first two terms. */
V_INLINE vm_estimate corrections(vf64 s, vf64 inverse_a)
{
    const int count = F32_CORRECTIONS;
    vf64 factor = s * inverse_a, product = factor;
    const vf64 first = product * bernoulli_terms[0];
    vf64 sum = vm_splat(0);
#pragma GCC unroll 16
    for (int k = 1; k <= count; k++) {
        const vf64 odd_factor = factor + inverse_a;
        factor = odd_factor + inverse_a;
        product *= odd_factor * factor;
        if (k < count)
            sum = v_fma_f64(product, vm_splat(bernoulli_terms[k]), sum);
    }
    const vf64 error = v_fma_f64(product, vm_splat(fabs(bernoulli_terms[count])), first * 0x1p-50);
    return (vm_estimate){v_select_f64(error < 0.5, first + sum, vm_splat(0)),
                         v_select_f64(error < 0.5, error, vm_splat(0.5))};
}

/* zeta(s, q) is the sum of sign[i] zeta(s, start[i]), where start[0] is the smallest. Lanes that
 * are not `threefold` have only that part. */
typedef struct {
    vdd start[3];
    vf64 sign[3];
    vi64 threefold;
} reflection;

/* For a whole s, the terms on either side of the pole nearest to q form two series, of which the
 * one that runs to the left ends at q. For an odd s halfway between two poles they cancel. */
V_INLINE reflection reflect(vf64 q, vi64 odd)
{
    const vf64 one = vm_splat(1), left_sign = v_select_f64(odd, -one, one);
    const vf64 offset = q - v_rint_f64(q), distance = v_abs_f64(offset);
    const vi64 threefold = (q < 0) & ~(odd & (distance == 0.5));
    const vdd beyond = dd_sum(one, -q);
    const vdd nearest = dd_select(threefold, dd_from(distance), beyond);
    return (reflection){
        {dd_select(q < 0, nearest, dd_from(q)), dd_ordered_sum(one, -distance), beyond},
        {v_select_f64(threefold & (offset < 0), left_sign, one),
         v_select_f64(offset < 0, one, left_sign), -left_sign},
        threefold};
}

/* exp(log_scale) zeta(s, q) for q > 0. An exponent has an error of 2^-50 (|s log a| + log_scale),
 * and only those from -193 to 110 bear on an f32 result: hence 2^-42 + 2^-48 log_scale. */
static vm_estimate positive_f32(vf64 s, vf64 q, vf64 log_scale)
{
    vf64 sum = vm_splat(0), term = vm_splat(0);
#pragma GCC unroll 8
    for (int k = 0; k <= F32_TERMS; k++) {
        sum += term;
        const vf64 exponent = v_fma_f64(-s, vm_log(q + (double)k), log_scale);
        term = vm_exp(vm_at_least(exponent, vm_splat(LEAST_EXPONENT)));
    }
    const vf64 a = q + (double)F32_TERMS;
    const vm_estimate rest = corrections(s, 1 / a);
    sum = v_fma_f64(term, a / (s - 1) + (0.5 + rest.value), sum);
    const vf64 rounding = v_fma_f64(log_scale, vm_splat(0x1p-48), vm_splat(0x1p-42));
    return (vm_estimate){sum, v_fma_f64(term, rest.error, sum * rounding)};
}

static vm_estimate scaled_zeta_f32(vf64 s, vf64 q, vi64 odd, dd_estimate log_scale)
{
    const reflection parts = reflect(q, odd);
    vm_estimate total = positive_f32(s, parts.start[0].high, log_scale.value.high);
    total.value *= parts.sign[0];
    for (int i = 1; i < 3 && v_any(parts.threefold); i++) {
        const vm_estimate part = positive_f32(s, parts.start[i].high, log_scale.value.high);
        /* If the first part overflows an f64, no other brings the sum back into an f32's range. */
        const vi64 counts = parts.threefold & (v_abs_f64(total.value) < INFINITY);
        total.value += v_select_f64(counts, parts.sign[i] * part.value, vm_splat(0));
        total.error += v_select_f64(counts, part.error, vm_splat(0));
    }
    return total;
}

/* As corrections(), with the first term in double-double. Each factor (s + j) / a has 4 u of error,
 * so term k has 10 k u with its products and its constant. The sums add u for k = 2, and at most
 * 16 u for the others. */
V_INLINE dd_estimate corrections_f64(vf64 s, vdd a)
{
    const vdd inverse = dd_reciprocal(a), ratio = dd_multiply_f64(inverse, s);
    vf64 product = ratio.high, second = vm_splat(0), later = second, error = second;
#pragma GCC unroll 32
    for (int k = 2; k <= F64_CORRECTIONS + 1; k++) {
        product *= v_fma_f64(inverse.high, vm_splat(2 * k - 3), ratio.high) *
                   v_fma_f64(inverse.high, vm_splat(2 * k - 2), ratio.high);
        const double constant = bernoulli_terms[k - 1];
        const double share = k > F64_CORRECTIONS ? 1.01 : (10 * k + (k > 2 ? 16 : 1)) * 0x1p-53;
        error = v_fma_f64(product, vm_splat(fabs(constant) * share), error);
        if (k == 2)
            second = product * constant;
        else if (k <= F64_CORRECTIONS)
            later = v_fma_f64(product, vm_splat(constant), later);
    }
    const vdd sum = dd_add_f64(dd_multiply(ratio, dd_splat(first_bernoulli_term)), second + later);
    return (dd_estimate){dd_select(error < 0.5, sum, dd_from(vm_splat(0))),
                         v_select_f64(error < 0.5, error, vm_splat(0.5))};
}

/* zeta(s, q) b^s for q >= b > 0, given log b. The error is that of the corrections alone. */
static dd_estimate positive_f64(vf64 s, vdd q, vdd log_base)
{
    vdd sum = dd_from(vm_splat(0)), term = sum, a = q;
    for (int k = 0; k <= F64_TERMS; k++) {
        sum = dd_add(sum, term);
        a = dd_add_f64(q, vm_splat(k));
        const vdd exponent = dd_multiply_f64(dd_subtract(log_base, dd_log(a).value), s);
        term = dd_exp(
            dd_select(exponent.high > LEAST_EXPONENT, exponent, dd_from(vm_splat(LEAST_EXPONENT))));
    }
    const dd_estimate rest = corrections_f64(s, a);
    const vdd integral = dd_divide(a, dd_sum(s, vm_splat(-1)));
    const vdd bracket = dd_add(integral, dd_add_f64(rest.value, vm_splat(0.5)));
    return (dd_estimate){dd_add(sum, dd_multiply(term, bracket)), term.high * rest.error};
}

/* The reflected sum, divided by its largest term so that nothing overflows. Each other term has
 * the error of an exponential, and that of two logarithms times s. */
V_INLINE dd_estimate relative_sum(vf64 s, const reflection *parts, vdd log_base)
{
    dd_estimate total = positive_f64(s, parts->start[0], log_base);
    vf64 others = (total.value.high - 1) + total.value.low;
    total.value = dd_scale(total.value, parts->sign[0]);
    for (int i = 1; i < 3 && v_any(parts->threefold); i++) {
        const dd_estimate part = positive_f64(s, parts->start[i], log_base);
        const vdd sum = dd_add(total.value, dd_scale(part.value, parts->sign[i]));
        total.value = dd_select(parts->threefold, sum, total.value);
        total.error += v_select_f64(parts->threefold, part.error, vm_splat(0));
        others += v_select_f64(parts->threefold, part.value.high, vm_splat(0));
    }
    total.error += others * (s * (2 * DD_LOG_ABSOLUTE_ERROR) + 2 * DD_EXP_ERROR) + 0x1p-98;
    return total;
}

V_INLINE vm_estimate exact_or_deferred(vm_rounded x)
{
    return vm_defer((vm_estimate){x.value, vm_splat(0)}, ~x.decided);
}

/* Rounds factor exp(log_scale - order log_base). An exponent beyond the limit has an error that is
 * small beside it, and the result overflows or vanishes all the same. */
V_INLINE vm_estimate round_scaled(dd_estimate factor, dd_estimate log_scale, vdd order,
                                  dd_estimate log_base)
{
    const vdd exponent = dd_subtract(log_scale.value, dd_multiply(log_base.value, order));
    const vm_scaled_dd power = dd_exp_limited(exponent);
    const vf64 exponent_error = v_fma_f64(order.high, log_base.error, log_scale.error);
    const vf64 share = v_select_f64(v_abs_f64(exponent.high) < VM_EXP_LIMIT,
                                    exponent_error + 2 * DD_EXP_ERROR, vm_splat(0));
    const vf64 error = v_fma_f64(v_abs_f64(factor.value.high), share, factor.error);
    const dd_estimate product = {dd_multiply(factor.value, power.significand),
                                 error * power.significand.high};
    return exact_or_deferred(dd_decide_scaled(product, power.exponent));
}

/* Beyond these the sums would leave the range of f64, and one term is all that counts. */
V_INLINE vi64 is_extreme(vf64 q)
{
    return (v_abs_f64(q) <= 0x1p-1000) | (q >= 0x1p500);
}

/* That term is q^-s for a tiny q, and q^(1 - s) / (s - 1) for a huge one, to 2^-300. The result
 * vanishes long before s - 1 is 2^100. */
static __attribute__((noinline)) vm_estimate extreme_zeta_f64(vf64 s, vf64 q, vi64 odd,
                                                              dd_estimate log_scale)
{
    const vi64 huge = q > 1;
    const vdd order =
        dd_sum(vm_at_most(s, vm_splat(0x1p100)), v_select_f64(huge, vm_splat(-1), vm_splat(0)));
    const vdd sign = dd_from(v_select_f64(odd & (q < 0), vm_splat(-1), vm_splat(1)));
    return round_scaled((dd_estimate){dd_select(huge, dd_reciprocal(order), sign), vm_splat(0)},
                        log_scale, order, dd_log_reduced(dd_log_reduce_subnormal(v_abs_f64(q))));
}

/* Each lane is rounded already, or deferred. */
static vm_estimate scaled_zeta_f64(vf64 s, vf64 q, vi64 odd, dd_estimate log_scale)
{
    const reflection parts = reflect(q, odd);
    const dd_estimate log_base = dd_log(parts.start[0]);
    vm_estimate estimate =
        round_scaled(relative_sum(s, &parts, log_base.value), log_scale, dd_from(s), log_base);
    if (__builtin_expect(!v_any((estimate.error != 0) | is_extreme(q)), 1))
        return estimate;

    /* Terms of one sign add up to between 1 and 2^553, however poorly they were computed. */
    const vf64 exponent = v_fma_f64(-s, log_base.value.high, log_scale.value.high);
    const vi64 saturates = (v_abs_f64(exponent) >= VM_EXP_LIMIT) & ~(odd & parts.threefold);
    const vf64 limit = v_select_f64(exponent > 0, vm_splat(INFINITY), vm_splat(0));
    estimate = vm_override(estimate, saturates, limit);
    if (!v_any(is_extreme(q)))
        return estimate;
    const vm_estimate extreme = extreme_zeta_f64(s, q, odd, log_scale);
    return (vm_estimate){v_select_f64(is_extreme(q), extreme.value, estimate.value),
                         v_select_f64(is_extreme(q), extreme.error, estimate.error)};
}

typedef vm_estimate scaled_zeta_fn(vf64 s, vf64 q, vi64 odd, dd_estimate log_scale);

/* At a pole in q the limit is infinity for an even s, and there is none for an odd s. */
V_INLINE vm_estimate with_limits_in_q(vm_estimate estimate, vf64 q, vi64 odd)
{
    estimate = vm_override(estimate, q == INFINITY, vm_splat(0));
    return vm_override(estimate, is_pole(q), v_select_f64(odd, vm_splat(NAN), vm_splat(INFINITY)));
}

V_INLINE vm_estimate zeta(vf64 s, vf64 q, scaled_zeta_fn *scaled_zeta)
{
    const vi64 odd = is_odd(s);
    vm_estimate estimate =
        scaled_zeta(vm_at_most(s, vm_splat(LARGEST_S)), q, odd, (dd_estimate){0});
    const vf64 first_term = v_select_f64(q < 1, s, v_select_f64(q > 1, vm_splat(0), q));
    estimate = with_limits_in_q(vm_override(estimate, s == INFINITY, first_term), q, odd);
    estimate = vm_override(estimate, (q <= 0) & ~is_whole(s), vm_splat(NAN));
    estimate = vm_override(estimate, s == 1, vm_splat(INFINITY));
    return vm_override(estimate, ~(s >= 1) | is_nan_f64(q), vm_splat(NAN));
}

V_INLINE vm_estimate polygamma(vf64 n, vf64 x, scaled_zeta_fn *scaled_zeta,
                               vm_estimate (*digamma)(vf64))
{
    const vi64 odd = ~is_odd(n);
    const vf64 s = vm_clamp(n, 1, LARGEST_ORDER) + 1;
    dd_estimate log_scale = HLO_ISA_NAME(hlo_log_factorial)(s - 1);
    const vi64 huge = n > LARGEST_ORDER;
    if (v_any(huge))
        log_scale.value = dd_select(huge, dd_from(s * (vm_log(n) - 1)), log_scale.value);
    const vi64 balanced = huge & (v_abs_f64(v_abs_f64(x) * M_E - n) < n * 0x1p-20);
    vm_estimate estimate = vm_defer(scaled_zeta(s, x, odd, log_scale), balanced);
    estimate = with_limits_in_q(estimate, x, odd);
    estimate.value = v_select_f64(odd, -estimate.value, estimate.value);
    if (v_any(n == 0)) {
        const vm_estimate first = digamma(x);
        estimate.value = v_select_f64(n == 0, first.value, estimate.value);
        estimate.error = v_select_f64(n == 0, first.error, estimate.error);
    }
    return vm_override(estimate, ~(is_whole(n) & (n >= 0)) | is_nan_f64(x), vm_splat(NAN));
}

/* zeta(s, q) Gamma(s) is the integral of t^(s - 1) e^(-q t) / (1 - e^-t), and the Euler-Maclaurin
 * formula puts a Taylor series in the place of 1 / (1 - e^-t) - 1 / t. A weighted minimax
 * polynomial needs far fewer terms, and its error bounds zeta's relative error for every s and q.
 */
V_INLINE vf64 short_zeta(vf64 s, vf64 q)
{
    const vf64 a = q + (double)QUICK_ZETA_TERMS;
    const vf64 inverse_both = 1 / (a * (s - 1));
    const vf64 inverse_a = inverse_both * (s - 1);
    const int degree = VM_COUNT(quick_zeta_terms) - 1;
    vf64 factor = (s + (double)(degree - 1)) * inverse_a;
    vf64 bracket = vm_splat(quick_zeta_terms[degree]);
#pragma GCC unroll 16
    for (int k = degree - 1; k >= 0; k--) {
        bracket = v_fma_f64(bracket, factor, vm_splat(quick_zeta_terms[k]));
        factor -= inverse_a;
    }
    vf64 sum = short_exp(-s * short_log(a)) * v_fma_f64(a * a, inverse_both, bracket);
#pragma GCC unroll 4
    for (int k = 0; k < QUICK_ZETA_TERMS; k++)
        sum += short_exp(-s * short_log(k ? q + (double)k : q));
    return sum;
}

/* The error is 2^-38.4 + 2^-42.8 s and that of the table: under 2^-36 for an s up to 64. */
V_INLINE quick_result quick_series(vf32 s, vf32 q, lane_set allowed, vf64 (*function)(vf64, vf64))
{
    if (!lanes_are_all(allowed & lanes_less(v_splat_f32(1), s) &
                       lanes_between(q, 0x1p-24F, 0x1p24F)))
        return (quick_result){0};
    quick_result result = quick_round_f64(function(widen_lower(s), widen_lower(q)),
                                          function(widen_upper(s), widen_upper(q)), 36);
    result.decided &= lanes_positive_normal(v_abs_f32(result.value));
    return result;
}

V_INLINE quick_result quick_zeta(vf32 s, vf32 q)
{
    return quick_series(s, q, lanes_less(s, v_splat_f32(64)), short_zeta);
}

V_INLINE vf64 short_polygamma(vf64 s, vf64 x)
{
    return short_zeta(s, x) * vm_lookup(polygamma_factors, (vu64)(s + (VM_INTEGER_SHIFT - 1)));
}

V_INLINE quick_result quick_polygamma(vf32 n, vf32 x)
{
    const lane_set listed =
        lanes_equal(n, v_rint_f32(n)) & lanes_less(n, v_splat_f32(VM_TABLE_SIZE));
    return quick_series(n + 1, x, listed, short_polygamma);
}

V_INLINE vm_estimate estimate_zeta_f32(vf64 s, vf64 q)
{
    return zeta(s, q, scaled_zeta_f32);
}

V_INLINE vm_rounded where_exact(vm_estimate x)
{
    return (vm_rounded){canonical_f64(x.value), x.error == 0};
}

V_INLINE vm_rounded round_zeta(vf64 s, vf64 q)
{
    return where_exact(zeta(s, q, scaled_zeta_f64));
}

V_INLINE vm_estimate estimate_polygamma_f32(vf64 n, vf64 x)
{
    return polygamma(n, x, scaled_zeta_f32, HLO_ISA_NAME(hlo_digamma_f32));
}

V_INLINE vm_estimate digamma_f64(vf64 x)
{
    return exact_or_deferred(HLO_ISA_NAME(hlo_digamma_f64)(x));
}

V_INLINE vm_rounded round_polygamma(vf64 n, vf64 x)
{
    return where_exact(polygamma(n, x, scaled_zeta_f64, digamma_f64));
}

TWO_PASS_BINARY_F32(zeta_f32, quick_zeta, estimate_zeta_f32, hlo_exact_zeta)
VM_BINARY_F64(zeta_f64, round_zeta, NULL, NULL, hlo_exact_zeta)
TWO_PASS_BINARY_F32(polygamma_f32, quick_polygamma, estimate_polygamma_f32, hlo_exact_polygamma)
VM_BINARY_F64(polygamma_f64, round_polygamma, NULL, NULL, hlo_exact_polygamma)

void HLO_ISA_NAME(hlo_add_zeta_kernels)(hlo_kernels *kernels)
{
    kernels->map[HLO_K_ZETA][HLO_COMPUTE_F32] = zeta_f32;
    kernels->map[HLO_K_ZETA][HLO_COMPUTE_F64] = zeta_f64;
    kernels->map[HLO_K_POLYGAMMA][HLO_COMPUTE_F32] = polygamma_f32;
    kernels->map[HLO_K_POLYGAMMA][HLO_COMPUTE_F64] = polygamma_f64;
}
