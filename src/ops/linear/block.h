/* One block of a contraction's result, as a worker computes it on the matrix kernels. */
#ifndef HLO_OPS_LINEAR_BLOCK_H
#define HLO_OPS_LINEAR_BLOCK_H

#include "kernels/matmul/blas.h"
#include "ops/linear/inner_product.h"
#include "ops/linear/packed_columns.h"

/* A tile of packed columns stays in the first-level cache, and the rest in the second. */
enum {
    HLO_BLOCK_DEPTH = HLO_PANEL_DEPTH,
    HLO_BLOCK_ROWS = 192,
    HLO_MOST_BLOCK_ROWS = 384, /* of split sums, whose columns cost more to prepare */
    HLO_BLOCK_COLUMNS = 384,
    HLO_MOST_ROW_STRIPS = 64,    /* the bits of a mask of doubts */
    HLO_STREAMED_COLUMNS = 3072, /* that lie side by side */
    HLO_STREAMED_DEPTH = 4096,   /* of contiguous columns, at a time */
};

/* How the columns reach the kernels. */
typedef enum { HLO_PACKED, HLO_STREAMED_ALONG, HLO_STREAMED_ACROSS } hlo_column_path;

/* The kernels' rows may be the contraction's columns: `party` says whose lines these are. */
typedef struct {
    hlo_party party;
    const char *source;
    int64_t first;
    int count;
    int64_t *offsets, *result_offsets;
    double *norms, *grains, *rests;
    int64_t depth_offsets[HLO_BLOCK_DEPTH];
} hlo_block_lines;

/* What all the blocks of a contraction have in common. */
typedef struct {
    const hlo_contraction *contraction;
    const hlo_matmul_routines *routines;
    const hlo_blas *blas; /* if dgemm is to multiply the panels */
    hlo_column_path path;
    hlo_packed_columns packed;
    bool to_odd;
    /* The sums lie tile after tile, each with this many rows and columns. */
    int tile_rows, tile_columns;
} hlo_block_plan;

typedef struct {
    hlo_block_plan plan;
    char *result;
    hlo_block_lines rows, columns;
    char *row_panel, *column_panel, *sums;
    double *extra_sums; /* for second passes, or the low parts of split sums */
    size_t sums_bytes;  /* of each of the two, if results can be in doubt */
    double *lead_sums;  /* of one tile of split sums */

    double error_ratio; /* of the sums */
    int doubt_count;
    uint64_t *doubts; /* as the kernel `round` gives them */
} hlo_product_block;

static inline bool hlo_sums_are_short(const hlo_block_plan *plan)
{
    return plan->routines == &plan->contraction->kernels->of[HLO_MATMUL_SHORT];
}

static inline bool hlo_sums_are_split(const hlo_block_plan *plan)
{
    return plan->routines == &plan->contraction->kernels->of[HLO_MATMUL_SPLIT];
}

/* For weighted norms. The excess covers the terms of second order, the f32 sums in the norms, and
 * all that is done in f64. */
#define HLO_SHORT_ERROR_RATIO 0x1.01p-24

/* Of f64 sums in which each part of the depth is summed apart. */
static inline double hlo_panel_error_ratio(int64_t depth)
{
    return hlo_error_ratio(hlo_lesser(depth, HLO_BLOCK_DEPTH) + depth / HLO_BLOCK_DEPTH);
}

/* In elements, to the sums of a column's first row. */
static inline int64_t hlo_sums_offset(const hlo_block_plan *plan, int column)
{
    const int within = column % plan->tile_columns;
    return (int64_t)(column - within) * plan->tile_rows + within;
}

/* Moves to the part of the depth that starts at `first`, and returns its size: 0 at the end, and
 * after an interrupt. */
int hlo_enter_depth(hlo_product_block *block, int64_t first);
/* Packs that part of the panel's lines, from `first` on. */
void hlo_pack_lines(const hlo_product_block *block, const hlo_block_lines *lines, int first,
                    hlo_panel *panel);

/* Where the columns lie that will be packed after those from `first` on, if that is in one of the
 * two usual ways. A wrong guess costs only time. */
hlo_runs hlo_look_ahead(const hlo_product_block *block, int first, const hlo_panel *panel);

/* Each gives all the results of a block, though perhaps as HLO_IN_DOUBT. */
void hlo_multiply_block(hlo_product_block *block);
void hlo_multiply_split_block(hlo_product_block *block);
void hlo_stream_block(hlo_product_block *block);

/* Rounds and stores the f64 sums of `count` columns from `first` on, and returns how many are in
 * doubt. The norms must be complete. */
int hlo_round_columns(hlo_product_block *block, hlo_sums sums, int first, int count);
/* Gives the results that are in doubt. Their tiles of sums must be in their places. */
void hlo_settle_doubts(hlo_product_block *block);
/* Its last step, which overwrites the sums. */
void hlo_settle_one_by_one(hlo_product_block *block);
/* Whether the norms are far above the terms' magnitudes, as in sparse and triangular matrices, in
 * most of a few results in doubt. */
bool hlo_norms_are_loose(const hlo_product_block *block);

/* Packing every line again costs about as much as a quarter as many single results. */
static inline bool hlo_has_many_doubts(const hlo_product_block *block)
{
    return 4 * block->doubt_count > block->rows.count + block->columns.count;
}

#endif
