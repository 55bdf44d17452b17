/* What a fold kernel takes. It combines runs of elements into totals with one commutative op.
 *
 * Totals have the operand's compute type, but the products of f32 are f64. A float product takes
 * its elements in order. Float sums have kernels of their own, in sums.h. */
#ifndef HLO_KERNELS_REDUCE_FOLD_H
#define HLO_KERNELS_REDUCE_FOLD_H

#include "kernels/kernels.h"

typedef struct hlo_term_range hlo_term_range; /* sums.h */

/* An operand that is read where it lies. Its rows are contiguous, and need no padding. */
typedef struct {
    const int64_t *row_offsets; /* in bytes, within a group */
    int64_t group_stride;       /* in bytes */
    const char *end;            /* of what may be read */
} hlo_fold_layout;

/* Each array is followed by room for HLO_KERNEL_PADDING more elements. */
struct hlo_fold_args {
    const void *operand;           /* [groups][length][width] */
    const hlo_fold_layout *layout; /* NULL if that is contiguous; else there is no trail */
    void *totals;                  /* [groups][width] */
    void *trail;                   /* NULL, or every total on the way, in the operand's shape */
    size_t groups, length, width;
    bool is_fresh; /* the totals hold nothing yet */

    int64_t *positions;    /* [groups], for a search */
    hlo_term_range *range; /* for a plain float sum */
};

/* The kernels under this name, for types of 32 and 64 bits, only search. In each row of width 1,
 * they find the first element that equals its total or is a NaN, or else give `length`. */
#define HLO_FOLD_SEARCH HLO_K_EQUAL

#endif
