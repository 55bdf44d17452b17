/* The first pass over a block, which packs or streams its lines. */
#include <string.h>

#include "ops/linear/block.h"

/* The rows of a large matrix that are read at once. */
enum { STREAMED_GROUP = 8 };
enum { PAGE_BYTES = 4096 };

int hlo_enter_depth(hlo_product_block *block, int64_t first)
{
    const hlo_contraction *contraction = block->plan.contraction;
    const hlo_axes *depth = &contraction->depth;
    if (first >= depth->count ||
        (first && hlo_should_stop(contraction->pool, first / HLO_BLOCK_DEPTH - 1)))
        return 0;
    const int count = (int)hlo_lesser(HLO_BLOCK_DEPTH, depth->count - first);
    hlo_axes_offsets(depth, block->rows.party, first, count, block->rows.depth_offsets);
    hlo_axes_offsets(depth, block->columns.party, first, count, block->columns.depth_offsets);
    return count;
}

static void pack(const hlo_product_block *block, const hlo_block_lines *lines, int first,
                 hlo_panel *panel, bool is_for_blas)
{
    const hlo_matmul_routines *routines = block->plan.routines;
    const int lanes = routines->lanes;
    panel->strip_step = is_for_blas ? lanes : panel->depth * lanes;
    panel->depth_step = is_for_blas ? (panel->line_count + lanes - 1) & -lanes : lanes;
    routines->pack[block->plan.contraction->storage[lines->party]](
        panel, lines->source, lines->offsets + first, lines->depth_offsets);
}

void hlo_pack_lines(const hlo_product_block *block, const hlo_block_lines *lines, int first,
                    hlo_panel *panel)
{
    pack(block, lines, first, panel, false);
}

hlo_runs hlo_look_ahead(const hlo_product_block *block, int first, const hlo_panel *panel)
{
    const hlo_contraction *contraction = block->plan.contraction;
    const hlo_block_lines *lines = &block->columns;
    const int bytes = contraction->bytes[lines->party];
    const int64_t *depth = lines->depth_offsets;
    const int64_t depth_step = panel->depth > 1 ? depth[1] - depth[0] : 0;
    int64_t shift = 0;
    first += panel->line_count;
    if (first == lines->count) {
        first = 0;
        shift = depth_step * HLO_BLOCK_DEPTH;
    }
    const int count = (int)hlo_lesser(block->plan.tile_columns, lines->count - first);
    const int64_t *offsets = lines->offsets + first;
    const bool is_across = offsets[count - 1] - offsets[0] == count - 1;
    shift += is_across ? offsets[0] : depth[0];
    const hlo_offsets starts = is_across ? (hlo_offsets){depth, panel->depth}
                                         : (hlo_offsets){offsets, depth_step == 1 ? count : 0};
    return (hlo_runs){(uintptr_t)lines->source + (uintptr_t)shift * (uintptr_t)bytes, starts, bytes,
                      (is_across ? count : panel->depth) * bytes};
}

/* Points the panel at columns that are packed already, and at those that come next. */
static void take_packed(const hlo_product_block *block, int first, int64_t k, bool looks_ahead,
                        hlo_panel *panel)
{
    static const int64_t one_run[] = {0};
    const hlo_packed_columns *packed = &block->plan.packed;
    const hlo_block_lines *lines = &block->columns;
    const int64_t depth_left = block->plan.contraction->depth.count - k - panel->depth;
    panel->depth_step = packed->routines->lanes;
    panel->strip_step = panel->depth * panel->depth_step;
    panel->data = (void *)hlo_packed_panel(packed, lines->first + first, k, panel->depth);
    if (!depth_left && packed->routines->round)
        memcpy(panel->squares, packed->squares + lines->first + first,
               (size_t)hlo_divide_up(panel->line_count, panel->depth_step) *
                   (size_t)panel->depth_step * sizeof(double));
    if (!looks_ahead)
        return;
    const int next = first + panel->line_count;
    const char *ahead = next < lines->count || !depth_left
                            ? hlo_packed_panel(packed, lines->first + next, k, panel->depth)
                            : hlo_packed_panel(packed, lines->first, k + panel->depth,
                                               (int)hlo_lesser(HLO_BLOCK_DEPTH, depth_left));
    panel->ahead = (hlo_runs){(uintptr_t)ahead,
                              {one_run, 1},
                              1,
                              block->plan.tile_columns * panel->depth * packed->element_bytes};
}

static void multiply(const hlo_block_plan *plan, hlo_sums sums, const hlo_panel *rows,
                     const hlo_panel *columns, bool adds)
{
    if (!plan->blas) {
        plan->routines->multiply(sums, rows, columns, adds);
        return;
    }
    hlo_blas_multiply(plan->blas, &(hlo_gemm){.is_f64 = true,
                                              .adds = adds,
                                              .rows = rows->line_count,
                                              .columns = columns->depth_step,
                                              .depth = rows->depth,
                                              .lhs = {rows->data, rows->depth_step, true},
                                              .rhs = {columns->data, columns->depth_step, false},
                                              .result = sums.data,
                                              .result_step = sums.row_step});
}

static void finish(hlo_product_block *block, hlo_sums sums, int first, int count)
{
    const hlo_block_plan *plan = &block->plan;
    if (plan->routines->store) {
        const hlo_target target = {block->result,
                                   {block->rows.result_offsets, block->rows.count},
                                   {block->columns.result_offsets + first, count}};
        plan->routines->store(&target, sums);
        return;
    }
    plan->contraction->kernels->take_roots(block->columns.norms + first, count);
    if (hlo_round_columns(block, sums, first, count)) {
        double *place = (double *)block->sums + hlo_sums_offset(plan, first);
        if (place != sums.data)
            memcpy(place, sums.data,
                   (size_t)block->rows.count * (size_t)plan->tile_columns * sizeof *place);
    }
}

void hlo_multiply_block(hlo_product_block *block)
{
    const hlo_block_plan *plan = &block->plan;
    const int64_t depth = plan->contraction->depth.count;
    /* Our kernel sums each part of the depth apart; BLAS may chain them all. */
    block->error_ratio = hlo_sums_are_short(plan) ? HLO_SHORT_ERROR_RATIO
                         : plan->blas             ? hlo_error_ratio(depth)
                                                  : hlo_panel_error_ratio(depth);
    /* The norms hold sums of squares until the last part of the depth is packed. */
    hlo_panel rows = {
        .data = block->row_panel, .line_count = block->rows.count, .squares = block->rows.norms};
    hlo_panel columns = {.data = block->column_panel};
    const bool looks_ahead =
        !plan->blas && hlo_is_large_operand(block->plan.contraction, block->columns.party);
    const int64_t column_bytes = (int64_t)plan->tile_rows * plan->routines->sum_bytes;

    for (int64_t k = 0; (rows.depth = columns.depth = hlo_enter_depth(block, k)); k += rows.depth) {
        const bool is_last = k + rows.depth == depth;
        pack(block, &block->rows, 0, &rows, plan->blas);
        if (is_last && !plan->routines->store)
            plan->contraction->kernels->take_roots(block->rows.norms, block->rows.count);
        for (int first = 0; first < block->columns.count; first += plan->tile_columns) {
            /* A tile's sums need their own place only while more of the depth is to come. */
            const hlo_sums sums = {k || !is_last ? block->sums + first * column_bytes
                                                 : (char *)block->extra_sums,
                                   plan->tile_columns};
            columns.line_count = (int)hlo_lesser(plan->tile_columns, block->columns.count - first);
            columns.squares = block->columns.norms + first;
            if (plan->packed.routines == plan->routines) {
                take_packed(block, first, k, looks_ahead, &columns);
            } else {
                pack(block, &block->columns, first, &columns, plan->blas);
                if (looks_ahead)
                    columns.ahead = hlo_look_ahead(block, first, &columns);
            }
            multiply(plan, sums, &rows, &columns, k > 0);
            if (is_last)
                finish(block, sums, first, columns.line_count);
        }
    }
}

static void plan_stream(hlo_product_block *block, hlo_stream *job)
{
    const hlo_contraction *contraction = block->plan.contraction;
    const hlo_block_lines *columns = &block->columns;
    const int64_t depth = contraction->depth.count, bytes = contraction->bytes[columns->party];
    const int lanes = block->plan.routines->lanes;
    if (block->plan.path == HLO_STREAMED_ALONG) {
        job->row_step = ((int)hlo_lesser(depth, HLO_STREAMED_DEPTH) + lanes - 1) & -lanes;
        job->ahead_bytes = (columns->offsets[1] - columns->offsets[0]) * bytes;
        /* Each lane has its own sum, and so has each part. */
        block->error_ratio =
            hlo_error_ratio(job->row_step / lanes + lanes + depth / HLO_STREAMED_DEPTH);
        return;
    }
    const hlo_axes *axes = &contraction->depth;
    job->row_step = ((int)hlo_lesser(depth, HLO_BLOCK_DEPTH) + lanes - 1) & -lanes;
    job->depth_offsets = columns->depth_offsets;
    job->group = hlo_is_large_operand(block->plan.contraction, block->columns.party)
                     ? STREAMED_GROUP
                     : HLO_BLOCK_DEPTH;
    /* The CPU fetches ahead along a row that is longer than a page. */
    if (columns->count * bytes > PAGE_BYTES)
        job->ahead_bytes = PAGE_BYTES / 16;
    else if (axes->rank && job->group == STREAMED_GROUP)
        job->ahead_bytes = job->group * axes->items[axes->rank - 1].strides[columns->party] * bytes;
    block->error_ratio =
        hlo_error_ratio(hlo_lesser(depth, job->group) + hlo_divide_up(depth, job->group));
}

void hlo_stream_block(hlo_product_block *block)
{
    const hlo_contraction *contraction = block->plan.contraction;
    hlo_block_lines *rows = &block->rows, *columns = &block->columns;
    double *widened = (double *)block->row_panel;
    hlo_stream job = {.rows = widened,
                      .row_count = rows->count,
                      .storage = contraction->storage[columns->party],
                      .columns = {columns->offsets, columns->count},
                      .sums = {block->sums, block->plan.tile_columns},
                      .squares = columns->norms};
    plan_stream(block, &job);
    const size_t row_count = rows->count == 3 ? 4 : (size_t)rows->count;
    memset(block->sums, 0, row_count * (size_t)job.sums.row_step * sizeof(double));
    if (rows->count == 3)
        memset(widened + 3 * job.row_step, 0, (size_t)job.row_step * sizeof(double));

    for (int64_t k = 0; k < contraction->depth.count; k += job.depth) {
        if (k && hlo_should_stop(contraction->pool, k / job.row_step - 1))
            return;
        job.depth = (int)hlo_lesser(job.row_step, contraction->depth.count - k);
        job.source = columns->source;
        if (job.depth_offsets)
            hlo_axes_offsets(&contraction->depth, columns->party, k, job.depth,
                             columns->depth_offsets);
        else
            job.source += k * contraction->bytes[columns->party];
        for (int i = 0; i < rows->count; i++)
            hlo_widen_line(contraction, rows->party,
                           rows->source + rows->offsets[i] * contraction->bytes[rows->party], k,
                           job.depth, widened + i * job.row_step, &rows->norms[i]);
        contraction->kernels->stream(&job);
    }
    contraction->kernels->take_roots(rows->norms, rows->count);
    finish(block, job.sums, 0, columns->count);
}
