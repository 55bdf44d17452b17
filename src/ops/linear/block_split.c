/* The first pass over a block of f64 results. kernels/matmul/split_sums.h has the method. */
#include <math.h>

#include "ops/linear/block.h"

/* The panels of some lines. The leads of rows replace the whole. */
typedef struct {
    hlo_panel whole, leads, rests;
} parts;

static hlo_line_facts facts_from(const hlo_block_lines *lines, int first)
{
    return (hlo_line_facts){.norms = lines->norms + first, .rests = lines->rests + first};
}

static void split_lines(const hlo_product_block *block, const hlo_block_lines *lines, int first,
                        bool keeps_whole, parts *out)
{
    hlo_pack_lines(block, lines, first, &out->whole);
    const int lanes = block->plan.routines->lanes;
    const int size = ((out->whole.line_count + lanes - 1) & -lanes) * out->whole.depth;
    out->leads = out->rests = out->whole;
    out->rests.data = (double *)out->whole.data + size;
    if (keeps_whole)
        out->leads.data = (double *)out->rests.data + size;
    /* Besides the additions of its panel, a low term is rounded as a product, and three times for
     * each panel. */
    const int64_t panels = hlo_divide_up(block->plan.contraction->depth.count, HLO_BLOCK_DEPTH);
    block->plan.contraction->kernels->split(&out->whole, out->leads.data, out->rests.data,
                                            (double)(1 + 3 * panels), facts_from(lines, first));
}

static void take_roots(hlo_line_facts squares, int count)
{
    for (int i = 0; i < count; i++) {
        squares.norms[i] = sqrt(squares.norms[i]);
        squares.rests[i] = sqrt(squares.rests[i]);
    }
}

static void round_tile(hlo_product_block *block, hlo_sums highs, const double *lows, int first,
                       int count)
{
    const hlo_contraction *contraction = block->plan.contraction;
    const int64_t depth = contraction->depth.count;
    const hlo_target target = {block->result,
                               {block->rows.result_offsets, block->rows.count},
                               {block->columns.result_offsets + first, count}};
    /* The excess covers the terms of second order, and the rounding of the norms. */
    const hlo_rounding rounding = {facts_from(&block->rows, 0), facts_from(&block->columns, first),
                                   0x1.01p-53, block->plan.to_odd};
    take_roots(rounding.columns, count);
    block->doubt_count +=
        contraction->kernels->round_split(&target, highs, lows, &rounding, depth,
                                          block->doubts + first / block->plan.routines->lanes);
}

static hlo_runs tile_at(const hlo_product_block *block, const void *sums, bool is_wanted)
{
    static const int64_t one_run[] = {0};
    return (hlo_runs){(uintptr_t)sums,
                      {one_run, is_wanted},
                      1,
                      block->rows.count * block->plan.tile_columns * (int)sizeof(double)};
}

void hlo_multiply_split_block(hlo_product_block *block)
{
    const hlo_block_plan *plan = &block->plan;
    const int step = plan->tile_columns;
    parts rows = {.whole = {.data = block->row_panel, .line_count = block->rows.count}};
    parts columns = {.whole.data = block->column_panel};
    const bool is_large = hlo_is_large_operand(plan->contraction, block->columns.party);
    int depth;
    for (int64_t k = 0; (depth = hlo_enter_depth(block, k)); k += depth) {
        const bool is_last = k + depth == plan->contraction->depth.count;
        rows.whole.depth = columns.whole.depth = depth;
        split_lines(block, &block->rows, 0, false, &rows);
        if (is_last)
            take_roots(facts_from(&block->rows, 0), block->rows.count);
        for (int first = 0; first < block->columns.count; first += step) {
            const int count = columns.whole.line_count =
                (int)hlo_lesser(step, block->columns.count - first);
            split_lines(block, &block->columns, first, true, &columns);
            /* A tile's sums need their own place only while more of the depth is to come. */
            const int64_t place = k || !is_last ? hlo_sums_offset(plan, first) : 0;
            const hlo_sums highs = {(double *)block->sums + place, step};
            const hlo_sums lows = {block->extra_sums + place, step};
            /* Each product fetches what a later step needs. */
            columns.leads.ahead = tile_at(block, lows.data, k > 0);
            columns.rests.ahead = tile_at(block, highs.data, k > 0);
            columns.whole.ahead =
                is_large ? hlo_look_ahead(block, first, &columns.whole) : (hlo_runs){0};
            plan->routines->multiply(k ? (hlo_sums){block->lead_sums, step} : highs, &rows.leads,
                                     &columns.leads, false);
            plan->routines->multiply(lows, &rows.leads, &columns.rests, k > 0);
            plan->routines->multiply(lows, &rows.rests, &columns.whole, true);
            if (k)
                plan->contraction->kernels->add_leads(highs, lows.data, block->lead_sums,
                                                      block->rows.count, count);
            if (is_last)
                round_tile(block, highs, lows.data, first, count);
        }
    }
}
