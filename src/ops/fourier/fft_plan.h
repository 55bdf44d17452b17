/* One-dimensional Fourier transforms of any length, in O(n log n).
 *
 * A length whose prime factors are small runs as passes of Stockham's algorithm. Any other becomes
 * a convolution of such a length, by Bluestein's. The method depends on the length alone. */
#ifndef HLO_OPS_FOURIER_FFT_PLAN_H
#define HLO_OPS_FOURIER_FFT_PLAN_H

#include "exec/context.h"
#include "infer/fourier/fft_rules.h"
#include "kernels/fourier/fourier.h"

/* Threads may share a plan. */
typedef struct {
    const hlo_fourier_kernels *kernels;
    hlo_pool *pool;
    hlo_fft_type type;
    int64_t length;
    bool pairs;     /* an even number of reals is transformed as half as many complex numbers */
    int64_t points; /* of that complex transform */
    int64_t smooth_length; /* that the passes have: `points`, or that of the convolution */

    hlo_root *roots;                /* of order `length` */
    hlo_root *smooth_roots;         /* these three only for a convolution */
    hlo_root *chirp, *chirp_filter; /* exp(-pi i k^2 / points); its conjugate's transform, scaled */
} hlo_fft_plan;

/* `length` is at least 1. Release the plan after a failure too. */
hloref_error *hlo_fft_plan_init(const hloref_context *context, hlo_fft_type type, int64_t length,
                                hlo_fft_plan *out_plan);
void hlo_fft_plan_release(hlo_fft_plan *plan);

/* The number of doubles that a block of lines needs. It is a whole number of cache lines. */
size_t hlo_fft_scratch_count(const hlo_fft_plan *plan, int width);

/* Transforms `width` lines, at most the kernels' lanes, and divides the results. Real lines must be
 * contiguous. `to` may be `from`. */
void hlo_fft_lines(const hlo_fft_plan *plan, hlo_fourier_lines to, hlo_fourier_lines from,
                   int width, double divisor, double *scratch);

#endif
