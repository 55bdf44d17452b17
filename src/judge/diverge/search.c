/* The search for the op that a backend gets wrong. Without a stated tolerance, the program's
 * results decide whether anything is wrong, just as in a comparison, and the ops only say where. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "judge/bounds/real_tiles.h"
#include "judge/diverge/follow.h"
#include "judge/diverge/verdict.h"

enum { DEFAULT_ULP = 4 };
/* The errors of one op explain those of the results unless they are so many times smaller. And an
 * op whose excess is put up with may take the results so many times further. */
enum { LEEWAY = 4 };

/* A stated tolerance goes with sums in any order and in the result's type, but not with flushing.
 */
#define STATED_LIBERTIES ((hlo_liberties){HLO_MARK_DISPUTED, HLO_ALLOW_NARROW_SUMS})

/* A piece cannot carry state over from the ops before it. */
static hloref_error *refuse_state(hlo_op *op, void *data)
{
    (void)data;
    return op->def && hlo_op_has(op, HLO_HAS_STATE)
               ? hlo_error_in_op(hlo_unsupported("diverge cannot check an op that has state"), op)
               : NULL;
}

static hloref_error *check_request(const hlo_search *self, hlo_value *const inputs[], size_t count)
{
    const hloref_function *function = self->function;
    const hlo_tolerance bounds = self->examiner.tolerance;
    if (!(bounds.atol >= 0 && bounds.atol < INFINITY && bounds.rtol >= 0 && bounds.rtol < INFINITY))
        return hlo_invalid("atol and rtol must be finite, and not negative");
    if (self->examiner.context.computes_in_f64)
        return hlo_invalid("diverge judges each op in its declared type, not with precision f64");
    if (count != hloref_function_argument_count(function))
        return hlo_invalid("@%.200s takes %d arguments, but the number of inputs is %zu",
                           function->ir->name, function->arguments.types.count, count);
    for (size_t i = 0; i < count; i++)
        HLO_TRY(hlo_check_argument(function, i, inputs[i]));
    const hlo_module *module = function->module->ir;
    for (int i = 0; i < module->function_count; i++)
        HLO_TRY(hlo_walk(&module->functions[i]->body, refuse_state, NULL));
    return NULL;
}

static hloref_error *take_stored_verdict(hlo_trial *whole, const hloref_case *stored)
{
    if (!(whole->bounds = calloc((size_t)whole->result_count + 1, sizeof *whole->bounds)))
        return hlo_out_of_memory();
    whole->is_stored = true;
    whole->case_tolerance = stored->has_model ? NULL : &stored->tolerance;
    for (int i = 0; i < whole->result_count; i++) {
        whole->golden[i] = hlo_value_retain(stored->expected[i]);
        const hlo_bounds bounds = whole->bounds[i] = hlo_case_bounds(stored, i);
        if (bounds.marks)
            hlo_value_retain(bounds.marks);
        if (bounds.bound)
            hlo_value_retain(bounds.bound);
    }
    return NULL;
}

/* If the backend cannot run the whole, the results that its ops arrive at stand in. */
static hloref_error *follow(hlo_search *self)
{
    hlo_trial *whole = &self->whole;
    hlo_value **results = calloc((size_t)whole->result_count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    hloref_error *error = hlo_follow(self, results);
    if (whole->outcome != HLOREF_BACKEND_RAN && results[0]) {
        hlo_values_release(whole->actual, whole->result_count);
        memcpy(whole->actual, results, (size_t)whole->result_count * sizeof *results);
        whole->outcome = HLOREF_BACKEND_RAN;
    } else {
        hlo_values_release(results, whole->result_count);
    }
    free(results);
    return error;
}

static hloref_error *seek_hidden_fault(hlo_search *self)
{
    self->seeks_hidden = true;
    return follow(self);
}

static hloref_error *search_with_tolerance(hlo_search *self)
{
    if (self->diagnosis->has_wrong_value)
        return NULL;
    self->examiner.slack = 1 + LEEWAY * self->worst_own;
    HLO_TRY(hlo_trial_judge(&self->whole));
    return self->whole.is_wrong ? seek_hidden_fault(self) : NULL;
}

static hlo_suspect *worst_suspect(const hlo_search *self)
{
    return self->suspects.count && self->suspects.items[0]->is_confirmed ? self->suspects.items[0]
                                                                         : NULL;
}

static bool is_explained(const hlo_search *self)
{
    const hlo_suspect *worst = worst_suspect(self);
    return worst && (self->whole.outcome != HLOREF_BACKEND_RAN || worst->effect > 1 ||
                     LEEWAY * worst->effect >= self->whole.excess);
}

static hloref_error *list_excesses(hlo_search *self)
{
    for (size_t i = 0; i < self->suspects.count && self->suspects.items[i]->is_confirmed; i++) {
        const hlo_suspect *suspect = self->suspects.items[i];
        hlo_growth_point *point = hlo_growth_at(&self->growth, suspect->leader.step);
        if (!point->has_effect) {
            point->op = suspect->leader.op;
            point->effect = suspect->effect;
            point->has_effect = true;
        }
        const double excess = suspect->trial.excess;
        HLO_TRY(hlo_record_excess(self->diagnosis, &suspect->site,
                                  (hloref_excess){.count = suspect->count ? suspect->count : 1,
                                                  .over_bound = excess,
                                                  .effect = suspect->effect}));
    }
    return NULL;
}

/* Bisection must not end at the ops that are known to be slightly off. */
static double slack_for_excesses(const hlo_search *self)
{
    double slack = 0;
    for (size_t i = 0; i < self->suspects.count && self->suspects.items[i]->is_confirmed; i++)
        slack = hlo_larger(slack, LEEWAY * hlo_larger(1, self->suspects.items[i]->leader.own));
    return hlo_larger(1, hlo_smaller(slack, self->whole.excess / LEEWAY));
}

/* `golden` would refuse such a program, so its ops must give the verdict. */
static bool has_no_verdict(const hlo_trial *whole)
{
    if (whole->outcome != HLOREF_BACKEND_RAN)
        return true;
    for (int i = 0; whole->bounds && i < whole->result_count; i++)
        if (hlo_is_worth_a_verdict(whole->golden[i]->count,
                                   hlo_count_unjudged(whole->golden[i], &whole->bounds[i])))
            return false;
    return whole->bounds && !whole->is_stored;
}

static hloref_error *search_with_model(hlo_search *self)
{
    hlo_trial *whole = &self->whole;
    HLO_TRY(hlo_trial_judge(whole));
    HLO_TRY(hlo_suspects_rank(&self->suspects, self->function, whole, false));
    if (whole->is_wrong && !is_explained(self))
        HLO_TRY(hlo_suspects_rank(&self->suspects, self->function, whole, true));
    HLO_TRY(list_excesses(self));
    if (!whole->is_wrong && !(worst_suspect(self) && has_no_verdict(whole)))
        return NULL;
    if (whole->is_wrong && !is_explained(self)) {
        self->examiner.slack = slack_for_excesses(self);
        HLO_TRY(seek_hidden_fault(self));
        self->examiner.slack = 1;
    }
    hlo_suspect *worst = worst_suspect(self);
    if (!worst || self->diagnosis->has_wrong_value)
        return NULL;
    self->blamed_step = worst->leader.step;
    return hlo_record_finding(self->diagnosis, &worst->site, &worst->trial, NULL);
}

static hloref_error *run_search(hlo_search *self, hlo_value *const inputs[], size_t count,
                                const hloref_case *stored)
{
    const hloref_function *function = self->function;
    hlo_examiner *examiner = &self->examiner;
    hlo_trial *whole = &self->whole;
    HLO_TRY(check_request(self, inputs, count));
    HLO_TRY(hloref_function_prepare(function, &examiner->context));
    for (int b = 0; b < function->ir->body.block_count; b++)
        for (const hlo_op *op = function->ir->body.blocks[b]->first; op; op = op->next)
            examiner->total++;
    HLO_TRY(hlo_trial_open_whole(examiner, function, inputs, whole));
    /* A program that fails by itself should say so, with its own lines, before anything else. */
    HLO_TRY(stored
                ? take_stored_verdict(whole, stored)
                : hloref_function_run(function, &examiner->context, inputs, count, whole->golden));
    HLO_TRY(hlo_trial_ask(whole));
    HLO_TRY(follow(self));
    HLO_TRY(examiner->has_tolerance ? search_with_tolerance(self) : search_with_model(self));
    if (self->blamed_step)
        hlo_growth_at(&self->growth, self->blamed_step)->is_blamed = true;
    HLO_TRY(hlo_record_results(self->diagnosis, whole, &self->growth));
    self->diagnosis->request_count = examiner->requests;
    return whole->is_wrong && !self->diagnosis->has_wrong_value
               ? hlo_record_finding(self->diagnosis, NULL, whole,
                                    "no smaller part of the program shows it")
               : NULL;
}

/* `stored` has the golden values and the bounds of the whole, or is NULL. */
static hloref_error *diagnose(const hloref_function *function, hlo_examiner examiner,
                              hlo_value *const inputs[], size_t count, const hloref_case *stored,
                              hloref_diagnosis **out_diagnosis)
{
    hlo_search self = {examiner, function, .diagnosis = calloc(1, sizeof *self.diagnosis)};
    if (!self.diagnosis)
        return hlo_out_of_memory();
    hlo_context_silence(&self.examiner.context);
    self.examiner.slack = 1;
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = run_search(&self, inputs, count, stored);
    hlo_environment_leave(&saved);
    hlo_trial_free(&self.whole);
    hlo_suspects_free(&self.suspects);
    free(self.growth.points);
    free(self.avoided);
    if (error)
        hloref_diagnosis_free(self.diagnosis);
    else
        *out_diagnosis = self.diagnosis;
    return error;
}

static hloref_error *read_setting(hloref_setting setting, hlo_examiner *examiner)
{
    hloref_error *error;
    if (strcmp(setting.name, "allow") == 0)
        error = hlo_allow(setting.value, &examiner->liberties.allowed);
    else if (strcmp(setting.name, "mark") == 0)
        error = hlo_choose_marking(setting.value, &examiner->liberties.marking);
    else
        return hloref_bounds_set(&examiner->tolerance, setting);
    return error ? hlo_error_prefix(error, "%s: ", setting.name) : NULL;
}

/* Reads over the examiner's liberties. */
static hloref_error *read_settings(const hloref_setting settings[], size_t count,
                                   hlo_examiner *examiner)
{
    for (size_t i = 0; i < count; i++)
        examiner->has_tolerance |=
            strcmp(settings[i].name, "allow") != 0 && strcmp(settings[i].name, "mark") != 0;
    if (examiner->has_tolerance) {
        examiner->tolerance.ulp = DEFAULT_ULP;
        examiner->liberties.allowed = STATED_LIBERTIES.allowed;
    }
    for (size_t i = 0; i < count; i++)
        HLO_TRY(read_setting(settings[i], examiner));
    return NULL;
}

hloref_error *hloref_function_diagnose(const hloref_function *function, hloref_context *context,
                                       hloref_tensor *const inputs[], size_t input_count,
                                       const hloref_setting settings[], size_t setting_count,
                                       hloref_backend *backend, void *data,
                                       hloref_diagnosis **out_diagnosis)
{
    hlo_examiner examiner = {*context, HLO_PROGRAM_LIBERTIES, .backend = backend, .data = data};
    HLO_TRY(read_settings(settings, setting_count, &examiner));
    return diagnose(function, examiner, inputs, input_count, NULL, out_diagnosis);
}

hloref_error *hloref_case_diagnose(const hloref_case *golden, hloref_context *context,
                                   const hloref_setting settings[], size_t setting_count,
                                   hloref_backend *backend, void *data,
                                   hloref_diagnosis **out_diagnosis)
{
    if (!golden->function || (golden->result_count && !golden->expected[0]))
        return hlo_invalid("diverge takes a case that was loaded with its results");
    hlo_examiner examiner = {.liberties = golden->liberties, .backend = backend, .data = data};
    hloref_context as_made = *context;
    as_made.given_value_options = 0;
    HLO_TRY(hlo_case_run_options(golden, &as_made, &as_made));
    HLO_TRY(hlo_case_run_options(golden, context, &examiner.context));
    HLO_TRY(read_settings(settings, setting_count, &examiner));
    /* The case's golden values may have had more digits than its ops can be checked with. */
    examiner.context.computes_in_f64 = context->computes_in_f64;
    const bool is_as_made = !examiner.has_tolerance &&
                            examiner.liberties.allowed == golden->liberties.allowed &&
                            examiner.liberties.marking == golden->liberties.marking &&
                            examiner.context.accumulate == as_made.accumulate &&
                            examiner.context.flushes_denormals == as_made.flushes_denormals;
    return diagnose(golden->function, examiner, golden->inputs, (size_t)golden->input_count,
                    is_as_made ? golden : NULL, out_diagnosis);
}

hloref_error *hloref_function_diverge(const hloref_function *function, hloref_context *context,
                                      hloref_tensor *const inputs[], size_t input_count,
                                      hloref_op_bounds bounds, hloref_backend *backend, void *data,
                                      hloref_diagnosis **out_diagnosis)
{
    const hlo_examiner examiner = {*context, STATED_LIBERTIES,   true,
                                   bounds,   .backend = backend, .data = data};
    return diagnose(function, examiner, inputs, input_count, NULL, out_diagnosis);
}
