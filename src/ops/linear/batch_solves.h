/* Factorisations and solves of every matrix in a tensor, computed in f64 and rounded once.
 * Inference must have passed. Each function gives `step` its first result. */
#ifndef HLO_OPS_LINEAR_BATCH_SOLVES_H
#define HLO_OPS_LINEAR_BATCH_SOLVES_H

#include "exec/execute.h"

typedef struct {
    bool is_left, is_lower, has_unit_diagonal;
    bool transposes, conjugates;
    const hlo_value *scale; /* a scalar that multiplies b, or NULL */
} hlo_solve_options;

hloref_error *hlo_solve_batch(hlo_step *step, hlo_value *a, hlo_value *b,
                              hlo_solve_options options);

/* With `out_infos`, which has room for each matrix, it does as LAPACK's potrf does. Without, the
 * other triangle becomes zero, and a matrix that is not positive definite becomes NaN. */
hloref_error *hlo_cholesky_batch(hlo_step *step, hlo_value *a, bool is_lower, int32_t *out_infos);

/* As LAPACK's getrf; `out_infos` may be NULL. Neither function writes the infos of empty matrices.
 */
hloref_error *hlo_lu_batch(hlo_step *step, hlo_value *a, int32_t *out_pivots, int32_t *out_infos);

#endif
