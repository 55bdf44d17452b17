#include "ops/linear/lapack_batch.h"

#include <math.h>
#include <string.h>

#include "ops/linear/contraction.h"
#include "ops/linear/lapack_routines.h"
#include "ops/linear/operands.h"
#include "ops/reduce/arrange.h"

/* LAPACK counts its workspace, of up to eight times as many numbers, in 32 bits. */
enum { MOST_ELEMENTS = 1 << 27, NOT_FINITE = -4 /* the info that JAX's own kernels give */ };

typedef struct {
    hlo_step *step;
    const hlo_signature *signature;
    hlo_matrix_call call;
    hlo_blas blas;
    hlo_value *parts[HLO_PART_COUNT]; /* in f64, with each matrix transposed */
    int64_t count, task_count;        /* of matrices */
    _Atomic(hloref_error *) error;
} batch;

static size_t part_bytes(const batch *self, hlo_part part)
{
    return hlo_tensor_bytes(self->parts[part]) / (size_t)self->count;
}

static bool is_finite(const batch *self, const hlo_lapack_frame *frame)
{
    const hlo_value *matrices = self->parts[HLO_MATRIX];
    const int64_t rows = matrices->dims[matrices->rank - 1];
    const int64_t count = matrices->count / self->count * frame->numbers;
    const bool reads_triangle = self->signature->routine == hlo_syevd;
    const double *numbers = frame->parts[HLO_MATRIX];
    for (int64_t i = 0; i < count; i++) {
        if (isfinite(numbers[i]))
            continue;
        const int64_t row = i / frame->numbers % rows, column = i / frame->numbers / rows;
        if (!reads_triangle || row == column || (row > column) == self->call.is_lower)
            return false;
    }
    return true;
}

static void finish_results(const batch *self, const hlo_lapack_frame *frame)
{
    const bool has_failed = frame->info && self->signature->iterates;
    for (const hlo_part *part = self->call.results; *part; part++) {
        if (!self->parts[*part] || self->parts[*part]->element == HLO_I32)
            continue;
        double *numbers = frame->parts[*part];
        for (size_t i = 0; i < part_bytes(self, *part) / sizeof *numbers; i++)
            numbers[i] = has_failed || isnan(numbers[i]) ? NAN : numbers[i];
    }
    if (self->parts[HLO_INFO])
        *(int32_t *)frame->parts[HLO_INFO] = frame->info;
}

static void decompose(batch *self, int64_t index)
{
    hlo_lapack_frame frame = {.call = &self->call,
                              .blas = &self->blas,
                              .heap = self->step->context->heap,
                              .variant = self->step->variant,
                              .numbers = hlo_element_is(self->call.element, HLO_COMPLEX) ? 2 : 1};
    for (hlo_part part = 0; part < HLO_PART_COUNT; part++)
        if (self->parts[part])
            frame.parts[part] = self->parts[part]->data + (size_t)index * part_bytes(self, part);
    if (self->signature->iterates && !is_finite(self, &frame))
        frame.info = NOT_FINITE;
    else
        self->signature->routine(&frame);
    finish_results(self, &frame);
    for (int i = 0; i < frame.workspace_count; i++)
        hlo_heap_free(frame.workspaces[i]);
    hloref_error *none = NULL;
    if (!atomic_compare_exchange_strong(&self->error, &none, frame.error))
        hloref_error_free(frame.error);
}

static void run_task(void *data, int64_t task, int worker)
{
    (void)worker;
    batch *self = data;
    const int64_t end = hlo_lesser((task + 1) * self->task_count, self->count);
    for (int64_t i = task * self->task_count;
         i < end && !self->error && !hlo_should_stop(self->step->context->pool, 0); i++)
        decompose(self, i);
}

static hloref_error *create_part(batch *self, hlo_part part, const hlo_type *declared)
{
    hlo_type type = *declared;
    if (hlo_part_rank(part) == 2) {
        type.dims[type.rank - 2] = declared->dims[type.rank - 1];
        type.dims[type.rank - 1] = declared->dims[type.rank - 2];
    }
    HLO_TRY(hlo_tensor_create(self->step->context->heap, hlo_working_element(type.element),
                              type.rank, type.dims, &self->parts[part]));
    memset(self->parts[part]->data, 0, hlo_tensor_bytes(self->parts[part]));
    return NULL;
}

static hloref_error *check_size(batch *self)
{
    double largest = 0, order = 0;
    for (int i = 0; i < 2 * HLO_MOST_PARTS; i++) {
        const hlo_part part = (i % 2 ? self->call.results : self->signature->operands)[i / 2];
        if (hlo_part_rank(part) != 2 || hlo_part_is_open(&self->call, part))
            continue;
        const hlo_type type = hlo_part_type(&self->call, part);
        largest = fmax(largest, fmax((double)type.dims[0], 1) * fmax((double)type.dims[1], 1));
        if (part == HLO_MATRIX)
            order = (double)hlo_lesser(type.dims[0], type.dims[1]);
    }
    if (largest > MOST_ELEMENTS)
        return hlo_limit("a matrix has %.0f elements, and the limit for LAPACK is %d", largest,
                         MOST_ELEMENTS);
    const double work = 16 * (largest + 64) * (order + 1);
    self->task_count = 1 + (int64_t)(HLO_LEAST_TASK_WORK / work);
    return hlo_check_work(self->step->context, 0, work * (double)self->count);
}

static hloref_error *prepare(batch *self)
{
    hlo_step *step = self->step;
    hlo_type types[HLO_MOST_PARTS];
    const hlo_type *operands[HLO_MOST_PARTS] = {0};
    for (int i = 0; self->signature->operands[i]; i++) {
        const hlo_value *operand = step->operands[i];
        types[i] = hlo_tensor_type(operand->element, operand->rank, operand->dims);
        operands[i] = &types[i];
    }
    HLO_TRY(hlo_read_matrix_call(step->op, operands, &self->call));
    HLO_TRY(hlo_count_elements(self->call.batch_rank, step->operands[0]->dims, &self->count));
    HLO_TRY(check_size(self));
    for (int i = 0; self->signature->operands[i]; i++) {
        const hlo_part part = self->signature->operands[i];
        HLO_TRY(hlo_working_copy(step->context, step->operands[i], hlo_part_rank(part) == 2,
                                 &self->parts[part]));
    }
    for (int i = 0; self->call.results[i]; i++) {
        const hlo_part part = self->call.results[i];
        if (!self->parts[part] && !hlo_part_is_open(&self->call, part))
            HLO_TRY(create_part(self, part, step->types[i]));
    }
    return NULL;
}

static hloref_error *compute(batch *self)
{
    hlo_step *step = self->step;
    HLO_TRY(prepare(self));
    if (!hlo_blas_open(&self->blas))
        return hlo_limit("OpenBLAS cannot be loaded, or has no memory to work in");
    const bool has_lapack = self->blas.has_lapack;
    if (has_lapack)
        hlo_pool_run(step->context->pool, hlo_divide_up(self->count, self->task_count), run_task,
                     self);
    hlo_blas_close(&self->blas);
    HLO_REQUIRE_MEANING(has_lapack, "this OpenBLAS was built without LAPACK");
    HLO_TRY(self->error);
    for (int i = 0; self->call.results[i]; i++) {
        const hlo_part part = self->call.results[i];
        if (!self->parts[part]) {
            HLO_TRY(hlo_step_create_open_result(step, i));
            continue;
        }
        step->results[i] = hlo_value_retain(self->parts[part]);
        if (hlo_part_rank(part) == 2)
            HLO_TRY(hlo_transpose_matrices(&step->results[i]));
        HLO_TRY(hlo_convert_in_place(step->context, &step->results[i], step->types[i]->element));
    }
    return NULL;
}

hloref_error *hlo_eval_lapack_call(hlo_step *step)
{
    batch self = {.step = step, .signature = step->op->target->signature};
    hloref_error *error = compute(&self);
    hlo_values_release(self.parts, HLO_PART_COUNT);
    return error;
}

bool hlo_has_layout(const hlo_op *op, bool of_result, int index, bool is_column_major)
{
    const hlo_fields layouts =
        hlo_get_fields(op->attrs, of_result ? "result_layouts" : "operand_layouts");
    if (index >= layouts.count)
        return false;
    const hlo_value *layout = layouts.items[index].value->tensor;
    for (int64_t i = 0; i < layout->count; i++) {
        const int64_t place = is_column_major && layout->count >= 2 && i < 2 ? 1 - i : i;
        if (hlo_load_integer(layout->element, hlo_tensor_element(layout, i)) !=
            layout->count - 1 - place)
            return false;
    }
    return true;
}

hloref_error *hlo_check_lapack_layouts(const hlo_op *op)
{
    hlo_matrix_call call;
    HLO_TRY(hlo_read_matrix_call(op, NULL, &call));
    for (int side = 0; side < 2; side++) {
        const hlo_part *parts = side ? call.results : op->target->signature->operands;
        for (int i = 0; parts[i]; i++)
            HLO_REQUIRE_MEANING(
                hlo_part_is_open(&call, parts[i]) ||
                    hlo_has_layout(op, side, i, hlo_part_rank(parts[i]) == 2 && !call.is_row_major),
                "@%s is supported only with column-major layouts", op->target->name);
    }
    return NULL;
}
