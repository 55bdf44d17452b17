/* The kernels of Fourier transforms, one set per instruction set.
 *
 * They transform several lines at once, which lie side by side: row i of a block holds element i
 * of each line. Every lane does the same f64 arithmetic, without fused multiply-add, so a line's
 * bits depend neither on the instruction set nor on the block's width. */
#ifndef HLO_KERNELS_FOURIER_H
#define HLO_KERNELS_FOURIER_H

#include "kernels/kernels.h"

enum {
    HLO_FOURIER_PADDING = 8, /* doubles past the end of a plane that a kernel may read and write */
    HLO_LARGEST_RADIX = 61,
};

typedef struct {
    double re, im;
} hlo_root;

/* Element i of line j is at [i * width + j]. No kernel works in place. */
typedef struct {
    double *re, *im;
} hlo_planes;

/* Lines in a tensor. Steps count real numbers, and an imaginary part follows its real part. */
typedef struct {
    void *data;
    bool is_f64;
    bool is_complex;
    int64_t line_step, element_step;
    int64_t length;
} hlo_fourier_lines;

/* One pass of Stockham's algorithm over lines of length radix * groups * done. */
typedef struct {
    int radix; /* 2, 4, or an odd prime */
    int64_t groups, done;
    const hlo_root *roots; /* exp(-2 pi i k / length) is roots[k * root_step] */
    int64_t root_step;
} hlo_fourier_pass;

typedef struct {
    int lanes;
    /* Gives exp(-2 pi i k / order) for each k below `order`. Each part is the rounding of a value
     * whose error is about order * 2^-104, and those on the axes are exact. */
    void (*unit_roots)(int64_t order, hlo_root *out_roots);
    void (*load)(hlo_planes to, const hlo_fourier_lines *from, int width);
    /* Divides, rounds, and makes each NaN the positive quiet one. */
    void (*store)(const hlo_fourier_lines *to, hlo_planes from, int width, double divisor);
    void (*pass)(hlo_planes to, hlo_planes from, int width, const hlo_fourier_pass *pass);
    /* Multiplies row i by factors[i]. */
    void (*scale)(hlo_planes to, hlo_planes from, int width, const hlo_root *factors, int64_t rows);
    /* Between the transform of `half` pairs of reals, read as complex numbers, and rows 0 to `half`
     * of the reals' own. `roots` are of order 2 * half. The way back doubles the values. */
    void (*unpair)(hlo_planes to, hlo_planes from, int width, const hlo_root *roots, int64_t half);
    void (*pair)(hlo_planes to, hlo_planes from, int width, const hlo_root *roots, int64_t half);
} hlo_fourier_kernels;

const hlo_fourier_kernels *hlo_fourier_kernels_for(hlo_isa isa);

#endif
