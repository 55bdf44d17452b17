/* Correct rounding of a block's sums. The norms prove nearly all results of ordinary data. While
 * many are left in doubt, second passes over the block gather more evidence: the terms' magnitudes,
 * the grains that prove a sum exact, and long sums. The last few are computed one by one. */
#include <math.h>

#include "ops/linear/block.h"

/* Some columns of the block, with all of its rows. */
typedef struct {
    hlo_target target;
    hlo_rounding rounding;
    uint64_t *doubts;
} tile;

static tile tile_of(hlo_product_block *block, int first, int count, double error_ratio)
{
    hlo_block_lines *rows = &block->rows, *columns = &block->columns;
    return (tile){{block->result,
                   {rows->result_offsets, rows->count},
                   {columns->result_offsets + first, count}},
                  {{rows->norms, rows->grains, NULL},
                   {columns->norms + first, columns->grains + first, NULL},
                   error_ratio,
                   block->plan.to_odd},
                  block->doubts +
                      (first >> __builtin_ctz((unsigned)hlo_wide_lanes(block->plan.contraction)))};
}

int hlo_round_columns(hlo_product_block *block, hlo_sums sums, int first, int count)
{
    const tile all = tile_of(block, first, count, block->error_ratio);
    const int doubts = block->plan.routines->round(&all.target, sums, &all.rounding, all.doubts);
    block->doubt_count += doubts;
    return doubts;
}

/* Moves `first` on to columns that have a doubt, and returns how many to take together, or 0. */
static int next_doubted_columns(const hlo_product_block *block, int *first)
{
    const int lanes = block->plan.routines->lanes, width = block->plan.tile_columns;
    while (*first < block->columns.count && !block->doubts[*first / lanes])
        *first += lanes;
    if (*first >= block->columns.count)
        return 0;
    return (int)hlo_lesser(hlo_lesser(HLO_TILE_STRIPS * lanes, width - *first % width),
                           block->columns.count - *first);
}

static hlo_sums sums_at(const hlo_product_block *block, void *all, int column)
{
    return (hlo_sums){(double *)all + hlo_sums_offset(&block->plan, column),
                      block->plan.tile_columns};
}

static void prepare_panel(const hlo_product_block *block, hlo_evidence evidence,
                          hlo_block_lines *lines, int first, hlo_panel *panel, bool adds)
{
    const hlo_matmul_kernels *kernels = block->plan.contraction->kernels;
    hlo_pack_lines(block, lines, first, panel);
    if (evidence == HLO_BY_MAGNITUDES)
        kernels->drop_signs(panel);
    if (evidence != HLO_BY_GRAINS)
        return;
    for (int i = 0; !adds && i < panel->line_count; i++)
        lines->grains[first + i] = INFINITY;
    kernels->lower_grains(lines->grains + first, panel);
}

static void gather_evidence(hlo_product_block *block, hlo_evidence evidence)
{
    hlo_panel rows = {.data = block->row_panel, .line_count = block->rows.count};
    hlo_panel columns = {.data = block->column_panel};
    for (int64_t k = 0; (rows.depth = columns.depth = hlo_enter_depth(block, k)); k += rows.depth) {
        prepare_panel(block, evidence, &block->rows, 0, &rows, k > 0);
        for (int first = 0; (columns.line_count = next_doubted_columns(block, &first));
             first += columns.line_count) {
            prepare_panel(block, evidence, &block->columns, first, &columns, k > 0);
            const hlo_sums extra = sums_at(block, block->extra_sums, first);
            const tile own = tile_of(block, first, columns.line_count, 0);
            if (evidence == HLO_BY_MAGNITUDES)
                block->plan.routines->multiply(extra, &rows, &columns, k > 0);
            else if (evidence == HLO_BY_LONG_SUMS)
                block->plan.contraction->kernels->multiply_long(sums_at(block, block->sums, first),
                                                                extra.data, &rows, &columns,
                                                                &own.rounding, own.doubts, k > 0);
        }
    }
}

static void pass_again(hlo_product_block *block, hlo_evidence evidence)
{
    const hlo_contraction *contraction = block->plan.contraction;
    const int64_t depth = contraction->depth.count;
    gather_evidence(block, evidence);
    if (hlo_should_stop(contraction->pool, 1))
        return;
    const double error_ratio =
        evidence == HLO_BY_LONG_SUMS ? hlo_panel_error_ratio(depth) : block->error_ratio;
    block->doubt_count = 0;
    for (int first = 0, count; (count = next_doubted_columns(block, &first)); first += count) {
        const tile own = tile_of(block, first, count, error_ratio);
        block->doubt_count +=
            contraction->kernels->round_again(&own.target, sums_at(block, block->sums, first),
                                              sums_at(block, block->extra_sums, first).data,
                                              &own.rounding, evidence, depth, own.doubts);
    }
}

void hlo_settle_doubts(hlo_product_block *block)
{
    for (hlo_evidence evidence = 0; evidence <= HLO_BY_LONG_SUMS; evidence++) {
        if (hlo_should_stop(block->plan.contraction->pool, 1))
            return;
        if (hlo_has_many_doubts(block) &&
            (evidence != HLO_BY_MAGNITUDES || hlo_norms_are_loose(block)))
            pass_again(block, evidence);
    }
    hlo_settle_one_by_one(block);
}
