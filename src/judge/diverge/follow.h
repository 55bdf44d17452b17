/* Follows a backend through a program, op by op. */
#ifndef HLO_JUDGE_DIVERGE_FOLLOW_H
#define HLO_JUDGE_DIVERGE_FOLLOW_H

#include "judge/diverge/diagnosis.h"
#include "judge/diverge/suspects.h"

typedef struct {
    hlo_examiner examiner;
    const hloref_function *function;
    hlo_trial whole;
    hloref_diagnosis *diagnosis;
    const hlo_op **avoided; /* the backend cannot run them */
    size_t avoided_count;

    /* The first pass checks each op. A second one bisects the blocks that are wrong as a whole, for
     * a fault that returning the intermediates hides. */
    bool seeks_hidden;
    hlo_suspects suspects; /* none under a stated tolerance, where the first wrong op is blamed */
    hlo_growth growth;
    double worst_own;     /* of the growth's points */
    uint64_t blamed_step; /* 0 unless one op is wrong alone */
} hlo_search;

/* Records the ops that the backend cannot run, and a wrong value if it ends the pass. Gives the
 * results that the backend's ops arrive at, unless the pass ends early. */
hloref_error *hlo_follow(hlo_search *search, hlo_value *out_results[]);

#endif
