/* The slow path: one element in ball arithmetic or through MPFR, for lanes that a vector kernel
 * leaves undecided. It is built once, not per instruction set. */
#ifndef HLO_KERNELS_MATH_SLOW_PATH_H
#define HLO_KERNELS_MATH_SLOW_PATH_H

#include <mpfr.h>

#include "kernels/kernels.h"
#include "kernels/math/ball.h"

/* A function in the manner of mpfr_exp or mpfr_pow; exactly one member is set. It is asked to
 * round toward zero at 64 bits, and returns zero only if the result is exact. It runs with MPFR's
 * widest exponent range; the host's range and flags are restored afterwards. */
typedef struct {
    int (*unary)(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding);
    int (*binary)(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding);
} hlo_exact_fn;

/* Gives a value of the compute type of args->element: the nearest for f32 and f64, and for a
 * narrower type the f32 rounded to odd, which rounds once more as the true value would.
 * A unary function ignores `y`. Adds one to args->slow_count. */
__attribute__((cold)) double hlo_slow_evaluate(hlo_exact_fn exact, double x, double y,
                                               const hlo_kernel_args *args);

/* A function in ball arithmetic, for finite operands inside its domain. At most one member is set.
 */
typedef struct {
    hlo_ball (*unary)(double x);
    hlo_ball (*binary)(double x, double y);
} hlo_enclosure_fn;

/* The same for f64, but tries the enclosure first, which is several times quicker than MPFR. */
double hlo_slow_evaluate_f64(hlo_enclosure_fn enclosure, hlo_exact_fn exact, double x, double y,
                             const hlo_kernel_args *args);

#endif
