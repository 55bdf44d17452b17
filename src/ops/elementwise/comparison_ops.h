/* Comparison and selection on tiles, for other families to reuse. */
#ifndef HLO_OPS_ELEMENTWISE_COMPARISON_OPS_H
#define HLO_OPS_ELEMENTWISE_COMPARISON_OPS_H

#include "exec/tile_program.h"
#include "infer/elementwise/elementwise_rules.h"

/* Takes two registers of stored elements. */
int hlo_tile_compare(hlo_tiler *tiler, hlo_direction direction, hlo_element element, int lhs,
                     int rhs);

/* From stored floats to integers, of the type below, that order as IEEE 754's totalOrder does. */
int hlo_tile_total_order_key(hlo_tiler *tiler, int stored, hlo_element element);

static inline hlo_element hlo_total_order_element(hlo_element element)
{
    return hlo_integer_element(HLO_SIGNED, 8 * hlo_elements[element].bytes);
}

/* The `tile` function of a select. */
int hlo_tile_select(hlo_tiler *tiler, const hlo_op *op, const int operands[]);

#endif
