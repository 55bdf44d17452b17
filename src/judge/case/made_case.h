/* The steps that make a case. Each runs within hlo_environment_enter, and leaves
 * what it has made in the case even if it fails. */
#ifndef HLO_JUDGE_CASE_MADE_CASE_H
#define HLO_JUDGE_CASE_MADE_CASE_H

#include "judge/case/case_options.h"
#include "judge/inputs/suite_plan.h"
#include "runtime/handles.h"

typedef struct {
    const hloref_function *function;
    hloref_context *context;
    hloref_tensor *const *given; /* the first inputs; NULL for one that is to be made up */
    int given_count;
    hlo_case_options options;
    const hlo_suite_entry *entry; /* NULL outside a suite */
    bool is_reproducer;           /* of a fault, so it is made even if little can be judged */
} hlo_case_recipe;

hloref_error *hlo_make_case(const hlo_case_recipe *recipe, hloref_case **out_case);

hloref_error *hlo_case_make_inputs(const hlo_case_recipe *recipe, hloref_case *golden);
hloref_error *hlo_case_make_files(const hlo_case_recipe *recipe, hloref_case *golden);

#endif
