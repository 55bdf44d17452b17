/* Makes a case: inputs, golden values, marks, a tolerance, and the files that hold them. */
#include <math.h>
#include <stdlib.h>

#include "base/environment.h"
#include "judge/bounds/tolerance.h"
#include "judge/case/check_program.h"
#include "judge/case/made_case.h"
#include "numeric/ulp.h"

static hloref_error *run_and_estimate(const hloref_function *function, hloref_context context,
                                      const hloref_case *golden, hlo_error_estimate *estimate)
{
    hlo_value **results = calloc((size_t)golden->result_count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    context.listener = NULL;
    hloref_error *error = hloref_function_run(function, &context, golden->inputs,
                                              (size_t)golden->input_count, results);
    if (!error)
        hlo_estimate_add(estimate, golden->expected, results, golden->marks, golden->result_count);
    hlo_values_release(results, golden->result_count);
    free(results);
    return error ? hlo_error_prefix(error, "in the run that measures the tolerance, which --ulp, "
                                           "--atol or --rtol would spare: ")
                 : NULL;
}

static hloref_error *choose_tolerance(const hlo_case_recipe *recipe, hloref_case *golden)
{
    const hlo_roundings roundings = hlo_find_roundings(recipe->function->ir);
    if (recipe->options.has_tolerance || !roundings.count || roundings.sole) {
        golden->tolerance = roundings.sole && !recipe->options.has_tolerance
                                ? hlo_op_tolerance(roundings.sole)
                                : recipe->options.tolerance;
        return NULL;
    }
    hlo_error_estimate estimate =
        hlo_estimate_start(&roundings, golden->expected, golden->result_count);
    hloref_context other = *recipe->context;
    other.computes_in_f64 = !other.computes_in_f64;
    HLO_TRY(run_and_estimate(recipe->function, other, golden, &estimate));
    /* hloref's sums are better than a backend's, so the f64 run alone would ask too much. Narrow
     * types are summed in f32 everywhere, where their own rounding hides the difference. */
    if (roundings.accumulates && !roundings.accumulates_narrow) {
        other.computes_in_f64 = false;
        other.accumulate = other.accumulate == HLO_ACCUMULATE_ORDERED ? HLO_ACCUMULATE_EXACT
                                                                      : HLO_ACCUMULATE_ORDERED;
        HLO_TRY(run_and_estimate(recipe->function, other, golden, &estimate));
    }
    golden->tolerance = hlo_estimate_tolerance(&estimate);
    golden->counts.unstable = estimate.unstable;
    return NULL;
}

static void count_elements(const hlo_value *result, const hlo_value *marks,
                           hloref_case_counts *counts)
{
    const hlo_element part = hlo_element_part(result->element);
    const size_t size = hlo_element_bytes(result->element), last = size - hlo_element_bytes(part);
    counts->elements += result->count;
    for (int64_t i = 0; marks && i < marks->count; i++)
        counts->unspecified += marks->data[i];
    for (int64_t i = 0; hlo_element_is(part, HLO_FLOAT) && i < result->count; i++) {
        const char *at = result->data + (size_t)i * size;
        counts->not_finite += !isfinite(hlo_decode_float(part, at).value) ||
                              (last && !isfinite(hlo_decode_float(part, at + last).value));
    }
}

static hloref_error *make(const hlo_case_recipe *recipe, hloref_case *golden)
{
    const hloref_function *function = recipe->function;
    HLO_TRY(hloref_function_prepare(function, recipe->context));
    HLO_TRY(hlo_check_program_admits(function->ir));
    const size_t inputs = hloref_function_argument_count(function);
    const size_t results = hloref_function_result_count(function);
    HLO_TRY(hlo_case_make_room(golden, (int)inputs, (int)results));
    HLO_TRY(hlo_case_make_inputs(recipe, golden));
    HLO_TRY(
        hloref_function_run(function, recipe->context, golden->inputs, inputs, golden->expected));
    HLO_TRY(hlo_case_make_marks(recipe, golden));
    HLO_TRY(choose_tolerance(recipe, golden));
    for (size_t i = 0; i < results; i++)
        count_elements(golden->expected[i], golden->marks[i], &golden->counts);
    return hlo_case_make_files(recipe, golden);
}

hloref_error *hlo_make_case(const hlo_case_recipe *recipe, hloref_case **out_case)
{
    hloref_case *golden = calloc(1, sizeof *golden);
    hloref_error *error = golden ? make(recipe, golden) : hlo_out_of_memory();
    if (error)
        hloref_case_free(golden);
    else
        *out_case = golden;
    return error;
}

hloref_error *hloref_case_create(const hloref_function *function, hloref_context *context,
                                 hloref_tensor *const inputs[], size_t input_count,
                                 const hloref_setting settings[], size_t setting_count,
                                 hloref_case **out_case)
{
    if (input_count > hloref_function_argument_count(function))
        return hlo_invalid("@%.200s takes %d arguments, but the number of inputs is %zu",
                           function->ir->name, function->arguments.types.count, input_count);
    hlo_case_recipe recipe = {function, context, inputs, (int)input_count,
                              .options.marking = HLO_MARK_DISPUTED};
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = hlo_read_case_options(settings, setting_count,
                                                function->arguments.types.count, &recipe.options);
    if (!error)
        error = hlo_make_case(&recipe, out_case);
    hlo_environment_leave(&saved);
    return error;
}
