#include "passes/rewrite/analysis.h"

#include "infer/control/call_rules.h"
#include "ir/roles.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/known_values.h"

/* Nested loops and calls multiply the visits. Past these limits both keep their declared types. */
enum { FREE_VISITS = 250000, VISITS_PER_OP = 8, MOST_DEPTH = 200 };

typedef struct {
    hlo_fact *current; /* in the call that is being followed, by slot */
    bool is_active, is_reached, is_named;
} function_state;

typedef struct {
    const hlo_usage *usage;
    hlo_module *module;
    hlo_function_facts *facts;
    function_state *states;
    const hlo_function **roots;
    int root_count;

    hlo_evaluator evaluator;
    uint64_t visits, most_visits;
    int depth;
    bool is_certain; /* every run that has not yet failed comes here */

    hlo_type *types; /* room for the results of one op */
    int type_capacity;
} analyzer;

hlo_fact hlo_fact_of(const hlo_function_facts *facts, const hlo_ssa *value)
{
    return value->slot < facts->slot_count && facts->values[value->slot].type
               ? facts->values[value->slot]
               : (hlo_fact){.type = value->type};
}

static int function_index(const hlo_op *op)
{
    return op->block->region->function->index;
}

static hlo_fact *current_facts(const analyzer *self, const hlo_op *op)
{
    return self->states[function_index(op)].current;
}

static hlo_fact *gather_facts(const analyzer *self, const hlo_op *op, hlo_ssas values)
{
    hlo_fact *facts = HLO_NEW(&self->module->arena, hlo_fact, values.count);
    for (int i = 0; i < values.count; i++)
        facts[i] = current_facts(self, op)[values.items[i]->slot];
    return facts;
}

static hlo_fact join_within(hlo_module *module, hlo_fact a, hlo_fact b, const hlo_type *declared)
{
    const hlo_fact joined = hlo_join_facts(module, a, hlo_narrow_fact(module, b, declared));
    return hlo_narrow_fact(module, joined, declared);
}

/* NULL `facts` stand for the declared types. */
static void define(analyzer *self, int function, hlo_ssas values, const hlo_fact *facts)
{
    for (int i = 0; i < values.count; i++) {
        const hlo_ssa *value = values.items[i];
        const hlo_fact fact =
            hlo_narrow_fact(self->module, facts ? facts[i] : (hlo_fact){0}, value->type);
        self->states[function].current[value->slot] = fact;
        hlo_fact *overall = &self->facts[function].values[value->slot];
        *overall = join_within(self->module, *overall, fact, value->type);
    }
}

static bool is_over_budget(const analyzer *self)
{
    return self->visits + self->evaluator.steps / VISITS_PER_OP > self->most_visits;
}

static void add_root(analyzer *self, const hlo_function *function)
{
    if (!self->facts[function->index].is_root)
        self->roots[self->root_count++] = function;
    self->facts[function->index].is_root = true;
}

static void follow_op(analyzer *self, const hlo_op *op);

/* The first block's arguments must be defined. Those of the others keep their declared types. */
static void follow_region(analyzer *self, const hlo_region *region)
{
    const bool was_certain = self->is_certain;
    hlo_arena_check_stack(&self->module->arena);
    self->depth++;
    for (int b = 0; b < region->block_count; b++) {
        if (b) {
            self->is_certain = false;
            define(self, region->function->index, region->blocks[b]->arguments, NULL);
        }
        for (const hlo_op *op = region->blocks[b]->first; op; op = op->next)
            follow_op(self, op);
    }
    self->depth--;
    self->is_certain = was_certain;
}

/* Gives the facts of the results. */
static hlo_fact *follow_function(analyzer *self, const hlo_function *function,
                                 const hlo_fact *arguments)
{
    hlo_fact *results = HLO_NEW(&self->module->arena, hlo_fact, function->results.count);
    function_state *state = &self->states[function->index];
    state->is_reached = true;
    if (!function->body.block_count)
        return results;
    state->is_active = true;
    define(self, function->index, hlo_region_arguments(&function->body), arguments);
    follow_region(self, &function->body);
    state->is_active = false;

    hlo_fact *overall = self->facts[function->index].results;
    for (int b = 0; b < function->body.block_count; b++) {
        const hlo_op *exit = function->body.blocks[b]->last;
        const bool returns = hlo_is_exit(exit) && exit->operands.count == function->results.count;
        for (int i = 0; !exit->successor_count && i < function->results.count; i++) {
            const hlo_fact fact =
                returns ? state->current[exit->operands.items[i]->slot] : (hlo_fact){0};
            results[i] = join_within(self->module, results[i], fact, function->results.items[i]);
            overall[i] = join_within(self->module, overall[i], fact, function->results.items[i]);
        }
    }
    return results;
}

static hlo_fact *follow_call(analyzer *self, const hlo_op *op)
{
    const hlo_function *callee = hlo_callee(op);
    if (!self->states[callee->index].is_active && self->depth < MOST_DEPTH && !is_over_budget(self))
        return follow_function(self, callee, gather_facts(self, op, op->operands));
    add_root(self, callee);
    return NULL;
}

static void forget(analyzer *self, const hlo_op *op, hlo_ssas values)
{
    for (int i = 0; i < values.count; i++)
        current_facts(self, op)[values.items[i]->slot] = (hlo_fact){0};
}

/* Returns whether the argument of some region has changed. */
static bool pass_along(analyzer *self, const hlo_op *from, hlo_link link)
{
    hlo_fact *current = current_facts(self, from);
    bool has_changed = false;
    for (int list = 0; list < link.list_count; list++) {
        for (int i = 0; i < link.to[list].count; i++) {
            const hlo_ssa *to = link.to[list].items[i];
            const bool is_given = from->def && link.first + i < from->operands.count;
            const hlo_fact given = is_given && !is_over_budget(self)
                                       ? current[from->operands.items[link.first + i]->slot]
                                       : (hlo_fact){0};
            hlo_fact fact = join_within(self->module, current[to->slot], given, to->type);
            if (to->block)
                fact = hlo_narrow_fact(
                    self->module, hlo_widen_fact(self->module, fact, current[to->slot]), to->type);
            has_changed |= to->block && !hlo_facts_equal(fact, current[to->slot]);
            current[to->slot] = fact;
        }
    }
    return has_changed;
}

static bool follow_linked_region(analyzer *self, const hlo_op *op, int index)
{
    const hlo_region *region = op->regions[index];
    if (!region->block_count)
        return false;
    const hlo_ssas arguments = hlo_region_arguments(region);
    define(self, function_index(op), arguments, gather_facts(self, op, arguments));
    follow_region(self, region);
    bool has_changed = false;
    for (int b = 0; b < region->block_count; b++)
        if (!region->blocks[b]->last->successor_count)
            has_changed |= pass_along(self, region->blocks[b]->last, hlo_link_out_of(op, index));
    return has_changed;
}

static hlo_fact *follow_links(analyzer *self, const hlo_op *op)
{
    forget(self, op, op->results);
    for (int r = 0; r < op->region_count; r++)
        if (op->regions[r]->block_count)
            forget(self, op, hlo_region_arguments(op->regions[r]));
    for (int r = 0; r < op->region_count; r++)
        pass_along(self, op, hlo_link_into(op, r));

    const int chosen = hlo_chosen_region(
        op, op->operands.count ? hlo_fact_constant(*gather_facts(self, op, op->operands)) : NULL);
    const bool was_certain = self->is_certain;
    self->is_certain &= chosen >= 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int r = 0; r < op->region_count; r++)
            if (chosen < 0 || r == chosen)
                has_changed |= follow_linked_region(self, op, r);
    }
    self->is_certain = was_certain;

    hlo_fact *results = gather_facts(self, op, op->results);
    for (int i = 0; i < op->results.count; i++)
        results[i] = hlo_narrow_fact(self->module, results[i], hlo_result_type(op, i));
    if (chosen < 0 && !is_over_budget(self))
        hlo_follow_values(&self->evaluator, op, current_facts(self, op), results);
    return results;
}

static hlo_fact *follow_tuple(analyzer *self, const hlo_op *op)
{
    const hlo_fact *operands = gather_facts(self, op, op->operands);
    hlo_fact *result = HLO_NEW(&self->module->arena, hlo_fact, 1);
    if (hlo_role_of(op) == HLO_READS_TUPLE) {
        result->type = operands[0].type->members.items[hlo_get_integer(op->attrs, "index", 0)];
        return result;
    }
    hlo_type *tuple = HLO_NEW(&self->module->arena, hlo_type, 1);
    tuple->kind = HLO_TUPLE;
    for (int i = 0; i < op->operands.count; i++)
        HLO_APPEND(&self->module->arena, tuple->members.items, tuple->members.count,
                   operands[i].type);
    result->type = tuple;
    return result;
}

static void note_refusal(analyzer *self, const hlo_op *op, hloref_error *error)
{
    if (self->is_certain)
        hlo_abandon_at(op, error);
    hloref_error_free(error);
    for (int i = 0; i < op->operands.count; i++)
        self->facts[function_index(op)].is_refused[op->operands.items[i]->slot] = true;
}

static hlo_fact *follow_rule(analyzer *self, const hlo_op *op)
{
    if (op->results.count > self->type_capacity) {
        self->type_capacity = 2 * op->results.count;
        self->types = HLO_NEW(&self->module->arena, hlo_type, self->type_capacity);
    }
    hloref_error *error = hlo_infer_from_facts(&self->module->arena, op,
                                               gather_facts(self, op, op->operands), self->types);
    if (error) {
        note_refusal(self, op, error);
        return NULL;
    }
    hlo_fact *results = HLO_NEW(&self->module->arena, hlo_fact, op->results.count);
    for (int i = 0; i < op->results.count; i++) {
        const hlo_type *declared = hlo_result_type(op, i), *inferred = &self->types[i];
        results[i].type =
            hlo_types_equal(inferred, declared) ? declared : hlo_type_keep(self->module, inferred);
    }
    hlo_follow_values(&self->evaluator, op, current_facts(self, op), results);
    return results;
}

/* As the body of a reduction, or a region of an unknown op. */
static void follow_other_regions(analyzer *self, const hlo_op *op)
{
    const bool was_certain = self->is_certain;
    self->is_certain = false;
    for (int r = 0; r < op->region_count; r++) {
        if (op->regions[r]->block_count)
            define(self, function_index(op), hlo_region_arguments(op->regions[r]), NULL);
        follow_region(self, op->regions[r]);
    }
    self->is_certain = was_certain;
}

static void follow_op(analyzer *self, const hlo_op *op)
{
    self->visits++;
    const hlo_role role = hlo_role_of(op);
    const hlo_fact *results = NULL;
    if (role == HLO_CALLS) {
        results = follow_call(self, op);
    } else if (role == HLO_MAKES_TUPLE || role == HLO_READS_TUPLE) {
        results = follow_tuple(self, op);
    } else if (hlo_role_has_links(role)) {
        results = follow_links(self, op);
    } else {
        follow_other_regions(self, op);
        if (op->def && !hlo_op_has(op, HLO_TERMINATOR))
            results = follow_rule(self, op);
    }
    define(self, function_index(op), op->results, results);
}

static void note_named_functions(analyzer *self, hlo_fields fields, bool is_call, int depth)
{
    for (int i = 0; i < fields.count; i++) {
        const hlo_attr *attr = fields.items[i].value;
        if (attr->function) {
            self->states[attr->function->index].is_named = true;
            self->facts[attr->function->index].escapes |= !is_call;
        }
        if (depth)
            note_named_functions(self, attr->fields, false, depth - 1);
    }
}

static hloref_error *survey_op(hlo_op *op, void *data)
{
    analyzer *self = data;
    self->most_visits += VISITS_PER_OP;
    note_named_functions(self, op->attrs, hlo_role_of(op) == HLO_CALLS, 2);
    return NULL;
}

static void set_up(analyzer *self)
{
    hlo_module *module = self->module;
    hlo_arena *arena = &module->arena;
    self->facts = HLO_NEW(arena, hlo_function_facts, module->function_count);
    self->states = HLO_NEW(arena, function_state, module->function_count);
    self->roots = HLO_NEW(arena, const hlo_function *, module->function_count);
    for (int i = 0; i < module->function_count; i++) {
        const hlo_function *function = module->functions[i];
        self->facts[i].slot_count = function->slot_count;
        self->facts[i].values = HLO_NEW(arena, hlo_fact, function->slot_count);
        self->facts[i].is_refused = HLO_NEW(arena, bool, function->slot_count);
        self->facts[i].results = HLO_NEW(arena, hlo_fact, function->results.count);
        self->states[i].current = HLO_NEW(arena, hlo_fact, function->slot_count);
        hlo_walk(&function->body, survey_op, self);
    }
    hlo_walk(&module->globals.body, survey_op, self);
}

static void follow_entry(analyzer *self)
{
    const hlo_types types = self->usage->input_types;
    hlo_fact *arguments = HLO_NEW(&self->module->arena, hlo_fact, types.count);
    for (int i = 0; i < types.count; i++)
        arguments[i].type = types.items[i];
    self->is_certain = true;
    follow_function(self, self->usage->entry, arguments);
    self->is_certain = false;
}

const hlo_function_facts *hlo_analyze(const hlo_usage *usage)
{
    hlo_module *module = usage->module;
    analyzer self = {.usage = usage,
                     .module = module,
                     .evaluator = {.module = module, .context = *usage->context},
                     .most_visits = FREE_VISITS};
    set_up(&self);
    if (usage->input_types.count)
        follow_entry(&self);
    for (int i = 0; i < module->function_count; i++) {
        const hlo_function *function = module->functions[i];
        const bool is_entered = function == usage->entry
                                    ? !usage->input_types.count
                                    : function->is_public || !self.states[i].is_named;
        if (is_entered || self.facts[i].escapes)
            add_root(&self, function);
    }
    /* Each root may add others. Last come the functions that only unreached code calls. */
    for (int next = 0, unreached = 0; unreached < module->function_count;) {
        if (next < self.root_count)
            follow_function(&self, self.roots[next++], NULL);
        else if (!self.states[unreached].is_reached)
            add_root(&self, module->functions[unreached]);
        else
            unreached++;
    }
    return self.facts;
}
