/* Replaces a costly chain on one large tensor of 8 or 16 bits by a table of all its results. */
#ifndef HLO_PASSES_OPTIMIZE_TABLES_H
#define HLO_PASSES_OPTIMIZE_TABLES_H

#include "passes/optimize/constants.h"

/* Gives such fused ops of the function the attributes "table" and "key", its operand. */
void hlo_tabulate(hlo_constants *constants, hlo_function *function);

/* A chain can become a table if all its inputs but one, the key, are such splats. */
bool hlo_is_constant_splat(const hlo_ssa *value);
bool hlo_types_suit_table(const hlo_type *key, const hlo_type *result);

#endif
