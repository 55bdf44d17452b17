/* A suspect's effect is measured by running the reference once more, with the errors that the
 * backend made in those ops added to their results, and no others. */
#include "judge/diverge/suspects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "judge/diverge/verdict.h"
#include "tensor/layout.h"

enum { FAR_WORSE = 8, MOST_SLIGHT_TRIES = 8 };
enum { MOST_SLIP_BYTES = 8 << 20, SLIP_OVERHEAD_BYTES = 512 };
/* An error may make a loop take more turns, but not without end. */
enum { SPARE_STEPS = 1000000 };

typedef struct hlo_slip {
    uint64_t step;
    int line, result;
    hlo_value *actual, *golden;
} slip;

static void drop_slips(hlo_suspect *suspect)
{
    for (size_t i = 0; i < suspect->slip_count; i++) {
        hlo_value_release(suspect->slips[i].actual);
        hlo_value_release(suspect->slips[i].golden);
    }
    suspect->slip_count = suspect->slip_bytes = 0;
}

static hloref_error *add_slips(hlo_suspect *suspect, hlo_growth_point point, const hlo_trial *trial)
{
    slip *slips = reallocarray(suspect->slips, suspect->slip_count + (size_t)trial->result_count,
                               sizeof *slips);
    if (!slips)
        return hlo_out_of_memory();
    suspect->slips = slips;
    for (int i = 0, result = 0; i < trial->result_count; i++) {
        while (point.op->results.items[result] != trial->piece.results.items[i])
            result++;
        slips[suspect->slip_count++] =
            (slip){point.step, point.op->place.line, result, hlo_value_retain(trial->actual[i]),
                   hlo_value_retain(trial->golden[i])};
        suspect->slip_bytes += 2 * hlo_tensor_bytes(trial->golden[i]) + SLIP_OVERHEAD_BYTES;
    }
    return NULL;
}

static bool are_of_one_kind(const hlo_op *a, const hlo_op *b)
{
    return hlo_row_of(a) == hlo_row_of(b) &&
           hlo_result_type(a, 0)->element == hlo_result_type(b, 0)->element;
}

static hlo_suspect *find_or_add(hlo_suspects *suspects, const hlo_op *op)
{
    for (size_t i = 0; i < suspects->count; i++)
        if (are_of_one_kind(suspects->items[i]->leader.op, op))
            return suspects->items[i];
    hlo_suspect **items = reallocarray(suspects->items, suspects->count + 1, sizeof *items);
    if (!items)
        return NULL;
    suspects->items = items;
    hlo_suspect *suspect = calloc(1, sizeof *suspect);
    if (suspect) {
        suspect->leader.op = op;
        items[suspects->count++] = suspect;
    }
    return suspect;
}

hloref_error *hlo_suspects_add(hlo_suspects *suspects, const hlo_position *position,
                               hlo_growth_point point, hlo_trial *trial)
{
    if (point.own == 0)
        return NULL;
    hlo_suspect *suspect = find_or_add(suspects, point.op);
    if (!suspect)
        return hlo_out_of_memory();
    const bool looks_wrong = point.own > 1;
    const bool leads = point.own > (suspect->count ? FAR_WORSE : 1) * suspect->leader.own;
    if (leads && !suspect->count)
        drop_slips(suspect);
    if (leads || (looks_wrong && suspect->slip_bytes < MOST_SLIP_BYTES))
        HLO_TRY(add_slips(suspect, point, trial));
    suspect->count += looks_wrong;
    suspects->has_excess |= looks_wrong;
    if (!leads)
        return NULL;
    suspect->leader = point;
    hlo_describe_site(position, point.op, &suspect->site);
    hlo_trial_free(&suspect->trial);
    suspect->trial = *trial;
    *trial = (hlo_trial){0};
    return NULL;
}

static hloref_error *repeat_slip(hlo_heap *heap, const slip *made, hlo_value **result)
{
    if (!hlo_have_one_shape(*result, made->golden))
        return NULL;
    if (!hlo_have_one_shape(made->actual, made->golden))
        return hlo_invalid("the op gives another shape");
    hlo_value *copy;
    HLO_TRY(hlo_tensor_copy(heap, *result, &copy));
    hlo_value_release(*result);
    *result = copy;
    const hlo_element part = hlo_element_part(copy->element);
    const size_t bytes = hlo_element_bytes(part);
    for (size_t at = 0; at < hlo_tensor_bytes(copy); at += bytes) {
        const char *actual = made->actual->data + at, *golden = made->golden->data + at;
        if (memcmp(actual, golden, bytes) == 0)
            continue;
        const double moved = hlo_element_is(part, HLO_FLOAT)
                                 ? hlo_load_float(part, copy->data + at) -
                                       hlo_load_float(part, golden) + hlo_load_float(part, actual)
                                 : NAN;
        if (isfinite(moved))
            hlo_store_float(part, copy->data + at, moved);
        else
            memcpy(copy->data + at, actual, bytes);
    }
    return NULL;
}

typedef struct {
    const slip *next, *end;
    hlo_step_counter steps;
    uint64_t most_steps;
} replay;

static hloref_error *before_step(void *data, const hlo_step *step)
{
    replay *self = data;
    hlo_count_step_start(&self->steps, step->op);
    return self->steps.count > self->most_steps ? hlo_invalid("the run does not end") : NULL;
}

static hloref_error *after_step(void *data, const hlo_step *step)
{
    replay *self = data;
    hlo_count_step_end(&self->steps);
    for (; self->next < self->end && self->next->step <= self->steps.count; self->next++)
        if (self->next->line == step->op->place.line &&
            self->next->result < step->op->results.count)
            HLO_TRY(
                repeat_slip(step->context->heap, self->next, &step->results[self->next->result]));
    return NULL;
}

static hloref_error *find_effect(hlo_suspect *suspect, const hloref_function *function,
                                 hlo_trial *whole)
{
    hlo_value **results = calloc((size_t)whole->result_count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    replay self = {suspect->slips, suspect->slips + suspect->slip_count,
                   .most_steps = 4 * whole->examiner->steps + SPARE_STEPS};
    hloref_error *error =
        hlo_run_watched(function, &whole->examiner->context, HLO_RUN_IN_WRITTEN_ORDER,
                        &(hlo_observer){before_step, after_step, .data = &self}, whole->inputs,
                        (size_t)whole->input_count, results);
    if (!error) {
        error = hlo_trial_measure(whole, results, &suspect->effect);
    } else if (error->status != HLOREF_LIMIT) {
        suspect->effect = HLOREF_UNBOUNDED; /* the errors break the program */
        hloref_error_free(error);
        error = NULL;
    }
    hlo_values_release(results, whole->result_count);
    free(results);
    return error;
}

/* Results without bounds make the effects equal. An op is then the likelier fault the further it is
 * off, and the earlier it runs. */
static int compare_suspects(const void *one, const void *other)
{
    const hlo_suspect *a = *(hlo_suspect *const *)one, *b = *(hlo_suspect *const *)other;
    if (a->is_confirmed != b->is_confirmed)
        return a->is_confirmed ? -1 : 1;
    if (a->effect != b->effect)
        return a->effect > b->effect ? -1 : 1;
    if (a->leader.own != b->leader.own)
        return a->leader.own > b->leader.own ? -1 : 1;
    return a->leader.step < b->leader.step ? -1 : 1;
}

static void sort_suspects(hlo_suspects *suspects)
{
    if (suspects->count)
        qsort(suspects->items, suspects->count, sizeof *suspects->items, compare_suspects);
}

hloref_error *hlo_suspects_rank(hlo_suspects *suspects, const hloref_function *function,
                                hlo_trial *whole, bool tries_the_slight)
{
    sort_suspects(suspects);
    int tries = tries_the_slight ? MOST_SLIGHT_TRIES : 0;
    for (size_t i = 0; i < suspects->count; i++) {
        hlo_suspect *suspect = suspects->items[i];
        if (suspect->was_tried || (!suspect->count && tries-- <= 0))
            continue;
        suspect->was_tried = true;
        HLO_TRY(hlo_trial_ask(&suspect->trial));
        HLO_TRY(hlo_trial_judge(&suspect->trial));
        suspect->is_confirmed = suspect->trial.is_wrong;
        if (suspect->is_confirmed)
            HLO_TRY(find_effect(suspect, function, whole));
        else
            hlo_trial_free(&suspect->trial);
        drop_slips(suspect);
    }
    sort_suspects(suspects);
    return NULL;
}

void hlo_suspects_free(hlo_suspects *suspects)
{
    for (size_t i = 0; i < suspects->count; i++) {
        hlo_suspect *suspect = suspects->items[i];
        drop_slips(suspect);
        hlo_trial_free(&suspect->trial);
        free(suspect->slips);
        free(suspect);
    }
    free(suspects->items);
}
