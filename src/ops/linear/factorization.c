#include "ops/linear/factorization.h"

#include <math.h>

#include "ops/linear/contraction.h"

/* One task's share of an update. */
enum { UPDATE_ROWS = 64, UPDATE_COLUMNS = 128, UPDATE_DEPTH = 64, SMALL_TRIANGLE = 8 };

static double *at(hlo_matrix m, int64_t row, int64_t column)
{
    return m.data + row * m.row_step + column * m.column_step;
}

static hlo_matrix part(hlo_matrix m, int64_t row, int64_t column, int64_t rows, int64_t columns)
{
    m.data = at(m, row, column);
    m.rows = rows;
    m.columns = columns;
    return m;
}

static hlo_matrix adjoint(hlo_matrix m)
{
    return (hlo_matrix){m.data,     m.columns,    m.rows,          m.column_step,
                        m.row_step, m.is_complex, !m.is_conjugated};
}

typedef struct {
    const hlo_matmul_kernels *kernels;
    hlo_matrix c, a, b;
} update_job;

static void update_block(void *data, int64_t index, int worker)
{
    (void)worker;
    const update_job *job = data;
    const int64_t across = hlo_divide_up(job->c.columns, UPDATE_COLUMNS);
    const int64_t row = index / across * UPDATE_ROWS, column = index % across * UPDATE_COLUMNS;
    for (int64_t k = 0; k < job->a.columns; k += UPDATE_DEPTH)
        job->kernels->eliminate(&(hlo_elimination){
            .c = at(job->c, row, column),
            .a = at(job->a, row, k),
            .b = at(job->b, k, column),
            .c_step = job->c.row_step,
            .b_step = job->b.row_step,
            .a_row_step = job->a.row_step,
            .a_depth_step = job->a.column_step,
            .rows = hlo_lesser(UPDATE_ROWS, job->c.rows - row),
            .columns = hlo_lesser(UPDATE_COLUMNS, job->c.columns - column),
            .depth = hlo_lesser(UPDATE_DEPTH, job->a.columns - k),
            .is_complex = job->c.is_complex,
            .conjugates = job->a.is_conjugated,
        });
}

/* c -= a b. */
static void subtract_product(const hloref_context *context, hlo_matrix c, hlo_matrix a,
                             hlo_matrix b)
{
    update_job job = {hlo_matmul_kernels_for(context->isa), c, a, b};
    const int64_t blocks =
        hlo_divide_up(c.rows, UPDATE_ROWS) * hlo_divide_up(c.columns, UPDATE_COLUMNS);
    if (c.rows * c.columns > 2 * (int64_t)HLO_LEAST_TASK_WORK / a.columns)
        hlo_pool_run(context->pool, blocks, update_block, &job);
    else
        for (int64_t i = 0; i < blocks; i++)
            update_block(&job, i, 0);
}

/* Divides `count` elements by the first of `divisor`. A complex one takes Smith's method, which
 * squares nothing. */
static void divide(double *x, int64_t count, int64_t step, hlo_matrix divisor)
{
    const double re = divisor.data[0];
    if (!divisor.is_complex || divisor.data[1] == 0) {
        for (int64_t p = 0; p <= divisor.is_complex; p++)
            for (int64_t i = 0; i < count; i++)
                x[i * step + p] /= re;
        return;
    }
    const double im = divisor.is_conjugated ? -divisor.data[1] : divisor.data[1];
    const bool is_steep = fabs(im) > fabs(re);
    const double cosine = is_steep ? re / im : 1, sine = is_steep ? 1 : im / re;
    const double size = re * cosine + im * sine;
    for (int64_t i = 0; i < count; i++) {
        double *z = x + i * step;
        const double turned = z[0] * cosine + z[1] * sine;
        z[1] = (z[1] * cosine - z[0] * sine) / size;
        z[0] = turned / size;
    }
}

static void solve_lower(const hloref_context *context, hlo_matrix a, bool has_unit_diagonal,
                        hlo_matrix x)
{
    if (context->pool->is_interrupted)
        return;
    if (a.rows == 1) {
        if (!has_unit_diagonal)
            divide(x.data, x.columns, x.column_step, a);
        return;
    }
    const int64_t half = a.rows / 2, rest = a.rows - half;
    const hlo_matrix top = part(x, 0, 0, half, x.columns);
    const hlo_matrix bottom = part(x, half, 0, rest, x.columns);
    solve_lower(context, part(a, 0, 0, half, half), has_unit_diagonal, top);
    subtract_product(context, bottom, part(a, half, 0, rest, half), top);
    solve_lower(context, part(a, half, half, rest, rest), has_unit_diagonal, bottom);
}

void hlo_solve_triangle(const hloref_context *context, hlo_matrix a, bool is_lower,
                        bool has_unit_diagonal, hlo_matrix x)
{
    if (!is_lower) {
        /* With the unknowns in reverse order, it is a lower one. */
        a.data = at(a, a.rows - 1, a.columns - 1);
        a.row_step = -a.row_step;
        a.column_step = -a.column_step;
        x.data = at(x, x.rows - 1, 0);
        x.row_step = -x.row_step;
    }
    solve_lower(context, a, has_unit_diagonal, x);
}

/* c -= adjoint(b) b, in the upper triangle alone. */
static void subtract_gram(const hloref_context *context, hlo_matrix c, hlo_matrix b)
{
    if (hlo_should_stop(context->pool, b.rows < UPDATE_DEPTH))
        return;
    if (c.rows <= SMALL_TRIANGLE) {
        for (int64_t i = 0; i < c.rows; i++)
            subtract_product(context, part(c, i, i, 1, c.rows - i),
                             adjoint(part(b, 0, i, b.rows, 1)), part(b, 0, i, b.rows, c.rows - i));
        return;
    }
    const int64_t half = c.rows / 2, rest = c.rows - half;
    const hlo_matrix left = part(b, 0, 0, b.rows, half), right = part(b, 0, half, b.rows, rest);
    subtract_gram(context, part(c, 0, 0, half, half), left);
    subtract_product(context, part(c, 0, half, half, rest), adjoint(left), right);
    subtract_gram(context, part(c, half, half, rest, rest), right);
}

int64_t hlo_factor_cholesky(const hloref_context *context, hlo_matrix a)
{
    if (a.rows == 1) {
        if (!(a.data[0] > 0))
            return 1;
        a.data[0] = sqrt(a.data[0]);
        if (a.is_complex)
            a.data[1] = 0;
        return 0;
    }
    const int64_t half = a.rows / 2, rest = a.rows - half;
    const hlo_matrix first = part(a, 0, 0, half, half), between = part(a, 0, half, half, rest);
    const hlo_matrix second = part(a, half, half, rest, rest);
    int64_t failure = hlo_factor_cholesky(context, first);
    if (failure)
        return failure;
    solve_lower(context, adjoint(first), false, between);
    subtract_gram(context, second, between);
    failure = hlo_factor_cholesky(context, second);
    return failure ? half + failure : 0;
}

/* LAPACK's measure for choosing pivots. */
static double pivot_size(hlo_matrix a, int64_t row, int64_t column)
{
    const double *z = at(a, row, column);
    return fabs(z[0]) + (a.is_complex ? fabs(z[1]) : 0);
}

/* Returns whether the pivot is zero. */
static bool pivot_column(hlo_matrix a, int64_t j, int32_t *pivots)
{
    int64_t best = j;
    double largest = pivot_size(a, j, j);
    for (int64_t i = j + 1; i < a.rows; i++) {
        if (pivot_size(a, i, j) > largest) {
            largest = pivot_size(a, i, j);
            best = i;
        }
    }
    pivots[j] = (int32_t)(best + 1);
    double *row = at(a, j, 0), *other = at(a, best, 0);
    for (int64_t k = 0; k < a.columns * a.column_step; k++) {
        const double x = row[k];
        row[k] = other[k];
        other[k] = x;
    }
    if (largest != 0 && j + 1 < a.rows)
        divide(at(a, j + 1, j), a.rows - j - 1, a.row_step, part(a, j, j, 1, 1));
    return largest == 0;
}

/* Applies the factored columns `first` to `middle` to those from there to `end`. */
static void apply_columns(const hloref_context *context, hlo_matrix a, int64_t first,
                          int64_t middle, int64_t end)
{
    const int64_t done = middle - first, below = a.rows - middle;
    const hlo_matrix upper = part(a, first, middle, done, end - middle);
    solve_lower(context, part(a, first, first, done, done), true, upper);
    if (below)
        subtract_product(context, part(a, middle, middle, below, end - middle),
                         part(a, middle, first, below, done), upper);
}

static int64_t factor_columns(const hloref_context *context, hlo_matrix a, int64_t first,
                              int64_t end, int32_t *pivots)
{
    if (hlo_should_stop(context->pool, a.rows < UPDATE_ROWS))
        return 0;
    if (end - first == 1)
        return pivot_column(a, first, pivots) ? end : 0;
    const int64_t middle = first + (end - first) / 2;
    const int64_t early_zero = factor_columns(context, a, first, middle, pivots);
    apply_columns(context, a, first, middle, end);
    const int64_t late_zero = factor_columns(context, a, middle, end, pivots);
    return early_zero ? early_zero : late_zero;
}

int64_t hlo_factor_lu(const hloref_context *context, hlo_matrix a, int32_t *out_pivots)
{
    const int64_t zero = factor_columns(context, a, 0, hlo_lesser(a.rows, a.columns), out_pivots);
    if (a.columns > a.rows)
        apply_columns(context, a, 0, a.rows, a.columns);
    return zero;
}
