#include "infer/system/quantized_rules.h"

#include <stdlib.h>

#include "ir/roles.h"

static const hlo_type *first_quantized(const hlo_op *op)
{
    for (int i = 0; i < op->operands.count; i++)
        if (hlo_operand_type(op, i)->quantization)
            return hlo_operand_type(op, i);
    for (int i = 0; i < op->results.count; i++)
        if (hlo_result_type(op, i)->quantization)
            return hlo_result_type(op, i);
    return NULL;
}

bool hlo_op_is_quantized(const hlo_op *op)
{
    return op->def && (op->dialect & HLO_ANY_HLO) && first_quantized(op);
}

bool hlo_op_runs_on_stored(const hlo_op *op)
{
    return hlo_op_has(op, HLO_QUANTIZED) || op->region_count;
}

/* The specification gives convert no meaning here, and producers disagree on one. */
bool hlo_op_computes_on_expressed(const hlo_op *op)
{
    return !hlo_op_runs_on_stored(op) && op->def->role != HLO_CONVERTS;
}

hlo_type hlo_expressed_type(const hlo_type *type)
{
    hlo_type expressed = *type;
    if (type->quantization)
        expressed.element = type->quantization->expressed;
    expressed.quantization = NULL;
    return expressed;
}

static int axis_of(const hlo_type *type)
{
    return type->quantization ? type->quantization->axis : -1;
}

static bool have_same_storage(const hlo_type *a, const hlo_type *b)
{
    return a->element == b->element &&
           a->quantization->storage_min == b->quantization->storage_min &&
           a->quantization->storage_max == b->quantization->storage_max;
}

static bool have_same_baseline(const hlo_type *a, const hlo_type *b)
{
    return a->quantization && b->quantization && have_same_storage(a, b) &&
           a->quantization->expressed == b->quantization->expressed;
}

/* Operands first, then results. */
static const hlo_type *declared_type(const hlo_op *op, int index)
{
    return index < op->operands.count ? hlo_operand_type(op, index)
                                      : hlo_result_type(op, index - op->operands.count);
}

static hloref_error *require_per_tensor(const hlo_inference *in)
{
    for (int i = 0; i < in->op->operands.count + in->op->results.count; i++)
        HLO_REQUIRE(axis_of(declared_type(in->op, i)) < 0,
                    "it takes only per-tensor quantisation, not %s",
                    HLO_TYPE_TEXT(declared_type(in->op, i)));
    return NULL;
}

/* Ops that compute */

/* Whatever is quantised or a float is quantised alike, but for scales and zero points. */
static hloref_error *require_one_baseline(const hlo_inference *in)
{
    const hlo_type *first = first_quantized(in->op);
    for (int i = 0; i < in->op->operands.count + in->op->results.count; i++) {
        const hlo_type *type = declared_type(in->op, i);
        if (type->quantization || hlo_element_is(type->element, HLO_FLOAT | HLO_COMPLEX))
            HLO_REQUIRE(have_same_baseline(first, type),
                        "%s and %s must be quantised with the same storage and expressed types",
                        HLO_TYPE_TEXT(first), HLO_TYPE_TEXT(type));
    }
    return NULL;
}

hloref_error *hlo_check_quantized_add(const hlo_inference *in)
{
    const hlo_type *first = first_quantized(in->op);
    for (int i = 0; i < 3; i++) {
        const hlo_type *type = declared_type(in->op, i);
        HLO_REQUIRE(
            type->quantization && type->element == first->element &&
                type->quantization->expressed == first->quantization->expressed,
            "(C2, C3, C4) %s and %s must be quantised with the same storage and expressed types",
            HLO_TYPE_TEXT(first), HLO_TYPE_TEXT(type));
    }
    if (in->op->broadcasts)
        return NULL;
    const int lhs = axis_of(in->operands[0]), rhs = axis_of(in->operands[1]);
    const int result = axis_of(&in->results[0]);
    HLO_REQUIRE((lhs >= 0 || rhs >= 0) == (result >= 0),
                "(C5) the result must be quantised per axis exactly when an operand is");
    HLO_REQUIRE((lhs < 0 || lhs == result) && (rhs < 0 || rhs == result),
                "(C6, C7) the operands and the result must have one quantisation dimension");
    return NULL;
}

hloref_error *hlo_check_any_quantization(const hlo_inference *in)
{
    (void)in;
    return NULL;
}

/* A product is quantised throughout, or else only in rhs, its weights. */
static hloref_error *require_quantized_product(const hlo_inference *in)
{
    const hlo_type *lhs = in->operands[0], *rhs = in->operands[1], *result = &in->results[0];
    HLO_REQUIRE(rhs->quantization && !lhs->quantization == !result->quantization,
                "rhs must be quantised, and lhs exactly when the result is");
    HLO_REQUIRE(axis_of(lhs) < 0, "lhs takes only per-tensor quantisation");
    HLO_REQUIRE(hlo_expressed_type(lhs).element == rhs->quantization->expressed &&
                    hlo_expressed_type(result).element == rhs->quantization->expressed,
                "lhs, rhs and the result must have the same expressed type");
    HLO_REQUIRE(!lhs->quantization || lhs->element == rhs->element,
                "lhs and rhs must have the same storage type");
    HLO_REQUIRE(axis_of(rhs) >= 0 || axis_of(result) < 0,
                "the result can be quantised per axis only if rhs is");
    return NULL;
}

hloref_error *hlo_check_quantized_dot_general(const hlo_inference *in)
{
    HLO_TRY(require_quantized_product(in));
    const hlo_quantization *rhs = in->operands[1]->quantization;
    for (int i = 0; i < rhs->count; i++)
        HLO_REQUIRE(rhs->zero_points[i] == 0, "(C15) the zero points of rhs must be 0");
    const hlo_integers contracting = hlo_get_integers(
        hlo_get_fields(in->op->attrs, "dot_dimension_numbers"), "rhs_contracting_dimensions");
    for (int i = 0; i < contracting.count; i++)
        HLO_REQUIRE(rhs->axis < 0 || contracting.items[i] != rhs->axis,
                    "(C16) the quantisation dimension of rhs cannot be contracted");
    return NULL;
}

hloref_error *hlo_check_quantized_convolution(const hlo_inference *in)
{
    HLO_TRY(require_quantized_product(in));
    const hlo_fields numbers = hlo_get_fields(in->op->attrs, "dimension_numbers");
    const int rhs = axis_of(in->operands[1]), result = axis_of(&in->results[0]);
    HLO_REQUIRE(rhs < 0 || rhs == hlo_get_integer(numbers, "kernel_output_feature_dimension", 0),
                "(C29) the quantisation dimension of rhs must be its output feature dimension");
    HLO_REQUIRE(result < 0 || result == hlo_get_integer(numbers, "output_feature_dimension", 0),
                "(C30) the quantisation dimension of the result must be its feature dimension");
    return NULL;
}

/* Ops that move the quantisation dimension */

static hloref_error *require_same_scales(const hlo_inference *in, bool broadcasts)
{
    const hlo_type *operand = in->operands[0], *result = &in->results[0];
    const hlo_quantization *from = operand->quantization, *to = result->quantization;
    bool same = have_same_baseline(operand, result) && (from->axis < 0) == (to->axis < 0) &&
                (from->count == to->count || (broadcasts && from->count == 1));
    /* A broadcast ties the scales together only where it stretches a single one. */
    for (int i = 0; same && !(broadcasts && from->count > 1) && i < to->count; i++)
        same = to->scales[i] == from->scales[i % from->count] &&
               to->zero_points[i] == from->zero_points[i % from->count];
    HLO_REQUIRE(same, "(C1) %s and %s must have the same quantisation, but for its dimension",
                HLO_TYPE_TEXT(operand), HLO_TYPE_TEXT(result));
    return NULL;
}

static bool maps_axis(const hlo_inference *in, const char *attribute, int from, int to)
{
    const hlo_integers mapping = hlo_get_integers(in->op->attrs, attribute);
    return from < 0 || (from < mapping.count && mapping.items[from] == to);
}

hloref_error *hlo_check_quantized_broadcast(const hlo_inference *in)
{
    HLO_TRY(require_same_scales(in, true));
    HLO_REQUIRE(
        maps_axis(in, "broadcast_dimensions", axis_of(in->operands[0]), axis_of(&in->results[0])),
        "(C6) broadcast_dimensions must map the operand's quantisation dimension to the result's");
    return NULL;
}

hloref_error *hlo_check_quantized_transpose(const hlo_inference *in)
{
    HLO_TRY(require_same_scales(in, false));
    HLO_REQUIRE(maps_axis(in, "permutation", axis_of(&in->results[0]), axis_of(in->operands[0])),
                "(C4) permutation must map the result's quantisation dimension to the operand's");
    return NULL;
}

static int64_t count_before_axis(const hlo_type *type)
{
    if (type->rank == HLO_UNRANKED)
        return HLO_DYNAMIC;
    const hlo_type leading = hlo_tensor_type(type->element, axis_of(type), type->dims);
    return hlo_type_count(&leading);
}

hloref_error *hlo_check_quantized_reshape(const hlo_inference *in)
{
    HLO_TRY(require_same_scales(in, false));
    HLO_REQUIRE(axis_of(in->operands[0]) < 0 || hlo_sizes_agree(count_before_axis(in->operands[0]),
                                                                count_before_axis(&in->results[0])),
                "(C3) as many elements must come before the quantisation dimension in %s as in %s",
                HLO_TYPE_TEXT(in->operands[0]), HLO_TYPE_TEXT(&in->results[0]));
    return NULL;
}

/* Every op */

/* Runs the op's own rule on the expressed types, then restores the declared element types. */
static hloref_error *infer_on_expressed(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const size_t count = (size_t)op->operands.count;
    hlo_type *types = malloc((count + 1) * (sizeof *types + sizeof(hlo_type *)));
    if (!types)
        return hlo_out_of_memory();
    const hlo_type **operands = (const hlo_type **)(types + count);
    for (size_t i = 0; i < count; i++) {
        types[i] = hlo_expressed_type(in->operands[i]);
        operands[i] = &types[i];
    }
    for (int i = 0; i < op->results.count; i++)
        in->results[i] = hlo_expressed_type(&in->results[i]);
    hloref_error *error = op->def->infer(&(hlo_inference){op, operands, in->values, in->results});
    free(types);
    for (int i = 0; i < op->results.count; i++) {
        const hlo_type *declared = hlo_result_type(op, i);
        if (declared->quantization && in->results[i].element == declared->quantization->expressed)
            hlo_type_copy_element(&in->results[i], declared);
    }
    return error;
}

static bool is_accepted(hloref_error *error)
{
    const bool is_absent = !error;
    hloref_error_free(error);
    return is_absent;
}

/* Upstream lets an op that moves elements have several scales, which the specification does not. */
static hloref_error *infer_on_stored(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_type *first = first_quantized(op), *other = NULL;
    for (int i = 0; i < op->operands.count + op->results.count; i++)
        if (declared_type(op, i)->quantization && !hlo_elements_equal(first, declared_type(op, i)))
            other = declared_type(op, i);
    if (!other || !hlo_role_moves_elements(op->def->role) || !is_accepted(require_one_baseline(in)))
        return op->def->infer(in);
    return hlo_unsupported(
        "moving elements between %s and %s, whose scales or zero points differ, is not supported",
        HLO_TYPE_TEXT(first), HLO_TYPE_TEXT(other));
}

hloref_error *hlo_infer_quantized_op(hlo_inference *in)
{
    if (in->op->def->check_quantization) {
        HLO_TRY(in->op->def->check_quantization(in));
        return infer_on_expressed(in);
    }
    if (!hlo_op_has(in->op, HLO_ANY_TYPES | HLO_PER_AXIS))
        HLO_TRY(require_per_tensor(in));
    if (!hlo_op_computes_on_expressed(in->op))
        return infer_on_stored(in);
    HLO_TRY(require_one_baseline(in));
    return infer_on_expressed(in);
}

/* The two conversions */

static hloref_error *infer_same_shape(hlo_inference *in, const hlo_type *quantized)
{
    const hlo_type *operand = in->operands[0];
    const int axis = axis_of(quantized);
    HLO_REQUIRE(axis < 0 || operand->rank == HLO_UNRANKED ||
                    (axis < operand->rank &&
                     hlo_sizes_agree(operand->dims[axis], quantized->quantization->count)),
                "dimension %d of %s must have size %d, the number of scales", axis,
                HLO_TYPE_TEXT(operand), quantized->quantization->count);
    hlo_type_copy_shape(&in->results[0], operand);
    return NULL;
}

hloref_error *hlo_infer_uniform_quantize(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0], *result = &in->results[0];
    HLO_REQUIRE(result->quantization, "the result must be quantised, not %s",
                HLO_TYPE_TEXT(result));
    HLO_REQUIRE(hlo_expressed_type(operand).element == result->quantization->expressed,
                "(C2) the operand %s must have or express %s, as the result does",
                HLO_TYPE_TEXT(operand), hlo_elements[result->quantization->expressed].name);
    if (operand->quantization)
        HLO_TRY(infer_same_shape(in, operand));
    return infer_same_shape(in, result);
}

hloref_error *hlo_infer_uniform_dequantize(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0];
    HLO_REQUIRE(operand->quantization, "the operand must be quantised, not %s",
                HLO_TYPE_TEXT(operand));
    in->results[0] = hlo_expressed_type(operand);
    return infer_same_shape(in, operand);
}
