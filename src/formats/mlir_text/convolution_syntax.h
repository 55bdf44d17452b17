/* The pretty form of convolution, and of its dimension numbers. */
#ifndef HLO_FORMATS_MLIR_TEXT_CONVOLUTION_SYNTAX_H
#define HLO_FORMATS_MLIR_TEXT_CONVOLUTION_SYNTAX_H

#include "formats/mlir_text/op_syntax.h"

/* "dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]}". */
extern const hlo_syntax_hook hlo_convolution_syntax;

/* What follows #stablehlo.conv: such layouts, or "raw" and fields. Both give the same dictionary.
 */
hlo_attr *hlo_parse_convolution_attribute(hlo_parser *p);

#endif
