#include "infer/reduce/batch_norm_rule.h"

static hloref_error *require_shape(const char *what, const hlo_type *type, hlo_type *shape)
{
    HLO_REQUIRE(hlo_shapes_compatible(type, shape), "%s, as %s does, but is %s", what,
                HLO_TYPE_TEXT(shape), HLO_TYPE_TEXT(type));
    hlo_type_refine_shape(shape, type);
    return NULL;
}

hloref_error *hlo_infer_batch_norm(hlo_inference *in)
{
    const hlo_op *op = in->op;
    hlo_type whole = *in->operands[0];
    HLO_TRY(hlo_require_class("the operand", &whole, HLO_FLOAT));
    for (int i = 1; i < op->operands.count; i++)
        HLO_TRY(hlo_require_same_element("(C2) the operands", in->operands[i], &whole));
    const bool is_grad = op->operands.count == 5 && op->results.count == 3;
    if (is_grad)
        HLO_TRY(require_shape("(C3) grad_output must have the operand's shape", in->operands[4],
                              &whole));

    int64_t feature = hlo_get_integer(op->attrs, "feature_index", 0);
    HLO_TRY(hlo_require_dimensions("(C1) feature_index", (hlo_integers){&feature, 1}, whole.rank));
    hlo_type features = hlo_tensor_type(whole.element, 1, (int64_t[]){HLO_DYNAMIC});
    if (whole.rank != HLO_UNRANKED)
        hlo_copy_dimension(&features, 0, &whole, (int)feature);
    for (int i = 1; i < op->operands.count - is_grad; i++)
        HLO_TRY(require_shape("a statistic or parameter must have an element for each feature",
                              in->operands[i], &features));

    for (int i = 0; i < op->results.count; i++) {
        HLO_TRY(hlo_require_same_element("(C2) a result and the operand", &in->results[i], &whole));
        hlo_type_copy_shape(&in->results[i], i == 0 ? &whole : &features);
    }
    return NULL;
}
