/* The slow path of the special functions that MPFR lacks, in the form that hlo_exact_fn takes.
 *
 * The kernels settle poles, limits and operands outside the domain, so these never see one. The
 * time is bounded for all others. But for lgamma, they round as hlo_round_approximation does. */
#ifndef HLO_KERNELS_SPECIAL_SPECIAL_EXACT_H
#define HLO_KERNELS_SPECIAL_SPECIAL_EXACT_H

#include <mpfr.h>

int hlo_exact_bessel_i1e(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding);
int hlo_exact_erf_inv(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding);
int hlo_exact_lgamma(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding);
int hlo_exact_polygamma(mpfr_ptr out, mpfr_srcptr n, mpfr_srcptr x, mpfr_rnd_t rounding);
int hlo_exact_zeta(mpfr_ptr out, mpfr_srcptr s, mpfr_srcptr q, mpfr_rnd_t rounding);

#endif
