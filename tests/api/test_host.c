/* The caller's floating-point environment and locale neither change results nor are changed. */
#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "hloref/diverge.h"
#include "tests/api/client.h"

/* Enough elements for the worker threads to take a share. */
enum { COUNT = 1 << 18 };

/* The product is constant, so loading, folding and running all get to round. */
static const char program[] =
    "func.func @main(%x: tensor<262144xf32>) -> tensor<262144xf32> {\n"
    "  %tenth = stablehlo.constant dense<0.1> : tensor<262144xf32>\n"
    "  %three = stablehlo.constant dense<3.0> : tensor<262144xf32>\n"
    "  %divisor = stablehlo.multiply %tenth, %three : tensor<262144xf32>\n"
    "  %y = stablehlo.divide %x, %divisor : tensor<262144xf32>\n"
    "  return %y : tensor<262144xf32>\n"
    "}";

static float inputs[COUNT], expected[COUNT];

static void compute_expected(void)
{
    for (int i = 0; i < COUNT; i++) {
        inputs[i] = (float)i * (i % 2 ? 0x1p-149F : -1.0F);
        expected[i] = inputs[i] / (0.1F * 3.0F);
    }
}

static void expect_right_bits(void)
{
    hloref_context *context = context_with((const char *[]){"threads", "3", NULL});
    hloref_module *module = module_from(program);
    hloref_tensor *result;
    expect_success(run_on_vector(module, context, "f32", COUNT, inputs, &result));
    ck_assert(memcmp(hloref_tensor_data(result), (void *)expected, sizeof expected) == 0);
    hloref_tensor_free(result);
    hloref_module_free(module);
    hloref_context_free(context);
}

static void expect_plain_text(void)
{
    hloref_context *context = context_with((const char *[]){NULL});
    hloref_module *module = module_from("func.func @main(%x: tensor<2xf64>) {\n"
                                        "  check.expect_eq_const %x, dense<0.75> : tensor<2xf64>\n"
                                        "  return\n}");
    const hloref_function *function = hloref_module_function(module, 0);
    hloref_tensor *tensor;
    expect_success(hloref_tensor_read_argument(function, 0, "2xf64=0.1,1.5", context, &tensor));
    ck_assert(((const double *)hloref_tensor_data(tensor))[0] == 0x1.999999999999ap-4);
    expect_failure(hloref_function_run(function, context, &tensor, 1, NULL), HLOREF_CHECK_FAILED,
                   "0.75");

    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    hloref_tensor_print(tensor, stream);
    expect_success(hloref_module_print(module, stream));
    fclose(stream);
    ck_assert_msg(strstr(text, "dense<[0.1, 1.5]>") && strstr(text, "dense<0.75>"), "%s", text);
    free(text);
    hloref_tensor_free(tensor);
    hloref_module_free(module);
    hloref_context_free(context);
}

static const int rounding_modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

START_TEST(rounding_mode_and_flags)
{
    compute_expected();
    fesetround(rounding_modes[_i]);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_OVERFLOW);
    const int flags = fetestexcept(FE_ALL_EXCEPT);
    expect_right_bits();
    expect_plain_text();
    ck_assert_int_eq(fetestexcept(FE_ALL_EXCEPT), flags);
    ck_assert_int_eq(fegetround(), rounding_modes[_i]);
    fesetenv(FE_DFL_ENV);
}

START_TEST(traps)
{
    compute_expected();
    feenableexcept(FE_UNDERFLOW | FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    const int enabled = fegetexcept();
    expect_right_bits();
    ck_assert_int_eq(fegetexcept(), enabled);
    fesetenv(FE_DFL_ENV);
}

#ifdef __x86_64__
/* As in a program that was linked with -ffast-math. */
START_TEST(flush_to_zero)
{
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    compute_expected();
    const unsigned control = _mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS;
    _mm_setcsr(control);
    expect_right_bits();
    ck_assert_uint_eq(_mm_getcsr(), control);
    fesetenv(FE_DFL_ENV);
}
#endif

/* The Makefile builds this locale from comma.locale, since few machines have one installed. */
START_TEST(decimal_comma)
{
    compute_expected();
    setenv("LOCPATH", "tests/api/locales", 1);
    ck_assert(setlocale(LC_NUMERIC, "comma"));
    expect_right_bits();
    expect_plain_text();
    char text[8];
    snprintf(text, sizeof text, "%.1f", 1.5);
    ck_assert_str_eq(text, "1,5");
    setlocale(LC_NUMERIC, "C");
}

/* Each callback counts its calls, and leaves a rounding mode in which 1 / 3 has other bits. */
static void act_as_the_host(int *calls)
{
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert_int_eq(fegetround(), *calls ? FE_DOWNWARD : FE_UPWARD);
    fesetround(FE_DOWNWARD);
    ++*calls;
}

static void hear(void *calls, const char *op, int line, const char *label,
                 const hloref_tensor *tensor)
{
    (void)op, (void)line, (void)label, (void)tensor;
    act_as_the_host(calls);
}

static bool interrupt(void *calls)
{
    act_as_the_host(calls);
    return false;
}

static bool trace(void *calls, const hloref_site *site, int result, const hloref_tensor *tensor)
{
    (void)site, (void)result, (void)tensor;
    act_as_the_host(calls);
    return true;
}

static hloref_outcome refuse(void *calls, const hloref_request *request, hloref_reply *reply)
{
    (void)request, (void)reply;
    act_as_the_host(calls);
    return HLOREF_BACKEND_REFUSED;
}

enum { LISTENER, INTERRUPTER, TRACER, BACKEND, CALLBACK_KINDS };

START_TEST(callbacks_run_under_the_hosts_settings_and_keep_theirs_to_themselves)
{
    hloref_context *context = context_with((const char *[]){"threads", "1", NULL});
    hloref_module *module =
        module_from("func.func @main(%x: tensor<262144xf32>) -> tensor<262144xf32> {\n"
                    "  interpreter.print %x : tensor<262144xf32>\n"
                    "  %three = stablehlo.constant dense<3.0> : tensor<262144xf32>\n"
                    "  %y = stablehlo.divide %x, %three : tensor<262144xf32>\n"
                    "  return %y : tensor<262144xf32>\n}");
    const hloref_function *function = hloref_module_function(module, 0);
    hloref_tensor *one, *result = NULL;
    expect_success(hloref_tensor_read_argument(function, 0, "262144xf32=1", context, &one));
    setenv("LOCPATH", "tests/api/locales", 1);
    ck_assert(setlocale(LC_NUMERIC, "comma"));
    fesetround(FE_UPWARD);

    int calls = 0;
    hloref_diagnosis *diagnosis = NULL;
    hloref_context_listen(context, _i == LISTENER ? hear : NULL, &calls);
    hloref_context_interrupt_by(context, _i == INTERRUPTER ? interrupt : NULL, &calls);
    if (_i == BACKEND)
        expect_success(hloref_function_diverge(function, context, &one, 1, (hloref_op_bounds){0},
                                               refuse, &calls, &diagnosis));
    else
        expect_success(hloref_function_trace(function, context, &one, 1, NULL,
                                             _i == TRACER ? trace : NULL, &calls, &result));
    ck_assert_int_gt(calls, 0);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    fesetenv(FE_DFL_ENV);
    setlocale(LC_NUMERIC, "C");

    const size_t findings = diagnosis ? hloref_diagnosis_finding_count(diagnosis) : 0;
    const hloref_tensor *third =
        diagnosis ? hloref_diagnosis_finding(diagnosis, findings - 1)->expected[0] : result;
    ck_assert(*(const float *)hloref_tensor_data(third) == 0x1.555556p-2F);
    hloref_diagnosis_free(diagnosis);
    hloref_tensor_free(result);
    hloref_tensor_free(one);
    hloref_module_free(module);
    hloref_context_free(context);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rounding_mode_and_flags, 0, 3);
    tcase_add_test(tests, traps);
#ifdef __x86_64__
    tcase_add_test(tests, flush_to_zero);
#endif
    tcase_add_test(tests, decimal_comma);
    tcase_add_loop_test(tests, callbacks_run_under_the_hosts_settings_and_keep_theirs_to_themselves,
                        0, CALLBACK_KINDS);
}
