#include "ir/type.h"

#include <string.h>

void hlo_type_set_shape(hlo_type *type, int rank, const int64_t *dims)
{
    type->rank = rank;
    type->has_bounds = false;
    for (int d = 0; d < rank; d++)
        type->dims[d] = dims[d];
}

void hlo_type_copy_shape(hlo_type *type, const hlo_type *from)
{
    hlo_type_set_shape(type, from->rank, from->dims);
    for (int d = 0; from->has_bounds && d < from->rank; d++)
        hlo_copy_dimension(type, d, from, d);
}

void hlo_type_set_bound(hlo_type *type, int d, int64_t bound)
{
    if (!type->has_bounds) {
        if (bound == HLO_DYNAMIC || type->dims[d] != HLO_DYNAMIC)
            return;
        for (int other = 0; other < HLO_MAX_RANK; other++)
            type->bounds[other] = HLO_DYNAMIC;
        type->has_bounds = true;
    }
    type->bounds[d] = bound;
}

void hlo_type_set_symbol(hlo_type *type, int d, int64_t symbol)
{
    hlo_type_set_bound(type, d, -2 - symbol);
}

void hlo_copy_dimension(hlo_type *to, int to_dimension, const hlo_type *from, int from_dimension)
{
    to->dims[to_dimension] = from->dims[from_dimension];
    hlo_type_set_bound(to, to_dimension,
                       from->has_bounds ? from->bounds[from_dimension] : HLO_DYNAMIC);
}

void hlo_type_copy_element(hlo_type *type, const hlo_type *from)
{
    type->element = from->element;
    type->quantization = from->quantization;
}

hlo_type hlo_tensor_type(hlo_element element, int rank, const int64_t *dims)
{
    hlo_type type = {.kind = HLO_TENSOR, .element = element};
    hlo_type_set_shape(&type, rank, dims);
    return type;
}

bool hlo_type_is_static(const hlo_type *type)
{
    for (int i = 0; i < type->members.count; i++)
        if (!hlo_type_is_static(type->members.items[i]))
            return false;
    for (int d = 0; d < type->rank; d++)
        if (type->dims[d] == HLO_DYNAMIC)
            return false;
    return type->rank != HLO_UNRANKED;
}

int64_t hlo_type_count(const hlo_type *type)
{
    if (!hlo_type_is_static(type))
        return HLO_DYNAMIC;
    int64_t count;
    hloref_error *error = hlo_count_elements(type->rank, type->dims, &count);
    if (!error)
        return count;
    hloref_error_free(error);
    return INT64_MAX;
}

static bool quantizations_equal(const hlo_quantization *a, const hlo_quantization *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->expressed != b->expressed || a->storage_min != b->storage_min ||
        a->storage_max != b->storage_max || a->axis != b->axis || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->scales[i] != b->scales[i] || a->zero_points[i] != b->zero_points[i])
            return false;
    return true;
}

bool hlo_elements_equal(const hlo_type *a, const hlo_type *b)
{
    return a->element == b->element && quantizations_equal(a->quantization, b->quantization);
}

typedef bool type_relation(const hlo_type *a, const hlo_type *b);

static bool lists_match(hlo_types a, hlo_types b, type_relation *relation)
{
    if (a.count != b.count)
        return false;
    for (int i = 0; i < a.count; i++)
        if (!relation(a.items[i], b.items[i]))
            return false;
    return true;
}

static bool match_but_for_shape(const hlo_type *a, const hlo_type *b, type_relation *relation)
{
    if ((a->kind == HLO_OPAQUE || a->kind == HLO_ASYNC) && strcmp(a->name, b->name) != 0)
        return false;
    return a->kind == b->kind && hlo_elements_equal(a, b) &&
           lists_match(a->members, b->members, relation) &&
           lists_match(a->results, b->results, relation);
}

bool hlo_types_equal(const hlo_type *a, const hlo_type *b)
{
    if (a == b)
        return true;
    if (a->rank != b->rank)
        return false;
    for (int d = 0; d < a->rank; d++)
        if (a->dims[d] != b->dims[d] || hlo_type_bound(a, d) != hlo_type_bound(b, d))
            return false;
    return match_but_for_shape(a, b, hlo_types_equal);
}

static bool size_fits(int64_t size, const hlo_type *type, int d)
{
    const int64_t bound = hlo_type_bound(type, d);
    return hlo_sizes_agree(size, type->dims[d]) && (bound == HLO_DYNAMIC || size <= bound);
}

bool hlo_shapes_compatible(const hlo_type *a, const hlo_type *b)
{
    if (a->rank != b->rank)
        return a->rank == HLO_UNRANKED || b->rank == HLO_UNRANKED;
    for (int d = 0; d < a->rank; d++)
        if (!size_fits(a->dims[d], b, d) || !size_fits(b->dims[d], a, d))
            return false;
    return true;
}

bool hlo_types_compatible(const hlo_type *a, const hlo_type *b)
{
    return a == b ||
           (hlo_shapes_compatible(a, b) && match_but_for_shape(a, b, hlo_types_compatible));
}

bool hlo_is_better_known(const hlo_type *type, int d, const hlo_type *other, int other_d)
{
    if (other->dims[other_d] != HLO_DYNAMIC || type->dims[d] != HLO_DYNAMIC)
        return other->dims[other_d] == HLO_DYNAMIC;
    if (hlo_type_symbol(other, other_d) >= 0 || hlo_type_symbol(type, d) >= 0)
        return hlo_type_symbol(other, other_d) < 0;
    return (uint64_t)hlo_type_bound(type, d) < (uint64_t)hlo_type_bound(other, other_d);
}

void hlo_type_refine_shape(hlo_type *type, const hlo_type *other)
{
    if (type->rank == HLO_UNRANKED) {
        hlo_type_copy_shape(type, other);
        return;
    }
    for (int d = 0; d < other->rank; d++)
        if (hlo_is_better_known(other, d, type, d))
            hlo_copy_dimension(type, d, other, d);
}

bool hlo_type_admits(const hlo_type *type, const hlo_value *value)
{
    if (type->kind == HLO_TUPLE) {
        if (value->kind != HLO_TUPLE_VALUE || value->count != type->members.count)
            return false;
        for (int i = 0; i < type->members.count; i++)
            if (!hlo_type_admits(type->members.items[i], value->members[i]))
                return false;
        return true;
    }
    if (!hlo_type_is_shaped(type))
        return true;
    if (value->element != type->element ||
        (type->rank != HLO_UNRANKED && type->rank != value->rank))
        return false;
    for (int d = 0; d < type->rank; d++)
        if (!size_fits(value->dims[d], type, d))
            return false;
    return true;
}
