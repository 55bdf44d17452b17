/* Orders the rows of a row-major tensor by sort keys. Equal elements keep their order. */
#ifndef HLO_OPS_SORT_KEY_ORDER_H
#define HLO_OPS_SORT_KEY_ORDER_H

#include "ops/sort/sort_keys.h"

/* Gives, for each row, the places in the tensor of its first `kept` elements in order. No count is
 * 0, and `kept` may be less than `length` only with one key. */
hloref_error *hlo_order_by_keys(const hloref_context *context, const hlo_sort_keys *keys,
                                int64_t rows, int64_t length, int64_t kept, int64_t *out_places);

#endif
