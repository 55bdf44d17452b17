/* A further error is what rounding the operand, or an early step, does to the result. The formulas
 * use only basic arithmetic, since a case's bytes must not depend on the C library. */
#include "ops/elementwise/function_errors.h"

#include <math.h>

/* |r| |ln |r||, with the logarithm rounded up to a multiple of ln 2. */
static double by_logarithm(double x, double result)
{
    (void)x;
    return result > 0 && result < INFINITY ? result * (0.7 * fabs(ilogb(result) + 0.5) + 0.35) : 0;
}

static double by_half_logarithm(double x, double result)
{
    return 0.5 * by_logarithm(x, result);
}

static double by_twice_logarithm(double x, double result)
{
    return 2 * by_logarithm(x, result);
}

/* IREE reduces the angle with a pi of the type's own precision. That stops explaining an error
 * once it leaves no digits. */
static double by_angle(double x, double result)
{
    (void)result;
    return x < 0x1p12 ? x : 0x1p12;
}

static double by_angle_and_slope(double x, double result)
{
    return by_angle(x, result) * (1 + result * result);
}

/* The usual formulas start with 1 - x^2. */
static double by_nearness_to_one(double x, double result)
{
    return x < 1 ? x * x / (1 - x) / (1 + 2 * result) : 0;
}

/* The usual formulas subtract terms of this size, also near the roots. */
static double by_lgamma_terms(double x, double result)
{
    (void)result;
    return 24 + x;
}

static double by_digamma_terms(double x, double result)
{
    (void)x;
    (void)result;
    return 10;
}

/* A quotient may be a product with a reciprocal. */
const hlo_function_error hlo_quotient_error = {.epsilons = 1.5};
const hlo_function_error hlo_elementary_error = {.epsilons = 4};
const hlo_function_error hlo_composite_error = {.epsilons = 4, .is_composite = true};
const hlo_function_error hlo_log1p_error = {.epsilons = 4, .f64_epsilons = 160};
const hlo_function_error hlo_cbrt_error = {.epsilons = 12};
const hlo_function_error hlo_exp_error = {
    .epsilons = 3, .further = by_half_logarithm, .is_composite = true};
const hlo_function_error hlo_power_error = {
    .epsilons = 4, .further = by_twice_logarithm, .is_composite = true};
const hlo_function_error hlo_sine_error = {
    .epsilons = 4, .further = by_angle, .has_roots = true, .is_composite = true};
const hlo_function_error hlo_tangent_error = {
    .epsilons = 4, .further = by_angle_and_slope, .has_roots = true, .is_composite = true};
const hlo_function_error hlo_angle_error = {.epsilons = 40, .f64_epsilons = 4};
const hlo_function_error hlo_erf_inv_error = {
    .epsilons = 4, .f64_epsilons = 80, .further = by_nearness_to_one};
const hlo_function_error hlo_lgamma_error = {
    .epsilons = 8, .further = by_lgamma_terms, .has_roots = true, .is_composite = true};
const hlo_function_error hlo_digamma_error = {
    .epsilons = 8, .further = by_digamma_terms, .has_roots = true, .is_composite = true};
const hlo_function_error hlo_series_error = {.epsilons = 20, .further = by_logarithm};
