/* Runs a case directory against its expected results. */
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "exec/context.h"
#include "judge/compare/compare.h"
#include "runtime/handles.h"

/* Gives the marked elements of result `index` their expected values. */
static hloref_error *excuse_unspecified(const char *folder, int index, hlo_heap *heap,
                                        const hlo_value *expected, hlo_value *actual)
{
    const hlo_type type = hlo_tensor_type(expected->element, expected->rank, expected->dims);
    hlo_value *marks;
    HLO_TRY(hlo_case_read_unspecified(folder, index, expected, heap, &marks));
    const int64_t count = marks && hlo_type_admits(&type, actual) ? marks->count : 0;
    for (int64_t i = 0; i < count; i++)
        if (*hlo_tensor_element(marks, i))
            memcpy(hlo_tensor_element(actual, i), hlo_tensor_element(expected, i),
                   hlo_element_bytes(actual->element));
    hlo_value_release(marks);
    return NULL;
}

/* `tensors` has room for the inputs, the expected results and the actual ones. */
static hloref_error *run_and_compare(const char *folder, const hloref_function *function,
                                     hloref_context *context, hlo_value *tensors[])
{
    const hlo_types arguments = function->arguments.types, results = function->results.types;
    hlo_value **expected = tensors + arguments.count, **actual = expected + results.count;
    hlo_tolerance tolerance;
    HLO_TRY(hloref_function_prepare(function, context));
    HLO_TRY(hlo_case_read_tolerance(folder, &tolerance));
    HLO_TRY(hlo_case_read_tensors(folder, "arg", arguments, context->heap, tensors));
    HLO_TRY(hlo_case_read_tensors(folder, "expected", results, context->heap, expected));
    HLO_TRY(hloref_function_run(function, context, tensors, (size_t)arguments.count, actual));
    for (int i = 0; i < results.count; i++) {
        HLO_TRY(excuse_unspecified(folder, i, context->heap, expected[i], actual[i]));
        hloref_error *error = hlo_expect_within(actual[i], expected[i], &tolerance);
        if (error)
            return hlo_error_prefix(error, "result %d: ", i);
    }
    return NULL;
}

static hloref_error *check_module(const char *folder, const hloref_module *module,
                                  hloref_context *context)
{
    const hloref_function *function;
    HLO_TRY(hloref_module_find_function(module, NULL, &function));
    const int count = function->arguments.types.count + 2 * function->results.types.count;
    hlo_value **tensors = calloc((size_t)count + 1, sizeof *tensors);
    if (!tensors)
        return hlo_out_of_memory();
    hlo_environment environment;
    hlo_environment_enter(&environment);
    hloref_error *error = run_and_compare(folder, function, context, tensors);
    hlo_environment_leave(&environment);
    hlo_values_release(tensors, count);
    free(tensors);
    return error;
}

hloref_error *hloref_case_check(const char *folder, hloref_context *context)
{
    hloref_module *module;
    HLO_TRY(hlo_case_read_manifest(folder, NULL));
    HLO_TRY(hloref_module_load(hlo_case_path(folder, "model.mlir").text, &module));
    hloref_error *error = check_module(folder, module, context);
    hloref_module_free(module);
    return error;
}
