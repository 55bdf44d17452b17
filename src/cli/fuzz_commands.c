/* hloref fuzz and hloref reduce */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/outputs.h"
#include "cli/program_backend.h"
#include "cli/progress.h"
#include "hloref/fuzz.h"

static hloref_status read_options(const cli_call *call, const char *command,
                                  cli_program_backend *out_backend)
{
    CLI_TRY(cli_read_backend(call, command, out_backend));
    return cli_require_out(call, command);
}

static hloref_status run_task(hloref_campaign *campaign, const char *task,
                              cli_program_backend *backend)
{
    char *answer = NULL;
    size_t size;
    FILE *stream = open_memstream(&answer, &size);
    if (!stream)
        return cli_fail(HLOREF_LIMIT, "out of memory");
    hloref_error *error = hloref_task_run(task, backend->context, cli_ask_program, backend, stream);
    const bool is_complete = fclose(stream) == 0 && answer;
    if (!error && is_complete)
        error = hloref_campaign_take_answer(campaign, answer);
    free(answer);
    if (error)
        cli_progress_clear();
    CLI_TRY(cli_report_search(backend, error));
    return is_complete ? HLOREF_OK : cli_fail(HLOREF_LIMIT, "out of memory");
}

static void print_group(const char *folder, hloref_group group)
{
    cli_progress_clear();
    printf("%s/%s: %s\n  %s\n", folder, group.folder, group.cause,
           hloref_diagnosis_finding(group.diagnosis, 0)->message);
    fflush(stdout);
}

static hloref_status run_campaign(hloref_campaign *campaign, const char *folder,
                                  cli_program_backend *backend)
{
    const hloref_campaign_counts at_first = hloref_campaign_count(campaign);
    if (at_first.done)
        printf("resuming after %" PRId64 " programs\n", at_first.done);
    cli_progress_start(
        "fuzz", at_first.count > at_first.done ? (uint64_t)(at_first.count - at_first.done) : 0);
    for (size_t shown = 0;;) {
        const hloref_campaign_counts counts = hloref_campaign_count(campaign);
        while (shown < counts.findings)
            print_group(folder, hloref_campaign_group(campaign, shown++));
        cli_progress_update((uint64_t)(counts.done - at_first.done));
        const char *task;
        CLI_TRY(cli_report(hloref_campaign_next_task(campaign, &task)));
        if (!task)
            break;
        CLI_TRY(run_task(campaign, task, backend));
    }
    cli_progress_clear();
    CLI_TRY(cli_report(hloref_campaign_save(campaign)));
    const hloref_campaign_counts counts = hloref_campaign_count(campaign);
    printf("%zu finding%s in %" PRId64 " programs, of which %" PRId64 " refused and %" PRId64
           " not judged; %" PRId64 " runs of the backend; see %s/findings.html\n",
           counts.findings, counts.findings == 1 ? "" : "s", counts.done, counts.refused,
           counts.unjudged, counts.requests, folder);
    return counts.findings ? HLOREF_CHECK_FAILED : HLOREF_OK;
}

static hloref_status fuzz(const cli_call *call)
{
    static const char *const names[] = {"backend", "seed",  "count", "stop-after", "op",
                                        "type",    "allow", "mark",  NULL};
    cli_program_backend backend;
    CLI_TRY(read_options(call, "fuzz", &backend));
    const char *folder = cli_value(call, "out");
    const cli_settings settings = cli_settings_of(call, names);
    hloref_campaign *campaign = NULL;
    hloref_status status = cli_report(
        hloref_campaign_open(folder, call->context, settings.items, settings.count, &campaign));
    if (status == HLOREF_OK)
        status = run_campaign(campaign, folder, &backend);
    hloref_campaign_free(campaign);
    free(settings.items);
    return status;
}

const cli_command cli_fuzz_command = {
    .name = "fuzz",
    .operands = "",
    .summary = "Find a backend's bugs with random programs, and reduce and group them",
    .options =
        (const cli_option[]){
            CLI_BACKEND_OPTION,
            {.name = "out",
             .value = "FOLDER",
             .help = "for the findings; a campaign there is resumed"},
            {.name = "seed", .value = "N", .help = "default: 0"},
            {.name = "count", .value = "N", .help = "of programs in all; default: 1000"},
            {.name = "stop-after", .value = "N", .help = "so many findings"},
            {.name = "op",
             .value = "NAME",
             .repeats = true,
             .help = "build programs around this op"},
            {.name = "type",
             .value = "TYPE",
             .repeats = true,
             .help = "compute in this element type"},
            CLI_LIBERTY_OPTIONS,
            CLI_TIMEOUT_OPTION,
            {0},
        },
    .runs_programs = true,
    .run = fuzz,
};

static hloref_status report_reduction(const cli_call *call, const hloref_diagnosis *diagnosis)
{
    const hloref_finding *finding = hloref_diagnosis_finding(diagnosis, 0);
    if (!finding)
        return cli_fail(HLOREF_INVALID, "the backend passes %s, so there is nothing to reduce",
                        call->operands.items[0]);
    const char *folder = cli_value(call, "out");
    CLI_TRY(cli_report(hloref_finding_save(finding, call->context, cli_outputs(), folder)));
    hloref_finding_write_report(finding, stdout);
    printf("reduced in %zu runs of the backend: %s\n", hloref_diagnosis_request_count(diagnosis),
           folder);
    return HLOREF_OK;
}

static hloref_status reduce(const cli_call *call)
{
    cli_program_backend backend;
    CLI_TRY(read_options(call, "reduce", &backend));
    const cli_settings settings = cli_settings_of(call, (const char *[]){"allow", "mark", NULL});
    hloref_case *golden = NULL;
    hloref_diagnosis *diagnosis = NULL;
    hloref_status status = cli_load_case(call->operands.items[0], call->context, &golden);
    if (status == HLOREF_OK)
        status = cli_report_search(
            &backend, hloref_case_reduce(golden, call->context, settings.items, settings.count,
                                         cli_ask_program, &backend, &diagnosis));
    if (status == HLOREF_OK)
        status = report_reduction(call, diagnosis);
    hloref_diagnosis_free(diagnosis);
    hloref_case_free(golden);
    free(settings.items);
    return status;
}

const cli_command cli_reduce_command = {
    .name = "reduce",
    .operands = "CASE_DIR",
    .summary = "Shrink a case while a backend still fails on it in the same way",
    .options =
        (const cli_option[]){
            CLI_BACKEND_OPTION,
            {.name = "out", .value = "FOLDER", .help = "write the least case there"},
            CLI_LIBERTY_OPTIONS,
            CLI_TIMEOUT_OPTION,
            {0},
        },
    .runs_programs = true,
    .run = reduce,
};
