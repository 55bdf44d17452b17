#include "cli/command.h"

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/outputs.h"
#include "cli/progress.h"
#include "hloref/calls.h"

/* What getopt_long returns. */
enum { OPERAND = 1, HELP = 'h', MISSING_VALUE = ':', FIRST_OPTION = 256 };

static const cli_option run_options[] = {
    {.name = "threads", .value = "N", .help = "default: the CPUs that the process may use"},
    {.name = "isa", .value = "NAME", .help = "generic, avx2, avx512 or neon; default: the best"},
    {.name = "accumulate", .value = "MODE", .help = "exact (default), ordered or blas"},
    {.name = "denormals", .value = "MODE", .help = "keep (default) or flush"},
    {.name = "precision", .value = "MODE", .help = "declared (default), or f64 for every float"},
    {.name = "max-memory", .value = "BYTES", .help = "default: 80% of the available memory"},
    {.name = "max-packed", .value = "BYTES", .help = "for packed weights; default: 1G"},
    {.name = "max-steps", .value = "N", .help = "default: no limit"},
    {0},
};

cli_words cli_values(const cli_call *call, const char *name)
{
    int i = 0;
    while (i < call->option_count && strcmp(call->options[i]->name, name) != 0)
        i++;
    assert(i < call->option_count);
    return call->values[i];
}

const char *cli_value(const cli_call *call, const char *name)
{
    const cli_words values = cli_values(call, name);
    return values.count ? values.items[0] : NULL;
}

bool cli_flag(const cli_call *call, const char *name)
{
    return cli_values(call, name).count > 0;
}

hloref_status cli_read_count(const cli_call *call, const char *name, uint64_t *count)
{
    const char *text = cli_value(call, name);
    if (!text)
        return HLOREF_OK;
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && !errno
               ? HLOREF_OK
               : cli_fail(HLOREF_INVALID, "%s: expected a whole number, not '%.100s'", name, text);
}

hloref_status cli_require_out(const cli_call *call, const char *command)
{
    const char *folder = cli_value(call, "out");
    return folder && *folder
               ? HLOREF_OK
               : cli_fail(HLOREF_INVALID, "expected --out FOLDER; see `hloref %s --help`", command);
}

cli_settings cli_settings_of(const cli_call *call, const char *const names[])
{
    cli_settings found = {0};
    for (; *names; names++) {
        const cli_words values = cli_values(call, *names);
        for (size_t i = 0; i < values.count; i++) {
            found.items = cli_resize(found.items, found.count + 1, sizeof *found.items);
            found.items[found.count++] = (hloref_setting){*names, values.items[i]};
        }
    }
    return found;
}

hloref_status cli_read_bounds(const cli_call *call, hloref_op_bounds *bounds)
{
    for (const char *const *name = (const char *[]){"ulp", "atol", "rtol", NULL}; *name; name++)
        if (cli_flag(call, *name))
            CLI_TRY(cli_report(
                hloref_bounds_set(bounds, (hloref_setting){*name, cli_value(call, *name)})));
    return HLOREF_OK;
}

static void print_options(const char *title, const cli_option *options)
{
    printf("\n%s:\n", title);
    for (const cli_option *option = options; option->name; option++) {
        const int width = printf("  --%s %s", option->name, option->value ? option->value : "");
        printf("%*s %s%s\n", width < 22 ? 22 - width : 0, "", option->help,
               option->repeats ? " (repeatable)" : "");
    }
}

static void print_help(const cli_command *command)
{
    printf("usage: hloref %s%s%s%s\n\n%s.\n", command->name, *command->operands ? " " : "",
           command->operands, command->options || command->runs_programs ? " [OPTION]..." : "",
           command->summary);
    if (command->options)
        print_options("Options", command->options);
    if (command->runs_programs)
        print_options("Run options", run_options);
}

static void add_options(cli_call *call, const cli_option *options, struct option table[])
{
    for (const cli_option *option = options; option && option->name; option++) {
        const int i = call->option_count++;
        assert(i < CLI_MOST_OPTIONS);
        call->options[i] = option;
        table[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_OPTION + i};
    }
}

static void append(cli_words *words, const char *word)
{
    words->items = cli_resize(words->items, words->count + 1, sizeof *words->items);
    words->items[words->count++] = word;
}

static hloref_status refuse_usage(const cli_command *command, const char *problem, const char *word)
{
    return cli_fail(HLOREF_INVALID, "%s%s; see `hloref %s --help`", problem, word, command->name);
}

static hloref_status parse(const cli_command *command, int count, char *words[], cli_call *call,
                           bool *out_wants_help)
{
    struct option table[CLI_MOST_OPTIONS + 2] = {0};
    add_options(call, command->options, table);
    add_options(call, command->runs_programs ? run_options : NULL, table);
    table[call->option_count] = (struct option){"help", no_argument, NULL, HELP};

    for (int at = optind, code; (code = getopt_long(count, words, "-:h", table, NULL)) != -1;
         at = optind) {
        const int i = code - FIRST_OPTION;
        if (code == OPERAND)
            append(&call->operands, optarg);
        else if (code == HELP)
            *out_wants_help = true;
        else if (code == MISSING_VALUE)
            return refuse_usage(command, "a value must follow ", words[at]);
        else if (i < 0)
            return refuse_usage(command, "unknown option ", words[at]);
        else if (call->values[i].count && !call->options[i]->repeats)
            return refuse_usage(command, "more than one --", call->options[i]->name);
        else
            append(&call->values[i], optarg);
    }
    while (optind < count)
        append(&call->operands, words[optind++]);
    return HLOREF_OK;
}

static hloref_status check_operands(const cli_command *command, cli_words operands)
{
    size_t least = *command->operands != '\0';
    for (const char *c = command->operands; *c; c++)
        least += *c == ' ';
    if (operands.count < least)
        return refuse_usage(command, "expected ", command->operands);
    if (operands.count > least && !strstr(command->operands, "..."))
        return refuse_usage(command, "unexpected operand ", operands.items[least]);
    return HLOREF_OK;
}

/* Results own stdout. A probe is there to be saved, as --trace does, and may be huge. */
static void print_announced(void *data, const char *op, int line, const char *label,
                            const hloref_tensor *tensor)
{
    (void)data, (void)label;
    if (strcmp(op, "interpreter.probe") == 0)
        return;
    cli_progress_clear();
    fprintf(stderr, "line %d: %s: ", line, op);
    hloref_tensor_print(tensor, stderr);
    fputc('\n', stderr);
}

static void print_note(void *data, int line, const char *note)
{
    (void)data;
    cli_progress_clear();
    fprintf(stderr, "line %d: note: %s\n", line, note);
}

static hloref_status protect_inputs(const cli_call *call)
{
    for (size_t i = 0; i < call->operands.count; i++)
        CLI_TRY(cli_protect(call->operands.items[i]));
    for (int option = 0; option < call->option_count; option++)
        for (size_t i = 0; call->options[option]->is_read && i < call->values[option].count; i++)
            CLI_TRY(cli_protect(call->values[option].items[i]));
    return HLOREF_OK;
}

static hloref_status set_up_and_run(const cli_command *command, cli_call *call)
{
    CLI_TRY(check_operands(command, call->operands));
    CLI_TRY(protect_inputs(call));
    CLI_TRY(cli_report(hloref_context_create(&call->context)));
    hloref_context_listen(call->context, print_announced, NULL);
    hloref_context_take_notes(call->context, print_note, NULL);
    for (const cli_option *option = run_options; command->runs_programs && option->name; option++) {
        const char *value = cli_value(call, option->name);
        if (value)
            CLI_TRY(cli_report(hloref_context_set(call->context, option->name, value)));
    }
    return command->run(call);
}

hloref_status cli_invoke(const cli_command *command, int count, char *words[])
{
    cli_call call = {0};
    bool wants_help = false;
    hloref_status status = parse(command, count, words, &call, &wants_help);
    if (status == HLOREF_OK && wants_help)
        print_help(command);
    else if (status == HLOREF_OK)
        status = set_up_and_run(command, &call);

    hloref_context_free(call.context);
    free(call.operands.items);
    for (int i = 0; i < call.option_count; i++)
        free(call.values[i].items);
    return status;
}
