/* The constants that IREE's tests use to keep its compiler from folding them. */
#include "exec/execute.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/movement/shape_change_rules.h"
#include "ops/movement/shape_change_ops.h"
#include "ops/registry.h"

#define LITERAL(op_name, dialect, more_traits)                                                  \
    .name = (op_name), .dialects = (dialect), .role = HLO_GENERATES, .results = 1,              \
    .traits = HLO_ANY_TYPES | HLO_EXACT_TYPE | (more_traits),                                   \
    .attrs = HLO_SCHEMA(HLO_REQUIRED("value", HLO_ATTR_CONSTANT)), .infer = hlo_infer_constant, \
    .eval = hlo_eval_constant

const hlo_op_def hlo_iree_ops[] = {
    {LITERAL("unfoldable_constant", HLO_UTIL, HLO_CONSTANT), .syntax = "@",
     .hook = &hlo_constant_syntax, .summary = "A literal"},
    {LITERAL("tensor.constant", HLO_FLOW, HLO_CONSTANT), .syntax = "@",
     .hook = &hlo_constant_syntax, .summary = "A literal"},
    {LITERAL("tensor.dynamic_constant", HLO_FLOW, 0), .syntax = "attrs $value -> @",
     .hook = &hlo_result_type_syntax, .summary = "A literal whose type hides some of its sizes"},
    {0},
};
