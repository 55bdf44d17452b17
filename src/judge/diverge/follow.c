/* The search for the first wrong op. The reference evaluator runs the program, and so steers calls,
 * loops and branches. Ahead of it the backend runs each block with every value returned. After each
 * op the two results are compared, and the backend's takes the place of the reference's. */
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "ir/roles.h"
#include "judge/diverge/diagnosis.h"
#include "judge/diverge/narrowing.h"

/* How many ops a compiler is taken to fuse into one, without rounding between them. */
enum { MOST_FUSED_OPS = 16 };

/* The inside of the function, or of a call, a loop or a branch. */
typedef struct scope {
    struct scope *outer;
    hlo_value **values; /* by slot: what each op has given, which later ops were run on */
    hlo_value **ahead;  /* by slot: what the backend has given for ops that are yet to run */
    int own_slots;      /* 0 if the two belong to an outer scope */
    int window;         /* the most ops to ask for at once */
    bool is_suspect;    /* the backend is wrong on it as a whole */
    hlo_trial failed;   /* the backend could not run it as a whole */
    size_t earlier_failures;
} scope;

typedef struct {
    hlo_examiner examiner;
    hloref_diagnosis *diagnosis;
    hlo_position position;
    scope *scope;
    const hlo_op **avoided; /* the backend cannot run them */
    size_t avoided_count;
    size_t failures; /* how often such an op was met */
} search;

static hloref_error *open_scope(search *self)
{
    scope *inner = calloc(1, sizeof *inner);
    if (!inner)
        return hlo_out_of_memory();
    *inner = (scope){.outer = self->scope, .window = INT_MAX, .earlier_failures = self->failures};
    if (self->scope) {
        inner->values = self->scope->values;
        inner->ahead = self->scope->ahead;
    }
    self->scope = inner;
    return NULL;
}

static void close_scope(search *self)
{
    scope *inner = self->scope;
    self->scope = inner->outer;
    if (inner->own_slots) {
        hlo_values_release(inner->values, 2 * inner->own_slots);
        free(inner->values);
    }
    hlo_trial_free(&inner->failed);
    free(inner);
}

static void remember(scope *here, const hlo_ssa *name, hlo_value *value)
{
    if (!value)
        return;
    hlo_value_retain(value);
    hlo_value_release(here->values[name->slot]);
    here->values[name->slot] = value;
}

static hloref_error *start_block(scope *here, const hlo_step *step)
{
    const hlo_block *block = step->op->block;
    if (!block->region->op && !here->own_slots) {
        const int count = block->region->function->slot_count + 1;
        if (!(here->values = calloc(2 * (size_t)count, sizeof *here->values)))
            return hlo_out_of_memory();
        here->ahead = here->values + count;
        here->own_slots = count;
    }
    for (int i = 0; i < block->arguments.count; i++)
        remember(here, block->arguments.items[i], step->slots[block->arguments.items[i]->slot]);
    /* An argument's last use has already taken it out of its slot. */
    for (int i = 0; i < step->op->operands.count; i++)
        remember(here, step->op->operands.items[i], step->operands[i]);
    return NULL;
}

/* A wrong value ends the run, with an error that the caller drops. */
static hloref_error *report(search *self, const hlo_op *op, hlo_trial *trial, const char *note)
{
    HLO_TRY(hlo_record_finding(self->diagnosis, &self->position, op, trial, note));
    return self->diagnosis->has_wrong_value ? hlo_error(HLOREF_CHECK_FAILED, "found") : NULL;
}

static bool is_avoided(const search *self, const hlo_op *op)
{
    for (size_t i = 0; i < self->avoided_count; i++)
        if (self->avoided[i] == op)
            return true;
    return false;
}

static hloref_error *avoid(search *self, const hlo_op *op)
{
    const hlo_op **ops = realloc(self->avoided, (self->avoided_count + 1) * sizeof *ops);
    if (!ops)
        return hlo_out_of_memory();
    self->avoided = ops;
    ops[self->avoided_count++] = op;
    return NULL;
}

static bool is_ahead(const scope *here, const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        if (here->ahead[op->results.items[i]->slot])
            return true;
    return false;
}

/* Has the backend run `op` and as many of the next as it can. After a failure it is asked for half
 * as many, and after a success for twice. If it cannot run `op` alone, `trial` says why. */
static hloref_error *run_ahead(search *self, const hlo_op *op, hlo_trial *trial)
{
    scope *here = self->scope;
    for (int count = 0; count != 1; here->window = (count + 1) / 2) {
        const hlo_op *last = op;
        for (count = 1; count < here->window && last->next->next && !is_avoided(self, last->next);)
            count += hlo_has_exposable_result(last = last->next);
        hlo_trial_free(trial);
        HLO_TRY(hlo_trial_open(&self->examiner, &(hlo_cut){op, last, .returned = HLO_RETURNS_EVERY},
                               here->values, trial));
        HLO_TRY(hlo_trial_ask(trial));
        if (trial->outcome != HLOREF_BACKEND_RAN)
            continue;
        for (int i = 0; i < trial->result_count; i++)
            here->ahead[trial->piece.results.items[i]->slot] = hlo_value_retain(trial->actual[i]);
        here->window = here->window > INT_MAX / 2 ? INT_MAX : 2 * here->window;
        hlo_trial_free(trial);
        return NULL;
    }
    return avoid(self, op);
}

static bool is_identical(const hlo_trial *trial)
{
    for (int i = 0; i < trial->result_count; i++)
        if (!hlo_is_within(trial->actual[i], trial->golden[i], (hlo_tolerance){0}))
            return false;
    return true;
}

/* Looks inside unless the backend's results are the reference's own. */
static hloref_error *enter_control(search *self, const hlo_op *op, hlo_trial *trial)
{
    const scope *here = self->scope;
    const bool was_run = is_ahead(here, op);
    if (was_run) {
        HLO_TRY(hlo_trial_open(&self->examiner, &(hlo_cut){.last = op}, here->values, trial));
        hlo_trial_adopt(trial, here->ahead);
        HLO_TRY(hlo_trial_judge_ops(trial, false));
        hlo_current_level(&self->position)->is_open = !is_identical(trial);
    }
    if (!hlo_current_level(&self->position)->is_open)
        return NULL;
    HLO_TRY(open_scope(self));
    self->scope->is_suspect = was_run ? trial->is_wrong : here->is_suspect;
    if (!was_run) {
        self->scope->failed = *trial;
        *trial = (hlo_trial){0};
    }
    return NULL;
}

static hloref_error *report_hidden(search *self, hlo_trial *trial)
{
    const hlo_op *op = trial->piece.results.items[trial->wrong_result]->op;
    hlo_label note = {0};
    hlo_label_add(&note, "only when it runs together with the ops from line %d",
                  trial->piece.first_op->place.line);
    return report(self, op, trial, trial->piece.first_op == op ? NULL : note.text);
}

static hloref_error *look_for_hidden(search *self, const hlo_op *last, hlo_trial *trial)
{
    HLO_TRY(hlo_narrow_block(&self->examiner, last, self->scope->values, trial));
    return trial->is_wrong ? report_hidden(self, trial) : NULL;
}

static hloref_error *start_op(search *self, const hlo_step *step, hlo_trial *trial)
{
    const hlo_op *op = step->op;
    scope *here = self->scope;
    if (!op->previous)
        HLO_TRY(start_block(here, step));
    if (!op->next)
        return here->is_suspect && op->previous ? look_for_hidden(self, op->previous, trial) : NULL;
    if (is_avoided(self, op))
        self->failures += !hlo_is_control(op);
    else if (hlo_has_exposable_result(op) && !is_ahead(here, op))
        HLO_TRY(run_ahead(self, op, trial));
    if (hlo_is_control(op))
        return enter_control(self, op, trial);
    if (trial->outcome == HLOREF_BACKEND_RAN)
        return NULL;
    self->failures++;
    return report(self, op, trial, NULL);
}

static hloref_error *before_op(void *data, const hlo_step *step)
{
    search *self = data;
    HLO_TRY(hlo_position_enter(&self->position, step->op));
    if (self->position.hidden_depth)
        return NULL;
    hlo_trial trial = {0};
    hloref_error *error = start_op(self, step, &trial);
    hlo_trial_free(&trial);
    return error;
}

/* Reports the op that the scope is the inside of, if no op in there explains its failure. */
static hloref_error *report_unexplained(search *self, const hlo_op *op)
{
    scope *inner = self->scope;
    if (inner->failed.outcome == HLOREF_BACKEND_RAN || self->failures > inner->earlier_failures)
        return NULL;
    self->failures++;
    return report(self, op, &inner->failed, "it runs each op in there apart");
}

static hloref_error *report_alone(search *self, const hlo_op *op, hlo_trial *trial)
{
    if (!hlo_is_control(op))
        return report(self, op, trial, NULL);
    hlo_label note = {0};
    hlo_label_add(&note, "each op in there is right apart");
    /* The condition has run once more than the body. */
    int64_t iterations = hlo_current_level(&self->position)->iteration - 1;
    if (hlo_role_of(op) == HLO_LOOPS_WHILE && iterations > 0) {
        HLO_TRY(hlo_narrow_loop(self->scope->values, &iterations, trial));
        hlo_label_add(&note, ", and the loop goes wrong in iteration %" PRId64, iterations);
    }
    return report(self, op, trial, note.text);
}

/* The op is right alone, but was not amid the others. A right backend may have fused it with those
 * that feed it, and never used the rounded operands that it returned. */
static hloref_error *examine_amid_others(search *self, const hlo_op *op, hlo_trial trials[2])
{
    const scope *here = self->scope;
    hlo_trial *fused = &trials[0];
    hlo_trial_free(fused);
    HLO_TRY(hlo_trial_open(&self->examiner,
                           &(hlo_cut){op->block->first, op, .most_ops = MOST_FUSED_OPS},
                           here->values, fused));
    hlo_trial_adopt(fused, here->ahead);
    HLO_TRY(hlo_trial_judge_ops(fused, true));
    if (!fused->is_wrong)
        return NULL;
    HLO_TRY(look_for_hidden(self, op, &trials[1]));
    return report(self, op, fused,
                  "only when the values of the whole block are returned, so the reproducer may "
                  "not show it");
}

static void clear_suspicion(scope *innermost)
{
    scope *around = innermost;
    do
        around->is_suspect = false;
    while ((around = around->outer));
}

/* For results that are outside the user's bounds. */
static hloref_error *examine(search *self, const hlo_op *op, hlo_trial trials[2])
{
    const scope *here = self->scope;
    hlo_trial *alone = &trials[0];
    HLO_TRY(hlo_trial_open(&self->examiner, &(hlo_cut){.last = op}, here->values, alone));
    hlo_trial_adopt(alone, here->ahead);
    HLO_TRY(hlo_trial_judge_op(alone, here->values));
    /* The reference's results then say nothing about those of any whole around the op. */
    if (alone->took_liberty)
        clear_suspicion(self->scope);
    if (!alone->is_wrong)
        return NULL;
    HLO_TRY(hlo_trial_ask(alone));
    HLO_TRY(hlo_trial_judge_op(alone, here->values));
    return alone->is_wrong ? report_alone(self, op, alone) : examine_amid_others(self, op, trials);
}

static hloref_error *check_results(search *self, const hlo_step *step)
{
    const hlo_op *op = step->op;
    bool agrees = true;
    for (int i = 0; i < op->results.count; i++) {
        const hlo_value *given = self->scope->ahead[op->results.items[i]->slot];
        agrees &= !given || hlo_is_within(given, step->results[i], self->examiner.tolerance);
    }
    if (agrees)
        return NULL;
    hlo_trial trials[2] = {0};
    hloref_error *error = examine(self, op, trials);
    hlo_trial_free(&trials[0]);
    hlo_trial_free(&trials[1]);
    return error;
}

static hloref_error *finish_op(search *self, const hlo_step *step)
{
    const hlo_op *op = step->op;
    bool is_cleared = false; /* a call, a loop or a branch that was judged as it started */
    if (hlo_current_level(&self->position)->is_open) {
        HLO_TRY(report_unexplained(self, op));
        is_cleared = !self->scope->is_suspect;
        close_scope(self);
    }
    scope *here = self->scope;
    self->diagnosis->op_count += is_ahead(here, op);
    if (!is_cleared)
        HLO_TRY(check_results(self, step));
    for (int i = 0; i < op->results.count; i++) {
        hlo_value **given = &here->ahead[op->results.items[i]->slot];
        if (*given) {
            hlo_value_release(step->results[i]);
            step->results[i] = *given;
            *given = NULL;
        }
        remember(here, op->results.items[i], step->results[i]);
    }
    self->examiner.done += self->position.depth == 1;
    return NULL;
}

static hloref_error *after_op(void *data, const hlo_step *step)
{
    search *self = data;
    if (!self->position.hidden_depth)
        HLO_TRY(finish_op(self, step));
    hlo_position_leave(&self->position);
    return NULL;
}

/* A piece cannot carry state over from the ops before it. */
static hloref_error *refuse_state(hlo_op *op, void *data)
{
    (void)data;
    static const char *const names[] = {"infeed", "recv", "rng", "run_parallel",
                                        "xla.rng_get_and_update_state"};
    bool has_state = op->dialect & (HLO_MEMREF_DIALECT | HLO_BUFFERIZATION);
    for (size_t i = 0; op->def && i < sizeof names / sizeof *names; i++)
        has_state |= strcmp(op->def->name, names[i]) == 0;
    return has_state
               ? hlo_error_in_op(hlo_unsupported("diverge cannot check an op that has state"), op)
               : NULL;
}

static hloref_error *check_request(const hloref_function *function, const hloref_context *context,
                                   hlo_value *const inputs[], size_t count, hloref_op_bounds bounds)
{
    if (!(bounds.atol >= 0 && bounds.atol < INFINITY && bounds.rtol >= 0 && bounds.rtol < INFINITY))
        return hlo_invalid("atol and rtol must be finite, and not negative");
    if (context->computes_in_f64)
        return hlo_invalid("diverge judges each op in its declared type, not with precision f64");
    if (function->module->is_quantized)
        return hlo_unsupported("diverge does not support quantised types");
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

/* Also tells whether the checked ops arrive at the results of a whole that looks wrong. */
static hloref_error *follow(search *self, const hloref_function *function, const hlo_trial *whole,
                            bool *out_agrees)
{
    hlo_value **results = calloc((size_t)whole->result_count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    hloref_error *error =
        hlo_run_watched(function, &self->examiner.context, HLO_RUN_IN_WRITTEN_ORDER,
                        &(hlo_observer){before_op, after_op, self}, whole->inputs,
                        (size_t)whole->input_count, results);
    for (int i = 0; !error && self->scope->is_suspect && i < whole->result_count; i++)
        *out_agrees &= hlo_is_within(whole->actual[i], results[i], self->examiner.tolerance);
    hlo_values_release(results, whole->result_count);
    free(results);
    return error;
}

static hloref_error *run_search(search *self, const hloref_function *function,
                                hlo_value *const inputs[])
{
    HLO_TRY(hloref_function_prepare(function, &self->examiner.context));
    for (int b = 0; b < function->ir->body.block_count; b++)
        for (const hlo_op *op = function->ir->body.blocks[b]->first; op; op = op->next)
            self->examiner.total++;
    HLO_TRY(open_scope(self));
    hlo_trial *whole = &self->scope->failed;
    HLO_TRY(hlo_trial_open_whole(&self->examiner, function, inputs, whole));
    /* A program that fails by itself should say so, with its own lines, before anything else. */
    HLO_TRY(hloref_function_run(function, &self->examiner.context, inputs,
                                (size_t)whole->input_count, whole->golden));
    HLO_TRY(hlo_trial_ask(whole));
    HLO_TRY(hlo_trial_judge_ops(whole, false));
    self->scope->is_suspect = whole->is_wrong;
    bool agrees = true;
    HLO_TRY(follow(self, function, whole, &agrees));
    return agrees ? report_unexplained(self, NULL)
                  : report(self, NULL, whole, "no smaller part of the program shows it");
}

hloref_error *hloref_function_diverge(const hloref_function *function, hloref_context *context,
                                      hloref_tensor *const inputs[], size_t input_count,
                                      hloref_op_bounds bounds, hloref_backend *backend, void *data,
                                      hloref_diagnosis **out_diagnosis)
{
    HLO_TRY(check_request(function, context, inputs, input_count, bounds));
    search self = {.examiner = {.context = *context,
                                .tolerance = {bounds.ulp, bounds.atol, bounds.rtol},
                                .backend = backend,
                                .data = data},
                   .diagnosis = calloc(1, sizeof *self.diagnosis)};
    if (!self.diagnosis)
        return hlo_out_of_memory();
    self.examiner.context.listener = NULL;
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = run_search(&self, function, inputs);
    hlo_environment_leave(&saved);
    while (self.scope)
        close_scope(&self);
    free(self.position.levels);
    free(self.avoided);
    if (error && !self.diagnosis->has_wrong_value) {
        hloref_diagnosis_free(self.diagnosis);
        return error;
    }
    hloref_error_free(error);
    self.diagnosis->request_count = self.examiner.requests;
    *out_diagnosis = self.diagnosis;
    return NULL;
}
