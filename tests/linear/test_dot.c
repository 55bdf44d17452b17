/* dot_general against exact arithmetic and against the left fold. */
#include <stdlib.h>

#include "exec/context.h"
#include "ir/type_text.h"
#include "kernels/matmul/blas.h"
#include "tests/linear/products.h"
#include "tests/movement/views.h"
#include "tests/runtime/running.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "tests/support/wrap.h"

enum { MOST = 2 };
typedef enum { BATCH, ROWS, COLUMNS, DEPTH, GROUP_COUNT } group;

typedef struct {
    int ranks[GROUP_COUNT];
    int64_t sizes[GROUP_COUNT][MOST];
    int64_t places[2][GROUP_COUNT][MOST]; /* the dimensions of each operand */
} dot_shape;

static void dot_terms(const product_case *test, const int64_t *index, term_fn *add, void *sum)
{
    const dot_shape *shape = test->data;
    int64_t at[2][4 * MOST], depth = 1;
    for (group g = BATCH; g < DEPTH; g++)
        for (int i = 0; i < shape->ranks[g]; i++, index++)
            for (int side = 0; side < 2; side++)
                if (g != (side ? ROWS : COLUMNS))
                    at[side][shape->places[side][g][i]] = *index;
    for (int i = 0; i < shape->ranks[DEPTH]; i++)
        depth *= shape->sizes[DEPTH][i];
    for (int64_t k = 0; k < depth; k++) {
        int64_t rest = k;
        for (int i = shape->ranks[DEPTH] - 1; i >= 0; rest /= shape->sizes[DEPTH][i--])
            for (int side = 0; side < 2; side++)
                at[side][shape->places[side][DEPTH][i]] = rest % shape->sizes[DEPTH][i];
        add(sum, element_at(test->operands[0], at[0]), element_at(test->operands[1], at[1]));
    }
}

static hlo_value *make_operand(uint64_t *seed, dot_shape *shape, int side, hlo_element element,
                               filling style, bool is_plain)
{
    const group lines = side ? COLUMNS : ROWS, groups[] = {BATCH, lines, DEPTH};
    const int rank = shape->ranks[BATCH] + shape->ranks[lines] + shape->ranks[DEPTH];
    int64_t order[3 * MOST], dims[3 * MOST], *next = order;
    random_permutation(seed, rank, order);
    for (int g = 0; g < 3; g++) {
        const int count = shape->ranks[groups[g]];
        const bool swaps = groups[g] == lines && count == 2 && next[0] > next[1];
        for (int i = 0; i < count; i++) {
            shape->places[side][groups[g]][i] = next[i ^ swaps];
            dims[next[i ^ swaps]] = shape->sizes[groups[g]][i];
        }
        next += count;
    }
    return random_operand(seed, element, rank, dims, style, is_plain);
}

static product_case make_dot(uint64_t *seed, dot_shape *shape, hlo_element operand,
                             hlo_element result, filling style, bool is_plain)
{
    product_case test = {.result_element = result, .terms = dot_terms, .data = shape};
    for (int side = 0; side < 2; side++)
        test.operands[side] = make_operand(seed, shape, side, operand, style, is_plain);
    for (group g = BATCH; g < DEPTH; g++)
        for (int i = 0; i < shape->ranks[g]; i++)
            test.result_dims[test.result_rank++] = shape->sizes[g][i];
    snprintf(test.op, sizeof test.op,
             "stablehlo.dot_general %%lhs, %%rhs, batching_dims = %s x %s, "
             "contracting_dims = %s x %s",
             HLO_INTEGERS_TEXT(shape->places[0][BATCH], shape->ranks[BATCH]),
             HLO_INTEGERS_TEXT(shape->places[1][BATCH], shape->ranks[BATCH]),
             HLO_INTEGERS_TEXT(shape->places[0][DEPTH], shape->ranks[DEPTH]),
             HLO_INTEGERS_TEXT(shape->places[1][DEPTH], shape->ranks[DEPTH]));
    return test;
}

static dot_shape matrices(int64_t batch, int64_t rows, int64_t columns, int64_t depth)
{
    return (dot_shape){.ranks = {batch > 1, 1, 1, 1},
                       .sizes = {{batch}, {rows}, {columns}, {depth}}};
}

START_TEST(any_dimensions_types_and_values)
{
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        dot_shape shape;
        for (group g = 0; g < GROUP_COUNT; g++) {
            shape.ranks[g] = random_below(&seed, MOST + 1);
            const int most = shape.ranks[g] == 2 ? 4 : g == BATCH && round % 4 ? 3 : 20;
            for (int i = 0; i < shape.ranks[g]; i++)
                shape.sizes[g][i] = random_below(&seed, 40) ? 1 + random_below(&seed, most) : 0;
        }
        hlo_element operand, result;
        random_elements(&seed, &operand, &result);
        const filling style = round % FILLING_COUNT;
        product_case test = make_dot(&seed, &shape, operand, result, style, random_below(&seed, 2));
        check_random_options(&seed, &test, style);
        release_operands(&test);
    }
}
END_TEST

/* Past one block in each direction, and the shapes that have paths of their own. */
START_TEST(long_and_wide_shapes)
{
    static const int64_t sizes[][4] = {
        {1, 11, 13, 300}, {1, 200, 30, 3}, {1, 3, 800, 5},  {1, 1, 1, 2500},
        {40, 1, 1, 20},   {1, 1, 50, 140}, {3, 35, 1, 130},
    };
    uint64_t seed = 2 + (uint64_t)_i;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        dot_shape shape = matrices(sizes[i][0], sizes[i][1], sizes[i][2], sizes[i][3]);
        hlo_element operand = HLO_F32, result = HLO_F32;
        if (i && random_below(&seed, 2))
            random_elements(&seed, &operand, &result);
        product_case test = make_dot(&seed, &shape, operand, result, _i, random_below(&seed, 4));
        check_random_options(&seed, &test, _i);
        release_operands(&test);
    }
}
END_TEST

/* Past one block and one panel, and with lines that are too long to lay out. */
START_TEST(f64_products_are_correctly_rounded)
{
    static const int64_t sizes[][4] = {{1, 9, 29, 300}, {1, 200, 30, 3}, {1, 2, 400, 9},
                                       {1, 1, 1, 2500}, {40, 1, 1, 5},   {2, 2, 3, 1100}};
    static const hlo_element elements[][2] = {
        {HLO_F64, HLO_F64}, {HLO_F64, HLO_F64}, {HLO_C128, HLO_C128}, {HLO_F64, HLO_F32}};
    uint64_t seed = 20 + (uint64_t)_i;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        dot_shape shape = matrices(sizes[i][0], sizes[i][1], sizes[i][2], sizes[i][3]);
        const hlo_element *pair = elements[i ? random_below(&seed, 4) : 0];
        product_case test = make_dot(&seed, &shape, pair[0], pair[1], _i, random_below(&seed, 2));
        check_product(&test, "exact", "keep", 1);
        release_operands(&test);
    }
}
END_TEST

/* The second half of the depth undoes the first, but for a change in one factor's last bits. */
START_TEST(f64_products_survive_cancellation)
{
    enum { LINES = 12 };
    uint64_t seed = 30;
    for (int round = 0; round < 40; round++) {
        const int64_t half = 1 + random_below(&seed, 150);
        dot_shape shape = matrices(1, LINES, LINES, 2 * half);
        product_case test = make_dot(&seed, &shape, HLO_F64, HLO_F64, ORDINARY, true);
        for (int side = 0; side < 2; side++) {
            const hlo_value *operand = test.operands[side];
            const int along = shape.places[side][DEPTH][0];
            for (int64_t i = 0, index[HLO_MAX_RANK]; i < operand->count; i++) {
                index_at(operand, i, index);
                if (index[along] < half)
                    continue;
                double *to = (double *)element_at(operand, index);
                const double change = ldexp(random_between(&seed, -1, 1), -2 * round);
                *to = to[-half * operand->strides[along]] * (side ? change - 1 : 1);
            }
        }
        check_product(&test, "exact", "keep", 1);
        release_operands(&test);
    }
}
END_TEST

/* Several times each, since only some random layouts have the columns side by side. */
START_TEST(one_or_two_rows)
{
    uint64_t seed = 10 + (uint64_t)_i;
    for (int round = 0; round < 12; round++) {
        dot_shape shape = matrices(1, 1 + round % 2, 8 + 4 * round, round % 3 ? 9 : 270);
        product_case test = make_dot(&seed, &shape, HLO_F32, HLO_F32, _i, true);
        check_product(&test, "exact", "keep", 1);
        release_operands(&test);
    }
}
END_TEST

static atomic_int blas_calls[2]; /* of sgemm and of dgemm */

WRAP(void, hlo_blas_multiply, const hlo_blas *blas, const hlo_gemm *gemm)
{
    blas_calls[gemm->is_f64]++;
    __real_hlo_blas_multiply(blas, gemm);
}

/* Large enough for OpenBLAS, which reads the variable when this test's process loads it. The
 * generic instruction set then runs on dgemm, and the others on our own kernels. */
START_TEST(every_blas_kernel_gives_the_same_bits)
{
    static const char *const cores[] = {"Prescott", "Nehalem", "Haswell", "SkylakeX"};
    static const hlo_isa needs[] = {HLO_ISA_AVX2, HLO_ISA_AVX2, HLO_ISA_AVX2, HLO_ISA_AVX512};
    static const filling styles[] = {FEW_BITS, NOT_FINITE, WIDE_RANGE, ORDINARY};
    if (hlo_isa_is_available(needs[_i]))
        setenv("OPENBLAS_CORETYPE", cores[_i], 1);
    uint64_t seed = 20 + (uint64_t)_i;
    dot_shape shape = matrices(1, 203, 410, 203);
    product_case test = make_dot(&seed, &shape, HLO_F32, HLO_F32, styles[_i], true);
    check_product(&test, "exact", "keep", 211);
    ck_assert_int_gt(atomic_exchange(&blas_calls[true], 0), 0);
    release_operands(&test);

    const hlo_element element = _i % 2 ? HLO_F64 : HLO_F32;
    test = make_dot(&seed, &shape, element, element, SMALL_INTEGERS, true);
    check_product(&test, "blas", "keep", 211);
    ck_assert_int_gt(blas_calls[element == HLO_F64], 0);
    release_operands(&test);
}
END_TEST

/* So that it can be interrupted. Element (i, j) is the sum of (k % 3) * ((k + j) % 5) over k. */
START_TEST(a_large_blas_product_takes_several_calls)
{
    enum { LINES = 1024, DEPTH_SIZE = 8300 };
    hloref_context *context = context_with("accumulate", "blas", "threads", "1", NULL);
    hlo_value *values[3];
    must(hlo_tensor_create(context->heap, HLO_F32, 2, (int64_t[]){LINES, DEPTH_SIZE}, &values[0]));
    must(hlo_tensor_create(context->heap, HLO_F32, 2, (int64_t[]){DEPTH_SIZE, LINES}, &values[1]));
    int sums[5] = {0};
    for (int k = 0; k < DEPTH_SIZE; k++) {
        for (int j = 0; j < LINES; j++) {
            ((float *)values[0]->data)[j * DEPTH_SIZE + k] = (float)(k % 3);
            ((float *)values[1]->data)[k * LINES + j] = (float)((k + j) % 5);
        }
        for (int j = 0; j < 5; j++)
            sums[j] += k % 3 * ((k + j) % 5);
    }
    run_text("!a = tensor<1024x8300xf32>\n!b = tensor<8300x1024xf32>\n!r = tensor<1024x1024xf32>\n"
             "func.func @main(%a: !a, %b: !b) -> !r {\n"
             "  %r = stablehlo.dot %a, %b : (!a, !b) -> !r\n  return %r : !r }",
             context, values, 2, &values[2]);
    ck_assert_int_gt(blas_calls[false], 1);
    for (int i = 0; i < LINES * LINES; i += 997)
        ck_assert_float_eq(((const float *)values[2]->data)[i], (float)sums[i % LINES % 5]);
    hlo_values_release(values, 3);
    hloref_context_free(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_large_blas_product_takes_several_calls);
    tcase_add_test(tests, any_dimensions_types_and_values);
    tcase_add_loop_test(tests, long_and_wide_shapes, 0, FILLING_COUNT);
    tcase_add_loop_test(tests, f64_products_are_correctly_rounded, 0, FILLING_COUNT);
    tcase_add_test(tests, f64_products_survive_cancellation);
    tcase_add_loop_test(tests, one_or_two_rows, 0, FILLING_COUNT);
    tcase_add_loop_test(tests, every_blas_kernel_gives_the_same_bits, 0, 4);
}
