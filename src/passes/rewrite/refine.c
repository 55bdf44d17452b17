/* Gives every value its inferred type. Where MLIR wants two types to be the same and they are not,
 * or an op would not be valid with the new ones, a cast goes between. */

#include "infer/control/call_rules.h"
#include "ir/roles.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/passes.h"
#include "passes/rewrite/specialize.h"

typedef struct {
    const hlo_function_facts *facts;
    const hlo_type **declared; /* by slot */
} refiner;

static const hlo_type *refined_type(const hlo_type *declared, hlo_fact fact)
{
    return fact.type && (declared->kind == HLO_TENSOR || declared->kind == HLO_TUPLE) ? fact.type
                                                                                      : declared;
}

static const hlo_type *refine_value(const void *facts, const hlo_ssa *value)
{
    return refined_type(value->type, hlo_fact_of(facts, value));
}

static void retype_function(refiner *self, hlo_function *function)
{
    hlo_arena *arena = &function->module->arena;
    self->declared = hlo_retype_values(function, refine_value, self->facts);
    if (!function->body.block_count || self->facts->escapes)
        return;
    /* A copy of the function shares the old lists. */
    hlo_types arguments = {0}, results = {0};
    for (int i = 0; i < function->arguments.count; i++)
        HLO_APPEND(arena, arguments.items, arguments.count,
                   hlo_region_arguments(&function->body).items[i]->type);
    for (int i = 0; i < function->results.count; i++)
        HLO_APPEND(arena, results.items, results.count,
                   refined_type(function->results.items[i], self->facts->results[i]));
    function->arguments = arguments;
    function->results = results;
}

static void cast_operands(hlo_op *op, hlo_types types)
{
    for (int i = 0; i < types.count; i++)
        hlo_cast_operand(op, i, types.items[i]);
}

static void fit_link(hlo_op *owner, hlo_op *from, hlo_link link)
{
    for (int i = 0; link.list_count && i < link.to[0].count; i++) {
        const hlo_type *type = link.to[0].items[i]->type;
        hlo_cast_operand(from, link.first + i, type);
        if (link.to[link.list_count - 1].items == owner->results.items)
            hlo_cast_result(owner, i, type);
    }
}

static void keep_declared_types(const refiner *self, hlo_op *op)
{
    for (int i = 0; i < op->operands.count; i++)
        hlo_cast_operand(op, i, self->declared[op->operands.items[i]->slot]);
    for (int i = 0; i < op->results.count; i++)
        hlo_cast_result(op, i, self->declared[op->results.items[i]->slot]);
}

static void fit_terminator(const refiner *self, hlo_op *op)
{
    const hlo_region *region = op->block->region;
    hlo_op *owner = region->op;
    if (op->successor_count || (owner && !hlo_role_has_links(hlo_role_of(owner))) ||
        (!owner && op->operands.count != region->function->results.count)) {
        keep_declared_types(self, op);
    } else if (!owner) {
        cast_operands(op, region->function->results);
    } else {
        int index = 0;
        while (owner->regions[index] != region)
            index++;
        fit_link(owner, op, hlo_link_out_of(owner, index));
    }
}

/* Most ops outside these dialects tie their operands and attributes to each ? in their types. */
static bool takes_any_shapes(const hlo_op *op)
{
    return op->def && ((op->dialect & (HLO_ANY_HLO | HLO_CHECK | HLO_SHAPE_DIALECT)) ||
                       op->def->tile || hlo_op_has(op, HLO_ANY_SHAPES));
}

static bool passes_rule(const refiner *self, const hlo_op *op)
{
    hlo_arena *arena = hlo_op_arena(op);
    bool has_changed = false;
    for (int i = 0; i < op->operands.count; i++)
        has_changed |= hlo_operand_type(op, i) != self->declared[op->operands.items[i]->slot];
    for (int i = 0; i < op->results.count; i++)
        has_changed |= hlo_result_type(op, i) != self->declared[op->results.items[i]->slot];
    if (!has_changed)
        return true;
    hloref_error *error = hlo_infer_from_facts(arena, op, hlo_written_facts(arena, op->operands),
                                               HLO_NEW(arena, hlo_type, op->results.count));
    const bool passes = !error;
    hloref_error_free(error);
    return passes;
}

/* Outside the HLO dialects, an element-wise op's tensors have just one shape. */
static void unify_shapes(hlo_op *op)
{
    for (int i = 0; i < op->operands.count; i++) {
        hlo_type type = *hlo_operand_type(op, i);
        if (type.kind != HLO_TENSOR || hlo_types_equal(&type, hlo_result_type(op, 0)))
            continue;
        hlo_type_copy_shape(&type, hlo_result_type(op, 0));
        hlo_cast_operand(op, i, hlo_type_keep(hlo_op_module(op), &type));
    }
}

static hloref_error *fit_op(hlo_op *op, void *data)
{
    const refiner *self = data;
    const hlo_role role = hlo_role_of(op);
    const bool is_reached =
        !op->results.count || self->facts->values[op->results.items[0]->slot].type;
    if (role == HLO_CALLS) {
        const hlo_function *callee = hlo_callee(op);
        cast_operands(op, callee->arguments);
        for (int i = 0; i < op->results.count; i++)
            hlo_cast_result(op, i, callee->results.items[i]);
    } else if (hlo_role_has_links(role)) {
        for (int r = 0; r < op->region_count; r++)
            fit_link(op, op, hlo_link_into(op, r));
    } else if (hlo_op_has(op, HLO_TERMINATOR)) {
        fit_terminator(self, op);
    } else if (!is_reached || !takes_any_shapes(op) || !passes_rule(self, op)) {
        keep_declared_types(self, op);
    } else if (op->def->tile && !(op->dialect & HLO_ANY_HLO)) {
        unify_shapes(op);
    }
    return NULL;
}

void hlo_refine(const hlo_usage *usage)
{
    hlo_module *module = usage->module;
    const hlo_function_facts *facts = hlo_specialize_functions(usage);
    refiner *refiners = HLO_NEW(&module->arena, refiner, module->function_count);
    for (int i = 0; i < module->function_count; i++) {
        refiners[i].facts = &facts[i];
        retype_function(&refiners[i], module->functions[i]);
    }
    for (int i = 0; i < module->function_count; i++) {
        const hlo_use_counts uses = hlo_count_uses(module->functions[i]);
        hlo_walk(&module->functions[i]->body, fit_op, &refiners[i]);
        hlo_tidy(module->functions[i], uses);
    }
}
