/* With two operands to choose, angles come within 2^-155 of a tie, which a ball cannot tell. This
 * turns the point back by a guess g of its angle, as the ball does, but with more bits. What is
 * left has a slope d under 2^-48 g, and atan(d) is d - d^3 / 3 to 2^-230 g. */
#include "kernels/elementary/exact_atan2.h"

#include <math.h>

#define NEAREST MPFR_RNDN

/* The tangent's rounding moves the angle by as much as the last sum's does. */
enum { WORKING_BITS = 192, CORRECT_BITS = WORKING_BITS - 4, GUESS_BITS = 49 };

int hlo_exact_atan2(mpfr_ptr out, mpfr_srcptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(angle, WORKING_BITS);
    MPFR_DECL_INIT(slope, WORKING_BITS);
    MPFR_DECL_INIT(term, WORKING_BITS);
    mpfr_set_d(angle, atan2(mpfr_get_d(y, NEAREST), mpfr_get_d(x, NEAREST)), NEAREST);
    mpfr_tan(slope, angle, NEAREST);
    mpfr_fma(term, slope, y, x, NEAREST);
    mpfr_fms(slope, slope, x, y, NEAREST);
    mpfr_div(slope, slope, term, NEAREST); /* -d */
    if (!mpfr_regular_p(angle) || !mpfr_regular_p(slope) ||
        mpfr_get_exp(slope) > mpfr_get_exp(angle) - GUESS_BITS)
        return mpfr_atan2(out, y, x, rounding);

    mpfr_sqr(term, slope, NEAREST);
    mpfr_mul(term, term, slope, NEAREST);
    mpfr_div_ui(term, term, 3, NEAREST);
    mpfr_sub(term, term, slope, NEAREST);
    mpfr_add(angle, angle, term, NEAREST);
    if (!mpfr_can_round(angle, CORRECT_BITS, NEAREST, MPFR_RNDZ, mpfr_get_prec(out)))
        return mpfr_atan2(out, y, x, rounding);
    return mpfr_set(out, angle, rounding);
}
