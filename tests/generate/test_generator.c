/* Generated programs reach every op and type, keep to their settings, and raise no false alarm. */
#include <stdlib.h>
#include <string.h>

#include "hloref/compare.h"
#include "ops/registry.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"

enum { MOST_RESULTS = 128 };

typedef hloref_error *writer(const hloref_module *module, FILE *stream);

/* What `write` says of the first programs, and perhaps their inputs, after a newline. */
static char *text_of(hloref_generator *generator, hloref_context *context, int count, writer *write)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputc('\n', stream);
    for (int index = 0; index < count; index++) {
        hloref_sample *sample;
        must(hloref_generator_make(generator, context, (uint64_t)index, &sample));
        must(write(hloref_sample_module(sample), stream));
        const size_t inputs = hloref_function_argument_count(hloref_sample_function(sample));
        for (size_t i = 0; write == hloref_module_print && i < inputs; i++)
            hloref_tensor_print(hloref_sample_inputs(sample)[i], stream);
        hloref_sample_free(sample);
    }
    fclose(stream);
    hloref_generator_free(generator);
    hloref_context_free(context);
    return text;
}

static char *ops_of(hloref_generator *generator, int count)
{
    return text_of(generator, context_with("threads", "1", NULL), count,
                   hloref_module_describe_ops);
}

static bool has_word(const char *line, const char *word)
{
    const size_t length = strlen(word);
    for (const char *end = strchr(line, '\n'); line < end; line += strcspn(line, " \n") + 1)
        if (strncmp(line, word, length) == 0 && (line[length] == ' ' || line[length] == '\n'))
            return true;
    return false;
}

static int count_ops(const char *text, const char *word, const char *other_word)
{
    int count = 0;
    for (; *text; text = strchr(text, '\n') + 1)
        count += has_word(text, word) && has_word(text, other_word);
    return count;
}

START_TEST(a_seed_gives_the_same_programs_under_any_options)
{
    char *texts[] = {text_of(generator_with("seed", "5", NULL), context_with("threads", "1", NULL),
                             100, hloref_module_print),
                     text_of(generator_with("seed", "5", NULL),
                             context_with("threads", "3", "isa", "generic", "accumulate", "ordered",
                                          "precision", "f64", "denormals", "flush", NULL),
                             100, hloref_module_print),
                     text_of(generator_with("seed", "6", NULL), context_with("threads", "1", NULL),
                             100, hloref_module_print)};
    ck_assert(strcmp(texts[0], texts[1]) == 0);
    ck_assert(strcmp(texts[0], texts[2]) != 0);
    for (int i = 0; i < 3; i++)
        free(texts[i]);
}
END_TEST

/* A new op is either generated or listed here. */
static const char left_out[] =
    /* They need a host, or other processes. */
    "custom_call infeed outfeed send recv create_token after_all async_start async_done trace "
    "replica_id partition_id "
    /* jaxlib 0.10 lacks them. */
    "collective_reduce compute_reshape_shape cstr_reshapable minimum_broadcast_shapes "
    "rank_specialization_cluster\n";

static void must_reach(const char *name)
{
    char *ops = ops_of(generator_with("op", name, NULL), 3), dialects[2][80];
    snprintf(dialects[0], sizeof *dialects, "stablehlo.%s", name);
    snprintf(dialects[1], sizeof *dialects, "chlo.%s", name);
    ck_assert_msg(
        count_ops(ops, dialects[0], dialects[0]) + count_ops(ops, dialects[1], dialects[1]) >= 3,
        "a program lacks %s", name);
    free(ops);
}

START_TEST(every_op_can_be_asked_for)
{
    for (hlo_op_table family = hlo_ops; *family; family++) {
        for (const hlo_op_def *def = *family; def->name; def++) {
            if (!(def->dialects & (HLO_STABLEHLO | HLO_CHLO)) || def->traits & HLO_TERMINATOR ||
                has_word(left_out, def->name))
                continue;
            must_reach(def->name);
            if (def->broadcast_name)
                must_reach(def->broadcast_name);
        }
    }
}
END_TEST

START_TEST(every_type_and_the_awkward_attributes_come_up)
{
    static const char *const awkward[][2] = {
        {"stablehlo.pad", "negative:edge_padding_high"},
        {"stablehlo.convolution", "negative:padding"},
        {"stablehlo.convolution", "window_reversal"},
        {"stablehlo.convolution", "lhs_dilation"},
        {"stablehlo.reduce_window", "base_dilations"},
        {"stablehlo.dot_general", "algorithm"},
        {"stablehlo.dynamic_update_slice", "ui8"},
        {"stablehlo.gather", "indices_are_sorted"},
        {"stablehlo.scatter", "unique_indices"},
        {"stablehlo.compare", "compare_type=TOTALORDER"},
        {"stablehlo.fft", "fft_type=IRFFT"},
        {"stablehlo.triangular_solve", "transpose_a=ADJOINT"},
        {"stablehlo.concatenate", "empty"},
    };
    char *ops = ops_of(generator_with(NULL, NULL), 1500);
    for (size_t i = 0; i < sizeof awkward / sizeof *awkward; i++)
        ck_assert_msg(count_ops(ops, awkward[i][0], awkward[i][1]), "no %s has %s", awkward[i][0],
                      awkward[i][1]);
    for (hlo_element element = HLO_I1; element < HLO_ELEMENT_COUNT; element++) {
        const char *name = hlo_elements[element].name;
        const bool is_stablehlo = element != HLO_INDEX && element != HLO_TF32;
        ck_assert_msg((count_ops(ops, name, name) > 0) == is_stablehlo, "%s", name);
    }
    free(ops);
}
END_TEST

START_TEST(what_is_avoided_never_comes_up)
{
    char *ops = ops_of(generator_with("op", "pad", "avoid", "stablehlo.pad f32", "avoid", "i32",
                                      "avoid", "negative:edge_padding_low", NULL),
                       200);
    ck_assert_int_eq(count_ops(ops, "stablehlo.pad", "f32"), 0);
    ck_assert_int_eq(count_ops(ops, "i32", "i32"), 0);
    ck_assert_int_eq(count_ops(ops, "stablehlo.pad", "negative:edge_padding_low"), 0);
    ck_assert_int_gt(count_ops(ops, "stablehlo.pad", "negative:edge_padding_high"), 0);
    ck_assert_int_gt(count_ops(ops, "stablehlo.add", "f32"), 0);
    free(ops);

    ops = ops_of(generator_with("type", "bf16", "type", "i8", NULL), 200);
    ck_assert_int_gt(count_ops(ops, "stablehlo.add", "bf16"), 0);
    ck_assert_int_gt(count_ops(ops, "stablehlo.add", "i8"), 0);
    ck_assert_int_eq(count_ops(ops, "f32", "f32"), 0);
    free(ops);
}
END_TEST

static void must_be_invalid(hloref_error *error, const char *part)
{
    ck_assert_int_eq(hloref_error_status(error), HLOREF_INVALID);
    ck_assert_msg(strstr(hloref_error_message(error), part), "%s", hloref_error_message(error));
    hloref_error_free(error);
}

START_TEST(impossible_settings_are_refused)
{
    static const hloref_setting wrong[] = {
        {"op", "infeed"}, {"type", "f33"}, {"seed", "-1"}, {"avoid", " "}, {"size", "3"}};
    hloref_generator *generator;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        must_be_invalid(hloref_generator_create(&wrong[i], 1, &generator), wrong[i].name);

    hloref_context *context = context_with("threads", "1", NULL);
    hloref_sample *sample;
    generator = generator_with("op", "tanh", "type", "i32", NULL);
    must_be_invalid(hloref_generator_make(generator, context, 0, &sample), "no program");
    hloref_generator_free(generator);
    hloref_context_free(context);
}
END_TEST

static void must_pass(const hloref_sample *sample, const hloref_case *golden,
                      hloref_context *backend, int index)
{
    const hloref_function *function = hloref_sample_function(sample);
    const size_t count = hloref_function_result_count(function);
    hlo_value *results[MOST_RESULTS];
    hloref_comparison *comparison;
    must(hloref_function_run(function, backend, hloref_sample_inputs(sample),
                             hloref_function_argument_count(function), results));
    must(hloref_compare(&(hloref_compare_job){.golden_case = golden, .actual = {results, count}},
                        NULL, backend, &comparison));
    ck_assert_msg(hloref_comparison_passed(comparison), "program %d fails", index);
    hloref_comparison_free(comparison);
    hlo_values_release(results, (int)count);
}

START_TEST(other_sums_pass_and_nearly_all_is_judged)
{
    enum { PROGRAMS = 300 };
    static const char *const modes[][2] = {{"blas", "flush"}, {"ordered", "narrow-sums"}};
    hloref_context *context = context_with("threads", "1", NULL);
    hloref_context *backend = context_with("threads", "1", "accumulate", modes[_i][0], NULL);
    hloref_generator *generator = generator_with("seed", _i ? "1" : "2", NULL);
    int wholly_judged = 0;
    for (int index = 0; index < PROGRAMS; index++) {
        hloref_sample *sample;
        hloref_case *golden;
        must(hloref_generator_make(generator, context, (uint64_t)index, &sample));
        const hloref_function *function = hloref_sample_function(sample);
        must(hloref_case_create(function, context, hloref_sample_inputs(sample),
                                hloref_function_argument_count(function),
                                &(hloref_setting){"allow", modes[_i][1]}, 1, &golden));
        must_pass(sample, golden, backend, index);
        const hloref_case_counts counts = hloref_case_count(golden);
        wholly_judged += !counts.unspecified && !counts.unstable;
        hloref_case_free(golden);
        hloref_sample_free(sample);
    }
    ck_assert_int_gt(wholly_judged, PROGRAMS * 9 / 10);
    hloref_generator_free(generator);
    hloref_context_free(backend);
    hloref_context_free(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_seed_gives_the_same_programs_under_any_options);
    tcase_add_test(tests, every_op_can_be_asked_for);
    tcase_add_test(tests, every_type_and_the_awkward_attributes_come_up);
    tcase_add_test(tests, what_is_avoided_never_comes_up);
    tcase_add_test(tests, impossible_settings_are_refused);
    tcase_add_loop_test(tests, other_sums_pass_and_nearly_all_is_judged, 0, 2);
}
