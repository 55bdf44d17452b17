/* Folds the columns of a view where they lie, as for the windows of a pooling, with no copy. */
#ifndef HLO_OPS_REDUCE_STRIDED_FOLD_H
#define HLO_OPS_REDUCE_STRIDED_FOLD_H

#include "kernels/reduce/fold.h"
#include "ops/reduce/fold_input.h"

/* The input as [groups][length][width]. Threads may share it. */
typedef struct {
    const hlo_reader *whole;
    hlo_reader rows, columns; /* of one group, and of one row */
    int64_t length, width;
    const char *end;
    size_t total_bytes, parts;
} hlo_strided_fold;

/* `length` and `width` each multiply some of the last dimensions. Returns whether the input can be
 * folded in this way, and is better for it. */
bool hlo_strided_fold_init(hlo_strided_fold *out_fold, const hlo_fold_input *input, int64_t length,
                           int64_t width, hlo_element total);

/* Folds a box whose corner is element `first` into its totals, each in order. Its width counts
 * whole elements, and it gives no operand. */
void hlo_fold_strided(const hlo_strided_fold *fold, hlo_fold_fn *kernel, int64_t first,
                      const hlo_fold_args *box);

#endif
