#include "ops/reduce/patterns.h"

#include "exec/region_program.h"
#include "infer/elementwise/elementwise_rules.h"

/* The operands of the op that defines `value` if it has the role, or else NULL. */
static hlo_ssa *const *operands_of(const hlo_ssa *value, hlo_role role)
{
    const hlo_op *op = value->op;
    return op && op->def && (op->dialect & HLO_CORE) && op->def->role == role ? op->operands.items
                                                                              : NULL;
}

/* The same for an op that is just one kernel. */
static hlo_ssa *const *inputs_of(const hlo_ssa *value, hlo_kernel kernel)
{
    hlo_ssa *const *operands = operands_of(value, HLO_NO_ROLE);
    return operands && value->op->def->kernel == (int)kernel ? operands : NULL;
}

static bool is_total_order(const hlo_ssa *comparison)
{
    return hlo_get_integer(comparison->op->attrs, "compare_type", 0) == HLO_COMPARE_TOTALORDER;
}

static hlo_ssa *const *compared(const hlo_ssa *value, hlo_direction direction)
{
    hlo_ssa *const *sides = operands_of(value, HLO_COMPARES);
    return sides && hlo_get_integer(value->op->attrs, "comparison_direction", 0) == direction
               ? sides
               : NULL;
}

static bool compares(const hlo_ssa *value, hlo_direction direction, const hlo_ssa *lhs,
                     const hlo_ssa *rhs, bool in_total_order)
{
    hlo_ssa *const *sides = compared(value, direction);
    return sides && sides[0] == lhs && sides[1] == rhs && is_total_order(value) == in_total_order;
}

/* a > b or a < b, or for floats that or a != a: a NaN must win, or the order would matter. */
static hlo_kernel preference(const hlo_ssa *value, const hlo_ssa *a, const hlo_ssa *b)
{
    hlo_ssa *const *either = inputs_of(value, HLO_K_OR);
    if (either && compares(either[1], HLO_NE, a, a, false))
        value = either[0];
    else if (!hlo_element_is(a->type->element, HLO_BOOL | HLO_INTEGER))
        return HLO_K_NONE;
    return compares(value, HLO_GT, a, b, false)   ? HLO_K_MAXIMUM
           : compares(value, HLO_LT, a, b, false) ? HLO_K_MINIMUM
                                                  : HLO_K_NONE;
}

hlo_kernel hlo_region_extreme(const hlo_region *region)
{
    const hlo_ssas arguments = hlo_region_arguments(region);
    if (arguments.count != 4 || !hlo_region_is_elementwise(region))
        return HLO_K_NONE;
    const hlo_ssa *a = arguments.items[0], *i = arguments.items[1];
    const hlo_ssa *b = arguments.items[2], *j = arguments.items[3];
    hlo_ssa *const *results = hlo_region_exit(region)->operands.items;
    hlo_ssa *const *value = operands_of(results[0], HLO_SELECTS);
    hlo_ssa *const *index = operands_of(results[1], HLO_SELECTS);
    if (!value || !index || value[1] != a || value[2] != b || index[1] != i || index[2] != j ||
        hlo_element_is(a->type->element, HLO_COMPLEX) ||
        !hlo_element_is(i->type->element, HLO_INTEGER))
        return HLO_K_NONE;
    hlo_ssa *const *either = inputs_of(index[0], HLO_K_OR);
    hlo_ssa *const *tie = either && either[0] == value[0] ? inputs_of(either[1], HLO_K_AND) : NULL;
    return tie && compares(tie[0], HLO_EQ, a, b, false) && compares(tie[1], HLO_LT, i, j, false)
               ? preference(value[0], a, b)
               : HLO_K_NONE;
}

bool hlo_region_compares(const hlo_region *region, bool *out_is_less, bool *out_is_strict)
{
    static const hlo_direction directions[] = {HLO_GE, HLO_GT, HLO_LE, HLO_LT};
    if (!hlo_region_is_elementwise(region))
        return false;
    hlo_ssa *const *arguments = hlo_region_arguments(region).items;
    for (int i = 0; i < 4; i++) {
        *out_is_less = i / 2;
        *out_is_strict = i % 2;
        if (compares(hlo_region_exit(region)->operands.items[0], directions[i], arguments[0],
                     arguments[1], false))
            return true;
    }
    return false;
}

static bool joins(const hlo_ssa *value, hlo_kernel kernel, hlo_ssa *const pair[])
{
    hlo_ssa *const *inputs = inputs_of(value, kernel);
    return inputs && inputs[0] == pair[0] && inputs[1] == pair[1];
}

/* d = a - b; d != d ? a + b : max(a, b) + log1p(exp(-abs(d))) */
bool hlo_region_is_log_add_exp(const hlo_region *region)
{
    static const hlo_kernel chain[] = {HLO_K_LOG1P, HLO_K_EXP, HLO_K_NEGATE, HLO_K_ABS};
    const hlo_ssas arguments = hlo_region_arguments(region);
    if (arguments.count != 2 || !hlo_region_is_elementwise(region))
        return false;
    hlo_ssa *const *choice = operands_of(hlo_region_exit(region)->operands.items[0], HLO_SELECTS);
    hlo_ssa *const *sum = choice ? inputs_of(choice[2], HLO_K_ADD) : NULL;
    hlo_ssa *const *inner = sum ? &sum[1] : NULL;
    for (size_t i = 0; inner && i < sizeof chain / sizeof *chain; i++)
        inner = inputs_of(*inner, chain[i]);
    return inner && joins(*inner, HLO_K_SUBTRACT, arguments.items) &&
           compares(choice[0], HLO_NE, *inner, *inner, false) &&
           joins(choice[1], HLO_K_ADD, arguments.items) &&
           joins(sum[0], HLO_K_MAXIMUM, arguments.items);
}

static bool read_comparison(const hlo_ssa *value, hlo_key_comparison *out_comparison)
{
    hlo_ssa *const *less = compared(value, HLO_LT), *const *more = compared(value, HLO_GT);
    if (!less && !more)
        return false;
    *out_comparison = (hlo_key_comparison){less ? less[0] : more[1], less ? less[1] : more[0],
                                           is_total_order(value)};
    return !hlo_element_is(out_comparison->lesser->type->element, HLO_COMPLEX);
}

static bool is_tie_of(const hlo_ssa *value, hlo_key_comparison key)
{
    return compares(value, HLO_EQ, key.lesser, key.greater, key.is_total_order) ||
           compares(value, HLO_EQ, key.greater, key.lesser, key.is_total_order);
}

/* Reads "less or (tie and rest)" or "tie ? rest : less", and returns `rest`. */
static const hlo_ssa *read_link(const hlo_ssa *value, hlo_key_comparison *out_comparison)
{
    hlo_ssa *const *choice = operands_of(value, HLO_SELECTS);
    hlo_ssa *const *either = inputs_of(value, HLO_K_OR);
    if (choice)
        return read_comparison(choice[2], out_comparison) && is_tie_of(choice[0], *out_comparison)
                   ? choice[1]
                   : NULL;
    hlo_ssa *const *both = either ? inputs_of(either[1], HLO_K_AND) : NULL;
    return both && read_comparison(either[0], out_comparison) && is_tie_of(both[0], *out_comparison)
               ? both[1]
               : NULL;
}

int hlo_find_key_comparisons(const hlo_region *region,
                             hlo_key_comparison out_comparisons[HLO_MOST_SORT_KEYS])
{
    if (!hlo_region_is_elementwise(region))
        return 0;
    const hlo_ssa *value = hlo_region_exit(region)->operands.items[0];
    for (int count = 0; value && count < HLO_MOST_SORT_KEYS; count++) {
        if (read_comparison(value, &out_comparisons[count]))
            return count + 1;
        value = read_link(value, &out_comparisons[count]);
    }
    return 0;
}
