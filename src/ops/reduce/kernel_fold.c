#include "ops/reduce/kernel_fold.h"

#include <string.h>

#include "ops/reduce/arrange.h"
#include "ops/reduce/strided_fold.h"

enum {
    SEGMENT = HLO_FOLD_RUN,
    MOST_WIDTH = 512,
    MOST_TOTALS = 1024,
    TASK_ELEMENTS = 1 << 15,
    LEAST_SHARED_TASKS = 4,
};

/* Some of the input's dimensions, innermost first, with their strides in row-major order. */
typedef struct {
    int rank;
    int64_t count, dims[HLO_MAX_RANK], strides[HLO_MAX_RANK];
} axes;

/* The input as [outer dimensions][groups][length][width]. Of the last three, which merge all the
 * dimensions that they can, only `length` is reduced. */
typedef struct {
    axes kept, reduced;
    int64_t groups, length, width;
} fold_shape;

/* A unit of work is one segment of the reduced elements, for one block of totals. */
typedef struct {
    const hlo_fold_input *input;
    hlo_fold_fn *kernel;
    hlo_element total;
    size_t parts; /* of an element, as the kernel sees it */
    fold_shape shape;
    int64_t block_groups, block_length, block_width; /* one run */
    int64_t segment_rounds, segment_length;          /* a round is one outer reduced index */
    int64_t segments, units, task_units;

    bool is_running, is_strided, is_worth_sharing;
    hlo_strided_fold strided;
    alignas(16) char start[16]; /* `init` as a total */
    hlo_value *partials;        /* [totals][segments], if there are several segments */
    hlo_value *result;
    const hlo_tile_program *rounding;
    hlo_tiler tiler;
} fold_job;

typedef struct {
    int64_t turn;
    hlo_run_buffer runs[2], trail;
    alignas(64) char totals[(MOST_TOTALS + HLO_KERNEL_PADDING) * 16];
} fold_scratch;

/* A complex sum is a real one of twice the width. */
static hlo_fold_fn *find_kernel(const hloref_context *context, hlo_kernel kernel,
                                hlo_element element)
{
    const hlo_element real = kernel == HLO_K_ADD ? hlo_element_part(element) : element;
    return context->kernels.fold[kernel][hlo_elements[real].compute];
}

bool hlo_can_fold(const hloref_context *context, hlo_kernel kernel, hlo_element element)
{
    return context->accumulate != HLO_ACCUMULATE_ORDERED && find_kernel(context, kernel, element);
}

static hlo_element computed_element(hlo_element element)
{
    return hlo_compute_element(hlo_elements[element].compute);
}

static hlo_element total_element(hlo_kernel kernel, hlo_element element)
{
    if (hlo_element_is(element, HLO_COMPLEX))
        return HLO_C128;
    const bool rounds = kernel == HLO_K_ADD || kernel == HLO_K_MULTIPLY;
    return rounds && hlo_element_is(element, HLO_FLOAT) ? HLO_F64 : computed_element(element);
}

static void find_shape(const hlo_fold_input *input, uint32_t reduced, fold_shape *out_shape)
{
    int64_t inner[3] = {1, 1, 1}, stride = 1;
    out_shape->kept.rank = out_shape->reduced.rank = 0;
    out_shape->kept.count = out_shape->reduced.count = 1;
    for (int d = input->rank - 1, level = 0; d >= 0; stride *= input->dims[d--]) {
        if (input->dims[d] == 1)
            continue;
        const bool is_reduced = reduced >> d & 1;
        level += level < 3 && is_reduced != (level == 1);
        if (level < 3) {
            inner[level] *= input->dims[d];
            continue;
        }
        axes *outer = is_reduced ? &out_shape->reduced : &out_shape->kept;
        outer->count *= outer->dims[outer->rank] = input->dims[d];
        outer->strides[outer->rank++] = stride;
    }
    out_shape->width = inner[0];
    out_shape->length = inner[1];
    out_shape->groups = inner[2];
}

static int64_t offset_along(const axes *outer, int64_t index)
{
    int64_t offset = 0;
    for (int d = 0; d < outer->rank; index /= outer->dims[d++])
        offset += index % outer->dims[d] * outer->strides[d];
    return offset;
}

static void divide_work(fold_job *job, bool is_one_segment)
{
    const fold_shape *shape = &job->shape;
    const int64_t width = job->block_width = hlo_lesser(shape->width, MOST_WIDTH);
    const bool has_whole_rows = width == shape->width;
    job->block_length = has_whole_rows ? hlo_lesser(shape->length, HLO_FOLD_RUN / width) : 1;
    const int64_t task_elements = hlo_divide_up(TASK_ELEMENTS, job->input->cost);
    const int64_t run = hlo_lesser(HLO_FOLD_RUN, task_elements);
    job->block_groups =
        has_whole_rows && job->block_length == shape->length
            ? hlo_lesser(hlo_greater(run / (shape->length * width), 1), MOST_TOTALS / width)
            : 1;
    job->segment_length = is_one_segment ? shape->length : hlo_lesser(shape->length, SEGMENT);
    job->segment_rounds = is_one_segment ? shape->reduced.count : SEGMENT / job->segment_length;
    job->segments = hlo_divide_up(shape->reduced.count, job->segment_rounds) *
                    hlo_divide_up(shape->length, job->segment_length);
    job->units = shape->kept.count * hlo_divide_up(shape->groups, job->block_groups) *
                 hlo_divide_up(shape->width, width) * job->segments;
    const int64_t count =
        shape->kept.count * shape->reduced.count * shape->groups * shape->length * shape->width;
    job->is_worth_sharing = count >= LEAST_SHARED_TASKS * task_elements;
    job->task_units =
        job->is_worth_sharing ? hlo_divide_up(task_elements, count / job->units) : job->units;
}

/* The program from stored elements to totals, or from totals to stored elements. */
static const hlo_tile_program *build_conversion(fold_job *job, hlo_element element, bool to_total)
{
    hlo_tiler *tiler = &job->tiler;
    hlo_tiler_start(tiler, job->input->context->flushes_denormals);
    const hlo_element from = to_total ? element : job->total, to = to_total ? job->total : element;
    const int input = hlo_tiler_add_input(tiler, from);
    hlo_tiler_add_output(
        tiler,
        job->total != computed_element(element)
            ? hlo_tile_convert(tiler, input, from, to)
            : (to_total ? hlo_tile_operand : hlo_tile_result)(tiler, input, element),
        to);
    return hlo_tiler_finish(tiler);
}

static void store_results(const fold_job *job, const void *totals, int64_t first, int64_t count)
{
    hlo_map_padded(job->input->context, job->rounding, totals,
                   job->result->data + first * hlo_elements[job->result->element].bytes, count);
}

static bool should_stop(const fold_job *job, fold_scratch *scratch)
{
    return hlo_should_stop(job->input->context->pool, ++scratch->turn);
}

/* Folds `length` rows of `width` elements, from element `first` on, for each of args->groups. */
static void fold_rows(const fold_job *job, int64_t first, int64_t length, int64_t width,
                      hlo_fold_args *args, fold_scratch *scratch)
{
    if (job->is_strided) {
        for (int64_t row = 0; row < length && !should_stop(job, scratch); row += SEGMENT) {
            hlo_fold_strided(&job->strided, first + row * job->shape.width, (int64_t)args->groups,
                             hlo_lesser(SEGMENT, length - row), width, args->totals,
                             args->is_fresh);
            args->is_fresh = false;
        }
        return;
    }
    for (int64_t row = 0; row < length && !should_stop(job, scratch); row += job->block_length) {
        const int64_t rows = hlo_lesser(job->block_length, length - row);
        const int64_t start = first + row * job->shape.width;
        const int64_t count = (int64_t)args->groups * rows * width;
        args->length = (size_t)rows;
        args->operand = hlo_fold_input_read(job->input, start, count, scratch->runs);
        job->kernel(args);
        args->is_fresh = false;
        if (job->is_running)
            store_results(job, args->trail, start, count);
    }
}

/* Takes the next digit, of the given base, off a unit's number. */
static int64_t take_digit(int64_t *number, int64_t base)
{
    if (*number == 0)
        return 0;
    const int64_t digit = *number % base;
    *number /= base;
    return digit;
}

static void fold_unit(const fold_job *job, int64_t unit, fold_scratch *scratch)
{
    const fold_shape *shape = &job->shape;
    const int64_t segment = take_digit(&unit, job->segments);
    const int64_t column =
        take_digit(&unit, hlo_divide_up(shape->width, job->block_width)) * job->block_width;
    const int64_t group =
        take_digit(&unit, hlo_divide_up(shape->groups, job->block_groups)) * job->block_groups;
    const int64_t width = hlo_lesser(job->block_width, shape->width - column);
    const int64_t groups = hlo_lesser(job->block_groups, shape->groups - group);
    const int64_t bytes = hlo_elements[job->total].bytes;
    hlo_fold_args args = {.totals = scratch->totals,
                          .trail = job->is_running ? scratch->trail.bytes : NULL,
                          .groups = (size_t)groups,
                          .width = (size_t)width * job->parts,
                          .is_fresh = job->partials != NULL};
    if (!args.is_fresh)
        hlo_copy_strided(scratch->totals, bytes, job->start, 0, groups * width, (size_t)bytes);

    int64_t round = segment;
    const int64_t row =
        take_digit(&round, hlo_divide_up(shape->length, job->segment_length)) * job->segment_length;
    round *= job->segment_rounds;
    const int64_t first =
        offset_along(&shape->kept, unit) + (group * shape->length + row) * shape->width + column;
    for (int64_t end = hlo_lesser(round + job->segment_rounds, shape->reduced.count);
         round < end && !job->input->context->pool->is_interrupted; round++)
        fold_rows(job, first + offset_along(&shape->reduced, round),
                  hlo_lesser(job->segment_length, shape->length - row), width, &args, scratch);

    const int64_t place = (unit * shape->groups + group) * shape->width + column;
    if (job->partials)
        hlo_copy_strided(job->partials->data + (place * job->segments + segment) * bytes,
                         job->segments * bytes, scratch->totals, bytes, groups * width,
                         (size_t)bytes);
    else if (!job->is_running)
        store_results(job, scratch->totals, place, groups * width);
}

static void fold_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const fold_job *job = data;
    fold_scratch scratch;
    scratch.turn = 0;
    const int64_t end = hlo_lesser((index + 1) * job->task_units, job->units);
    for (int64_t unit = index * job->task_units; unit < end; unit++)
        fold_unit(job, unit, &scratch);
}

static void plan_job(fold_job *job, const hlo_fold_input *input, hlo_kernel kernel,
                     uint32_t reduced, bool is_running)
{
    job->input = input;
    job->kernel = find_kernel(input->context, kernel, input->element);
    job->total = total_element(kernel, input->element);
    job->parts = job->total == HLO_C128 ? 2 : 1;
    job->is_running = is_running;
    job->partials = NULL;
    find_shape(input, reduced, &job->shape);
    job->is_strided =
        !is_running && hlo_strided_fold_init(&job->strided, input, job->shape.length,
                                             job->shape.width, job->kernel, job->total);
    /* Pieces of a product can overflow and underflow where the whole does neither. */
    divide_work(job, is_running || (kernel == HLO_K_MULTIPLY && job->total == HLO_F64));
}

bool hlo_fold_leaves_threads_idle(const hlo_fold_input *input, hlo_kernel kernel, uint32_t reduced)
{
    fold_job job;
    plan_job(&job, input, kernel, reduced, false);
    return job.is_worth_sharing && job.units < hlo_pool_thread_count(input->context->pool);
}

static void run_job(fold_job *job, const hlo_value *init, hlo_value *result)
{
    const hloref_context *context = job->input->context;
    alignas(64) char padded[HLO_KERNEL_PADDING * sizeof job->start];
    memcpy(padded, init->data, hlo_element_bytes(init->element));
    hlo_map_padded(context, build_conversion(job, init->element, true), padded, job->start, 1);
    job->rounding = build_conversion(job, result->element, false);
    job->result = result;
    if (job->task_units >= job->units)
        fold_task(job, 0, 0);
    else
        hlo_pool_run(context->pool, hlo_divide_up(job->units, job->task_units), fold_task, job);
}

hloref_error *hlo_fold(const hlo_fold_input *input, hlo_kernel kernel, const hlo_value *init,
                       uint32_t reduced, hlo_value *result)
{
    fold_job job;
    plan_job(&job, input, kernel, reduced, false);
    if (job.segments > 1)
        HLO_TRY(hlo_tensor_create(input->context->heap, job.total, 2,
                                  (int64_t[]){result->count, job.segments}, &job.partials));
    run_job(&job, init, result);
    if (!job.partials)
        return NULL;
    hlo_fold_input partials;
    hlo_fold_input_init(&partials, input->context, job.partials);
    hloref_error *error = hlo_fold(&partials, kernel, init, 1U << 1, result);
    hlo_value_release(job.partials);
    return error;
}

void hlo_fold_running(const hlo_fold_input *input, hlo_kernel kernel, const hlo_value *init,
                      int dimension, hlo_value *result)
{
    fold_job job;
    plan_job(&job, input, kernel, 1U << dimension, true);
    run_job(&job, init, result);
}
