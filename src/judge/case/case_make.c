/* Makes a case: inputs, golden values, bounds, and the files that hold them. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/environment.h"
#include "judge/case/check_program.h"
#include "judge/case/made_case.h"
#include "numeric/ulp.h"
#include "tensor/layout.h"

static hloref_error *find_bounds(const hlo_case_recipe *recipe, hloref_case *golden)
{
    golden->liberties = recipe->options.liberties;
    golden->tolerance = recipe->options.tolerance;
    golden->has_model = !recipe->options.has_tolerance;
    if (!golden->has_model && golden->liberties.marking == HLO_MARK_NONE)
        return NULL;
    hlo_bounds *bounds = calloc((size_t)golden->result_count + 1, sizeof *bounds);
    if (!bounds)
        return hlo_out_of_memory();
    const hlo_bounds_job job = {recipe->function, recipe->context,   golden->inputs,
                                golden->expected, golden->liberties, !golden->has_model};
    hloref_error *error = hlo_find_bounds(&job, bounds);
    for (int i = 0; i < golden->result_count; i++) {
        golden->marks[i] = bounds[i].marks;
        golden->bounds[i] = bounds[i].bound;
        golden->rms_limits[i] = bounds[i].rms_limit;
    }
    free(bounds);
    return error;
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

/* Returns whether the case could fail a wrong backend. */
static bool count_results(hloref_case *golden)
{
    bool can_judge = false;
    for (int i = 0; i < golden->result_count; i++) {
        const hlo_bounds bounds = hlo_case_bounds(golden, i);
        const int64_t count = golden->expected[i]->count;
        const int64_t unjudged = hlo_count_unjudged(golden->expected[i], &bounds);
        count_elements(golden->expected[i], golden->marks[i], &golden->counts);
        golden->counts.unstable += unjudged;
        can_judge |= hlo_is_worth_a_verdict(count, unjudged);
    }
    golden->counts.unstable -= golden->counts.unspecified;
    return can_judge || !golden->counts.elements;
}

static hloref_error *refuse(hloref_case_counts counts)
{
    const char *advice =
        counts.unspecified > counts.unstable
            ? "A right backend may give any value there. They depend on a choice that the "
              "specification leaves open, such as random numbers or an initial value that is no "
              "identity, or on a near-tie. Give other inputs, or hold the backend to hloref's "
              "choices with --mark none"
            : "Rounding errors are as large as the values. Give inputs that cancel less (--range, "
              "--seed, --input), run fewer steps, return the terms of a difference, or state a "
              "tolerance with --ulp, --atol or --rtol";
    return hlo_invalid(
        "only %" PRId64 " of the %" PRId64
        " elements of the results can be judged, so the case would pass almost anything. %s",
        counts.elements - counts.unspecified - counts.unstable, counts.elements, advice);
}

/* The case outlives the caller's memory. This comes last, when the runs' own memory is free. */
static hloref_error *own_inputs(hlo_heap *heap, hloref_case *golden)
{
    for (int i = 0; i < golden->input_count; i++) {
        hlo_value *given = golden->inputs[i], *copy;
        if (given->owns_data)
            continue;
        HLO_TRY(hlo_tensor_copy(heap, given, &copy));
        golden->inputs[i] = copy;
        hlo_value_release(given);
    }
    return NULL;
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
    HLO_TRY(find_bounds(recipe, golden));
    if (!count_results(golden) && golden->has_model && !recipe->entry && !recipe->is_reproducer)
        return refuse(golden->counts);
    HLO_TRY(own_inputs(recipe->context->heap, golden));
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
                              .options.liberties = HLO_PROGRAM_LIBERTIES};
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = hlo_read_case_options(settings, setting_count,
                                                function->arguments.types.count, &recipe.options);
    if (!error)
        error = hlo_make_case(&recipe, out_case);
    hlo_environment_leave(&saved);
    return error;
}
