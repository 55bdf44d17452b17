/* The diagnosis: what a search has found, with the trial that shows each finding. */
#ifndef HLO_JUDGE_DIVERGE_DIAGNOSIS_H
#define HLO_JUDGE_DIVERGE_DIAGNOSIS_H

#include "judge/diverge/growth.h"
#include "judge/diverge/trial.h"

struct hloref_diagnosis {
    struct hlo_record **records;
    size_t count;
    struct hlo_listed_excess **excesses;
    size_t excess_count;
    size_t op_count, request_count;
    bool has_wrong_value;
    int64_t unjudged;
    json_t *findings; /* as a comparison has them */
};

/* Of a trial that fails, as in hloref_finding. */
const char *hlo_trial_kind(const hlo_trial *trial);

/* Takes the trial over, leaving it empty. `site` is NULL for the whole program. `note` is added to
 * the message, and may be NULL. */
hloref_error *hlo_record_finding(hloref_diagnosis *diagnosis, const hlo_site_text *site,
                                 hlo_trial *trial, const char *note);
/* `site` takes the place of the one in `excess`. */
hloref_error *hlo_record_excess(hloref_diagnosis *diagnosis, const hlo_site_text *site,
                                hloref_excess excess);
/* Records how the results of the whole, which it may lack, compare. */
hloref_error *hlo_record_results(hloref_diagnosis *diagnosis, const hlo_trial *whole,
                                 const hlo_growth *growth);

#endif
