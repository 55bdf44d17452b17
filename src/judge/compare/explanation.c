#include "judge/compare/explanation.h"

#include <stdlib.h>

#include "exec/context.h"
#include "ir/roles.h"
#include "judge/bounds/algorithm_noise.h"

/* Nobody has asked for an explanation, so it is not worth a long wait. */
enum { MOST_BYTES = 1 << 30, MOST_STEPS = 1000000 };

typedef struct {
    const hlo_bounds_job *job;
    const hlo_compared *results;
    hlo_bounds *bounds;
    hlo_value **golden; /* hloref's own results, since any others would count as noise */
    hloref_context context;
    bool was_interrupted;
} search;

static bool has_floats(hlo_types types)
{
    for (int i = 0; i < types.count; i++)
        if (hlo_type_is_shaped(types.items[i]) &&
            hlo_element_is(types.items[i]->element, HLO_FLOAT | HLO_COMPLEX))
            return true;
    return false;
}

static hloref_error *note_allowances(hlo_op *op, void *data)
{
    unsigned *relevant = data;
    if (!op->results.count || !hlo_type_is_shaped(op->results.items[0]->type))
        return NULL;
    const hlo_element result = op->results.items[0]->type->element;
    if (hlo_element_is(result, HLO_FLOAT | HLO_COMPLEX))
        *relevant |= HLO_ALLOW_FLUSH;
    if (hlo_element_is_narrow(result) && hlo_rounds_many_times(op))
        *relevant |= HLO_ALLOW_NARROW_SUMS;
    if (hlo_role_of(op) == HLO_SUMS_PRODUCTS &&
        hlo_element_part(op->operands.items[0]->type->element) == HLO_F32)
        *relevant |= HLO_ALLOW_TF32 | HLO_ALLOW_BF16_DOTS;
    return NULL;
}

static unsigned untried_allowances(const hloref_function *function, hlo_liberties liberties)
{
    const hlo_module *module = function->ir->module;
    unsigned relevant = has_floats(function->arguments.types) ? HLO_ALLOW_FLUSH : 0;
    for (int i = 0; i < module->function_count; i++)
        hlo_walk(&module->functions[i]->body, note_allowances, &relevant);
    if (liberties.allowed & HLO_ALLOW_BF16_DOTS)
        relevant &= ~(unsigned)HLO_ALLOW_TF32;
    return relevant & ~liberties.allowed;
}

bool hlo_cannot_explain(const hloref_function *function, hlo_liberties liberties)
{
    return !untried_allowances(function, liberties);
}

static bool is_too_large(const hlo_bounds_job *job, const hlo_compared results[])
{
    size_t bytes = 0;
    for (int i = 0; i < job->function->arguments.types.count; i++)
        bytes += hlo_tensor_bytes(job->inputs[i]);
    for (int i = 0; i < job->function->results.types.count; i++)
        bytes += hlo_tensor_bytes(results[i].golden);
    return bytes > MOST_BYTES;
}

/* An interruption must reach the caller, while any other failure only leaves no explanation. */
static bool ask_interrupter(void *data)
{
    search *self = data;
    const hloref_context *context = self->job->context;
    return self->was_interrupted |= context->interrupter(context->interrupter_data);
}

typedef enum { FAILS, PASSES_UNJUDGED, PASSES } outcome;

/* A result that has failed must be judged still: it is no explanation that anything would pass. */
static outcome judge(const hlo_compared *result, hlo_bounds bounds)
{
    hlo_compared looser = {result->actual, result->golden, .bounds = bounds,
                           .zeros_have_signs = result->zeros_have_signs};
    hlo_differences found;
    hlo_find_differences(&looser, NULL, &found);
    if (!hlo_result_passes(&looser, &found))
        return FAILS;
    if (hlo_is_worth_a_verdict(result->golden->count, hlo_count_unjudged(result->golden, &bounds)))
        return PASSES;
    looser.bounds = result->bounds;
    hlo_find_differences(&looser, NULL, &found);
    return hlo_result_passes(&looser, &found) ? PASSES : PASSES_UNJUDGED;
}

static hloref_error *try_allowing(search *self, unsigned more, outcome *out_outcome)
{
    hlo_bounds_job job = *self->job;
    job.context = &self->context;
    job.golden = self->golden;
    job.liberties.allowed |= more;
    HLO_TRY(hlo_find_bounds(&job, self->bounds));
    *out_outcome = PASSES;
    for (int i = 0; i < job.function->results.types.count; i++) {
        const outcome found = *out_outcome ? judge(&self->results[i], self->bounds[i]) : FAILS;
        *out_outcome = found < *out_outcome ? found : *out_outcome;
        hlo_bounds_release(&self->bounds[i]);
    }
    return NULL;
}

/* The loosest model comes first, since most failures are faults that nothing explains. */
static hloref_error *find_fewest(search *self, unsigned needed, unsigned *out_allowances)
{
    static const unsigned loosest_first[] = {HLO_ALLOW_BF16_DOTS, HLO_ALLOW_TF32,
                                             HLO_ALLOW_NARROW_SUMS, HLO_ALLOW_FLUSH};
    outcome best;
    HLO_TRY(try_allowing(self, needed, &best));
    for (size_t i = 0; best && i < sizeof loosest_first / sizeof *loosest_first; i++) {
        const unsigned fewer = needed & ~loosest_first[i];
        if (fewer == needed || !fewer)
            continue;
        outcome found = best;
        if (loosest_first[i] != HLO_ALLOW_TF32 || !(needed & HLO_ALLOW_BF16_DOTS))
            HLO_TRY(try_allowing(self, fewer, &found));
        needed = found ? fewer : needed;
        best = found ? found : best;
    }
    *out_allowances = best == PASSES ? needed : 0;
    return NULL;
}

static hloref_error *run_and_search(search *self, unsigned untried, unsigned *out_allowances)
{
    const hloref_function *function = self->job->function;
    HLO_TRY(hloref_function_run(function, &self->context, self->job->inputs,
                                (size_t)function->arguments.types.count, self->golden));
    for (int i = 0; i < function->results.types.count; i++) {
        const hlo_value *own = self->golden[i];
        const hlo_type type = hlo_tensor_type(own->element, own->rank, own->dims);
        if (!hlo_type_admits(&type, self->results[i].golden) ||
            !hlo_type_admits(&type, self->results[i].actual))
            return NULL;
    }
    return find_fewest(self, untried, out_allowances);
}

hloref_error *hlo_explain_failure(const hlo_bounds_job *job, const hlo_compared results[],
                                  unsigned *out_allowances)
{
    *out_allowances = 0;
    const unsigned untried = untried_allowances(job->function, job->liberties);
    if (!untried || is_too_large(job, results))
        return NULL;
    const int count = job->function->results.types.count;
    search self = {job, results, .context = *job->context};
    self.bounds = calloc((size_t)count + 1, sizeof *self.bounds);
    self.golden = calloc((size_t)count + 1, sizeof *self.golden);
    hlo_context_silence(&self.context);
    if (self.context.max_steps > MOST_STEPS)
        self.context.max_steps = MOST_STEPS;
    if (self.context.interrupter)
        hloref_context_interrupt_by(&self.context, ask_interrupter, &self);
    hloref_error *error =
        self.bounds && self.golden ? run_and_search(&self, untried, out_allowances) : NULL;
    hlo_values_release(self.golden, self.golden ? count : 0);
    free(self.golden);
    free(self.bounds);
    if (self.was_interrupted)
        return error;
    hloref_error_free(error);
    return NULL;
}
