#include "judge/stages/stage_budget.h"

#include <inttypes.h>
#include <stdlib.h>

#include "ir/roles.h"

enum { GROWTH = 64, SPARE_STEPS = 100000 };

typedef struct {
    uint64_t taken, most;
} tally;

/* Compilers turn some ops into loops over their elements, as XLA does with scatter. */
static bool may_become_a_loop(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    return !op->def->tile && role != HLO_SUMS_PRODUCTS && role < HLO_PASSES_ON &&
           (!hlo_role_moves_elements(role) || role >= HLO_GATHERS);
}

static hloref_error *weigh_step(void *data, const hlo_step *step)
{
    tally *self = data;
    self->taken++;
    if (!may_become_a_loop(step->op) || !step->op->next)
        return NULL;
    for (int i = 0; i < step->op->operands.count; i++)
        self->taken += step->operands[i] ? (uint64_t)step->operands[i]->count : 0;
    for (int i = 0; i < step->op->results.count; i++)
        self->taken += (uint64_t)step->results[i]->count;
    return NULL;
}

static hloref_error *count_step(void *data, const hlo_step *step)
{
    (void)step;
    tally *self = data;
    return ++self->taken <= self->most ? NULL
                                       : hlo_error(HLOREF_CHECK_FAILED,
                                                   "it does not end within %" PRIu64
                                                   " steps, far more than the first stage takes",
                                                   self->most);
}

static hloref_error *ignore_step(void *data, const hlo_step *step)
{
    (void)data;
    (void)step;
    return NULL;
}

hloref_error *hlo_find_stage_budget(const hloref_function *function, const hloref_context *context,
                                    hlo_value *const inputs[], size_t input_count,
                                    uint64_t *out_steps)
{
    const int count = function->results.types.count;
    hlo_value **results = calloc((size_t)count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    hloref_context quiet = *context;
    hlo_context_silence(&quiet);
    tally self = {0};
    hloref_error *error = hlo_run_watched(function, &quiet, HLO_RUN_LITERAL,
                                          &(hlo_observer){ignore_step, weigh_step, .data = &self},
                                          inputs, input_count, results);
    hlo_values_release(results, count);
    free(results);
    *out_steps = GROWTH * self.taken + SPARE_STEPS;
    return error;
}

hloref_error *hlo_run_within_budget(const hloref_function *function, const hloref_context *context,
                                    hlo_value *const inputs[], size_t input_count, uint64_t steps,
                                    hlo_value *out_results[], bool *out_is_endless)
{
    tally self = {.most = steps};
    hloref_error *error = hlo_run_watched(function, context, hlo_default_run_mode(context),
                                          &(hlo_observer){count_step, ignore_step, .data = &self},
                                          inputs, input_count, out_results);
    *out_is_endless = self.taken > self.most;
    return error;
}
