/* Tokens, and the transfers that they order. Ops run in the order written, so a token holds nothing
 * and an asynchronous op is done as soon as it has started. */
#include "ops/system/token_ops.h"

#include <stdlib.h>

#include "infer/system/collective_rules.h"
#include "infer/system/token_rules.h"
#include "ops/registry.h"
#include "ops/system/process_groups.h"

const hlo_address hlo_infeed_address = {"infeed", 0, HLO_ANY_PROCESS, HLO_ANY_PROCESS};

static hloref_error *eval_token(hlo_step *step)
{
    step->results[0] = hlo_token();
    return NULL;
}

void hlo_announce(const hlo_step *step, const char *label, const hlo_value *value)
{
    const hloref_context *context = step->context;
    if (value->kind == HLO_TUPLE_VALUE) {
        for (int64_t i = 0; i < value->count; i++)
            hlo_announce(step, label, value->members[i]);
    } else if (value->kind == HLO_TENSOR_VALUE && context->listener) {
        hlo_environment *suspended = hlo_callback_begin();
        context->listener(context->listener_data, step->op->name, step->op->place.line, label,
                          value);
        hlo_callback_end(suspended);
    }
}

static hloref_error *eval_outfeed(hlo_step *step)
{
    for (int i = 0; i < step->op->operands.count; i++)
        hlo_announce(step, "", step->operands[i]);
    return eval_token(step);
}

/* Each tensor travels as a message of its own. */
static hloref_error *post_tensors(hlo_run *run, hlo_address address, hlo_value *const values[],
                                  int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        if (values[i]->kind == HLO_TUPLE_VALUE)
            HLO_TRY(post_tensors(run, address, values[i]->members, values[i]->count));
        else if (values[i]->kind == HLO_TENSOR_VALUE)
            HLO_TRY(hlo_post(run, address, values[i]));
    }
    return NULL;
}

static hloref_error *receive_values(hlo_run *run, const hlo_address *address,
                                    const hlo_type *const types[], int count, hlo_value *values[]);

static hloref_error *receive_tuple(hlo_run *run, const hlo_address *address, hlo_types members,
                                   hlo_value **out_tuple)
{
    hlo_value **values = calloc((size_t)members.count + 1, sizeof *values);
    if (!values)
        return hlo_out_of_memory();
    hloref_error *error = receive_values(run, address, members.items, members.count, values);
    if (!error)
        error = hlo_tuple_create(members.count, values, out_tuple);
    hlo_values_release(values, members.count);
    free(values);
    return error;
}

static hloref_error *receive_tensor(hlo_run *run, const hlo_address *address, const hlo_type *type,
                                    hlo_value **out_tensor)
{
    HLO_REQUIRE(address != &hlo_infeed_address || hlo_peek_message(run, *address, 0),
                "the infeed is empty; interpreter.run_parallel fills it");
    HLO_TRY(hlo_receive(run, *address, out_tensor));
    HLO_REQUIRE(hlo_type_admits(type, *out_tensor), "%s arrived where %s was expected",
                HLO_VALUE_TYPE_TEXT(*out_tensor), HLO_TYPE_TEXT(type));
    return NULL;
}

static hloref_error *receive_values(hlo_run *run, const hlo_address *address,
                                    const hlo_type *const types[], int count, hlo_value *values[])
{
    for (int i = 0; i < count; i++) {
        if (types[i]->kind == HLO_TOKEN)
            values[i] = hlo_token();
        else if (types[i]->kind == HLO_TUPLE)
            HLO_TRY(receive_tuple(run, address, types[i]->members, &values[i]));
        else
            HLO_TRY(receive_tensor(run, address, types[i], &values[i]));
    }
    return NULL;
}

static hloref_error *eval_infeed(hlo_step *step)
{
    HLO_TRY(hlo_world_open(step->run));
    return receive_values(step->run, &hlo_infeed_address, step->types, step->op->results.count,
                          step->results);
}

/* Without source_target_pairs, a channel is one queue for the whole grid. With them, a process that
 * has no peer gets an address without a topic. */
static hloref_error *find_channel(const hlo_step *step, bool sends, hlo_address *out_address)
{
    *out_address = (hlo_address){"channel", hlo_channel_field(step->op, "handle"), HLO_ANY_PROCESS,
                                 HLO_ANY_PROCESS};
    if (!hlo_get_id_table(step->op, "source_target_pairs").rows)
        return hlo_world_open(step->run);
    int source, target;
    HLO_TRY(hlo_find_peers(step, out_address->channel > 0 ? HLO_CROSS_PARTITION : HLO_CROSS_REPLICA,
                           &source, &target));
    out_address->sender = sends ? step->run->process : source;
    out_address->receiver = sends ? target : step->run->process;
    if ((sends ? target : source) < 0)
        out_address->topic = NULL;
    return NULL;
}

static hloref_error *eval_send(hlo_step *step)
{
    hlo_address address;
    HLO_TRY(find_channel(step, true, &address));
    if (address.topic)
        HLO_TRY(post_tensors(step->run, address, step->operands, step->op->operands.count));
    return eval_token(step);
}

static hloref_error *eval_recv(hlo_step *step)
{
    hlo_address address;
    HLO_TRY(find_channel(step, false, &address));
    HLO_REQUIRE(address.topic, "source_target_pairs gives process %d no source",
                step->run->process);
    return receive_values(step->run, &address, step->types, step->op->results.count, step->results);
}

/* The value of a future or a bundle is its one result, or else a tuple of them. */
static hloref_error *eval_async_start(hlo_step *step)
{
    const hlo_op *op = step->op;
    const hlo_function *callee =
        op->region_count ? NULL : hlo_get(op->attrs, "called_computation")->function;
    const int count = callee ? callee->results.count : step->types[0]->members.count;
    hlo_value **values = count == 1 ? step->results : calloc((size_t)count + 1, sizeof *values);
    if (!values)
        return hlo_out_of_memory();
    hloref_error *error = callee ? hlo_run_function(step->run, callee, step->operands, values)
                                 : hlo_run_region(step, 0, step->operands, values);
    if (count == 1)
        return error;
    if (!error)
        error = hlo_tuple_create(count, values, &step->results[0]);
    hlo_values_release(values, count);
    free(values);
    return error;
}

static hloref_error *eval_async_done(hlo_step *step)
{
    if (step->op->results.count == 1)
        return hlo_eval_identity(step);
    for (int i = 0; i < step->op->results.count; i++)
        step->results[i] = hlo_value_retain(step->operands[0]->members[i]);
    return NULL;
}

#define RECEIVES(op_name)                          \
    HLO_OP(op_name, HLO_CORE, 1, HLO_AT_LEAST(1)), \
        .traits = HLO_ANY_TYPES | HLO_QUANTIZED | HLO_SIDE_EFFECT | HLO_HAS_STATE
#define ORDERED(op_name, op_dialects, operand_count, result_count) \
    HLO_OP(op_name, op_dialects, operand_count, result_count),     \
        .traits = HLO_ANY_TYPES | HLO_QUANTIZED | HLO_SIDE_EFFECT

static const hlo_attr_schema transfer_attrs[] = {
    HLO_CHANNEL_ATTRS, {.name = "is_host_transfer"}, {.name = "source_target_pairs"}, {0}};

const hlo_op_def hlo_token_ops[] = {
    {ORDERED("create_token", HLO_CORE, 0, 1), .syntax = "attrs :result", .infer = hlo_infer_tokens,
     .eval = eval_token, .summary = "A token"},
    {ORDERED("after_all", HLO_CORE, HLO_AT_LEAST(0), 1), .syntax = "%* attrs :same",
     .infer = hlo_infer_tokens, .eval = eval_token, .summary = "A token that follows others"},
    {ORDERED("add_dependency", HLO_MHLO, 2, 1), .syntax = "% , % attrs :function",
     .infer = hlo_infer_add_dependency, .eval = hlo_eval_identity,
     .summary = "The operand, after a token"},
    {RECEIVES("infeed"),
     .attrs = HLO_SCHEMA(HLO_OPTIONAL("layout", HLO_ATTR_ARRAY), {.name = "infeed_config"}),
     .infer = hlo_infer_infeed, .eval = eval_infeed,
     .summary = "The next tensors of run_parallel's infeed"},
    {ORDERED("outfeed", HLO_CORE, HLO_AT_LEAST(1), 1),
     .attrs = HLO_SCHEMA({.name = "outfeed_config"}), .infer = hlo_infer_outfeed,
     .eval = eval_outfeed, .summary = "Hands tensors to the context's listener"},
    {ORDERED("send", HLO_CORE, HLO_AT_LEAST(1), 1), .attrs = transfer_attrs,
     .infer = hlo_infer_send, .eval = eval_send, .summary = "Puts tensors on a channel"},
    {RECEIVES("recv"), .attrs = transfer_attrs, .infer = hlo_infer_recv, .eval = eval_recv,
     .summary = "Waits for tensors on a channel"},
    {ORDERED("async_start", HLO_STABLEHLO, HLO_AT_LEAST(0), 1), .regions = 1,
     .infer = hlo_infer_async_region, .eval = eval_async_start,
     .summary = "Runs a region, and gives a future"},
    {ORDERED("async_start", HLO_MHLO, HLO_AT_LEAST(0), 1),
     .attrs = HLO_SCHEMA(HLO_REQUIRED("called_computation", HLO_ATTR_SYMBOL),
                         HLO_REQUIRED("execution_thread", HLO_ATTR_STRING)),
     .infer = hlo_infer_async_call, .eval = eval_async_start,
     .summary = "Calls a function, and gives a bundle"},
    {ORDERED("async_update", HLO_MHLO, 1, 1), .infer = hlo_infer_async_update,
     .eval = hlo_eval_identity, .summary = "The same bundle"},
    {ORDERED("async_done", HLO_CORE, 1, HLO_AT_LEAST(0)), .infer = hlo_infer_async_done,
     .eval = eval_async_done, .summary = "The results in a future or a bundle"},
    {0},
};
