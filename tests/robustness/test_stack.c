/* However deep the program and however small the stack, a call works or names the limit. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tests/robustness/deep_programs.h"
#include "tests/robustness/uses.h"
#include "tests/support/suite.h"

enum { KIB = 1 << 10, WHILE_KIND = 2, CHAIN_KIND = DEEP_KIND_COUNT - 1 };

typedef struct {
    const char *text;
    module_use use;
    FILE *stream;
} request;

static void *serve(void *data)
{
    const request *job = data;
    return use_program(job->text, job->use, job->stream);
}

static hloref_status status_on_stack(const char *text, module_use use, size_t stack_bytes)
{
    char *output;
    size_t size;
    request job = {text, use, open_memstream(&output, &size)};
    pthread_attr_t attributes;
    pthread_t thread;
    void *error;
    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, stack_bytes), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, serve, &job), 0);
    pthread_join(thread, &error);
    pthread_attr_destroy(&attributes);
    fclose(job.stream);
    const hloref_status status = hloref_error_status(error);
    ck_assert_msg(!error || status == HLOREF_LIMIT, "%s", hloref_error_message(error));
    if (!error && use >= USE_RUN)
        ck_assert_str_eq(output, "dense<7> : tensor<i32>");
    hloref_error_free(error);
    free(output);
    return status;
}

/* The C library hands out a freed stack again if it is large enough, so sizes only go up. */
static const size_t small_stacks[] = {560 * KIB, 900 * KIB};
static const struct {
    int nesting, calls;
} shapes[] = {{190, 2}, {1, 250}};

START_TEST(small_stacks_do_not_overflow)
{
    for (size_t i = 0; i < sizeof small_stacks / sizeof *small_stacks; i++) {
        for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
            char *text = deep_program(_i, shapes[s].nesting, shapes[s].calls);
            /* Reifying so many loops uses up its whole budget, which takes seconds. */
            for (module_use use = USE_INFER; use < USE_RUN_IN_F64; use++)
                if (_i != WHILE_KIND || use != USE_REWRITE)
                    status_on_stack(text, use, small_stacks[i]);
            free(text);
        }
    }
}
END_TEST

START_TEST(calls_times_nesting_does_not_overflow)
{
    char *text = deep_program(_i, 250, 20);
    ck_assert_int_eq(status_on_stack(text, USE_RUN, 600 * KIB),
                     _i == CHAIN_KIND ? HLOREF_OK : HLOREF_LIMIT);
    free(text);
}
END_TEST

START_TEST(a_mebibyte_serves_ordinary_programs)
{
    char *text = deep_program(_i, 2, 2);
    for (module_use use = 0; use < USE_COUNT; use++)
        ck_assert_int_eq(status_on_stack(text, use, 128 * KIB), HLOREF_LIMIT);
    for (module_use use = 0; use < USE_COUNT; use++)
        ck_assert_int_eq(status_on_stack(text, use, 1024 * KIB), HLOREF_OK);
    free(text);
}
END_TEST

START_TEST(a_chain_of_values_takes_no_stack)
{
    char *text = deep_program(CHAIN_KIND, 5000, 1);
    for (module_use use = 0; use < USE_COUNT; use++)
        ck_assert_int_eq(status_on_stack(text, use, 1024 * KIB), HLOREF_OK);
    free(text);
}
END_TEST

/* A fused sum has the largest frames of any op. */
START_TEST(a_fused_sum_fits_the_least_stack)
{
    static const char text[] =
        "!t = tensor<2x8193xf32>\n"
        "func.func @main() -> tensor<i32> {\n"
        "%zero = stablehlo.constant dense<0.0> : tensor<f32>\n"
        "%float = stablehlo.optimization_barrier %zero : tensor<f32>\n"
        "%zeros = stablehlo.broadcast_in_dim %float, dims = [] : (tensor<f32>) -> !t\n"
        "%iota = stablehlo.iota dim = 1 : !t\n"
        "%middle = stablehlo.constant dense<4096.0> : !t\n"
        "%large = stablehlo.constant dense<1.0e30> : !t\n"
        "%0 = stablehlo.add %iota, %zeros : !t\n"
        "%1 = stablehlo.subtract %0, %middle : !t\n"
        "%terms = stablehlo.multiply %1, %large : !t\n"
        "%init = stablehlo.constant dense<7.0> : tensor<f32>\n"
        "%sum = stablehlo.reduce(%terms init: %init) applies stablehlo.add\n"
        "    across dimensions = [0, 1] : (!t, tensor<f32>) -> tensor<f32>\n"
        "%r = stablehlo.convert %sum : (tensor<f32>) -> tensor<i32>\n"
        "return %r : tensor<i32> }";
    size_t bytes = small_stacks[0];
    while (status_on_stack(text, USE_RUN, bytes) != HLOREF_OK) {
        bytes += 8 * (size_t)KIB;
        ck_assert_uint_le(bytes, small_stacks[1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, small_stacks_do_not_overflow, 0, DEEP_KIND_COUNT);
    tcase_add_loop_test(tests, calls_times_nesting_does_not_overflow, 0, DEEP_KIND_COUNT);
    tcase_add_loop_test(tests, a_mebibyte_serves_ordinary_programs, 0, DEEP_KIND_COUNT);
    tcase_add_test(tests, a_chain_of_values_takes_no_stack);
    tcase_add_test(tests, a_fused_sum_fits_the_least_stack);
}
