#include "infer/system/token_rules.h"

#include <string.h>

#include "infer/system/collective_rules.h"

enum { DEVICE_TO_DEVICE = 1, DEVICE_TO_HOST, HOST_TO_DEVICE };

static hloref_error *require_token(const char *what, const hlo_type *type)
{
    HLO_REQUIRE(type->kind == HLO_TOKEN, "%s must be a token, not %s", what, HLO_TYPE_TEXT(type));
    return NULL;
}

hloref_error *hlo_infer_tokens(hlo_inference *in)
{
    for (int i = 0; i < in->op->operands.count; i++)
        HLO_TRY(require_token("each operand", in->operands[i]));
    return require_token("the result", &in->results[0]);
}

hloref_error *hlo_infer_unchanged(hlo_inference *in)
{
    in->results[0] = *in->operands[0];
    return NULL;
}

hloref_error *hlo_infer_add_dependency(hlo_inference *in)
{
    HLO_TRY(require_token("the second operand", in->operands[1]));
    return hlo_infer_unchanged(in);
}

/* Until 2022 a payload of several tensors was a tuple. */
static hloref_error *require_payload(const hlo_type *type)
{
    HLO_REQUIRE(type->kind == HLO_TENSOR || type->kind == HLO_TUPLE,
                "only tensors can come before the token, not %s", HLO_TYPE_TEXT(type));
    for (int i = 0; i < type->members.count; i++)
        HLO_TRY(require_payload(type->members.items[i]));
    return NULL;
}

hloref_error *hlo_infer_outfeed(hlo_inference *in)
{
    const int last = in->op->operands.count - 1;
    for (int i = 0; i < last; i++)
        HLO_TRY(require_payload(in->operands[i]));
    HLO_TRY(require_token("the last operand", in->operands[last]));
    return require_token("the result", &in->results[0]);
}

static hloref_error *require_received_results(const hlo_inference *in)
{
    HLO_TRY(require_token("the operand", in->operands[0]));
    const int last = in->op->results.count - 1;
    if (last == 0 && in->results[0].kind == HLO_TUPLE) {
        const hlo_types pair = in->results[0].members;
        HLO_REQUIRE(pair.count == 2, "a result that is a tuple must have 2 members, not %d",
                    pair.count);
        HLO_TRY(require_payload(pair.items[0]));
        return require_token("the tuple's second member", pair.items[1]);
    }
    for (int i = 0; i < last; i++)
        HLO_TRY(require_payload(&in->results[i]));
    return require_token("the last result", &in->results[last]);
}

static bool is_list_of_integers(const hlo_attr *attr)
{
    for (int i = 0; i < attr->fields.count; i++)
        if (attr->fields.items[i].value->kind != HLO_ATTR_INTEGER)
            return false;
    return attr->kind == HLO_ATTR_ARRAY;
}

hloref_error *hlo_infer_infeed(hlo_inference *in)
{
    HLO_TRY(require_received_results(in));
    const hlo_attr *layout = hlo_get(in->op->attrs, "layout");
    if (!layout || in->results[0].kind == HLO_TUPLE)
        return NULL;
    HLO_REQUIRE(layout->fields.count == in->op->results.count - 1,
                "layout must have one entry for each result but the token");
    for (int i = 0; i < layout->fields.count; i++)
        HLO_REQUIRE(is_list_of_integers(layout->fields.items[i].value),
                    "each entry of layout must be a list of integers");
    return NULL;
}

/* MHLO has never checked the channel's type. */
static hloref_error *require_channel(const hlo_op *op, int host_type)
{
    HLO_REQUIRE(hlo_get(op->attrs, "channel_handle") || hlo_get(op->attrs, "channel_id"),
                "the attribute 'channel_handle' is missing");
    const bool is_host = hlo_has_flag(op, "is_host_transfer");
    const int wanted = is_host ? host_type : DEVICE_TO_DEVICE;
    HLO_REQUIRE(op->dialect == HLO_MHLO || hlo_channel_field(op, "type") == wanted,
                "(C5) the channel's type must be %d when is_host_transfer is %s", wanted,
                is_host ? "true" : "false");
    return hlo_require_pairs(op);
}

hloref_error *hlo_infer_send(hlo_inference *in)
{
    HLO_TRY(hlo_infer_outfeed(in));
    return require_channel(in->op, DEVICE_TO_HOST);
}

hloref_error *hlo_infer_recv(hlo_inference *in)
{
    HLO_TRY(require_received_results(in));
    return require_channel(in->op, HOST_TO_DEVICE);
}

/* Asynchronous ops */

static bool is_bundle(const hlo_type *type)
{
    return type->kind == HLO_ASYNC && strcmp(type->name, "!mhlo.async_bundle") == 0;
}

/* Each dialect has its own type. A bundle holds the operands, the results, then any context. */
static hloref_error *require_async(const hlo_op *op, const char *what, const hlo_type *type)
{
    const bool wants_bundle = op->dialect == HLO_MHLO;
    HLO_REQUIRE(type->kind == HLO_ASYNC && is_bundle(type) == wants_bundle, "%s must be %s, not %s",
                what, wants_bundle ? "an async_bundle" : "a future", HLO_TYPE_TEXT(type));
    HLO_REQUIRE(!wants_bundle || type->members.count >= 2,
                "a bundle must have at least 2 components");
    return NULL;
}

/* The types that a bundle's component stands for, among `count` values. */
static hlo_types unpack(const hlo_type *bundle, int index, int count)
{
    const hlo_type **component = &bundle->members.items[index];
    return count != 1 && (*component)->kind == HLO_TUPLE ? (*component)->members
                                                         : (hlo_types){component, 1};
}

static bool holds(const hlo_type *bundle, int index, hlo_types wanted)
{
    hlo_types held = unpack(bundle, index, wanted.count);
    /* XLA puts even a single operand in a tuple. */
    if (index == 0 && held.count == 1 && wanted.count == 1 &&
        !hlo_types_equal(held.items[0], wanted.items[0]))
        held = unpack(bundle, index, 0);
    for (int i = 0; i < held.count && i < wanted.count; i++)
        if (!hlo_types_equal(held.items[i], wanted.items[i]))
            return false;
    return held.count == wanted.count;
}

hloref_error *hlo_infer_async_region(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_types future = in->results[0].members;
    HLO_TRY(require_async(op, "the result", &in->results[0]));
    HLO_TRY(hlo_require_types("the body's arguments", hlo_region_arguments(op->regions[0]),
                              in->operands, op->operands.count));
    return hlo_require_types("the body's results", hlo_region_exit(op->regions[0])->operands,
                             future.items, future.count);
}

hloref_error *hlo_infer_async_call(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_attr *symbol = hlo_get(op->attrs, "called_computation");
    const hlo_function *callee = symbol->function;
    HLO_REQUIRE(callee, "the function @%s is undefined", symbol->text.text);
    const hlo_attr *thread = hlo_get(callee->attrs, "execution_thread");
    HLO_REQUIRE(thread && thread->kind == HLO_ATTR_STRING &&
                    hlo_span_is(thread->text, hlo_get_text(op->attrs, "execution_thread", "")),
                "@%s must have the same execution_thread", callee->name);
    HLO_TRY(hlo_require_types("operands", op->operands, callee->arguments.items,
                              callee->arguments.count));
    const hlo_type *bundle = &in->results[0];
    HLO_TRY(require_async(op, "the result", bundle));
    HLO_REQUIRE(holds(bundle, 0, callee->arguments) && holds(bundle, 1, callee->results),
                "the bundle must start with the arguments and the results of @%s", callee->name);
    return NULL;
}

hloref_error *hlo_infer_async_update(hlo_inference *in)
{
    HLO_TRY(require_async(in->op, "the operand", in->operands[0]));
    return hlo_infer_unchanged(in);
}

hloref_error *hlo_infer_async_done(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_type *operand = in->operands[0];
    HLO_TRY(require_async(op, "the operand", operand));
    const hlo_types types =
        is_bundle(operand) ? unpack(operand, 1, op->results.count) : operand->members;
    return hlo_require_types("results", op->results, types.items, types.count);
}
