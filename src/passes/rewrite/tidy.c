/* Clears up after a rewrite. */

#include "ir/roles.h"
#include "passes/rewrite/editing.h"

static hloref_error *count_operands(hlo_op *op, void *counts)
{
    for (int i = 0; i < op->operands.count; i++)
        ((int *)counts)[op->operands.items[i]->slot]++;
    return NULL;
}

hlo_use_counts hlo_count_uses(const hlo_function *function)
{
    const hlo_use_counts uses = {HLO_NEW(&function->module->arena, int, function->slot_count),
                                 function->slot_count};
    hlo_walk(&function->body, count_operands, uses.counts);
    return uses;
}

static bool is_cast(const hlo_op *op)
{
    return hlo_role_of(op) == HLO_CASTS && op->dialect == HLO_TENSOR_DIALECT;
}

static hlo_ssa *emit_valid_cast(hlo_op *next, hlo_ssa *value, const hlo_type *type)
{
    if (hlo_types_equal(value->type, type))
        return value;
    if (type->kind != HLO_TUPLE) {
        /* Only in code that never runs, or that fails. */
        if (!hlo_shapes_compatible(value->type, type)) {
            hlo_type unranked = *type;
            hlo_type_set_shape(&unranked, HLO_UNRANKED, NULL);
            value = hlo_emit_cast(next, value, hlo_type_keep(hlo_op_module(next), &unranked));
        }
        return hlo_emit_cast(next, value, type);
    }
    hlo_arena *arena = hlo_op_arena(next);
    hlo_ssas members = {0};
    for (int i = 0; i < type->members.count; i++) {
        hlo_ssa *member = hlo_emit(next, "stablehlo.get_tuple_element", HLO_VALUES(value),
                                   value->type->members.items[i]);
        hlo_set(arena, &member->op->attrs, "index", hlo_attr_integer(arena, i));
        HLO_APPEND(arena, members.items, members.count,
                   emit_valid_cast(next, member, type->members.items[i]));
    }
    return hlo_emit(next, "stablehlo.tuple", members, type);
}

/* The earliest value of the same type that casts lead from. */
static hlo_ssa *before_casts(hlo_ssa *value)
{
    enum { MOST_CASTS = 4 };
    hlo_ssa *found = value, *source = value;
    for (int i = 0; i < MOST_CASTS && is_cast(source->op); i++) {
        source = source->op->operands.items[0];
        if (hlo_types_equal(source->type, value->type))
            found = source;
    }
    return found;
}

static hloref_error *settle_casts(hlo_op *op, void *data)
{
    (void)data;
    for (int i = 0; i < op->operands.count; i++)
        hlo_op_set_operand(op, i, before_casts(op->operands.items[i]));
    if (!is_cast(op))
        return NULL;
    const hlo_type *type = hlo_result_type(op, 0);
    if (type->kind == HLO_TUPLE || !hlo_shapes_compatible(hlo_operand_type(op, 0), type))
        hlo_op_set_operand(op, 0, emit_valid_cast(op, op->operands.items[0], type));
    if (hlo_types_equal(hlo_operand_type(op, 0), type))
        hlo_op_remove(op);
    return NULL;
}

static bool has_become_unused(const hlo_op *op, hlo_use_counts before)
{
    bool was_wanted = false;
    for (int i = 0; i < op->results.count; i++) {
        const hlo_ssa *result = op->results.items[i];
        if (result->uses)
            return false;
        was_wanted |= result->slot >= before.slot_count || before.counts[result->slot];
    }
    return was_wanted;
}

static void remove_unused(const hlo_region *region, hlo_use_counts before)
{
    for (int b = region->block_count - 1; b >= 0; b--) {
        for (hlo_op *op = region->blocks[b]->last; op; op = op->previous) {
            if (has_become_unused(op, before) && hlo_is_pure(op))
                hlo_op_remove(op);
            else
                for (int r = 0; r < op->region_count; r++)
                    remove_unused(op->regions[r], before);
        }
    }
}

void hlo_tidy(hlo_function *function, hlo_use_counts before)
{
    hlo_walk(&function->body, settle_casts, NULL);
    remove_unused(&function->body, before);
}
