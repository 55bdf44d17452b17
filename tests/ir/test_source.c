/* What a module keeps of its text: locations, and a source without the digits of its weights. */
#include <stdlib.h>
#include <string.h>

#include "runtime/handles.h"
#include "runtime/label.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"

enum { WEIGHTS = 5000 };

static HLO_PRINTF(1, 2) char *format(const char *pattern, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, pattern);
    ck_assert_int_ge(vasprintf(&text, pattern, arguments), 0);
    va_end(arguments);
    return text;
}

static hloref_module *parse(const char *text)
{
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), "p.mlir", 1, &module));
    return module;
}

static char *written(hloref_error *(*print)(const hloref_module *, FILE *),
                     const hloref_module *module)
{
    char *text;
    FILE *stream = open_memstream(&text, &(size_t){0});
    must(print(module, stream));
    fclose(stream);
    return text;
}

/* Weight i is i, as a little-endian ui16. */
static char *digits(const char *low_byte, const char *high_byte)
{
    char *text = malloc(4 * WEIGHTS + 1), *end = text;
    for (int i = 0; i < WEIGHTS; i++) {
        end += sprintf(end, *low_byte == 'x' ? "%02x" : "%02X", i & 255);
        end += sprintf(end, *high_byte == 'x' ? "%02x" : "%02X", i >> 8);
    }
    return text;
}

static const struct {
    const char *low_byte, *high_byte;
    bool is_resource, is_left_out;
} spellings[] = {
    {"X", "X", false, true},
    {"x", "x", false, true},
    {"X", "X", true, true},
    {"x", "X", false, false},
};

START_TEST(weights_are_kept_once_and_the_text_comes_back)
{
    char *run = digits(spellings[_i].low_byte, spellings[_i].high_byte);
    char *literal =
        spellings[_i].is_resource ? format("dense_resource<w>") : format("dense<\"0x%s\">", run);
    char *text = format("func.func @main() -> tensor<5000xui16> {\n"
                        "  %%0 = stablehlo.constant %s : tensor<5000xui16>\n"
                        "  return %%0 : tensor<5000xui16>\n"
                        "}\n"
                        "{-# dialect_resources: {builtin: {w: \"0x02000000%s\"}} #-}\n",
                        literal, spellings[_i].is_resource ? run : "");
    hloref_module *module = parse(text), *rewritten;
    ck_assert_int_eq(module->ir->source.size < WEIGHTS, spellings[_i].is_left_out);
    const hlo_value *weights =
        hlo_ssa_constant(module->ir->functions[0]->body.blocks[0]->last->operands.items[0]);
    for (int i = 0; i < WEIGHTS; i++)
        ck_assert_int_eq(((const uint16_t *)weights->data)[i], i);
    if (spellings[_i].is_left_out)
        ck_assert_uint_lt(module->ir->source.gaps[0].bytes - weights->data, 2 * WEIGHTS);
    char *back = written(hloref_module_print_source, module);
    ck_assert(strcmp(back, text) == 0);

    must(hloref_module_rewrite(module, NULL, 0, &rewritten));
    char *printed = written(hloref_module_print, module);
    hloref_module_free(module);
    ck_assert_uint_lt(rewritten->ir->source.size, WEIGHTS);
    char *source = written(hloref_module_print_source, rewritten);
    ck_assert(strcmp(source, printed) == 0);
    ck_assert_int_eq(rewritten->ir->functions[0]->body.blocks[0]->last->place.line, 4);
    hloref_module_free(rewritten);
    for (char **owned = (char *[]){run, literal, text, back, printed, source, NULL}; *owned;
         owned++)
        free(*owned);
}
END_TEST

START_TEST(long_digits_elsewhere_stay_whole)
{
    char *run = digits("X", "X");
    char *text = format("module attributes {a.string = \"0x%s\", a.other = #a.b<\"0x%s\">, "
                        "a.type = !a.c<\"0x%s\">} {\n}\n",
                        run, run, run);
    hloref_module *module = parse(text);
    char *printed = written(hloref_module_print, module);
    ck_assert(strcmp(printed, text) == 0);
    hloref_module_free(module);
    free(printed);
    free(text);
    free(run);
}
END_TEST

START_TEST(a_column_counts_the_digits_that_are_left_out)
{
    char *run = digits("X", "X");
    char *text = format("func.func @main() {\n"
                        "%%0 = stablehlo.constant dense<\"0x%s\"> : tensor<5000xui16> return %%1 }",
                        run);
    hloref_error *error =
        hloref_module_parse(text, strlen(text), "p.mlir", 1, &(hloref_module *){NULL});
    const char *place = strstr(text, "%1");
    char *position = format("p.mlir:2:%td: ", place - strchr(text, '\n'));
    ck_assert_ptr_nonnull(strstr(hloref_error_diagnostic(error), position));
    ck_assert_ptr_nonnull(strstr(hloref_error_diagnostic(error), place - 80));
    hloref_error_free(error);
    free(position);
    free(text);
    free(run);
}
END_TEST

static const char *const locations[][2] = {
    {"unknown", ""},
    {"\"f.py\":3", "f.py:3"},
    {"\"f.py\":3:4 to 5:6", "f.py:3:4"},
    {"\"p[\\22w\\22]\"", "p[\"w\"]"},
    {"\"a\\\\b\"(\"mod\\C3\\A8le.py\":1:2)", "a\\b at mod\xC3\xA8le.py:1:2"},
    {"\"\\1B \\E8 \\C2\\9B\"", "\\1B \\E8 \\C2\\9B"},
    {"callsite(#later at callsite(\"g.py\":1:1 at \"h\"))", "inner at f.py:7:8"},
    {"fused<\"CSE\">[unknown, #alias]", "inner at f.py:7:8"},
    {"#some.dialect<1>", ""},
};

static void expect_label(const hlo_location *location, const char *expected)
{
    hlo_label label = {0};
    hlo_label_location(&label, location);
    ck_assert_str_eq(label.text, expected);
}

START_TEST(ops_functions_and_arguments_have_locations)
{
    const char *location = locations[_i][0];
    char *text = format("#alias = loc(#later)\n"
                        "func.func @main(%%x: tensor<f32> {a.b} loc(%s)) {\n"
                        "  return loc(%s)\n"
                        "} loc(%s)\n"
                        "#later = loc(\"inner\"(\"f.py\":7:8))\n",
                        location, location, location);
    hloref_module *module = parse(text);
    const hlo_function *main = module->ir->functions[0];
    expect_label(main->place.location, locations[_i][1]);
    expect_label(main->body.blocks[0]->arguments.items[0]->location, locations[_i][1]);
    expect_label(main->body.blocks[0]->first->place.location, locations[_i][1]);
    hloref_module_free(module);
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, weights_are_kept_once_and_the_text_comes_back, 0,
                        sizeof spellings / sizeof *spellings);
    tcase_add_test(tests, long_digits_elsewhere_stay_whole);
    tcase_add_test(tests, a_column_counts_the_digits_that_are_left_out);
    tcase_add_loop_test(tests, ops_functions_and_arguments_have_locations, 0,
                        sizeof locations / sizeof *locations);
}
