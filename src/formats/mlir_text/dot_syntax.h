/* The pretty forms of dot and dot_general, from the operands to the dictionary. */
#ifndef HLO_FORMATS_MLIR_TEXT_DOT_SYNTAX_H
#define HLO_FORMATS_MLIR_TEXT_DOT_SYNTAX_H

#include "formats/mlir_text/op_syntax.h"

/* ", precision = [DEFAULT, HIGH]", which is optional. */
extern const hlo_syntax_hook hlo_precision_syntax;
/* ", batching_dims = [0] x [0], contracting_dims = [2] x [1]", a precision and an algorithm. */
extern const hlo_syntax_hook hlo_dot_general_syntax;

/* What follows #stablehlo.dot. */
hlo_attr *hlo_parse_dot_attribute(hlo_parser *p);

#endif
