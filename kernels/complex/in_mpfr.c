/* The formulas in MPFR, at twice the precision each time that cancellation defeats them or an f32
 * is too near a tie. The last precision takes what it gets, which bounds the time: its error is
 * 2^-4000 of terms that are under 2^1040, far below the least subnormal. */
#include <math.h>
#include <mpfr.h>
#include <stdint.h>
#include <string.h>

#include "kernels/complex/finite.h"
#include "kernels/mpfr_state.h"

enum { FIRST_BITS = 128, LAST_BITS = 4096, TRUSTED_BITS = 70, SATURATED_EXPONENT = 1 << 20 };

static const double saturating_exponent = SATURATED_EXPONENT;

/* A value with its digits inside, so that it can be returned and needs no freeing. An operation is
 * as precise as its most precise operand. */
typedef struct {
    int kind;
    mpfr_prec_t bits;
    mpfr_exp_t exponent;
    mp_limb_t digits[LAST_BITS / GMP_NUMB_BITS];
} real;

static mpfr_ptr view(mpfr_ptr storage, real *a)
{
    mpfr_custom_init_set(storage, a->kind, a->exponent, a->bits, a->digits);
    return storage;
}
#define VIEW(a) view((mpfr_t){0}, &(a))

static mpfr_ptr begin(mpfr_ptr storage, real *result, mpfr_prec_t bits)
{
    result->kind = MPFR_NAN_KIND;
    result->bits = bits;
    result->exponent = 0;
    return view(storage, result);
}

static void finish(real *result, mpfr_srcptr value)
{
    result->kind = mpfr_custom_get_kind(value);
    result->exponent = mpfr_custom_get_exp(value);
}

/* Returns what `function` stores in its first argument. */
#define RETURN_RESULT(bits, function, ...)              \
    real result;                                        \
    mpfr_t value;                                       \
    function(begin(value, &result, bits), __VA_ARGS__); \
    finish(&result, value);                             \
    return result

#define UNARY(name, function)                                  \
    static real name(real a)                                   \
    {                                                          \
        RETURN_RESULT(a.bits, (function), VIEW(a), MPFR_RNDN); \
    }

#define BINARY(name, function)                                                                     \
    static real name(real a, real b)                                                               \
    {                                                                                              \
        RETURN_RESULT(a.bits > b.bits ? a.bits : b.bits, (function), VIEW(a), VIEW(b), MPFR_RNDN); \
    }

BINARY(add, mpfr_add)
BINARY(multiply, mpfr_mul)
BINARY(divide, mpfr_div)
BINARY(real_atan2, mpfr_atan2)
UNARY(negate, mpfr_neg)
UNARY(real_sqrt, mpfr_sqrt)
UNARY(unlimited_exp, mpfr_exp)
UNARY(real_expm1, mpfr_expm1)
UNARY(real_log, mpfr_log)
UNARY(real_log1p, mpfr_log1p)
UNARY(real_sin, mpfr_sin)
UNARY(real_cos, mpfr_cos)

static real with_bits(double a, mpfr_prec_t bits)
{
    RETURN_RESULT(bits, mpfr_set_d, a, MPFR_RNDN);
}

static real number(double a)
{
    return with_bits(a, FIRST_BITS);
}

static double estimate(real a)
{
    return mpfr_get_d(VIEW(a), MPFR_RNDN);
}

static real pi(mpfr_prec_t bits)
{
    RETURN_RESULT(bits, mpfr_const_pi, MPFR_RNDN);
}

static real half_pi(real like)
{
    return multiply(pi(like.bits), number(0.5));
}

static bool is_negative(real a)
{
    return a.kind < 0;
}

static bool is_zero(real a)
{
    return a.kind == MPFR_ZERO_KIND || a.kind == -MPFR_ZERO_KIND;
}

/* What cancellation must leave. */
static mpfr_prec_t trusted_bits(mpfr_prec_t bits)
{
    return bits / 2 > TRUSTED_BITS ? bits / 2 : TRUSTED_BITS;
}

static real trusted(real value, real size)
{
    if (size.bits == LAST_BITS || is_zero(size))
        return value;
    const bool holds = !is_zero(value) && value.kind != MPFR_NAN_KIND &&
                       size.kind != MPFR_NAN_KIND &&
                       size.exponent - value.exponent <= size.bits - trusted_bits(size.bits);
    return holds ? value : number(NAN);
}

/* Stays finite and above 0, so that a product with it overflows or vanishes only when rounded. */
static real real_exp(real a)
{
    const double size = estimate(a);
    return unlimited_exp(
        fabs(size) > SATURATED_EXPONENT ? number(copysign(SATURATED_EXPONENT, size)) : a);
}

static void real_sincos(real angle, real *out_sin, real *out_cos)
{
    *out_sin = real_sin(angle);
    *out_cos = real_cos(angle);
}

#include "kernels/complex/formulas.h"

static real shortened(real a, mpfr_prec_t bits)
{
    RETURN_RESULT(bits, mpfr_set, VIEW(a), MPFR_RNDN);
}

/* Gives a double that rounds to f32 as the true value does, or a NaN. The formulas lose far fewer
 * than SPARE_BITS of those that are trusted. So the true value is within a unit of `near`, and if
 * that is no tie, both are on one side of every tie. What still looks like one at the last
 * precision, to 2^-2000 of itself, is taken for one. */
static double decided_f32(real a, mpfr_prec_t bits)
{
    enum { SPARE_BITS = 24 };
    real near = shortened(a, trusted_bits(bits) - SPARE_BITS);
    double odd = mpfr_get_d(VIEW(near), MPFR_RNDZ);
    if (isnan(odd) || mpfr_cmp_d(VIEW(near), odd) == 0) {
        const bool is_tie = (float)nextafter(odd, 0) != (float)nextafter(odd, 2 * odd);
        return is_tie && bits < LAST_BITS ? NAN : odd;
    }
    uint64_t pattern;
    memcpy(&pattern, &odd, sizeof pattern);
    pattern |= 1;
    memcpy(&odd, &pattern, sizeof odd);
    return odd;
}

hlo_complex hlo_formula_in_mpfr(hlo_formula formula, hlo_complex z, hlo_complex w, bool is_f32)
{
    const hlo_mpfr_state host = hlo_mpfr_enter();
    hlo_complex result = {NAN, NAN};
    for (int bits = FIRST_BITS; bits <= LAST_BITS && (isnan(result.re) || isnan(result.im));
         bits *= 2) {
        const pair parts =
            apply_formula(formula, (pair){with_bits(z.re, bits), with_bits(z.im, bits)},
                          (pair){with_bits(w.re, bits), with_bits(w.im, bits)});
        result = is_f32 ? (hlo_complex){decided_f32(parts.re, bits), decided_f32(parts.im, bits)}
                        : (hlo_complex){estimate(parts.re), estimate(parts.im)};
    }
    hlo_mpfr_leave(host);
    return result;
}
