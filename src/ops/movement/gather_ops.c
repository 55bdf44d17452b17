/* gather and its kin, which copy whole runs of each window. */
#include <string.h>

#include "exec/execute.h"
#include "infer/movement/indexing_rules.h"
#include "infer/movement/movement_checks.h"
#include "kernels/copy/plane_copy.h"
#include "ops/movement/index_walk.h"
#include "ops/registry.h"

/* In bytes copied, or what takes as long. */
enum { RUN_COST = 32, TASK_COST = 128 << 10, LEAST_SHARED_TASKS = 4 };

typedef struct {
    hlo_index_walk walk;
    const hlo_value *operand, *result;
    int64_t runs_per_task;
} gather_job;

/* Always inlined with a constant size, so that each memcpy becomes one move. */
static inline __attribute__((always_inline)) void look_up(char *to, const char *table,
                                                          const int32_t *indices, int64_t count,
                                                          hlo_indexed_axis axis, int64_t size)
{
    const int64_t highest = axis.size - axis.window, byte_stride = axis.stride * size;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++) {
        int64_t index = indices[i];
        if (__builtin_expect_with_probability((uint64_t)index > (uint64_t)highest, 0, 1.0))
            index = hlo_clamp_start(index, highest);
        memcpy(to + i * size, table + index * byte_stride, (size_t)size);
    }
}

/* table[indices] on single elements needs no list of offsets. */
static bool try_look_up(const gather_job *job, int64_t start, int64_t end, int64_t size)
{
    const hlo_index_walk *walk = &job->walk;
    if (walk->run_length != 1 || walk->entry_count != 1 || walk->index_element != HLO_I32 ||
        !hlo_reader_is_splat(&walk->bases) || (size != 4 && size != 8))
        return false;
    const int32_t *indices = hlo_reader_find(&walk->vectors, start, end - start);
    char *to = job->result->data + start * size;
    if (indices && size == 4)
        look_up(to, job->operand->data, indices, end - start, walk->entries[0], 4);
    else if (indices)
        look_up(to, job->operand->data, indices, end - start, walk->entries[0], 8);
    return indices != NULL;
}

static void gather_runs(const gather_job *job, int64_t start, int64_t end)
{
    const int64_t size = hlo_elements[job->result->element].bytes;
    if (try_look_up(job, start, end, size))
        return;
    const hlo_copy_axis run = {job->walk.run_length, size, job->walk.run_stride * size};
    int64_t offsets[HLO_WALK_BATCH];
    for (int64_t first = start; first < end; first += HLO_WALK_BATCH) {
        const int count = hlo_walk_batch_size(first, end);
        hlo_index_walk_clamp(&job->walk, first, count, offsets);
        hlo_copy_runs(job->result->data + first * run.count * size, NULL, job->operand->data,
                      offsets, count, &run, (size_t)size);
    }
}

static void gather_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const gather_job *job = data;
    const int64_t start = index * job->runs_per_task, end = start + job->runs_per_task;
    gather_runs(job, start, end < job->walk.run_count ? end : job->walk.run_count);
}

static hloref_error *gather(hlo_step *step, const hlo_indexing *indexing)
{
    HLO_TRY(hlo_step_create_result(step, 0));
    gather_job job;
    job.operand = step->operands[0];
    job.result = step->results[0];
    if (job.result->count == 0)
        return NULL;
    HLO_REQUIRE(job.operand->count, "the operand %s has no element to gather",
                HLO_VALUE_TYPE_TEXT(job.operand));
    hlo_index_walk_init(&job.walk, indexing, job.operand, step->operands[1], job.result->dims,
                        false);
    const int64_t run_bytes = job.walk.run_length * hlo_elements[job.result->element].bytes;
    job.runs_per_task = TASK_COST / (RUN_COST + run_bytes) + 1;
    const int64_t task_count = (job.walk.run_count - 1) / job.runs_per_task + 1;
    if (task_count < LEAST_SHARED_TASKS)
        gather_runs(&job, 0, job.walk.run_count);
    else
        hlo_pool_run(step->context->pool, task_count, gather_task, &job);
    return NULL;
}

static hloref_error *eval_gather(hlo_step *step)
{
    const hlo_indexing indexing = hlo_gather_indexing(step->op);
    return gather(step, &indexing);
}

static hloref_error *eval_torch_index_select(hlo_step *step)
{
    hlo_index_selection selection;
    HLO_TRY(hlo_read_index_selection(step->op, step->operands[0]->rank, step->operands[1]->rank,
                                     &selection));
    return gather(step, &selection.indexing);
}

/* dynamic_gather has all but the first. */
static const hlo_attr_schema gather_attrs[] = {
    HLO_REQUIRED("slice_sizes", HLO_ATTR_INTEGERS),
    {.name = "dimension_numbers",
     .kind = HLO_ATTR_DICT,
     .required = true,
     .mnemonic = "gather",
     .fields = hlo_gather_fields},
    HLO_OPTIONAL("indices_are_sorted", HLO_ATTR_BOOL),
    {0},
};

const hlo_op_def hlo_gather_ops[] = {
    {HLO_OP("gather", HLO_CORE, 2, 1), .role = HLO_GATHERS, .steering = HLO_OPERANDS_FROM(1),
     .traits = HLO_QUANTIZED, .attrs = gather_attrs, .infer = hlo_infer_gather, .eval = eval_gather,
     .summary = "Slices at the given indices, which are clamped"},
    {HLO_OP("dynamic_gather", HLO_CORE, 3, 1), .role = HLO_GATHERS,
     .steering = HLO_OPERANDS_FROM(1), .static_form = "gather", .size = hlo_dynamic_gather_size,
     .traits = HLO_QUANTIZED | HLO_READS_VALUES, .attrs = gather_attrs + 1,
     .infer = hlo_infer_dynamic_gather, .eval = eval_gather,
     .summary = "gather, with the slice sizes as an operand"},
    {HLO_OP("torch_index_select", HLO_CORE, 2, 1), .role = HLO_GATHERS_ALONG,
     .steering = HLO_OPERANDS_FROM(1), .traits = HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("dim", HLO_ATTR_INTEGER),
                         HLO_REQUIRED("batch_dims", HLO_ATTR_INTEGER)),
     .infer = hlo_infer_torch_index_select, .eval = eval_torch_index_select,
     .summary = "Picks along one dimension by indices, which are clamped"},
    {0},
};
