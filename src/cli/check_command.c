/* hloref check */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/clock.h"
#include "cli/job.h"
#include "cli/junit.h"
#include "cli/outputs.h"
#include "cli/program_text.h"
#include "cli/progress.h"
#include "cli/search.h"
#include "hloref/golden.h"

typedef struct {
    hloref_context *context;
    unsigned long shard, shard_count, found;
    const char *path;
    double started; /* when the last outcome was known */

    cli_outcome *outcomes;
    size_t count, failures;
    hloref_check_counts elements;
    hloref_status status;
} checker;

/* Takes over `name`. */
static void record(checker *state, char *name, hloref_status status, const char *message,
                   const char *diagnostic)
{
    const char *path = cli_file_name(state->path);
    const double now = cli_seconds();
    cli_outcome outcome = {cli_format("%s", path), name, now - state->started, status, NULL, NULL};
    state->started = now;
    if (status != HLOREF_OK) {
        outcome.message = cli_format("%s", message);
        outcome.diagnostic =
            diagnostic ? cli_format("%s", diagnostic) : cli_format("%s: error: %s", path, message);
        cli_progress_clear();
        printf("FAIL %s (%s)\n", path, name);
        fflush(stdout);
        fprintf(stderr, "%s\n", outcome.diagnostic);
        state->failures++;
        state->status = cli_combine(state->status, status);
    }
    if ((state->count & (state->count + 1)) == 0)
        state->outcomes = cli_resize(state->outcomes, 2 * state->count + 1, sizeof outcome);
    state->outcomes[state->count++] = outcome;
}

/* Takes over `name` and `error`. */
static void record_result(checker *state, char *name, hloref_error *error)
{
    for (char *c = name; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    record(state, name, hloref_error_status(error), error ? hloref_error_message(error) : NULL,
           error ? hloref_error_diagnostic(error) : NULL);
    hloref_error_free(error);
}

static void check_function(checker *state, const hloref_function *function, int first_line)
{
    const size_t result_count = hloref_function_result_count(function);
    hloref_tensor **results = cli_alloc(result_count, sizeof *results);
    hloref_error *error = hloref_function_run(function, state->context, NULL, 0, results);
    cli_free_tensors(results, result_count);
    free(results);
    const char *name = hloref_function_name(function);
    record_result(state,
                  first_line > 1 ? cli_format("%s, in the part at line %d", name, first_line)
                                 : cli_format("%s", name),
                  error);
}

/* Where several modules have a main, each has its module's name in front. */
static bool is_main(const hloref_function *function)
{
    const char *name = hloref_function_name(function), *colon = strrchr(name, ':');
    return strcmp(colon ? colon + 1 : name, "main") == 0;
}

static void check_part(void *data, int first_line, const hloref_module *module, hloref_error *error)
{
    checker *state = data;
    if (error) {
        record_result(state, cli_format("the part at line %d", first_line), error);
        return;
    }
    const size_t function_count = hloref_module_function_count(module);
    size_t scope_count = 0;
    for (size_t i = 0; i < function_count; i++) {
        const size_t scope = hloref_function_scope(hloref_module_function(module, i));
        scope_count = scope < scope_count ? scope_count : scope + 1;
    }
    bool *has_main = cli_alloc(scope_count, sizeof *has_main);
    for (size_t i = 0; i < function_count; i++) {
        const hloref_function *function = hloref_module_function(module, i);
        has_main[hloref_function_scope(function)] |= is_main(function);
    }
    for (size_t i = 0; i < function_count; i++) {
        const hloref_function *function = hloref_module_function(module, i);
        if (has_main[hloref_function_scope(function)]
                ? is_main(function)
                : hloref_function_is_public(function) && !hloref_function_argument_count(function))
            check_function(state, function, first_line);
    }
    free(has_main);
}

static void check_find(void *data, const char *path, cli_find find)
{
    checker *state = data;
    cli_progress_update(state->found);
    if (++state->found % state->shard_count != state->shard % state->shard_count)
        return;
    state->path = path;
    if (find == CLI_CASE) {
        record_result(state, cli_format("case"),
                      hloref_case_check_counting(path, state->context, &state->elements));
    } else if (find == CLI_UNREADABLE || !cli_visit_parts(path, check_part, state)) {
        char *message = cli_format("cannot read: %s", strerror(errno));
        record(state, cli_format("file"), HLOREF_INVALID, message, NULL);
        free(message);
    }
}

static void count_find(void *data, const char *path, cli_find find)
{
    (void)path;
    (void)find;
    ++*(uint64_t *)data;
}

static void start_progress(cli_words paths)
{
    uint64_t total = 0;
    for (size_t i = 0; i < paths.count && cli_progress_is_shown(); i++)
        cli_search(paths.items[i], count_find, &total);
    cli_progress_start("checking", total);
}

/* Shard 0 is shard N, so that scripts may count from 0 or from 1. */
static hloref_status parse_shard(const char *text, checker *state)
{
    char *end;
    errno = 0;
    state->shard = strtoul(text, &end, 10);
    state->shard_count =
        *end == '/' && isdigit((unsigned char)end[1]) ? strtoul(end + 1, &end, 10) : 0;
    if (!isdigit((unsigned char)*text) || *end || errno || !state->shard_count ||
        state->shard > state->shard_count)
        return cli_fail(HLOREF_INVALID, "--shard takes I/N with I from 1 to N, not %s", text);
    return HLOREF_OK;
}

/* The report matters most when programs fail, so it is kept whatever their status. */
static hloref_status write_report(const checker *state, FILE *stream, const char *path)
{
    CLI_TRY(cli_write_junit(state->outcomes, state->count, stream));
    CLI_TRY(cli_report(hloref_outputs_close(stream, path)));
    return cli_outputs_commit();
}

static hloref_status check(const cli_call *call)
{
    checker state = {.context = call->context, .shard_count = 1, .started = cli_seconds()};
    const char *shard = cli_value(call, "shard"), *junit = cli_value(call, "junit");
    if (shard)
        CLI_TRY(parse_shard(shard, &state));
    FILE *report = NULL;
    if (junit)
        CLI_TRY(cli_report(hloref_outputs_open(cli_outputs(), junit, HLOREF_FILE_JUNIT, &report)));
    start_progress(call->operands);
    for (size_t i = 0; i < call->operands.count; i++)
        cli_search(call->operands.items[i], check_find, &state);
    cli_progress_clear();

    if (!state.count)
        state.status = cli_fail(HLOREF_INVALID, "found nothing to run: no case directory, and no "
                                                "main or public function without arguments");
    else if (report && write_report(&state, report, junit) != HLOREF_OK)
        state.status = HLOREF_INVALID;
    if (state.elements.unjudged)
        printf("%" PRId64 " of %" PRId64 " elements not judged\n", state.elements.unjudged,
               state.elements.elements);
    printf("%zu passed, %zu failed\n", state.count - state.failures, state.failures);

    for (size_t i = 0; i < state.count; i++) {
        free(state.outcomes[i].path);
        free(state.outcomes[i].name);
        free(state.outcomes[i].message);
        free(state.outcomes[i].diagnostic);
    }
    free(state.outcomes);
    return state.status;
}

const cli_command cli_check_command = {
    .name = "check",
    .operands = "PATH...",
    .summary = "Run self-checking programs and case directories, searching folders",
    .options =
        (const cli_option[]){
            {.name = "junit", .value = "PATH", .help = "also write a JUnit XML report"},
            {.name = "shard",
             .value = "I/N",
             .help = "run only the I-th of every N files and cases"},
            {0},
        },
    .runs_programs = true,
    .run = check,
};
