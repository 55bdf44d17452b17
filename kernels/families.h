/* What the per-ISA sources export. Everything else in them is static, because the linker would
 * otherwise pick one instruction set's copy for all. */
#ifndef HLO_KERNELS_FAMILIES_H
#define HLO_KERNELS_FAMILIES_H

#include "kernels/kernels.h"

/* Only for templates, which are compiled once for each type or instruction set. A name that other
 * code uses is written out where it is defined, so that a search finds it. */
#define PASTE_NOW(first, second) first##second
#define PASTE(first, second) PASTE_NOW(first, second)
#define HLO_JOIN(name, suffix) PASTE(PASTE(name, _), suffix)
#define HLO_ISA_NAME(name) HLO_JOIN(name, HLO_ISA)

void HLO_ISA_NAME(hlo_add_kernels)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_basic_kernels)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_complex_kernels)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_elementary_kernels)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_fold_kernels)(hlo_kernels *kernels);
void HLO_ISA_NAME(hlo_add_special_kernels)(hlo_kernels *kernels);

#endif
