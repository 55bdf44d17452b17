/* Runs a function as another right backend might: with other errors, or with other choices. */
#ifndef HLO_JUDGE_BOUNDS_OTHER_RUNS_H
#define HLO_JUDGE_BOUNDS_OTHER_RUNS_H

#include "judge/bounds/bounds.h"
#include "judge/bounds/choice.h"
#include "judge/bounds/noise.h"

/* What a run as written meets, and what the other runs share. */
typedef struct {
    const hloref_function *widened; /* NULL if it would be the same */
    uint64_t steps;
    int64_t roundings; /* executions of an op that may round */
    bool rounds_many_times, sums;
    bool has_choices;
} hlo_survey;

/* Free the survey even after a failure. */
hloref_error *hlo_survey_run(const hlo_bounds_job *job, hlo_survey *out_survey);
void hlo_survey_free(hlo_survey *survey);

/* Each of these fills `results`, which the caller releases. A run that its changes have broken, as
 * by failing a check op or by missing the end of a loop, gives NULLs. */

/* Holds the narrow floats as f32, and gives them so.
 */
hloref_error *hlo_run_with_noise(const hlo_bounds_job *job, const hlo_survey *survey,
                                 hlo_noise noise, hlo_value *results[]);
hloref_error *hlo_run_with_choice(const hlo_bounds_job *job, const hlo_survey *survey,
                                  hlo_choice choice, hlo_value *results[]);
/* As a plain backend would: it sums in the written order and, if that is allowed, flushes
 * subnormals, those of the inputs too. If the golden values flushed them, it keeps them. */
hloref_error *hlo_run_plainly(const hlo_bounds_job *job, const hlo_survey *survey,
                              hlo_value *results[]);

#endif
