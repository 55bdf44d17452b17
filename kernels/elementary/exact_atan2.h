/* The last step of atan2 in f64. */
#ifndef HLO_KERNELS_ELEMENTARY_EXACT_ATAN2_H
#define HLO_KERNELS_ELEMENTARY_EXACT_ATAN2_H

#include <mpfr.h>

/* As mpfr_atan2 rounding toward zero, and several times quicker on the hardest operands. */
int hlo_exact_atan2(mpfr_ptr out, mpfr_srcptr y, mpfr_srcptr x, mpfr_rnd_t rounding);

#endif
