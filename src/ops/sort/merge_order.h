/* Orders the rows of a sort's operands by calling its comparator. */
#ifndef HLO_OPS_SORT_MERGE_ORDER_H
#define HLO_OPS_SORT_MERGE_ORDER_H

#include "exec/execute.h"

/* The operands are row-major and not empty, with rows of `length`. Gives the place that each
 * element of a result comes from: a permutation of each row, whatever the comparator says. */
hloref_error *hlo_order_by_comparator(const hlo_step *step, int64_t length, int64_t *out_places);

#endif
