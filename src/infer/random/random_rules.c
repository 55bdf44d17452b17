#include "infer/random/random_rules.h"

#include "infer/dialects/dynamic_shape_rules.h"
#include "infer/reduce/reduce_rules.h"
#include "ir/custom_call.h"

static bool chooses(const hlo_op *op, const char *key, const char *choice)
{
    const hlo_attr *attr = hlo_get(op->attrs, key);
    return attr && attr->kind == HLO_ATTR_ENUM && hlo_span_is(attr->text, choice);
}

bool hlo_rng_is_normal(const hlo_op *op)
{
    return chooses(op, "rng_distribution", "NORMAL");
}

bool hlo_rng_is_threefry(const hlo_op *op)
{
    return chooses(op, "rng_algorithm", "THREE_FRY");
}

hloref_error *hlo_infer_rng(hlo_inference *in)
{
    const hlo_type *a = in->operands[0], *b = in->operands[1];
    HLO_TRY(hlo_require_class("a", a, in->op->def->types));
    HLO_TRY(hlo_require_rank("a", a, 0));
    HLO_TRY(hlo_require_rank("b", b, 0));
    HLO_TRY(hlo_require_same_element("(C1) a and b", a, b));
    HLO_REQUIRE(!hlo_rng_is_normal(in->op) || hlo_element_is(a->element, HLO_FLOAT),
                "(C2) a NORMAL distribution needs floats, but a is %s", HLO_TYPE_TEXT(a));
    hlo_type_copy_element(&in->results[0], a);
    return hlo_infer_requested_shape(in);
}

static hloref_error *infer_state(hlo_inference *in)
{
    const hlo_type *state = in->operands[0];
    HLO_TRY(hlo_require_class("initial_state", state, HLO_INTEGER | HLO_FLOAT));
    HLO_TRY(hlo_require_class("the output", &in->results[1], HLO_INTEGER | HLO_FLOAT));
    const int64_t size = state->rank == 1 ? state->dims[0] : HLO_DYNAMIC;
    const bool is_threefry = hlo_rng_is_threefry(in->op);
    HLO_REQUIRE_MEANING(hlo_sizes_agree(size, 2) || (size == 3 && !is_threefry),
                        "(C2) the state %s is not supported: it must have %s elements",
                        HLO_TYPE_TEXT(state), is_threefry ? "2" : "2 or 3");
    in->results[0] = *state;
    return NULL;
}

hloref_error *hlo_infer_rng_bit_generator(hlo_inference *in)
{
    HLO_REQUIRE(hlo_type_is_static(&in->results[1]),
                "the output must have a static shape, but is %s", HLO_TYPE_TEXT(&in->results[1]));
    return infer_state(in);
}

hloref_error *hlo_infer_dynamic_rng_bit_generator(hlo_inference *in)
{
    const hlo_op *op = in->op;
    HLO_REQUIRE(chooses(op, "rng_algorithm", "DEFAULT") || chooses(op, "rng_algorithm", "PHILOX") ||
                    hlo_rng_is_threefry(op),
                "'rng_algorithm' must be one of DEFAULT, THREE_FRY, PHILOX");
    HLO_TRY(infer_state(in));
    return hlo_infer_requested_shape(
        &(hlo_inference){op, in->operands, in->values, in->results + 1});
}

hloref_error *hlo_infer_threefry(hlo_inference *in)
{
    HLO_TRY(hlo_require_tensors(in->op));
    HLO_REQUIRE(hlo_call_argument_count(in->op) == 4, "it takes two keys and two counters");
    for (int i = 0; i < 4; i++)
        HLO_REQUIRE(in->operands[i]->element == HLO_U32, "operand %d must be of ui32, but is %s", i,
                    HLO_TYPE_TEXT(in->operands[i]));
    HLO_TRY(hlo_infer_common_shape("the operands:", in, 4, &in->results[0]));
    hlo_type_copy_element(&in->results[0], in->operands[0]);
    in->results[1] = in->results[0];
    return NULL;
}
