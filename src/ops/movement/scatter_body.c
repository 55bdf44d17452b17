#include "ops/movement/scatter_body.h"

#include <math.h>
#include <string.h>

#include "exec/region_tiles.h"
#include "kernels/copy/plane_copy.h"

enum { BUCKET_BITS = 12, LANE_BYTES = 16 };

/* Runs, by their offsets in elements. */
typedef struct {
    int count;
    int64_t targets[HLO_WALK_BATCH], sources[HLO_WALK_BATCH];
} run_batch;

typedef struct scatter_job scatter_job;
typedef void batch_fn(scatter_job *job, const run_batch *batch);

struct scatter_job {
    hlo_pool *pool;
    const hlo_index_walk *walk;
    int count;
    hlo_value *const *results, *const *updates;
    hlo_body *body;
    int64_t turn;
    void **lanes; /* `count` each of old values, updates and new values */
};

static void for_each_batch(scatter_job *job, batch_fn *apply)
{
    const hlo_index_walk *walk = job->walk;
    run_batch batch;
    for (int64_t first = 0; first < walk->run_count; first += HLO_WALK_BATCH) {
        if (hlo_should_stop(job->pool, first / HLO_WALK_BATCH + 1))
            return;
        batch.count = hlo_index_walk_drop(walk, first, hlo_walk_batch_size(first, walk->run_count),
                                          batch.targets, batch.sources);
        apply(job, &batch);
    }
}

static void overwrite(scatter_job *job, const run_batch *batch)
{
    for (int i = 0; i < job->count; i++) {
        const int64_t size = hlo_elements[job->results[i]->element].bytes;
        const hlo_copy_axis run = {job->walk->run_length, job->walk->run_stride * size, size};
        hlo_copy_runs(job->results[i]->data, batch->targets, job->updates[i]->data, batch->sources,
                      batch->count, &run, (size_t)size);
    }
}

/* Always inlined with a constant `element`, which is HLO_F32, HLO_F64, HLO_U32 or HLO_U64. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* As a branch, the test of a single sum is not on the path from one to the next. */
#define QUIET(sum, is_single)                                                                 \
    (((is_single) ? __builtin_expect_with_probability(isnan(sum), 0, 1.0) : isnan(sum)) ? NAN \
                                                                                        : (sum))

ALWAYS_INLINE void add_element(void *target, const void *update, int64_t k, hlo_element element,
                               bool is_single)
{
    if (element == HLO_F32) {
        const float sum = ((float *)target)[k] + ((const float *)update)[k];
        ((float *)target)[k] = QUIET(sum, is_single);
    } else if (element == HLO_F64) {
        const double sum = ((double *)target)[k] + ((const double *)update)[k];
        ((double *)target)[k] = QUIET(sum, is_single);
    } else if (element == HLO_U32) {
        ((uint32_t *)target)[k] += ((const uint32_t *)update)[k];
    } else {
        ((uint64_t *)target)[k] += ((const uint64_t *)update)[k];
    }
}

ALWAYS_INLINE void add_block(void *restrict target, const void *restrict update, int64_t count,
                             hlo_element element)
{
    for (int64_t k = 0; k < count; k++)
        add_element(target, update, k, element, false);
}

/* Adds contiguous runs in place and in order. Single elements, as in a histogram, collide too often
 * for vectors; the compiler makes one of each block of a longer run. */
ALWAYS_INLINE void add_runs(const scatter_job *job, const run_batch *batch, hlo_element element)
{
    char *result = job->results[0]->data;
    const char *updates = job->updates[0]->data;
    const int64_t bytes = element == HLO_F32 || element == HLO_U32 ? 4 : 8,
                  block = LANE_BYTES / bytes;
    const int64_t length = job->walk->run_length, whole = length / block * block;
    for (int i = 0; i < batch->count; i++) {
        char *target = result + batch->targets[i] * bytes;
        const char *update = updates + batch->sources[i] * bytes;
        for (int64_t k = 0; k < whole; k += block)
            add_block(target + k * bytes, update + k * bytes, block, element);
        for (int64_t k = whole; k < length; k++)
            add_element(target, update, k, element, true);
    }
}

static void add(scatter_job *job, const run_batch *batch)
{
    const hlo_element element = job->results[0]->element;
    if (element == HLO_F32)
        add_runs(job, batch, HLO_F32);
    else if (element == HLO_F64)
        add_runs(job, batch, HLO_F64);
    else if (hlo_elements[element].bits == 32)
        add_runs(job, batch, HLO_U32);
    else
        add_runs(job, batch, HLO_U64);
}

static batch_fn *find_direct_path(const hlo_step *step, const hlo_index_walk *walk)
{
    static const bool has_adder[HLO_ELEMENT_COUNT] = {
        [HLO_F32] = true, [HLO_F64] = true, [HLO_I32] = true,
        [HLO_U32] = true, [HLO_I64] = true, [HLO_U64] = true,
    };
    const hlo_region *region = step->op->regions[0];
    if (hlo_region_returns_arguments(region, step->op->results.count))
        return overwrite;
    if (walk->run_stride == 1 && !step->context->flushes_denormals &&
        hlo_region_kernel(region) == HLO_K_ADD && has_adder[step->results[0]->element])
        return add;
    return NULL;
}

/* Applies the body to `length` elements of each run, from its element `first`. */
static void combine_lanes(scatter_job *job, const int64_t *targets, const int64_t *sources,
                          int count, int64_t first, int64_t length)
{
    const int64_t stride = job->walk->run_stride;
    void *const *olds = job->lanes, *const *updates = olds + job->count;
    void *const *news = updates + job->count;
    for (int i = 0; i < job->count; i++) {
        const int64_t size = hlo_elements[job->results[i]->element].bytes;
        hlo_copy_runs(olds[i], NULL, job->results[i]->data + first * stride * size, targets, count,
                      &(hlo_copy_axis){length, size, stride * size}, (size_t)size);
        hlo_copy_runs(updates[i], NULL, job->updates[i]->data + first * size, sources, count,
                      &(hlo_copy_axis){length, size, size}, (size_t)size);
    }
    hlo_body_apply_padded(job->body, 0, (const void *const *)olds, news, count * length);
    for (int i = 0; i < job->count; i++) {
        const int64_t size = hlo_elements[job->results[i]->element].bytes;
        hlo_copy_runs(job->results[i]->data + first * stride * size, targets, news[i], NULL, count,
                      &(hlo_copy_axis){length, stride * size, size}, (size_t)size);
    }
}

/* No two of the runs share an element. */
static void combine_disjoint(scatter_job *job, const int64_t *targets, const int64_t *sources,
                             int count)
{
    const int64_t length = job->walk->run_length;
    const int together = length < HLO_BODY_LANES ? HLO_BODY_LANES / (int)length : 1;
    for (int i = 0; i < count; i += together)
        for (int64_t first = 0; first < length && !hlo_body_should_stop(job->body, ++job->turn);
             first += HLO_BODY_LANES)
            combine_lanes(job, targets + i, sources + i,
                          count - i < together ? count - i : together, first,
                          length - first < HLO_BODY_LANES ? length - first : HLO_BODY_LANES);
}

static void combine_in_order(scatter_job *job, const run_batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        combine_disjoint(job, &batch->targets[i], &batch->sources[i], 1);
}

/* Round r takes the r-th run to each place, so it holds no collision. Places that share a bucket
 * count as one, which only costs rounds. */
static void combine_in_rounds(scatter_job *job, const run_batch *batch)
{
    uint16_t visits[1 << BUCKET_BITS] = {0}, rounds[HLO_WALK_BATCH];
    uint16_t ends[HLO_WALK_BATCH + 1] = {0};
    for (int i = 0; i < batch->count; i++) {
        const uint64_t hash = (uint64_t)batch->targets[i] * UINT64_C(0x9E3779B97F4A7C15);
        rounds[i] = visits[hash >> (64 - BUCKET_BITS)]++;
        ends[rounds[i] + 1]++;
    }
    for (int round = 1; round < batch->count && ends[round]; round++)
        ends[round] += ends[round - 1];
    run_batch sorted;
    for (int i = 0; i < batch->count; i++) {
        const int place = ends[rounds[i]]++;
        sorted.targets[place] = batch->targets[i];
        sorted.sources[place] = batch->sources[i];
    }
    for (int round = 0, start = 0; start < batch->count; start = ends[round++])
        combine_disjoint(job, sorted.targets + start, sorted.sources + start, ends[round] - start);
}

static hloref_error *combine_with_body(const hlo_step *step, scatter_job *job)
{
    const size_t array_count = 3 * (size_t)job->count, array_bytes = HLO_BODY_LANES * LANE_BYTES;
    void *block;
    HLO_TRY(hlo_heap_alloc(step->context->heap, array_count, array_bytes + sizeof(void *), &block));
    job->lanes = (void **)((char *)block + array_count * array_bytes);
    for (size_t i = 0; i < array_count; i++) {
        job->lanes[i] = (char *)block + i * array_bytes;
        /* Kernels read the padding too. */
        memset(job->lanes[i], 0,
               HLO_BODY_LANES * hlo_element_bytes(job->results[i % (size_t)job->count]->element));
    }
    hloref_error *error = hlo_body_open(step, 0, &job->body);
    if (!error) {
        const bool may_reorder = hlo_body_is_tiled(job->body) && !job->walk->runs_may_straddle &&
                                 job->walk->run_count > 1;
        for_each_batch(job, may_reorder ? combine_in_rounds : combine_in_order);
        error = hlo_body_close(job->body);
    }
    hlo_heap_free(block);
    return error;
}

hloref_error *hlo_scatter_updates(const hlo_step *step, const hlo_index_walk *walk,
                                  hlo_value *const updates[])
{
    scatter_job job = {.pool = step->context->pool,
                       .walk = walk,
                       .count = step->op->results.count,
                       .results = step->results,
                       .updates = updates};
    batch_fn *direct = find_direct_path(step, walk);
    if (!direct)
        return combine_with_body(step, &job);
    for_each_batch(&job, direct);
    return NULL;
}
