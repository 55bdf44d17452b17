/* Keeps a stage from running for ever, as it may once a pass has broken a loop's counter. */
#ifndef HLO_JUDGE_STAGES_STAGE_BUDGET_H
#define HLO_JUDGE_STAGES_STAGE_BUDGET_H

#include "runtime/handles.h"

/* Runs a module's first stage, and gives the most steps that a later one can need. */
hloref_error *hlo_find_stage_budget(const hloref_function *function, const hloref_context *context,
                                    hlo_value *const inputs[], size_t input_count,
                                    uint64_t *out_steps);

/* A run that needs more steps fails with HLOREF_CHECK_FAILED, and sets `*out_is_endless`. */
hloref_error *hlo_run_within_budget(const hloref_function *function, const hloref_context *context,
                                    hlo_value *const inputs[], size_t input_count, uint64_t steps,
                                    hlo_value *out_results[], bool *out_is_endless);

#endif
