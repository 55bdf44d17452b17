/* The constants that IREE's tests use to keep its compiler from folding them. */
#include "exec/execute.h"
#include "formats/mlir_text/op_parser.h"
#include "formats/mlir_text/op_syntax.h"
#include "formats/mlir_text/type_parser.h"
#include "infer/movement/shape_change_rules.h"
#include "ops/movement/shape_change_ops.h"
#include "ops/registry.h"

static void parse_result_type(hlo_parser *p, hlo_op *op)
{
    hlo_op_add_result(op, hlo_parse_type(p));
}

static const hlo_syntax_hook result_type = {.parse = parse_result_type};

#define LITERAL(op_name, dialect, more_traits)                                           \
    .name = (op_name), .dialects = (dialect), .role = HLO_GENERATES, .results = 1,       \
    .traits = HLO_ANY_TYPES | HLO_EXACT_TYPE | (more_traits),                            \
    .attrs = HLO_SCHEMA({.name = "value", .kind = HLO_ATTR_CONSTANT, .required = true}), \
    .infer = hlo_infer_constant, .eval = hlo_eval_constant

const hlo_op_def hlo_iree_ops[] = {
    {LITERAL("unfoldable_constant", HLO_UTIL, HLO_CONSTANT), .syntax = "@",
     .hook = &hlo_constant_syntax, .summary = "A literal"},
    {LITERAL("tensor.constant", HLO_FLOW, HLO_CONSTANT), .syntax = "@",
     .hook = &hlo_constant_syntax, .summary = "A literal"},
    {LITERAL("tensor.dynamic_constant", HLO_FLOW, 0), .syntax = "attrs $value -> @",
     .hook = &result_type, .summary = "A literal whose type hides some of its sizes"},
    {0},
};
