/* The pretty forms of ops with regions. */
#ifndef HLO_OPS_REGION_SYNTAX_H
#define HLO_OPS_REGION_SYNTAX_H

#include "formats/mlir_text/op_syntax.h"

extern const hlo_syntax_hook hlo_reduce_syntax;
extern const hlo_syntax_hook hlo_while_syntax;
extern const hlo_syntax_hook hlo_scan_syntax;

#endif
