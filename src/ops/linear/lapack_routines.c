#include "ops/linear/lapack_routines.h"

#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "numeric/split_mix.h"

typedef hlo_lapack_frame frame;

/* In a list of arguments, WORK stands for an array and its length, and NULL for nothing. */
static const char work_mark, unused_mark;
#define WORK (&work_mark)
#define UNUSED (&unused_mark)
#define REAL(argument) (self->numbers == 1 ? (const void *)(argument) : NULL)
#define COMPLEX(argument) (self->numbers == 2 ? (const void *)(argument) : NULL)
#define NUMBER(value) (&(int){(int)(value)})
#define STEP(rows) NUMBER(hlo_greater(rows, 1))
#define CALL(routine, ...)                             \
    call(self, routine, (const void *[]){__VA_ARGS__}, \
         sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *))

static int64_t size_of(const frame *self, hlo_part part, int d)
{
    return hlo_part_type(self->call, part).dims[d];
}

static void *allocate(frame *self, int64_t doubles)
{
    void *block = NULL;
    if (!self->error)
        self->error = hlo_heap_alloc(self->heap, (size_t)doubles + 1, sizeof(double), &block);
    return self->workspaces[self->workspace_count++] = block;
}

/* The part, or room in its place if the call does not give it. */
static double *room_for(frame *self, hlo_part part)
{
    if (!self->parts[part]) {
        const hlo_type type = hlo_part_type(self->call, part);
        self->parts[part] = allocate(self, 2 * hlo_type_count(&type));
    }
    return self->parts[part];
}

/* Appends the argument `info`. Returns whether the routine has succeeded. */
static bool call(frame *self, hlo_lapack_routine routine, const void *const given[], size_t count)
{
    const void *arguments[HLO_LAPACK_ARGUMENTS];
    double wanted[2] = {0};
    int length = -1, used = 0, work = -1;
    for (size_t i = 0; i < count; i++) {
        if (given[i] == WORK) {
            arguments[work = used++] = wanted;
            arguments[used++] = &length;
        } else if (given[i]) {
            arguments[used++] = given[i];
        }
    }
    arguments[used++] = &self->info;
    if (!self->error && work >= 0) {
        hlo_blas_call_lapack(self->blas, routine, self->numbers == 2, arguments, used);
        length = (int)fmax(wanted[0], 1);
        arguments[work] = allocate(self, (int64_t)self->numbers * length);
    }
    if (!self->error)
        hlo_blas_call_lapack(self->blas, routine, self->numbers == 2, arguments, used);
    return !self->error && self->info == 0;
}

static const char *triangle(const frame *self)
{
    return self->call->is_lower ? "L" : "U";
}

/* Reflectors */

void hlo_geqrf(frame *self)
{
    const int64_t m = size_of(self, HLO_MATRIX, 0), n = size_of(self, HLO_MATRIX, 1);
    if (m && n)
        CALL(HLO_GEQRF, NUMBER(m), NUMBER(n), self->parts[HLO_MATRIX], STEP(m),
             self->parts[HLO_SCALES], WORK);
}

void hlo_geqp3(frame *self)
{
    const int64_t m = size_of(self, HLO_MATRIX, 0), n = size_of(self, HLO_MATRIX, 1);
    const double *real_work = allocate(self, 2 * n);
    for (int j = 0; !m && j < n; j++)
        ((int32_t *)self->parts[HLO_COLUMN_ORDER])[j] = j + 1;
    if (m && n)
        CALL(HLO_GEQP3, NUMBER(m), NUMBER(n), self->parts[HLO_MATRIX], STEP(m),
             self->parts[HLO_COLUMN_ORDER], self->parts[HLO_SCALES], WORK, COMPLEX(real_work));
}

void hlo_orgqr(frame *self)
{
    const int64_t m = size_of(self, HLO_MATRIX, 0), n = size_of(self, HLO_MATRIX, 1);
    if (n)
        CALL(HLO_ORGQR, NUMBER(m), NUMBER(n), NUMBER(size_of(self, HLO_GIVEN_SCALES, 0)),
             self->parts[HLO_MATRIX], STEP(m), self->parts[HLO_GIVEN_SCALES], WORK);
}

void hlo_ormqr(frame *self)
{
    const int64_t rows = size_of(self, HLO_TARGET, 0), columns = size_of(self, HLO_TARGET, 1);
    const char *operation = !self->call->transposes ? "N" : self->numbers == 2 ? "C" : "T";
    if (rows && columns)
        CALL(HLO_ORMQR, self->call->is_left ? "L" : "R", operation, NUMBER(rows), NUMBER(columns),
             NUMBER(size_of(self, HLO_GIVEN_SCALES, 0)), self->parts[HLO_MATRIX],
             STEP(size_of(self, HLO_MATRIX, 0)), self->parts[HLO_GIVEN_SCALES],
             self->parts[HLO_TARGET], STEP(rows), WORK);
}

void hlo_gehrd(frame *self)
{
    const int64_t n = size_of(self, HLO_MATRIX, 0);
    if (n)
        CALL(HLO_GEHRD, NUMBER(n), NUMBER(self->call->low), NUMBER(self->call->high),
             self->parts[HLO_MATRIX], STEP(n), self->parts[HLO_INNER_SCALES], WORK);
}

void hlo_sytrd(frame *self)
{
    const int64_t n = size_of(self, HLO_MATRIX, 0);
    if (n)
        CALL(HLO_SYTRD, triangle(self), NUMBER(n), self->parts[HLO_MATRIX], STEP(n),
             self->parts[HLO_REAL_VALUES], self->parts[HLO_OFF_DIAGONAL],
             self->parts[HLO_INNER_SCALES], WORK);
}

/* Tridiagonal systems */

static double modulus(const frame *self, const double *elements, int64_t index)
{
    return self->numbers == 1 ? fabs(elements[index])
                              : hypot(elements[2 * index], elements[2 * index + 1]);
}

static double largest_modulus(const frame *self, const double *elements, int64_t count)
{
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = fmax(largest, modulus(self, elements, i));
    return largest;
}

void hlo_gtsv(frame *self)
{
    const int64_t m = size_of(self, HLO_RIGHT_SIDES, 0), sides = size_of(self, HLO_RIGHT_SIDES, 1);
    double *solutions = self->parts[HLO_RIGHT_SIDES];
    if (!m || !sides ||
        CALL(HLO_GTSV, NUMBER(m), NUMBER(sides),
             (double *)self->parts[HLO_LOWER_BAND] + self->numbers, self->parts[HLO_MAIN_BAND],
             self->parts[HLO_UPPER_BAND], solutions, STEP(m)))
        return;
    for (int64_t i = 0; i < m * sides * self->numbers; i++)
        solutions[i] = NAN;
}

void hlo_perturbed_gtsv(frame *self)
{
    const int64_t m = size_of(self, HLO_RIGHT_SIDES, 0), sides = size_of(self, HLO_RIGHT_SIDES, 1);
    if (!m || !sides)
        return;
    double *lower = (double *)self->parts[HLO_LOWER_BAND] + self->numbers;
    double *pivots = self->parts[HLO_MAIN_BAND], *upper = self->parts[HLO_UPPER_BAND];
    const double *second_upper = allocate(self, 2 * m), *swaps = allocate(self, m);
    CALL(HLO_GTTRF, NUMBER(m), lower, pivots, upper, second_upper, swaps);
    const hlo_element real = hlo_element_part(self->call->element);
    const double least = fmax(largest_modulus(self, self->parts[HLO_RIGHT_SIDES], m * sides), 1) /
                         hlo_largest_float(real);
    const double scale =
        fmax(largest_modulus(self, pivots, m), largest_modulus(self, upper, m - 1));
    const double nudge = fmax(ldexp(scale, -hlo_elements[real].format.mantissa_bits), 2 * least);
    for (int64_t i = 0; i < m; i++)
        if (modulus(self, pivots, i) < least)
            pivots[i * self->numbers] += copysign(nudge, pivots[i * self->numbers]);
    CALL(HLO_GTTRS, "N", NUMBER(m), NUMBER(sides), lower, pivots, upper, second_upper, swaps,
         self->parts[HLO_RIGHT_SIDES], STEP(m));
}

/* Variants. The first negates every vector, and the others turn each in its own way. */

/* Multiplies `count` elements that lie `step` apart by the phase of vector `index`, or by its
 * conjugate. `numbers` is that of the elements. */
static void turn(const frame *self, int64_t index, bool conjugates, double *line, int64_t count,
                 int64_t step, int numbers)
{
    const uint64_t bits = hlo_mix_bits((uint64_t)(index * 8 + self->variant));
    const uint64_t quarters = self->variant == 1 ? 2 : bits & (self->numbers == 2 ? 3 : 2);
    const double cosines[] = {1, 0, -1, 0}, cosine = cosines[quarters];
    const double sine = cosines[(quarters + (conjugates ? 1 : 3)) % 4];
    for (double *at = line; count--; at += step * numbers) {
        const double real = at[0], imaginary = numbers == 2 ? at[1] : 0;
        at[0] = real * cosine - imaginary * sine;
        if (numbers == 2)
            at[1] = real * sine + imaginary * cosine;
    }
}

static int numbers_in(const frame *self, hlo_part part)
{
    return hlo_element_is(hlo_part_type(self->call, part).element, HLO_COMPLEX) ? 2 : 1;
}

static void turn_columns(const frame *self, hlo_part part)
{
    const int64_t rows = size_of(self, part, 0);
    const int numbers = numbers_in(self, part);
    for (int64_t j = 0; self->parts[part] && j < size_of(self, part, 1); j++)
        turn(self, j, false, (double *)self->parts[part] + j * rows * numbers, rows, 1, numbers);
}

/* Moves column `first` of a matrix, or that element of a vector, to the end. */
static void rotate_from(const frame *self, hlo_part part, int64_t first)
{
    const int rank = hlo_part_rank(part);
    const int64_t length = (rank == 2 ? size_of(self, part, 0) : 1) * numbers_in(self, part);
    double *data = self->parts[part];
    for (int64_t i = first * length; data && i < (size_of(self, part, rank - 1) - 1) * length;
         i++) {
        const double moved = data[i];
        data[i] = data[i + length];
        data[i + length] = moved;
    }
}

static void rotate_eigenvalues(const frame *self)
{
    for (hlo_part part = HLO_REAL_VALUES; part <= HLO_COMPLEX_VALUES; part++)
        rotate_from(self, part, 0);
}

/* Eigenvalues and singular values */

void hlo_syevd(frame *self)
{
    const int64_t n = size_of(self, HLO_MATRIX, 0);
    const int64_t real_count = self->numbers == 2 ? 1 + 5 * n + 2 * n * n : 0,
                  integer_count = 3 + 5 * n;
    const double *real_work = allocate(self, real_count),
                 *integer_work = allocate(self, integer_count);
    if (n &&
        CALL(HLO_SYEVD, "V", triangle(self), NUMBER(n), self->parts[HLO_MATRIX], STEP(n),
             self->parts[HLO_REAL_VALUES], WORK, COMPLEX(real_work), COMPLEX(NUMBER(real_count)),
             integer_work, NUMBER(integer_count)) &&
        self->variant)
        turn_columns(self, HLO_MATRIX);
}

/* Writes the adjoint of one part into another. */
static void write_adjoint(const frame *self, hlo_part from, hlo_part to)
{
    const int64_t rows = size_of(self, from, 0), columns = size_of(self, from, 1);
    const double *source = self->parts[from];
    double *target = self->parts[to];
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            for (int p = 0; p < self->numbers; p++, source++)
                target[(i * columns + j) * self->numbers + p] = p ? -*source : *source;
}

static void decompose_singularly(frame *self, hlo_lapack_routine routine)
{
    const int64_t m = size_of(self, HLO_MATRIX, 0), n = size_of(self, HLO_MATRIX, 1);
    const int64_t k = hlo_lesser(m, n);
    const bool wants_vectors = self->call->wants_vectors, divides = routine == HLO_GESDD;
    const char *job = !wants_vectors ? "N" : self->call->is_full ? "A" : "S";
    const void *u = wants_vectors ? room_for(self, HLO_U) : (const void *)UNUSED;
    const void *v_adjoint = wants_vectors ? room_for(self, HLO_V_ADJOINT) : (const void *)UNUSED;
    const int64_t real_count = wants_vectors && divides ? k * (2 * (m + n) + 5 * k + 7) : 7 * k;
    const double *real_work = allocate(self, self->numbers == 2 ? real_count : 0);
    const double *integer_work = allocate(self, 4 * k);
    if (!k ||
        !CALL(routine, job, divides ? NULL : job, NUMBER(m), NUMBER(n), self->parts[HLO_MATRIX],
              STEP(m), self->parts[HLO_SINGULAR_VALUES], u, STEP(m), v_adjoint,
              STEP(size_of(self, HLO_V_ADJOINT, 0)), WORK, COMPLEX(real_work),
              divides ? integer_work : NULL) ||
        !wants_vectors || !(self->variant || self->parts[HLO_V]) || !room_for(self, HLO_V))
        return;
    write_adjoint(self, HLO_V_ADJOINT, HLO_V);
    for (hlo_part part = HLO_U; self->variant && part <= HLO_V; part++) {
        turn_columns(self, part);
        rotate_from(self, part, k);
    }
    write_adjoint(self, HLO_V, HLO_V_ADJOINT);
}

void hlo_gesdd(frame *self)
{
    decompose_singularly(self, HLO_GESDD);
}

void hlo_gesvd(frame *self)
{
    decompose_singularly(self, HLO_GESVD);
}

static void unpack_vectors(const frame *self, hlo_part from, hlo_part to)
{
    const int64_t n = size_of(self, from, 0);
    const double *packed = self->parts[from], *imaginary_parts = self->parts[HLO_IMAGINARY_VALUES];
    double *vectors = self->parts[to];
    if (vectors && self->numbers == 2)
        memcpy(vectors, packed, (size_t)(2 * n * n) * sizeof *vectors);
    for (int64_t j = 0; vectors && self->numbers == 1 && j < n; j++) {
        const double sign = imaginary_parts[j];
        const double *pair = packed + (j - (sign < 0)) * n;
        for (int64_t i = 0; i < n; i++) {
            *vectors++ = pair[i];
            *vectors++ = sign > 0 ? pair[n + i] : sign < 0 ? -pair[n + i] : 0;
        }
    }
}

void hlo_geev(frame *self)
{
    const int64_t n = size_of(self, HLO_MATRIX, 0);
    const bool is_left = self->call->is_left, is_right = self->call->is_right;
    const double *real = room_for(self, HLO_REAL_VALUES),
                 *imaginary = room_for(self, HLO_IMAGINARY_VALUES);
    double *values = room_for(self, HLO_COMPLEX_VALUES);
    const void *left = is_left ? room_for(self, HLO_PACKED_LEFT_VECTORS) : (const void *)UNUSED;
    const void *right = is_right ? room_for(self, HLO_PACKED_RIGHT_VECTORS) : (const void *)UNUSED;
    const double *real_work = allocate(self, 2 * n);
    if (!n || !CALL(HLO_GEEV, is_left ? "V" : "N", is_right ? "V" : "N", NUMBER(n),
                    self->parts[HLO_MATRIX], STEP(n), REAL(real), REAL(imaginary), COMPLEX(values),
                    left, STEP(n), right, STEP(n), WORK, COMPLEX(real_work)))
        return;
    for (int64_t i = 0; self->numbers == 1 && i < n; i++) {
        values[2 * i] = real[i];
        values[2 * i + 1] = imaginary[i];
    }
    unpack_vectors(self, HLO_PACKED_LEFT_VECTORS, HLO_LEFT_VECTORS);
    unpack_vectors(self, HLO_PACKED_RIGHT_VECTORS, HLO_RIGHT_VECTORS);
    if (!self->variant)
        return;
    rotate_eigenvalues(self);
    for (hlo_part part = HLO_LEFT_VECTORS; part <= HLO_PACKED_RIGHT_VECTORS; part++) {
        turn_columns(self, part);
        rotate_from(self, part, 0);
    }
}

void hlo_gees(frame *self)
{
    const int64_t n = size_of(self, HLO_MATRIX, 0);
    double *form = self->parts[HLO_MATRIX];
    const double *vectors = room_for(self, HLO_SCHUR_VECTORS), *real_work = allocate(self, n);
    if (!n ||
        !CALL(HLO_GEES, "V", "N", UNUSED, NUMBER(n), form, STEP(n), self->parts[HLO_SORTED_COUNT],
              REAL(self->parts[HLO_REAL_VALUES]), REAL(self->parts[HLO_IMAGINARY_VALUES]),
              COMPLEX(self->parts[HLO_COMPLEX_VALUES]), vectors, STEP(n), WORK, COMPLEX(real_work),
              UNUSED) ||
        !self->variant)
        return;
    /* If two blocks are too close to be swapped, the order stays partly as it was. */
    CALL(HLO_TREXC, "V", NUMBER(n), form, STEP(n), vectors, STEP(n), NUMBER(1), NUMBER(n),
         REAL(real_work));
    self->info = 0;
    rotate_eigenvalues(self);
    turn_columns(self, HLO_SCHUR_VECTORS);
    turn_columns(self, HLO_MATRIX);
    for (int64_t i = 0; i < n; i++)
        turn(self, i, true, form + i * self->numbers, n, n, self->numbers);
}
