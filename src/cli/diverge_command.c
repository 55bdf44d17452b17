/* hloref diverge */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/job.h"
#include "cli/outputs.h"
#include "cli/program_backend.h"
#include "cli/program_text.h"
#include "cli/progress.h"

enum { DEFAULT_ULP = 4, DEFAULT_TIMEOUT_SECONDS = 60 };

static hloref_status read_number(const cli_call *call, const char *name, double *number)
{
    const char *text = cli_value(call, name);
    char *end = NULL;
    if (text)
        *number = strtod(text, &end);
    if (text && (end == text || *end || !isfinite(*number) || *number < 0))
        return cli_fail(HLOREF_INVALID, "--%s takes a number, 0 or more, not %s", name, text);
    return HLOREF_OK;
}

static hloref_status read_options(const cli_call *call, hloref_op_bounds *bounds,
                                  cli_program_backend *backend)
{
    if (!backend->program)
        return cli_fail(HLOREF_INVALID, "expected --backend PROGRAM; see `hloref diverge --help`");
    CLI_TRY(cli_read_bounds(call, bounds));
    CLI_TRY(read_number(call, "timeout", &backend->timeout_seconds));
    return backend->timeout_seconds > 0 ? HLOREF_OK
                                        : cli_fail(HLOREF_INVALID, "--timeout must be over 0");
}

typedef struct {
    cli_program_backend backend;
    bool has_bar;
} watched_backend;

static hloref_outcome ask_with_progress(void *data, const hloref_request *request,
                                        hloref_reply *reply)
{
    watched_backend *self = data;
    if (!self->has_bar)
        cli_progress_start("diverge", request->total);
    self->has_bar = true;
    cli_progress_update(request->done);
    return cli_ask_program(&self->backend, request, reply);
}

static void print_finding(const char *file, const hloref_finding *finding)
{
    const hloref_site *site = &finding->site;
    if (site->line)
        printf("%s:%d: %s: %s\n", file, site->line, site->op, finding->kind);
    else
        printf("%s: the whole program: %s\n", file, finding->kind);
    printf("  %s\n", finding->message);
    if (*site->location)
        printf("  from %s\n", site->location);
    if (*site->within)
        printf("  in %s\n", site->within);
}

static hloref_status write_reproducer(const char *folder, const hloref_finding *finding,
                                      hloref_context *context)
{
    hloref_case *reproducer;
    CLI_TRY(cli_report(hloref_finding_make_case(finding, context, &reproducer)));
    const size_t count = finding->actual ? hloref_function_result_count(finding->function) : 0;
    hloref_error *error =
        hloref_case_save_with_actual(reproducer, finding->actual, count, cli_outputs(), folder);
    hloref_case_free(reproducer);
    CLI_TRY(cli_report(error));
    printf("  reproducer: %s\n", folder);
    return HLOREF_OK;
}

static hloref_status report_diagnosis(const cli_call *call, const hloref_diagnosis *diagnosis)
{
    const size_t count = hloref_diagnosis_finding_count(diagnosis);
    const bool is_wrong = count && hloref_diagnosis_finding(diagnosis, count - 1)->actual;
    const char *folder = cli_value(call, "out");
    for (size_t i = 0; i < count; i++) {
        const hloref_finding *finding = hloref_diagnosis_finding(diagnosis, i);
        print_finding(cli_file_name(call->operands.items[0]), finding);
        if (folder && i == (is_wrong ? count - 1 : 0))
            CLI_TRY(write_reproducer(folder, finding, call->context));
    }
    printf("%s; %zu ops checked in %zu runs of the backend\n",
           is_wrong ? "a wrong value"
           : count  ? "no wrong value in what the backend could run"
                    : "no divergence",
           hloref_diagnosis_op_count(diagnosis), hloref_diagnosis_request_count(diagnosis));
    return count ? HLOREF_CHECK_FAILED : HLOREF_OK;
}

static hloref_status diverge_job(cli_job *job, const cli_call *call)
{
    hloref_op_bounds bounds = {.ulp = DEFAULT_ULP};
    watched_backend watched = {.backend = {.program = cli_value(call, "backend"),
                                           .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                                           .context = call->context}};
    CLI_TRY(read_options(call, &bounds, &watched.backend));
    CLI_TRY(cli_job_load(job, call));
    CLI_TRY(cli_job_read_inputs(job, call));
    hloref_diagnosis *diagnosis = NULL;
    hloref_error *error =
        hloref_function_diverge(job->function, call->context, job->inputs, job->input_count, bounds,
                                ask_with_progress, &watched, &diagnosis);
    cli_progress_clear();
    if (watched.backend.status != HLOREF_OK) {
        hloref_error_free(error);
        return watched.backend.status;
    }
    CLI_TRY(cli_report(error));
    const hloref_status status = report_diagnosis(call, diagnosis);
    hloref_diagnosis_free(diagnosis);
    return status;
}

static hloref_status diverge(const cli_call *call)
{
    cli_job job = {0};
    const hloref_status status = diverge_job(&job, call);
    cli_job_free(&job);
    return status;
}

const cli_command cli_diverge_command = {
    .name = "diverge",
    .operands = "FILE",
    .summary = "Find the first op that a backend gets wrong",
    .options =
        (const cli_option[]){
            CLI_FUNCTION_OPTION,
            CLI_INPUT_OPTION,
            {.name = "backend", .value = "PROGRAM", .help = "run as PROGRAM CASE_DIR RESULT_DIR"},
            {.name = "ulp", .value = "N", .help = "what one op may be off by; default: 4"},
            {.name = "atol", .value = "A", .help = "or by atol + rtol * abs(right); default: 0"},
            {.name = "rtol", .value = "R", .help = "default: 0"},
            {.name = "timeout", .value = "SECONDS", .help = "for one run; default: 60"},
            {.name = "out", .value = "FOLDER", .help = "write a reproducer there, as a case"},
            {0},
        },
    .runs_programs = true,
    .run = diverge,
};
