/* What stands behind hloref_campaign. */
#ifndef HLO_JUDGE_CAMPAIGN_CAMPAIGN_H
#define HLO_JUDGE_CAMPAIGN_CAMPAIGN_H

#include "hloref/fuzz.h"
#include "judge/diverge/diagnosis.h"

typedef struct {
    hloref_diagnosis *diagnosis;
    json_t *entry; /* folder, cause, programs and evidence */
} hlo_group;

struct hloref_campaign {
    char *folder;
    hloref_context *context;
    hlo_liberties liberties;
    int64_t stop_after; /* 0 for never */

    /* What the campaign's file holds */
    json_t *identity; /* the tasks' settings, the backend's name and the options of a run */
    hloref_campaign_counts counts;
    int64_t next;      /* the first program that has never been handed out */
    json_t *pending;   /* the numbers before that which have no answer yet */
    json_t *lessons;   /* see lessons.h */
    json_t *known;     /* for each cause, the folder of its group */
    hlo_group *groups; /* counts.findings of them */

    size_t left_over; /* so many of the first pending numbers are from before a resume */
    bool owns_files;  /* the file and the page in the folder are this campaign's */
    int64_t saved_at; /* in seconds */
    char *task;
};

/* Takes over the diagnosis and the entry, even if it fails. */
hloref_error *hlo_campaign_add_group(hloref_campaign *campaign, hlo_group group);

/* campaign_files.c. These run within hlo_environment_enter. */

/* Does nothing if the folder holds no campaign. */
hloref_error *hlo_campaign_resume(hloref_campaign *campaign);
hloref_error *hlo_campaign_save_group(const hloref_campaign *campaign, const hlo_group *group);
hloref_error *hlo_campaign_save(hloref_campaign *campaign);

#endif
