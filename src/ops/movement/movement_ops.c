/* Ops that rearrange, join and pad tensors. A transposition or a reversal is a view. */
#include <string.h>

#include "exec/execute.h"
#include "infer/movement/movement_checks.h"
#include "infer/movement/movement_rules.h"
#include "infer/system/quantized_rules.h"
#include "ops/registry.h"
#include "tensor/box_copy.h"
#include "tensor/layout.h"

static const int64_t zeros[HLO_MAX_RANK];

static hloref_error *eval_transpose(hlo_step *step)
{
    hlo_value *operand = step->operands[0];
    const int64_t *permutation = hlo_get_integers(step->op->attrs, "permutation").items;
    int64_t strides[HLO_MAX_RANK];
    for (int d = 0; d < operand->rank; d++)
        strides[d] = operand->strides[permutation[d]];
    return hlo_tensor_view(operand, 0, operand->rank, step->types[0]->dims, strides,
                           &step->results[0]);
}

static hloref_error *eval_reverse(hlo_step *step)
{
    hlo_value *operand = step->operands[0];
    const hlo_integers dimensions = hlo_get_integers(step->op->attrs, "dimensions");
    int64_t strides[HLO_MAX_RANK], offset = 0;
    memcpy(strides, operand->strides, (size_t)operand->rank * sizeof *strides);
    for (int i = 0; i < dimensions.count; i++) {
        const int64_t d = dimensions.items[i];
        offset += (operand->dims[d] - 1) * strides[d];
        strides[d] = -strides[d];
    }
    return hlo_tensor_view(operand, offset, operand->rank, operand->dims, strides,
                           &step->results[0]);
}

static hloref_error *eval_concatenate(hlo_step *step)
{
    if (step->op->operands.count == 1)
        return hlo_eval_identity(step);
    HLO_TRY(hlo_step_create_result(step, 0));
    hlo_value *result = step->results[0];
    const int64_t dimension = hlo_get_integer(step->op->attrs, "dimension", 0);
    int64_t start = 0;
    for (int i = 0; i < step->op->operands.count; i++) {
        hlo_tensor_write(step->context->pool, result, start * result->strides[dimension],
                         step->operands[i]);
        start += step->operands[i]->dims[dimension];
    }
    return NULL;
}

/* The part of the operand that negative padding leaves, and where it lands in the result. */
typedef struct {
    int64_t dims[HLO_MAX_RANK], starts[HLO_MAX_RANK], to_strides[HLO_MAX_RANK];
    int64_t from_offset, to_offset;
    bool has_gaps;
} kept_box;

static int64_t count_cut(int64_t edge_padding, int64_t spacing, int64_t size)
{
    if (edge_padding >= 0)
        return 0;
    const int64_t last_cut = -(edge_padding + 1) / spacing;
    return last_cut < size ? last_cut + 1 : size;
}

/* Returns false if nothing is left. */
static bool find_kept_box(const hlo_value *operand, const hlo_value *result,
                          const int64_t *const padding[3], kept_box *out_box)
{
    *out_box = (kept_box){0};
    for (int d = 0; d < operand->rank; d++) {
        const int64_t size = operand->dims[d], spacing = size > 1 ? padding[2][d] + 1 : 1;
        const int64_t first = count_cut(padding[0][d], spacing, size);
        const int64_t kept = size - first - count_cut(padding[1][d], spacing, size);
        if (kept <= 0)
            return false;
        out_box->dims[d] = kept;
        out_box->starts[d] = padding[0][d] + first * spacing;
        out_box->to_strides[d] = result->strides[d] * (kept > 1 ? spacing : 1);
        out_box->from_offset += first * operand->strides[d];
        out_box->to_offset += out_box->starts[d] * result->strides[d];
        out_box->has_gaps |= kept > 1 && spacing > 1;
    }
    return true;
}

static void fill(hlo_step *step, int64_t offset, const int64_t *dims, const void *element)
{
    const hlo_value *result = step->results[0];
    hlo_copy_box(step->context->pool, hlo_element_bytes(result->element), result->rank, dims,
                 result->data + offset * hlo_elements[result->element].bytes, result->strides,
                 element, zeros);
}

/* Peels a slab off each side of each dimension, until only the box is left. */
static void fill_around(hlo_step *step, const kept_box *box, const void *element)
{
    const hlo_value *result = step->results[0];
    int64_t dims[HLO_MAX_RANK], offset = 0;
    memcpy(dims, result->dims, (size_t)result->rank * sizeof *dims);
    for (int d = 0; d < result->rank; d++) {
        const int64_t end = box->starts[d] + box->dims[d];
        dims[d] = box->starts[d];
        fill(step, offset, dims, element);
        dims[d] = result->dims[d] - end;
        fill(step, offset + end * result->strides[d], dims, element);
        dims[d] = box->dims[d];
        offset += box->starts[d] * result->strides[d];
    }
}

/* `padding` is low, high and interior. */
static hloref_error *pad_with(hlo_step *step, const void *element, const int64_t *const padding[3])
{
    HLO_TRY(hlo_step_create_result(step, 0));
    const hlo_value *operand = step->operands[0], *result = step->results[0];
    kept_box box;
    const bool keeps_any = find_kept_box(operand, result, padding, &box);
    if (keeps_any && !box.has_gaps)
        fill_around(step, &box, element);
    else
        fill(step, 0, result->dims, element);
    const int64_t size = hlo_elements[result->element].bytes;
    if (keeps_any)
        hlo_copy_box(step->context->pool, (size_t)size, result->rank, box.dims,
                     result->data + box.to_offset * size, box.to_strides,
                     operand->data + box.from_offset * size, operand->strides);
    return NULL;
}

static hloref_error *eval_pad(hlo_step *step)
{
    const hlo_fields attrs = step->op->attrs;
    const int64_t *const padding[] = {hlo_get_integers(attrs, "edge_padding_low").items,
                                      hlo_get_integers(attrs, "edge_padding_high").items,
                                      hlo_get_integers(attrs, "interior_padding").items};
    return pad_with(step, step->operands[1]->data, padding);
}

static hloref_error *eval_dynamic_pad(hlo_step *step)
{
    int64_t lists[3][HLO_MAX_RANK];
    for (int i = 0; i < 3; i++)
        hlo_list_read(step->operands[2 + i], lists[i]);
    return pad_with(step, step->operands[1]->data,
                    (const int64_t *const[]){lists[0], lists[1], lists[2]});
}

/* What a dimension gains by growing is unspecified. Here its bits are 0. */
static hloref_error *eval_set_dimension_size(hlo_step *step)
{
    hlo_value *operand = step->operands[0];
    const int64_t *dims = step->types[0]->dims;
    const int64_t d = hlo_get_integer(step->op->attrs, "dimension", 0);
    if (dims[d] <= operand->dims[d])
        return hlo_tensor_view(operand, 0, operand->rank, dims, operand->strides,
                               &step->results[0]);
    int64_t high[HLO_MAX_RANK] = {0};
    high[d] = dims[d] - operand->dims[d];
    return pad_with(step, zeros, (const int64_t *const[]){zeros, high, zeros});
}

static const hlo_attr_schema dimension_attrs[] = {
    HLO_REQUIRED("dimension", HLO_ATTR_INTEGER),
    {0},
};

const hlo_op_def hlo_movement_ops[] = {
    {HLO_OP("transpose", HLO_CORE, 1, 1), .role = HLO_TRANSPOSES,
     .check_quantization = hlo_check_quantized_transpose, .traits = HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("permutation", HLO_ATTR_INTEGERS)),
     .syntax = "% , dims = $permutation attrs :function", .infer = hlo_infer_transpose,
     .eval = eval_transpose, .summary = "Permutes dimensions"},
    {HLO_OP("reverse", HLO_CORE, 1, 1), .role = HLO_MOVES_ELEMENTS, .traits = HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("dimensions", HLO_ATTR_INTEGERS)),
     .syntax = "% , dims = $dimensions attrs :same", .infer = hlo_infer_reverse,
     .eval = eval_reverse, .summary = "Reverses the order along some dimensions"},
    {HLO_OP("concatenate", HLO_CORE, HLO_AT_LEAST(1), 1), .role = HLO_MOVES_ELEMENTS,
     .size = hlo_concatenate_size, .traits = HLO_QUANTIZED, .attrs = dimension_attrs,
     .syntax = "%* , dim = $dimension attrs :function", .infer = hlo_infer_concatenate,
     .eval = eval_concatenate, .summary = "Joins tensors along one dimension"},
    {HLO_OP("pad", HLO_CORE, 2, 1), .role = HLO_MOVES_ELEMENTS, .size = hlo_pad_size,
     .traits = HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("edge_padding_low", HLO_ATTR_INTEGERS),
                         HLO_REQUIRED("edge_padding_high", HLO_ATTR_INTEGERS),
                         HLO_REQUIRED("interior_padding", HLO_ATTR_INTEGERS)),
     .syntax = "% , % , low = $edge_padding_low , high = $edge_padding_high , "
               "interior = $interior_padding attrs :function",
     .infer = hlo_infer_pad, .eval = eval_pad,
     .summary = "Puts a value around and between the elements"},
    {HLO_OP("dynamic_pad", HLO_CORE, 5, 1), .role = HLO_MOVES_ELEMENTS,
     .steering = HLO_OPERANDS_FROM(2), .static_form = "pad", .size = hlo_dynamic_pad_size,
     .traits = HLO_QUANTIZED | HLO_READS_VALUES, .syntax = "%* attrs :function",
     .infer = hlo_infer_dynamic_pad, .eval = eval_dynamic_pad,
     .summary = "pad, with the amounts as operands"},
    {HLO_OP("set_dimension_size", HLO_CORE, 2, 1), .role = HLO_MOVES_ELEMENTS,
     .steering = HLO_OPERANDS_FROM(1), .size = hlo_resized_size,
     .traits = HLO_QUANTIZED | HLO_READS_VALUES, .attrs = dimension_attrs,
     .syntax = "% , % , dim = $dimension attrs :function", .infer = hlo_infer_set_dimension_size,
     .eval = eval_set_dimension_size, .summary = "Sets the size of a bounded dimension"},
    {0},
};
