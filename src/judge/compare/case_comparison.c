#include "judge/compare/case_comparison.h"

#include <stdlib.h>
#include <string.h>

#include "exec/context.h"
#include "formats/arrays/npy.h"
#include "judge/bounds/flushed_results.h"
#include "judge/compare/actual_files.h"
#include "judge/compare/input_alignment.h"

typedef struct {
    const char *actual;
    hloref_case *golden; /* its arrays are read when they are needed */
    const hloref_compare_options *options;
    hloref_context *context;
    hlo_tolerance tolerance;

    hlo_value **reruns; /* made when a result first needs them */
    bool has_tried_flushing;
} case_state;

hlo_tolerance hlo_stated_tolerance(const hloref_compare_options *options)
{
    return options->has_bounds ? (hlo_tolerance){options->ulp, options->atol, options->rtol}
                               : (hlo_tolerance){0};
}

static hlo_path result_path(const case_state *state, int index)
{
    return hlo_path_in(state->actual, "result%d.npy", index);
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
static hloref_error *add_explanations(case_state *state, int index, hlo_compared *job)
{
    HLO_TRY(hlo_case_read_inputs(state->golden, state->context->heap));
    if (!state->has_tried_flushing) {
        state->has_tried_flushing = true;
        HLO_TRY(hlo_run_with_flushed_inputs(state->golden->function, state->context,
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

static hloref_error *compare_result(case_state *state, int index, json_t **out_result)
{
    hloref_case *golden = state->golden;
    hlo_value *actual = NULL;
    HLO_TRY(hlo_case_read_result(golden, index, state->context->heap));
    HLO_TRY(hlo_load_actual(result_path(state, index).text, index, golden->expected[index],
                            state->context->heap, &actual, out_result));
    if (!actual)
        return NULL;

    hlo_compared job = {.actual = actual,
                        .golden = golden->expected[index],
                        .tolerance = state->tolerance,
                        .zeros_have_signs = state->options->signed_zeros,
                        .bounds = hlo_case_bounds(golden, index)};
    if (state->options->has_bounds)
        job.bounds.bound = NULL;
    hloref_error *error = golden->function && !have_the_same_bytes(job.actual, job.golden)
                              ? add_explanations(state, index, &job)
                              : NULL;
    if (!error)
        *out_result = hlo_result_findings(index, &job);
    hlo_release_inputs(&job);
    hlo_value_release(actual);
    return error;
}

static hloref_error *compare_results(case_state *state, json_t **results)
{
    const int count = state->golden->result_count;
    for (int i = 0; i < count; i++) {
        json_t *result = NULL;
        HLO_TRY(compare_result(state, i, &result));
        hlo_case_drop_result(state->golden, i);
        *results = hlo_json_append(*results, result);
    }
    if (hlo_path_exists(result_path(state, count).text))
        *results = hlo_json_append(
            *results, hlo_result_problem(count, "extra", "there is no such golden result"));
    return NULL;
}

static void add_labels(const json_t *manifest, json_t **labels)
{
    for (const char *const *key = (const char *const[]){"op", "type", "variant", NULL}; *key; key++)
        if (*hlo_text_in(manifest, *key))
            *labels = hlo_json_set(*labels, *key, json_incref(json_object_get(manifest, *key)));
}

/* `fields` gains those that replace or add to the usual ones of a case. */
static hloref_error *compare_case(case_state *state, const char *folder, json_t **results,
                                  json_t **fields)
{
    HLO_TRY(hlo_case_open(folder, &state->golden));
    add_labels(state->golden->manifest, fields);
    if (!state->options->has_bounds) {
        HLO_TRY(hlo_case_read_tolerance(state->golden));
        state->tolerance = state->golden->tolerance;
        if (state->golden->has_model)
            *fields = hlo_json_set(*fields, "allow",
                                   hlo_allowances_as_json(state->golden->liberties.allowed));
    }
    if (hlo_read_failure(state->actual, fields))
        return NULL;
    HLO_TRY(hlo_case_read_program(state->golden, true));
    return compare_results(state, results);
}

hloref_error *hlo_compare_case(const char *name, const char *actual, const char *golden,
                               const hloref_compare_options *options, hloref_context *context,
                               json_t **out_case)
{
    case_state state = {.actual = actual,
                        .options = options,
                        .context = context,
                        .tolerance = hlo_stated_tolerance(options)};
    json_t *results = json_array(), *fields = json_object();
    hloref_error *error = compare_case(&state, golden, &results, &fields);
    json_t *findings = hlo_case_findings(name, &state.tolerance, results);
    if (error || json_object_update(findings, fields) != 0) {
        json_decref(findings);
        findings = NULL;
    }
    *out_case = findings;
    json_decref(fields);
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
