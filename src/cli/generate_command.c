/* hloref generate */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "hloref/generate.h"

static hloref_error *make_case(const hloref_generator *generator, const cli_call *call,
                               uint64_t index, hloref_case **out_case)
{
    hloref_sample *sample;
    hloref_error *error = hloref_generator_make(generator, call->context, index, &sample);
    if (error)
        return error;
    const hloref_function *function = hloref_sample_function(sample);
    const cli_settings options = cli_settings_of(call, (const char *[]){"allow", NULL});
    error = hloref_case_create(function, call->context, hloref_sample_inputs(sample),
                               hloref_function_argument_count(function), options.items,
                               options.count, out_case);
    free(options.items);
    hloref_sample_free(sample);
    return error;
}

/* A program whose results the error model cannot judge is passed over, but many in a row mean that
 * the settings are at fault. */
static hloref_status save_next_case(const hloref_generator *generator, const cli_call *call,
                                    uint64_t *index)
{
    enum { MOST_PASSED_OVER = 20 };
    hloref_case *made = NULL;
    for (int passed_over = 0; !made; passed_over++) {
        hloref_error *error = make_case(generator, call, (*index)++, &made);
        if (error &&
            (hloref_error_status(error) != HLOREF_INVALID || passed_over == MOST_PASSED_OVER))
            return cli_report(error);
        hloref_error_free(error);
    }
    char *folder = cli_format("%s/%06" PRIu64, cli_value(call, "out"), *index - 1);
    const hloref_status status = cli_report(hloref_case_save(made, cli_outputs(), folder));
    free(folder);
    hloref_case_free(made);
    return status;
}

static hloref_status generate(const cli_call *call)
{
    uint64_t count = 100, index = 0;
    CLI_TRY(cli_require_out(call, "generate"));
    CLI_TRY(cli_read_count(call, "count", &count));
    const cli_settings options =
        cli_settings_of(call, (const char *[]){"seed", "op", "type", "avoid", NULL});
    hloref_generator *generator = NULL;
    hloref_status status =
        cli_report(hloref_generator_create(options.items, options.count, &generator));
    free(options.items);
    cli_progress_start("programs", count);
    for (uint64_t saved = 0; saved < count && status == HLOREF_OK; saved++) {
        cli_progress_update(saved);
        status = save_next_case(generator, call, &index);
    }
    cli_progress_clear();
    hloref_generator_free(generator);
    if (status == HLOREF_OK)
        printf("%" PRIu64 " cases\n", count);
    return status;
}

const cli_command cli_generate_command = {
    .name = "generate",
    .operands = "",
    .summary = "Write random programs as test cases",
    .options =
        (const cli_option[]){
            {.name = "out", .value = "FOLDER", .help = "gets a numbered folder for each case"},
            {.name = "seed", .value = "N", .help = "default 0"},
            {.name = "count", .value = "N", .help = "of programs; default 100"},
            {.name = "op",
             .value = "NAME",
             .repeats = true,
             .help = "each program has one of these ops, such as pad"},
            {.name = "type",
             .value = "TYPE",
             .repeats = true,
             .help = "programs compute in these types, such as f32"},
            {.name = "avoid",
             .value = "WORDS",
             .repeats = true,
             .help = "leaves out the ops that all of them describe, as 'stablehlo.pad i1'"},
            {.name = "allow",
             .value = "A,B",
             .repeats = true,
             .help = "widens the error model: flush, tf32, bf16-dots, narrow-sums; or none"},
            {0},
        },
    .runs_programs = true,
    .run = generate,
};
