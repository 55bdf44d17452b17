#include "judge/compare/case_comparison.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "exec/context.h"
#include "formats/arrays/npy.h"
#include "judge/bounds/flushed_results.h"
#include "judge/compare/actual_files.h"
#include "judge/compare/input_alignment.h"

typedef struct {
    const char *actual, *golden;
    const hloref_compare_options *options;
    hloref_context *context;
    hlo_tolerance tolerance;

    /* These are absent without model.mlir. The tensors are made when a result first needs them. */
    hloref_module *module;
    const hloref_function *function;
    hlo_value **arguments, **reruns;
    bool has_tried_flushing;
} case_state;

/* The tensors of one result. */
typedef struct {
    hlo_value *golden, *actual, *unspecified;
} result_files;

hlo_tolerance hlo_stated_tolerance(const hloref_compare_options *options)
{
    return options->has_bounds ? (hlo_tolerance){options->ulp, options->atol, options->rtol}
                               : (hlo_tolerance){0};
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static hlo_path numbered(const char *folder, const char *stem, int index)
{
    char name[64];
    snprintf(name, sizeof name, "%s%d.npy", stem, index);
    return hlo_case_path(folder, name);
}

static hloref_error *load_arguments(case_state *state)
{
    const hlo_types types = state->function->arguments.types;
    if (state->arguments)
        return NULL;
    state->arguments = calloc((size_t)types.count + 1, sizeof *state->arguments);
    return state->arguments ? hlo_case_read_tensors(state->golden, "arg", types,
                                                    state->context->heap, state->arguments)
                            : hlo_out_of_memory();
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
    HLO_TRY(load_arguments(state));
    if (!state->has_tried_flushing) {
        state->has_tried_flushing = true;
        HLO_TRY(hlo_run_with_flushed_inputs(state->function, state->context, state->arguments,
                                            &state->reruns));
    }
    const hlo_type type =
        hlo_tensor_type(job->golden->element, job->golden->rank, job->golden->dims);
    if (state->reruns) {
        const hlo_value *kept = state->reruns[state->function->results.types.count + index];
        if (hlo_type_admits(&type, state->reruns[index]) && hlo_type_admits(&type, kept)) {
            job->if_flushed = state->reruns[index];
            job->if_kept = kept;
        }
    }
    const hlo_function *ir = state->function->ir;
    return are_tensors(ir->arguments) && are_tensors(ir->results)
               ? hlo_align_inputs(ir, index, state->arguments, job)
               : NULL;
}

static bool have_the_same_bytes(const hlo_value *a, const hlo_value *b)
{
    return memcmp(a->strides, b->strides, (size_t)a->rank * sizeof *a->strides) == 0 &&
           memcmp(a->data, b->data, hlo_tensor_bytes(a)) == 0;
}

/* Leaves the tensors in `files` for the caller to release. */
static hloref_error *compare_result(case_state *state, int index, result_files *files,
                                    json_t **out_result)
{
    hlo_heap *heap = state->context->heap;
    const hlo_type *type = state->function ? state->function->results.types.items[index] : NULL;
    HLO_TRY(
        hlo_npy_load(numbered(state->golden, "expected", index).text, type, heap, &files->golden));
    HLO_TRY(
        hlo_case_read_unspecified(state->golden, index, files->golden, heap, &files->unspecified));
    HLO_TRY(hlo_load_actual(numbered(state->actual, "result", index).text, index, files->golden,
                            heap, &files->actual, out_result));
    if (!files->actual)
        return NULL;

    hlo_compared job = {.actual = files->actual,
                        .golden = files->golden,
                        .tolerance = state->tolerance,
                        .zeros_have_signs = state->options->signed_zeros,
                        .unspecified = files->unspecified};
    hloref_error *error = state->function && !have_the_same_bytes(job.actual, job.golden)
                              ? add_explanations(state, index, &job)
                              : NULL;
    if (!error)
        *out_result = hlo_result_findings(index, &job);
    hlo_release_inputs(&job);
    return error;
}

static hloref_error *count_results(const case_state *state, int *out_count)
{
    int count = state->function ? state->function->results.types.count : 0;
    while (!state->function && exists(numbered(state->golden, "expected", count).text))
        count++;
    const hlo_path extra = numbered(state->golden, "expected", count);
    *out_count = count;
    return exists(extra.text)
               ? hlo_invalid("%s matches nothing in the function's signature", extra.text)
               : NULL;
}

static hloref_error *compare_results(case_state *state, json_t **results)
{
    int count;
    HLO_TRY(count_results(state, &count));
    for (int i = 0; i < count; i++) {
        result_files files = {0};
        json_t *result = NULL;
        hloref_error *error = compare_result(state, i, &files, &result);
        hlo_values_release((hlo_value *[]){files.golden, files.actual, files.unspecified}, 3);
        HLO_TRY(error);
        *results = hlo_json_append(*results, result);
    }
    if (exists(numbered(state->actual, "result", count).text))
        *results = hlo_json_append(
            *results, hlo_result_problem(count, "extra", "there is no such golden result"));
    return NULL;
}

static hloref_error *load_model(case_state *state)
{
    const hlo_path path = hlo_case_path(state->golden, "model.mlir");
    if (!exists(path.text))
        return NULL;
    HLO_TRY(hloref_module_load(path.text, &state->module));
    hloref_error *error = hloref_module_find_function(state->module, NULL, &state->function);
    return error ? hlo_error_prefix(error, "%s: ", path.text) : NULL;
}

static hloref_error *read_labels(const char *folder, json_t **labels)
{
    json_t *manifest;
    HLO_TRY(hlo_case_read_manifest(folder, &manifest));
    for (const char *const *key = (const char *const[]){"op", "type", "variant", NULL}; *key; key++)
        if (*hlo_text_in(manifest, *key))
            *labels = hlo_json_set(*labels, *key, json_incref(json_object_get(manifest, *key)));
    json_decref(manifest);
    return NULL;
}

/* `fields` gains those that replace or add to the usual ones of a case. */
static hloref_error *compare_case(case_state *state, json_t **results, json_t **fields)
{
    HLO_TRY(read_labels(state->golden, fields));
    if (!state->options->has_bounds)
        HLO_TRY(hlo_case_read_tolerance(state->golden, &state->tolerance));
    if (hlo_read_failure(state->actual, fields))
        return NULL;
    HLO_TRY(load_model(state));
    return compare_results(state, results);
}

static void free_tensors(hlo_value **tensors, int count)
{
    if (tensors)
        hlo_values_release(tensors, count);
    free(tensors);
}

hloref_error *hlo_compare_case(const char *name, const char *actual, const char *golden,
                               const hloref_compare_options *options, hloref_context *context,
                               json_t **out_case)
{
    case_state state = {.actual = actual,
                        .golden = golden,
                        .options = options,
                        .context = context,
                        .tolerance = hlo_stated_tolerance(options)};
    json_t *results = json_array(), *fields = json_object();
    hloref_error *error = compare_case(&state, &results, &fields);
    json_t *findings = hlo_case_findings(name, &state.tolerance, results);
    if (error || json_object_update(findings, fields) != 0) {
        json_decref(findings);
        findings = NULL;
    }
    *out_case = findings;
    json_decref(fields);
    if (state.function) {
        free_tensors(state.arguments, state.function->arguments.types.count);
        free_tensors(state.reruns, 2 * state.function->results.types.count);
    }
    hloref_module_free(state.module);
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
    result_files files = {0};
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
