/* The quick paths of products against exact arithmetic. Spies on the kernels show that each test
 * takes the path that it is about, on every instruction set. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/matmul/matmul.h"
#include "ops/linear/operands.h"
#include "ops/linear/product.h"
#include "tensor/forms.h"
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

static void spy_plain_inner(double sums[2], const float *a, const float *b, int count)
{
    events[ONE_BY_ONE]++;
    real->add_plain_inner(sums, a, b, count);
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
    spy->add_plain_inner = spy_plain_inner;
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

static void keep_operand(product_case *test, int side)
{
    hlo_value *given = test->operands[side];
    must(hloref_tensor_keep(given, &test->operands[side]));
    hlo_value_release(given);
}

START_TEST(kept_weights_are_packed_once)
{
    uint64_t seed = 70 + (uint64_t)_i;
    const bool is_bf16 = _i % 2;
    const hlo_element element = is_bf16 ? HLO_BF16 : HLO_F32;
    const matrices shape = {
        is_bf16 ? 49 : 17, _i ? 63 : 415, _i % 4 == 2 ? 40 : 261, {false, _i & 4}};
    product_case test = make_case(&seed, &shape, element, element, _i);
    keep_operand(&test, 1);
    hlo_value *result = NULL;
    FOR_EACH_ISA(isa)
    {
        const size_t before = hlo_form_bytes();
        check_on(isa, "exact", &test, &result);
        const int packed_at_first = events[PACKED];
        ck_assert_uint_eq(hlo_form_bytes(), before);
        check_on(isa, "exact", &test, &result);
        const size_t after = hlo_form_bytes();
        ck_assert_uint_gt(after, before);
        check_on(isa, "exact", &test, &result);
        ck_assert_uint_eq(hlo_form_bytes(), after);
        if (!is_bf16)
            ck_assert_int_eq(packed_at_first - events[PACKED], shape.columns * shape.depth);
    }
    release(&test, result);
    ck_assert_uint_eq(hlo_form_bytes(), 0);
}
END_TEST

START_TEST(packed_forms_stay_within_the_budget)
{
    /* Each form has 64 x 40 doubles, and 64 for the norms. */
    static const struct {
        const char *option, *value;
        size_t forms;
    } budgets[] = {{"max-packed", "0", 0},
                   {"max-packed", "41983", 1},
                   {"max-packed", "41K", 2},
                   {"max-memory", "1G", 0},
                   {"threads", "1", 3}};
    uint64_t seed = 80;
    const matrices shape = {20, 64, 40, {false, false}};
    hloref_context *context = spy_on(HLO_ISA_GENERIC, "exact");
    must(hloref_context_set(context, budgets[_i].option, budgets[_i].value));
    product_case tests[3];
    for (int i = 0; i < 3; i++) {
        tests[i] = make_case(&seed, &shape, HLO_F32, HLO_F32, ORDINARY);
        keep_operand(&tests[i], 1);
        hlo_value_release(run_product(&tests[i], context));
        hlo_value *result = run_product(&tests[i], context);
        must_match_oracle(&tests[i], context, result, 7);
        hlo_value_release(result);
    }
    ck_assert_uint_eq(hlo_form_bytes(), budgets[_i].forms * 41 * 64 * sizeof(double));
    for (int i = 0; i < 3; i++)
        release_operands(&tests[i]);
    hloref_context_free(context);
}
END_TEST

typedef struct {
    const hloref_function *function;
    hloref_context *context;
    hlo_value *input, *results[4];
    pthread_t thread;
} runner;

static void *run_often(void *data)
{
    runner *self = data;
    for (int i = 0; i < 4; i++)
        must(
            hloref_function_run(self->function, self->context, &self->input, 1, &self->results[i]));
    return NULL;
}

/* The weights are a constant and its transpose, which share their data. */
START_TEST(threads_share_the_packed_constants_of_a_module)
{
    uint64_t seed = 90;
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    hlo_value *weights = random_operand(&seed, HLO_F32, 2, (int64_t[]){48, 48}, ORDINARY, true);
    fputs("!x = tensor<17x48xf32>\n!w = tensor<48x48xf32>\n"
          "func.func @main(%x: !x) -> !x {\n  %w = stablehlo.constant ",
          stream);
    hloref_tensor_print(weights, stream);
    fputs("\n  %t = stablehlo.transpose %w, dims = [1, 0] : (!w) -> !w\n"
          "  %y = stablehlo.dot %x, %w : (!x, !w) -> !x\n"
          "  %z = stablehlo.dot %y, %t : (!x, !w) -> !x\n  return %z : !x }",
          stream);
    fclose(stream);
    hloref_module *module;
    must(hloref_module_parse(text, size, "weights", 1, &module));
    runner one = {hloref_module_function(module, 0), spy_on(hlo_isa_best(), "exact"),
                  .input = random_operand(&seed, HLO_F32, 2, (int64_t[]){17, 48}, ORDINARY, true)};
    hlo_value *unpacked;
    must(hloref_function_run(one.function, one.context, &one.input, 1, &unpacked));
    ck_assert_uint_eq(hlo_form_bytes(), 0);

    runner all[] = {one, one, one};
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(pthread_create(&all[i].thread, NULL, run_often, &all[i]), 0);
    for (int i = 0; i < 3; i++) {
        pthread_join(all[i].thread, NULL);
        for (int run = 0; run < 4; run++)
            must_be_identical(all[i].results[run], unpacked, "a run with packed constants");
        hlo_values_release(all[i].results, 4);
    }
    ck_assert_uint_eq(hlo_form_bytes(), 2 * 49 * 48 * sizeof(double));
    hloref_module_free(module);
    ck_assert_uint_eq(hlo_form_bytes(), 0);
    hlo_values_release((hlo_value *[]){weights, one.input, unpacked}, 3);
    hloref_context_free(one.context);
    free(text);
}
END_TEST

static hlo_element operand_elements[2];

WRAP(hloref_error *, hlo_eval_product, hlo_step *step, hlo_product_fn *contract)
{
    for (int side = 0; side < 2; side++)
        operand_elements[side] = step->operands[side]->element;
    return __real_hlo_eval_product(step, contract);
}

START_TEST(conversions_fold_into_products)
{
    uint64_t seed = 100 + (uint64_t)_i;
    const matrices shape = {2, 40, 36, {false, true}};
    const hlo_element element = _i % 2 ? HLO_F16 : HLO_BF16;
    product_case test = make_case(&seed, &shape, element, HLO_F32, _i);
    const char *name = hlo_elements[element].name;
    char text[900];
    snprintf(text, sizeof text,
             "!x = tensor<2x36x%s>\n!w = tensor<40x36x%s>\n!r = tensor<2x40xf32>\n"
             "!a = tensor<2x36xf32>\n!b = tensor<40x36xf32>\n!c = tensor<40x6x6xf32>\n"
             "!d = tensor<6x6x40xf32>\n!e = tensor<36x40xf32>\n"
             "func.func @main(%%x: !x, %%w: !w) -> !r {\n"
             "  %%a = stablehlo.convert %%x : (!x) -> !a\n"
             "  %%b = stablehlo.convert %%w : (!w) -> !b\n"
             "  %%c = stablehlo.reshape %%b : (!b) -> !c\n"
             "  %%d = stablehlo.transpose %%c, dims = [1, 2, 0] : (!c) -> !d\n"
             "  %%e = stablehlo.reshape %%d : (!d) -> !e\n"
             "  %%r = stablehlo.dot %%a, %%e : (!a, !e) -> !r\n  return %%r : !r }",
             name, name);
    for (int flushes = 0; flushes < 2; flushes++) {
        hloref_context *context = spy_on(hlo_isa_best(), "exact");
        must(hloref_context_set(context, "denormals", flushes ? "flush" : "keep"));
        hlo_value *result;
        run_text(text, context, test.operands, 2, &result);
        must_match_oracle(&test, context, result, 1);
        ck_assert(operand_elements[0] == element && operand_elements[1] == element);
        ck_assert(flushes || (events[ALONG] && !events[CONVERTED]));
        hlo_value_release(result);
        hloref_context_free(context);
    }
    release_operands(&test);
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
    tcase_add_loop_test(tests, kept_weights_are_packed_once, 0, FILLING_COUNT);
    tcase_add_loop_test(tests, packed_forms_stay_within_the_budget, 0, 5);
    tcase_add_test(tests, threads_share_the_packed_constants_of_a_module);
    tcase_add_loop_test(tests, conversions_fold_into_products, 0, FILLING_COUNT);
}
