/* Builds the findings about cases and whole comparisons. */
#include "judge/compare/findings.h"

#include <stdlib.h>
#include <string.h>

json_t *hlo_json_text(const char *text)
{
    json_t *string = json_string(text);
    char *escaped = string ? NULL : malloc(4 * strlen(text) + 1);
    if (!escaped)
        return string;
    char *end = escaped;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        end += sprintf(end, *c < 0x80 ? "%c" : "\\x%02X", *c);
    string = json_stringn(escaped, (size_t)(end - escaped));
    free(escaped);
    return string;
}

json_t *hlo_json_ulps(uint64_t ulps)
{
    return ulps > INT64_MAX ? json_real((double)ulps) : json_integer((json_int_t)ulps);
}

json_t *hlo_json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *hlo_json_set(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

bool hlo_has_status(const json_t *object, const char *status)
{
    return strcmp(hlo_text_in(object, "status"), status) == 0;
}

json_t *hlo_result_problem(int index, const char *status, const char *message)
{
    return json_pack("{s:i, s:s, s:o}", "index", index, "status", status, "message",
                     hlo_json_text(message));
}

const char *hlo_status_of_case(const json_t *results)
{
    const char *status = "passed";
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        if (hlo_has_status(result, "failed"))
            status = "failed";
        else if (!hlo_has_status(result, "passed"))
            return hlo_text_in(result, "status");
    }
    return status;
}

json_t *hlo_case_findings(const char *name, const hlo_tolerance *tolerance, json_t *results)
{
    return json_pack("{s:o, s:s, s:{s:o, s:f, s:f}, s:o}", "name", hlo_json_text(name), "status",
                     hlo_status_of_case(results), "tolerance", "ulp", hlo_json_ulps(tolerance->ulp),
                     "atol", tolerance->atol, "rtol", tolerance->rtol, "results", results);
}

static bool fail_by(const json_t *results, const char *kind)
{
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *kinds = json_object_get(json_array_get(results, i), "kinds");
        if (hlo_count_in(json_object_get(kinds, kind), "failed"))
            return true;
    }
    return false;
}

static json_t *count_one_more(json_t *counts, const char *key)
{
    return hlo_json_set(counts, key, json_integer(hlo_count_in(counts, key) + 1));
}

static json_t *count_names(json_t *counts, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        counts = count_one_more(counts, json_string_value(json_array_get(names, i)));
    return counts;
}

static json_t *count_causes(json_t *kinds, const json_t *results)
{
    for (int k = 0; k < HLO_DIFFERENCE_KINDS; k++)
        if (fail_by(results, hlo_difference_names[k].key))
            kinds = count_one_more(kinds, hlo_difference_names[k].key);
    for (size_t i = 0; i < json_array_size(results); i++)
        if (hlo_fails_only_as_a_whole(json_array_get(results, i)))
            return count_one_more(kinds, "rms");
    return kinds;
}

static json_t *summarize(const json_t *cases)
{
    json_t *statuses = json_object(), *kinds = json_object();
    json_t *explanations = json_object(), *traits = json_object();
    json_int_t elements = 0, unjudged = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *one_case = json_array_get(cases, i);
        const json_t *results = json_object_get(one_case, "results");
        statuses = count_one_more(statuses, hlo_text_in(one_case, "status"));
        kinds = count_causes(kinds, results);
        explanations = count_names(explanations, json_object_get(one_case, "passes_with"));
        traits = count_names(traits, json_object_get(one_case, "traits"));
        for (size_t r = 0; r < json_array_size(results); r++) {
            elements += hlo_count_in(json_array_get(results, r), "elements");
            unjudged += hlo_count_in(json_array_get(results, r), "unjudged");
        }
    }
    const json_int_t passed = hlo_count_in(statuses, "passed");
    return json_pack("{s:I, s:I, s:I, s:I, s:o, s:o, s:o, s:o}", "passed", passed, "failed",
                     (json_int_t)json_array_size(cases) - passed, "elements", elements, "unjudged",
                     unjudged, "statuses", statuses, "kinds", kinds, "passes_with", explanations,
                     "traits", traits);
}

json_t *hlo_all_findings(const char *actual, const char *golden, json_t *cases)
{
    json_t *summary = summarize(cases);
    return json_pack("{s:i, s:o, s:o, s:b, s:o, s:o}", "format_version", 1, "golden",
                     golden ? hlo_json_text(golden) : json_null(), "actual",
                     actual ? hlo_json_text(actual) : json_null(), "passed",
                     !hlo_count_in(summary, "failed"), "summary", summary, "cases", cases);
}
