/* fft against direct sums in long double, and its roots of unity against MPFR. */
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

#include "infer/fourier/fft_rules.h"
#include "kernels/fourier/fourier.h"
#include "tests/linear/everywhere.h"
#include "tests/linear/products.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

/* Before the last rounding, relative to the larger of a result and the root mean square of all. */
static const double bound = 16 * 0x1p-53;

enum { SAMPLES = 12, RANK = 4 };

/* The batch, then three lengths, of which the last `count` are transformed. */
typedef struct {
    hlo_fft_type type;
    int count;
    int64_t dims[RANK];
} fft_case;

typedef struct {
    const fft_case *test;
    int64_t points, inputs; /* of one transform; IRFFT has fewer inputs */
    long double complex *roots, *input;
} oracle;

static long double complex direct_sum(const oracle *self, const int64_t *input_dims,
                                      const int64_t *result_dims, int64_t position)
{
    const fft_case *test = self->test;
    const bool is_inverse = test->type == HLO_IFFT || test->type == HLO_IRFFT;
    long double complex sum = 0;
    for (int64_t i = 0; i < self->inputs; i++) {
        int64_t turn = 0, from = i, to = position;
        for (int d = RANK - 1; d >= RANK - test->count;
             from /= input_dims[d], to /= result_dims[d--])
            turn += from % input_dims[d] * (to % result_dims[d]) % test->dims[d] *
                    (self->points / test->dims[d]);
        const long double complex root = self->roots[turn % self->points];
        const bool has_mirror =
            test->type == HLO_IRFFT && 2 * (i % input_dims[RANK - 1]) % test->dims[RANK - 1];
        sum += (has_mirror ? 2 : 1) * self->input[i] * (is_inverse ? conjl(root) : root);
    }
    return (test->type == HLO_IRFFT ? creall(sum) : sum) / (is_inverse ? self->points : 1);
}

static void check_transform(uint64_t *seed, const oracle *self, const hlo_value *operand,
                            const hlo_value *result, int64_t batch)
{
    const hlo_fft_type type = self->test->type;
    const int64_t outputs = result->count / (operand->count / self->inputs);
    long double squares = 0;
    for (int64_t i = 0; i < self->inputs; i++) {
        self->input[i] = number_at(operand, batch * self->inputs + i);
        squares += creall(self->input[i] * conjl(self->input[i]));
    }
    const long double scale = sqrtl(squares * (type == HLO_IRFFT ? 2 : 1)) /
                              (type == HLO_IFFT || type == HLO_IRFFT ? self->points : 1);
    const double roundoff = hlo_element_part(result->element) == HLO_F32 ? 0x1p-24 : 0;
    for (int i = 0; i < SAMPLES && i < outputs; i++) {
        const int64_t at = i < 2 ? i * (outputs - 1) : random_below(seed, (int)outputs);
        const long double complex exact = direct_sum(self, operand->dims, result->dims, at);
        const long double error = cabsl(number_at(result, batch * outputs + at) - exact);
        if (!(error <= roundoff * cabsl(exact) + bound * fmaxl(scale, cabsl(exact))))
            ck_abort_msg("type %d, %" PRId64 " points: element %" PRId64 " is off by %Lg", type,
                         self->points, at, error / scale);
    }
}

static void check_result(uint64_t *seed, const fft_case *test, const hlo_value *operand,
                         const hlo_value *result)
{
    oracle self = {test, .points = 1, .inputs = 1};
    for (int d = RANK - test->count; d < RANK; d++) {
        self.points *= test->dims[d];
        self.inputs *= operand->dims[d];
    }
    self.roots = malloc((size_t)self.points * sizeof *self.roots);
    self.input = malloc((size_t)self.inputs * sizeof *self.input);
    for (int64_t k = 0; k < self.points; k++)
        self.roots[k] = cexpl(-2 * M_PIl * I * k / self.points);
    const int64_t batches = operand->count / self.inputs;
    check_transform(seed, &self, operand, result, batches - 1);
    if (batches > 1)
        check_transform(seed, &self, operand, result, random_below(seed, (int)batches - 1));
    free(self.roots);
    free(self.input);
}

static void check_fft(uint64_t *seed, fft_case test, bool is_f64)
{
    static const char *const names[] = {"FFT", "IFFT", "RFFT", "IRFFT"};
    hlo_type types[2];
    types[0] = types[1] = hlo_tensor_type(is_f64 ? HLO_C128 : HLO_C64, RANK, test.dims);
    if (test.type == HLO_RFFT || test.type == HLO_IRFFT) {
        types[test.type == HLO_IRFFT].element = is_f64 ? HLO_F64 : HLO_F32;
        types[test.type == HLO_RFFT].dims[RANK - 1] = test.dims[RANK - 1] / 2 + 1;
    }
    char op[200];
    int at = snprintf(op, sizeof op, "stablehlo.fft %%x0, type = %s, length = [", names[test.type]);
    for (int d = RANK - test.count; d < RANK; d++)
        at += snprintf(op + at, sizeof op - (size_t)at, "%" PRId64 "%c", test.dims[d],
                       d < RANK - 1 ? ',' : ']');
    const bool is_plain = hlo_type_count(&types[0]) > 2000 || random_below(seed, 2);
    hlo_value *operand =
        random_operand(seed, types[0].element, RANK, types[0].dims, ORDINARY, is_plain);
    hlo_value *result;
    run_everywhere(op, &operand, 1, &types[1], 1, &result);
    check_result(seed, &test, operand, result);
    hlo_value_release(operand);
    hlo_value_release(result);
}

START_TEST(every_short_length)
{
    uint64_t seed = (uint64_t)_i;
    for (int n = 1; n <= 140; n++)
        check_fft(&seed, (fft_case){(hlo_fft_type)_i, 1, {1 + random_below(&seed, 10), 1, 1, n}},
                  random_below(&seed, 4));
}
END_TEST

START_TEST(two_and_three_dimensions)
{
    uint64_t seed = 10 + (uint64_t)_i;
    for (int i = 0; i < 30; i++) {
        fft_case test = {(hlo_fft_type)_i, 2 + i % 2, {1 + random_below(&seed, 2)}};
        for (int d = 1; d < RANK; d++)
            test.dims[d] = d == i ? 67 : 1 + random_below(&seed, 18);
        check_fft(&seed, test, random_below(&seed, 3));
    }
}
END_TEST

/* Powers of two, primes, twice a prime, the largest radices, and enough lines for the threads. */
START_TEST(long_lines)
{
    static const int64_t shapes[][RANK] = {
        {1, 1, 1, 65536}, {2, 1, 1, 10007}, {1, 1, 1, 16382}, {3, 1, 1, 7198},
        {1, 1, 1, 10395}, {101, 1, 1, 400}, {1, 1, 16875, 2},
    };
    uint64_t seed = 20 + (uint64_t)_i;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const int64_t *dims = shapes[i];
        check_fft(&seed,
                  (fft_case){(hlo_fft_type)_i, 1 + (dims[2] > 1), {dims[0], 1, dims[2], dims[3]}},
                  true);
    }
}
END_TEST

/* At 256 bits, a part below 2^-200 is one that should be zero. */
static bool is_rounding_of(double part, const mpfr_t exact)
{
    const double rounded = mpfr_get_d(exact, MPFR_RNDN);
    return part == (fabs(rounded) < 0x1p-200 ? 0 : rounded);
}

static void check_roots(int order, int step)
{
    hlo_root *roots = malloc((size_t)order * sizeof *roots);
    hlo_fourier_kernels_for(hlo_isa_best())->unit_roots(order, roots);
    mpfr_t angle, sine, cosine;
    mpfr_inits2(256, angle, sine, cosine, NULL);
    for (int k = 0; k < order; k += step) {
        mpfr_const_pi(angle, MPFR_RNDN);
        mpfr_mul_si(angle, angle, -2L * k, MPFR_RNDN);
        mpfr_div_si(angle, angle, order, MPFR_RNDN);
        mpfr_sin_cos(sine, cosine, angle, MPFR_RNDN);
        if (!is_rounding_of(roots[k].re, cosine) || !is_rounding_of(roots[k].im, sine))
            ck_abort_msg("root %d of order %d is (%a, %a)", k, order, roots[k].re, roots[k].im);
    }
    mpfr_clears(angle, sine, cosine, NULL);
    free(roots);
}

START_TEST(roots_are_correctly_rounded)
{
    for (int order = 1; order <= 100; order++)
        check_roots(order, 1);
    check_roots(1 << 20, 997);
    check_roots(1000003, 997);
    mpfr_free_cache();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_short_length, HLO_FFT, HLO_IRFFT + 1);
    tcase_add_loop_test(tests, two_and_three_dimensions, HLO_FFT, HLO_IRFFT + 1);
    tcase_add_loop_test(tests, long_lines, HLO_FFT, HLO_IRFFT + 1);
    tcase_add_test(tests, roots_are_correctly_rounded);
}
