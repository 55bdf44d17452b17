#include "judge/diverge/diagnosis.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/environment.h"

struct hlo_record {
    hloref_finding finding;
    hlo_site_text text;
    hlo_trial trial;
};

static const char *const kinds[] = {
    [HLOREF_BACKEND_RAN] = "wrong",           [HLOREF_BACKEND_REFUSED] = "refused",
    [HLOREF_BACKEND_CRASHED] = "crashed",     [HLOREF_BACKEND_TIMED_OUT] = "timeout",
    [HLOREF_BACKEND_MALFORMED] = "malformed",
};

static hloref_finding finding_of(const hlo_trial *trial, hloref_site site)
{
    const hlo_tolerance tolerance = hlo_trial_tolerance(trial);
    return (hloref_finding){
        .kind = kinds[trial->outcome],
        .site = site,
        .first_line = trial->piece.first_op ? trial->piece.first_op->place.line : 0,
        .message = trial->message.text,
        .program = trial->piece.text,
        .function = trial->piece.function,
        .inputs = trial->inputs,
        .expected = trial->golden,
        .actual = trial->outcome == HLOREF_BACKEND_RAN ? trial->actual : NULL,
        .bounds = {tolerance.ulp, tolerance.atol, tolerance.rtol},
    };
}

hloref_error *hlo_record_finding(hloref_diagnosis *diagnosis, const hlo_position *position,
                                 const hlo_op *op, hlo_trial *trial, const char *note)
{
    HLO_TRY(hlo_trial_complete(trial));
    HLO_TRY(hlo_piece_print(&trial->piece));
    struct hlo_record **records =
        realloc(diagnosis->records, (diagnosis->count + 1) * sizeof *records);
    if (!records)
        return hlo_out_of_memory();
    diagnosis->records = records;
    struct hlo_record *record = calloc(1, sizeof *record);
    if (!record)
        return hlo_out_of_memory();
    records[diagnosis->count++] = record;
    diagnosis->has_wrong_value |= trial->outcome == HLOREF_BACKEND_RAN;
    record->trial = *trial;
    *trial = (hlo_trial){0};
    if (note)
        hlo_label_add(&record->trial.message, "; %s", note);
    if (op)
        hlo_describe_site(position, op, &record->text);
    record->finding =
        finding_of(&record->trial, op ? record->text.site : (hloref_site){"", 0, "", ""});
    return NULL;
}

hloref_error *hloref_finding_make_case(const hloref_finding *finding, hloref_context *context,
                                       hloref_case **out_case)
{
    char ulp[32], atol[32], rtol[32];
    hlo_environment saved;
    hlo_environment_enter(&saved);
    snprintf(ulp, sizeof ulp, "%" PRIu64, finding->bounds.ulp);
    snprintf(atol, sizeof atol, "%.17g", finding->bounds.atol);
    snprintf(rtol, sizeof rtol, "%.17g", finding->bounds.rtol);
    hlo_environment_leave(&saved);
    const hloref_setting settings[] = {{"ulp", ulp}, {"atol", atol}, {"rtol", rtol}};
    return hloref_case_create(finding->function, context, finding->inputs,
                              hloref_function_argument_count(finding->function), settings,
                              sizeof settings / sizeof *settings, out_case);
}

size_t hloref_diagnosis_finding_count(const hloref_diagnosis *diagnosis)
{
    return diagnosis->count;
}

const hloref_finding *hloref_diagnosis_finding(const hloref_diagnosis *diagnosis, size_t index)
{
    return index < diagnosis->count ? &diagnosis->records[index]->finding : NULL;
}

size_t hloref_diagnosis_op_count(const hloref_diagnosis *diagnosis)
{
    return diagnosis->op_count;
}

size_t hloref_diagnosis_request_count(const hloref_diagnosis *diagnosis)
{
    return diagnosis->request_count;
}

void hloref_diagnosis_free(hloref_diagnosis *diagnosis)
{
    if (!diagnosis)
        return;
    for (size_t i = 0; i < diagnosis->count; i++) {
        hlo_trial_free(&diagnosis->records[i]->trial);
        free(diagnosis->records[i]);
    }
    free(diagnosis->records);
    free(diagnosis);
}
