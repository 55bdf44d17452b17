/* Seeded choices, and the short lists that they are made of. C leaves the order of a call's
 * arguments open, so no expression may make two choices. */
#ifndef HLO_JUDGE_GENERATE_DICE_H
#define HLO_JUDGE_GENERATE_DICE_H

#include <assert.h>

#include "ir/type.h"
#include "numeric/split_mix.h"

typedef struct {
    uint64_t state;
} hlo_dice;

/* Both ends may come up. An empty range gives `least`. */
static inline int64_t hlo_roll(hlo_dice *dice, int64_t least, int64_t most)
{
    const uint64_t bits = hlo_split_mix(&dice->state);
    return most <= least ? least : least + (int64_t)(bits % (uint64_t)(most - least + 1));
}

static inline int hlo_pick(hlo_dice *dice, int count)
{
    return (int)hlo_roll(dice, 0, count - 1);
}

static inline bool hlo_chance(hlo_dice *dice, int percent)
{
    return hlo_pick(dice, 100) < percent;
}

#define HLO_COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define HLO_PICK_FROM(dice, array) ((array)[hlo_pick(dice, HLO_COUNT_OF(array))])

/* Takes candidates one at a time. The last for which this is true is a fair choice by weight. */
static inline bool hlo_prefer(hlo_dice *dice, int weight, int *total_weight)
{
    *total_weight += weight;
    return weight && hlo_pick(dice, *total_weight) < weight;
}

typedef struct {
    int count;
    int64_t items[HLO_MAX_RANK];
} hlo_list;

static inline void hlo_push(hlo_list *list, int64_t item)
{
    assert(list->count < HLO_MAX_RANK);
    list->items[list->count++] = item;
}

static inline hlo_list hlo_dims_of(const hlo_type *type)
{
    hlo_list dims = {0};
    for (int d = 0; d < type->rank; d++)
        hlo_push(&dims, type->dims[d]);
    return dims;
}

/* 0, 1, ... */
static inline hlo_list hlo_first_numbers(int count)
{
    hlo_list list = {0};
    while (list.count < count)
        hlo_push(&list, list.count);
    return list;
}

static inline hlo_list hlo_shuffled(hlo_dice *dice, hlo_list list)
{
    for (int i = list.count - 1; i > 0; i--) {
        const int other = hlo_pick(dice, i + 1);
        const int64_t item = list.items[i];
        list.items[i] = list.items[other];
        list.items[other] = item;
    }
    return list;
}

/* An order of `count` things: often the plain one, for which compilers have their own code. */
static inline hlo_list hlo_some_order(hlo_dice *dice, int count)
{
    const hlo_list plain = hlo_first_numbers(count);
    return hlo_chance(dice, 50) ? plain : hlo_shuffled(dice, plain);
}

/* `count` of the numbers below `limit`, ascending. */
static inline hlo_list hlo_subset(hlo_dice *dice, int count, int limit)
{
    hlo_list list = {0};
    for (int i = 0; i < limit; i++)
        if (hlo_pick(dice, limit - i) < count - list.count)
            hlo_push(&list, i);
    return list;
}

static inline int64_t hlo_some_divisor(hlo_dice *dice, int64_t number)
{
    int64_t divisor = 1;
    int total = 0;
    for (int64_t candidate = 1; candidate <= number; candidate++)
        if (hlo_prefer(dice, number % candidate == 0, &total))
            divisor = candidate;
    return divisor;
}

#endif
