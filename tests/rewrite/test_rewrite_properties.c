/* On random dynamic programs: inference is sound, printing is stable, and rewrites keep results. */
#include <stdlib.h>
#include <string.h>

#include "formats/mlir_text/parse.h"
#include "ir/type_text.h"
#include "runtime/handles.h"
#include "tests/rewrite/dynamic_programs.h"
#include "tests/rewrite/rewriting.h"
#include "tests/runtime/running.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { PROGRAMS = 250 };

typedef struct {
    dynamic_program program;
    hloref_context *context;
    hloref_module *module;
    hlo_value *inputs[MOST_TENSORS], *results[MOST_TENSORS];
    hlo_short_text input_types[MOST_TENSORS];
    hloref_entry entry; /* has input types, or not */
    char about[64];
} trial;

static void run(const trial *t, const hloref_module *module, const char *name,
                hlo_value *const inputs[], hlo_value *out_results[])
{
    const hloref_function *function;
    must(hloref_module_find_function(module, name, &function));
    must(hloref_function_run(function, t->context, inputs, (size_t)t->program.argument_count,
                             out_results));
}

static bool knows_ranks(const trial *t)
{
    return t->entry.input_type_count || !t->program.hides_ranks;
}

static void check_inference(const trial *t)
{
    char *text = inferred_text(t->module, &t->entry);
    for (int i = 0; i < t->program.result_count; i++) {
        char start[16];
        const int length = snprintf(start, sizeof start, "\n%d\t", t->program.results[i].line);
        const char *line = strstr(text, start) + length;
        char *spelling = strndup(line, strcspn(line, "\n"));
        const hlo_type *type;
        must(hlo_parse_type_text(&t->module->ir->arena, spelling, &type));
        ck_assert_msg(hlo_type_admits(type, t->results[i]), "%s: line %d is not %s", t->about,
                      t->program.results[i].line, spelling);
        ck_assert_msg(hlo_type_is_static(type) || !t->entry.input_type_count ||
                          t->program.has_varying_shapes,
                      "%s: line %d is only %s", t->about, t->program.results[i].line, spelling);
        free(spelling);
    }
    free(text);
}

static void check_reified_shapes(const trial *t, const hloref_module *module)
{
    hlo_value *inputs[MOST_TENSORS], *shapes[MOST_TENSORS];
    for (int i = 0; i < t->program.argument_count; i++)
        must(hloref_tensor_wrap("index", 1, (int64_t[]){t->inputs[i]->rank}, NULL,
                                t->inputs[i]->dims, &inputs[i]));
    run(t, module, "main_shapes", inputs, shapes);
    for (int i = 0; i < t->program.result_count; i++)
        ck_assert_msg(
            shapes[i]->count == t->results[i]->rank &&
                !memcmp(shapes[i]->data, t->results[i]->dims, hlo_tensor_bytes(shapes[i])),
            "%s: wrong shape for line %d", t->about, t->program.results[i].line);
    hlo_values_release(shapes, t->program.result_count);
    hlo_values_release(inputs, t->program.argument_count);
}

static void check_rewrite(const trial *t, unsigned rewrites)
{
    const bool may_refuse =
        ((rewrites & (HLOREF_EXPAND_BROADCASTS | HLOREF_REIFY_SHAPES)) && !knows_ranks(t)) ||
        ((rewrites & HLOREF_REIFY_SHAPES) && t->program.has_varying_shapes);
    hloref_module *module;
    hloref_error *error = hloref_module_rewrite(t->module, &t->entry, rewrites, &module);
    if (error && may_refuse && error->status == HLOREF_UNSUPPORTED) {
        hloref_error_free(error);
        return;
    }
    ck_assert_msg(!error, "%s, rewrites %u: %.1500s", t->about, rewrites, error->diagnostic);
    must_print_stably(module);
    hlo_value *results[MOST_TENSORS];
    run(t, module, "main", t->inputs, results);
    for (int i = 0; i < t->program.result_count; i++)
        must_be_identical(results[i], t->results[i], t->about);
    hlo_values_release(results, t->program.result_count);
    if (rewrites & HLOREF_REIFY_SHAPES)
        check_reified_shapes(t, module);
    char *text = printed_text(module);
    ck_assert(!(rewrites & HLOREF_EXPAND_BROADCASTS) || !strstr(text, "chlo.broadcast"));
    ck_assert(!(rewrites & HLOREF_LOWER_SHAPES) || !strstr(text, "shape.reduce"));
    free(text);
    hloref_module_free(module);
}

static void make_inputs(trial *t, uint64_t *seed)
{
    for (int i = 0; i < t->program.argument_count; i++) {
        const hlo_type *type = &t->program.arguments[i].actual;
        t->input_types[i] = hlo_type_text(type);
        must(hlo_tensor_create(t->context->heap, HLO_I32, type->rank, type->dims, &t->inputs[i]));
        for (int64_t k = 0; k < t->inputs[i]->count; k++)
            ((int32_t *)t->inputs[i]->data)[k] = random_below(seed, 200) - 100;
    }
}

static void try_program(trial *t, uint64_t seed)
{
    write_dynamic_program(&seed, &t->program);
    make_inputs(t, &seed);
    t->module = parse_text(t->program.text);
    run(t, t->module, "main", t->inputs, t->results);
    for (int i = 0; i < t->program.result_count; i++)
        ck_assert_msg(hlo_type_admits(&t->program.results[i].actual, t->results[i]),
                      "%s: line %d has the wrong shape", t->about, t->program.results[i].line);

    const char *types[MOST_TENSORS];
    for (int i = 0; i < t->program.argument_count; i++)
        types[i] = t->input_types[i].text;
    t->entry = (hloref_entry){0};
    check_inference(t);
    for (unsigned rewrite = 1; rewrite <= HLOREF_LOWER_SHAPES; rewrite *= 2)
        check_rewrite(t, rewrite);
    check_rewrite(t, (unsigned)random_below(&seed, 2 * HLOREF_LOWER_SHAPES));
    t->entry = (hloref_entry){NULL, types, (size_t)t->program.argument_count};
    check_inference(t);
    check_rewrite(t, (unsigned)random_below(&seed, 2 * HLOREF_LOWER_SHAPES));
    t->entry = (hloref_entry){0};

    hlo_values_release(t->results, t->program.result_count);
    hlo_values_release(t->inputs, t->program.argument_count);
    hloref_module_free(t->module);
    free(t->program.text);
}

START_TEST(random_programs)
{
    static trial t;
    t.context = context_with("threads", "1", NULL);
    for (int seed = 0; seed < PROGRAMS; seed++) {
        snprintf(t.about, sizeof t.about, "program %d", seed);
        try_program(&t, (uint64_t)seed);
    }
    hloref_context_free(t.context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_programs);
}
