/* What a campaign learns about its backend: the ops that are not worth more programs for now.
 *
 * A description of an op may cover more than the backend fails on, so no lesson is final. An op is
 * left out for a while, and for twice as long each time that it fails again. The lessons are a JSON
 * object, which starts as hlo_no_lessons gives it. Its size is bounded by the descriptions that
 * there are. */
#ifndef HLO_JUDGE_CAMPAIGN_LESSONS_H
#define HLO_JUDGE_CAMPAIGN_LESSONS_H

#include <jansson.h>

#include "base/error.h"

/* The two that give JSON give NULL without memory. */
json_t *hlo_no_lessons(void);
bool hlo_are_lessons(const json_t *lessons);
/* `answer` is a task's, and `now` the number of the next program. */
hloref_error *hlo_learn(json_t *lessons, const json_t *answer, int64_t now);
/* The descriptions to avoid. */
json_t *hlo_lessons_in_force(const json_t *lessons, int64_t now);

#endif
