/* The outcomes of checks, and their report in JUnit's XML. */
#ifndef HLO_CLI_JUNIT_H
#define HLO_CLI_JUNIT_H

#include "cli/report.h"

typedef struct {
    char *path, *name;
    double seconds;
    hloref_status status;
    char *message, *diagnostic; /* of a failure */
} cli_outcome;

/* The XML is well formed whatever bytes the texts hold. */
hloref_status cli_write_junit(const cli_outcome outcomes[], size_t count, FILE *stream);

#endif
