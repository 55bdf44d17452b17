#include "exec/plan.h"

#include <assert.h>
#include <stdlib.h>

#include "exec/handlers.h"
#include "exec/op_tiles.h"
#include "exec/schedule.h"
#include "exec/sequence.h"
#include "ir/roles.h"

typedef struct {
    int index;               /* of the function; only in a derived program */
    atomic_bool is_prepared; /* with all that it calls */
    _Atomic(hlo_plan *) plan;
} function_entry;

struct hlo_program {
    const hlo_module *module;
    const hlo_program *base; /* NULL unless it is derived */
    bool flushes_denormals;
    atomic_bool needs_handlers; /* some prepared function does */
    function_entry functions[]; /* in the order of their indices */
};

/* Where a value dies: at an operand of `op`, or else after it. */
typedef struct last_use {
    hlo_planned_op *op;
    int operand;
    struct last_use *alternative; /* where it dies if an earlier branch is taken */
} last_use;

typedef struct {
    last_use last;
    int depth;           /* of the ops in the block that defines it */
    bool crosses_blocks; /* then it lives until it is overwritten, or the function returns */
} lifetime;

typedef struct {
    const hlo_function *function;
    const hlo_kernels *kernels;
    bool flushes_denormals;
    hlo_plan *plan;
    hlo_scheduler *scheduler; /* NULL for the written order */
    lifetime *lifetimes;      /* by slot */
    hlo_tiler tiler;
} planner;

enum { AFTER_OP = -1 };

static void note_definitions(planner *self, hlo_ssas values, hlo_planned_op *planned, int depth)
{
    for (int i = 0; i < values.count; i++) {
        /* A block that stands earlier in the text may have used the value already. */
        lifetime *life = &self->lifetimes[values.items[i]->slot];
        *life = (lifetime){{planned, AFTER_OP, NULL}, depth, life->crosses_blocks};
    }
}

static bool lie_in_different_branches(const hlo_planned_op *a, const hlo_planned_op *b)
{
    while (a->parent != b->parent) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a->op->block->region != b->op->block->region;
}

/* A value that a region captures must last until the op that holds the region has finished, unless
 * the region runs only once. */
static void note_use(planner *self, hlo_planned_op *user, int operand)
{
    const hlo_ssa *value = user->op->operands.items[operand];
    const hlo_block *home = value->op ? value->op->block : value->block;
    last_use use = {user, operand, NULL};
    for (; user->op->block->region != home->region; user = user->parent) {
        assert(user->parent);
        if (!hlo_runs_one_region_once(user->parent->op) || user->op->block->region->block_count > 1)
            use = (last_use){user->parent, AFTER_OP, NULL};
    }
    lifetime *life = &self->lifetimes[value->slot];
    life->crosses_blocks |= user->op->block != home;
    if (life->crosses_blocks)
        return;
    const last_use *earlier = &life->last;
    while (earlier && !lie_in_different_branches(earlier->op, use.op))
        earlier = earlier->alternative;
    if (earlier)
        use.alternative = hlo_arena_copy(&self->plan->arena, earlier, sizeof *earlier);
    life->last = use;
}

static hlo_dead_slot *release_after(planner *self, hlo_planned_op *planned, int slot)
{
    const int count = planned->dead_slot_count;
    if (!count || planned->dead_slots[count - 1].slot != slot)
        HLO_APPEND(&self->plan->arena, planned->dead_slots, planned->dead_slot_count,
                   (hlo_dead_slot){.slot = slot});
    return &planned->dead_slots[planned->dead_slot_count - 1];
}

/* The ops around a last use release the value if they take another branch. */
static void plan_death(planner *self, int slot, const last_use *use)
{
    if (use->operand == AFTER_OP)
        release_after(self, use->op, slot)->users = UINT64_MAX;
    else
        use->op->is_last_use[use->operand] = true;
    for (const hlo_planned_op *inner = use->op; inner->depth > self->lifetimes[slot].depth;
         inner = inner->parent)
        release_after(self, inner->parent, slot)->users |= UINT64_C(1) << inner->region_index % 64;
}

static void note_callees(planner *self, const hlo_attr *attr, int depth)
{
    hlo_plan *plan = self->plan;
    if (attr->function)
        HLO_APPEND(&plan->arena, plan->callees, plan->callee_count, attr->function);
    for (int i = 0; depth && attr->kind == HLO_ATTR_ARRAY && i < attr->fields.count; i++)
        note_callees(self, attr->fields.items[i].value, depth - 1);
}

static bool are_static(hlo_ssas values)
{
    for (int i = 0; i < values.count; i++)
        if (!hlo_type_is_static(values.items[i]->type))
            return false;
    return true;
}

static hlo_planned_region plan_region(planner *self, const hlo_region *region,
                                      hlo_planned_op place);

static void plan_op(planner *self, hlo_planned_op *planned)
{
    const hlo_op *op = planned->op;
    hlo_arena *arena = &self->plan->arena;
    hloref_error *error = hlo_check_support(op, self->kernels);
    if (error)
        hlo_arena_abandon(arena, hlo_error_in_op(error, op));

    if (hlo_needs_handler(op))
        HLO_APPEND(arena, self->plan->handled_ops, self->plan->handled_op_count, op);
    if (op->def->tile) {
        planned->tiles =
            hlo_tile_program_keep(arena, hlo_tile_op(&self->tiler, op, self->flushes_denormals));
        planned->mappings = HLO_NEW(arena, const int64_t *, op->operands.count);
        for (int i = 0; i < op->operands.count; i++)
            planned->mappings[i] = hlo_operand_mapping(op, i);
    }
    planned->is_static =
        hlo_op_has(op, HLO_TERMINATOR) || (are_static(op->operands) && are_static(op->results) &&
                                           (op->is_settled || !hlo_op_has(op, HLO_READS_VALUES)));
    planned->result_types = HLO_NEW(arena, const hlo_type *, op->results.count);
    for (int i = 0; i < op->results.count; i++)
        planned->result_types[i] = hlo_result_type(op, i);
    for (const hlo_attr_schema *entry = op->def->attrs; entry && entry->name; entry++)
        if (hlo_get(op->attrs, entry->name))
            note_callees(self, hlo_get(op->attrs, entry->name), 2);

    planned->is_last_use = HLO_NEW(arena, bool, op->operands.count);
    for (int i = 0; i < op->operands.count; i++)
        note_use(self, planned, i);
    const int scratch_end = planned->scratch + op->operands.count + op->results.count;
    if (scratch_end > self->plan->scratch_count)
        self->plan->scratch_count = scratch_end;
    planned->regions = HLO_NEW(arena, hlo_planned_region, op->region_count);
    for (int r = 0; r < op->region_count && !planned->tiles; r++)
        planned->regions[r] = plan_region(self, op->regions[r],
                                          (hlo_planned_op){.parent = planned,
                                                           .depth = planned->depth + 1,
                                                           .region_index = r,
                                                           .scratch = scratch_end});
    note_definitions(self, op->results, planned, planned->depth);
}

/* `place` holds what the region's ops have in common. */
static hlo_planned_region plan_region(planner *self, const hlo_region *region, hlo_planned_op place)
{
    hlo_arena *arena = &self->plan->arena;
    hlo_planned_block *blocks = HLO_NEW(arena, hlo_planned_block, region->block_count);
    for (int b = 0; b < region->block_count; b++) {
        const hlo_block *block = region->blocks[b];
        int count = 0;
        for (const hlo_op *op = block->first; op; op = op->next)
            count++;
        hlo_planned_op *planned = HLO_NEW(arena, hlo_planned_op, count);
        blocks[b] = (hlo_planned_block){block, planned};
        const hlo_op **order = self->scheduler ? hlo_schedule(self->scheduler, block, count) : NULL;
        note_definitions(self, block->arguments, planned, place.depth);
        place.op = block->first;
        for (int i = 0; i < count; i++, place.op = place.op->next) {
            planned[i] = place;
            planned[i].op = order ? order[i] : place.op;
            plan_op(self, &planned[i]);
        }
    }
    return (hlo_planned_region){blocks};
}

static hlo_planned_region plan_body(planner *self, hlo_scheduler *scheduler)
{
    self->scheduler = scheduler;
    self->lifetimes = HLO_NEW(&self->plan->arena, lifetime, self->plan->slot_count);
    const hlo_planned_region body = plan_region(self, &self->function->body, (hlo_planned_op){0});
    for (int slot = 0; slot < self->plan->slot_count; slot++) {
        const lifetime *life = &self->lifetimes[slot];
        if (life->last.op && !life->crosses_blocks)
            for (const last_use *use = &life->last; use; use = use->alternative)
                plan_death(self, slot, use);
    }
    return body;
}

static void plan_function(void *data)
{
    planner *self = data;
    hlo_plan *plan = self->plan;
    plan->slot_count = self->function->slot_count;
    hlo_scheduler scheduler;
    hlo_scheduler_init(&scheduler, &plan->arena, self->function);
    plan->body = plan->written_body = plan_body(self, &scheduler);
    if (self->function->constants) {
        plan->first_slots = HLO_NEW(&plan->arena, hlo_value *, plan->slot_count);
        for (const hlo_op *op = self->function->constants->first; op; op = op->next)
            plan->first_slots[op->results.items[0]->slot] = hlo_ssa_constant(op->results.items[0]);
    } else if (scheduler.has_moved) {
        plan->written_body = plan_body(self, NULL);
    }
}

static void free_plan(hlo_plan *plan)
{
    if (plan)
        hlo_arena_free(&plan->arena);
    free(plan);
}

static hloref_error *ensure_plan(const hlo_program *program, const hlo_function *function,
                                 const hlo_kernels *kernels, function_entry *entry)
{
    if (entry->plan)
        return NULL;
    if (!function->body.block_count)
        return hlo_error_in_function(
            hlo_unsupported("the function @%s has no body", function->name), function);
    planner self;
    self.function = function;
    self.kernels = kernels;
    self.flushes_denormals = program->flushes_denormals;
    self.plan = calloc(1, sizeof *self.plan);
    if (!self.plan)
        return hlo_out_of_memory();
    hloref_error *error = hlo_arena_run(&self.plan->arena, plan_function, &self);
    if (!error && function->constants)
        error = hlo_plan_sequences(self.plan);
    /* If another thread got there first, its plan is as good. */
    hlo_plan *none = NULL;
    if (error || !atomic_compare_exchange_strong(&entry->plan, &none, self.plan))
        free_plan(self.plan);
    return error;
}

typedef struct {
    hlo_program *program;
    const hlo_function *function;
    const hlo_kernels *kernels;
    hlo_arena arena;
    hlo_names queued;
    const hlo_function **queue;
    int count;
} preparation;

static void enqueue(preparation *self, const hlo_function *function)
{
    const hlo_span key = {(const char *)&function->index, sizeof function->index};
    if (self->program->functions[function->index].is_prepared || hlo_names_get(&self->queued, key))
        return;
    hlo_names_set(&self->queued, &self->arena, key, function);
    HLO_APPEND(&self->arena, self->queue, self->count, function);
}

static void prepare_with_callees(void *data)
{
    preparation *self = data;
    function_entry *entries = self->program->functions;
    enqueue(self, self->function);
    for (int next = 0; next < self->count; next++) {
        function_entry *entry = &entries[self->queue[next]->index];
        hloref_error *error = ensure_plan(self->program, self->queue[next], self->kernels, entry);
        if (error)
            hlo_arena_abandon(&self->arena, error);
        const hlo_plan *plan = entry->plan;
        if (plan->handled_op_count)
            self->program->needs_handlers = true;
        for (int i = 0; i < plan->callee_count; i++)
            enqueue(self, plan->callees[i]);
    }
    for (int i = 0; i < self->count; i++)
        entries[self->queue[i]->index].is_prepared = true;
}

hloref_error *hlo_program_prepare(hlo_program *program, const hlo_function *function,
                                  const hlo_kernels *kernels)
{
    if (program->functions[function->index].is_prepared)
        return NULL;
    preparation self = {.program = program, .function = function, .kernels = kernels};
    hloref_error *error = hlo_arena_run(&self.arena, prepare_with_callees, &self);
    hlo_arena_free(&self.arena);
    return error;
}

static hloref_error *check_handlers(const hlo_program *program, const hloref_context *context,
                                    const hlo_function *queue[], bool is_queued[])
{
    for (int next = 0, count = 1; next < count; next++) {
        const hlo_plan *plan = hlo_program_plan(program, queue[next]);
        for (int i = 0; i < plan->handled_op_count; i++) {
            hloref_error *error = hlo_require_handler(context, plan->handled_ops[i]);
            if (error)
                return hlo_error_in_op(error, plan->handled_ops[i]);
        }
        for (int i = 0; i < plan->callee_count; i++) {
            if (!is_queued[plan->callees[i]->index])
                queue[count++] = plan->callees[i];
            is_queued[plan->callees[i]->index] = true;
        }
    }
    return NULL;
}

hloref_error *hlo_program_check_handlers(const hlo_program *program, const hlo_function *function,
                                         const hloref_context *context)
{
    if (!program->needs_handlers)
        return NULL;
    const size_t count = (size_t)program->module->function_count;
    const hlo_function **queue = calloc(count, sizeof *queue + sizeof(bool));
    if (!queue)
        return hlo_out_of_memory();
    bool *is_queued = (bool *)(queue + count);
    queue[0] = function;
    is_queued[function->index] = true;
    hloref_error *error = check_handlers(program, context, queue, is_queued);
    free(queue);
    return error;
}

static int compare_indices(const void *a, const void *b)
{
    return ((const function_entry *)a)->index - ((const function_entry *)b)->index;
}

const hlo_plan *hlo_program_plan(const hlo_program *program, const hlo_function *function)
{
    if (!program->base)
        return program->functions[function->index].plan;
    const function_entry *own =
        bsearch(&(function_entry){.index = function->index}, program->functions,
                (size_t)program->module->function_count, sizeof *own, compare_indices);
    return own ? own->plan : hlo_program_plan(program->base, function);
}

hloref_error *hlo_program_create(const hlo_module *module, bool flushes_denormals,
                                 hlo_program **out_program)
{
    hlo_program *program =
        calloc(1, sizeof *program + (size_t)module->function_count * sizeof(function_entry));
    if (!program)
        return hlo_out_of_memory();
    program->module = module;
    program->flushes_denormals = flushes_denormals;
    *out_program = program;
    return NULL;
}

hloref_error *hlo_program_derive(const hlo_program *base, const hlo_module *module,
                                 const hlo_kernels *kernels, hlo_program **out_program)
{
    hlo_program *program;
    HLO_TRY(hlo_program_create(module, base->flushes_denormals, &program));
    program->base = base;
    for (int i = 0; i < module->function_count; i++) {
        program->functions[i].index = module->functions[i]->index;
        hloref_error *error =
            ensure_plan(program, module->functions[i], kernels, &program->functions[i]);
        if (error) {
            hlo_program_free(program);
            return error;
        }
    }
    qsort(program->functions, (size_t)module->function_count, sizeof(function_entry),
          compare_indices);
    *out_program = program;
    return NULL;
}

void hlo_program_free(hlo_program *program)
{
    for (int i = 0; program && i < program->module->function_count; i++)
        free_plan(program->functions[i].plan);
    free(program);
}
