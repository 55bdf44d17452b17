#include "infer/movement/movement_checks.h"

static hloref_error *require_few_entries(const char *what, int64_t count)
{
    HLO_REQUIRE(count <= HLO_MAX_RANK, "%s has %" PRId64 " entries, but no rank is over %d", what,
                count, HLO_MAX_RANK);
    return NULL;
}

hloref_error *hlo_list_from_attribute(const hlo_op *op, const char *name,
                                      hlo_dimension_list *out_list)
{
    const hlo_integers list = hlo_get_integers(op->attrs, name);
    HLO_TRY(require_few_entries(name, list.count));
    *out_list = (hlo_dimension_list){.count = list.count, .is_known = true};
    for (int d = 0; d < list.count; d++)
        out_list->items[d] = list.items[d];
    return NULL;
}

void hlo_list_read(const hlo_value *list, int64_t *out_items)
{
    for (int64_t d = 0; d < list->count; d++)
        out_items[d] = hlo_load_index(list->element, hlo_tensor_element(list, d));
}

hloref_error *hlo_list_from_operand(const hlo_inference *in, int operand, const char *name,
                                    hlo_dimension_list *out_list)
{
    const hlo_type *type = in->operands[operand];
    const hlo_value *value = in->values[operand];
    HLO_TRY(hlo_require_indices(name, type));
    HLO_TRY(hlo_require_rank(name, type, 1));
    const int64_t count = value ? value->count : hlo_type_count(type);
    HLO_TRY(require_few_entries(name, count));
    *out_list = (hlo_dimension_list){.count = count == HLO_DYNAMIC ? HLO_UNRANKED : (int)count,
                                     .is_known = value != NULL};
    if (value)
        hlo_list_read(value, out_list->items);
    return NULL;
}

hloref_error *hlo_lists_from_attributes(const hlo_op *op, const char *const names[3], int *rank,
                                        hlo_dimension_list out_lists[3])
{
    for (int i = 0; i < 3; i++) {
        HLO_TRY(hlo_list_from_attribute(op, names[i], &out_lists[i]));
        HLO_TRY(hlo_require_one_per_dimension(names[i], out_lists[i].count, rank));
    }
    return NULL;
}

hloref_error *hlo_lists_from_operands(const hlo_inference *in, int first,
                                      const char *const names[3], int *rank,
                                      hlo_dimension_list out_lists[3])
{
    for (int i = 0; i < 3; i++) {
        HLO_TRY(hlo_list_from_operand(in, first + i, names[i], &out_lists[i]));
        HLO_TRY(hlo_require_one_per_dimension(names[i], out_lists[i].count, rank));
        HLO_REQUIRE(hlo_elements_equal(in->operands[first], in->operands[first + i]),
                    "%s and %s must have the same element type", names[0], names[i]);
    }
    return NULL;
}

hloref_error *hlo_require_one_per_dimension(const char *what, int count, int *rank)
{
    HLO_TRY(require_few_entries(what, count));
    if (*rank == HLO_UNRANKED)
        *rank = count;
    HLO_REQUIRE(count == HLO_UNRANKED || count == *rank,
                "%s has %d entries, but the operand has rank %d", what, count, *rank);
    return NULL;
}

hloref_error *hlo_require_slice_sizes(const char *constraint, const hlo_dimension_list *sizes,
                                      const hlo_type *operand)
{
    for (int d = 0; sizes->is_known && d < sizes->count; d++)
        HLO_REQUIRE(sizes->items[d] >= 0 && hlo_size_may_fit(sizes->items[d], operand, d),
                    "%s the slice size %" PRId64 " is out of bounds for dimension %d of %s",
                    constraint, sizes->items[d], d, HLO_TYPE_TEXT(operand));
    return NULL;
}

hloref_error *hlo_require_indices(const char *what, const hlo_type *type)
{
    HLO_REQUIRE(hlo_element_is(type->element, HLO_INTEGER) && !type->quantization,
                "%s must hold integers, but is %s", what, HLO_TYPE_TEXT(type));
    return NULL;
}

hloref_error *hlo_pass_element(hlo_type *result, const hlo_type *operand)
{
    HLO_REQUIRE(!operand->quantization || operand->quantization->axis < 0,
                "the operand must not be quantised per axis, but is %s", HLO_TYPE_TEXT(operand));
    hlo_type_copy_element(result, operand);
    return NULL;
}

hlo_type hlo_with_rank(const hlo_type *type, int rank)
{
    hlo_type ranked = *type;
    if (type->rank == HLO_UNRANKED) {
        ranked.rank = rank;
        for (int d = 0; d < rank; d++)
            ranked.dims[d] = HLO_DYNAMIC;
    }
    return ranked;
}
