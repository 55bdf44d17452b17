/* Evaluates one element in ball arithmetic or with MPFR, and rounds it once. */
#include "kernels/math/slow_path.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "kernels/mpfr_state.h"

/* A value rounded to odd with two spare bits rounds again as if for the first time. */
enum { WORKING_BITS = 64 };

/* Takes a value that was rounded toward zero and is inexact. */
static void make_odd(mpfr_ptr value)
{
    if (mpfr_min_prec(value) == WORKING_BITS || !mpfr_number_p(value))
        return;
    if (mpfr_signbit(value))
        mpfr_nextbelow(value);
    else
        mpfr_nextabove(value);
}

static float round_to_odd_f32(mpfr_srcptr value)
{
    float rounded = mpfr_get_flt(value, MPFR_RNDZ);
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits |= mpfr_cmp_d(value, rounded) != 0;
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

static double round_for(hlo_element element, mpfr_srcptr value)
{
    if (mpfr_nan_p(value))
        return NAN;
    if (element == HLO_F64)
        return mpfr_get_d(value, MPFR_RNDN);
    return element == HLO_F32 ? mpfr_get_flt(value, MPFR_RNDN) : round_to_odd_f32(value);
}

static double evaluate(hlo_exact_fn exact, double x, double y, hlo_element element)
{
    MPFR_DECL_INIT(first, DBL_MANT_DIG);
    MPFR_DECL_INIT(second, DBL_MANT_DIG);
    MPFR_DECL_INIT(value, WORKING_BITS);
    mpfr_set_d(first, x, MPFR_RNDN);
    mpfr_set_d(second, y, MPFR_RNDN);
    const int inexact = exact.unary ? exact.unary(value, first, MPFR_RNDZ)
                                    : exact.binary(value, first, second, MPFR_RNDZ);
    if (inexact)
        make_odd(value);
    return round_for(element, value);
}

double hlo_slow_evaluate(hlo_exact_fn exact, double x, double y, const hlo_kernel_args *args)
{
    const hlo_mpfr_state host = hlo_mpfr_enter();
    const double result = evaluate(exact, x, y, args->element);
    hlo_mpfr_leave(host);
    if (args->slow_count)
        ++*args->slow_count;
    return result;
}

double hlo_slow_evaluate_f64(hlo_enclosure_fn enclosure, hlo_exact_fn exact, double x, double y,
                             const hlo_kernel_args *args)
{
    const hlo_ball ball = enclosure.unary    ? enclosure.unary(x)
                          : enclosure.binary ? enclosure.binary(x, y)
                                             : BALL_UNKNOWN;
    double result;
    if (!hlo_ball_round(ball, &result))
        return hlo_slow_evaluate(exact, x, y, args);
    if (args->slow_count)
        ++*args->slow_count;
    return result;
}
