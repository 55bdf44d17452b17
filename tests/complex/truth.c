#include "tests/complex/truth.h"

#include <math.h>
#include <string.h>

#include "tests/kernels/harness.h"

/* A nudge of 2^NUDGE is below the least subnormal even after a square root. */
enum { FIRST_PRECISION = 128, LAST_PRECISION = 1 << 14, NUDGE = -2400, SPARE_BITS = 12 };

static void true_abs(acb_t out, const acb_t z, slong precision)
{
    acb_zero(out);
    acb_abs(acb_realref(out), z, precision);
}

static void true_square(acb_t out, const acb_t z, slong precision)
{
    acb_mul(out, z, z, precision);
}

static void true_cbrt(acb_t out, const acb_t z, slong precision)
{
    acb_root_ui(out, z, 3, precision);
}

static void true_logistic(acb_t out, const acb_t z, slong precision)
{
    acb_neg(out, z);
    acb_exp(out, out, precision);
    acb_add_ui(out, out, 1, precision);
    acb_inv(out, out, precision);
}

/* With asin(z) = p + iq, this is cos p cosh q + i |q|. */
static void true_asin_acos_kernel(acb_t out, const acb_t z, slong precision)
{
    arb_t stretch;
    arb_init(stretch);
    acb_asin(out, z, precision);
    arb_abs(acb_imagref(out), acb_imagref(out));
    arb_cosh(stretch, acb_imagref(out), precision);
    arb_cos(acb_realref(out), acb_realref(out), precision);
    arb_mul(acb_realref(out), acb_realref(out), stretch, precision);
    arb_clear(stretch);
}

/* -i log((w + iz) / sqrt(w^2 + z^2)). The quotient is turned a little, so that where it is on the
 * cut of log, the argument is pi. */
static void true_atan2(acb_t out, const acb_t z, const acb_t w, slong precision)
{
    acb_t other;
    acb_init(other);
    acb_mul(other, z, z, ARF_PREC_EXACT);
    acb_addmul(other, w, w, ARF_PREC_EXACT);
    acb_sqrt(other, other, precision);
    acb_mul_onei(out, z);
    acb_add(out, out, w, precision);
    acb_div(out, out, other, precision);
    acb_log(other, out, precision);
    if (arb_is_negative(acb_realref(out))) {
        arb_mul_2exp_si(acb_imagref(other), acb_realref(out), 4 * NUDGE);
        arb_sub(acb_imagref(out), acb_imagref(out), acb_imagref(other), precision);
        acb_arg(acb_imagref(other), out, precision);
    }
    acb_div_onei(out, other);
    acb_clear(other);
}

const complex_function complex_functions[FUNCTION_COUNT] = {
    {"multiply", HLO_K_MULTIPLY, NO_CUT, NULL, acb_mul},
    {"divide", HLO_K_DIVIDE, NO_CUT, NULL, acb_div},
    {"square", HLO_K_SQUARE, NO_CUT, true_square, NULL},
    {"abs", HLO_K_ABS, NO_CUT, true_abs, NULL},
    {"sign", HLO_K_SIGN, NO_CUT, acb_sgn, NULL},
    {"sqrt", HLO_K_SQRT, CUT_ON_LEFT, acb_sqrt, NULL},
    {"rsqrt", HLO_K_RSQRT, CUT_ON_LEFT, acb_rsqrt, NULL},
    {"cbrt", HLO_K_CBRT, CUT_ON_LEFT, true_cbrt, NULL},
    {"exp", HLO_K_EXP, NO_CUT, acb_exp, NULL},
    {"expm1", HLO_K_EXPM1, NO_CUT, acb_expm1, NULL},
    {"log", HLO_K_LOG, CUT_ON_LEFT, acb_log, NULL},
    {"log1p", HLO_K_LOG1P, CUT_ON_LEFT, acb_log1p, NULL},
    {"logistic", HLO_K_LOGISTIC, NO_CUT, true_logistic, NULL},
    {"pow", HLO_K_POW, CUT_ON_LEFT, NULL, acb_pow},
    {"sin", HLO_K_SIN, NO_CUT, acb_sin, NULL},
    {"cos", HLO_K_COS, NO_CUT, acb_cos, NULL},
    {"tan", HLO_K_TAN, NO_CUT, acb_tan, NULL},
    {"asin", HLO_K_ASIN, CUTS_ON_AXES, acb_asin, NULL},
    {"acos", HLO_K_ACOS, CUTS_ON_AXES, acb_acos, NULL},
    {"atan", HLO_K_ATAN, CUTS_ON_AXES, acb_atan, NULL},
    {"atan2", HLO_K_ATAN2, CUT_ON_LEFT, NULL, true_atan2},
    {"sinh", HLO_K_SINH, NO_CUT, acb_sinh, NULL},
    {"cosh", HLO_K_COSH, NO_CUT, acb_cosh, NULL},
    {"tanh", HLO_K_TANH, NO_CUT, acb_tanh, NULL},
    {"asinh", HLO_K_ASINH, CUTS_ON_AXES, acb_asinh, NULL},
    {"acosh", HLO_K_ACOSH, CUTS_ON_AXES, acb_acosh, NULL},
    {"atanh", HLO_K_ATANH, CUTS_ON_AXES, acb_atanh, NULL},
    {"asin_acos_kernel", HLO_K_ASIN_ACOS_KERNEL, CUTS_ON_AXES, true_asin_acos_kernel, NULL},
};

const complex_function *function_named(const char *name)
{
    for (int i = 0; i < FUNCTION_COUNT; i++)
        if (strcmp(complex_functions[i].name, name) == 0)
            return &complex_functions[i];
    return NULL;
}

static bool is_at(hlo_complex z, double re, double im)
{
    return z.re == re && z.im == im;
}

bool is_regular(const complex_function *function, sample in)
{
    const hlo_complex z = in.z, w = in.w;
    if (!isfinite(z.re) || !isfinite(z.im) || !isfinite(w.re) || !isfinite(w.im))
        return false;
    switch (function->kernel) {
    case HLO_K_DIVIDE:
        return !is_at(w, 0, 0);
    case HLO_K_RSQRT:
    case HLO_K_LOG:
    case HLO_K_POW:
        return !is_at(z, 0, 0);
    case HLO_K_LOG1P:
        return !is_at(z, -1, 0);
    case HLO_K_ATAN:
        return !is_at(z, 0, 1) && !is_at(z, 0, -1);
    case HLO_K_ATANH:
        return !is_at(z, 1, 0) && !is_at(z, -1, 0);
    case HLO_K_ATAN2:
        /* Real operands give the real atan2, whose cut has two sides. */
        return !is_at(w, z.im, -z.re) && !is_at(w, -z.im, z.re) && !(is_at(z, 0, 0) && w.im == 0);
    default:
        return true;
    }
}

static void set_part(arb_t out, double part, bool nudged)
{
    arb_set_d(out, nudged && part == 0 ? copysign(1, part) : part);
    if (nudged && part == 0)
        arb_mul_2exp_si(out, out, NUDGE);
}

/* Arb is continuous from above on a cut to the left, so the lower side is taken by symmetry. */
static void enclose(acb_t out, const complex_function *function, sample in, slong precision)
{
    acb_t z, w;
    acb_init(z);
    acb_init(w);
    const bool is_below = function->kernel == HLO_K_ATAN2
                              ? signbit(in.z.re * in.z.im) && signbit(in.w.re * in.w.im)
                              : signbit(in.z.im);
    const double flip = function->cuts == CUT_ON_LEFT && is_below ? -1 : 1;
    set_part(acb_realref(z), in.z.re, function->cuts == CUTS_ON_AXES);
    set_part(acb_imagref(z), flip * in.z.im, function->cuts == CUTS_ON_AXES);
    acb_set_d_d(w, in.w.re, flip * in.w.im);
    if (function->unary)
        function->unary(out, z, precision);
    else
        function->binary(out, z, w, precision);
    if (flip < 0)
        acb_conj(out, out);
    acb_clear(z);
    acb_clear(w);
}

static slong last_place(const arb_t part, const hlo_float_format *format)
{
    const slong exponent = arf_abs_bound_lt_2exp_si(arb_midref(part)) - 1, least = 1 - format->bias;
    return (exponent < least ? least : exponent) - format->mantissa_bits;
}

/* Takes a part that has overflowed to 2^(bias + 1), and says whether the ball is tight enough. */
static bool settle(arb_t part, const hlo_float_format *format)
{
    arb_t limit, size;
    arb_init(limit);
    arb_init(size);
    arb_one(limit);
    arb_mul_2exp_si(limit, limit, format->bias + 1);
    arb_abs(size, part);
    if (arb_is_finite(part) && arb_ge(size, limit))
        arb_mul_si(part, limit, arf_sgn(arb_midref(part)), FIRST_PRECISION);
    const bool is_tight =
        arb_is_finite(part) && arf_cmpabs(arb_midref(part), arb_midref(limit)) <= 0 &&
        mag_cmp_2exp_si(arb_radref(part), last_place(part, format) - SPARE_BITS) < 0;
    arb_clear(limit);
    arb_clear(size);
    return is_tight;
}

static double error_of(const arb_t part, const hlo_float_format *format, double got)
{
    if (isnan(got))
        return INFINITY;
    arf_t error;
    arf_init(error);
    if (isinf(got))
        arf_set_si_2exp_si(error, got < 0 ? -1 : 1, format->bias + 1);
    else
        arf_set_d(error, got);
    arf_sub(error, error, arb_midref(part), FIRST_PRECISION, ARF_RND_NEAR);
    arf_mul_2exp_si(error, error, -last_place(part, format));
    const double ulps = fabs(arf_get_d(error, ARF_RND_NEAR));
    arf_clear(error);
    return ulps;
}

static bool has_wrong_sign(const arb_t part, double got)
{
    return signbit(got) ? arb_is_positive(part) : arb_is_negative(part);
}

static float nearest_f32(const arf_t x)
{
    union {
        double value;
        uint64_t bits;
    } odd = {arf_get_d(x, ARF_RND_DOWN)};
    arf_t back;
    arf_init(back);
    arf_set_d(back, odd.value);
    odd.bits |= !arf_equal(back, x);
    arf_clear(back);
    return (float)odd.value;
}

/* Returns whether all of the ball rounds alike. One that still holds a tie at the last precision is
 * that tie. */
static bool round_to_f32(const arb_t part, slong precision, float *out_rounded)
{
    arf_t low, high;
    arf_init(low);
    arf_init(high);
    arb_get_interval_arf(low, high, part, precision);
    *out_rounded = nearest_f32(low);
    const bool is_decided = *out_rounded == nearest_f32(high);
    if (!is_decided) {
        arf_set_round(low, arb_midref(part), FIRST_PRECISION, ARF_RND_NEAR);
        *out_rounded = nearest_f32(low);
    }
    arf_clear(low);
    arf_clear(high);
    return is_decided || precision == LAST_PRECISION;
}

verdict judge(const complex_function *function, hlo_element element, sample in, hlo_complex got)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    acb_t truth;
    acb_init(truth);
    arb_struct *const parts[] = {acb_realref(truth), acb_imagref(truth)};
    bool is_settled = false;
    float rounded[2] = {0};
    for (slong precision = FIRST_PRECISION; !is_settled && precision <= LAST_PRECISION;
         precision *= 2) {
        enclose(truth, function, in, precision);
        is_settled = true;
        for (int i = 0; i < 2; i++) {
            /* A power can be exactly 0 in one part and too large to bound in the other. */
            if (precision == LAST_PRECISION && function->kernel == HLO_K_POW &&
                arb_is_finite(parts[i]) && arb_contains_zero(parts[i]))
                arb_zero(parts[i]);
            is_settled &= settle(parts[i], format) &&
                          (element != HLO_C64 || round_to_f32(parts[i], precision, &rounded[i]));
        }
    }
    verdict result = {NAN, false, false};
    if (is_settled)
        result =
            (verdict){fmax(error_of(parts[0], format, got.re), error_of(parts[1], format, got.im)),
                      has_wrong_sign(parts[0], got.re) || has_wrong_sign(parts[1], got.im),
                      element == HLO_C64 && (got.re != rounded[0] || got.im != rounded[1])};
    acb_clear(truth);
    return result;
}

/* Casts keep the sign and payload of a NaN, which the tests look at. */
uint64_t run_kernel(hlo_isa isa, hlo_kernel kernel, hlo_element element, const sample *in,
                    size_t count, hlo_complex *out)
{
    union {
        float f32[2 * BATCH];
        double f64[2 * BATCH];
    } z, w, result;
    /* Padding that reached the slow path would be counted. */
    memset(&z, 0x7F, sizeof z);
    memset(&w, 0x7F, sizeof w);
    for (size_t i = 0; i < 2 * count; i++) {
        const sample *from = &in[i / 2];
        const double z_part = i % 2 ? from->z.im : from->z.re,
                     w_part = i % 2 ? from->w.im : from->w.re;
        if (element == HLO_C64) {
            z.f32[i] = (float)z_part;
            w.f32[i] = (float)w_part;
        } else {
            z.f64[i] = z_part;
            w.f64[i] = w_part;
        }
    }
    uint64_t slow_count = 0;
    kernels_for(isa)->map[kernel][hlo_elements[element].compute](
        &result, (const void *[]){&z, &w}, count,
        &(hlo_kernel_args){.element = element, .slow_count = &slow_count});
    const size_t parts = kernel == HLO_K_ABS ? 1 : 2;
    for (size_t i = 0; i < count; i++) {
        double got[2] = {0, 0};
        for (size_t part = 0; part < parts; part++)
            got[part] =
                element == HLO_C64 ? result.f32[i * parts + part] : result.f64[i * parts + part];
        out[i] = (hlo_complex){got[0], got[1]};
    }
    return slow_count;
}
