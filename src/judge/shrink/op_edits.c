/* Edits that drop ops, operands and results. */
#include "ir/clone.h"
#include "judge/shrink/edits.h"
#include "judge/shrink/retyping.h"

enum { MOST_KEPT_DEPTH = 2, MOST_OPERANDS = 8 };

static bool is_top_level(const hlo_draft *draft, const hlo_op *op)
{
    return op && op->block == draft->block && !hlo_op_has(op, HLO_CONSTANT);
}

hlo_edit_outcome hlo_return_every_value(hlo_draft *draft, int step)
{
    if (step || draft->symptom->outcome != HLOREF_BACKEND_RAN)
        return HLO_EDIT_ENDED;
    hlo_op_set_operands(draft->exit, (hlo_ssas){0});
    for (const hlo_op *op = draft->block->first; op; op = op->next)
        for (int i = 0; i < op->results.count; i++)
            if (hlo_is_exposable(op->results.items[i]))
                hlo_op_add_operand(draft->exit, op->results.items[i]);
    return HLO_EDIT_MADE;
}

hlo_edit_outcome hlo_keep_wrong_result(hlo_draft *draft, int step)
{
    const hlo_ssas results = draft->exit->operands;
    if (step || draft->symptom->outcome != HLOREF_BACKEND_RAN || results.count < 2 ||
        results.count != draft->from->result_count)
        return HLO_EDIT_ENDED;
    hlo_op_set_operands(draft->exit, (hlo_ssas){results.items + draft->symptom->result, 1});
    return HLO_EDIT_MADE;
}

static void cut_at_depth(hlo_draft *draft, hlo_ssa *value, int depth)
{
    if (!is_top_level(draft, value->op))
        return;
    if (!depth) {
        if (hlo_draft_value(draft, value))
            hlo_draft_make_argument(draft, value);
        return;
    }
    const hlo_ssas inputs = hlo_op_inputs(draft->arena, value->op);
    for (int i = 0; i < inputs.count; i++)
        cut_at_depth(draft, inputs.items[i], depth - 1);
}

hlo_edit_outcome hlo_keep_last_ops(hlo_draft *draft, int step)
{
    if (step >= MOST_KEPT_DEPTH || draft->exit->operands.count != 1)
        return HLO_EDIT_ENDED;
    cut_at_depth(draft, draft->exit->operands.items[0], step + 1);
    return HLO_EDIT_MADE;
}

typedef struct {
    int first, end;
} chunk;

/* The halves of `count` items, then their quarters, and so on down to single ones. */
static bool find_chunk(int count, int step, chunk *out_chunk)
{
    for (int length = (count + 1) / 2; length; length = length > 1 ? (length + 1) / 2 : 0) {
        const int chunks = (count + length - 1) / length;
        if (step < chunks) {
            const int end = count - step * length;
            *out_chunk = (chunk){end > length ? end - length : 0, end};
            return true;
        }
        step -= chunks;
    }
    return false;
}

static void drop_operands(hlo_op *op, chunk dropped)
{
    hlo_ssas kept = {0};
    for (int i = 0; i < op->operands.count; i++)
        if (i < dropped.first || i >= dropped.end)
            HLO_APPEND(hlo_op_arena(op), kept.items, kept.count, op->operands.items[i]);
    hlo_op_set_operands(op, kept);
}

hlo_edit_outcome hlo_drop_results(hlo_draft *draft, int step)
{
    chunk dropped;
    if (draft->exit->operands.count < 2 || !find_chunk(draft->exit->operands.count, step, &dropped))
        return HLO_EDIT_ENDED;
    drop_operands(draft->exit, dropped);
    return HLO_EDIT_MADE;
}

/* The op stays if a later one needs a value that cannot be an argument. */
static void drop_op(hlo_draft *draft, hlo_op *op, hlo_value_map *used)
{
    for (int i = draft->exit->operands.count - 1; i >= 0; i--)
        if (draft->exit->operands.items[i]->op == op)
            drop_operands(draft->exit, (chunk){i, i + 1});
    for (int i = 0; i < op->results.count; i++)
        if (op->results.items[i]->uses && !hlo_draft_value(draft, op->results.items[i]))
            return;
    for (int i = 0; i < op->results.count; i++)
        hlo_draft_make_argument(draft, op->results.items[i]);
    const hlo_ssas inputs = hlo_op_inputs(draft->arena, op);
    for (int i = 0; i < inputs.count; i++)
        hlo_map_value(used, draft->arena, inputs.items[i], inputs.items[i]);
    hlo_op_remove(op);
}

static void return_orphans(hlo_draft *draft, hlo_ssas values, const hlo_value_map *used)
{
    for (int i = 0; i < values.count; i++)
        if (!values.items[i]->uses && hlo_mapped_value(used, values.items[i]) &&
            hlo_is_exposable(values.items[i]))
            hlo_op_add_operand(draft->exit, values.items[i]);
}

hlo_edit_outcome hlo_drop_ops(hlo_draft *draft, int step)
{
    hlo_op_list ops = {0};
    for (hlo_op *op = draft->block->first; op != draft->exit; op = op->next)
        if (is_top_level(draft, op))
            HLO_APPEND(draft->arena, ops.items, ops.count, op);
    chunk dropped;
    if (!find_chunk(ops.count, step, &dropped))
        return HLO_EDIT_ENDED;
    hlo_value_map used = {0};
    for (int i = dropped.end - 1; i >= dropped.first; i--)
        drop_op(draft, ops.items[i], &used);
    for (int i = 0; i < dropped.first; i++)
        return_orphans(draft, ops.items[i]->results, &used);
    /* A backend may fail on a type alone. */
    if (!draft->exit->operands.count)
        return_orphans(draft, draft->block->arguments, &used);
    return HLO_EDIT_MADE;
}

hlo_edit_outcome hlo_bypass_op(hlo_draft *draft, int step)
{
    if (step >= draft->ops.count * MOST_OPERANDS)
        return HLO_EDIT_ENDED;
    const hlo_op *op = draft->ops.items[draft->ops.count - 1 - step / MOST_OPERANDS];
    const int index = step % MOST_OPERANDS;
    /* A body that is not commutative would leave the result of a reduction to the backend. */
    const hlo_role around = hlo_role_of(op->block->region->op);
    if (index >= op->operands.count || !op->results.count || around == HLO_REDUCES ||
        around == HLO_REDUCES_WINDOWS)
        return HLO_EDIT_PASSED;
    hlo_ssa *result = op->results.items[index < op->results.count ? index : 0];
    hlo_ssa *operand = op->operands.items[index];
    /* Where only the shape differs, the users' shapes follow. */
    const bool fits = hlo_types_equal(result->type, operand->type) ||
                      (op->block == draft->block && result->type->kind == HLO_TENSOR &&
                       hlo_elements_equal(result->type, operand->type));
    if (!result->uses || !fits || (!result->uses->next && result->uses->op == draft->exit))
        return HLO_EDIT_PASSED;
    hlo_replace_uses(result, operand);
    hlo_draft_infer_shapes(draft, HLO_DYNAMIC);
    return HLO_EDIT_MADE;
}

hlo_edit_outcome hlo_op_to_constant(hlo_draft *draft, int step)
{
    if (step >= draft->ops.count)
        return HLO_EDIT_ENDED;
    const hlo_op *op = draft->ops.items[draft->ops.count - 1 - step];
    if (op->results.count != 1 || hlo_op_has(op, HLO_CONSTANT))
        return HLO_EDIT_PASSED;
    hlo_ssa *result = op->results.items[0];
    const hlo_type *type = result->type;
    if (type->kind != HLO_TENSOR || type->quantization || !hlo_type_is_static(type) ||
        !result->uses || (!result->uses->next && result->uses->op == draft->exit))
        return HLO_EDIT_PASSED;
    /* Within a loop or a branch, an op has no one value. */
    const hlo_value *data = hlo_draft_value(draft, result);
    if (!data && (op->block == draft->block || !hlo_is_control(op->block->region->op)))
        return HLO_EDIT_PASSED;
    hlo_draft_make_constant(
        draft, result,
        data ? data
             : hlo_tensor_constant(draft->arena, type->element, type->rank, type->dims, true));
    return HLO_EDIT_MADE;
}

hlo_edit_outcome hlo_constant_to_argument(hlo_draft *draft, int step)
{
    if (step >= draft->ops.count)
        return HLO_EDIT_ENDED;
    const hlo_op *op = draft->ops.items[step];
    if (op->block != draft->block || !hlo_op_has(op, HLO_CONSTANT))
        return HLO_EDIT_PASSED;
    hlo_ssa *constant = op->results.items[0];
    if (constant->type->kind != HLO_TENSOR || constant->type->element == HLO_INDEX ||
        !hlo_ssa_constant(constant))
        return HLO_EDIT_PASSED;
    /* A fold whose initial value is an argument is rare, and harder to read. */
    for (const hlo_use *use = constant->uses; use; use = use->next)
        if (hlo_combiner(use->op) && !constant->type->rank)
            return HLO_EDIT_PASSED;
    hlo_draft_make_argument(draft, constant);
    return HLO_EDIT_MADE;
}

hlo_edit_outcome hlo_drop_operand(hlo_draft *draft, int step)
{
    if (step >= draft->ops.count * MOST_OPERANDS)
        return HLO_EDIT_ENDED;
    hlo_op *op = draft->ops.items[step / MOST_OPERANDS];
    const int index = step % MOST_OPERANDS;
    if (!op->def || op->region_count || index >= op->operands.count ||
        !hlo_count_fits(op->operands.count - 1, op->def->operands))
        return HLO_EDIT_PASSED;
    drop_operands(op, (chunk){index, index + 1});
    hlo_draft_infer_shapes(draft, HLO_DYNAMIC);
    return HLO_EDIT_MADE;
}
