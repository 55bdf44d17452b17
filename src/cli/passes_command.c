/* hloref passes */
#include <stdlib.h>

#include "cli/job.h"
#include "cli/progress.h"
#include "hloref/passes.h"

static void show_progress(void *data, size_t done, size_t count)
{
    (void)data;
    if (done == 0)
        cli_progress_start("stages", count);
    cli_progress_update(done);
}

static hloref_status judge_passes(const cli_call *call)
{
    const cli_words sources = cli_values(call, "input");
    const cli_settings settings =
        cli_settings_of(call, (const char *[]){"range", "shape", "seed", "mark", "allow", "ulp",
                                               "atol", "rtol", NULL});
    const hloref_passes_job job = {.paths = call->operands.items,
                                   .path_count = call->operands.count,
                                   .module = cli_value(call, "module"),
                                   .function = cli_value(call, "function"),
                                   .sources = sources.items,
                                   .source_count = sources.count,
                                   .settings = settings.items,
                                   .setting_count = settings.count,
                                   .progress = show_progress};
    hloref_passes *passes = NULL;
    hloref_error *error = hloref_passes_judge(&job, call->context, &passes);
    free(settings.items);
    cli_progress_clear();
    CLI_TRY(cli_report(error));
    hloref_passes_write(passes, cli_flag(call, "verbose"), stdout);
    const bool has_culprit = hloref_passes_culprit(passes);
    if (!has_culprit)
        puts("No stage that ran has changed the values.");
    hloref_passes_free(passes);
    return has_culprit ? HLOREF_CHECK_FAILED : HLOREF_OK;
}

const cli_command cli_passes_command = {
    .name = "passes",
    .operands = "PATH...",
    .summary = "Name the compiler pass that changed the values, from XLA's or MLIR's dumps",
    .options =
        (const cli_option[]){
            {.name = "module", .value = "TEXT", .help = "only the modules whose names hold this"},
            CLI_FUNCTION_OPTION,
            CLI_INPUT_OPTION,
            {.name = "range",
             .value = "[N=]LO:HI",
             .repeats = true,
             .help = "of random argument N, or of all"},
            {.name = "shape", .value = "N=2x3", .repeats = true, .help = "of argument N"},
            {.name = "seed", .value = "N", .help = "of the random inputs; default 0"},
            {.name = "mark", .value = "WHAT", .help = "as for golden"},
            {.name = "allow", .value = "A,B", .repeats = true, .help = "widens the error model"},
            {.name = "ulp", .value = "N", .help = "with --atol and --rtol, replaces the model"},
            {.name = "atol", .value = "A", .help = "absolute tolerance"},
            {.name = "rtol", .value = "R", .help = "relative tolerance"},
            {.name = "verbose", .help = "lists every stage, and the whole difference"},
            {0},
        },
    .runs_programs = true,
    .run = judge_passes,
};
