#include <string.h>

#include "ir/upgrade/old_forms.h"

static bool is_one_of(const hlo_op *op, const char *const names[])
{
    for (; *names; names++)
        if (strcmp(op->def->name, *names) == 0)
            return true;
    return false;
}

static hlo_op *insert_like(hlo_op *next, const hlo_op *origin, const char *name)
{
    const char *full =
        hlo_arena_format(hlo_op_arena(origin), "%s.%s", hlo_dialect_name(origin->dialect), name);
    return next ? hlo_op_insert_before(next, full)
                : hlo_op_append(origin->block, full, origin->place);
}

/* Gives `op` one result for each leaf of a tuple, and appends the op that packs them. */
static hlo_op *pack_results(hlo_op *op, const hlo_type *type)
{
    hlo_ssa **members = HLO_NEW(hlo_op_arena(op), hlo_ssa *, type->members.count);
    for (int i = 0; i < type->members.count; i++) {
        const hlo_type *member = type->members.items[i];
        members[i] =
            hlo_op_add_result(member->kind == HLO_TUPLE ? pack_results(op, member) : op, member);
    }
    hlo_op *tuple = insert_like(NULL, op, "tuple");
    for (int i = 0; i < type->members.count; i++)
        hlo_op_add_operand(tuple, members[i]);
    return tuple;
}

static void flatten_result(hlo_op *op)
{
    if (op->results.count != 1 || hlo_result_type(op, 0)->kind != HLO_TUPLE)
        return;
    const hlo_ssas whole = op->results;
    op->results = (hlo_ssas){0};
    hlo_op *tuple = pack_results(op, whole.items[0]->type);
    tuple->results = whole;
    whole.items[0]->op = tuple;
}

static void add_leaves(hlo_op *user, hlo_ssa *value)
{
    if (value->type->kind != HLO_TUPLE)
        hlo_op_add_operand(user, value);
    for (int i = 0; value->type->kind == HLO_TUPLE && i < value->type->members.count; i++) {
        hlo_op *member = insert_like(user, user, "get_tuple_element");
        hlo_op_add_operand(member, value);
        hlo_set(hlo_op_arena(user), &member->attrs, "index",
                hlo_attr_integer(hlo_op_arena(user), i));
        add_leaves(user, hlo_op_add_result(member, value->type->members.items[i]));
    }
}

static void flatten_operands(hlo_op *op)
{
    const hlo_ssas operands = op->operands;
    hlo_op_set_operands(op, (hlo_ssas){0});
    for (int i = 0; i < operands.count; i++)
        add_leaves(op, operands.items[i]);
}

/* Each branch took one operand as its argument. Today it uses that value directly. */
static void capture_branch_operands(hlo_op *op)
{
    if (!op->region_count || op->operands.count != 1 + op->region_count)
        return;
    for (int r = 0; r < op->region_count; r++) {
        const hlo_region *branch = op->regions[r];
        if (!branch->block_count || hlo_region_arguments(branch).count != 1 ||
            !hlo_types_equal(hlo_region_arguments(branch).items[0]->type,
                             hlo_operand_type(op, 1 + r)))
            return;
    }
    for (int r = 0; r < op->region_count; r++) {
        hlo_block *block = op->regions[r]->blocks[0];
        hlo_replace_uses(block->arguments.items[0], op->operands.items[1 + r]);
        hlo_block_remove_argument(block, 0);
    }
    hlo_op_set_operands(op, (hlo_ssas){op->operands.items, 1});
}

/* The body of a fusion may capture the operands instead of taking them as arguments. */
static void add_fusion_arguments(const hlo_op *op)
{
    if (op->region_count != 1 || !op->regions[0]->block_count ||
        hlo_region_arguments(op->regions[0]).count)
        return;
    for (int i = 0; i < op->operands.count; i++)
        hlo_block_add_argument(op->regions[0]->blocks[0], hlo_operand_type(op, i));
}

void hlo_modernize_hlo_form(hlo_op *op)
{
    static const char *const gave_tuples[] = {"sort",
                                              "reduce",
                                              "reduce_window",
                                              "batch_norm_training",
                                              "batch_norm_grad",
                                              "infeed",
                                              "recv",
                                              "rng_bit_generator",
                                              NULL};
    static const char *const took_tuples[] = {"outfeed", "send", NULL};
    static const char *const reductions[] = {"reduce", "reduce_window", NULL};
    static const char *const branches[] = {"if", "case", NULL};
    if (op->def->role == HLO_ENCLOSES)
        add_fusion_arguments(op);
    if (is_one_of(op, branches))
        capture_branch_operands(op);
    if (is_one_of(op, took_tuples))
        flatten_operands(op);
    if (is_one_of(op, reductions) && op->region_count == 1) {
        const hlo_op *exit = hlo_region_exit(op->regions[0]);
        if (exit && exit->dialect == op->dialect && exit->operands.count == 1)
            flatten_operands(exit->block->last);
    }
    if (is_one_of(op, gave_tuples) ||
        (op->target && (op->target->results > 1 || op->target->role == HLO_COMPUTES)))
        flatten_result(op);
}
