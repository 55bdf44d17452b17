/* The ops whose results are not the reference's, and their ranking. A fault is often in every op of
 * one kind, so a suspect is all the ops of one name and element type. */
#ifndef HLO_JUDGE_DIVERGE_SUSPECTS_H
#define HLO_JUDGE_DIVERGE_SUSPECTS_H

#include "judge/diverge/growth.h"
#include "judge/diverge/trial.h"

typedef struct {
    /* Of the execution that stands for them: the first, unless a later one is far worse. */
    hlo_growth_point leader;
    hlo_site_text site;
    hlo_trial trial;

    size_t count;           /* of the executions that looked wrong */
    struct hlo_slip *slips; /* the errors of the first of those, and of the leader */
    size_t slip_count, slip_bytes;
    bool was_tried, is_confirmed; /* the leader is wrong when it runs alone */
    double effect;
} hlo_suspect;

/* All zeros is empty. */
typedef struct {
    hlo_suspect **items;
    size_t count;
    bool has_excess; /* some op has looked wrong */
} hlo_suspects;

/* Adds an execution of the op that is running. It may take the trial over, leaving it empty. */
hloref_error *hlo_suspects_add(hlo_suspects *suspects, const hlo_position *position,
                               hlo_growth_point point, hlo_trial *trial);

/* Has the backend run alone those that looked wrong, or else a few of those that only differed.
 * It finds the effect of each confirmed one on `whole`, and puts those first, the greatest ahead.
 */
hloref_error *hlo_suspects_rank(hlo_suspects *suspects, const hloref_function *function,
                                hlo_trial *whole, bool tries_the_slight);
void hlo_suspects_free(hlo_suspects *suspects);

#endif
