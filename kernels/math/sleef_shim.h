/* SLEEF's f64 functions under one name for every instruction set. Only its cinz variants, which
 * use no FMA, give the same bits everywhere; the bits of their NaNs still vary. */
#ifndef HLO_KERNELS_MATH_SLEEF_SHIM_H
#define HLO_KERNELS_MATH_SLEEF_SHIM_H

#include <sleef.h>

#include "kernels/simd.h"

V_INLINE vf64 sleef_cbrt(vf64 x)
{
#if defined(HLO_AVX512)
    return Sleef_cinz_cbrtd8_u10avx512fnofma(x);
#elif defined(HLO_AVX2)
    return Sleef_cinz_cbrtd4_u10avx(x);
#elif defined(HLO_NEON)
    return Sleef_cinz_cbrtd2_u10advsimdnofma(x);
#else
    return (vf64){Sleef_cinz_cbrtd1_u10purec(x[0]), Sleef_cinz_cbrtd1_u10purec(x[1])};
#endif
}

#endif
