/* LAPACK's routines on one matrix, in f64 or complex<f64>. */
#ifndef HLO_OPS_LINEAR_LAPACK_ROUTINES_H
#define HLO_OPS_LINEAR_LAPACK_ROUTINES_H

#include "base/heap.h"
#include "infer/linear/matrix_calls.h"
#include "kernels/matmul/blas.h"

enum { HLO_MOST_WORKSPACES = 12 };

struct hlo_lapack_frame {
    const hlo_matrix_call *call;
    const hlo_blas *blas;
    hlo_heap *heap;
    int variant;
    int numbers; /* doubles in an element: 1 or 2 */
    /* In column-major order. A result that is no operand starts as zeros. One that the call does
     * not give is NULL. */
    void *parts[HLO_PART_COUNT];

    int info;
    hloref_error *error;
    void *workspaces[HLO_MOST_WORKSPACES]; /* from the heap, for the caller to free */
    int workspace_count;
};

void hlo_geqrf(hlo_lapack_frame *self);
void hlo_geqp3(hlo_lapack_frame *self);
void hlo_orgqr(hlo_lapack_frame *self);
void hlo_ormqr(hlo_lapack_frame *self);
void hlo_gehrd(hlo_lapack_frame *self);
void hlo_sytrd(hlo_lapack_frame *self);
void hlo_gtsv(hlo_lapack_frame *self);
/* The same, but it replaces a pivot so small that the solution would overflow. */
void hlo_perturbed_gtsv(hlo_lapack_frame *self);

/* A variant of these has other signs or phases, and another order where none is fixed. */
void hlo_syevd(hlo_lapack_frame *self);
void hlo_gesdd(hlo_lapack_frame *self);
void hlo_gesvd(hlo_lapack_frame *self);
void hlo_geev(hlo_lapack_frame *self);
void hlo_gees(hlo_lapack_frame *self);

#endif
