/* The reference evaluator runs the program, and so steers calls, loops and branches. Ahead of it
 * the backend runs a window of each block with every value returned. After each op the two results
 * are compared, and the backend's takes the place of the reference's.
 *
 * The evaluator runs a quantised op between conversions that it adds, while the backend must get
 * the op as written. So `op` is always of the user's program, and `step->op` of the one that runs.
 */
#include "judge/diverge/follow.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "ir/roles.h"
#include "judge/bounds/real_tiles.h"
#include "judge/diverge/narrowing.h"
#include "judge/diverge/screening.h"
#include "judge/diverge/shadows.h"
#include "judge/diverge/verdict.h"

/* A window's values take this much, or that share of the inputs if it is more. */
enum { WINDOW_BYTES = 16 << 20, INPUTS_PER_WINDOW = 16 };

/* The inside of the function, or of a call, a loop or a branch. */
typedef struct scope {
    struct scope *outer;
    hlo_value **values;    /* by slot: what each op has given, which later ops were run on */
    hlo_value **ahead;     /* by slot: what the backend has given for ops that are yet to run */
    hlo_value **reference; /* by slot: what the evaluator has given for the op that is ending */
    int own_slots;         /* 0 if the three belong to an outer scope */
    const hlo_op *next;    /* in the block that is running */
    int window;            /* the most ops to ask for at once */
    bool is_suspect;       /* the backend is wrong on it as a whole */
    hlo_trial failed;      /* the backend could not run it as a whole */
    size_t earlier_failures;
} scope;

typedef struct {
    hlo_search *search;
    hlo_examiner *examiner;
    hlo_position position;
    scope *scope;
    size_t failures; /* how often an op was met that the backend cannot run */
    double window_bytes;
    int64_t longest_dynamic; /* of the dimensions so far that a type leaves open */
    hlo_step_counter steps;
    hlo_shadows shadows;
    bool has_ended; /* on purpose, with an error that is dropped */

    bool is_added_step;
    int awaited_results; /* of the op that has run, which are still to be quantised */
} follower;

static hloref_error *open_scope(follower *self)
{
    scope *inner = calloc(1, sizeof *inner);
    if (!inner)
        return hlo_out_of_memory();
    *inner = (scope){.outer = self->scope, .window = INT_MAX, .earlier_failures = self->failures};
    if (self->scope) {
        inner->values = self->scope->values;
        inner->ahead = self->scope->ahead;
        inner->reference = self->scope->reference;
    }
    self->scope = inner;
    return NULL;
}

static void close_scope(follower *self)
{
    scope *inner = self->scope;
    self->scope = inner->outer;
    if (inner->own_slots) {
        hlo_values_release(inner->values, 3 * inner->own_slots);
        free(inner->values);
    }
    hlo_trial_free(&inner->failed);
    free(inner);
}

static void remember(follower *self, const hlo_ssa *name, hlo_value *value)
{
    if (!value)
        return;
    hlo_value_retain(value);
    hlo_value_release(self->scope->values[name->slot]);
    self->scope->values[name->slot] = value;
    for (int d = 0; name->type->kind == HLO_TENSOR && d < name->type->rank; d++)
        if (name->type->dims[d] == HLO_DYNAMIC && value->dims[d] > self->longest_dynamic)
            self->longest_dynamic = value->dims[d];
}

static const hlo_block *block_as_written(follower *self, const hlo_block *running)
{
    const hlo_region *region = running->region;
    if (!region->op) {
        const hlo_module *module = self->search->function->ir->module;
        return module->functions[region->function->index]->body.blocks[running->index];
    }
    int index = 0;
    while (region->op->regions[index] != region)
        index++;
    return hlo_current_level(&self->position)->op->regions[index]->blocks[running->index];
}

static hloref_error *start_block(follower *self, const hlo_step *step)
{
    scope *here = self->scope;
    const hlo_block *block = block_as_written(self, step->op->block);
    here->next = block->first;
    if (!block->region->op && !here->own_slots) {
        const int count = block->region->function->slot_count + 1;
        if (!(here->values = calloc(3 * (size_t)count, sizeof *here->values)))
            return hlo_out_of_memory();
        here->ahead = here->values + count;
        here->reference = here->ahead + count;
        here->own_slots = count;
    }
    for (int i = 0; i < block->arguments.count; i++) {
        const hlo_ssa *running = step->op->block->arguments.items[i];
        remember(self, block->arguments.items[i], step->slots[running->slot]);
        /* An argument's last use has already taken it out of its slot. */
        for (int j = 0; j < step->op->operands.count; j++)
            if (step->op->operands.items[j] == running)
                remember(self, block->arguments.items[i], step->operands[j]);
    }
    return NULL;
}

static hloref_error *end_early(follower *self)
{
    self->has_ended = true;
    return hlo_error(HLOREF_CHECK_FAILED, "the search has ended");
}

/* A wrong value ends the run. The failures are all known after the first one. */
static hloref_error *report(follower *self, const hlo_op *op, hlo_trial *trial, const char *note)
{
    const bool is_failure = trial->outcome != HLOREF_BACKEND_RAN;
    if (is_failure && self->search->seeks_hidden)
        return NULL;
    hlo_site_text site;
    if (op)
        hlo_describe_site(&self->position, op, &site);
    HLO_TRY(hlo_record_finding(self->search->diagnosis, op ? &site : NULL, trial, note));
    if (is_failure)
        return NULL;
    if (!self->search->seeks_hidden)
        self->search->blamed_step = self->steps.count;
    return end_early(self);
}

static bool is_avoided(const hlo_search *self, const hlo_op *op)
{
    for (size_t i = 0; i < self->avoided_count; i++)
        if (self->avoided[i] == op)
            return true;
    return false;
}

static hloref_error *avoid(hlo_search *self, const hlo_op *op)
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

static double estimate_bytes(const follower *self, const hlo_op *op)
{
    double total = 0;
    for (int i = 0; i < op->results.count; i++) {
        const hlo_type *type = hlo_result_type(op, i);
        if (!hlo_is_exposable(op->results.items[i]))
            continue;
        double bytes = (double)hlo_element_bytes(type->element);
        for (int d = 0; d < type->rank; d++)
            bytes *= (double)(type->dims[d] == HLO_DYNAMIC ? self->longest_dynamic : type->dims[d]);
        total += bytes;
    }
    return total;
}

static hloref_error *note_operands(hlo_op *op, void *is_live)
{
    for (int i = 0; i < op->operands.count; i++)
        ((bool *)is_live)[op->operands.items[i]->slot] = true;
    return NULL;
}

/* Drops the values of the block that no piece from `first` on can need. */
static hloref_error *release_dead_values(const scope *here, const hlo_op *first)
{
    const hlo_region *region = first->block->region;
    if (region->block_count > 1)
        return NULL;
    bool *is_live = calloc((size_t)region->function->slot_count + 1, sizeof *is_live);
    if (!is_live)
        return hlo_out_of_memory();
    bool is_to_come = true;
    for (hlo_op *op = first->block->last; op; op = op->previous) {
        bool is_brought = false;
        for (int i = 0; !is_to_come && i < op->results.count; i++) {
            const int slot = op->results.items[i]->slot;
            is_brought |= is_live[slot] && !hlo_has_exposable_result(op);
            if (!is_live[slot])
                hlo_values_release(&here->values[slot], 1);
        }
        if (is_to_come || is_brought)
            note_operands(op, is_live);
        for (int r = 0; is_to_come && r < op->region_count; r++)
            hlo_walk(op->regions[r], note_operands, is_live);
        is_to_come &= op != first;
    }
    free(is_live);
    return NULL;
}

static const hlo_op *end_of_window(const follower *self, const hlo_op *first, int *out_count)
{
    const hlo_op *last = first;
    double bytes = estimate_bytes(self, first);
    for (*out_count = 1; *out_count < self->scope->window && last->next->next &&
                         !is_avoided(self->search, last->next) &&
                         (bytes += estimate_bytes(self, last->next)) <= self->window_bytes;)
        *out_count += hlo_has_exposable_result(last = last->next);
    return last;
}

/* Has the backend run `op` and as many of the next as it can. After a failure it is asked for half
 * as many, and after a success for twice. If it cannot run `op` alone, `trial` says why. */
static hloref_error *run_ahead(follower *self, const hlo_op *op, hlo_trial *trial)
{
    scope *here = self->scope;
    /* Bisection may start a piece anywhere. */
    if (!self->search->seeks_hidden)
        HLO_TRY(release_dead_values(here, op));
    for (int count = 0; count != 1; here->window = (count + 1) / 2) {
        const hlo_cut cut = {op, end_of_window(self, op, &count), .returned = HLO_RETURNS_EVERY};
        hlo_trial_free(trial);
        HLO_TRY(hlo_trial_open(self->examiner, &cut, here->values, trial));
        HLO_TRY(hlo_trial_ask(trial));
        if (trial->outcome != HLOREF_BACKEND_RAN)
            continue;
        for (int i = 0; i < trial->result_count; i++)
            here->ahead[trial->piece.results.items[i]->slot] = hlo_value_retain(trial->actual[i]);
        here->window = here->window > INT_MAX / 2 ? INT_MAX : 2 * here->window;
        hlo_trial_free(trial);
        return NULL;
    }
    return avoid(self->search, op);
}

/* Looks inside unless the backend's results are the reference's own, or when it seeks a hidden
 * fault, unless they are right. */
static hloref_error *enter_control(follower *self, const hlo_op *op, hlo_trial *trial)
{
    const scope *here = self->scope;
    const bool was_run = is_ahead(here, op), seeks_hidden = self->search->seeks_hidden;
    if (was_run) {
        HLO_TRY(hlo_trial_open(self->examiner, &(hlo_cut){.last = op}, here->values, trial));
        HLO_TRY(hlo_trial_adopt(trial, here->ahead, NULL));
        HLO_TRY(seeks_hidden ? hlo_trial_judge(trial) : hlo_trial_find_golden(trial));
        hlo_current_level(&self->position)->is_open =
            seeks_hidden ? trial->is_wrong : !hlo_trial_is_exact(trial);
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

static hloref_error *look_for_hidden(follower *self, const hlo_op *last, hlo_trial *trial)
{
    HLO_TRY(hlo_narrow_block(self->examiner, last, self->scope->values, trial));
    if (!trial->is_wrong)
        return NULL;
    const hlo_op *op = trial->piece.results.items[trial->wrong_result]->op;
    hlo_label note = {0};
    hlo_label_add(&note, "only when it runs together with the ops from line %d",
                  trial->piece.first_op->place.line);
    return report(self, op, trial, trial->piece.first_op == op ? NULL : note.text);
}

/* A loop that a wrong op keeps going might never end. */
static bool strays_from_loop(const follower *self, const hlo_step *step)
{
    const hlo_op *outer = step->op->block->region->op;
    const bool decides = step->op->successor_count > 1 ||
                         (hlo_role_loops(hlo_role_of(outer)) && outer->region_count > 1 &&
                          step->op->block->region == outer->regions[0]);
    return decides && step->op->operands.count && self->search->suspects.has_excess &&
           !hlo_are_identical(step->operands[0], hlo_shadow_of(&self->shadows, step->operands[0]));
}

static hloref_error *start_op(follower *self, const hlo_op *op, hlo_trial *trial)
{
    const scope *here = self->scope;
    if (!op->next)
        return here->is_suspect && op->previous ? look_for_hidden(self, op->previous, trial) : NULL;
    if (is_avoided(self->search, op))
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
    follower *self = data;
    if (hlo_count_step_start(&self->steps, step->op))
        HLO_TRY(hlo_shadows_start_step(&self->shadows, step));
    self->is_added_step = self->awaited_results > 0;
    if (self->is_added_step)
        return NULL;
    if (self->position.depth && !hlo_current_level(&self->position)->is_open)
        return hlo_position_enter(&self->position, step->op);
    if (!step->op->previous)
        HLO_TRY(start_block(self, step));
    const hlo_op *op = self->scope->next;
    self->is_added_step = op->def != step->op->def;
    if (self->is_added_step)
        return NULL;
    if (!op->next && strays_from_loop(self, step))
        return end_early(self);
    self->scope->next = op->next;
    HLO_TRY(hlo_position_enter(&self->position, op));
    hlo_trial trial = {0};
    hloref_error *error = start_op(self, op, &trial);
    hlo_trial_free(&trial);
    return error;
}

/* Reports the op that the scope is the inside of, if no op in there explains its failure. */
static hloref_error *report_unexplained(follower *self, const hlo_op *op)
{
    scope *inner = self->scope;
    if (inner->failed.outcome == HLOREF_BACKEND_RAN || self->failures > inner->earlier_failures)
        return NULL;
    self->failures++;
    return report(self, op, &inner->failed, "it runs each op in there apart");
}

/* For a call, a loop or a branch that is wrong, although no stretch of the ops in there is. */
static hloref_error *examine_control(follower *self, const hlo_op *op, hlo_trial *trial)
{
    HLO_TRY(hlo_trial_open(self->examiner, &(hlo_cut){.last = op}, self->scope->values, trial));
    HLO_TRY(hlo_trial_ask(trial));
    HLO_TRY(hlo_trial_judge(trial));
    if (!trial->is_wrong)
        return NULL;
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

/* An op may look wrong only because the backend has fused it with those that feed it, and never
 * used the rounded operands that it returned. So it must be wrong alone too. */
static hloref_error *hold_to_tolerance(follower *self, const hlo_op *op, hlo_trial *trial)
{
    HLO_TRY(hlo_trial_judge(trial));
    if (!trial->is_wrong)
        return NULL;
    HLO_TRY(hlo_trial_ask(trial));
    HLO_TRY(hlo_trial_judge(trial));
    return trial->is_wrong ? report(self, op, trial, NULL) : NULL;
}

static hloref_error *check_op(follower *self, const hlo_op *op, hlo_trial *trial)
{
    hlo_search *search = self->search;
    const scope *here = self->scope;
    hlo_growth_point point = {.op = op, .step = self->steps.count};
    bool is_exact = true, has_shapes = true;
    for (int i = 0; i < op->results.count; i++) {
        const int slot = op->results.items[i]->slot;
        const hlo_value *given = here->ahead[slot];
        if (!given)
            continue;
        is_exact &= given == here->reference[slot];
        has_shapes &= hlo_have_one_shape(given, here->reference[slot]);
        point.carried = hlo_larger(point.carried, hlo_shadow_distance(&self->shadows, given));
    }
    if (!is_exact && !hlo_is_control(op)) {
        HLO_TRY(hlo_trial_open(self->examiner, &(hlo_cut){.last = op}, here->values, trial));
        HLO_TRY(hlo_trial_adopt(trial, here->ahead, here->reference));
        HLO_TRY(hlo_screen_op(trial, &point.own));
    }
    HLO_TRY(hlo_growth_add(&search->growth, point));
    search->worst_own = hlo_larger(search->worst_own, point.own);
    if (trial->result_count && self->examiner->has_tolerance)
        HLO_TRY(hold_to_tolerance(self, op, trial));
    else if (trial->result_count)
        HLO_TRY(hlo_suspects_add(&search->suspects, &self->position, point, trial));
    return has_shapes ? NULL : end_early(self);
}

static hloref_error *finish_op(follower *self, const hlo_op *op, bool is_suspect)
{
    scope *here = self->scope;
    hlo_trial trial = {0};
    hloref_error *error = NULL;
    if (is_ahead(here, op) && !self->search->seeks_hidden) {
        self->search->diagnosis->op_count++;
        error = check_op(self, op, &trial);
    } else if (is_ahead(here, op) && is_suspect) {
        error = examine_control(self, op, &trial);
    }
    hlo_trial_free(&trial);
    for (int i = 0; i < op->results.count; i++) {
        const hlo_ssa *name = op->results.items[i];
        hlo_value **given = &here->ahead[name->slot], **own = &here->reference[name->slot];
        remember(self, name, *given ? *given : *own);
        hlo_values_release(given, 1);
        hlo_values_release(own, 1);
    }
    self->examiner->done += self->position.depth == 1;
    hlo_position_leave(&self->position);
    return error;
}

/* Where the two are identical, the evaluator's stays, since it may be only a view. */
static hloref_error *exchange_result(follower *self, const hlo_ssa *name, hlo_value **result)
{
    hlo_value **given = &self->scope->ahead[name->slot];
    self->scope->reference[name->slot] = hlo_value_retain(*result);
    if (!*given)
        return NULL;
    if (hlo_are_identical(*given, *result)) {
        hlo_value_release(*given);
        *given = hlo_value_retain(*result);
        return NULL;
    }
    if (!self->search->seeks_hidden)
        HLO_TRY(hlo_shadows_replace(&self->shadows, *result, *given));
    hlo_value_release(*result);
    *result = hlo_value_retain(*given);
    return NULL;
}

static hloref_error *take_quantized_result(follower *self, const hlo_step *step)
{
    const hlo_op *op = hlo_current_level(&self->position)->op;
    const hlo_ssa *expressed = step->op->operands.items[0];
    for (int i = 0; i < op->results.count; i++)
        if (expressed->op->results.items[i] == expressed)
            HLO_TRY(exchange_result(self, op->results.items[i], &step->results[0]));
    return --self->awaited_results ? NULL : finish_op(self, op, false);
}

static hloref_error *after_op(void *data, const hlo_step *step)
{
    follower *self = data;
    if (hlo_count_step_end(&self->steps))
        HLO_TRY(hlo_shadows_end_step(&self->shadows, step));
    if (self->is_added_step) {
        self->is_added_step = false;
        return self->awaited_results ? take_quantized_result(self, step) : NULL;
    }
    if (self->position.hidden_depth) {
        hlo_position_leave(&self->position);
        return NULL;
    }
    const hlo_op *op = hlo_current_level(&self->position)->op;
    bool is_suspect = false;
    if (hlo_current_level(&self->position)->is_open) {
        HLO_TRY(report_unexplained(self, op));
        is_suspect = self->scope->is_suspect;
        close_scope(self);
    }
    for (int i = 0; i < op->results.count; i++) {
        if (hlo_result_type(op, i)->quantization && !hlo_result_type(step->op, i)->quantization)
            self->awaited_results++;
        else
            HLO_TRY(exchange_result(self, op->results.items[i], &step->results[i]));
    }
    return self->awaited_results ? NULL : finish_op(self, op, is_suspect);
}

static hloref_error *run(follower *self, hlo_value *out_results[])
{
    const hlo_search *search = self->search;
    const hlo_trial *whole = &search->whole;
    HLO_TRY(open_scope(self));
    self->scope->is_suspect = search->seeks_hidden;
    if (whole->outcome != HLOREF_BACKEND_RAN) {
        hlo_trial *failed = &self->scope->failed;
        HLO_TRY(hlo_trial_open_whole(self->examiner, search->function, whole->inputs, failed));
        failed->outcome = whole->outcome;
        failed->message = whole->message;
    }
    HLO_TRY(hlo_run_watched(search->function, &self->examiner->context, HLO_RUN_IN_WRITTEN_ORDER,
                            &(hlo_observer){before_op, after_op, .data = self}, whole->inputs,
                            (size_t)whole->input_count, out_results));
    return report_unexplained(self, NULL);
}

hloref_error *hlo_follow(hlo_search *search, hlo_value *out_results[])
{
    follower self = {search, &search->examiner, .longest_dynamic = 1};
    for (int i = 0; i < search->whole.input_count; i++)
        self.window_bytes += (double)hlo_tensor_bytes(search->whole.inputs[i]) / INPUTS_PER_WINDOW;
    self.window_bytes = hlo_larger(self.window_bytes, WINDOW_BYTES);
    search->examiner.done = 0;
    hloref_error *error = run(&self, out_results);
    search->examiner.steps = self.steps.count;
    while (self.scope)
        close_scope(&self);
    free(self.position.levels);
    hlo_shadows_free(&self.shadows);
    /* The program runs on the right values, so a wrong one is what has broken it. */
    const bool is_broken = error && error->status != HLOREF_LIMIT && search->suspects.has_excess &&
                           !search->examiner.has_given_up;
    if (!self.has_ended && !is_broken)
        return error;
    hloref_error_free(error);
    return NULL;
}
