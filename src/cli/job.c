#include "cli/job.h"

#include <stdlib.h>

#include "cli/program_text.h"

hloref_status cli_job_load(cli_job *job, const cli_call *call)
{
    const char *path = call->operands.items[0];
    CLI_TRY(cli_load_module(path, &job->module));
    CLI_TRY(cli_report_in(
        cli_file_name(path),
        hloref_module_find_function(job->module, cli_value(call, "function"), &job->function)));
    job->input_count = hloref_function_argument_count(job->function);
    job->result_count = hloref_function_result_count(job->function);
    job->inputs = cli_alloc(job->input_count, sizeof *job->inputs);
    job->results = cli_alloc(job->result_count, sizeof *job->results);
    return cli_report(hloref_function_prepare(job->function, call->context));
}

hloref_status cli_job_read_inputs(cli_job *job, const cli_call *call)
{
    const cli_words sources = cli_values(call, "input");
    size_t count = 0;
    CLI_TRY(cli_report(hloref_tensor_read_arguments(job->function, sources.items, sources.count,
                                                    call->context, job->inputs, &count)));
    for (size_t i = 0; i < job->input_count; i++) {
        const char *name = hloref_function_argument_name(job->function, i);
        if (!job->inputs[i])
            return cli_fail(HLOREF_INVALID, "argument %zu, %.200s%sa %.200s, has no --input", i,
                            name ? name : "", name ? ", " : "",
                            hloref_function_argument_type(job->function, i));
    }
    return HLOREF_OK;
}

hloref_status cli_job_run(cli_job *job, const cli_call *call)
{
    cli_free_tensors(job->results, job->result_count);
    return cli_report(hloref_function_run(job->function, call->context, job->inputs,
                                          job->input_count, job->results));
}

void cli_job_free(cli_job *job)
{
    cli_free_tensors(job->inputs, job->input_count);
    cli_free_tensors(job->results, job->result_count);
    free(job->inputs);
    free(job->results);
    hloref_module_free(job->module);
}

void cli_free_tensors(hloref_tensor *tensors[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hloref_tensor_free(tensors[i]);
        tensors[i] = NULL;
    }
}
