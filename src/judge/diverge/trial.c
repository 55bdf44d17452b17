#include "judge/diverge/trial.h"

#include <stdlib.h>

#include "formats/arrays/npy.h"
#include "ir/type_text.h"
#include "tensor/layout.h"

static hloref_error *make_room(hlo_examiner *examiner, hlo_trial *trial)
{
    const hloref_function *function = trial->piece.function;
    const int inputs = function->arguments.types.count, results = function->results.types.count;
    trial->inputs = calloc((size_t)inputs + 2 * (size_t)results + 1, sizeof *trial->inputs);
    if (!trial->inputs)
        return hlo_out_of_memory();
    trial->examiner = examiner;
    trial->input_count = inputs;
    trial->result_count = results;
    trial->actual = trial->inputs + inputs;
    trial->golden = trial->actual + results;
    return NULL;
}

static hloref_error *add_tensors(const hlo_type *type, hlo_value *value, hlo_value ***next)
{
    if (type->kind == HLO_TUPLE)
        for (int i = 0; i < type->members.count; i++)
            HLO_TRY(add_tensors(type->members.items[i], value->members[i], next));
    if (type->kind == HLO_TUPLE || type->kind == HLO_TOKEN)
        return NULL;
    /* Such as the error value of a shape op. */
    if (value->kind != HLO_TENSOR_VALUE)
        return hlo_unsupported("diverge cannot hand this %s to a backend", HLO_TYPE_TEXT(type));
    *(*next)++ = hlo_value_retain(value);
    return NULL;
}

hloref_error *hlo_trial_open(hlo_examiner *examiner, const hlo_cut *cut, hlo_value *const values[],
                             hlo_trial *trial)
{
    HLO_TRY(hlo_piece_cut(cut, values, &trial->piece));
    HLO_TRY(make_room(examiner, trial));
    hlo_value **next = trial->inputs;
    for (int i = 0; i < trial->piece.arguments.count; i++) {
        const hlo_ssa *argument = trial->piece.arguments.items[i];
        HLO_TRY(add_tensors(argument->type, values[argument->slot], &next));
    }
    return NULL;
}

hloref_error *hlo_trial_open_whole(hlo_examiner *examiner, const hloref_function *function,
                                   hlo_value *const inputs[], hlo_trial *trial)
{
    HLO_TRY(hlo_piece_of_function(function, &trial->piece));
    HLO_TRY(make_room(examiner, trial));
    for (int i = 0; i < trial->input_count; i++)
        trial->inputs[i] = hlo_value_retain(inputs[i]);
    return NULL;
}

void hlo_trial_free(hlo_trial *trial)
{
    hlo_values_release(trial->inputs, trial->input_count + 2 * trial->result_count);
    for (int i = 0; trial->bounds && i < trial->result_count; i++)
        hlo_bounds_release(&trial->bounds[i]);
    free(trial->bounds);
    free(trial->inputs);
    hlo_piece_free(&trial->piece);
    *trial = (hlo_trial){0};
}

hloref_error *hloref_tensor_read_result(const hloref_function *function, size_t index,
                                        const char *path, hloref_context *context,
                                        hloref_tensor **out_tensor)
{
    if (index >= hloref_function_result_count(function))
        return hlo_invalid("@%.200s has no result %zu", function->ir->name, index);
    return hlo_npy_load(path, function->results.types.items[index], context->heap, out_tensor);
}

static hloref_error *keep_result(hlo_trial *trial, int index, const hlo_value *given)
{
    const hlo_type *type = trial->piece.function->results.types.items[index];
    hlo_value result = {0};
    if (given) {
        result = *given;
        /* NumPy has no names for these two. */
        if ((type->element == HLO_INDEX && result.element == HLO_I64) ||
            (type->element == HLO_TF32 && result.element == HLO_F32))
            result.element = type->element;
    }
    if (given && hlo_type_admits(type, &result))
        return hlo_tensor_copy(trial->examiner->context.heap, &result, &trial->actual[index]);
    trial->outcome = HLOREF_BACKEND_MALFORMED;
    hlo_label_add(&trial->message, "result %d is %s, but must be %s", index,
                  given ? HLO_VALUE_TYPE_TEXT(given) : "missing", HLO_TYPE_TEXT(type));
    return NULL;
}

hloref_error *hlo_trial_ask(hlo_trial *trial)
{
    hlo_examiner *examiner = trial->examiner;
    HLO_TRY(hlo_piece_print(&trial->piece));
    const hloref_request request = {trial->piece.text, trial->piece.function, trial->inputs,
                                    examiner->done, examiner->total};
    hloref_reply reply = {.results = calloc((size_t)trial->result_count + 1, sizeof(void *))};
    if (!reply.results)
        return hlo_out_of_memory();
    hlo_values_release(trial->actual, trial->result_count);
    examiner->requests++;
    hlo_environment *suspended = hlo_callback_begin();
    trial->outcome = examiner->backend(examiner->data, &request, &reply);
    hlo_callback_end(suspended);
    trial->message = (hlo_label){0};
    hlo_label_add(&trial->message, "%.*s", (int)sizeof reply.message, reply.message);

    hloref_error *error = NULL;
    examiner->has_given_up = (unsigned)trial->outcome >= HLOREF_BACKEND_CANCELLED;
    if (examiner->has_given_up)
        error = hlo_invalid("the search was given up");
    for (int i = 0; i < trial->result_count && !error && trial->outcome == HLOREF_BACKEND_RAN; i++)
        error = keep_result(trial, i, reply.results[i]);
    hlo_values_release(reply.results, trial->result_count);
    free(reply.results);
    return error;
}

hloref_error *hlo_trial_adopt(hlo_trial *trial, hlo_value *const actual[],
                              hlo_value *const golden[])
{
    for (int i = 0; i < trial->result_count; i++) {
        const int slot = trial->piece.results.items[i]->slot;
        trial->actual[i] = hlo_value_retain(actual[slot]);
        if (golden)
            HLO_TRY(hlo_tensor_row_major(trial->examiner->context.heap, golden[slot],
                                         &trial->golden[i]));
    }
    return NULL;
}

hloref_error *hlo_trial_find_golden(hlo_trial *trial)
{
    if (!trial->result_count || trial->golden[0])
        return NULL;
    return hloref_function_run(trial->piece.function, &trial->examiner->context, trial->inputs,
                               (size_t)trial->input_count, trial->golden);
}
