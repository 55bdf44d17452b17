/* hloref golden and hloref suite */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/job.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "hloref/golden.h"

static hloref_status make_golden(cli_job *job, const cli_call *call, cli_settings options,
                                 hloref_case **out_case)
{
    CLI_TRY(cli_require_out(call, "golden"));
    CLI_TRY(cli_job_load(job, call));
    const cli_words sources = cli_values(call, "input");
    size_t given = 0;
    CLI_TRY(cli_report(hloref_tensor_read_arguments(job->function, sources.items, sources.count,
                                                    call->context, job->inputs, &given)));
    CLI_TRY(cli_report(hloref_case_create(job->function, call->context, job->inputs, given,
                                          options.items, options.count, out_case)));
    CLI_TRY(cli_report(hloref_case_save(*out_case, cli_outputs(), cli_value(call, "out"))));
    const hloref_case_counts counts = hloref_case_count(*out_case);
    printf("%" PRId64 " elements: %" PRId64 " not finite, %" PRId64 " unspecified, %" PRId64
           " unstable\n",
           counts.elements, counts.not_finite, counts.unspecified, counts.unstable);
    return HLOREF_OK;
}

static hloref_status golden(const cli_call *call)
{
    const cli_settings options = cli_settings_of(
        call, (const char *[]){"fill", "shape", "dynamic-size", "range", "seed", "mark", "allow",
                               "check-program", "ulp", "atol", "rtol", NULL});
    cli_job job = {0};
    hloref_case *made = NULL;
    const hloref_status status = make_golden(&job, call, options, &made);
    hloref_case_free(made);
    cli_job_free(&job);
    free(options.items);
    return status;
}

static hloref_status save_suite_case(const hloref_suite *cases, size_t index, const char *root,
                                     hloref_case_counts *total)
{
    hloref_case *made;
    CLI_TRY(cli_report(hloref_suite_make_case(cases, index, &made)));
    char *folder = cli_format("%s/%s", root, hloref_suite_case_folder(cases, index));
    const hloref_status status = cli_report(hloref_case_save(made, cli_outputs(), folder));
    total->elements += hloref_case_count(made).elements;
    total->unspecified += hloref_case_count(made).unspecified;
    free(folder);
    hloref_case_free(made);
    return status;
}

static hloref_status save_suite(const hloref_suite *cases, const char *root)
{
    const size_t count = hloref_suite_case_count(cases);
    hloref_case_counts total = {0};
    hloref_status status = HLOREF_OK;
    cli_progress_start("cases", count);
    for (size_t i = 0; i < count && status == HLOREF_OK; i++) {
        cli_progress_update(i);
        status = save_suite_case(cases, i, root, &total);
    }
    cli_progress_clear();
    if (status == HLOREF_OK)
        printf("%zu cases, %" PRId64 " elements: %" PRId64 " unspecified\n", count, total.elements,
               total.unspecified);
    return status;
}

static hloref_status suite(const cli_call *call)
{
    CLI_TRY(cli_require_out(call, "suite"));
    const cli_settings options =
        cli_settings_of(call, (const char *[]){"op", "type", "seed", "mark", "allow",
                                               "check-program", "ulp", "atol", "rtol", NULL});
    hloref_suite *cases = NULL;
    hloref_status status =
        cli_report(hloref_suite_create(call->context, options.items, options.count, &cases));
    if (status == HLOREF_OK)
        status = save_suite(cases, cli_value(call, "out"));
    hloref_suite_free(cases);
    free(options.items);
    return status;
}

/* clang-format off */
#define SHARED_OPTIONS                                                                     \
    {.name = "seed", .value = "N", .help = "of the random inputs; default 0"},             \
    {.name = "allow", .value = "A,B", .repeats = true,                                     \
     .help = "widens the error model: flush, tf32, bf16-dots, narrow-sums; or none"},      \
    {.name = "check-program", .value = "WHEN",                                             \
     .help = "writes check.mlir: auto (for a small case), always or never"},               \
    {.name = "ulp", .value = "N", .help = "with --atol and --rtol, replaces the model"},   \
    {.name = "atol", .value = "A", .help = "absolute tolerance"},                          \
    {.name = "rtol", .value = "R", .help = "relative tolerance"}
/* clang-format on */

const cli_command cli_golden_command = {
    .name = "golden",
    .operands = "FILE",
    .summary = "Write a test case: inputs, golden values and a bound for each element",
    .options =
        (const cli_option[]){
            {.name = "out", .value = "FOLDER", .help = "the case directory"},
            CLI_FUNCTION_OPTION,
            CLI_INPUT_OPTION,
            {.name = "fill",
             .value = "KIND",
             .help = "of the other inputs: random (default) or edge"},
            {.name = "range",
             .value = "[N=]LO:HI",
             .repeats = true,
             .help = "of argument N, or of all"},
            {.name = "shape", .value = "N=2x3", .repeats = true, .help = "of argument N"},
            {.name = "dynamic-size",
             .value = "N",
             .help = "of other dynamic dimensions; default 4"},
            {.name = "mark",
             .value = "WHAT",
             .help = "as unspecified: disputed (default), spec or none"},
            SHARED_OPTIONS,
            {0},
        },
    .runs_programs = true,
    .run = golden,
};

const cli_command cli_suite_command = {
    .name = "suite",
    .operands = "",
    .summary = "Write a test case for every element-wise op and type",
    .options =
        (const cli_option[]){
            {.name = "out", .value = "FOLDER", .help = "gets OP/TYPE[-VARIANT]/ for each case"},
            {.name = "op", .value = "NAME", .repeats = true, .help = "only this op, such as tanh"},
            {.name = "type",
             .value = "TYPE",
             .repeats = true,
             .help = "only this type, such as f32"},
            {.name = "mark",
             .value = "WHAT",
             .help = "as unspecified: spec (default), disputed or none"},
            SHARED_OPTIONS,
            {0},
        },
    .runs_programs = true,
    .run = suite,
};
