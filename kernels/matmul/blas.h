/* OpenBLAS, which is loaded when it is first needed unless configure linked it. */
#ifndef HLO_KERNELS_MATMUL_BLAS_H
#define HLO_KERNELS_MATMUL_BLAS_H

#include <stdbool.h>
#include <stdint.h>

/* LAPACK's routines, each with its real and its complex name. */
#define HLO_LAPACK_ROUTINES(EACH) \
    EACH(GEES, dgees_, zgees_)    \
    EACH(GEEV, dgeev_, zgeev_)    \
    EACH(GEHRD, dgehrd_, zgehrd_) \
    EACH(GEQP3, dgeqp3_, zgeqp3_) \
    EACH(GEQRF, dgeqrf_, zgeqrf_) \
    EACH(GESDD, dgesdd_, zgesdd_) \
    EACH(GESVD, dgesvd_, zgesvd_) \
    EACH(GTSV, dgtsv_, zgtsv_)    \
    EACH(GTTRF, dgttrf_, zgttrf_) \
    EACH(GTTRS, dgttrs_, zgttrs_) \
    EACH(ORGQR, dorgqr_, zungqr_) \
    EACH(ORMQR, dormqr_, zunmqr_) \
    EACH(SYEVD, dsyevd_, zheevd_) \
    EACH(SYTRD, dsytrd_, zhetrd_) \
    EACH(TREXC, dtrexc_, ztrexc_)

#define HLO_NAME_ROUTINE(name, real, complex) HLO_##name,
typedef enum { HLO_LAPACK_ROUTINES(HLO_NAME_ROUTINE) HLO_LAPACK_ROUTINE_COUNT } hlo_lapack_routine;

enum { HLO_LAPACK_ARGUMENTS = 18 };

typedef struct {
    bool has_lapack;
    void (*sgemm)(void), (*dgemm)(void);
    void (*set_thread_count)(int count);
    int most_calls; /* at once */
} hlo_blas;

/* Row-major, or column-major if it is transposed. */
typedef struct {
    const void *data;
    int step;
    bool is_transposed;
} hlo_blas_matrix;

typedef struct {
    bool is_f64;
    bool adds; /* to the result, which it otherwise overwrites */
    int rows, columns, depth;
    hlo_blas_matrix lhs, rhs;
    void *result;
    int result_step;
} hlo_gemm;

/* Returns false if the library cannot be had, or has no room to work. Between these two OpenBLAS
 * runs on the calling threads alone. That setting is process-wide, so the last to close restores
 * the host's. */
bool hlo_blas_open(hlo_blas *out_blas);
void hlo_blas_close(hlo_blas *blas);

/* Any number of threads may call these at once. */
void hlo_blas_multiply(const hlo_blas *blas, const hlo_gemm *gemm);
/* The arguments must be valid, since LAPACK prints a complaint about any other. Each text among
 * them is one letter. */
void hlo_blas_call_lapack(const hlo_blas *blas, hlo_lapack_routine routine, bool is_complex,
                          const void *const arguments[], int count);

#endif
