/* Ziv's strategy. */
#include "kernels/math/approximation.h"

#include <float.h>

enum { FIRST_BITS = 80, TIE_BITS = DBL_MANT_DIG + 1 };

int hlo_round_approximation(mpfr_ptr out, hlo_approximation_fn *approximate, mpfr_srcptr x,
                            mpfr_srcptr y, mpfr_rnd_t rounding)
{
    mpfr_t value;
    mpfr_init2(value, FIRST_BITS);
    for (long bits = FIRST_BITS; bits <= HLO_LAST_BITS; bits *= 2) {
        mpfr_set_prec(value, bits + HLO_GUARD_BITS);
        const long correct = approximate(value, x, y, bits);
        if (correct > mpfr_get_prec(out) &&
            mpfr_can_round(value, correct, MPFR_RNDN, MPFR_RNDZ, TIE_BITS))
            break;
    }
    mpfr_set(out, value, rounding);
    mpfr_clear(value);
    return 1;
}
