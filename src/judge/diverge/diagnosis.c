#include "judge/diverge/diagnosis.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "judge/case/made_case.h"
#include "judge/compare/explanation.h"
#include "judge/compare/findings.h"
#include "judge/diverge/verdict.h"

/* The first of a finding's settings are a context's, and the last a tolerance's. */
enum { RUN_SETTINGS = 2, MODEL_SETTINGS = 4, ALL_SETTINGS = 7 };

struct hlo_record {
    hloref_finding finding;
    hlo_site_text text;
    hlo_trial trial;
    hloref_setting settings[ALL_SETTINGS];
    hlo_label allowed;
    char ulp[32], atol[32], rtol[32];
};

struct hlo_listed_excess {
    hloref_excess excess;
    hlo_site_text text;
};

static const char *const kinds[] = {
    [HLOREF_BACKEND_RAN] = "wrong",           [HLOREF_BACKEND_REFUSED] = "refused",
    [HLOREF_BACKEND_CRASHED] = "crashed",     [HLOREF_BACKEND_TIMED_OUT] = "timeout",
    [HLOREF_BACKEND_MALFORMED] = "malformed",
};

const char *hlo_trial_kind(const hlo_trial *trial)
{
    return trial->skips_overflow ? "overflow" : kinds[trial->outcome];
}

static hloref_site copy_site(const hlo_site_text *from, hlo_site_text *to)
{
    if (!from)
        return (hloref_site){"", 0, "", ""};
    *to = *from;
    return (hloref_site){from->site.op, from->site.line, to->location.text, to->within.text};
}

static void label_allowances(hlo_label *label, const char *before, unsigned allowed)
{
    for (int i = 0; i < HLO_ALLOWANCE_COUNT; i++) {
        if (allowed >> i & 1) {
            hlo_label_add(label, "%s%s", before, hlo_allowance_names[i]);
            before = ",";
        }
    }
}

static void list_settings(struct hlo_record *record)
{
    const hlo_examiner *examiner = record->trial.examiner;
    const hlo_tolerance bounds = record->finding.bounds;
    hlo_label_add(&record->allowed, "none");
    label_allowances(&record->allowed, ",", examiner->liberties.allowed);
    snprintf(record->ulp, sizeof record->ulp, "%" PRIu64, bounds.ulp);
    snprintf(record->atol, sizeof record->atol, "%.17g", bounds.atol);
    snprintf(record->rtol, sizeof record->rtol, "%.17g", bounds.rtol);
    const hloref_setting settings[ALL_SETTINGS] = {
        {"accumulate", hlo_accumulate_names[examiner->context.accumulate]},
        {"denormals", examiner->context.flushes_denormals ? "flush" : "keep"},
        {"mark", hlo_marking_names[examiner->liberties.marking]},
        {"allow", record->allowed.text},
        {"ulp", record->ulp},
        {"atol", record->atol},
        {"rtol", record->rtol}};
    record->finding.settings = memcpy(record->settings, settings, sizeof settings);
    record->finding.setting_count =
        examiner->has_tolerance || record->trial.case_tolerance ? ALL_SETTINGS : MODEL_SETTINGS;
}

static hloref_error *explain(hlo_trial *trial)
{
    if (!trial->is_wrong || trial->examiner->has_tolerance || trial->case_tolerance)
        return NULL;
    hlo_compared *results = calloc((size_t)trial->result_count, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    for (int i = 0; i < trial->result_count; i++)
        results[i] = (hlo_compared){
            .actual = trial->actual[i], .golden = trial->golden[i], .bounds = trial->bounds[i]};
    const hlo_bounds_job job = hlo_trial_bounds_job(trial);
    unsigned needed = 0;
    hloref_error *error = hlo_explain_failure(&job, results, &needed);
    free(results);
    label_allowances(&trial->message, "; the reproducer passes with --allow ", needed);
    return error;
}

static hloref_finding finding_of(const hlo_trial *trial, hloref_site site)
{
    return (hloref_finding){
        .kind = hlo_trial_kind(trial),
        .site = site,
        .first_line = trial->piece.first_op ? trial->piece.first_op->place.line : 0,
        .message = trial->message.text,
        .program = trial->piece.text,
        .function = trial->piece.function,
        .inputs = trial->inputs,
        .expected = trial->golden,
        .actual = trial->outcome == HLOREF_BACKEND_RAN ? trial->actual : NULL,
        .bounds = hlo_trial_tolerance(trial),
        .unjudged = hlo_trial_count_unjudged(trial),
    };
}

hloref_error *hlo_record_finding(hloref_diagnosis *diagnosis, const hlo_site_text *site,
                                 hlo_trial *trial, const char *note)
{
    HLO_TRY(hlo_trial_find_bounds(trial));
    HLO_TRY(hlo_piece_print(&trial->piece));
    HLO_TRY(explain(trial));
    struct hlo_record **records =
        reallocarray(diagnosis->records, diagnosis->count + 1, sizeof *records);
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
    record->finding = finding_of(&record->trial, copy_site(site, &record->text));
    if (record->finding.actual)
        hlo_label_add(&record->trial.message, "; %" PRId64 " not judged", record->finding.unjudged);
    if (note)
        hlo_label_add(&record->trial.message, "; %s", note);
    list_settings(record);
    return NULL;
}

hloref_error *hlo_record_excess(hloref_diagnosis *diagnosis, const hlo_site_text *site,
                                hloref_excess excess)
{
    struct hlo_listed_excess **list =
        reallocarray(diagnosis->excesses, diagnosis->excess_count + 1, sizeof *list);
    if (!list)
        return hlo_out_of_memory();
    diagnosis->excesses = list;
    struct hlo_listed_excess *entry = malloc(sizeof *entry);
    if (!entry)
        return hlo_out_of_memory();
    list[diagnosis->excess_count++] = entry;
    entry->excess = excess;
    entry->excess.site = copy_site(site, &entry->text);
    return NULL;
}

static hloref_error *add_result_findings(const hlo_trial *whole, int index, json_t **results)
{
    if (whole->outcome != HLOREF_BACKEND_RAN) {
        *results =
            hlo_json_append(*results, hlo_result_problem(index, "missing", whole->message.text));
        return NULL;
    }
    hlo_compared job;
    HLO_TRY(hlo_trial_compared(whole, index, &job));
    *results = hlo_json_append(
        *results, hlo_name_result(whole->piece.function, index, hlo_result_findings(index, &job)));
    hlo_value_release(job.bounds.marks);
    return NULL;
}

hloref_error *hlo_record_results(hloref_diagnosis *diagnosis, const hlo_trial *whole,
                                 const hlo_growth *growth)
{
    const hlo_examiner *examiner = whole->examiner;
    json_t *results = json_array();
    hloref_error *error = NULL;
    for (int i = 0; i < whole->result_count && !error; i++)
        error = add_result_findings(whole, i, &results);
    const hlo_tolerance *stated =
        examiner->has_tolerance ? &examiner->tolerance : whole->case_tolerance;
    json_t *one_case = hlo_case_findings("backend", stated ? stated : &(hlo_tolerance){0}, results);
    if (!stated)
        one_case =
            hlo_json_set(one_case, "allow", hlo_allowances_as_json(examiner->liberties.allowed));
    one_case = hlo_json_set(one_case, "growth", hlo_growth_as_json(growth));
    diagnosis->findings = hlo_all_findings(NULL, NULL, hlo_json_append(json_array(), one_case));
    diagnosis->unjudged = whole->bounds ? hlo_trial_count_unjudged(whole) : 0;
    return error || diagnosis->findings ? error : hlo_out_of_memory();
}

static hloref_error *make_reproducer(const hloref_finding *finding, hloref_context *context,
                                     hloref_case **out_case)
{
    const int count = finding->function->arguments.types.count;
    hlo_case_recipe recipe = {finding->function, context, finding->inputs, count,
                              .is_reproducer = true};
    const size_t first = finding->setting_count < RUN_SETTINGS ? 0 : RUN_SETTINGS;
    for (size_t i = 0; i < first; i++)
        HLO_TRY(hloref_context_set(context, finding->settings[i].name, finding->settings[i].value));
    recipe.options.liberties = HLO_PROGRAM_LIBERTIES;
    HLO_TRY(hlo_read_case_options(finding->settings + first, finding->setting_count - first, count,
                                  &recipe.options));
    return hlo_make_case(&recipe, out_case);
}

hloref_error *hloref_finding_make_case(const hloref_finding *finding, hloref_context *context,
                                       hloref_case **out_case)
{
    hloref_context own = *context;
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = make_reproducer(finding, &own, out_case);
    hlo_environment_leave(&saved);
    return error;
}

size_t hloref_diagnosis_finding_count(const hloref_diagnosis *diagnosis)
{
    return diagnosis->count;
}

const hloref_finding *hloref_diagnosis_finding(const hloref_diagnosis *diagnosis, size_t index)
{
    return index < diagnosis->count ? &diagnosis->records[index]->finding : NULL;
}

size_t hloref_diagnosis_excess_count(const hloref_diagnosis *diagnosis)
{
    return diagnosis->excess_count;
}

const hloref_excess *hloref_diagnosis_excess(const hloref_diagnosis *diagnosis, size_t index)
{
    return index < diagnosis->excess_count ? &diagnosis->excesses[index]->excess : NULL;
}

int64_t hloref_diagnosis_unjudged_count(const hloref_diagnosis *diagnosis)
{
    return diagnosis->unjudged;
}

hloref_error *hloref_diagnosis_write(const hloref_diagnosis *diagnosis, hloref_report_format format,
                                     FILE *stream)
{
    if (format != HLOREF_REPORT_JSON && format != HLOREF_REPORT_HTML)
        return hlo_invalid("a diagnosis is written as JSON or as a page");
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = format == HLOREF_REPORT_JSON
                              ? hlo_write_findings_as_json(diagnosis->findings, stream)
                              : hlo_write_findings_as_page(diagnosis->findings, stream);
    hlo_environment_leave(&saved);
    return error;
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
    for (size_t i = 0; i < diagnosis->excess_count; i++)
        free(diagnosis->excesses[i]);
    free(diagnosis->excesses);
    json_decref(diagnosis->findings);
    free(diagnosis->records);
    free(diagnosis);
}
