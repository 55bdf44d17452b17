/* Calls and returns. */
#include "exec/execute.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/control/call_rules.h"
#include "infer/system/custom_call_rules.h"
#include "ops/control/host_calls.h"
#include "ops/registry.h"

static hloref_error *eval_call(hlo_step *step)
{
    return hlo_run_function(step->run, hlo_callee(step->op), step->operands, step->results);
}

/* Upstream's verifier does not compare a region's return with a function that it ends. */
static hloref_error *check_region_return(const hlo_op *op)
{
    return hlo_infer_function_return(&(hlo_inference){.op = op});
}

static hloref_error *check_call_target(const hlo_op *op)
{
    return op->target && op->target->check_support ? op->target->check_support(op) : NULL;
}

static hloref_error *eval_custom_call(hlo_step *step)
{
    return step->op->target ? step->op->target->eval(step) : hlo_eval_host_call(step);
}

#define PASSES_ANYTHING(op_name, op_dialects)                       \
    HLO_OP(op_name, op_dialects, HLO_AT_LEAST(0), HLO_AT_LEAST(0)), \
        .traits = HLO_ANY_TYPES | HLO_QUANTIZED | HLO_SIDE_EFFECT
#define RETURN                                     \
    .name = "return", .operands = HLO_AT_LEAST(0), \
    .traits = HLO_TERMINATOR | HLO_ANY_TYPES | HLO_QUANTIZED

const hlo_op_def hlo_call_ops[] = {
    {PASSES_ANYTHING("call", HLO_FUNC), .role = HLO_CALLS,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("callee", HLO_ATTR_SYMBOL), {.name = "arg_attrs"},
                         {.name = "res_attrs"}, {.name = "no_inline"}),
     .syntax = "$callee ( %* ) attrs :function", .infer = hlo_infer_call, .eval = eval_call,
     .summary = "Calls a function"},
    {RETURN, .dialects = HLO_FUNC, .syntax = "attrs %* :operands",
     .infer = hlo_infer_function_return, .summary = "Ends a function"},
    {RETURN, .dialects = HLO_SDY, .syntax = "attrs %* :operands", .infer = hlo_infer_declared,
     .check_support = check_region_return, .summary = "Ends a region"},
    {RETURN, .dialects = HLO_CORE, .syntax = "%* attrs :operands", .infer = hlo_infer_declared,
     .check_support = check_region_return, .summary = "Ends a region"},
    {PASSES_ANYTHING("composite", HLO_CORE), .role = HLO_CALLS,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("name", HLO_ATTR_STRING),
                         HLO_OPTIONAL("composite_attributes", HLO_ATTR_DICT),
                         HLO_REQUIRED("decomposition", HLO_ATTR_SYMBOL),
                         {.name = "version", .kind = HLO_ATTR_INTEGER, .element = HLO_I32}),
     .regions = HLO_AT_LEAST(0), .syntax = "$name %* @ attrs :function",
     .hook = &hlo_composite_syntax, .infer = hlo_infer_call, .eval = eval_call,
     .summary = "The CHLO op of that name, or else its decomposition"},
    {HLO_OP("custom_call", HLO_CORE, HLO_AT_LEAST(0), HLO_AT_LEAST(0)),
     .traits = HLO_ANY_TYPES | HLO_QUANTIZED | HLO_SIDE_EFFECT | HLO_EXACT_TYPE | HLO_CALLS_HOST,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("call_target_name", HLO_ATTR_STRING), {.name = "api_version"},
                         {.name = "backend_config"}, {.name = "called_computations"},
                         {.name = "custom_call_schedule"}, {.name = "has_side_effect"},
                         {.name = "operand_layouts"}, {.name = "output_operand_aliases"},
                         {.name = "result_layouts"}, {.name = "result_tilings"}),
     .syntax = "@ ( %* ) attrs :function", .hook = &hlo_call_target_syntax,
     .infer = hlo_infer_custom_call, .check_support = check_call_target, .eval = eval_custom_call,
     .summary = "One of the targets in this table, or one that has a handler"},
    {0},
};
