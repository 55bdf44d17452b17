/* Custom calls of the user's own, and host callbacks. */
#include <string.h>

#include "hloref/calls.h"
#include "tests/api/client.h"

static const char scaling[] =
    "func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {\n"
    "  %r = stablehlo.reverse %x, dims = [0] : tensor<3xf32>\n"
    "  %y = stablehlo.custom_call @scale(%r) {api_version = 4 : i32,\n"
    "      backend_config = {by = 2.5 : f32}} : (tensor<3xf32>) -> tensor<3xf32>\n"
    "  return %y : tensor<3xf32>\n}";
static const float input[] = {1, 2, 4}, scaled[] = {10, 5, 2.5F};

static hloref_error *scale(void *data, const hloref_call *call)
{
    ++*(int *)data;
    ck_assert_str_eq(call->result_types[0].element_type, "f32");
    ck_assert_ptr_null(hloref_option_find(&call->options, "absent"));
    const float *x = hloref_tensor_data(call->operands[0]);
    void *y;
    hloref_error *error = hloref_call_create_result(call, 0, &y);
    for (int i = 0; !error && i < call->result_types[0].shape.dims[0]; i++)
        ((float *)y)[i] = x[i] * (float)hloref_option_find(&call->options, "by")->real;
    return error;
}

static void expect_scaled(const hloref_module *module, hloref_context *context)
{
    hloref_tensor *result = NULL;
    expect_success(run_on_vector(module, context, "f32", 3, input, &result));
    for (int i = 0; i < 3; i++)
        ck_assert_float_eq(((const float *)hloref_tensor_data(result))[i], scaled[i]);
    hloref_tensor_free(result);
}

START_TEST(a_handler_serves_its_context_and_the_heirs)
{
    hloref_module *module = module_from(scaling);
    const hloref_function *function = hloref_module_function(module, 0);
    hloref_context *context = context_with((const char *[]){NULL});
    hloref_context *wide = context_with((const char *[]){"precision", "f64", NULL});
    int calls = 0;
    expect_failure(hloref_function_prepare(function, context), HLOREF_UNSUPPORTED, "@scale");
    expect_success(hloref_context_register_call(context, "scale", scale, &calls));
    expect_scaled(module, context);
    expect_failure(hloref_function_prepare(function, wide), HLOREF_UNSUPPORTED, "@scale");
    hloref_context_inherit_calls(wide, context);
    expect_scaled(module, wide);
    ck_assert_int_eq(calls, 2);

    expect_success(hloref_context_register_call(context, "scale", NULL, NULL));
    expect_failure(hloref_function_prepare(function, context), HLOREF_UNSUPPORTED, "@scale");
    expect_failure(hloref_context_register_call(context, "Sharding", scale, NULL), HLOREF_INVALID,
                   "takes no handler");
    hloref_context_free(wide);
    hloref_context_free(context);
    hloref_module_free(module);
}

static hloref_error *misbehave(void *data, const hloref_call *call)
{
    if (strcmp(data, "gave no result 0") == 0)
        return NULL;
    if (strcmp(data, "no result 1") == 0)
        return hloref_call_set_result(call, 1, call->operands[0]);
    expect_success(hloref_call_set_result(call, 0, call->operands[0]));
    return hloref_error_create(HLOREF_OK, "100% wrong");
}

START_TEST(a_handler_that_fails_ends_the_run)
{
    static const char *const messages[] = {"gave no result 0", "no result 1", "@scale: 100% wrong"};
    hloref_module *module = module_from(scaling);
    hloref_context *context = context_with((const char *[]){NULL});
    for (int i = 0; i < 3; i++) {
        hloref_tensor *result;
        expect_success(
            hloref_context_register_call(context, "scale", misbehave, (void *)messages[i]));
        expect_failure(run_on_vector(module, context, "f32", 3, input, &result), HLOREF_INVALID,
                       messages[i]);
    }
    hloref_context_free(context);
    hloref_module_free(module);
}

static void count_note(void *data, int line, const char *note)
{
    ck_assert_int_eq(line, 2);
    ck_assert_ptr_nonnull(strstr(note, "skipped"));
    ++*(int *)data;
}

START_TEST(a_skipped_callback_gets_one_note)
{
    hloref_module *module = module_from(
        "func.func private @print(%x: tensor<3xf32>) {\n"
        "  stablehlo.custom_call @xla_ffi_python_cpu_callback(%x) : (tensor<3xf32>) -> ()\n"
        "  return\n}\n"
        "func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {\n"
        "  call @print(%x) : (tensor<3xf32>) -> ()\n"
        "  call @print(%x) : (tensor<3xf32>) -> ()\n"
        "  return %x : tensor<3xf32>\n}");
    hloref_context *context = context_with((const char *[]){NULL});
    int notes = 0;
    hloref_context_take_notes(context, count_note, &notes);
    hloref_tensor *result;
    expect_success(run_on_vector(module, context, "f32", 3, input, &result));
    ck_assert_int_eq(notes, 1);
    hloref_tensor_free(result);
    hloref_context_free(context);
    hloref_module_free(module);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_handler_serves_its_context_and_the_heirs);
    tcase_add_test(tests, a_handler_that_fails_ends_the_run);
    tcase_add_test(tests, a_skipped_callback_gets_one_note);
}
