#include "ops/linear/batch_solves.h"

#include <math.h>
#include <string.h>

#include "ops/linear/contraction.h"
#include "ops/linear/factorization.h"
#include "ops/linear/operands.h"

typedef struct batch_job batch_job;
struct batch_job {
    void (*run)(const batch_job *job, int64_t index, hlo_matrix x);
    bool is_transposed; /* the work is done on the transposes of the matrices */
    hlo_solve_options options;
    double scale[2];
    int32_t *pivots, *infos;

    const hloref_context *context;
    hlo_value *work, *triangles; /* in f64 and row-major order */
    int64_t count, task_count;   /* of matrices */
};

static hlo_matrix matrix_at(const hlo_value *tensor, int64_t index)
{
    const int64_t rows = tensor->dims[tensor->rank - 2], columns = tensor->dims[tensor->rank - 1];
    const bool is_complex = tensor->element == HLO_C128;
    const int64_t parts = is_complex ? 2 : 1;
    return (hlo_matrix){.data = (double *)tensor->data + index * rows * columns * parts,
                        .rows = rows,
                        .columns = columns,
                        .row_step = columns * parts,
                        .column_step = parts,
                        .is_complex = is_complex};
}

static void run_task(void *data, int64_t task, int worker)
{
    (void)worker;
    const batch_job *job = data;
    const int64_t end = hlo_lesser((task + 1) * job->task_count, job->count);
    for (int64_t i = task * job->task_count; i < end; i++) {
        const hlo_matrix x = matrix_at(job->work, i);
        job->run(job, i, x);
        if (job->context->pool->is_interrupted)
            return;
        for (int64_t k = 0; k < x.rows * x.row_step; k++)
            x.data[k] = isnan(x.data[k]) ? NAN : x.data[k];
    }
}

static hloref_error *compute(hlo_step *step, batch_job *job, hlo_value *operand,
                             hlo_value *triangles)
{
    const hloref_context *context = job->context = step->context;
    const int64_t *sizes = operand->dims + operand->rank - 2;
    const int64_t order =
        triangles ? triangles->dims[triangles->rank - 1] : hlo_lesser(sizes[0], sizes[1]);
    HLO_TRY(hlo_check_work(context, 0, (double)operand->count * (double)order / 2));
    if (triangles)
        HLO_TRY(hlo_working_copy(context, triangles, false, &job->triangles));
    HLO_TRY(hlo_working_copy(context, operand, job->is_transposed, &job->work));
    const hlo_matrix first = matrix_at(job->work, 0);
    job->count = job->work->count / (first.rows * first.columns);
    job->task_count = 1 + HLO_LEAST_TASK_WORK / 16 / (first.rows * first.columns) / first.rows;
    if (job->count > job->task_count)
        hlo_pool_run(context->pool, hlo_divide_up(job->count, job->task_count), run_task, job);
    else
        run_task(job, 0, 0);
    if (job->is_transposed)
        HLO_TRY(hlo_transpose_matrices(&job->work));
    HLO_TRY(hlo_convert_in_place(context, &job->work, operand->element));
    step->results[0] = hlo_value_retain(job->work);
    return NULL;
}

/* The result is a changed copy of `operand`. */
static hloref_error *run_job(hlo_step *step, batch_job job, hlo_value *operand,
                             hlo_value *triangles)
{
    if (!operand->count)
        return hlo_step_create_result(step, 0);
    hloref_error *error = compute(step, &job, operand, triangles);
    hlo_value_release(job.work);
    hlo_value_release(job.triangles);
    return error;
}

static void scale_matrix(hlo_matrix x, double re, double im)
{
    const int64_t count = x.rows * x.row_step;
    for (int64_t k = 0; im == 0 && re != 1 && k < count; k++)
        x.data[k] *= re;
    for (int64_t k = 0; im != 0 && k < count; k += 2) {
        const double real_part = x.data[k] * re - x.data[k + 1] * im;
        x.data[k + 1] = x.data[k] * im + x.data[k + 1] * re;
        x.data[k] = real_part;
    }
}

/* A solve from the right is one from the left, with everything transposed. */
static void solve_one(const batch_job *job, int64_t index, hlo_matrix x)
{
    const hlo_solve_options options = job->options;
    const bool transposes = options.transposes != job->is_transposed;
    hlo_matrix a = matrix_at(job->triangles, index);
    a.is_conjugated = options.conjugates;
    if (transposes) {
        a.column_step = a.row_step;
        a.row_step = x.column_step;
    }
    scale_matrix(x, job->scale[0], job->scale[1]);
    hlo_solve_triangle(job->context, a, options.is_lower != transposes, options.has_unit_diagonal,
                       x);
}

hloref_error *hlo_solve_batch(hlo_step *step, hlo_value *a, hlo_value *b, hlo_solve_options options)
{
    batch_job job = {solve_one, .is_transposed = !options.is_left, .options = options,
                     .scale = {1}};
    const hlo_element part = hlo_element_part(b->element);
    for (size_t i = 0; options.scale && i < (part == b->element ? 1 : 2); i++)
        job.scale[i] = hlo_load_float(part, options.scale->data + i * hlo_element_bytes(part));
    return run_job(step, job, b, a);
}

static void factor_cholesky(const batch_job *job, int64_t index, hlo_matrix x)
{
    const int64_t failure = hlo_factor_cholesky(job->context, x);
    if (job->infos)
        job->infos[index] = (int32_t)failure;
    else if (failure)
        for (int64_t k = 0; k < x.rows * x.row_step; k++)
            x.data[k] = NAN;
    else
        for (int64_t i = 1; i < x.rows; i++)
            memset(x.data + i * x.row_step, 0, (size_t)(i * x.column_step) * sizeof *x.data);
}

/* The transpose of a lower factor is the upper factor of the transpose. */
hloref_error *hlo_cholesky_batch(hlo_step *step, hlo_value *a, bool is_lower, int32_t *out_infos)
{
    return run_job(
        step, (batch_job){factor_cholesky, .is_transposed = is_lower, .infos = out_infos}, a, NULL);
}

static void factor_lu(const batch_job *job, int64_t index, hlo_matrix x)
{
    int32_t *pivots = job->pivots + index * hlo_lesser(x.rows, x.columns);
    const int64_t failure = hlo_factor_lu(job->context, x, pivots);
    if (job->infos)
        job->infos[index] = (int32_t)failure;
}

hloref_error *hlo_lu_batch(hlo_step *step, hlo_value *a, int32_t *out_pivots, int32_t *out_infos)
{
    return run_job(step, (batch_job){factor_lu, .pivots = out_pivots, .infos = out_infos}, a, NULL);
}
