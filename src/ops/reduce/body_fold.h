/* Left folds by any body, with one lane for each result. */
#ifndef HLO_OPS_REDUCE_BODY_FOLD_H
#define HLO_OPS_REDUCE_BODY_FOLD_H

#include "exec/region_tiles.h"

/* The tensors of one fold, `count` of each kind, with the body's element types. */
typedef struct {
    int count;
    hlo_value *const *inputs; /* in row-major order, one element for each state at each step */
    hlo_value *const *states; /* row-major; they hold the start, and then the result */
    hlo_value *const *trails; /* NULL, or row-major tensors for the states after every step */
} hlo_fold_tensors;

hloref_error *hlo_fold_body(hlo_heap *heap, hlo_body *body, hlo_fold_tensors tensors);

/* The same for an associative body, whose inputs have the steps as their first dimension. Where
 * the states are too few to fill the lanes, stretches of the steps are folded side by side. */
hloref_error *hlo_fold_associative(hlo_heap *heap, hlo_body *body, hlo_fold_tensors tensors);

#endif
