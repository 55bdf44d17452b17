/* What the rules of data movement have in common. */
#ifndef HLO_INFER_MOVEMENT_MOVEMENT_CHECKS_H
#define HLO_INFER_MOVEMENT_MOVEMENT_CHECKS_H

#include "infer/infer.h"

/* One entry for each dimension, from an attribute or an operand. Either may be unknown. */
typedef struct {
    int count; /* or HLO_UNRANKED */
    bool is_known;
    int64_t items[HLO_MAX_RANK];
} hlo_dimension_list;

/* A stored integer. A ui64 from 2^63 up gives INT64_MAX, which is as far out of any bounds. */
static inline int64_t hlo_load_index(hlo_element element, const void *from)
{
    const int64_t index = hlo_load_integer(element, from);
    return element == HLO_U64 && index < 0 ? INT64_MAX : index;
}

static inline int64_t hlo_clamp_start(int64_t start, int64_t highest)
{
    const int64_t capped = start < highest ? start : highest;
    return capped < 0 ? 0 : capped;
}

hloref_error *hlo_list_from_attribute(const hlo_op *op, const char *name,
                                      hlo_dimension_list *out_list);
hloref_error *hlo_list_from_operand(const hlo_inference *in, int operand, const char *name,
                                    hlo_dimension_list *out_list);
/* The entries of an operand that has passed inference. */
void hlo_list_read(const hlo_value *list, int64_t *out_items);

/* Both take three lists, and check that they are as long as `*rank`, which they supply if it is
 * unknown. The operands are consecutive, and must have one type. */
hloref_error *hlo_lists_from_attributes(const hlo_op *op, const char *const names[3], int *rank,
                                        hlo_dimension_list out_lists[3]);
hloref_error *hlo_lists_from_operands(const hlo_inference *in, int first,
                                      const char *const names[3], int *rank,
                                      hlo_dimension_list out_lists[3]);

/* `count` must equal `*rank`, and supplies it if it is unknown. */
hloref_error *hlo_require_one_per_dimension(const char *what, int count, int *rank);
/* The sizes that are known must fit in `operand`, which has their rank. */
hloref_error *hlo_require_slice_sizes(const char *constraint, const hlo_dimension_list *sizes,
                                      const hlo_type *operand);
hloref_error *hlo_require_indices(const char *what, const hlo_type *type);
/* Gives the result the element type of `operand`, which must not be quantised per axis. */
hloref_error *hlo_pass_element(hlo_type *result, const hlo_type *operand);

/* `type` with a known rank, if `rank` is: the dimensions of an unranked one are dynamic. */
hlo_type hlo_with_rank(const hlo_type *type, int rank);

/* Whether a size can be no larger than dimension d. */
static inline bool hlo_size_may_fit(int64_t size, const hlo_type *type, int d)
{
    return hlo_type_bound(type, d) == HLO_DYNAMIC || size <= hlo_type_bound(type, d);
}

#endif
