#include "infer/reduce/window_rules.h"

#include "infer/movement/movement_checks.h"
#include "infer/reduce/reduce_rules.h"
#include "infer/reduce/reducer_rule.h"
#include "infer/size_formula.h"

#define MOST_EXTENT (INT64_C(1) << 61)

enum { SIZES, STRIDES, BASE_DILATIONS, DILATIONS, PADDING, LIST_COUNT };

static const char *const list_names[LIST_COUNT] = {"window_dimensions", "window_strides",
                                                   "base_dilations", "window_dilations", "padding"};

static int list_operand(const hlo_op *op, int list)
{
    return op->operands.count - LIST_COUNT + list;
}

/* select_and_scatter, which has two regions, has no dilations. */
static const hlo_attr *list_attribute(const hlo_op *op, int list)
{
    const bool is_dilation = list == BASE_DILATIONS || list == DILATIONS;
    return is_dilation && op->region_count == 2 ? NULL : hlo_get(op->attrs, list_names[list]);
}

static int64_t list_item(const hlo_op *op, hlo_value *const operands[], int list, int index)
{
    if (op->target) {
        const hlo_value *items = operands[list_operand(op, list)];
        return hlo_load_index(items->element, hlo_tensor_element(items, index));
    }
    const hlo_attr *items = list_attribute(op, list);
    return items ? items->integers.items[index] : list != PADDING;
}

void hlo_read_windows(const hlo_op *op, hlo_value *const operands[], int rank,
                      hlo_window out_windows[])
{
    for (int d = 0; d < rank; d++)
        out_windows[d] = (hlo_window){list_item(op, operands, SIZES, d),
                                      list_item(op, operands, STRIDES, d),
                                      list_item(op, operands, BASE_DILATIONS, d),
                                      list_item(op, operands, DILATIONS, d),
                                      list_item(op, operands, PADDING, 2 * d),
                                      list_item(op, operands, PADDING, 2 * d + 1)};
}

/* Checks that a list has an entry, or a pair, for each dimension. Supplies an unknown rank. */
static hloref_error *check_list(const hlo_inference *in, int list, int *rank, bool *is_known)
{
    const char *name = list_names[list];
    const hlo_type *type;
    if (in->op->target) {
        type = in->operands[list_operand(in->op, list)];
        *is_known &= in->values[list_operand(in->op, list)] != NULL;
        HLO_TRY(hlo_require_indices(name, type));
        HLO_TRY(hlo_require_rank(name, type, list == PADDING ? 2 : 1));
        if (!hlo_type_is_static(type))
            return NULL;
    } else {
        const hlo_attr *attr = list_attribute(in->op, list);
        if (!attr && list != SIZES)
            return NULL;
        if (list != PADDING)
            return hlo_require_one_per_dimension(name, attr ? attr->integers.count : 0, rank);
        type = attr->type;
    }
    HLO_REQUIRE(type->dims[0] <= HLO_MAX_RANK && (list != PADDING || type->dims[1] == 2),
                "%s must have %s for each dimension, but is %s", name,
                list == PADDING ? "a pair" : "an entry", HLO_TYPE_TEXT(type));
    return hlo_require_one_per_dimension(name, (int)type->dims[0], rank);
}

static bool spreads_too_far(int64_t size, int64_t dilation)
{
    return dilation > MOST_EXTENT || size - 1 > MOST_EXTENT / dilation;
}

static hloref_error *check_window(hlo_window window, int64_t bound, int d)
{
    const int64_t items[] = {window.size, window.stride, window.base_dilation, window.dilation};
    for (int list = 0; list < PADDING; list++)
        HLO_REQUIRE(items[list] > 0, "%s must be positive, but has %" PRId64 " for dimension %d",
                    list_names[list], items[list], d);
    if (spreads_too_far(window.size, window.dilation) ||
        spreads_too_far(bound, window.base_dilation) || window.low < -MOST_EXTENT ||
        window.low > MOST_EXTENT || window.high < -MOST_EXTENT || window.high > MOST_EXTENT)
        return hlo_limit("the windows of dimension %d reach over 2^61 elements", d);
    return NULL;
}

static int64_t count_windows(hlo_window window, int64_t size)
{
    if (size == HLO_DYNAMIC)
        return HLO_DYNAMIC;
    const int64_t dilated = size ? (size - 1) * window.base_dilation + 1 : 0;
    const int64_t padded = window.low + dilated + window.high, span = hlo_window_span(window);
    return span > padded ? 0 : (padded - span) / window.stride + 1;
}

/* Turns the shape of the input into that of the windows' places. */
static hloref_error *infer_windows(const hlo_inference *in, hlo_type *shape)
{
    int rank = shape->rank;
    bool is_known = true;
    for (int list = 0; list < LIST_COUNT; list++)
        HLO_TRY(check_list(in, list, &rank, &is_known));
    const hlo_type input = hlo_with_rank(shape, rank);
    hlo_type_set_shape(shape, HLO_UNRANKED, NULL);
    *shape = hlo_with_rank(shape, rank);
    if (!is_known)
        return NULL;
    hlo_window windows[HLO_MAX_RANK];
    hlo_read_windows(in->op, in->values, rank, windows);
    for (int d = 0; d < rank; d++) {
        HLO_TRY(check_window(windows[d], hlo_type_bound(&input, d), d));
        shape->dims[d] = count_windows(windows[d], input.dims[d]);
        hlo_type_set_bound(shape, d, count_windows(windows[d], hlo_type_bound(&input, d)));
    }
    return NULL;
}

hloref_error *hlo_infer_reduce_window(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_reduction_constraints names = {"(C1)", "(C2)", "(C3) an input and its initial value",
                                             "(C13) the body"};
    HLO_REQUIRE(hlo_applied_region(op), "called_computations must name one defined function");
    HLO_TRY(hlo_require_tensors(op));
    hlo_type shape;
    HLO_TRY(hlo_infer_reduction(in, op->operands.count - (op->target ? LIST_COUNT : 0),
                                hlo_applied_region(op), names, &shape));
    HLO_TRY(infer_windows(in, &shape));
    return hlo_shape_reduction(in, &shape);
}

hloref_error *hlo_infer_select_and_scatter(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0], *source = in->operands[1];
    const hlo_region *select = in->op->regions[0], *scatter = in->op->regions[1];
    HLO_TRY(hlo_require_same_element("(C1) the operand and the source", operand, source));
    hlo_type init = *in->operands[2];
    if (init.rank == HLO_UNRANKED) /* the run checks its rank */
        hlo_type_set_shape(&init, 0, NULL);
    HLO_TRY(hlo_require_scalar_of("(C3) init_value", &init, operand));

    const hlo_ssas arguments = hlo_region_arguments(select);
    HLO_REQUIRE(arguments.count == 2, "(C9) select must take 2 arguments, not %d", arguments.count);
    for (int i = 0; i < 2; i++)
        HLO_TRY(hlo_require_scalar_of("(C9) select", arguments.items[i]->type, operand));
    HLO_TRY(hlo_require_predicate_result("(C9) select", select));
    HLO_TRY(hlo_require_reducer("(C10) scatter", scatter, &operand, 1));

    hlo_type windows = *operand;
    HLO_TRY(infer_windows(in, &windows));
    HLO_REQUIRE(hlo_shapes_compatible(source, &windows),
                "(C2) the source must have an element for each window, as %s does, but is %s",
                HLO_TYPE_TEXT(&windows), HLO_TYPE_TEXT(source));
    in->results[0] = *operand;
    hlo_type_copy_element(&in->results[0], hlo_reducer_type(scatter, 0));
    return NULL;
}

static hlo_size *window_item(const hlo_sizing *in, int list, int d)
{
    return in->op->target ? hlo_operand_element(in, list_operand(in->op, list), d)
                          : hlo_attribute_item(in, list_names[list], d, 1);
}

hlo_size *hlo_reduce_window_size(const hlo_sizing *in, int d)
{
    const int pairs = in->op->target ? list_operand(in->op, PADDING) : -1;
    hlo_size *padded =
        hlo_padded_size(in, hlo_operand_size(in, 0, d), window_item(in, BASE_DILATIONS, d),
                        hlo_padding_item(in, pairs, d, 0), hlo_padding_item(in, pairs, d, 1));
    hlo_size *window =
        hlo_dilated_size(in, window_item(in, SIZES, d), window_item(in, DILATIONS, d));
    return hlo_window_count(in, padded, window, window_item(in, STRIDES, d));
}
