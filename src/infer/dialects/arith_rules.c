#include "infer/dialects/arith_rules.h"

#include "infer/dialects/signatures.h"
#include "infer/elementwise/elementwise_rules.h"

static hloref_error *require_numbers(const hlo_type *type)
{
    HLO_REQUIRE(hlo_type_is_shaped(type) && type->kind != HLO_MEMREF && !type->quantization,
                "it works on scalars, vectors and tensors of numbers, not on %s",
                HLO_TYPE_TEXT(type));
    return NULL;
}

hloref_error *hlo_infer_arith(hlo_inference *in)
{
    HLO_TRY(require_numbers(in->operands[0]));
    return hlo_infer_elementwise(in);
}

hloref_error *hlo_infer_arith_predicate(hlo_inference *in)
{
    HLO_TRY(require_numbers(in->operands[0]));
    return hlo_infer_predicate(in);
}

hloref_error *hlo_infer_arith_select(hlo_inference *in)
{
    if (in->operands[0]->kind != HLO_SCALAR) {
        HLO_TRY(require_numbers(in->operands[0]));
        HLO_REQUIRE(in->operands[0]->kind == in->operands[1]->kind &&
                        hlo_shapes_compatible(in->operands[0], in->operands[1]),
                    "the condition %s must be an i1, or have the shape of %s",
                    HLO_TYPE_TEXT(in->operands[0]), HLO_TYPE_TEXT(in->operands[1]));
    }
    if (!hlo_type_is_shaped(in->operands[1]) || in->operands[1]->kind == HLO_MEMREF)
        return hlo_unsupported("it is not supported on %s", HLO_TYPE_TEXT(in->operands[1]));
    return hlo_infer_select(in);
}

static hloref_error *infer_cast(hlo_inference *in, unsigned result_classes, bool is_allowed)
{
    HLO_TRY(require_numbers(in->operands[0]));
    HLO_TRY(require_numbers(&in->results[0]));
    HLO_TRY(hlo_require_class("the operand", in->operands[0], in->op->def->types));
    HLO_TRY(hlo_require_class("the result", &in->results[0], result_classes));
    HLO_REQUIRE(is_allowed, "it cannot convert %s to %s", HLO_TYPE_TEXT(in->operands[0]),
                HLO_TYPE_TEXT(&in->results[0]));
    return hlo_infer_convert(in);
}

/* Under --precision f64 both sides of a change of width are f64. */
static bool is_narrower(hlo_element a, hlo_element b)
{
    return (a == HLO_F64 && b == HLO_F64) ||
           (a != HLO_INDEX && b != HLO_INDEX && hlo_elements[a].bits < hlo_elements[b].bits);
}

hloref_error *hlo_infer_extension(hlo_inference *in)
{
    return infer_cast(in, in->op->def->types,
                      is_narrower(in->operands[0]->element, in->results[0].element));
}

hloref_error *hlo_infer_truncation(hlo_inference *in)
{
    return infer_cast(in, in->op->def->types,
                      is_narrower(in->results[0].element, in->operands[0]->element));
}

hloref_error *hlo_infer_index_cast(hlo_inference *in)
{
    return infer_cast(in, HLO_SIGNLESS,
                      (in->operands[0]->element == HLO_INDEX) !=
                          (in->results[0].element == HLO_INDEX));
}

hloref_error *hlo_infer_class_change(hlo_inference *in)
{
    return infer_cast(in, in->op->def->types == HLO_FLOAT ? HLO_SIGNLESS : HLO_FLOAT, true);
}

hloref_error *hlo_infer_arith_bitcast(hlo_inference *in)
{
    const hlo_element_info *from = &hlo_elements[in->operands[0]->element];
    const hlo_element_info *to = &hlo_elements[in->results[0].element];
    return infer_cast(in, in->op->def->types, from->bits == to->bits && from->bytes == to->bytes);
}
