/* A function of a program file, with its inputs and room for its results. */
#ifndef HLO_CLI_JOB_H
#define HLO_CLI_JOB_H

#include "cli/command.h"

#define CLI_FUNCTION_OPTION                                                                       \
    {                                                                                             \
        .name = "function", .value = "NAME", .help = "default: main, or the only public function" \
    }
#define CLI_INPUT_OPTION                                                            \
    {                                                                               \
        .name = "input", .value = "VALUE", .repeats = true, .is_read = true,        \
        .help = "x.npy, x.npz, x.safetensors, 2xi32=1,2, dense<...>, or NAME=VALUE" \
    }

/* All zeros is an empty job, and a job must be freed even after a failure. */
typedef struct {
    hloref_module *module;
    const hloref_function *function;
    hloref_tensor **inputs, **results;
    size_t input_count, result_count;
} cli_job;

/* Loads the first operand, finds its --function, and refuses one that cannot be run. */
hloref_status cli_job_load(cli_job *job, const cli_call *call);
/* Reads an --input for every argument. */
hloref_status cli_job_read_inputs(cli_job *job, const cli_call *call);
/* First frees the results of an earlier run. */
hloref_status cli_job_run(cli_job *job, const cli_call *call);
void cli_job_free(cli_job *job);

/* Leaves NULL in each place. */
void cli_free_tensors(hloref_tensor *tensors[], size_t count);

#endif
