#include "passes/rewrite/specialize.h"

#include "infer/control/call_rules.h"
#include "ir/clone.h"
#include "ir/roles.h"

/* Each round settles one more level of calls. */
enum { MOST_ROUNDS = 16, MOST_VARIANTS = 64, MOST_COPIED_VALUES = 200000 };

typedef struct {
    const hlo_op *first_call;
    const hlo_function *function;
} variant;

typedef struct {
    bool is_dynamic;
    variant *variants;
    int variant_count;
} callee_state;

typedef struct {
    hlo_module *module;
    const hlo_function_facts *facts;
    callee_state *callees;
    int64_t copied_values;
} specializer;

static hloref_error *note_dynamic_types(hlo_op *op, void *data)
{
    callee_state *state = data;
    for (int i = 0; i < op->operands.count; i++)
        state->is_dynamic |= !hlo_type_is_static(hlo_operand_type(op, i));
    return NULL;
}

static hlo_fact operand_fact(const specializer *self, const hlo_op *call, int index)
{
    return hlo_fact_of(hlo_facts_around(self->facts, call), call->operands.items[index]);
}

static bool calls_agree(const specializer *self, const hlo_op *a, const hlo_op *b)
{
    for (int i = 0; i < a->operands.count; i++)
        if (!hlo_facts_equal(operand_fact(self, a, i), operand_fact(self, b, i)))
            return false;
    return true;
}

static const hlo_function *variant_for(specializer *self, const hlo_op *call)
{
    const hlo_function *callee = hlo_callee(call);
    callee_state *state = &self->callees[callee->index];
    if (!state->is_dynamic || self->facts[callee->index].is_root)
        return callee;
    for (int i = 0; i < state->variant_count; i++)
        if (calls_agree(self, call, state->variants[i].first_call))
            return state->variants[i].function;
    if (state->variant_count == MOST_VARIANTS || self->copied_values > MOST_COPIED_VALUES)
        return callee;
    if (state->variant_count) {
        callee = hlo_clone_function(callee, callee->module);
        self->copied_values += callee->slot_count;
    }
    HLO_APPEND(&self->module->arena, state->variants, state->variant_count,
               (variant){call, callee});
    return callee;
}

typedef struct {
    hlo_arena *arena;
    hlo_op **items;
    int count;
} call_list;

static hloref_error *collect_call(hlo_op *op, void *data)
{
    call_list *calls = data;
    if (hlo_role_of(op) == HLO_CALLS)
        HLO_APPEND(calls->arena, calls->items, calls->count, op);
    return NULL;
}

static void redirect(hlo_arena *arena, hlo_op *call, const hlo_function *callee)
{
    hlo_attr *symbol = hlo_attr_create(arena, HLO_ATTR_SYMBOL);
    symbol->text = hlo_span_of(callee->name);
    symbol->function = callee;
    hlo_set(arena, &call->attrs, hlo_callee_attribute(call), symbol);
}

static void split_callees(specializer *self)
{
    hlo_module *module = self->module;
    call_list calls = {.arena = &module->arena};
    self->callees = HLO_NEW(&module->arena, callee_state, module->function_count);
    for (int i = 0; i < module->function_count; i++) {
        hlo_walk(&module->functions[i]->body, note_dynamic_types, &self->callees[i]);
        hlo_walk(&module->functions[i]->body, collect_call, &calls);
    }
    for (int i = 0; i < calls.count; i++)
        redirect(&module->arena, calls.items[i], variant_for(self, calls.items[i]));
}

const hlo_function_facts *hlo_specialize_functions(const hlo_usage *usage)
{
    specializer self = {.module = usage->module, .facts = hlo_analyze(usage)};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const int function_count = self.module->function_count;
        split_callees(&self);
        if (self.module->function_count == function_count)
            break;
        self.facts = hlo_analyze(usage);
    }
    return self.facts;
}
