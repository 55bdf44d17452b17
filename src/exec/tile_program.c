#include "exec/tile_program.h"

#include <stddef.h>
#include <string.h>

/* Inputs are the registers from 0, and step i writes register FIRST_RESULT + i. */
enum { FIRST_RESULT = HLO_MAX_TILE_PLACES, REGISTER_COUNT = FIRST_RESULT + HLO_MAX_TILE_STEPS };

void hlo_tiler_start(hlo_tiler *tiler, bool flushes_denormals)
{
    memset(tiler, 0, offsetof(hlo_tiler, output_registers));
    tiler->flushes_denormals = flushes_denormals;
    tiler->program.steps = tiler->steps;
}

static void note_element(hlo_tile_program *program, hlo_element element)
{
    if (hlo_element_bytes(element) > program->widest_bytes)
        program->widest_bytes = hlo_element_bytes(element);
}

static bool add_place(hlo_tiler *tiler, hlo_element element)
{
    hlo_tile_program *program = &tiler->program;
    tiler->is_too_large |= program->place_count == HLO_MAX_TILE_PLACES;
    if (tiler->is_too_large)
        return false;
    program->element_bytes[program->place_count++] = (uint8_t)hlo_element_bytes(element);
    note_element(program, element);
    return true;
}

int hlo_tiler_add_input(hlo_tiler *tiler, hlo_element element)
{
    return add_place(tiler, element) ? tiler->program.input_count++ : 0;
}

static int step_cost(const hlo_tile_step *step)
{
    const int cost = step->kernel >= HLO_K_POLYGAMMA                                ? 128
                     : step->kernel >= HLO_K_EXP || step->kernel == HLO_K_REMAINDER ? 16
                                                                                    : 1;
    return step->compute >= HLO_COMPUTE_C64 ? 16 * cost : cost;
}

int hlo_tile_step_add(hlo_tiler *tiler, hlo_tile_step step)
{
    hlo_tile_program *program = &tiler->program;
    tiler->is_too_large |= program->step_count == HLO_MAX_TILE_STEPS;
    if (tiler->is_too_large)
        return 0;
    step.out = FIRST_RESULT + program->step_count;
    tiler->steps[program->step_count++] = step;
    program->cost += step_cost(&step);
    note_element(program, hlo_compute_element(step.compute));
    note_element(program, hlo_compute_element(hlo_elements[step.args.element].compute));
    return step.out;
}

int hlo_tile_kernel(hlo_tiler *tiler, hlo_kernel kernel, hlo_element element, int a, int b)
{
    return hlo_tile_step_add(tiler, (hlo_tile_step){.kernel = kernel,
                                                    .compute = hlo_elements[element].compute,
                                                    .args.element = element,
                                                    .in = {a, b, HLO_NO_REGISTER}});
}

void hlo_tiler_add_output(hlo_tiler *tiler, int source, hlo_element element)
{
    hlo_tile_program *program = &tiler->program;
    /* An output needs a step of its own, and for a sole output that step must be the last. */
    bool needs_copy = source < FIRST_RESULT || source != FIRST_RESULT + program->step_count - 1;
    for (int i = 0; i < program->output_count; i++)
        needs_copy |= tiler->output_registers[i] == source;
    if (needs_copy)
        source = hlo_tile_kernel(tiler, HLO_K_COPY, hlo_element_of_same_size(element), source,
                                 HLO_NO_REGISTER);
    if (add_place(tiler, element))
        tiler->output_registers[program->output_count++] = source;
}

static uint64_t find_splat_takers(const hlo_tile_program *program)
{
    uint64_t takers = 0;
    for (int i = 0; i < program->input_count; i++)
        takers |= UINT64_C(1) << i;
    for (int s = 0; s < program->step_count; s++) {
        const hlo_tile_step *step = &program->steps[s];
        for (int i = 0; i < 3 && !hlo_takes_splats(step->kernel, step->args.element); i++)
            takers &= ~(UINT64_C(1) << step->in[i]);
    }
    return takers;
}

/* Gives each register a place, reusing a temporary once its last reader has run. */
const hlo_tile_program *hlo_tiler_finish(hlo_tiler *tiler)
{
    if (tiler->is_too_large)
        return NULL;
    hlo_tile_program *program = &tiler->program;
    int place_of[REGISTER_COUNT], last_reader[REGISTER_COUNT];
    for (int i = 0; i < program->input_count; i++)
        place_of[i] = i;
    for (int s = 0; s < program->step_count; s++) {
        place_of[FIRST_RESULT + s] = HLO_NO_REGISTER;
        last_reader[FIRST_RESULT + s] = s;
        for (int i = 0; i < 3 && tiler->steps[s].in[i] != HLO_NO_REGISTER; i++)
            last_reader[tiler->steps[s].in[i]] = s;
    }
    for (int i = 0; i < program->output_count; i++)
        place_of[tiler->output_registers[i]] = program->input_count + i;

    const int first_temporary = program->place_count;
    int busy_until[HLO_MAX_TILE_PLACES];
    for (int s = 0; s < program->step_count; s++) {
        hlo_tile_step *step = &tiler->steps[s];
        if (place_of[step->out] == HLO_NO_REGISTER) {
            int place = first_temporary;
            while (place < program->place_count && busy_until[place] >= s)
                place++;
            if (place == HLO_MAX_TILE_PLACES)
                return NULL;
            program->place_count += place == program->place_count;
            busy_until[place] = last_reader[step->out];
            place_of[step->out] = place;
        }
        step->out = place_of[step->out];
        for (int i = 0; i < 3; i++)
            step->in[i] = step->in[i] == HLO_NO_REGISTER ? step->out : place_of[step->in[i]];
    }
    program->splat_takers = find_splat_takers(program);
    return program;
}

const hlo_tile_program *hlo_tile_program_keep(hlo_arena *arena, const hlo_tile_program *program)
{
    hlo_tile_program *copy = hlo_arena_copy(arena, program, sizeof *program);
    copy->steps =
        hlo_arena_copy(arena, program->steps, (size_t)program->step_count * sizeof(hlo_tile_step));
    return copy;
}

static int unary_if(bool wanted, hlo_tiler *tiler, hlo_kernel kernel, hlo_element element, int a)
{
    return wanted ? hlo_tile_kernel(tiler, kernel, element, a, HLO_NO_REGISTER) : a;
}

/* A bool is stored as it is computed. */
int hlo_tile_widen(hlo_tiler *tiler, int stored, hlo_element element)
{
    return unary_if(hlo_element_is_narrow(element) && element != HLO_I1, tiler, HLO_K_WIDEN,
                    element, stored);
}

int hlo_tile_narrow(hlo_tiler *tiler, int computed, hlo_element element)
{
    return unary_if(hlo_element_is_narrow(element), tiler, HLO_K_NARROW, element, computed);
}

/* f8E8M0FNU has no zero to flush to. */
static int flush(hlo_tiler *tiler, int computed, hlo_element element)
{
    return unary_if(tiler->flushes_denormals && element != HLO_F8E8M0FNU &&
                        hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX),
                    tiler, HLO_K_FLUSH, element, computed);
}

int hlo_tile_operand(hlo_tiler *tiler, int stored, hlo_element element)
{
    return flush(tiler, hlo_tile_widen(tiler, stored, element), element);
}

int hlo_tile_result(hlo_tiler *tiler, int computed, hlo_element element)
{
    return hlo_tile_narrow(tiler, flush(tiler, computed, element), element);
}

int hlo_tile_convert(hlo_tiler *tiler, int stored, hlo_element from, hlo_element to)
{
    if (from == to)
        return stored;
    const int operand = hlo_tile_operand(tiler, stored, from);
    if (to == HLO_I1)
        return hlo_tile_kernel(tiler, HLO_K_NONZERO, from, operand, HLO_NO_REGISTER);
    const hlo_tile_step step = {.compute = hlo_elements[from].compute,
                                .args.element = to,
                                .in = {operand, HLO_NO_REGISTER, HLO_NO_REGISTER}};
    return hlo_tile_result(tiler, hlo_tile_step_add(tiler, step), to);
}

bool hlo_tile_program_is_runnable(const hlo_tile_program *program, const hlo_kernels *kernels)
{
    for (int s = 0; s < program->step_count; s++)
        if (!hlo_tile_step_kernel(&program->steps[s], kernels))
            return false;
    return true;
}

void hlo_tile_program_run(const hlo_tile_program *program, const hlo_kernels *kernels,
                          void *const places[], size_t count)
{
    for (int s = 0; s < program->step_count; s++) {
        const hlo_tile_step *step = &program->steps[s];
        const void *const in[] = {places[step->in[0]], places[step->in[1]], places[step->in[2]]};
        hlo_tile_step_kernel(step, kernels)(places[step->out], in, count, &step->args);
    }
}

void hlo_tile_program_run_on_splats(const hlo_tile_program *program, const hlo_kernels *kernels,
                                    void *const places[], uint64_t splats, size_t count)
{
    for (int s = 0; s < program->step_count; s++) {
        const hlo_tile_step *step = &program->steps[s];
        const void *const in[] = {places[step->in[0]], places[step->in[1]], places[step->in[2]]};
        hlo_kernel_args args = step->args;
        for (int i = 0; i < 3; i++)
            args.is_splat[i] = splats >> step->in[i] & 1;
        hlo_tile_step_kernel(step, kernels)(places[step->out], in, count, &args);
    }
}
