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
    hlo_block_plan plan;
    atomic_bool short_sums_fail; /* on this data */
    int lanes;
    cut rows, columns;
    int64_t block_count, blocks_per_task;
    char *scratch;
    size_t worker_bytes;
} block_job;

static int round_up(int64_t count, int size)
{
    return (int)hlo_divide_up(count, size) * size;
}

static void find_lines(const block_job *job, const cut *by, int64_t index, hlo_block_lines *lines)
{
    const hlo_axes *axes = &job->plan.contraction->lines[by->party];
    const int64_t first = lines->first = index * by->size;
    lines->party = by->party;
    lines->count = (int)hlo_lesser(by->size, axes->count - first);
    hlo_strip_offsets(axes, by->party, first, lines->count, job->lanes, lines->offsets);
    hlo_strip_offsets(axes, HLO_RESULT, first, lines->count, job->lanes, lines->result_offsets);
}

static void start_lines(const block_job *job, int64_t batch, hlo_block_lines *lines)
{
    lines->source = hlo_batch_start(job->plan.contraction, lines->party, batch);
    if (!job->plan.routines->store) {
        const size_t bytes =
            (size_t)((lines->count + job->lanes - 1) & -job->lanes) * sizeof(double);
        memset(lines->norms, 0, bytes);
        memset(hlo_sums_are_split(&job->plan) ? lines->rests : lines->grains, 0, bytes);
    }
}

static void compute_block(block_job *job, hlo_product_block *block, int64_t batch)
{
    /* Short sums stop paying when one result in so many is in doubt. */
    enum { RESULTS_PER_DOUBT = 5 };
    const hlo_contraction *contraction = job->plan.contraction;
    if (atomic_load_explicit(&job->short_sums_fail, memory_order_relaxed))
        block->plan.routines = &contraction->kernels->of[HLO_MATMUL_WIDE];
    start_lines(job, batch, &block->rows);
    start_lines(job, batch, &block->columns);
    block->result = hlo_batch_start(contraction, HLO_RESULT, batch);
    block->doubt_count = 0;
    if (hlo_sums_are_split(&job->plan))
        hlo_multiply_split_block(block);
    else if (job->plan.path == HLO_PACKED)
        hlo_multiply_block(block);
    else
        hlo_stream_block(block);
    if (!block->doubt_count || hlo_should_stop(contraction->pool, 1))
        return;
    if (!hlo_sums_are_short(&block->plan) && !hlo_sums_are_split(&block->plan)) {
        hlo_settle_doubts(block);
    } else if (hlo_sums_are_split(&block->plan) ||
               RESULTS_PER_DOUBT * block->doubt_count < block->rows.count * block->columns.count) {
        hlo_settle_one_by_one(block);
    } else {
        job->short_sums_fail = true;
        compute_block(job, block, batch);
    }
}

/* Shares out a worker's scratch, or only measures it if it is NULL. */
typedef struct {
    char *start;
    size_t used;
} room;

static void *take(room *from, size_t bytes)
{
    const size_t before = from->used;
    from->used += (bytes + 63) / 64 * 64;
    return from->start ? from->start + before : NULL;
}

static void place_lines(room *from, const cut *by, hlo_block_lines *lines)
{
    const size_t bytes = (size_t)by->size * sizeof(double);
    lines->offsets = take(from, bytes);
    lines->result_offsets = take(from, bytes);
    lines->norms = take(from, bytes);
    lines->grains = take(from, bytes);
    lines->rests = take(from, bytes);
}

static void place_block(const block_job *job, room *from, hlo_product_block *block)
{
    const hlo_block_plan *plan = &job->plan;
    const int64_t depth = plan->contraction->depth.count;
    const bool is_streamed = plan->path != HLO_PACKED, is_split = hlo_sums_are_split(plan);
    block->plan = *plan;
    place_lines(from, &job->rows, &block->rows);
    place_lines(from, &job->columns, &block->columns);
    block->doubts = take(from, (size_t)job->columns.size / 2 * sizeof *block->doubts);

    /* Panels as wide as the sums leave room to go back from short sums. Of streamed lines, only
     * second passes pack any. Split rows take two panels, and split columns three. */
    const size_t sum_bytes = (size_t)plan->routines->sum_bytes;
    const size_t line_bytes = (size_t)hlo_lesser(depth, HLO_BLOCK_DEPTH) * sum_bytes;
    const size_t widened_bytes =
        (size_t)round_up(hlo_lesser(depth, HLO_STREAMED_DEPTH), job->lanes) * sum_bytes;
    block->row_panel =
        take(from, (size_t)plan->tile_rows * (is_streamed ? widened_bytes : line_bytes) *
                       (is_split ? 2 : 1));
    block->column_panel =
        take(from, line_bytes * (is_split ? 3 : 1) *
                       (size_t)(is_streamed ? HLO_TILE_STRIPS * job->lanes : plan->tile_columns));

    const size_t tile_bytes = (size_t)plan->tile_rows * (size_t)plan->tile_columns * sum_bytes;
    const size_t all_bytes =
        tile_bytes * (size_t)hlo_divide_up(job->columns.size, plan->tile_columns);
    block->sums_bytes = !plan->routines->store || depth > HLO_BLOCK_DEPTH ? all_bytes : 0;
    block->sums = take(from, block->sums_bytes);
    block->extra_sums = take(from, plan->routines->store ? tile_bytes : all_bytes);
    block->lead_sums = take(from, is_split ? tile_bytes : 0);
}

/* The batch varies fastest, so that a task's blocks mostly share their offsets. */
static void block_task(void *data, int64_t index, int worker)
{
    block_job *job = data;
    const hlo_contraction *contraction = job->plan.contraction;
    hlo_product_block block;
    place_block(job, &(room){job->scratch + (size_t)worker * job->worker_bytes, 0}, &block);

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
        compute_block(job, &block, batch);
    }
}

/* In vector operations, roughly, if the lanes run along the lines of `party`. */
static double cost_with_columns_of(const block_job *job, hlo_party party)
{
    const hlo_axes *columns = &job->plan.contraction->lines[party];
    const bool is_contiguous =
        columns->rank && columns->items[columns->rank - 1].strides[HLO_RESULT] == 1;
    const int store_cost = is_contiguous ? job->lanes : 3 * job->lanes;
    return (double)job->plan.contraction->lines[!party].count *
           (double)hlo_divide_up(columns->count, job->lanes) *
           ((double)job->plan.contraction->depth.count + store_cost);
}

/* Into at least `count` blocks if there are enough strips, all of nearly the same size. */
static void cut_lines(const block_job *job, cut *by, int64_t count)
{
    const int64_t lines = job->plan.contraction->lines[by->party].count;
    by->size = round_up(hlo_divide_up(lines, count), job->lanes);
    by->count = hlo_divide_up(lines, by->size);
}

/* How the lines of `party` can be read if they are the columns. */
static hlo_column_path path_for(const hlo_contraction *contraction, hlo_party party)
{
    const hlo_axes *columns = &contraction->lines[party];
    const int lanes = contraction->kernels->of[HLO_MATMUL_WIDE].lanes;
    if (contraction->lines[!party].count > HLO_STREAMED_ROWS || columns->count < lanes)
        return HLO_PACKED;
    const hlo_axis *inner = &columns->items[columns->rank - 1];
    if (inner->strides[party] == 1 && (columns->rank == 1 || inner->size % lanes == 0))
        return HLO_STREAMED_ACROSS;
    return hlo_lines_are_contiguous(contraction, party) && contraction->depth.count >= 4 * lanes
               ? HLO_STREAMED_ALONG
               : HLO_PACKED;
}

static hlo_party with_more_lines(const hlo_contraction *contraction)
{
    return contraction->lines[HLO_LHS].count > contraction->lines[HLO_RHS].count ? HLO_LHS
                                                                                 : HLO_RHS;
}

bool hlo_streams_large_operand(const hlo_contraction *contraction)
{
    const hlo_party party = with_more_lines(contraction);
    return path_for(contraction, party) != HLO_PACKED && hlo_is_large_operand(contraction, party) &&
           contraction->depth.count >= HLO_BLOCK_DEPTH;
}

static void choose_columns(block_job *job)
{
    const hlo_contraction *contraction = job->plan.contraction;
    const bool may_stream = job->plan.routines == &contraction->kernels->of[HLO_MATMUL_WIDE];
    if (may_stream && hlo_streams_large_operand(contraction))
        job->columns.party = with_more_lines(contraction);
    else
        job->columns.party = cost_with_columns_of(job, HLO_LHS) < cost_with_columns_of(job, HLO_RHS)
                                 ? HLO_LHS
                                 : HLO_RHS;
    job->rows.party = !job->columns.party;
    job->plan.path = may_stream ? path_for(contraction, job->columns.party) : HLO_PACKED;
}

static void cut_into_blocks(block_job *job, int thread_count)
{
    const hlo_contraction *contraction = job->plan.contraction;
    const int most_rows = hlo_sums_are_split(&job->plan) && job->lanes == HLO_MOST_WIDE_LANES
                              ? HLO_MOST_BLOCK_ROWS
                              : HLO_BLOCK_ROWS;
    cut_lines(job, &job->rows,
              hlo_divide_up(contraction->lines[job->rows.party].count,
                            hlo_lesser(most_rows, (int64_t)HLO_MOST_ROW_STRIPS * job->lanes)));
    cut_lines(job, &job->columns,
              hlo_divide_up(contraction->lines[job->columns.party].count,
                            job->plan.path == HLO_STREAMED_ACROSS ? HLO_STREAMED_COLUMNS
                                                                  : HLO_BLOCK_COLUMNS));

    /* Packing and rounding count as several more multiplications of each element. A streamed
     * product packs nothing, and a small one loses more by sharing than it gains. */
    const int64_t rows = contraction->lines[job->rows.party].count;
    const double packing = rows <= 2 || job->plan.path != HLO_PACKED ? 4 : 32.0 / (double)rows;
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
    if (job->plan.blas || job->plan.path != HLO_PACKED || job->columns.size <= tile + job->lanes)
        return job->columns.size;
    const int64_t rows = hlo_lesser(job->rows.size, HLO_BLOCK_DEPTH);
    const int64_t depth = hlo_lesser(job->plan.contraction->depth.count, HLO_BLOCK_DEPTH);
    return (int)hlo_lesser(job->columns.size,
                           HLO_BLOCK_DEPTH / (rows > depth ? rows : depth) * tile);
}

static hloref_error *run_blocks(const hloref_context *context, block_job *job)
{
    job->plan.tile_columns = columns_at_once(job);
    job->plan.tile_rows =
        job->plan.path == HLO_PACKED ? job->rows.size : round_up(HLO_STREAMED_ROWS, job->lanes);
    room needed = {0};
    hlo_product_block block;
    place_block(job, &needed, &block);
    job->worker_bytes = needed.used;

    const int64_t task_count = hlo_divide_up(job->block_count, job->blocks_per_task);
    const int worker_count = task_count > 1 ? hlo_pool_thread_count(context->pool) : 1;
    void *scratch;
    HLO_TRY(hlo_heap_alloc(context->heap, (size_t)worker_count, job->worker_bytes, &scratch));
    job->scratch = scratch;
    hlo_pool_run(context->pool, task_count, block_task, job);
    hlo_heap_free(scratch);
    return NULL;
}

/* Packed columns are up to four times as large, so a few rows would wait for memory. */
static bool packed_columns_pay(const block_job *job)
{
    enum { LEAST_ROWS = 16 };
    const hlo_contraction *contraction = job->plan.contraction;
    return contraction->lines[job->rows.party].count >= LEAST_ROWS ||
           !hlo_is_large_operand(contraction, job->columns.party);
}

hloref_error *hlo_contract_in_blocks(const hloref_context *context,
                                     const hlo_contraction *contraction, hlo_matmul_kind kind,
                                     bool to_odd)
{
    enum { LEAST_BLAS_LINES = 32 };
    const hlo_matmul_kernels *kernels = contraction->kernels;
    block_job job = {
        .plan = {.contraction = contraction, .routines = &kernels->of[kind], .to_odd = to_odd},
        .lanes = kernels->of[kind].lanes};
    choose_columns(&job);
    cut_into_blocks(&job, hlo_pool_thread_count(context->pool));

    hlo_blas blas;
    if (kind == HLO_MATMUL_WIDE && !kernels->outruns_blas &&
        hlo_lesser(job.rows.size, job.columns.size) >= LEAST_BLAS_LINES &&
        hlo_contraction_work(contraction) >= HLO_LEAST_BLAS_WORK && hlo_blas_open(&blas))
        job.plan.blas = &blas;
    if (!job.plan.blas && job.plan.path == HLO_PACKED && kind != HLO_MATMUL_SPLIT &&
        packed_columns_pay(&job))
        job.plan.packed =
            hlo_find_packed_columns(context, contraction, job.columns.party, job.plan.routines);
    hloref_error *error = run_blocks(context, &job);
    if (job.plan.blas)
        hlo_blas_close(&blas);
    return error;
}
