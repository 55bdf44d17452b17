#include "judge/bounds/other_runs.h"

#include <stdlib.h>

#include "exec/world.h"
#include "ir/roles.h"
#include "judge/bounds/algorithm_noise.h"
#include "judge/bounds/elementwise_noise.h"
#include "judge/bounds/excess_precision.h"
#include "judge/bounds/flushed_results.h"
#include "numeric/split_mix.h"

/* A change may make a loop take more turns, but not without end. */
enum { STEP_FACTOR = 4, SPARE_STEPS = 1000 };

/* The op that a process is running, unless it only runs others. All zeros is none. */
typedef struct {
    const hlo_op *op;
    int depth; /* of the ops in its body, which its own error covers */
    enum { EXACT, ELEMENTWISE, ALGORITHM } rounding;
    hlo_value *operands[2];
    hlo_algorithm_noise algorithm;
    hlo_chooser chooser;
} running_op;

typedef struct {
    const hlo_bounds_job *job;
    hloref_context context;
    const hloref_context *usual; /* of a step that has been given the next one for a while */
    hloref_context ordered;
    uint64_t most_steps;
    hlo_survey survey;
    hlo_noise noise;
    hlo_choice choice;
    bool flushes_inputs;
    running_op now;
} watcher;

static hloref_error *count_step(watcher *self)
{
    return ++self->survey.steps > self->most_steps ? hlo_invalid("the changed run does not end")
                                                   : NULL;
}

/* Whether the op is one to act on as it starts. */
static bool enter(watcher *self, const hlo_op *op)
{
    if (self->now.op) {
        self->now.depth++;
        return false;
    }
    if (hlo_is_control(op) || hlo_role_of(op) == HLO_RUNS_ON_SHARDS || !op->results.count)
        return false;
    self->now.op = op;
    self->now.rounding = hlo_rounds_elementwise(op)  ? ELEMENTWISE
                         : hlo_rounds_many_times(op) ? ALGORITHM
                                                     : EXACT;
    return true;
}

static bool leave(watcher *self)
{
    if (self->now.depth) {
        self->now.depth--;
        return false;
    }
    const bool was_entered = self->now.op != NULL;
    self->now.op = NULL;
    return was_entered;
}

static void forget_op(watcher *self)
{
    hlo_values_release(self->now.operands, 2);
    hlo_scatter_targets_free(&self->now.algorithm.scatter);
    hlo_chooser_free(&self->now.chooser);
}

static hloref_error *around_wait(void *data, hlo_run *run)
{
    watcher *self = data;
    const running_op waiting = self->now;
    self->now = (running_op){0};
    hloref_error *error = hlo_wait_for_others(run);
    forget_op(self); /* of a process that has failed */
    self->now = waiting;
    if (error)
        forget_op(self);
    return error;
}

/* Large windows are left out, since a cumulative sum in the written order takes quadratic time. */
static bool sums_in_any_order(const watcher *self, const hlo_step *step)
{
    enum { MOST_WINDOW_WORK = 1 << 22 };
    const hlo_role role = hlo_role_of(step->op);
    if (self->now.rounding == ALGORITHM && role == HLO_REDUCES_WINDOWS)
        return hlo_count_terms(step) * (double)step->operands[0]->count <= MOST_WINDOW_WORK;
    return self->now.rounding == ALGORITHM &&
           (role == HLO_SUMS_PRODUCTS || role == HLO_REDUCES || role == HLO_NORMALIZES);
}

static hloref_error *before_choice(void *data, const hlo_step *step)
{
    watcher *self = data;
    HLO_TRY(count_step(self));
    if (!enter(self, step->op))
        return NULL;
    self->survey.roundings += self->now.rounding != EXACT;
    self->survey.rounds_many_times |= self->now.rounding == ALGORITHM;
    self->survey.sums |= sums_in_any_order(self, step);
    return hlo_chooser_start(&self->now.chooser, step, self->job->liberties);
}

static hloref_error *after_choice(void *data, const hlo_step *step)
{
    watcher *self = data;
    if (!leave(self))
        return NULL;
    HLO_TRY(hlo_choose(&self->now.chooser, step, self->choice, &self->survey.has_choices));
    forget_op(self);
    return NULL;
}

/* Typical noise on an element-wise op follows its operands. Any other follows the step. */
static hlo_noise noise_of_step(const watcher *self)
{
    hlo_noise noise = self->noise;
    if (noise.kind != HLO_TYPICAL_NOISE || self->now.rounding == ALGORITHM)
        noise.seed = hlo_mix_bits(noise.seed + self->survey.steps);
    return noise;
}

static hloref_error *before_noise(void *data, const hlo_step *step)
{
    watcher *self = data;
    HLO_TRY(count_step(self));
    if (!enter(self, step->op))
        return NULL;
    for (int i = 0; self->now.rounding == ELEMENTWISE && i < step->op->operands.count; i++)
        self->now.operands[i] = hlo_value_retain(step->operands[i]);
    if (self->noise.kind == HLO_NO_NOISE) {
        self->ordered = *(self->usual = step->context);
        self->ordered.accumulate = HLO_ACCUMULATE_ORDERED;
        self->ordered.flushes_denormals = false;
        if (sums_in_any_order(self, step))
            ((hlo_step *)step)->context = &self->ordered;
        return NULL;
    }
    self->now.algorithm = (hlo_algorithm_noise){.noise = noise_of_step(self),
                                                .allowed = self->job->liberties.allowed};
    return self->now.rounding == ALGORITHM ? hlo_shake_operands(step, &self->now.algorithm) : NULL;
}

static hloref_error *after_noise(void *data, const hlo_step *step)
{
    watcher *self = data;
    if (!leave(self))
        return NULL;
    if (self->noise.kind == HLO_NO_NOISE)
        ((hlo_step *)step)->context = self->usual;
    if (self->now.rounding == ELEMENTWISE)
        HLO_TRY(hlo_shake_elementwise(step, self->now.operands, noise_of_step(self)));
    else if (self->now.rounding == ALGORITHM && self->noise.kind != HLO_NO_NOISE)
        HLO_TRY(hlo_shake_results(step, &self->now.algorithm));
    forget_op(self);
    return NULL;
}

static watcher watcher_of(const hlo_bounds_job *job, const hlo_survey *survey)
{
    watcher self = {.job = job, .context = *job->context};
    hlo_context_silence(&self.context);
    self.most_steps = survey ? STEP_FACTOR * survey->steps + SPARE_STEPS : UINT64_MAX;
    return self;
}

/* Only a limit that the user has set, or an interrupt, is no doing of the changes. */
static hloref_error *forgive(hloref_error *error)
{
    if (error && error->status == HLOREF_LIMIT)
        return error;
    hloref_error_free(error);
    return NULL;
}

static hloref_error *run(watcher *self, const hloref_function *function,
                         const hlo_observer *observer, hlo_value *results[])
{
    const int count = function->arguments.types.count;
    hlo_value **inputs = calloc((size_t)count + 1, sizeof *inputs);
    if (!inputs)
        return hlo_out_of_memory();
    hloref_error *error = NULL;
    for (int i = 0; i < count && !error; i++) {
        inputs[i] = hlo_value_retain(self->job->inputs[i]);
        if (self->flushes_inputs && hlo_elements[inputs[i]->element].format.exponent_bits >= 8)
            error = hlo_flush_subnormals(self->context.heap, &inputs[i]);
    }
    if (!error)
        error = hlo_run_watched(function, &self->context, HLO_RUN_LITERAL, observer, inputs,
                                (size_t)count, results);
    forget_op(self);
    hlo_values_release(inputs, count);
    free(inputs);
    return error;
}

hloref_error *hlo_survey_run(const hlo_bounds_job *job, hlo_survey *out_survey)
{
    const int count = job->function->results.types.count;
    hlo_value **results = calloc((size_t)count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    watcher self = watcher_of(job, NULL);
    hloref_error *error =
        run(&self, job->function, &(hlo_observer){before_choice, after_choice, &self, around_wait},
            results);
    hlo_values_release(results, count);
    free(results);
    *out_survey = self.survey;
    return error || job->finds_only_marks || !self.survey.roundings
               ? error
               : hlo_with_excess_precision(job->function, &out_survey->widened);
}

void hlo_survey_free(hlo_survey *survey)
{
    if (survey->widened)
        hloref_module_free(survey->widened->module);
}

hloref_error *hlo_run_with_choice(const hlo_bounds_job *job, const hlo_survey *survey,
                                  hlo_choice choice, hlo_value *results[])
{
    watcher self = watcher_of(job, survey);
    self.choice = choice;
    return forgive(run(&self, job->function,
                       &(hlo_observer){before_choice, after_choice, &self, around_wait}, results));
}

static hloref_error *run_widened(watcher *self, const hloref_function *widened,
                                 hlo_value *results[])
{
    self->context.computes_in_f64 = false;
    self->context.accumulate = HLO_ACCUMULATE_EXACT;
    return forgive(run(self, widened ? widened : self->job->function,
                       &(hlo_observer){before_noise, after_noise, self, around_wait}, results));
}

hloref_error *hlo_run_with_noise(const hlo_bounds_job *job, const hlo_survey *survey,
                                 hlo_noise noise, hlo_value *results[])
{
    watcher self = watcher_of(job, survey);
    self.noise = noise;
    self.noise.seed = hlo_mix_bits(noise.seed + 1);
    return run_widened(&self, survey->widened, results);
}

hloref_error *hlo_run_plainly(const hlo_bounds_job *job, const hlo_survey *survey,
                              hlo_value *results[])
{
    watcher self = watcher_of(job, survey);
    if (job->liberties.allowed & HLO_ALLOW_FLUSH) {
        self.context.flushes_denormals = !self.context.flushes_denormals;
        /* The kernels of the element-wise ops flush their own operands. */
        self.flushes_inputs = self.context.flushes_denormals && survey->rounds_many_times;
    }
    /* Sums in a narrow type stall, which only doing them shows. */
    const bool sums_in_f32 = survey->sums && !(job->liberties.allowed & HLO_ALLOW_NARROW_SUMS);
    return run_widened(&self, sums_in_f32 ? survey->widened : NULL, results);
}
