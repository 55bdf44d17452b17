/* Approximations in MPFR, for hlo_round_approximation. */
#include "kernels/special/special_exact.h"

#include <math.h>
#include <stdbool.h>

#include "kernels/math/approximation.h"

#define NEAREST MPFR_RNDN

enum {
    /* exp of this is out of every type's range, whatever sum it multiplies. */
    EXPONENT_LIMIT = 4000,
    /* The slope of erf is above 2^-50 wherever its value is an f64 under 1. */
    ERF_SLOPE_BITS = 50,
};

static bool is_negligible(mpfr_srcptr term, mpfr_srcptr sum, long bits)
{
    return mpfr_zero_p(term) || mpfr_get_exp(term) < mpfr_get_exp(sum) - bits;
}

int hlo_exact_lgamma(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign;
    return mpfr_lgamma(out, &sign, x, rounding);
}

/* The power series, whose terms are positive; or, once its least term of about exp(-2x) is small
 * enough, the asymptotic one. */
static long approximate_i1e(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr unused, long bits)
{
    (void)unused;
    mpfr_t size, term;
    mpfr_inits2(mpfr_get_prec(out), size, term, (mpfr_ptr)NULL);
    mpfr_abs(size, x, NEAREST);
    const bool is_far = mpfr_cmp_si(size, bits) > 0;
    if (is_far) {
        mpfr_const_pi(term, NEAREST);
        mpfr_mul(term, term, size, NEAREST);
        mpfr_mul_2si(term, term, 1, NEAREST);
        mpfr_rec_sqrt(term, term, NEAREST);
        mpfr_ui_div(size, 1, size, NEAREST);
    } else {
        mpfr_neg(term, size, NEAREST);
        mpfr_exp(term, term, NEAREST);
        mpfr_mul(term, term, size, NEAREST);
        mpfr_div_2si(term, term, 1, NEAREST);
        mpfr_sqr(size, size, NEAREST);
    }
    mpfr_set(out, term, NEAREST);
    for (long k = 1; !is_negligible(term, out, bits + HLO_GUARD_BITS / 2); k++) {
        mpfr_mul(term, term, size, NEAREST);
        mpfr_mul_si(term, term, is_far ? (2 * k + 1) * (2 * k - 3) : 1, NEAREST);
        mpfr_div_si(term, term, is_far ? 8 * k : 4 * k * (k + 1), NEAREST);
        mpfr_add(out, out, term, NEAREST);
    }
    mpfr_copysign(out, out, x, NEAREST);
    mpfr_clears(size, term, (mpfr_ptr)NULL);
    return bits;
}

int hlo_exact_bessel_i1e(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return hlo_round_approximation(out, approximate_i1e, x, NULL, rounding);
}

/* To about 50 bits, by Newton's method on erf, or on log erfc in the tail. */
static double guess_erf_inv(double x)
{
    const double size = fabs(x);
    double y = size < 0.5 ? size : sqrt(-log(1 - size));
    for (int step = 0; step < 5; step++) {
        const double slope = M_2_SQRTPI * exp(-y * y);
        y += size < 0.5 ? (size - erf(y)) / slope : log(erfc(y) / (1 - size)) * erfc(y) / slope;
    }
    return copysign(y, x);
}

/* Newton's method, in which a step d leaves an error of about y d^2, with y under 6. */
static long approximate_erf_inv(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr unused, long bits)
{
    (void)unused;
    mpfr_t y, half_root_pi, growth, step;
    mpfr_inits2(mpfr_get_prec(out) + ERF_SLOPE_BITS, y, half_root_pi, growth, step, (mpfr_ptr)NULL);
    mpfr_const_pi(half_root_pi, NEAREST);
    mpfr_sqrt(half_root_pi, half_root_pi, NEAREST);
    mpfr_div_2si(half_root_pi, half_root_pi, 1, NEAREST);
    mpfr_set_d(y, guess_erf_inv(mpfr_get_d(x, NEAREST)), NEAREST);
    do {
        mpfr_sqr(growth, y, NEAREST);
        mpfr_exp(growth, growth, NEAREST);
        mpfr_erf(step, y, NEAREST);
        mpfr_sub(step, x, step, NEAREST);
        mpfr_mul(step, step, growth, NEAREST);
        mpfr_mul(step, step, half_root_pi, NEAREST);
        mpfr_add(y, y, step, NEAREST);
    } while (!is_negligible(step, y, bits / 2 + 6));
    mpfr_set(out, y, NEAREST);
    mpfr_clears(y, half_root_pi, growth, step, (mpfr_ptr)NULL);
    return bits;
}

int hlo_exact_erf_inv(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return hlo_round_approximation(out, approximate_erf_inv, x, NULL, rounding);
}

/* A sum of terms a^-s, each divided by the largest, base^-s. All have the same precision. */
typedef struct {
    mpfr_t s, log_base, value, error;
    long bits;
} zeta_sum;

/* Sets terms[k] to |B(2k)| / (2k)!, by Euler's recurrence for zeta(2k). */
static void set_bernoulli_term(mpfr_t terms[], long k)
{
    mpfr_set_d(terms[k], k == 1 ? 0.25 : 0, NEAREST);
    for (long j = 1; j < k; j++)
        mpfr_fma(terms[k], terms[j], terms[k - j], terms[k], NEAREST);
    mpfr_div_si(terms[k], terms[k], 2 * k + 1, NEAREST);
}

/* Sets `out` to zeta(s, a) a^s by the formula in zeta.c, cut off before its least term. */
static void euler_maclaurin(mpfr_ptr out, mpfr_ptr error, mpfr_srcptr s, mpfr_srcptr a, long bits)
{
    mpfr_t bernoulli[HLO_LAST_BITS / 4 + 1], product, term, kept;
    mpfr_inits2(mpfr_get_prec(out), product, term, kept, (mpfr_ptr)NULL);
    mpfr_sub_si(out, s, 1, NEAREST);
    mpfr_div(out, a, out, NEAREST);
    mpfr_set_d(kept, 0.5, NEAREST);
    mpfr_div(product, s, a, NEAREST);
    long k = 0;
    while (k < bits / 4 && !is_negligible(kept, out, bits)) {
        mpfr_init2(bernoulli[++k], bits + HLO_GUARD_BITS);
        set_bernoulli_term(bernoulli, k);
        mpfr_mul(term, product, bernoulli[k], NEAREST);
        if (mpfr_cmpabs(term, kept) > 0)
            break;
        mpfr_add(out, out, kept, NEAREST);
        mpfr_setsign(kept, term, k % 2 == 0, NEAREST);
        for (long i = 2 * k - 1; i <= 2 * k; i++) {
            mpfr_add_si(term, s, i, NEAREST);
            mpfr_mul(product, product, term, NEAREST);
            mpfr_div(product, product, a, NEAREST);
        }
    }
    /* Twice the term left out, as that may be the 1/2. */
    mpfr_mul_si(error, kept, 2 * mpfr_sgn(kept), NEAREST);
    while (k > 0)
        mpfr_clear(bernoulli[k--]);
    mpfr_clears(product, term, kept, (mpfr_ptr)NULL);
}

/* Adds sign * zeta(s, start). Each term gains about 9 bits at the worst s / a. */
static void add_series(zeta_sum *sum, int sign, mpfr_srcptr start)
{
    mpfr_t a, term, total, rest, error;
    mpfr_inits2(mpfr_get_prec(sum->s), a, term, total, rest, error, (mpfr_ptr)NULL);
    mpfr_set_zero(total, 1);
    mpfr_set_zero(term, 1);
    for (long k = 0; k <= sum->bits / 8; k++) {
        mpfr_add(total, total, term, NEAREST);
        mpfr_add_si(a, start, k, NEAREST);
        mpfr_log(term, a, NEAREST);
        mpfr_sub(term, sum->log_base, term, NEAREST);
        mpfr_mul(term, term, sum->s, NEAREST);
        mpfr_exp(term, term, NEAREST);
    }
    euler_maclaurin(rest, error, sum->s, a, sum->bits);
    mpfr_fma(total, term, rest, total, NEAREST);
    (sign > 0 ? mpfr_add : mpfr_sub)(sum->value, sum->value, total, NEAREST);
    mpfr_fma(sum->error, term, error, sum->error, NEAREST);
    mpfr_div_2si(total, total, sum->bits, NEAREST);
    mpfr_add(sum->error, sum->error, total, NEAREST);
    mpfr_clears(a, term, total, rest, error, (mpfr_ptr)NULL);
}

/* Reflects a negative q as zeta.c does. */
static void add_all_series(zeta_sum *sum, double q, bool is_odd)
{
    const double offset = q - rint(q);
    const int left_sign = is_odd ? -1 : 1;
    const bool is_threefold = q < 0 && !(is_odd && fabs(offset) == 0.5);
    mpfr_t start;
    mpfr_init2(start, mpfr_get_prec(sum->s));
    mpfr_set_d(start, is_threefold ? fabs(offset) : fabs(q), NEAREST);
    mpfr_add_si(start, start, q < 0 && !is_threefold, NEAREST);
    mpfr_log(sum->log_base, start, NEAREST);
    add_series(sum, is_threefold && offset < 0 ? left_sign : 1, start);
    if (is_threefold) {
        mpfr_si_sub(start, 1, start, NEAREST);
        add_series(sum, offset < 0 ? 1 : left_sign, start);
        mpfr_set_d(start, -q, NEAREST);
        mpfr_add_si(start, start, 1, NEAREST);
        add_series(sum, -left_sign, start);
    }
    mpfr_clear(start);
}

/* zeta(order, q), or polygamma(order, q). The working precision grows with the order, which
 * multiplies the logarithms' errors. */
static long approximate_series(mpfr_ptr out, mpfr_srcptr order, mpfr_srcptr q, long bits,
                               bool is_polygamma)
{
    zeta_sum sum = {.bits = bits};
    mpfr_t scale;
    mpfr_inits2(bits + HLO_GUARD_BITS + mpfr_get_exp(order), sum.s, sum.log_base, sum.value,
                sum.error, scale, (mpfr_ptr)NULL);
    mpfr_add_si(sum.s, order, is_polygamma, NEAREST);
    mpfr_div_2si(scale, sum.s, 1, NEAREST);
    const bool is_odd = !mpfr_integer_p(scale);
    mpfr_set_zero(sum.value, 1);
    mpfr_set_zero(sum.error, 1);
    add_all_series(&sum, mpfr_get_d(q, NEAREST), is_odd);

    mpfr_set_zero(scale, 1);
    if (is_polygamma)
        mpfr_lngamma(scale, sum.s, NEAREST);
    mpfr_fms(scale, sum.s, sum.log_base, scale, NEAREST);
    if (fabs(mpfr_get_d(scale, NEAREST)) > EXPONENT_LIMIT)
        mpfr_set_si(scale, mpfr_sgn(scale) * EXPONENT_LIMIT, NEAREST);
    mpfr_exp(scale, scale, NEAREST);
    mpfr_div(out, sum.value, scale, NEAREST);
    if (is_polygamma && is_odd)
        mpfr_neg(out, out, NEAREST);

    const long correct =
        mpfr_zero_p(sum.value) ? 0 : mpfr_get_exp(sum.value) - mpfr_get_exp(sum.error) - 2;
    mpfr_clears(sum.s, sum.log_base, sum.value, sum.error, scale, (mpfr_ptr)NULL);
    return correct;
}

static long approximate_zeta(mpfr_ptr out, mpfr_srcptr s, mpfr_srcptr q, long bits)
{
    return approximate_series(out, s, q, bits, false);
}

static long approximate_polygamma(mpfr_ptr out, mpfr_srcptr n, mpfr_srcptr x, long bits)
{
    return approximate_series(out, n, x, bits, true);
}

int hlo_exact_zeta(mpfr_ptr out, mpfr_srcptr s, mpfr_srcptr q, mpfr_rnd_t rounding)
{
    return hlo_round_approximation(out, approximate_zeta, s, q, rounding);
}

int hlo_exact_polygamma(mpfr_ptr out, mpfr_srcptr n, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    if (mpfr_zero_p(n))
        return mpfr_digamma(out, x, rounding);
    return hlo_round_approximation(out, approximate_polygamma, n, x, rounding);
}
