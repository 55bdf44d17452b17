/* The rules of JAX's custom calls to LAPACK, and the reading of their arguments.
 *
 * A target that ends in _ffi has its options in its backend_config. An older one has them as
 * operands before the matrices, followed by sizes that only repeat the shapes. In a polymorphic
 * export, either has further operands at the end that repeat the shapes of its results. */
#ifndef HLO_INFER_LINEAR_LAPACK_RULES_H
#define HLO_INFER_LINEAR_LAPACK_RULES_H

#include "infer/infer.h"

typedef struct {
    int a, alpha;                 /* indices of operands; b follows a, and alpha may be -1 */
    char side, uplo, trans, diag; /* LAPACK's letters; 0 for one that is not known yet */
} hlo_lapack_call;

/* `values` are those of the operands, and any may be NULL. */
hloref_error *hlo_read_potrf(const hlo_op *op, hlo_value *const values[],
                             hlo_lapack_call *out_call);
hloref_error *hlo_read_getrf(const hlo_op *op, hlo_lapack_call *out_call);
hloref_error *hlo_read_trsm(const hlo_op *op, hlo_value *const values[], hlo_lapack_call *out_call);

hloref_error *hlo_infer_potrf(hlo_inference *in);
hloref_error *hlo_infer_getrf(hlo_inference *in);
hloref_error *hlo_infer_trsm(hlo_inference *in);

hlo_size *hlo_getrf_size(const hlo_sizing *in, int d);

#endif
