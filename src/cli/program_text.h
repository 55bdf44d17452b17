/* Program files, whole or in the parts that `// -----` lines divide them into. */
#ifndef HLO_CLI_PROGRAM_TEXT_H
#define HLO_CLI_PROGRAM_TEXT_H

#include "cli/report.h"

/* What diagnostics call the file at `path`, which is "-" for standard input. */
const char *cli_file_name(const char *path);

hloref_status cli_load_module(const char *path, hloref_module **out_module);

/* As hloref_module_read_parts. */
bool cli_visit_parts(const char *path, hloref_part_visitor *visit, void *data);

#endif
