/* A failing trial as JSON: the program, its inputs and the backend's reply. It goes from a task to
 * the campaign, and into the campaign's file. Both functions run within hlo_environment_enter. */
#ifndef HLO_JUDGE_CAMPAIGN_EVIDENCE_H
#define HLO_JUDGE_CAMPAIGN_EVIDENCE_H

#include <jansson.h>

#include "judge/diverge/diagnosis.h"

/* NULL without memory. */
json_t *hlo_evidence_of(const hlo_trial *trial);

/* Judges the recorded reply anew. The diagnosis is NULL if it passes, as it may in another version
 * of hloref. */
hloref_error *hlo_judge_evidence(const json_t *evidence, const hloref_context *context,
                                 hlo_liberties liberties, hloref_diagnosis **out_diagnosis);

#endif
