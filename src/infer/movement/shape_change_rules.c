#include "infer/movement/shape_change_rules.h"

hloref_error *hlo_infer_constant(hlo_inference *in)
{
    const hlo_type *value = hlo_get(in->op->attrs, "value")->type;
    hlo_type *result = &in->results[0];
    HLO_REQUIRE(value->kind == result->kind, "(C1) the value %s must have the result's type",
                HLO_TYPE_TEXT(value));
    /* A quantised constant is written in its storage type, whose sign MLIR may leave out. */
    const hlo_element signless =
        hlo_integer_element(HLO_SIGNED, hlo_elements[result->element].bits);
    if (!result->quantization || (value->element != result->element && value->element != signless))
        hlo_type_copy_element(result, value);
    hlo_type_copy_shape(result, value);
    return NULL;
}

hloref_error *hlo_infer_constant_like(hlo_inference *in)
{
    const hlo_type *value = hlo_get(in->op->attrs, "value")->type;
    HLO_TRY(hlo_require_rank("the value", value, 0));
    HLO_TRY(hlo_require_same_element("the value and the result", value, &in->results[0]));
    hlo_type_copy_shape(&in->results[0], in->operands[0]);
    return NULL;
}

static hloref_error *require_static_result(const hlo_inference *in)
{
    HLO_REQUIRE(hlo_type_is_static(&in->results[0]), "the result %s must have a static shape",
                HLO_TYPE_TEXT(&in->results[0]));
    return NULL;
}

hloref_error *hlo_infer_iota(hlo_inference *in)
{
    int64_t dimension = hlo_get_integer(in->op->attrs, "iota_dimension", 0);
    HLO_TRY(require_static_result(in));
    HLO_TRY(hlo_require_class("the result", &in->results[0], in->op->def->types));
    return hlo_require_dimensions("(C1) iota_dimension", (hlo_integers){&dimension, 1},
                                  in->results[0].rank);
}

hloref_error *hlo_infer_bitcast_convert(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0];
    hlo_type *result = &in->results[0];
    HLO_REQUIRE(hlo_element_is(operand->element, HLO_COMPLEX) ==
                    hlo_element_is(result->element, HLO_COMPLEX),
                "(C2) cannot convert between complex and real types");
    const int from = hlo_elements[operand->element].bits, to = hlo_elements[result->element].bits;
    HLO_REQUIRE(from % to == 0 || to % from == 0, "(C1) %d bits do not divide into %d", from, to);
    hlo_type_copy_shape(result, operand);
    if (operand->rank == HLO_UNRANKED || from == to)
        return NULL;
    if (from > to) {
        if (result->rank == HLO_MAX_RANK)
            return hlo_limit("the result's rank is over the limit of %d", HLO_MAX_RANK);
        result->dims[result->rank++] = from / to;
        return NULL;
    }
    HLO_REQUIRE(operand->rank > 0 && hlo_sizes_agree(operand->dims[operand->rank - 1], to / from),
                "(C1) the last dimension of %s must have size %d", HLO_TYPE_TEXT(operand),
                to / from);
    result->rank--;
    return NULL;
}

/* The only dynamic dimension of a type, or -1. */
static int sole_dynamic_dimension(const hlo_type *type)
{
    int found = -1, count = 0;
    for (int d = 0; d < type->rank; d++) {
        if (type->dims[d] == HLO_DYNAMIC) {
            found = d;
            count++;
        }
    }
    return count == 1 ? found : -1;
}

hloref_error *hlo_infer_reshape(hlo_inference *in)
{
    hlo_type *result = &in->results[0];
    hlo_type_copy_element(result, in->operands[0]);
    const int64_t count = hlo_type_count(in->operands[0]);
    /* One bounded dimension may pass through. */
    const int open = sole_dynamic_dimension(result);
    if (open < 0 || hlo_type_bound(result, open) == HLO_DYNAMIC) {
        HLO_TRY(require_static_result(in));
    } else if (count != HLO_DYNAMIC) {
        result->dims[open] = 1;
        const int64_t others = hlo_type_count(result);
        result->dims[open] = others ? count / others : 0;
    }
    HLO_REQUIRE(hlo_sizes_agree(count, hlo_type_count(result)),
                "(C2) %s and %s must have the same number of elements",
                HLO_TYPE_TEXT(in->operands[0]), HLO_TYPE_TEXT(hlo_result_type(in->op, 0)));
    return NULL;
}

hloref_error *hlo_infer_broadcast(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0];
    hlo_type *result = &in->results[0];
    const hlo_integers sizes = hlo_get_integers(in->op->attrs, "broadcast_sizes");
    for (int i = 0; i < sizes.count; i++)
        HLO_REQUIRE(sizes.items[i] >= 0, "broadcast_sizes has a negative size");
    hlo_type_copy_element(result, operand);
    if (operand->rank == HLO_UNRANKED)
        return NULL;
    if (sizes.count + operand->rank > HLO_MAX_RANK)
        return hlo_limit("the result's rank is over the limit of %d", HLO_MAX_RANK);
    hlo_type_set_shape(result, sizes.count, sizes.items);
    for (int d = 0; d < operand->rank; d++)
        hlo_copy_dimension(result, result->rank++, operand, d);
    return NULL;
}

hloref_error *hlo_infer_broadcast_in_dim(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0];
    hlo_type *result = &in->results[0];
    const hlo_integers mapping = hlo_get_integers(in->op->attrs, "broadcast_dimensions");
    hlo_type_copy_element(result, operand);
    HLO_REQUIRE(result->rank != HLO_UNRANKED, "the result must have a static shape");
    HLO_REQUIRE(operand->rank == HLO_UNRANKED || mapping.count == operand->rank,
                "(C2) broadcast_dimensions has %d entries, but the operand has rank %d",
                mapping.count, operand->rank);
    HLO_TRY(hlo_require_dimensions("(C3) broadcast_dimensions", mapping, result->rank));

    for (int d = 0; d < mapping.count; d++) {
        const int64_t to = mapping.items[d];
        const int64_t size = operand->rank == HLO_UNRANKED ? HLO_DYNAMIC : operand->dims[d];
        HLO_REQUIRE(size == 1 || hlo_sizes_agree(size, result->dims[to]),
                    "(C5) cannot broadcast dimension %d of %s to dimension %" PRId64 " of %s", d,
                    HLO_TYPE_TEXT(operand), to, HLO_TYPE_TEXT(result));
    }
    for (int d = 0; d < result->rank; d++)
        HLO_REQUIRE(hlo_type_bound(result, d) != HLO_DYNAMIC,
                    "the result %s must have a static shape", HLO_TYPE_TEXT(result));
    for (int d = 0; d < operand->rank; d++)
        if (result->dims[mapping.items[d]] == HLO_DYNAMIC)
            result->dims[mapping.items[d]] = operand->dims[d];
    return NULL;
}
