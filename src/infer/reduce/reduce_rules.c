#include "infer/reduce/reduce_rules.h"

#include "infer/movement/movement_checks.h"
#include "infer/reduce/reducer_rule.h"
#include "ir/custom_call.h"

hloref_error *hlo_require_tensors(const hlo_op *op)
{
    for (int i = 0; i < op->operands.count + op->results.count; i++) {
        const hlo_type *type = i < op->operands.count ? hlo_operand_type(op, i)
                                                      : hlo_result_type(op, i - op->operands.count);
        HLO_REQUIRE(type->kind == HLO_TENSOR, "it works on tensors, not on %s",
                    HLO_TYPE_TEXT(type));
    }
    return NULL;
}

hloref_error *hlo_infer_common_shape(const char *constraint, const hlo_inference *in, int count,
                                     hlo_type *out_shape)
{
    *out_shape = *in->operands[0];
    for (int i = 1; i < count; i++) {
        HLO_REQUIRE(hlo_shapes_compatible(out_shape, in->operands[i]),
                    "%s the inputs must have one shape, but %s is incompatible with %s", constraint,
                    HLO_TYPE_TEXT(in->operands[i]), HLO_TYPE_TEXT(out_shape));
        hlo_type_refine_shape(out_shape, in->operands[i]);
    }
    return NULL;
}

hloref_error *hlo_infer_reduction(hlo_inference *in, int operand_count, const hlo_region *body,
                                  hlo_reduction_constraints names, hlo_type *out_shape)
{
    const int count = in->op->results.count;
    HLO_REQUIRE(count > 0 && operand_count == 2 * count,
                "%s there must be an input and an initial value for each result, but there are %d "
                "operands and %d results",
                names.counts, operand_count, count);
    HLO_TRY(hlo_infer_common_shape(names.shapes, in, count, out_shape));
    for (int i = 0; i < count; i++)
        HLO_TRY(hlo_require_same_element(names.inits, in->operands[i], in->operands[count + i]));
    HLO_TRY(hlo_require_reducer_on(names.body, body, in->operands, in->operands + count, count));
    for (int i = 0; i < count; i++)
        hlo_type_copy_element(&in->results[i], hlo_reducer_type(body, i));
    return NULL;
}

/* Upstream lets a reducer work on slices of the result, though the specification does not. */
static bool is_slice_of(const hlo_type *slice, const hlo_type *whole)
{
    int matched = 0;
    for (int d = 0; d < whole->rank && matched < slice->rank; d++)
        matched += hlo_sizes_agree(slice->dims[matched], whole->dims[d]);
    return matched >= slice->rank || whole->rank == HLO_UNRANKED;
}

hloref_error *hlo_shape_reduction(hlo_inference *in, const hlo_type *shape)
{
    const int count = in->op->results.count;
    for (int i = 0; i < count; i++) {
        HLO_REQUIRE(is_slice_of(in->operands[count + i], shape),
                    "the initial value %s must have rank 0",
                    HLO_TYPE_TEXT(in->operands[count + i]));
        hlo_type_copy_shape(&in->results[i], shape);
    }
    return NULL;
}

hloref_error *hlo_infer_reduce(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_reduction_constraints names = {"(C3)", "(C1)", "(C2) an input and its initial value",
                                             "(C6) the body"};
    hlo_type input = {0};
    HLO_TRY(hlo_infer_reduction(in, op->operands.count, op->regions[0], names, &input));
    const hlo_integers dimensions = hlo_get_integers(op->attrs, "dimensions");
    HLO_TRY(hlo_require_dimensions("(C4, C5) dimensions", dimensions, input.rank));
    if (input.rank == HLO_UNRANKED)
        return NULL;

    hlo_type shape = hlo_tensor_type(input.element, 0, NULL);
    shape.rank = input.rank - dimensions.count;
    const uint32_t reduced = hlo_dimension_bits(dimensions);
    for (int d = 0, kept = 0; d < input.rank; d++)
        if (!(reduced >> d & 1))
            hlo_copy_dimension(&shape, kept++, &input, d);
    return hlo_shape_reduction(in, &shape);
}

/* The region takes `copies` scalars in a row for each operand. */
static hloref_error *require_element_arguments(const char *what, const hlo_inference *in,
                                               int input_count, int copies)
{
    const hlo_ssas arguments = hlo_region_arguments(hlo_applied_region(in->op));
    HLO_REQUIRE(arguments.count == copies * input_count, "%s must take %d arguments, not %d", what,
                copies * input_count, arguments.count);
    for (int i = 0; i < arguments.count; i++)
        HLO_TRY(hlo_require_scalar_of(what, arguments.items[i]->type, in->operands[i / copies]));
    return NULL;
}

hloref_error *hlo_infer_map(hlo_inference *in)
{
    const hlo_op *op = in->op;
    hlo_type *result = &in->results[0];
    HLO_TRY(hlo_infer_common_shape("(C1)", in, op->operands.count, result));
    const hlo_integers dimensions = hlo_get_integers(op->attrs, "dimensions");
    bool lists_all = result->rank == HLO_UNRANKED || dimensions.count == result->rank;
    for (int d = 0; d < dimensions.count; d++)
        lists_all &= dimensions.items[d] == d;
    HLO_REQUIRE(lists_all, "(C3) dimensions must list every dimension in order, but is %s",
                HLO_INTEGERS_TEXT(dimensions.items, dimensions.count));

    HLO_TRY(require_element_arguments("(C4) the computation", in, op->operands.count, 1));
    const hlo_ssas returned = hlo_region_exit(op->regions[0])->operands;
    HLO_REQUIRE(returned.count == 1, "(C4) the computation must return one value, not %d",
                returned.count);
    const hlo_type *type = returned.items[0]->type;
    hlo_type_copy_element(result, type);
    return hlo_require_scalar_of("(C4) the computation", type, type);
}

hloref_error *hlo_infer_sort(hlo_inference *in)
{
    const hlo_op *op = in->op;
    HLO_REQUIRE(op->results.count == op->operands.count,
                "(C2) there must be a result for each of the %d inputs, but there are %d",
                op->operands.count, op->results.count);
    hlo_type shape;
    HLO_TRY(hlo_infer_common_shape("(C3)", in, op->operands.count, &shape));
    const int64_t dimension = hlo_get_integer(op->attrs, "dimension", -1);
    HLO_REQUIRE(shape.rank == HLO_UNRANKED || (dimension >= -shape.rank && dimension < shape.rank),
                "(C4) dimension %" PRId64 " is out of range for rank %d", dimension, shape.rank);
    HLO_TRY(require_element_arguments("(C5) the comparator", in, op->operands.count, 2));
    for (int i = 0; i < op->results.count; i++) {
        hlo_type_copy_element(&in->results[i], in->operands[i]);
        hlo_type_copy_shape(&in->results[i], &shape);
    }
    return hlo_require_predicate_result("(C5) the comparator", op->regions[0]);
}

static hloref_error *read_k(const hlo_inference *in, int index, int64_t *out_k)
{
    HLO_TRY(hlo_require_indices("k", in->operands[index]));
    HLO_TRY(hlo_require_rank("k", in->operands[index], 0));
    const hlo_value *k = in->values[index];
    *out_k = k ? hlo_load_index(k->element, k->data) : HLO_DYNAMIC;
    HLO_REQUIRE(!k || *out_k >= 0, "k must not be negative, but is %" PRId64, *out_k);
    return NULL;
}

static hloref_error *find_k(const hlo_inference *in, int64_t *out_k)
{
    *out_k = hlo_get_integer(in->op->attrs, "k", 0);
    if (in->op->target)
        HLO_TRY(hlo_require_tensors(in->op));
    if (hlo_op_has(in->op, HLO_READS_VALUES))
        return read_k(in, 1, out_k);
    if (in->op->target) { /* whose result alone tells */
        const hlo_type *values = &in->results[0];
        *out_k = values->rank > 0 ? values->dims[values->rank - 1] : HLO_DYNAMIC;
        return NULL;
    }
    HLO_REQUIRE(*out_k >= 0, "k must not be negative, but is %" PRId64, *out_k);
    return NULL;
}

hloref_error *hlo_infer_top_k(hlo_inference *in)
{
    int64_t k;
    HLO_TRY(find_k(in, &k));
    const hlo_type *operand = in->operands[0];
    hlo_type *values = &in->results[0], *indices = &in->results[1];
    HLO_TRY(hlo_require_class("the operand", operand, HLO_BOOL | HLO_INTEGER | HLO_FLOAT));
    HLO_REQUIRE(operand->rank != 0, "the operand's rank must be at least 1");
    *values = *operand;
    if (operand->rank != HLO_UNRANKED) {
        const int last = operand->rank - 1;
        HLO_REQUIRE(hlo_size_may_fit(k, operand, last),
                    "the last dimension of %s must be at least k, which is %" PRId64,
                    HLO_TYPE_TEXT(operand), k);
        HLO_REQUIRE(operand->dims[last] - 1 <= INT32_MAX,
                    "the last dimension of %s is too large for i32 indices",
                    HLO_TYPE_TEXT(operand));
        values->dims[last] = k;
        hlo_type_set_bound(values, last, HLO_DYNAMIC);
    }
    *indices = hlo_tensor_type(HLO_I32, 0, NULL);
    hlo_type_copy_shape(indices, values);
    return NULL;
}

/* Without aggregation it gives more than k elements, and only its type says how many. */
hloref_error *hlo_infer_approx_top_k(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_fields config = hlo_call_config(op);
    const int count = op->results.count;
    const bool takes_k = hlo_op_has(op, HLO_READS_VALUES);
    HLO_TRY(hlo_require_tensors(op));
    HLO_REQUIRE(hlo_call_argument_count(op) == 2 * count + takes_k,
                "each result must have an input and an initial value");
    HLO_REQUIRE(hlo_applied_region(op), "called_computations must name one defined function");
    HLO_TRY(require_element_arguments("the comparator", in, count, 2));
    HLO_TRY(hlo_require_predicate_result("the comparator", hlo_applied_region(op)));
    hlo_type shape;
    HLO_TRY(hlo_infer_common_shape("the inputs:", in, count, &shape));
    int64_t k = hlo_get_integer(config, "top_k", -1);
    if (takes_k)
        HLO_TRY(read_k(in, 2 * count, &k));
    HLO_REQUIRE(takes_k || k >= 0, "backend_config must give top_k");
    int64_t d = hlo_get_integer(config, "reduction_dim", -1);
    HLO_TRY(hlo_require_dimensions("reduction_dim", (hlo_integers){&d, 1}, shape.rank));
    if (shape.rank != HLO_UNRANKED) {
        if (!hlo_get_integer(config, "aggregate_to_topk", true))
            k = in->results[0].rank == shape.rank ? in->results[0].dims[d] : HLO_DYNAMIC;
        HLO_REQUIRE(hlo_size_may_fit(k, &shape, (int)d),
                    "the inputs have fewer than %" PRId64 " elements along reduction_dim", k);
        shape.dims[d] = k;
        hlo_type_set_bound(&shape, (int)d, HLO_DYNAMIC);
    }
    for (int i = 0; i < count; i++) {
        hlo_type_copy_element(&in->results[i], in->operands[i]);
        hlo_type_copy_shape(&in->results[i], &shape);
    }
    return NULL;
}
