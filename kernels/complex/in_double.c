/* The formulas in plain doubles, which have 29 bits to spare for f32 and hold its fourth powers. */
#include <math.h>
#include <sleef.h>

#include "kernels/complex/finite.h"

typedef double real;

/* A part of a power that is not zero is above 2^-470 of its modulus. */
static const double saturating_exponent = 600;

static real number(double a)
{
    return a;
}

static double estimate(real a)
{
    return a;
}

static real half_pi(real like)
{
    (void)like;
    return M_PI_2;
}

static real add(real a, real b)
{
    return a + b;
}

static real multiply(real a, real b)
{
    return a * b;
}

static real divide(real a, real b)
{
    return a / b;
}

static real negate(real a)
{
    return -a;
}

static bool is_negative(real a)
{
    return signbit(a);
}

static bool is_zero(real a)
{
    return a == 0;
}

/* Terms are good to 2^-49, which leaves 2^-29. */
static real trusted(real value, real size)
{
    return fabs(value) * 0x1p20 >= fabs(size) ? value : NAN;
}

static real real_exp(real a)
{
    return a < 700 ? Sleef_cinz_expd1_u10purec(a) : NAN;
}

static void real_sincos(real angle, real *out_sin, real *out_cos)
{
    const Sleef_double_2 both = Sleef_cinz_sincosd1_u10purec(angle);
    *out_sin = both.x;
    *out_cos = both.y;
}

#define real_sqrt sqrt
#define real_expm1 Sleef_cinz_expm1d1_u10purec
#define real_log Sleef_cinz_logd1_u10purec
#define real_log1p Sleef_cinz_log1pd1_u10purec
#define real_atan2 Sleef_cinz_atan2d1_u10purec

#include "kernels/complex/formulas.h"

hlo_complex hlo_formula_in_double(hlo_formula formula, hlo_complex z, hlo_complex w)
{
    return apply_formula(formula, (pair){z.re, z.im}, (pair){w.re, w.im});
}
