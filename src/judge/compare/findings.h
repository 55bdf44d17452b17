/* The findings of a comparison as JSON, from which the text and the page are written.
 * docs/case-format.md specifies it.
 *
 * A function that returns JSON returns NULL without memory. One that takes JSON takes it over, and
 * passes a NULL on, so that a caller need only look at the last outcome. */
#ifndef HLO_JUDGE_COMPARE_FINDINGS_H
#define HLO_JUDGE_COMPARE_FINDINGS_H

#include <jansson.h>

#include "judge/compare/differences.h"

/* Text that is not UTF-8 gets \xNN for each byte past ASCII. */
json_t *hlo_json_text(const char *text);
/* An integer, or a real from 2^63 up. */
json_t *hlo_json_ulps(uint64_t ulps);
json_t *hlo_json_append(json_t *array, json_t *item);
json_t *hlo_json_set(json_t *object, const char *key, json_t *value);

/* Compares the tensors, whose types and shapes may differ. */
json_t *hlo_result_findings(int index, const hlo_compared *job);
/* Adds the name that JAX gave the result, if any. `function` may be NULL. */
json_t *hlo_name_result(const hloref_function *function, int index, json_t *result);
/* Those that suit the result. Gives false without memory; free them even then. */
bool hlo_pictures_create(const hlo_compared *job, hlo_pictures *out);
void hlo_pictures_free(hlo_pictures *pictures);
/* Once they are drawn, adds them to the findings about the result. */
json_t *hlo_add_pictures(json_t *result, const hlo_compared *job, const hlo_pictures *pictures);
/* For a result that could not be compared. */
json_t *hlo_result_problem(int index, const char *status, const char *message);
/* `found` completes "expected a tensor<...>, but found". */
json_t *hlo_mismatch_problem(int index, const hlo_value *golden, bool is_wrong_type,
                             const char *found);
json_t *hlo_case_findings(const char *name, const hlo_tolerance *tolerance, json_t *results);
/* Adds the summary. The paths may be NULL. */
json_t *hlo_all_findings(const char *actual, const char *golden, json_t *cases);

/* Reading. What is absent is "" or 0. */

static inline const char *hlo_text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline json_int_t hlo_count_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

bool hlo_has_status(const json_t *object, const char *status);
/* That of the first result with a problem, or else "failed" or "passed". */
const char *hlo_status_of_case(const json_t *results);

/* Such a result has failed although none of its elements has. */
static inline bool hlo_fails_only_as_a_whole(const json_t *result)
{
    return hlo_has_status(result, "failed") && !hlo_count_in(result, "failed");
}

/* Writing. These leave write errors for the caller to find. */

void hlo_write_findings_as_text(const json_t *findings, bool is_full, FILE *stream);
hloref_error *hlo_write_findings_as_page(const json_t *findings, FILE *stream);
hloref_error *hlo_write_findings_as_json(const json_t *findings, FILE *stream);

#endif
