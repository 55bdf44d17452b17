#include "ops/random/counter_rng.h"

void hlo_threefry(uint64_t key, uint64_t first, hlo_random_words *out_words)
{
    for (uint32_t i = 0; i < HLO_RNG_COUNTERS; i++) {
        const uint32_t count = (uint32_t)first + i;
        hlo_threefry_block((uint32_t)key, (uint32_t)(key >> 32), count,
                           (uint32_t)(first >> 32) + (count < i), &out_words->of[0][i],
                           &out_words->of[1][i]);
    }
}

void hlo_philox(uint64_t key, hlo_counter first, hlo_random_words *out_words)
{
    for (uint32_t i = 0; i < HLO_RNG_COUNTERS; i++) {
        const hlo_counter counter = hlo_counter_plus(first, i);
        uint32_t x[4] = {(uint32_t)counter.low, (uint32_t)(counter.low >> 32),
                         (uint32_t)counter.high, (uint32_t)(counter.high >> 32)};
#pragma GCC unroll 10
        for (uint32_t round = 0; round < 10; round++) {
            const uint64_t p = x[0] * UINT64_C(0xD2511F53), q = x[2] * UINT64_C(0xCD9E8D57);
            x[0] = (uint32_t)(q >> 32) ^ x[1] ^ ((uint32_t)key + round * 0x9E3779B9U);
            x[1] = (uint32_t)q;
            x[2] = (uint32_t)(p >> 32) ^ x[3] ^ ((uint32_t)(key >> 32) + round * 0xBB67AE85U);
            x[3] = (uint32_t)p;
        }
        for (int w = 0; w < 4; w++)
            out_words->of[w][i] = x[w];
    }
}
