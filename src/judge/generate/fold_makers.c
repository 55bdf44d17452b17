/* Reductions, windows and sorts: the ops whose regions work on scalars. */
#include <math.h>

#include "base/integers.h"
#include "judge/generate/makers.h"

/* The greatest or the least may start from anything, since repeating that changes nothing. */
static hlo_ssa *initial_value(hlo_sketch *sketch, hlo_element element, double identity)
{
    const hlo_type *type = hlo_scalar_of(sketch, element);
    if (isinf(identity) && hlo_chance(&sketch->dice, 20))
        return hlo_operand_with(sketch, hlo_notable_data(sketch, type));
    hlo_value *data = hlo_splat_data(sketch, type, identity);
    return hlo_chance(&sketch->dice, 85) ? hlo_add_constant(sketch, data)
                                         : hlo_operand_with(sketch, data);
}

static void add_one_fold(hlo_sketch *sketch, hlo_op *op)
{
    const hlo_element element = hlo_operand_type(op, 0)->element;
    const hlo_element other = hlo_any_element(sketch, hlo_elements[element].class);
    const bool promotes = hlo_elements[other].bits >= 32 &&
                          hlo_elements[other].bits > hlo_elements[element].bits &&
                          hlo_chance(&sketch->dice, 10);
    const double identity = hlo_add_combiner(sketch, op, promotes ? other : element);
    hlo_op_add_operand(op, initial_value(sketch, element, identity));
    hlo_add_open_result(sketch, op, promotes ? other : element);
}

/* Two folds in one op. Nothing in them rounds, so no order of theirs is better than another. */
static void add_two_folds(hlo_sketch *sketch, hlo_op *op)
{
    const hlo_type *type = hlo_operand_type(op, 0);
    const hlo_element a = type->element, b = hlo_some_element(sketch, HLO_BOOL | HLO_INTEGER);
    hlo_op_add_operand(op, hlo_operand(sketch, hlo_retyped(sketch, type, b)));
    const hlo_combining_op *by[2];
    for (int i = 0; i < 2; i++) {
        const hlo_element element = i ? b : a;
        do
            by[i] = hlo_some_combiner(&sketch->dice, element);
        while (hlo_element_is(element, HLO_FLOAT) && !isinf(by[i]->identity));
        hlo_op_add_operand(op, hlo_scalar_constant(sketch, element, by[i]->identity));
        hlo_add_open_result(sketch, op, element);
    }
    hlo_ssa **x = hlo_enter_scalar_region(sketch, op, (hlo_element[]){a, b, a, b}, 4);
    hlo_ssa *first = hlo_combine(sketch, by[0], x[0], x[2]);
    hlo_leave_region(sketch, HLO_VALUES(first, hlo_combine(sketch, by[1], x[1], x[3])));
}

/* As JAX writes argmax and argmin: a NaN wins, and then the lesser index. */
static void add_search(hlo_sketch *sketch, hlo_op *op, int64_t dimension)
{
    const hlo_type *type = hlo_operand_type(op, 0);
    const hlo_element a = type->element, b = HLO_I32;
    const bool finds_greatest = hlo_chance(&sketch->dice, 50);
    hlo_op_add_operand(op, hlo_add_iota(sketch, hlo_retyped(sketch, type, b), dimension));
    hlo_op_add_operand(op, hlo_scalar_constant(sketch, a, finds_greatest ? -INFINITY : INFINITY));
    hlo_op_add_operand(op, hlo_scalar_constant(sketch, b, 0));
    hlo_add_open_result(sketch, op, a);
    hlo_add_open_result(sketch, op, b);

    hlo_ssa **x = hlo_enter_scalar_region(sketch, op, (hlo_element[]){a, b, a, b}, 4);
    hlo_ssa *is_better = hlo_add_compare(sketch, finds_greatest ? "GT" : "LT", x[0], x[2]);
    hlo_ssa *is_nan = hlo_add_compare(sketch, "NE", x[0], x[0]);
    hlo_ssa *wins = hlo_add_op(sketch, "stablehlo.or", HLO_VALUES(is_better, is_nan));
    hlo_ssa *ties = hlo_add_compare(sketch, "EQ", x[0], x[2]);
    hlo_ssa *is_earlier = hlo_add_compare(sketch, "LT", x[1], x[3]);
    hlo_ssa *wins_tie = hlo_add_op(sketch, "stablehlo.and", HLO_VALUES(ties, is_earlier));
    hlo_ssa *stays = hlo_add_op(sketch, "stablehlo.or", HLO_VALUES(wins, wins_tie));
    hlo_ssa *best = hlo_add_op(sketch, "stablehlo.select", HLO_VALUES(wins, x[0], x[2]));
    hlo_ssa *index = hlo_add_op(sketch, "stablehlo.select", HLO_VALUES(stays, x[1], x[3]));
    hlo_leave_region(sketch, HLO_VALUES(best, index));
}

/* Which of several NaNs or zeros such a body keeps depends on the order. */
static bool has_nan_or_negative_zero(const hlo_sketch *sketch, const hlo_ssa *ssa)
{
    const hlo_value *value = hlo_known_of(sketch, ssa)->value;
    for (int64_t i = 0; hlo_element_is(value->element, HLO_FLOAT) && i < value->count; i++) {
        const double number = hlo_load_float(value->element, hlo_tensor_element(value, i));
        if (isnan(number) || (number == 0 && signbit(number)))
            return true;
    }
    return false;
}

static bool is_ordered(const hlo_ssa *ssa)
{
    return !hlo_element_is(ssa->type->element, HLO_COMPLEX);
}

static void make_reduce(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *subject = hlo_any_subject(sketch, 1);
    const int rank = subject->type->rank;
    const int count = hlo_chance(dice, 55) ? 1 : (int)hlo_roll(dice, hlo_chance(dice, 85), rank);
    hlo_list dimensions = hlo_subset(dice, count, rank);
    if (hlo_chance(dice, 20))
        dimensions = hlo_shuffled(dice, dimensions);
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(subject));
    hlo_put_list(op, "dimensions", dimensions);
    if (!is_ordered(subject) || hlo_chance(dice, 80))
        add_one_fold(sketch, op);
    else if (count == 1 && !has_nan_or_negative_zero(sketch, subject) && hlo_chance(dice, 60))
        add_search(sketch, op, dimensions.items[0]);
    else
        add_two_folds(sketch, op);
    hlo_end_op(sketch, op);
}

/* Mostly all ones, and then often left out. */
static hlo_list put_steps(hlo_sketch *sketch, hlo_op *op, const char *name, int count, int percent)
{
    hlo_dice *dice = &sketch->dice;
    const bool is_used = name && hlo_chance(dice, percent);
    hlo_list steps = {0};
    while (steps.count < count)
        hlo_push(&steps, is_used && hlo_chance(dice, 65) ? hlo_roll(dice, 2, 3) : 1);
    if (name && count && (is_used || hlo_chance(dice, 30)))
        hlo_put_list(op, name, steps);
    return steps;
}

hlo_list hlo_put_windows(hlo_sketch *sketch, hlo_op *op, hlo_list sizes, hlo_window_names names)
{
    hlo_dice *dice = &sketch->dice;
    put_steps(sketch, op, names.strides, sizes.count, 40);
    const hlo_list base = put_steps(sketch, op, names.base_dilations, sizes.count, 20);
    const hlo_list gaps = put_steps(sketch, op, names.window_dilations, sizes.count, 25);
    const bool pads = sizes.count && hlo_chance(dice, 55);
    const int64_t least_padding = hlo_chance(dice, 25) ? -2 : 0;
    hlo_list padding = {0}, window = {0};
    for (int d = 0; d < sizes.count; d++) {
        int64_t size = sizes.items[d] ? (sizes.items[d] - 1) * base.items[d] + 1 : 0;
        const bool pads_here = pads && hlo_chance(dice, 70);
        for (int side = 0; side < 2; side++) {
            hlo_push(&padding,
                     pads_here ? hlo_roll(dice, hlo_greater(least_padding, 1 - size), 2) : 0);
            size += padding.items[padding.count - 1];
        }
        const int64_t most = (size - 1) / gaps.items[d] + 1;
        hlo_push(&window, hlo_chance(dice, 15) && most > 0 && most < 20
                              ? most
                              : hlo_roll(dice, 1, hlo_lesser(most, 3)));
    }
    if (pads)
        hlo_put_pairs(op, "padding", padding);
    return window;
}

/* Each result folds the elements up to its own, as in a cumulative sum. */
static hlo_list put_running_windows(hlo_sketch *sketch, hlo_op *op, const hlo_type *type)
{
    const int along = hlo_pick(&sketch->dice, type->rank), side = hlo_pick(&sketch->dice, 2);
    hlo_list padding = {.count = 2 * type->rank}, window = {0};
    for (int d = 0; d < type->rank; d++)
        hlo_push(&window, d == along ? type->dims[d] : 1);
    padding.items[2 * along + side] = type->dims[along] - 1;
    hlo_put_pairs(op, "padding", padding);
    return window;
}

static void make_reduce_window(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    static const hlo_window_names names = {"window_strides", "base_dilations", "window_dilations"};
    hlo_ssa *subject = hlo_subject(sketch, 0, 1, 4);
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(subject));
    hlo_put_list(op, "window_dimensions",
                 hlo_chance(&sketch->dice, 15)
                     ? put_running_windows(sketch, op, subject->type)
                     : hlo_put_windows(sketch, op, hlo_dims_of(subject->type), names));
    if (!is_ordered(subject) || hlo_chance(&sketch->dice, 90))
        add_one_fold(sketch, op);
    else
        add_two_folds(sketch, op);
    hlo_end_op(sketch, op);
}

/* The specification does not say what a window of nothing but padding selects. */
static hlo_list count_windows(hlo_sketch *sketch, const hlo_op *op, hlo_list window)
{
    const hlo_integers padding = hlo_get_integers(op->attrs, "padding");
    const hlo_integers strides = hlo_get_integers(op->attrs, "window_strides");
    hlo_list counts = hlo_dims_of(hlo_operand_type(op, 0));
    for (int i = 0; i < padding.count; i++) {
        if (padding.items[i] >= window.items[i / 2])
            hlo_give_up(sketch, "a window holds no element");
        counts.items[i / 2] += padding.items[i];
    }
    for (int d = 0; d < counts.count; d++) {
        if (counts.items[d] < window.items[d] || !hlo_operand_type(op, 0)->dims[d])
            hlo_give_up(sketch, "no window fits");
        counts.items[d] =
            (counts.items[d] - window.items[d]) / (strides.count ? strides.items[d] : 1) + 1;
    }
    return counts;
}

static void make_select_and_scatter(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_ssa *subject = hlo_subject(sketch, HLO_INTEGER | HLO_FLOAT, 1, 4);
    if (has_nan_or_negative_zero(sketch, subject))
        hlo_give_up(sketch, "the order of a window matters");
    const hlo_element element = subject->type->element;
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(subject));
    const hlo_list window = hlo_put_windows(sketch, op, hlo_dims_of(subject->type),
                                            (hlo_window_names){.strides = "window_strides"});
    hlo_put_list(op, "window_dimensions", window);
    hlo_op_add_operand(op, hlo_operand(sketch, hlo_sketch_type(sketch, element,
                                                               count_windows(sketch, op, window))));
    hlo_ssa **pair = hlo_enter_scalar_region(sketch, op, (hlo_element[]){element, element}, 2);
    const char *direction = hlo_chance(&sketch->dice, 65) ? "GE" : "LE";
    hlo_leave_region(sketch, HLO_VALUES(hlo_add_compare(sketch, direction, pair[0], pair[1])));
    const double identity = hlo_add_combiner(sketch, op, element);
    hlo_op_add_operand(op, hlo_scalar_constant(sketch, element, identity));
    hlo_end_op(sketch, op);
}

static hlo_ssa *add_precedes(hlo_sketch *sketch, hlo_ssa *const pair[2], bool is_total)
{
    hlo_op *op = hlo_begin_op(sketch, "stablehlo.compare", HLO_VALUES(pair[0], pair[1]));
    hlo_put_text(op, "comparison_direction", hlo_chance(&sketch->dice, 60) ? "LT" : "GT");
    if (is_total && hlo_element_is(pair[0]->type->element, HLO_FLOAT))
        hlo_put_text(op, "compare_type", "TOTALORDER");
    return hlo_end_op(sketch, op);
}

static void make_sort(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const unsigned classes = HLO_ANY_CLASS & ~HLO_COMPLEX;
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *subject = hlo_subject(sketch, classes, 1, HLO_SKETCH_MOST_RANK);
    const hlo_type *type = subject->type;
    const int count = hlo_chance(dice, 50) ? 1 : (int)hlo_roll(dice, 2, 3);
    const int d = hlo_pick(dice, type->rank);
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(subject));
    while (op->operands.count < count)
        hlo_op_add_operand(
            op, hlo_chance(dice, 40)
                    ? hlo_add_iota(sketch, hlo_retyped(sketch, type, HLO_I32), d)
                    : hlo_operand(sketch,
                                  hlo_retyped(sketch, type, hlo_some_element(sketch, classes))));
    hlo_element elements[6];
    for (int i = 0; i < 2 * count; i++)
        elements[i] = hlo_operand_type(op, i / 2)->element;
    for (int i = 0; i < count; i++)
        hlo_op_add_result(op, hlo_operand_type(op, i));
    hlo_put_integer(op, "dimension", hlo_chance(dice, 20) ? d - type->rank : d);
    hlo_put_bool(op, "is_stable", count > 1 || hlo_chance(dice, 50));

    const bool is_total = has_nan_or_negative_zero(sketch, subject);
    hlo_ssa **x = hlo_enter_scalar_region(sketch, op, elements, 2 * count);
    hlo_ssa *precedes = add_precedes(sketch, x, is_total || hlo_chance(dice, 40));
    if (count > 1 && !hlo_element_is(type->element, HLO_FLOAT) && hlo_chance(dice, 40)) {
        hlo_ssa *ties = hlo_add_compare(sketch, "EQ", x[0], x[1]);
        hlo_ssa *second = add_precedes(sketch, x + 2, true);
        precedes = hlo_add_op(sketch, "stablehlo.select", HLO_VALUES(ties, second, precedes));
    }
    hlo_leave_region(sketch, HLO_VALUES(precedes));
    hlo_end_op(sketch, op);
}

static void make_top_k(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_ssa *subject = hlo_subject(sketch, HLO_INTEGER | HLO_FLOAT, 1, HLO_SKETCH_MOST_RANK);
    if (has_nan_or_negative_zero(sketch, subject))
        hlo_give_up(sketch, "the specification gives no order");
    const int64_t length = subject->type->dims[subject->type->rank - 1];
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(subject));
    hlo_put_integer(op, "k", hlo_roll(&sketch->dice, length > 0, length));
    hlo_end_op(sketch, op);
}

const hlo_maker_row hlo_fold_makers[] = {
    {HLO_REDUCES, NULL, make_reduce, 55},
    {HLO_REDUCES_WINDOWS, NULL, make_reduce_window, 25},
    {HLO_SELECTS_AND_SCATTERS, NULL, make_select_and_scatter, 10},
    {HLO_SORTS, "k", make_top_k, 6},
    {HLO_SORTS, NULL, make_sort, 16},
    {0},
};
