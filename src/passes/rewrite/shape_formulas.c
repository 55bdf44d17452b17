/* Most sizes are copies of an operand's, which the op's rule can be asked about. Only the ops that
 * do arithmetic on sizes have a formula here. */
#include "passes/rewrite/shape_formulas.h"

#include <string.h>

#include "passes/rewrite/analysis.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/op_roles.h"

typedef struct {
    hlo_shape_coder *coder;
    const hlo_op *op;
    const hlo_coded *operands;
    const hlo_fact *facts;
    hlo_coded *results;
} formula_context;

/* Gives the size of dimension `d` of the op's results, or NULL. */
typedef hlo_ssa *formula(const formula_context *c, int d);

static hlo_ssa *constant(const formula_context *c, int64_t value)
{
    return hlo_code_constant(c->coder, value);
}

static hlo_ssa *apply(const formula_context *c, const char *name, hlo_ssa *a, hlo_ssa *b)
{
    return hlo_code_arithmetic(c->coder, name, a, b);
}

static hlo_ssa *operand_size(const formula_context *c, int index, int64_t d)
{
    return hlo_code_size(c->coder, &c->operands[index], d);
}

static hlo_ssa *operand_element(const formula_context *c, int index, int64_t position)
{
    return hlo_code_element(c->coder, c->operands[index].value, (hlo_integers){&position, 1});
}

static hlo_ssa *attribute_item(const formula_context *c, const char *name, int i, int64_t fallback)
{
    const hlo_integers list = hlo_get_integers(c->op->attrs, name);
    return constant(c, i < list.count ? list.items[i] : fallback);
}

static int position_in(hlo_integers list, int64_t item)
{
    for (int i = 0; i < list.count; i++)
        if (list.items[i] == item)
            return i;
    return -1;
}

/* The span of `size` elements that lie `step` apart. */
static hlo_ssa *dilate(const formula_context *c, hlo_ssa *size, hlo_ssa *step)
{
    hlo_ssa *one = constant(c, 1);
    if (step == one)
        return size;
    hlo_ssa *last = apply(c, "muli", apply(c, "subi", size, one), step);
    return apply(c, "maxsi", apply(c, "addi", last, one), constant(c, 0));
}

static hlo_ssa *pad(const formula_context *c, hlo_ssa *size, hlo_ssa *step, hlo_ssa *low,
                    hlo_ssa *high)
{
    return apply(c, "addi", apply(c, "addi", dilate(c, size, step), low), high);
}

static hlo_ssa *count_windows(const formula_context *c, hlo_ssa *padded, hlo_ssa *window, int i)
{
    hlo_ssa *zero = constant(c, 0), *one = constant(c, 1);
    hlo_ssa *starts = apply(c, "addi", apply(c, "subi", padded, window), one);
    /* An empty span holds no window, not even an empty one. */
    hlo_ssa *any = apply(c, "minsi", apply(c, "maxsi", padded, zero), one);
    starts = apply(c, "muli", apply(c, "maxsi", starts, zero), any);
    return apply(c, "ceildivsi", starts, attribute_item(c, "window_strides", i, 1));
}

static hlo_ssa *concatenate_size(const formula_context *c, int d)
{
    if (d != hlo_get_integer(c->op->attrs, "dimension", 0))
        return operand_size(c, 0, d);
    hlo_ssa *sum = operand_size(c, 0, d);
    for (int i = 1; i < c->op->operands.count; i++)
        sum = apply(c, "addi", sum, operand_size(c, i, d));
    return sum;
}

static hlo_ssa *pad_size(const formula_context *c, int d)
{
    const int64_t interior = hlo_get_integers(c->op->attrs, "interior_padding").items[d];
    return pad(c, operand_size(c, 0, d), constant(c, interior + (interior < INT64_MAX)),
               attribute_item(c, "edge_padding_low", d, 0),
               attribute_item(c, "edge_padding_high", d, 0));
}

static hlo_ssa *dynamic_pad_size(const formula_context *c, int d)
{
    return pad(c, operand_size(c, 0, d), apply(c, "addi", operand_element(c, 4, d), constant(c, 1)),
               operand_element(c, 2, d), operand_element(c, 3, d));
}

static hlo_ssa *dynamic_slice_size(const formula_context *c, int d)
{
    return apply(c, "ceildivsi",
                 apply(c, "subi", operand_element(c, 2, d), operand_element(c, 1, d)),
                 operand_element(c, 3, d));
}

static hlo_ssa *dynamic_gather_size(const formula_context *c, int d)
{
    const hlo_fields numbers = hlo_get_fields(c->op->attrs, "dimension_numbers");
    int left = position_in(hlo_get_integers(numbers, "offset_dims"), d);
    for (int from = 0; left >= 0 && from < HLO_MAX_RANK; from++)
        if (position_in(hlo_get_integers(numbers, "collapsed_slice_dims"), from) < 0 &&
            position_in(hlo_get_integers(numbers, "operand_batching_dims"), from) < 0 && !left--)
            return operand_element(c, 2, from);
    return NULL;
}

static hlo_ssa *reduce_window_size(const formula_context *c, int d)
{
    hlo_ssa *padded =
        pad(c, operand_size(c, 0, d), attribute_item(c, "base_dilations", d, 1),
            attribute_item(c, "padding", 2 * d, 0), attribute_item(c, "padding", 2 * d + 1, 0));
    hlo_ssa *window = dilate(c, attribute_item(c, "window_dimensions", d, 1),
                             attribute_item(c, "window_dilations", d, 1));
    return count_windows(c, padded, window, d);
}

static hlo_ssa *convolution_padding(const formula_context *c, int i, int side)
{
    if (c->op->operands.count == 2)
        return attribute_item(c, "padding", 2 * i + side, 0);
    if (c->operands[2].type->rank == 1)
        return operand_element(c, 2, 2 * i + side);
    return hlo_code_element(c->coder, c->operands[2].value,
                            (hlo_integers){(int64_t[]){i, side}, 2});
}

static hlo_ssa *convolution_size(const formula_context *c, int d)
{
    const hlo_fields numbers = hlo_get_fields(c->op->attrs, "dimension_numbers");
    if (d == hlo_get_integer(numbers, "output_batch_dimension", 0))
        return apply(c, "divsi",
                     operand_size(c, 0, hlo_get_integer(numbers, "input_batch_dimension", 0)),
                     constant(c, hlo_get_integer(c->op->attrs, "batch_group_count", 1)));
    const int i = position_in(hlo_get_integers(numbers, "output_spatial_dimensions"), d);
    if (i < 0)
        return operand_size(c, 1, hlo_get_integer(numbers, "kernel_output_feature_dimension", 0));
    const int64_t input = hlo_get_integers(numbers, "input_spatial_dimensions").items[i];
    const int64_t kernel = hlo_get_integers(numbers, "kernel_spatial_dimensions").items[i];
    hlo_ssa *padded = pad(c, operand_size(c, 0, input), attribute_item(c, "lhs_dilation", i, 1),
                          convolution_padding(c, i, 0), convolution_padding(c, i, 1));
    return count_windows(
        c, padded, dilate(c, operand_size(c, 1, kernel), attribute_item(c, "rhs_dilation", i, 1)),
        i);
}

static hlo_ssa *set_dimension_size(const formula_context *c, int d)
{
    return d == hlo_get_integer(c->op->attrs, "dimension", 0)
               ? hlo_code_element(c->coder, c->operands[1].value, (hlo_integers){0})
               : operand_size(c, 0, d);
}

/* The last operands are the sizes of the declared type's dynamic dimensions. */
static hlo_ssa *given_size(const formula_context *c, int d)
{
    const hlo_type *declared = hlo_result_type(c->op, 0);
    int index = c->op->operands.count;
    for (int later = d; later < declared->rank; later++)
        index -= declared->dims[later] == HLO_DYNAMIC;
    return c->operands[index].value;
}

static const struct {
    unsigned dialects;
    const char *name;
    formula *size;
} formulas[] = {
    {HLO_CORE, "concatenate", concatenate_size},
    {HLO_CORE, "convolution", convolution_size},
    {HLO_CORE, "dynamic_conv", convolution_size},
    {HLO_CORE, "dynamic_gather", dynamic_gather_size},
    {HLO_CORE, "dynamic_pad", dynamic_pad_size},
    {HLO_CORE, "pad", pad_size},
    {HLO_CORE, "real_dynamic_slice", dynamic_slice_size},
    {HLO_CORE, "reduce_window", reduce_window_size},
    {HLO_CORE, "set_dimension_size", set_dimension_size},
    {HLO_TENSOR_DIALECT, "empty", given_size},
    {HLO_TENSOR_DIALECT, "generate", given_size},
    {HLO_TENSOR_DIALECT, "splat", given_size},
};

static bool are_operands_ranked(const formula_context *c)
{
    for (int i = 0; i < c->op->operands.count; i++)
        if (c->operands[i].type->rank == HLO_UNRANKED)
            return false;
    return true;
}

static void apply_formula(const formula_context *c)
{
    for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++) {
        if (!(formulas[i].dialects & c->op->dialect) ||
            strcmp(formulas[i].name, c->op->def->name) != 0 || !are_operands_ranked(c))
            continue;
        for (int r = 0; r < c->op->results.count; r++)
            for (int d = 0; d < c->results[r].type->rank; d++)
                if (c->results[r].type->dims[d] == HLO_DYNAMIC)
                    c->results[r].sizes[d] = formulas[i].size(c, d);
    }
}

static hlo_ssa *aligned_extents(const formula_context *c, int index)
{
    const hlo_coded *operand = &c->operands[index];
    const int rank = c->results[0].type->rank;
    if (!hlo_get(c->op->attrs, "broadcast_dimensions"))
        return hlo_code_extents(c->coder, operand);
    if (!are_operands_ranked(c))
        return NULL;
    hlo_ssa *sizes[HLO_MAX_RANK];
    for (int d = 0; d < rank; d++)
        sizes[d] = constant(c, 1);
    for (int d = 0; d < operand->type->rank; d++)
        sizes[hlo_broadcast_target(c->op, operand->type->rank, rank, d)] =
            operand_size(c, index, d);
    return hlo_code_list(c->coder, (hlo_ssas){sizes, rank});
}

static void broadcast_operands(const formula_context *c)
{
    hlo_module *module = hlo_op_module(c->coder->exit);
    hlo_ssas shapes = {0};
    const hlo_coded *only = &c->operands[0];
    for (int i = 0; i < c->op->operands.count; i++) {
        if (c->operands[i].type->rank != 0) {
            only = &c->operands[i];
            HLO_APPEND(&module->arena, shapes.items, shapes.count, aligned_extents(c, i));
        }
    }
    const hlo_type *type = c->results[0].type;
    c->results[0] = shapes.count < 2
                        ? hlo_coded_retype(c->coder, only, type)
                        : hlo_coded_of_extents(c->coder,
                                               hlo_code_op(c->coder, "shape.broadcast", shapes,
                                                           hlo_extents_type(module, HLO_UNRANKED)),
                                               type);
}

static void copy_operand_shape(const formula_context *c)
{
    for (int i = 0; i < c->op->operands.count && !hlo_coded_is_complete(c->results); i++) {
        /* A select or a clamp may have scalars among its operands. */
        const int rank = c->operands[i].type->rank;
        const bool may_be_scalar = c->op->operands.count == 3 && i != 1 && rank <= 0;
        if (!may_be_scalar)
            c->results[0] = hlo_coded_retype(c->coder, &c->operands[i], c->results[0].type);
    }
}

/* Whether a size of a result equals dimension `from` of an operand at each of several probes. The
 * small ones expose stretching and clamping, and the large ones strides. */
static void find_copies(const formula_context *c, hlo_fact *facts, int index, int from,
                        hlo_type *inferred, uint32_t *out_copies)
{
    static const int64_t probes[] = {0, 1, 2, 3, 1009, 1000003};
    enum { PROBE_COUNT = sizeof probes / sizeof *probes, FEWEST_ACCEPTED = 3 };
    hlo_type type = *facts[index].type;
    facts[index] = (hlo_fact){.type = &type};
    memset(out_copies, 0xFF, (size_t)c->op->results.count * sizeof *out_copies);
    int accepted = 0;
    for (int p = 0; p < PROBE_COUNT; p++) {
        type.dims[from] = probes[p];
        hloref_error *error = hlo_infer_from_facts(c->op, facts, inferred);
        accepted += !error;
        for (int r = 0; !error && r < c->op->results.count; r++)
            for (int d = 0; d < c->results[r].type->rank; d++)
                if (d >= inferred[r].rank || inferred[r].dims[d] != probes[p])
                    out_copies[r] &= ~(UINT32_C(1) << d);
        hloref_error_free(error);
    }
    if (accepted < FEWEST_ACCEPTED)
        memset(out_copies, 0, (size_t)c->op->results.count * sizeof *out_copies);
    facts[index] = c->facts[index];
}

static bool are_results_complete(const formula_context *c)
{
    for (int r = 0; r < c->op->results.count; r++)
        if (!hlo_coded_is_complete(&c->results[r]))
            return false;
    return true;
}

static const hlo_type *without_bounds(hlo_module *module, const hlo_type *type)
{
    if (!type->has_bounds)
        return type;
    hlo_type unbounded = *type;
    unbounded.has_bounds = false;
    return hlo_type_keep(module, &unbounded);
}

/* Bounds would refuse the probes. The op that this gives is only for its rule. */
static formula_context lift_bounds(const formula_context *c)
{
    hlo_module *module = hlo_op_module(c->op);
    hlo_arena *arena = &module->arena;
    hlo_op *op = hlo_arena_copy(arena, c->op, sizeof *op);
    op->results.items = HLO_NEW(arena, hlo_ssa *, op->results.count);
    for (int r = 0; r < op->results.count; r++) {
        op->results.items[r] = hlo_arena_copy(arena, c->op->results.items[r], sizeof(hlo_ssa));
        op->results.items[r]->type = without_bounds(module, hlo_result_type(op, r));
    }
    hlo_fact *facts = hlo_arena_copy(arena, c->facts, (size_t)op->operands.count * sizeof *facts);
    for (int i = 0; i < op->operands.count; i++)
        facts[i].type = without_bounds(module, facts[i].type);
    return (formula_context){c->coder, op, c->operands, facts, c->results};
}

static void ask_rule(const formula_context *c)
{
    const hlo_op *op = c->op;
    hlo_arena *arena = hlo_op_arena(op);
    hlo_fact *facts = hlo_arena_copy(arena, c->facts, (size_t)op->operands.count * sizeof *facts);
    hlo_type *inferred = HLO_NEW(arena, hlo_type, op->results.count);
    uint32_t *copies = HLO_NEW(arena, uint32_t, op->results.count);
    for (int i = 0; i < op->operands.count && !are_results_complete(c); i++) {
        const hlo_coded *operand = &c->operands[i];
        for (int from = 0; from < operand->type->rank; from++) {
            if (!operand->sizes[from])
                continue;
            find_copies(c, facts, i, from, inferred, copies);
            for (int r = 0; r < op->results.count; r++)
                for (int d = 0; d < c->results[r].type->rank; d++)
                    if (copies[r] >> d & 1 && !c->results[r].sizes[d])
                        c->results[r].sizes[d] = operand->sizes[from];
        }
    }
}

void hlo_code_result_shapes(hlo_shape_coder *coder, const hlo_op *op, const hlo_coded operands[],
                            const hlo_fact facts[], hlo_coded results[])
{
    const formula_context c = {coder, op, operands, facts, results};
    if (!op->def || are_results_complete(&c))
        return;
    if (op->broadcasts) {
        broadcast_operands(&c);
    } else if (op->def->tile || strcmp(op->name, "chlo.constant_like") == 0 ||
               strcmp(op->name, "tensor.cast") == 0) {
        copy_operand_shape(&c);
    } else if (hlo_role_of(op) == HLO_TAKES_SHAPE) {
        results[0] =
            hlo_coded_of_extents(coder, operands[op->operands.count - 1].value, results[0].type);
    } else {
        apply_formula(&c);
        const formula_context unbounded = lift_bounds(&c);
        ask_rule(&unbounded);
    }
}
