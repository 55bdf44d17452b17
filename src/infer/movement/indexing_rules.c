#include "infer/movement/indexing_rules.h"

#include "infer/movement/movement_checks.h"
#include "infer/reduce/reducer_rule.h"
#include "infer/size_formula.h"

/* `slice` has the size of a window in each dimension of the operand. */
static hloref_error *infer_gathered(hlo_inference *in, const hlo_indexing *indexing,
                                    const hlo_type *slice)
{
    const hlo_type *indices = in->operands[1];
    hlo_type *result = &in->results[0];
    HLO_TRY(hlo_pass_element(result, in->operands[0]));
    if (indices->rank == HLO_UNRANKED)
        return NULL;
    hlo_window_axis axes[HLO_MAX_RANK];
    result->rank = hlo_window_axes(indexing, indices->rank, axes);
    result->has_bounds = false;
    for (int d = 0; d < result->rank; d++) {
        if (axes[d].indices_dim >= 0)
            hlo_copy_dimension(result, d, indices, axes[d].indices_dim);
        else
            hlo_copy_dimension(result, d, slice, axes[d].operand_dim);
    }
    return NULL;
}

static hloref_error *require_thin(const char *what, hlo_integers dimensions, const hlo_type *slice)
{
    for (int i = 0; i < dimensions.count; i++)
        HLO_REQUIRE(slice->dims[dimensions.items[i]] <= 1,
                    "%s dimension %" PRId64 " must have a slice size of at most 1", what,
                    dimensions.items[i]);
    return NULL;
}

static hloref_error *infer_gather_with(hlo_inference *in, const hlo_dimension_list *sizes)
{
    const hlo_indexing indexing = hlo_gather_indexing(in->op);
    hlo_type operand;
    HLO_TRY(hlo_check_indexing(&indexing, hlo_gather_fields, in->operands[0], in->operands[1],
                               &operand));
    HLO_TRY(hlo_require_one_per_dimension("(C20) slice_sizes", sizes->count, &operand.rank));
    HLO_TRY(hlo_require_slice_sizes("(C21)", sizes, &operand));
    hlo_type slice = {.rank = operand.rank};
    for (int d = 0; d < slice.rank; d++)
        slice.dims[d] = sizes->is_known ? sizes->items[d] : HLO_DYNAMIC;
    HLO_TRY(require_thin("(C9) the collapsed", indexing.collapsed_dims, &slice));
    HLO_TRY(require_thin("(C12) the batching", indexing.operand_batching_dims, &slice));
    return infer_gathered(in, &indexing, &slice);
}

hloref_error *hlo_infer_gather(hlo_inference *in)
{
    hlo_dimension_list sizes;
    HLO_TRY(hlo_list_from_attribute(in->op, "slice_sizes", &sizes));
    return infer_gather_with(in, &sizes);
}

hloref_error *hlo_infer_dynamic_gather(hlo_inference *in)
{
    hlo_dimension_list sizes;
    HLO_TRY(hlo_list_from_operand(in, 2, "slice_sizes", &sizes));
    return infer_gather_with(in, &sizes);
}

/* The result's dimensions are the operand's, with `dim` replaced by those of the index that follow
 * the batch. A negative attribute counts from the end. */
hloref_error *hlo_read_index_selection(const hlo_op *op, int operand_rank, int index_rank,
                                       hlo_index_selection *out_selection)
{
    int64_t dim = hlo_get_integer(op->attrs, "dim", 0);
    int64_t batch = hlo_get_integer(op->attrs, "batch_dims", 0);
    HLO_REQUIRE(dim >= -operand_rank && dim < operand_rank,
                "dim %" PRId64 " is out of range for rank %d", dim, operand_rank);
    dim += dim < 0 ? operand_rank : 0;
    batch += batch < 0 ? index_rank : 0;
    HLO_REQUIRE(batch >= 0 && batch <= index_rank && batch <= dim,
                "batch_dims must be at most dim, and at most the index's rank of %d", index_rank);

    out_selection->dim = dim;
    const hlo_integers selected = {&out_selection->dim, 1};
    const hlo_integers batching = {out_selection->batching_dims, (int)batch};
    hlo_integers window = {out_selection->window_dims, 0};
    for (int d = 0; d < operand_rank; d++) {
        if (d < batch)
            batching.items[d] = d;
        else if (d != dim)
            window.items[window.count++] = d < dim ? d : d - 1 + index_rank - batch;
    }
    out_selection->indexing =
        (hlo_indexing){window, selected, batching, batching, selected, index_rank};
    return NULL;
}

hloref_error *hlo_infer_torch_index_select(hlo_inference *in)
{
    const hlo_type *index = in->operands[1];
    if (in->operands[0]->rank == HLO_UNRANKED || index->rank == HLO_UNRANKED) {
        HLO_TRY(hlo_require_indices("the index", index));
        return hlo_pass_element(&in->results[0], in->operands[0]);
    }
    hlo_index_selection selection;
    hlo_type operand;
    HLO_TRY(hlo_read_index_selection(in->op, in->operands[0]->rank, index->rank, &selection));
    HLO_TRY(hlo_check_indexing(&selection.indexing, hlo_gather_fields, in->operands[0], index,
                               &operand));
    return infer_gathered(in, &selection.indexing, &operand);
}

/* Gives the shape that all of `types` must share. */
static hloref_error *join_shapes(const char *what, const hlo_type *const types[], int count,
                                 hlo_type *out_joined)
{
    *out_joined = *types[0];
    for (int i = 1; i < count; i++) {
        HLO_REQUIRE(hlo_shapes_compatible(out_joined, types[i]),
                    "%s must have the same shape, but are %s and %s", what,
                    HLO_TYPE_TEXT(out_joined), HLO_TYPE_TEXT(types[i]));
        hlo_type_refine_shape(out_joined, types[i]);
    }
    return NULL;
}

static hloref_error *check_updates(const hlo_indexing *indexing, const hlo_type *input,
                                   const hlo_type *indices, const hlo_type *updates)
{
    if (indices->rank == HLO_UNRANKED)
        return hlo_require_dimensions("(C8) update_window_dims", indexing->window_dims,
                                      updates->rank);
    hlo_window_axis axes[HLO_MAX_RANK];
    const int rank = hlo_window_axes(indexing, indices->rank, axes);
    HLO_TRY(hlo_require_rank("(C4) the updates", updates, rank));
    for (int d = 0; d < updates->rank; d++) {
        if (axes[d].indices_dim >= 0)
            HLO_REQUIRE(hlo_sizes_agree(updates->dims[d], indices->dims[axes[d].indices_dim]),
                        "(C4) dimension %d of the updates %s must have the size of dimension %d "
                        "of the indices %s",
                        d, HLO_TYPE_TEXT(updates), axes[d].indices_dim, HLO_TYPE_TEXT(indices));
        else
            HLO_REQUIRE(hlo_size_may_fit(updates->dims[d], input, axes[d].operand_dim),
                        "(C4) dimension %d of the updates %s is larger than dimension %d of the "
                        "input %s",
                        d, HLO_TYPE_TEXT(updates), axes[d].operand_dim, HLO_TYPE_TEXT(input));
    }
    return NULL;
}

hloref_error *hlo_infer_scatter(hlo_inference *in)
{
    const int count = in->op->results.count;
    HLO_REQUIRE(in->op->operands.count == 2 * count + 1,
                "(C5) %d results need as many inputs, the indices and as many updates, but there "
                "are %d operands",
                count, in->op->operands.count);
    const hlo_type *indices = in->operands[count], *const *updates = in->operands + count + 1;
    const hlo_indexing indexing = hlo_scatter_indexing(in->op);
    hlo_type input_shape, update_shape, ranked_input;
    HLO_TRY(join_shapes("(C1) the inputs", in->operands, count, &input_shape));
    HLO_TRY(join_shapes("(C3) the updates", updates, count, &update_shape));
    HLO_TRY(
        hlo_check_indexing(&indexing, hlo_scatter_fields, &input_shape, indices, &ranked_input));
    HLO_TRY(check_updates(&indexing, &ranked_input, indices, &update_shape));

    const hlo_region *body = in->op->regions[0];
    HLO_TRY(hlo_require_reducer("(C23) update_computation", body, in->operands, count));
    for (int i = 0; i < count; i++) {
        HLO_TRY(
            hlo_require_same_element("(C6) an input and its update", in->operands[i], updates[i]));
        HLO_TRY(hlo_pass_element(&in->results[i], hlo_reducer_type(body, i)));
        hlo_type_copy_shape(&in->results[i], &ranked_input);
    }
    return NULL;
}

hlo_size *hlo_dynamic_gather_size(const hlo_sizing *in, int d)
{
    const hlo_fields numbers = hlo_get_fields(in->op->attrs, "dimension_numbers");
    int left = hlo_find_dimension(hlo_get_integers(numbers, "offset_dims"), d);
    for (int from = 0; left >= 0 && from < HLO_MAX_RANK; from++)
        if (hlo_find_dimension(hlo_get_integers(numbers, "collapsed_slice_dims"), from) < 0 &&
            hlo_find_dimension(hlo_get_integers(numbers, "operand_batching_dims"), from) < 0 &&
            !left--)
            return hlo_operand_element(in, 2, from);
    return NULL;
}
