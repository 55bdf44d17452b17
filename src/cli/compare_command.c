/* hloref compare */
#include <stdlib.h>

#include "cli/command.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "hloref/compare.h"

static void show_progress(void *data, size_t done, size_t count)
{
    (void)data;
    if (done == 0)
        cli_progress_start("comparing", count);
    cli_progress_update(done);
}

static hloref_status write_reports(const cli_call *call, const hloref_comparison *comparison)
{
    const char *page = cli_value(call, "html");
    if (page) {
        FILE *stream;
        CLI_TRY(cli_report(hloref_outputs_open(cli_outputs(), page, HLOREF_FILE_HTML, &stream)));
        hloref_error *error = hloref_comparison_write(comparison, HLOREF_REPORT_HTML, stream);
        const hloref_status status = cli_report(hloref_outputs_close(stream, page));
        CLI_TRY(cli_report(error));
        CLI_TRY(status);
    }
    const hloref_report_format format = cli_flag(call, "json")      ? HLOREF_REPORT_JSON
                                        : cli_flag(call, "verbose") ? HLOREF_REPORT_FULL_TEXT
                                                                    : HLOREF_REPORT_TEXT;
    CLI_TRY(cli_report(hloref_comparison_write(comparison, format, stdout)));
    return hloref_comparison_passed(comparison) ? HLOREF_OK : HLOREF_CHECK_FAILED;
}

/* NULL if there is no --allow. */
static char *join_allowances(const cli_call *call)
{
    const cli_words lists = cli_values(call, "allow");
    char *joined = NULL;
    for (size_t i = 0; i < lists.count; i++) {
        char *longer = cli_format("%s,%s", joined ? joined : "", lists.items[i]);
        free(joined);
        joined = longer;
    }
    return joined;
}

static hloref_status compare(const cli_call *call)
{
    hloref_op_bounds bounds = {0};
    CLI_TRY(cli_read_bounds(call, &bounds));
    const hloref_compare_options options = {
        .has_bounds = cli_flag(call, "ulp") || cli_flag(call, "atol") || cli_flag(call, "rtol"),
        .ulp = bounds.ulp,
        .atol = bounds.atol,
        .rtol = bounds.rtol,
        .signed_zeros = cli_flag(call, "signed-zeros"),
        .element_type = cli_value(call, "type"),
        .progress = show_progress};
    const char *memory = cli_value(call, "max-memory");
    if (memory)
        CLI_TRY(cli_report(hloref_context_set(call->context, "max-memory", memory)));

    char *allow = join_allowances(call);
    const hloref_compare_job job = {.golden_path = call->operands.items[0],
                                    .actual_path = call->operands.items[1],
                                    .allow = allow,
                                    .skips_explanation = cli_flag(call, "no-explain")};
    hloref_comparison *comparison;
    hloref_error *error = hloref_compare(&job, &options, call->context, &comparison);
    free(allow);
    cli_progress_clear();
    if (error)
        return cli_report(error);
    const hloref_status status = write_reports(call, comparison);
    hloref_comparison_free(comparison);
    return status;
}

const cli_command cli_compare_command = {
    .name = "compare",
    .operands = "GOLDEN ACTUAL",
    .summary = "Compare results with golden values: two .npy files, cases or trees",
    .options =
        (const cli_option[]){
            {.name = "ulp", .value = "N", .help = "pass elements within N ULPs"},
            {.name = "atol", .value = "A", .help = "pass elements within A + R * |golden|"},
            {.name = "rtol", .value = "R", .help = "without a bound: the case's own, or equality"},
            {.name = "allow",
             .value = "A,B",
             .repeats = true,
             .help = "make the bounds anew with flush, tf32, bf16-dots, narrow-sums"},
            {.name = "no-explain",
             .help = "do not look for an --allow under which a failure passes"},
            {.name = "signed-zeros", .help = "fail a zero of the wrong sign"},
            {.name = "type", .value = "T", .help = "the element type of two files, as f8E4M3FN"},
            {.name = "verbose", .help = "of a tree too, give every detail"},
            {.name = "json", .help = "print JSON instead of text"},
            {.name = "html", .value = "PATH", .help = "also write a self-contained page"},
            {.name = "max-memory",
             .value = "BYTES",
             .help = "default: 80% of the available memory"},
            {0},
        },
    .run = compare,
};
