#include "exec/plan.h"

#include <assert.h>
#include <stdlib.h>

#include "exec/op_tiles.h"

typedef struct {
    _Atomic(hlo_plan *) plan;
    atomic_bool is_prepared; /* with all that it calls */
} function_entry;

struct hlo_program {
    const hlo_module *module;
    bool flushes_denormals;
    function_entry functions[];
};

/* Where a value dies: at an operand of `op`, or else after it. */
typedef struct {
    hlo_planned_op *op;
    int operand;
    bool crosses_blocks; /* then it lives until it is overwritten, or the function returns */
} last_use;

typedef struct {
    const hlo_function *function;
    const hlo_kernels *kernels;
    bool flushes_denormals;
    hlo_plan *plan;
    last_use *last_uses; /* by slot */
    hlo_tiler tiler;
} planner;

enum { AFTER_OP = -1 };

static void note_definitions(planner *self, hlo_ssas values, hlo_planned_op *planned)
{
    for (int i = 0; i < values.count; i++) {
        /* A block that stands earlier in the text may have used the value already. */
        last_use *use = &self->last_uses[values.items[i]->slot];
        *use = (last_use){planned, AFTER_OP, use->crosses_blocks};
    }
}

/* A value that a region captures must last until the op that holds the region has finished. */
static void note_use(planner *self, hlo_planned_op *user, int operand)
{
    const hlo_ssa *value = user->op->operands.items[operand];
    const hlo_block *home = value->op ? value->op->block : value->block;
    for (; user->op->block->region != home->region; user = user->parent) {
        assert(user->parent);
        operand = AFTER_OP;
    }
    last_use *use = &self->last_uses[value->slot];
    *use = (last_use){user, operand, use->crosses_blocks || user->op->block != home};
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

static void plan_region(planner *self, const hlo_region *region, hlo_planned_op *parent,
                        int scratch, hlo_planned_region *out_region);

static void plan_op(planner *self, hlo_planned_op *planned)
{
    const hlo_op *op = planned->op;
    hlo_arena *arena = &self->plan->arena;
    hloref_error *error = hlo_check_support(op, self->kernels);
    if (error)
        hlo_arena_abandon(arena, hlo_error_in_op(error, op));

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
        plan_region(self, op->regions[r], planned, scratch_end, &planned->regions[r]);
    note_definitions(self, op->results, planned);
}

static void plan_region(planner *self, const hlo_region *region, hlo_planned_op *parent,
                        int scratch, hlo_planned_region *out_region)
{
    hlo_arena *arena = &self->plan->arena;
    out_region->blocks = HLO_NEW(arena, hlo_planned_block, region->block_count);
    for (int b = 0; b < region->block_count; b++) {
        const hlo_block *block = region->blocks[b];
        size_t count = 0;
        for (const hlo_op *op = block->first; op; op = op->next)
            count++;
        hlo_planned_op *planned = HLO_NEW(arena, hlo_planned_op, count);
        out_region->blocks[b] = (hlo_planned_block){block, planned};
        note_definitions(self, block->arguments, planned);
        for (const hlo_op *op = block->first; op; op = op->next, planned++) {
            *planned = (hlo_planned_op){.op = op, .parent = parent, .scratch = scratch};
            plan_op(self, planned);
        }
    }
}

static void plan_function(void *data)
{
    planner *self = data;
    hlo_plan *plan = self->plan;
    plan->slot_count = self->function->slot_count;
    self->last_uses = HLO_NEW(&plan->arena, last_use, plan->slot_count);
    plan_region(self, &self->function->body, NULL, 0, &plan->body);
    if (self->function->constants) {
        plan->first_slots = HLO_NEW(&plan->arena, hlo_value *, plan->slot_count);
        for (const hlo_op *op = self->function->constants->first; op; op = op->next)
            plan->first_slots[op->results.items[0]->slot] = hlo_ssa_constant(op->results.items[0]);
    }
    for (int slot = 0; slot < plan->slot_count; slot++) {
        const last_use use = self->last_uses[slot];
        if (!use.op || use.crosses_blocks)
            continue;
        if (use.operand == AFTER_OP)
            HLO_APPEND(&plan->arena, use.op->dead_slots, use.op->dead_slot_count, slot);
        else
            use.op->is_last_use[use.operand] = true;
    }
}

static void free_plan(hlo_plan *plan)
{
    if (plan)
        hlo_arena_free(&plan->arena);
    free(plan);
}

static hloref_error *ensure_plan(hlo_program *program, const hlo_function *function,
                                 const hlo_kernels *kernels)
{
    function_entry *entry = &program->functions[function->index];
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
    /* If another thread got there first, its plan is as good. */
    hlo_plan *none = NULL;
    if (error || !atomic_compare_exchange_strong(&entry->plan, &none, self.plan))
        free_plan(self.plan);
    return error;
}

hloref_error *hlo_program_prepare(hlo_program *program, const hlo_function *function,
                                  const hlo_kernels *kernels)
{
    if (program->functions[function->index].is_prepared)
        return NULL;
    const size_t function_count = (size_t)program->module->function_count;
    const hlo_function **queue = calloc(function_count, sizeof *queue + sizeof(bool));
    if (!queue)
        return hlo_out_of_memory();
    bool *is_queued = (bool *)(queue + function_count);
    queue[0] = function;
    is_queued[function->index] = true;

    hloref_error *error = NULL;
    for (size_t next = 0, count = 1; next < count && !error; next++) {
        error = ensure_plan(program, program->module->functions[queue[next]->index], kernels);
        const hlo_plan *plan = hlo_program_plan(program, queue[next]);
        for (int i = 0; !error && i < plan->callee_count; i++) {
            if (!is_queued[plan->callees[i]->index])
                queue[count++] = plan->callees[i];
            is_queued[plan->callees[i]->index] = true;
        }
    }
    free(queue);
    if (!error)
        program->functions[function->index].is_prepared = true;
    return error;
}

const hlo_plan *hlo_program_plan(const hlo_program *program, const hlo_function *function)
{
    return program->functions[function->index].plan;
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

void hlo_program_free(hlo_program *program)
{
    for (int i = 0; program && i < program->module->function_count; i++)
        free_plan(program->functions[i].plan);
    free(program);
}
