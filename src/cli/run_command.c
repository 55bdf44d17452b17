/* hloref run */
#include "cli/job.h"
#include "cli/outputs.h"
#include "hloref/trace.h"

static hloref_status write_results(const cli_job *job, cli_words paths, const char *folder)
{
    if (folder)
        CLI_TRY(cli_report(
            hloref_results_save(job->results, job->result_count, cli_outputs(), folder)));
    for (size_t i = 0; i < paths.count; i++) {
        FILE *stream;
        CLI_TRY(cli_report(
            hloref_outputs_open(cli_outputs(), paths.items[i], HLOREF_FILE_NPY, &stream)));
        hloref_tensor_write_npy(job->results[i], stream);
        CLI_TRY(cli_report(hloref_outputs_close(stream, paths.items[i])));
    }
    for (size_t i = 0; !paths.count && !folder && i < job->result_count; i++) {
        hloref_tensor_print(job->results[i], stdout);
        putchar('\n');
    }
    return HLOREF_OK;
}

static hloref_status run_as_asked(cli_job *job, const cli_call *call)
{
    const char *trace = cli_value(call, "trace"), *stop_at = cli_value(call, "stop-at");
    if (trace)
        return cli_report(hloref_function_save_trace(job->function, call->context, job->inputs,
                                                     job->input_count, stop_at, cli_outputs(),
                                                     trace, job->results));
    if (stop_at)
        return cli_report(hloref_function_trace(job->function, call->context, job->inputs,
                                                job->input_count, stop_at, NULL, NULL,
                                                job->results));
    return cli_job_run(job, call);
}

static hloref_status run_job(cli_job *job, const cli_call *call)
{
    const cli_words paths = cli_values(call, "output");
    CLI_TRY(cli_job_load(job, call));
    CLI_TRY(cli_job_read_inputs(job, call));
    if (paths.count && paths.count != job->result_count)
        return cli_fail(HLOREF_INVALID, "@%s needs one --output per result: %zu, not %zu",
                        hloref_function_name(job->function), job->result_count, paths.count);
    CLI_TRY(run_as_asked(job, call));
    return write_results(job, paths, cli_value(call, "output-dir"));
}

static hloref_status run(const cli_call *call)
{
    cli_job job = {0};
    const hloref_status status = run_job(&job, call);
    cli_job_free(&job);
    return status;
}

const cli_command cli_run_command = {
    .name = "run",
    .operands = "FILE",
    .summary = "Run a function, and print or save its results",
    .options =
        (const cli_option[]){
            CLI_FUNCTION_OPTION,
            CLI_INPUT_OPTION,
            {.name = "output", .value = "PATH", .repeats = true, .help = "a result's .npy file"},
            {.name = "output-dir", .value = "FOLDER", .help = "write result0.npy, ... there"},
            {.name = "trace", .value = "FOLDER", .help = "write every intermediate tensor there"},
            {.name = "stop-at", .value = "KIND", .help = "fail at the first nan, or nonfinite"},
            {0},
        },
    .runs_programs = true,
    .run = run,
};
