/* fft: one dimension after another, in f64, with one rounding at the end. */
#include "base/integers.h"
#include "exec/execute.h"
#include "ops/fourier/fft_plan.h"
#include "ops/linear/operands.h"
#include "ops/reduce/arrange.h"
#include "ops/registry.h"

enum {
    LEAST_TASK_POINTS = 1 << 13,
    LONGEST_SHARED_LINE = 1 << 14, /* a block of longer ones would outgrow the caches */
};

/* The transform of one dimension of row-major tensors. A sheet is a set of evenly spaced lines:
 * all of them for the last dimension, else those with the same indices before the dimension. */
typedef struct {
    hlo_fft_plan plan;
    hlo_fourier_lines to, from;
    double divisor;
    int64_t sheet_lines, sheet_blocks, block_count, task_blocks;
    int width;
    double *scratch; /* for each worker */
} dimension_job;

static int64_t count_between(const hlo_value *tensor, int first, int end)
{
    int64_t count = 1;
    for (int d = first; d < end; d++)
        count *= tensor->dims[d];
    return count;
}

static hlo_fourier_lines lines_of(const hlo_value *tensor, int d)
{
    const bool is_complex = hlo_element_is(tensor->element, HLO_COMPLEX);
    const int64_t parts = is_complex ? 2 : 1;
    return (hlo_fourier_lines){
        .data = tensor->data,
        .is_f64 = hlo_element_part(tensor->element) == HLO_F64,
        .is_complex = is_complex,
        .line_step = d == tensor->rank - 1 ? parts * tensor->dims[d] : parts,
        .element_step = parts * count_between(tensor, d + 1, tensor->rank),
        .length = tensor->dims[d],
    };
}

static hlo_fourier_lines lines_from(hlo_fourier_lines lines, int64_t sheet, int64_t line)
{
    const int64_t offset = sheet * lines.length * lines.element_step + line * lines.line_step;
    lines.data = (char *)lines.data + offset * (lines.is_f64 ? sizeof(double) : sizeof(float));
    return lines;
}

static void transform_blocks(void *data, int64_t task, int worker)
{
    const dimension_job *job = data;
    double *scratch = job->scratch + (size_t)worker * hlo_fft_scratch_count(&job->plan, job->width);
    const int64_t end = hlo_lesser((task + 1) * job->task_blocks, job->block_count);
    for (int64_t i = task * job->task_blocks; i < end; i++) {
        const int64_t sheet = i / job->sheet_blocks, line = i % job->sheet_blocks * job->width;
        hlo_fft_lines(&job->plan, lines_from(job->to, sheet, line),
                      lines_from(job->from, sheet, line),
                      (int)hlo_lesser(job->width, job->sheet_lines - line), job->divisor, scratch);
    }
}

static hloref_error *run_job(const hloref_context *context, dimension_job *job, int64_t sheets)
{
    const int64_t length = job->plan.smooth_length;
    job->width = length > LONGEST_SHARED_LINE
                     ? 1
                     : (int)hlo_lesser(job->plan.kernels->lanes, job->sheet_lines);
    job->sheet_blocks = hlo_divide_up(job->sheet_lines, job->width);
    job->block_count = sheets * job->sheet_blocks;
    job->task_blocks = hlo_divide_up(LEAST_TASK_POINTS, length * job->width);
    const int64_t tasks = hlo_divide_up(job->block_count, job->task_blocks);
    const int workers = tasks > 1 ? hlo_pool_thread_count(context->pool) : 1;
    void *scratch;
    HLO_TRY(hlo_heap_alloc(context->heap, hlo_fft_scratch_count(&job->plan, job->width),
                           (size_t)workers * sizeof(double), &scratch));
    job->scratch = scratch;
    if (tasks > 1)
        hlo_pool_run(context->pool, tasks, transform_blocks, job);
    else
        transform_blocks(job, 0, 0);
    hlo_heap_free(scratch);
    return NULL;
}

static hloref_error *transform_dimension(const hloref_context *context, hlo_fft_type type, int d,
                                         hlo_value *to, const hlo_value *from, double divisor)
{
    const bool is_last = d == to->rank - 1;
    const int64_t outer = count_between(to, 0, d), inner = count_between(to, d + 1, to->rank);
    dimension_job job = {.to = lines_of(to, d),
                         .from = lines_of(from, d),
                         .divisor = divisor,
                         .sheet_lines = is_last ? outer : inner};
    hloref_error *error =
        hlo_fft_plan_init(context, type, (type == HLO_RFFT ? from : to)->dims[d], &job.plan);
    if (!error)
        error = run_job(context, &job, is_last ? 1 : outer);
    hlo_fft_plan_release(&job.plan);
    return error;
}

/* A forward transform starts with the last dimension, and an inverse one ends with it. */
static hloref_error *transform_dimensions(const hlo_step *step, int count, hlo_value *between)
{
    const hlo_fft_type type = hlo_fft_type_of(step->op);
    const bool is_inverse = type == HLO_IFFT || type == HLO_IRFFT;
    const hlo_fft_type complex_type = is_inverse ? HLO_IFFT : HLO_FFT;
    hlo_value *result = step->results[0];
    const int rank = result->rank;
    const double points = (double)count_between(result, rank - count, rank);
    for (int i = 0; i < count; i++) {
        const int d = is_inverse ? rank - count + i : rank - 1 - i;
        const bool ends = i == count - 1;
        HLO_TRY(transform_dimension(step->context, d == rank - 1 ? type : complex_type, d,
                                    ends ? result : between, i ? between : step->operands[0],
                                    ends && is_inverse ? points : 1));
    }
    return NULL;
}

static hloref_error *eval_fft(hlo_step *step)
{
    const hloref_context *context = step->context;
    HLO_TRY(hlo_step_create_result(step, 0));
    if (!step->results[0]->count)
        return NULL;
    HLO_TRY(hlo_convert_in_place(context, &step->operands[0], step->operands[0]->element));
    HLO_TRY(hlo_make_row_major(context->heap, &step->operands[0]));

    const int count = hlo_get_integers(step->op->attrs, "fft_length").count;
    const hlo_value *spectrum =
        hlo_fft_type_of(step->op) == HLO_IRFFT ? step->operands[0] : step->results[0];
    hlo_value *between = NULL;
    if (count > 1)
        HLO_TRY(
            hlo_tensor_create(context->heap, HLO_C128, spectrum->rank, spectrum->dims, &between));
    hloref_error *error = transform_dimensions(step, count, between);
    hlo_value_release(between);
    return error ? error
                 : hlo_convert_in_place(context, &step->results[0], step->results[0]->element);
}

const hlo_op_def hlo_fft_ops[] = {
    {HLO_OP("fft", HLO_CORE, 1, 1), .role = HLO_TRANSFORMS, .types = HLO_FLOAT | HLO_COMPLEX,
     .attrs = HLO_SCHEMA({.name = "fft_type",
                          .kind = HLO_ATTR_ENUM,
                          .required = true,
                          .mnemonic = "fft_type",
                          .choices = HLO_CHOICES("FFT", "IFFT", "RFFT", "IRFFT")},
                         HLO_REQUIRED("fft_length", HLO_ATTR_INTEGERS)),
     .syntax = "% , type = $fft_type , length = $fft_length attrs :function",
     .infer = hlo_infer_fft, .eval = eval_fft, .accuracy = HLO_REPRODUCIBLE,
     .summary = "The Fourier transform of the last one to three dimensions"},
    {0},
};
