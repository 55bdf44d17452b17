/* Ball arithmetic on scalars of 128 bits: a midpoint, and a radius within which the true value is.
 *
 * Every operation adds its own error to the radius, so a formula made of them needs no error
 * analysis beyond the end of its series. An exact operation keeps a radius of zero, which lets
 * ties be decided. Exponents do not overflow. The radius is itself rounded, by less than 2^-40 of
 * it in all, and is infinite or NaN once nothing is known. */
#ifndef HLO_KERNELS_MATH_BALL_H
#define HLO_KERNELS_MATH_BALL_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 ball_digits;
#define BALL_DIGITS(high, low) ((ball_digits)(high) << 64 | (low))

/* The digits and the radius count units of 2^exponent. The top digit is set, or none is. */
typedef struct {
    ball_digits digits;
    double radius;
    int exponent;
    bool is_negative;
} hlo_ball;

#define BALL_UNKNOWN ((hlo_ball){.radius = INFINITY})

/* Takes any digits. */
hlo_ball hlo_ball_normalize(hlo_ball x);
/* For a finite x. */
hlo_ball hlo_ball_of(double x);
hlo_ball hlo_ball_add(hlo_ball a, hlo_ball b);
hlo_ball hlo_ball_multiply(hlo_ball a, hlo_ball b);
hlo_ball hlo_ball_divide(hlo_ball a, hlo_ball b);
hlo_ball hlo_ball_sqrt(hlo_ball x);

/* The sum of terms[i * stride] x^i over all i. From index `last` on, each term of that sum must be
 * at most half of the one before. */
hlo_ball hlo_ball_series(hlo_ball x, const hlo_ball *terms, int stride, int last);

/* Gives the f64 nearest to the true value, or returns false if the ball leaves that open. */
bool hlo_ball_round(hlo_ball x, double *out_value);

static inline hlo_ball ball_negate(hlo_ball x)
{
    x.is_negative = !x.is_negative;
    return x;
}

static inline hlo_ball ball_negate_if(bool condition, hlo_ball x)
{
    return condition ? ball_negate(x) : x;
}

/* x 2^n */
static inline hlo_ball ball_scale(hlo_ball x, int n)
{
    x.exponent += n;
    return x;
}

static inline hlo_ball ball_subtract(hlo_ball a, hlo_ball b)
{
    return hlo_ball_add(a, ball_negate(b));
}

static inline hlo_ball ball_plus(hlo_ball a, double b)
{
    return hlo_ball_add(a, hlo_ball_of(b));
}

static inline hlo_ball ball_times(hlo_ball a, double b)
{
    return hlo_ball_multiply(a, hlo_ball_of(b));
}

static inline hlo_ball ball_square(hlo_ball x)
{
    return hlo_ball_multiply(x, x);
}

static inline hlo_ball ball_reciprocal(hlo_ball x)
{
    return hlo_ball_divide(hlo_ball_of(1), x);
}

/* The digits over 2^128, to 2^-53 + 2^-61 of them. */
static inline double ball_head(hlo_ball x)
{
    return (double)(int64_t)(x.digits >> 66) * 0x1p-62;
}

/* The midpoint, roughly. */
static inline double ball_near(hlo_ball x)
{
    return ldexp(x.is_negative ? -ball_head(x) : ball_head(x), x.exponent + 128);
}

/* x plus anything that is no larger in size than `bound`. */
static inline hlo_ball ball_widen(hlo_ball x, hlo_ball bound)
{
    const double size = ball_head(bound) * 0x1p128 + bound.radius;
    return hlo_ball_add(x, (hlo_ball){.radius = size, .exponent = bound.exponent});
}

#endif
