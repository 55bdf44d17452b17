#include "infer/movement/slice_rules.h"

#include "infer/movement/movement_checks.h"
#include "infer/size_formula.h"

static const char *const range_names[] = {"start_indices", "limit_indices", "strides"};

/* Checks what is known of one dimension's range, and gives its length if all is. */
static hloref_error *measure_range(const hlo_type *operand, int d,
                                   const hlo_dimension_list ranges[3], int64_t *out_size)
{
    const int64_t start = ranges[0].is_known ? ranges[0].items[d] : 0;
    const int64_t limit = ranges[1].is_known ? ranges[1].items[d] : start;
    const int64_t stride = ranges[2].is_known ? ranges[2].items[d] : 1;
    HLO_REQUIRE(start >= 0 && start <= limit && hlo_size_may_fit(limit, operand, d),
                "(C3) the range %" PRId64 ":%" PRId64 " is out of bounds for dimension %d of %s",
                start, limit, d, HLO_TYPE_TEXT(operand));
    HLO_REQUIRE(stride > 0, "(C4) the stride %" PRId64 " of dimension %d must be positive", stride,
                d);
    if (ranges[0].is_known && ranges[1].is_known && ranges[2].is_known)
        *out_size = limit == start ? 0 : (limit - start - 1) / stride + 1;
    else
        *out_size = HLO_DYNAMIC;
    return NULL;
}

static hloref_error *infer_sliced(hlo_inference *in, int rank, const hlo_dimension_list ranges[3])
{
    const hlo_type operand = hlo_with_rank(in->operands[0], rank);
    int64_t dims[HLO_MAX_RANK];
    for (int d = 0; d < rank; d++)
        HLO_TRY(measure_range(&operand, d, ranges, &dims[d]));
    hlo_type_set_shape(&in->results[0], rank, dims);
    return hlo_pass_element(&in->results[0], &operand);
}

hloref_error *hlo_infer_slice(hlo_inference *in)
{
    hlo_dimension_list ranges[3];
    int rank = in->operands[0]->rank;
    HLO_TRY(hlo_lists_from_attributes(in->op, range_names, &rank, ranges));
    return infer_sliced(in, rank, ranges);
}

hloref_error *hlo_infer_real_dynamic_slice(hlo_inference *in)
{
    hlo_dimension_list ranges[3];
    int rank = in->operands[0]->rank;
    HLO_TRY(hlo_lists_from_operands(in, 1, range_names, &rank, ranges));
    return infer_sliced(in, rank, ranges);
}

/* They are the operands from `first` on. */
static hloref_error *check_start_indices(const hlo_inference *in, int first, int *rank)
{
    HLO_TRY(hlo_require_one_per_dimension("start_indices", in->op->operands.count - first, rank));
    for (int i = first; i < in->op->operands.count; i++) {
        HLO_TRY(hlo_require_indices("a start index", in->operands[i]));
        HLO_TRY(hlo_require_rank("a start index", in->operands[i], 0));
        HLO_TRY(hlo_require_same_element("start_indices", in->operands[first], in->operands[i]));
    }
    return NULL;
}

hloref_error *hlo_infer_dynamic_slice(hlo_inference *in)
{
    hlo_dimension_list sizes;
    int rank = in->operands[0]->rank;
    HLO_TRY(check_start_indices(in, 1, &rank));
    HLO_TRY(hlo_list_from_attribute(in->op, "slice_sizes", &sizes));
    HLO_TRY(hlo_require_one_per_dimension("(C2) slice_sizes", sizes.count, &rank));
    const hlo_type operand = hlo_with_rank(in->operands[0], rank);
    HLO_TRY(hlo_require_slice_sizes("(C4)", &sizes, &operand));
    hlo_type_set_shape(&in->results[0], rank, sizes.items);
    return hlo_pass_element(&in->results[0], &operand);
}

hloref_error *hlo_infer_dynamic_update_slice(hlo_inference *in)
{
    const hlo_type *update = in->operands[1];
    int rank = in->operands[0]->rank;
    HLO_TRY(check_start_indices(in, 2, &rank));
    HLO_TRY(hlo_require_same_element("(C2) the operand and the update", in->operands[0], update));
    HLO_TRY(hlo_require_rank("(C3) the update", update, rank));
    const hlo_type operand = hlo_with_rank(in->operands[0], rank);
    for (int d = 0; d < update->rank; d++)
        HLO_REQUIRE(hlo_size_may_fit(update->dims[d], &operand, d),
                    "(C6) the update %s is larger than the operand %s in dimension %d",
                    HLO_TYPE_TEXT(update), HLO_TYPE_TEXT(&operand), d);
    hlo_type_copy_shape(&in->results[0], &operand);
    return hlo_pass_element(&in->results[0], &operand);
}

hlo_size *hlo_real_dynamic_slice_size(const hlo_sizing *in, int d)
{
    return hlo_size_apply(in, HLO_SIZE_CEILING_QUOTIENT,
                          hlo_size_apply(in, HLO_SIZE_DIFFERENCE, hlo_operand_element(in, 2, d),
                                         hlo_operand_element(in, 1, d)),
                          hlo_operand_element(in, 3, d));
}
