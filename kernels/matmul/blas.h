/* OpenBLAS, which is loaded when a product first needs it unless configure linked it. */
#ifndef HLO_KERNELS_MATMUL_BLAS_H
#define HLO_KERNELS_MATMUL_BLAS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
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

/* Any number of threads may call it at once. */
void hlo_blas_multiply(const hlo_blas *blas, const hlo_gemm *gemm);

#endif
