/* Cuts a contraction into blocks for the pool, and multiplies each on the matrix kernels. The
 * depth is never shared out, so no result depends on the cut. */
#include <string.h>

#include "ops/linear/block.h"

/* Of the rows, or of the columns. */
typedef struct {
    hlo_party party;
    int size;      /* of a block: whole strips */
    int64_t count; /* of blocks */
} cut;

typedef struct {
    const hlo_contraction *contraction;
    const hlo_matmul_kernels *kernels;
    hlo_matmul_kind kind;
    const hlo_blas *blas;
    bool to_odd;
    int lanes, stored_bytes, packed_bytes;

    cut rows, columns;
    int tile_columns;
    int64_t block_count, blocks_per_task;
    char *scratch;
    size_t row_panel_bytes, column_panel_bytes, worker_bytes;
} block_job;

static int round_up(int64_t count, int size)
{
    return (int)hlo_divide_up(count, size) * size;
}

static void find_lines(const block_job *job, const cut *by, int64_t index, hlo_block_lines *lines)
{
    const hlo_axes *axes = &job->contraction->lines[by->party];
    const int64_t first = index * by->size;
    lines->party = by->party;
    lines->count = (int)hlo_lesser(by->size, axes->count - first);
    hlo_axes_offsets(axes, by->party, first, lines->count, lines->offsets);
    hlo_axes_offsets(axes, HLO_RESULT, first, lines->count, lines->result_offsets);
    for (int i = lines->count; i & (job->lanes - 1); i++) {
        lines->offsets[i] = lines->offsets[i - 1];
        lines->result_offsets[i] = lines->result_offsets[i - 1];
    }
}

static void start_lines(const block_job *job, int64_t batch, hlo_block_lines *lines)
{
    const hlo_contraction *contraction = job->contraction;
    lines->source = contraction->data[lines->party] +
                    hlo_axes_offset(&contraction->batch, lines->party, batch) * job->stored_bytes;
    if (job->kind == HLO_MATMUL_WIDE) {
        const size_t bytes =
            (size_t)((lines->count + job->lanes - 1) & -job->lanes) * sizeof(double);
        memset(lines->norms, 0, bytes);
        memset(lines->grains, 0, bytes);
    }
}

static void pack(const hlo_product_block *block, const hlo_block_lines *lines, int first,
                 hlo_panel *panel)
{
    const hlo_matmul_routines *routines = block->routines;
    panel->strip_step = block->blas ? routines->lanes : panel->depth * routines->lanes;
    panel->depth_step =
        block->blas ? round_up(panel->line_count, routines->lanes) : routines->lanes;
    routines->pack(panel, lines->source, lines->offsets + first, lines->depth_offsets);
}

static void multiply(const hlo_product_block *block, hlo_sums sums, const hlo_panel *rows,
                     const hlo_panel *columns, bool adds)
{
    if (!block->blas) {
        block->routines->multiply(sums, rows, columns, adds);
        return;
    }
    hlo_blas_multiply(block->blas, &(hlo_gemm){.is_f64 = true,
                                               .adds = adds,
                                               .rows = rows->line_count,
                                               .columns = columns->depth_step,
                                               .depth = rows->depth,
                                               .lhs = {rows->data, rows->depth_step, true},
                                               .rhs = {columns->data, columns->depth_step, false},
                                               .result = sums.data,
                                               .result_step = sums.row_step});
}

static void multiply_columns(const hlo_product_block *block, hlo_sums sums, const hlo_panel *rows,
                             hlo_panel *columns, int first, bool adds)
{
    const hlo_block_lines *lines = &block->columns;
    if (!block->routines->store && !block->blas && rows->line_count <= HLO_THIN_ROWS &&
        block->kernels->multiply_thin(sums, rows, columns, (const float *)lines->source,
                                      lines->offsets + first, lines->depth_offsets, adds))
        return;
    pack(block, lines, first, columns);
    multiply(block, sums, rows, columns, adds);
}

static void finish(hlo_product_block *block, hlo_sums sums, int first, int count)
{
    if (!block->routines->store) {
        block->kernels->take_roots(block->columns.norms + first, count);
        hlo_round_columns(block, sums, first, count);
        return;
    }
    const hlo_target target = {block->result,
                               {block->rows.result_offsets, block->rows.count},
                               {block->columns.result_offsets + first, count}};
    block->routines->store(&target, sums);
}

static void multiply_block(const block_job *job, hlo_product_block *block, char *scratch)
{
    const hlo_axes *depth = &job->contraction->depth;
    /* The norms hold sums of squares until the last part of the depth is packed. */
    hlo_panel rows = {
        .data = scratch, .line_count = block->rows.count, .squares = block->rows.norms};
    hlo_panel columns = {.data = scratch + job->row_panel_bytes};
    char *all_sums = scratch + job->row_panel_bytes + job->column_panel_bytes;
    /* A tile's sums need a place of their own only while more of the depth is to come. */
    const int64_t column_bytes =
        depth->count > HLO_BLOCK_DEPTH ? (int64_t)job->rows.size * job->packed_bytes : 0;

    for (int64_t k = 0; k < depth->count; k += HLO_BLOCK_DEPTH) {
        if (k && hlo_should_stop(job->contraction->pool, k / HLO_BLOCK_DEPTH - 1))
            return;
        rows.depth = columns.depth = (int)hlo_lesser(HLO_BLOCK_DEPTH, depth->count - k);
        const bool is_last = k + rows.depth == depth->count;
        hlo_axes_offsets(depth, block->rows.party, k, rows.depth, block->rows.depth_offsets);
        hlo_axes_offsets(depth, block->columns.party, k, rows.depth, block->columns.depth_offsets);
        pack(block, &block->rows, 0, &rows);
        if (is_last && !block->routines->store)
            block->kernels->take_roots(block->rows.norms, block->rows.count);
        for (int first = 0; first < block->columns.count; first += job->tile_columns) {
            const hlo_sums sums = {all_sums + first * column_bytes, job->tile_columns};
            columns.line_count = (int)hlo_lesser(job->tile_columns, block->columns.count - first);
            columns.squares = block->columns.norms + first;
            multiply_columns(block, sums, &rows, &columns, first, k > 0);
            if (is_last)
                finish(block, sums, first, columns.line_count);
        }
    }
}

/* The batch varies fastest, so that a task's blocks mostly share their offsets. */
static void block_task(void *data, int64_t index, int worker)
{
    const block_job *job = data;
    const hlo_contraction *contraction = job->contraction;
    hlo_product_block block;
    block.contraction = contraction;
    block.kernels = job->kernels;
    block.routines = &job->kernels->of[job->kind];
    block.blas = job->blas;
    block.to_odd = job->to_odd;

    const int64_t first = index * job->blocks_per_task;
    const int64_t end = hlo_lesser(first + job->blocks_per_task, job->block_count);
    for (int64_t i = first; i < end; i++) {
        if (hlo_should_stop(contraction->pool, i))
            return;
        const int64_t batch = i % contraction->batch.count, place = i / contraction->batch.count;
        if (i == first || batch == 0) {
            find_lines(job, &job->rows, place / job->columns.count, &block.rows);
            find_lines(job, &job->columns, place % job->columns.count, &block.columns);
        }
        start_lines(job, batch, &block.rows);
        start_lines(job, batch, &block.columns);
        block.result = contraction->data[HLO_RESULT] +
                       hlo_axes_offset(&contraction->batch, HLO_RESULT, batch) * job->stored_bytes;
        multiply_block(job, &block, job->scratch + (size_t)worker * job->worker_bytes);
    }
}

/* In vector operations, roughly, if the lanes run along the lines of `party`. */
static double cost_with_columns_of(const block_job *job, hlo_party party)
{
    const hlo_axes *columns = &job->contraction->lines[party];
    const bool is_contiguous =
        columns->rank && columns->items[columns->rank - 1].strides[HLO_RESULT] == 1;
    const int store_cost = is_contiguous ? job->lanes : 3 * job->lanes;
    return (double)job->contraction->lines[!party].count *
           (double)hlo_divide_up(columns->count, job->lanes) *
           ((double)job->contraction->depth.count + store_cost);
}

/* Into at least `count` blocks if there are enough strips, all of nearly the same size. */
static void cut_lines(const block_job *job, cut *by, int64_t count)
{
    const int64_t lines = job->contraction->lines[by->party].count;
    by->size = round_up(hlo_divide_up(lines, count), job->lanes);
    by->count = hlo_divide_up(lines, by->size);
}

static void cut_into_blocks(block_job *job, int thread_count)
{
    const hlo_contraction *contraction = job->contraction;
    job->columns.party =
        cost_with_columns_of(job, HLO_LHS) < cost_with_columns_of(job, HLO_RHS) ? HLO_LHS : HLO_RHS;
    job->rows.party = !job->columns.party;
    cut_lines(job, &job->rows,
              hlo_divide_up(contraction->lines[job->rows.party].count,
                            hlo_lesser(HLO_BLOCK_ROWS, (int64_t)HLO_MOST_ROW_STRIPS * job->lanes)));
    cut_lines(job, &job->columns,
              hlo_divide_up(contraction->lines[job->columns.party].count, HLO_BLOCK_COLUMNS));

    /* Packing and rounding count as several more multiplications of each element. A thin product
     * packs nothing, and a small one loses more by sharing than it gains. */
    const int64_t rows = contraction->lines[job->rows.party].count;
    const double packing = rows <= HLO_THIN_ROWS ? 4 : 32.0 / (double)rows;
    const double work =
        hlo_contraction_work(contraction) * (1 + packing + 64.0 / (double)contraction->depth.count);
    const double worthwhile = work / HLO_LEAST_TASK_WORK;
    const int64_t task_count = worthwhile < 2 || thread_count == 1 ? 1
                               : worthwhile < 8.0 * thread_count   ? (int64_t)worthwhile
                                                                   : 8 * (int64_t)thread_count;
    const int64_t wanted = hlo_lesser(task_count, thread_count);
    job->block_count = contraction->batch.count * job->rows.count * job->columns.count;
    if (job->block_count < 4 * wanted && job->block_count % wanted) {
        cut *longer = job->rows.size > job->columns.size ? &job->rows : &job->columns;
        const int64_t others = job->block_count / longer->count;
        cut_lines(job, longer, hlo_divide_up(round_up(job->block_count, (int)wanted), others));
        job->block_count = others * longer->count;
    }
    job->blocks_per_task = hlo_divide_up(job->block_count, task_count);
}

/* As many columns as keep their panel, and their sums, to a tile's share of the nearest cache. */
static int columns_at_once(const block_job *job)
{
    const int tile = HLO_TILE_STRIPS * job->lanes;
    if (job->blas || job->columns.size <= tile + job->lanes)
        return job->columns.size;
    const int64_t rows = hlo_lesser(job->rows.size, HLO_BLOCK_DEPTH);
    const int64_t depth = hlo_lesser(job->contraction->depth.count, HLO_BLOCK_DEPTH);
    return (int)hlo_lesser(job->columns.size,
                           HLO_BLOCK_DEPTH / (rows > depth ? rows : depth) * tile);
}

static hloref_error *run_blocks(const hloref_context *context, block_job *job)
{
    const int64_t depth = job->contraction->depth.count;
    job->tile_columns = columns_at_once(job);
    const size_t line_bytes =
        (size_t)hlo_lesser(depth, HLO_BLOCK_DEPTH) * (size_t)job->packed_bytes;
    const int summed_columns = depth > HLO_BLOCK_DEPTH
                                   ? round_up(job->columns.size, job->tile_columns)
                                   : job->tile_columns;
    job->row_panel_bytes = (size_t)job->rows.size * line_bytes;
    job->column_panel_bytes = (size_t)job->tile_columns * line_bytes;
    job->worker_bytes = job->row_panel_bytes + job->column_panel_bytes +
                        (size_t)job->rows.size * (size_t)summed_columns * (size_t)job->packed_bytes;

    const int64_t task_count = hlo_divide_up(job->block_count, job->blocks_per_task);
    const int worker_count = task_count > 1 ? hlo_pool_thread_count(context->pool) : 1;
    void *scratch;
    HLO_TRY(hlo_heap_alloc(context->heap, (size_t)worker_count, job->worker_bytes, &scratch));
    job->scratch = scratch;
    hlo_pool_run(context->pool, task_count, block_task, job);
    hlo_heap_free(scratch);
    return NULL;
}

hloref_error *hlo_contract_in_blocks(const hloref_context *context,
                                     const hlo_contraction *contraction, hlo_matmul_kind kind,
                                     bool to_odd)
{
    enum { LEAST_BLAS_LINES = 32 };
    const hlo_matmul_kernels *kernels = hlo_matmul_kernels_for(context->isa);
    block_job job = {.contraction = contraction,
                     .kernels = kernels,
                     .kind = kind,
                     .to_odd = to_odd,
                     .lanes = kernels->of[kind].lanes};
    job.packed_bytes = job.lanes == kernels->of[HLO_MATMUL_F64].lanes ? 8 : 4;
    job.stored_bytes = kind == HLO_MATMUL_WIDE ? 4 : job.packed_bytes;
    cut_into_blocks(&job, hlo_pool_thread_count(context->pool));

    hlo_blas blas;
    if (kind == HLO_MATMUL_WIDE && !kernels->outruns_blas &&
        hlo_lesser(job.rows.size, job.columns.size) >= LEAST_BLAS_LINES &&
        hlo_contraction_work(contraction) >= HLO_LEAST_BLAS_WORK && hlo_blas_open(&blas))
        job.blas = &blas;
    hloref_error *error = run_blocks(context, &job);
    if (job.blas)
        hlo_blas_close(&blas);
    return error;
}
