/* Writes the pretty forms of ops, by the syntax strings that formats/mlir_text/op_syntax.h
 * describes.
 *
 * A form is first tried with no stream. The functions here, and the hooks, return false if it
 * cannot express the op, which is then written in the generic form. */
#ifndef HLO_FORMATS_MLIR_TEXT_SYNTAX_PRINTER_H
#define HLO_FORMATS_MLIR_TEXT_SYNTAX_PRINTER_H

#include "formats/mlir_text/writer.h"

/* Writes the op's name and all that follows it, or else nothing. */
bool hlo_write_pretty_form(hlo_writer *w, const hlo_op *op);

/* For hooks */

/* Writes by another syntax string. */
bool hlo_write_syntax(hlo_writer *w, const hlo_op *op, const char *syntax);
/* Leaves an attribute out of the op's dictionary, and returns it; NULL if the op lacks it. */
const hlo_attr *hlo_take_attribute(hlo_writer *w, const hlo_op *op, const char *name);

#endif
