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

/* Each holds its predecessor, whose number is %, twice. */
static const char *const doublings[] = {
    "[#a%, #a%]",
    "{x = #a%, y = #a%}",
    "#other.pair<#a%, \"#a0\", #a%>",
    "#stablehlo.pair<x = [#a%], y = #a%>",
};

START_TEST(shared_attributes_are_cloned_and_printed_once)
{
    enum { LEVELS = 60 };
    char *text;
    FILE *stream = open_memstream(&text, &(size_t){0});
    fputs("#a0 = [@f]\n", stream);
    for (int i = 1; i <= LEVELS; i++) {
        fprintf(stream, "#a%d = ", i);
        for (const char *c = doublings[_i]; *c; c++)
            fprintf(stream, *c == '%' ? "%d" : "%c", *c == '%' ? i - 1 : *c);
        fputc('\n', stream);
    }
    fprintf(stream, "func.func @f() {\n  return {x.y = #a%d}\n}\n", LEVELS);
    fclose(stream);
    hloref_module *module = parse(text), *rewritten;
    must(hloref_module_rewrite(module, NULL, HLOREF_REFINE, &rewritten));
    char *printed = written(hloref_module_print, rewritten);
    ck_assert_uint_lt(strlen(printed), 20 * strlen(text));
    hloref_module_free(parse(printed));
    for (hloref_module **each = (hloref_module *[]){rewritten, module, NULL}; *each; each++) {
        const hlo_function *function = (*each)->ir->functions[0];
        const hlo_attr *attr = hlo_get(function->body.blocks[0]->last->attrs, "x.y");
        int depth = 0;
        for (; attr->fields.count; depth++)
            attr = attr->fields.items[attr->fields.count - 1].value;
        ck_assert_int_eq(depth, LEVELS + 1);
        ck_assert_ptr_eq(attr->function, function);
        hloref_module_free(*each);
    }
    free(printed);
    free(text);
}
END_TEST

/* As it may be written, and as it is printed. */
static const char *const attributes[][2] = {
    {"#xla_hlo<\"precision HIGH\">", "#mhlo<precision HIGH>"},
    {"#stablehlo.rng_algorithm< PHILOX >", "#stablehlo.rng_algorithm<PHILOX>"},
    {"#mhlo.result_alias<result_index=[0,1],\n must_alias>",
     "#mhlo.result_alias<result_index = [0, 1], must_alias>"},
    {"#stablehlo.bounds<?,3>", "#stablehlo.type_extensions<bounds = [?, 3]>"},
    {"#other.a<#two, !half, \"#two\">", "#other.a<[2 : i32], f16, \"#two\">"},
    {"!other.a<#two, !half, \"#two\">", "!other.a<[2 : i32], f16, \"#two\">"},
    {"array<i32:1,0x10>", "array<i32: 1, 16>"},
    {"@a :: @\"b\"", "@a::@b"},
    {"!quant.uniform<ui8<0:255>:f32,5.0e-1:0>", "!quant.uniform<u8:f32, 0.5>"},
    {"!quant.uniform<si4<-7:7>:bf16:1,{0x3FD0000000000000:-1, 3.0}>",
     "!quant.uniform<i4<-7:7>:bf16:1, {0.25:-1,3.0}>"},
};

START_TEST(attributes_and_types_print_from_what_they_hold)
{
    char *text = format("#two = [2 : i32]\n!half = f16\nmodule attributes {x.y = %s} {\n}\n",
                        attributes[_i][0]);
    char *expected = format("module attributes {x.y = %s} {\n}\n", attributes[_i][1]);
    hloref_module *module = parse(text);
    char *printed = written(hloref_module_print, module);
    ck_assert_str_eq(printed, expected);
    hloref_module_free(module);
    free(printed);
    free(expected);
    free(text);
}
END_TEST

START_TEST(a_value_may_be_used_in_an_earlier_block)
{
    hloref_module *rewritten, *module = parse("func.func @main() -> i32 {\n"
                                              "  cf.br ^define\n"
                                              "^use:\n"
                                              "  %sum = arith.addi %x, %y : i32\n"
                                              "  return %sum : i32\n"
                                              "^define:\n"
                                              "  %x = arith.constant 3 : i32\n"
                                              "  cf.br ^pass(%x : i32)\n"
                                              "^pass(%y: i32):\n"
                                              "  cf.br ^use\n"
                                              "}\n");
    must(hloref_module_rewrite(module, NULL, 0, &rewritten));
    char *printed = written(hloref_module_print, rewritten);
    hloref_context *context = context_with("threads", "1", NULL);
    hlo_value *result;
    run_text(printed, context, NULL, 0, &result);
    ck_assert_int_eq(*(const int32_t *)result->data, 6);
    hlo_value_release(result);
    hloref_context_free(context);
    hloref_module_free(rewritten);
    hloref_module_free(module);
    free(printed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shared_attributes_are_cloned_and_printed_once, 0,
                        sizeof doublings / sizeof *doublings);
    tcase_add_loop_test(tests, attributes_and_types_print_from_what_they_hold, 0,
                        sizeof attributes / sizeof *attributes);
    tcase_add_test(tests, a_value_may_be_used_in_an_earlier_block);
    tcase_add_loop_test(tests, weights_are_kept_once_and_the_text_comes_back, 0,
                        sizeof spellings / sizeof *spellings);
    tcase_add_test(tests, long_digits_elsewhere_stay_whole);
    tcase_add_test(tests, a_column_counts_the_digits_that_are_left_out);
    tcase_add_loop_test(tests, ops_functions_and_arguments_have_locations, 0,
                        sizeof locations / sizeof *locations);
}
