/* The complex functions on all operands: infinities, NaNs, poles and the sides of branch cuts as
 * Annex G of C gives them, and the formulas of finite.h for the rest. */
#include "kernels/complex/complex_scalar.h"

#include <math.h>
#include <string.h>

#include "kernels/complex/far_power.h"

typedef const hlo_kernel_args *context;

static const hlo_complex not_a_number = {NAN, NAN};

static bool has_nan(hlo_complex z)
{
    return isnan(z.re) || isnan(z.im);
}

static bool has_infinity(hlo_complex z)
{
    return isinf(z.re) || isinf(z.im);
}

static bool is_finite(hlo_complex z)
{
    return isfinite(z.re) && isfinite(z.im);
}

static bool is_zero(hlo_complex z)
{
    return z.re == 0 && z.im == 0;
}

static hlo_complex conjugate(hlo_complex z)
{
    return (hlo_complex){z.re, -z.im};
}

static hlo_complex times_i(hlo_complex z)
{
    return (hlo_complex){-z.im, z.re};
}

static hlo_complex over_i(hlo_complex z)
{
    return (hlo_complex){z.im, -z.re};
}

/* A NaN's sign must not show in a result. */
static double with_sign_of(double magnitude, double sign)
{
    return copysign(magnitude, isnan(sign) ? 1 : sign);
}

static hlo_complex binary_formula(hlo_formula formula, hlo_complex z, hlo_complex w, context args)
{
    const bool is_f32 = args->element == HLO_C64;
    hlo_complex quick =
        is_f32 ? hlo_formula_in_double(formula, z, w) : hlo_formula_in_double_double(formula, z, w);
    if (has_nan(quick) && formula == HLO_FORMULA_POW)
        quick = hlo_far_power(z, w, is_f32);
    else if (has_nan(quick) && !is_f32)
        quick = hlo_formula_rescaled(formula, z, w);
    if (!has_nan(quick))
        return quick;
    if (args->slow_count)
        ++*args->slow_count;
    return hlo_formula_in_mpfr(formula, z, w, is_f32);
}

static hlo_complex formula_of(hlo_formula formula, hlo_complex z, context args)
{
    return binary_formula(formula, z, (hlo_complex){0, 0}, args);
}

/* Beside an infinity only the sign of a finite part matters; this keeps its products finite. */
static hlo_complex finite_parts_to_units(hlo_complex z)
{
    return (hlo_complex){isfinite(z.re) ? copysign(z.re != 0, z.re) : z.re,
                         isfinite(z.im) ? copysign(z.im != 0, z.im) : z.im};
}

/* Where an infinite z points. For any other, z with 0 in place of NaN. */
static hlo_complex direction(hlo_complex z)
{
    if (has_infinity(z))
        return (hlo_complex){with_sign_of(isinf(z.re) ? 1 : 0, z.re),
                             with_sign_of(isinf(z.im) ? 1 : 0, z.im)};
    return (hlo_complex){isnan(z.re) ? 0 : z.re, isnan(z.im) ? 0 : z.im};
}

static hlo_complex plain_product(hlo_complex z, hlo_complex w)
{
    return (hlo_complex){z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

static hlo_complex toward(hlo_complex way, double size)
{
    return (hlo_complex){size * way.re, size * way.im};
}

hlo_complex hlo_complex_multiply(hlo_complex z, hlo_complex w, context args)
{
    if (is_finite(z) && is_finite(w))
        return binary_formula(HLO_FORMULA_MULTIPLY, z, w, args);
    const hlo_complex plain = plain_product(finite_parts_to_units(z), finite_parts_to_units(w));
    if (isnan(plain.re) && isnan(plain.im) && (has_infinity(z) || has_infinity(w)))
        return toward(plain_product(direction(z), direction(w)), INFINITY);
    return plain;
}

hlo_complex hlo_complex_divide(hlo_complex z, hlo_complex w, context args)
{
    if (is_zero(w))
        return toward(z, copysign(INFINITY, w.re));
    if (is_finite(z) && is_finite(w))
        return binary_formula(HLO_FORMULA_DIVIDE, z, w, args);
    const hlo_complex way = plain_product(direction(z), conjugate(direction(w)));
    if (has_infinity(z) && is_finite(w))
        return toward(way, INFINITY);
    if (is_finite(z) && has_infinity(w))
        return (hlo_complex){copysign(0, way.re), copysign(0, way.im)};
    return not_a_number;
}

hlo_complex hlo_complex_abs(hlo_complex z, hlo_complex w, context args)
{
    (void)w;
    if (is_finite(z))
        return formula_of(HLO_FORMULA_ABS, z, args);
    return (hlo_complex){has_infinity(z) ? INFINITY : NAN, 0};
}

static hlo_complex complex_sign(hlo_complex z, context args)
{
    if (is_zero(z))
        return (hlo_complex){0, 0};
    return is_finite(z) ? formula_of(HLO_FORMULA_SIGN, z, args) : not_a_number;
}

/* The argument of a z that is 0 or not finite. */
static double limiting_argument(hlo_complex z)
{
    if (has_nan(z))
        return NAN;
    const double eighths = !isinf(z.im) ? 0 : isinf(z.re) ? 1 : 2;
    return copysign(M_PI_4 * (signbit(z.re) ? 4 - eighths : eighths), z.im);
}

static hlo_complex complex_log(hlo_complex z, context args)
{
    if (is_finite(z) && !is_zero(z))
        return formula_of(HLO_FORMULA_LOG, z, args);
    return (hlo_complex){has_infinity(z) ? INFINITY
                         : is_zero(z)    ? -INFINITY
                                         : NAN,
                         limiting_argument(z)};
}

static hlo_complex complex_log1p(hlo_complex z, context args)
{
    const hlo_complex moved = {z.re + 1, z.im};
    if (!is_finite(z) || is_zero(moved))
        return complex_log(moved, args);
    return is_zero(z) ? z : formula_of(HLO_FORMULA_LOG1P, z, args);
}

static hlo_complex complex_sqrt(hlo_complex z, context args)
{
    if (is_zero(z))
        return (hlo_complex){0, z.im};
    if (is_finite(z))
        return formula_of(HLO_FORMULA_SQRT, z, args);
    if (isinf(z.im))
        return (hlo_complex){INFINITY, z.im};
    if (z.re == -INFINITY)
        return (hlo_complex){fabs(0 * z.im), with_sign_of(INFINITY, z.im)};
    return z.re == INFINITY ? (hlo_complex){INFINITY, 0 * z.im} : not_a_number;
}

static hlo_complex complex_rsqrt(hlo_complex z, context args)
{
    if (has_infinity(z))
        return (hlo_complex){0, -with_sign_of(0, z.im)};
    if (is_zero(z))
        return (hlo_complex){INFINITY, -z.im};
    return has_nan(z) ? not_a_number : formula_of(HLO_FORMULA_RSQRT, z, args);
}

static hlo_complex complex_cbrt(hlo_complex z, context args)
{
    if (is_zero(z))
        return (hlo_complex){0, z.im};
    if (is_finite(z))
        return formula_of(HLO_FORMULA_CBRT, z, args);
    const double argument = limiting_argument(z);
    return (hlo_complex){has_infinity(z) ? INFINITY : NAN,
                         argument == 0 ? argument : argument * INFINITY};
}

/* A function of e^x and a finite y. Beyond the limit e^x overflows even against the least
 * subnormal, so the limit stands for any larger x, infinity included. */
static hlo_complex exponential(hlo_formula formula, hlo_complex z, context args)
{
    const double limit = args->element == HLO_C64 ? 200 : 1500;
    return formula_of(formula,
                      (hlo_complex){fabs(z.re) > limit ? copysign(limit, z.re) : z.re, z.im}, args);
}

static bool has_angle(hlo_complex z)
{
    return !isnan(z.re) && isfinite(z.im);
}

/* For a z without an angle. The arguments are the function's real limits at -inf and +inf. */
static hlo_complex exponential_limit(hlo_complex z, double at_left, double at_right)
{
    if (!isinf(z.re))
        return (hlo_complex){NAN, z.im == 0 ? z.im : NAN};
    const double limit = z.re < 0 ? at_left : at_right;
    return (hlo_complex){limit, isinf(limit) ? NAN : with_sign_of(0, z.im)};
}

static hlo_complex complex_exp(hlo_complex z, context args)
{
    return has_angle(z) ? exponential(HLO_FORMULA_EXP, z, args) : exponential_limit(z, 0, INFINITY);
}

static hlo_complex complex_expm1(hlo_complex z, context args)
{
    return has_angle(z) ? exponential(HLO_FORMULA_EXPM1, z, args)
                        : exponential_limit(z, -1, INFINITY);
}

static hlo_complex complex_logistic(hlo_complex z, context args)
{
    return has_angle(z) ? exponential(HLO_FORMULA_LOGISTIC, z, args) : exponential_limit(z, 0, 1);
}

static hlo_complex complex_sinh(hlo_complex z, context args)
{
    if (has_angle(z))
        return exponential(HLO_FORMULA_SINH, z, args);
    return z.re == 0 ? (hlo_complex){z.re, NAN} : exponential_limit(z, -INFINITY, INFINITY);
}

static hlo_complex complex_cosh(hlo_complex z, context args)
{
    if (has_angle(z))
        return exponential(HLO_FORMULA_COSH, z, args);
    return z.re == 0 ? (hlo_complex){NAN, 0} : exponential_limit(z, INFINITY, INFINITY);
}

static hlo_complex complex_tanh(hlo_complex z, context args)
{
    if (has_angle(z))
        return exponential(HLO_FORMULA_TANH, z, args);
    return z.re == 0 ? (hlo_complex){z.re, NAN} : exponential_limit(z, -1, 1);
}

static hlo_complex complex_asin_acos_kernel(hlo_complex z, context args)
{
    if (is_finite(z))
        return formula_of(HLO_FORMULA_ASIN_ACOS_KERNEL, z, args);
    return has_infinity(z) ? (hlo_complex){fabs(z.im), INFINITY} : not_a_number;
}

static hlo_complex complex_asin(hlo_complex z, context args)
{
    hlo_complex result = {z.re == 0 ? z.re : NAN, NAN};
    if (is_finite(z))
        result = formula_of(HLO_FORMULA_ASIN, z, args);
    else if (has_infinity(z))
        result = (hlo_complex){limiting_argument((hlo_complex){fabs(z.im), z.re}), INFINITY};
    return (hlo_complex){result.re, with_sign_of(result.im, z.im)};
}

static hlo_complex complex_acos(hlo_complex z, context args)
{
    hlo_complex result = {z.re == 0 ? M_PI_2 : NAN, NAN};
    if (is_finite(z))
        result = formula_of(HLO_FORMULA_ACOS, z, args);
    else if (has_infinity(z))
        result = (hlo_complex){fabs(limiting_argument(z)), INFINITY};
    return (hlo_complex){result.re, -with_sign_of(result.im, z.im)};
}

static hlo_complex complex_acosh(hlo_complex z, context args)
{
    const hlo_complex acos = complex_acos(z, args);
    return (hlo_complex){fabs(acos.im), with_sign_of(acos.re, z.im)};
}

static hlo_complex complex_atanh(hlo_complex z, context args)
{
    hlo_complex result = {z.re == 0 ? 0 : NAN, NAN};
    if (has_infinity(z))
        result = (hlo_complex){0, isnan(z.im) ? NAN : copysign(M_PI_2, z.im)};
    else if (fabs(z.re) == 1 && z.im == 0)
        result = (hlo_complex){INFINITY, z.im};
    else if (is_finite(z))
        result = formula_of(HLO_FORMULA_ATANH, (hlo_complex){fabs(z.re), z.im}, args);
    return (hlo_complex){with_sign_of(result.re, z.re), result.im};
}

static hlo_complex complex_sin(hlo_complex z, context args)
{
    return over_i(complex_sinh(times_i(z), args));
}

static hlo_complex complex_cos(hlo_complex z, context args)
{
    return complex_cosh(times_i(z), args);
}

static hlo_complex complex_tan(hlo_complex z, context args)
{
    return over_i(complex_tanh(times_i(z), args));
}

static hlo_complex complex_atan(hlo_complex z, context args)
{
    return over_i(complex_atanh(times_i(z), args));
}

static hlo_complex complex_asinh(hlo_complex z, context args)
{
    return over_i(complex_asin(times_i(z), args));
}

static hlo_complex complex_atan2(hlo_complex z, hlo_complex w, context args)
{
    if (has_nan(z) || has_nan(w))
        return not_a_number;
    if (z.im == 0 && w.im == 0)
        return (hlo_complex){complex_log((hlo_complex){w.re, z.re}, args).im, 0};
    if (has_infinity(z) || has_infinity(w))
        return not_a_number;
    if (w.re == z.im && w.im == -z.re)
        return (hlo_complex){NAN, INFINITY};
    if (w.re == -z.im && w.im == z.re)
        return (hlo_complex){NAN, -INFINITY};
    return binary_formula(HLO_FORMULA_ATAN2, z, w, args);
}

static hlo_complex complex_pow(hlo_complex z, hlo_complex w, context args)
{
    if (is_zero(w) || (z.re == 1 && z.im == 0))
        return (hlo_complex){1, 0};
    if (is_finite(z) && is_finite(w) && !is_zero(z)) {
        if (signbit(z.im))
            return conjugate(binary_formula(HLO_FORMULA_POW, conjugate(z), conjugate(w), args));
        return binary_formula(HLO_FORMULA_POW, z, w, args);
    }
    const hlo_complex log = complex_log(z, args);
    if (w.im == 0)
        return complex_exp((hlo_complex){w.re * log.re, log.im == 0 ? log.im : w.re * log.im},
                           args);
    return complex_exp(hlo_complex_multiply(w, log, args), args);
}

static hlo_complex load(const void *tile, size_t index, context args)
{
    if (args->element == HLO_C64) {
        float parts[2];
        memcpy(parts, (const char *)tile + index * sizeof parts, sizeof parts);
        return (hlo_complex){parts[0], parts[1]};
    }
    hlo_complex z;
    memcpy(&z, (const char *)tile + index * sizeof z, sizeof z);
    return z;
}

static void store(void *tile, size_t index, hlo_complex z, context args)
{
    z = (hlo_complex){isnan(z.re) ? NAN : z.re, isnan(z.im) ? NAN : z.im};
    if (args->element == HLO_C64) {
        const float parts[2] = {(float)z.re, (float)z.im};
        memcpy((char *)tile + index * sizeof parts, parts, sizeof parts);
    } else {
        memcpy((char *)tile + index * sizeof z, &z, sizeof z);
    }
}

static inline void map_unary(void *out, const void *const in[], size_t count, context args,
                             hlo_complex (*function)(hlo_complex, context))
{
    for (size_t i = 0; i < count; i++)
        store(out, i, function(load(in[0], i, args), args), args);
}

static inline void map_binary(void *out, const void *const in[], size_t count, context args,
                              hlo_complex (*function)(hlo_complex, hlo_complex, context))
{
    for (size_t i = 0; i < count; i++)
        store(out, i, function(load(in[0], i, args), load(in[1], i, args), args), args);
}

/* clang-format off */
#define FUNCTIONS(X) \
    X(HLO_K_SIGN, map_unary, complex_sign) X(HLO_K_SQRT, map_unary, complex_sqrt) \
    X(HLO_K_RSQRT, map_unary, complex_rsqrt) X(HLO_K_CBRT, map_unary, complex_cbrt) \
    X(HLO_K_EXP, map_unary, complex_exp) X(HLO_K_EXPM1, map_unary, complex_expm1) \
    X(HLO_K_LOG, map_unary, complex_log) X(HLO_K_LOG1P, map_unary, complex_log1p) \
    X(HLO_K_LOGISTIC, map_unary, complex_logistic) X(HLO_K_SIN, map_unary, complex_sin) \
    X(HLO_K_COS, map_unary, complex_cos) X(HLO_K_TAN, map_unary, complex_tan) \
    X(HLO_K_ASIN, map_unary, complex_asin) X(HLO_K_ACOS, map_unary, complex_acos) \
    X(HLO_K_ATAN, map_unary, complex_atan) X(HLO_K_SINH, map_unary, complex_sinh) \
    X(HLO_K_COSH, map_unary, complex_cosh) X(HLO_K_TANH, map_unary, complex_tanh) \
    X(HLO_K_ASINH, map_unary, complex_asinh) X(HLO_K_ACOSH, map_unary, complex_acosh) \
    X(HLO_K_ATANH, map_unary, complex_atanh) \
    X(HLO_K_ASIN_ACOS_KERNEL, map_unary, complex_asin_acos_kernel) \
    X(HLO_K_ATAN2, map_binary, complex_atan2) X(HLO_K_POW, map_binary, complex_pow)
/* clang-format on */

#define KERNEL(id, loop, function)                                                               \
    static void function##_kernel(void *out, const void *const in[], size_t count, context args) \
    {                                                                                            \
        loop(out, in, count, args, function);                                                    \
    }
FUNCTIONS(KERNEL)

void hlo_add_scalar_complex_kernels(hlo_kernels *kernels)
{
#define ENTER(id, loop, function) \
    kernels->map[id][HLO_COMPUTE_C64] = kernels->map[id][HLO_COMPUTE_C128] = function##_kernel;
    FUNCTIONS(ENTER)
}
