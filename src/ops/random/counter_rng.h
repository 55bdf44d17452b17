/* Threefry-2x32-20 and Philox-4x32-10, from Salmon et al., "Parallel random numbers: as easy as
 * 1, 2, 3" (SC 2011). Each turns a key and consecutive counters into random words. */
#ifndef HLO_OPS_RANDOM_COUNTER_RNG_H
#define HLO_OPS_RANDOM_COUNTER_RNG_H

#include <stdint.h>

enum { HLO_RNG_COUNTERS = 64 };

/* Word w of counter i is of[w][i]. */
typedef struct {
    uint32_t of[4][HLO_RNG_COUNTERS];
} hlo_random_words;

typedef struct {
    uint64_t low, high;
} hlo_counter;

static inline hlo_counter hlo_counter_plus(hlo_counter counter, uint64_t steps)
{
    return (hlo_counter){counter.low + steps, counter.high + (counter.low + steps < steps)};
}

/* Words 2 * pair and 2 * pair + 1 of a counter, the first of them in the low half. */
static inline uint64_t hlo_random_pair(const hlo_random_words *words, int pair, int counter)
{
    return words->of[2 * pair][counter] | (uint64_t)words->of[2 * pair + 1][counter] << 32;
}

/* On the two halves of one key and of one counter. */
static inline void hlo_threefry_block(uint32_t low, uint32_t high, uint32_t x, uint32_t y,
                                      uint32_t *out_x, uint32_t *out_y)
{
    static const int rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};
    const uint32_t keys[3] = {low, high, low ^ high ^ 0x1BD11BDAU};
    x += low;
    y += high;
#pragma GCC unroll 20
    for (uint32_t round = 1; round <= 20; round++) {
        const int bits = rotations[(round - 1) % 8];
        x += y;
        y = (y << bits | y >> (32 - bits)) ^ x;
        if (round % 4 == 0) {
            x += keys[round / 4 % 3];
            y += keys[(round / 4 + 1) % 3] + round / 4;
        }
    }
    *out_x = x;
    *out_y = y;
}

/* Gives two words for each counter. */
void hlo_threefry(uint64_t key, uint64_t first, hlo_random_words *out_words);
void hlo_philox(uint64_t key, hlo_counter first, hlo_random_words *out_words);

#endif
