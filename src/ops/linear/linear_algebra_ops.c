/* cholesky, triangular_solve, and the calls of LAPACK that JAX emits for them and for LU. */
#include <math.h>
#include <string.h>

#include "infer/linear/lapack_rules.h"
#include "infer/linear/solve_rules.h"
#include "ops/linear/batch_solves.h"
#include "ops/linear/lapack_batch.h"
#include "ops/registry.h"

static hloref_error *eval_cholesky(hlo_step *step)
{
    return hlo_cholesky_batch(step, step->operands[0], hlo_get_integer(step->op->attrs, "lower", 0),
                              NULL);
}

static hloref_error *eval_triangular_solve(hlo_step *step)
{
    const hlo_fields attrs = step->op->attrs;
    const char *transpose = hlo_get_text(attrs, "transpose_a", "");
    const hlo_solve_options options = {
        .is_left = hlo_get_integer(attrs, "left_side", 0),
        .is_lower = hlo_get_integer(attrs, "lower", 0),
        .has_unit_diagonal = hlo_get_integer(attrs, "unit_diagonal", 0),
        .transposes = strcmp(transpose, "NO_TRANSPOSE") != 0,
        .conjugates = strcmp(transpose, "ADJOINT") == 0,
    };
    return hlo_solve_batch(step, step->operands[0], step->operands[1], options);
}

static hloref_error *create_infos(hlo_step *step, int index, int32_t **out_infos)
{
    HLO_TRY(hlo_step_create_result(step, index));
    memset(step->results[index]->data, 0, hlo_tensor_bytes(step->results[index]));
    *out_infos = (int32_t *)step->results[index]->data;
    return NULL;
}

static hloref_error *eval_potrf(hlo_step *step)
{
    hlo_lapack_call call;
    int32_t *infos;
    HLO_TRY(hlo_read_potrf(step->op, step->operands, &call));
    HLO_TRY(create_infos(step, 1, &infos));
    return hlo_cholesky_batch(step, step->operands[call.a], call.uplo == 'L', infos);
}

static hloref_error *eval_getrf(hlo_step *step)
{
    hlo_lapack_call call;
    int32_t *infos;
    HLO_TRY(hlo_read_getrf(step->op, &call));
    HLO_TRY(hlo_step_create_result(step, 1));
    HLO_TRY(create_infos(step, 2, &infos));
    return hlo_lu_batch(step, step->operands[call.a], (int32_t *)step->results[1]->data, infos);
}

/* The sum of the magnitudes above the diagonal, or off it, of a batch of matrices. */
static double off_diagonal_size(const hlo_value *matrices, bool only_above)
{
    const int64_t rows = matrices->dims[matrices->rank - 2],
                  columns = matrices->dims[matrices->rank - 1];
    double sum = 0;
    for (int64_t i = 0; i < matrices->count; i++) {
        const int64_t row = i / columns % rows, column = i % columns;
        if (only_above ? column > row : column != row)
            sum += fabs(hlo_load_float(hlo_element_part(matrices->element),
                                       hlo_tensor_element(matrices, i)));
    }
    return sum;
}

/* The terms of an elimination are as large as the elements of U, which may outgrow those of A. So
 * this counts as many more terms as make the same error. */
static double count_getrf_terms(const hlo_step *step)
{
    hlo_lapack_call call;
    hlo_value *results[3] = {0};
    hloref_error *error = hlo_read_getrf(step->op, &call);
    if (!error)
        error = hlo_evaluate_again(step, step->operands, results);
    double terms = 1;
    if (!error && results[0]->count) {
        const double growth = 2 * off_diagonal_size(results[0], true) /
                              off_diagonal_size(step->operands[call.a], false);
        terms = (4 + 0.5 * (double)results[1]->dims[results[1]->rank - 1]) *
                (growth > 1 && growth < INFINITY ? growth * growth : 1);
    }
    hlo_values_release(results, 3);
    hloref_error_free(error); /* the op is about to fail with it */
    return terms;
}

static hloref_error *eval_trsm(hlo_step *step)
{
    hlo_lapack_call call;
    HLO_TRY(hlo_read_trsm(step->op, step->operands, &call));
    const hlo_solve_options options = {
        .is_left = call.side == 'L',
        .is_lower = call.uplo == 'L',
        .has_unit_diagonal = call.diag == 'U',
        .transposes = call.trans != 'N',
        .conjugates = call.trans == 'C',
        .scale = call.alpha < 0 ? NULL : step->operands[call.alpha],
    };
    return hlo_solve_batch(step, step->operands[call.a], step->operands[call.a + 1], options);
}

/* Applies the swaps of each matrix, which count from 0, to the numbers of its rows. */
static hloref_error *order_rows(hlo_step *step, const hlo_value *swaps, int index)
{
    HLO_TRY(hlo_step_create_result(step, index));
    const hlo_value *orders = step->results[index];
    const int64_t rows = orders->dims[orders->rank - 1], count = swaps->dims[swaps->rank - 1];
    HLO_REQUIRE(count <= rows, "there are more pivots than rows");
    for (int64_t matrix = 0; rows && matrix < orders->count / rows; matrix++) {
        int32_t *order = (int32_t *)orders->data + matrix * rows;
        for (int64_t i = 0; i < rows; i++)
            order[i] = (int32_t)i;
        for (int64_t i = 0; i < count; i++) {
            const int64_t other =
                hlo_load_integer(HLO_I32, hlo_tensor_element(swaps, matrix * count + i));
            if (other < 0 || other >= rows)
                continue;
            const int32_t moved = order[i];
            order[i] = order[other];
            order[other] = moved;
        }
    }
    return NULL;
}

static hloref_error *eval_pivots_to_permutation(hlo_step *step)
{
    return order_rows(step, step->operands[0], 0);
}

static hloref_error *eval_lu_decomposition(hlo_step *step)
{
    HLO_TRY(hlo_step_create_result(step, 1));
    int32_t *pivots = (int32_t *)step->results[1]->data;
    HLO_TRY(hlo_lu_batch(step, step->operands[0], pivots, NULL));
    for (int64_t i = 0; i < step->results[1]->count; i++)
        pivots[i]--;
    return order_rows(step, step->results[1], 2);
}

static hloref_error *check_layouts(const hlo_op *op)
{
    bool fits = true;
    for (int i = 0; i < op->operands.count; i++)
        fits &= hlo_has_layout(op, false, i, true);
    for (int i = 0; i < op->results.count; i++)
        fits &= hlo_has_layout(op, true, i, i == 0);
    HLO_REQUIRE_MEANING(fits, "@%s is supported only with column-major layouts", op->target->name);
    return NULL;
}

static const hlo_signature lu_decomposition = {.operands = {HLO_MATRIX},
                                               .results = {HLO_MATRIX, HLO_PIVOTS, HLO_ROW_ORDER}};
static const hlo_signature pivots_to_permutation = {.operands = {HLO_GIVEN_PIVOTS},
                                                    .results = {HLO_ROW_ORDER}};

#define PERMUTATION(target)                                                        \
    {                                                                              \
        HLO_OP(target, HLO_CALL_TARGET, HLO_AT_LEAST(1), 1),                       \
            .role = HLO_COMPUTES, .traits = HLO_READS_VALUES, .types = HLO_SIGNED, \
            .signature = &pivots_to_permutation, .infer = hlo_infer_matrix_call,   \
            .eval = eval_pivots_to_permutation,                                    \
            .summary = "The order of the rows after LU's swaps"                    \
    }
#define TARGET(target, classes, ...)                                                      \
    {                                                                                     \
        .name = (target), .dialects = HLO_CALL_TARGET, .operands = HLO_AT_LEAST(1),       \
        .types = (classes), .check_support = check_layouts, .accuracy = HLO_REPRODUCIBLE, \
        __VA_ARGS__                                                                       \
    }
#define POTRF .role = HLO_FACTORIZES, .results = 2, .infer = hlo_infer_potrf, .eval = eval_potrf
#define GETRF                                                                               \
    .role = HLO_FACTORIZES, .results = 3, .infer = hlo_infer_getrf, .size = hlo_getrf_size, \
    .eval = eval_getrf, .count_terms = count_getrf_terms
#define TRSM .role = HLO_SOLVES, .results = 1, .infer = hlo_infer_trsm, .eval = eval_trsm
#define FFI .traits = HLO_READS_VALUES | HLO_TYPED_FFI
#define BEFORE_FFI .traits = HLO_READS_VALUES
#define FOR_EACH_TYPE(library, ending, ...)                    \
    TARGET(library "_s" ending, HLO_FLOAT, __VA_ARGS__),       \
        TARGET(library "_d" ending, HLO_FLOAT, __VA_ARGS__),   \
        TARGET(library "_c" ending, HLO_COMPLEX, __VA_ARGS__), \
        TARGET(library "_z" ending, HLO_COMPLEX, __VA_ARGS__)
#define ON_EACH_PLATFORM(ending, ...)                                     \
    FOR_EACH_TYPE("lapack", ending, __VA_ARGS__),                         \
        TARGET("cusolver_" ending, HLO_FLOAT | HLO_COMPLEX, __VA_ARGS__), \
        TARGET("hipsolver_" ending, HLO_FLOAT | HLO_COMPLEX, __VA_ARGS__)

const hlo_op_def hlo_linear_algebra_ops[] = {
    {HLO_OP("cholesky", HLO_CORE, 1, 1), .role = HLO_FACTORIZES, .types = HLO_FLOAT | HLO_COMPLEX,
     .attrs = HLO_SCHEMA(HLO_OPTIONAL("lower", HLO_ATTR_BOOL)),
     .syntax = "% [? , lower = $lower ?] attrs :same", .infer = hlo_infer_cholesky,
     .eval = eval_cholesky, .accuracy = HLO_REPRODUCIBLE,
     .summary = "The triangular factor of each positive definite matrix"},
    {HLO_OP("triangular_solve", HLO_CORE, 2, 1), .role = HLO_SOLVES,
     .types = HLO_FLOAT | HLO_COMPLEX,
     .attrs = HLO_SCHEMA(
         HLO_REQUIRED("left_side", HLO_ATTR_BOOL), HLO_REQUIRED("lower", HLO_ATTR_BOOL),
         HLO_REQUIRED("unit_diagonal", HLO_ATTR_BOOL),
         {.name = "transpose_a",
          .kind = HLO_ATTR_ENUM,
          .required = true,
          .mnemonic = "transpose",
          .choices = HLO_CHOICES("TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT")}),
     .infer = hlo_infer_triangular_solve, .eval = eval_triangular_solve,
     .accuracy = HLO_REPRODUCIBLE, .summary = "Solves triangular systems of equations"},
    ON_EACH_PLATFORM("potrf_ffi", POTRF, FFI, .summary = "Cholesky factors, and where each failed"),
    ON_EACH_PLATFORM("getrf_ffi", GETRF, FFI, .summary = "LU factors, with partial pivoting"),
    {HLO_OP("LuDecomposition", HLO_CALL_TARGET, HLO_AT_LEAST(1), 3), .role = HLO_FACTORIZES,
     .types = HLO_FLOAT | HLO_COMPLEX, .signature = &lu_decomposition,
     .infer = hlo_infer_matrix_call, .size = hlo_matrix_call_size, .eval = eval_lu_decomposition,
     .count_terms = count_getrf_terms, .accuracy = HLO_REPRODUCIBLE,
     .summary = "LU factors, with partial pivoting"},
    PERMUTATION("cu_lu_pivots_to_permutation"),
    PERMUTATION("hip_lu_pivots_to_permutation"),
    FOR_EACH_TYPE("lapack", "trsm_ffi", TRSM, FFI,
                  .summary = "Solves triangular systems of equations"),
    FOR_EACH_TYPE("lapack", "potrf", POTRF, BEFORE_FFI,
                  .summary = "potrf_ffi, with its options as operands"),
    FOR_EACH_TYPE("lapack", "getrf", GETRF, BEFORE_FFI,
                  .summary = "getrf_ffi, with its sizes as operands"),
    FOR_EACH_TYPE("blas", "trsm", TRSM, BEFORE_FFI,
                  .summary = "trsm_ffi, with its options as operands"),
    {0},
};
