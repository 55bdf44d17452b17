/* hloref diverge */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/job.h"
#include "cli/outputs.h"
#include "cli/program_backend.h"
#include "cli/program_text.h"
#include "cli/progress.h"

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

static void print_origin(const hloref_site *site)
{
    if (*site->location)
        printf("  from %s\n", site->location);
    if (*site->within)
        printf("  in %s\n", site->within);
}

static void print_finding(const char *file, const hloref_finding *finding)
{
    const hloref_site *site = &finding->site;
    if (site->line)
        printf("%s:%d: %s: %s\n", file, site->line, site->op, finding->kind);
    else
        printf("%s: the whole program: %s\n", file, finding->kind);
    printf("  %s\n", finding->message);
    print_origin(site);
}

static void print_excesses(const char *file, const hloref_diagnosis *diagnosis)
{
    const size_t count = hloref_diagnosis_excess_count(diagnosis);
    if (count)
        puts(
            "ops over their bounds, by their effect on the results (an effect over 1 fails them):");
    for (size_t i = 0; i < count; i++) {
        const hloref_excess *excess = hloref_diagnosis_excess(diagnosis, i);
        printf("  %s:%d: %s", file, excess->site.line, excess->site.op);
        if (excess->count > 1)
            printf(" and %zu more", excess->count - 1);
        if (excess->over_bound < HLOREF_UNBOUNDED)
            printf(": %.3g times its bound", excess->over_bound);
        else
            printf(": should be exact");
        if (excess->effect < HLOREF_UNBOUNDED)
            printf(", effect %.3g\n", excess->effect);
        else
            printf(", effect without measure\n");
    }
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

static hloref_status write_page(const char *path, const hloref_diagnosis *diagnosis)
{
    FILE *stream;
    CLI_TRY(cli_report(hloref_outputs_open(cli_outputs(), path, HLOREF_FILE_HTML, &stream)));
    hloref_error *error = hloref_diagnosis_write(diagnosis, HLOREF_REPORT_HTML, stream);
    const hloref_status status = cli_report(hloref_outputs_close(stream, path));
    CLI_TRY(cli_report(error));
    return status;
}

/* All zeros is empty. It has a job or a case. */
typedef struct {
    cli_job job;
    hloref_case *golden;
    char *file; /* of the program */
    hloref_setting *settings;
    size_t setting_count;
    hloref_diagnosis *diagnosis;
} inquiry;

static hloref_status report_diagnosis(const cli_call *call, const inquiry *self)
{
    const hloref_diagnosis *diagnosis = self->diagnosis;
    const size_t count = hloref_diagnosis_finding_count(diagnosis);
    const bool is_wrong = count && hloref_diagnosis_finding(diagnosis, count - 1)->actual;
    const char *folder = cli_value(call, "out");
    if (cli_value(call, "html"))
        CLI_TRY(write_page(cli_value(call, "html"), diagnosis));
    for (size_t i = 0; i < count; i++) {
        const hloref_finding *finding = hloref_diagnosis_finding(diagnosis, i);
        print_finding(self->file, finding);
        if (folder && i == (is_wrong ? count - 1 : 0))
            CLI_TRY(write_reproducer(folder, finding, call->context));
    }
    print_excesses(self->file, diagnosis);
    printf("%s; %zu ops checked in %zu runs of the backend",
           is_wrong ? "a wrong value"
           : count  ? "no wrong value in what the backend could run"
                    : "no divergence",
           hloref_diagnosis_op_count(diagnosis), hloref_diagnosis_request_count(diagnosis));
    const int64_t unjudged = hloref_diagnosis_unjudged_count(diagnosis);
    if (unjudged)
        printf("; %" PRId64 " element%s of the results not judged", unjudged,
               unjudged == 1 ? "" : "s");
    putchar('\n');
    return count ? HLOREF_CHECK_FAILED : HLOREF_OK;
}

static void collect_settings(inquiry *self, const cli_call *call)
{
    static const char *const names[] = {"allow", "mark", "ulp", "atol", "rtol"};
    enum { NAME_COUNT = sizeof names / sizeof *names };
    size_t count = 0;
    for (int n = 0; n < NAME_COUNT; n++)
        count += cli_values(call, names[n]).count;
    self->settings = cli_alloc(count, sizeof *self->settings);
    for (int n = 0; n < NAME_COUNT; n++) {
        const cli_words values = cli_values(call, names[n]);
        for (size_t i = 0; i < values.count; i++)
            self->settings[self->setting_count++] = (hloref_setting){names[n], values.items[i]};
    }
}

static hloref_status load_case(inquiry *self, const cli_call *call, const char *folder)
{
    if (cli_flag(call, "input") || cli_flag(call, "function"))
        return cli_fail(HLOREF_INVALID,
                        "a case has its own function and inputs; for others, give %s/model.mlir",
                        folder);
    self->file = cli_format("%s%smodel.mlir", folder, strrchr(folder, 0)[-1] == '/' ? "" : "/");
    return cli_load_case(folder, call->context, &self->golden);
}

static hloref_status load(inquiry *self, const cli_call *call)
{
    const char *path = call->operands.items[0];
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return load_case(self, call, path);
    self->file = cli_format("%s", cli_file_name(path));
    CLI_TRY(cli_job_load(&self->job, call));
    return cli_job_read_inputs(&self->job, call);
}

static hloref_status inquire(inquiry *self, const cli_call *call)
{
    watched_backend watched = {0};
    CLI_TRY(cli_read_backend(call, "diverge", &watched.backend));
    CLI_TRY(cli_read_bounds(call, &(hloref_op_bounds){0}));
    collect_settings(self, call);
    CLI_TRY(load(self, call));
    const cli_job *job = &self->job;
    hloref_error *error =
        self->golden
            ? hloref_case_diagnose(self->golden, call->context, self->settings, self->setting_count,
                                   ask_with_progress, &watched, &self->diagnosis)
            : hloref_function_diagnose(job->function, call->context, job->inputs, job->input_count,
                                       self->settings, self->setting_count, ask_with_progress,
                                       &watched, &self->diagnosis);
    cli_progress_clear();
    CLI_TRY(cli_report_search(&watched.backend, error));
    return report_diagnosis(call, self);
}

static hloref_status diverge(const cli_call *call)
{
    inquiry self = {0};
    const hloref_status status = inquire(&self, call);
    hloref_diagnosis_free(self.diagnosis);
    hloref_case_free(self.golden);
    cli_job_free(&self.job);
    free(self.settings);
    free(self.file);
    return status;
}

const cli_command cli_diverge_command = {
    .name = "diverge",
    .operands = "PATH",
    .summary = "Find the op that a backend gets wrong, in a program or a case directory",
    .options =
        (const cli_option[]){
            CLI_FUNCTION_OPTION,
            CLI_INPUT_OPTION,
            CLI_BACKEND_OPTION,
            CLI_LIBERTY_OPTIONS,
            {.name = "ulp",
             .value = "N",
             .help = "what one op may be off by, in place of the model"},
            {.name = "atol", .value = "A", .help = "or by atol + rtol * abs(right)"},
            {.name = "rtol", .value = "R", .help = "once one of the three is given: 4, 0 and 0"},
            CLI_TIMEOUT_OPTION,
            {.name = "out", .value = "FOLDER", .help = "write a reproducer there, as a case"},
            {.name = "html", .value = "PATH", .help = "write a page with the error's growth"},
            {0},
        },
    .runs_programs = true,
    .run = diverge,
};
