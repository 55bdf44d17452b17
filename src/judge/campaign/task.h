/* A task and its answer are JSON objects.
 *
 *   task    index     the program's number
 *           settings  lists of values by name, as the campaign was given them
 *           avoid     descriptions of ops that the program is to do without
 *           known     the causes that need no reproducer, as the keys of an object
 *
 *   answer  index, requests
 *           unjudged  true if hloref could not judge the program
 *           cornered  true if no program could avoid all that it should
 *           ran       descriptions of the ops and types that the backend has run
 *           outcome   the hloref_outcome of a failure
 *           cause     of a failure, before its details were reduced
 *           culprit   the description of the one op or type that it takes, if there is one
 *           final     its cause after that, and
 *           evidence  its reproducer, unless the cause was known */
#ifndef HLO_JUDGE_CAMPAIGN_TASK_H
#define HLO_JUDGE_CAMPAIGN_TASK_H

#include <jansson.h>

#include "hloref/generate.h"
#include "judge/bounds/liberties.h"

/* Reads a task's settings. `avoid` may be NULL. */
hloref_error *hlo_read_task_settings(const json_t *settings, const json_t *avoid,
                                     hlo_liberties *out_liberties,
                                     hloref_generator **out_generator);

#endif
