/* Sums of products, transforms, solves and normalisation. */
#include <string.h>

#include "judge/generate/makers.h"

/* The operands' type, or a wider one of its class. */
static void add_product_result(hlo_sketch *sketch, hlo_op *op)
{
    const hlo_element element = hlo_operand_type(op, 0)->element;
    const hlo_element other = hlo_any_element(sketch, hlo_elements[element].class);
    const bool widens = hlo_elements[other].bits > hlo_elements[element].bits &&
                        hlo_elements[other].bits >= 32 && hlo_chance(&sketch->dice, 40);
    hlo_add_open_result(sketch, op, widens ? other : element);
}

static void end_product(hlo_sketch *sketch, hlo_op *op)
{
    static const char *const precisions[] = {"DEFAULT", "HIGH", "HIGHEST"};
    hlo_arena *arena = hlo_sketch_arena(sketch);
    if (hlo_chance(&sketch->dice, 25)) {
        hlo_attr *config = hlo_attr_create(arena, HLO_ATTR_ARRAY);
        const char *precision = HLO_PICK_FROM(&sketch->dice, precisions);
        for (int i = 0; i < 2; i++)
            HLO_APPEND(arena, config->fields.items, config->fields.count,
                       (hlo_field){NULL, hlo_attr_text(arena, HLO_ATTR_ENUM, precision)});
        hlo_put_attribute(op, "precision_config", config);
    }
    add_product_result(sketch, op);
    hlo_end_op(sketch, op);
}

/* The dimensions of the two operands of a product. */
typedef struct {
    hlo_list batching[2], contracting[2];
} pairing;

static hlo_op *begin_product(hlo_sketch *sketch, const hlo_op_kind *kind, pairing *out_pairs)
{
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *subject = hlo_subject(sketch, 0, 1, 4);
    const hlo_type *type = subject->type;
    const int contracted = hlo_chance(dice, 70) ? 1 : hlo_pick(dice, type->rank + 1);
    const int batched = hlo_chance(dice, 65) ? 0 : hlo_pick(dice, type->rank - contracted + 1);
    const int kept = hlo_chance(dice, 70) ? 1 : hlo_pick(dice, 3);
    hlo_list dims = hlo_some_dims(sketch, contracted + batched + kept);
    const hlo_list own = hlo_shuffled(dice, hlo_first_numbers(type->rank));
    const hlo_list others = hlo_shuffled(dice, hlo_first_numbers(dims.count));
    const int side = hlo_chance(dice, 35);
    *out_pairs = (pairing){0};
    for (int i = 0; i < batched + contracted; i++) {
        hlo_list *lists = i < batched ? out_pairs->batching : out_pairs->contracting;
        hlo_push(&lists[side], own.items[i]);
        hlo_push(&lists[1 - side], others.items[i]);
        dims.items[others.items[i]] = type->dims[own.items[i]];
    }
    hlo_ssa *other = hlo_operand(sketch, hlo_sketch_type(sketch, type->element, dims));
    return hlo_begin_op(sketch, kind->name,
                        side ? HLO_VALUES(other, subject) : HLO_VALUES(subject, other));
}

static void put_pairing(hlo_op *op, const pairing *pairs)
{
    hlo_put_list(op, "lhs_batching_dimensions", pairs->batching[0]);
    hlo_put_list(op, "rhs_batching_dimensions", pairs->batching[1]);
    hlo_put_list(op, "lhs_contracting_dimensions", pairs->contracting[0]);
    hlo_put_list(op, "rhs_contracting_dimensions", pairs->contracting[1]);
}

/* One of those that compilers offer for f32. */
static void put_algorithm(hlo_sketch *sketch, hlo_op *op)
{
    static const struct {
        hlo_element operands;
        int products;
    } algorithms[] = {{HLO_F32, 1}, {HLO_BF16, 1}, {HLO_BF16, 3}, {HLO_BF16, 6}};
    const int chosen = hlo_pick(&sketch->dice, HLO_COUNT_OF(algorithms));
    const hlo_fields others = op->attrs;
    op->attrs = (hlo_fields){0};
    for (const hlo_attr_schema *entry =
             hlo_schema_entry(op->def->attrs, hlo_span_of("algorithm"))->fields;
         entry->name; entry++) {
        hlo_attr *field = hlo_attr_create(hlo_sketch_arena(sketch), entry->kind);
        const hlo_type type = {.kind = HLO_SCALAR,
                               .element =
                                   op->attrs.count < 2 ? algorithms[chosen].operands : HLO_F32};
        field->type = entry->kind == HLO_ATTR_TYPE ? hlo_type_keep(sketch->module, &type) : NULL;
        field->integer = entry->kind == HLO_ATTR_INTEGER;
        hlo_put_attribute(op, entry->name, field);
    }
    hlo_put_integer(op, "num_primitive_operations", algorithms[chosen].products);
    hlo_wrap_attributes(op, "algorithm");
    hlo_put_attribute(op, others.items[0].name, others.items[0].value);
}

static void make_dot_general(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    pairing pairs;
    hlo_op *op = begin_product(sketch, kind, &pairs);
    put_pairing(op, &pairs);
    hlo_wrap_dimension_numbers(op);
    if (hlo_operand_type(op, 0)->element != HLO_F32 || sketch->theme.has_extremes ||
        hlo_chance(&sketch->dice, 92)) {
        end_product(sketch, op);
        return;
    }
    put_algorithm(sketch, op);
    hlo_end_op(sketch, op);
}

static void make_dot(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_ssa *lhs = hlo_subject(sketch, 0, 1, 2);
    hlo_list dims = hlo_some_dims(sketch, (int)hlo_roll(&sketch->dice, 1, 2));
    dims.items[0] = lhs->type->dims[lhs->type->rank - 1];
    hlo_ssa *rhs = hlo_operand(sketch, hlo_sketch_type(sketch, lhs->type->element, dims));
    end_product(sketch, hlo_begin_op(sketch, kind->name, HLO_VALUES(lhs, rhs)));
}

/* Groups of rows, which together are all the rows. */
static void make_ragged_dot(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_ssa *lhs = hlo_subject(sketch, HLO_INTEGER | HLO_FLOAT, 2, 2);
    hlo_list sizes = {0};
    int64_t left = lhs->type->dims[0];
    for (int groups = (int)hlo_roll(&sketch->dice, 1, 3); groups > 0; groups--) {
        hlo_push(&sizes, groups > 1 ? hlo_roll(&sketch->dice, 0, left) : left);
        left -= sizes.items[sizes.count - 1];
    }
    const hlo_list dims = {3, {sizes.count, lhs->type->dims[1], hlo_some_size(sketch)}};
    hlo_ssa *rhs = hlo_operand(sketch, hlo_sketch_type(sketch, lhs->type->element, dims));
    hlo_ssa *groups =
        hlo_operand_with(sketch, hlo_list_data(sketch, HLO_I32, sizes.items, sizes.count));
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(lhs, rhs, groups));
    put_pairing(op, &(pairing){.contracting = {{1, {1}}, {1, {1}}}});
    hlo_put_list(op, "lhs_ragged_dimensions", (hlo_list){1, {0}});
    hlo_put_list(op, "rhs_group_dimensions", (hlo_list){1, {0}});
    hlo_wrap_dimension_numbers(op);
    end_product(sketch, op);
}

static void make_einsum(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    pairing pairs = {0};
    const bool is_binary = kind->def->operands == 2;
    hlo_op *op = is_binary
                     ? begin_product(sketch, kind, &pairs)
                     : hlo_begin_op(sketch, kind->name, HLO_VALUES(hlo_any_subject(sketch, 1)));
    char labels[2][HLO_MAX_RANK] = {"", ""}, kept[HLO_MAX_RANK] = "", summed[HLO_MAX_RANK] = "";
    for (int side = 0; side < op->operands.count; side++)
        for (int d = 0; d < hlo_operand_type(op, side)->rank; d++)
            labels[side][d] = (char)((side ? 'p' : 'a') + d);
    for (int i = 0; i < pairs.batching[0].count; i++)
        labels[1][pairs.batching[1].items[i]] = labels[0][pairs.batching[0].items[i]];
    for (int i = 0; i < pairs.contracting[0].count; i++)
        summed[i] = labels[1][pairs.contracting[1].items[i]] =
            labels[0][pairs.contracting[0].items[i]];
    hlo_list letters = {0};
    for (int letter = 'a'; letter <= 'z'; letter++)
        if ((strchr(labels[0], letter) || strchr(labels[1], letter)) && !strchr(summed, letter) &&
            (is_binary || hlo_chance(&sketch->dice, 70)))
            hlo_push(&letters, letter);
    letters = hlo_shuffled(&sketch->dice, letters);
    for (int i = 0; i < letters.count; i++)
        kept[i] = (char)letters.items[i];
    hlo_put_text(op, "einsum_config",
                 hlo_arena_format(hlo_sketch_arena(sketch), "%s%s%s->%s", labels[0],
                                  is_binary ? "," : "", labels[1], kept));
    hlo_end_op(sketch, op);
}

/* Two named dimensions, and then the spatial ones. */
static void put_layout(hlo_op *op, const char *const names[3], hlo_list order)
{
    hlo_list spatial = {0};
    for (int d = 2; d < order.count; d++)
        hlo_push(&spatial, order.items[d]);
    hlo_put_integer(op, names[0], order.items[0]);
    hlo_put_integer(op, names[1], order.items[1]);
    hlo_put_list(op, names[2], spatial);
}

/* Features come first or last, or anywhere. */
static hlo_list some_layout(hlo_dice *dice, int rank)
{
    hlo_list order = hlo_some_order(dice, rank);
    const bool has_features_last = hlo_chance(dice, 35);
    for (int d = 0; has_features_last && d < rank; d++)
        order.items[d] = d == 1 ? rank - 1 : d - (d > 0);
    return order;
}

static void move_padding_to_operand(hlo_sketch *sketch, hlo_op *op, int spatial)
{
    const hlo_integers padding = hlo_get_integers(op->attrs, "padding");
    hlo_value *data =
        hlo_zero_data(sketch, hlo_sketch_type(sketch, HLO_I64, (hlo_list){2, {spatial, 2}}));
    for (int i = 0; i < padding.count; i++)
        hlo_store_number(data, i, (double)padding.items[i]);
    hlo_op_add_operand(op, hlo_add_constant(sketch, data));
    hlo_remove(&op->attrs, "padding");
}

static void make_convolution(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    static const char *const layout_names[3][3] = {
        {"input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"},
        {"kernel_output_feature_dimension", "kernel_input_feature_dimension",
         "kernel_spatial_dimensions"},
        {"output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"}};
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *lhs = hlo_subject(sketch, HLO_NUMBER, hlo_chance(dice, 10) ? 2 : 3, 5);
    const hlo_type *type = lhs->type;
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(lhs));
    hlo_list orders[3], sizes = {0}, reversal = {0}, dims = {.count = type->rank};
    for (int i = 0; i < 3; i++) {
        orders[i] = some_layout(dice, type->rank);
        put_layout(op, layout_names[i], orders[i]);
    }
    hlo_wrap_dimension_numbers(op);

    for (int d = 2; d < type->rank; d++) {
        hlo_push(&sizes, type->dims[orders[0].items[d]]);
        hlo_push(&reversal, hlo_chance(dice, 50));
    }
    const hlo_list window = hlo_put_windows(
        sketch, op, sizes, (hlo_window_names){"window_strides", "lhs_dilation", "rhs_dilation"});
    if (sizes.count && hlo_chance(dice, 20))
        hlo_put_list(op, "window_reversal", reversal);

    const int64_t batch = type->dims[orders[0].items[0]], features = type->dims[orders[0].items[1]];
    const int64_t feature_groups = hlo_chance(dice, 55) ? hlo_some_divisor(dice, features) : 1;
    const int64_t batch_groups =
        feature_groups == 1 && hlo_chance(dice, 30) ? hlo_some_divisor(dice, batch) : 1;
    hlo_put_integer(op, "feature_group_count", feature_groups);
    hlo_put_integer(op, "batch_group_count", batch_groups);
    dims.items[orders[1].items[0]] = feature_groups * batch_groups * hlo_roll(dice, 1, 3);
    dims.items[orders[1].items[1]] = features / feature_groups;
    for (int d = 2; d < type->rank; d++)
        dims.items[orders[1].items[d]] = window.items[d - 2];
    hlo_op_add_operand(op, hlo_operand(sketch, hlo_sketch_type(sketch, type->element, dims)));
    if (kind->def->operands == 3)
        move_padding_to_operand(sketch, op, sizes.count);
    end_product(sketch, op);
}

static void make_fft(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    static const char *const from_complex[] = {"FFT", "IFFT"};
    hlo_dice *dice = &sketch->dice;
    hlo_ssa *subject = hlo_subject_for(sketch, kind, 1);
    const hlo_type *type = subject->type;
    const bool is_real = hlo_element_is(type->element, HLO_FLOAT);
    hlo_list lengths = {0};
    for (int d = type->rank - (int)hlo_roll(dice, 1, type->rank < 3 ? type->rank : 3);
         d < type->rank; d++)
        hlo_push(&lengths, type->dims[d]);
    /* Only a spectrum of real numbers has an inverse that the specification fixes. */
    for (int pass = 0, passes = is_real && hlo_chance(dice, 40) ? 2 : 1; pass < passes; pass++) {
        hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(subject));
        hlo_put_text(op, "fft_type",
                     pass      ? "IRFFT"
                     : is_real ? "RFFT"
                               : HLO_PICK_FROM(dice, from_complex));
        hlo_put_list(op, "fft_length", lengths);
        subject = hlo_end_op(sketch, op);
    }
}

/* Matrices of this order whose diagonal is real and outweighs the rest. Either triangle then
 * stands for one that is positive definite and well conditioned. */
static hlo_ssa *dominant_matrices(hlo_sketch *sketch, const hlo_type *like, int64_t order)
{
    hlo_list dims = hlo_dims_of(like);
    dims.items[like->rank - 1] = dims.items[like->rank - 2] = order;
    if (order > 8)
        hlo_give_up(sketch, "the matrix is too large");
    hlo_value *data = hlo_data_between(sketch, hlo_sketch_type(sketch, like->element, dims), -1, 1);
    const size_t bytes = hlo_element_bytes(like->element);
    for (int64_t i = 0; i < data->count; i++) {
        if (i / order % order != i % order)
            continue;
        memset(data->data + (size_t)i * bytes, 0, bytes);
        hlo_store_number(data, i, (double)(2 * order + hlo_pick(&sketch->dice, 3)));
    }
    return hlo_operand_with(sketch, data);
}

/* The other triangle is the implementation's choice, so zeros take its place. */
static void make_cholesky(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const hlo_type *like = hlo_subject_for(sketch, kind, 2)->type;
    hlo_ssa *matrices = dominant_matrices(sketch, like, like->dims[like->rank - 1]);
    const hlo_type *type = matrices->type, *counts = hlo_retyped(sketch, type, HLO_I32);
    const bool is_lower = hlo_chance(&sketch->dice, 50);
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(matrices));
    hlo_put_bool(op, "lower", is_lower);
    hlo_ssa *factor = hlo_withhold(sketch, hlo_end_op(sketch, op));
    hlo_ssa *row = hlo_add_iota(sketch, counts, type->rank - 2);
    hlo_ssa *column = hlo_add_iota(sketch, counts, type->rank - 1);
    hlo_ssa *is_used = hlo_add_compare(sketch, is_lower ? "GE" : "LE", row, column);
    hlo_ssa *zeros = hlo_add_constant(sketch, hlo_splat_data(sketch, type, 0));
    hlo_add_op(sketch, "stablehlo.select", HLO_VALUES(is_used, factor, zeros));
}

static void make_solve(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_ssa *b = hlo_subject_for(sketch, kind, 2);
    const bool is_left = hlo_chance(&sketch->dice, 50);
    hlo_ssa *a = dominant_matrices(sketch, b->type, b->type->dims[b->type->rank - 1 - is_left]);
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(a, b));
    hlo_put_bool(op, "left_side", is_left);
    hlo_guess_attributes(sketch, op);
    hlo_end_op(sketch, op);
}

/* Inference takes a scale, an offset, a mean and a variance; training the first two; and the
 * gradient a scale, a mean, a variance and the gradient of the output. */
static void make_batch_norm(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(hlo_subject_for(sketch, kind, 2)));
    const hlo_type *type = hlo_operand_type(op, 0);
    if (!hlo_type_count(type))
        hlo_give_up(sketch, "there is nothing to take a mean of");
    const int d = hlo_pick(&sketch->dice, type->rank), count = kind->def->operands;
    const hlo_type *features =
        hlo_sketch_type(sketch, type->element, (hlo_list){1, {type->dims[d]}});
    const bool is_gradient = count == 5 && kind->def->results > 1;
    for (int i = 1; i < count; i++)
        hlo_op_add_operand(
            op, i == 4 - is_gradient
                    ? hlo_operand_with(sketch, hlo_data_between(sketch, features, 0.25, 4))
                    : hlo_operand(sketch, i == 4 ? type : features));
    hlo_attr *epsilon = hlo_attr_create(hlo_sketch_arena(sketch), HLO_ATTR_FLOAT);
    epsilon->real = hlo_chance(&sketch->dice, 50) ? 0x1p-10 : 0.25;
    hlo_put_attribute(op, "epsilon", epsilon);
    hlo_put_integer(op, "feature_index", d);
    hlo_end_op(sketch, op);
}

const hlo_maker_row hlo_linear_makers[] = {
    {HLO_SUMS_PRODUCTS, "dot_dimension_numbers", make_dot_general, 60},
    {HLO_SUMS_PRODUCTS, "ragged_dot_dimension_numbers", make_ragged_dot, 2},
    {HLO_SUMS_PRODUCTS, "feature_group_count", make_convolution, 35},
    {HLO_SUMS_PRODUCTS, "einsum_config", make_einsum, 2},
    {HLO_SUMS_PRODUCTS, NULL, make_dot, 6},
    {HLO_TRANSFORMS, NULL, make_fft, 6},
    {HLO_FACTORIZES, NULL, make_cholesky, 3},
    {HLO_SOLVES, NULL, make_solve, 5},
    {HLO_NORMALIZES, NULL, make_batch_norm, 3},
    {0},
};
