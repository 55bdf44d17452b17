/* Replaces a costly chain on one large tensor of 8 or 16 bits by a table of all its results. */
#ifndef HLO_PASSES_OPTIMIZE_TABLES_H
#define HLO_PASSES_OPTIMIZE_TABLES_H

#include "passes/optimize/constants.h"

/* Gives such fused ops of the function the attributes "table" and "key", its operand. */
void hlo_tabulate(hlo_constants *constants, hlo_function *function);

#endif
