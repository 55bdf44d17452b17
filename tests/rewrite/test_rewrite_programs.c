/* Inference and rewrites on the programs in the tree, and the broadcast rule of the API. */
#include <stdlib.h>
#include <string.h>

#include "tests/rewrite/rewriting.h"
#include "tests/runtime/parts.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"

/* Each "// infers: TYPE" is about the op on the line above. */
static void check_inferred_types(const char *path, const char *part, int first_line)
{
    static const char mark[] = "// infers: ";
    hloref_module *module = parse_text(part);
    char *inferred = inferred_text(module, NULL);
    ck_assert_ptr_nonnull(strstr(part, mark));
    for (const char *at = part; (at = strstr(at, mark));) {
        at += strlen(mark);
        const int line = count_lines(part, at);
        char wanted[200];
        snprintf(wanted, sizeof wanted, "%d\t%.*s\n", line, (int)strcspn(at, "\n"), at);
        const char *found = strstr(inferred, wanted);
        ck_assert_msg(found && (found == inferred || found[-1] == '\n'), "%s:%d: not among %.2000s",
                      path, first_line - 1 + line, inferred);
    }
    free(inferred);
    hloref_module_free(module);
}

START_TEST(comments_give_the_inferred_types)
{
    visit_parts("tests/rewrite/infer/*.mlir", check_inferred_types);
}
END_TEST

static void run_checks(const hloref_module *module, hloref_context *context, const char *path)
{
    const hloref_function *entry = NULL;
    hloref_error_free(hloref_module_find_function(module, "main", &entry));
    for (size_t i = 0; i < hloref_module_function_count(module); i++) {
        const hloref_function *function = hloref_module_function(module, i);
        if (entry
                ? function != entry
                : !hloref_function_is_public(function) || hloref_function_argument_count(function))
            continue;
        const size_t count = hloref_function_result_count(function);
        hlo_value **results = calloc(count + 1, sizeof *results);
        const hloref_error *error = hloref_function_run(function, context, NULL, 0, results);
        ck_assert_msg(!error, "%s: %.1500s", path, error->message);
        hlo_values_release(results, (int)count);
        free(results);
    }
}

static void check_after_rewrites(const char *path, const char *part, int first_line)
{
    static const unsigned choices[] = {0, HLOREF_LOWER_SHAPES, HLOREF_EXPAND_BROADCASTS,
                                       HLOREF_FOLD, HLOREF_REFINE | HLOREF_FOLD};
    hloref_module *module;
    must(hloref_module_parse(part, strlen(part), path, first_line, &module));
    must_print_stably(module);
    hloref_context *context = context_with("threads", "1", NULL);
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        hloref_module *rewritten = NULL;
        hloref_error *error = hloref_module_rewrite(module, NULL, choices[i], &rewritten);
        if (error)
            ck_assert_msg(strstr(error->message, "broadcast needs the rank"), "%s: %.1500s", path,
                          error->diagnostic);
        else
            run_checks(rewritten, context, path);
        hloref_error_free(error);
        hloref_module_free(rewritten);
    }
    hloref_context_free(context);
    hloref_module_free(module);
}

START_TEST(rewritten_programs_pass_their_checks)
{
    visit_parts("tests/programs/*/*.mlir", check_after_rewrites);
}
END_TEST

static bool has_text(const char *text, const char *wanted_line)
{
    char *wanted = strndup(wanted_line, strcspn(wanted_line, "\n"));
    const bool found = strstr(text, wanted);
    free(wanted);
    return found;
}

/* "// gives: TEXT" and "// drops: TEXT" are about the output of the rewrite that the file names. */
static void check_output(const char *path, const char *part, int first_line)
{
    static const char *const marks[] = {"// drops: ", "// gives: "};
    const unsigned rewrite = strstr(path, "/fold.mlir")     ? HLOREF_FOLD
                             : strstr(path, "/refine.mlir") ? HLOREF_REFINE
                                                            : HLOREF_LOWER_SHAPES;
    hloref_module *module = parse_text(part), *rewritten;
    must(hloref_module_rewrite(module, NULL, rewrite, &rewritten));
    char *text = printed_text(rewritten);
    ck_assert_ptr_nonnull(strstr(part, marks[1]));
    for (int is_wanted = 0; is_wanted < 2; is_wanted++)
        for (const char *at = part; (at = strstr(at, marks[is_wanted])); at++)
            ck_assert_msg(has_text(text, at + strlen(marks[is_wanted])) == is_wanted,
                          "%s:%d: got %.2000s", path, first_line + count_lines(part, at), text);
    free(text);
    hloref_module_free(rewritten);
    hloref_module_free(module);
}

START_TEST(rewrites_do_their_jobs)
{
    visit_parts("tests/rewrite/outputs/*.mlir", check_output);
}
END_TEST

/* Each body makes %r from a matrix %x. */
static const struct {
    const char *body, *argument, *result;
    int64_t sizes[2], expected[3];
} reified[] = {
    {"%lu, %r, %info = stablehlo.custom_call @lapack_sgetrf_ffi(%x) : (!x) -> (!x, !r, "
     "tensor<i32>)",
     "?x2000000xf32",
     "?xi32",
     {3000000, 2000000},
     {2000000}},
    {"%r = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0] : (!x, !x) -> !r",
     "?x?xf32",
     "?x?xf32",
     {3, 5},
     {5, 5}},
    {"%r = stablehlo.broadcast %x, sizes = [7] : (!x) -> !r",
     "?x?xf32",
     "7x?x?xf32",
     {3, 5},
     {7, 3, 5}},
    {"%r, %i = chlo.top_k(%x, k = 5000000) : !x -> (!r, tensor<?x5000000xi32>)",
     "?x?xf32",
     "?x5000000xf32",
     {3, 6000000},
     {3, 5000000}},
    {"%r = tensor.collapse_shape %x [[0, 1]] : !x into !r", "?x?xf32", "?xf32", {3, 5}, {15}},
    {"%s = stablehlo.constant dense<[-1, 2]> : tensor<2xi32>\n"
     "%r = \"chlo.dynamic_reshape\"(%x, %s) : (!x, tensor<2xi32>) -> !r",
     "?x?xf32",
     "?x?xf32",
     {3, 4},
     {6, 2}},
};

START_TEST(reified_shapes_are_derived)
{
    char text[600];
    snprintf(
        text, sizeof text,
        "!x = tensor<%s>\n!r = tensor<%s>\nfunc.func @main(%%x: !x) -> !r {\n%s\nreturn %%r : !r }",
        reified[_i].argument, reified[_i].result, reified[_i].body);
    hloref_module *module = parse_text(text), *rewritten;
    must(hloref_module_rewrite(module, NULL, HLOREF_REIFY_SHAPES, &rewritten));
    const hloref_function *function;
    must(hloref_module_find_function(rewritten, "main_shapes", &function));
    int64_t sizes[] = {reified[_i].sizes[0], reified[_i].sizes[1]};
    hlo_value *input, *shape;
    must(hloref_tensor_wrap("index", 1, (int64_t[]){2}, NULL, sizes, &input));
    hloref_context *context = context_with("threads", "1", NULL);
    must(hloref_function_run(function, context, &input, 1, &shape));
    for (int d = 0; d < 3; d++)
        ck_assert_int_eq(d < shape->count ? ((int64_t *)shape->data)[d] : 0,
                         reified[_i].expected[d]);
    hlo_value_release(shape);
    hlo_value_release(input);
    hloref_context_free(context);
    hloref_module_free(rewritten);
    hloref_module_free(module);
}
END_TEST

enum { UNKNOWN = HLOREF_UNKNOWN };

static const struct {
    size_t count;
    hloref_shape shapes[3], result;
    hloref_status status;
} broadcasts[] = {
    {0, .result = {0}},
    {3, {{3, {7, 1, 1}}, {2, {4, 1}}, {1, {0}}}, .result = {3, {7, 4, 0}}},
    {2, {{2, {2, UNKNOWN}}, {1, {1}}}, .result = {2, {2, UNKNOWN}}},
    {2, {{2, {UNKNOWN, 0}}, {2, {5, UNKNOWN}}}, .result = {2, {5, 0}}},
    {2, {{.rank = UNKNOWN}, {1, {3}}}, .result = {.rank = UNKNOWN}},
    {3, {{1, {2}}, {.rank = UNKNOWN}, {1, {3}}}, .status = HLOREF_INVALID},
    {2, {{1, {0}}, {1, {3}}}, .status = HLOREF_INVALID},
    {1, {{1, {-2}}}, .status = HLOREF_INVALID},
    {1, {{.rank = -2}}, .status = HLOREF_INVALID},
    {1, {{.rank = HLOREF_MAX_RANK + 1}}, .status = HLOREF_LIMIT},
};

START_TEST(shapes_broadcast)
{
    hloref_shape result = {0};
    hloref_error *error =
        hloref_broadcast_shapes(broadcasts[_i].shapes, broadcasts[_i].count, &result);
    ck_assert_int_eq(hloref_error_status(error), broadcasts[_i].status);
    ck_assert_int_eq(result.rank, broadcasts[_i].result.rank);
    ck_assert_mem_eq(result.dims, broadcasts[_i].result.dims, sizeof result.dims);
    hloref_error_free(error);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, comments_give_the_inferred_types);
    tcase_add_test(tests, rewritten_programs_pass_their_checks);
    tcase_add_test(tests, rewrites_do_their_jobs);
    tcase_add_loop_test(tests, reified_shapes_are_derived, 0, sizeof reified / sizeof *reified);
    tcase_add_loop_test(tests, shapes_broadcast, 0, sizeof broadcasts / sizeof *broadcasts);
}
