/* cholesky, triangular_solve, and the calls of LAPACK that JAX emits for them and for LU. */
#include <string.h>

#include <math.h>

#include "infer/linear/lapack_rules.h"
#include "infer/linear/solve_rules.h"
#include "ops/linear/batch_solves.h"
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

/* Each matrix lies in Fortran's order, and the batches in C's. */
static bool is_lapack_layout(const hlo_value *layout, bool is_matrix)
{
    for (int64_t i = 0; i < layout->count; i++) {
        const int64_t place = is_matrix && layout->count >= 2 && i < 2 ? 1 - i : i;
        if (hlo_load_integer(layout->element, hlo_tensor_element(layout, i)) !=
            layout->count - 1 - place)
            return false;
    }
    return true;
}

/* In any other layout LAPACK would see other matrices than the program's tensors. */
static hloref_error *check_layouts(const hlo_op *op)
{
    for (int side = 0; side < 2; side++) {
        const hlo_fields layouts =
            hlo_get_fields(op->attrs, side ? "result_layouts" : "operand_layouts");
        bool fits = layouts.count > 0;
        for (int i = 0; i < layouts.count; i++)
            fits &= is_lapack_layout(layouts.items[i].value->tensor, !side || i == 0);
        if (!fits)
            return hlo_unsupported("@%s is supported only with column-major layouts",
                                   op->target->name);
    }
    return NULL;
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
    FOR_EACH_TYPE("lapack", "potrf_ffi", POTRF, FFI,
                  .summary = "Cholesky factors, and where each failed"),
    FOR_EACH_TYPE("lapack", "getrf_ffi", GETRF, FFI,
                  .summary = "LU factors, with partial pivoting"),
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
