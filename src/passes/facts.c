#include "passes/facts.h"

#include <string.h>

#include "infer/infer.h"
#include "tensor/layout.h"

int64_t hlo_fact_element(hlo_fact fact, int64_t index)
{
    return hlo_load_integer(fact.value->element, hlo_tensor_element(fact.value, index));
}

bool hlo_type_is_tracked(const hlo_type *type)
{
    if (!hlo_type_is_shaped(type))
        return type->kind == HLO_SHAPE || type->kind == HLO_SIZE || type->kind == HLO_WITNESS;
    return type->kind != HLO_MEMREF && !type->quantization &&
           hlo_element_is(type->element, HLO_BOOL | HLO_INTEGER) &&
           hlo_type_count(type) <= HLO_MOST_KNOWN_ELEMENTS;
}

const hlo_type *hlo_actual_type(hlo_module *module, const hlo_type *type, const hlo_value *value)
{
    if (!hlo_type_is_shaped(type) || hlo_type_is_static(type))
        return type;
    hlo_type actual = *type;
    hlo_type_set_shape(&actual, value->rank, value->dims);
    return hlo_type_keep(module, &actual);
}

hlo_fact *hlo_written_facts(hlo_arena *scratch, hlo_ssas values)
{
    hlo_fact *facts = HLO_NEW(scratch, hlo_fact, values.count);
    for (int i = 0; i < values.count; i++)
        facts[i] =
            (hlo_fact){.type = values.items[i]->type, .value = hlo_ssa_constant(values.items[i])};
    return facts;
}

hloref_error *hlo_infer_from_facts(hlo_arena *scratch, const hlo_op *op, const hlo_fact operands[],
                                   hlo_type out_results[])
{
    const hlo_type **types = HLO_NEW(scratch, const hlo_type *, op->operands.count);
    hlo_value **values = HLO_NEW(scratch, hlo_value *, op->operands.count);
    for (int i = 0; i < op->operands.count; i++) {
        types[i] = operands[i].type;
        values[i] = hlo_fact_constant(operands[i]);
    }
    return hlo_infer(op, types, values, out_results);
}

hlo_fact hlo_fact_of_value(hlo_module *module, const hlo_type *type, const hlo_value *value)
{
    hlo_fact fact = {.type = type};
    if (!value || !hlo_type_is_tracked(type) || value->kind != HLO_TENSOR_VALUE ||
        value->count > HLO_MOST_KNOWN_ELEMENTS)
        return fact;
    fact.type = hlo_actual_type(module, type, value);
    fact.value =
        hlo_tensor_constant(&module->arena, value->element, value->rank, value->dims, false);
    hlo_tensor_read(value, fact.value->data);
    return fact;
}

static bool have_one_shape(const hlo_value *a, const hlo_value *b)
{
    return a && b && a->rank == b->rank &&
           (!a->rank || memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) == 0);
}

/* A bit for each element that is not known to be the same in both. */
static uint64_t unshared_elements(hlo_fact a, hlo_fact b)
{
    uint64_t bits = a.unknown | b.unknown;
    for (int64_t i = 0; i < a.value->count; i++)
        bits |= (uint64_t)(hlo_fact_element(a, i) != hlo_fact_element(b, i)) << i;
    return bits;
}

bool hlo_facts_equal(hlo_fact a, hlo_fact b)
{
    if (!a.type || !b.type)
        return a.type == b.type;
    if (!hlo_types_equal(a.type, b.type))
        return false;
    if (!a.value || !b.value)
        return a.value == b.value;
    return have_one_shape(a.value, b.value) && a.may_be_error == b.may_be_error &&
           a.unknown == b.unknown && unshared_elements(a, b) == a.unknown;
}

typedef void shape_merger(hlo_type *type, const hlo_type *other);

/* Gives `a` or `b` itself where it can, because types are large. */
static const hlo_type *merge_types(hlo_module *module, const hlo_type *a, const hlo_type *b,
                                   shape_merger *merge)
{
    if (hlo_types_equal(a, b))
        return a;
    hlo_type merged = *a;
    merge(&merged, b);
    merged.members.items = HLO_NEW(&module->arena, const hlo_type *, a->members.count);
    for (int i = 0; i < a->members.count; i++)
        merged.members.items[i] =
            merge_types(module, a->members.items[i], b->members.items[i], merge);
    return hlo_types_equal(&merged, a)   ? a
           : hlo_types_equal(&merged, b) ? b
                                         : hlo_type_keep(module, &merged);
}

/* Two static sizes give no bound, so that a program without bounds gains none. */
static void keep_common_shape(hlo_type *type, const hlo_type *other)
{
    if (type->rank != other->rank)
        hlo_type_set_shape(type, HLO_UNRANKED, NULL);
    for (int d = 0; d < type->rank; d++) {
        const int64_t own = hlo_type_bound(type, d), bound = hlo_type_bound(other, d);
        const bool are_static = type->dims[d] != HLO_DYNAMIC && other->dims[d] != HLO_DYNAMIC;
        if (are_static && own == bound)
            continue;
        const bool is_bounded = !are_static && own != HLO_DYNAMIC && bound != HLO_DYNAMIC;
        type->dims[d] = HLO_DYNAMIC;
        hlo_type_set_bound(type, d, !is_bounded ? HLO_DYNAMIC : own > bound ? own : bound);
    }
}

static void drop_changed_bounds(hlo_type *type, const hlo_type *before)
{
    for (int d = 0; type->rank == before->rank && d < type->rank; d++)
        if (hlo_type_bound(type, d) != hlo_type_bound(before, d))
            hlo_type_set_bound(type, d, HLO_DYNAMIC);
}

hlo_fact hlo_widen_fact(hlo_module *module, hlo_fact fact, hlo_fact before)
{
    if (before.type)
        fact.type = merge_types(module, fact.type, before.type, drop_changed_bounds);
    return fact;
}

hlo_fact hlo_join_facts(hlo_module *module, hlo_fact a, hlo_fact b)
{
    if (!a.type || !b.type)
        return a.type ? a : b;
    const hlo_type *type = merge_types(module, a.type, b.type, keep_common_shape);
    if (!have_one_shape(a.value, b.value))
        return (hlo_fact){.type = type};
    return (hlo_fact){type, a.value, unshared_elements(a, b), a.may_be_error || b.may_be_error};
}

hlo_fact hlo_narrow_fact(hlo_module *module, hlo_fact fact, const hlo_type *type)
{
    if (!fact.type || !hlo_types_compatible(fact.type, type))
        return (hlo_fact){.type = type};
    fact.type = merge_types(module, type, fact.type, hlo_type_refine_shape);
    return fact;
}
