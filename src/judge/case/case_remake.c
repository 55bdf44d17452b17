/* Working copies of cases, whose bounds can be made anew. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "ir/type_text.h"
#include "judge/case/case.h"

/* A case that was made keeps only the text. */
static hloref_error *parse_program(const hloref_case *golden, hloref_case *copy)
{
    const hlo_file *file = golden->files;
    while (strcmp(file->name, "model.mlir") != 0)
        file++;
    HLO_TRY(hloref_module_parse(file->text, file->size, file->name, 1, &copy->module));
    return hloref_module_find_function(copy->module, NULL, &copy->function);
}

hloref_error *hlo_case_borrow(const hloref_case *golden, hloref_case **out_case)
{
    hloref_case *copy = *out_case = malloc(sizeof *copy);
    if (!copy)
        return hlo_out_of_memory();
    *copy = (hloref_case){.has_model = golden->has_model,
                          .liberties = golden->liberties,
                          .tolerance = golden->tolerance,
                          .manifest = json_deep_copy(golden->manifest),
                          .function = golden->function};
    if (golden->manifest && !copy->manifest)
        return hlo_out_of_memory();
    if (golden->result_count && !golden->expected[0])
        return hlo_invalid("the case was loaded without its results");
    HLO_TRY(hlo_case_make_room(copy, golden->input_count, golden->result_count));
    for (int kind = 0; kind < HLO_CASE_ARRAY_KINDS; kind++)
        for (int i = 0; i < hlo_case_array_count(golden, kind); i++)
            if (golden->arrays[kind][i])
                copy->arrays[kind][i] = hlo_value_retain(golden->arrays[kind][i]);
    memcpy(copy->rms_limits, golden->rms_limits,
           (size_t)golden->result_count * sizeof *copy->rms_limits);
    return copy->function ? NULL : parse_program(golden, copy);
}

/* The bounds are about hloref's own results, since expected ones from elsewhere would count as
 * noise. */
static hloref_error *run_case(const hloref_case *golden, hloref_context *context,
                              hlo_value *out_results[])
{
    HLO_TRY(hloref_function_run(golden->function, context, golden->inputs,
                                (size_t)golden->input_count, out_results));
    for (int i = 0; i < golden->result_count; i++) {
        const hlo_value *expected = golden->expected[i];
        const hlo_type type = hlo_tensor_type(expected->element, expected->rank, expected->dims);
        if (!hlo_type_admits(&type, out_results[i]))
            return hlo_invalid("expected%d.npy holds a %s, but the program gives a %s", i,
                               HLO_TYPE_TEXT(&type), HLO_VALUE_TYPE_TEXT(out_results[i]));
    }
    return NULL;
}

/* Takes over `bounds`. */
static void replace_bounds(hloref_case *golden, int index, hlo_bounds bounds, bool keeps_marks)
{
    hlo_value **marks = &golden->marks[index];
    for (int64_t i = 0; keeps_marks && *marks && bounds.marks && i < bounds.marks->count; i++)
        bounds.marks->data[i] |= *hlo_tensor_element(*marks, i) != 0;
    if (bounds.marks || !keeps_marks) {
        hlo_values_release(marks, 1);
        *marks = bounds.marks;
    }
    hlo_values_release(&golden->bounds[index], 1);
    golden->bounds[index] = bounds.bound;
    golden->rms_limits[index] = bounds.rms_limit;
}

static hloref_error *remake(hloref_case *golden, hloref_context *context, unsigned allowed,
                            hlo_value *results[], hlo_bounds bounds[])
{
    HLO_TRY(run_case(golden, context, results));
    const hlo_bounds_job job = {golden->function, context, golden->inputs, results,
                                .liberties = {golden->liberties.marking, allowed}};
    HLO_TRY(hlo_find_bounds(&job, bounds));
    /* Marks may be the user's own, but those of an allowance go with it. */
    const bool keeps_marks = !golden->has_model || !(golden->liberties.allowed & ~allowed);
    for (int i = 0; i < golden->result_count; i++)
        replace_bounds(golden, i, bounds[i], keeps_marks);
    golden->has_model = true;
    golden->liberties = job.liberties;
    golden->tolerance = (hlo_tolerance){0};
    return NULL;
}

hloref_error *hlo_case_remake_bounds(hloref_case *golden, hloref_context *context, unsigned allowed)
{
    const size_t room = (size_t)golden->result_count + 1;
    hlo_value **results = calloc(room, sizeof *results);
    hlo_bounds *bounds = calloc(room, sizeof *bounds);
    hloref_error *error =
        results && bounds ? remake(golden, context, allowed, results, bounds) : hlo_out_of_memory();
    hlo_values_release(results, results ? golden->result_count : 0);
    free(results);
    free(bounds);
    return error;
}
