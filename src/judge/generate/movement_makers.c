/* Ops that make elements, or move them to places that their attributes fix. */
#include "base/integers.h"
#include "judge/generate/makers.h"

static hlo_op *begin_on(hlo_sketch *sketch, const hlo_op_kind *kind, hlo_ssa *subject)
{
    return hlo_begin_op(sketch, kind->name, HLO_VALUES(subject));
}

static void end_with_shape(hlo_sketch *sketch, hlo_op *op, hlo_element element, hlo_list dims)
{
    hlo_op_add_result(op, hlo_sketch_type(sketch, element, dims));
    hlo_end_op(sketch, op);
}

static void make_constant(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const hlo_type *type = hlo_subject_for(sketch, kind, 0)->type;
    hlo_value *data = hlo_random_data(sketch, type);
    hlo_op *op = hlo_begin_op(sketch, kind->name, (hlo_ssas){0});
    hlo_put_attribute(op, "value", hlo_attr_constant(hlo_sketch_arena(sketch), type, data));
    end_with_shape(sketch, op, type->element, hlo_dims_of(type));
}

static void make_constant_like(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = begin_on(sketch, kind, hlo_subject(sketch, HLO_INTEGER | HLO_FLOAT, 0, 4));
    const hlo_type *type = hlo_operand_type(op, 0);
    hlo_type scalar = *hlo_scalar_of(sketch, type->element);
    hlo_value *number = hlo_notable_data(sketch, &scalar);
    scalar.kind = HLO_SCALAR;
    hlo_put_attribute(op, "value",
                      hlo_attr_constant(hlo_sketch_arena(sketch),
                                        hlo_type_keep(sketch->module, &scalar), number));
    end_with_shape(sketch, op, type->element, hlo_dims_of(type));
}

static void make_iota(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const hlo_type *type = hlo_subject_for(sketch, kind, 1)->type;
    hlo_op *op = hlo_begin_op(sketch, kind->name, (hlo_ssas){0});
    hlo_put_integer(op, "iota_dimension", hlo_pick(&sketch->dice, type->rank));
    end_with_shape(sketch, op, type->element, hlo_dims_of(type));
}

static void make_random_numbers(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const hlo_type *type = hlo_subject_for(sketch, kind, 1)->type;
    hlo_op *op = hlo_begin_op(sketch, kind->name, (hlo_ssas){0});
    for (int bound = 0; bound < 2; bound++)
        hlo_op_add_operand(op, hlo_scalar_constant(sketch, type->element, bound));
    hlo_op_add_operand(
        op, hlo_add_constant(sketch, hlo_list_data(sketch, HLO_I64, type->dims, type->rank)));
    hlo_op_add_result(op, type);
    hlo_guess_attributes(sketch, op);
    hlo_end_op_unrun(sketch, op);
}

/* The specification fixes the bits of no algorithm, and only the default's are left unjudged. */
static void make_random_bits(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const hlo_type *type = hlo_subject(sketch, HLO_UNSIGNED, 0, 3)->type;
    const hlo_type *state = hlo_sketch_type(sketch, HLO_U64, (hlo_list){1, {2}});
    hlo_op *op = begin_on(sketch, kind, hlo_operand_with(sketch, hlo_random_data(sketch, state)));
    hlo_put_text(op, "rng_algorithm", "DEFAULT");
    hlo_op_add_result(op, state);
    hlo_op_add_result(op, type);
    hlo_end_op_unrun(sketch, op);
}

static void make_bitcast(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const unsigned classes = HLO_INTEGER | HLO_FLOAT;
    hlo_op *op = begin_on(sketch, kind, hlo_subject(sketch, classes, 0, 4));
    const hlo_type *type = hlo_operand_type(op, 0);
    const int from = hlo_elements[type->element].bits;
    hlo_list dims = hlo_dims_of(type);
    for (int tries = 0; tries < 20; tries++) {
        const hlo_element element = hlo_any_element(sketch, classes);
        const int to = hlo_elements[element].bits;
        const bool joins = dims.count && from * dims.items[dims.count - 1] == to && from < to;
        const bool splits = to < from && hlo_chance(&sketch->dice, 30);
        /* The order of the parts of a byte is the implementation's choice. */
        if (to == from ? element == type->element : to < 8 || from < 8 || !(joins || splits))
            continue;
        dims.count -= joins;
        if (splits)
            hlo_push(&dims, from / to);
        end_with_shape(sketch, op, element, dims);
        return;
    }
    hlo_give_up(sketch, "no type has as many bits");
}

/* Joins dimensions, splits them, and adds or drops those of size 1. */
static hlo_list regrouped(hlo_dice *dice, const hlo_type *type)
{
    hlo_list dims = {0};
    for (int d = 0; d < type->rank; d++) {
        const int64_t size = type->dims[d], divisor = hlo_some_divisor(dice, size);
        if (dims.count && hlo_chance(dice, 40)) {
            dims.items[dims.count - 1] *= size;
        } else if (hlo_chance(dice, 40)) {
            hlo_push(&dims, divisor);
            hlo_push(&dims, size / divisor);
        } else if (size != 1) {
            hlo_push(&dims, size);
        }
    }
    if (hlo_chance(dice, type->rank ? 15 : 100))
        hlo_push(&dims, 1);
    return hlo_chance(dice, 25) ? hlo_shuffled(dice, dims) : dims;
}

static void make_reshape(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = begin_on(sketch, kind, hlo_any_subject(sketch, 0));
    const hlo_type *type = hlo_operand_type(op, 0);
    /* Optimisers look for a shape that comes back. */
    const hlo_ssa *before = op->operands.items[0];
    for (int steps = hlo_pick(&sketch->dice, 4); steps && before->op && before->op->operands.count;
         steps--)
        before = before->op->operands.items[0];
    const bool goes_back = before->type->kind == HLO_TENSOR &&
                           hlo_type_count(before->type) == hlo_type_count(type) &&
                           !hlo_shapes_compatible(before->type, type);
    end_with_shape(sketch, op, type->element,
                   goes_back ? hlo_dims_of(before->type) : regrouped(&sketch->dice, type));
}

static void make_transpose(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = begin_on(sketch, kind, hlo_any_subject(sketch, 2));
    const hlo_list plain = hlo_first_numbers(hlo_operand_type(op, 0)->rank);
    hlo_list order = hlo_shuffled(&sketch->dice, plain);
    for (int tries = 0; tries < 2 && order.items[0] == 0 && order.items[1] == 1; tries++)
        order = hlo_shuffled(&sketch->dice, plain);
    hlo_put_list(op, "permutation", order);
    hlo_end_op(sketch, op);
}

static void make_broadcast_in_dim(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    hlo_op *op = begin_on(sketch, kind, hlo_subject(sketch, 0, 0, 3));
    const hlo_type *type = hlo_operand_type(op, 0);
    const int added = hlo_chance(dice, 70) ? 1 : hlo_pick(dice, 3);
    hlo_list dims = hlo_some_dims(sketch, type->rank + added);
    hlo_list mapping = hlo_subset(dice, type->rank, dims.count);
    if (hlo_chance(dice, 30))
        mapping = hlo_shuffled(dice, mapping);
    for (int d = 0; d < type->rank; d++)
        if (type->dims[d] != 1 || hlo_chance(dice, 40))
            dims.items[mapping.items[d]] = type->dims[d];
    hlo_put_list(op, "broadcast_dimensions", mapping);
    end_with_shape(sketch, op, type->element, dims);
}

static void make_broadcast(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = begin_on(sketch, kind, hlo_subject(sketch, 0, 0, 3));
    hlo_put_list(op, "broadcast_sizes", hlo_some_dims(sketch, (int)hlo_roll(&sketch->dice, 1, 2)));
    hlo_end_op(sketch, op);
}

static void make_slice(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    hlo_op *op = begin_on(sketch, kind, hlo_any_subject(sketch, 1));
    const hlo_type *type = hlo_operand_type(op, 0);
    const int surely_cut = hlo_pick(dice, type->rank);
    const hlo_ssa *source = hlo_some_source(sketch, op->operands.items[0]);
    if (source && (hlo_type_count(source->type) >= hlo_type_count(type) || hlo_chance(dice, 50)))
        source = NULL;
    hlo_list start = {0}, limit = {0}, strides = {0};
    for (int d = 0; d < type->rank; d++) {
        const int64_t size = type->dims[d];
        const bool cuts = !source && (d == surely_cut || hlo_chance(dice, 50));
        const int64_t least = hlo_chance(dice, 2)    ? 0
                              : hlo_chance(dice, 70) ? (size + 1) / 2
                                                     : size > 0;
        const int64_t length = source ? hlo_lesser(source->type->dims[d], size)
                               : cuts ? hlo_roll(dice, least, size)
                                      : size;
        hlo_push(&start, hlo_roll(dice, 0, size - length));
        hlo_push(&limit, start.items[d] + length);
        hlo_push(&strides, cuts && hlo_chance(dice, 40) ? hlo_roll(dice, 2, 3) : 1);
    }
    hlo_put_list(op, "start_indices", start);
    hlo_put_list(op, "limit_indices", limit);
    hlo_put_list(op, "strides", strides);
    hlo_end_op(sketch, op);
}

static void make_pad(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    hlo_op *op = begin_on(sketch, kind, hlo_any_subject(sketch, 1));
    const hlo_type *type = hlo_operand_type(op, 0);
    hlo_op_add_operand(op, hlo_chance(dice, 35)
                               ? hlo_scalar_constant(sketch, type->element, 0)
                               : hlo_operand(sketch, hlo_scalar_of(sketch, type->element)));
    const int surely_padded = hlo_pick(dice, type->rank);
    const int64_t least = hlo_chance(dice, 40) ? -2 : 0, most_inside = hlo_chance(dice, 40) ? 2 : 0;
    hlo_list low = {0}, high = {0}, interior = {0};
    for (int d = 0; d < type->rank; d++) {
        const bool pads = d == surely_padded || hlo_chance(dice, 40);
        hlo_push(&low, pads ? hlo_roll(dice, least, 2) : 0);
        hlo_push(&high, pads ? hlo_roll(dice, least, 2) : 0);
        hlo_push(&interior, pads ? hlo_roll(dice, 0, most_inside) : 0);
    }
    hlo_put_list(op, "edge_padding_low", low);
    hlo_put_list(op, "edge_padding_high", high);
    hlo_put_list(op, "interior_padding", interior);
    hlo_end_op(sketch, op);
}

/* Only to the size that it has, since a sketch's shapes are static. */
static void make_set_size(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = begin_on(sketch, kind, hlo_any_subject(sketch, 1));
    const hlo_type *type = hlo_operand_type(op, 0);
    const int d = hlo_pick(&sketch->dice, type->rank);
    hlo_op_add_operand(op, hlo_scalar_constant(sketch, HLO_I32, (double)type->dims[d]));
    hlo_put_integer(op, "dimension", d);
    end_with_shape(sketch, op, type->element, hlo_dims_of(type));
}

static void make_concatenate(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    static const int counts[] = {1, 2, 2, 2, 2, 3, 3, 3, 4, 5};
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *subject = hlo_any_subject(sketch, 1);
    const int count = HLO_PICK_FROM(dice, counts), place = hlo_pick(dice, count);
    const int d = hlo_pick(dice, subject->type->rank);
    hlo_op *op = hlo_begin_op(sketch, kind->name, (hlo_ssas){0});
    for (int i = 0; i < count; i++) {
        hlo_list dims = hlo_dims_of(subject->type);
        if (hlo_chance(dice, 50))
            dims.items[d] = hlo_chance(dice, 5) ? 0 : hlo_roll(dice, 1, 3);
        const hlo_type *type = hlo_sketch_type(sketch, subject->type->element, dims);
        hlo_op_add_operand(op, i == place ? subject : hlo_operand(sketch, type));
    }
    hlo_put_integer(op, "dimension", d);
    hlo_end_op(sketch, op);
}

static void make_along_dimension(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    (kind->def->steering ? make_set_size : make_concatenate)(sketch, kind);
}

const hlo_maker_row hlo_movement_makers[] = {
    {HLO_GENERATES, "value", make_constant, 3},
    {HLO_GENERATES, "iota_dimension", make_iota, 8},
    {HLO_FILLS_LIKE, NULL, make_constant_like, 1},
    {HLO_DRAWS_NUMBERS, NULL, make_random_numbers, 1},
    {HLO_DRAWS_BITS, NULL, make_random_bits, 1},
    {HLO_REINTERPRETS, NULL, make_bitcast, 12},
    {HLO_RESHAPES, NULL, make_reshape, 35},
    {HLO_TRANSPOSES, NULL, make_transpose, 35},
    {HLO_STRETCHES, NULL, make_broadcast_in_dim, 30},
    {HLO_REPEATS, NULL, make_broadcast, 4},
    {HLO_MOVES_ELEMENTS, "start_indices", make_slice, 40},
    {HLO_MOVES_ELEMENTS, "interior_padding", make_pad, 35},
    {HLO_MOVES_ELEMENTS, "dimension", make_along_dimension, 35},
    {HLO_MOVES_ELEMENTS, "dimensions", hlo_make_by_schema, 20},
    {0},
};
