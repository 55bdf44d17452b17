#include "judge/generate/combiners.h"

#include <math.h>

#include "judge/generate/operands.h"

static const hlo_combining_op combiners[] = {
    {"stablehlo.add", HLO_ANY_CLASS, 8, 0},
    {"stablehlo.multiply", HLO_ANY_CLASS, 2, 1},
    {"stablehlo.maximum", HLO_ANY_CLASS & ~HLO_COMPLEX, 4, -INFINITY},
    {"stablehlo.minimum", HLO_ANY_CLASS & ~HLO_COMPLEX, 3, INFINITY},
    {"stablehlo.and", HLO_SIGNED, 2, -1},
    {"stablehlo.and", HLO_BOOL | HLO_UNSIGNED, 2, INFINITY},
    {"stablehlo.or", HLO_BOOL | HLO_INTEGER, 2, 0},
    {"stablehlo.xor", HLO_BOOL | HLO_INTEGER, 2, 0},
};

const hlo_combining_op *hlo_some_combiner(hlo_dice *dice, hlo_element element)
{
    const hlo_combining_op *chosen = combiners;
    int total = 0;
    for (int i = 0; i < HLO_COUNT_OF(combiners); i++)
        if (hlo_element_is(element, combiners[i].classes) &&
            hlo_prefer(dice, combiners[i].weight, &total))
            chosen = &combiners[i];
    return chosen;
}

hlo_ssa **hlo_enter_scalar_region(hlo_sketch *sketch, hlo_op *op, const hlo_element elements[],
                                  int count)
{
    hlo_ssas samples = {HLO_NEW(hlo_sketch_arena(sketch), hlo_ssa *, count), count};
    for (int i = 0; i < count; i++)
        samples.items[i] = hlo_scalar_constant(sketch, elements[i], 1);
    return hlo_enter_region(sketch, op, samples).items;
}

hlo_ssa *hlo_combine(hlo_sketch *sketch, const hlo_combining_op *by, hlo_ssa *a, hlo_ssa *b)
{
    return hlo_add_op(sketch, by->name,
                      hlo_chance(&sketch->dice, 20) ? HLO_VALUES(b, a) : HLO_VALUES(a, b));
}

double hlo_add_combiner(hlo_sketch *sketch, hlo_op *op, hlo_element element)
{
    const hlo_combining_op *by = hlo_some_combiner(&sketch->dice, element);
    hlo_ssa **pair = hlo_enter_scalar_region(sketch, op, (hlo_element[]){element, element}, 2);
    hlo_leave_region(sketch, HLO_VALUES(hlo_combine(sketch, by, pair[0], pair[1])));
    return by->identity;
}

hlo_ssa *hlo_add_reduce(hlo_sketch *sketch, hlo_ssa *value, int64_t dimension)
{
    const hlo_element element = value->type->element;
    hlo_op *op = hlo_begin_op(sketch, "stablehlo.reduce", HLO_VALUES(value));
    const double identity = hlo_add_combiner(sketch, op, element);
    hlo_op_add_operand(op, hlo_scalar_constant(sketch, element, identity));
    hlo_put_list(op, "dimensions", (hlo_list){1, {dimension}});
    hlo_add_open_result(sketch, op, element);
    return hlo_end_op(sketch, op);
}
