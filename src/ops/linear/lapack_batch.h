/* Runs a signature's routine on every matrix of a batch, in f64, and rounds the results once. */
#ifndef HLO_OPS_LINEAR_LAPACK_BATCH_H
#define HLO_OPS_LINEAR_LAPACK_BATCH_H

#include "exec/execute.h"
#include "infer/linear/matrix_calls.h"

hloref_error *hlo_eval_lapack_call(hlo_step *step);

/* In any other layout than its own, a library would see other matrices than the program's tensors.
 * It is column-major for a matrix, and row-major for all else. */
bool hlo_has_layout(const hlo_op *op, bool of_result, int index, bool is_column_major);
hloref_error *hlo_check_lapack_layouts(const hlo_op *op);

#endif
