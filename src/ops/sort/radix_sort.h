/* A stable sort of the positions in a row, by one key after another. */
#ifndef HLO_OPS_SORT_RADIX_SORT_H
#define HLO_OPS_SORT_RADIX_SORT_H

#include "ops/sort/sort_keys.h"

/* Orders the `length` elements from `first` on, and gives the places of the first `kept`.
 * `scratch` has room for twice `length`. */
void hlo_radix_sort(hlo_pool *pool, const hlo_sort_keys *keys, int64_t first, int64_t length,
                    int64_t kept, uint64_t *scratch, int64_t *out_places);

#endif
