/* The uniform and the normal distribution of rng. Element i depends only on counter first + i. */
#ifndef HLO_OPS_RANDOM_DISTRIBUTIONS_H
#define HLO_OPS_RANDOM_DISTRIBUTIONS_H

#include "exec/context.h"
#include "ops/random/counter_rng.h"
#include "tensor/value.h"

/* `a` and `b` are scalars of the type of `tensor`, which is row-major. */
void hlo_fill_uniform(hlo_pool *pool, const hlo_value *a, const hlo_value *b, hlo_counter first,
                      hlo_value *tensor);
void hlo_fill_normal(const hloref_context *context, const hlo_value *a, const hlo_value *b,
                     hlo_counter first, hlo_value *tensor);

#endif
