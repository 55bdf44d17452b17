/* The diagnosis: what a search has found, with the trial that shows each finding. */
#ifndef HLO_JUDGE_DIVERGE_DIAGNOSIS_H
#define HLO_JUDGE_DIVERGE_DIAGNOSIS_H

#include "judge/diverge/trial.h"

struct hloref_diagnosis {
    struct hlo_record **records;
    size_t count;
    size_t op_count, request_count;
    bool has_wrong_value;
};

/* Takes the trial over, leaving it empty. `op` is NULL for the whole program, and is otherwise in
 * the block that is running. `note` is added to the message, and may be NULL. */
hloref_error *hlo_record_finding(hloref_diagnosis *diagnosis, const hlo_position *position,
                                 const hlo_op *op, hlo_trial *trial, const char *note);

#endif
