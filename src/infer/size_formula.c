#include "infer/size_formula.h"

#include "infer/dialects/subtensor_rules.h"

static hlo_size *node(const hlo_sizing *in, hlo_size size)
{
    return hlo_arena_copy(in->arena, &size, sizeof size);
}

static hlo_size *constant(const hlo_sizing *in, int64_t value)
{
    return node(in, (hlo_size){.kind = HLO_SIZE_CONSTANT, .constant = value});
}

static hlo_size *apply(const hlo_sizing *in, hlo_size_kind kind, hlo_size *lhs, hlo_size *rhs)
{
    return node(in, (hlo_size){.kind = kind, .lhs = lhs, .rhs = rhs});
}

static hlo_size *operand_size(const hlo_sizing *in, int index, int64_t d)
{
    return node(in, (hlo_size){.kind = HLO_SIZE_DIMENSION, .operand = index, .position = {d}});
}

static hlo_size *operand_element(const hlo_sizing *in, int index, int64_t position)
{
    return node(in, (hlo_size){.kind = HLO_SIZE_ELEMENT, .operand = index, .position = {position}});
}

static hlo_size *attribute_item(const hlo_sizing *in, const char *name, int i, int64_t fallback)
{
    const hlo_integers list = hlo_get_integers(in->op->attrs, name);
    return constant(in, i < list.count ? list.items[i] : fallback);
}

static int position_in(hlo_integers list, int64_t item)
{
    for (int i = 0; i < list.count; i++)
        if (list.items[i] == item)
            return i;
    return -1;
}

/* The span of `size` elements that lie `step` apart. */
static hlo_size *dilate(const hlo_sizing *in, hlo_size *size, hlo_size *step)
{
    if (step->kind == HLO_SIZE_CONSTANT && step->constant == 1)
        return size;
    hlo_size *one = constant(in, 1);
    hlo_size *last = apply(in, HLO_SIZE_PRODUCT, apply(in, HLO_SIZE_DIFFERENCE, size, one), step);
    return apply(in, HLO_SIZE_GREATER, apply(in, HLO_SIZE_SUM, last, one), constant(in, 0));
}

static hlo_size *pad(const hlo_sizing *in, hlo_size *size, hlo_size *step, hlo_size *low,
                     hlo_size *high)
{
    return apply(in, HLO_SIZE_SUM, apply(in, HLO_SIZE_SUM, dilate(in, size, step), low), high);
}

static hlo_size *count_windows(const hlo_sizing *in, hlo_size *padded, hlo_size *window,
                               hlo_size *stride)
{
    hlo_size *zero = constant(in, 0), *one = constant(in, 1);
    hlo_size *starts = apply(in, HLO_SIZE_SUM, apply(in, HLO_SIZE_DIFFERENCE, padded, window), one);
    /* An empty span holds no window, not even an empty one. */
    hlo_size *any = apply(in, HLO_SIZE_LESSER, apply(in, HLO_SIZE_GREATER, padded, zero), one);
    starts = apply(in, HLO_SIZE_PRODUCT, apply(in, HLO_SIZE_GREATER, starts, zero), any);
    return apply(in, HLO_SIZE_CEILING_QUOTIENT, starts, stride);
}

hlo_size *hlo_concatenate_size(const hlo_sizing *in, int d)
{
    if (d != hlo_get_integer(in->op->attrs, "dimension", 0))
        return operand_size(in, 0, d);
    hlo_size *sum = operand_size(in, 0, d);
    for (int i = 1; i < in->op->operands.count; i++)
        sum = apply(in, HLO_SIZE_SUM, sum, operand_size(in, i, d));
    return sum;
}

hlo_size *hlo_pad_size(const hlo_sizing *in, int d)
{
    const int64_t interior = hlo_get_integers(in->op->attrs, "interior_padding").items[d];
    return pad(in, operand_size(in, 0, d), constant(in, interior + (interior < INT64_MAX)),
               attribute_item(in, "edge_padding_low", d, 0),
               attribute_item(in, "edge_padding_high", d, 0));
}

hlo_size *hlo_dynamic_pad_size(const hlo_sizing *in, int d)
{
    return pad(in, operand_size(in, 0, d),
               apply(in, HLO_SIZE_SUM, operand_element(in, 4, d), constant(in, 1)),
               operand_element(in, 2, d), operand_element(in, 3, d));
}

hlo_size *hlo_real_dynamic_slice_size(const hlo_sizing *in, int d)
{
    return apply(
        in, HLO_SIZE_CEILING_QUOTIENT,
        apply(in, HLO_SIZE_DIFFERENCE, operand_element(in, 2, d), operand_element(in, 1, d)),
        operand_element(in, 3, d));
}

hlo_size *hlo_dynamic_gather_size(const hlo_sizing *in, int d)
{
    const hlo_fields numbers = hlo_get_fields(in->op->attrs, "dimension_numbers");
    int left = position_in(hlo_get_integers(numbers, "offset_dims"), d);
    for (int from = 0; left >= 0 && from < HLO_MAX_RANK; from++)
        if (position_in(hlo_get_integers(numbers, "collapsed_slice_dims"), from) < 0 &&
            position_in(hlo_get_integers(numbers, "operand_batching_dims"), from) < 0 && !left--)
            return operand_element(in, 2, from);
    return NULL;
}

/* The custom call has five lists as its last operands. */
static hlo_size *window_item(const hlo_sizing *in, const char *name, int from_end, int d)
{
    return in->op->target ? operand_element(in, in->op->operands.count - from_end, d)
                          : attribute_item(in, name, d, 1);
}

/* `operand` is -1 if the attribute gives the pairs. */
static hlo_size *padding_item(const hlo_sizing *in, int operand, int i, int side)
{
    if (operand < 0)
        return attribute_item(in, "padding", 2 * i + side, 0);
    if (in->operands[operand]->rank == 1)
        return operand_element(in, operand, 2 * i + side);
    return node(in,
                (hlo_size){.kind = HLO_SIZE_ELEMENT, .operand = operand, .position = {i, side}});
}

hlo_size *hlo_reduce_window_size(const hlo_sizing *in, int d)
{
    const int pairs = in->op->target ? in->op->operands.count - 1 : -1;
    hlo_size *padded = pad(in, operand_size(in, 0, d), window_item(in, "base_dilations", 3, d),
                           padding_item(in, pairs, d, 0), padding_item(in, pairs, d, 1));
    hlo_size *window = dilate(in, window_item(in, "window_dimensions", 5, d),
                              window_item(in, "window_dilations", 2, d));
    return count_windows(in, padded, window, window_item(in, "window_strides", 4, d));
}

hlo_size *hlo_convolution_size(const hlo_sizing *in, int d)
{
    const hlo_fields numbers = hlo_get_fields(in->op->attrs, "dimension_numbers");
    if (d == hlo_get_integer(numbers, "output_batch_dimension", 0))
        return apply(in, HLO_SIZE_QUOTIENT,
                     operand_size(in, 0, hlo_get_integer(numbers, "input_batch_dimension", 0)),
                     constant(in, hlo_get_integer(in->op->attrs, "batch_group_count", 1)));
    const int i = position_in(hlo_get_integers(numbers, "output_spatial_dimensions"), d);
    if (i < 0)
        return operand_size(in, 1, hlo_get_integer(numbers, "kernel_output_feature_dimension", 0));
    const int pairs = in->op->operands.count > 2 ? 2 : -1;
    const int64_t input = hlo_get_integers(numbers, "input_spatial_dimensions").items[i];
    const int64_t kernel = hlo_get_integers(numbers, "kernel_spatial_dimensions").items[i];
    hlo_size *padded = pad(in, operand_size(in, 0, input), attribute_item(in, "lhs_dilation", i, 1),
                           padding_item(in, pairs, i, 0), padding_item(in, pairs, i, 1));
    return count_windows(
        in, padded,
        dilate(in, operand_size(in, 1, kernel), attribute_item(in, "rhs_dilation", i, 1)),
        attribute_item(in, "window_strides", i, 1));
}

hlo_size *hlo_resized_size(const hlo_sizing *in, int d)
{
    return d == hlo_get_integer(in->op->attrs, "dimension", 0) ? operand_element(in, 1, 0)
                                                               : operand_size(in, 0, d);
}

/* A size of -1 stands for what the others leave of the operand's count. */
hlo_size *hlo_open_reshape_size(const hlo_sizing *in, int d)
{
    hlo_size *zero = constant(in, 0), *one = constant(in, 1), *rest = one;
    for (int from = 0; from < in->operands[0]->rank; from++)
        rest = apply(in, HLO_SIZE_PRODUCT, operand_size(in, 0, from), rest);
    for (int other = 0; other < in->result->rank; other++)
        rest = apply(in, HLO_SIZE_QUOTIENT, rest,
                     apply(in, HLO_SIZE_GREATER, operand_element(in, 1, other), one));
    hlo_size *given = operand_element(in, 1, d);
    return apply(in, HLO_SIZE_DIFFERENCE, apply(in, HLO_SIZE_GREATER, given, zero),
                 apply(in, HLO_SIZE_PRODUCT, rest, apply(in, HLO_SIZE_LESSER, given, zero)));
}

hlo_size *hlo_collapsed_size(const hlo_sizing *in, int d)
{
    const hlo_fields group = hlo_get_fields(in->op->attrs, "reassociation").items[d].value->fields;
    hlo_size *product = constant(in, 1);
    for (int i = 0; i < group.count; i++)
        product = apply(in, HLO_SIZE_PRODUCT, operand_size(in, 0, group.items[i].value->integer),
                        product);
    return product;
}

/* An entry of one of the lists that an op of the tensor dialect starts its schema with. */
static hlo_size *mixed_item(const hlo_sizing *in, int list, int d)
{
    for (int each = 0, next = -1 - in->op->def->operands;; each++) {
        const hlo_integers written = hlo_get_integers(in->op->attrs, in->op->def->attrs[each].name);
        for (int i = 0; i < (each < list ? written.count : d); i++)
            next += written.items[i] == HLO_FROM_OPERAND;
        if (each == list)
            return written.items[d] == HLO_FROM_OPERAND ? operand_element(in, next, 0)
                                                        : constant(in, written.items[d]);
    }
}

hlo_size *hlo_expanded_size(const hlo_sizing *in, int d)
{
    return mixed_item(in, 0, d);
}

/* A slice that leaves out dimensions does not say which. */
hlo_size *hlo_subtensor_size(const hlo_sizing *in, int d)
{
    return in->result->rank == in->operands[0]->rank ? mixed_item(in, HLO_SIZES, d) : NULL;
}

hlo_size *hlo_tensor_pad_size(const hlo_sizing *in, int d)
{
    return pad(in, operand_size(in, 0, d), constant(in, 1), mixed_item(in, HLO_LOW_PADDING, d),
               mixed_item(in, HLO_HIGH_PADDING, d));
}

hlo_size *hlo_all_to_all_size(const hlo_sizing *in, int d)
{
    hlo_size *size = operand_size(in, in->index, d);
    hlo_size *count = constant(in, hlo_get_integer(in->op->attrs, "split_count", 1));
    if (d == hlo_get_integer(in->op->attrs, "split_dimension", 0))
        size = apply(in, HLO_SIZE_QUOTIENT, size, count);
    return d == hlo_get_integer(in->op->attrs, "concat_dimension", 0)
               ? apply(in, HLO_SIZE_PRODUCT, size, count)
               : size;
}

/* Only the number of pivots is no copy. */
hlo_size *hlo_getrf_size(const hlo_sizing *in, int d)
{
    int a = 0;
    while (!in->operands[a]->rank)
        a++;
    return d + 2 == in->operands[a]->rank && d + 1 == in->result->rank
               ? apply(in, HLO_SIZE_LESSER, operand_size(in, a, d), operand_size(in, a, d + 1))
               : NULL;
}

/* The last operands are the sizes of the declared type's dynamic dimensions. */
hlo_size *hlo_given_size(const hlo_sizing *in, int d)
{
    const hlo_type *declared = hlo_result_type(in->op, 0);
    int index = in->op->operands.count;
    for (int later = d; later < declared->rank; later++)
        index -= declared->dims[later] == HLO_DYNAMIC;
    return operand_element(in, index, 0);
}
