/* Most sizes are copies of an operand's, which the op's rule can be asked about. Only the ops that
 * do arithmetic on sizes have a formula here. */
#include "passes/rewrite/shape_formulas.h"

#include <string.h>

#include "infer/elementwise/broadcast_rule.h"
#include "ir/roles.h"
#include "passes/rewrite/analysis.h"
#include "passes/rewrite/editing.h"

typedef struct {
    hlo_shape_coder *coder;
    const hlo_op *op;
    const hlo_coded *operands;
    const hlo_fact *facts;
    hlo_coded *results;
} formula_context;

static hlo_ssa *code_formula(const formula_context *c, hlo_size *size)
{
    if (!size || size->code)
        return size ? size->code : NULL;
    const hlo_coded *operand = &c->operands[size->operand];
    switch (size->kind) {
    case HLO_SIZE_CONSTANT:
        return hlo_code_constant(c->coder, size->constant);
    case HLO_SIZE_DIMENSION:
        return hlo_code_size(c->coder, operand, size->position[0]);
    case HLO_SIZE_ELEMENT:
        return size->code =
                   operand->type->kind == HLO_SCALAR
                       ? operand->value
                       : hlo_code_element(c->coder, operand->value,
                                          (hlo_integers){size->position, operand->type->rank});
    default: {
        hlo_ssa *lhs = code_formula(c, size->lhs), *rhs = code_formula(c, size->rhs);
        return size->code = hlo_code_arithmetic(c->coder, size->kind, lhs, rhs);
    }
    }
}

static bool are_operands_ranked(const formula_context *c)
{
    for (int i = 0; i < c->op->operands.count; i++)
        if (c->operands[i].type->rank == HLO_UNRANKED)
            return false;
    return true;
}

static void apply_formula(const formula_context *c)
{
    hlo_arena *arena = hlo_op_arena(c->op);
    const hlo_op_def *row = hlo_row_of(c->op);
    if (!row->size || !are_operands_ranked(c))
        return;
    const hlo_type **types = HLO_NEW(arena, const hlo_type *, c->op->operands.count);
    for (int i = 0; i < c->op->operands.count; i++)
        types[i] = c->operands[i].type;
    for (int r = 0; r < c->op->results.count; r++)
        for (int d = 0; d < c->results[r].type->rank; d++)
            if (c->results[r].type->dims[d] == HLO_DYNAMIC)
                c->results[r].sizes[d] =
                    code_formula(c, row->size(&(hlo_sizing){arena, c->op, types}, d));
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
        sizes[d] = hlo_code_constant(c->coder, 1);
    for (int d = 0; d < operand->type->rank; d++)
        sizes[hlo_broadcast_target(c->op, operand->type->rank, rank, d)] =
            hlo_code_size(c->coder, operand, d);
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
    } else if (op->def->tile || hlo_role_of(op) == HLO_FILLS_LIKE || hlo_role_of(op) == HLO_CASTS) {
        copy_operand_shape(&c);
    } else if (hlo_op_has(op, HLO_TAKES_SHAPE)) {
        results[0] =
            hlo_coded_of_extents(coder, operands[op->operands.count - 1].value, results[0].type);
    } else {
        apply_formula(&c);
        const formula_context unbounded = lift_bounds(&c);
        ask_rule(&unbounded);
    }
}
