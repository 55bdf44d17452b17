/* Edits of element types, shapes and attributes. A change of type is made in every value at once,
 * so that the ops still fit together. */
#include <stdlib.h>

#include "exec/map.h"
#include "ir/schema.h"
#include "judge/shrink/edits.h"
#include "judge/shrink/retyping.h"
#include "passes/rewrite/editing.h"
#include "tensor/layout.h"

typedef struct type_change type_change;

struct type_change {
    hlo_draft *draft;
    void (*change_type)(const type_change *self, hlo_type *type);
    hloref_error *(*change_data)(const type_change *self, hlo_value *data, hlo_value **out_data);
    hlo_element from, to;
    int64_t size, first, new_size;
    int axis; /* -1 for all */
};

static const hlo_type *changed_type(const void *data, const hlo_ssa *value)
{
    const type_change *self = data;
    hlo_type type = *value->type;
    if (type.kind != HLO_TENSOR || type.quantization)
        return value->type;
    self->change_type(self, &type);
    return hlo_type_keep(self->draft->function->module, &type);
}

static hlo_edit_outcome apply(const type_change *self)
{
    hlo_draft *draft = self->draft;
    const hlo_ssas sources = hlo_draft_sources(draft);
    hlo_retype_values(draft->function, changed_type, self);
    for (int i = 0; i < sources.count; i++) {
        hlo_value *data = hlo_draft_value(draft, sources.items[i]), *changed = NULL;
        if (!sources.items[i]->type->quantization)
            hlo_draft_set_data(
                draft, sources.items[i],
                hlo_draft_hold(draft, self->change_data(self, data, &changed), &changed));
    }
    return HLO_EDIT_MADE;
}

/* Of the function's arguments, and of each op's results. */
static hlo_types tensor_types(hlo_draft *draft)
{
    hlo_types types = {0};
    for (int o = -1; o < draft->ops.count; o++) {
        const hlo_ssas values = o < 0 ? draft->block->arguments : draft->ops.items[o]->results;
        for (int i = 0; i < values.count; i++)
            if (values.items[i]->type->kind == HLO_TENSOR)
                HLO_APPEND(draft->arena, types.items, types.count, values.items[i]->type);
    }
    return types;
}

/* Elements */

static hlo_element changed_element(const type_change *self, hlo_element element)
{
    const bool follows_its_part = self->to == HLO_F32 && hlo_element_part(element) == self->from;
    return element == self->from ? self->to : follows_its_part ? HLO_C64 : element;
}

static void change_element(const type_change *self, hlo_type *type)
{
    type->element = changed_element(self, type->element);
}

static hloref_error *convert_data(const type_change *self, hlo_value *data, hlo_value **out_data)
{
    return hlo_tensor_convert(self->draft->context, data, changed_element(self, data->element),
                              out_data);
}

hlo_edit_outcome hlo_use_common_element(hlo_draft *draft, int step)
{
    /* Each comes before those that it may replace. A bool stays, being as plain as any. */
    static const struct {
        hlo_element to;
        unsigned from;
    } choices[] = {{HLO_F32, HLO_NUMBER}, {HLO_I32, HLO_INTEGER}, {HLO_U32, HLO_UNSIGNED}};
    enum { CHOICES = sizeof choices / sizeof *choices };
    if (step >= CHOICES * HLO_ELEMENT_COUNT)
        return HLO_EDIT_ENDED;
    const hlo_element from = step / CHOICES, to = choices[step % CHOICES].to;
    if (from == to || from == HLO_INDEX || !hlo_element_is(from, choices[step % CHOICES].from))
        return HLO_EDIT_PASSED;
    const hlo_types types = tensor_types(draft);
    for (int i = 0; i < types.count; i++)
        if (types.items[i]->element == from || hlo_element_part(types.items[i]->element) == from)
            return apply(
                &(type_change){draft, change_element, convert_data, .from = from, .to = to});
    return HLO_EDIT_PASSED;
}

/* Sizes */

static bool shrinks(const type_change *self, const int64_t *dims, int d)
{
    return dims[d] == self->size && (self->axis < 0 || self->axis == d);
}

static void change_size(const type_change *self, hlo_type *type)
{
    for (int d = 0; d < type->rank; d++)
        if (shrinks(self, type->dims, d))
            type->dims[d] = self->new_size;
}

static hloref_error *slice_data(const type_change *self, hlo_value *data, hlo_value **out_data)
{
    int64_t dims[HLO_MAX_RANK], offset = 0;
    for (int d = 0; d < data->rank; d++) {
        dims[d] = shrinks(self, data->dims, d) ? self->new_size : data->dims[d];
        offset += shrinks(self, data->dims, d) && data->count ? self->first * data->strides[d] : 0;
    }
    return hlo_tensor_view(data, offset, data->rank, dims, data->strides, out_data);
}

static int64_t largest_below(int64_t limit, int64_t largest, int rank, const int64_t *dims)
{
    for (int d = 0; d < rank; d++)
        if (dims[d] > 1 && dims[d] > largest && dims[d] < limit)
            largest = dims[d];
    return largest;
}

/* The `rank`-th largest size above 1, or 0. */
static int64_t find_size(hlo_draft *draft, int rank)
{
    const hlo_types types = tensor_types(draft);
    const hlo_ssas sources = hlo_draft_sources(draft);
    int64_t size = INT64_MAX;
    for (; rank >= 0 && size; rank--) {
        int64_t next = 0;
        for (int i = 0; i < types.count; i++)
            next = largest_below(size, next, types.items[i]->rank, types.items[i]->dims);
        for (int i = 0; i < sources.count; i++) {
            const hlo_value *data = hlo_draft_value(draft, sources.items[i]);
            next = largest_below(size, next, data->rank, data->dims);
        }
        size = next;
    }
    return size;
}

/* Where the worst element lies along a dimension that shrinks, or 0. */
static int64_t wrong_coordinate(const type_change *self)
{
    const hlo_symptom *symptom = self->draft->symptom;
    if (symptom->outcome != HLOREF_BACKEND_RAN)
        return 0;
    const hlo_value *result = self->draft->from->golden[symptom->result];
    int64_t index = symptom->element;
    for (int d = result->rank - 1; result->count && d >= 0; index /= result->dims[d--])
        if (shrinks(self, result->dims, d))
            return index % result->dims[d];
    return 0;
}

hlo_edit_outcome hlo_shrink_size(hlo_draft *draft, int step)
{
    enum { WAYS = 7, AXES = 6 };
    const int64_t size = find_size(draft, step / (WAYS * AXES));
    if (!size)
        return HLO_EDIT_ENDED;
    const int way = step % WAYS;
    const int64_t half = (size + 1) / 2;
    const int64_t new_sizes[WAYS] = {1, 2, half, half, size - size / 8, size - 1, size - 1};
    type_change change = {draft,
                          change_size,
                          slice_data,
                          .size = size,
                          .new_size = new_sizes[way],
                          .axis = step / WAYS % AXES - 1};
    const int64_t last = size - change.new_size, wrong = wrong_coordinate(&change);
    const int64_t firsts[WAYS] = {wrong, wrong < last ? wrong : last, 0, last, 0, 0, last};
    change.first = firsts[way];
    const hlo_types types = tensor_types(draft);
    bool is_there = change.axis < 0;
    for (int i = 0; i < types.count && !is_there; i++)
        is_there = change.axis < types.items[i]->rank && types.items[i]->dims[change.axis] == size;
    if (!last || !is_there)
        return HLO_EDIT_PASSED;
    apply(&change);
    hlo_draft_infer_shapes(draft, change.new_size);
    return HLO_EDIT_MADE;
}

hlo_edit_outcome hlo_shrink_one_size(hlo_draft *draft, int step)
{
    enum { WAYS = 3 };
    const hlo_ssas sources = hlo_draft_sources(draft);
    if (step >= sources.count * HLO_MAX_RANK * WAYS)
        return HLO_EDIT_ENDED;
    hlo_ssa *source = sources.items[step / (HLO_MAX_RANK * WAYS)];
    hlo_value *data = hlo_draft_value(draft, source), *changed = NULL;
    const int axis = step / WAYS % HLO_MAX_RANK;
    if (axis >= data->rank || data->dims[axis] < 2 || source->type->quantization)
        return HLO_EDIT_PASSED;
    const int64_t size = data->dims[axis], new_sizes[WAYS] = {1, (size + 1) / 2, size - 1};
    const type_change change = {
        draft,       change_size, slice_data, .size = size, .new_size = new_sizes[step % WAYS],
        .axis = axis};
    source->type = changed_type(&change, source);
    hlo_draft_set_data(draft, source,
                       hlo_draft_hold(draft, slice_data(&change, data, &changed), &changed));
    hlo_draft_infer_shapes(draft, change.new_size);
    return HLO_EDIT_MADE;
}

/* Keeps the last size, for a tensor that must have one. */
static int squeeze(int rank, const int64_t *dims, int64_t *out_dims)
{
    int kept = 0;
    for (int d = 0; d < rank; d++)
        if (dims[d] != 1 || (d == rank - 1 && !kept))
            out_dims[kept++] = dims[d];
    return kept;
}

static void squeeze_type(const type_change *self, hlo_type *type)
{
    (void)self;
    if (hlo_type_is_static(type))
        type->rank = squeeze(type->rank, type->dims, type->dims);
}

static hloref_error *squeeze_data(const type_change *self, hlo_value *data, hlo_value **out_data)
{
    int64_t dims[HLO_MAX_RANK];
    const int rank = squeeze(data->rank, data->dims, dims);
    return hlo_tensor_reshape(self->draft->context->heap, data, rank, dims, out_data);
}

hlo_edit_outcome hlo_drop_unit_sizes(hlo_draft *draft, int step)
{
    return step ? HLO_EDIT_ENDED
                : apply(&(type_change){draft, squeeze_type, .change_data = squeeze_data});
}

/* Attributes */

enum {
    WAYS_PER_ENTRY = 3,
    MOST_ENTRIES = 8,
    WAYS_PER_ATTRIBUTE = 3 + WAYS_PER_ENTRY * MOST_ENTRIES
};

/* Returns whether the number has become smaller. */
static bool shrink_number(int64_t *number, int way)
{
    const int64_t smaller[WAYS_PER_ENTRY] = {0, *number < 0 ? -1 : 1, *number / 2};
    if (*number == HLO_FROM_OPERAND || llabs(smaller[way]) >= llabs(*number))
        return false;
    *number = smaller[way];
    return true;
}

/* Way 0 and way 1 shrink all of a list, and the others one entry. */
static const hlo_attr *shrunk_attribute(hlo_arena *arena, const hlo_attr *old, int way)
{
    hlo_attr attr = *old;
    bool is_smaller = false;
    if (old->kind == HLO_ATTR_INTEGER && way < WAYS_PER_ENTRY) {
        is_smaller = shrink_number(&attr.integer, way);
        if (is_smaller && old->tensor) {
            attr.tensor = hlo_tensor_constant(arena, old->tensor->element, 0, NULL, true);
            hlo_store_bits(attr.tensor->element, attr.tensor->data, (uint64_t)attr.integer);
        }
    } else if (old->kind == HLO_ATTR_INTEGERS) {
        attr.integers =
            hlo_attr_integers(arena, old->integers.items, old->integers.count)->integers;
        for (int i = 0; i < attr.integers.count; i++)
            if (way < 2 || (way - 2) / WAYS_PER_ENTRY == i)
                is_smaller |= shrink_number(&attr.integers.items[i],
                                            way < 2 ? way : (way - 2) % WAYS_PER_ENTRY);
    }
    return is_smaller ? hlo_arena_copy(arena, &attr, sizeof attr) : NULL;
}

static hlo_edit_outcome shrink_field(hlo_op *op, hlo_field *field, int way)
{
    const hlo_attr_schema *entry =
        hlo_schema_entry(hlo_row_of(op)->attrs, hlo_span_of(field->name));
    if (!way) {
        if (op->target || (entry && entry->required))
            return HLO_EDIT_PASSED;
        hlo_remove(&op->attrs, field->name);
        return HLO_EDIT_MADE;
    }
    const hlo_attr *shrunk =
        entry ? shrunk_attribute(hlo_op_arena(op), field->value, way - 1) : NULL;
    if (shrunk)
        field->value = shrunk;
    return shrunk ? HLO_EDIT_MADE : HLO_EDIT_PASSED;
}

hlo_edit_outcome hlo_shrink_attribute(hlo_draft *draft, int step)
{
    int index = step / WAYS_PER_ATTRIBUTE;
    for (int o = 0; o < draft->ops.count; index -= draft->ops.items[o++]->attrs.count) {
        hlo_op *op = draft->ops.items[o];
        if (index >= op->attrs.count)
            continue;
        if (!op->def ||
            shrink_field(op, &op->attrs.items[index], step % WAYS_PER_ATTRIBUTE) != HLO_EDIT_MADE)
            return HLO_EDIT_PASSED;
        hlo_draft_infer_shapes(draft, HLO_DYNAMIC);
        return HLO_EDIT_MADE;
    }
    return HLO_EDIT_ENDED;
}
