#include "ops/reduce/extreme_search.h"

#include <math.h>
#include <string.h>

#include "kernels/reduce/fold.h"
#include "ops/reduce/arrange.h"
#include "ops/reduce/kernel_fold.h"

enum { MOST_ROWS = 512, TASK_ELEMENTS = 1 << 16 };

typedef struct {
    const hlo_reducer *reducer;
    hlo_fold_fn *kernel;
    hlo_fold_input values;
    int64_t length, index_stride, block_rows, task_rows;
} search_job;

static hlo_fold_fn *find_kernel(const hloref_context *context, hlo_element element)
{
    return context->kernels.fold[HLO_FOLD_SEARCH][hlo_elements[element].compute];
}

static int64_t index_at(const hlo_value *indices, int64_t offset)
{
    return indices->element == HLO_I32 ? ((const int32_t *)indices->data)[offset]
                                       : ((const int64_t *)indices->data)[offset];
}

/* Then the first of several equal values has the least index. An iota is such a view. */
static bool is_one_ascending_row(hlo_pool *pool, const hlo_value *indices, int dimension)
{
    if (indices->element != HLO_I32 && indices->element != HLO_I64)
        return false;
    for (int d = 0; d < indices->rank; d++)
        if (d != dimension && indices->dims[d] > 1 && (d > dimension || indices->strides[d]))
            return false;
    const int64_t stride = indices->strides[dimension];
    bool ascends = true;
    for (int64_t i = 1; stride && i < indices->dims[dimension] && !hlo_should_stop(pool, 0);)
        for (const int64_t end = hlo_lesser(i + TASK_ELEMENTS, indices->dims[dimension]); i < end;
             i++)
            ascends &= index_at(indices, (i - 1) * stride) <= index_at(indices, i * stride);
    return ascends;
}

/* Whether other bits than its own can tie with it. */
static bool is_nan_or_zero(double x)
{
    return isnan(x) || x == 0;
}

bool hlo_can_search(const hlo_reducer *reducer, int dimension)
{
    const hloref_context *context = reducer->step->context;
    const hlo_value *init = reducer->inits[0];
    if (hlo_element_is(init->element, HLO_FLOAT) &&
        (context->flushes_denormals || is_nan_or_zero(hlo_load_float(init->element, init->data))))
        return false;
    return reducer->inputs[0]->count && find_kernel(context, init->element) &&
           is_one_ascending_row(context->pool, reducer->inputs[1], dimension);
}

/* The body keeps the bits of the first NaN, or of the last zero. */
static void restore_bits(const search_job *job, int64_t row, int64_t position, bool is_zero)
{
    const hlo_value *values = job->reducer->inputs[0], *extremes = job->reducer->results[0];
    const int64_t first = row * job->length;
    int64_t source = is_zero ? job->length - 1 : position;
    while (source > position && !hlo_should_stop(job->values.context->pool, source) &&
           hlo_load_float(values->element, hlo_tensor_element(values, first + source)) != 0)
        source--;
    memcpy(hlo_tensor_element(extremes, row), hlo_tensor_element(values, first + source),
           hlo_element_bytes(values->element));
}

/* Always inlined with constant sizes, since short rows spend most of their time here. */
static inline __attribute__((always_inline)) void
store_indices(const search_job *job, int64_t first, const hlo_fold_args *found, const char *init,
              size_t total_bytes, hlo_element index_element)
{
    const hlo_value indices = {.element = index_element, .data = job->reducer->inputs[1]->data};
    const int64_t init_index = index_at(job->reducer->inits[1], 0), rows = (int64_t)found->groups;
    const int64_t length = job->length, stride = job->index_stride, *positions = found->positions;
    const char *total = found->totals;
    void *results = job->reducer->results[1]->data;
    for (int64_t r = 0; r < rows; r++, total += total_bytes) {
        int64_t index =
            positions[r] < length ? index_at(&indices, positions[r] * stride) : init_index;
        if (memcmp(total, init, total_bytes) == 0)
            index = hlo_lesser(index, init_index);
        if (index_element == HLO_I32)
            ((int32_t *)results)[first + r] = (int32_t)index;
        else
            ((int64_t *)results)[first + r] = index;
    }
}

static void store_rows(const search_job *job, int64_t first, const hlo_fold_args *found,
                       const char *init)
{
    const hlo_compute compute = hlo_elements[job->values.element].compute;
    const size_t total_bytes = hlo_element_bytes(hlo_compute_element(compute));
    const hlo_element index_element = job->reducer->results[1]->element;
    if (total_bytes == 4 && index_element == HLO_I32)
        store_indices(job, first, found, init, 4, HLO_I32);
    else
        store_indices(job, first, found, init, total_bytes, index_element);
    if (compute != HLO_COMPUTE_F32 && compute != HLO_COMPUTE_F64)
        return;
    for (int64_t r = 0; r < (int64_t)found->groups; r++) {
        const double extreme = compute == HLO_COMPUTE_F32 ? ((const float *)found->totals)[r]
                                                          : ((const double *)found->totals)[r];
        if (is_nan_or_zero(extreme))
            restore_bits(job, first + r, found->positions[r], extreme == 0);
    }
}

/* Several whole rows at once, or one long row in runs until the search succeeds. Returns false if
 * it was interrupted. */
static bool search_rows(const search_job *job, int64_t first, hlo_fold_args *args,
                        hlo_run_buffer runs[2])
{
    for (int64_t start = 0; start < job->length; start += HLO_FOLD_RUN) {
        if (hlo_should_stop(job->values.context->pool, start / HLO_FOLD_RUN + 1))
            return false;
        const int64_t length = hlo_lesser(HLO_FOLD_RUN, job->length - start);
        args->length = (size_t)length;
        args->operand = hlo_fold_input_read(&job->values, first * job->length + start,
                                            (int64_t)args->groups * length, runs);
        job->kernel(args);
        args->positions[0] += start;
        if (args->positions[0] < start + length)
            break;
    }
    return true;
}

/* Gives at most MOST_ROWS contiguous elements in their compute type. */
static void widen(const search_job *job, const char *stored, int64_t count, void *out_computed)
{
    const size_t bytes = (size_t)count * hlo_element_bytes(job->values.element);
    alignas(64) char padded[(MOST_ROWS + HLO_KERNEL_PADDING) * sizeof(double)];
    memcpy(job->values.widening ? padded : out_computed, stored, bytes);
    if (job->values.widening)
        hlo_map_padded(job->values.context, job->values.widening, padded, out_computed, count);
}

static void search_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const search_job *job = data;
    const hlo_value *extremes = job->reducer->results[0];
    hlo_run_buffer runs[2];
    alignas(double) char totals[MOST_ROWS * sizeof(double)], init[sizeof(double)];
    int64_t positions[MOST_ROWS] = {0};
    widen(job, job->reducer->inits[0]->data, 1, init);
    const int64_t end = hlo_lesser((index + 1) * job->task_rows, extremes->count);
    for (int64_t first = index * job->task_rows; first < end; first += job->block_rows) {
        const int64_t rows = hlo_lesser(job->block_rows, end - first);
        widen(job, extremes->data + first * hlo_elements[extremes->element].bytes, rows, totals);
        hlo_fold_args args = {.totals = totals, .groups = (size_t)rows, .positions = positions};
        if (!search_rows(job, first, &args, runs))
            return;
        store_rows(job, first, &args, init);
    }
}

hloref_error *hlo_search_extremes(const hlo_reducer *reducer, hlo_kernel extreme, int dimension)
{
    const hloref_context *context = reducer->step->context;
    search_job job;
    job.reducer = reducer;
    job.kernel = find_kernel(context, reducer->inputs[0]->element);
    hlo_fold_input_init(&job.values, context, reducer->inputs[0]);
    HLO_TRY(
        hlo_fold(&job.values, extreme, reducer->inits[0], 1U << dimension, reducer->results[0]));

    job.length = reducer->inputs[0]->dims[dimension];
    job.index_stride = reducer->inputs[1]->strides[dimension];
    job.block_rows = hlo_lesser(hlo_greater(HLO_FOLD_RUN / job.length, 1), MOST_ROWS);
    job.task_rows = hlo_divide_up(TASK_ELEMENTS, job.length);
    hlo_pool_run(context->pool, hlo_divide_up(reducer->results[0]->count, job.task_rows),
                 search_task, &job);
    return NULL;
}
