#include "judge/compare/case_comparison.h"

#include <stdlib.h>
#include <string.h>

#include "exec/context.h"
#include "formats/arrays/npy.h"
#include "judge/bounds/flushed_results.h"
#include "judge/compare/actual_files.h"
#include "judge/compare/explanation.h"
#include "judge/compare/input_alignment.h"
#include "tensor/layout.h"

typedef struct {
    const hloref_compare_job *job;
    const hloref_compare_options *options;
    hloref_context context; /* with the case's own options */
    hloref_case *golden;
    bool holds_arrays; /* or else those of a result are read when they are needed */

    hlo_value **reruns; /* made when a result first needs them */
    bool has_tried_flushing;

    json_t *results;
    json_t *fields; /* that replace or add to the usual ones of a case */
} case_state;

hlo_tolerance hlo_stated_tolerance(const hloref_compare_options *options)
{
    return options->has_bounds ? (hlo_tolerance){options->ulp, options->atol, options->rtol}
                               : (hlo_tolerance){0};
}

static hlo_path result_path(const case_state *state, int index)
{
    return hlo_path_in(state->job->actual_path, "result%d.npy", index);
}

/* A tuple or a token would put the files and the signature out of step. */
static bool are_tensors(hlo_types types)
{
    for (int i = 0; i < types.count; i++)
        if (!hlo_type_is_shaped(types.items[i]))
            return false;
    return true;
}

/* Adds what the program can tell about a result's differences. */
static hloref_error *add_causes(case_state *state, int index, hlo_compared *job)
{
    if (!state->holds_arrays)
        HLO_TRY(hlo_case_read_inputs(state->golden, state->context.heap));
    if (!state->has_tried_flushing) {
        state->has_tried_flushing = true;
        HLO_TRY(hlo_run_with_flushed_inputs(state->golden->function, &state->context,
                                            state->golden->inputs, &state->reruns));
    }
    const hlo_type type =
        hlo_tensor_type(job->golden->element, job->golden->rank, job->golden->dims);
    if (state->reruns) {
        const hlo_value *kept = state->reruns[state->golden->result_count + index];
        if (hlo_type_admits(&type, state->reruns[index]) && hlo_type_admits(&type, kept)) {
            job->if_flushed = state->reruns[index];
            job->if_kept = kept;
        }
    }
    const hlo_function *ir = state->golden->function->ir;
    return are_tensors(ir->arguments) && are_tensors(ir->results)
               ? hlo_align_inputs(ir, index, state->golden->inputs, job)
               : NULL;
}

static bool have_the_same_bytes(const hlo_value *a, const hlo_value *b)
{
    return memcmp(a->strides, b->strides, (size_t)a->rank * sizeof *a->strides) == 0 &&
           memcmp(a->data, b->data, hlo_tensor_bytes(a)) == 0;
}

static hloref_error *hold_arrays(case_state *state)
{
    if (state->holds_arrays)
        return NULL;
    state->holds_arrays = true;
    for (int i = 0; i < state->golden->result_count; i++)
        HLO_TRY(hlo_case_read_result(state->golden, i, state->context.heap));
    return hlo_case_read_inputs(state->golden, state->context.heap);
}

/* As in a file, i64 stands in for index, and f32 for the values that tf32 has. */
static hloref_error *take_as(hlo_element element, hlo_value *given, hlo_heap *heap,
                             hlo_value **out_tensor)
{
    if (!(element == HLO_INDEX && given->element == HLO_I64) &&
        !(element == HLO_TF32 && given->element == HLO_F32)) {
        *out_tensor = hlo_value_retain(given);
        return NULL;
    }
    HLO_TRY(hlo_tensor_copy(heap, given, out_tensor));
    for (int64_t i = 0; element == HLO_TF32 && i < given->count; i++)
        if (hlo_load_bits(HLO_F32, hlo_tensor_element(*out_tensor, i)) & 0x1FFF)
            return NULL;
    (*out_tensor)->element = element;
    return NULL;
}

/* Gives a tensor, or else the findings about what is amiss. */
static hloref_error *take_actual(const case_state *state, int index, hlo_value **out_tensor,
                                 json_t **out_problem)
{
    if (state->job->actual_path)
        return hlo_load_actual(result_path(state, index).text, index,
                               state->golden->expected[index], state->context.heap, out_tensor,
                               out_problem);
    if ((size_t)index < state->job->actual.count)
        return take_as(state->golden->expected[index]->element, state->job->actual.items[index],
                       state->context.heap, out_tensor);
    *out_problem = hlo_result_problem(index, "missing", "there is no such actual result");
    return NULL;
}

static hlo_compared pair_with_golden(const case_state *state, int index, const hlo_value *actual)
{
    return (hlo_compared){.actual = actual,
                          .golden = state->golden->expected[index],
                          .tolerance = state->golden->tolerance,
                          .zeros_have_signs = state->options->signed_zeros,
                          .excuses_flushing = state->job->flushing_is_a_trait,
                          .bounds = hlo_case_bounds(state->golden, index)};
}

static hloref_error *compare_result(case_state *state, int index, json_t **out_result)
{
    hlo_value *actual = NULL;
    if (!state->holds_arrays)
        HLO_TRY(hlo_case_read_result(state->golden, index, state->context.heap));
    HLO_TRY(take_actual(state, index, &actual, out_result));
    if (!actual)
        return NULL;

    hlo_compared job = pair_with_golden(state, index, actual);
    const hlo_type type = hlo_tensor_type(job.golden->element, job.golden->rank, job.golden->dims);
    const bool differs = hlo_type_admits(&type, actual) && !have_the_same_bytes(actual, job.golden);
    hloref_error *error =
        state->golden->function && differs ? add_causes(state, index, &job) : NULL;
    if (!error)
        *out_result = hlo_result_findings(index, &job);
    hlo_release_inputs(&job);
    hlo_value_release(actual);
    return error;
}

static hloref_error *compare_results(case_state *state)
{
    const int count = state->golden->result_count;
    for (int i = 0; i < count; i++) {
        json_t *result = NULL;
        HLO_TRY(compare_result(state, i, &result));
        if (!state->holds_arrays)
            hlo_case_drop_result(state->golden, i);
        state->results =
            hlo_json_append(state->results, hlo_name_result(state->golden->function, i, result));
    }
    if (state->job->actual_path ? hlo_path_exists(result_path(state, count).text)
                                : state->job->actual.count > (size_t)count)
        state->results = hlo_json_append(
            state->results, hlo_result_problem(count, "extra", "there is no such golden result"));
    return NULL;
}

static void set_field(case_state *state, const char *key, json_t *value)
{
    state->fields = hlo_json_set(state->fields, key, value);
}

/* As in making a case, a suite's is of use even if little of it can be judged. */
static bool is_worth_a_verdict(const hloref_case *golden)
{
    bool is_empty = true;
    for (int i = 0; i < golden->result_count; i++) {
        const hlo_bounds bounds = hlo_case_bounds(golden, i);
        const hlo_value *expected = golden->expected[i];
        if (hlo_is_worth_a_verdict(expected->count, hlo_count_unjudged(expected, &bounds)))
            return true;
        is_empty &= !expected->count;
    }
    return is_empty || *hlo_text_in(golden->manifest, "op");
}

static hloref_error *allow_more(case_state *state, const char *name)
{
    unsigned allowed = state->golden->liberties.allowed;
    HLO_TRY(hlo_allow(state->job->allow, &allowed));
    if (state->golden->has_model && allowed == state->golden->liberties.allowed)
        return NULL;
    if (!state->golden->function)
        return hlo_invalid("%s has no model.mlir, so its bounds cannot be made anew", name);
    HLO_TRY(hold_arrays(state));
    hloref_error *error = hlo_case_remake_bounds(state->golden, &state->context, allowed);
    if (error)
        return hlo_error_prefix(error, "%s: ", name);
    if (!is_worth_a_verdict(state->golden)) {
        set_field(state, "status", json_string("not_judged"));
        set_field(state, "message",
                  json_string("with these allowances almost anything would pass; allow less, or "
                              "make the case with inputs that cancel less"));
    }
    return NULL;
}

static bool has_failed(const case_state *state)
{
    return state->golden->has_model && state->golden->function &&
           strcmp(hlo_status_of_case(state->results), "failed") == 0;
}

static hloref_error *find_explanation(case_state *state, hlo_compared pairs[], hlo_value *actual[])
{
    const hloref_case *golden = state->golden;
    HLO_TRY(hold_arrays(state));
    for (int i = 0; i < golden->result_count; i++) {
        json_t *problem = NULL;
        HLO_TRY(take_actual(state, i, &actual[i], &problem));
        json_decref(problem);
        if (!actual[i])
            return NULL;
        pairs[i] = pair_with_golden(state, i, actual[i]);
    }
    const hlo_bounds_job job = {golden->function, &state->context, golden->inputs,
                                .liberties = golden->liberties};
    unsigned allowances;
    HLO_TRY(hlo_explain_failure(&job, pairs, &allowances));
    if (allowances)
        set_field(state, "passes_with", hlo_allowances_as_json(allowances));
    return NULL;
}

static hloref_error *explain(case_state *state)
{
    if (hlo_cannot_explain(state->golden->function, state->golden->liberties))
        return NULL;
    const int count = state->golden->result_count;
    hlo_compared *pairs = calloc((size_t)count, sizeof *pairs);
    hlo_value **actual = calloc((size_t)count, sizeof *actual);
    hloref_error *error =
        pairs && actual ? find_explanation(state, pairs, actual) : hlo_out_of_memory();
    hlo_values_release(actual, actual ? count : 0);
    free(actual);
    free(pairs);
    return error;
}

static hloref_error *open_case(case_state *state, const hloref_context *context)
{
    state->holds_arrays = state->job->golden_case != NULL;
    HLO_TRY(state->holds_arrays ? hlo_case_borrow(state->job->golden_case, &state->golden)
                                : hlo_case_open(state->job->golden_path, &state->golden));
    hloref_case *golden = state->golden;
    for (const char *const *key = (const char *const[]){"op", "type", "variant", NULL}; *key; key++)
        if (*hlo_text_in(golden->manifest, *key))
            set_field(state, *key, json_incref(json_object_get(golden->manifest, *key)));
    if (state->options->has_bounds) {
        golden->has_model = false;
        golden->tolerance = hlo_stated_tolerance(state->options);
    } else if (!state->holds_arrays) {
        HLO_TRY(hlo_case_read_tolerance(golden));
    }
    return hlo_case_run_options(golden, context, &state->context);
}

static hloref_error *judge_case(case_state *state, const char *name)
{
    const hloref_compare_job *job = state->job;
    if (job->actual_path && hlo_read_failure(job->actual_path, &state->fields))
        return NULL;
    if (!state->holds_arrays)
        HLO_TRY(hlo_case_read_program(state->golden, true));
    if (job->allow)
        HLO_TRY(allow_more(state, name));
    HLO_TRY(compare_results(state));
    for (size_t i = 0; i < json_array_size(state->results); i++)
        if (hlo_count_in(json_array_get(state->results, i), "excused"))
            set_field(state, "traits", hlo_allowances_as_json(HLO_ALLOW_FLUSH));
    return !job->skips_explanation && has_failed(state) ? explain(state) : NULL;
}

static json_t *describe_case(case_state *state, const char *name)
{
    if (state->golden->has_model)
        set_field(state, "allow", hlo_allowances_as_json(state->golden->liberties.allowed));
    json_t *findings =
        hlo_case_findings(name, &state->golden->tolerance, json_incref(state->results));
    if (json_object_update(findings, state->fields) == 0)
        return findings;
    json_decref(findings);
    return NULL;
}

hloref_error *hlo_compare_case(const char *name, const hloref_compare_job *job,
                               const hloref_compare_options *options, hloref_context *context,
                               json_t **out_case)
{
    case_state state = {job, options, .results = json_array(), .fields = json_object()};
    hloref_error *error = open_case(&state, context);
    if (!error)
        error = judge_case(&state, name);
    *out_case = error ? NULL : describe_case(&state, name);
    json_decref(state.results);
    json_decref(state.fields);
    if (state.reruns)
        hlo_values_release(state.reruns, 2 * state.golden->result_count);
    free(state.reruns);
    hloref_case_free(state.golden);
    return error;
}

static hloref_error *load_golden_file(const char *path, const char *element_type, hlo_heap *heap,
                                      hlo_value **out_tensor)
{
    if (!element_type)
        return hlo_npy_load(path, NULL, heap, out_tensor);
    const hlo_element element = hlo_element_named(element_type, strlen(element_type));
    if (element == HLO_NO_ELEMENT)
        return hlo_invalid("unknown element type '%.100s'", element_type);
    const hlo_type type = hlo_tensor_type(element, HLO_UNRANKED, NULL);
    return hlo_npy_load(path, &type, heap, out_tensor);
}

hloref_error *hlo_compare_files(const char *actual, const char *golden,
                                const hloref_compare_options *options, hloref_context *context,
                                json_t **out_case)
{
    struct {
        hlo_value *golden, *actual;
    } files = {0};
    json_t *result = NULL;
    HLO_TRY(load_golden_file(golden, options->element_type, context->heap, &files.golden));
    hloref_error *error =
        hlo_load_actual(actual, 0, files.golden, context->heap, &files.actual, &result);
    const hlo_compared job = {.actual = files.actual,
                              .golden = files.golden,
                              .tolerance = hlo_stated_tolerance(options),
                              .zeros_have_signs = options->signed_zeros};
    if (files.actual)
        result = hlo_result_findings(0, &job);
    hlo_values_release((hlo_value *[]){files.golden, files.actual}, 2);
    /* A file that the user named is an input like any other. */
    if (hlo_has_status(result, "unreadable") || hlo_has_status(result, "missing"))
        error = hlo_invalid("%s", hlo_text_in(result, "message"));
    if (error)
        json_decref(result);
    else
        *out_case =
            hlo_case_findings(actual, &job.tolerance, hlo_json_append(json_array(), result));
    return error;
}
