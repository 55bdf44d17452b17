/* Fails each allocation in turn. The call must name the limit or give its usual result, and must
 * leak nothing. */
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hloref/golden.h"
#include "runtime/handles.h"
#include "tests/robustness/failing_memory.h"
#include "tests/robustness/uses.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"

/* Later allocations of a run are those of a loop going round again. */
enum { MOST_ALLOCATIONS_OF_A_RUN = 150, MOST_OUTPUT_BYTES = 1 << 16, MOST_RESULTS = 64 };

typedef struct {
    const char *name, *text;
    module_use use;
    const hloref_function *function;
    hloref_context *context;
} subject;

typedef hloref_error *attempt(const subject *about, FILE *stream);

/* Returns whether an allocation failed. The output is empty if the call names a limit. */
static bool try_once(attempt *call, const subject *about, long passes, char *output)
{
    *output = '\0';
    FILE *stream = fmemopen(output, MOST_OUTPUT_BYTES, "w");
    fail_allocation_after(passes, passes % 2);
    hloref_error *error = call(about, stream);
    const bool has_failed = stop_failing();
    fprintf(stream, "status %d: %s", hloref_error_status(error), error ? error->message : "");
    fclose(stream);
    if (has_failed && hloref_error_status(error) == HLOREF_LIMIT)
        *output = '\0';
    hloref_error_free(error);
    return has_failed;
}

/* Returns how many it has failed. Without `usual`, the call must succeed and write nothing. */
static long fail_each(attempt *call, const subject *about, const char *usual, long most)
{
    static char output[MOST_OUTPUT_BYTES];
    long passes = 0;
    for (; passes < most && try_once(call, about, passes, output); passes++)
        if (*output && strcmp(output, usual ? usual : "status 0: ") != 0)
            ck_abort_msg("%s, allocation %ld: %.1000s", about->name, passes, output);
    return passes;
}

/* For a call that keeps nothing, and must succeed when it has the memory. */
static void survive(attempt *call, const subject *about)
{
    static char usual[MOST_OUTPUT_BYTES];
    const int blocks = live_block_count();
    try_once(call, about, -1, usual);
    ck_assert_msg(strstr(usual, "status 0: "), "%.1000s", usual);
    ck_assert_int_gt(fail_each(call, about, usual, LONG_MAX), 0);
    ck_assert_int_eq(live_block_count(), blocks);
}

static hloref_error *prepare(const subject *about, FILE *stream)
{
    (void)stream;
    return hloref_function_prepare(about->function, about->context);
}

/* The program checks its own values. */
static hloref_error *run(const subject *about, FILE *stream)
{
    (void)stream;
    hlo_value *results[MOST_RESULTS] = {0};
    hloref_error *error = hloref_function_run(about->function, about->context, NULL, 0, results);
    hlo_values_release(results, MOST_RESULTS);
    return error;
}

static hloref_error *run_literally(const subject *about, FILE *stream)
{
    (void)stream;
    hlo_value *results[MOST_RESULTS] = {0};
    hloref_error *error =
        hlo_run_watched(about->function, about->context, HLO_RUN_LITERAL, NULL, NULL, 0, results);
    hlo_values_release(results, MOST_RESULTS);
    return error;
}

static void run_functions(const char *path, const char *text)
{
    const int blocks = live_block_count();
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), path, 1, &module));
    subject about = {.name = path, .context = context_with("threads", "1", NULL)};
    for (size_t f = 0; (about.function = hloref_module_function(module, f)); f++) {
        if (!about.function->ir->is_public || about.function->arguments.types.count)
            continue;
        fail_each(prepare, &about, NULL, LONG_MAX);
        fail_each(run_literally, &about, NULL, MOST_ALLOCATIONS_OF_A_RUN);
        /* The first round gets through the optimiser, whose work the module then keeps. */
        fail_each(run, &about, NULL, MOST_ALLOCATIONS_OF_A_RUN);
        fail_each(run, &about, NULL, MOST_ALLOCATIONS_OF_A_RUN);
        must(run(&about, NULL));
    }
    hloref_context_free(about.context);
    hloref_module_free(module);
    ck_assert_msg(live_block_count() == blocks, "%s leaks", path);
}

static glob_t programs;

START_TEST(the_programs_of_every_op_survive)
{
    FILE *file = fopen(programs.gl_pathv[_i], "r");
    char *text = NULL;
    size_t capacity;
    ck_assert_int_gt(getdelim(&text, &capacity, '\0', file), 0);
    fclose(file);
    for (char *part = text, *end; part; part = end ? end + 1 : NULL) {
        end = strstr(part, "\n// -----");
        if (end)
            *end = '\0';
        run_functions(programs.gl_pathv[_i], part);
    }
    free(text);
}
END_TEST

static const char dynamic_program[] =
    "func.func @main() -> tensor<?xf32> {\n"
    "  %x = stablehlo.constant dense<[[1.5, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>\n"
    "  %d = tensor.cast %x : tensor<2x2xf32> to tensor<?x?xf32>\n"
    "  %r = call @rows(%d) : (tensor<?x?xf32>) -> tensor<?xf32>\n"
    "  return %r : tensor<?xf32>\n"
    "}\n"
    "func.func private @rows(%x: tensor<?x?xf32>) -> tensor<?xf32> {\n"
    "  %one = stablehlo.constant dense<1.0> : tensor<f32>\n"
    "  %sum = chlo.broadcast_add %x, %one : (tensor<?x?xf32>, tensor<f32>) -> tensor<?x?xf32>\n"
    "  %shape = shape.shape_of %sum : tensor<?x?xf32> -> tensor<2xindex>\n"
    "  %both = shape.broadcast %shape, %shape : tensor<2xindex>, tensor<2xindex> -> "
    "tensor<2xindex>\n"
    "  %same = mhlo.dynamic_reshape %sum, %both : (tensor<?x?xf32>, tensor<2xindex>) -> "
    "tensor<?x?xf32>\n"
    "  %r = stablehlo.reduce(%same init: %one) applies stablehlo.add across dimensions = [1] :\n"
    "      (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32>\n"
    "  return %r : tensor<?xf32>\n"
    "}\n";

static hloref_error *load_and_use(const subject *about, FILE *stream)
{
    return use_program(about->text, about->use, stream);
}

START_TEST(every_use_of_a_module_survives)
{
    survive(load_and_use, &(subject){"a dynamic program", dynamic_program, .use = (module_use)_i});
}
END_TEST

static hloref_error *read_arguments(const subject *about, FILE *stream)
{
    hlo_value *tensors[2];
    size_t count;
    HLO_TRY(hloref_tensor_read_arguments(about->function, &about->text, 1, about->context, tensors,
                                         &count));
    for (size_t i = 0; i < count; i++)
        hloref_tensor_print(tensors[i], stream);
    hlo_values_release(tensors, (int)count);
    return NULL;
}

static hloref_error *check_case(const subject *about, FILE *stream)
{
    (void)stream;
    return hloref_case_check(about->text, about->context);
}

/* Nothing is committed, so each attempt starts without the folder. */
static hloref_error *stage_case(const subject *about, FILE *stream)
{
    (void)stream;
    hloref_case *golden;
    hloref_outputs *outputs = NULL;
    HLO_TRY(hloref_case_load(about->text, true, about->context, &golden));
    hloref_error *error = hloref_outputs_create(&outputs);
    if (!error)
        error = hloref_case_save(golden, outputs, "tests/robustness/staged/case");
    hloref_outputs_free(outputs);
    hloref_case_free(golden);
    return error;
}

START_TEST(reading_files_survives)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", source_path("tests/robustness/case"));
    subject about = {
        .name = "files", .text = folder, .context = context_with("threads", "1", NULL)};
    survive(check_case, &about);
    survive(stage_case, &about);
    ck_assert_int_ne(access("tests/robustness/staged", F_OK), 0);

    hloref_module *module;
    must(hloref_module_load(source_path("tests/robustness/case/model.mlir"), &module));
    about.function = hloref_module_function(module, 0);
    about.text = source_path("tests/robustness/arguments.npz");
    survive(read_arguments, &about);
    about.text = "3xf32=1,2,3";
    survive(read_arguments, &about);
    hloref_module_free(module);
    hloref_context_free(about.context);
}
END_TEST

static hloref_error *generate(const subject *about, FILE *stream)
{
    hloref_generator *generator;
    hloref_sample *sample = NULL;
    HLO_TRY(hloref_generator_create((hloref_setting[]){{"op", about->text}, {"avoid", "f16"}}, 2,
                                    &generator));
    hloref_error *error = hloref_generator_make(generator, about->context, 0, &sample);
    if (!error)
        error = hloref_module_describe_ops(hloref_sample_module(sample), stream);
    hloref_sample_free(sample);
    hloref_generator_free(generator);
    return error;
}

START_TEST(generating_survives)
{
    const subject about = {.name = "a generated program",
                           .text = _i ? "while" : "divide",
                           .context = context_with("threads", "1", NULL)};
    survive(generate, &about);
    hloref_context_free(about.context);
}
END_TEST

void add_tests(TCase *tests)
{
    if (glob(source_path("tests/programs/*/*.mlir"), 0, NULL, &programs) != 0)
        abort();
    tcase_add_loop_test(tests, the_programs_of_every_op_survive, 0, (int)programs.gl_pathc);
    tcase_add_loop_test(tests, every_use_of_a_module_survives, 0, USE_COUNT);
    tcase_add_test(tests, reading_files_survives);
    tcase_add_loop_test(tests, generating_survives, 0, 2);
}
