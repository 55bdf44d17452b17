#include "infer/linear/convolution_rules.h"

#include "infer/linear/dot_rules.h"
#include "infer/movement/indexing.h"
#include "infer/size_formula.h"

static hlo_convolution_layout read_layout(hlo_fields numbers, const char *batch,
                                          const char *feature, const char *spatial)
{
    return (hlo_convolution_layout){hlo_get_integer(numbers, batch, 0),
                                    hlo_get_integer(numbers, feature, 0),
                                    hlo_get_integers(numbers, spatial)};
}

static void read_numbers(const hlo_op *op, hlo_convolution *out)
{
    const hlo_fields numbers = hlo_get_fields(op->attrs, "dimension_numbers");
    out->input = read_layout(numbers, "input_batch_dimension", "input_feature_dimension",
                             "input_spatial_dimensions");
    out->kernel = read_layout(numbers, "kernel_output_feature_dimension",
                              "kernel_input_feature_dimension", "kernel_spatial_dimensions");
    out->output = read_layout(numbers, "output_batch_dimension", "output_feature_dimension",
                              "output_spatial_dimensions");
    out->feature_groups = hlo_get_integer(op->attrs, "feature_group_count", 1);
    out->batch_groups = hlo_get_integer(op->attrs, "batch_group_count", 1);
}

static int64_t item_or(hlo_integers list, int index, int64_t fallback)
{
    return list.count ? list.items[index] : fallback;
}

static int64_t padding_at(hlo_integers attribute, const hlo_value *operand, int index)
{
    return operand ? hlo_load_integer(operand->element, hlo_tensor_element(operand, index))
                   : item_or(attribute, index, 0);
}

void hlo_read_convolution(const hlo_op *op, const hlo_value *padding, hlo_convolution *out)
{
    read_numbers(op, out);
    const hlo_integers strides = hlo_get_integers(op->attrs, "window_strides");
    const hlo_integers pads = hlo_get_integers(op->attrs, "padding");
    const hlo_integers lhs_dilation = hlo_get_integers(op->attrs, "lhs_dilation");
    const hlo_integers rhs_dilation = hlo_get_integers(op->attrs, "rhs_dilation");
    const hlo_integers reversal = hlo_get_integers(op->attrs, "window_reversal");
    for (int i = 0; i < out->input.spatial.count; i++)
        out->windows[i] = (hlo_convolution_window){.stride = item_or(strides, i, 1),
                                                   .low = padding_at(pads, padding, 2 * i),
                                                   .high = padding_at(pads, padding, 2 * i + 1),
                                                   .lhs_dilation = item_or(lhs_dilation, i, 1),
                                                   .rhs_dilation = item_or(rhs_dilation, i, 1),
                                                   .is_reversed = item_or(reversal, i, 0)};
}

static hloref_error *require_layout(const char *what, hlo_convolution_layout layout, int rank)
{
    HLO_REQUIRE(layout.spatial.count == rank - 2, "%s has %d spatial dimensions, but needs %d",
                what, layout.spatial.count, rank - 2);
    int64_t all[HLO_MAX_RANK] = {layout.batch, layout.feature};
    for (int i = 0; i < layout.spatial.count; i++)
        all[2 + i] = layout.spatial.items[i];
    return hlo_require_dimensions(what, (hlo_integers){all, rank}, rank);
}

/* JAX once gave a dynamic_conv too many entries. If all are equal, their meaning is clear. */
static bool is_harmless_surplus(const hlo_op *op, hlo_integers list, int count)
{
    bool is_harmless = op->operands.count > 2 && list.count > count;
    for (int i = 1; i < list.count; i++)
        is_harmless &= list.items[i] == list.items[0];
    return is_harmless;
}

/* An empty list stands for the default. */
static hloref_error *require_window_lists(const hlo_op *op, int count)
{
    static const struct {
        const char *name;
        int constraint;
        bool is_positive;
    } lists[] = {{"window_strides", 2, true},
                 {"lhs_dilation", 5, true},
                 {"rhs_dilation", 7, true},
                 {"window_reversal", 9, false}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const hlo_integers list = hlo_get_integers(op->attrs, lists[i].name);
        HLO_REQUIRE(!list.count || list.count == count || is_harmless_surplus(op, list, count),
                    "(C%d) %s has %d entries, but there are %d spatial dimensions",
                    lists[i].constraint, lists[i].name, list.count, count);
        for (int d = 0; d < list.count && lists[i].is_positive; d++)
            HLO_REQUIRE(list.items[d] > 0, "(C%d) %s must be positive", lists[i].constraint + 1,
                        lists[i].name);
    }
    const hlo_attr *padding = hlo_get(op->attrs, "padding");
    HLO_REQUIRE(!padding || (padding->type->dims[1] == 2 &&
                             (!padding->integers.count || padding->type->dims[0] == count)),
                "(C4) padding must have the shape [%d, 2]", count);
    return NULL;
}

static hloref_error *require_padding_operand(const hlo_inference *in, int count)
{
    const hlo_type *padding = in->operands[2];
    HLO_TRY(hlo_require_class("the padding", padding, HLO_INTEGER));
    const hlo_type pairs = hlo_tensor_type(padding->element, 2, (int64_t[]){count, 2});
    const hlo_type flat = hlo_tensor_type(padding->element, 1, (int64_t[]){2 * (int64_t)count});
    HLO_REQUIRE(hlo_shapes_compatible(padding, &pairs) ||
                    (in->op->dialect == HLO_MHLO && hlo_shapes_compatible(padding, &flat)),
                "(C4) the padding must have the shape [%d, 2], but is %s", count,
                HLO_TYPE_TEXT(padding));
    return NULL;
}

static int64_t size_of(const hlo_type *type, int64_t d)
{
    return type->rank == HLO_UNRANKED ? HLO_DYNAMIC : type->dims[d];
}

static int64_t bound_of(const hlo_type *type, int64_t d)
{
    return type->rank == HLO_UNRANKED ? HLO_DYNAMIC : hlo_type_bound(type, (int)d);
}

static int64_t divide(int64_t size, int64_t groups)
{
    return size == HLO_DYNAMIC ? size : size / groups;
}

static hloref_error *require_multiple(const char *what, int64_t size, const char *name,
                                      int64_t groups)
{
    HLO_REQUIRE(size == HLO_DYNAMIC || size % groups == 0,
                "%s, %" PRId64 ", must be a multiple of %s, %" PRId64, what, size, name, groups);
    return NULL;
}

static hloref_error *require_groups(const hlo_inference *in, const hlo_convolution *conv)
{
    const int64_t feature_groups = conv->feature_groups, batch_groups = conv->batch_groups;
    HLO_REQUIRE(feature_groups > 0, "(C21) feature_group_count must be positive");
    HLO_REQUIRE(batch_groups > 0, "(C22) batch_group_count must be positive");
    HLO_REQUIRE(feature_groups == 1 || batch_groups == 1,
                "(C23) feature_group_count and batch_group_count cannot both be over 1");
    const int64_t features = size_of(in->operands[0], conv->input.feature);
    const int64_t kernel_inputs = size_of(in->operands[1], conv->kernel.feature);
    const int64_t kernel_outputs = size_of(in->operands[1], conv->kernel.batch);
    HLO_TRY(require_multiple("(C10) the input's batch size",
                             size_of(in->operands[0], conv->input.batch), "batch_group_count",
                             batch_groups));
    HLO_TRY(require_multiple("(C11) the input's feature count", features, "feature_group_count",
                             feature_groups));
    HLO_REQUIRE(hlo_sizes_agree(kernel_inputs, divide(features, feature_groups)),
                "(C14) the kernel has %" PRId64 " input features, but the input has %" PRId64
                " in each group",
                kernel_inputs, features / feature_groups);
    HLO_TRY(require_multiple("(C15) the kernel's output feature count", kernel_outputs,
                             "batch_group_count", batch_groups));
    return require_multiple("(C16) the kernel's output feature count", kernel_outputs,
                            "feature_group_count", feature_groups);
}

static __int128 dilated(int64_t size, int64_t dilation)
{
    return size ? (__int128)(size - 1) * dilation + 1 : 0;
}

/* Every position in the padded input must fit in 64 bits, with room to spare. */
static hloref_error *count_windows(const hlo_convolution_window *window, int64_t input_size,
                                   int64_t kernel_size, int64_t *out_count)
{
    *out_count = HLO_DYNAMIC;
    if (input_size == HLO_DYNAMIC || kernel_size == HLO_DYNAMIC)
        return NULL;
    const int64_t most = INT64_MAX / 4;
    const __int128 input = dilated(input_size, window->lhs_dilation);
    if (input > most || window->low > most || window->low < -most || window->high > most ||
        window->high < -most)
        return hlo_limit("the padded and dilated input is too large");
    const __int128 padded = input + window->low + window->high;
    const __int128 kernel = dilated(kernel_size, window->rhs_dilation);
    *out_count =
        padded <= 0 || kernel > padded ? 0 : (int64_t)(padded - kernel) / window->stride + 1;
    return NULL;
}

static hloref_error *infer_shape(hlo_inference *in, const hlo_convolution *conv, bool knows_padding)
{
    const hlo_type *lhs = in->operands[0], *rhs = in->operands[1];
    const int count = conv->input.spatial.count;
    int64_t dims[HLO_MAX_RANK], bounds[HLO_MAX_RANK];
    dims[conv->output.batch] = divide(size_of(lhs, conv->input.batch), conv->batch_groups);
    bounds[conv->output.batch] = divide(bound_of(lhs, conv->input.batch), conv->batch_groups);
    dims[conv->output.feature] = size_of(rhs, conv->kernel.batch);
    bounds[conv->output.feature] = bound_of(rhs, conv->kernel.batch);
    for (int i = 0; i < count; i++) {
        const int64_t from = conv->input.spatial.items[i], to = conv->output.spatial.items[i];
        const int64_t kernel_size =
            knows_padding ? size_of(rhs, conv->kernel.spatial.items[i]) : HLO_DYNAMIC;
        HLO_TRY(count_windows(&conv->windows[i], size_of(lhs, from), kernel_size, &dims[to]));
        HLO_TRY(count_windows(&conv->windows[i], bound_of(lhs, from), kernel_size, &bounds[to]));
    }
    hlo_type_set_shape(&in->results[0], count + 2, dims);
    for (int d = 0; d < count + 2; d++)
        hlo_type_set_bound(&in->results[0], d, bounds[d]);
    return NULL;
}

hloref_error *hlo_infer_convolution(hlo_inference *in)
{
    const hlo_type *lhs = in->operands[0];
    const bool is_dynamic = in->op->operands.count > 2;
    hlo_convolution conv;
    read_numbers(in->op, &conv);
    const int rank = lhs->rank == HLO_UNRANKED ? conv.input.spatial.count + 2 : lhs->rank;
    HLO_REQUIRE(rank >= 2, "the lhs must have rank 2 or more, but is %s", HLO_TYPE_TEXT(lhs));
    if (rank > HLO_MAX_RANK)
        return hlo_limit("the rank is over the limit of %d", HLO_MAX_RANK);
    HLO_TRY(hlo_require_rank("(C1) the rhs", in->operands[1], rank));
    HLO_TRY(require_layout("(C12, C13) the input's layout", conv.input, rank));
    HLO_TRY(require_layout("(C17, C18) the kernel's layout", conv.kernel, rank));
    HLO_TRY(require_layout("(C19, C20) the output's layout", conv.output, rank));
    HLO_TRY(require_window_lists(in->op, rank - 2));
    if (is_dynamic)
        HLO_TRY(require_padding_operand(in, rank - 2));
    HLO_TRY(require_groups(in, &conv));
    HLO_TRY(hlo_require_precision_config(in->op));
    if (in->op->dialect != HLO_MHLO)
        HLO_TRY(hlo_require_same_element("(C27) the operands", in->operands[0], in->operands[1]));

    const hlo_value *padding = is_dynamic ? in->values[2] : NULL;
    hlo_read_convolution(in->op, padding, &conv);
    return infer_shape(in, &conv, !is_dynamic || padding);
}

hlo_size *hlo_convolution_size(const hlo_sizing *in, int d)
{
    const hlo_fields numbers = hlo_get_fields(in->op->attrs, "dimension_numbers");
    if (d == hlo_get_integer(numbers, "output_batch_dimension", 0))
        return hlo_size_apply(
            in, HLO_SIZE_QUOTIENT,
            hlo_operand_size(in, 0, hlo_get_integer(numbers, "input_batch_dimension", 0)),
            hlo_size_constant(in, hlo_get_integer(in->op->attrs, "batch_group_count", 1)));
    const int i = hlo_find_dimension(hlo_get_integers(numbers, "output_spatial_dimensions"), d);
    if (i < 0)
        return hlo_operand_size(in, 1,
                                hlo_get_integer(numbers, "kernel_output_feature_dimension", 0));
    const int pairs = in->op->operands.count > 2 ? 2 : -1;
    const int64_t input = hlo_get_integers(numbers, "input_spatial_dimensions").items[i];
    const int64_t kernel = hlo_get_integers(numbers, "kernel_spatial_dimensions").items[i];
    hlo_size *padded = hlo_padded_size(
        in, hlo_operand_size(in, 0, input), hlo_attribute_item(in, "lhs_dilation", i, 1),
        hlo_padding_item(in, pairs, i, 0), hlo_padding_item(in, pairs, i, 1));
    return hlo_window_count(in, padded,
                            hlo_dilated_size(in, hlo_operand_size(in, 1, kernel),
                                             hlo_attribute_item(in, "rhs_dilation", i, 1)),
                            hlo_attribute_item(in, "window_strides", i, 1));
}
