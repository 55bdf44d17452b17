/* Checks the .mlir tests as a whole: each invalid program is refused as it says, and each row of
 * the op table is used by some self-checking program. */
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "ops/registry.h"
#include "runtime/handles.h"
#include "tests/runtime/parts.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"

static hloref_error *load_and_run(const char *path, const char *part, int first_line)
{
    hloref_module *module;
    HLO_TRY(hloref_module_parse(part, strlen(part), path, first_line, &module));
    hloref_context *context = context_with("max-steps", "10000000", NULL);
    const hloref_function *function;
    hloref_error *error = hloref_module_find_function(module, NULL, &function);
    if (!error) {
        const size_t count = hloref_function_result_count(function);
        hlo_value **results = calloc(count + 1, sizeof *results);
        error = hloref_function_run(function, context, NULL, 0, results);
        hlo_values_release(results, (int)count);
        free(results);
    }
    hloref_context_free(context);
    hloref_module_free(module);
    return error;
}

static bool matches(const char *pattern_line, const char *text)
{
    char *pattern = strndup(pattern_line, strcspn(pattern_line, "\n"));
    regex_t regex;
    ck_assert_int_eq(regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB), 0);
    const bool found = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    free(pattern);
    return found;
}

static int wrong_refusals;

static void expect_refusal(const char *path, const char *part, int first_line)
{
    const char *pattern = strstr(part, "// expect: "), *place = strstr(part, "// <- here");
    const char *status = strstr(part, "// status: ");
    ck_assert_msg(pattern && place, "%s:%d: no expectation", path, first_line);
    hloref_error *error = load_and_run(path, part, first_line);
    if (!error || !matches(pattern + strlen("// expect: "), error->message) ||
        error->line != first_line + count_lines(part, place) ||
        (int)error->status != (status ? status[strlen("// status: ")] - '0' : HLOREF_INVALID)) {
        fprintf(stderr, "%s:%d: got status %d at line %d: %s\n", path,
                first_line + count_lines(part, place), hloref_error_status(error),
                error ? error->line : 0, error ? error->message : "no error");
        wrong_refusals++;
    }
    hloref_error_free(error);
}

START_TEST(invalid_programs_are_refused)
{
    visit_parts("tests/invalid/*/*.mlir", expect_refusal);
    ck_assert_int_eq(wrong_refusals, 0);
}
END_TEST

static struct {
    const hlo_op_def *def;
    bool broadcasts;
} used[4096];
static int used_count;

/* Targets with one signature differ only in their names. */
static bool is_used(const hlo_op_def *def, bool broadcasts)
{
    for (int i = 0; i < used_count; i++)
        if ((used[i].def == def || (def->signature && used[i].def->signature == def->signature)) &&
            used[i].broadcasts == broadcasts)
            return true;
    return false;
}

static hloref_error *note_op(hlo_op *op, void *data)
{
    (void)data;
    const hlo_op_def *defs[] = {op->def, op->target};
    for (int i = 0; i < 2; i++) {
        if (defs[i] && !is_used(defs[i], op->broadcasts)) {
            used[used_count].def = defs[i];
            used[used_count++].broadcasts = op->broadcasts;
        }
    }
    return NULL;
}

static void note_ops(const char *path, const char *part, int first_line)
{
    hloref_module *module;
    must(hloref_module_parse(part, strlen(part), path, first_line, &module));
    for (int i = 0; i < module->ir->function_count; i++)
        must(hlo_walk(&module->ir->functions[i]->body, note_op, NULL));
    must(hlo_walk(&module->ir->globals.body, note_op, NULL));
    hloref_module_free(module);
}

START_TEST(every_runnable_op_has_a_program)
{
    visit_parts("tests/programs/*/*.mlir", note_ops);
    int missing = 0;
    for (hlo_op_table family = hlo_ops; *family; family++) {
        for (const hlo_op_def *def = *family; def->name; def++) {
            if (!def->eval && !def->tile && !(def->traits & HLO_TERMINATOR))
                continue;
            if (!is_used(def, false))
                missing += fprintf(stderr, "no program uses %s\n", def->name) > 0;
            if (def->broadcast_name && !is_used(def, true))
                missing += fprintf(stderr, "no program uses %s\n", def->broadcast_name) > 0;
        }
    }
    ck_assert_int_eq(missing, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, invalid_programs_are_refused);
    tcase_add_test(tests, every_runnable_op_has_a_program);
}
