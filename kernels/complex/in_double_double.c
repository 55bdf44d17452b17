/* The formulas in double-double. Arithmetic is good to 2^-103 and the functions to 2^-71. A result
 * beyond 2^-900 or 2^900, whose low part could be lost, is NaN instead. */
#include <float.h>
#include <math.h>
#include <sleef.h>

#include "kernels/complex/finite.h"

typedef struct {
    double high, low;
} real;

/* Each part is the double nearest to what those before it leave. */
static const double half_pi_parts[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54,
                                       -0x1.f1976b7ed8fbcp-110};
static const real log_of_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

static const real declined = {NAN, NAN};
static const double saturating_exponent = INFINITY;

static real number(double a)
{
    return (real){a, 0};
}

static double estimate(real a)
{
    return a.high;
}

static real half_pi(real like)
{
    (void)like;
    return (real){half_pi_parts[0], half_pi_parts[1]};
}

static real negate(real a)
{
    return (real){-a.high, -a.low};
}

static bool is_negative(real a)
{
    return signbit(a.high);
}

static bool is_zero(real a)
{
    return a.high == 0;
}

static inline real in_range(real a)
{
    return fabs(a.high) > 0x1p-900 && fabs(a.high) < 0x1p900 ? a : declined;
}

/* Leaves 2^-56. */
static real trusted(real value, real size)
{
    return fabs(value.high) * 0x1p14 >= fabs(size.high) ? value : declined;
}

/* Exact, if a is 0 or its exponent is at least that of b. */
static inline real ordered_sum(double a, double b)
{
    const double high = a + b;
    return (real){high, (a - high) + b};
}

static inline real exact_sum(double a, double b)
{
    const double high = a + b, from_b = high - a;
    return (real){high, (a - (high - from_b)) + (b - from_b)};
}

/* The error is relative to the sum, however much it cancels. */
static inline real add(real a, real b)
{
    if (is_zero(a) && is_zero(b))
        return number(a.high + b.high);
    const real highs = exact_sum(a.high, b.high), lows = exact_sum(a.low, b.low);
    const real partial = ordered_sum(highs.high, highs.low + lows.high);
    const real sum = ordered_sum(partial.high, partial.low + lows.low);
    return is_zero(sum) ? sum : in_range(sum);
}

static inline real unchecked_product(real a, real b)
{
    const double high = a.high * b.high;
    return ordered_sum(high, fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high));
}

static inline real multiply(real a, real b)
{
    return is_zero(a) || is_zero(b) ? number(a.high * b.high) : in_range(unchecked_product(a, b));
}

static real divide(real a, real b)
{
    const double high = a.high / b.high;
    if (is_zero(a))
        return number(high);
    return in_range(
        ordered_sum(high, (fma(-high, b.high, a.high) + (a.low - high * b.low)) / b.high));
}

static real real_sqrt(real a)
{
    const double high = sqrt(a.high);
    return is_zero(a) ? a : ordered_sum(high, (fma(-high, high, a.high) + a.low) / (2 * high));
}

/* (whole[0] + whole[1] t + ... + t^count tail) / whole[0], for terms that shrink. Whole numbers
 * as coefficients need no low parts. */
static real finish_series(real t, const double *whole, int count, double tail)
{
    real sum = number(tail);
    for (int i = count - 1; i >= 0; i--) {
        const real product = unchecked_product(sum, t);
        const real highs = ordered_sum(whole[i], product.high);
        sum = (real){highs.high, highs.low + product.low};
    }
    return divide(sum, number(whole[0]));
}

/* Taylor's series to degree 18, for |r| < 0.35. The part in plain doubles is under 2^-24 of it. */
static real small_expm1(real r)
{
    static const double whole[] = {40320, 20160, 6720, 1680, 336, 56, 8}; /* 8! / n! */
    double tail = 1;
#pragma GCC unroll 10
    for (int n = 18; n > 8; n--)
        tail = 1 + tail * (r.high * (1.0 / n));
    return multiply(r, finish_series(r, whole, 7, tail));
}

/* Taylor's series to degree 21, for |r| < 0.79. The part in plain doubles is under 2^-28 of it. */
static real small_sin(real r)
{
    static const double whole[] = {39916800, 6652800, 332640, 7920, 110}; /* 11! / n!, n odd */
    const real t = negate(unchecked_product(r, r));
    double tail = 1;
#pragma GCC unroll 5
    for (int n = 21; n > 11; n -= 2)
        tail = 1 + tail * (t.high * (1.0 / (n * (n - 1))));
    return multiply(r, finish_series(t, whole, 5, tail));
}

static real real_exp(real a)
{
    if (!(fabs(a.high) < 620))
        return declined;
    const double doublings = rint(a.high * M_LOG2E);
    const real rest = add(a, multiply(log_of_2, number(-doublings)));
    return multiply(add(small_expm1(rest), number(1)), number(ldexp(1, (int)doublings)));
}

static real real_expm1(real a)
{
    return fabs(a.high) < 0.34 ? small_expm1(a) : add(real_exp(a), number(-1));
}

static void real_sincos(real angle, real *out_sin, real *out_cos)
{
    *out_sin = *out_cos = declined;
    if (!(fabs(angle.high) < 0x1p40))
        return;
    const double quarters = rint(angle.high * M_2_PI);
    real rest = angle;
    if (quarters != 0) {
        rest = exact_sum(fma(-quarters, half_pi_parts[0], angle.high), angle.low);
        rest = add(rest, multiply(number(-quarters), number(half_pi_parts[1])));
        rest = add(rest, number(-quarters * half_pi_parts[2]));
        /* The reduction is good to 2^-155 of the angle. */
        if (!(fabs(rest.high) > 0x1p-80 * fabs(angle.high)))
            return;
    }
    const real sin = small_sin(rest);
    const real cos = real_sqrt(add(number(1), negate(unchecked_product(sin, sin))));
    const real around[] = {sin, cos, negate(sin), negate(cos)};
    *out_sin = around[(long long)quarters & 3];
    *out_cos = around[((long long)quarters + 1) & 3];
}

/* The inverse functions take one step of Newton's method from SLEEF's value. */

static real real_log1p(real a)
{
    const double guess = Sleef_cinz_log1pd1_u10purec(a.high);
    const real back = real_expm1(number(guess));
    return add(number(guess), number(add(a, negate(back)).high / (1 + back.high)));
}

/* `a` is not between 0.6 and 1.6. */
static real real_log(real a)
{
    const double guess = Sleef_cinz_logd1_u10purec(a.high);
    const real back = real_exp(number(guess));
    return add(number(guess), number(add(a, negate(back)).high / back.high));
}

static real real_atan2(real y, real x)
{
    const double guess = Sleef_cinz_atan2d1_u10purec(y.high, x.high);
    if (is_zero(y) && guess == 0)
        return number(guess);
    real sin, cos;
    real_sincos(number(guess), &sin, &cos);
    const real across = add(multiply(y, cos), negate(multiply(x, sin)));
    return in_range(
        add(number(guess), number(across.high / (x.high * cos.high + y.high * sin.high))));
}

#include "kernels/complex/formulas.h"

hlo_complex hlo_formula_in_double_double(hlo_formula formula, hlo_complex z, hlo_complex w)
{
    const double parts[] = {z.re, z.im, w.re, w.im};
    for (int i = 0; i < 4; i++)
        if (parts[i] != 0 && isnan(in_range(number(parts[i])).high))
            return (hlo_complex){NAN, NAN};
    const pair result = apply_formula(formula, (pair){number(z.re), number(z.im)},
                                      (pair){number(w.re), number(w.im)});
    return (hlo_complex){estimate(result.re), estimate(result.im)};
}

static real scaled_down(double part, int exponent)
{
    return part == 0 ? number(part) : in_range(number(ldexp(part, -exponent)));
}

/* Gives z over a power of two, with its larger part near 1. */
static pair normalized(hlo_complex z, int *out_exponent)
{
    frexp(fabs(z.re) > fabs(z.im) ? z.re : z.im, out_exponent);
    return (pair){scaled_down(z.re, *out_exponent), scaled_down(z.im, *out_exponent)};
}

/* a 2^exponent, correctly rounded, or NaN if it is too near a tie to tell. */
static double scaled_up(real a, int exponent)
{
    if (is_zero(a))
        return a.high;
    const double result = ldexp(a.high, exponent), error = a.high * 0x1p-95;
    const bool is_sure =
        fabs(result) > DBL_MIN
            ? a.high + (a.low - error) == a.high + (a.low + error)
            : ldexp(a.high * (1 - 0x1p-51), exponent) == ldexp(a.high * (1 + 0x1p-51), exponent);
    return is_sure ? result : NAN;
}

hlo_complex hlo_formula_rescaled(hlo_formula formula, hlo_complex z, hlo_complex w)
{
    int exponent, w_exponent;
    const pair lhs = normalized(z, &exponent), rhs = normalized(w, &w_exponent);
    if (isnan(lhs.re.high + lhs.im.high + rhs.re.high + rhs.im.high))
        return (hlo_complex){NAN, NAN};
    pair result = {declined, declined};
    if (formula == HLO_FORMULA_MULTIPLY) {
        result = multiply_formula(lhs, rhs);
        exponent += w_exponent;
    } else if (formula == HLO_FORMULA_DIVIDE) {
        result = divide_formula(lhs, rhs);
        exponent -= w_exponent;
    } else if (formula == HLO_FORMULA_ABS) {
        result = abs_formula(lhs);
    }
    return (hlo_complex){scaled_up(result.re, exponent), scaled_up(result.im, exponent)};
}
