/* The kernels of float sums, one set per instruction set. Each adds in an order of its own, and
 * gives what is needed to prove how the exact sum rounds. */
#ifndef HLO_KERNELS_REDUCE_SUMS_H
#define HLO_KERNELS_REDUCE_SUMS_H

#include "kernels/reduce/fold.h"

/* An array of the sums of long_sum.h is three planes of doubles: high, low and lost. They lie an
 * odd number of cache lines apart. */
enum {
    HLO_MOST_SUMS = 2048,
    HLO_SUM_PLANE = HLO_MOST_SUMS + HLO_KERNEL_PADDING + 8,
    HLO_SUM_PLANES = 3,
};

/* The bits of the magnitudes of f32 terms: the greatest, and the least of them less one, which
 * leaves out zeros. Each vector lane has its own. */
enum { HLO_RANGE_LANES = 16 };
struct hlo_term_range {
    uint32_t most[HLO_RANGE_LANES], least[HLO_RANGE_LANES];
};

/* The most additions, but for those of zeros, that a term meets in one call of `add_plainly`. A row
 * is contiguous, and has a width of 1 and no trail. */
static inline int64_t hlo_plain_sum_depth(int64_t length, bool is_a_row)
{
    return !is_a_row || length < 12 ? length : length / 8 + 10;
}

typedef struct {
    /* None of these three takes fresh totals. The first adds f32 terms to f64 totals, and widens
     * args->range, by the trail too if there is one. The totals and the trail of the others are
     * long sums. */
    hlo_fold_fn *add_plainly, *add_f32, *add_f64;
    /* Adds plain totals, whose errors are within `bound`, and sets them to -0. */
    void (*absorb)(double *sums, double *totals, double bound, size_t count);
    /* Adds long sums whose planes lie `count` apart. */
    void (*join)(double *sums, const double *others, size_t count);
    /* Gives two values for each sum, between which it rounds, and returns whether they are equal in
     * every pair. Sums of f32 are rounded to odd. Those of f64 are rounded to nearest, and lie
     * between the infinities unless they are finite. */
    bool (*enclose)(double *out_lows, double *out_highs, const double *sums, size_t count,
                    bool is_f64);
} hlo_sum_kernels;

const hlo_sum_kernels *hlo_sum_kernels_for(hlo_isa isa);

#endif
