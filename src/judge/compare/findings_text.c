/* Writes the findings for a terminal. */
#include <math.h>
#include <string.h>

#include "ir/type_text.h"
#include "judge/compare/findings.h"

enum { BAR_CELLS = 30 };

/* Writes one line's worth of a user's text, which must not steer the terminal. */
static void write_plainly(const char *text, size_t length, FILE *stream)
{
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)text[i];
        const bool is_c1_control = c == 0xC2 && (unsigned char)text[i + 1] < 0xA0;
        if (is_c1_control)
            fprintf(stream, "\\u%04X", (unsigned char)text[++i]);
        else
            fprintf(stream, (c < ' ' && c != '\t') || c == 0x7F ? "\\x%02X" : "%c", c);
    }
}

static void write_message(const char *text, bool is_full, FILE *stream)
{
    while (*text) {
        const size_t length = strcspn(text, "\r\n");
        fputs("  ", stream);
        write_plainly(text, length, stream);
        fputc('\n', stream);
        if (!is_full)
            return;
        text += length + strspn(text + length, "\r\n");
    }
}

static void write_status(const char *status, FILE *stream)
{
    for (const char *c = status; *c; c++)
        fputc(*c == '_' ? ' ' : *c, stream);
}

static const char *kind_words(const char *key)
{
    int k = 0;
    while (k < HLO_DIFFERENCE_KINDS - 1 && strcmp(hlo_difference_names[k].key, key) != 0)
        k++;
    return hlo_difference_names[k].words;
}

static hlo_short_text number_text(const json_t *number)
{
    hlo_short_text out;
    if (json_is_integer(number))
        snprintf(out.text, sizeof out.text, "%" JSON_INTEGER_FORMAT, json_integer_value(number));
    else
        snprintf(out.text, sizeof out.text, "%.3g", json_number_value(number));
    return out;
}

#define NUMBER_IN(object, key) (number_text(json_object_get(object, key)).text)

static void write_element_heading(const json_t *element, FILE *stream)
{
    const json_t *index = json_object_get(element, "index");
    fputs("    at [", stream);
    for (size_t d = 0; d < json_array_size(index); d++)
        fprintf(stream, "%s%s", d ? ", " : "", number_text(json_array_get(index, d)).text);
    fprintf(stream, "]: %s", kind_words(hlo_text_in(element, "kind")));
    if (json_number_value(json_object_get(element, "ulp")) > 0)
        fprintf(stream, ", %s ULP", NUMBER_IN(element, "ulp"));
    if (json_object_get(element, "bound"))
        fprintf(stream, ", bound %s", NUMBER_IN(element, "bound"));
    if (json_is_true(json_object_get(element, "passed")))
        fputs(" (passes)", stream);
}

static void write_value(const char *label, const json_t *value, bool is_full, FILE *stream)
{
    if (is_full)
        fprintf(stream, "\n      %-7s %s  %s", label, hlo_text_in(value, "hex"),
                hlo_text_in(value, "decimal"));
    else
        fprintf(stream, "; %s %s", label, hlo_text_in(value, "decimal"));
}

static void write_element(const json_t *element, bool is_full, FILE *stream)
{
    write_element_heading(element, stream);
    const json_t *inputs = json_object_get(element, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        char label[32];
        snprintf(label, sizeof label, "arg%" JSON_INTEGER_FORMAT, hlo_count_in(input, "argument"));
        write_value(label, input, is_full, stream);
    }
    write_value("golden", json_object_get(element, "golden"), is_full, stream);
    write_value("actual", json_object_get(element, "actual"), is_full, stream);
    fputc('\n', stream);
}

/* The bars grow with the logarithm of the count, so that a lone element shows among millions. */
static void write_histogram(const json_t *result, FILE *stream)
{
    const json_t *rows = json_object_get(result, "histogram");
    const double scale = (BAR_CELLS - 1) / log(1 + (double)hlo_count_in(result, "elements"));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const double to = json_number_value(json_array_get(row, 1));
        const json_int_t count = json_integer_value(json_array_get(row, 2));
        char range[32];
        if (to <= 2)
            snprintf(range, sizeof range, "%.0f", to);
        else if (to <= 1024)
            snprintf(range, sizeof range, "%.0f-%.0f", to / 2 + 1, to);
        else
            snprintf(range, sizeof range, "2^%d-2^%d", ilogb(to) - 1, ilogb(to));
        fprintf(stream, "    %9s ULP %10" JSON_INTEGER_FORMAT " ", range, count);
        for (int cell = (int)(log((double)count) * scale); cell >= 0; cell--)
            fputc('#', stream);
        fputc('\n', stream);
    }
}

static void write_over_bound(const json_t *result, FILE *stream)
{
    const json_t *ratios = json_object_get(result, "over_bound");
    if (!ratios)
        return;
    const bool is_over = json_is_false(json_object_get(ratios, "rms_passed"));
    fprintf(stream, "    error over bound: at most %s, root mean square %s, %s its limit of %s\n",
            NUMBER_IN(ratios, "max"), NUMBER_IN(ratios, "rms"), is_over ? "over" : "within",
            NUMBER_IN(ratios, "rms_limit"));
}

static void write_details(const json_t *result, FILE *stream)
{
    fprintf(stream, "    worst error: %s ULP, %s absolute, %s relative\n",
            NUMBER_IN(result, "max_ulp"), NUMBER_IN(result, "max_absolute"),
            NUMBER_IN(result, "max_relative"));
    write_over_bound(result, stream);
    const json_t *kinds = json_object_get(result, "kinds");
    for (int k = HLO_DIFFERENCE_KINDS - 1; k >= 0; k--) {
        const json_t *kind = json_object_get(kinds, hlo_difference_names[k].key);
        if (kind)
            fprintf(stream, "    %s: %s, failing: %s\n", hlo_difference_names[k].words,
                    NUMBER_IN(kind, "count"), NUMBER_IN(kind, "failed"));
    }
    write_histogram(result, stream);
    const json_t *worst = json_object_get(result, "worst");
    for (size_t i = 0; i < json_array_size(worst); i++)
        write_element(json_array_get(worst, i), true, stream);
}

static void write_failing_kinds(const json_t *result, FILE *stream)
{
    const json_t *kinds = json_object_get(result, "kinds");
    const char *separator = ": ";
    for (int k = HLO_DIFFERENCE_KINDS - 1; k >= 0; k--) {
        const json_t *kind = json_object_get(kinds, hlo_difference_names[k].key);
        if (hlo_count_in(kind, "failed")) {
            fprintf(stream, "%s%s %s", separator, NUMBER_IN(kind, "failed"),
                    hlo_difference_names[k].words);
            separator = ", ";
        }
    }
}

static void write_result(const json_t *result, bool is_full, FILE *stream)
{
    const char *name = hlo_text_in(result, "name"), *message = hlo_text_in(result, "message");
    fprintf(stream, "  result %s%s", NUMBER_IN(result, "index"), *name ? ", " : "");
    write_plainly(name, strlen(name), stream);
    fputs(": ", stream);
    if (*message) {
        write_status(hlo_text_in(result, "status"), stream);
        fputs(": ", stream);
        write_plainly(message, strlen(message), stream);
        fputc('\n', stream);
        return;
    }
    const bool is_only_whole = hlo_fails_only_as_a_whole(result);
    fprintf(stream, "%s: ", hlo_text_in(result, "type"));
    if (is_only_whole)
        fprintf(stream, "fails as a whole, although none of its %s elements does",
                NUMBER_IN(result, "elements"));
    else
        fprintf(stream, "%s of %s elements fail", NUMBER_IN(result, "failed"),
                NUMBER_IN(result, "elements"));
    if (is_full)
        fprintf(stream, ", %s differ", NUMBER_IN(result, "different"));
    else
        write_failing_kinds(result, stream);
    fprintf(stream, "%s %s not judged\n", is_full ? "," : ";", NUMBER_IN(result, "unjudged"));
    if (is_full && hlo_count_in(result, "different"))
        write_details(result, stream);
    else if (!is_full && is_only_whole)
        write_over_bound(result, stream);
    else if (!is_full)
        write_element(json_array_get(json_object_get(result, "worst"), 0), false, stream);
}

static void write_tolerance(const json_t *tolerance, FILE *stream)
{
    int written = 0;
    for (const char *const *key = (const char *const[]){"ulp", "atol", "rtol", NULL}; *key; key++)
        if (json_number_value(json_object_get(tolerance, *key)) > 0)
            fprintf(stream, "%s%s %s", written++ ? ", " : "", *key, NUMBER_IN(tolerance, *key));
    fputs(written ? "" : "equality", stream);
}

static void write_names(const char *before, const json_t *names, const char *after, FILE *stream)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        fprintf(stream, "%s%s", i ? "," : before, json_string_value(json_array_get(names, i)));
    fputs(json_array_size(names) ? after : "", stream);
}

static void write_model(const json_t *allowed, FILE *stream)
{
    fputs("error model", stream);
    write_names(", allowing ", allowed, "", stream);
}

static void write_case(const json_t *one_case, bool is_full, FILE *stream)
{
    const json_t *results = json_object_get(one_case, "results");
    const char *name = hlo_text_in(one_case, "name");
    fputs(hlo_has_status(one_case, "passed") ? "PASS " : "FAIL ", stream);
    write_plainly(name, strlen(name), stream);
    fputs(" (", stream);
    if (!hlo_has_status(one_case, "passed") && !hlo_has_status(one_case, "failed"))
        write_status(hlo_text_in(one_case, "status"), stream);
    else if (json_object_get(one_case, "allow"))
        write_model(json_object_get(one_case, "allow"), stream);
    else
        write_tolerance(json_object_get(one_case, "tolerance"), stream);
    fputs(")\n", stream);
    write_message(hlo_text_in(one_case, "message"), is_full, stream);
    for (size_t i = 0; i < json_array_size(results); i++)
        if (is_full || !hlo_has_status(json_array_get(results, i), "passed"))
            write_result(json_array_get(results, i), is_full, stream);
    write_names("  passes with --allow ", json_object_get(one_case, "passes_with"), "\n", stream);
}

static bool differs(const json_t *one_case)
{
    const json_t *results = json_object_get(one_case, "results");
    for (size_t i = 0; i < json_array_size(results); i++)
        if (hlo_count_in(json_array_get(results, i), "different"))
            return true;
    return false;
}

static void write_causes(const json_t *summary, FILE *stream)
{
    const char *key;
    json_t *count;
    fputs("\nFailing cases, by cause:\n", stream);
    for (int k = HLO_DIFFERENCE_KINDS - 1; k >= 0; k--) {
        count = json_object_get(json_object_get(summary, "kinds"), hlo_difference_names[k].key);
        if (count)
            fprintf(stream, "%6s %s\n", number_text(count).text, hlo_difference_names[k].words);
    }
    count = json_object_get(json_object_get(summary, "kinds"), "rms");
    if (count)
        fprintf(stream, "%6s errors too large as a whole\n", number_text(count).text);
    json_object_foreach(json_object_get(summary, "statuses"), key, count)
    {
        if (strcmp(key, "passed") == 0 || strcmp(key, "failed") == 0)
            continue;
        fprintf(stream, "%6s ", number_text(count).text);
        write_status(key, stream);
        fputc('\n', stream);
    }
    json_object_foreach(json_object_get(summary, "passes_with"), key, count)
    {
        fprintf(stream, "%6s of these explained by --allow %s\n", number_text(count).text, key);
    }
}

static void write_traits(const json_t *traits, FILE *stream)
{
    if (hlo_count_in(traits, "flush"))
        fprintf(stream,
                "Trait: the backend flushes subnormals to zero. Cases that show it, and do not "
                "fail for it: %s\n",
                NUMBER_IN(traits, "flush"));
}

void hlo_write_findings_as_text(const json_t *findings, bool is_full, FILE *stream)
{
    const json_t *cases = json_object_get(findings, "cases");
    const json_t *summary = json_object_get(findings, "summary");
    const bool is_single = json_array_size(cases) == 1;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *one_case = json_array_get(cases, i);
        if (is_single || !hlo_has_status(one_case, "passed") || (is_full && differs(one_case)))
            write_case(one_case, is_single || is_full, stream);
    }
    if (!is_single && hlo_count_in(summary, "failed"))
        write_causes(summary, stream);
    write_traits(json_object_get(summary, "traits"), stream);
    if (!is_single)
        fprintf(stream, "%s of %s elements not judged\n", NUMBER_IN(summary, "unjudged"),
                NUMBER_IN(summary, "elements"));
    fprintf(stream, "%s passed, %s failed\n", NUMBER_IN(summary, "passed"),
            NUMBER_IN(summary, "failed"));
}
