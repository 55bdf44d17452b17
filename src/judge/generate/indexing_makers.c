/* Ops that move elements to places that their operands name. */
#include "judge/generate/makers.h"

/* Sometimes an earlier value, such as a loop's counter. */
static hlo_ssa *start_index(hlo_sketch *sketch, hlo_element element, int64_t last)
{
    const hlo_type *type = hlo_scalar_of(sketch, element);
    if (hlo_chance(&sketch->dice, hlo_enclosing_op(sketch) ? 50 : 15))
        return hlo_operand(sketch, type);
    return hlo_operand_with(sketch, hlo_splat_data(sketch, type, hlo_some_index(sketch, last)));
}

static int64_t some_length(hlo_dice *dice, int64_t size)
{
    return hlo_chance(dice, 30) ? size : hlo_roll(dice, size > 0, size - 1);
}

static hlo_list window_within(hlo_dice *dice, const hlo_type *type)
{
    hlo_list sizes = {0};
    for (int d = 0; d < type->rank; d++)
        hlo_push(&sizes, some_length(dice, type->dims[d]));
    return sizes;
}

static void end_with_starts(hlo_sketch *sketch, hlo_op *op, hlo_list sizes)
{
    const hlo_element element = hlo_index_element(sketch);
    for (int d = 0; d < sizes.count; d++)
        hlo_op_add_operand(
            op, start_index(sketch, element, hlo_operand_type(op, 0)->dims[d] - sizes.items[d]));
    hlo_end_op(sketch, op);
}

static void make_dynamic_slice(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(hlo_any_subject(sketch, 1)));
    const hlo_ssa *source = hlo_some_source(sketch, op->operands.items[0]);
    const hlo_list sizes = source && hlo_chance(&sketch->dice, 35)
                               ? hlo_dims_of(source->type)
                               : window_within(&sketch->dice, hlo_operand_type(op, 0));
    hlo_put_list(op, "slice_sizes", sizes);
    end_with_starts(sketch, op, sizes);
}

static void make_dynamic_update_slice(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_ssa *subject = hlo_any_subject(sketch, 1);
    const bool is_update = hlo_chance(&sketch->dice, 35);
    hlo_list dims = window_within(&sketch->dice, subject->type);
    for (int d = 0; is_update && d < dims.count; d++)
        dims.items[d] = subject->type->dims[d] + hlo_pick(&sketch->dice, 3);
    hlo_ssa *other = hlo_operand(sketch, hlo_sketch_type(sketch, subject->type->element, dims));
    hlo_op *op = hlo_begin_op(sketch, kind->name,
                              is_update ? HLO_VALUES(other, subject) : HLO_VALUES(subject, other));
    end_with_starts(sketch, op, hlo_dims_of(hlo_operand_type(op, 1)));
}

/* What a gather and a scatter have in common, in a gather's terms. */
typedef struct {
    hlo_list slice_sizes, collapsed, operand_batching, index_batching, index_map, offset_dims;
    hlo_list batch_sizes; /* of the indices, without the index vector */
    int vector_dim;
    bool has_vector; /* or else it is implied */
} indexing;

static void choose_slices(hlo_dice *dice, const hlo_type *operand, indexing *self)
{
    const int surely_indexed = hlo_pick(dice, operand->rank);
    for (int d = 0; d < operand->rank; d++) {
        const bool is_batching = d != surely_indexed && hlo_chance(dice, 20);
        const bool is_indexed = d == surely_indexed || (!is_batching && hlo_chance(dice, 35));
        const bool collapses = !is_batching && hlo_chance(dice, is_indexed ? 55 : 10);
        if (is_batching)
            hlo_push(&self->operand_batching, d);
        if (is_indexed)
            hlo_push(&self->index_map, d);
        if (collapses)
            hlo_push(&self->collapsed, d);
        hlo_push(&self->slice_sizes,
                 is_batching || collapses ? 1 : some_length(dice, operand->dims[d]));
    }
    if (hlo_chance(dice, 40))
        self->index_map = hlo_shuffled(dice, self->index_map);
}

static indexing choose_indexing(hlo_sketch *sketch, const hlo_type *operand)
{
    hlo_dice *dice = &sketch->dice;
    indexing self = {0};
    choose_slices(dice, operand, &self);
    const int batching = self.operand_batching.count;
    const int rank = batching + (hlo_chance(dice, 60) ? 1 : hlo_pick(dice, 3));
    self.batch_sizes = hlo_some_dims(sketch, rank);
    self.has_vector = self.index_map.count > 1 || hlo_chance(dice, 60);
    self.vector_dim = self.has_vector && hlo_chance(dice, 35) ? hlo_pick(dice, rank + 1) : rank;
    const hlo_list places = hlo_some_order(dice, rank);
    for (int i = 0; i < batching; i++) {
        const int64_t place = places.items[i];
        self.batch_sizes.items[place] = operand->dims[self.operand_batching.items[i]];
        hlo_push(&self.index_batching, place + (place >= self.vector_dim));
    }
    const int offsets = operand->rank - batching - self.collapsed.count;
    self.offset_dims = hlo_subset(dice, offsets, rank + offsets);
    const bool come_last = hlo_chance(dice, 50);
    for (int i = 0; come_last && i < offsets; i++)
        self.offset_dims.items[i] = rank + i;
    return self;
}

/* `choose` gets the number of the index vector, and the operand's dimension. */
typedef double index_chooser(hlo_sketch *sketch, int64_t vector, int64_t size, int64_t window);

static hlo_ssa *add_indices(hlo_sketch *sketch, const hlo_type *operand, const indexing *self,
                            index_chooser *choose)
{
    const int64_t length = self->index_map.count;
    assert(length > 0);
    hlo_list dims = {0};
    int64_t inner = 1;
    for (int d = 0; d <= self->batch_sizes.count; d++) {
        if (d == self->vector_dim && self->has_vector)
            hlo_push(&dims, length);
        if (d < self->batch_sizes.count) {
            hlo_push(&dims, self->batch_sizes.items[d]);
            inner *= d >= self->vector_dim ? self->batch_sizes.items[d] : 1;
        }
    }
    hlo_value *data =
        hlo_zero_data(sketch, hlo_sketch_type(sketch, hlo_index_element(sketch), dims));
    for (int64_t i = 0; i < data->count; i++) {
        const int64_t d = self->index_map.items[i / inner % length];
        const int64_t vector = i / inner / length * inner + i % inner;
        hlo_store_number(data, i,
                         choose(sketch, vector, operand->dims[d], self->slice_sizes.items[d]));
    }
    return hlo_operand_with(sketch, data);
}

static double clamped_index(hlo_sketch *sketch, int64_t vector, int64_t size, int64_t window)
{
    (void)vector;
    return hlo_some_index(sketch, size - window);
}

/* Optimisers turn a gather by such indices into a slice. */
static double counting_index(hlo_sketch *sketch, int64_t vector, int64_t size, int64_t window)
{
    (void)sketch;
    (void)size;
    return (double)(vector * window);
}

/* A scatter's window that is partly outside is the implementation's choice. */
static double whole_window_index(hlo_sketch *sketch, int64_t vector, int64_t size, int64_t window)
{
    const double index = clamped_index(sketch, vector, size, window);
    return index < 0                         ? index + 1 - (double)window
           : index > (double)(size - window) ? index - 1 + (double)window
                                             : index;
}

/* No two windows meet, since only one order of their updates would then be hloref's. */
static double distinct_index(hlo_sketch *sketch, int64_t vector, int64_t size, int64_t window)
{
    const int64_t places = window ? size / window : 0;
    if (!places || vector >= places || hlo_chance(&sketch->dice, 10))
        return (double)(size + vector * window);
    return (double)((places - 1 - vector + size / 2) % places * window);
}

static void put_indexing(hlo_op *op, const indexing *self)
{
    const hlo_attr_schema *entry = hlo_dimension_numbers_entry(op);
    const hlo_list lists[] = {self->offset_dims, self->collapsed, self->operand_batching,
                              self->index_batching, self->index_map};
    for (int i = 0; i < HLO_COUNT_OF(lists); i++)
        if (lists[i].count)
            hlo_put_list(op, entry->fields[i].name, lists[i]);
    hlo_put_integer(op, "index_vector_dim", self->vector_dim);
    hlo_wrap_dimension_numbers(op);
}

/* Promises sorted indices if they are, and are single numbers within the operand. */
static void put_promise_of_order(hlo_sketch *sketch, hlo_op *op, const hlo_ssa *indices,
                                 const indexing *self)
{
    const hlo_value *data = hlo_known_of(sketch, indices)->value;
    int64_t last = 0;
    for (int64_t i = 0; i < data->count; i++) {
        const int64_t index = hlo_load_integer(data->element, hlo_tensor_element(data, i));
        if (index < last || index >= hlo_operand_type(op, 0)->dims[self->index_map.items[0]])
            return;
        last = index;
    }
    if (self->index_map.count == 1 && hlo_chance(&sketch->dice, 60))
        hlo_put_bool(op, "indices_are_sorted", true);
}

static void make_gather(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(hlo_subject(sketch, 0, 1, 4)));
    const hlo_type *type = hlo_operand_type(op, 0);
    const indexing self = choose_indexing(sketch, type);
    hlo_ssa *indices = add_indices(sketch, type, &self,
                                   hlo_chance(&sketch->dice, 15) ? counting_index : clamped_index);
    hlo_op_add_operand(op, indices);
    put_indexing(op, &self);
    put_promise_of_order(sketch, op, indices, &self);
    hlo_put_list(op, "slice_sizes", self.slice_sizes);
    hlo_end_op(sketch, op);
}

static bool contains(const hlo_list *list, int64_t item)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

static hlo_list update_dims(const indexing *self)
{
    hlo_list dims = {0};
    for (int batch = 0, d = 0; dims.count < self->batch_sizes.count + self->offset_dims.count;) {
        if (!contains(&self->offset_dims, dims.count)) {
            hlo_push(&dims, self->batch_sizes.items[batch++]);
            continue;
        }
        while (contains(&self->collapsed, d) || contains(&self->operand_batching, d))
            d++;
        hlo_push(&dims, self->slice_sizes.items[d++]);
    }
    return dims;
}

/* The new values replace the old ones, or are subtracted from them. */
static void add_ordered_body(hlo_sketch *sketch, hlo_op *op, int count)
{
    hlo_element elements[4];
    for (int i = 0; i < 2 * count; i++)
        elements[i] = hlo_operand_type(op, i % count)->element;
    const hlo_ssas arguments = {hlo_enter_scalar_region(sketch, op, elements, 2 * count),
                                2 * count};
    if (count == 1 && hlo_chance(&sketch->dice, 20))
        hlo_leave_region(sketch, HLO_VALUES(hlo_add_op(sketch, "stablehlo.subtract", arguments)));
    else
        hlo_leave_region(sketch, (hlo_ssas){arguments.items + count, count});
}

static void make_scatter(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(hlo_subject(sketch, 0, 1, 4)));
    const hlo_type *type = hlo_operand_type(op, 0);
    const indexing self = choose_indexing(sketch, type);
    const bool is_ordered = hlo_chance(dice, 45), is_unique = is_ordered || hlo_chance(dice, 15);
    const int count = is_ordered && hlo_chance(dice, 15) ? 2 : 1;
    if (count > 1)
        hlo_op_add_operand(
            op, hlo_operand(sketch, hlo_retyped(sketch, type, hlo_some_element(sketch, 0))));
    hlo_ssa *indices =
        add_indices(sketch, type, &self, is_unique ? distinct_index : whole_window_index);
    hlo_op_add_operand(op, indices);
    for (int i = 0; i < count; i++) {
        const hlo_element element = hlo_operand_type(op, i)->element;
        hlo_op_add_operand(
            op, hlo_operand(sketch, hlo_sketch_type(sketch, element, update_dims(&self))));
        hlo_op_add_result(op, hlo_operand_type(op, i));
    }
    put_indexing(op, &self);
    put_promise_of_order(sketch, op, indices, &self);
    /* Narrow indices may have been cut to one value. */
    if (is_unique && hlo_elements[indices->type->element].bits > 16 && hlo_chance(dice, 50))
        hlo_put_bool(op, "unique_indices", true);
    if (is_ordered)
        add_ordered_body(sketch, op, count);
    else
        hlo_add_combiner(sketch, op, type->element);
    hlo_end_op(sketch, op);
}

/* The specification does not say what an index outside gives. */
static void make_index_select(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    hlo_dice *dice = &sketch->dice;
    hlo_op *op = hlo_begin_op(sketch, kind->name, HLO_VALUES(hlo_subject(sketch, 0, 1, 3)));
    const hlo_type *type = hlo_operand_type(op, 0);
    const int d = hlo_pick(dice, type->rank), batching = hlo_pick(dice, d + 1);
    if (!type->dims[d])
        hlo_give_up(sketch, "there is nothing to select");
    hlo_list dims = hlo_dims_of(type);
    dims.count = batching;
    hlo_push(&dims, hlo_some_size(sketch));
    const hlo_type *indices = hlo_sketch_type(sketch, HLO_I32, dims);
    hlo_op_add_operand(op, hlo_operand_with(sketch, hlo_data_between(sketch, indices, 0,
                                                                     (double)type->dims[d] - 1)));
    hlo_put_integer(op, "dim", d);
    hlo_put_integer(op, "batch_dims", batching);
    hlo_end_op(sketch, op);
}

const hlo_maker_row hlo_indexing_makers[] = {
    {HLO_READS_WINDOW, NULL, make_dynamic_slice, 30},
    {HLO_WRITES_WINDOW, NULL, make_dynamic_update_slice, 25},
    {HLO_GATHERS, NULL, make_gather, 30},
    {HLO_SCATTERS, NULL, make_scatter, 30},
    {HLO_GATHERS_ALONG, NULL, make_index_select, 2},
    {0},
};
