/* A convolution is a contraction whose batch is the groups, whose rows are the windows and whose
 * depth is their taps and features. The kernels gather the windows a block at a time. */
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/movement/indexing.h"
#include "infer/system/quantized_rules.h"
#include "ops/linear/convolution_input.h"
#include "ops/linear/precision_config.h"

static void add_axes(const hlo_convolution *conv, const hlo_product *product,
                     const hlo_window_steps *steps, hlo_contraction *contraction)
{
    const hlo_value *lhs = product->tensors[HLO_LHS], *rhs = product->tensors[HLO_RHS];
    const hlo_value *result = product->tensors[HLO_RESULT];
    const int64_t groups = conv->feature_groups * conv->batch_groups;
    const int64_t split = conv->batch_groups > 1 ? conv->input.batch : conv->input.feature;
    const hlo_axis outputs = {
        rhs->dims[conv->kernel.batch] / groups,
        {0, rhs->strides[conv->kernel.batch], result->strides[conv->output.feature]}};
    hlo_axes_add(&contraction->lines[HLO_RHS], outputs);
    hlo_axes_add(&contraction->batch, (hlo_axis){groups,
                                                 {lhs->dims[split] / groups * lhs->strides[split],
                                                  outputs.size * outputs.strides[HLO_RHS],
                                                  outputs.size * outputs.strides[HLO_RESULT]}});

    /* In the result's order, so that neighbouring rows are stored together. */
    for (int d = 0; d < result->rank; d++) {
        if (d == conv->output.feature)
            continue;
        const int i = hlo_find_dimension(conv->output.spatial, d);
        const int64_t step = i < 0 ? lhs->strides[conv->input.batch] : steps->window_steps[i];
        hlo_axes_add(&contraction->lines[HLO_LHS],
                     (hlo_axis){result->dims[d], {step, 0, result->strides[d]}});
    }
    for (int i = 0; i < conv->kernel.spatial.count; i++) {
        const int64_t d = conv->kernel.spatial.items[i];
        hlo_axes_add(&contraction->depth,
                     (hlo_axis){rhs->dims[d], {steps->tap_steps[i], rhs->strides[d], 0}});
    }
    hlo_axes_add(&contraction->depth, (hlo_axis){rhs->dims[conv->kernel.feature],
                                                 {lhs->strides[conv->input.feature],
                                                  rhs->strides[conv->kernel.feature], 0}});
}

static hloref_error *contract_convolution(const hlo_step *step, hlo_product *product)
{
    if (!product->tensors[HLO_RHS]->count)
        return NULL;
    hlo_convolution conv;
    hlo_read_convolution(step->op, step->op->operands.count > 2 ? step->operands[2] : NULL, &conv);
    hlo_window_steps steps;
    HLO_TRY(hlo_lay_out_input(&conv, product, &steps));

    hlo_contraction contraction;
    hlo_contraction_start(product, &contraction);
    contraction.data[HLO_LHS] +=
        steps.offset * hlo_elements[product->tensors[HLO_LHS]->element].bytes;
    add_axes(&conv, product, &steps, &contraction);
    return hlo_contract(product, &contraction);
}

static double count_convolution_terms(const hlo_step *step)
{
    const hlo_value *kernel = step->operands[1];
    const int64_t outputs = hlo_get_integer(hlo_get_fields(step->op->attrs, "dimension_numbers"),
                                            "kernel_output_feature_dimension", 0);
    return kernel->count && outputs < kernel->rank
               ? (double)kernel->count / (double)kernel->dims[outputs]
               : 0;
}

static hloref_error *eval_convolution(hlo_step *step)
{
    return hlo_eval_product(step, contract_convolution);
}

#define NUMBER(field)                             \
    {                                             \
        .name = (field), .kind = HLO_ATTR_INTEGER \
    }
#define LIST(field)                                \
    {                                              \
        .name = (field), .kind = HLO_ATTR_INTEGERS \
    }

static const hlo_attr_schema dimension_numbers[] = {
    NUMBER("input_batch_dimension"),           NUMBER("input_feature_dimension"),
    LIST("input_spatial_dimensions"),          NUMBER("kernel_input_feature_dimension"),
    NUMBER("kernel_output_feature_dimension"), LIST("kernel_spatial_dimensions"),
    NUMBER("output_batch_dimension"),          NUMBER("output_feature_dimension"),
    LIST("output_spatial_dimensions"),         {0},
};

static const hlo_attr_schema convolution_attrs[] = {
    {.name = "dimension_numbers",
     .kind = HLO_ATTR_DICT,
     .required = true,
     .mnemonic = "conv",
     .fields = dimension_numbers},
    LIST("window_strides"),
    {.name = "padding", .kind = HLO_ATTR_INTEGERS, .is_matrix = true},
    LIST("lhs_dilation"),
    LIST("rhs_dilation"),
    {.name = "window_reversal", .kind = HLO_ATTR_INTEGERS, .element = HLO_I1},
    {.name = "feature_group_count", .kind = HLO_ATTR_INTEGER, .required = true},
    {.name = "batch_group_count", .kind = HLO_ATTR_INTEGER, .required = true},
    HLO_PRECISION_CONFIG,
    {0},
};

const hlo_op_def hlo_convolution_ops[] = {
    {.name = "convolution",
     .dialects = HLO_CORE,
     .role = HLO_SUMS_PRODUCTS,
     .check_quantization = hlo_check_quantized_convolution,
     .size = hlo_convolution_size,
     .operands = 2,
     .results = 1,
     .attrs = convolution_attrs,
     .syntax = "( % , % ) @ attrs :function",
     .hook = &hlo_convolution_syntax,
     .infer = hlo_infer_convolution,
     .check_support = hlo_check_precision_support,
     .eval = eval_convolution,
     .count_terms = count_convolution_terms,
     .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "Products of the input's windows with a kernel"},
    {.name = "dynamic_conv",
     .dialects = HLO_CORE,
     .role = HLO_SUMS_PRODUCTS,
     .check_quantization = hlo_check_quantized_convolution,
     .size = hlo_convolution_size,
     .operands = 3,
     .results = 1,
     .traits = HLO_READS_VALUES,
     .attrs = convolution_attrs,
     .infer = hlo_infer_convolution,
     .check_support = hlo_check_precision_support,
     .eval = eval_convolution,
     .count_terms = count_convolution_terms,
     .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "A convolution whose padding is an operand"},
    {0},
};
