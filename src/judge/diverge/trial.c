#include "judge/diverge/trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/arrays/npy.h"
#include "ir/type_text.h"
#include "judge/bounds/unspecified.h"
#include "judge/compare/compare.h"
#include "judge/diverge/allowance.h"
#include "judge/diverge/envelope.h"
#include "tensor/layout.h"

/* Sampling ends as soon as it explains the results, so only a fault pays for them all. */
enum { MOST_SAMPLES = 16 };

static hloref_error *make_room(hlo_examiner *examiner, hlo_trial *trial)
{
    const hloref_function *function = trial->piece.function;
    const int inputs = function->arguments.types.count, results = function->results.types.count;
    trial->inputs = calloc((size_t)inputs + 3 * (size_t)results + 1, sizeof *trial->inputs);
    if (!trial->inputs)
        return hlo_out_of_memory();
    trial->examiner = examiner;
    trial->input_count = inputs;
    trial->result_count = results;
    trial->actual = trial->inputs + inputs;
    trial->golden = trial->actual + results;
    trial->allowances = trial->golden + results;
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
    hlo_values_release(trial->inputs, trial->input_count + 3 * trial->result_count);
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
    if ((unsigned)trial->outcome >= HLOREF_BACKEND_CANCELLED)
        error = hlo_invalid("the search was given up");
    for (int i = 0; i < trial->result_count && !error && trial->outcome == HLOREF_BACKEND_RAN; i++)
        error = keep_result(trial, i, reply.results[i]);
    hlo_values_release(reply.results, trial->result_count);
    free(reply.results);
    return error;
}

void hlo_trial_adopt(hlo_trial *trial, hlo_value *const values[])
{
    for (int i = 0; i < trial->result_count; i++)
        trial->actual[i] = hlo_value_retain(values[trial->piece.results.items[i]->slot]);
}

hloref_error *hlo_trial_find_golden(hlo_trial *trial)
{
    if (!trial->result_count || trial->golden[0])
        return NULL;
    return hloref_function_run(trial->piece.function, &trial->examiner->context, trial->inputs,
                               (size_t)trial->input_count, trial->golden);
}

static bool have_one_shape(const hlo_value *a, const hlo_value *b)
{
    const hlo_type type = hlo_tensor_type(b->element, b->rank, b->dims);
    return hlo_type_admits(&type, a);
}

/* One part of a complex product may cancel, so its ULPs are those of the modulus. */
static hlo_tolerance tolerance_for(hlo_element element, hlo_tolerance tolerance)
{
    if (hlo_element_is(element, HLO_COMPLEX))
        tolerance.rtol += (double)tolerance.ulp * hlo_epsilon(element);
    return tolerance;
}

bool hlo_is_within(const hlo_value *actual, const hlo_value *golden, hlo_tolerance tolerance)
{
    tolerance = tolerance_for(golden->element, tolerance);
    return have_one_shape(actual, golden) && !hlo_compare(actual, golden, &tolerance).failures;
}

hlo_tolerance hlo_trial_tolerance(const hlo_trial *trial)
{
    const hlo_tolerance own = trial->examiner->tolerance;
    hlo_tolerance all = own;
    for (int r = 0; r < trial->result_count; r++) {
        all.rtol = fmax(all.rtol, tolerance_for(trial->golden[r]->element, own).rtol);
        for (int64_t i = 0; trial->allowances[r] && i < trial->allowances[r]->count; i++) {
            const double allowed = ((const double *)trial->allowances[r]->data)[i];
            all.atol = isfinite(allowed) ? fmax(all.atol, allowed) : all.atol;
        }
    }
    return all;
}

static void label_element(hlo_label *label, hlo_element element, const char *value)
{
    const hlo_element part = hlo_element_part(element);
    const int digits = part == HLO_F64 ? 17 : 9;
    if (part != element)
        hlo_label_add(label, "(%.*g, %.*g)", digits, hlo_load_float(part, value), digits,
                      hlo_load_float(part, value + hlo_element_bytes(part)));
    else if (hlo_element_is(element, HLO_FLOAT))
        hlo_label_add(label, "%.*g", digits, hlo_load_float(element, value));
    else if (hlo_element_is(element, HLO_SIGNED))
        hlo_label_add(label, "%" PRId64, hlo_load_integer(element, value));
    else
        hlo_label_add(label, "%" PRIu64, hlo_load_bits(element, value));
}

typedef struct {
    int64_t failures, worst;
    hlo_element_error error; /* of the worst: the gravest kind, then the most ULPs */
} tally;

static tally count_failures(const hlo_trial *trial, int result)
{
    const hlo_value *actual = trial->actual[result], *golden = trial->golden[result];
    const hlo_value *allowance = trial->allowances[result];
    const hlo_element element = golden->element;
    const hlo_tolerance tolerance = tolerance_for(element, trial->examiner->tolerance);
    tally found = {0};
    for (int64_t i = 0; i < golden->count; i++) {
        const size_t at = (size_t)i * hlo_element_bytes(element);
        const char *a = actual->data + at, *g = golden->data + at;
        if (hlo_distance(element, a, g) <= (allowance ? ((const double *)allowance->data)[i] : 0))
            continue;
        const hlo_element_error error = hlo_measure_error(element, a, g, &tolerance);
        if (error.passes)
            continue;
        if (!found.failures++ || error.kind > found.error.kind ||
            (error.kind == found.error.kind && error.ulps > found.error.ulps)) {
            found.worst = i;
            found.error = error;
        }
    }
    return found;
}

static void describe_failures(hlo_trial *trial, int result, tally found)
{
    const hlo_value *golden = trial->golden[result];
    const size_t at = (size_t)found.worst * hlo_element_bytes(golden->element);
    hlo_label *message = &trial->message;
    hlo_label_add(message, "%s: %" PRId64 " of %" PRId64 " elements of result %d; at ",
                  hlo_difference_names[found.error.kind].words, found.failures, golden->count,
                  result);
    hlo_label_index(message, golden, found.worst);
    hlo_label_add(message, " it gave ");
    label_element(message, golden->element, trial->actual[result]->data + at);
    hlo_label_add(message, " for ");
    label_element(message, golden->element, golden->data + at);
    if (!found.error.is_unmeasurable && hlo_element_is(golden->element, HLO_FLOAT | HLO_COMPLEX))
        hlo_label_add(message, ", %" PRIu64 " ULP%s off", found.error.ulps,
                      found.error.ulps == 1 ? "" : "s");
}

/* Compares under the allowances that the trial has so far. */
static void compare_results(hlo_trial *trial)
{
    trial->message = (hlo_label){0};
    for (int i = 0; i < trial->result_count; i++) {
        const hlo_value *actual = trial->actual[i], *golden = trial->golden[i];
        tally found;
        if (!have_one_shape(actual, golden))
            hlo_label_add(&trial->message, "wrong shape: result %d is %s for %s", i,
                          HLO_VALUE_TYPE_TEXT(actual), HLO_VALUE_TYPE_TEXT(golden));
        else if ((found = count_failures(trial, i)).failures)
            describe_failures(trial, i, found);
        else
            continue;
        trial->is_wrong = true;
        trial->wrong_result = i;
        return;
    }
    trial->is_wrong = false;
}

static hloref_error *judge_strictly(hlo_trial *trial)
{
    trial->is_wrong = false;
    if (trial->outcome != HLOREF_BACKEND_RAN)
        return NULL;
    HLO_TRY(hlo_trial_find_golden(trial));
    compare_results(trial);
    return NULL;
}

static hlo_envelope envelope_of(const hlo_trial *trial, bool moves_inputs)
{
    return (hlo_envelope){.context = &trial->examiner->context,
                          .function = trial->piece.function,
                          .inputs = trial->inputs,
                          .golden = trial->golden,
                          .tolerance = trial->examiner->tolerance,
                          .moves_inputs = moves_inputs};
}

hloref_error *hlo_trial_complete(hlo_trial *trial)
{
    if (trial->outcome == HLOREF_BACKEND_RAN)
        return NULL;
    HLO_TRY(hlo_trial_find_golden(trial));
    hlo_envelope envelope = envelope_of(trial, false);
    return hlo_envelope_sample(&envelope, 0, trial->allowances);
}

hloref_error *hlo_trial_judge_ops(hlo_trial *trial, bool moves_inputs)
{
    HLO_TRY(judge_strictly(trial));
    hlo_envelope envelope = envelope_of(trial, moves_inputs);
    for (uint64_t seed = 0; trial->is_wrong && seed < MOST_SAMPLES; seed++) {
        HLO_TRY(hlo_envelope_sample(&envelope, seed, trial->allowances));
        compare_results(trial);
    }
    return NULL;
}

hloref_error *hlo_trial_judge_op(hlo_trial *trial, hlo_value *const values[])
{
    const hlo_op *op = trial->piece.results.items[0]->op;
    /* Moving the inputs shows how ill-conditioned a factorisation is. */
    if (hlo_is_control(op) || hlo_is_accurate_in_norm(op) || strcmp(op->def->name, "map") == 0)
        return hlo_trial_judge_ops(trial, hlo_is_accurate_in_norm(op));
    HLO_TRY(judge_strictly(trial));
    if (!trial->is_wrong || trial->result_count != op->results.count)
        return NULL;
    hlo_values_release(trial->allowances, trial->result_count);
    const hloref_context *context = &trial->examiner->context;
    const hlo_known_values known = {values, NULL};
    HLO_TRY(hlo_allow_any_order(context, op, known, trial->allowances));
    compare_results(trial);
    if (!trial->is_wrong || !hlo_may_be_unspecified(op, HLO_MARK_DISPUTED))
        return NULL;
    for (int i = 0; i < trial->result_count; i++)
        HLO_TRY(hlo_allow_unspecified(context, op, known, trial->golden[i], &trial->allowances[i]));
    compare_results(trial);
    trial->took_liberty = !trial->is_wrong;
    return NULL;
}
