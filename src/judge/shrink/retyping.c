#include "judge/shrink/retyping.h"

#include "infer/infer.h"

static bool is_static_tensor(const hlo_type *type)
{
    return type->kind == HLO_TENSOR && hlo_type_is_static(type);
}

/* A reshape's rule derives no size, so the first that can takes up the change. */
static void fit_reshape(const hlo_type *operand, hlo_type *result)
{
    const int64_t count = hlo_type_count(operand);
    for (int d = 0; d < result->rank && hlo_type_count(result) != count; d++) {
        hlo_type others = *result;
        others.dims[d] = 1;
        const int64_t product = hlo_type_count(&others);
        if (product && count % product == 0)
            result->dims[d] = count / product;
    }
    if (hlo_type_count(result) != count)
        for (int d = 0; d < result->rank; d++)
            result->dims[d] = d ? 1 : count;
}

static void fit_declared_shape(hlo_op *op)
{
    if (op->operands.count != 1 || op->results.count != 1)
        return;
    const hlo_type *operand = hlo_operand_type(op, 0);
    hlo_type result = *hlo_result_type(op, 0);
    if (!is_static_tensor(operand) || !is_static_tensor(&result))
        return;
    if (hlo_role_of(op) == HLO_RESHAPES)
        fit_reshape(operand, &result);
    const hlo_integers mapping = hlo_get_integers(op->attrs, "broadcast_dimensions");
    for (int d = 0; hlo_role_of(op) == HLO_STRETCHES && d < mapping.count && d < operand->rank; d++)
        if (operand->dims[d] != 1 && mapping.items[d] >= 0 && mapping.items[d] < result.rank)
            result.dims[mapping.items[d]] = operand->dims[d];
    op->results.items[0]->type = hlo_type_keep(hlo_op_module(op), &result);
}

/* Returns whether the rule has passed. The declared sizes stay where it cannot tell. */
static bool infer_shapes(hlo_op *op, bool keeps_rank)
{
    hlo_arena *arena = hlo_op_arena(op);
    const int count = op->results.count;
    const hlo_type **operands = HLO_NEW(arena, const hlo_type *, op->operands.count + count);
    const hlo_type **declared = operands + op->operands.count;
    hlo_value **values = HLO_NEW(arena, hlo_value *, op->operands.count);
    hlo_type *open = HLO_NEW(arena, hlo_type, 2 * count), *inferred = open + count;
    for (int i = 0; i < op->operands.count; i++) {
        operands[i] = hlo_operand_type(op, i);
        values[i] = hlo_ssa_constant(op->operands.items[i]);
    }
    for (int i = 0; i < count; i++) {
        open[i] = *(declared[i] = hlo_result_type(op, i));
        for (int d = 0; is_static_tensor(declared[i]) && d < open[i].rank; d++)
            open[i].dims[d] = HLO_DYNAMIC;
        if (is_static_tensor(declared[i]) && !keeps_rank)
            open[i].rank = HLO_UNRANKED;
        op->results.items[i]->type = &open[i];
    }
    hloref_error *error = hlo_infer(op, operands, values, inferred);
    for (int i = 0; i < count; i++) {
        const bool is_open = !error && declared[i]->kind == HLO_TENSOR;
        for (int d = 0; is_open && keeps_rank && d < inferred[i].rank && d < declared[i]->rank; d++)
            if (inferred[i].dims[d] == HLO_DYNAMIC)
                inferred[i].dims[d] = declared[i]->dims[d];
        op->results.items[i]->type =
            is_open && is_static_tensor(&inferred[i]) ? &inferred[i] : declared[i];
    }
    const bool has_passed = !error;
    hloref_error_free(error);
    return has_passed;
}

static void cap_lists(hlo_op *op, int64_t most)
{
    hlo_arena *arena = hlo_op_arena(op);
    for (int a = 0; a < op->attrs.count; a++) {
        const hlo_attr *old = op->attrs.items[a].value;
        if (old->kind != HLO_ATTR_INTEGERS)
            continue;
        hlo_attr *capped = hlo_arena_copy(arena, old, sizeof *old);
        capped->integers =
            hlo_attr_integers(arena, old->integers.items, old->integers.count)->integers;
        for (int i = 0; i < old->integers.count; i++)
            if (old->integers.items[i] > most)
                capped->integers.items[i] = most;
        op->attrs.items[a].value = capped;
    }
}

static void infer_op(hlo_op *op, int64_t new_size)
{
    fit_declared_shape(op);
    if (infer_shapes(op, true) || (op->def->tile && infer_shapes(op, false)) ||
        new_size == HLO_DYNAMIC)
        return;
    const hlo_fields attrs = hlo_fields_copy(hlo_op_arena(op), op->attrs);
    cap_lists(op, new_size);
    if (!infer_shapes(op, true))
        op->attrs = attrs;
}

static void infer_region(const hlo_region *region, int64_t new_size)
{
    for (int b = 0; b < region->block_count; b++) {
        for (hlo_op *op = region->blocks[b]->first; op; op = op->next) {
            for (int r = 0; r < op->region_count; r++) {
                const hlo_ssas arguments = hlo_region_arguments(op->regions[r]);
                for (int i = 0; hlo_role_of(op) == HLO_LOOPS_WHILE && i < arguments.count; i++)
                    arguments.items[i]->type = hlo_operand_type(op, i);
                infer_region(op->regions[r], new_size);
            }
            if (op->def && op->results.count && !hlo_op_has(op, HLO_CONSTANT))
                infer_op(op, new_size);
        }
    }
}

void hlo_draft_infer_shapes(hlo_draft *draft, int64_t new_size)
{
    infer_region(&draft->function->body, new_size);
}
