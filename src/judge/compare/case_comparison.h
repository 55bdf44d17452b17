/* Compares the results of one case. */
#ifndef HLO_JUDGE_COMPARE_CASE_COMPARISON_H
#define HLO_JUDGE_COMPARE_CASE_COMPARISON_H

#include "hloref/compare.h"
#include "judge/compare/findings.h"

/* The bounds of the options; all zeros if they have none. */
hlo_tolerance hlo_stated_tolerance(const hloref_compare_options *options);

/* Both give the findings about one case, or NULL without memory. */
hloref_error *hlo_compare_files(const char *actual, const char *golden,
                                const hloref_compare_options *options, hloref_context *context,
                                json_t **out_case);
/* The job's paths are those of the case itself. */
hloref_error *hlo_compare_case(const char *name, const hloref_compare_job *job,
                               const hloref_compare_options *options, hloref_context *context,
                               json_t **out_case);

#endif
