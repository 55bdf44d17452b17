#include "ops/linear/convolution_input.h"

#include <string.h>

#include "tensor/reader.h"

/* One dimension of the laid-out input. Mostly it is the padded and dilated one, as far as the
 * windows reach. If they skip much of that, it is instead each window's taps in turn. */
typedef struct {
    const hlo_convolution_window *window; /* NULL for the batch and the features */
    bool lists_taps;
    int64_t taps, size;
    int64_t source_size, from_step, to_step; /* the steps count bytes */
} dimension;

/* The index in the input that goes to a place, or -1 for a zero. */
static int64_t source_of(const dimension *along, int64_t place)
{
    const hlo_convolution_window *window = along->window;
    if (!window)
        return place;
    if (along->lists_taps)
        place = place / along->taps * window->stride + place % along->taps * window->rhs_dilation;
    place -= window->low;
    if (place < 0)
        return -1;
    if (window->lhs_dilation > 1)
        place = place % window->lhs_dilation ? -1 : place / window->lhs_dilation;
    return place < along->source_size ? place : -1;
}

/* Copies a line that does not list taps. */
static void copy_line(const dimension *along, char *to, const char *from, size_t bytes)
{
    const int64_t low = along->window ? along->window->low : 0;
    const int64_t dilation = along->window ? along->window->lhs_dilation : 1;
    const int64_t first = low < 0 ? hlo_divide_up(-low, dilation) : 0;
    const int64_t end = along->size > low ? hlo_lesser(along->source_size,
                                                       hlo_divide_up(along->size - low, dilation))
                                          : 0;
    if (first < end)
        hlo_copy_strided(to + (low + first * dilation) * along->to_step,
                         end - first > 1 ? dilation * along->to_step : 0,
                         from + first * along->from_step, along->from_step, end - first, bytes);
}

/* `to` holds zeros. */
static void copy_dimensions(const dimension *along, int count, char *to, const char *from,
                            size_t bytes)
{
    if (count == 0) {
        memcpy(to, from, bytes);
    } else if (count == 1 && !along->lists_taps) {
        copy_line(along, to, from, bytes);
    } else if (count == 2 && !along->lists_taps && !along[1].window &&
               (!along->window || along->window->lhs_dilation == 1) &&
               along->from_step == along[1].size * along[1].from_step) {
        /* A line of pixels, each with its features, is one longer line. */
        const int64_t features = along[1].size;
        const int64_t low = along->window ? along->window->low : 0;
        const hlo_convolution_window window = {
            .low =
                (low < 0 ? -hlo_lesser(-low, along->source_size) : hlo_lesser(low, along->size)) *
                features,
            .lhs_dilation = 1};
        dimension line = along[1];
        line.window = &window;
        line.size *= along->size;
        line.source_size *= along->source_size;
        copy_line(&line, to, from, bytes);
    } else {
        for (int64_t place = 0; place < along->size; place++) {
            const int64_t source = source_of(along, place);
            if (source >= 0)
                copy_dimensions(along + 1, count - 1, to + place * along->to_step,
                                from + source * along->from_step, bytes);
        }
    }
}

static hloref_error *copy_input(hlo_product *product, dimension *dimensions)
{
    hlo_value *input = product->tensors[HLO_LHS], *copy;
    const int64_t bytes = hlo_elements[input->element].bytes;
    int64_t dims[HLO_MAX_RANK];
    for (int d = 0; d < input->rank; d++)
        dims[d] = dimensions[d].size;
    HLO_TRY(hlo_tensor_create(product->context->heap, input->element, input->rank, dims, &copy));
    memset(copy->data, 0, hlo_tensor_bytes(copy));
    for (int d = 0; d < input->rank; d++) {
        dimensions[d].from_step = input->strides[d] * bytes;
        dimensions[d].to_step = copy->strides[d] * bytes;
    }
    if (input->count)
        copy_dimensions(dimensions, input->rank, copy->data, input->data, (size_t)bytes);
    hlo_value_release(input);
    product->tensors[HLO_LHS] = copy;
    return NULL;
}

hloref_error *hlo_lay_out_input(const hlo_convolution *conv, hlo_product *product,
                                hlo_window_steps *out_steps)
{
    const hlo_value *input = product->tensors[HLO_LHS];
    const int64_t *window_counts = product->tensors[HLO_RESULT]->dims;
    dimension dimensions[HLO_MAX_RANK];
    for (int d = 0; d < input->rank; d++)
        dimensions[d] = (dimension){.size = input->dims[d], .source_size = input->dims[d]};
    bool has_zeros = false;
    for (int i = 0; i < conv->input.spatial.count; i++) {
        dimension *along = &dimensions[conv->input.spatial.items[i]];
        const hlo_convolution_window *window = along->window = &conv->windows[i];
        const int64_t count = window_counts[conv->output.spatial.items[i]];
        along->taps = product->tensors[HLO_RHS]->dims[conv->kernel.spatial.items[i]];
        along->size = (count - 1) * window->stride + (along->taps - 1) * window->rhs_dilation + 1;
        has_zeros |= window->low > 0 || window->lhs_dilation > 1 ||
                     along->size - window->low > along->source_size;
        along->lists_taps = along->size / 2 / count >= along->taps;
        if (along->lists_taps)
            along->size = count * along->taps;
    }
    if (has_zeros)
        HLO_TRY(copy_input(product, dimensions));

    out_steps->offset = 0;
    for (int i = 0; i < conv->input.spatial.count; i++) {
        const dimension *along = &dimensions[conv->input.spatial.items[i]];
        const hlo_convolution_window *window = &conv->windows[i];
        const int64_t stride = product->tensors[HLO_LHS]->strides[conv->input.spatial.items[i]];
        const bool lists_taps = has_zeros && along->lists_taps;
        /* A step that is never taken may be too large to compute. */
        out_steps->window_steps[i] = window_counts[conv->output.spatial.items[i]] == 1
                                         ? 0
                                         : stride * (lists_taps ? along->taps : window->stride);
        out_steps->tap_steps[i] =
            along->taps == 1 ? 0 : stride * (lists_taps ? 1 : window->rhs_dilation);
        out_steps->offset -= has_zeros ? 0 : stride * window->low;
        if (window->is_reversed) {
            out_steps->offset += (along->taps - 1) * out_steps->tap_steps[i];
            out_steps->tap_steps[i] = -out_steps->tap_steps[i];
        }
    }
    return NULL;
}
