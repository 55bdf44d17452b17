#include "ops/control/scalar_loop.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "exec/region_program.h"
#include "ir/roles.h"

enum { CONDITION, BODY, PLACE_BYTES = HLO_KERNEL_PADDING * 16, TURNS_BETWEEN_INTERRUPTS = 256 };

/* The extra cache line keeps the places out of each other's cache sets. */
typedef char place[PLACE_BYTES + 64];

/* The body reads one of the two states and writes the other, so there are places for each. */
typedef struct {
    alignas(64) place states[2][HLO_MAX_TILE_PLACES], scratch[2][HLO_MAX_TILE_PLACES];
    hlo_region_tiler built[2];
    const hlo_tile_program *programs[2];
    void *places[2][2][HLO_MAX_TILE_PLACES]; /* by region, then by the state that it reads */
} scalar_loop;

/* The steps that the evaluator would count for one turn, or 0 if a call hides some. */
static uint64_t steps_per_turn(const hlo_op *loop)
{
    uint64_t steps = 0;
    for (int r = CONDITION; r <= BODY; r++) {
        if (!hlo_region_is_elementwise(loop->regions[r]))
            return 0;
        for (const hlo_op *op = loop->regions[r]->blocks[0]->first; op; op = op->next, steps++)
            if (hlo_role_of(op) == HLO_CALLS)
                return 0;
    }
    return steps;
}

static void assign_places(scalar_loop *loop, int region, int state)
{
    const hlo_tile_program *program = loop->programs[region];
    void **places = loop->places[region][state];
    for (int i = 0; i < program->place_count; i++)
        places[i] = loop->scratch[region][i];
    for (int i = 0; i < program->input_count; i++) {
        const hlo_region_input input = loop->built[region].inputs[i];
        if (input.scalar)
            memcpy(places[i], input.scalar, program->element_bytes[i]);
        else
            places[i] = loop->states[state][input.argument];
    }
    for (int i = 0; region == BODY && i < program->output_count; i++)
        places[program->input_count + i] = loop->states[!state][i];
}

static bool build(scalar_loop *loop, const hlo_step *step)
{
    for (int r = CONDITION; r <= BODY; r++) {
        const hlo_region *region = step->op->regions[r];
        loop->programs[r] =
            hlo_tile_region(&loop->built[r], step, region, hlo_region_exit(region)->operands);
        if (!loop->programs[r])
            return false;
    }
    for (int i = 0; i < 4; i++)
        assign_places(loop, i / 2, i % 2);
    return true;
}

static hloref_error *run_turns(scalar_loop *loop, hlo_step *step, uint64_t turn_steps)
{
    const hlo_kernels *kernels = &step->context->kernels;
    for (int i = 0; i < step->op->operands.count; i++)
        memcpy(loop->states[0][i], step->operands[i]->data, hlo_tensor_bytes(step->operands[i]));
    const char *goes_on = loop->scratch[CONDITION][loop->programs[CONDITION]->input_count];
    const uint64_t most_turns = (step->context->max_steps - step->run->steps) / turn_steps;
    uint64_t turns = 0;
    while (turns < most_turns) {
        hlo_tile_program_run(loop->programs[CONDITION], kernels, loop->places[CONDITION][turns % 2],
                             1);
        if (!*goes_on)
            break;
        hlo_tile_program_run(loop->programs[BODY], kernels, loop->places[BODY][turns % 2], 1);
        if (++turns % TURNS_BETWEEN_INTERRUPTS == 0 && hlo_pool_ask(step->context->pool))
            return hlo_check_interrupt(step->context->pool);
    }
    step->run->steps += turns * turn_steps;

    for (int i = 0; i < step->op->operands.count; i++) {
        hlo_value *value;
        HLO_TRY(
            hlo_tensor_create(step->context->heap, step->operands[i]->element, 0, NULL, &value));
        memcpy(value->data, loop->states[turns % 2][i], hlo_tensor_bytes(value));
        hlo_value_release(step->operands[i]);
        step->operands[i] = value;
    }
    return NULL;
}

hloref_error *hlo_advance_scalar_loop(hlo_step *step)
{
    /* Only the optimiser's functions keep their constants aside. The others are its oracle. */
    const bool is_literal = !step->op->block->region->function->constants;
    const uint64_t turn_steps = is_literal || step->run->observer ? 0 : steps_per_turn(step->op);
    if (!turn_steps)
        return NULL;
    scalar_loop *loop = aligned_alloc(alignof(scalar_loop), sizeof *loop);
    if (!loop)
        return hlo_out_of_memory();
    hloref_error *error = build(loop, step) ? run_turns(loop, step, turn_steps) : NULL;
    free(loop);
    return error;
}
