/* Seeded random numbers, the same on every machine. */
#ifndef HLO_TESTS_RANDOM_H
#define HLO_TESTS_RANDOM_H

#include <stdint.h>

#include "numeric/split_mix.h"

static inline uint64_t random_bits(uint64_t *state)
{
    return hlo_split_mix(state);
}

static inline int random_below(uint64_t *state, int limit)
{
    return (int)(random_bits(state) % (uint64_t)limit);
}

static inline double random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(state) >> 11) * 0x1p-53);
}

#endif
