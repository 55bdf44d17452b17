/* Every op with a long loop can be interrupted inside it, and work past the limit is refused. */
#include <stdio.h>
#include <string.h>

#include "exec/context.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"

#define BODY(op) \
    "({^body(%a: !s, %b: !s): %c = stablehlo." op " %a, %b : !s\n stablehlo.return %c : !s})"
#define COMPARATOR(first)                                           \
    "({^body(%a: !s, %b: !s): %n = stablehlo." first " %a : !s\n"   \
    " %c = stablehlo.compare LT, %n, %b : (!s, !s) -> tensor<i1>\n" \
    " stablehlo.return %c : tensor<i1>})"
#define REDUCE(op) \
    "%r = \"stablehlo.reduce\"(%x, %zero) " BODY(op) " {dimensions = [0]} : (!x, !s) -> !r"
#define WINDOW(op, size, padding)                                         \
    "%r = \"stablehlo.reduce_window\"(%x, %zero) " BODY(                  \
        op) " {window_dimensions = [" size "], padding = dense<[" padding \
            "]> : tensor<1x2xi64>} : (!x, !s) -> !r"
#define SELECT_AND_SCATTER(size)                                                               \
    "%y = stablehlo.constant dense<1.0> : !x\n"                                                \
    "%r = \"stablehlo.select_and_scatter\"(%x, %y, %zero) ({^body(%a: !s, %b: !s):\n"          \
    " %c = stablehlo.compare GE, %a, %b : (!s, !s) -> tensor<i1>\n"                            \
    " stablehlo.return %c : tensor<i1>}, {^body(%a: !s, %b: !s):\n"                            \
    " %c = stablehlo.add %a, %b : !s\n stablehlo.return %c : !s}) {window_dimensions = [" size \
    "], padding = dense<[[" size ", -1]]> : tensor<1x2xi64>} : (!x, !x, !s) -> !r"
#define SCATTER(op)                                                                           \
    "%i = stablehlo.constant dense<1> : tensor<400000x1xi32>\n"                               \
    "%o = stablehlo.constant dense<1.0> : !r\n"                                               \
    "%r = \"stablehlo.scatter\"(%o, %i, %x) " BODY(                                           \
        op) " {scatter_dimension_numbers =\n"                                                 \
            " #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = " \
            "[0],\n"                                                                          \
            " index_vector_dim = 1>} : (!r, tensor<400000x1xi32>, !x) -> !r"
#define DOT(dims) \
    "%r = stablehlo.dot_general %x, %x, contracting_dims = " dims " x " dims " : (!x, !x) -> !r"
#define UNARY(op) "%r = \"" op "\"(%x) : (!x) -> !r"
#define CHECK_EQUAL "check.expect_eq %x, %x : !x\n %r = stablehlo.negate %zero : !s"

typedef struct {
    const char *operand, *result; /* types, as within tensor<> */
    const char *op, *accumulate;
} one_op;

/* Most of these are one task, so the pool alone could not stop them. */
static const one_op long_ops[] = {
    {"40000xf32", "40000xf32", UNARY("chlo.lgamma"), "exact"},
    {"1000000xf32", "f32", REDUCE("add"), "exact"},
    {"1000000xf32", "f32", REDUCE("multiply"), "exact"},
    {"10000xf32", "f32", REDUCE("subtract"), "exact"},
    {"1000x256xf32", "256xf32", REDUCE("add"), "ordered"},
    {"1000000xf32", "1000000xf32", WINDOW("add", "1000000", "[999999, 0]"), "exact"},
    {"200xf32", "200xf32", WINDOW("subtract", "1001", "[500, 500]"), "exact"},
    {"1000xf32", "1000xf32", SELECT_AND_SCATTER("1000"), "exact"},
    {"400000xf32", "400000xf32", SELECT_AND_SCATTER("2"), "exact"},
    {"400000xf32", "2xf32", SCATTER("add"), "exact"},
    {"400000xf32", "2xf32", SCATTER("maximum"), "exact"},
    {"400000xf32", "400000xf32",
     "%r = \"stablehlo.sort\"(%x) ({^body(%a: !s, %b: !s):\n"
     " %c = stablehlo.compare GT, %a, %b : (!s, !s) -> tensor<i1>\n"
     " stablehlo.return %c : tensor<i1>}) : (!x) -> !r",
     "exact"},
    {"2000xf32", "2000xf32", "%r = \"stablehlo.sort\"(%x) " COMPARATOR("abs") " : (!x) -> !r",
     "exact"},
    {"100000xf32", "1000xf32", "%r, %i = chlo.top_k(%x, k = 1000) : !x -> (!r, tensor<1000xi32>)",
     "exact"},
    {"40009xf32", "20005xcomplex<f32>",
     "%r = stablehlo.fft %x, type = RFFT, length = [40009] : (!x) -> !r", "exact"},
    {"1000000xf32", "f32", DOT("[0]"), "exact"},
    {"100000x2xf32", "2x2xf32", DOT("[0]"), "exact"},
    {"1000x2xf32", "2x2xf16", DOT("[0]"), "ordered"},
    {"300x300xf32", "300x300xf32",
     "%r = \"stablehlo.triangular_solve\"(%x, %x) {left_side = true, lower = true, unit_diagonal ="
     " true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (!x, !x) -> !r",
     "exact"},
    {"1xf32", "100000xf32",
     "%n = stablehlo.constant dense<100000> : tensor<1xi64>\n"
     "%r = stablehlo.rng %zero, %zero, %n, distribution = NORMAL : (!s, !s, tensor<1xi64>) -> !r",
     "exact"},
    {"1000xf32", "f32", CHECK_EQUAL, "exact"},
};

static const one_op excessive_ops[] = {
    {"1000000000000xf32", "f32", DOT("[0]"), "exact"},
    {"1000000000000xf32", "f32", DOT("[0]"), "ordered"},
    {"100000000x1000xf32", "1000x1000xf32", DOT("[0]"), "blas"},
    {"1000000000000xf32", "f32", REDUCE("add"), "exact"},
    {"1000000000000xf32", "f32", REDUCE("subtract"), "exact"},
    {"1000000xf32", "1000000xf32", WINDOW("subtract", "1000001", "[500000, 500000]"), "exact"},
    {"1000000xf32", "1000000xf32", SELECT_AND_SCATTER("1000000"), "exact"},
    {"100000x100000xf32", "100000x100000xf32", UNARY("stablehlo.cholesky"), "exact"},
    {"1000000000000xf32", "f32", CHECK_EQUAL, "exact"},
};

/* Gives the error of a run on a fresh module, with an operand that counts up or is a splat. */
static hloref_error *run_op(one_op about, hloref_context *context, bool is_splat)
{
    char text[2000];
    snprintf(text, sizeof text,
             "!x = tensor<%s>\n!r = tensor<%s>\n!s = tensor<f32>\nfunc.func @main() -> !r {\n"
             "%%x = %s : !x\n%%zero = stablehlo.constant dense<0.0> : !s\n%s\nreturn %%r : !r }",
             about.operand, about.result,
             is_splat ? "stablehlo.constant dense<1.0>" : "stablehlo.iota dim = 0", about.op);
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), "long", 1, &module));
    hlo_value *result = NULL;
    hloref_error *error =
        hloref_function_run(hloref_module_function(module, 0), context, NULL, 0, &result);
    hlo_value_release(result);
    hloref_module_free(module);
    return error;
}

static void must_be_refused(hloref_error *error, const char *reason)
{
    ck_assert_int_eq(hloref_error_status(error), HLOREF_LIMIT);
    ck_assert_msg(strstr(error->message, reason), "%s", error->message);
    hloref_error_free(error);
}

typedef struct {
    hlo_pool pool;
    int asks, stopping_ask;
} counter;

/* Makes the pool ask at every chance, so that no count depends on the clock. */
static bool count_ask(void *data)
{
    counter *self = data;
    self->pool.asked_ns = -1;
    return ++self->asks == self->stopping_ask;
}

/* Returns the number of asks. */
static int run_until(one_op about, hloref_context *context, int stopping_ask)
{
    counter self = {.stopping_ask = stopping_ask};
    hlo_pool *own = context->pool;
    self.pool = hlo_pool_interruptible(own, count_ask, &self);
    context->pool = &self.pool;
    hloref_error *error = run_op(about, context, false);
    context->pool = own;
    if (stopping_ask && self.asks == stopping_ask)
        must_be_refused(error, "interrupted");
    else
        must(error);
    return self.asks;
}

START_TEST(an_op_stops_wherever_it_is_interrupted)
{
    const one_op about = long_ops[_i];
    hloref_context *alone = context_with("threads", "1", "accumulate", about.accumulate, NULL);
    hloref_context *shared = context_with("threads", "3", "accumulate", about.accumulate, NULL);
    const one_op nothing = {about.operand, "f32", "%r = stablehlo.negate %zero : !s", "exact"};
    const int asks = run_until(about, alone, 0);
    ck_assert_int_ge(asks - run_until(nothing, alone, 0), 10);
    for (int k = 1; k <= asks; k += asks / 12 + 1) {
        ck_assert_int_eq(run_until(about, alone, k), k);
        run_until(about, shared, k);
    }
    hloref_context_free(alone);
    hloref_context_free(shared);
}
END_TEST

START_TEST(work_past_the_limit_is_refused)
{
    hloref_context *context = context_with("accumulate", excessive_ops[_i].accumulate, NULL);
    must_be_refused(run_op(excessive_ops[_i], context, true), "the limit for one op");
    hloref_context_free(context);
}
END_TEST

START_TEST(max_steps_bounds_the_work_of_an_op)
{
    const one_op about = {"5242880xf32", "f32", DOT("[0]"), "exact"};
    hloref_context *context = context_with("max-steps", "4", NULL);
    must_be_refused(run_op(about, context, true), "for one op is 4.19e+06 (--max-steps)");
    must(hloref_context_set(context, "max-steps", "5"));
    must(run_op(about, context, true));
    hloref_context_free(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_op_stops_wherever_it_is_interrupted, 0,
                        sizeof long_ops / sizeof *long_ops);
    tcase_add_loop_test(tests, work_past_the_limit_is_refused, 0,
                        sizeof excessive_ops / sizeof *excessive_ops);
    tcase_add_test(tests, max_steps_bounds_the_work_of_an_op);
}
