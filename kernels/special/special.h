/* What the sources of this family share, for one instruction set. */
#ifndef HLO_KERNELS_SPECIAL_SPECIAL_H
#define HLO_KERNELS_SPECIAL_SPECIAL_H

#include "kernels/families.h"
#include "kernels/math/dd_rounding.h"

void HLO_ISA_NAME(hlo_add_bessel_kernels)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_erf_kernels)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_gamma_kernels)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_zeta_kernels)(hlo_kernels *kernels);

/* For polygamma. */
vm_estimate HLO_ISA_NAME(hlo_digamma_f32)(vf64 x);
vm_rounded HLO_ISA_NAME(hlo_digamma_f64)(vf64 x);
/* log(n!) for a whole n from 1 to 2^53. */
dd_estimate HLO_ISA_NAME(hlo_log_factorial)(vf64 n);

/* The poles of the gamma function, and -infinity. */
V_INLINE vi64 is_pole(vf64 x)
{
    return (x <= 0) & (x == v_rint_f64(x));
}

#endif
