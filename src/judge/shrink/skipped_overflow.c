/* The program runs again with other numbers in place of those that left their range. Whatever then
 * changes depends on them. */
#include "judge/shrink/skipped_overflow.h"

#include <stdlib.h>

#include "judge/bounds/choice.h"
#include "judge/bounds/elementwise_noise.h"
#include "judge/bounds/operand_mapping.h"
#include "judge/bounds/real_tiles.h"
#include "judge/diverge/verdict.h"
#include "tensor/layout.h"

/* Other numbers may make a loop take more turns, but not without end. */
enum { STEP_FACTOR = 4, SPARE_STEPS = 1000 };

typedef struct {
    hlo_choice choice;
    hlo_value *operands[2];
    uint64_t steps, most_steps;
    bool has_found;
} replacer;

static bool may_leave_range(const hlo_op *op)
{
    if (!op->results.count || !hlo_rounds_elementwise(op))
        return false;
    for (const hlo_use *use = op->results.items[0]->uses; use; use = use->next)
        if (!hlo_is_exit(use->op) || use->op->block->region->op)
            return true;
    return false;
}

/* Whether a zero from operands that are none is an underflow, and not a root. */
static bool has_no_root(const hlo_op *op)
{
    switch (op->def->kernel) {
    case HLO_K_MULTIPLY:
    case HLO_K_SQUARE:
    case HLO_K_DIVIDE:
    case HLO_K_EXP:
    case HLO_K_POW:
    case HLO_K_LOGISTIC:
        return true;
    default:
        return hlo_role_of(op) == HLO_CONVERTS;
    }
}

static double modulus_of(const hlo_value *tensor, int64_t index)
{
    const hlo_element part = hlo_element_part(tensor->element);
    const char *at = hlo_tensor_element(tensor, index);
    if (!hlo_element_is(part, HLO_FLOAT))
        return hlo_load_bits(part, at) != 0;
    const double real = hlo_load_float(part, at);
    return part == tensor->element
               ? fabs(real)
               : hlo_hypot(real, hlo_load_float(part, at + hlo_element_bytes(part)));
}

static hloref_error *before(void *data, const hlo_step *step)
{
    replacer *self = data;
    if (++self->steps > self->most_steps)
        return hlo_invalid("the changed run does not end");
    for (int i = 0; may_leave_range(step->op) && i < step->op->operands.count; i++)
        self->operands[i] = hlo_value_retain(step->operands[i]);
    return NULL;
}

static hloref_error *replace_elements(replacer *self, const hlo_step *step, hlo_value *views[])
{
    const hlo_op *op = step->op;
    hlo_value *given = step->results[0];
    for (int i = 0; i < op->operands.count; i++)
        HLO_TRY(hlo_tensor_broadcast(self->operands[i],
                                     hlo_mapping_of(op, self->operands[i], given), given->rank,
                                     given->dims, &views[i]));
    HLO_TRY(hlo_tensor_copy(step->context->heap, given, &step->results[0]));
    hlo_value_release(given);
    hlo_value *result = step->results[0];
    const double least = has_no_root(op) ? hlo_grain_of(result->element).least_normal : 0;
    for (int64_t e = 0; e < result->count; e++) {
        const double modulus = modulus_of(result, e);
        bool has_left = isinf(modulus) || modulus < least;
        for (int i = 0; has_left && i < op->operands.count; i++)
            has_left = isfinite(modulus_of(views[i], e)) && modulus_of(views[i], e) != 0;
        if (has_left)
            hlo_choose_element(self->choice, result, e);
        self->has_found |= has_left;
    }
    return NULL;
}

static hloref_error *after(void *data, const hlo_step *step)
{
    replacer *self = data;
    if (!may_leave_range(step->op))
        return NULL;
    hlo_value *views[2] = {0};
    hloref_error *error = replace_elements(self, step, views);
    hlo_values_release(views, 2);
    hlo_values_release(self->operands, 2);
    return error;
}

static hloref_error *mark_changes(hlo_heap *heap, const hlo_value *golden, const hlo_value *other,
                                  hlo_value **marks)
{
    if (!*marks) {
        HLO_TRY(hlo_tensor_create(heap, HLO_I1, golden->rank, golden->dims, marks));
        memset((*marks)->data, 0, (size_t)golden->count);
    }
    for (int64_t i = 0; hlo_have_one_shape(other, golden) && i < golden->count; i++)
        if (!hlo_measure_error(golden->element, hlo_tensor_element(other, i),
                               hlo_tensor_element(golden, i), &(hlo_tolerance){0})
                 .passes)
            (*marks)->data[i] = true;
    return NULL;
}

static hloref_error *run(const hlo_trial *trial, replacer *self, hlo_value *results[])
{
    hloref_error *error =
        hlo_run_watched(trial->piece.function, &trial->examiner->context, HLO_RUN_LITERAL,
                        &(hlo_observer){.before = before, .after = after, .data = self},
                        trial->inputs, (size_t)trial->input_count, results);
    hlo_values_release(self->operands, 2);
    if (hloref_error_status(error) == HLOREF_LIMIT)
        return error;
    hloref_error_free(error);
    return NULL;
}

static hloref_error *mark_all(const hlo_trial *trial, hlo_value *results[], hlo_value *marks[])
{
    replacer survey = {.choice = HLO_CHOOSE_SAME, .most_steps = UINT64_MAX};
    HLO_TRY(run(trial, &survey, results));
    for (hlo_choice choice = HLO_CHOOSE_DIFFERENT; survey.has_found && choice < HLO_CHOICE_COUNT;
         choice++) {
        hlo_values_release(results, trial->result_count);
        replacer self = {.choice = choice, .most_steps = STEP_FACTOR * survey.steps + SPARE_STEPS};
        HLO_TRY(run(trial, &self, results));
        for (int i = 0; i < trial->result_count && results[i]; i++)
            HLO_TRY(mark_changes(trial->examiner->context.heap, trial->golden[i], results[i],
                                 &marks[i]));
    }
    return NULL;
}

hloref_error *hlo_mark_overflows(const hlo_trial *trial, hlo_value *marks[])
{
    hlo_value **results = calloc((size_t)trial->result_count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    hloref_error *error = mark_all(trial, results, marks);
    hlo_values_release(results, trial->result_count);
    free(results);
    return error;
}
