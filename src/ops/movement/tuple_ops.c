/* Ops that pack values, unpack them, or pass them on. None touches an element. */
#include "exec/execute.h"
#include "infer/movement/tuple_rules.h"
#include "ops/registry.h"

static hloref_error *eval_tuple(hlo_step *step)
{
    return hlo_tuple_create(step->op->operands.count, step->operands, &step->results[0]);
}

static hloref_error *eval_get_tuple_element(hlo_step *step)
{
    const int64_t index = hlo_get_integer(step->op->attrs, "index", 0);
    step->results[0] = hlo_value_retain(step->operands[0]->members[index]);
    return NULL;
}

const hlo_op_def hlo_tuple_ops[] = {
    {HLO_OP("tuple", HLO_CORE, HLO_AT_LEAST(0), 1), .role = HLO_MAKES_TUPLE,
     .traits = HLO_ANY_TYPES | HLO_QUANTIZED, .syntax = "%* attrs :tuple", .infer = hlo_infer_tuple,
     .eval = eval_tuple, .summary = "Packs values into a tuple"},
    {HLO_OP("get_tuple_element", HLO_CORE, 1, 1), .role = HLO_READS_TUPLE,
     .traits = HLO_ANY_TYPES | HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(
         {.name = "index", .kind = HLO_ATTR_INTEGER, .required = true, .element = HLO_I32}),
     .syntax = "% [ $index ] attrs :function", .infer = hlo_infer_get_tuple_element,
     .eval = eval_get_tuple_element, .summary = "One member of a tuple"},
    {HLO_OP("optimization_barrier", HLO_CORE | HLO_UTIL, HLO_AT_LEAST(0), HLO_AT_LEAST(0)),
     .role = HLO_PASSES_ON, .traits = HLO_ANY_TYPES | HLO_QUANTIZED, .syntax = "attrs %* :pairwise",
     .infer = hlo_infer_optimization_barrier, .eval = hlo_eval_identity,
     .summary = "Its operands, unchanged"},
    {HLO_OP("copy", HLO_MHLO, 1, 1), .attrs = HLO_SCHEMA({.name = "cross_program_prefetch_index"}),
     .role = HLO_PASSES_ON, .traits = HLO_ANY_TYPES | HLO_QUANTIZED, .syntax = "% attrs :same",
     .infer = hlo_infer_copy, .eval = hlo_eval_identity, .summary = "Its operand, unchanged"},
    {0},
};
