#include "infer/system/mhlo_rules.h"

#include "infer/elementwise/elementwise_rules.h"
#include "infer/system/alias_rules.h"
#include "infer/system/custom_call_rules.h"

hloref_error *hlo_infer_fusion(hlo_inference *in)
{
    const hlo_op *op = in->op;
    HLO_TRY(hlo_require_types("the body's arguments", hlo_region_arguments(op->regions[0]),
                              in->operands, op->operands.count));
    const hlo_ssas returned = hlo_region_exit(op->regions[0])->operands;
    HLO_REQUIRE(returned.count == op->results.count, "the body must return %d values, not %d",
                op->results.count, returned.count);
    for (int i = 0; i < returned.count; i++)
        in->results[i] = *returned.items[i]->type;
    return hlo_require_aliases(op);
}

hloref_error *hlo_infer_stochastic_convert(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0], *random = in->operands[1];
    HLO_TRY(hlo_require_class("the operand", operand, HLO_FLOAT));
    HLO_TRY(hlo_require_class("random", random, HLO_UNSIGNED));
    HLO_REQUIRE(hlo_elements[operand->element].bits == hlo_elements[random->element].bits,
                "the elements of %s and %s must have the same number of bits",
                HLO_TYPE_TEXT(operand), HLO_TYPE_TEXT(random));
    return hlo_infer_convert(in);
}

hloref_error *hlo_infer_bitcast(hlo_inference *in)
{
    const hlo_attr *source = hlo_get(in->op->attrs, "source_layout");
    const hlo_attr *result = hlo_get(in->op->attrs, "result_layout");
    if (source)
        HLO_TRY(hlo_require_layout(source, in->operands[0]));
    return result ? hlo_require_layout(result, &in->results[0]) : NULL;
}

hloref_error *hlo_infer_rng_state(hlo_inference *in)
{
    in->results[0] = hlo_tensor_type(HLO_U64, 1, (int64_t[]){2});
    return NULL;
}

/* Each i32 holds four bytes, or two 16-bit values, which become neighbours in the last dimension.
 */
hloref_error *hlo_infer_packed_dequantize(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0];
    HLO_REQUIRE(operand->element == HLO_I32 && operand->rank != 0,
                "the operand must hold i32 and have a dimension, but is %s",
                HLO_TYPE_TEXT(operand));
    hlo_type unpacked = hlo_tensor_type(HLO_BF16, operand->rank, operand->dims);
    const int last = operand->rank - 1;
    if (last >= 0 && unpacked.dims[last] != HLO_DYNAMIC)
        unpacked.dims[last] *= hlo_get_integer(in->op->attrs, "is_16bits", false) ? 2 : 4;
    in->results[0] = unpacked;
    for (int d = 0; hlo_get_integer(in->op->attrs, "transpose_output", false) && d <= last; d++)
        in->results[0].dims[d] = unpacked.dims[last - d];
    return NULL;
}
