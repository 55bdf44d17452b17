/* The command's one set of outputs. Whatever is not committed is removed when the process exits or
 * a signal ends it. */
#ifndef HLO_CLI_OUTPUTS_H
#define HLO_CLI_OUTPUTS_H

#include "cli/report.h"
#include "hloref/outputs.h"

hloref_status cli_outputs_start(void);
hloref_outputs *cli_outputs(void);

/* Protects the file that an operand or an option's value names, if it names one. */
hloref_status cli_protect(const char *word);

/* First makes sure that standard output was written. */
hloref_status cli_outputs_commit(void);

#endif
