/* On random dynamic programs: inference is sound, printing is stable, and rewrites keep results. */
#include <stdlib.h>
#include <string.h>

#include "formats/mlir_text/parse.h"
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
    hlo_value *const *inputs;
    int input_count;
    hlo_value *results[MOST_TENSORS];
    hloref_entry entry; /* has input types, or not */
    char about[64];
} trial;

static void run(const trial *t, const hloref_module *module, const char *name,
                hlo_value *const inputs[], hlo_value *out_results[])
{
    const hloref_function *function;
    must(hloref_module_find_function(module, name, &function));
    must(hloref_function_run(function, t->context, inputs, (size_t)t->input_count, out_results));
}

static bool knows_ranks(const trial *t)
{
    return !t->program.hides_ranks || (t->entry.input_type_count && !t->program.has_control_flow);
}

/* There is a line for each result of an op. */
static const char *inferred_type(const char *text, const hlo_ssa *result)
{
    const hlo_op *op = result->op;
    while (strtol(text, NULL, 10) != op->place.line)
        text = strchr(text, '\n') + 1;
    for (int i = 0; op->results.items[i] != result; i++)
        text = strchr(text, '\n') + 1;
    return strchr(text, '\t') + 1;
}

static void check_inference(const trial *t)
{
    char *text = inferred_text(t->module, &t->entry);
    for (int i = 0; i < t->program.result_count; i++) {
        const hlo_ssa *result =
            hlo_region_exit(&t->module->ir->functions[0]->body)->operands.items[i];
        const char *line = inferred_type(text, result);
        char *spelling = strndup(line, strcspn(line, "\n"));
        const hlo_type *type;
        must(hlo_parse_type_text(&t->module->ir->arena, spelling, &type));
        ck_assert_msg(hlo_type_admits(type, t->results[i]), "%s: line %d is not %s", t->about,
                      result->op->place.line, spelling);
        ck_assert_msg(hlo_type_is_static(type) || !t->entry.input_type_count ||
                          t->program.has_varying_shapes,
                      "%s: line %d is only %s", t->about, result->op->place.line, spelling);
        free(spelling);
    }
    free(text);
}

static void check_reified_shapes(const trial *t, const hloref_module *module)
{
    hlo_value *inputs[MOST_TENSORS], *shapes[MOST_TENSORS];
    for (int i = 0; i < t->input_count; i++)
        must(hloref_tensor_wrap("index", 1, (int64_t[]){t->inputs[i]->rank}, NULL,
                                t->inputs[i]->dims, &inputs[i]));
    run(t, module, "main_shapes", inputs, shapes);
    for (int i = 0; i < t->program.result_count; i++)
        ck_assert_msg(
            shapes[i]->count == t->results[i]->rank &&
                !memcmp(shapes[i]->data, t->results[i]->dims, hlo_tensor_bytes(shapes[i])),
            "%s: wrong shape for result %d", t->about, i);
    hlo_values_release(shapes, t->program.result_count);
    hlo_values_release(inputs, t->input_count);
}

static void check_rewrite(const trial *t, unsigned rewrites)
{
    const bool may_refuse =
        ((rewrites & (HLOREF_EXPAND_BROADCASTS | HLOREF_REIFY_SHAPES)) && !knows_ranks(t)) ||
        ((rewrites & HLOREF_REIFY_SHAPES) &&
         (t->program.has_varying_shapes || t->program.has_control_flow));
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

static void try_program(trial *t, const hloref_sample *sample, uint64_t seed)
{
    const hloref_function *original = hloref_sample_function(sample);
    make_dynamic_program(sample, &seed, &t->program);
    t->inputs = hloref_sample_inputs(sample);
    t->input_count = (int)hloref_function_argument_count(original);
    t->module = parse_text(t->program.text);
    run(t, t->module, "main", t->inputs, t->results);
    for (int i = 0; i < t->program.result_count; i++)
        ck_assert_msg(hlo_type_admits(&t->program.actual[i], t->results[i]),
                      "%s: result %d has the wrong shape", t->about, i);

    const char *types[MOST_TENSORS];
    for (int i = 0; i < t->input_count; i++)
        types[i] = hloref_function_argument_type(original, (size_t)i);
    t->entry = (hloref_entry){0};
    check_inference(t);
    for (unsigned rewrite = 1; rewrite <= HLOREF_LOWER_SHAPES; rewrite *= 2)
        check_rewrite(t, rewrite);
    check_rewrite(t, (unsigned)random_below(&seed, 2 * HLOREF_LOWER_SHAPES));
    t->entry = (hloref_entry){NULL, types, (size_t)t->input_count};
    check_inference(t);
    check_rewrite(t, (unsigned)random_below(&seed, 2 * HLOREF_LOWER_SHAPES));
    t->entry = (hloref_entry){0};

    hlo_values_release(t->results, t->program.result_count);
    hloref_module_free(t->module);
    free(t->program.text);
}

START_TEST(random_programs)
{
    static trial t;
    t.context = context_with("threads", "1", NULL);
    hloref_generator *generators[] = {
        generator_with(NULL, NULL),
        generator_with("op", "broadcast_add", "op", "broadcast_select", "op", "broadcast_compare",
                       "op", "constant_like", "op", "dynamic_broadcast_in_dim", NULL)};
    for (int seed = 0; seed < PROGRAMS; seed++) {
        snprintf(t.about, sizeof t.about, "program %d", seed);
        hloref_sample *sample;
        must(hloref_generator_make(generators[seed % 2], t.context, (uint64_t)seed, &sample));
        try_program(&t, sample, (uint64_t)seed);
        hloref_sample_free(sample);
    }
    hloref_generator_free(generators[0]);
    hloref_generator_free(generators[1]);
    hloref_context_free(t.context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_programs);
}
