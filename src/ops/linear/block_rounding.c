/* Correct rounding of a block's sums. Each step takes only what the one before left in doubt:
 * the bound from the norms, the grains that prove a sum exact, long sums, and the exact sum. */
#include <math.h>
#include <string.h>

#include "numeric/exact_sum.h"
#include "ops/linear/block.h"

float hlo_round_to_f32(double value, bool to_odd)
{
    float nearest = isnan(value) ? NAN : (float)value;
    if (to_odd && islessgreater(nearest, value)) {
        uint32_t bits;
        memcpy(&bits, &nearest, sizeof bits);
        bits = (bits - (fabsf(nearest) > fabs(value))) | 1;
        memcpy(&nearest, &bits, sizeof bits);
    }
    return nearest;
}

/* For a loop over the depth that has reached `first`. */
static bool goes_on(const hlo_contraction *contraction, int64_t first)
{
    return first < contraction->depth.count &&
           !hlo_should_stop(contraction->pool, first / HLO_BLOCK_DEPTH + 1);
}

float hlo_exact_product(const hlo_contraction *contraction, const float *const lines[2],
                        bool to_odd)
{
    const hlo_axes *depth = &contraction->depth;
    hlo_exact_sum sum = {0};
    int64_t offsets[2][HLO_BLOCK_DEPTH];
    for (int64_t first = 0; goes_on(contraction, first); first += HLO_BLOCK_DEPTH) {
        const int count = (int)hlo_lesser(HLO_BLOCK_DEPTH, depth->count - first);
        hlo_axes_offsets(depth, HLO_LHS, first, count, offsets[HLO_LHS]);
        hlo_axes_offsets(depth, HLO_RHS, first, count, offsets[HLO_RHS]);
        for (int k = 0; k < count; k++)
            hlo_exact_sum_add(&sum, (double)lines[HLO_LHS][offsets[HLO_LHS][k]] *
                                        lines[HLO_RHS][offsets[HLO_RHS][k]]);
    }
    return hlo_round_to_f32(hlo_exact_sum_round_to_odd(&sum), to_odd);
}

typedef struct {
    hlo_panel panel;
    alignas(64) double data[HLO_BLOCK_DEPTH * HLO_MOST_WIDE_LANES];
} strip;

/* Packs part of one strip again, since the block keeps only the last part of its depth. */
static void repack(const hlo_product_block *block, const hlo_block_lines *lines, int line,
                   int64_t first, strip *out_strip)
{
    const hlo_axes *depth = &block->contraction->depth;
    const int lanes = block->routines->lanes;
    out_strip->panel = (hlo_panel){.data = out_strip->data,
                                   .line_count = (int)hlo_lesser(lanes, lines->count - line),
                                   .depth = (int)hlo_lesser(HLO_BLOCK_DEPTH, depth->count - first),
                                   .depth_step = lanes};
    int64_t offsets[HLO_BLOCK_DEPTH];
    hlo_axes_offsets(depth, lines->party, first, out_strip->panel.depth, offsets);
    block->routines->pack(&out_strip->panel, lines->source, lines->offsets + line, offsets);
}

static void find_grains(const hlo_product_block *block, hlo_block_lines *lines, int line)
{
    if (lines->grains[line] != 0)
        return;
    for (int i = 0; i < block->routines->lanes; i++)
        lines->grains[line + i] = INFINITY;
    strip packed;
    for (int64_t first = 0; goes_on(block->contraction, first); first += HLO_BLOCK_DEPTH) {
        repack(block, lines, line, first, &packed);
        block->kernels->lower_grains(lines->grains + line, &packed.panel);
    }
}

/* A rectangle of the block. */
typedef struct {
    int row, column;
    hlo_target target;
    hlo_rounding rounding;
} part;

static part part_of(hlo_product_block *block, int row, int row_count, int column, int column_count)
{
    hlo_block_lines *rows = &block->rows, *columns = &block->columns;
    const int64_t depth = block->contraction->depth.count;
    /* Our kernel sums each part of the depth apart; BLAS may chain them all. */
    const int64_t additions =
        block->blas ? depth : hlo_lesser(depth, HLO_BLOCK_DEPTH) + depth / HLO_BLOCK_DEPTH;
    return (part){row,
                  column,
                  {block->result,
                   {rows->result_offsets + row, (int)hlo_lesser(row_count, rows->count - row)},
                   {columns->result_offsets + column,
                    (int)hlo_lesser(column_count, columns->count - column)}},
                  {{rows->norms + row, rows->grains + row},
                   {columns->norms + column, columns->grains + column},
                   hlo_error_ratio(additions),
                   block->to_odd}};
}

static void sum_exactly(const hlo_product_block *block, int row, int column)
{
    const hlo_block_lines *rows = &block->rows, *columns = &block->columns;
    const float *lines[2];
    lines[rows->party] = (const float *)rows->source + rows->offsets[row];
    lines[columns->party] = (const float *)columns->source + columns->offsets[column];
    ((float *)block->result)[rows->result_offsets[row] + columns->result_offsets[column]] =
        hlo_exact_product(block->contraction, lines, block->to_odd);
}

static void sum_long(const hlo_product_block *block, part *square)
{
    const int64_t depth = block->contraction->depth.count;
    square->rounding.error_ratio = hlo_error_ratio(depth);
    hlo_long_sums sums;
    strip rows, columns;
    for (int64_t first = 0; goes_on(block->contraction, first); first += HLO_BLOCK_DEPTH) {
        repack(block, &block->rows, square->row, first, &rows);
        repack(block, &block->columns, square->column, first, &columns);
        block->kernels->multiply_long(&sums, &rows.panel, &columns.panel, &square->rounding,
                                      first > 0);
    }
    if (hlo_should_stop(block->contraction->pool, 0))
        return;
    const int lanes = block->routines->lanes;
    for (uint64_t doubts = block->kernels->round_long(&square->target, &sums, &square->rounding);
         doubts; doubts &= doubts - 1)
        sum_exactly(block, square->row + __builtin_ctzll(doubts) / lanes,
                    square->column + __builtin_ctzll(doubts) % lanes);
}

/* Settles one strip of rows by one of columns. */
static void settle(hlo_product_block *block, hlo_sums sums, int row, int column)
{
    const int lanes = block->routines->lanes;
    part square = part_of(block, row, lanes, column, lanes);
    find_grains(block, &block->rows, row);
    find_grains(block, &block->columns, column);
    uint64_t doubts;
    if (!block->kernels->round(&square.target, sums, &square.rounding, &doubts))
        sum_long(block, &square);
}

void hlo_round_columns(hlo_product_block *block, hlo_sums sums, int first, int count)
{
    const part all = part_of(block, 0, block->rows.count, first, count);
    uint64_t doubts[HLO_BLOCK_COLUMNS / 2];
    if (block->kernels->round(&all.target, sums, &all.rounding, doubts))
        return;
    const int lanes = block->routines->lanes;
    for (int column = 0; column < count; column += lanes) {
        for (uint64_t left = doubts[column / lanes]; left; left &= left - 1) {
            const int row = __builtin_ctzll(left) * lanes;
            double *square = (double *)sums.data + (int64_t)row * sums.row_step + column;
            settle(block, (hlo_sums){square, sums.row_step}, row, first + column);
        }
    }
}
