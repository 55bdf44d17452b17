/* Makes up the elements of an input. It uses integers and IEEE 754's basic operations only, so a
 * seed gives the same bytes on every machine. */
#ifndef HLO_JUDGE_INPUTS_FILL_H
#define HLO_JUDGE_INPUTS_FILL_H

#include "judge/inputs/argument_uses.h"

typedef enum {
    HLO_FILL_RANDOM,
    HLO_FILL_EDGE,       /* edge values first, then ordinary and wild ones in turn */
    HLO_FILL_EXHAUSTIVE, /* every bit pattern, or every combination of the operands' */
} hlo_fill_kind;

/* Both ends belong to it. A long double holds every 64-bit integer. */
typedef struct {
    hlo_interval real;
    long double low, high;
} hlo_value_range;

typedef struct {
    hlo_fill_kind kind;
    uint64_t seed;
    int argument; /* each has its own random numbers */
    hlo_argument_use use;
    const hlo_value_range *range; /* may be NULL */
    bool walks_edges;             /* the seed picks which edge values a short tensor gets */
} hlo_fill;

/* `tensor` is in row-major order. Refuses a range that holds no value of its type. */
hloref_error *hlo_fill_tensor(const hlo_fill *fill, hlo_value *tensor);

#endif
