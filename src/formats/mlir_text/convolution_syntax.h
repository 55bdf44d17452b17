/* The pretty form of convolution, and of its dimension numbers. */
#ifndef HLO_FORMATS_MLIR_TEXT_CONVOLUTION_SYNTAX_H
#define HLO_FORMATS_MLIR_TEXT_CONVOLUTION_SYNTAX_H

#include "formats/mlir_text/op_syntax.h"

/* What follows #stablehlo.conv: such layouts, or "raw" and fields. Both give the same dictionary.
 */
hlo_attr *hlo_parse_convolution_attribute(hlo_parser *p);

#endif
