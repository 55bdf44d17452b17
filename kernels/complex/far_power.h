/* Complex powers whose exponent is so large that log z needs more bits than double-double has. */
#ifndef HLO_KERNELS_COMPLEX_FAR_POWER_H
#define HLO_KERNELS_COMPLEX_FAR_POWER_H

#include "kernels/complex/finite.h"

/* z^w for finite operands, where z is not 0 and its imaginary part is not negative. Declines by
 * giving a NaN unless 40 bits decide the rounding of both parts. As a rule they do for f32, and for
 * f64 if the parts overflow or vanish. */
hlo_complex hlo_far_power(hlo_complex z, hlo_complex w, bool is_f32);

#endif
