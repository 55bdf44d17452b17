/* One block of a contraction's result, as a worker computes it on the matrix kernels. */
#ifndef HLO_OPS_LINEAR_BLOCK_H
#define HLO_OPS_LINEAR_BLOCK_H

#include <stdalign.h>

#include "kernels/matmul/blas.h"
#include "ops/linear/contraction.h"

/* A tile of packed columns stays in the first-level cache, and the rest in the second. */
enum {
    HLO_BLOCK_DEPTH = HLO_PANEL_DEPTH,
    HLO_BLOCK_ROWS = 192,
    HLO_BLOCK_COLUMNS = 384,
    HLO_MOST_ROW_STRIPS = 64, /* the bits of a mask of doubts */
};

/* The kernels' rows may be the contraction's columns: `party` says whose lines these are. */
typedef struct {
    hlo_party party;
    const char *source;
    int count;
    int64_t offsets[HLO_BLOCK_COLUMNS], result_offsets[HLO_BLOCK_COLUMNS];
    int64_t depth_offsets[HLO_BLOCK_DEPTH];
    alignas(64) double norms[HLO_BLOCK_COLUMNS];
    alignas(64) double grains[HLO_BLOCK_COLUMNS];
} hlo_block_lines;

typedef struct {
    const hlo_contraction *contraction;
    const hlo_matmul_kernels *kernels;
    const hlo_matmul_routines *routines;
    const hlo_blas *blas; /* if dgemm is to multiply the panels */
    bool to_odd;
    char *result;
    hlo_block_lines rows, columns;
} hlo_product_block;

/* Rounds and stores the f64 sums of `count` columns from `first` on. The norms must be complete. */
void hlo_round_columns(hlo_product_block *block, hlo_sums sums, int first, int count);

/* Bounds the error of a sum in which no term meets more additions than these, relative to the sum
 * of the terms' magnitudes. It allows for the rounding of the norms and of the test itself. */
static inline double hlo_error_ratio(int64_t additions)
{
    return ((double)additions + 2) * 0x1.01p-53;
}

/* The sum of the products of two lines of finite f32, without error, as f32. */
float hlo_exact_product(const hlo_contraction *contraction, const float *const lines[2],
                        bool to_odd);
float hlo_round_to_f32(double value, bool to_odd);

#endif
