/* The limits that hloref states. Input past one is refused with HLOREF_LIMIT. */
#ifndef HLO_BASE_LIMITS_H
#define HLO_BASE_LIMITS_H

#include <stdint.h>

/* Of the product of a shape's sizes other than 0. Leaves room to multiply by an element's size. */
#define HLO_MAX_ELEMENTS (INT64_C(1) << 58)

/* Of one op: the elements that it reads of an operand, counting broadcasts and windows in full. */
#define HLO_MAX_WORK 0x1p39

enum {
    HLO_WORK_PER_STEP = 1 << 20,       /* one op may do this much for each step of --max-steps */
    HLO_MULTIPLICATIONS_PER_WORK = 64, /* in a product of matrices, they cost about one read */
    HLO_MAX_RANK = 32,
    HLO_MAX_NESTING = 256,
    HLO_MAX_TUPLE_SIZE = 1 << 20, /* members, at all levels together */
    HLO_MAX_ATTRIBUTES = 4096,    /* in one dictionary */
    HLO_MAX_CALL_DEPTH = 1000,
    HLO_MAX_THREADS = 1024,
    HLO_LEAST_STACK_BYTES = 512 << 10, /* free, on the calling thread */
};

#endif
