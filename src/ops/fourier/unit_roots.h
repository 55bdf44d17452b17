/* The roots of unity, from arithmetic alone, so that no library's sine decides their bits. */
#ifndef HLO_OPS_FOURIER_UNIT_ROOTS_H
#define HLO_OPS_FOURIER_UNIT_ROOTS_H

#include "kernels/fourier/fourier.h"

/* Gives exp(-2 pi i k / order) for each k below `order`. Each part is the rounding of a value whose
 * error is about order * 2^-104, and those on the axes are exact. */
void hlo_unit_roots(int64_t order, hlo_root *out_roots);

#endif
