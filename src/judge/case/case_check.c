/* Runs a case directory against its expected results. */
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "exec/context.h"
#include "judge/compare/compare.h"
#include "runtime/handles.h"

/* Gives the marked elements their expected values. */
static void excuse_unspecified(const hlo_value *marks, const hlo_value *expected, hlo_value *actual)
{
    const hlo_type type = hlo_tensor_type(expected->element, expected->rank, expected->dims);
    const int64_t count = marks && hlo_type_admits(&type, actual) ? marks->count : 0;
    for (int64_t i = 0; i < count; i++)
        if (*hlo_tensor_element(marks, i))
            memcpy(hlo_tensor_element(actual, i), hlo_tensor_element(expected, i),
                   hlo_element_bytes(actual->element));
}

static hloref_error *run_and_compare(const hloref_case *golden, hloref_context *context,
                                     hlo_value *actual[])
{
    HLO_TRY(hloref_function_run(golden->function, context, golden->inputs,
                                (size_t)golden->input_count, actual));
    for (int i = 0; i < golden->result_count; i++) {
        excuse_unspecified(golden->marks[i], golden->expected[i], actual[i]);
        hloref_error *error = hlo_expect_within(actual[i], golden->expected[i], &golden->tolerance);
        if (error)
            return hlo_error_prefix(error, "result %d: ", i);
    }
    return NULL;
}

static hloref_error *check_case(hloref_case *golden, hloref_context *context)
{
    HLO_TRY(hlo_case_read_program(golden, false));
    HLO_TRY(hloref_function_prepare(golden->function, context));
    HLO_TRY(hlo_case_read_tolerance(golden));
    HLO_TRY(hlo_case_read_inputs(golden, context->heap));
    for (int i = 0; i < golden->result_count; i++)
        HLO_TRY(hlo_case_read_result(golden, i, context->heap));
    hlo_value **actual = calloc((size_t)golden->result_count + 1, sizeof *actual);
    if (!actual)
        return hlo_out_of_memory();
    hloref_error *error = run_and_compare(golden, context, actual);
    hlo_values_release(actual, golden->result_count);
    free(actual);
    return error;
}

hloref_error *hloref_case_check(const char *folder, hloref_context *context)
{
    hloref_case *golden;
    hlo_environment environment;
    hlo_environment_enter(&environment);
    hloref_error *error = hlo_case_open(folder, &golden);
    if (!error)
        error = check_case(golden, context);
    hlo_environment_leave(&environment);
    hloref_case_free(golden);
    return error;
}
