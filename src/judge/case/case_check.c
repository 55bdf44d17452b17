/* Runs a case directory against its expected results. */
#include <stdlib.h>

#include "base/environment.h"
#include "ir/type_text.h"
#include "judge/compare/differences.h"
#include "ops/system/check_ops.h"

static hloref_error *judge_result(const hloref_case *golden, int index, const hlo_value *actual)
{
    const hlo_compared job = {actual, golden->expected[index], golden->tolerance,
                              .bounds = hlo_case_bounds(golden, index)};
    const hlo_type type = hlo_tensor_type(job.golden->element, job.golden->rank, job.golden->dims);
    if (!hlo_type_admits(&type, actual))
        return hlo_error(HLOREF_CHECK_FAILED, "a %s was expected but a %s found",
                         HLO_TYPE_TEXT(&type), HLO_VALUE_TYPE_TEXT(actual));
    hlo_differences found;
    hlo_find_differences(&job, NULL, &found);
    if (found.failures)
        return hlo_report_differences(actual, job.golden, found.first_failure, found.failures);
    return hlo_fails_as_a_whole(&job, &found)
               ? hlo_error(
                     HLOREF_CHECK_FAILED,
                     "the root mean square of error over bound is %.3g, over its limit of %.3g",
                     found.rms_over_bound, job.bounds.rms_limit)
               : NULL;
}

static hloref_error *run_and_compare(const hloref_case *golden, hloref_context *context,
                                     hlo_value *actual[])
{
    HLO_TRY(hloref_function_run(golden->function, context, golden->inputs,
                                (size_t)golden->input_count, actual));
    for (int i = 0; i < golden->result_count; i++) {
        hloref_error *error = judge_result(golden, i, actual[i]);
        if (error)
            return hlo_error_prefix(error, "result %d: ", i);
    }
    return NULL;
}

static void count_result(const hloref_case *golden, int index, hloref_check_counts *counts)
{
    const hlo_bounds bounds = hlo_case_bounds(golden, index);
    counts->elements += golden->expected[index]->count;
    counts->unjudged += hlo_count_unjudged(golden->expected[index], &bounds);
}

static hloref_error *check_case(hloref_case *golden, hloref_context *context,
                                hloref_check_counts *counts)
{
    HLO_TRY(hlo_case_read_program(golden, false));
    HLO_TRY(hloref_function_prepare(golden->function, context));
    HLO_TRY(hlo_case_read_tolerance(golden));
    HLO_TRY(hlo_case_read_inputs(golden, context->heap));
    for (int i = 0; i < golden->result_count; i++) {
        HLO_TRY(hlo_case_read_result(golden, i, context->heap));
        count_result(golden, i, counts);
    }
    hlo_value **actual = calloc((size_t)golden->result_count + 1, sizeof *actual);
    if (!actual)
        return hlo_out_of_memory();
    hloref_error *error = run_and_compare(golden, context, actual);
    hlo_values_release(actual, golden->result_count);
    free(actual);
    return error;
}

hloref_error *hloref_case_check_counting(const char *folder, hloref_context *context,
                                         hloref_check_counts *counts)
{
    hloref_case *golden;
    hlo_environment environment;
    hlo_environment_enter(&environment);
    hloref_error *error = hlo_case_open(folder, &golden);
    hloref_context own;
    if (!error)
        error = hlo_case_run_options(golden, context, &own);
    if (!error)
        error = check_case(golden, &own, counts);
    hlo_environment_leave(&environment);
    hloref_case_free(golden);
    return error;
}

hloref_error *hloref_case_check(const char *folder, hloref_context *context)
{
    return hloref_case_check_counting(folder, context, &(hloref_check_counts){0});
}
