/* A case as one self-checking program, which needs only the official check ops. */
#ifndef HLO_JUDGE_CASE_CHECK_PROGRAM_H
#define HLO_JUDGE_CASE_CHECK_PROGRAM_H

#include "ir/module.h"
#include "judge/case/case.h"

/* Refuses a signature that the program could not call. */
hloref_error *hlo_check_program_admits(const hlo_function *function);

/* The tensors are in row-major order, one for each tensor in the function's signature. */
typedef struct {
    hlo_value *const *inputs, *const *expected, *const *marks; /* each mark may be NULL */
    hlo_tolerance tolerance;
} hlo_check_data;

/* Adds a main that calls `model` and checks its results, under the module's arena. The module then
 * refers to the tensors, and is only fit to be printed. */
void hlo_add_check_main(const hlo_function *model, const hlo_check_data *data);

#endif
