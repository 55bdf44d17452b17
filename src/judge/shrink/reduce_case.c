/* Reduces a stored case. */
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "hloref/fuzz.h"
#include "judge/shrink/reducer.h"

hloref_error *hlo_read_liberty(hloref_setting setting, hlo_liberties *liberties)
{
    hloref_error *error =
        strcmp(setting.name, "allow") == 0  ? hlo_allow(setting.value, &liberties->allowed)
        : strcmp(setting.name, "mark") == 0 ? hlo_choose_marking(setting.value, &liberties->marking)
                                            : hlo_invalid("there is no such setting");
    return error ? hlo_error_prefix(error, "%.100s: ", setting.name) : NULL;
}

static hloref_error *reduce(hlo_reducer *reducer, const hloref_case *golden,
                            hloref_diagnosis *diagnosis)
{
    HLO_TRY(hlo_reducer_try(reducer, golden->function, golden->inputs,
                            golden->has_model ? NULL : &golden->tolerance));
    if (!reducer->symptom.fails) {
        diagnosis->request_count = reducer->examiner.requests;
        return hlo_record_results(diagnosis, &reducer->trial, &(hlo_growth){0});
    }
    HLO_TRY(hlo_reducer_cut_ops(reducer));
    HLO_TRY(hlo_reducer_cut_elements(reducer));
    HLO_TRY(hlo_reducer_cut_details(reducer));
    return hlo_reducer_record(reducer, diagnosis);
}

hloref_error *hloref_case_reduce(const hloref_case *golden, hloref_context *context,
                                 const hloref_setting settings[], size_t setting_count,
                                 hloref_backend *backend, void *data,
                                 hloref_diagnosis **out_diagnosis)
{
    hlo_liberties liberties = golden->liberties;
    for (size_t i = 0; i < setting_count; i++)
        HLO_TRY(hlo_read_liberty(settings[i], &liberties));
    hloref_context own;
    HLO_TRY(hlo_case_run_options(golden, context, &own));
    /* The case's golden values may have had more digits than a reproducer's have. */
    own.computes_in_f64 = context->computes_in_f64;

    hlo_environment saved;
    hlo_environment_enter(&saved);
    hlo_reducer reducer;
    hlo_reducer_init(&reducer, &own, liberties, backend, data);
    hloref_case *copy = NULL;
    hloref_diagnosis *diagnosis = calloc(1, sizeof *diagnosis);
    hloref_error *error = diagnosis ? hlo_case_borrow(golden, &copy) : hlo_out_of_memory();
    if (!error)
        error = reduce(&reducer, copy, diagnosis);
    hlo_reducer_free(&reducer);
    hloref_case_free(copy);
    hlo_environment_leave(&saved);
    if (error)
        hloref_diagnosis_free(diagnosis);
    else
        *out_diagnosis = diagnosis;
    return error;
}
