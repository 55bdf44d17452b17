/* The slow path of a function that MPFR lacks: an approximation, repeated with more bits until its
 * rounding is certain. */
#ifndef HLO_KERNELS_MATH_APPROXIMATION_H
#define HLO_KERNELS_MATH_APPROXIMATION_H

#include <mpfr.h>

enum {
    /* The search ends here, so that its time is bounded. Results come that near to a tie only by
     * their form, when a first term is the tie and the others are tiny. The nearest such is
     * zeta(1075, 2), whose second term is 2^-629 of its first. */
    HLO_LAST_BITS = 1280,
    HLO_GUARD_BITS = 32,
};

/* Sets `out`, which has guard bits, aiming at `bits` correct ones. Returns how many are. */
typedef long hlo_approximation_fn(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, long bits);

/* Works as hlo_exact_fn asks, for a result that is never exact. That is not rounded exactly at 64
 * bits: it is within 2^-62, and on the true value's side of every tie between two f64, and so of
 * those of the narrower types. */
int hlo_round_approximation(mpfr_ptr out, hlo_approximation_fn *approximate, mpfr_srcptr x,
                            mpfr_srcptr y, mpfr_rnd_t rounding);

#endif
