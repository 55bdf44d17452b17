#include "infer/elementwise/elementwise_rules.h"

#include "infer/elementwise/broadcast_rule.h"

/* Gives the result the shape that all the operands have, but for those that `may_be_scalar` has a
 * bit for and whose rank is 0. */
static hloref_error *infer_shape(hlo_inference *in, unsigned may_be_scalar)
{
    if (in->op->broadcasts)
        return hlo_infer_broadcast_shape(in);
    hlo_type *result = &in->results[0];
    hlo_type_set_shape(result, HLO_UNRANKED, NULL);
    for (int i = 0; i < in->op->operands.count; i++) {
        const hlo_type *operand = in->operands[i];
        if (operand->rank == 0 && (may_be_scalar >> i & 1))
            continue;
        HLO_REQUIRE(hlo_type_is_shaped(operand) && operand->kind == result->kind,
                    "the operand %s and the result must be the same kind of type",
                    HLO_TYPE_TEXT(operand));
        HLO_REQUIRE(hlo_shapes_compatible(result, operand),
                    "the operands must have one shape, but %s is incompatible with %s",
                    HLO_TYPE_TEXT(operand), HLO_TYPE_TEXT(result));
        hlo_type_refine_shape(result, operand);
    }
    return NULL;
}

/* Gives the result the element type that the operands from `first` on all have. */
static hloref_error *infer_element(hlo_inference *in, int first)
{
    /* Upstream lets CHLO's shifts take any type. */
    HLO_REQUIRE_MEANING(!in->op->broadcasts || in->op->def->types != HLO_INTEGER ||
                            hlo_element_is(in->operands[first]->element, HLO_INTEGER),
                        "it is not supported on %s", HLO_TYPE_TEXT(in->operands[first]));
    HLO_TRY(hlo_require_class("the operand", in->operands[first], in->op->def->types));
    for (int i = first + 1; i < in->op->operands.count; i++)
        HLO_TRY(hlo_require_same_element("the operands", in->operands[first], in->operands[i]));
    hlo_type_copy_element(&in->results[0], in->operands[first]);
    return NULL;
}

hloref_error *hlo_infer_elementwise(hlo_inference *in)
{
    HLO_TRY(infer_element(in, 0));
    return infer_shape(in, 0);
}

hloref_error *hlo_infer_predicate(hlo_inference *in)
{
    HLO_TRY(hlo_infer_elementwise(in));
    in->results[0].element = HLO_I1;
    in->results[0].quantization = NULL;
    return NULL;
}

hloref_error *hlo_infer_part(hlo_inference *in)
{
    HLO_TRY(hlo_infer_elementwise(in));
    in->results[0].element = hlo_element_part(in->operands[0]->element);
    return NULL;
}

hloref_error *hlo_infer_complex(hlo_inference *in)
{
    HLO_TRY(hlo_infer_elementwise(in));
    const hlo_element part = in->operands[0]->element;
    HLO_REQUIRE(part == HLO_F32 || part == HLO_F64, "the element type must be f32 or f64, not %s",
                hlo_elements[part].name);
    in->results[0].element = part == HLO_F32 ? HLO_C64 : HLO_C128;
    return NULL;
}

hloref_error *hlo_infer_convert(hlo_inference *in)
{
    return infer_shape(in, 0);
}

hloref_error *hlo_infer_maths(hlo_inference *in)
{
    const hlo_fields accuracy = hlo_get_fields(in->op->attrs, "result_accuracy");
    const double atol = hlo_get_float(accuracy, "atol", 0),
                 rtol = hlo_get_float(accuracy, "rtol", 0);
    const int64_t ulps = hlo_get_integer(accuracy, "ulps", 0);
    HLO_REQUIRE(atol >= 0 && rtol >= 0 && ulps >= 0, "result_accuracy has a negative tolerance");
    HLO_REQUIRE((atol > 0 || rtol > 0 || ulps > 0) ==
                    (hlo_get_integer(accuracy, "mode", HLO_MODE_DEFAULT) == HLO_MODE_TOLERANCE),
                "result_accuracy must give a tolerance exactly when its mode is TOLERANCE");
    return hlo_infer_elementwise(in);
}

hloref_error *hlo_infer_reduce_precision(hlo_inference *in)
{
    const int64_t exponent_bits = hlo_get_integer(in->op->attrs, "exponent_bits", 0);
    const int64_t mantissa_bits = hlo_get_integer(in->op->attrs, "mantissa_bits", 0);
    HLO_REQUIRE(exponent_bits >= 1 && exponent_bits <= INT32_MAX,
                "(C2) exponent_bits must be a positive i32");
    HLO_REQUIRE(mantissa_bits >= 0 && mantissa_bits <= INT32_MAX,
                "(C3) mantissa_bits must be an i32 that is not negative");
    return hlo_infer_elementwise(in);
}

hloref_error *hlo_infer_select(hlo_inference *in)
{
    HLO_TRY(hlo_require_class("pred", in->operands[0], HLO_BOOL));
    HLO_TRY(infer_element(in, 1));
    return infer_shape(in, 1 << 0);
}

hloref_error *hlo_infer_clamp(hlo_inference *in)
{
    HLO_TRY(infer_element(in, 0));
    return infer_shape(in, 1 << 0 | 1 << 2);
}
