/* 1 / (1 + exp(-x)) with MPFR. */
#include "kernels/elementary/exact_logistic.h"

#include "kernels/math/approximation.h"

static long approximate_logistic(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr unused, long bits)
{
    (void)unused;
    mpfr_neg(out, x, MPFR_RNDN);
    mpfr_exp(out, out, MPFR_RNDN);
    mpfr_add_ui(out, out, 1, MPFR_RNDN);
    mpfr_ui_div(out, 1, out, MPFR_RNDN);
    return bits;
}

int hlo_exact_logistic(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    if (mpfr_zero_p(x))
        return mpfr_set_d(out, 0.5, rounding);
    return hlo_round_approximation(out, approximate_logistic, x, NULL, rounding);
}
