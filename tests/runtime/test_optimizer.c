/* Random programs give the same bits optimised as they do op by op. */
#include <stdlib.h>
#include <string.h>

#include "ops/reduce/fused_reduce.h"
#include "passes/optimize/optimize.h"
#include "runtime/handles.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"
#include "tests/support/wrap.h"

enum { PROGRAMS = 3000, MOST_RESULTS = 128 };

typedef struct {
    long steps, fused_reduces, tables;
} tally;

static hloref_error *count_step(void *data, const hlo_step *step)
{
    tally *seen = data;
    seen->steps++;
    seen->tables += hlo_get(step->op->attrs, "table") != NULL;
    seen->fused_reduces += step->op->def == &hlo_fused_reduce_op;
    return NULL;
}

static uint64_t scalar_loop_steps;

WRAP(hloref_error *, hlo_advance_scalar_loop, hlo_step *step)
{
    const uint64_t before = step->run->steps;
    hloref_error *error = __real_hlo_advance_scalar_loop(step);
    scalar_loop_steps += step->run->steps - before;
    return error;
}

/* Holds on to every result, so that no op can work in place. */
typedef struct {
    hlo_value **values;
    int count;
} hoard;

static hloref_error *keep_results(void *data, const hlo_step *step)
{
    hoard *self = data;
    for (int i = 0; i < step->op->results.count && step->results[i]; i++) {
        if ((self->count & (self->count + 1)) == 0)
            self->values =
                reallocarray(self->values, 2 * (size_t)self->count + 1, sizeof *self->values);
        self->values[self->count++] = hlo_value_retain(step->results[i]);
    }
    return NULL;
}

static void run_sample(const hloref_sample *sample, hloref_context *context, hlo_run_mode mode,
                       const hlo_observer *observer, hlo_value *out_results[])
{
    const hloref_function *function = hloref_sample_function(sample);
    must(hlo_run_watched(function, context, mode, observer, hloref_sample_inputs(sample),
                         hloref_function_argument_count(function), out_results));
}

static void must_keep_bits(const hloref_sample *sample, hloref_context *context, tally seen[2],
                           const char *about)
{
    const int count = (int)hloref_function_result_count(hloref_sample_function(sample));
    hlo_value *expected[MOST_RESULTS], *results[MOST_RESULTS];
    hoard kept = {0};
    run_sample(sample, context, HLO_RUN_IN_WRITTEN_ORDER,
               &(hlo_observer){keep_results, keep_results, .data = &kept}, expected);
    for (int round = 0; round < 3; round++) {
        const hlo_run_mode mode = round ? HLO_RUN_OPTIMIZED : HLO_RUN_LITERAL;
        const hlo_observer counter = {count_step, count_step, .data = &seen[mode]};
        /* An observer keeps loops in the evaluator. */
        run_sample(sample, context, mode, round < 2 ? &counter : NULL, results);
        for (int i = 0; i < count; i++)
            must_be_identical(results[i], expected[i], about);
        hlo_values_release(results, count);
    }
    hlo_values_release(kept.values, kept.count);
    free(kept.values);
    hlo_values_release(expected, count);
}

START_TEST(no_optimisation_changes_a_bit)
{
    hloref_context *contexts[] = {
        context_with("threads", "3", NULL), context_with("denormals", "flush", NULL),
        context_with("precision", "f64", NULL), context_with("accumulate", "ordered", NULL)};
    hloref_generator *generators[] = {
        generator_with("seed", "7", NULL), generator_with("op", "while", "op", "add", NULL),
        generator_with("op", "reduce", "op", "multiply", "op", "convert", NULL)};
    tally seen[2] = {0};
    for (int index = 0; index < PROGRAMS; index++) {
        char about[32];
        snprintf(about, sizeof about, "program %d", index);
        hloref_sample *sample;
        must(hloref_generator_make(generators[index % 3], contexts[0], (uint64_t)index, &sample));
        must_keep_bits(sample, contexts[index % 4], seen, about);
        hloref_sample_free(sample);
    }
    ck_assert_int_lt(5 * seen[HLO_RUN_OPTIMIZED].steps, 4 * seen[HLO_RUN_LITERAL].steps);
    ck_assert_uint_gt(scalar_loop_steps, 1000);
    ck_assert_int_gt(seen[HLO_RUN_OPTIMIZED].fused_reduces, 40);
    for (int i = 0; i < 3; i++)
        hloref_generator_free(generators[i]);
    for (int i = 0; i < 4; i++)
        hloref_context_free(contexts[i]);
}
END_TEST

/* More shapes than the module keeps twins for, with a clash among them. */
START_TEST(one_module_runs_on_many_shapes)
{
    static const char text[] =
        "func.func @main(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {\n"
        "  %n = stablehlo.negate %a : tensor<?xi32>\n"
        "  %r = stablehlo.multiply %n, %b : tensor<?xi32>\n"
        "  return %r : tensor<?xi32>\n}";
    int32_t data[100];
    for (int i = 0; i < 100; i++)
        data[i] = i;
    hloref_context *context = context_with(NULL, NULL);
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), "many", 1, &module));
    for (int round = 0; round < 200; round++) {
        const int64_t size = round % 99, other_size = size + (round % 7 == 3);
        hlo_value *values[3] = {0};
        must(hloref_tensor_wrap("i32", 1, &size, NULL, data, &values[0]));
        must(hloref_tensor_wrap("i32", 1, &other_size, NULL, data, &values[1]));
        hloref_error *error =
            hloref_function_run(hloref_module_function(module, 0), context, values, 2, &values[2]);
        ck_assert_int_eq(error ? error->line : 0, size == other_size ? 0 : 3);
        ck_assert(error || values[2]->count == size);
        for (int i = 0; !error && i < size; i++)
            ck_assert_int_eq(((const int32_t *)values[2]->data)[i], -i * i);
        hloref_error_free(error);
        hlo_values_release(values, 3);
    }
    hloref_module_free(module);
    hloref_context_free(context);
}
END_TEST

/* Or else the twins of a module's functions take memory for every pair of them. */
START_TEST(a_twin_holds_only_what_it_calls)
{
    static const char text[] = "func.func @main() { call @again() : () -> ()\n return }\n"
                               "func.func @unrelated() { return }\n"
                               "func.func @again() { call @again() : () -> ()\n return }";
    hloref_context *context = context_with(NULL, NULL);
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), "three", 1, &module));
    for (int i = 0; i < 2; i++) {
        hlo_module *twins;
        must(hlo_optimize(module->ir->functions[i], NULL, context, &twins));
        ck_assert_int_eq(twins->function_count, 2 - i);
        hlo_module_free(twins);
    }
    hloref_module_free(module);
    hloref_context_free(context);
}
END_TEST

/* The limit leaves no room for an intermediate tensor. */
START_TEST(a_fused_chain_needs_only_its_results)
{
    static const char text[] = "!t = tensor<1024x1024xf32>\n"
                               "func.func @main(%a: !t) -> tensor<1024x1024xi8> {\n"
                               "  %b = stablehlo.add %a, %a : !t\n"
                               "  %c = stablehlo.multiply %b, %b : !t\n"
                               "  %d = stablehlo.subtract %c, %b : !t\n"
                               "  %r = stablehlo.convert %d : (!t) -> tensor<1024x1024xi8>\n"
                               "  return %r : tensor<1024x1024xi8>\n}";
    hloref_context *context = context_with("max-memory", "1M", NULL);
    float *data = calloc(1 << 20, sizeof *data);
    data[(1 << 20) - 1] = 3;
    hlo_value *values[2];
    must(hloref_tensor_wrap("f32", 2, (int64_t[]){1024, 1024}, NULL, data, &values[0]));
    run_text(text, context, values, 1, &values[1]);
    ck_assert_int_eq(values[1]->data[(1 << 20) - 1], 30);
    hlo_values_release(values, 2);
    free(data);
    hloref_context_free(context);
}
END_TEST

START_TEST(a_reduce_does_not_store_its_producer)
{
    static const char text[] =
        "!t = tensor<1024x1024xf32>\n!s = tensor<f32>\n!r = tensor<1024xf32>\n"
        "func.func @main(%a: !t) -> !r {\n"
        "  %zero = stablehlo.constant dense<0.0> : !s\n"
        "  %b = stablehlo.add %a, %a : !t\n"
        "  %c = stablehlo.multiply %b, %a : !t\n"
        "  %r = stablehlo.reduce(%c init: %zero) applies stablehlo.add across dimensions = [1]"
        " : (!t, !s) -> !r\n"
        "  return %r : !r\n}";
    hloref_context *context = context_with("max-memory", "1M", "threads", "3", NULL);
    float *data = malloc(sizeof *data << 20);
    for (int i = 0; i < 1 << 20; i++)
        data[i] = (float)(i % 1024 < i / 1024 ? 3 : 0);
    hlo_value *values[2];
    must(hloref_tensor_wrap("f32", 2, (int64_t[]){1024, 1024}, NULL, data, &values[0]));
    run_text(text, context, values, 1, &values[1]);
    for (int row = 0; row < 1024; row++)
        ck_assert_float_eq(((const float *)values[1]->data)[row], (float)(18 * row));
    hlo_values_release(values, 2);
    free(data);
    hloref_context_free(context);
}
END_TEST

/* Large enough for the chain to become a table, and with every bit pattern. */
START_TEST(a_table_changes_no_bit)
{
    static const char *const names[] = {"bf16", "f16", "f8E5M2", "f8E4M3FN"};
    const char *element = names[_i / 2], *denormals = _i % 2 ? "flush" : "keep";
    char text[512];
    snprintf(text, sizeof text,
             "!t = tensor<512x512x%s>\n"
             "func.func @main(%%a: !t) -> !t {\n"
             "  %%half = stablehlo.constant dense<0.5> : !t\n"
             "  %%t = stablehlo.transpose %%a, dims = [1, 0] : (!t) -> !t\n"
             "  %%b = stablehlo.multiply %%half, %%t : !t\n"
             "  %%c = stablehlo.tanh %%b : !t\n"
             "  %%r = stablehlo.add %%c, %%t : !t\n"
             "  return %%r : !t\n}",
             element);
    uint16_t *data = malloc(sizeof *data << 18);
    for (int i = 0; i < 1 << 18; i++)
        data[i] = (uint16_t)(i * 40503U);
    hlo_value *values[3];
    must(hloref_tensor_wrap(element, 2, (int64_t[]){512, 512}, NULL, data, &values[0]));
    hloref_context *context = context_with("denormals", denormals, NULL);
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), "table", 1, &module));
    for (hlo_run_mode mode = HLO_RUN_OPTIMIZED; mode <= HLO_RUN_LITERAL; mode++) {
        tally seen = {0};
        must(hlo_run_watched(hloref_module_function(module, 0), context, mode,
                             &(hlo_observer){count_step, count_step, .data = &seen}, values, 1,
                             &values[1 + mode]));
        ck_assert_int_eq(seen.tables > 0, mode == HLO_RUN_OPTIMIZED);
    }
    hloref_module_free(module);
    hloref_context_free(context);
    must_be_identical(values[1], values[2], text);
    hlo_values_release(values, 3);
    free(data);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_optimisation_changes_a_bit);
    tcase_add_loop_test(tests, a_table_changes_no_bit, 0, 8);
    tcase_add_test(tests, a_twin_holds_only_what_it_calls);
    tcase_add_test(tests, one_module_runs_on_many_shapes);
    tcase_add_test(tests, a_fused_chain_needs_only_its_results);
    tcase_add_test(tests, a_reduce_does_not_store_its_producer);
}
