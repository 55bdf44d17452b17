/* Writes IR as text that today's MLIR parses, and that hloref reads back to the same IR.
 *
 * The IR may have been built or changed by hand. It must be as the verifier would accept it, with
 * every attribute in the kind that its schema names. Of locations and names, only the names of
 * arguments are kept. Write errors are left for the caller to find. Call within
 * hlo_environment_enter. */
#ifndef HLO_FORMATS_MLIR_TEXT_PRINTER_H
#define HLO_FORMATS_MLIR_TEXT_PRINTER_H

#include "ir/module.h"

hloref_error *hlo_print_module(const hlo_module *module, FILE *stream);
/* The text that the module was read from, if it has one. */
hloref_error *hlo_print_as_given(const hlo_module *module, FILE *stream);
/* Makes the printed module its own source, so that its places are lines of that text. */
hloref_error *hlo_print_as_source(hlo_module *module);
/* Into memory, which the caller frees. The text ends with a NUL. */
hloref_error *hlo_module_text(const hlo_module *module, char **out_text, size_t *out_size);

#endif
