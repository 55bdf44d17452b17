/* Fills a tensor with the bits that XLA's rng_bit_generator gives it. */
#ifndef HLO_OPS_RANDOM_RANDOM_BITS_H
#define HLO_OPS_RANDOM_RANDOM_BITS_H

#include "base/pool.h"
#include "ops/random/counter_rng.h"
#include "tensor/value.h"

/* `tensor` is row-major. Returns the first counter that was not used. */
hlo_counter hlo_fill_random_bits(hlo_pool *pool, bool is_threefry, uint64_t key, hlo_counter first,
                                 hlo_value *tensor);

#endif
