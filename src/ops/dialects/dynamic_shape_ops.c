/* The HLO ops that take a shape as an operand, or give one. */
#include "infer/dialects/dynamic_shape_rules.h"
#include "infer/elementwise/broadcast_rule.h"
#include "infer/system/quantized_rules.h"
#include "ops/dialects/dialect_rows.h"
#include "ops/movement/shape_change_ops.h"

static hloref_error *eval_get_dimension_size(hlo_step *step)
{
    const int64_t dimension = hlo_get_integer(step->op->attrs, "dimension", 0);
    return hlo_make_integer(step, HLO_I32, step->operands[0]->dims[dimension], &step->results[0]);
}

static hloref_error *eval_reshape_shape(hlo_step *step)
{
    hlo_type shape;
    HLO_TRY(hlo_read_shape(step->operands[1], &shape));
    HLO_TRY(hlo_complete_shape(&shape, hlo_scalar_integer(step->operands[0])));
    if (step->types[0]->kind == HLO_WITNESS)
        return hlo_eval_true_witness(step);
    return hlo_make_integers(step, step->types[0]->element, shape.dims, shape.rank,
                             &step->results[0]);
}

/* A size of a shape that is padded on the left with ones, to `rank`. */
static int64_t padded_size(const hlo_value *extents, int rank, int d)
{
    const int64_t own = d - rank + extents->count;
    return own < 0 ? 1 : hlo_load_integer(HLO_INDEX, hlo_tensor_element(extents, own));
}

static hloref_error *broadcast_operands(const hlo_step *step, hlo_type *out_shape, bool *out_fits)
{
    *out_shape = hlo_tensor_type(HLO_INDEX, 0, NULL);
    *out_fits = true;
    for (int i = 0; i < step->op->operands.count; i++) {
        hlo_type shape;
        int64_t count;
        HLO_TRY(hlo_read_shape(step->operands[i], &shape));
        HLO_TRY(hlo_count_elements(shape.rank, shape.dims, &count));
        *out_fits &= hlo_broadcast_into(out_shape, &shape);
    }
    return NULL;
}

static hloref_error *eval_minimum_broadcast_shapes(hlo_step *step)
{
    const int count = step->op->operands.count;
    hlo_type full;
    bool fits;
    HLO_TRY(broadcast_operands(step, &full, &fits));
    if (!fits)
        return hlo_eval_identity(step);

    /* A run of dimensions merges if the same shapes stretch along all of it. */
    bool starts_run[HLO_MAX_RANK] = {false};
    for (int d = 0, previous = -1; d < full.rank; d++) {
        if (full.dims[d] == 1)
            continue;
        for (int i = 0; i < count; i++)
            starts_run[d] |=
                previous < 0 || (padded_size(step->operands[i], full.rank, d) == 1) !=
                                    (padded_size(step->operands[i], full.rank, previous) == 1);
        previous = d;
    }
    for (int i = 0; i < count; i++) {
        int64_t dims[HLO_MAX_RANK];
        int rank = 0;
        for (int d = 0; d < full.rank; d++) {
            const int64_t size = padded_size(step->operands[i], full.rank, d);
            if (starts_run[d] && (rank || size != 1))
                dims[rank++] = size;
            else if (rank)
                dims[rank - 1] *= size;
        }
        HLO_TRY(hlo_make_integers(step, HLO_INDEX, dims, rank, &step->results[i]));
    }
    return NULL;
}

static hloref_error *eval_cluster(hlo_step *step)
{
    return hlo_run_region(step, 0, step->operands, step->results);
}

#define REARRANGES(op_dialects, op_name, more_traits)               \
    HLO_OP(op_name, op_dialects, 2, 1),                             \
        .traits = HLO_READS_VALUES | HLO_QUANTIZED | (more_traits), \
        .steering = HLO_OPERANDS_FROM(1)

const hlo_op_def hlo_dynamic_shape_ops[] = {
    {REARRANGES(HLO_CORE, "dynamic_reshape", HLO_TAKES_SHAPE), .role = HLO_RESHAPES,
     .static_form = "reshape", .check_quantization = hlo_check_quantized_reshape,
     .syntax = "%* attrs :function", .infer = hlo_infer_dynamic_reshape, .eval = hlo_eval_reshape,
     .summary = "The same elements in the shape that an operand gives"},
    {REARRANGES(HLO_CHLO, "dynamic_reshape", 0), .role = HLO_RESHAPES, .static_form = "reshape",
     .check_quantization = hlo_check_quantized_reshape, .infer = hlo_infer_open_reshape,
     .size = hlo_open_reshape_size, .eval = hlo_eval_reshape,
     .summary = "The same, where one size may be -1"},
    {REARRANGES(HLO_CORE, "dynamic_broadcast_in_dim", HLO_TAKES_SHAPE), .role = HLO_STRETCHES,
     .static_form = "broadcast_in_dim", .check_quantization = hlo_check_quantized_broadcast,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("broadcast_dimensions", HLO_ATTR_INTEGERS),
                         HLO_OPTIONAL("known_expanding_dimensions", HLO_ATTR_INTEGERS),
                         HLO_OPTIONAL("known_nonexpanding_dimensions", HLO_ATTR_INTEGERS)),
     .syntax = "% , % , dims = $broadcast_dimensions attrs :function",
     .infer = hlo_infer_dynamic_broadcast_in_dim, .eval = hlo_eval_broadcast_in_dim,
     .summary = "broadcast_in_dim to the shape that an operand gives"},
    {HLO_OP("dynamic_iota", HLO_CORE, 1, 1), .role = HLO_GENERATES, .static_form = "iota",
     .traits = HLO_READS_VALUES | HLO_TAKES_SHAPE, .types = HLO_NUMBER,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("iota_dimension", HLO_ATTR_INTEGER)),
     .syntax = "% , dim = $iota_dimension attrs :function", .infer = hlo_infer_dynamic_iota,
     .eval = hlo_eval_iota, .summary = "iota in the shape that the operand gives"},
    {HLO_OP("get_dimension_size", HLO_CORE, 1, 1), .role = HLO_READS_SIZE,
     .traits = HLO_QUANTIZED | HLO_READS_SHAPE_ONLY | HLO_PER_AXIS,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("dimension", HLO_ATTR_INTEGER)),
     .syntax = "% , dim = $dimension attrs :function", .infer = hlo_infer_get_dimension_size,
     .eval = eval_get_dimension_size, .summary = "The size of one dimension"},
    {HLO_ROW(HLO_CORE, "compute_reshape_shape", 2, 1, 0), .role = HLO_COMPUTES,
     .syntax = "%* attrs :function", .infer = hlo_infer_compute_reshape_shape,
     .eval = eval_reshape_shape,
     .summary = "A shape with its -1 replaced, from the number of elements"},
    {HLO_ROW(HLO_CORE, "cstr_reshapable", 2, 1, HLO_SIDE_EFFECT), .role = HLO_CONSTRAINS,
     .syntax = "%* @", .hook = &hlo_gives_witness_syntax, .infer = hlo_infer_cstr_reshapable,
     .eval = eval_reshape_shape, .summary = "Requires that so many elements fit the shape"},
    {HLO_ROW(HLO_CHLO | HLO_MHLO, "minimum_broadcast_shapes", HLO_AT_LEAST(2), HLO_AT_LEAST(0), 0),
     .syntax = "%* attrs :arrow", .role = HLO_COMPUTES, .infer = hlo_infer_minimum_broadcast_shapes,
     .eval = eval_minimum_broadcast_shapes,
     .summary = "The shapes of least rank that broadcast in the same way"},
    {HLO_ROW(HLO_CHLO, "rank_specialization_cluster", HLO_AT_LEAST(0), HLO_AT_LEAST(0),
             HLO_RIGID_TYPES | HLO_CONTROL_FLOW),
     .regions = 1, .role = HLO_RUNS_ONCE, .infer = hlo_infer_rank_specialization_cluster,
     .eval = eval_cluster, .summary = "Runs its region on its operands"},
    {HLO_YIELD(HLO_CHLO, "rank_specialization_cluster_yield", HLO_AT_LEAST(0)),
     .summary = "Ends a cluster"},
    {0},
};
