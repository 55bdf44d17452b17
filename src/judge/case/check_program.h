/* A case as one self-checking program, which needs only the official check ops. */
#ifndef HLO_JUDGE_CASE_CHECK_PROGRAM_H
#define HLO_JUDGE_CASE_CHECK_PROGRAM_H

#include "ir/module.h"
#include "judge/case/case.h"

/* Refuses a signature that the program could not call. */
hloref_error *hlo_check_program_admits(const hlo_function *function);

/* Adds a main that calls `model` and checks its results, under the module's arena. The module then
 * refers to the tensors, and is only fit to be printed. */
void hlo_add_check_main(const hlo_function *model, const hloref_case *golden);

#endif
