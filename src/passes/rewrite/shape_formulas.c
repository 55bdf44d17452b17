/* Most sizes equal an operand's, which the op's rule shows when it runs on symbols. The others come
 * from the formula in its row. */
#include "passes/rewrite/shape_formulas.h"

#include "infer/elementwise/broadcast_rule.h"
#include "ir/roles.h"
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
            if (c->results[r].type->dims[d] == HLO_DYNAMIC && !c->results[r].sizes[d])
                c->results[r].sizes[d] = code_formula(
                    c, row->size(&(hlo_sizing){arena, c->op, types, c->results[r].type, r}, d));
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

static bool are_results_complete(const formula_context *c)
{
    for (int r = 0; r < c->op->results.count; r++)
        if (!hlo_coded_is_complete(&c->results[r]))
            return false;
    return true;
}

/* The same code gets the same symbol, which is its place in `codes`. */
static const hlo_type *with_symbols(hlo_arena *arena, const hlo_coded *operand, hlo_ssas *codes)
{
    hlo_type *type = hlo_arena_copy(arena, operand->type, sizeof *type);
    for (int d = 0; d < type->rank; d++) {
        if (!operand->sizes[d])
            continue;
        int symbol = 0;
        while (symbol < codes->count && codes->items[symbol] != operand->sizes[d])
            symbol++;
        if (symbol == codes->count)
            HLO_APPEND(arena, codes->items, codes->count, operand->sizes[d]);
        hlo_type_set_symbol(type, d, symbol);
    }
    return type;
}

static void derive_equal_sizes(const formula_context *c)
{
    const hlo_op *op = c->op;
    hlo_arena *arena = hlo_op_arena(op);
    hlo_ssas codes = {0};
    hlo_fact *facts = hlo_arena_copy(arena, c->facts, (size_t)op->operands.count * sizeof *facts);
    for (int i = 0; i < op->operands.count; i++)
        facts[i].type = with_symbols(arena, &c->operands[i], &codes);
    hlo_type *inferred = HLO_NEW(arena, hlo_type, op->results.count);
    hloref_error *error = hlo_infer_from_facts(arena, op, facts, inferred);
    for (int r = 0; codes.count && !error && r < op->results.count; r++)
        for (int d = 0; d < c->results[r].type->rank && d < inferred[r].rank; d++)
            if (hlo_type_symbol(&inferred[r], d) >= 0)
                c->results[r].sizes[d] = codes.items[hlo_type_symbol(&inferred[r], d)];
    hloref_error_free(error);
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
        derive_equal_sizes(&c);
        apply_formula(&c);
    }
}
