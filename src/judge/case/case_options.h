/* The settings of `golden` and `suite`, read from their text. */
#ifndef HLO_JUDGE_CASE_CASE_OPTIONS_H
#define HLO_JUDGE_CASE_CASE_OPTIONS_H

#include "hloref/golden.h"
#include "judge/case/case.h"
#include "judge/inputs/fill.h"

typedef struct {
    hlo_fill_kind fill;
    uint64_t seed;
    hlo_liberties liberties;
    enum { HLO_CHECK_IF_SMALL, HLO_CHECK_ALWAYS, HLO_CHECK_NEVER } check_program;
    int64_t dynamic_size; /* HLO_DYNAMIC if it is not given */
    bool has_tolerance;
    hlo_tolerance tolerance;

    /* Those that are about single arguments are read when they are needed. */
    const hloref_setting *settings;
    size_t setting_count;
} hlo_case_options;

extern const char *const hlo_fill_names[], *const hlo_accumulate_names[];

hloref_error *hlo_parse_count(const char *text, int64_t *out_count);

/* Reads over the defaults in `options`, which then refers to `settings`. Checks the "shape" and
 * "range" settings against `argument_count`; if that is negative, the settings are a suite's. */
hloref_error *hlo_read_case_options(const hloref_setting settings[], size_t count,
                                    int argument_count, hlo_case_options *options);

/* These give false if no setting speaks of the argument. */
bool hlo_option_shape(const hlo_case_options *options, int argument, hlo_type *type);
/* A range that names the argument takes precedence over one for all. */
bool hlo_option_range(const hlo_case_options *options, int argument, hlo_value_range *out_range,
                      bool *out_is_named);

#endif
