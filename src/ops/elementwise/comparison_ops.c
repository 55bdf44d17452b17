/* Comparisons, predicates and selection. */
#include "ops/elementwise/comparison_ops.h"

#include "ops/elementwise/elementwise_rows.h"

int hlo_tile_compare(hlo_tiler *tiler, hlo_direction direction, hlo_element element, int lhs,
                     int rhs)
{
    static const hlo_kernel kernels[] = {
        [HLO_EQ] = HLO_K_EQUAL, [HLO_NE] = HLO_K_NOT_EQUAL,  [HLO_GE] = HLO_K_LESS_EQUAL,
        [HLO_GT] = HLO_K_LESS,  [HLO_LE] = HLO_K_LESS_EQUAL, [HLO_LT] = HLO_K_LESS,
    };
    const bool swaps = direction == HLO_GE || direction == HLO_GT;
    const int a = hlo_tile_operand(tiler, swaps ? rhs : lhs, element);
    const int b = hlo_tile_operand(tiler, swaps ? lhs : rhs, element);
    return hlo_tile_kernel(tiler, kernels[direction], element, a, b);
}

int hlo_tile_total_order_key(hlo_tiler *tiler, int stored, hlo_element element)
{
    return hlo_tile_step_add(
        tiler, (hlo_tile_step){.kernel = HLO_K_TOTAL_ORDER_KEY,
                               .compute = hlo_elements[hlo_total_order_element(element)].compute,
                               .args.element = element,
                               .in = {stored, HLO_NO_REGISTER, HLO_NO_REGISTER}});
}

static hlo_compare_type compare_type(const hlo_op *op)
{
    return (hlo_compare_type)hlo_get_integer(op->attrs, "compare_type", HLO_COMPARE_NOTYPE);
}

static int tile_compare(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    const hlo_direction direction =
        (hlo_direction)hlo_get_integer(op->attrs, "comparison_direction", 0);
    const hlo_element element = hlo_operand_type(op, 0)->element;
    if (compare_type(op) != HLO_COMPARE_TOTALORDER || !hlo_element_is(element, HLO_FLOAT))
        return hlo_tile_compare(tiler, direction, element, operands[0], operands[1]);

    const int lhs = hlo_tile_total_order_key(tiler, operands[0], element);
    const int rhs = hlo_tile_total_order_key(tiler, operands[1], element);
    return hlo_tile_compare(tiler, direction, hlo_total_order_element(element), lhs, rhs);
}

/* Upstream's verifier lets these through, but implementations disagree on what they mean.
 * Whether two integers are equal does not depend on their sign. */
static hloref_error *check_compare_type(const hlo_op *op)
{
    static const unsigned contradicted[] = {
        [HLO_COMPARE_TOTALORDER] = HLO_COMPLEX,
        [HLO_COMPARE_SIGNED] = HLO_UNSIGNED | HLO_BOOL,
        [HLO_COMPARE_UNSIGNED] = HLO_SIGNED,
    };
    const hlo_element element = hlo_operand_type(op, 0)->element;
    const bool tests_equality = hlo_get_integer(op->attrs, "comparison_direction", 0) <= HLO_NE;
    if (!hlo_element_is(element, contradicted[compare_type(op)]) ||
        (tests_equality && !hlo_element_is(element, HLO_COMPLEX)))
        return NULL;
    return hlo_unsupported(
        "(C3) compare_type %s contradicts the element type %s, which is not supported",
        hlo_get_text(op->attrs, "compare_type", ""), hlo_elements[element].name);
}

int hlo_tile_select(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    const hlo_element bits = hlo_element_of_same_size(hlo_result_type(op, 0)->element);
    return hlo_tile_step_add(tiler, (hlo_tile_step){.kernel = HLO_K_SELECT,
                                                    .compute = hlo_elements[bits].compute,
                                                    .args.element = bits,
                                                    .in = {operands[0], operands[1], operands[2]}});
}

static int tile_clamp(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    const hlo_element element = hlo_result_type(op, 0)->element;
    const int min = hlo_tile_operand(tiler, operands[0], element);
    const int operand = hlo_tile_operand(tiler, operands[1], element);
    const int max = hlo_tile_operand(tiler, operands[2], element);
    const int raised = hlo_tile_kernel(tiler, HLO_K_MAXIMUM, element, operand, min);
    return hlo_tile_narrow(tiler, hlo_tile_kernel(tiler, HLO_K_MINIMUM, element, raised, max),
                           element);
}

static const hlo_attr_schema compare_attrs[] = {
    {.name = "comparison_direction",
     .kind = HLO_ATTR_ENUM,
     .required = true,
     .mnemonic = "comparison_direction",
     .choices = HLO_CHOICES("EQ", "NE", "GE", "GT", "LE", "LT")},
    {.name = "compare_type",
     .kind = HLO_ATTR_ENUM,
     .mnemonic = "comparison_type",
     .choices = HLO_CHOICES("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED")},
    HLO_MAPPING_ATTR,
    {0},
};

#define PREDICATE(name, dialects, id)                                                    \
    HLO_ELEMENTWISE(name, dialects, 1, HLO_FLOAT),                                       \
        .traits = HLO_MOVES_BITS, .infer = hlo_infer_predicate, .tile = hlo_tile_by_row, \
        .kernel = (id)

const hlo_op_def hlo_comparison_ops[] = {
    {.name = "compare",
     .broadcast_name = "broadcast_compare",
     .dialects = HLO_CORE,
     .role = HLO_COMPARES,
     .operands = 2,
     .results = 1,
     .attrs = compare_attrs,
     .syntax = "$comparison_direction , % , % [? , $compare_type ?] attrs :function",
     .infer = hlo_infer_predicate,
     .check_support = check_compare_type,
     .tile = tile_compare,
     .summary = "Comparison, in IEEE 754's partial or total order"},
    {.name = "select",
     .broadcast_name = "broadcast_select",
     .dialects = HLO_CORE,
     .role = HLO_SELECTS,
     .steering = HLO_OPERAND(0),
     .operands = 3,
     .results = 1,
     .syntax = "%* attrs :select",
     .infer = hlo_infer_select,
     .tile = hlo_tile_select,
     .summary = "The second or third operand, by the first"},
    {HLO_ELEMENTWISE("clamp", HLO_CORE, 3, HLO_ANY_CLASS), .infer = hlo_infer_clamp,
     .tile = tile_clamp, .summary = "minimum(maximum(operand, min), max)"},
    {PREDICATE("is_finite", HLO_CORE, HLO_K_IS_FINITE), .summary = "Neither infinite nor NaN"},
    {PREDICATE("is_inf", HLO_CHLO, HLO_K_IS_INF), .summary = "Either infinity"},
    {PREDICATE("is_pos_inf", HLO_CHLO, HLO_K_IS_POS_INF), .summary = "Positive infinity"},
    {PREDICATE("is_neg_inf", HLO_CHLO, HLO_K_IS_NEG_INF), .summary = "Negative infinity"},
    {0},
};
