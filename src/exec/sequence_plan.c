/* Plans sequences, by following the address of every element of every value. */
#include <string.h>

#include "exec/map.h"
#include "exec/op_tiles.h"
#include "exec/sequence.h"
#include "ir/roles.h"
#include "tensor/layout.h"

enum {
    MOST_ELEMENTS = 512, /* of a value; with more, the cost of an op is in its kernels */
    MOST_OPS = 256,
    MOST_VALUES = 512,
    ALIGNMENT = 32,
    /* Room is given out in the order of writing, so a kernel's padding spills only onto what is
     * still free. The last kernel needs this much. */
    SPILL_BYTES = HLO_KERNEL_PADDING * 16,
    LEAST_RUN = 8, /* on average; shorter runs of elements are gathered one by one */
};

enum { SCRATCH, CONSTANTS };

typedef struct {
    const hlo_ssa *ssa;
    hlo_value *addresses; /* of its elements; a tensor of i32 in its shape */
    bool is_input, is_dead;
} known_value;

typedef struct {
    hlo_plan *plan;
    hloref_context context; /* only its heap is set, for ops that move addresses */
    hlo_arena arena;
    hlo_sequence *sequence;
    known_value values[MOST_VALUES];
    int value_count;
    int used[2]; /* bytes of each space */
    int owed;    /* the bytes that laying out the results may yet take */
    char *constants;
} sequencer;

static int bytes_of(const hlo_type *type)
{
    return (int)hlo_type_count(type) * hlo_elements[type->element].bytes;
}

static hlo_scratch_address reserve(sequencer *self, int space, int bytes)
{
    const int offset = self->used[space];
    self->used[space] += (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    return 2 * offset + space;
}

static void emit(sequencer *self, hlo_instruction instruction)
{
    HLO_APPEND(&self->arena, self->sequence->instructions, self->sequence->instruction_count,
               instruction);
}

static known_value *find(sequencer *self, int slot)
{
    for (int i = self->value_count - 1; i >= 0; i--)
        if (self->values[i].ssa->slot == slot)
            return &self->values[i];
    return NULL;
}

static hlo_value *new_addresses(sequencer *self, const hlo_type *type)
{
    return hlo_tensor_constant(&self->arena, HLO_I32, type->rank, type->dims, false);
}

static known_value *note(sequencer *self, const hlo_ssa *ssa, hlo_scratch_address start,
                         int spacing)
{
    known_value *value = &self->values[self->value_count++];
    *value = (known_value){.ssa = ssa, .addresses = new_addresses(self, ssa->type)};
    for (int i = 0; i < value->addresses->count; i++)
        ((hlo_scratch_address *)value->addresses->data)[i] = start + 2 * i * spacing;
    return value;
}

static hlo_value *addresses_of(sequencer *self, const hlo_ssa *ssa)
{
    known_value *value = find(self, ssa->slot);
    if (value)
        return value->addresses;
    const hlo_value *constant = self->plan->first_slots[ssa->slot];
    const int size = hlo_elements[ssa->type->element].bytes;
    const hlo_scratch_address start =
        reserve(self, constant ? CONSTANTS : SCRATCH, bytes_of(ssa->type));
    value = note(self, ssa, start, size);
    value->is_input = true;
    if (constant)
        hlo_tensor_read(constant, self->constants + (start >> 1));
    else
        emit(self, (hlo_instruction){HLO_LOAD, (int)value->addresses->count, size, start,
                                     .slot = ssa->slot});
    return value->addresses;
}

/* How many elements from the first lie `spacing` bytes apart. */
static int run_length(const hlo_scratch_address *sources, int count, int spacing)
{
    int length = 1;
    while (length < count && sources[length] == sources[0] + 2 * length * spacing)
        length++;
    return length;
}

static hlo_instruction first_run(const hlo_scratch_address *sources, int count, int size,
                                 hlo_scratch_address to)
{
    const int repeated = run_length(sources, count, 0);
    return (hlo_instruction){.kind = repeated > 1 ? HLO_FILL : HLO_COPY,
                             .count = repeated > 1 ? repeated : run_length(sources, count, size),
                             .element_bytes = size,
                             .to = to,
                             .from = {sources[0]}};
}

/* Gives an address at which the elements lie in order. */
static hlo_scratch_address lay_out(sequencer *self, const hlo_scratch_address *sources, int count,
                                   int size)
{
    if (run_length(sources, count, size) == count)
        return sources[0];
    int space = CONSTANTS, runs = 0;
    for (int i = 0; i < count; i++)
        space &= sources[i];
    const hlo_scratch_address to = reserve(self, space, count * size);
    if (space == CONSTANTS) {
        for (int i = 0; i < count; i++)
            memcpy(self->constants + (to >> 1) + (ptrdiff_t)i * size,
                   self->constants + (sources[i] >> 1), (size_t)size);
        return to;
    }
    for (int i = 0; i < count; runs++)
        i += first_run(sources + i, count - i, size, to).count;
    if (runs > 2 && runs * LEAST_RUN > count) {
        emit(self, (hlo_instruction){HLO_GATHER, count, size, to,
                                     .sources = hlo_arena_copy(&self->plan->arena, sources,
                                                               (size_t)count * sizeof *sources)});
        return to;
    }
    for (int i = 0; i < count;) {
        const hlo_instruction run = first_run(sources + i, count - i, size, to + 2 * i * size);
        emit(self, run);
        i += run.count;
    }
    return to;
}

static int place_bytes(const hlo_planned_op *planned)
{
    const int count = (int)hlo_type_count(planned->result_types[0]);
    return ((count + HLO_KERNEL_PADDING - 1) & -HLO_KERNEL_PADDING) *
           (int)planned->tiles->widest_bytes;
}

static void add_elementwise(sequencer *self, const hlo_planned_op *planned)
{
    const hlo_op *op = planned->op;
    const hlo_tile_program *program = planned->tiles;
    const hlo_type *type = planned->result_types[0];
    const int count = (int)hlo_type_count(type), output = program->input_count;
    hlo_scratch_address places[HLO_MAX_TILE_PLACES], sources[MOST_ELEMENTS];
    uint64_t splats = 0;
    for (int i = 0; i < output; i++) {
        hlo_value view = *addresses_of(self, op->operands.items[i]);
        int64_t strides[HLO_MAX_RANK];
        hlo_operand_strides(planned, i, &view, type->rank, strides);
        view.rank = type->rank;
        view.dims = (int64_t *)type->dims;
        view.strides = strides;
        hlo_tensor_read(&view, sources);
        const int size = program->element_bytes[i], splat_count = HLO_SPLAT_BYTES / size;
        const bool is_splat = program->splat_takers >> i & 1 && count > splat_count &&
                              run_length(sources, count, 0) == count;
        splats |= (uint64_t)is_splat << i;
        places[i] = lay_out(self, sources, is_splat ? splat_count : count, size);
    }
    places[output] = reserve(self, SCRATCH, bytes_of(type));
    for (int i = output + 1; i < program->place_count; i++)
        places[i] = places[output] + 2 * (i - output) * place_bytes(planned);
    for (int s = 0; s < program->step_count; s++) {
        hlo_instruction call = {HLO_CALL, count, .to = places[program->steps[s].out],
                                .call = program->steps[s]};
        for (int i = 0; i < 3; i++) {
            call.from[i] = places[call.call.in[i]];
            call.call.args.is_splat[i] = splats >> call.call.in[i] & 1;
        }
        emit(self, call);
    }
    note(self, op->results.items[0], places[output], program->element_bytes[output]);
}

/* The op itself moves the addresses, as it would the elements. */
static void add_move(sequencer *self, const hlo_planned_op *planned)
{
    const hlo_op *op = planned->op;
    hlo_value *operands[HLO_MAX_ELEMENTWISE_OPERANDS], *moved = NULL;
    for (int i = 0; i < op->operands.count; i++)
        operands[i] = addresses_of(self, op->operands.items[i]);
    const known_value *result = note(self, op->results.items[0], 0, 0);
    hlo_type type = *planned->result_types[0];
    type.element = HLO_I32;
    hloref_error *error = op->def->eval(&(hlo_step){.op = op,
                                                    .context = &self->context,
                                                    .operands = operands,
                                                    .types = (const hlo_type *[]){&type},
                                                    .results = &moved,
                                                    .plan = planned});
    if (!error)
        hlo_tensor_read(moved, result->addresses->data);
    hlo_value_release(moved);
    if (error)
        hlo_arena_abandon(&self->arena, error);
}

static bool is_fixed_move(const hlo_op *op)
{
    const hlo_role role = op->def->role;
    return op->dialect & HLO_CORE && !op->def->steering && !op->region_count &&
           (role == HLO_MOVES_ELEMENTS || role == HLO_RESHAPES || role == HLO_TRANSPOSES ||
            role == HLO_STRETCHES || role == HLO_REPEATS) &&
           !hlo_op_has(op, HLO_READS_VALUES | HLO_TAKES_SHAPE | HLO_SIDE_EFFECT);
}

static bool is_small(const hlo_type *type)
{
    return type->kind == HLO_TENSOR && !type->quantization && hlo_type_count(type) > 0 &&
           hlo_type_count(type) <= MOST_ELEMENTS;
}

static bool can_join(const hlo_planned_op *planned)
{
    const hlo_op *op = planned->op;
    if (!planned->is_static || op->results.count != 1 || !is_small(planned->result_types[0]) ||
        op->operands.count > HLO_MAX_ELEMENTWISE_OPERANDS)
        return false;
    for (int i = 0; i < op->operands.count; i++)
        if (!is_small(hlo_operand_type(op, i)) ||
            (!planned->tiles &&
             hlo_operand_type(op, i)->element != planned->result_types[0]->element))
            return false;
    return planned->tiles ? planned->tiles->cost < HLO_LEAST_SLOW_COST : is_fixed_move(op);
}

static bool has_room(const sequencer *self, const hlo_planned_op *planned)
{
    const hlo_op *op = planned->op;
    int bytes = self->owed + SPILL_BYTES + bytes_of(planned->result_types[0]) + ALIGNMENT;
    for (int i = 0; i < op->operands.count; i++)
        bytes += bytes_of(hlo_operand_type(op, i)) + ALIGNMENT;
    if (planned->tiles)
        bytes += planned->tiles->place_count * place_bytes(planned);
    return self->sequence->op_count < MOST_OPS &&
           self->value_count + op->operands.count < MOST_VALUES &&
           self->used[SCRATCH] + bytes <= HLO_SEQUENCE_BYTES &&
           self->used[CONSTANTS] + bytes <= HLO_SEQUENCE_BYTES;
}

static void note_death(sequencer *self, int slot)
{
    known_value *value = find(self, slot);
    if (value)
        value->is_dead = true;
    if (value && !value->is_input)
        self->owed -= bytes_of(value->ssa->type) + ALIGNMENT;
    else
        HLO_APPEND(&self->plan->arena, self->sequence->dead_slots, self->sequence->dead_slot_count,
                   slot);
}

static void add_op(sequencer *self, const hlo_planned_op *planned)
{
    (planned->tiles ? add_elementwise : add_move)(self, planned);
    self->owed += bytes_of(planned->result_types[0]) + ALIGNMENT;
    for (int i = 0; i < planned->op->operands.count; i++)
        if (planned->is_last_use[i])
            note_death(self, planned->op->operands.items[i]->slot);
    for (int i = 0; i < planned->dead_slot_count; i++)
        note_death(self, planned->dead_slots[i].slot);
    self->sequence->op_count++;
}

static int claim_dead_input(sequencer *self, const hlo_type *type)
{
    for (known_value *value = self->values; value < self->values + self->value_count; value++) {
        if (value->is_input && value->is_dead && hlo_types_equal(value->ssa->type, type)) {
            value->is_dead = false;
            return value->ssa->slot;
        }
    }
    return -1;
}

static const hlo_sequence *finish(sequencer *self)
{
    hlo_arena *arena = &self->plan->arena;
    hlo_sequence *sequence = self->sequence;
    for (known_value *value = self->values; value < self->values + self->value_count; value++) {
        if (value->is_input || value->is_dead)
            continue;
        const hlo_type *type = value->ssa->type;
        const hlo_sequence_result result = {
            value->ssa->slot, claim_dead_input(self, type),
            lay_out(self, (hlo_scratch_address *)value->addresses->data,
                    (int)value->addresses->count, hlo_elements[type->element].bytes),
            type};
        HLO_APPEND(arena, sequence->results, sequence->result_count, result);
    }
    sequence->instructions =
        hlo_arena_copy(arena, sequence->instructions,
                       (size_t)sequence->instruction_count * sizeof(hlo_instruction));
    if (self->used[CONSTANTS])
        sequence->constants =
            hlo_arena_copy(arena, self->constants, (size_t)self->used[CONSTANTS] + SPILL_BYTES);
    return hlo_arena_copy(arena, sequence, sizeof *sequence);
}

/* Returns the number of ops that it has dealt with. */
static int plan_sequence(sequencer *self, hlo_planned_op *first)
{
    /* Views cost less than copies into the scratch and out of it. */
    int count = 0;
    bool computes = false;
    for (; count < MOST_OPS && can_join(&first[count]); count++)
        computes |= first[count].tiles != NULL;
    if (!computes && count < 3)
        return count ? count : 1;

    if (!self->constants)
        self->constants = hlo_arena_alloc(&self->arena, HLO_SEQUENCE_BYTES, 1);
    hlo_sequence *sequence = self->sequence = HLO_NEW(&self->arena, hlo_sequence, 1);
    self->value_count = self->owed = self->used[SCRATCH] = self->used[CONSTANTS] = 0;
    while (sequence->op_count < count && has_room(self, &first[sequence->op_count]))
        add_op(self, &first[sequence->op_count]);
    if (!sequence->op_count)
        return 1;
    first->sequence = finish(self);
    return sequence->op_count;
}

static bool is_loop(const hlo_op *op)
{
    return hlo_op_has(op, HLO_CONTROL_FLOW) && !hlo_runs_one_region_once(op);
}

/* What runs only once would not repay the planning. */
static void plan_block(sequencer *self, hlo_planned_op *planned, bool is_in_loop)
{
    while (planned->op->next) {
        const hlo_op *op = planned->op;
        for (int r = 0; hlo_op_has(op, HLO_CONTROL_FLOW) && r < op->region_count; r++)
            plan_block(self, planned->regions[r].blocks[0].ops, is_in_loop || is_loop(op));
        planned += is_in_loop ? plan_sequence(self, planned) : 1;
    }
}

static void plan_body(void *data)
{
    sequencer *self = data;
    plan_block(self, self->plan->body.blocks[0].ops, false);
}

static void plan_with_own_arena(void *data)
{
    sequencer *self = data;
    hloref_error *error = hlo_arena_run(&self->arena, plan_body, self);
    if (error)
        hlo_arena_abandon(&self->plan->arena, error);
}

hloref_error *hlo_plan_sequences(hlo_plan *plan)
{
    sequencer self = {.plan = plan};
    HLO_TRY(hlo_heap_create(&self.context.heap));
    hloref_error *error = hlo_arena_run(&plan->arena, plan_with_own_arena, &self);
    hlo_arena_free(&self.arena);
    hlo_heap_release(self.context.heap);
    return error;
}
