/* Ops that run other ops, which are grown as a program's are, and ops that pass values on. */
#include "judge/generate/growth.h"
#include "judge/generate/makers.h"

enum { MOST_VALUES = 4 };

typedef struct {
    hlo_ssa *items[MOST_VALUES];
    int count;
} few_values;

static hlo_ssas all_of(few_values *values)
{
    return (hlo_ssas){values->items, values->count};
}

/* Several are often of one type, so that they could be confused. */
static few_values some_values(hlo_sketch *sketch, int most)
{
    few_values values = {{hlo_any_subject(sketch, 0)}, 1};
    for (const int64_t count = hlo_roll(&sketch->dice, 1, most); values.count < count;)
        values.items[values.count++] = hlo_chance(&sketch->dice, 60)
                                           ? hlo_operand(sketch, values.items[0]->type)
                                           : hlo_any_subject(sketch, 0);
    return values;
}

static void add_results_like(hlo_op *op, hlo_ssas values)
{
    for (int i = 0; i < values.count; i++)
        hlo_op_add_result(op, values.items[i]->type);
}

/* Makes `value` the newest, so that the next op most likely takes it. */
static void go_on_from(hlo_sketch *sketch, hlo_ssa *value)
{
    hlo_know_as(sketch, value, value);
}

static hlo_ssa *grow_from(hlo_sketch *sketch, hlo_ssa *value, int most_steps)
{
    go_on_from(sketch, value);
    hlo_grow(sketch, (int)hlo_roll(&sketch->dice, 1, most_steps));
    return hlo_newest_value(sketch);
}

/* What a loop carries into its next turn: mostly something new, but maybe another carried value. */
static hlo_ssa *next_carry(hlo_sketch *sketch, hlo_ssas carried, int index)
{
    hlo_ssa *own = carried.items[index],
            *other = carried.items[hlo_pick(&sketch->dice, carried.count)];
    if (hlo_types_equal(own->type, other->type) && hlo_chance(&sketch->dice, 20))
        return other;
    return hlo_fit(sketch, grow_from(sketch, own, 2), own->type);
}

typedef struct {
    int place; /* among the carried values */
    double first, step, limit;
    const char *direction;
} counter;

static counter choose_counter(hlo_dice *dice, hlo_style style, int places)
{
    static const int turn_counts[] = {0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 8, 24};
    counter self = {.place = hlo_pick(dice, places), .step = 1, .direction = "LT"};
    const bool is_long = style == HLO_SCALAR_STYLE && hlo_chance(dice, 60);
    const int turns = is_long ? (int)hlo_roll(dice, 9, 36) : HLO_PICK_FROM(dice, turn_counts);
    if (hlo_chance(dice, 50)) {
        self.limit = turns;
        return self;
    }
    const bool falls = hlo_chance(dice, 35);
    const int64_t stride = hlo_roll(dice, 1, 3);
    self.step = (double)(falls ? -stride : stride);
    self.first = (double)hlo_roll(dice, 1, 4) + (falls ? turns * (double)stride : 0);
    self.limit = self.first + turns * self.step;
    if (hlo_chance(dice, 20)) {
        self.direction = "NE";
        return self;
    }
    const int64_t slack = hlo_roll(dice, 0, stride - 1);
    const bool is_inclusive = hlo_chance(dice, 40);
    self.limit += (double)(slack + is_inclusive) * (falls ? 1 : -1);
    self.direction = falls ? (is_inclusive ? "GE" : "GT") : (is_inclusive ? "LE" : "LT");
    return self;
}

static void make_while(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    few_values values = some_values(sketch, MOST_VALUES - 1);
    const counter turn = choose_counter(dice, sketch->theme.style, values.count + 1);
    const hlo_type *type = hlo_scalar_of(sketch, hlo_index_element(sketch));
    values.items[values.count++] = values.items[turn.place];
    values.items[turn.place] = hlo_operand_with(sketch, hlo_splat_data(sketch, type, turn.first));
    hlo_ssa *limit = hlo_operand_with(sketch, hlo_splat_data(sketch, type, turn.limit));
    hlo_op *op = hlo_begin_op(sketch, kind->name, all_of(&values));
    add_results_like(op, op->operands);

    hlo_ssas carried = hlo_enter_region(sketch, op, op->operands);
    hlo_leave_region(sketch, HLO_VALUES(hlo_add_compare(sketch, turn.direction,
                                                        carried.items[turn.place], limit)));
    carried = hlo_enter_region(sketch, op, op->operands);
    for (int i = 0; i < values.count; i++)
        if (i != turn.place)
            values.items[i] = next_carry(sketch, carried, i);
    hlo_ssa *stride =
        hlo_scalar_constant(sketch, type->element, turn.step < 0 ? -turn.step : turn.step);
    values.items[turn.place] =
        hlo_add_op(sketch, turn.step < 0 ? "stablehlo.subtract" : "stablehlo.add",
                   HLO_VALUES(carried.items[turn.place], stride));
    hlo_leave_region(sketch, all_of(&values));
    hlo_end_op(sketch, op);
    go_on_from(sketch, op->results.items[turn.place == 0]);
}

static void make_branches(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    const bool is_by_truth = kind->def->role == HLO_CHOOSES_BY_TRUTH;
    const int count = is_by_truth ? 2 : (int)hlo_roll(dice, 1, 4);
    few_values starts = some_values(sketch, 2);
    const hlo_type *type = hlo_scalar_of(sketch, is_by_truth ? HLO_I1 : HLO_I32);
    hlo_ssa *selector =
        hlo_chance(dice, 30)
            ? hlo_operand(sketch, type)
            : hlo_operand_with(sketch,
                               hlo_splat_data(sketch, type, hlo_some_index(sketch, count - 1)));
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(selector));
    for (int branch = 0; branch < count; branch++) {
        hlo_enter_region(sketch, op, (hlo_ssas){0});
        few_values results = starts;
        for (int i = 0; i < starts.count; i++) {
            if (hlo_chance(dice, 80))
                results.items[i] = grow_from(sketch, starts.items[i], 3 - starts.count);
            if (branch)
                results.items[i] = hlo_fit(sketch, results.items[i], hlo_result_type(op, i));
        }
        if (!branch)
            add_results_like(op, all_of(&results));
        hlo_leave_region(sketch, all_of(&results));
    }
    hlo_end_op(sketch, op);
}

/* A value to try a body on. The op that takes the body runs on the real ones. */
static hlo_ssa *sample_of(hlo_sketch *sketch, const hlo_type *type)
{
    return hlo_add_constant(sketch, hlo_data_between(sketch, type, 1, 2));
}

static void make_map(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(hlo_any_subject(sketch, 1)));
    const hlo_type *type = hlo_operand_type(op, 0);
    if (hlo_chance(&sketch->dice, 60))
        hlo_op_add_operand(op, hlo_operand(sketch, type));
    few_values samples = {0};
    while (samples.count < op->operands.count)
        samples.items[samples.count++] = sample_of(sketch, hlo_scalar_of(sketch, type->element));
    hlo_ssa *result = grow_from(sketch, hlo_enter_region(sketch, op, all_of(&samples)).items[0], 3);
    hlo_leave_region(sketch, HLO_VALUES(result));
    hlo_put_list(op, "dimensions", hlo_first_numbers(type->rank));
    hlo_add_open_result(sketch, op, result->type->element);
    hlo_end_op(sketch, op);
}

static void make_scan(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *input = hlo_subject(sketch, HLO_NUMBER, 1, 3);
    const int along = hlo_pick(dice, input->type->rank);
    hlo_list dims = {0};
    for (int d = 0; d < input->type->rank; d++)
        if (d != along)
            hlo_push(&dims, input->type->dims[d]);
    const hlo_type *type = hlo_sketch_type(sketch, input->type->element, dims);
    hlo_ssa *init = hlo_operand(sketch, type), *sample = sample_of(sketch, type);
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(input, init));
    const hlo_ssas arguments = hlo_enter_region(sketch, op, HLO_VALUES(sample, init));
    hlo_ssa *carry = hlo_add_op(sketch, "stablehlo.add", arguments);
    if (hlo_chance(dice, 50))
        carry = hlo_fit(sketch, grow_from(sketch, carry, 1), type);
    hlo_leave_region(sketch, HLO_VALUES(hlo_chance(dice, 70) ? carry : arguments.items[1], carry));
    hlo_put_integer(op, "dimension", along);
    hlo_put_bool(op, "is_reverse", hlo_chance(dice, 40));
    hlo_put_list(op, "operandSegmentSizes", (hlo_list){2, {1, 1}});
    hlo_put_list(op, "resultSegmentSizes", (hlo_list){2, {1, 1}});
    add_results_like(op, op->operands);
    hlo_end_op(sketch, op);
}

/* The callee has run as it grew, on the very values that the call gives it. */
static void make_call(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_arena *arena = hlo_sketch_arena(sketch);
    few_values operands = some_values(sketch, 3);
    hlo_op *op = hlo_begin_op(sketch, kind->name, all_of(&operands));
    hlo_op *exit =
        hlo_start_function(sketch->module, hlo_unused_function_name(sketch->module, "part"));
    hlo_function *callee = exit->block->region->function;
    callee->is_public = false;
    for (int i = 0; i < operands.count; i++)
        hlo_know_as(sketch, hlo_block_add_argument(exit->block, operands.items[i]->type),
                    operands.items[i]);
    sketch->next = exit;
    hlo_ssa *result = grow_from(sketch, exit->block->arguments.items[0], 3);
    hlo_op_add_operand(exit, result);
    hlo_remove_unused_ops(exit->block);
    hlo_finish_function(exit);
    sketch->next = op;

    for (const hlo_attr_schema *entry = kind->def->attrs; entry->name; entry++) {
        if (entry->kind == HLO_ATTR_SYMBOL)
            hlo_put_attribute(op, entry->name, hlo_attr_symbol(arena, callee));
        else if (entry->required)
            hlo_put_text(op, entry->name, hlo_arena_format(arena, "generated.%s", callee->name));
    }
    hlo_op_add_result(op, result->type);
    hlo_end_op_unrun(sketch, op);
    hlo_know_as(sketch, op->results.items[0], result);
}

static void make_barrier(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    few_values values = some_values(sketch, 2);
    hlo_op *op = hlo_begin_op(sketch, kind->name, all_of(&values));
    add_results_like(op, op->operands);
    hlo_end_op(sketch, op);
}

/* A tuple, and one of its members. */
static void make_tuple(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    (void)kind;
    few_values members = some_values(sketch, 3);
    hlo_type type = {.kind = HLO_TUPLE};
    for (int i = 0; i < members.count; i++)
        HLO_APPEND(hlo_sketch_arena(sketch), type.members.items, type.members.count,
                   members.items[i]->type);
    hlo_op *tuple = hlo_begin_op(sketch, "stablehlo.tuple", all_of(&members));
    hlo_op_add_result(tuple, hlo_type_keep(sketch->module, &type));
    hlo_end_op_unrun(sketch, tuple);

    const int index = hlo_pick(&sketch->dice, members.count);
    hlo_op *op = hlo_begin_op(sketch, "stablehlo.get_tuple_element", tuple->results);
    hlo_put_integer(op, "index", index);
    hlo_op_add_result(op, members.items[index]->type);
    hlo_end_op_unrun(sketch, op);
    hlo_know_as(sketch, op->results.items[0], members.items[index]);
}

const hlo_maker_row hlo_control_makers[] = {
    {HLO_LOOPS_WHILE, NULL, make_while, 25},        {HLO_CHOOSES_BY_TRUTH, NULL, make_branches, 8},
    {HLO_CHOOSES_BY_INDEX, NULL, make_branches, 8}, {HLO_MAPS, NULL, make_map, 5},
    {HLO_LOOPS_OVER_SLICES, NULL, make_scan, 2},    {HLO_CALLS, NULL, make_call, 4},
    {HLO_PASSES_ON, NULL, make_barrier, 4},         {HLO_MAKES_TUPLE, NULL, make_tuple, 1},
    {HLO_READS_TUPLE, NULL, make_tuple, 1},         {0},
};
