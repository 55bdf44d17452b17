/* A command is a row of data: its options drive both the parsing and the help. To add one, define
 * it in a file of its own, declare it below, and list it in main.c and local.mk. */
#ifndef HLO_CLI_COMMAND_H
#define HLO_CLI_COMMAND_H

#include "cli/report.h"
#include "hloref/golden.h"

typedef struct {
    const char *name;
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;
    bool repeats;
    bool is_read; /* its value may name a file, which no output may then replace */
} cli_option;

typedef struct {
    const char **items;
    size_t count;
} cli_words;

enum { CLI_MOST_OPTIONS = 24 };

/* A command line, parsed. */
typedef struct {
    cli_words operands;
    hloref_context *context; /* with the run options set */
    const cli_option *options[CLI_MOST_OPTIONS];
    cli_words values[CLI_MOST_OPTIONS];
    int option_count;
} cli_call;

typedef struct {
    const char *name;
    const char *operands; /* as "", "FILE", "GOLDEN ACTUAL" or "PATH..."; fixes how many it takes */
    const char *summary;
    const cli_option *options; /* ends with {0}; may be NULL */
    bool runs_programs;        /* and so takes --threads, --isa and the other run options */
    /* Its outputs (outputs.h) are kept if it returns HLOREF_OK or HLOREF_CHECK_FAILED. */
    hloref_status (*run)(const cli_call *call);
} cli_command;

extern const cli_command cli_run_command;
extern const cli_command cli_check_command;
extern const cli_command cli_verify_command;
extern const cli_command cli_infer_command;
extern const cli_command cli_rewrite_command;
extern const cli_command cli_inspect_command;
extern const cli_command cli_bench_command;
extern const cli_command cli_golden_command;
extern const cli_command cli_suite_command;
extern const cli_command cli_generate_command;
extern const cli_command cli_compare_command;
extern const cli_command cli_diverge_command;
extern const cli_command cli_passes_command;
extern const cli_command cli_fuzz_command;
extern const cli_command cli_reduce_command;
extern const cli_command cli_ops_command;
extern const cli_command cli_info_command;

/* `words[0]` is the command's name. */
hloref_status cli_invoke(const cli_command *command, int count, char *words[]);

/* `name` must be one of the command's options. An absent one has no values, or NULL. */
cli_words cli_values(const cli_call *call, const char *name);
const char *cli_value(const cli_call *call, const char *name);
bool cli_flag(const cli_call *call, const char *name);
/* Leaves `count` as it is if the option is absent. */
hloref_status cli_read_count(const cli_call *call, const char *name, uint64_t *count);
hloref_status cli_require_out(const cli_call *call, const char *command);

typedef struct {
    hloref_setting *items;
    size_t count;
} cli_settings;

/* Each value of the options in `names`, which ends with NULL. The caller frees the items. */
cli_settings cli_settings_of(const cli_call *call, const char *const names[]);
/* Reads --ulp, --atol and --rtol over the defaults in `bounds`. */
hloref_status cli_read_bounds(const cli_call *call, hloref_op_bounds *bounds);

#endif
