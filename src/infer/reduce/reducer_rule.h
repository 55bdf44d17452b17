/* The signatures of regions on scalars. */
#ifndef HLO_INFER_REDUCE_REDUCER_RULE_H
#define HLO_INFER_REDUCE_REDUCER_RULE_H

#include "infer/infer.h"

/* Requires (E0, ..., En, E0, ..., En) -> (E0, ..., En) on tensors of rank 0, where the element type
 * of inputs[i] is promotable to Ei. `what` names the region, after its constraint's number. */
hloref_error *hlo_require_reducer(const char *what, const hlo_region *region,
                                  const hlo_type *const inputs[], int count);
/* The same on tensors in the shapes of `inits`. */
hloref_error *hlo_require_reducer_on(const char *what, const hlo_region *region,
                                     const hlo_type *const inputs[], const hlo_type *const inits[],
                                     int count);

/* Ei, of a region that has passed. */
static inline const hlo_type *hlo_reducer_type(const hlo_region *region, int index)
{
    return hlo_region_arguments(region).items[index]->type;
}

/* Requires a tensor of rank 0 with the element type of `like`. */
hloref_error *hlo_require_scalar_of(const char *what, const hlo_type *type, const hlo_type *like);
/* Requires that the region returns one tensor<i1>. */
hloref_error *hlo_require_predicate_result(const char *what, const hlo_region *region);

#endif
