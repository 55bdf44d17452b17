/* Writes what a backend gave for a case: result0.npy, ..., or failure.json. */
#ifndef HLO_JUDGE_CASE_ANSWER_SAVE_H
#define HLO_JUDGE_CASE_ANSWER_SAVE_H

#include "files/output_folder.h"

bool hlo_is_failure_kind(const char *kind);

hloref_error *hlo_stage_results(hlo_output *folder, hlo_value *const results[], size_t count);
/* Claims the files of an earlier answer. */
hloref_error *hlo_claim_answer(hlo_output *folder);

#endif
