/* The command's one set of outputs. Whatever is not committed is removed when the process exits or
 * a signal ends it. */
#ifndef HLO_CLI_OUTPUTS_H
#define HLO_CLI_OUTPUTS_H

#include "cli/report.h"
#include "hloref/golden.h"

hloref_status cli_outputs_start(void);
hloref_outputs *cli_outputs(void);

/* Protects the file that an operand or an option's value names, if it names one. */
hloref_status cli_protect(const char *word);

/* Loads a case with its results, and protects its files. The caller frees it even after a failure.
 */
hloref_status cli_load_case(const char *folder, hloref_context *context, hloref_case **out_case);

/* First makes sure that standard output was written. */
hloref_status cli_outputs_commit(void);

#endif
