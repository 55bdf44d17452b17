/* Ops that make a tensor, or give one another shape. None of them copies if a view will do. */
#include "ops/movement/shape_change_ops.h"

#include "exec/map.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/movement/shape_change_rules.h"
#include "infer/system/quantized_rules.h"
#include "ops/registry.h"
#include "tensor/layout.h"

hloref_error *hlo_eval_constant(hlo_step *step)
{
    hlo_value *value = hlo_get(step->op->attrs, "value")->tensor;
    if (value->element != step->types[0]->element)
        return hlo_tensor_retype(value, step->types[0]->element, &step->results[0]);
    step->results[0] = value;
    return NULL;
}

static hloref_error *broadcast_to_result(hlo_step *step, hlo_value *tensor, const int64_t *mapping)
{
    return hlo_tensor_broadcast(tensor, mapping, step->types[0]->rank, step->types[0]->dims,
                                &step->results[0]);
}

static hloref_error *eval_constant_like(hlo_step *step)
{
    return broadcast_to_result(step, hlo_get(step->op->attrs, "value")->tensor, NULL);
}

static void count_up(const hloref_context *context, hlo_value *ramp)
{
    enum { BATCH = 2048 };
    int64_t indices[BATCH];
    for (int64_t first = 0; first < ramp->count; first += BATCH) {
        const int64_t count = ramp->count - first < BATCH ? ramp->count - first : BATCH;
        for (int64_t i = 0; i < count; i++)
            indices[i] = first + i;
        hlo_reader reader;
        hlo_reader_init(&reader, indices, sizeof *indices, 1, &count, (int64_t[]){1});
        hlo_map_convert(context, &reader, HLO_I64,
                        ramp->data + first * hlo_elements[ramp->element].bytes, ramp->element,
                        count);
    }
}

hloref_error *hlo_eval_iota(hlo_step *step)
{
    const hlo_type *type = step->types[0];
    if (hlo_type_count(type) == 0)
        return hlo_step_create_result(step, 0);
    const int64_t dimension = hlo_get_integer(step->op->attrs, "iota_dimension", 0);
    hlo_value *ramp;
    HLO_TRY(
        hlo_tensor_create(step->context->heap, type->element, 1, &type->dims[dimension], &ramp));
    count_up(step->context, ramp);
    hloref_error *error = broadcast_to_result(step, ramp, &dimension);
    hlo_value_release(ramp);
    return error;
}

hloref_error *hlo_eval_reshape(hlo_step *step)
{
    return hlo_tensor_reshape(step->context->heap, step->operands[0], step->types[0]->rank,
                              step->types[0]->dims, &step->results[0]);
}

static hloref_error *eval_broadcast(hlo_step *step)
{
    return broadcast_to_result(step, step->operands[0], NULL);
}

hloref_error *hlo_eval_broadcast_in_dim(hlo_step *step)
{
    return broadcast_to_result(step, step->operands[0],
                               hlo_get_integers(step->op->attrs, "broadcast_dimensions").items);
}

/* Only a dimension of the operand can give a bounded dimension of the result its size. */
static hloref_error *check_result_is_sized(const hlo_op *op)
{
    const hlo_integers mapping = hlo_get_integers(op->attrs, "broadcast_dimensions");
    hlo_type result = *hlo_result_type(op, 0);
    for (int d = 0; d < mapping.count; d++)
        result.dims[mapping.items[d]] = 1;
    if (!hlo_type_is_static(&result))
        return hlo_unsupported("a dynamic dimension that the operand lacks is not supported");
    return NULL;
}

static const hlo_attr_schema value_attrs[] = {
    HLO_REQUIRED("value", HLO_ATTR_CONSTANT),
    {0},
};

const hlo_op_def hlo_shape_change_ops[] = {
    {HLO_OP("constant", HLO_ANY_HLO | HLO_SDY, 0, 1), .role = HLO_GENERATES,
     .traits = HLO_CONSTANT | HLO_EXACT_TYPE | HLO_QUANTIZED | HLO_PER_AXIS, .attrs = value_attrs,
     .syntax = "@", .hook = &hlo_constant_syntax, .infer = hlo_infer_constant,
     .eval = hlo_eval_constant, .summary = "A literal"},
    {HLO_OP("constant_like", HLO_CHLO, 1, 1), .role = HLO_FILLS_LIKE,
     .traits = HLO_EXACT_TYPE | HLO_READS_SHAPE_ONLY, .attrs = value_attrs,
     .infer = hlo_infer_constant_like, .eval = eval_constant_like,
     .summary = "One value in the shape of the operand"},
    {HLO_OP("iota", HLO_CORE, 0, 1), .role = HLO_GENERATES, .types = HLO_NUMBER,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("iota_dimension", HLO_ATTR_INTEGER)),
     .syntax = "dim = $iota_dimension attrs :result", .infer = hlo_infer_iota,
     .eval = hlo_eval_iota, .summary = "Each element's index along one dimension"},
    {HLO_OP("reshape", HLO_CORE, 1, 1), .role = HLO_RESHAPES,
     .check_quantization = hlo_check_quantized_reshape, .traits = HLO_QUANTIZED,
     .syntax = "% attrs :function", .infer = hlo_infer_reshape, .eval = hlo_eval_reshape,
     .summary = "The same elements in another shape"},
    {HLO_OP("broadcast", HLO_CORE, 1, 1), .role = HLO_REPEATS, .traits = HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("broadcast_sizes", HLO_ATTR_INTEGERS)),
     .syntax = "% , sizes = $broadcast_sizes attrs :function", .infer = hlo_infer_broadcast,
     .eval = eval_broadcast, .summary = "Adds leading dimensions"},
    {HLO_OP("broadcast_in_dim", HLO_CORE, 1, 1), .role = HLO_STRETCHES,
     .check_quantization = hlo_check_quantized_broadcast, .traits = HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("broadcast_dimensions", HLO_ATTR_INTEGERS)),
     .syntax = "% , dims = $broadcast_dimensions attrs :function",
     .infer = hlo_infer_broadcast_in_dim, .check_support = check_result_is_sized,
     .eval = hlo_eval_broadcast_in_dim, .summary = "Adds and stretches dimensions"},
    {0},
};
