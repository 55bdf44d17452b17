/* A campaign's folder: the file that it resumes from, the page, and a case for each group. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/signals.h"
#include "base/text_stream.h"
#include "judge/campaign/campaign.h"
#include "judge/campaign/evidence.h"
#include "judge/campaign/lessons.h"
#include "judge/compare/findings.h"

enum { FORMAT_VERSION = 1 };

static const char state_name[] = "campaign.json", page_name[] = "findings.html";

/* For json_pack and json_unpack alike, after "o" or "O" has been put in. */
#define STATE_FORMAT(JSON) \
    "{s:i, s:" JSON ", s:I, s:I, s:I, s:I, s:I, s:" JSON ", s:" JSON ", s:" JSON ", s:" JSON "}"

/* Resuming */

static hloref_error *resume_group(hloref_campaign *self, json_t *entry)
{
    hlo_group group = {0};
    HLO_TRY(hlo_judge_evidence(json_object_get(entry, "evidence"), self->context, self->liberties,
                               &group.diagnosis));
    if (!group.diagnosis)
        return hlo_invalid("this version of hloref finds nothing wrong with %.200s; start anew in "
                           "another folder",
                           hlo_text_in(entry, "folder"));
    group.entry = json_incref(entry);
    return hlo_campaign_add_group(self, group);
}

static void replace(json_t **own, json_t *stored)
{
    json_decref(*own);
    *own = json_incref(stored);
}

static hloref_error *resume_from(hloref_campaign *self, json_t *state)
{
    int version;
    json_int_t next, done, refused, unjudged, requests;
    json_t *identity, *pending, *lessons, *known, *groups;
    if (json_unpack(state, STATE_FORMAT("o"), "hloref_campaign", &version, "identity", &identity,
                    "next", &next, "done", &done, "refused", &refused, "unjudged", &unjudged,
                    "requests", &requests, "pending", &pending, "lessons", &lessons, "known",
                    &known, "groups", &groups) != 0 ||
        version != FORMAT_VERSION || !json_is_array(pending) || !json_is_object(known) ||
        !hlo_are_lessons(lessons))
        return hlo_invalid("this is no campaign that hloref %s can resume; choose another folder",
                           hloref_version());
    if (!json_equal(identity, self->identity))
        return hlo_invalid("this campaign has another seed, backend or options; give the same to "
                           "resume it, or choose another folder");
    self->next = next;
    self->counts = (hloref_campaign_counts){.count = self->counts.count,
                                            .done = done,
                                            .refused = refused,
                                            .unjudged = unjudged,
                                            .requests = requests};
    replace(&self->pending, pending);
    replace(&self->lessons, lessons);
    replace(&self->known, known);
    self->left_over = json_array_size(pending);
    self->owns_files = true;
    for (size_t i = 0; i < json_array_size(groups); i++)
        HLO_TRY(resume_group(self, json_array_get(groups, i)));
    return NULL;
}

hloref_error *hlo_campaign_resume(hloref_campaign *campaign)
{
    const hlo_path path = hlo_path_in(campaign->folder, "%s", state_name);
    json_t *state;
    HLO_TRY(hlo_read_json(path.text, &state));
    hloref_error *error = state ? resume_from(campaign, state) : NULL;
    json_decref(state);
    return error ? hlo_error_prefix(error, "%s: ", path.text) : NULL;
}

/* Saving */

static json_t *state_of(const hloref_campaign *self)
{
    json_t *groups = json_array();
    for (size_t i = 0; i < self->counts.findings; i++)
        groups = hlo_json_append(groups, json_incref(self->groups[i].entry));
    const hloref_campaign_counts *counts = &self->counts;
    json_t *state =
        json_pack(STATE_FORMAT("O"), "hloref_campaign", FORMAT_VERSION, "identity", self->identity,
                  "next", (json_int_t)self->next, "done", (json_int_t)counts->done, "refused",
                  (json_int_t)counts->refused, "unjudged", (json_int_t)counts->unjudged, "requests",
                  (json_int_t)counts->requests, "pending", self->pending, "lessons", self->lessons,
                  "known", self->known, "groups", groups);
    json_decref(groups);
    return state;
}

static json_t *report_of(const hlo_group *group)
{
    hlo_text_stream report;
    hloref_error *error = hlo_text_stream_open(&report);
    if (!error) {
        fprintf(report.file, "%s\nPrograms that failed by it: %" PRId64 "\n\n",
                hlo_text_in(group->entry, "cause"),
                (int64_t)hlo_count_in(group->entry, "programs"));
        hloref_finding_write_report(hloref_diagnosis_finding(group->diagnosis, 0), report.file);
        error = hlo_text_stream_close(&report, NULL);
    }
    json_t *text = error ? NULL : hlo_json_text(report.text);
    if (!error)
        free(report.text);
    hloref_error_free(error);
    return text;
}

static json_t *case_of(const hlo_group *group)
{
    const hloref_finding *finding = hloref_diagnosis_finding(group->diagnosis, 0);
    json_t *shown =
        json_copy(json_array_get(json_object_get(group->diagnosis->findings, "cases"), 0));
    shown = hlo_json_set(shown, "name", json_string(hlo_text_in(group->entry, "folder")));
    shown = hlo_json_set(shown, "message", report_of(group));
    if (finding->actual || strcmp(finding->kind, "malformed") == 0)
        return shown;
    return hlo_json_set(hlo_json_set(shown, "status", json_string(finding->kind)), "results",
                        json_array());
}

static json_t *page_of(const hloref_campaign *self)
{
    static const char *const gravest_first[] = {"wrong",     "crashed",  "timeout",
                                                "malformed", "overflow", "refused"};
    json_t *cases = json_array();
    for (size_t k = 0; k < sizeof gravest_first / sizeof *gravest_first; k++)
        for (size_t i = 0; i < self->counts.findings; i++)
            if (strcmp(hloref_diagnosis_finding(self->groups[i].diagnosis, 0)->kind,
                       gravest_first[k]) == 0)
                cases = hlo_json_append(cases, case_of(&self->groups[i]));
    return hlo_json_set(hlo_all_findings(NULL, NULL, cases), "title",
                        json_sprintf("hloref fuzz: %zu finding%s in %" PRId64 " programs",
                                     self->counts.findings, self->counts.findings == 1 ? "" : "s",
                                     self->counts.done));
}

/* Takes over `content`. */
static hloref_error *add_file(hlo_output *folder, const char *name, json_t *content,
                              hloref_error *(*write)(const json_t *, FILE *))
{
    FILE *stream;
    hloref_error *error =
        content ? hlo_fileset_add_stream(folder, name, &stream) : hlo_out_of_memory();
    if (!error) {
        hloref_error *unwritten = write(content, stream);
        error = hloref_outputs_close(stream, hlo_path_in(folder->path, "%s", name).text);
        if (unwritten) {
            hloref_error_free(error);
            error = unwritten;
        }
    }
    json_decref(content);
    return error;
}

static hloref_error *stage_progress(const hloref_campaign *self, hloref_outputs *outputs)
{
    hlo_output *folder;
    HLO_TRY(hlo_fileset_open(outputs, self->folder, &folder));
    HLO_TRY(add_file(folder, state_name, state_of(self), hlo_write_findings_as_json));
    HLO_TRY(add_file(folder, page_name, page_of(self), hlo_write_findings_as_page));
    if (self->owns_files) {
        HLO_TRY(hlo_fileset_claim(folder, state_name));
        HLO_TRY(hlo_fileset_claim(folder, page_name));
    }
    return hlo_fileset_close(folder);
}

/* Saves the group, or else the progress. A signal is the usual end of a campaign, so it waits until
 * nothing temporary is left. */
static hloref_error *save(const hloref_campaign *self, const hlo_group *group)
{
    hloref_outputs *outputs;
    HLO_TRY(hloref_outputs_create(&outputs));
    const sigset_t signals = hlo_hold_signals();
    hloref_error *error =
        group ? hloref_finding_save(
                    hloref_diagnosis_finding(group->diagnosis, 0), self->context, outputs,
                    hlo_path_in(self->folder, "%s", hlo_text_in(group->entry, "folder")).text)
              : stage_progress(self, outputs);
    if (!error)
        error = hloref_outputs_commit(outputs);
    hloref_outputs_free(outputs);
    hlo_release_signals(&signals);
    return error;
}

hloref_error *hlo_campaign_save_group(const hloref_campaign *campaign, const hlo_group *group)
{
    return save(campaign, group);
}

hloref_error *hlo_campaign_save(hloref_campaign *campaign)
{
    HLO_TRY(save(campaign, NULL));
    campaign->owns_files = true;
    campaign->saved_at = time(NULL);
    return NULL;
}
