/* reduce_window, which is a reduction of a strided view, and select_and_scatter's row. */
#include "infer/reduce/window_rules.h"
#include "ops/reduce/arrange.h"
#include "ops/reduce/reducer.h"
#include "ops/reduce/select_and_scatter.h"
#include "ops/registry.h"
#include "tensor/box_copy.h"

/* Cumulative sums and the like are written as one window as long as its dimension, with padding
 * that makes it cover each prefix or each suffix. Returns that dimension, or -1. */
static int find_cumulative_dimension(const hlo_value *input, const hlo_window windows[])
{
    int found = -1;
    for (int d = 0; d < input->rank; d++) {
        const hlo_window window = windows[d];
        if (window.stride != 1 || window.base_dilation != 1 || window.dilation != 1 ||
            (window.low && window.high) || window.low + window.high != window.size - 1)
            return -1;
        if (window.size == 1)
            continue;
        if (found >= 0 || window.size != input->dims[d])
            return -1;
        found = d;
    }
    return found;
}

static hloref_error *accumulate(const hlo_reducer *reducer, int dimension, bool is_reverse)
{
    for (int i = 0; is_reverse && i < reducer->count; i++)
        HLO_TRY(hlo_flip(&reducer->inputs[i], dimension));
    HLO_TRY(hlo_reduce_running(reducer, dimension));
    for (int i = 0; is_reverse && i < reducer->count; i++)
        HLO_TRY(hlo_flip(&reducer->results[i], dimension));
    return NULL;
}

/* Replaces the input with as much of the padded and dilated input as the windows reach. */
static hloref_error *pad_input(const hloref_context *context, hlo_value **input,
                               const hlo_value *init, const hlo_window windows[],
                               const int64_t *places)
{
    const int rank = (*input)->rank;
    int64_t extents[HLO_MAX_RANK], firsts[HLO_MAX_RANK], counts[HLO_MAX_RANK], offset = 0;
    bool needs_fill = false, has_elements = true;
    for (int d = 0; d < rank; d++) {
        const hlo_window window = windows[d];
        extents[d] = (places[d] - 1) * window.stride + hlo_window_span(window);
        firsts[d] = hlo_divide_up(hlo_greater(-window.low, 0), window.base_dilation);
        const int64_t end =
            hlo_divide_up(hlo_greater(extents[d] - window.low, 0), window.base_dilation);
        counts[d] = hlo_lesser(end, (*input)->dims[d]) - firsts[d];
        needs_fill |= counts[d] != extents[d];
        has_elements &= counts[d] > 0;
    }
    for (int d = 0; has_elements && d < rank; d++)
        offset += firsts[d] * (*input)->strides[d];
    if (has_elements)
        HLO_TRY(hlo_restride(input, offset, rank, counts, (*input)->strides));
    if (!needs_fill)
        return NULL;

    hlo_value *padded;
    HLO_TRY(hlo_tensor_create(context->heap, init->element, rank, extents, &padded));
    hlo_fill(padded, init);
    int64_t strides[HLO_MAX_RANK], start = 0;
    for (int d = 0; has_elements && d < rank; d++) {
        start += (windows[d].low + firsts[d] * windows[d].base_dilation) * padded->strides[d];
        strides[d] = counts[d] > 1 ? windows[d].base_dilation * padded->strides[d] : 0;
    }
    const size_t bytes = hlo_element_bytes(init->element);
    if (has_elements)
        hlo_copy_box(context->pool, bytes, rank, counts, padded->data + (size_t)start * bytes,
                     strides, (*input)->data, (*input)->strides);
    hlo_value_release(*input);
    *input = padded;
    return NULL;
}

/* Views the input as [within a window...][places of windows...], without the sizes of 1. */
static hloref_error *view_windows(hlo_value **input, const hlo_window windows[],
                                  const int64_t *places, uint32_t *out_reduced)
{
    int64_t dims[2 * HLO_MAX_RANK], strides[2 * HLO_MAX_RANK];
    int rank = 0;
    for (int d = 0; d < (*input)->rank; d++) {
        if (windows[d].size > 1) {
            dims[rank] = windows[d].size;
            strides[rank++] = windows[d].dilation * (*input)->strides[d];
        }
    }
    *out_reduced = (uint32_t)((UINT64_C(1) << rank) - 1);
    for (int d = 0; d < (*input)->rank; d++) {
        if (places[d] > 1) {
            dims[rank] = places[d];
            strides[rank++] = windows[d].stride * (*input)->strides[d];
        }
    }
    if (rank > HLO_MAX_RANK)
        return hlo_limit("the windows and their places have over %d dimensions", HLO_MAX_RANK);
    return hlo_restride(input, 0, rank, dims, strides);
}

static hloref_error *eval_reduce_window(hlo_step *step)
{
    hlo_window windows[HLO_MAX_RANK];
    hlo_read_windows(step->op, step->operands, step->operands[0]->rank, windows);
    hlo_reducer reducer;
    HLO_TRY(hlo_reducer_of(step, hlo_applied_region(step->op), &reducer));

    /* Each prefix extends the one before, so long as the padding before it changes nothing. A
     * suffix does so only if the order is ours to choose. */
    const int along =
        step->operands[0]->count ? find_cumulative_dimension(step->operands[0], windows) : -1;
    bool is_running = false;
    if (along >= 0 && (windows[along].low || hlo_reducer_may_run_backwards(&reducer)))
        HLO_TRY(hlo_reducer_keeps_inits(&reducer, &is_running));
    if (is_running)
        return accumulate(&reducer, along, windows[along].high != 0);

    for (int i = 0; i < reducer.count; i++)
        HLO_TRY(hlo_step_create_result(step, i));
    if (step->results[0]->count == 0)
        return NULL;
    const int64_t *places = step->results[0]->dims;
    uint32_t reduced = 0;
    for (int i = 0; i < reducer.count; i++) {
        HLO_TRY(pad_input(step->context, &reducer.inputs[i], reducer.inits[i], windows, places));
        HLO_TRY(view_windows(&reducer.inputs[i], windows, places, &reduced));
    }
    return hlo_reduce(&reducer, reduced);
}

static hloref_error *check_reduce_window(const hlo_op *op)
{
    return hlo_check_reducer_support(hlo_applied_region(op));
}

/* select_and_scatter has all but the first two. */
static const hlo_attr_schema window_attrs[] = {
    HLO_OPTIONAL("base_dilations", HLO_ATTR_INTEGERS),
    HLO_OPTIONAL("window_dilations", HLO_ATTR_INTEGERS),
    HLO_OPTIONAL("window_dimensions", HLO_ATTR_INTEGERS),
    HLO_OPTIONAL("window_strides", HLO_ATTR_INTEGERS),
    {.name = "padding", .kind = HLO_ATTR_INTEGERS, .is_matrix = true},
    {0},
};

const hlo_op_def hlo_window_ops[] = {
    {HLO_OP("reduce_window", HLO_CORE, HLO_AT_LEAST(2), HLO_AT_LEAST(1)),
     .role = HLO_REDUCES_WINDOWS, .size = hlo_reduce_window_size, .regions = 1,
     .traits = HLO_QUANTIZED, .attrs = window_attrs, .infer = hlo_infer_reduce_window,
     .check_support = check_reduce_window, .eval = eval_reduce_window, .accuracy = HLO_REPRODUCIBLE,
     .summary = "Combines the elements of each window; a sum is correctly rounded"},
    {.name = "stablehlo.dynamic_reduce_window",
     .dialects = HLO_CALL_TARGET,
     .size = hlo_reduce_window_size,
     .role = HLO_REDUCES_WINDOWS,
     .operands = HLO_AT_LEAST(7),
     .results = HLO_AT_LEAST(1),
     .traits = HLO_READS_VALUES,
     .infer = hlo_infer_reduce_window,
     .check_support = check_reduce_window,
     .eval = eval_reduce_window,
     .accuracy = HLO_REPRODUCIBLE,
     .summary = "reduce_window, with operands for its windows"},
    {HLO_OP("select_and_scatter", HLO_CORE, 3, 1), .role = HLO_SELECTS_AND_SCATTERS, .regions = 2,
     .traits = HLO_QUANTIZED, .attrs = window_attrs + 2, .infer = hlo_infer_select_and_scatter,
     .eval = hlo_eval_select_and_scatter, .accuracy = HLO_REPRODUCIBLE,
     .summary = "Sends each source element to the element that its window selects"},
    {0},
};
