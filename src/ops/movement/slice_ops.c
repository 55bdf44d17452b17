/* Ops that read or replace a box of a tensor. */
#include "exec/execute.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/movement/movement_checks.h"
#include "infer/movement/slice_rules.h"
#include "ops/registry.h"
#include "tensor/box_copy.h"
#include "tensor/layout.h"

/* A view keeps its whole buffer alive, and makes the next update of that buffer copy it. A slice
 * that is this many times smaller than the buffer is therefore copied itself. */
enum { SMALL_SLICE_RATIO = 16 };

static hloref_error *take_box(hlo_step *step, int64_t offset, const int64_t *strides)
{
    hlo_value *operand = step->operands[0];
    const hlo_value *owner = operand->base ? operand->base : operand;
    const hlo_type *type = step->types[0];
    const int64_t count = hlo_type_count(type);
    if (count == 0)
        return hlo_step_create_result(step, 0);
    if (!owner->owns_data || count > owner->count / SMALL_SLICE_RATIO)
        return hlo_tensor_view(operand, offset, type->rank, type->dims, strides, &step->results[0]);

    HLO_TRY(hlo_step_create_result(step, 0));
    const hlo_value *result = step->results[0];
    const int64_t size = hlo_elements[result->element].bytes;
    hlo_copy_box(step->context->pool, (size_t)size, result->rank, result->dims, result->data,
                 result->strides, operand->data + offset * size, strides);
    return NULL;
}

static hloref_error *take_ranges(hlo_step *step, const int64_t *starts, const int64_t *spacings)
{
    const hlo_value *operand = step->operands[0];
    const int64_t *dims = step->types[0]->dims;
    int64_t strides[HLO_MAX_RANK], offset = 0;
    /* The start of an empty range, and the spacing of a single element, could overflow. */
    for (int d = 0; d < operand->rank; d++) {
        offset += dims[d] > 0 ? starts[d] * operand->strides[d] : 0;
        strides[d] = dims[d] > 1 ? spacings[d] * operand->strides[d] : 0;
    }
    return take_box(step, offset, strides);
}

static hloref_error *eval_slice(hlo_step *step)
{
    return take_ranges(step, hlo_get_integers(step->op->attrs, "start_indices").items,
                       hlo_get_integers(step->op->attrs, "strides").items);
}

static hloref_error *eval_real_dynamic_slice(hlo_step *step)
{
    int64_t starts[HLO_MAX_RANK], spacings[HLO_MAX_RANK];
    hlo_list_read(step->operands[1], starts);
    hlo_list_read(step->operands[3], spacings);
    return take_ranges(step, starts, spacings);
}

/* The offset of a box that is not empty, once its start is moved so that it lies in `tensor`. */
static int64_t clamped_offset(const hlo_value *tensor, hlo_value *const start_indices[],
                              const int64_t *sizes)
{
    int64_t offset = 0;
    for (int d = 0; d < tensor->rank; d++) {
        const int64_t start = hlo_load_index(start_indices[d]->element, start_indices[d]->data);
        offset += hlo_clamp_start(start, tensor->dims[d] - sizes[d]) * tensor->strides[d];
    }
    return offset;
}

static hloref_error *eval_dynamic_slice(hlo_step *step)
{
    const hlo_value *operand = step->operands[0];
    if (hlo_type_count(step->types[0]) == 0)
        return hlo_step_create_result(step, 0);
    return take_box(step, clamped_offset(operand, step->operands + 1, step->types[0]->dims),
                    operand->strides);
}

static hloref_error *eval_dynamic_update_slice(hlo_step *step)
{
    hlo_value *operand = step->operands[0], *update = step->operands[1];
    if (update->count == 0)
        return hlo_eval_identity(step);
    if (update->count == operand->count) {
        step->results[0] = hlo_value_retain(update);
        return NULL;
    }
    HLO_TRY(hlo_tensor_unshared(step->context->heap, operand, &step->results[0]));
    hlo_value *result = step->results[0];
    hlo_tensor_write(step->context->pool, result,
                     clamped_offset(result, step->operands + 2, update->dims), update);
    return NULL;
}

static const hlo_attr_schema range_attrs[] = {
    HLO_REQUIRED("start_indices", HLO_ATTR_INTEGERS),
    HLO_REQUIRED("limit_indices", HLO_ATTR_INTEGERS),
    HLO_REQUIRED("strides", HLO_ATTR_INTEGERS),
    {0},
};

const hlo_op_def hlo_slice_ops[] = {
    {HLO_OP("slice", HLO_CORE, 1, 1), .role = HLO_MOVES_ELEMENTS, .traits = HLO_QUANTIZED,
     .attrs = range_attrs, .syntax = "% @ attrs :function", .hook = &hlo_slice_syntax,
     .infer = hlo_infer_slice, .eval = eval_slice, .summary = "A strided range of each dimension"},
    {HLO_OP("real_dynamic_slice", HLO_CORE, 4, 1), .role = HLO_MOVES_ELEMENTS,
     .steering = HLO_OPERANDS_FROM(1), .static_form = "slice", .size = hlo_real_dynamic_slice_size,
     .traits = HLO_QUANTIZED | HLO_READS_VALUES, .syntax = "%* attrs :function",
     .infer = hlo_infer_real_dynamic_slice, .eval = eval_real_dynamic_slice,
     .summary = "slice, with the ranges as operands"},
    {HLO_OP("dynamic_slice", HLO_CORE, HLO_AT_LEAST(1), 1), .role = HLO_READS_WINDOW,
     .steering = HLO_OPERANDS_FROM(1), .traits = HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("slice_sizes", HLO_ATTR_INTEGERS)),
     .syntax = "%* , sizes = $slice_sizes attrs :function", .infer = hlo_infer_dynamic_slice,
     .eval = eval_dynamic_slice, .summary = "A box of a fixed size, whose start is clamped"},
    {HLO_OP("dynamic_update_slice", HLO_CORE, HLO_AT_LEAST(2), 1), .role = HLO_WRITES_WINDOW,
     .steering = HLO_OPERANDS_FROM(2), .traits = HLO_QUANTIZED | HLO_UPDATES,
     .syntax = "%* attrs :function", .infer = hlo_infer_dynamic_update_slice,
     .eval = eval_dynamic_update_slice, .summary = "Replaces a box, whose start is clamped"},
    {0},
};
