/* Taylor series, and formulas in which nothing cancels. Where the C library gives a first guess,
 * the ball holds the true value whatever that guess is. */
#include "kernels/elementary/elementary_balls.h"

#include <float.h>

#include "kernels/math/ball_tables.h"

/* The last terms of the series, which are under 2^-127 of the first. */
enum { EXP_LAST = 26, ATANH_LAST = 24, SINE_LAST = 16 };

/* exp is known only to be tiny below minus this, and not at all above it. */
#define EXP_LIMIT 0x1p20

static hlo_ball times_ln2(double whole, int part)
{
    return ball_times(hlo_ball_ln2[part], whole);
}

/* exp(x) = 2^k (1 + excess). Gives the excess. */
static hlo_ball reduced_expm1(hlo_ball x, int *out_k)
{
    const double near = ball_near(x);
    *out_k = 0;
    if (!(fabs(near) <= EXP_LIMIT && ldexp(x.radius, x.exponent) < 1))
        return BALL_UNKNOWN;
    const double k = rint(near * M_LOG2E);
    const hlo_ball r = ball_subtract(ball_subtract(x, times_ln2(k, 0)), times_ln2(k, 1));
    *out_k = (int)k;
    return hlo_ball_multiply(r, hlo_ball_series(r, hlo_inverse_factorials + 1, 1, EXP_LAST));
}

static hlo_ball ball_exp(hlo_ball x)
{
    if (ball_near(x) + 2 * ldexp(x.radius, x.exponent) < -EXP_LIMIT)
        return (hlo_ball){.radius = 1, .exponent = -(int)EXP_LIMIT};
    int k;
    const hlo_ball excess = reduced_expm1(x, &k);
    return ball_scale(ball_plus(excess, 1), k);
}

hlo_ball hlo_enclose_exp(double x)
{
    return ball_exp(hlo_ball_of(x));
}

hlo_ball hlo_enclose_expm1(double x)
{
    int k;
    const hlo_ball excess = reduced_expm1(hlo_ball_of(x), &k);
    return k == 0 ? excess : ball_plus(ball_scale(ball_plus(excess, 1), k), -1);
}

/* 1/2 + x / 4 is often a tie, and the next term, -x^3 / 48, then decides. Where that is under
 * 2^-113, one of 2^-115 rounds the same way and fits in the ball. */
hlo_ball hlo_enclose_logistic(double x)
{
    if (fabs(x) < 0x1p-36)
        return ball_plus(ball_plus(ball_scale(hlo_ball_of(x), -2), 0.5), copysign(0x1p-115, -x));
    return ball_reciprocal(ball_plus(hlo_enclose_exp(-x), 1));
}

hlo_ball hlo_enclose_sinh(double x)
{
    const hlo_ball t = hlo_enclose_expm1(fabs(x));
    const hlo_ball twice = hlo_ball_add(t, hlo_ball_divide(t, ball_plus(t, 1)));
    return ball_negate_if(x < 0, ball_scale(twice, -1));
}

hlo_ball hlo_enclose_cosh(double x)
{
    const hlo_ball e = hlo_enclose_exp(fabs(x));
    return ball_scale(hlo_ball_add(e, ball_reciprocal(e)), -1);
}

hlo_ball hlo_enclose_tanh(double x)
{
    const hlo_ball t = hlo_enclose_expm1(2 * fmin(fabs(x), 2 * EXP_LIMIT));
    return ball_negate_if(x < 0, hlo_ball_divide(t, ball_plus(t, 2)));
}

/* log(1 + x) = 2 atanh(x / (2 + x)), for 1 + x between the square roots of 1/2 and 2. */
static hlo_ball reduced_log1p(hlo_ball x)
{
    const hlo_ball z = hlo_ball_divide(x, ball_plus(x, 2));
    return hlo_ball_multiply(ball_scale(z, 1),
                             hlo_ball_series(ball_square(z), hlo_inverse_odds, 1, ATANH_LAST));
}

static hlo_ball ball_log(hlo_ball x)
{
    if (!x.digits || x.is_negative)
        return BALL_UNKNOWN;
    const int e = x.exponent + 128 - (ball_head(x) < M_SQRT1_2);
    const hlo_ball rest = reduced_log1p(ball_plus(ball_scale(x, -e), -1));
    return hlo_ball_add(times_ln2(e, 0), hlo_ball_add(times_ln2(e, 1), rest));
}

static hlo_ball ball_log1p(hlo_ball x)
{
    return fabs(ball_near(x)) < 0.29 ? reduced_log1p(x) : ball_log(ball_plus(x, 1));
}

hlo_ball hlo_enclose_log(double x)
{
    return ball_log(hlo_ball_of(x));
}

hlo_ball hlo_enclose_log1p(double x)
{
    return ball_log1p(hlo_ball_of(x));
}

hlo_ball hlo_enclose_asinh(double x)
{
    const hlo_ball square = ball_square(hlo_ball_of(x));
    const hlo_ball share =
        hlo_ball_divide(square, ball_plus(hlo_ball_sqrt(ball_plus(square, 1)), 1));
    return ball_negate_if(x < 0, ball_log1p(ball_plus(share, fabs(x))));
}

hlo_ball hlo_enclose_acosh(double x)
{
    const hlo_ball t = ball_plus(hlo_ball_of(x), -1);
    return ball_log1p(hlo_ball_add(t, hlo_ball_sqrt(hlo_ball_multiply(t, ball_plus(t, 2)))));
}

hlo_ball hlo_enclose_atanh(double x)
{
    const hlo_ball excess =
        hlo_ball_divide(hlo_ball_of(2 * fabs(x)), ball_plus(hlo_ball_of(1), -fabs(x)));
    return ball_negate_if(x < 0, ball_scale(ball_log1p(excess), -1));
}

static bool has_exact_root(double x)
{
    return !ball_plus(ball_square(hlo_ball_of(sqrt(x))), -x).digits;
}

static hlo_ball whole_power(hlo_ball base, unsigned n)
{
    if (n == 0)
        return hlo_ball_of(1);
    const hlo_ball even_part = ball_square(whole_power(base, n / 2));
    return n % 2 ? hlo_ball_multiply(even_part, base) : even_part;
}

/* A tie has 54 bits at most. With y = n / 2^k in lowest terms, x is then the 2^k-th power of an
 * f64, and |n| is at most 1075. So roots and products find every tie exactly. */
hlo_ball hlo_enclose_pow(double x, double y)
{
    const bool is_negative = x < 0 && rint(y / 2) != y / 2;
    x = fabs(x);
    while (y != rint(y) && has_exact_root(x)) {
        x = sqrt(x);
        y *= 2;
    }
    if (y != rint(y) || fabs(y) > DBL_MANT_DIG - DBL_MIN_EXP + 1)
        return ball_negate_if(is_negative, ball_exp(ball_times(hlo_enclose_log(x), y)));
    const hlo_ball power = whole_power(hlo_ball_of(x), (unsigned)fabs(y));
    return ball_negate_if(is_negative, y < 0 ? ball_reciprocal(power) : power);
}

hlo_ball hlo_enclose_rsqrt(double x)
{
    return ball_reciprocal(hlo_ball_sqrt(hlo_ball_of(x)));
}

/* With x = y^3 (1 + 3 d), the root is y (1 + d - d^2), to within |2 d|^3 y. */
hlo_ball hlo_enclose_cbrt(double x)
{
    const hlo_ball y = hlo_ball_of(cbrt(x)), cube = whole_power(y, 3);
    const hlo_ball d = hlo_ball_divide(ball_subtract(hlo_ball_of(x), cube), ball_times(cube, 3));
    const hlo_ball excess =
        ball_widen(ball_subtract(d, ball_square(d)), whole_power(ball_scale(d, 1), 3));
    return hlo_ball_add(y, hlo_ball_multiply(y, excess));
}

/* The sine of r plus that many right angles, for |r| up to about pi / 4. */
static hlo_ball ball_sine(hlo_ball r, unsigned quarters)
{
    const bool is_cosine = quarters % 2;
    const hlo_ball sum = hlo_ball_series(ball_negate(ball_square(r)),
                                         hlo_inverse_factorials + !is_cosine, 2, SINE_LAST);
    return ball_negate_if(quarters & 2, is_cosine ? sum : hlo_ball_multiply(sum, r));
}

/* The 64 bits of 2 / pi of which the first has the weight 2^-position. */
static uint64_t two_over_pi_from(int position)
{
    const int word = (position + 63) / 64, bit = (position + 63) % 64;
    return (uint64_t)(BALL_DIGITS(hlo_two_over_pi[word], hlo_two_over_pi[word + 1]) << bit >> 64);
}

/* x is the result plus a number of right angles. With |x| = m 2^e, that number mod 4 and 254 bits
 * of its fraction are the low 256 bits of m times the bits of 2 / pi from 2^(1 - e) on. */
static hlo_ball reduce_angle(double x, unsigned *out_quarters)
{
    *out_quarters = 0;
    if (fabs(x) < M_PI_4)
        return hlo_ball_of(x);
    const int e = ilogb(x) - (DBL_MANT_DIG - 1);
    const uint64_t m = (uint64_t)ldexp(fabs(x), -e);
    uint64_t words[4];
    ball_digits carry = 0;
    for (int i = 3; i >= 0; i--) {
        carry += (ball_digits)m * two_over_pi_from(e - 1 + 64 * i);
        words[i] = (uint64_t)carry;
        carry >>= 64;
    }
    const unsigned quarters = (unsigned)((words[0] >> 61) + 1) / 2;
    const ball_digits high = BALL_DIGITS(words[0] - ((uint64_t)quarters << 62), words[1]);
    const bool is_negative = high >> 127;
    const hlo_ball fraction = hlo_ball_add(
        hlo_ball_normalize((hlo_ball){is_negative ? -high : high, 0, -126, is_negative}),
        hlo_ball_normalize((hlo_ball){BALL_DIGITS(words[2], words[3]), (double)m, -254, false}));
    *out_quarters = x < 0 ? -quarters : quarters;
    return ball_negate_if(x < 0, hlo_ball_multiply(fraction, ball_scale(hlo_ball_pi, -1)));
}

static hlo_ball shifted_sine(double x, unsigned more_quarters)
{
    unsigned quarters;
    const hlo_ball r = reduce_angle(x, &quarters);
    return ball_sine(r, quarters + more_quarters);
}

hlo_ball hlo_enclose_sin(double x)
{
    return shifted_sine(x, 0);
}

hlo_ball hlo_enclose_cos(double x)
{
    return shifted_sine(x, 1);
}

hlo_ball hlo_enclose_tan(double x)
{
    return hlo_ball_divide(shifted_sine(x, 0), shifted_sine(x, 1));
}

/* Turns the point back by a guess of its angle. What is left has a tiny slope d, and
 * atan(d) is within |d|^3 of d. */
static hlo_ball angle_of(hlo_ball x, hlo_ball y)
{
    /* Adding zero makes a zero positive, so that the angle is pi and not -pi. */
    const double guess = atan2(ball_near(y) + 0, ball_near(x));
    const hlo_ball sine = shifted_sine(guess, 0), cosine = shifted_sine(guess, 1);
    const hlo_ball d =
        hlo_ball_divide(ball_subtract(hlo_ball_multiply(y, cosine), hlo_ball_multiply(x, sine)),
                        hlo_ball_add(hlo_ball_multiply(x, cosine), hlo_ball_multiply(y, sine)));
    return ball_plus(ball_widen(d, whole_power(d, 3)), guess);
}

/* sqrt(1 - x^2) */
static hlo_ball other_side(double x)
{
    return hlo_ball_sqrt(ball_plus(ball_times(hlo_ball_of(x), -x), 1));
}

hlo_ball hlo_enclose_asin(double x)
{
    return angle_of(other_side(x), hlo_ball_of(x));
}

hlo_ball hlo_enclose_acos(double x)
{
    return angle_of(hlo_ball_of(x), other_side(x));
}

hlo_ball hlo_enclose_atan(double x)
{
    return hlo_enclose_atan2(x, 1);
}

hlo_ball hlo_enclose_atan2(double y, double x)
{
    return ball_negate_if(signbit(y), angle_of(hlo_ball_of(x), hlo_ball_of(fabs(y))));
}
