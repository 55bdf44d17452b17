/* Marks the results that depend on unspecified elements. The program runs a few more times, with
 * other values in those elements, and whatever changes is marked. So a mark is never wrong, and an
 * element that a select or a slice discards marks nothing. */
#include <stdlib.h>
#include <string.h>

#include "judge/case/made_case.h"
#include "numeric/ulp.h"
#include "tensor/layout.h"

typedef enum { UNCHANGED, DIFFERENT, ZERO, GREATEST, LEAST, TRIAL_COUNT } trial;

/* A trial may change a loop's count. */
enum { STEP_FACTOR = 4, SPARE_STEPS = 1000 };

typedef struct {
    hlo_marking marking;
    trial kind;
    hlo_value *operands[2];
    bool is_possible, has_found;
    uint64_t steps;
} watcher;

static void replace_part(trial kind, hlo_element part, char *at)
{
    const uint64_t sign = (uint64_t)hlo_element_is(part, HLO_SIGNED)
                          << (hlo_elements[part].bits - 1);
    if (hlo_element_is(part, HLO_FLOAT)) {
        const double largest = hlo_largest_float(part);
        const double values[] = {0, hlo_load_float(part, at) == 1 ? 2 : 1, 0, largest, -largest};
        hlo_store_float(part, at, values[kind]);
    } else {
        const uint64_t values[] = {0, ~hlo_load_bits(part, at), 0, sign - 1, sign};
        hlo_store_bits(part, at, values[kind]);
    }
}

static hloref_error *replace_marked(const watcher *self, const hlo_step *step, int index,
                                    const char *marks)
{
    hlo_value *copy;
    HLO_TRY(hlo_tensor_copy(step->context->heap, step->results[index], &copy));
    const hlo_element part = hlo_element_part(copy->element);
    const size_t size = hlo_element_bytes(copy->element);
    for (int64_t i = 0; i < copy->count; i++)
        for (size_t at = 0; marks[i] && at < size; at += hlo_element_bytes(part))
            replace_part(self->kind, part, copy->data + (size_t)i * size + at);
    hlo_value_release(step->results[index]);
    step->results[index] = copy;
    return NULL;
}

static hloref_error *disturb(watcher *self, const hlo_step *step, int index)
{
    const hlo_value *result = step->results[index];
    void *marks;
    HLO_TRY(hlo_heap_alloc(step->context->heap, (size_t)result->count + 1, 1, &marks));
    hloref_error *error =
        hlo_find_unspecified(step->context, step->op, self->marking, self->operands, result, marks);
    if (!error && memchr(marks, true, (size_t)result->count)) {
        self->has_found = true;
        error = self->kind == UNCHANGED ? NULL : replace_marked(self, step, index, marks);
    }
    hlo_heap_free(marks);
    return error;
}

static hloref_error *keep_operands(void *data, const hlo_step *step)
{
    watcher *self = data;
    self->steps++;
    if (step->op->def->tile && hlo_may_be_unspecified(step->op, self->marking))
        for (int i = 0; i < step->op->operands.count; i++)
            self->operands[i] = hlo_value_retain(step->operands[i]);
    return NULL;
}

static hloref_error *disturb_results(void *data, const hlo_step *step)
{
    watcher *self = data;
    hloref_error *error = NULL;
    if (hlo_may_be_unspecified(step->op, self->marking))
        for (int i = 0; i < step->op->results.count && !error; i++)
            error = disturb(self, step, i);
    hlo_values_release(self->operands, 2);

    return error;
}

static bool differ(hlo_element element, const char *a, const char *b)
{
    const hlo_element part = hlo_element_part(element);
    const size_t size = hlo_element_bytes(element), last = size - hlo_element_bytes(part);
    return memcmp(a, b, size) != 0 &&
           (!hlo_element_is(part, HLO_FLOAT) || hlo_ulp_distance(part, a, b) ||
            hlo_ulp_distance(part, a + last, b + last));
}

static hloref_error *mark_changes(hlo_heap *heap, const hlo_value *expected, const hlo_value *other,
                                  hlo_value **marks)
{
    const hlo_type type = hlo_tensor_type(expected->element, expected->rank, expected->dims);
    const size_t size = hlo_element_bytes(expected->element);
    const int64_t count = hlo_type_admits(&type, other) ? expected->count : 0;
    for (int64_t i = 0; i < count; i++) {
        const size_t at = (size_t)i * size;
        if (!differ(expected->element, expected->data + at, other->data + at))
            continue;
        if (!*marks) {
            HLO_TRY(hlo_tensor_create(heap, HLO_I1, type.rank, type.dims, marks));
            memset((*marks)->data, false, (size_t)count);
        }
        (*marks)->data[i] = true;
    }
    return NULL;
}

static hloref_error *run_trial(const hloref_function *function, const hloref_context *context,
                               watcher *self, hloref_case *golden, hlo_value *results[])
{
    self->steps = 0;
    const hlo_observer observer = {keep_operands, disturb_results, self};
    hloref_error *error = hlo_run_watched(function, context, HLO_RUN_LITERAL, &observer,
                                          golden->inputs, (size_t)golden->input_count, results);
    hlo_values_release(self->operands, 2);
    /* A choice that the program cannot survive says nothing about its results. */
    const bool is_fatal_choice =
        hloref_error_status(error) != HLOREF_LIMIT || self->steps >= context->max_steps;
    if (error && self->has_found && self->kind != UNCHANGED && is_fatal_choice) {
        hloref_error_free(error);
        return NULL;
    }
    for (int i = 0; i < golden->result_count && !error && self->kind != UNCHANGED; i++)
        error = mark_changes(context->heap, golden->expected[i], results[i], &golden->marks[i]);
    hlo_values_release(results, golden->result_count);
    return error;
}

static hloref_error *run_trials(const hlo_case_recipe *recipe, watcher *self, hloref_case *golden,
                                hlo_value *results[])
{
    hloref_context context = *recipe->context;
    context.listener = NULL;
    /* The one op of a suite's program gives its result, so one trial shows every mark. */
    self->kind = recipe->entry ? DIFFERENT : UNCHANGED;
    HLO_TRY(run_trial(recipe->function, &context, self, golden, results));
    context.max_steps = STEP_FACTOR * self->steps + SPARE_STEPS;
    while (!recipe->entry && self->has_found && ++self->kind < TRIAL_COUNT)
        HLO_TRY(run_trial(recipe->function, &context, self, golden, results));
    return NULL;
}

static hloref_error *note_possible(hlo_op *op, void *data)
{
    watcher *self = data;
    self->is_possible |= hlo_may_be_unspecified(op, self->marking);
    return NULL;
}

hloref_error *hlo_case_make_marks(const hlo_case_recipe *recipe, hloref_case *golden)
{
    watcher self = {.marking = recipe->options.marking};
    const hlo_module *module = recipe->function->module->ir;
    for (int i = 0; i < module->function_count; i++)
        hlo_walk(&module->functions[i]->body, note_possible, &self);
    if (!self.is_possible)
        return NULL;
    hlo_value **results = calloc((size_t)golden->result_count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    hloref_error *error = run_trials(recipe, &self, golden, results);
    free(results);
    return error;
}
