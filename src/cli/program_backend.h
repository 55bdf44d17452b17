/* A backend that is a program, started as PROGRAM CASE_DIR RESULT_DIR with no shell. Each request
 * has a temporary folder and a process group of its own, and neither outlasts it. */
#ifndef HLO_CLI_PROGRAM_BACKEND_H
#define HLO_CLI_PROGRAM_BACKEND_H

#include "cli/command.h"
#include "hloref/diverge.h"

typedef struct {
    const char *program;
    double timeout_seconds;
    hloref_context *context;
    hloref_status status; /* why it cancelled the search */
} cli_program_backend;

#define CLI_BACKEND_OPTION                                                                  \
    {                                                                                       \
        .name = "backend", .value = "PROGRAM", .help = "run as PROGRAM CASE_DIR RESULT_DIR" \
    }
#define CLI_TIMEOUT_OPTION                                                        \
    {                                                                             \
        .name = "timeout", .value = "SECONDS", .help = "for one run; default: 60" \
    }
#define CLI_LIBERTY_OPTIONS                                                                 \
    {.name = "allow",                                                                       \
     .value = "A,B",                                                                        \
     .repeats = true,                                                                       \
     .help = "widens the error model: flush, tf32, bf16-dots, narrow-sums; or none"},       \
    {                                                                                       \
        .name = "mark", .value = "WHAT", .help = "the open choices: disputed, spec or none" \
    }

/* Reads --backend and --timeout. */
hloref_status cli_read_backend(const cli_call *call, const char *command,
                               cli_program_backend *out_backend);
/* Reports the outcome of a search, unless the backend has cancelled it and said why. */
hloref_status cli_report_search(const cli_program_backend *backend, hloref_error *error);

/* `data` is a cli_program_backend. */
hloref_backend cli_ask_program;

#endif
