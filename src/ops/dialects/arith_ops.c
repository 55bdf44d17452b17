/* The arith and math dialects, on scalars and tensors. They run on the kernels of the HLO ops. */
#include "infer/dialects/arith_rules.h"
#include "infer/movement/shape_change_rules.h"
#include "ops/dialects/arith_tiles.h"
#include "ops/dialects/dialect_rows.h"
#include "ops/elementwise/comparison_ops.h"
#include "ops/elementwise/function_errors.h"
#include "ops/movement/shape_change_ops.h"

#define FLAGS                                                             \
    {.name = "fastmath"}, {.name = "overflowFlags"}, {.name = "isExact"}, \
    {                                                                     \
        .name = "nonNeg"                                                  \
    }

static const hlo_attr_schema flag_attrs[] = {
    FLAGS,
    {.name = "roundingmode",
     .kind = HLO_ATTR_ENUM,
     .element = HLO_I32,
     .choices =
         HLO_CHOICES("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")},
    {0},
};

static hloref_error *check_rounds_to_even(const hlo_op *op)
{
    if (hlo_rounding_mode(op) == HLO_TO_NEAREST_EVEN)
        return NULL;
    return hlo_unsupported("the rounding mode %s is not supported",
                           hlo_get_text(op->attrs, "roundingmode", ""));
}

/* The neighbours of a result are found by counting in its bits. */
static hloref_error *check_truncf(const hlo_op *op)
{
    const hlo_element_info *to = &hlo_elements[hlo_result_type(op, 0)->element];
    return to->format.specials == HLO_IEEE && to->bits == 8 * to->bytes ? NULL
                                                                        : check_rounds_to_even(op);
}

#define SAME_TYPE(dialect, name, operands, classes, traits)                     \
    HLO_ROW(dialect, name, operands, 1, traits),                                \
        .types = (classes), .syntax = "%* @ :same", .attrs = flag_attrs,        \
        .check_support = check_rounds_to_even, .hook = &hlo_arith_flags_syntax, \
        .infer = hlo_infer_arith
#define INTEGERS(dialect, name, operands, tiles, id) \
    SAME_TYPE(dialect, name, operands, HLO_SIGNLESS, 0), .tile = (tiles), .kernel = (id)
#define SIGNED(name, id) INTEGERS(HLO_ARITH, name, 2, hlo_tile_signed, id)
#define UNSIGNED(name, id) INTEGERS(HLO_ARITH, name, 2, hlo_tile_unsigned, id)
#define FLOATS(dialect, name, operands, id, traits) \
    SAME_TYPE(dialect, name, operands, HLO_FLOAT, traits), .tile = hlo_tile_by_row, .kernel = (id)
#define ROUNDED(name, id) FLOATS(HLO_ARITH, name, 2, id, 0), .accuracy = HLO_CORRECTLY_ROUNDED
#define FUNCTION(name, operands, id) \
    FLOATS(HLO_MATH, name, operands, id, 0), .accuracy = HLO_ROUNDED_FUNCTION
#define CAST(name, classes, rule, tile_function, traits)                                          \
    HLO_ROW(HLO_ARITH, name, 1, 1, traits), .types = (classes), .syntax = "% @ :cast",            \
                                            .attrs = flag_attrs, .hook = &hlo_arith_flags_syntax, \
                                            .infer = (rule), .tile = (tile_function)
#define SIGNED_CAST(name, classes, rule) CAST(name, classes, rule, hlo_tile_signed_cast, 0)
#define UNSIGNED_CAST(name, classes, rule) CAST(name, classes, rule, hlo_tile_unsigned_cast, 0)
#define PREDICATE(dialect, name, operands, classes, traits)                           \
    HLO_ROW(dialect, name, operands, 1, traits), .types = (classes),                  \
                                                 .hook = &hlo_arith_predicate_syntax, \
                                                 .infer = hlo_infer_arith_predicate
#define COMPARISON(op_name, classes, ...)                          \
    PREDICATE(HLO_ARITH, op_name, 2, classes, 0),                  \
        .syntax = "$predicate , % , % @",                          \
        .attrs = HLO_SCHEMA({.name = "predicate",                  \
                             .kind = HLO_ATTR_ENUM,                \
                             .required = true,                     \
                             .choices = HLO_CHOICES(__VA_ARGS__)}, \
                            FLAGS)
#define FLOAT_TEST(name) \
    PREDICATE(HLO_MATH, name, 1, HLO_FLOAT, HLO_MOVES_BITS), .syntax = "% @", .attrs = flag_attrs

const hlo_op_def hlo_arith_ops[] = {
    {HLO_ROW(HLO_ARITH, "constant", 0, 1, HLO_CONSTANT | HLO_EXACT_TYPE), .role = HLO_GENERATES,
     .attrs = HLO_SCHEMA({.name = "value", .kind = HLO_ATTR_CONSTANT, .required = true}),
     .syntax = "@", .hook = &hlo_constant_syntax, .infer = hlo_infer_constant,
     .eval = hlo_eval_constant, .summary = "A literal"},
    {SIGNED("addi", HLO_K_ADD), .summary = "Sum"},
    {SIGNED("subi", HLO_K_SUBTRACT), .summary = "Difference"},
    {SIGNED("muli", HLO_K_MULTIPLY), .summary = "Product"},
    {SIGNED("divsi", HLO_K_DIVIDE), .summary = "Signed quotient, truncated"},
    {UNSIGNED("divui", HLO_K_DIVIDE), .summary = "Unsigned quotient"},
    {SIGNED("ceildivsi", HLO_K_CEIL), .summary = "Signed quotient, rounded up"},
    {UNSIGNED("ceildivui", HLO_K_CEIL), .summary = "Unsigned quotient, rounded up"},
    {SIGNED("floordivsi", HLO_K_FLOOR), .summary = "Signed quotient, rounded down"},
    {SIGNED("remsi", HLO_K_REMAINDER), .summary = "Signed remainder"},
    {UNSIGNED("remui", HLO_K_REMAINDER), .summary = "Unsigned remainder"},
    {SIGNED("maxsi", HLO_K_MAXIMUM), .summary = "Signed maximum"},
    {UNSIGNED("maxui", HLO_K_MAXIMUM), .summary = "Unsigned maximum"},
    {SIGNED("minsi", HLO_K_MINIMUM), .summary = "Signed minimum"},
    {UNSIGNED("minui", HLO_K_MINIMUM), .summary = "Unsigned minimum"},
    {UNSIGNED("andi", HLO_K_AND), .summary = "Bitwise and"},
    {UNSIGNED("ori", HLO_K_OR), .summary = "Bitwise or"},
    {UNSIGNED("xori", HLO_K_XOR), .summary = "Bitwise exclusive or"},
    {UNSIGNED("shli", HLO_K_SHIFT_LEFT), .summary = "Shift left"},
    {SIGNED("shrsi", HLO_K_SHIFT_RIGHT_ARITHMETIC), .summary = "Shift right, copying the top bit"},
    {UNSIGNED("shrui", HLO_K_SHIFT_RIGHT_LOGICAL), .summary = "Shift right, filling with zeros"},
    {ROUNDED("addf", HLO_K_ADD), .summary = "Sum"},
    {ROUNDED("subf", HLO_K_SUBTRACT), .summary = "Difference"},
    {ROUNDED("mulf", HLO_K_MULTIPLY), .summary = "Product"},
    {ROUNDED("divf", HLO_K_DIVIDE), .error = &hlo_quotient_error, .summary = "Quotient"},
    {FLOATS(HLO_ARITH, "remf", 2, HLO_K_REMAINDER, 0),
     .summary = "Remainder, with the sign of the dividend"},
    {FLOATS(HLO_ARITH, "negf", 1, HLO_K_NEGATE, HLO_MOVES_BITS), .summary = "Negation"},
    {FLOATS(HLO_ARITH, "maximumf", 2, HLO_K_MAXIMUM, 0), .summary = "The greater operand, or NaN"},
    {FLOATS(HLO_ARITH, "minimumf", 2, HLO_K_MINIMUM, 0), .summary = "The lesser operand, or NaN"},
    {SAME_TYPE(HLO_ARITH, "maxnumf", 2, HLO_FLOAT, 0), .tile = hlo_tile_number_extreme,
     .kernel = HLO_K_MAXIMUM, .summary = "The greater operand that is not NaN"},
    {SAME_TYPE(HLO_ARITH, "minnumf", 2, HLO_FLOAT, 0), .tile = hlo_tile_number_extreme,
     .kernel = HLO_K_MINIMUM, .summary = "The lesser operand that is not NaN"},
    {COMPARISON("cmpi", HLO_SIGNLESS, "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt",
                "uge"),
     .tile = hlo_tile_cmpi, .summary = "Comparison of integers"},
    {COMPARISON("cmpf", HLO_FLOAT, "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq",
                "ugt", "uge", "ult", "ule", "une", "uno", "true"),
     .tile = hlo_tile_cmpf, .summary = "Comparison of floats"},
    {HLO_ROW(HLO_ARITH, "select", 3, 1, 0), .role = HLO_SELECTS, .steering = HLO_OPERAND(0),
     .syntax = "%* attrs @", .hook = &hlo_arith_select_syntax, .infer = hlo_infer_arith_select,
     .tile = hlo_tile_select, .summary = "The second or third operand, by the first"},
    {SIGNED_CAST("extsi", HLO_SIGNLESS, hlo_infer_extension),
     .summary = "Widens, copying the top bit"},
    {UNSIGNED_CAST("extui", HLO_SIGNLESS, hlo_infer_extension), .summary = "Widens with zeros"},
    {UNSIGNED_CAST("trunci", HLO_SIGNLESS, hlo_infer_truncation), .summary = "Keeps the low bits"},
    {SIGNED_CAST("extf", HLO_FLOAT, hlo_infer_extension),
     .summary = "The same value in a wider float"},
    {CAST("truncf", HLO_FLOAT, hlo_infer_truncation, hlo_tile_truncf, 0),
     .check_support = check_truncf, .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "Rounds to a narrower float, in any rounding mode"},
    {SIGNED_CAST("index_cast", HLO_SIGNLESS, hlo_infer_index_cast), .role = HLO_MOVES_ELEMENTS,
     .summary = "To or from index, signed"},
    {UNSIGNED_CAST("index_castui", HLO_SIGNLESS, hlo_infer_index_cast),
     .summary = "To or from index, unsigned"},
    {SIGNED_CAST("sitofp", HLO_SIGNLESS, hlo_infer_class_change), .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "Signed integer to float"},
    {UNSIGNED_CAST("uitofp", HLO_SIGNLESS, hlo_infer_class_change),
     .accuracy = HLO_CORRECTLY_ROUNDED, .summary = "Unsigned integer to float"},
    {SIGNED_CAST("fptosi", HLO_FLOAT, hlo_infer_class_change),
     .summary = "Float to signed integer"},
    {UNSIGNED_CAST("fptoui", HLO_FLOAT, hlo_infer_class_change),
     .summary = "Float to unsigned integer"},
    {CAST("bitcast", HLO_SIGNLESS | HLO_FLOAT, hlo_infer_arith_bitcast, hlo_tile_same_bits,
          HLO_EXACT_TYPE),
     .summary = "The same bits in another type"},

    {INTEGERS(HLO_MATH, "absi", 1, hlo_tile_signed, HLO_K_ABS), .summary = "Magnitude"},
    {INTEGERS(HLO_MATH, "ipowi", 2, hlo_tile_signed, HLO_K_POW), .summary = "Power"},
    {INTEGERS(HLO_MATH, "ctpop", 1, hlo_tile_unsigned, HLO_K_POPCNT),
     .summary = "Number of set bits"},
    {INTEGERS(HLO_MATH, "ctlz", 1, hlo_tile_unsigned, HLO_K_COUNT_LEADING_ZEROS),
     .bool_kernel = HLO_K_NOT, .summary = "Number of leading zero bits"},
    {FLOATS(HLO_MATH, "absf", 1, HLO_K_ABS, HLO_MOVES_BITS), .summary = "Magnitude"},
    {FLOATS(HLO_MATH, "ceil", 1, HLO_K_CEIL, 0), .summary = "Rounds up to an integer"},
    {FLOATS(HLO_MATH, "floor", 1, HLO_K_FLOOR, 0), .summary = "Rounds down to an integer"},
    {FLOATS(HLO_MATH, "round", 1, HLO_K_ROUND_NEAREST_AFZ, 0),
     .summary = "Rounds to an integer, ties away from zero"},
    {FLOATS(HLO_MATH, "roundeven", 1, HLO_K_ROUND_NEAREST_EVEN, 0),
     .summary = "Rounds to an integer, ties to even"},
    {FLOATS(HLO_MATH, "sqrt", 1, HLO_K_SQRT, 0), .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "Square root"},
    {FUNCTION("rsqrt", 1, HLO_K_RSQRT), .error = &hlo_elementary_error, .summary = "1 / sqrt(x)"},
    {FUNCTION("cbrt", 1, HLO_K_CBRT), .error = &hlo_cbrt_error, .summary = "Cube root"},
    {FUNCTION("exp", 1, HLO_K_EXP), .error = &hlo_exp_error, .summary = "e^x"},
    {FUNCTION("expm1", 1, HLO_K_EXPM1), .error = &hlo_composite_error, .summary = "e^x - 1"},
    {FUNCTION("log", 1, HLO_K_LOG), .error = &hlo_elementary_error, .summary = "Natural logarithm"},
    {FUNCTION("log1p", 1, HLO_K_LOG1P), .error = &hlo_log1p_error, .summary = "log(1 + x)"},
    {FUNCTION("powf", 2, HLO_K_POW), .error = &hlo_power_error, .summary = "Power"},
    {FUNCTION("sin", 1, HLO_K_SIN), .error = &hlo_sine_error, .summary = "Sine"},
    {FUNCTION("cos", 1, HLO_K_COS), .error = &hlo_sine_error, .summary = "Cosine"},
    {FUNCTION("tan", 1, HLO_K_TAN), .error = &hlo_tangent_error, .summary = "Tangent"},
    {FUNCTION("asin", 1, HLO_K_ASIN), .error = &hlo_angle_error, .summary = "Inverse sine"},
    {FUNCTION("acos", 1, HLO_K_ACOS), .error = &hlo_angle_error, .summary = "Inverse cosine"},
    {FUNCTION("atan", 1, HLO_K_ATAN), .error = &hlo_angle_error, .summary = "Inverse tangent"},
    {FUNCTION("atan2", 2, HLO_K_ATAN2), .error = &hlo_angle_error,
     .summary = "Angle of the point (second, first)"},
    {FUNCTION("sinh", 1, HLO_K_SINH), .error = &hlo_power_error, .summary = "Hyperbolic sine"},
    {FUNCTION("cosh", 1, HLO_K_COSH), .error = &hlo_power_error, .summary = "Hyperbolic cosine"},
    {FUNCTION("tanh", 1, HLO_K_TANH), .error = &hlo_elementary_error,
     .summary = "Hyperbolic tangent"},
    {FUNCTION("asinh", 1, HLO_K_ASINH), .error = &hlo_composite_error,
     .summary = "Inverse hyperbolic sine"},
    {FUNCTION("acosh", 1, HLO_K_ACOSH), .error = &hlo_composite_error,
     .summary = "Inverse hyperbolic cosine"},
    {FUNCTION("atanh", 1, HLO_K_ATANH), .error = &hlo_log1p_error,
     .summary = "Inverse hyperbolic tangent"},
    {FUNCTION("erf", 1, HLO_K_ERF), .error = &hlo_elementary_error, .summary = "Error function"},
    {FUNCTION("erfc", 1, HLO_K_ERFC), .error = &hlo_power_error, .summary = "1 - erf(x)"},
    {FLOAT_TEST("isfinite"), .tile = hlo_tile_by_row, .kernel = HLO_K_IS_FINITE,
     .summary = "Neither infinite nor NaN"},
    {FLOAT_TEST("isinf"), .tile = hlo_tile_by_row, .kernel = HLO_K_IS_INF,
     .summary = "Either infinity"},
    {FLOAT_TEST("isnan"), .tile = hlo_tile_is_nan, .summary = "NaN"},
    {0},
};
