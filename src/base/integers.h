/* Arithmetic on sizes and counts. */
#ifndef HLO_BASE_INTEGERS_H
#define HLO_BASE_INTEGERS_H

#include <stdint.h>

static inline int64_t hlo_lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t hlo_greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* How many pieces of `size` cover `count`. */
static inline int64_t hlo_divide_up(int64_t count, int64_t size)
{
    return count / size + (count % size != 0);
}

#endif
