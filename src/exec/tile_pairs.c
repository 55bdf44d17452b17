#include "exec/tile_pairs.h"

/* Whether what the place holds before that step is still wanted. */
static bool is_live(const hlo_tile_program *program, int place, int step_index)
{
    if (place < program->input_count + program->output_count)
        return true;
    for (int s = step_index; s < program->step_count && program->steps[s].out != place; s++)
        for (int i = 0; i < 3; i++)
            if (program->steps[s].in[i] == place)
                return true;
    return false;
}

static bool pairs_with_next(const hlo_tile_program *program, int index)
{
    if (index + 1 == program->step_count)
        return false;
    const hlo_tile_step *first = &program->steps[index], *second = first + 1;
    return hlo_can_pair(first->kernel, first->args.element) &&
           hlo_can_pair(second->kernel, second->args.element) &&
           first->compute == second->compute &&
           (second->in[0] == first->out) != (second->in[1] == first->out) &&
           !is_live(program, first->out, index + 2);
}

/* Whether three steps are x << y | x >> z, and nothing else reads the shifted values. */
static bool starts_rotation(const hlo_tile_program *program, int index)
{
    if (index + 2 >= program->step_count)
        return false;
    const hlo_tile_step *left = &program->steps[index], *right = left + 1, *both = left + 2;
    return left->kernel == HLO_K_SHIFT_LEFT && right->kernel == HLO_K_SHIFT_RIGHT_LOGICAL &&
           both->kernel == HLO_K_OR && left->args.element == HLO_U32 &&
           left->in[0] == right->in[0] && right->in[1] != left->out && both->in[0] == left->out &&
           both->in[1] == right->out && !is_live(program, left->out, index + 3) &&
           !is_live(program, right->out, index + 3);
}

void hlo_pair_steps(hlo_tiler *tiler)
{
    int count = 0;
    for (int s = 0; s < tiler->program.step_count; s++) {
        hlo_tile_step step = tiler->steps[s];
        if (pairs_with_next(&tiler->program, s)) {
            const hlo_tile_step *second = &tiler->steps[++s];
            const bool is_swapped = second->in[1] == step.out;
            step.args.pair = (hlo_kernel_pair){step.kernel, second->kernel, is_swapped};
            step.in[2] = second->in[!is_swapped];
            step.out = second->out;
        } else if (starts_rotation(&tiler->program, s)) {
            const hlo_tile_step *right = &tiler->steps[++s];
            step.args.pair = (hlo_kernel_pair){step.kernel, right->kernel, false};
            step.in[2] = right->in[1];
            step.out = tiler->steps[++s].out;
        }
        tiler->steps[count++] = step;
    }
    tiler->program.step_count = count;
}
