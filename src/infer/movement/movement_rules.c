#include "infer/movement/movement_rules.h"

#include "infer/movement/movement_checks.h"
#include "infer/size_formula.h"

static const char *const padding_names[] = {"edge_padding_low", "edge_padding_high",
                                            "interior_padding"};

static hloref_error *too_large(int d)
{
    return hlo_limit("the size of the result's dimension %d is too large", d);
}

hloref_error *hlo_infer_transpose(hlo_inference *in)
{
    hlo_type *result = &in->results[0];
    hlo_dimension_list permutation;
    int rank = in->operands[0]->rank;
    HLO_TRY(hlo_list_from_attribute(in->op, "permutation", &permutation));
    HLO_TRY(hlo_require_one_per_dimension("(C2) permutation", permutation.count, &rank));
    HLO_TRY(
        hlo_require_dimensions("(C2) permutation", (hlo_integers){permutation.items, rank}, rank));
    const hlo_type operand = hlo_with_rank(in->operands[0], rank);
    hlo_type_copy_element(result, &operand);
    hlo_type_set_shape(result, rank, operand.dims);
    for (int d = 0; d < rank; d++)
        hlo_copy_dimension(result, d, &operand, (int)permutation.items[d]);
    return NULL;
}

hloref_error *hlo_infer_reverse(hlo_inference *in)
{
    HLO_TRY(hlo_require_dimensions("(C2, C3) dimensions",
                                   hlo_get_integers(in->op->attrs, "dimensions"),
                                   in->operands[0]->rank));
    hlo_type_copy_shape(&in->results[0], in->operands[0]);
    return hlo_pass_element(&in->results[0], in->operands[0]);
}

/* Adds `input` to the end of `joined`, which has its rank, along dimension d. */
static hloref_error *append_input(hlo_type *joined, hlo_type input, int d)
{
    const bool is_static = joined->dims[d] != HLO_DYNAMIC && input.dims[d] != HLO_DYNAMIC;
    const int64_t before = hlo_type_bound(joined, d), added = hlo_type_bound(&input, d);
    int64_t total = HLO_DYNAMIC;
    if (before != HLO_DYNAMIC && added != HLO_DYNAMIC &&
        __builtin_add_overflow(before, added, &total))
        return too_large(d);
    hlo_type_refine_shape(joined, &input);
    joined->dims[d] = is_static ? total : HLO_DYNAMIC;
    hlo_type_set_bound(joined, d, total);
    return NULL;
}

hloref_error *hlo_infer_concatenate(hlo_inference *in)
{
    int64_t dimension = hlo_get_integer(in->op->attrs, "dimension", 0);
    int rank = HLO_UNRANKED;
    for (int i = 0; i < in->op->operands.count; i++) {
        HLO_TRY(hlo_require_same_element("(C1) the inputs", in->operands[0], in->operands[i]));
        if (rank == HLO_UNRANKED)
            rank = in->operands[i]->rank;
        HLO_TRY(hlo_require_rank("(C2) each input", in->operands[i], rank));
    }
    HLO_TRY(hlo_require_dimensions("(C4) dimension", (hlo_integers){&dimension, 1}, rank));
    HLO_TRY(hlo_pass_element(&in->results[0], in->operands[0]));
    if (rank == HLO_UNRANKED)
        return NULL;

    hlo_type joined = hlo_with_rank(in->operands[0], rank);
    for (int i = 1; i < in->op->operands.count; i++) {
        const hlo_type input = hlo_with_rank(in->operands[i], rank);
        hlo_type others = input;
        hlo_copy_dimension(&others, (int)dimension, &joined, (int)dimension);
        HLO_REQUIRE(hlo_shapes_compatible(&joined, &others),
                    "(C2) the shape of input %d, %s, may differ from the others only in dimension "
                    "%" PRId64,
                    i, HLO_TYPE_TEXT(in->operands[i]), dimension);
        HLO_TRY(append_input(&joined, input, (int)dimension));
    }
    hlo_type_copy_shape(&in->results[0], &joined);
    return NULL;
}

static hloref_error *pad_dimension(hlo_type *shape, int d, const hlo_dimension_list padding[3])
{
    const int64_t size = hlo_type_bound(shape, d);
    int64_t padded = HLO_DYNAMIC;
    if (size != HLO_DYNAMIC && padding[0].is_known && padding[1].is_known && padding[2].is_known) {
        if (__builtin_mul_overflow(size ? size - 1 : 0, padding[2].items[d], &padded) ||
            __builtin_add_overflow(padded, size, &padded) ||
            __builtin_add_overflow(padded, padding[0].items[d], &padded) ||
            __builtin_add_overflow(padded, padding[1].items[d], &padded))
            return too_large(d);
        HLO_REQUIRE(padded >= 0, "(C4) the padding gives dimension %d the negative size %" PRId64,
                    d, padded);
    }
    if (shape->dims[d] != HLO_DYNAMIC)
        shape->dims[d] = padded;
    hlo_type_set_bound(shape, d, padded);
    return NULL;
}

static hloref_error *infer_padded(hlo_inference *in, int rank, const hlo_dimension_list padding[3])
{
    HLO_TRY(hlo_require_rank("padding_value", in->operands[1], 0));
    HLO_TRY(hlo_require_same_element("(C1) the operand and padding_value", in->operands[0],
                                     in->operands[1]));
    HLO_TRY(hlo_pass_element(&in->results[0], in->operands[0]));
    hlo_type shape = hlo_with_rank(in->operands[0], rank);
    for (int d = 0; d < rank; d++) {
        HLO_REQUIRE(!padding[2].is_known || padding[2].items[d] >= 0,
                    "(C3) interior_padding is negative in dimension %d", d);
        HLO_TRY(pad_dimension(&shape, d, padding));
    }
    hlo_type_copy_shape(&in->results[0], &shape);
    return NULL;
}

hloref_error *hlo_infer_pad(hlo_inference *in)
{
    hlo_dimension_list padding[3];
    int rank = in->operands[0]->rank;
    HLO_TRY(hlo_lists_from_attributes(in->op, padding_names, &rank, padding));
    return infer_padded(in, rank, padding);
}

hloref_error *hlo_infer_dynamic_pad(hlo_inference *in)
{
    hlo_dimension_list padding[3];
    int rank = in->operands[0]->rank;
    HLO_TRY(hlo_lists_from_operands(in, 2, padding_names, &rank, padding));
    return infer_padded(in, rank, padding);
}

hloref_error *hlo_infer_set_dimension_size(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0], *declared = hlo_operand_type(in->op, 0);
    hlo_type *result = &in->results[0];
    int64_t dimension = hlo_get_integer(in->op->attrs, "dimension", 0);
    HLO_TRY(hlo_require_rank("the size", in->operands[1], 0));
    HLO_REQUIRE(in->operands[1]->element == HLO_I32 && !in->operands[1]->quantization,
                "the size must be an i32, but is %s", HLO_TYPE_TEXT(in->operands[1]));
    HLO_TRY(hlo_require_dimensions("dimension", (hlo_integers){&dimension, 1}, operand->rank));
    HLO_TRY(hlo_pass_element(result, operand));
    if (operand->rank == HLO_UNRANKED)
        return NULL;

    /* A dimension may grow again up to its declared bound, which an actual shape no longer has. */
    const int d = (int)dimension;
    int64_t bound = declared->rank == operand->rank ? hlo_type_bound(declared, d) : HLO_DYNAMIC;
    if (bound == HLO_DYNAMIC)
        bound = hlo_type_bound(operand, d);
    hlo_type_copy_shape(result, operand);
    result->dims[d] = HLO_DYNAMIC;
    hlo_type_set_bound(result, d, bound);
    if (!in->values[1])
        return NULL;
    const int64_t size = hlo_load_integer(HLO_I32, in->values[1]->data);
    HLO_REQUIRE(size >= 0, "the size %" PRId64 " is negative", size);
    HLO_REQUIRE(hlo_size_may_fit(size, result, d),
                "the size %" PRId64 " is over the dimension's bound of %" PRId64, size, bound);
    result->dims[d] = size;
    return NULL;
}

hlo_size *hlo_concatenate_size(const hlo_sizing *in, int d)
{
    if (d != hlo_get_integer(in->op->attrs, "dimension", 0))
        return hlo_operand_size(in, 0, d);
    hlo_size *sum = hlo_operand_size(in, 0, d);
    for (int i = 1; i < in->op->operands.count; i++)
        sum = hlo_size_apply(in, HLO_SIZE_SUM, sum, hlo_operand_size(in, i, d));
    return sum;
}

hlo_size *hlo_pad_size(const hlo_sizing *in, int d)
{
    const int64_t interior = hlo_get_integers(in->op->attrs, "interior_padding").items[d];
    return hlo_padded_size(in, hlo_operand_size(in, 0, d),
                           hlo_size_constant(in, interior + (interior < INT64_MAX)),
                           hlo_attribute_item(in, "edge_padding_low", d, 0),
                           hlo_attribute_item(in, "edge_padding_high", d, 0));
}

hlo_size *hlo_dynamic_pad_size(const hlo_sizing *in, int d)
{
    return hlo_padded_size(
        in, hlo_operand_size(in, 0, d),
        hlo_size_apply(in, HLO_SIZE_SUM, hlo_operand_element(in, 4, d), hlo_size_constant(in, 1)),
        hlo_operand_element(in, 2, d), hlo_operand_element(in, 3, d));
}

hlo_size *hlo_resized_size(const hlo_sizing *in, int d)
{
    return d == hlo_get_integer(in->op->attrs, "dimension", 0) ? hlo_operand_element(in, 1, 0)
                                                               : hlo_operand_size(in, 0, d);
}
