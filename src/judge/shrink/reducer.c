#include "judge/shrink/reducer.h"

#include <stdlib.h>
#include <string.h>

#include "ir/assembly.h"
#include "judge/bounds/other_runs.h"
#include "judge/diverge/verdict.h"
#include "judge/shrink/edits.h"
#include "numeric/split_mix.h"

/* Each request that still hangs takes the whole timeout. */
enum { MOST_REQUESTS = 1000, MOST_REQUESTS_FOR_A_HANG = 30 };
/* An edit may give a loop more turns, or no end. */
enum { STEP_FACTOR = 16, SPARE_STEPS = 20000 };

enum {
    NEEDS_VALUES = 1 << 0,
    RESTARTS = 1 << 1,     /* after a success, since its steps then mean other changes */
    CHANGES_DATA = 1 << 2, /* other than by leaving some out */
    ONCE = 1 << 3,
};

typedef struct {
    hlo_edit *edit;
    unsigned traits;
} pass;

/* Each run of a compiler is costly, so the edits that usually remove the most come first. */
static const pass first_passes[] = {
    {hlo_keep_wrong_result, ONCE},
    {hlo_return_every_value, ONCE},
    {hlo_keep_wrong_result, ONCE},
    {hlo_keep_last_ops, NEEDS_VALUES | ONCE},
    {0},
};

static const pass op_passes[] = {
    {hlo_drop_ops, NEEDS_VALUES | RESTARTS},
    {hlo_drop_results, RESTARTS},
    {hlo_inline_op, 0},
    {hlo_drop_carried_value, 0},
    {hlo_bypass_op, 0},
    {hlo_op_to_constant, NEEDS_VALUES},
    {hlo_constant_to_argument, 0},
    {0},
};

static const pass element_passes[] = {{hlo_use_common_element, CHANGES_DATA}, {0}};

static const pass detail_passes[] = {
    {hlo_drop_operand, 0},
    {hlo_shrink_size, RESTARTS},
    {hlo_shrink_one_size, 0},
    {hlo_drop_unit_sizes, 0},
    {hlo_shrink_attribute, 0},
    {hlo_simplify_data, CHANGES_DATA},
    {0},
};

static bool ask_interrupter(void *data)
{
    hlo_reducer *self = data;
    return self->is_interrupted |= self->given->interrupter(self->given->interrupter_data);
}

void hlo_reducer_init(hlo_reducer *reducer, const hloref_context *context, hlo_liberties liberties,
                      hloref_backend *backend, void *data)
{
    *reducer = (hlo_reducer){
        .examiner = {*context, liberties, .slack = 1, .backend = backend, .data = data},
        .given = context};
    hlo_context_silence(&reducer->examiner.context);
    if (context->interrupter)
        hloref_context_interrupt_by(&reducer->examiner.context, ask_interrupter, reducer);
}

static void forget_trial(hlo_reducer *self)
{
    hlo_values_release(self->values, self->value_count);
    free(self->values);
    self->values = NULL;
    self->value_count = 0;
    self->has_intermediates = false;
    hlo_trial_free(&self->trial);
}

void hlo_reducer_free(hlo_reducer *reducer)
{
    forget_trial(reducer);
    free(reducer->tried);
}

hloref_error *hlo_reducer_forgive(const hlo_reducer *reducer, hloref_error *error)
{
    if (reducer->is_interrupted || reducer->examiner.has_given_up || error == hlo_out_of_memory())
        return error;
    hloref_error_free(error);
    return NULL;
}

/* Values */

static hloref_error *find_arguments(hlo_reducer *self)
{
    const hlo_function *function = self->trial.piece.function->ir;
    if (!(self->values = calloc((size_t)function->slot_count + 1, sizeof *self->values)))
        return hlo_out_of_memory();
    self->value_count = function->slot_count;
    const hlo_ssas arguments = hlo_region_arguments(&function->body);
    hlo_value *const *next = self->trial.inputs;
    for (int i = 0; i < arguments.count; i++)
        HLO_TRY(hlo_assemble_value(arguments.items[i]->type, &next,
                                   &self->values[arguments.items[i]->slot]));
    return NULL;
}

static hloref_error *find_intermediates(hlo_reducer *self)
{
    self->has_intermediates = true;
    const hlo_block *block = self->trial.piece.function->ir->body.blocks[0];
    if (block->first == block->last)
        return NULL;
    hlo_trial all = {0};
    hloref_error *error = hlo_trial_open(
        &self->examiner,
        &(hlo_cut){block->first, block->last->previous, .returned = HLO_RETURNS_EVERY},
        self->values, &all);
    if (!error)
        error = hlo_trial_find_golden(&all);
    for (int i = 0; !error && i < all.result_count; i++)
        self->values[all.piece.results.items[i]->slot] = hlo_value_retain(all.golden[i]);
    hlo_trial_free(&all);
    return hlo_reducer_forgive(self, error);
}

/* Trials */

static uint64_t add_to_hash(uint64_t hash, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001B3);
    return hash;
}

/* Remembers the trial. Large inputs count by a sample of their elements. */
static hloref_error *check_if_new(hlo_reducer *self, hlo_trial *trial, bool *out_is_new)
{
    enum { MOST_HASHED = 1 << 16 };
    HLO_TRY(hlo_piece_print(&trial->piece));
    uint64_t hash = add_to_hash(1, trial->piece.text, strlen(trial->piece.text));
    for (int i = 0; i < trial->input_count; i++) {
        const hlo_value *input = trial->inputs[i];
        hash = hlo_mix_bits(hash + (uint64_t)input->count);
        for (int64_t e = 0; e < input->count; e += 1 + input->count / MOST_HASHED)
            hash =
                add_to_hash(hash, hlo_tensor_element(input, e), hlo_element_bytes(input->element));
    }
    *out_is_new = false;
    for (size_t i = 0; i < self->tried_count; i++)
        if (self->tried[i] == hash)
            return NULL;
    uint64_t *tried = reallocarray(self->tried, self->tried_count + 1, sizeof *tried);
    if (!tried)
        return hlo_out_of_memory();
    self->tried = tried;
    tried[self->tried_count++] = hash;
    *out_is_new = true;
    return NULL;
}

/* Takes the trial over if it is the first, or shows the same fault. */
static hloref_error *consider(hlo_reducer *self, hlo_trial *trial, unsigned traits,
                              bool *out_is_kept)
{
    bool is_new;
    HLO_TRY(check_if_new(self, trial, &is_new));
    if (!is_new || (self->symptom.fails && !trial->result_count))
        return NULL;
    /* A program that hloref cannot run to its end must not reach the backend. */
    HLO_TRY(hlo_trial_find_golden(trial));
    HLO_TRY(hlo_trial_ask(trial));
    hlo_symptom symptom;
    HLO_TRY(hlo_find_symptom(trial, &symptom));
    if (self->symptom.fails &&
        !hlo_symptom_persists(&self->symptom, &symptom, traits & CHANGES_DATA))
        return NULL;
    forget_trial(self);
    self->trial = *trial;
    self->symptom = symptom;
    *trial = (hlo_trial){0};
    *out_is_kept = true;
    return NULL;
}

hloref_error *hlo_reducer_try(hlo_reducer *reducer, const hloref_function *function,
                              hlo_value *const inputs[], const hlo_tolerance *tolerance)
{
    if (reducer->examiner.context.computes_in_f64)
        return hlo_invalid("a reproducer is judged in its declared types, not with precision f64");
    hlo_trial trial = {0};
    hloref_error *error = hlo_trial_open_whole(&reducer->examiner, function, inputs, &trial);
    trial.case_tolerance = tolerance;
    if (!error)
        error = consider(reducer, &trial, 0, &(bool){false});
    hlo_trial_free(&trial);
    return error;
}

static bool can_go_on(const hlo_reducer *self)
{
    const bool hangs = self->symptom.outcome == HLOREF_BACKEND_TIMED_OUT;
    return self->examiner.requests < (hangs ? MOST_REQUESTS_FOR_A_HANG : MOST_REQUESTS) &&
           self->trial.piece.function->ir->body.block_count == 1;
}

static hloref_error *run_pass(hlo_reducer *self, pass current, bool *has_progressed)
{
    for (int step = 0; step >= 0 && can_go_on(self);) {
        if (!self->values)
            HLO_TRY(find_arguments(self));
        if (current.traits & NEEDS_VALUES && !self->has_intermediates)
            HLO_TRY(find_intermediates(self));
        hlo_trial trial = {0};
        bool is_kept = false;
        hloref_error *error = hlo_draft_trial(&self->trial, &self->symptom, self->values,
                                              current.edit, &step, &trial);
        if (!error && step >= 0)
            error = consider(self, &trial, current.traits, &is_kept);
        hlo_trial_free(&trial);
        HLO_TRY(hlo_reducer_forgive(self, error));
        *has_progressed |= is_kept;
        if (is_kept)
            step = current.traits & ONCE ? -1 : current.traits & RESTARTS ? 0 : step;
        else if (step >= 0)
            step++;
    }
    return NULL;
}

static hloref_error *run_passes(hlo_reducer *self, const pass passes[], bool *has_progressed)
{
    for (; passes->edit; passes++)
        HLO_TRY(run_pass(self, *passes, has_progressed));
    return NULL;
}

static hloref_error *limit_steps(hlo_reducer *self)
{
    hlo_bounds_job job = hlo_trial_bounds_job(&self->trial);
    job.finds_only_marks = true;
    hlo_survey survey = {0};
    hloref_error *error = hlo_survey_run(&job, &survey);
    const uint64_t most = STEP_FACTOR * survey.steps + SPARE_STEPS;
    if (most < self->examiner.context.max_steps)
        self->examiner.context.max_steps = most;
    hlo_survey_free(&survey);
    return error;
}

static hloref_error *run_until_stuck(hlo_reducer *self, const pass passes[])
{
    for (bool has_progressed = true; has_progressed;) {
        has_progressed = false;
        HLO_TRY(run_passes(self, passes, &has_progressed));
    }
    return NULL;
}

hloref_error *hlo_reducer_cut_ops(hlo_reducer *reducer)
{
    HLO_TRY(limit_steps(reducer));
    HLO_TRY(run_passes(reducer, first_passes, &(bool){false}));
    return run_until_stuck(reducer, op_passes);
}

hloref_error *hlo_reducer_cut_elements(hlo_reducer *reducer)
{
    /* The type is what a backend most often refuses. */
    if (reducer->symptom.outcome == HLOREF_BACKEND_REFUSED)
        return NULL;
    bool has_progressed = false;
    HLO_TRY(run_passes(reducer, element_passes, &has_progressed));
    return has_progressed ? run_until_stuck(reducer, op_passes) : NULL;
}

hloref_error *hlo_reducer_cut_details(hlo_reducer *reducer)
{
    for (bool has_progressed = true; has_progressed;) {
        has_progressed = false;
        HLO_TRY(run_passes(reducer, detail_passes, &has_progressed));
        HLO_TRY(run_passes(reducer, op_passes, &has_progressed));
        HLO_TRY(hlo_reducer_cut_elements(reducer));
    }
    return NULL;
}

hloref_error *hlo_reducer_record(hlo_reducer *reducer, hloref_diagnosis *diagnosis)
{
    hlo_trial *trial = &reducer->trial;
    const hlo_op *last = NULL;
    for (const hlo_op *op = trial->piece.function->ir->body.blocks[0]->first; op->next;
         op = op->next) {
        if (hlo_op_has(op, HLO_CONSTANT))
            continue;
        if (!last)
            trial->piece.first_op = op;
        last = op;
    }
    hlo_site_text site;
    if (last)
        hlo_describe_site(&(hlo_position){0}, last, &site);
    diagnosis->request_count = reducer->examiner.requests;
    HLO_TRY(hlo_trial_find_bounds(trial));
    HLO_TRY(hlo_record_results(diagnosis, trial, &(hlo_growth){0}));
    return hlo_record_finding(diagnosis, last ? &site : NULL, trial, NULL);
}
