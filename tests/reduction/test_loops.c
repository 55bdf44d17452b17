/* Loops on scalars, which leave the evaluator after some turns, against the same loop in C. */
#include <string.h>

#include "runtime/handles.h"
#include "tests/reduction/trials.h"
#include "tests/support/wrap.h"

/* The state holds a pair that swaps, a narrow type, and a value that only passes through. */
static const char text[] =
    "!i = tensor<i32>\n!f = tensor<f32>\n!n = tensor<ui4>\n"
    "func.func @main(%end: !i, %rate: !f) -> (!f, !f, !n, !f) {\n"
    "  %zero = stablehlo.constant dense<0> : !i\n"
    "  %three = stablehlo.constant dense<3> : !n\n"
    "  %half = stablehlo.constant dense<0.5> : !f\n"
    "  %r:5 = stablehlo.while(%i = %zero, %a = %half, %b = %rate, %n = %three, %same = %rate)\n"
    "      : !i, !f, !f, !n, !f cond {\n"
    "    %c = stablehlo.compare LT, %i, %end : (!i, !i) -> tensor<i1>\n"
    "    stablehlo.return %c : tensor<i1>\n"
    "  } do {\n"
    "    %one = stablehlo.constant dense<1> : !i\n"
    "    %next = stablehlo.add %i, %one : !i\n"
    "    %x = stablehlo.convert %i : (!i) -> !f\n"
    "    %scaled = stablehlo.multiply %a, %rate : !f\n"
    "    %sum = stablehlo.add %scaled, %x : !f\n"
    "    %m = stablehlo.multiply %n, %three : !n\n"
    "    stablehlo.return %next, %b, %sum, %m, %same : !i, !f, !f, !n, !f\n"
    "  }\n"
    "  return %r#1, %r#2, %r#3, %r#4 : !f, !f, !n, !f\n}";

static uint64_t scalar_loop_steps;

WRAP(hloref_error *, hlo_advance_scalar_loop, hlo_step *step)
{
    const uint64_t before = step->run->steps;
    hloref_error *error = __real_hlo_advance_scalar_loop(step);
    scalar_loop_steps += step->run->steps - before;
    return error;
}

static const float rate = 0.3F;

static hloref_error *run_loop(hloref_context *context, const hlo_observer *observer, int32_t end,
                              hlo_value *out_results[])
{
    hloref_module *module;
    hlo_value *inputs[2];
    must(hloref_module_parse(text, strlen(text), "loop", 1, &module));
    must(hloref_tensor_wrap("i32", 0, NULL, NULL, &end, &inputs[0]));
    must(hloref_tensor_wrap("f32", 0, NULL, NULL, &rate, &inputs[1]));
    hloref_error *error = hlo_run_watched(hloref_module_function(module, 0), context,
                                          HLO_RUN_OPTIMIZED, observer, inputs, 2, out_results);
    hlo_values_release(inputs, 2);
    hloref_module_free(module);
    return error;
}

START_TEST(scalar_loops_equal_a_plain_loop)
{
    static const int32_t ends[] = {15, 16, 17, 18, 19, 100, 10001};
    trials t = start_trials(1);
    for (int trial = 0; trial < COUNT(ends) * t.context_count; trial++) {
        const int32_t end = ends[trial % COUNT(ends)];
        float a = 0.5F, b = rate;
        unsigned n = 3;
        for (int32_t i = 0; i < end; i++, n = n * 3 % 16) {
            const float sum = a * rate + (float)i;
            a = b;
            b = sum;
        }
        hlo_value *results[4];
        scalar_loop_steps = 0;
        must(run_loop(t.contexts[trial / COUNT(ends)], NULL, end, results));
        ck_assert_int_eq(scalar_loop_steps > 0, end > 16);
        const double expected[] = {a, b, n, rate};
        for (int i = 0; i < 4; i++)
            ck_assert_double_eq(number_at(results[i], 0), expected[i]);
        hlo_values_release(results, 4);
    }
    end_trials(&t);
}
END_TEST

static hloref_error *note_steps(void *data, const hlo_step *step)
{
    *(uint64_t *)data = step->run->steps;
    return NULL;
}

/* An observer keeps every turn in the evaluator. */
START_TEST(they_count_steps_as_the_evaluator_does)
{
    hloref_context *context = context_with(NULL, NULL);
    hlo_value *results[4];
    uint64_t steps;
    must(run_loop(context, &(hlo_observer){note_steps, note_steps, .data = &steps}, 100, results));
    hlo_values_release(results, 4);
    context->max_steps = steps;
    must(run_loop(context, NULL, 100, results));
    hlo_values_release(results, 4);
    for (int fewer = 1; fewer < 30; fewer++) {
        context->max_steps = steps - (uint64_t)fewer;
        hloref_error *error = run_loop(context, NULL, 100, results);
        ck_assert_int_eq(hloref_error_status(error), HLOREF_LIMIT);
        hloref_error_free(error);
    }
    hloref_context_free(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, scalar_loops_equal_a_plain_loop);
    tcase_add_test(tests, they_count_steps_as_the_evaluator_does);
}
