/* SplitMix64: seeded random bits, the same on every machine. */
#ifndef HLO_NUMERIC_SPLIT_MIX_H
#define HLO_NUMERIC_SPLIT_MIX_H

#include <stdint.h>

static inline uint64_t hlo_split_mix(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* As a hash. */
static inline uint64_t hlo_mix_bits(uint64_t bits)
{
    return hlo_split_mix(&bits);
}

#endif
