/* An op's rule runs on operands whose cut dimensions are symbols. A dimension of a result that
 * copies one of those is cut in the same way. */
#include "passes/propagation.h"

#include "infer/control/call_rules.h"
#include "ir/roles.h"
#include "passes/facts.h"

/* Calls may multiply the ops without bound. Results that are not reached by then stay whole. */
enum { MOST_VISITS = 1 << 17, MOST_CALL_DEPTH = 64 };

typedef struct {
    hlo_arena *arena;
    int visits, depth;
} propagator;

typedef const hlo_sharding **by_slot;

static bool is_cut(const hlo_sharding *sharding, const hlo_type *type)
{
    return sharding && sharding->cut_count && type->kind == HLO_TENSOR &&
           type->rank == sharding->rank;
}

static void inherit_cuts(hlo_arena *arena, hlo_sharding *to, int dimension,
                         const hlo_sharding *from, int from_dimension)
{
    if (to->cut_count && to->mesh.size != from->mesh.size)
        return;
    for (int i = 0; i < from->cut_count; i++)
        for (int j = 0; from->cuts[i].dimension == from_dimension && j < to->cut_count; j++)
            if (hlo_mesh_axes_overlap(from->cuts[i].axis, to->cuts[j].axis))
                return;
    to->mesh = from->mesh;
    for (int i = 0; i < from->cut_count; i++)
        if (from->cuts[i].dimension == from_dimension)
            HLO_APPEND(arena, to->cuts, to->cut_count,
                       (hlo_cut_axis){from->cuts[i].axis, dimension});
}

/* Where the rule does not tell, as for a broadcast or a reshape, a dimension stays what it was. */
static void follow_position(const propagator *self, const hlo_op *op, const hlo_sharding *from,
                            hlo_sharding *to)
{
    const hlo_type *operand = hlo_operand_type(op, 0), *result = hlo_result_type(op, 0);
    const hlo_integers mapping = hlo_get_integers(op->attrs, "broadcast_dimensions");
    for (int d = 0; d < operand->rank; d++) {
        const int place = d < mapping.count ? (int)mapping.items[d] : d;
        if (place >= result->rank || result->dims[place] != operand->dims[d])
            return;
        inherit_cuts(self->arena, to, place, from, d);
    }
}

/* Gives NULL if the rule cannot do without the sizes. */
static const hlo_type *infer_on_symbols(const propagator *self, const hlo_op *op, by_slot known)
{
    hlo_op open = *op;
    open.results.items = HLO_NEW(self->arena, hlo_ssa *, op->results.count);
    hlo_type *types = HLO_NEW(self->arena, hlo_type, 2 * op->results.count + op->operands.count);
    for (int r = 0; r < op->results.count; r++, types++) {
        *types = *hlo_result_type(op, r);
        for (int d = 0; d < types->rank; d++)
            types->dims[d] = HLO_DYNAMIC;
        open.results.items[r] =
            hlo_arena_copy(self->arena, &(hlo_ssa){.type = types}, sizeof(hlo_ssa));
    }
    hlo_fact *operands = hlo_written_facts(self->arena, op->operands);
    for (int i = 0; i < op->operands.count; i++, types++) {
        const hlo_sharding *sharding = known[op->operands.items[i]->slot];
        const bool has_cuts = is_cut(sharding, operands[i].type);
        *types = *operands[i].type;
        for (int d = 0; d < types->rank; d++) {
            types->dims[d] = HLO_DYNAMIC;
            if (has_cuts && hlo_sharding_parts(sharding, d) > 1)
                hlo_type_set_symbol(types, d, (int64_t)i * HLO_MAX_RANK + d);
        }
        operands[i] = (hlo_fact){.type = types};
    }
    hloref_error *error = hlo_infer_from_facts(self->arena, &open, operands, types);
    const bool is_valid = !error;
    hloref_error_free(error);
    return is_valid ? types : NULL;
}

static void follow_rule(const propagator *self, const hlo_op *op, by_slot known)
{
    const hlo_type *results = infer_on_symbols(self, op, known);
    for (int r = 0; r < op->results.count; r++) {
        hlo_sharding *sharding = HLO_NEW(self->arena, hlo_sharding, 1);
        sharding->rank = hlo_result_type(op, r)->rank;
        for (int d = 0; results && d < results[r].rank; d++) {
            const int64_t symbol = hlo_type_symbol(&results[r], d);
            if (symbol >= 0)
                inherit_cuts(self->arena, sharding, d,
                             known[op->operands.items[symbol / HLO_MAX_RANK]->slot],
                             (int)(symbol % HLO_MAX_RANK));
        }
        const hlo_sharding *first = known[op->operands.items[0]->slot];
        if (!r && !sharding->cut_count && hlo_role_moves_elements(hlo_role_of(op)) &&
            is_cut(first, hlo_operand_type(op, 0)))
            follow_position(self, op, first, sharding);
        known[op->results.items[r]->slot] = sharding;
    }
}

static by_slot gather(const propagator *self, hlo_ssas values, by_slot known)
{
    by_slot list = HLO_NEW(self->arena, const hlo_sharding *, values.count);
    for (int i = 0; i < values.count; i++)
        list[i] = known[values.items[i]->slot];
    return list;
}

static by_slot follow_function(propagator *self, const hlo_function *function,
                               const hlo_sharding *const arguments[]);

static const hlo_attr *stated_shardings(const hlo_op *op)
{
    static const char *const names[] = {"sdy.sharding", "out_shardings", "out_sharding",
                                        "sharding"};
    const size_t count = op->dialect == HLO_SDY ? sizeof names / sizeof *names : 1;
    for (size_t i = 0; i < count; i++)
        if (hlo_get(op->attrs, names[i]))
            return hlo_get(op->attrs, names[i]);
    return NULL;
}

static void follow_op(propagator *self, const hlo_op *op, by_slot known)
{
    const hlo_shardings stated =
        hlo_read_shardings(self->arena, hlo_op_module(op), stated_shardings(op));
    bool has_cut_operand = false;
    for (int i = 0; i < op->operands.count; i++)
        has_cut_operand |= is_cut(known[op->operands.items[i]->slot], hlo_operand_type(op, i));
    by_slot passed = NULL;
    if (hlo_callee(op))
        passed = follow_function(self, hlo_callee(op), gather(self, op->operands, known));
    else if (hlo_role_of(op) == HLO_LOOPS_WHILE)
        passed = gather(self, op->operands, known);
    else if (has_cut_operand && op->def && !hlo_is_control(op) && !stated.count)
        follow_rule(self, op, known);
    for (int r = 0; r < op->results.count; r++)
        if (r < stated.count || passed)
            known[op->results.items[r]->slot] = r < stated.count ? &stated.items[r] : passed[r];
}

static by_slot follow_function(propagator *self, const hlo_function *function,
                               const hlo_sharding *const arguments[])
{
    if (function->body.block_count != 1 || self->depth == MOST_CALL_DEPTH ||
        (self->visits += function->slot_count + 1) > MOST_VISITS)
        return HLO_NEW(self->arena, const hlo_sharding *, function->results.count);
    const hlo_block *block = function->body.blocks[0];
    by_slot known = HLO_NEW(self->arena, const hlo_sharding *, function->slot_count);
    for (int i = 0; i < block->arguments.count; i++)
        known[block->arguments.items[i]->slot] = arguments[i];
    self->depth++;
    for (const hlo_op *op = block->first; op->next; op = op->next)
        follow_op(self, op, known);
    self->depth--;
    return gather(self, block->last->operands, known);
}

const hlo_sharding **hlo_propagate_shardings(hlo_arena *arena, const hlo_function *function,
                                             const hlo_sharding *const arguments[])
{
    return follow_function(&(propagator){.arena = arena}, function, arguments);
}
