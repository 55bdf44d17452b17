/* The targets for QR, for eigenvalues and singular values, and for the condensed forms. */
#include "ops/linear/lapack_batch.h"
#include "ops/linear/lapack_routines.h"
#include "ops/registry.h"

#define TAKES(...) .operands = {__VA_ARGS__}
#define GIVES(...) .results = {__VA_ARGS__}
#define WITH(...) .options = {__VA_ARGS__}
#define SQUARE TAKES(HLO_MATRIX), .is_square = true

static const hlo_signature geqrf = {TAKES(HLO_MATRIX), GIVES(HLO_MATRIX, HLO_SCALES),
                                    .routine = hlo_geqrf};
static const hlo_signature geqp3 = {TAKES(HLO_MATRIX, HLO_COLUMN_ORDER),
                                    GIVES(HLO_MATRIX, HLO_COLUMN_ORDER, HLO_SCALES),
                                    .routine = hlo_geqp3};
static const hlo_signature orgqr = {TAKES(HLO_MATRIX, HLO_GIVEN_SCALES), GIVES(HLO_MATRIX),
                                    .is_tall = true, .routine = hlo_orgqr};
static const hlo_signature ormqr = {TAKES(HLO_MATRIX, HLO_GIVEN_SCALES, HLO_TARGET),
                                    GIVES(HLO_TARGET), WITH("left", "transpose"),
                                    .routine = hlo_ormqr};
static const hlo_signature gehrd = {SQUARE, GIVES(HLO_MATRIX, HLO_INNER_SCALES, HLO_INFO),
                                    WITH("low", "high"), .routine = hlo_gehrd};

#define SYTRD                                                                                 \
    SQUARE, GIVES(HLO_MATRIX, HLO_REAL_VALUES, HLO_OFF_DIAGONAL, HLO_INNER_SCALES, HLO_INFO), \
        .routine = hlo_sytrd
static const hlo_signature cpu_sytrd = {SYTRD, WITH("uplo")}, gpu_sytrd = {SYTRD, WITH("lower")};

#define SYEVD(...) SQUARE, GIVES(HLO_MATRIX, __VA_ARGS__), .iterates = true, .routine = hlo_syevd
static const hlo_signature cpu_syevd = {SYEVD(HLO_REAL_VALUES, HLO_INFO), WITH("uplo")};
static const hlo_signature gpu_syevd = {SYEVD(HLO_REAL_VALUES, HLO_INFO), WITH("lower")};
static const hlo_signature tpu_syevd = {SYEVD(HLO_REAL_VALUES)};

#define SVD(right_vectors, method)                                                              \
    TAKES(HLO_MATRIX), GIVES(HLO_SCRATCH, HLO_SINGULAR_VALUES, HLO_U, right_vectors, HLO_INFO), \
        .iterates = true, .routine = (method)
static const hlo_signature cpu_gesdd = {SVD(HLO_V_ADJOINT, hlo_gesdd), WITH("mode")};
static const hlo_signature cpu_gesvd = {SVD(HLO_V_ADJOINT, hlo_gesvd), WITH("mode")};
static const hlo_signature gpu_gesvd = {SVD(HLO_V_ADJOINT, hlo_gesdd),
                                        WITH("full_matrices", "compute_uv")};
static const hlo_signature gpu_gesvdj = {SVD(HLO_V, hlo_gesdd),
                                         WITH("full_matrices", "compute_uv")};

#define GEEV(...) SQUARE, GIVES(__VA_ARGS__, HLO_INFO), .iterates = true, .routine = hlo_geev
#define REAL_GEEV GEEV(HLO_REAL_VALUES, HLO_IMAGINARY_VALUES, HLO_LEFT_VECTORS, HLO_RIGHT_VECTORS)
#define COMPLEX_GEEV GEEV(HLO_COMPLEX_VALUES, HLO_LEFT_VECTORS, HLO_RIGHT_VECTORS)
static const hlo_signature real_geev = {REAL_GEEV, WITH("compute_left", "compute_right")};
static const hlo_signature complex_geev = {COMPLEX_GEEV, WITH("compute_left", "compute_right")};
static const hlo_signature real_hybrid_geev = {REAL_GEEV, WITH("left", "right")};
static const hlo_signature complex_hybrid_geev = {COMPLEX_GEEV, WITH("left", "right")};
static const hlo_signature gpu_geev = {
    GEEV(HLO_SCRATCH, HLO_COMPLEX_VALUES, HLO_PACKED_LEFT_VECTORS, HLO_PACKED_RIGHT_VECTORS),
    WITH("left", "right")};

#define GEES(...)                                                                          \
    SQUARE, GIVES(HLO_MATRIX, HLO_SCHUR_VECTORS, __VA_ARGS__, HLO_SORTED_COUNT, HLO_INFO), \
        WITH("mode", "sort"), .iterates = true, .routine = hlo_gees
static const hlo_signature real_gees = {GEES(HLO_REAL_VALUES, HLO_IMAGINARY_VALUES)};
static const hlo_signature complex_gees = {GEES(HLO_COMPLEX_VALUES)};

#define BANDS HLO_LOWER_BAND, HLO_MAIN_BAND, HLO_UPPER_BAND, HLO_RIGHT_SIDES
static const hlo_signature cpu_gtsv = {TAKES(BANDS), GIVES(BANDS, HLO_INFO), .routine = hlo_gtsv};
static const hlo_signature gpu_gtsv = {TAKES(BANDS), GIVES(HLO_RIGHT_SIDES), .routine = hlo_gtsv};
static const hlo_signature perturbed_gtsv = {TAKES(BANDS), GIVES(HLO_RIGHT_SIDES),
                                             .routine = hlo_perturbed_gtsv};

#define QR .results = 2, .role = HLO_ROTATES, .summary = "QR, by Householder reflectors"
#define PIVOTED_QR .results = 3, .role = HLO_ROTATES, .summary = "QR, with pivoting of columns"
#define PRODUCT .results = 1, .role = HLO_ROTATES, .summary = "The product of such reflectors"
#define APPLICATION \
    .results = 1, .role = HLO_ROTATES, .summary = "Applies such reflectors to a matrix"
#define HESSENBERG .results = 3, .role = HLO_ROTATES, .summary = "Hessenberg's form"
#define TRIDIAGONAL \
    .results = 5, .role = HLO_ROTATES, .summary = "The tridiagonal form of a Hermitian matrix"
#define OPEN(count, text) \
    .results = (count), .role = HLO_ROTATES, .traits = HLO_HAS_VARIANTS, .summary = (text)
#define HERMITIAN(count) OPEN(count, "The eigenvalues and eigenvectors of a Hermitian matrix")
#define EIGEN(count) OPEN(count, "Eigenvalues and eigenvectors")
#define SCHUR(count) OPEN(count, "Schur's form")
#define SINGULAR OPEN(5, "The singular value decomposition")
#define SOLVE(count) .results = (count), .role = HLO_SOLVES, .summary = "Solves tridiagonal systems"

#define ANY (HLO_FLOAT | HLO_COMPLEX)
#define ROW(target, classes, of_call, ...)                                                     \
    {                                                                                          \
        .name = (target), .dialects = HLO_CALL_TARGET, .operands = HLO_AT_LEAST(1),            \
        .types = (classes), .signature = &(of_call), .infer = hlo_infer_matrix_call,           \
        .size = hlo_matrix_call_size, .eval = hlo_eval_lapack_call, .accuracy = HLO_BY_LAPACK, \
        __VA_ARGS__                                                                            \
    }
#define FFI(...) ROW(__VA_ARGS__, .check_support = hlo_check_lapack_layouts)
#define REAL_CPU(name, ...)                              \
    FFI("lapack_s" name "_ffi", HLO_FLOAT, __VA_ARGS__), \
        FFI("lapack_d" name "_ffi", HLO_FLOAT, __VA_ARGS__)
#define COMPLEX_CPU(name, ...)                             \
    FFI("lapack_c" name "_ffi", HLO_COMPLEX, __VA_ARGS__), \
        FFI("lapack_z" name "_ffi", HLO_COMPLEX, __VA_ARGS__)
#define CPU(real, complex, ...) REAL_CPU(real, __VA_ARGS__), COMPLEX_CPU(complex, __VA_ARGS__)
#define GPU(name, ...) FFI("cu" name, __VA_ARGS__), FFI("hip" name, __VA_ARGS__)

const hlo_op_def hlo_lapack_ops[] = {
    CPU("geqrf", "geqrf", geqrf, QR),
    GPU("solver_geqrf_ffi", ANY, geqrf, QR),
    ROW("Qr", ANY, geqrf, QR),
    CPU("geqp3", "geqp3", geqp3, PIVOTED_QR),
    GPU("hybrid_geqp3", ANY, geqp3, PIVOTED_QR),
    CPU("orgqr", "ungqr", orgqr, PRODUCT),
    GPU("solver_orgqr_ffi", ANY, orgqr, PRODUCT),
    ROW("ProductOfElementaryHouseholderReflectors", ANY, orgqr, PRODUCT),
    CPU("ormqr", "unmqr", ormqr, APPLICATION),
    GPU("solver_ormqr_ffi", ANY, ormqr, APPLICATION),
    CPU("gehrd", "gehrd", gehrd, HESSENBERG),
    CPU("sytrd", "hetrd", cpu_sytrd, TRIDIAGONAL),
    GPU("solver_sytrd_ffi", ANY, gpu_sytrd, TRIDIAGONAL),
    CPU("syevd", "heevd", cpu_syevd, HERMITIAN(3)),
    GPU("solver_syevd_ffi", ANY, gpu_syevd, HERMITIAN(3)),
    ROW("Eigh", ANY, tpu_syevd, HERMITIAN(2)),
    CPU("gesdd", "gesdd", cpu_gesdd, SINGULAR),
    CPU("gesvd", "gesvd", cpu_gesvd, SINGULAR),
    GPU("solver_gesdd_ffi", ANY, gpu_gesvd, SINGULAR),
    GPU("solver_gesvd_ffi", ANY, gpu_gesvd, SINGULAR),
    GPU("solver_gesvdj_ffi", ANY, gpu_gesvdj, SINGULAR),
    GPU("solver_gesvdp_ffi", ANY, gpu_gesvdj, SINGULAR),
    REAL_CPU("geev", real_geev, EIGEN(5)),
    GPU("hybrid_eig_real", HLO_FLOAT, real_hybrid_geev, EIGEN(5)),
    COMPLEX_CPU("geev", complex_geev, EIGEN(4)),
    GPU("hybrid_eig_comp", HLO_COMPLEX, complex_hybrid_geev, EIGEN(4)),
    FFI("cusolver_geev_ffi", ANY, gpu_geev, EIGEN(5)),
    REAL_CPU("gees", real_gees, SCHUR(6)),
    COMPLEX_CPU("gees", complex_gees, SCHUR(5)),
    CPU("gtsv", "gtsv", cpu_gtsv, SOLVE(5)),
    GPU("sparse_gtsv2_ffi", ANY, gpu_gtsv, SOLVE(1)),
    FFI("tridiagonal_solve_perturbed_ffi", ANY, perturbed_gtsv, SOLVE(1)),
    GPU("_tridiagonal_solve_perturbed", ANY, perturbed_gtsv, SOLVE(1)),
    {0},
};
