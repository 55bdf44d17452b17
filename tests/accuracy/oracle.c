#include "tests/accuracy/oracle.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BITS = 64, EXPONENT_LIMIT = 2000, FIRST_PRECISION = 96, LAST_PRECISION = 1 << 15 };

_Static_assert(LDBL_MANT_DIG >= BITS, "the oracle's values need a wide long double");

/* Takes a value that was rounded toward zero, and makes its last bit odd if it is inexact. */
static long double to_odd(mpfr_t value, bool inexact)
{
    if (mpfr_nan_p(value))
        return NAN;
    const long double sign = mpfr_signbit(value) ? -1 : 1;
    if (mpfr_zero_p(value) && inexact)
        return ldexpl(sign, -EXPONENT_LIMIT);
    if (mpfr_regular_p(value) && labs(mpfr_get_exp(value)) > EXPONENT_LIMIT)
        return ldexpl(sign, mpfr_get_exp(value) > 0 ? EXPONENT_LIMIT : -EXPONENT_LIMIT);
    if (inexact && mpfr_min_prec(value) < BITS)
        (sign > 0 ? mpfr_nextabove : mpfr_nextbelow)(value);
    return mpfr_get_ld(value, MPFR_RNDN);
}

static long double from_mpfr(const function *f, operands in)
{
    MPFR_DECL_INIT(x, DBL_MANT_DIG);
    MPFR_DECL_INIT(y, DBL_MANT_DIG);
    MPFR_DECL_INIT(value, BITS);
    mpfr_set_d(x, in.x, MPFR_RNDN);
    mpfr_set_d(y, in.y, MPFR_RNDN);
    const int inexact =
        is_binary(f) ? f->binary_mpfr(value, x, y, MPFR_RNDZ) : f->unary_mpfr(value, x, MPFR_RNDZ);
    return to_odd(value, inexact != 0);
}

static long double from_arf(const arf_t x)
{
    if (arf_cmpabs_2exp_si(x, EXPONENT_LIMIT) > 0)
        return ldexpl(arf_sgn(x), EXPONENT_LIMIT);
    if (arf_cmpabs_2exp_si(x, -EXPONENT_LIMIT) < 0)
        return ldexpl(arf_sgn(x), -EXPONENT_LIMIT);
    MPFR_DECL_INIT(value, BITS);
    const int inexact = arf_get_mpfr(value, x, MPFR_RNDZ);
    return to_odd(value, inexact != 0);
}

static bool is_decided(const arb_t ball, hlo_element element, slong precision)
{
    if (!arb_is_finite(ball))
        return false;
    arf_t low, high;
    arf_init(low);
    arf_init(high);
    arb_get_interval_arf(low, high, ball, precision);
    const long double from = from_arf(low), to = from_arf(high);
    arf_clear(low);
    arf_clear(high);
    return fabsl(to - from) <= 0x1p-61L * fabsl(to) &&
           round_to_element(element, from) == round_to_element(element, to);
}

static long double from_arb(const function *f, hlo_element element, operands in)
{
    arb_t ball;
    arb_init(ball);
    for (slong precision = FIRST_PRECISION; precision <= LAST_PRECISION; precision *= 2) {
        f->ball(ball, in, precision);
        if (is_decided(ball, element, precision)) {
            const long double value = from_arf(arb_midref(ball));
            arb_clear(ball);
            return value;
        }
    }
    fprintf(stderr, "Arb cannot decide %s(%a, %a)\n", f->name, in.x, in.y);
    abort();
}

long double oracle(const function *f, hlo_element element, operands in)
{
    double value;
    if (!f->ball)
        return from_mpfr(f, in);
    if (f->special(in, &value))
        return isnan(value) ? NAN : value;
    return from_arb(f, element, in);
}

uint64_t round_to_element(hlo_element element, long double value)
{
    double near = (double)value;
    if (element != HLO_F64 && !isnan(near) && near != value &&
        hlo_load_bits(HLO_F64, &near) % 2 == 0)
        near = nexttoward(near, value);
    return hlo_float_encode(&hlo_elements[element].format, near);
}

long double ulp_at(hlo_element element, long double value)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    const int least = 1 - format->bias;
    const int exponent = value == 0 || ilogbl(value) < least ? least : ilogbl(value);
    return ldexpl(1, exponent - format->mantissa_bits);
}
