/* The formulas of the complex functions, over a number system that the including file defines:
 *
 *   real                    the type; NaN means that the system has declined, and spreads
 *   number, estimate        from a double, exactly, and to the nearest double
 *   half_pi(like)           a constant as precise as `like`
 *   add, multiply, divide   as in IEEE 754; exact on two operands of the op where that fits in 106
 *                           bits (48 for f32), so ac - bd is accurate however much it cancels
 *   negate, is_negative, is_zero, real_sqrt, real_exp, real_expm1, real_log, real_log1p,
 *   real_atan2, real_sincos
 *   trusted(value, size)    declines if rounding errors relative to `size` could spoil `value`
 *   saturating_exponent     a power whose modulus passes exp of this, or of its negative, has no
 *                           part in range but zero; infinite if the system cannot hold that
 *
 * Sums have terms of one sign, or are of exact products, or go through `trusted`. z is x + iy. */
#ifndef HLO_KERNELS_COMPLEX_FORMULAS_H
#define HLO_KERNELS_COMPLEX_FORMULAS_H

#include <math.h>

#include "kernels/complex/finite.h"

typedef struct {
    real re, im;
} pair;

static real subtract(real a, real b)
{
    return add(a, negate(b));
}

static real plus(real a, double b)
{
    return add(a, number(b));
}

static real times(real a, double b)
{
    return multiply(a, number(b));
}

static real square(real a)
{
    return multiply(a, a);
}

static real magnitude(real a)
{
    return is_negative(a) ? negate(a) : a;
}

static real cancelling_sum(real a, real b)
{
    return trusted(add(a, b), a);
}

/* The real and the imaginary part of z conj(w). */
static real dot(pair z, pair w)
{
    return add(multiply(z.re, w.re), multiply(z.im, w.im));
}

static real cross(pair z, pair w)
{
    return subtract(multiply(z.im, w.re), multiply(z.re, w.im));
}

static pair conjugate(pair z)
{
    return (pair){z.re, negate(z.im)};
}

static real norm(pair z)
{
    return dot(z, z);
}

static real modulus(pair z)
{
    return real_sqrt(norm(z));
}

static pair scaled(pair z, real factor)
{
    return (pair){multiply(z.re, factor), multiply(z.im, factor)};
}

static pair divided(pair z, real divisor)
{
    return (pair){divide(z.re, divisor), divide(z.im, divisor)};
}

/* cos + i sin. */
static pair unit(real angle)
{
    pair turn;
    real_sincos(angle, &turn.im, &turn.re);
    return turn;
}

static real one_minus_cos(pair turn)
{
    return is_negative(turn.re) ? plus(negate(turn.re), 1)
                                : divide(square(turn.im), plus(turn.re, 1));
}

/* Where this cancels, the larger square is near enough to 1 for their difference to be exact. */
static real norm_minus_one(pair z)
{
    if (fabs(estimate(z.re)) > fabs(estimate(z.im)))
        return add(plus(square(z.re), -1), square(z.im));
    return add(plus(square(z.im), -1), square(z.re));
}

static bool is_near_unit_circle(double x, double y)
{
    return x * x + y * y > 0.5 && x * x + y * y < 2;
}

static real log_modulus(pair z)
{
    const bool is_near = is_near_unit_circle(estimate(z.re), estimate(z.im));
    return times(is_near ? real_log1p(norm_minus_one(z)) : real_log(norm(z)), 0.5);
}

static pair multiply_formula(pair z, pair w)
{
    return (pair){dot(z, conjugate(w)), cross(z, conjugate(w))};
}

/* w is not 0. */
static pair divide_formula(pair z, pair w)
{
    return divided((pair){dot(z, w), cross(z, w)}, norm(w));
}

static pair abs_formula(pair z)
{
    return (pair){modulus(z), number(0)};
}

/* In these six, z is not 0 (nor -1 for log1p). */

static pair sign_formula(pair z)
{
    return divided(z, modulus(z));
}

static pair sqrt_formula(pair z)
{
    const real larger = real_sqrt(times(add(magnitude(z.re), modulus(z)), 0.5));
    const real smaller = divide(z.im, times(larger, 2));
    if (!is_negative(z.re))
        return (pair){larger, smaller};
    return (pair){magnitude(smaller), is_negative(z.im) ? negate(larger) : larger};
}

static pair rsqrt_formula(pair z)
{
    return divided(conjugate(sqrt_formula(z)), modulus(z));
}

static pair log_formula(pair z)
{
    return (pair){log_modulus(z), real_atan2(z.im, z.re)};
}

static pair cbrt_formula(pair z)
{
    const pair third = divided(log_formula(z), number(3));
    return scaled(unit(third.im), real_exp(third.re));
}

static pair log1p_formula(pair z)
{
    const pair moved = {plus(z.re, 1), z.im};
    const real twice = is_near_unit_circle(estimate(z.re) + 1, estimate(z.im))
                           ? real_log1p(cancelling_sum(norm(z), times(z.re, 2)))
                           : real_log(norm(moved));
    return (pair){times(twice, 0.5), real_atan2(moved.im, moved.re)};
}

static pair exp_formula(pair z)
{
    return scaled(unit(z.im), real_exp(z.re));
}

/* The real part is expm1(x) cos y - (1 - cos y). */
static pair expm1_formula(pair z)
{
    const pair turn = unit(z.im);
    return (pair){cancelling_sum(multiply(real_expm1(z.re), turn.re), negate(one_minus_cos(turn))),
                  multiply(real_exp(z.re), turn.im)};
}

/* e^x (e^x + cos y + i sin y) / (expm1(x)^2 + 2 e^x (1 + cos y)). */
static pair logistic_formula(pair z)
{
    const pair turn = unit(z.im);
    const real grown = real_exp(z.re), excess = real_expm1(z.re);
    const real one_plus_cos = one_minus_cos((pair){negate(turn.re), turn.im});
    const real sum =
        estimate(z.re) > -1 ? cancelling_sum(excess, one_plus_cos) : cancelling_sum(grown, turn.re);
    const real divisor = add(square(excess), times(multiply(grown, one_plus_cos), 2));
    return scaled((pair){sum, turn.im}, divide(grown, divisor));
}

/* cosh x + i sinh x. */
static pair hyperbolic(real x)
{
    const real excess = real_expm1(magnitude(x)), ratio = divide(excess, plus(excess, 1));
    const real sinh = times(add(excess, ratio), 0.5);
    return (pair){plus(times(subtract(excess, ratio), 0.5), 1),
                  is_negative(x) ? negate(sinh) : sinh};
}

static pair sinh_formula(pair z)
{
    const pair growth = hyperbolic(z.re), turn = unit(z.im);
    return (pair){multiply(growth.im, turn.re), multiply(growth.re, turn.im)};
}

static pair cosh_formula(pair z)
{
    const pair growth = hyperbolic(z.re), turn = unit(z.im);
    return (pair){multiply(growth.re, turn.re), multiply(growth.im, turn.im)};
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y). */
static pair tanh_formula(pair z)
{
    const pair growth = hyperbolic(z.re), turn = unit(z.im);
    return divided((pair){multiply(growth.re, growth.im), multiply(turn.re, turn.im)},
                   add(square(growth.im), square(turn.re)));
}

/* With a = (|z + 1| + |z - 1|) / 2, gives sqrt(a^2 - x^2) + i acosh(a), after Hull, Fairgrieve and
 * Tang. A distance minus its horizontal leg is y^2 over their sum. */
static pair asin_acos_kernel_formula(pair z)
{
    const real x = magnitude(z.re), far_leg = plus(x, 1), near_leg = magnitude(plus(x, -1));
    const real far_excess = divide(square(z.im), add(modulus((pair){far_leg, z.im}), far_leg));
    const real near_sum = add(modulus((pair){near_leg, z.im}), near_leg);
    const real near_excess = is_zero(z.im) ? number(0) : divide(square(z.im), near_sum);
    const real small = times(add(far_excess, near_excess), 0.5);
    const real large = times(add(far_excess, near_sum), 0.5);
    const bool is_inside = estimate(x) <= 1;
    const real a_minus_1 = is_inside ? small : large, a_minus_x = is_inside ? large : small;
    return (pair){real_sqrt(multiply(a_minus_x, add(a_minus_x, times(x, 2)))),
                  real_log1p(add(a_minus_1, real_sqrt(multiply(a_minus_1, plus(a_minus_1, 2)))))};
}

/* These two leave the sign of the imaginary part to the caller. */

static pair asin_formula(pair z)
{
    const pair kernel = asin_acos_kernel_formula(z);
    return (pair){real_atan2(z.re, kernel.re), kernel.im};
}

static pair acos_formula(pair z)
{
    const pair kernel = asin_acos_kernel_formula(z);
    return (pair){real_atan2(kernel.re, z.re), kernel.im};
}

/* x >= 0, and z is not 1. */
static pair atanh_formula(pair z)
{
    const real ratio = divide(times(z.re, 4), norm((pair){plus(z.re, -1), z.im}));
    return (pair){times(real_log1p(ratio), 0.25),
                  times(real_atan2(times(z.im, 2), negate(norm_minus_one(z))), 0.5)};
}

/* The real part of atan2(z, w) from that of twice it, which is accurate but leaves a half turn
 * open. Its cosine and sine have the signs of Re(w conj(root)) and Re(z conj(root)), and the one
 * that is larger cannot have cancelled. */
static real whole_angle(pair z, pair w, pair twice, pair root)
{
    const real angle = times(real_atan2(twice.im, twice.re), 0.5);
    const real witness = is_negative(twice.re) ? dot(z, root) : dot(w, root);
    if (isnan(estimate(witness)))
        return witness;
    if (is_negative(witness) == (is_negative(twice.re) && is_negative(angle)))
        return angle;
    return add(angle, times(half_pi(angle), is_negative(angle) || is_zero(angle) ? 2 : -2));
}

/* -i log(u / sqrt(uv)), where u = w + iz and v = w - iz are not 0. */
static pair atan2_formula(pair z, pair w)
{
    const pair u = {subtract(w.re, z.im), add(w.im, z.re)};
    const pair v = {add(w.re, z.im), subtract(w.im, z.re)};
    const pair product = {dot(u, conjugate(v)),
                          times(add(multiply(z.re, z.im), multiply(w.re, w.im)), 2)};
    const real angle =
        whole_angle(z, w, (pair){dot(u, v), times(dot(z, w), 2)}, sqrt_formula(product));

    const real gap = times(cross(z, w), 4); /* |v|^2 - |u|^2 */
    const real size = real_log1p(divide(magnitude(gap), norm(is_negative(gap) ? v : u)));
    return (pair){angle, times(size, is_negative(gap) ? -0.25 : 0.25)};
}

/* The argument of z is `eighths` of a turn and the rest, which is exactly 0 on an axis or a
 * diagonal. y >= 0. */
static real split_argument(pair z, int *out_eighths)
{
    const double x = estimate(z.re), y = estimate(z.im);
    const double along = 2 * fabs(x) < y ? 0 : copysign(1, x), up = 2 * y < fabs(x) ? 0 : 1;
    *out_eighths = (int)(2 - along * (2 - up));
    const pair direction = {number(along), number(up)};
    return real_atan2(cross(z, direction), dot(z, direction));
}

static real exp_of_difference(real a, real b)
{
    const real difference = subtract(a, b), size = add(magnitude(a), magnitude(b));
    if (fabs(estimate(difference)) > saturating_exponent + estimate(size) * 0x1p-40)
        return real_exp(number(copysign(saturating_exponent, estimate(difference))));
    return multiply(real_exp(difference), trusted(number(1), size));
}

/* exp(w log z), for z not 0 and y >= 0. Whole quarter turns are taken out exactly, so that a
 * component that is 0 comes out so. */
static pair pow_formula(pair z, pair w)
{
    int eighths;
    const real rest = split_argument(z, &eighths), quarter = half_pi(z.re), size = log_modulus(z);
    const real stretch = multiply(w.re, size);
    const real shrink = multiply(w.im, add(times(quarter, eighths / 2.0), rest));
    const real growth = exp_of_difference(stretch, shrink);

    const double cycle = fmod(estimate(w.re), 8), quarters = rint(cycle * eighths / 2);
    const real fraction = plus(times(number(cycle), eighths / 2.0), -quarters);
    const real terms[] = {multiply(fraction, quarter), multiply(w.re, rest), multiply(w.im, size)};
    const real spread = add(add(magnitude(terms[0]), magnitude(terms[1])), magnitude(terms[2]));
    pair turn = unit(add(add(terms[0], terms[1]), terms[2]));
    turn = (pair){trusted(turn.re, spread), trusted(turn.im, spread)};
    for (int left = (int)quarters & 3; left > 0; left--)
        turn = (pair){subtract(number(0), turn.im), turn.re};
    return scaled(turn, growth);
}

static pair apply_formula(hlo_formula formula, pair z, pair w)
{
    switch (formula) {
    case HLO_FORMULA_MULTIPLY:
        return multiply_formula(z, w);
    case HLO_FORMULA_DIVIDE:
        return divide_formula(z, w);
    case HLO_FORMULA_ABS:
        return abs_formula(z);
    case HLO_FORMULA_SIGN:
        return sign_formula(z);
    case HLO_FORMULA_SQRT:
        return sqrt_formula(z);
    case HLO_FORMULA_RSQRT:
        return rsqrt_formula(z);
    case HLO_FORMULA_CBRT:
        return cbrt_formula(z);
    case HLO_FORMULA_EXP:
        return exp_formula(z);
    case HLO_FORMULA_EXPM1:
        return expm1_formula(z);
    case HLO_FORMULA_LOGISTIC:
        return logistic_formula(z);
    case HLO_FORMULA_SINH:
        return sinh_formula(z);
    case HLO_FORMULA_COSH:
        return cosh_formula(z);
    case HLO_FORMULA_TANH:
        return tanh_formula(z);
    case HLO_FORMULA_LOG:
        return log_formula(z);
    case HLO_FORMULA_LOG1P:
        return log1p_formula(z);
    case HLO_FORMULA_ASIN_ACOS_KERNEL:
        return asin_acos_kernel_formula(z);
    case HLO_FORMULA_ASIN:
        return asin_formula(z);
    case HLO_FORMULA_ACOS:
        return acos_formula(z);
    case HLO_FORMULA_ATANH:
        return atanh_formula(z);
    case HLO_FORMULA_ATAN2:
        return atan2_formula(z, w);
    default:
        return pow_formula(z, w);
    }
}

#endif
