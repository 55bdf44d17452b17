#include <string.h>

#include "ir/roles.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/passes.h"
#include "tensor/layout.h"

/* A value that some op fails on stays as it is, so that the module still verifies. */
static hlo_value *foldable_value(const hlo_function_facts *facts, const hlo_ssa *value)
{
    hlo_value *constant = hlo_fact_constant(hlo_fact_of(facts, value));
    return constant && !facts->is_refused[value->slot] ? constant : NULL;
}

static bool is_true(const hlo_value *value)
{
    return value && value->count == 1 && hlo_load_bits(value->element, value->data);
}

static void replace_known_results(const hlo_function_facts *facts, hlo_op *op)
{
    if (!op->operands.count || hlo_role_of(op) == HLO_CASTS)
        return;
    for (int i = 0; i < op->results.count; i++) {
        hlo_value *value = foldable_value(facts, op->results.items[i]);
        if (value && value->rank <= 1)
            hlo_replace_result(op, i,
                               hlo_emit_constant(op, op->dialect, hlo_result_type(op, i), value));
    }
}

static void resolve_choice(const hlo_function_facts *facts, hlo_op *op)
{
    const hlo_value *selector =
        op->operands.count == 1 ? foldable_value(facts, op->operands.items[0]) : NULL;
    const int chosen = hlo_chosen_region(op, selector);
    if (selector && chosen >= 0 && (hlo_role_of(op) != HLO_RUNS_ONCE || is_true(selector)) &&
        op->regions[chosen]->block_count == 1 && !hlo_region_arguments(op->regions[chosen]).count)
        hlo_inline_region(op, chosen);
    else
        replace_known_results(facts, op);
}

static void drop_empty_shapes(const hlo_function_facts *facts, hlo_op *op)
{
    hlo_ssas kept = {0};
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_fact fact = hlo_fact_of(facts, op->operands.items[i]);
        const bool is_empty = hlo_fact_constant(fact)
                                  ? fact.value->count == 0
                                  : fact.type->kind == HLO_TENSOR && hlo_type_count(fact.type) == 0;
        if (!is_empty)
            HLO_APPEND(hlo_op_arena(op), kept.items, kept.count, op->operands.items[i]);
    }
    const hlo_type *type = hlo_result_type(op, 0);
    if (kept.count > 1)
        hlo_op_set_operands(op, kept);
    else if (kept.count && kept.items[0]->type->kind == type->kind)
        hlo_replace_result(op, 0, kept.items[0]);
    else if (kept.count)
        hlo_replace_result(op, 0, hlo_emit(op, "shape.from_extent_tensor", kept, type));
}

/* The inferred type of the only result if it is static and a tensor can have it, or else NULL. */
static const hlo_type *static_result(const hlo_function_facts *facts, const hlo_op *op)
{
    const hlo_type *type = hlo_fact_of(facts, op->results.items[0]).type;
    return hlo_type_is_static(type) && hlo_type_count(type) <= HLO_MAX_ELEMENTS ? type : NULL;
}

static void fold_constant_like(const hlo_function_facts *facts, hlo_op *op)
{
    const hlo_type *type = static_result(facts, op);
    const hlo_value *scalar = hlo_get(op->attrs, "value")->tensor;
    if (!type || !scalar)
        return;
    hlo_arena *arena = hlo_op_arena(op);
    hlo_value *splat = hlo_tensor_constant(arena, type->element, type->rank, type->dims, true);
    if (splat->count)
        hlo_tensor_read(scalar, splat->data);
    hlo_ssa *constant = hlo_emit(op, "stablehlo.constant", (hlo_ssas){0}, type);
    hlo_set(arena, &constant->op->attrs, "value", hlo_attr_constant(arena, type, splat));
    hlo_replace_result(op, 0, constant);
}

static const hlo_attr *integers_of(hlo_arena *arena, hlo_fact fact)
{
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_INTEGERS);
    for (int64_t i = 0; i < fact.value->count; i++)
        HLO_APPEND(arena, attr->integers.items, attr->integers.count, hlo_fact_element(fact, i));
    return attr;
}

static bool is_in_schema(const hlo_op_def *def, const char *name)
{
    for (const hlo_attr_schema *entry = def->attrs; entry && entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return true;
    return false;
}

static void make_static(const hlo_function_facts *facts, hlo_op *op)
{
    hlo_arena *arena = hlo_op_arena(op);
    const unsigned dialect = op->dialect == HLO_CHLO ? HLO_STABLEHLO : op->dialect;
    const hlo_op_def *fixed =
        hlo_op_table_find(hlo_op_module(op)->table, dialect, hlo_span_of(op->def->static_form));
    const int first = fixed->operands;
    const hlo_type *type = static_result(facts, op);
    if (!type)
        return;
    for (int i = 0; i < op->operands.count; i++)
        if (i < first ? !hlo_type_is_static(hlo_operand_type(op, i))
                      : !foldable_value(facts, op->operands.items[i]))
            return;
    int next = first;
    for (const hlo_attr_schema *entry = fixed->attrs; entry && entry->name; entry++)
        if (entry->required && !is_in_schema(op->def, entry->name))
            hlo_set(arena, &op->attrs, entry->name,
                    integers_of(arena, hlo_fact_of(facts, op->operands.items[next++])));
    for (const hlo_attr_schema *entry = op->def->attrs; entry && entry->name; entry++)
        if (!is_in_schema(fixed, entry->name))
            hlo_remove(&op->attrs, entry->name);
    hlo_op_set_operands(op, (hlo_ssas){op->operands.items, first});
    hlo_op_set_name(op, hlo_arena_format(arena, "%s.%s", hlo_dialect_name(dialect), fixed->name));
    hlo_cast_result(op, 0, type);
}

static bool fold_op(hlo_op *op, const void *analysis)
{
    const hlo_function_facts *facts = hlo_facts_around(analysis, op);
    const hlo_role role = hlo_role_of(op);
    const hlo_value *known = op->results.count ? foldable_value(facts, op->results.items[0]) : NULL;
    if (role == HLO_ASSERTS && !op->results.count) {
        if (is_true(foldable_value(facts, op->operands.items[0])))
            hlo_op_remove(op);
    } else if (role == HLO_CONSTRAINS && known) {
        replace_known_results(facts, op);
        hlo_op_remove(op);
    } else if (hlo_role_has_links(role)) {
        resolve_choice(facts, op);
    } else if (role == HLO_FILLS_LIKE) {
        fold_constant_like(facts, op);
    } else if (role == HLO_BROADCASTS_SHAPES && !known) {
        drop_empty_shapes(facts, op);
    } else if (op->def->static_form && (!known || known->rank > 1)) {
        make_static(facts, op);
    } else {
        replace_known_results(facts, op);
    }
    return true;
}

void hlo_fold_shapes(const hlo_usage *usage)
{
    hlo_edit_ops(usage->module, fold_op, hlo_analyze(usage));
}
