/* Lets an op work in other types than its neighbours do. Both run under hlo_arena_run. */
#ifndef HLO_PASSES_REWRITE_CONVERSIONS_H
#define HLO_PASSES_REWRITE_CONVERSIONS_H

#include "ir/module.h"

/* The operand now reaches `op` as `type`, through a new op named `conversion`. */
void hlo_convert_operand(hlo_op *op, int index, const char *conversion, const hlo_type *type);
/* `op` now gives `type`, and a new op makes from that the value that its users know. */
void hlo_convert_result(hlo_op *op, int index, const char *conversion, const hlo_type *type);

#endif
