/* Hands out a campaign's tasks, and groups the failures in their answers. */
#include "judge/campaign/campaign.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/environment.h"
#include "judge/campaign/evidence.h"
#include "judge/campaign/lessons.h"
#include "judge/campaign/task.h"
#include "judge/case/case_options.h"
#include "judge/compare/findings.h"

enum { DEFAULT_COUNT = 1000 };

static hloref_error *read_count(hloref_setting setting, int64_t *out_count)
{
    hloref_error *error = hlo_parse_count(setting.value, out_count);
    if (!error && !*out_count)
        error = hlo_invalid("expected at least 1");
    return error ? hlo_error_prefix(error, "%s: ", setting.name) : NULL;
}

static hloref_error *read_setting(hloref_campaign *self, hloref_setting setting)
{
    if (strcmp(setting.name, "count") == 0)
        return read_count(setting, &self->counts.count);
    if (strcmp(setting.name, "stop-after") == 0)
        return read_count(setting, &self->stop_after);
    json_t *holder = self->identity, *value = hlo_json_text(setting.value);
    if (strcmp(setting.name, "backend") != 0) {
        holder = json_object_get(holder, "settings");
        /* The seed has a default, which must not count as another setting. */
        json_t *earlier =
            strcmp(setting.name, "seed") == 0 ? NULL : json_object_get(holder, setting.name);
        value = hlo_json_append(earlier ? json_incref(earlier) : json_array(), value);
    }
    return json_object_set_new_nocheck(holder, setting.name, value) == 0 ? NULL
                                                                         : hlo_out_of_memory();
}

static hloref_error *start(hloref_campaign *self, const hloref_setting settings[], size_t count)
{
    const hloref_context *context = self->context;
    if (context->computes_in_f64)
        return hlo_invalid(
            "a campaign judges programs in their declared types, not with precision f64");
    self->identity = json_pack("{s:{s:[s]}, s:s, s:b}", "settings", "seed", "0", "accumulate",
                               hlo_accumulate_names[context->accumulate], "flushes_denormals",
                               context->flushes_denormals);
    self->pending = json_array();
    self->known = json_object();
    self->lessons = hlo_no_lessons();
    if (!self->folder || !self->identity || !self->pending || !self->known || !self->lessons)
        return hlo_out_of_memory();
    if (!*self->folder)
        return hlo_invalid("a campaign needs a folder");
    for (size_t i = 0; i < count; i++)
        HLO_TRY(read_setting(self, settings[i]));
    hloref_generator *generator;
    HLO_TRY(hlo_read_task_settings(json_object_get(self->identity, "settings"), NULL,
                                   &self->liberties, &generator));
    hloref_generator_free(generator);
    HLO_TRY(hlo_campaign_resume(self));
    /* A folder that cannot be written should not first cost an hour. */
    return hlo_campaign_save(self);
}

hloref_error *hloref_campaign_open(const char *folder, hloref_context *context,
                                   const hloref_setting settings[], size_t setting_count,
                                   hloref_campaign **out_campaign)
{
    hloref_campaign *self = malloc(sizeof *self);
    if (!self)
        return hlo_out_of_memory();
    *self = (hloref_campaign){
        .folder = strdup(folder), .context = context, .counts.count = DEFAULT_COUNT};
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = start(self, settings, setting_count);
    hlo_environment_leave(&saved);
    if (error)
        hloref_campaign_free(self);
    else
        *out_campaign = self;
    return error;
}

hloref_campaign_counts hloref_campaign_count(const hloref_campaign *campaign)
{
    hloref_campaign_counts counts = campaign->counts;
    counts.has_enough = campaign->stop_after && counts.findings >= (size_t)campaign->stop_after;
    return counts;
}

hloref_error *hloref_campaign_next_task(hloref_campaign *campaign, const char **out_task)
{
    free(campaign->task);
    *out_task = campaign->task = NULL;
    const json_int_t index =
        campaign->left_over
            ? json_integer_value(json_array_get(campaign->pending, campaign->left_over - 1))
            : campaign->next;
    if (hloref_campaign_count(campaign).has_enough ||
        (!campaign->left_over && index >= campaign->counts.count))
        return NULL;
    json_t *task = json_pack("{s:I, s:O, s:o, s:O}", "index", index, "settings",
                             json_object_get(campaign->identity, "settings"), "avoid",
                             hlo_lessons_in_force(campaign->lessons, campaign->next), "known",
                             campaign->known);
    campaign->task = json_dumps(task, JSON_COMPACT);
    json_decref(task);
    if (!campaign->task || (!campaign->left_over &&
                            json_array_append_new(campaign->pending, json_integer(index)) != 0))
        return hlo_out_of_memory();
    if (campaign->left_over)
        campaign->left_over--;
    else
        campaign->next++;
    *out_task = campaign->task;
    return NULL;
}

/* Groups */

static void free_group(hlo_group group)
{
    hloref_diagnosis_free(group.diagnosis);
    json_decref(group.entry);
}

hloref_error *hlo_campaign_add_group(hloref_campaign *campaign, hlo_group group)
{
    hlo_group *groups = reallocarray(campaign->groups, campaign->counts.findings + 1, sizeof group);
    if (!groups) {
        free_group(group);
        return hlo_out_of_memory();
    }
    campaign->groups = groups;
    groups[campaign->counts.findings++] = group;
    return NULL;
}

hloref_group hloref_campaign_group(const hloref_campaign *campaign, size_t index)
{
    if (index >= campaign->counts.findings)
        return (hloref_group){0};
    const hlo_group *group = &campaign->groups[index];
    return (hloref_group){group->diagnosis, hlo_text_in(group->entry, "folder"),
                          hlo_text_in(group->entry, "cause"),
                          hlo_count_in(group->entry, "programs")};
}

static json_t *find_entry(const hloref_campaign *self, const char *cause)
{
    for (size_t i = 0; i < self->counts.findings; i++)
        if (strcmp(hlo_text_in(self->groups[i].entry, "folder"), hlo_text_in(self->known, cause)) ==
            0)
            return self->groups[i].entry;
    return NULL;
}

static json_t *name_folder(const hloref_finding *finding, size_t number)
{
    const char *dot = strchr(finding->site.op, '.'), *name = dot ? dot + 1 : "program";
    const int length = (int)strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    return json_sprintf("%s/%03zu-%.*s", finding->kind, number, length, name);
}

/* Leaves `*out_entry` NULL if the evidence does not hold. */
static hloref_error *found_group(hloref_campaign *self, const json_t *answer, json_t **out_entry)
{
    json_t *evidence = json_object_get(answer, "evidence");
    hlo_group group = {0};
    HLO_TRY(hlo_judge_evidence(evidence, self->context, self->liberties, &group.diagnosis));
    if (!group.diagnosis)
        return NULL;
    group.entry = json_pack(
        "{s:o, s:s, s:i, s:O}", "folder",
        name_folder(hloref_diagnosis_finding(group.diagnosis, 0), self->counts.findings + 1),
        "cause", hlo_text_in(answer, "final"), "programs", 0, "evidence", evidence);
    hloref_error *error = group.entry ? hlo_campaign_save_group(self, &group) : hlo_out_of_memory();
    if (error) {
        free_group(group);
        return error;
    }
    *out_entry = group.entry;
    return hlo_campaign_add_group(self, group);
}

static hloref_error *group_failure(hloref_campaign *self, const json_t *answer)
{
    const char *first = hlo_text_in(answer, "cause");
    const char *final = json_object_get(answer, "final") ? hlo_text_in(answer, "final") : first;
    json_t *entry = find_entry(self, final);
    if (!entry && json_object_get(answer, "evidence"))
        HLO_TRY(found_group(self, answer, &entry));
    if (!entry)
        return NULL;
    json_t *folder = json_object_get(entry, "folder");
    const bool is_noted =
        json_object_set(self->known, final, folder) == 0 &&
        (find_entry(self, first) || json_object_set(self->known, first, folder) == 0) &&
        json_object_set_new(entry, "programs", json_integer(hlo_count_in(entry, "programs") + 1)) ==
            0;
    return is_noted ? NULL : hlo_out_of_memory();
}

static hloref_error *take(hloref_campaign *self, const json_t *answer)
{
    size_t place = self->left_over;
    while (place < json_array_size(self->pending) &&
           !json_equal(json_array_get(self->pending, place), json_object_get(answer, "index")))
        place++;
    if (place == json_array_size(self->pending))
        return hlo_invalid("the text answers no open task of this campaign");
    /* The task stays open, for a campaign that resumes to find more. */
    if (hloref_campaign_count(self).has_enough)
        return NULL;
    const size_t findings = self->counts.findings;
    if (json_object_get(answer, "cause"))
        HLO_TRY(group_failure(self, answer));
    HLO_TRY(hlo_learn(self->lessons, answer, self->next));
    json_array_remove(self->pending, place);
    self->counts.done++;
    self->counts.requests += hlo_count_in(answer, "requests");
    self->counts.refused += hlo_count_in(answer, "outcome") == HLOREF_BACKEND_REFUSED;
    self->counts.unjudged += json_is_true(json_object_get(answer, "unjudged"));
    return self->counts.findings > findings || time(NULL) != self->saved_at
               ? hlo_campaign_save(self)
               : NULL;
}

hloref_error *hloref_campaign_take_answer(hloref_campaign *campaign, const char *answer)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    json_t *read = json_loads(answer, 0, NULL);
    hloref_error *error = take(campaign, read);
    json_decref(read);
    hlo_environment_leave(&saved);
    return error;
}

hloref_error *hloref_campaign_save(hloref_campaign *campaign)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = hlo_campaign_save(campaign);
    hlo_environment_leave(&saved);
    return error;
}

void hloref_campaign_free(hloref_campaign *campaign)
{
    if (!campaign)
        return;
    for (size_t i = 0; i < campaign->counts.findings; i++)
        free_group(campaign->groups[i]);
    json_decref(campaign->identity);
    json_decref(campaign->pending);
    json_decref(campaign->lessons);
    json_decref(campaign->known);
    free(campaign->groups);
    free(campaign->folder);
    free(campaign->task);
    free(campaign);
}
