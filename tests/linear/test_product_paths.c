/* The quick paths of products against exact arithmetic. Spies on the kernels show that each test
 * takes the path that it is about, on every instruction set. */
#include <math.h>
#include <string.h>

#include "kernels/matmul/matmul.h"
#include "ops/linear/operands.h"
#include "tests/linear/products.h"
#include "tests/movement/views.h"
#include "tests/runtime/running.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "tests/support/wrap.h"

typedef enum {
    BY_MAGNITUDES = HLO_BY_MAGNITUDES,
    BY_GRAINS = HLO_BY_GRAINS,
    BY_LONG_SUMS = HLO_BY_LONG_SUMS,
    ALONG,
    ACROSS,
    SHORT_SUMS,
    WIDE_SUMS,
    ONE_BY_ONE,
    THREE_PARTS,
    CONVERTED, /* elements of an operand */
    PACKED,    /* elements that were not f64 */
    EVENT_COUNT
} event;

static atomic_int events[EVENT_COUNT];
static const hlo_matmul_kernels *real;

static void spy_stream(const hlo_stream *job)
{
    events[job->depth_offsets ? ACROSS : ALONG]++;
    real->stream(job);
}

static int spy_round_again(const hlo_target *target, hlo_sums sums, const double *extra,
                           const hlo_rounding *rounding, hlo_evidence evidence, int64_t depth,
                           uint64_t *doubts)
{
    events[evidence]++;
    return real->round_again(target, sums, extra, rounding, evidence, depth, doubts);
}

static void spy_short(hlo_sums sums, const hlo_panel *rows, const hlo_panel *columns, bool adds)
{
    events[SHORT_SUMS]++;
    real->of[HLO_MATMUL_SHORT].multiply(sums, rows, columns, adds);
}

static void spy_wide(hlo_sums sums, const hlo_panel *rows, const hlo_panel *columns, bool adds)
{
    events[WIDE_SUMS]++;
    real->of[HLO_MATMUL_WIDE].multiply(sums, rows, columns, adds);
}

static void spy_pack(const hlo_panel *panel, const void *source, const int64_t *lines,
                     const int64_t *depth)
{
    events[PACKED] += panel->line_count * panel->depth;
    real->of[HLO_MATMUL_WIDE].pack[HLO_STORED_PLAIN](panel, source, lines, depth);
}

static void spy_inner(double sums[2], const double *a, const void *b, hlo_storage storage,
                      int count)
{
    events[ONE_BY_ONE]++;
    real->add_inner(sums, a, b, storage, count);
}

static void spy_inner_long(hlo_long_inner *sum, const double *a, const void *b, hlo_storage storage,
                           int count)
{
    events[THREE_PARTS]++;
    real->add_inner_long(sum, a, b, storage, count);
}

static hlo_matmul_kernels spies[HLO_ISA_COUNT];

WRAP(const hlo_matmul_kernels *, hlo_matmul_kernels_for, hlo_isa isa)
{
    return &spies[isa];
}

WRAP(hloref_error *, hlo_convert_in_place, const hloref_context *context, hlo_value **tensor,
     hlo_element to)
{
    events[CONVERTED] += to == HLO_F32 && (*tensor)->element != to ? (int)(*tensor)->count : 0;
    return __real_hlo_convert_in_place(context, tensor, to);
}

static hloref_context *spy_on(hlo_isa isa, const char *accumulate)
{
    real = __real_hlo_matmul_kernels_for(isa);
    hlo_matmul_kernels *spy = &spies[isa];
    *spy = *real;
    spy->stream = spy_stream;
    spy->round_again = spy_round_again;
    spy->add_inner = spy_inner;
    spy->add_inner_long = spy_inner_long;
    spy->of[HLO_MATMUL_SHORT].multiply = spy_short;
    spy->of[HLO_MATMUL_WIDE].multiply = spy_wide;
    spy->of[HLO_MATMUL_WIDE].pack[HLO_STORED_PLAIN] = spy_pack;
    for (event e = 0; e < EVENT_COUNT; e++)
        events[e] = 0;
    return context_with("isa", hlo_isa_name(isa), "threads", isa % 2 ? "2" : "1", "accumulate",
                        accumulate, NULL);
}

#define FOR_EACH_ISA(isa)                             \
    for (hlo_isa isa = 0; isa < HLO_ISA_COUNT; isa++) \
        if (hlo_isa_is_available(isa))

typedef struct {
    int64_t rows, columns, depth;
    bool is_transposed[2]; /* the depth comes first in the lhs, or last in the rhs */
} matrices;

static char *element_of(const product_case *test, int side, int64_t line, int64_t k)
{
    const bool depth_first = ((const matrices *)test->data)->is_transposed[side] != side;
    return element_at(test->operands[side],
                      (int64_t[]){depth_first ? k : line, depth_first ? line : k});
}

static void matrix_terms(const product_case *test, const int64_t *index, term_fn *add, void *sum)
{
    for (int64_t k = 0; k < ((const matrices *)test->data)->depth; k++)
        add(sum, element_of(test, 0, index[0], k), element_of(test, 1, index[1], k));
}

static product_case make_case(uint64_t *seed, const matrices *shape, hlo_element operand,
                              hlo_element result, filling style)
{
    product_case test = {.result_element = result,
                         .result_rank = 2,
                         .result_dims = {shape->rows, shape->columns},
                         .terms = matrix_terms,
                         .data = shape};
    for (int side = 0; side < 2; side++) {
        const bool depth_first = shape->is_transposed[side] != side;
        int64_t dims[2];
        dims[depth_first] = test.result_dims[side];
        dims[!depth_first] = shape->depth;
        test.operands[side] = random_operand(seed, operand, 2, dims, style, true);
    }
    snprintf(test.op, sizeof test.op,
             "stablehlo.dot_general %%lhs, %%rhs, contracting_dims = [%d] x [%d]",
             !shape->is_transposed[0], shape->is_transposed[1]);
    return test;
}

static void set(const product_case *test, int side, int64_t line, int64_t k, double value)
{
    hlo_store_float(test->operands[side]->element, element_of(test, side, line, k), value);
}

/* Leaves the events of this run. The first instruction set is held to the oracle, and the others to
 * its result. */
static void check_on(hlo_isa isa, const char *accumulate, const product_case *test,
                     hlo_value **first)
{
    hloref_context *context = spy_on(isa, accumulate);
    hlo_value *result = run_product(test, context);
    if (*first) {
        must_be_identical(result, *first, test->op);
        hlo_value_release(result);
    } else {
        must_match_oracle(test, context, result, 1);
        *first = result;
    }
    hloref_context_free(context);
}

static void release(product_case *test, hlo_value *result)
{
    release_operands(test);
    hlo_value_release(result);
}

static const hlo_element stored_types[] = {HLO_F32, HLO_BF16, HLO_F16};

START_TEST(few_rows_stream_either_layout)
{
    uint64_t seed = 1 + (uint64_t)_i;
    for (int round = 0; round < 24; round++) {
        const bool is_along = round / 4 % 2;
        const matrices shape = {1 + round % 4,
                                32 + random_below(&seed, 24),
                                32 + random_below(&seed, round % 5 ? 40 : 270),
                                {random_below(&seed, 2), is_along}};
        const hlo_element operand = stored_types[round / 8];
        product_case test = make_case(&seed, &shape, operand, round % 3 ? operand : HLO_F32, _i);
        hlo_value *result = NULL;
        FOR_EACH_ISA(isa)
        {
            check_on(isa, "exact", &test, &result);
            /* Narrow vectors fit these few rows, which may then be the columns. */
            if (shape.rows % real->of[HLO_MATMUL_WIDE].lanes)
                ck_assert_int_gt(events[is_along ? ALONG : ACROSS], 0);
            ck_assert_int_eq(events[CONVERTED], 0);
        }
        release(&test, result);
    }
}
END_TEST

/* Past one part of the depth and one block of columns, with the large operand on either side. */
START_TEST(large_operands_stream)
{
    static const matrices shapes[] = {{4, 17, 4200, {false, true}},
                                      {1, 3100, 130, {false, false}},
                                      {500, 2, 140, {false, false}},
                                      {500, 4, 140, {true, false}}};
    uint64_t seed = 20;
    for (int is_blas = 0; is_blas < 2; is_blas++) {
        const hlo_element element = stored_types[_i % 3];
        product_case test = make_case(&seed, &shapes[_i], element, element, ORDINARY);
        hlo_value *result = NULL;
        FOR_EACH_ISA(isa)
        {
            check_on(isa, is_blas ? "blas" : "exact", &test, &result);
            ck_assert_int_gt(events[_i % 2 ? ACROSS : ALONG], 0);
            ck_assert_int_eq(events[WIDE_SUMS], 0);
        }
        release(&test, result);
    }
}
END_TEST

START_TEST(narrow_operands_are_widened_while_packing)
{
    uint64_t seed = 30 + (uint64_t)_i;
    for (int round = 0; round < 8; round++) {
        const matrices shape = {9 + round, 35 - round, 21 + 17 * round, {round & 1, round & 2}};
        const hlo_element operand = round & 4 ? HLO_F16 : HLO_BF16;
        product_case test = make_case(&seed, &shape, operand, round % 3 ? operand : HLO_F32, _i);
        hlo_value *result = NULL;
        FOR_EACH_ISA(isa)
        {
            check_on(isa, "exact", &test, &result);
            ck_assert_int_eq(events[CONVERTED], 0);
            if (_i == SMALL_INTEGERS)
                check_on(isa, "blas", &test, &result);
        }
        release(&test, result);
    }
}
END_TEST

/* The first rows get ties, near ties that f32 sums miss, overflow, underflow and zeros. */
static void plant_hard_rows(const product_case *test, const matrices *shape)
{
    static const double rows[][4] = {{1, 0x1p-8},
                                     {1, 0x1p-8, 0x1p-40},
                                     {1, 0x1.8p-7, -0x1p-40},
                                     {0x1p30, 0x1.02p0, -0x1p30},
                                     {0x1.8p127, 0x1.8p127, -0x1.8p127},
                                     {0x1.fep127, 0x1p119},
                                     {0x1p-133, 0x1p-133, 0x1p-133},
                                     {-0.0},
                                     {INFINITY, 1}};
    for (int i = 0; i < (int)(sizeof rows / sizeof *rows); i++)
        for (int k = 0; k < shape->depth; k++)
            set(test, 0, i, k, k < 4 ? rows[i][k] : 0);
    for (int j = 0; j < 8; j++)
        for (int k = 0; k < shape->depth; k++)
            set(test, 1, j, k, k < 4 ? ldexp(j % 2 ? -1 : 1, j < 6 ? -(j / 2) : -120) : 0);
}

START_TEST(bf16_results_come_from_f32_sums)
{
    uint64_t seed = 40 + (uint64_t)_i;
    const matrices shape = {49 + _i, 70 - 3 * _i, 256 + 5 * _i, {_i & 1, _i & 2}};
    for (int is_f16 = 0; is_f16 <= (_i == ORDINARY || _i == FEW_BITS); is_f16++) {
        product_case test = make_case(&seed, &shape, is_f16 ? HLO_F16 : HLO_BF16, HLO_BF16, _i);
        plant_hard_rows(&test, &shape);
        hlo_value *result = NULL;
        FOR_EACH_ISA(isa)
        {
            check_on(isa, "exact", &test, &result);
            ck_assert_int_eq(events[SHORT_SUMS] > 0, isa == HLO_ISA_AVX2);
            if (isa == HLO_ISA_AVX2 && _i == ORDINARY && !is_f16)
                ck_assert_int_eq(events[WIDE_SUMS], 0);
            if (_i == NOT_FINITE)
                ck_assert_int_gt(events[WIDE_SUMS], 0);
        }
        release(&test, result);
    }
}
END_TEST

/* In each chain, every addition after the first loses half a unit, all in the same direction. The
 * true sums lie just above a tie, and those in f32 well below it. */
START_TEST(f32_sums_allow_for_the_worst_errors)
{
    uint64_t seed = 50;
    const matrices shape = {48, 48, 256, {false, false}};
    product_case test = make_case(&seed, &shape, HLO_BF16, HLO_BF16, ORDINARY);
    for (int line = 0; line < 8; line++) {
        for (int k = 0; k < shape.depth; k++) {
            const double small = k < 16 || k % 16 == 0 ? 0x1p-12 : 0;
            set(&test, 0, line, k,
                k == 0   ? 1
                : k == 1 ? 0x1p-4
                : k == 2 ? -0x1p-11 * (line + 6)
                         : small);
            set(&test, 1, line, k, k == 0 ? 1 : k == 1 ? 0x1p-4 : small);
        }
    }
    hlo_value *result = NULL;
    FOR_EACH_ISA(isa)
    {
        check_on(isa, "exact", &test, &result);
        ck_assert_int_eq(events[WIDE_SUMS] == 0, isa == HLO_ISA_AVX2);
    }
    release(&test, result);
}
END_TEST

typedef enum { TRIANGULAR, INTEGERS, COSINES, TINY_RESTS, STRUCTURE_COUNT } structure;

static double structured(uint64_t *seed, structure kind, int side, int64_t line, int64_t k,
                         int64_t depth)
{
    switch (kind) {
    case TRIANGULAR:
        return (side ? k >= 3 * line : k <= 3 * line) ? random_between(seed, -2, 2) : 0;
    case INTEGERS:
        return random_below(seed, 3) - 1;
    case COSINES: /* an orthogonal matrix and its transpose */
        return cos(M_PI * (double)(2 * line + 1) * ((double)k + 0.5) / (double)depth + 1e-7);
    default: /* 1 - 1 + 2^-70 + 2^-94, which is a tie, and perhaps a little more */
        return k > 4 || !side ? k <= 4
                              : (double[]){1, -1, 0x1p-70, 0x1p-94, line % 2 * 0x1p-125}[k];
    }
}

START_TEST(second_passes_settle_structured_data)
{
    static const event passes[] = {BY_MAGNITUDES, BY_GRAINS, BY_LONG_SUMS, THREE_PARTS};
    uint64_t seed = 60;
    for (int round = 0; round < 4; round++) {
        const matrices shape = {
            round == 3 ? 3 : 37, 53, round % 2 ? 270 : 120, {round == 1, round == 2}};
        product_case test = make_case(&seed, &shape, HLO_F32, HLO_F32, ORDINARY);
        for (int side = 0; side < 2; side++)
            for (int64_t line = 0; line < test.result_dims[side]; line++)
                for (int64_t k = 0; k < shape.depth; k++)
                    set(&test, side, line, k, structured(&seed, _i, side, line, k, shape.depth));
        hlo_value *result = NULL;
        FOR_EACH_ISA(isa)
        {
            check_on(isa, "exact", &test, &result);
            if (shape.rows > 3 || _i != INTEGERS)
                ck_assert_int_gt(events[passes[_i]], 0);
            if (_i != TINY_RESTS)
                ck_assert_int_lt(events[ONE_BY_ONE], 30);
            if (_i < COSINES)
                ck_assert_int_eq(events[BY_LONG_SUMS], 0);
        }
        release(&test, result);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, few_rows_stream_either_layout, 0, FILLING_COUNT);
    tcase_add_loop_test(tests, large_operands_stream, 0, 4);
    tcase_add_loop_test(tests, narrow_operands_are_widened_while_packing, 0, FILLING_COUNT);
    tcase_add_loop_test(tests, bf16_results_come_from_f32_sums, 0, FILLING_COUNT);
    tcase_add_test(tests, f32_sums_allow_for_the_worst_errors);
    tcase_add_loop_test(tests, second_passes_settle_structured_data, 0, STRUCTURE_COUNT);
}
