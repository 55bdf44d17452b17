/* hloref infer, hloref rewrite */
#include <unistd.h>

#include "cli/job.h"
#include "cli/program_text.h"

#define INPUT_TYPE_OPTION                                                \
    {                                                                    \
        .name = "input-type", .value = "TYPE", .repeats = true,          \
        .help = "the type of the next argument, such as tensor<2x3xf32>" \
    }

static hloref_entry entry_of(const cli_call *call)
{
    const cli_words types = cli_values(call, "input-type");
    return (hloref_entry){cli_value(call, "function"), types.items, types.count};
}

static hloref_status infer(const cli_call *call)
{
    hloref_module *module;
    CLI_TRY(cli_load_module(call->operands.items[0], &module));
    const hloref_entry entry = entry_of(call);
    const hloref_status status = cli_report(hloref_module_infer(module, &entry, stdout));
    hloref_module_free(module);
    return status;
}

const cli_command cli_infer_command = {
    .name = "infer",
    .operands = "FILE",
    .summary = "Print the line and the most precise type of each op result",
    .options = (const cli_option[]){CLI_FUNCTION_OPTION, INPUT_TYPE_OPTION, {0}},
    .run = infer,
};

static unsigned chosen_rewrites(const cli_call *call)
{
    return (cli_flag(call, "refine") ? HLOREF_REFINE : 0U) |
           (cli_flag(call, "expand-broadcasts") ? HLOREF_EXPAND_BROADCASTS : 0U) |
           (cli_flag(call, "fold") ? HLOREF_FOLD : 0U) |
           (cli_flag(call, "reify-shapes") ? HLOREF_REIFY_SHAPES : 0U) |
           (cli_flag(call, "lower-shapes") ? HLOREF_LOWER_SHAPES : 0U);
}

static hloref_status rewrite(const cli_call *call)
{
    const char *version = cli_value(call, "portable");
    if (version && isatty(STDOUT_FILENO))
        return cli_fail(HLOREF_INVALID, "--portable writes bytecode; send it to a file or a pipe");
    hloref_module *module, *rewritten = NULL;
    CLI_TRY(cli_load_module(call->operands.items[0], &module));
    const hloref_entry entry = entry_of(call);
    hloref_error *error = hloref_module_rewrite(module, &entry, chosen_rewrites(call), &rewritten);
    hloref_module_free(module);
    if (!error)
        error = version ? hloref_module_write_portable(rewritten, version, stdout)
                        : hloref_module_print(rewritten, stdout);
    hloref_module_free(rewritten);
    return cli_report(error);
}

static const cli_option rewrite_options[] = {
    CLI_FUNCTION_OPTION,
    INPUT_TYPE_OPTION,
    {.name = "refine", .help = "put in the inferred types; --input-type implies it"},
    {.name = "expand-broadcasts", .help = "turn chlo.broadcast_* into broadcasts and plain ops"},
    {.name = "fold", .help = "evaluate the shape computations that are constant"},
    {.name = "reify-shapes", .help = "add @NAME_shapes, from arguments' shapes to results'"},
    {.name = "lower-shapes", .help = "turn unranked shape_of, and shape.reduce, into loops"},
    {.name = "portable",
     .value = "VERSION",
     .help = "write a portable artifact for StableHLO 1.8.0, say"},
    {0},
};

const cli_command cli_rewrite_command = {
    .name = "rewrite",
    .operands = "FILE",
    .summary = "Print a program in today's spelling, after the chosen rewrites",
    .options = rewrite_options,
    .run = rewrite,
};
