#include "tests/runtime/running.h"

#include <check.h>
#include <string.h>

void must(hloref_error *error)
{
    if (error)
        ck_abort_msg("%.1500s", error->diagnostic ? error->diagnostic : error->message);
}

hloref_context *context_with(const char *option, ...)
{
    hloref_context *context;
    must(hloref_context_create(&context));
    va_list rest;
    va_start(rest, option);
    for (; option; option = va_arg(rest, const char *))
        must(hloref_context_set(context, option, va_arg(rest, const char *)));
    va_end(rest);
    return context;
}

hloref_generator *generator_with(const char *name, ...)
{
    hloref_setting settings[16];
    size_t count = 0;
    va_list rest;
    va_start(rest, name);
    for (; name; name = va_arg(rest, const char *))
        settings[count++] = (hloref_setting){name, va_arg(rest, const char *)};
    va_end(rest);
    hloref_generator *generator;
    must(hloref_generator_create(settings, count, &generator));
    return generator;
}

void run_text(const char *text, hloref_context *context, hlo_value *const inputs[],
              size_t input_count, hlo_value *out_results[])
{
    hloref_module *module;
    const hloref_function *function;
    must(hloref_module_parse(text, strlen(text), "test", 1, &module));
    must(hloref_module_find_function(module, NULL, &function));
    must(hloref_function_run(function, context, inputs, input_count, out_results));
    hloref_module_free(module);
}

void must_be_identical(const hlo_value *actual, const hlo_value *expected, const char *about)
{
    ck_assert_msg(
        actual->element == expected->element && actual->rank == expected->rank &&
            memcmp(actual->dims, expected->dims, (size_t)actual->rank * sizeof(int64_t)) == 0,
        "the types differ: %.3000s", about);
    ck_assert_msg(memcmp(actual->data, expected->data, hlo_tensor_bytes(actual)) == 0,
                  "the bits differ: %.3000s", about);
}
