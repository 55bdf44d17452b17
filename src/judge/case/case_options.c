#include "judge/case/case_options.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"

enum { EVERY_ARGUMENT = -1 };

const char *const hlo_fill_names[] = {"random", "edge", "exhaustive"};
const char *const hlo_accumulate_names[] = {"exact", "ordered", "blas"};

/* Moves `*text` past the number. Each is below 2^63, which JSON readers can hold. */
static bool read_count(const char **text, int64_t *out_count)
{
    char *end;
    errno = 0;
    *out_count = strtoll(*text, &end, 10);
    const bool is_count = **text >= '0' && **text <= '9' && !errno;
    *text = end;
    return is_count;
}

hloref_error *hlo_parse_count(const char *text, int64_t *out_count)
{
    const char *rest = text;
    if (!read_count(&rest, out_count) || *rest)
        return hlo_invalid("expected a whole number from 0 to 2^63 - 1, not '%.100s'", text);
    return NULL;
}

static hloref_error *parse_bound(const char *name, const char *text, hlo_tolerance *bounds)
{
    char *end;
    errno = 0;
    if (strcmp(name, "ulp") == 0) {
        const uint64_t steps = strtoull(text, &end, 10);
        if (*text < '0' || *text > '9' || *end || errno)
            return hlo_invalid("expected a whole number, 0 or more, not '%.100s'", text);
        bounds->ulp = steps;
        return NULL;
    }
    if (strcmp(name, "atol") != 0 && strcmp(name, "rtol") != 0)
        return hlo_invalid("there is no such option");
    const double bound = strtod(text, &end);
    if (end == text || *end || !isfinite(bound) || bound < 0)
        return hlo_invalid("expected a number, 0 or more, not '%.100s'", text);
    *(strcmp(name, "atol") == 0 ? &bounds->atol : &bounds->rtol) = bound;
    return NULL;
}

hloref_error *hloref_bounds_set(hloref_op_bounds *bounds, hloref_setting setting)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = parse_bound(setting.name, setting.value, bounds);
    hlo_environment_leave(&saved);
    return error ? hlo_error_prefix(error, "%.100s: ", setting.name) : NULL;
}

static int find_name(const char *text, const char *const names[], int count)
{
    while (--count >= 0 && strcmp(text, names[count]) != 0)
        ;
    return count;
}

/* "N=" */
static bool read_argument(const char **text, int64_t *out_argument)
{
    return read_count(text, out_argument) && *(*text)++ == '=';
}

/* "N=2x3", or "N=" for a scalar. */
static bool read_shape(const char *text, int64_t *out_argument, hlo_type *type)
{
    int64_t dims[HLO_MAX_RANK];
    int rank = 0;
    if (!read_argument(&text, out_argument))
        return false;
    for (; *text; rank++)
        if (rank == HLO_MAX_RANK || (rank && *text++ != 'x') || !read_count(&text, &dims[rank]))
            return false;
    *type = hlo_tensor_type(type->element, rank, dims);
    return true;
}

/* Integers keep all their digits, and other numbers have the same value on every machine. */
static bool read_end(const char **text, char follower, double *out_real, long double *out_exact)
{
    char *end;
    *out_real = strtod(*text, &end);
    *out_exact = fabs(*out_real) > 0x1p53 ? strtold(*text, NULL) : *out_real;
    const bool is_number = end != *text && *end == follower && !isnan(*out_real);
    *text = end + 1;
    return is_number;
}

/* "LOW:HIGH" or "N=LOW:HIGH". */
static bool read_range(const char *text, int64_t *out_argument, hlo_value_range *range)
{
    *out_argument = EVERY_ARGUMENT;
    return (!strchr(text, '=') || read_argument(&text, out_argument)) &&
           read_end(&text, ':', &range->real.low, &range->low) &&
           read_end(&text, '\0', &range->real.high, &range->high) && range->low <= range->high;
}

static hloref_error *read_case_setting(const char *name, const char *value, int argument_count,
                                       hlo_case_options *options)
{
    int64_t argument = EVERY_ARGUMENT;
    if (strcmp(name, "dynamic-size") == 0)
        return hlo_parse_count(value, &options->dynamic_size);
    if (strcmp(name, "fill") == 0) {
        const int fill = find_name(value, hlo_fill_names, HLO_FILL_EXHAUSTIVE);
        if (fill < 0)
            return hlo_invalid("expected edge or random, not '%.100s'", value);
        options->fill = (hlo_fill_kind)fill;
    } else if (strcmp(name, "shape") == 0) {
        if (!read_shape(value, &argument, &(hlo_type){0}))
            return hlo_invalid("expected an argument's number and its sizes, as in 0=2x3, not "
                               "'%.100s'",
                               value);
    } else if (strcmp(name, "range") == 0) {
        if (!read_range(value, &argument, &(hlo_value_range){0}))
            return hlo_invalid("expected LOW:HIGH or N=LOW:HIGH, as in 0=-1:1, not '%.100s'",
                               value);
    } else {
        return hlo_invalid("there is no such option");
    }
    if (argument >= argument_count)
        return hlo_invalid("'%.100s' names no argument: there are %d, counted from 0", value,
                           argument_count);
    return NULL;
}

static hloref_error *read_setting(const char *name, const char *value, int argument_count,
                                  hlo_case_options *options)
{
    if (strcmp(name, "seed") == 0)
        return hlo_parse_count(value, (int64_t *)&options->seed);
    if (strcmp(name, "ulp") == 0 || strcmp(name, "atol") == 0 || strcmp(name, "rtol") == 0) {
        options->has_tolerance = true;
        return parse_bound(name, value, &options->tolerance);
    }
    if (strcmp(name, "mark") == 0)
        return hlo_choose_marking(value, &options->liberties.marking);
    if (strcmp(name, "allow") == 0)
        return hlo_allow(value, &options->liberties.allowed);
    if (strcmp(name, "check-program") == 0) {
        const int when =
            find_name(value, (const char *[]){"auto", "always", "never"}, HLO_CHECK_NEVER + 1);
        if (when < 0)
            return hlo_invalid("expected auto, always or never, not '%.100s'", value);
        options->check_program = when;
        return NULL;
    }
    if (argument_count >= 0)
        return read_case_setting(name, value, argument_count, options);
    const bool selects = strcmp(name, "op") == 0 || strcmp(name, "type") == 0;
    return selects ? NULL : hlo_invalid("there is no such option");
}

hloref_error *hlo_read_case_options(const hloref_setting settings[], size_t count,
                                    int argument_count, hlo_case_options *options)
{
    options->settings = settings;
    options->setting_count = count;
    options->dynamic_size = HLO_DYNAMIC;
    for (size_t i = 0; i < count; i++) {
        hloref_error *error =
            read_setting(settings[i].name, settings[i].value, argument_count, options);
        if (error)
            return hlo_error_prefix(error, "%.100s: ", settings[i].name);
    }
    return NULL;
}

bool hlo_option_shape(const hlo_case_options *options, int argument, hlo_type *type)
{
    for (size_t i = options->setting_count; i-- > 0;) {
        int64_t named;
        hlo_type read = *type;
        if (strcmp(options->settings[i].name, "shape") == 0 &&
            read_shape(options->settings[i].value, &named, &read) && named == argument) {
            *type = read;
            return true;
        }
    }
    return false;
}

bool hlo_option_range(const hlo_case_options *options, int argument, hlo_value_range *out_range,
                      bool *out_is_named)
{
    bool is_found = *out_is_named = false;
    for (size_t i = 0; i < options->setting_count; i++) {
        int64_t named;
        hlo_value_range range;
        if (strcmp(options->settings[i].name, "range") == 0 &&
            read_range(options->settings[i].value, &named, &range) &&
            (named == argument || (named == EVERY_ARGUMENT && !*out_is_named))) {
            *out_range = range;
            *out_is_named = named == argument;
            is_found = true;
        }
    }
    return is_found;
}
