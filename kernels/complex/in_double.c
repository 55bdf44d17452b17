/* The formulas in doubles, which have 29 bits to spare for f32 and hold its fourth powers. Each
 * number carries a bound on its error, which is 0 while it is exact. That settles ties and zeros.
 */
#include <math.h>
#include <sleef.h>
#include <stdint.h>
#include <string.h>

#include "kernels/complex/finite.h"

typedef struct {
    double value, error;
} real;

static const real declined = {NAN, NAN};

/* A part of a power that is not zero is above 2^-470 of its modulus. */
static const double saturating_exponent = 600;

static inline real number(double a)
{
    return (real){a, 0};
}

static inline double estimate(real a)
{
    return a.value;
}

/* A value that is within 1 ULP, as SLEEF's are, besides what its operands' errors cause. */
static inline real rounded(double value, double inherited)
{
    return (real){value, inherited + fabs(value) * 0x1p-52};
}

static inline real half_pi(real like)
{
    (void)like;
    return rounded(M_PI_2, 0);
}

static inline int significant_bits(double a)
{
    uint64_t bits;
    memcpy(&bits, &a, sizeof bits);
    return 53 - __builtin_ctzll(bits | UINT64_C(1) << 52);
}

static inline bool multiply_exactly(double a, double b)
{
    return significant_bits(a) + significant_bits(b) <= 53;
}

static inline real add(real a, real b)
{
    const double sum = a.value + b.value, taken = sum - a.value;
    return (real){sum, a.error + b.error + fabs((a.value - (sum - taken)) + (b.value - taken))};
}

static inline real multiply(real a, real b)
{
    const double product = a.value * b.value;
    const double inherited = fabs(a.value) * b.error + (fabs(b.value) + b.error) * a.error;
    return (real){product,
                  inherited + fabs(product) * (multiply_exactly(a.value, b.value) ? 0 : 0x1p-52)};
}

/* Whether the number is within a factor of 2 of its value. A bound that takes a derivative at the
 * value needs that, and a factor to spare. */
static inline bool is_clear(real a)
{
    return 2 * a.error <= fabs(a.value);
}

static inline real divide(real a, real b)
{
    const double quotient = a.value / b.value;
    if (multiply_exactly(quotient, b.value) && a.error + b.error == 0 &&
        quotient * b.value == a.value)
        return number(quotient);
    return is_clear(b) ? rounded(quotient, 2 * (a.error + fabs(quotient) * b.error) / fabs(b.value))
                       : declined;
}

static inline real negate(real a)
{
    return (real){-a.value, a.error};
}

static inline bool is_negative(real a)
{
    return signbit(a.value);
}

static inline bool is_zero(real a)
{
    return a.value == 0;
}

/* The bound shows what has cancelled. But a later product may underflow, and keep only the sign. */
static inline real trusted(real value, real size)
{
    (void)size;
    return is_clear(value) ? value : declined;
}

static inline real real_sqrt(real a)
{
    const double root = sqrt(a.value);
    if (multiply_exactly(root, root) && a.error == 0 && root * root == a.value)
        return number(root);
    return is_clear(a) ? rounded(root, a.error / root) : declined;
}

static inline real real_exp(real a)
{
    const double power = Sleef_cinz_expd1_u10purec(a.value);
    return a.value < 700 && a.error < 0.5 ? rounded(power, 2 * power * a.error) : declined;
}

static inline real real_expm1(real a)
{
    const double excess = Sleef_cinz_expm1d1_u10purec(a.value);
    return a.error < 0.5 ? rounded(excess, 2 * (1 + fabs(excess)) * a.error) : declined;
}

static inline real real_log(real a)
{
    return is_clear(a) ? rounded(Sleef_cinz_logd1_u10purec(a.value), 2 * a.error / a.value)
                       : declined;
}

static inline real real_log1p(real a)
{
    return is_clear((real){1 + a.value, a.error})
               ? rounded(Sleef_cinz_log1pd1_u10purec(a.value), 2 * a.error / (1 + a.value))
               : declined;
}

static inline void real_sincos(real angle, real *out_sin, real *out_cos)
{
    const Sleef_double_2 both = Sleef_cinz_sincosd1_u10purec(angle.value);
    *out_sin = rounded(both.x, angle.error);
    *out_cos = rounded(both.y, angle.error);
}

/* The point must stay on its side of the cut, and at over half of its distance from 0. */
static inline real real_atan2(real y, real x)
{
    const double angle = Sleef_cinz_atan2d1_u10purec(y.value, x.value);
    const double moved = x.error + y.error, squares = x.value * x.value + y.value * y.value;
    if (moved == 0)
        return rounded(angle, 0);
    if (!(4 * moved * moved < squares) || (x.value < 0 && !is_clear(y)))
        return declined;
    return rounded(angle, 4 * (fabs(x.value) * y.error + fabs(y.value) * x.error) / squares);
}

#include "kernels/complex/formulas.h"

/* Twice the bound covers its own roundings, and those of the two ends. */
static double proven(real a)
{
    const double bound = 2 * rounded(a.value, a.error).error;
    const float low = (float)(a.value - bound), high = (float)(a.value + bound);
    return (low == high && !signbit(low) == !signbit(high)) || a.error == 0 ? a.value : NAN;
}

/* Small whole powers are often ties, which no logarithm can show. */
static pair whole_power(pair z, int exponent)
{
    pair power = z;
    for (int i = 1; i < exponent; i++)
        power = multiply_formula(power, z);
    return power;
}

/* Passing pairs through memory would take as long as the arithmetic. */
__attribute__((flatten)) hlo_complex hlo_formula_in_double(hlo_formula formula, hlo_complex z,
                                                           hlo_complex w)
{
    /* A higher power could leave the range of doubles. */
    enum { MOST_WHOLE_POWER = 6 };
    const pair base = {number(z.re), number(z.im)};
    const pair parts = apply_formula(formula, base, (pair){number(w.re), number(w.im)});
    const hlo_complex result = {proven(parts.re), proven(parts.im)};
    if (formula != HLO_FORMULA_POW || !(isnan(result.re) || isnan(result.im)) || w.im != 0 ||
        w.re < 2 || w.re > MOST_WHOLE_POWER || w.re != rint(w.re))
        return result;
    const pair power = whole_power(base, (int)w.re);
    return (hlo_complex){isnan(result.re) ? proven(power.re) : result.re,
                         isnan(result.im) ? proven(power.im) : result.im};
}
