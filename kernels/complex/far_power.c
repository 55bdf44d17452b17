/* Even a power that overflows or vanishes has signs, and they depend on the last bits of w log z.
 * So log z is needed to as many bits as w has before the point, up to 1,024. MPFR's log and atan2
 * are several times slower than this, which finds both parts at once in fixed point. */
#include "kernels/complex/far_power.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>

#include "kernels/mpfr_state.h"

enum {
    SQUARINGS = 20,
    /* w log z is to be within 2^-44. The squarings magnify rounding errors, which add up to under
     * 2^8 units. */
    GUARD_BITS = 44 + SQUARINGS + 8,
    MOST_LIMBS = (DBL_MAX_EXP + GUARD_BITS) / GMP_NUMB_BITS + 2,
};

/* In two's complement. The last limb is the whole part, and an operation on `count` limbs leaves
 * the earlier ones alone. */
typedef struct {
    mp_limb_t limbs[MOST_LIMBS];
} fixed;

typedef struct {
    fixed re, im;
} fixed_pair;

#define LEADING(number, count) ((number)->limbs + MOST_LIMBS - (count))

static bool is_negative(const fixed *a)
{
    return *LEADING(a, 1) >> (GMP_NUMB_BITS - 1);
}

static void set(fixed *out, double value, int count)
{
    const double limb_base = ldexp(1, GMP_NUMB_BITS);
    double rest = fabs(value);
    for (int i = 1; i <= count; i++) {
        *LEADING(out, i) = (mp_limb_t)rest;
        rest = (rest - (double)*LEADING(out, i)) * limb_base;
    }
    if (value < 0)
        mpn_neg(LEADING(out, count), LEADING(out, count), count);
}

static void add(fixed *out, const fixed *a, const fixed *b, int count)
{
    mpn_add_n(LEADING(out, count), LEADING(a, count), LEADING(b, count), count);
}

static void subtract(fixed *out, const fixed *a, const fixed *b, int count)
{
    mpn_sub_n(LEADING(out, count), LEADING(a, count), LEADING(b, count), count);
}

static void multiply(fixed *out, const fixed *a, const fixed *b, int count)
{
    mp_limb_t product[2 * MOST_LIMBS];
    mpn_mul_n(product, LEADING(a, count), LEADING(b, count), count);
    if (is_negative(a))
        mpn_sub_n(product + count, product + count, LEADING(b, count), count);
    if (is_negative(b))
        mpn_sub_n(product + count, product + count, LEADING(a, count), count);
    mpn_copyi(LEADING(out, count), product + count - 1, count);
}

static void square(fixed_pair *z, int count)
{
    fixed sum, difference;
    add(&sum, &z->re, &z->im, count);
    subtract(&difference, &z->re, &z->im, count);
    multiply(&z->im, &z->re, &z->im, count);
    add(&z->im, &z->im, &z->im, count);
    multiply(&z->re, &sum, &difference, count);
}

/* Replaces v by -log(1 - v), the sum of v^j / j, for |v| < 2^-bits. Dividing that polynomial by the
 * real quadratic whose root is v takes two real products a term, and late terms need few limbs. */
static void sum_log_series(fixed_pair *v, int bits, int count)
{
    fixed trace, norm, product, sums[2] = {0};
    add(&trace, &v->re, &v->re, count);
    multiply(&norm, &v->re, &v->re, count);
    multiply(&product, &v->im, &v->im, count);
    add(&norm, &norm, &product, count);
    for (int j = (count - 1) * GMP_NUMB_BITS / bits; j > 0; j--) {
        const int needed = count - j * bits / GMP_NUMB_BITS;
        fixed *sum = &sums[j % 2], term;
        const mp_limb_t one = 1;
        mpn_divrem_1(LEADING(&term, needed), needed - 1, &one, 1, j);
        multiply(&product, &norm, sum, needed);
        subtract(sum, &term, &product, needed);
        multiply(&product, &trace, &sums[1 - j % 2], needed);
        add(sum, sum, &product, needed);
    }
    multiply(&v->re, &v->re, &sums[1], count);
    multiply(&v->im, &v->im, &sums[1], count);
    multiply(&product, &norm, &sums[0], count);
    subtract(&v->re, &v->re, &product, count);
}

/* v such that (1 - v)^(2^SQUARINGS) is within 2^-48 of 1 / z. It is under 2^-18. */
static hlo_complex root_shortfall(hlo_complex z)
{
    const double x = log(z.re * z.re + z.im * z.im) / (2 << SQUARINGS);
    const double y = atan2(z.im, z.re) / (1 << SQUARINGS);
    return (hlo_complex){x - (x * x - y * y) / 2 + x * (x * x - 3 * y * y) / 6,
                         y - x * y + y * (3 * x * x - y * y) / 6};
}

/* log z for |z| from 1/2 to 3/2. With z (1 - v)^n = 1 - u, it is log(1 - u) - n log(1 - v). */
static void fixed_log(fixed_pair *out, hlo_complex z, int count)
{
    const hlo_complex shortfall = root_shortfall(z);
    fixed_pair power, u;
    fixed one, x, y, product;
    set(&out->re, shortfall.re, count);
    set(&out->im, shortfall.im, count);
    set(&one, 1, count);
    set(&x, z.re, count);
    set(&y, z.im, count);

    /* This is the conjugate of (1 - v)^n. */
    subtract(&power.re, &one, &out->re, count);
    set(&power.im, shortfall.im, count);
    for (int i = 0; i < SQUARINGS; i++)
        square(&power, count);
    multiply(&product, &x, &power.re, count);
    subtract(&u.re, &one, &product, count);
    multiply(&product, &y, &power.im, count);
    subtract(&u.re, &u.re, &product, count);
    multiply(&u.im, &x, &power.im, count);
    multiply(&product, &y, &power.re, count);
    subtract(&u.im, &u.im, &product, count);

    sum_log_series(out, 18, count);
    sum_log_series(&u, 48, count);
    mpn_lshift(LEADING(&out->re, count), LEADING(&out->re, count), count, SQUARINGS);
    mpn_lshift(LEADING(&out->im, count), LEADING(&out->im, count), count, SQUARINGS);
    subtract(&out->re, &out->re, &u.re, count);
    subtract(&out->im, &out->im, &u.im, count);
}

static void to_mpfr(mpfr_ptr out, fixed *a, int count)
{
    const int sign = is_negative(a) ? -1 : 1;
    if (sign < 0)
        mpn_neg(LEADING(a, count), LEADING(a, count), count);
    mpz_t whole;
    mpfr_set_z_2exp(out, mpz_roinit_n(whole, LEADING(a, count), (mp_size_t)sign * count),
                    (mpfr_exp_t)(1 - count) * GMP_NUMB_BITS, MPFR_RNDN);
}

/* w log z, with the imaginary part in turns and without the whole ones. Both are within 2^-43
 * before they are rounded. */
static hlo_complex reduced_exponent(hlo_complex z, hlo_complex w)
{
    int z_exponent, w_exponent;
    frexp(fmax(fabs(z.re), z.im), &z_exponent);
    frexp(fmax(fmax(fabs(w.re), fabs(w.im)), 1), &w_exponent);
    const int bits = w_exponent + GUARD_BITS, count = bits / GMP_NUMB_BITS + 2;
    fixed_pair log;
    fixed_log(&log, (hlo_complex){ldexp(z.re, -z_exponent), ldexp(z.im, -z_exponent)}, count);

    mpfr_t size, angle, product;
    MPFR_DECL_INIT(re, DBL_MANT_DIG);
    MPFR_DECL_INIT(im, DBL_MANT_DIG);
    mpfr_inits2(bits, size, angle, product, (mpfr_ptr)NULL);
    mpfr_set_d(re, w.re, MPFR_RNDN);
    mpfr_set_d(im, w.im, MPFR_RNDN);
    to_mpfr(size, &log.re, count);
    to_mpfr(angle, &log.im, count);
    mpfr_const_log2(product, MPFR_RNDN);
    mpfr_mul_si(product, product, z_exponent, MPFR_RNDN);
    mpfr_add(size, size, product, MPFR_RNDN);

    mpfr_fmms(product, re, size, im, angle, MPFR_RNDN);
    const double growth = mpfr_get_d(product, MPFR_RNDN);
    mpfr_fmma(angle, re, angle, im, size, MPFR_RNDN);
    mpfr_const_pi(product, MPFR_RNDN);
    mpfr_div(angle, angle, product, MPFR_RNDN);
    mpfr_div_2si(angle, angle, 1, MPFR_RNDN);
    mpfr_frac(re, angle, MPFR_RNDN);
    const double turns = mpfr_get_d(re, MPFR_RNDN);
    mpfr_clears(size, angle, product, (mpfr_ptr)NULL);
    return (hlo_complex){growth, turns};
}

/* factor root^2, or NaN unless an error of 2^-40 in the factor leaves its rounding alone. That
 * covers all errors, so the C library's do not show. */
static double decided_part(double factor, double root, bool is_f32)
{
    const double low = (factor - 0x1p-40) * root * root, high = (factor + 0x1p-40) * root * root;
    const bool is_same = is_f32 ? (float)low == (float)high : low == high;
    return is_same && fabs(factor) > 0x1p-40 ? low : NAN;
}

hlo_complex hlo_far_power(hlo_complex z, hlo_complex w, bool is_f32)
{
    const hlo_mpfr_state host = hlo_mpfr_enter();
    const hlo_complex exponent = reduced_exponent(z, w);
    hlo_mpfr_leave(host);
    const double root = exp(fmax(-700, fmin(exponent.re / 2, 700)));
    const double angle = 2 * M_PI * exponent.im;
    return (hlo_complex){decided_part(cos(angle), root, is_f32),
                         decided_part(sin(angle), root, is_f32)};
}
