/* An item is one word: a position in its low bits, and above them as much of a key as fits. Only
 * the bits in which the keys differ cost a pass. */
#include "ops/sort/radix_sort.h"

#include <string.h>

#include "base/integers.h"

enum { MOST_INSERTED = 40, NARROW_DIGIT = 8, WIDE_DIGIT = 11, LEAST_WIDE_LENGTH = 1024 };

typedef struct {
    hlo_pool *pool;
    uint64_t *items, *spare;
    int64_t length;
    int position_bits;
} row;

static uint64_t low_bits(int count)
{
    return (UINT64_C(1) << count) - 1;
}

/* Where a loop that has reached item `first` may go on to. That is no further after an interrupt.
 */
static inline int64_t next_stop(const row *self, int64_t first)
{
    enum { STRETCH = 1 << 16 };
    if (self->length <= STRETCH)
        return self->length;
    return hlo_should_stop(self->pool, 0) ? first : hlo_lesser(first + STRETCH, self->length);
}

static void insertion_sort(const row *self)
{
    uint64_t *items = self->items;
    const uint64_t positions = low_bits(self->position_bits);
    for (int64_t i = 1, length = self->length; i < length; i++) {
        const uint64_t moved = items[i];
        int64_t j = i;
        for (; j > 0 && (moved | positions) < items[j - 1]; j--)
            items[j] = items[j - 1];
        items[j] = moved;
    }
}

/* Moves the items by the digit at `shift`, whose counts are given, and counts the next digit. */
static void radix_pass(row *self, int shift, int digit_bits, uint64_t *restrict counts,
                       uint64_t *restrict next_counts)
{
    const uint64_t mask = low_bits(digit_bits);
    for (uint64_t digit = 0, total = 0; digit <= mask; digit++) {
        const uint64_t count = counts[digit];
        counts[digit] = total;
        total += count;
    }
    uint64_t *restrict from = self->items, *restrict to = self->spare;
    if (next_counts) {
        memset(next_counts, 0, sizeof *next_counts << digit_bits);
        for (int64_t i = 0, stop; i < (stop = next_stop(self, i));) {
            for (; i < stop; i++) {
                const uint64_t item = from[i], digits = item >> shift;
                to[counts[digits & mask]++] = item;
                next_counts[digits >> digit_bits & mask]++;
            }
        }
    } else {
        for (int64_t i = 0, stop; i < (stop = next_stop(self, i));)
            for (; i < stop; i++)
                to[counts[from[i] >> shift & mask]++] = from[i];
    }
    self->spare = self->items;
    self->items = to;
}

/* Sorts by the bits of (key - least) from `shift` on, of which there are `key_bits`. */
static void sort_by_bits(row *self, hlo_sort_key key, uint64_t least, int shift, int key_bits)
{
    const int position_bits = self->position_bits;
    const int passes =
        (int)hlo_divide_up(key_bits, self->length < LEAST_WIDE_LENGTH ? NARROW_DIGIT : WIDE_DIGIT);
    const int digit_bits = (int)hlo_divide_up(key_bits, passes);
    const uint64_t positions = low_bits(position_bits), mask = low_bits(digit_bits);
    uint64_t counts[2][1 << WIDE_DIGIT], *items = self->items;
    memset(counts[0], 0, sizeof **counts << digit_bits);
    for (int64_t i = 0, stop; i < (stop = next_stop(self, i));) {
        for (; i < stop; i++) {
            const uint64_t position = items[i] & positions;
            const uint64_t bits = ((key.bits[position] ^ key.flip) - least) >> shift;
            items[i] = bits << position_bits | position;
            counts[0][bits & mask]++;
        }
    }
    if (self->length <= MOST_INSERTED) {
        insertion_sort(self);
        return;
    }
    for (int pass = 0; pass < passes; pass++)
        radix_pass(self, position_bits + pass * digit_bits, digit_bits, counts[pass % 2],
                   pass + 1 < passes ? counts[(pass + 1) % 2] : NULL);
}

static void sort_by_key(row *self, hlo_sort_key key)
{
    uint64_t least = UINT64_MAX, most = 0, differing = 0;
    for (int64_t i = 0; i < self->length; i++) {
        const uint64_t bits = key.bits[i] ^ key.flip;
        least = bits < least ? bits : least;
        most = bits > most ? bits : most;
        differing |= key.bits[i] ^ key.bits[0];
    }
    if (!differing)
        return;
    const int end = 64 - __builtin_clzll(most - least), room = 64 - self->position_bits;
    for (int shift = __builtin_ctzll(differing); shift < end; shift += room)
        sort_by_bits(self, key, least, shift, (int)hlo_lesser(room, end - shift));
}

void hlo_radix_sort(hlo_pool *pool, const hlo_sort_keys *keys, int64_t first, int64_t length,
                    int64_t kept, uint64_t *scratch, int64_t *out_places)
{
    row self = {pool, scratch, scratch + length, length, 64 - __builtin_clzll((uint64_t)length)};
    for (int64_t i = 0, stop; i < (stop = next_stop(&self, i));)
        for (; i < stop; i++)
            scratch[i] = (uint64_t)i;
    for (int k = keys->count - 1; k >= 0 && !pool->is_interrupted; k--)
        sort_by_key(&self, (hlo_sort_key){keys->items[k].bits + first, keys->items[k].flip});
    const uint64_t positions = low_bits(self.position_bits);
    for (int64_t i = 0, stop; i < (stop = hlo_lesser(next_stop(&self, i), kept));)
        for (; i < stop; i++)
            out_places[i] = first + (int64_t)(self.items[i] & positions);
}
