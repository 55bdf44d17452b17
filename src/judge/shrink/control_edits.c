/* Edits of calls, branches and loops. */
#include <string.h>

#include "infer/control/call_rules.h"
#include "ir/clone.h"
#include "ir/emit.h"
#include "judge/shrink/edits.h"

enum { MOST_WAYS = 4, MOST_CARRIED = 32 };

/* Copies the ops of `region` in front of `op`, and returns what the region gives. */
static hlo_ssas splice(hlo_draft *draft, hlo_op *op, const hlo_region *region, hlo_ssas arguments)
{
    hlo_value_map copies = {0};
    const hlo_block *block = region->blocks[0];
    const hlo_ssas captured = region->op ? hlo_op_inputs(draft->arena, op) : (hlo_ssas){0};
    for (int i = 0; i < captured.count; i++)
        hlo_map_value(&copies, draft->arena, captured.items[i], captured.items[i]);
    for (int i = 0; i < arguments.count; i++)
        hlo_map_value(&copies, draft->arena, block->arguments.items[i], arguments.items[i]);
    for (const hlo_op *inner = block->first; inner != block->last; inner = inner->next)
        hlo_clone_op(&copies, inner, op->block, op);
    hlo_ssas results = {0};
    for (int i = 0; i < block->last->operands.count; i++)
        HLO_APPEND(draft->arena, results.items, results.count,
                   hlo_mapped_value(&copies, block->last->operands.items[i]));
    return results;
}

static const hlo_region *region_to_inline(const hlo_op *op, int way)
{
    if (hlo_role_of(op) == HLO_CALLS)
        return way ? NULL : &hlo_callee(op)->body;
    if (hlo_role_of(op) == HLO_LOOPS_WHILE)
        return way < 2 ? op->regions[1] : NULL;
    return hlo_runs_one_region_once(op) && way < op->region_count ? op->regions[way] : NULL;
}

static hloref_error *refuse_call_of(hlo_op *op, void *callee)
{
    return hlo_callee(op) == callee ? hlo_unsupported("the function calls itself") : NULL;
}

static bool maps_elements(const hlo_op *op)
{
    return hlo_role_of(op) == HLO_MAPS && hlo_type_count(hlo_result_type(op, 0)) > 0 &&
           op->regions[0]->block_count == 1;
}

static void set_list(hlo_ssa *result, const char *name, int count, int64_t value)
{
    int64_t items[HLO_MAX_RANK];
    for (int i = 0; i < count; i++)
        items[i] = value;
    hlo_arena *arena = hlo_op_arena(result->op);
    hlo_set(arena, &result->op->attrs, name, hlo_attr_integers(arena, items, count));
}

static hlo_ssa *emit_first_element(hlo_op *next, hlo_ssa *tensor, const hlo_type *scalar)
{
    hlo_type corner = *tensor->type;
    for (int d = 0; d < corner.rank; d++)
        corner.dims[d] = 1;
    hlo_ssa *slice = hlo_emit(next, "stablehlo.slice", HLO_VALUES(tensor),
                              hlo_type_keep(hlo_op_module(next), &corner));
    set_list(slice, "start_indices", corner.rank, 0);
    set_list(slice, "limit_indices", corner.rank, 1);
    set_list(slice, "strides", corner.rank, 1);
    return hlo_emit(next, "stablehlo.reshape", HLO_VALUES(slice), scalar);
}

/* The body's result for the first element stands for all. */
static void inline_map(hlo_draft *draft, hlo_op *op)
{
    const hlo_ssas arguments = hlo_region_arguments(op->regions[0]);
    hlo_ssas scalars = {0};
    for (int i = 0; i < arguments.count; i++)
        HLO_APPEND(draft->arena, scalars.items, scalars.count,
                   emit_first_element(op, op->operands.items[i], arguments.items[i]->type));
    hlo_ssa *all = hlo_emit(op, "stablehlo.broadcast_in_dim",
                            splice(draft, op, op->regions[0], scalars), hlo_result_type(op, 0));
    set_list(all, "broadcast_dimensions", 0, 0);
    hlo_replace_uses(op->results.items[0], all);
    hlo_op_remove(op);
}

hlo_edit_outcome hlo_inline_op(hlo_draft *draft, int step)
{
    if (step >= draft->ops.count * MOST_WAYS)
        return HLO_EDIT_ENDED;
    hlo_op *op = draft->ops.items[step / MOST_WAYS];
    const int way = step % MOST_WAYS;
    if (!way && maps_elements(op)) {
        inline_map(draft, op);
        return HLO_EDIT_MADE;
    }
    const hlo_region *region = region_to_inline(op, way);
    const bool is_branch = hlo_runs_one_region_once(op);
    hlo_ssas values = is_branch ? (hlo_ssas){0} : op->operands;
    if (!region || region->block_count != 1 || hlo_region_arguments(region).count != values.count)
        return HLO_EDIT_PASSED;
    hloref_error *recursion =
        region->op ? NULL : hlo_walk(region, refuse_call_of, region->function);
    if (recursion)
        hlo_arena_abandon(draft->arena, recursion);
    for (int turn = 0; turn <= (is_branch ? 0 : way); turn++)
        values = splice(draft, op, region, values);
    for (int i = 0; i < values.count; i++) {
        /* A backend can fail on an op whose value nothing needs. */
        if (!op->results.items[i]->uses && op->block == draft->block &&
            draft->symptom->outcome != HLOREF_BACKEND_RAN && hlo_is_exposable(values.items[i]))
            hlo_op_add_operand(draft->exit, values.items[i]);
        hlo_replace_uses(op->results.items[i], values.items[i]);
    }
    hlo_op_remove(op);
    return HLO_EDIT_MADE;
}

static void drop_item(hlo_ssas *list, int index)
{
    memmove(&list->items[index], &list->items[index + 1],
            (size_t)(--list->count - index) * sizeof(hlo_ssa *));
}

static void drop_operand(hlo_op *op, int index)
{
    hlo_ssas kept = op->operands;
    kept.items =
        hlo_arena_copy(hlo_op_arena(op), kept.items, (size_t)kept.count * sizeof(hlo_ssa *));
    drop_item(&kept, index);
    hlo_op_set_operands(op, kept);
}

/* The value stays as it was before the first turn. */
static void stop_carrying(hlo_op *loop, int index)
{
    hlo_ssa *initial = loop->operands.items[index];
    for (int r = 0; r < loop->region_count; r++) {
        hlo_block *block = loop->regions[r]->blocks[0];
        hlo_replace_uses(block->arguments.items[index], initial);
        hlo_block_remove_argument(block, index);
    }
    hlo_replace_uses(loop->results.items[index], initial);
    drop_operand(loop, index);
    drop_operand(loop->regions[1]->blocks[0]->last, index);
}

hlo_edit_outcome hlo_drop_carried_value(hlo_draft *draft, int step)
{
    if (step >= draft->ops.count * MOST_CARRIED)
        return HLO_EDIT_ENDED;
    hlo_op *op = draft->ops.items[step / MOST_CARRIED];
    const int index = op->results.count - 1 - step % MOST_CARRIED;
    if (index < 0 || op->results.count < 2)
        return HLO_EDIT_PASSED;
    for (int r = 0; r < op->region_count; r++)
        if (op->regions[r]->block_count != 1)
            return HLO_EDIT_PASSED;
    if (hlo_role_of(op) == HLO_LOOPS_WHILE) {
        stop_carrying(op, index);
    } else if (hlo_runs_one_region_once(op) && !op->results.items[index]->uses) {
        for (int r = 0; r < op->region_count; r++)
            drop_operand(op->regions[r]->blocks[0]->last, index);
    } else {
        return HLO_EDIT_PASSED;
    }
    drop_item(&op->results, index);
    return HLO_EDIT_MADE;
}
