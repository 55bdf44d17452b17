/* The groups of real elementary kernels. In each, an `estimate_` function makes the f32 kernel, and
 * a `round_` function is the first pass of the f64 kernel. */
#ifndef HLO_KERNELS_ELEMENTARY_ELEMENTARY_H
#define HLO_KERNELS_ELEMENTARY_ELEMENTARY_H

#include "kernels/elementary/elementary_balls.h"
#include "kernels/families.h"
#include "kernels/math/dd_rounding.h"

/* Below this, x + x^3 / 3 rounds to x, and so do the odd functions that start with x. */
#define NEGLIGIBLE 0x1p-27

void HLO_ISA_NAME(hlo_add_real_exponentials)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_real_logarithms)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_real_powers)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_real_trigonometry)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_real_angles)(hlo_kernels *kernels);

static inline void add_real(hlo_kernels *kernels, hlo_kernel kernel, hlo_kernel_fn *f32,
                            hlo_kernel_fn *f64)
{
    kernels->map[kernel][HLO_COMPUTE_F32] = f32;
    kernels->map[kernel][HLO_COMPUTE_F64] = f64;
}

#endif
