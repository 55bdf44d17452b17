/* The shape dialect. */
#include "infer/dialects/shape_rules.h"
#include "ops/dialects/dialect_rows.h"
#include "ops/dialects/shape_evaluation.h"
#include "ops/system/token_ops.h"

/* The row's one attribute is the result. */
static hloref_error *eval_literal(hlo_step *step)
{
    step->results[0] = hlo_get(step->op->attrs, step->op->def->attrs->name)->tensor;
    return NULL;
}

static hloref_error *eval_assuming_all(hlo_step *step)
{
    bool holds = true;
    for (int i = 0; i < step->op->operands.count; i++)
        holds &= hlo_scalar_integer(step->operands[i]);
    return hlo_make_integer(step, HLO_I1, holds, &step->results[0]);
}

static hloref_error *eval_assuming(hlo_step *step)
{
    HLO_REQUIRE(hlo_scalar_integer(step->operands[0]), "the witness is of a constraint that fails");
    return hlo_run_region(step, 0, NULL, step->results);
}

/* A listener takes only tensors, so the error value is an empty one with a label. */
static hloref_error *eval_print(hlo_step *step)
{
    const bool is_error = hlo_is_error_value(step->operands[0]);
    hlo_value *nothing = NULL;
    if (is_error)
        HLO_TRY(hlo_make_integers(step, HLO_INDEX, NULL, 0, &nothing));
    hlo_announce(step, is_error ? "error value" : "", is_error ? nothing : step->operands[0]);
    hlo_value_release(nothing);
    return hlo_eval_identity(step);
}

static const hlo_attr_schema error_attrs[] = {HLO_OPTIONAL("error", HLO_ATTR_STRING), {0}};

#define ROW(name, operands, results, traits) \
    HLO_ROW(HLO_SHAPE_DIALECT, name, operands, results, traits)
/* An op with one result, which is a `usual` where the text does not say. */
#define GIVES(usual, name, operands) ROW(name, operands, 1, 0), .syntax = "%* @", .hook = &(usual)
#define MEASURES(usual, name, operands) \
    ROW(name, operands, 1, HLO_READS_SHAPE_ONLY | HLO_QUANTIZED), .syntax = "%* @", .hook = &(usual)
#define CONSTRAINT(name)                                                                      \
    ROW(name, HLO_AT_LEAST(2), 1, HLO_SIDE_EFFECT), .role = HLO_CONSTRAINS, .syntax = "%* @", \
                                                    .hook = &hlo_gives_witness_syntax,        \
                                                    .infer = hlo_infer_shape_constraint
#define ARITHMETIC(name, id, rule)                                          \
    GIVES(hlo_gives_size_syntax, name, 2), .kernel = (id), .infer = (rule), \
                                           .eval = hlo_eval_size_arithmetic

const hlo_op_def hlo_shape_ops[] = {
    {ROW("const_shape", 0, 1, 0), .attrs = HLO_SCHEMA(HLO_REQUIRED("shape", HLO_ATTR_CONSTANT)),
     .syntax = "@", .hook = &hlo_const_shape_syntax, .infer = hlo_infer_const_shape,
     .eval = eval_literal, .summary = "A literal shape"},
    {ROW("const_size", 0, 1, HLO_CONSTANT),
     .attrs = HLO_SCHEMA(HLO_REQUIRED("value", HLO_ATTR_CONSTANT)), .syntax = "@",
     .hook = &hlo_const_size_syntax, .infer = hlo_infer_const_size, .eval = eval_literal,
     .summary = "A literal size"},
    {MEASURES(hlo_gives_shape_syntax, "shape_of", 1), .role = HLO_READS_SHAPE,
     .infer = hlo_infer_shape_of, .eval = hlo_eval_shape_of, .summary = "The operand's shape"},
    {GIVES(hlo_gives_shape_syntax, "broadcast", HLO_AT_LEAST(1)), .role = HLO_BROADCASTS_SHAPES,
     .attrs = error_attrs, .infer = hlo_infer_shape_broadcast, .eval = hlo_eval_shape_broadcast,
     .summary = "The broadcast of shapes"},
    {GIVES(hlo_gives_shape_syntax, "concat", 2), .role = HLO_MOVES_ELEMENTS,
     .infer = hlo_infer_shape_concat, .eval = hlo_eval_shape_concat,
     .summary = "One shape after another"},
    {ROW("meet", 2, 1, 0), .attrs = error_attrs, .syntax = "% , % [? , error = $error ?] @",
     .hook = &hlo_gives_shape_syntax, .infer = hlo_infer_shapes_or_sizes,
     .eval = hlo_eval_shape_meet, .summary = "What two equal shapes or sizes say together"},
    {GIVES(hlo_gives_shape_syntax, "any", HLO_AT_LEAST(1)), .infer = hlo_infer_same_rank_shape,
     .eval = hlo_eval_shape_meet, .summary = "What any number of equal shapes say together"},
    {ROW("split_at", 2, 2, 0), .role = HLO_MOVES_ELEMENTS, .steering = HLO_OPERANDS_FROM(1),
     .infer = hlo_infer_split_at, .eval = hlo_eval_split_at,
     .summary = "The parts of a shape before and from a position"},
    {GIVES(hlo_only_shape_syntax, "from_extents", HLO_AT_LEAST(0)), .role = HLO_MOVES_ELEMENTS,
     .infer = hlo_infer_from_extents, .eval = hlo_eval_from_extents,
     .summary = "A shape from its sizes"},
    {GIVES(hlo_only_shape_syntax, "from_extent_tensor", 1), .role = HLO_MOVES_ELEMENTS,
     .infer = hlo_infer_same_rank_shape, .eval = hlo_eval_shape_conversion,
     .summary = "A shape from an index tensor"},
    {GIVES(hlo_gives_shape_syntax, "value_as_shape", 1), .infer = hlo_infer_value_as_shape,
     .eval = hlo_eval_shape_conversion, .summary = "A shape from an integer tensor"},
    {ROW("to_extent_tensor", 1, 1, 0), .role = HLO_MOVES_ELEMENTS, .syntax = "% @",
     .hook = &hlo_to_extent_tensor_syntax, .infer = hlo_infer_same_rank_shape,
     .eval = hlo_eval_shape_conversion, .summary = "A shape as an index tensor"},
    {GIVES(hlo_only_size_syntax, "index_to_size", 1), .infer = hlo_infer_index_to_size,
     .eval = hlo_eval_size_conversion, .summary = "An index as a size"},
    {GIVES(hlo_gives_index_syntax, "size_to_index", 1), .infer = hlo_infer_size_to_index,
     .eval = hlo_eval_size_conversion, .summary = "A size as an index"},
    {GIVES(hlo_gives_size_syntax, "rank", 1), .role = HLO_MOVES_ELEMENTS,
     .infer = hlo_infer_shape_measure, .eval = hlo_eval_shape_rank,
     .summary = "The number of sizes in a shape"},
    {GIVES(hlo_gives_size_syntax, "num_elements", 1), .infer = hlo_infer_shape_measure,
     .eval = hlo_eval_num_elements, .summary = "The product of a shape's sizes"},
    {GIVES(hlo_gives_size_syntax, "get_extent", 2), .role = HLO_MOVES_ELEMENTS,
     .steering = HLO_OPERANDS_FROM(1), .infer = hlo_infer_shape_measure,
     .eval = hlo_eval_get_extent, .summary = "One size of a shape"},
    {MEASURES(hlo_gives_size_syntax, "dim", 2), .role = HLO_READS_SIZE,
     .infer = hlo_infer_shape_dim, .eval = hlo_eval_dimension,
     .summary = "The size of one dimension"},
    {ARITHMETIC("add", HLO_K_ADD, hlo_infer_size_arithmetic), .summary = "Sum of sizes"},
    {ARITHMETIC("mul", HLO_K_MULTIPLY, hlo_infer_size_arithmetic), .summary = "Product of sizes"},
    {ARITHMETIC("div", HLO_K_DIVIDE, hlo_infer_size_arithmetic),
     .summary = "Quotient of sizes, rounded down"},
    {ARITHMETIC("max", HLO_K_MAXIMUM, hlo_infer_shapes_or_sizes),
     .summary = "The greater size, or that in each dimension"},
    {ARITHMETIC("min", HLO_K_MINIMUM, hlo_infer_shapes_or_sizes),
     .summary = "The lesser size, or that in each dimension"},
    {GIVES(hlo_gives_bool_syntax, "shape_eq", HLO_AT_LEAST(1)), .infer = hlo_infer_shape_predicate,
     .eval = hlo_eval_shape_equality, .summary = "Whether shapes are equal"},
    {GIVES(hlo_gives_bool_syntax, "is_broadcastable", HLO_AT_LEAST(1)),
     .infer = hlo_infer_shape_predicate, .eval = hlo_eval_shape_broadcast,
     .summary = "Whether shapes broadcast"},
    {ROW("reduce", HLO_AT_LEAST(1), HLO_AT_LEAST(0), HLO_RIGID_TYPES | HLO_CONTROL_FLOW),
     .role = HLO_LOOPS_OVER_RANGE, .regions = 1, .syntax = "( %* ) @ attrs",
     .hook = &hlo_shape_reduce_syntax, .infer = hlo_infer_shape_reduce,
     .eval = hlo_eval_shape_reduce, .summary = "Folds its region over a shape's sizes"},
    {HLO_YIELD(HLO_SHAPE_DIALECT, "yield", HLO_AT_LEAST(0)), .summary = "Ends a reduction"},
    {ROW("debug_print", 1, HLO_AT_LEAST(0), HLO_SIDE_EFFECT | HLO_RIGID_TYPES),
     .infer = hlo_infer_shape_print, .eval = eval_print,
     .summary = "Hands a shape or a size to the context's listener"},

    {ROW("const_witness", 0, 1, 0), .attrs = HLO_SCHEMA(HLO_REQUIRED("passing", HLO_ATTR_BOOL)),
     .syntax = "$passing @", .hook = &hlo_gives_witness_syntax, .infer = hlo_infer_witness,
     .eval = eval_literal, .summary = "A literal witness"},
    {CONSTRAINT("cstr_broadcastable"), .eval = hlo_eval_shape_broadcast,
     .summary = "Requires that shapes broadcast"},
    {CONSTRAINT("cstr_eq"), .eval = hlo_eval_shape_equality,
     .summary = "Requires that shapes are equal"},
    {ROW("cstr_require", 1, 1, HLO_SIDE_EFFECT), .role = HLO_CONSTRAINS,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("msg", HLO_ATTR_STRING)), .syntax = "% , $msg @",
     .hook = &hlo_gives_witness_syntax, .infer = hlo_infer_cstr_require, .eval = hlo_eval_assertion,
     .summary = "Requires that its operand is true"},
    {GIVES(hlo_gives_witness_syntax, "assuming_all", HLO_AT_LEAST(1)), .infer = hlo_infer_witness,
     .eval = eval_assuming_all, .summary = "One witness for several"},
    {ROW("assuming", 1, HLO_AT_LEAST(0), HLO_CONTROL_FLOW), .role = HLO_RUNS_ONCE, .regions = 1,
     .syntax = "% @ attrs", .hook = &hlo_assuming_syntax, .infer = hlo_infer_assuming,
     .eval = eval_assuming, .summary = "Runs its region, given a witness"},
    {HLO_YIELD(HLO_SHAPE_DIALECT, "assuming_yield", HLO_AT_LEAST(0)),
     .summary = "Ends the region of assuming"},
    {0},
};
