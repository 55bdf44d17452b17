/* One module, run from many threads at once. `./dev tsan` runs this under ThreadSanitizer. */
#include <pthread.h>
#include <stdatomic.h>

#include "tests/api/client.h"

enum { THREADS = 6, RUNS = 8, ROWS = 64, MOST_COLUMNS = 2048 };

/* The sum of each row of x times its transpose. Small integers keep it exact in any order. */
static const char program[] =
    "func.func @main(%x: tensor<64x?xf32>) -> tensor<64xf32> {\n"
    "  %zero = stablehlo.constant dense<0.0> : tensor<f32>\n"
    "  %nothing = stablehlo.subtract %x, %x : tensor<64x?xf32>\n"
    "  %narrow = stablehlo.convert %nothing : (tensor<64x?xf32>) -> tensor<64x?xbf16>\n"
    "  %bent = stablehlo.tanh %narrow : tensor<64x?xbf16>\n"
    "  %wide = stablehlo.convert %bent : (tensor<64x?xbf16>) -> tensor<64x?xf32>\n"
    "  %same = stablehlo.add %x, %wide : tensor<64x?xf32>\n"
    "  %gram = stablehlo.dot_general %same, %x, contracting_dims = [1] x [1]\n"
    "      : (tensor<64x?xf32>, tensor<64x?xf32>) -> tensor<64x64xf32>\n"
    "  %sums = stablehlo.reduce(%gram init: %zero) applies stablehlo.add across dimensions = [1]\n"
    "      : (tensor<64x64xf32>, tensor<f32>) -> tensor<64xf32>\n"
    "  return %sums : tensor<64xf32>\n"
    "}";

static float matrix[ROWS][MOST_COLUMNS];
static int column_sums[MOST_COLUMNS];

typedef struct {
    const hloref_function *function;
    hloref_context *context;
    pthread_barrier_t *start;
    int index, wrong_count;
} runner;

static int count_wrong(const float *sums, int columns)
{
    int count = 0;
    for (int row = 0; row < ROWS; row++) {
        int sum = 0;
        for (int column = 0; column < columns; column++)
            sum += (int)matrix[row][column] * column_sums[column];
        count += sums[row] != (float)sum;
    }
    return count;
}

/* The threads race to plan the module, and then to optimise it for each width. */
static void *run_widths(void *data)
{
    runner *self = data;
    pthread_barrier_wait(self->start);
    for (int run = 0; run < RUNS; run++) {
        const int columns = MOST_COLUMNS >> (run + self->index / 3) % 4 * 2;
        hloref_tensor *input, *result;
        expect_success(hloref_tensor_wrap("f32", 2, (int64_t[]){ROWS, columns},
                                          (int64_t[]){MOST_COLUMNS, 1}, matrix, &input));
        expect_success(hloref_function_run(self->function, self->context, &input, 1, &result));
        self->wrong_count += count_wrong(hloref_tensor_data(result), columns);
        expect_failure(hloref_function_run(self->function, self->context, &result, 1, &input),
                       HLOREF_INVALID, "argument 0");
        hloref_tensor_free(result);
        hloref_tensor_free(input);
    }
    return NULL;
}

static const char *const second_options[][3] = {
    {"threads", "2"}, {"precision", "f64"}, {"accumulate", "blas"}, {"denormals", "flush"}};

START_TEST(threads_share_a_module_and_contexts)
{
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < MOST_COLUMNS; column++)
            matrix[row][column] = (float)((row * 7 + column * column) % 5);
    for (int column = 0; column < MOST_COLUMNS; column++) {
        column_sums[column] = 0;
        for (int row = 0; row < ROWS; row++)
            column_sums[column] += (int)matrix[row][column];
    }
    hloref_module *module = module_from(program);
    hloref_context *contexts[] = {context_with((const char *[]){"threads", "3", NULL}),
                                  context_with(second_options[_i])};
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, THREADS);
    pthread_t threads[THREADS];
    runner runners[THREADS];
    for (int i = 0; i < THREADS; i++) {
        runners[i] = (runner){hloref_module_function(module, 0), contexts[i % 2], &start, i, 0};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_widths, &runners[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(runners[i].wrong_count, 0);
    }
    pthread_barrier_destroy(&start);
    hloref_context_free(contexts[0]);
    hloref_context_free(contexts[1]);
    hloref_module_free(module);
}

#define ENDLESS_LOOP                                          \
    "  %true = stablehlo.constant dense<true> : tensor<i1>\n" \
    "  %r = stablehlo.while(%b = %true) : tensor<i1>\n"       \
    "  cond { stablehlo.return %b : tensor<i1> } do { stablehlo.return %b : tensor<i1> }\n"
/* Two sums, so that another thread may be left with one, and each would take minutes. */
#define LARGE_PRODUCT                                                         \
    "!x = tensor<2x100000000000xf32>\nfunc.func @main() -> tensor<2xf32> {\n" \
    "  %x = stablehlo.constant dense<1.5> : !x\n"                             \
    "  %y = stablehlo.dot_general %x, %x, batching_dims = [0] x [0],\n"       \
    "      contracting_dims = [1] x [1] : (!x, !x) -> tensor<2xf32>\n"        \
    "  return %y : tensor<2xf32> }"

static const struct {
    const char *text, *accumulate;
} long_runs[] = {
    {"func.func @main() -> tensor<i1> {" ENDLESS_LOOP "return %r : tensor<i1> }", "exact"},
    {"func.func private @spin() -> tensor<i1> {" ENDLESS_LOOP "return %r : tensor<i1> }\n"
     "func.func @main() -> tensor<i1> {\n"
     "  %r:2 = \"interpreter.run_parallel\"() {programs = [[@spin], [@spin]]}\n"
     "      : () -> (tensor<i1>, tensor<i1>)\n"
     "  return %r#0 : tensor<i1> }",
     "exact"},
    {LARGE_PRODUCT, "exact"},
    {LARGE_PRODUCT, "ordered"},
};

/* One answer of true must be enough, or a result with holes in it could come back. */
static bool is_third_ask(void *data)
{
    return atomic_fetch_add((atomic_int *)data, 1) == 2;
}

START_TEST(an_interrupter_ends_a_run)
{
    hloref_module *module = module_from(long_runs[_i].text);
    hloref_context *context = context_with(
        (const char *[]){"threads", "2", "accumulate", long_runs[_i].accumulate, NULL});
    atomic_int asks = 0;
    hloref_context_interrupt_by(context, is_third_ask, &asks);
    const hloref_function *function;
    expect_success(hloref_module_find_function(module, NULL, &function));
    hloref_tensor *result;
    expect_failure(hloref_function_run(function, context, NULL, 0, &result), HLOREF_LIMIT,
                   "interrupted");
    hloref_context_free(context);
    hloref_module_free(module);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_share_a_module_and_contexts, 0, 4);
    tcase_add_loop_test(tests, an_interrupter_ends_a_run, 0, 4);
}
