#include "judge/generate/operands.h"

#include "ir/roles.h"
#include "judge/generate/combiners.h"

static bool is_of(hlo_element element, unsigned classes)
{
    return !classes || hlo_element_is(element, classes);
}

hlo_element hlo_any_element(hlo_sketch *sketch, unsigned classes)
{
    hlo_element chosen = HLO_NO_ELEMENT;
    int total = 0;
    for (hlo_element element = HLO_I1; element < HLO_ELEMENT_COUNT; element++)
        if (is_of(element, classes) &&
            hlo_prefer(&sketch->dice, sketch->generator->element_weights[element], &total))
            chosen = element;
    return chosen;
}

hlo_element hlo_some_element(hlo_sketch *sketch, unsigned classes)
{
    hlo_element chosen = HLO_NO_ELEMENT;
    int total = 0;
    for (int i = 0; i < HLO_COUNT_OF(sketch->theme.elements); i++)
        if (is_of(sketch->theme.elements[i], classes) &&
            hlo_prefer(&sketch->dice, i ? 1 : 4, &total))
            chosen = sketch->theme.elements[i];
    if (!chosen)
        chosen = hlo_any_element(sketch, classes);
    if (!chosen)
        hlo_give_up(sketch, "the op takes none of the types");
    return chosen;
}

hlo_element hlo_index_element(hlo_sketch *sketch)
{
    static const hlo_element elements[] = {HLO_I32, HLO_I32, HLO_I32, HLO_I32, HLO_I64, HLO_I64,
                                           HLO_U32, HLO_U64, HLO_I8,  HLO_U8,  HLO_I16, HLO_U16};
    return HLO_PICK_FROM(&sketch->dice, elements);
}

int64_t hlo_some_size(hlo_sketch *sketch)
{
    return hlo_chance(&sketch->dice, 80) ? HLO_PICK_FROM(&sketch->dice, sketch->theme.sizes)
                                         : hlo_roll(&sketch->dice, 1, 6);
}

hlo_list hlo_some_dims(hlo_sketch *sketch, int rank)
{
    hlo_list dims = {0};
    for (int64_t count = 1; dims.count < rank;) {
        const int64_t size = hlo_some_size(sketch);
        hlo_push(&dims, count * size > HLO_SKETCH_MOST_ELEMENTS / 2 ? 2 : size);
        count *= dims.items[dims.count - 1];
    }
    return hlo_shuffled(&sketch->dice, dims);
}

const hlo_type *hlo_scalar_of(hlo_sketch *sketch, hlo_element element)
{
    return hlo_sketch_type(sketch, element, (hlo_list){0});
}

const hlo_type *hlo_retyped(hlo_sketch *sketch, const hlo_type *type, hlo_element element)
{
    return hlo_sketch_type(sketch, element, hlo_dims_of(type));
}

/* Single ops */

static hlo_op *begin_typed(hlo_sketch *sketch, const char *name, hlo_ssas operands,
                           const hlo_type *type)
{
    hlo_op *op = hlo_begin_op(sketch, name, operands);
    hlo_op_add_result(op, type);
    return op;
}

hlo_ssa *hlo_add_convert(hlo_sketch *sketch, hlo_ssa *value, hlo_element element)
{
    if (value->type->element == element)
        return value;
    return hlo_end_op(sketch, begin_typed(sketch, "stablehlo.convert", HLO_VALUES(value),
                                          hlo_retyped(sketch, value->type, element)));
}

hlo_ssa *hlo_add_iota(hlo_sketch *sketch, const hlo_type *type, int64_t dimension)
{
    hlo_op *op = begin_typed(sketch, "stablehlo.iota", (hlo_ssas){0}, type);
    hlo_put_integer(op, "iota_dimension", dimension);
    return hlo_end_op(sketch, op);
}

hlo_ssa *hlo_add_compare(hlo_sketch *sketch, const char *direction, hlo_ssa *lhs, hlo_ssa *rhs)
{
    hlo_op *op = hlo_begin_op(sketch, "stablehlo.compare", HLO_VALUES(lhs, rhs));
    hlo_put_text(op, "comparison_direction", direction);
    return hlo_end_op(sketch, op);
}

static hlo_ssa *add_reshape(hlo_sketch *sketch, hlo_ssa *value, hlo_list dims)
{
    const hlo_type *type = hlo_sketch_type(sketch, value->type->element, dims);
    if (hlo_types_equal(type, value->type))
        return value;
    return hlo_end_op(sketch, begin_typed(sketch, "stablehlo.reshape", HLO_VALUES(value), type));
}

static hlo_ssa *add_broadcast(hlo_sketch *sketch, hlo_ssa *value, hlo_list mapping,
                              const hlo_type *type)
{
    hlo_op *op = begin_typed(sketch, "stablehlo.broadcast_in_dim", HLO_VALUES(value), type);
    hlo_put_list(op, "broadcast_dimensions", mapping);
    return hlo_end_op(sketch, op);
}

/* Takes a part of this shape from anywhere in `value`. */
static hlo_ssa *add_slice(hlo_sketch *sketch, hlo_ssa *value, hlo_list dims)
{
    hlo_list start = {0}, limit = {0}, strides = {0};
    for (int d = 0; d < dims.count; d++) {
        hlo_push(&start, hlo_roll(&sketch->dice, 0, value->type->dims[d] - dims.items[d]));
        hlo_push(&limit, start.items[d] + dims.items[d]);
        hlo_push(&strides, 1);
    }
    hlo_op *op = hlo_begin_op(sketch, "stablehlo.slice", HLO_VALUES(value));
    hlo_put_list(op, "start_indices", start);
    hlo_put_list(op, "limit_indices", limit);
    hlo_put_list(op, "strides", strides);
    return hlo_end_op(sketch, op);
}

hlo_ssa *hlo_fit(hlo_sketch *sketch, hlo_ssa *value, const hlo_type *type)
{
    const int64_t has = hlo_type_count(value->type), needs = hlo_type_count(type);
    if (!has && needs)
        return hlo_operand(sketch, type);
    value = hlo_add_convert(sketch, value, type->element);
    if (has == needs)
        return add_reshape(sketch, value, hlo_dims_of(type));
    if (has == 1)
        return add_broadcast(sketch, add_reshape(sketch, value, (hlo_list){0}), (hlo_list){0},
                             type);
    int64_t copies = 1;
    if (has < needs) {
        copies = (needs + has - 1) / has;
        const hlo_type *rows = hlo_sketch_type(sketch, type->element, (hlo_list){2, {copies, has}});
        value = add_reshape(sketch, value, (hlo_list){1, {has}});
        value = add_broadcast(sketch, value, (hlo_list){1, {1}}, rows);
    }
    value = add_reshape(sketch, value, (hlo_list){1, {copies * has}});
    if (copies * has > needs)
        value = add_slice(sketch, value, (hlo_list){1, {needs}});
    return add_reshape(sketch, value, hlo_dims_of(type));
}

/* Earlier values */

hlo_ssa *hlo_newest_value(const hlo_sketch *sketch)
{
    for (int i = sketch->known_count - 1; i >= 0; i--)
        if (hlo_is_available(sketch, &sketch->known[i]))
            return sketch->known[i].ssa;
    return NULL;
}

typedef struct {
    unsigned classes;
    int least_rank, most_rank;
    const hlo_type *shape; /* may be NULL */
    hlo_element element;   /* may be HLO_NO_ELEMENT */
} wish;

static bool fulfils(const hlo_type *type, const wish *wanted)
{
    return is_of(type->element, wanted->classes) &&
           (wanted->shape ? hlo_shapes_compatible(type, wanted->shape)
                          : type->rank >= wanted->least_rank && type->rank <= wanted->most_rank) &&
           (!wanted->element || type->element == wanted->element);
}

/* A value that nothing uses yet joins two chains, and one with few elements shows few faults. */
static int appeal_of(const hlo_ssa *ssa)
{
    return (ssa->uses ? 1 : 2) * (hlo_type_count(ssa->type) < 3 ? 1 : 4);
}

static hlo_ssa *earlier_value(hlo_sketch *sketch, wish wanted)
{
    hlo_ssa *chosen = NULL;
    int total = 0;
    for (int i = 0; i < sketch->known_count; i++) {
        hlo_ssa *ssa = sketch->known[i].ssa;
        if (hlo_is_available(sketch, &sketch->known[i]) && fulfils(ssa->type, &wanted) &&
            hlo_prefer(&sketch->dice, appeal_of(ssa), &total))
            chosen = ssa;
    }
    return chosen;
}

static bool keeps_to_scalars(const hlo_sketch *sketch)
{
    return sketch->theme.style == HLO_SCALAR_STYLE ||
           hlo_role_of(hlo_enclosing_op(sketch)) == HLO_MAPS;
}

hlo_ssa *hlo_subject(hlo_sketch *sketch, unsigned classes, int least_rank, int most_rank)
{
    static const int ranks[] = {0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4};
    hlo_dice *dice = &sketch->dice;
    const wish wanted = {.classes = classes, .least_rank = least_rank, .most_rank = most_rank};
    const wish shaped = {.least_rank = least_rank, .most_rank = most_rank};
    hlo_ssa *newest = hlo_newest_value(sketch);
    const bool is_spent = newest && least_rank && hlo_type_count(newest->type) < 3;
    if (newest && hlo_chance(dice, sketch->failures < 3 && !is_spent ? 85 : 20)) {
        if (fulfils(newest->type, &wanted))
            return newest;
        if (fulfils(newest->type, &shaped) && hlo_chance(dice, 50))
            return hlo_add_convert(sketch, newest, hlo_some_element(sketch, classes));
    }
    hlo_ssa *earlier = earlier_value(sketch, wanted);
    if (earlier && hlo_chance(dice, sketch->failures < 3 ? 85 : 30))
        return earlier;

    int rank = keeps_to_scalars(sketch) ? 0 : HLO_PICK_FROM(dice, ranks);
    if (rank < least_rank || rank > most_rank)
        rank = (int)hlo_roll(dice, least_rank, least_rank < most_rank ? least_rank + 1 : most_rank);
    const hlo_element element = hlo_some_element(sketch, classes);
    const hlo_type *type = hlo_sketch_type(sketch, element, hlo_some_dims(sketch, rank));
    return hlo_chance(dice, 25) ? hlo_operand(sketch, type)
                                : hlo_add_input(sketch, hlo_random_data(sketch, type));
}

/* Further operands */

hlo_ssa *hlo_some_source(hlo_sketch *sketch, const hlo_ssa *value)
{
    hlo_ssa *chosen = NULL;
    int total = 0;
    for (int i = 0; value->op && i < value->op->operands.count; i++) {
        hlo_ssa *source = value->op->operands.items[i];
        if (source->type->rank == value->type->rank && hlo_known_of(sketch, source)->value &&
            hlo_prefer(&sketch->dice, 1 + (i > 0), &total))
            chosen = source;
    }
    return chosen;
}

hlo_ssa *hlo_operand_with(hlo_sketch *sketch, hlo_value *data)
{
    return hlo_chance(&sketch->dice, 50) ? hlo_add_constant(sketch, data)
                                         : hlo_withhold(sketch, hlo_add_input(sketch, data));
}

hlo_ssa *hlo_scalar_constant(hlo_sketch *sketch, hlo_element element, double number)
{
    return hlo_add_constant(sketch, hlo_splat_data(sketch, hlo_scalar_of(sketch, element), number));
}

double hlo_some_index(hlo_sketch *sketch, int64_t last)
{
    static const double far[] = {0x1p7, 0x1p8, 0x1p31, 0x1p32, 0x1p63, 0x1p64, -0x1p32, -0x1p64};
    hlo_dice *dice = &sketch->dice;
    if (hlo_chance(dice, 65))
        return (double)hlo_roll(dice, 0, last);
    if (hlo_chance(dice, 25))
        return HLO_PICK_FROM(dice, far);
    const int64_t beyond = hlo_roll(dice, 1, 3);
    return (double)(hlo_chance(dice, 50) ? -beyond : last + beyond);
}

static hlo_ssa *plain_operand(hlo_sketch *sketch, const hlo_type *type)
{
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *earlier = earlier_value(sketch, (wish){.shape = type, .element = type->element});
    if (earlier && hlo_chance(dice, 45))
        return earlier;
    if (!hlo_chance(dice, sketch->theme.constant_percent))
        return hlo_add_input(sketch, hlo_random_data(sketch, type));
    if (hlo_chance(dice, 30))
        return hlo_add_constant(sketch, hlo_random_data(sketch, type));
    if (!type->rank || hlo_chance(dice, 60))
        return hlo_add_constant(sketch, hlo_notable_data(sketch, type));
    hlo_value *number = hlo_notable_data(sketch, hlo_scalar_of(sketch, type->element));
    return add_broadcast(sketch, hlo_add_constant(sketch, number), (hlo_list){0}, type);
}

static hlo_ssa *plain_operand_of(hlo_sketch *sketch, hlo_element element, hlo_list dims)
{
    return plain_operand(sketch, hlo_sketch_type(sketch, element, dims));
}

static hlo_ssa *converted(hlo_sketch *sketch, const hlo_type *type)
{
    hlo_ssa *value = earlier_value(sketch, (wish){.shape = type});
    if (!value || value->type->element == type->element)
        value = plain_operand_of(sketch, hlo_some_element(sketch, 0), hlo_dims_of(type));
    return hlo_add_convert(sketch, value, type->element);
}

static hlo_ssa *transposed(hlo_sketch *sketch, const hlo_type *type)
{
    hlo_list order = hlo_shuffled(&sketch->dice, hlo_first_numbers(type->rank));
    if (type->rank == 2)
        order = (hlo_list){2, {1, 0}};
    hlo_list dims = {.count = type->rank};
    for (int d = 0; d < type->rank; d++)
        dims.items[order.items[d]] = type->dims[d];
    hlo_op *op = hlo_begin_op(sketch, "stablehlo.transpose",
                              HLO_VALUES(plain_operand_of(sketch, type->element, dims)));
    hlo_put_list(op, "permutation", order);
    return hlo_end_op(sketch, op);
}

static hlo_ssa *stretched(hlo_sketch *sketch, const hlo_type *type)
{
    const int rank = hlo_pick(&sketch->dice, type->rank);
    const hlo_list mapping = hlo_subset(&sketch->dice, rank, type->rank);
    hlo_list dims = {0};
    for (int d = 0; d < rank; d++)
        hlo_push(&dims, type->dims[mapping.items[d]]);
    return add_broadcast(sketch, plain_operand_of(sketch, type->element, dims), mapping, type);
}

static hlo_ssa *sliced(hlo_sketch *sketch, const hlo_type *type)
{
    hlo_list dims = hlo_dims_of(type);
    const int d = hlo_pick(&sketch->dice, type->rank);
    dims.items[d] += hlo_roll(&sketch->dice, 1, 3);
    return add_slice(sketch, plain_operand_of(sketch, type->element, dims), hlo_dims_of(type));
}

static hlo_ssa *counted(hlo_sketch *sketch, const hlo_type *type)
{
    return hlo_add_iota(sketch, type, hlo_pick(&sketch->dice, type->rank));
}

static hlo_ssa *fitted(hlo_sketch *sketch, const hlo_type *type)
{
    hlo_ssa *value =
        earlier_value(sketch, (wish){.most_rank = HLO_SKETCH_MOST_RANK, .element = type->element});
    return value && hlo_type_count(value->type) ? hlo_fit(sketch, value, type)
                                                : plain_operand(sketch, type);
}

/* As in a softmax or a normalisation. */
static hlo_ssa *summarised(hlo_sketch *sketch, const hlo_type *type)
{
    const int along = hlo_pick(&sketch->dice, type->rank);
    hlo_list others = {0};
    for (int d = 0; d < type->rank; d++)
        if (d != along)
            hlo_push(&others, d);
    hlo_ssa *value = earlier_value(sketch, (wish){.shape = type, .element = type->element});
    if (!value)
        return stretched(sketch, type);
    hlo_ssa *summary = hlo_add_reduce(sketch, value, along);
    if (hlo_known_of(sketch, summary)->is_final)
        hlo_give_up(sketch, "the summary is badly determined");
    return add_broadcast(sketch, summary, others, type);
}

static hlo_ssa *compared(hlo_sketch *sketch, const hlo_type *type)
{
    static const char *const directions[] = {"EQ", "NE", "GE", "GT", "LE", "LT"};
    hlo_ssa *lhs = earlier_value(sketch, (wish){.classes = HLO_INTEGER | HLO_FLOAT, .shape = type});
    const bool is_mask = type->rank && hlo_chance(&sketch->dice, 20);
    if (is_mask)
        lhs = counted(sketch, hlo_retyped(sketch, type, HLO_I32));
    if (!lhs)
        return plain_operand(sketch, type);
    hlo_ssa *rhs = (is_mask && type->rank > 1 ? counted : plain_operand)(sketch, lhs->type);
    return hlo_add_compare(sketch, HLO_PICK_FROM(&sketch->dice, directions), lhs, rhs);
}

hlo_ssa *hlo_operand(hlo_sketch *sketch, const hlo_type *type)
{
    static hlo_ssa *(*const views[])(hlo_sketch *, const hlo_type *) = {
        converted, converted, transposed, transposed, transposed, stretched,
        stretched, sliced,    counted,    fitted,     summarised};
    hlo_dice *dice = &sketch->dice;
    if (type->element == HLO_I1 && hlo_chance(dice, 60))
        return compared(sketch, type);
    if (keeps_to_scalars(sketch) || hlo_chance(dice, type->rank ? 70 : 90))
        return plain_operand(sketch, type);
    return type->rank ? HLO_PICK_FROM(dice, views)(sketch, type) : converted(sketch, type);
}
