#include "infer/elementwise/broadcast_rule.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/passes.h"

enum { MOST_OPERANDS = 3, MOST_SCALES = 1 << 20 };

/* The operand's shape, with a 1 for each dimension of the result that it lacks. */
static hlo_ssa *emit_aligned_shape(hlo_op *op, hlo_ssa *operand, int rank)
{
    hlo_module *module = hlo_op_module(op);
    const hlo_type *type = operand->type;
    if (!hlo_broadcast_mapping(op) || type->rank == rank)
        return hlo_emit(op, "shape.shape_of", HLO_VALUES(operand),
                        hlo_extents_type(module, type->rank));
    hlo_ssa *sizes[HLO_MAX_RANK], *one = hlo_emit_index(op, 1);
    for (int d = 0; d < rank; d++)
        sizes[d] = one;
    for (int d = 0; d < type->rank; d++)
        sizes[hlo_broadcast_target(op, type->rank, rank, d)] =
            hlo_emit(op, "tensor.dim", HLO_VALUES(operand, hlo_emit_index(op, d)), &hlo_index_type);
    return hlo_emit(op, "tensor.from_elements", (hlo_ssas){sizes, rank},
                    hlo_extents_type(module, rank));
}

static hlo_ssa *emit_result_shape(hlo_op *op, int rank)
{
    hlo_ssa *shapes[MOST_OPERANDS];
    for (int i = 0; i < op->operands.count; i++)
        shapes[i] = emit_aligned_shape(op, op->operands.items[i], rank);
    return hlo_emit(op, "shape.broadcast", (hlo_ssas){shapes, op->operands.count},
                    hlo_extents_type(hlo_op_module(op), rank));
}

/* Scales move with their dimension, and a single one is repeated if that is stretched. */
static void broadcast_scales(const hlo_op *op, int operand_rank, hlo_type *type)
{
    const hlo_quantization *from = type->quantization;
    if (!from || from->axis < 0)
        return;
    hlo_arena *arena = hlo_op_arena(op);
    hlo_quantization *to = hlo_arena_copy(arena, from, sizeof *from);
    to->axis = hlo_broadcast_target(op, operand_rank, type->rank, from->axis);
    type->quantization = to;
    const int64_t size = type->dims[to->axis];
    if (size == from->count)
        return;
    if (size < 1 || size > MOST_SCALES || from->count != 1)
        hlo_abandon_at(op, hlo_unsupported("an explicit broadcast along the quantisation dimension "
                                           "needs a static size from 1 to %d",
                                           MOST_SCALES));
    to->count = (int)size;
    to->scales = HLO_NEW(arena, double, size);
    to->zero_points = HLO_NEW(arena, int64_t, size);
    for (int i = 0; i < to->count; i++) {
        to->scales[i] = from->scales[0];
        to->zero_points[i] = from->zero_points[0];
    }
}

/* `shape` is NULL if all the operands are static. */
static void broadcast_operand(hlo_op *op, int index, const hlo_type *result, hlo_ssa *shape)
{
    hlo_ssa *operand = op->operands.items[index];
    hlo_type type = *operand->type;
    hlo_type_copy_shape(&type, result);
    broadcast_scales(op, operand->type->rank, &type);
    const bool is_static = hlo_type_is_static(operand->type) && hlo_type_is_static(&type);
    if (is_static && hlo_types_equal(&type, operand->type))
        return;
    const hlo_type *kept = hlo_type_keep(hlo_op_module(op), &type);
    hlo_ssa *stretched =
        is_static
            ? hlo_emit(op, "stablehlo.broadcast_in_dim", HLO_VALUES(operand), kept)
            : hlo_emit(op, "stablehlo.dynamic_broadcast_in_dim", HLO_VALUES(operand, shape), kept);
    int64_t mapping[HLO_MAX_RANK];
    for (int d = 0; d < operand->type->rank; d++)
        mapping[d] = hlo_broadcast_target(op, operand->type->rank, result->rank, d);
    hlo_set(hlo_op_arena(op), &stretched->op->attrs, "broadcast_dimensions",
            hlo_attr_integers(hlo_op_arena(op), mapping, operand->type->rank));
    hlo_op_set_operand(op, index, stretched);
}

static bool expand(hlo_op *op, const void *analysis)
{
    if (!op->broadcasts)
        return false;
    hlo_fact operands[MOST_OPERANDS];
    bool is_static = true;
    for (int i = 0; i < op->operands.count; i++) {
        operands[i] = (hlo_fact){
            .type = hlo_fact_of(hlo_facts_around(analysis, op), op->operands.items[i]).type};
        if (operands[i].type->rank == HLO_UNRANKED)
            hlo_abandon_at(op, hlo_unsupported("an explicit broadcast needs the rank of operand "
                                               "%d; give the arguments' types with --input-type",
                                               i));
        is_static &= hlo_type_is_static(operands[i].type);
        hlo_cast_operand(op, i, operands[i].type);
    }
    hlo_type *result = HLO_NEW(hlo_op_arena(op), hlo_type, 1);
    hloref_error *error = hlo_infer_from_facts(hlo_op_arena(op), op, operands, result);
    if (error)
        hlo_abandon_at(op, error);

    hlo_ssa *shape = is_static ? NULL : emit_result_shape(op, result->rank);
    for (int i = 0; i < op->operands.count; i++)
        broadcast_operand(op, i, result, shape);
    hlo_remove(&op->attrs, "broadcast_dimensions");
    hlo_op_set_name(op, hlo_arena_format(hlo_op_arena(op), "%s.%s",
                                         op->def->dialects & HLO_STABLEHLO ? "stablehlo" : "chlo",
                                         op->def->name));
    hlo_cast_result(op, 0, result);
    return true;
}

void hlo_expand_broadcasts(const hlo_usage *usage)
{
    hlo_edit_ops(usage->module, expand, hlo_analyze(usage));
}
