/* Recognises the reducers and comparators that frameworks write, by their structure. */
#ifndef HLO_OPS_REDUCE_PATTERNS_H
#define HLO_OPS_REDUCE_PATTERNS_H

#include "ir/module.h"
#include "kernels/kernels.h"

/* HLO_K_MAXIMUM if a reducer of (value, index) pairs is argmax, HLO_K_MINIMUM if it is argmin, and
 * else HLO_K_NONE. Both are associative. */
hlo_kernel hlo_region_extreme(const hlo_region *region);

/* Whether a region is one comparison of its two arguments in their order: >, >=, < or <=, and not
 * in the total order. */
bool hlo_region_compares(const hlo_region *region, bool *out_is_less, bool *out_is_strict);

/* Whether a reducer is log(exp(a) + exp(b)) on real numbers, which but for rounding is associative
 * and commutative. */
bool hlo_region_is_log_add_exp(const hlo_region *region);

enum { HLO_MOST_SORT_KEYS = 16 };

/* One comparison, as `lesser` < `greater`. */
typedef struct {
    hlo_ssa *lesser, *greater;
    bool is_total_order;
} hlo_key_comparison;

/* Takes apart a comparator that is a lexicographic chain of strict comparisons, most significant
 * first. Returns how many there are, or 0 for any other comparator. */
int hlo_find_key_comparisons(const hlo_region *region,
                             hlo_key_comparison out_comparisons[HLO_MOST_SORT_KEYS]);

#endif
