/* Ops whose operands are alike: the element-wise ones, and any that has no maker of its own. */
#include <math.h>

#include "judge/generate/makers.h"
#include "judge/inputs/landmarks.h"

static int count_choices(const hlo_attr_schema *entry)
{
    int count = 0;
    while (entry->choices[count])
        count++;
    return count;
}

void hlo_guess_attributes(hlo_sketch *sketch, hlo_op *op)
{
    hlo_dice *dice = &sketch->dice;
    const int rank = op->operands.count ? hlo_operand_type(op, 0)->rank : 0;
    for (const hlo_attr_schema *entry = op->def->attrs; entry && entry->name; entry++) {
        if (hlo_get(op->attrs, entry->name) || (!entry->required && hlo_chance(dice, 50)))
            continue;
        if (entry->kind == HLO_ATTR_ENUM)
            hlo_put_text(op, entry->name, entry->choices[hlo_pick(dice, count_choices(entry))]);
        else if (entry->kind == HLO_ATTR_BOOL)
            hlo_put_bool(op, entry->name, hlo_chance(dice, 50));
        else if (entry->kind == HLO_ATTR_INTEGER && entry->required)
            hlo_put_integer(op, entry->name, hlo_pick(dice, rank));
        else if (entry->kind == HLO_ATTR_INTEGERS && entry->required)
            hlo_put_list(op, entry->name, hlo_subset(dice, (int)hlo_roll(dice, 1, rank), rank));
    }
}

void hlo_make_by_schema(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const int wanted = kind->def->operands;
    const int count = wanted >= 0 ? wanted : (int)hlo_roll(&sketch->dice, -1 - wanted, 1 - wanted);
    hlo_op *op = hlo_begin_op(sketch, kind->name, (hlo_ssas){0});
    for (int i = 0; i < count; i++)
        hlo_op_add_operand(op, i ? hlo_operand(sketch, hlo_operand_type(op, 0))
                                 : hlo_subject_for(sketch, kind, kind->def->attrs != NULL));
    hlo_guess_attributes(sketch, op);
    hlo_end_op(sketch, op);
}

/* Where operand `index` gives ordinary results. */
static hlo_interval domain_of(const hlo_op_def *def, int index, hlo_element element)
{
    if (hlo_element_is(element, HLO_BOOL | HLO_INTEGER))
        return (hlo_interval){def->kernel == HLO_K_DIVIDE || def->kernel == HLO_K_REMAINDER,
                              def->kernel == HLO_K_POW ? 5 : hlo_elements[element].bits - 1};
    const hlo_interval domain = hlo_kernel_landmarks[def->kernel].domains[index > 0];
    return domain.low < domain.high ? domain : (hlo_interval){0.25, 4};
}

static hlo_ssa *tame_operand(hlo_sketch *sketch, const hlo_op_def *def, int index,
                             const hlo_type *type)
{
    const hlo_interval domain = domain_of(def, index, type->element);
    if (hlo_chance(&sketch->dice, 40) || (!index && hlo_kernel_landmarks[def->kernel].has_order)) {
        const int64_t number =
            hlo_roll(&sketch->dice, llround(ceil(domain.low)), llround(floor(domain.high)));
        return hlo_add_constant(sketch, hlo_splat_data(sketch, type, (double)number));
    }
    return hlo_operand_with(sketch, hlo_data_between(sketch, type, domain.low, domain.high));
}

static hlo_ssa *tame_subject(hlo_sketch *sketch, const hlo_op_def *def, int index, hlo_ssa *subject)
{
    const hlo_element element = subject->type->element;
    const hlo_interval domain = domain_of(def, index, element);
    if (hlo_element_is(element, HLO_COMPLEX) || hlo_chance(&sketch->dice, 40))
        return hlo_add_input(sketch,
                             hlo_data_between(sketch, subject->type, domain.low, domain.high));
    if (hlo_element_is(element, HLO_FLOAT) && domain.low >= 0)
        subject = hlo_add_op(sketch, "stablehlo.abs", HLO_VALUES(subject));
    hlo_ssa *low = hlo_scalar_constant(sketch, element, domain.low);
    hlo_ssa *high = hlo_scalar_constant(sketch, element, domain.high);
    return hlo_add_op(sketch, "stablehlo.clamp", HLO_VALUES(low, subject, high));
}

/* A shape that broadcasts to the subject's as in NumPy, which is all that CHLO's lowering takes. */
static hlo_list smaller_dims(hlo_sketch *sketch, hlo_op *op, const hlo_type *type)
{
    hlo_dice *dice = &sketch->dice;
    const int rank = hlo_pick(dice, type->rank + 1);
    hlo_list dims = {0}, trailing = {0};
    for (int d = 0; d < rank; d++) {
        hlo_push(&trailing, type->rank - rank + d);
        hlo_push(&dims, hlo_chance(dice, 25) ? 1 : type->dims[trailing.items[d]]);
    }
    if (op->def->operands == 2 && rank && hlo_chance(dice, 25))
        hlo_put_list(op, "broadcast_dimensions", trailing);
    return dims;
}

/* Optimisers look for an operand that comes twice, and for notable constants. */
static hlo_ssa *partner_of(hlo_sketch *sketch, const hlo_op_def *def, hlo_ssa *subject,
                           const hlo_type *type)
{
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *source = hlo_some_source(sketch, subject);
    if (source && hlo_types_equal(source->type, type) && hlo_chance(dice, 30))
        return source;
    if (hlo_types_equal(subject->type, type) &&
        hlo_chance(dice, def->kernel == HLO_K_MULTIPLY ? 20 : 3))
        return subject;
    return hlo_chance(dice, sketch->theme.constant_percent / 2)
               ? hlo_add_constant(sketch, hlo_notable_data(sketch, type))
               : hlo_operand(sketch, type);
}

static hlo_ssa *other_operand(hlo_sketch *sketch, hlo_op *op, int index, hlo_ssa *subject)
{
    const hlo_op_def *def = op->def;
    const hlo_type *type = subject->type;
    const bool steers = hlo_operand_steers(op, index);
    const bool may_be_scalar = def->operands == 3 && (def->steering ? steers : index != 1);
    hlo_list dims = op->broadcasts ? smaller_dims(sketch, op, type) : hlo_dims_of(type);
    if (may_be_scalar && hlo_chance(&sketch->dice, steers ? 15 : 50))
        dims.count = 0;
    type = hlo_sketch_type(sketch, steers ? HLO_I1 : type->element, dims);
    if ((hlo_kernel_landmarks[def->kernel].has_order && !index) ||
        (sketch->failures && def->operands == 2 && hlo_chance(&sketch->dice, 60)))
        return tame_operand(sketch, def, index, type);
    return steers ? hlo_operand(sketch, type) : partner_of(sketch, def, subject, type);
}

/* Often back to the type that the value has come from. */
static hlo_element conversion_target(hlo_sketch *sketch, const hlo_ssa *subject)
{
    if (hlo_role_of(subject->op) == HLO_CONVERTS && hlo_chance(&sketch->dice, 60))
        return hlo_operand_type(subject->op, 0)->element;
    const hlo_element element = hlo_some_element(sketch, 0);
    return element != subject->type->element ? element : hlo_any_element(sketch, 0);
}

static void put_precision(hlo_sketch *sketch, hlo_op *op)
{
    static const int64_t usual[][2] = {{5, 10}, {8, 7}, {8, 10}, {4, 3}, {5, 2}, {8, 23}};
    hlo_dice *dice = &sketch->dice;
    const int64_t *bits = HLO_PICK_FROM(dice, usual);
    const bool is_usual = hlo_chance(dice, 50);
    hlo_put_integer(op, "exponent_bits", is_usual ? bits[0] : hlo_roll(dice, 2, 12));
    hlo_put_integer(op, "mantissa_bits", is_usual ? bits[1] : hlo_roll(dice, 0, 25));
}

static void put_comparison_type(hlo_sketch *sketch, hlo_op *op)
{
    const hlo_element element = hlo_operand_type(op, 0)->element;
    const bool is_total = hlo_element_is(element, HLO_FLOAT) && hlo_chance(&sketch->dice, 20);
    hlo_put_text(op, "compare_type",
                 is_total                                           ? "TOTALORDER"
                 : hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX) ? "FLOAT"
                 : hlo_element_is(element, HLO_SIGNED)              ? "SIGNED"
                                                                    : "UNSIGNED");
    if (hlo_element_is(element, HLO_COMPLEX))
        hlo_put_text(op, "comparison_direction", hlo_chance(&sketch->dice, 50) ? "EQ" : "NE");
}

/* The operand that carries the chain on. */
static int subject_place(hlo_sketch *sketch, const hlo_op_def *def)
{
    if (def->operands == 3)
        return def->steering ? (int)hlo_roll(&sketch->dice, 1, 2) : 1;
    return def->operands == 2 &&
           (hlo_kernel_landmarks[def->kernel].has_order || hlo_chance(&sketch->dice, 30));
}

/* A chain would otherwise stay in truth values from its first comparison on. */
static unsigned subject_classes(hlo_sketch *sketch, const hlo_op_def *def)
{
    if (def->kernel == HLO_K_SQUARE) /* jaxlib 0.10 takes no integers there */
        return HLO_FLOAT | HLO_COMPLEX;
    const unsigned classes = def->types ? def->types : HLO_ANY_CLASS;
    return classes & HLO_FLOAT && def->role != HLO_CONVERTS && hlo_chance(&sketch->dice, 75)
               ? classes & HLO_NUMBER
               : classes;
}

/* Selects by the newest comparison, among the values that it compared. */
static bool select_compared(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_ssa *truth = hlo_newest_value(sketch);
    if (!truth || hlo_role_of(truth->op) != HLO_COMPARES || truth->op->broadcasts)
        return false;
    const int first = hlo_pick(&sketch->dice, 2);
    hlo_ssa *on_true = truth->op->operands.items[first];
    hlo_ssa *on_false = hlo_chance(&sketch->dice, 60) ? truth->op->operands.items[!first]
                                                      : hlo_operand(sketch, on_true->type);
    hlo_add_op(sketch, kind->name, HLO_VALUES(truth, on_true, on_false));
    return true;
}

void hlo_make_elementwise(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const hlo_op_def *def = kind->def;
    if (def->role == HLO_SELECTS && !sketch->failures && select_compared(sketch, kind))
        return;
    const int place = subject_place(sketch, def);
    hlo_ssa *subject = hlo_subject(sketch, subject_classes(sketch, def), 0, HLO_SKETCH_MOST_RANK);
    if (sketch->failures > 1 && hlo_chance(&sketch->dice, 60))
        subject = tame_subject(sketch, def, place, subject);
    hlo_op *op = hlo_begin_op(sketch, kind->name, (hlo_ssas){0});
    for (int i = 0; i < def->operands; i++)
        hlo_op_add_operand(op, i == place ? subject : other_operand(sketch, op, i, subject));

    if (def->role == HLO_CONVERTS)
        hlo_add_open_result(sketch, op, conversion_target(sketch, subject));
    if (def->role == HLO_REDUCES_PRECISION)
        put_precision(sketch, op);
    if (kind->dialect == HLO_STABLEHLO && hlo_kind_has(kind, "result_accuracy") &&
        hlo_chance(&sketch->dice, 4)) {
        hlo_put_text(op, "mode", "HIGHEST");
        hlo_wrap_attributes(op, "result_accuracy");
    }
    if (def->role == HLO_COMPARES)
        put_comparison_type(sketch, op);
    hlo_guess_attributes(sketch, op);
    hlo_end_op(sketch, op);
}
