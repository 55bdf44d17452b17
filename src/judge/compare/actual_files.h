/* Reads what a backend left in a folder of results. Whatever is amiss there is a finding, so that
 * one bad case does not hide the others. */
#ifndef HLO_JUDGE_COMPARE_ACTUAL_FILES_H
#define HLO_JUDGE_COMPARE_ACTUAL_FILES_H

#include "judge/compare/findings.h"

/* Gives either a tensor of the golden type and shape, or the findings about result `index`. Fails
 * only past the memory limit. */
hloref_error *hlo_load_actual(const char *path, int index, const hlo_value *golden, hlo_heap *heap,
                              hlo_value **out_tensor, json_t **out_problem);

/* If the folder is absent or holds failure.json, sets "status" and "message" in `*fields`, and
 * returns true. */
bool hlo_read_failure(const char *folder, json_t **fields);

#endif
