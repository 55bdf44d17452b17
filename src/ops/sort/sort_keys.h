/* Sort keys: for each element, an integer that orders as the element does. */
#ifndef HLO_OPS_SORT_SORT_KEYS_H
#define HLO_OPS_SORT_SORT_KEYS_H

#include "exec/execute.h"
#include "ops/reduce/patterns.h"

/* Element i comes before element j if (bits[i] ^ flip) < (bits[j] ^ flip), as unsigned numbers. */
typedef struct {
    uint64_t *bits; /* from the heap, in row-major order */
    uint64_t flip;
} hlo_sort_key;

/* The key that orders a tensor of real elements upwards, floats in their total order. */
hloref_error *hlo_total_order_key(const hloref_context *context, const hlo_value *tensor,
                                  hlo_sort_key *out_key);

typedef struct {
    hlo_sort_key items[HLO_MOST_SORT_KEYS]; /* the most significant first */
    int count;
} hlo_sort_keys;

/* Gives keys that order the row-major operands of a sort just as its comparator does, or none if
 * that cannot be shown. Free them on failure too. */
hloref_error *hlo_comparator_keys(const hlo_step *step, hlo_sort_keys *out_keys);
void hlo_sort_keys_free(hlo_sort_keys *keys);

#endif
