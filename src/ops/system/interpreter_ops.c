/* The official interpreter's own dialect: grids of processes, probes and printing. */
#include <string.h>

#include "infer/system/interpreter_rules.h"
#include "infer/system/token_rules.h"
#include "ops/registry.h"
#include "ops/system/check_ops.h"
#include "ops/system/token_ops.h"

static hloref_error *check_grid_size(const hlo_op *op)
{
    const hlo_grid_shape shape = hlo_grid_shape_of(op);
    if ((int64_t)shape.replicas * shape.partitions > HLO_MAX_PROCESSES)
        return hlo_limit("the number of processes is over the limit of %d", HLO_MAX_PROCESSES);
    return NULL;
}

static hloref_error *fill_infeed(hlo_run *run, hlo_fields sources)
{
    for (int i = 0; i < sources.count; i++) {
        hlo_value *value = NULL;
        HLO_TRY(hlo_run_function(run, sources.items[i].value->function, &value, &value));
        hloref_error *error = hlo_post(run, hlo_infeed_address, value);
        hlo_value_release(value);
        HLO_TRY(error);
    }
    return NULL;
}

static hloref_error *drain_infeed(hlo_run *run)
{
    while (hlo_peek_message(run, hlo_infeed_address, 0)) {
        hlo_value *unread;
        HLO_TRY(hlo_receive(run, hlo_infeed_address, &unread));
        hlo_value_release(unread);
    }
    return NULL;
}

static hloref_error *eval_run_parallel(hlo_step *step)
{
    const hlo_grid_shape shape = hlo_grid_shape_of(step->op);
    hlo_process_job jobs[HLO_MAX_PROCESSES];
    hlo_value **arguments = step->operands, **results = step->results;
    for (int i = 0; i < shape.replicas * shape.partitions; i++) {
        jobs[i] = (hlo_process_job){hlo_grid_program(step->op, i), arguments, results, NULL};
        arguments += jobs[i].function->arguments.count;
        results += jobs[i].function->results.count;
    }
    HLO_TRY(hlo_world_open(step->run));
    HLO_TRY(fill_infeed(step->run, hlo_get_fields(step->op->attrs, "infeed")));
    HLO_TRY(hlo_run_grid(step->run, shape.replicas, shape.partitions, jobs));
    return drain_infeed(step->run);
}

static hloref_error *eval_print(hlo_step *step)
{
    hlo_announce(step, hlo_get_text(step->op->attrs, "tag", ""), step->operands[0]);
    return NULL;
}

/* The channel keeps a probe apart from any other topic of the same name. */
static hlo_address probe_address(const hlo_op *op)
{
    return (hlo_address){hlo_get_text(op->attrs, "probe_id", ""), INT64_MIN, HLO_ANY_PROCESS,
                         HLO_ANY_PROCESS};
}

static hloref_error *note_probe_check(hlo_op *op, void *data)
{
    if (op->dialect == HLO_CHECK && hlo_get(op->attrs, "probe_id"))
        ((hlo_world *)data)->probes = HLO_PROBES_KEPT;
    return NULL;
}

/* Probed values are kept only for a module that checks them. */
static hloref_error *eval_probe(hlo_step *step)
{
    HLO_TRY(hlo_world_open(step->run));
    hlo_world *world = step->run->world;
    if (world->probes == HLO_PROBES_UNDECIDED) {
        const hlo_module *module = hlo_op_module(step->op);
        world->probes = HLO_PROBES_DROPPED;
        for (int i = 0; i < module->function_count; i++)
            HLO_TRY(hlo_walk(&module->functions[i]->body, note_probe_check, world));
    }
    const hlo_address address = probe_address(step->op);
    hlo_announce(step, address.topic, step->operands[0]);
    if (world->probes == HLO_PROBES_KEPT)
        HLO_TRY(hlo_post(step->run, address, step->operands[0]));
    return hlo_eval_identity(step);
}

static hloref_error *eval_expect_serialized_eq(hlo_step *step)
{
    HLO_TRY(hlo_world_open(step->run));
    const hlo_address address = probe_address(step->op);
    const int64_t iteration = hlo_get_integer(step->op->attrs, "iteration", 0);
    const hlo_value *probed = hlo_peek_message(step->run, address, iteration);
    const hlo_value *expected = step->operands[0];
    if (!probed)
        return hlo_error(HLOREF_CHECK_FAILED, "the probe \"%.100s\" has no iteration %" PRId64,
                         address.topic, iteration);
    const hlo_type type = hlo_tensor_type(expected->element, expected->rank, expected->dims);
    if (!hlo_type_admits(&type, probed))
        return hlo_error(HLOREF_CHECK_FAILED, "%s was expected but %s probed", HLO_TYPE_TEXT(&type),
                         HLO_VALUE_TYPE_TEXT(probed));
    return hlo_expect_equal(step->context, probed, expected);
}

#define SYMBOLS \
    .kind = HLO_ATTR_ARRAY, .fields = HLO_SCHEMA(HLO_OPTIONAL("function", HLO_ATTR_SYMBOL))
#define PROBE_ID HLO_REQUIRED("probe_id", HLO_ATTR_STRING)
#define OBSERVER(op_name, op_dialects)                           \
    .name = (op_name), .dialects = (op_dialects), .operands = 1, \
    .traits = HLO_SIDE_EFFECT | HLO_QUANTIZED

const hlo_op_def hlo_interpreter_ops[] = {
    {HLO_OP("run_parallel", HLO_INTERPRETER, HLO_AT_LEAST(0), HLO_AT_LEAST(0)),
     .traits = HLO_ANY_TYPES | HLO_QUANTIZED | HLO_SIDE_EFFECT | HLO_HAS_STATE,
     .attrs = HLO_SCHEMA({.name = "programs",
                          .kind = HLO_ATTR_ARRAY,
                          .required = true,
                          .fields = HLO_SCHEMA({.name = "programs", SYMBOLS})},
                         {.name = "infeed", SYMBOLS}),
     .infer = hlo_infer_run_parallel, .check_support = check_grid_size, .eval = eval_run_parallel,
     .summary = "Runs a grid of processes"},
    {OBSERVER("print", HLO_INTERPRETER), .syntax = "% attrs :operands", .infer = hlo_infer_declared,
     .eval = eval_print, .summary = "Hands a tensor to the context's listener"},
    {OBSERVER("trace", HLO_CORE), .attrs = HLO_SCHEMA(HLO_REQUIRED("tag", HLO_ATTR_STRING)),
     .syntax = "% , $tag attrs :operands", .infer = hlo_infer_declared, .eval = eval_print,
     .summary = "Hands a tagged tensor to the context's listener"},
    {OBSERVER("probe", HLO_INTERPRETER), .results = 1, .attrs = HLO_SCHEMA(PROBE_ID),
     .syntax = "% , probe_id = $probe_id attrs :same", .infer = hlo_infer_unchanged,
     .eval = eval_probe, .summary = "The operand, which it records under a name"},
    {OBSERVER("expect_serialized_eq", HLO_CHECK),
     .attrs =
         HLO_SCHEMA(PROBE_ID, {.name = "iteration", .kind = HLO_ATTR_INTEGER, .element = HLO_U32}),
     .syntax = "% , probe_id = $probe_id [? , iter = $iteration ?] attrs :operands",
     .infer = hlo_infer_declared, .eval = eval_expect_serialized_eq,
     .summary = "Equal to what a probe recorded"},
    {0},
};
