/* The pretty forms of dot and dot_general, from the operands to the dictionary. */
#ifndef HLO_FORMATS_MLIR_TEXT_DOT_SYNTAX_H
#define HLO_FORMATS_MLIR_TEXT_DOT_SYNTAX_H

#include "formats/mlir_text/op_syntax.h"

/* What follows #stablehlo.dot. */
hlo_attr *hlo_parse_dot_attribute(hlo_parser *p);

#endif
