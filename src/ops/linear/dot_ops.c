/* dot, dot_general, einsum and ragged_dot. */
#include <string.h>

#include "formats/mlir_text/syntax_hooks.h"
#include "infer/linear/dot_rules.h"
#include "infer/linear/labels.h"
#include "infer/movement/indexing.h"
#include "infer/system/quantized_rules.h"
#include "ops/linear/precision_config.h"
#include "ops/linear/product.h"

/* One axis per label. */
typedef struct {
    hlo_labels labels;
    hlo_axis axes[HLO_MAX_LABELS];
    unsigned roles[HLO_MAX_LABELS]; /* a bit for each tensor that has the label */
} labelled_axes;

static hloref_error *find_axes(const hlo_op *op, const hlo_product *product, hlo_labels_fn *label,
                               labelled_axes *out)
{
    HLO_TRY(
        label(op, product->tensors[HLO_LHS]->rank, product->tensors[HLO_RHS]->rank, &out->labels));
    memset(out->axes, 0, (size_t)out->labels.count * sizeof *out->axes);
    memset(out->roles, 0, (size_t)out->labels.count * sizeof *out->roles);
    for (hlo_party party = 0; party < HLO_PARTY_COUNT; party++) {
        const hlo_value *tensor = product->tensors[party];
        for (int d = 0; d < tensor->rank; d++) {
            const int i = out->labels.of[party][d];
            out->axes[i].size = tensor->dims[d];
            out->axes[i].strides[party] += tensor->dims[d] > 1 ? tensor->strides[d] : 0;
            out->roles[i] |= 1U << party;
        }
    }
    return NULL;
}

/* `starts` gives each label's first index, or is NULL for zeros. */
static hloref_error *contract_axes(const hlo_product *product, const labelled_axes *all,
                                   const int64_t *starts)
{
    hlo_contraction contraction;
    hlo_contraction_start(product, &contraction);
    const hlo_labels *labels = &all->labels;
    for (int d = 0; d < labels->ranks[HLO_RESULT]; d++) {
        const int i = labels->of[HLO_RESULT][d];
        const bool in_lhs = all->roles[i] >> HLO_LHS & 1, in_rhs = all->roles[i] >> HLO_RHS & 1;
        hlo_axes_add(in_lhs == in_rhs ? &contraction.batch : &contraction.lines[in_rhs],
                     all->axes[i]);
    }
    for (int i = 0; i < labels->count; i++) {
        if (!(all->roles[i] >> HLO_RESULT))
            hlo_axes_add(&contraction.depth, all->axes[i]);
        for (hlo_party party = 0; starts && party < HLO_PARTY_COUNT; party++)
            contraction.data[party] += starts[i] * all->axes[i].strides[party] *
                                       hlo_elements[product->tensors[party]->element].bytes;
    }
    return hlo_contract(product, &contraction);
}

static hloref_error *contract_labels(const hlo_op *op, const hlo_product *product,
                                     hlo_labels_fn *label)
{
    labelled_axes all;
    HLO_TRY(find_axes(op, product, label, &all));
    return contract_axes(product, &all, NULL);
}

static hloref_error *contract_dot(const hlo_step *step, hlo_product *product)
{
    return contract_labels(step->op, product, hlo_dot_labels);
}

static hloref_error *contract_dot_general(const hlo_step *step, hlo_product *product)
{
    return contract_labels(step->op, product, hlo_dot_general_labels);
}

static hloref_error *contract_einsum(const hlo_step *step, hlo_product *product)
{
    return contract_labels(step->op, product, hlo_einsum_labels);
}

/* Runs the groups of one row of group_sizes. Each is cut short where the dimension ends. */
static hloref_error *contract_groups(const hlo_product *product, labelled_axes *all, int ragged,
                                     const hlo_value *sizes, int64_t row, int64_t *starts)
{
    const int group = all->labels.count - 1;
    const int64_t group_count = sizes->dims[sizes->rank - 1], extent = all->axes[ragged].size;
    starts[ragged] = 0;
    for (starts[group] = 0; starts[group] < group_count; starts[group]++) {
        if (hlo_should_stop(product->context->pool, starts[group]))
            return hlo_check_interrupt(product->context->pool);
        const int64_t size = hlo_load_integer(
            sizes->element, hlo_tensor_element(sizes, row * group_count + starts[group]));
        HLO_REQUIRE(size >= 0, "group_sizes has the negative size %" PRId64, size);
        all->axes[ragged].size = hlo_lesser(size, extent - starts[ragged]);
        if (all->axes[ragged].size)
            HLO_TRY(contract_axes(product, all, starts));
        starts[ragged] += all->axes[ragged].size;
    }
    all->axes[ragged].size = extent;
    return NULL;
}

static hloref_error *contract_ragged_dot(const hlo_step *step, hlo_product *product)
{
    const hlo_fields numbers = hlo_dot_dimension_numbers(step->op);
    const int64_t dimension = hlo_ragged_dimensions(step->op).items[0];
    /* Every batch has its own rhs already. */
    if (hlo_find_dimension(hlo_get_integers(numbers, "lhs_batching_dimensions"), dimension) >= 0)
        return contract_dot_general(step, product);

    hlo_product_clear(product);
    const hlo_value *sizes = step->operands[2];
    if (!sizes->count)
        return NULL;
    HLO_TRY(hlo_check_work(step->context, (double)sizes->count, 0));
    labelled_axes all;
    HLO_TRY(find_axes(step->op, product, hlo_dot_general_labels, &all));
    const uint8_t *lhs_labels = all.labels.of[HLO_LHS];
    int64_t prefix[HLO_MAX_RANK], starts[HLO_MAX_LABELS] = {0};
    hlo_ragged_prefix(step->op, prefix);
    all.axes[all.labels.count - 1].size = 1;
    for (int64_t row = 0; row < sizes->count / sizes->dims[sizes->rank - 1]; row++) {
        int64_t rest = row;
        for (int i = sizes->rank - 2; i >= 0; rest /= sizes->dims[i--]) {
            all.axes[lhs_labels[prefix[i]]].size = 1;
            starts[lhs_labels[prefix[i]]] = rest % sizes->dims[i];
        }
        HLO_TRY(contract_groups(product, &all, lhs_labels[dimension], sizes, row, starts));
    }
    return NULL;
}

static double count_terms(const hlo_step *step, hlo_labels_fn *label)
{
    const int sides = step->op->operands.count > 1 ? 2 : 1;
    hlo_labels labels;
    hloref_error *error =
        label(step->op, step->operands[0]->rank, sides > 1 ? step->operands[1]->rank : 0, &labels);
    bool is_counted[HLO_MAX_LABELS] = {false};
    double terms = 1;
    for (int d = 0; !error && d < labels.ranks[HLO_RESULT]; d++)
        is_counted[labels.of[HLO_RESULT][d]] = true;
    for (int side = 0; !error && side < sides; side++) {
        for (int d = 0; d < labels.ranks[side]; d++) {
            terms *= is_counted[labels.of[side][d]] ? 1 : (double)step->operands[side]->dims[d];
            is_counted[labels.of[side][d]] = true;
        }
    }
    hloref_error_free(error); /* the op is about to fail with it */
    return terms;
}

static double count_dot_terms(const hlo_step *step)
{
    return count_terms(step, hlo_dot_labels);
}

static double count_dot_general_terms(const hlo_step *step)
{
    return count_terms(step, hlo_dot_general_labels);
}

static double count_einsum_terms(const hlo_step *step)
{
    return count_terms(step, hlo_einsum_labels);
}

static hloref_error *eval_dot(hlo_step *step)
{
    return hlo_eval_product(step, contract_dot);
}

static hloref_error *eval_dot_general(hlo_step *step)
{
    return hlo_eval_product(step, contract_dot_general);
}

static hloref_error *eval_einsum(hlo_step *step)
{
    return hlo_eval_product(step, contract_einsum);
}

static hloref_error *eval_ragged_dot(hlo_step *step)
{
    return hlo_eval_product(step, contract_ragged_dot);
}

hloref_error *hlo_check_precision_support(const hlo_op *op)
{
    const hlo_fields precisions = hlo_get_fields(op->attrs, "precision_config");
    for (int i = 0; i < precisions.count; i++)
        if (hlo_span_is(precisions.items[i].value->text, "PACKED_NIBBLE"))
            return hlo_unsupported("the precision PACKED_NIBBLE is not supported");
    return NULL;
}

static hloref_error *check_dot_general_support(const hlo_op *op)
{
    const hlo_fields algorithm = hlo_get_fields(op->attrs, "algorithm");
    if (algorithm.count && hlo_element_is(hlo_result_type(op, 0)->element, HLO_COMPLEX))
        return hlo_unsupported("an algorithm is not supported on complex numbers");
    return hlo_check_precision_support(op);
}

static hloref_error *check_einsum_support(const hlo_op *op)
{
    const char *result = strchr(hlo_get_text(op->attrs, "einsum_config", ""), '>');
    for (; result && *result; result++)
        if (!strchr(". >", *result) && strchr(result + 1, *result))
            return hlo_unsupported("a result that has the label '%c' twice is not supported",
                                   *result);
    return NULL;
}

static hloref_error *check_ragged_dot_support(const hlo_op *op)
{
    const hlo_fields numbers = hlo_dot_dimension_numbers(op);
    if (hlo_operand_type(op, 2)->rank != 1 &&
        hlo_find_dimension(hlo_get_integers(numbers, "lhs_contracting_dimensions"),
                           hlo_ragged_dimensions(op).items[0]) > 0)
        return hlo_unsupported(
            "group sizes that vary along another contracting dimension are not supported");
    return hlo_check_precision_support(op);
}

#define LIST(field)                                \
    {                                              \
        .name = (field), .kind = HLO_ATTR_INTEGERS \
    }
#define REQUIRED(field, of_kind)                             \
    {                                                        \
        .name = (field), .kind = (of_kind), .required = true \
    }
#define DOT_DIMENSIONS                                                \
    LIST("lhs_batching_dimensions"), LIST("rhs_batching_dimensions"), \
        LIST("lhs_contracting_dimensions"), LIST("rhs_contracting_dimensions")

static const hlo_attr_schema algorithm_fields[] = {
    REQUIRED("lhs_precision_type", HLO_ATTR_TYPE),
    REQUIRED("rhs_precision_type", HLO_ATTR_TYPE),
    REQUIRED("accumulation_type", HLO_ATTR_TYPE),
    REQUIRED("lhs_component_count", HLO_ATTR_INTEGER),
    REQUIRED("rhs_component_count", HLO_ATTR_INTEGER),
    REQUIRED("num_primitive_operations", HLO_ATTR_INTEGER),
    REQUIRED("allow_imprecise_accumulation", HLO_ATTR_BOOL),
    {0},
};

#define NUMBERS(kind_of_dot, key, ...)                                                     \
    {                                                                                      \
        .name = (key), .kind = HLO_ATTR_DICT, .required = true, .mnemonic = (kind_of_dot), \
        .fields = HLO_SCHEMA(__VA_ARGS__)                                                  \
    }
#define DOT_NUMBERS NUMBERS("dot", "dot_dimension_numbers", DOT_DIMENSIONS)

static const hlo_attr_schema dot_general_attrs[] = {
    DOT_NUMBERS,
    HLO_PRECISION_CONFIG,
    {.name = "algorithm",
     .kind = HLO_ATTR_DICT,
     .mnemonic = "dot_algorithm",
     .fields = algorithm_fields},
    {0},
};

/* MHLO nests the numbers of a dot_general in its own, and CHLO lists their fields. */
#define RAGGED_DOT_ROW(dialect, ...)                                                              \
    {                                                                                             \
        .name = "ragged_dot", .dialects = (dialect), .role = HLO_SUMS_PRODUCTS, .operands = 3,    \
        .results = 1,                                                                             \
        .attrs = HLO_SCHEMA(NUMBERS("ragged_dot", "ragged_dot_dimension_numbers", __VA_ARGS__,    \
                                    LIST("lhs_ragged_dimensions"), LIST("rhs_group_dimensions")), \
                            HLO_PRECISION_CONFIG),                                                \
        .infer = hlo_infer_ragged_dot, .check_support = check_ragged_dot_support,                 \
        .eval = eval_ragged_dot, .count_terms = count_dot_general_terms,                          \
        .accuracy = HLO_CORRECTLY_ROUNDED,                                                        \
        .summary = "A dot_general with one dimension cut into groups"                             \
    }

static const hlo_attr_schema einsum_attrs[] = {REQUIRED("einsum_config", HLO_ATTR_STRING), {0}};

const hlo_op_def hlo_dot_ops[] = {
    {.name = "dot",
     .dialects = HLO_CORE,
     .role = HLO_SUMS_PRODUCTS,
     .check_quantization = hlo_check_any_quantization,
     .operands = 2,
     .results = 1,
     .attrs = HLO_SCHEMA(HLO_PRECISION_CONFIG),
     .syntax = "% , % @ attrs :function",
     .hook = &hlo_precision_syntax,
     .infer = hlo_infer_dot,
     .check_support = hlo_check_precision_support,
     .eval = eval_dot,
     .count_terms = count_dot_terms,
     .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "The product of vectors or matrices"},
    {.name = "dot_general",
     .dialects = HLO_CORE,
     .role = HLO_SUMS_PRODUCTS,
     .check_quantization = hlo_check_quantized_dot_general,
     .operands = 2,
     .results = 1,
     .attrs = dot_general_attrs,
     .syntax = "% , % @ attrs :function",
     .hook = &hlo_dot_general_syntax,
     .infer = hlo_infer_dot_general,
     .check_support = check_dot_general_support,
     .eval = eval_dot_general,
     .count_terms = count_dot_general_terms,
     .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "Sums of products over any dimensions, in batches"},
    {.name = "einsum",
     .dialects = HLO_CORE,
     .role = HLO_SUMS_PRODUCTS,
     .check_quantization = hlo_check_any_quantization,
     .operands = 2,
     .results = 1,
     .attrs = einsum_attrs,
     .syntax = "% , % , config = $einsum_config attrs :function",
     .infer = hlo_infer_einsum,
     .check_support = check_einsum_support,
     .eval = eval_einsum,
     .count_terms = count_einsum_terms,
     .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "Sums of products, in Einstein's notation"},
    {.name = "unary_einsum",
     .dialects = HLO_CORE,
     .role = HLO_SUMS_PRODUCTS,
     .operands = 1,
     .results = 1,
     .attrs = einsum_attrs,
     .syntax = "% , config = $einsum_config attrs :function",
     .infer = hlo_infer_einsum,
     .check_support = check_einsum_support,
     .eval = eval_einsum,
     .count_terms = count_einsum_terms,
     .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "An einsum whose other operand is 1"},
    RAGGED_DOT_ROW(HLO_CHLO, DOT_DIMENSIONS),
    RAGGED_DOT_ROW(HLO_MHLO, DOT_NUMBERS),
    {0},
};
