/* Random reductions, against plain loops. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ops/reduce/extreme_search.h"
#include "tests/reduction/hard_sums.h"
#include "tests/support/wrap.h"

typedef struct {
    int rank, reduced_count, kept_count;
    int64_t dims[5], reduced[5], kept_dims[5];
    bool is_reduced[5];
    int64_t steps, results;
} reduction;

static void describe(reduction *shape)
{
    shape->steps = shape->results = 1;
    for (int d = 0; d < shape->rank; d++) {
        if (shape->is_reduced[d])
            shape->reduced[shape->reduced_count++] = d;
        else
            shape->kept_dims[shape->kept_count++] = shape->dims[d];
        *(shape->is_reduced[d] ? &shape->steps : &shape->results) *= shape->dims[d];
    }
}

/* The sizes lie about those at which the loops change course. */
static reduction random_reduction(uint64_t *seed, int64_t most_elements)
{
    static const int64_t sizes[] = {0,  1,  1,  2,  2,   3,   3,   5,    7,    15,   16,
                                    17, 33, 64, 70, 129, 257, 513, 1100, 4096, 4100, 9000};
    for (;;) {
        reduction shape = {.rank = random_below(seed, 6)};
        double count = 1;
        for (int d = 0; d < shape.rank; d++) {
            shape.dims[d] = CHOOSE(seed, sizes);
            shape.is_reduced[d] = random_below(seed, 2);
            count *= fmax((double)shape.dims[d], 1);
        }
        describe(&shape);
        if (count <= (double)most_elements && (shape.rank > 0 || !random_below(seed, 8)))
            return shape;
    }
}

/* The row-major position of the element that one result takes at one step. */
static int64_t position_of(const reduction *shape, int64_t result, int64_t step)
{
    int64_t position = 0, stride = 1;
    for (int d = shape->rank - 1; d >= 0; stride *= shape->dims[d--]) {
        int64_t *index = shape->is_reduced[d] ? &step : &result;
        position += *index % shape->dims[d] * stride;
        *index /= shape->dims[d];
    }
    return position;
}

static void add_operands(trials *t, const reduction *shape, hlo_element element)
{
    add_input(t, element, shape->rank, shape->dims);
    add_input(t, element, 0, NULL);
    add_expected(t, element, shape->kept_count, shape->kept_dims);
}

static void must_reduce(const trials *t, const char *accumulate, const reduction *shape,
                        const char *region)
{
    must_match(t, accumulate, "stablehlo.reduce", "(%s) {dimensions = %s}", region,
               HLO_INTEGERS_TEXT(shape->reduced, shape->reduced_count));
}

enum { ADD, MULTIPLY, MAXIMUM, MINIMUM, AND, OR, XOR, SKEW };
static const char *const op_names[] = {"add", "multiply", "maximum", "minimum", "and", "or", "xor"};

static uint64_t combine_integers(int op, hlo_element element, uint64_t a, uint64_t b)
{
    const bool is_less = element == HLO_U64 ? a < b : (int64_t)a < (int64_t)b;
    const uint64_t sum = element == HLO_I1 ? a | b : a + b;
    const uint64_t results[] = {sum,   a * b, is_less ? b : a, is_less ? a : b,
                                a & b, a | b, a ^ b,           a * a + b};
    return results[op];
}

static void reduce_integers_plainly(const trials *t, const reduction *shape, int op)
{
    const hlo_element element = t->inputs[0]->element;
    for (int64_t r = 0; r < shape->results; r++) {
        uint64_t total = (uint64_t)hlo_load_integer(element, t->inputs[1]->data);
        for (int64_t s = 0; s < shape->steps; s++) {
            const char *x = hlo_tensor_element(t->inputs[0], position_of(shape, r, s));
            total = combine_integers(op, element, total, (uint64_t)hlo_load_integer(element, x));
        }
        hlo_store_bits(element, hlo_tensor_element(t->expected[0], r), total);
    }
}

START_TEST(integer_reductions_equal_a_left_fold)
{
    static const hlo_element elements[] = {HLO_I1, HLO_I4, HLO_I8,  HLO_I16, HLO_I32, HLO_I64,
                                           HLO_U2, HLO_U8, HLO_U16, HLO_U32, HLO_U64};
    trials t = start_trials(1);
    for (int trial = 0; trial < 500; trial++) {
        const reduction shape = random_reduction(&t.seed, trial % 50 ? 3000 : 300000);
        const int op = trial % COUNT(op_names);
        add_operands(&t, &shape, CHOOSE(&t.seed, elements));
        /* Odd factors keep a long product from vanishing. */
        for (int64_t i = 0; op == MULTIPLY && i < t.inputs[0]->count; i++)
            *hlo_tensor_element(t.inputs[0], i) |= 1;
        reduce_integers_plainly(&t, &shape, op);
        char region[200];
        must_reduce(&t, trial % 9 ? "exact" : "ordered", &shape,
                    region_applying(op_names[op], region));
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

START_TEST(other_bodies_fold_from_the_left)
{
    trials t = start_trials(2);
    for (int trial = 0; trial < 100; trial++) {
        const reduction shape = random_reduction(&t.seed, trial % 10 ? 1000 : 60000);
        add_operands(&t, &shape, trial % 3 ? HLO_I32 : HLO_U8);
        reduce_integers_plainly(&t, &shape, SKEW);
        must_reduce(&t, "exact", &shape, skewed_regions[trial % 2]);
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

static double combine_floats(int op, double a, double b)
{
    if (op == ADD || op == MULTIPLY)
        return op == ADD ? a + b : a * b;
    const bool is_less = a < b || (a == b && signbit(a));
    return isnan(a) || isnan(b) ? NAN : is_less == (op == MINIMUM) ? a : b;
}

static void reduce_floats_plainly(const trials *t, const reduction *shape, int op, bool is_ordered)
{
    for (int64_t r = 0; r < shape->results; r++) {
        double total = number_at(t->inputs[1], 0);
        for (int64_t s = 0; s < shape->steps; s++) {
            total = combine_floats(op, total, number_at(t->inputs[0], position_of(shape, r, s)));
            if (is_ordered) {
                set_number(t->expected[0], r, total);
                total = number_at(t->expected[0], r);
            }
        }
        set_number(t->expected[0], r, isnan(total) ? NAN : total);
    }
}

START_TEST(float_folds_go_from_left_to_right)
{
    static const hlo_element elements[] = {HLO_F64, HLO_F64,  HLO_F32,   HLO_F32,
                                           HLO_F16, HLO_BF16, HLO_F8E5M2};
    static const int ops[] = {MULTIPLY, MAXIMUM, MINIMUM, MULTIPLY, MAXIMUM, MINIMUM, ADD};
    trials t = start_trials(3);
    for (int trial = 0; trial < 350; trial++) {
        const reduction shape = random_reduction(&t.seed, trial % 25 ? 5000 : 200000);
        const int op = ops[trial % COUNT(ops)];
        add_operands(&t, &shape, CHOOSE(&t.seed, elements));
        set_number(t.inputs[1], 0, random_between(&t.seed, -1, 1) * (trial % 3 != 0));
        if (op >= MAXIMUM || trial % 11 == 1)
            fill_with_ties(&t, t.inputs[0], trial % 2);
        else
            for (int64_t i = 0; i < t.inputs[0]->count; i++)
                set_number(t.inputs[0], i, (op == MULTIPLY) + random_between(&t.seed, -0.2, 0.2));
        const bool is_ordered = op == ADD || trial % 8 == 3;
        reduce_floats_plainly(&t, &shape, op, is_ordered);
        char region[200];
        must_reduce(&t, is_ordered ? "ordered" : "exact", &shape,
                    region_applying(op_names[op], region));
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

/* The totals of a trial have one style, or all of them, or one in twenty has a hard one. */
static void sum_hard_terms(trials *t, const reduction *shape, int part)
{
    const int mixing = random_below(&t->seed, 3), usual = random_below(&t->seed, SUM_STYLES);
    double *terms = calloc((size_t)shape->steps + 1, sizeof *terms);
    make_terms(&t->seed, random_below(&t->seed, 4) ? ZERO_TERMS : usual, t->inputs[0]->element,
               terms, 1);
    set_part(t->inputs[1], 0, part, terms[0]);
    for (int64_t r = 0; r < shape->results; r++) {
        const int style = mixing == 0                  ? usual
                          : mixing == 1                ? random_below(&t->seed, SUM_STYLES)
                          : random_below(&t->seed, 20) ? ORDINARY_TERMS
                                                       : usual;
        make_terms(&t->seed, style, t->inputs[0]->element, terms, shape->steps);
        for (int64_t s = 0; s < shape->steps; s++)
            set_part(t->inputs[0], position_of(shape, r, s), part, terms[s]);
    }
    free(terms);
    for (int64_t r = 0; r < shape->results; r++) {
        mpfr_t sum;
        start_exact_sum(sum, part_at(t->inputs[1], 0, part));
        for (int64_t s = 0; s < shape->steps; s++)
            mpfr_add_d(sum, sum, part_at(t->inputs[0], position_of(shape, r, s), part), MPFR_RNDN);
        set_exact_part(t->expected[0], r, part, sum);
        mpfr_clear(sum);
    }
}

/* The optimiser fuses the negations into the reduction. */
static void must_reduce_fused(const trials *t, const reduction *shape)
{
    char program[1000];
    snprintf(program, sizeof program,
             "!t = %s\n!e = %s\n!r = %s\nfunc.func @main(%%x: !t, %%init: !e) -> !r {\n"
             "%%y = stablehlo.negate %%x : !t\n%%z = stablehlo.negate %%y : !t\n"
             "%%r = stablehlo.reduce(%%z init: %%init) applies stablehlo.add across dimensions = %s"
             " : (!t, !e) -> !r\nreturn %%r : !r }",
             HLO_VALUE_TYPE_TEXT(t->inputs[0]), HLO_VALUE_TYPE_TEXT(t->inputs[1]),
             HLO_VALUE_TYPE_TEXT(t->expected[0]),
             HLO_INTEGERS_TEXT(shape->reduced, shape->reduced_count));
    hlo_value *result;
    run_text(program, t->contexts[t->context_count - 1], t->inputs, 2, &result);
    must_be_identical(result, t->expected[0], program);
    hlo_value_release(result);
}

START_TEST(sums_are_correctly_rounded)
{
    trials t = start_trials(4);
    for (int trial = 0; trial < 600; trial++) {
        const reduction shape =
            random_reduction(&t.seed, trial % 30 ? trial % 3 ? 2000 : 20000 : 200000);
        if (!shape.steps)
            continue;
        add_operands(&t, &shape, random_summed_element(&t.seed));
        for (int part = 0; part < part_count(t.inputs[0]); part++)
            sum_hard_terms(&t, &shape, part);
        char region[200];
        must_reduce(&t, "exact", &shape, region_applying("add", region));
        must_reduce_fused(&t, &shape);
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

/* Many ones and half a unit make a tie, which only the last bit of a small term breaks. That bit
 * lies on either side of the last that f64 can hold. */
START_TEST(the_last_bit_of_a_small_term_breaks_a_tie)
{
    trials t = start_trials(6);
    for (int trial = 0; trial < 120; trial++) {
        const int ones = 1 << trial % 3 * 5, width = trial / 3 % 2 ? 40 : 1;
        const double small = ldexp(ones, -20 - trial / 6);
        const double others[] = {ones * 0x1p-24, small * (1 + 0x1p-23), -small};
        reduction shape = {.rank = 2, .dims = {ones + COUNT(others), width}, .is_reduced = {true}};
        describe(&shape);
        add_operands(&t, &shape, HLO_F32);
        /* A random layout may be a broadcast. */
        hlo_value *view = t.inputs[0];
        t.inputs[0] = plain_copy(t.contexts[0], view);
        hlo_value_release(view);
        set_number(t.inputs[1], 0, 0);
        for (int i = 0; i < t.inputs[0]->count; i++)
            set_number(t.inputs[0], i, i / width < ones ? 1 : others[i / width - ones]);
        for (int i = 0; i < width; i++)
            set_number(t.expected[0], i, ones * (1 + 0x1p-23));
        char region[200];
        must_reduce(&t, "exact", &shape, region_applying("add", region));
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

static void find_extremes_plainly(const trials *t, const reduction *shape, bool is_argmax)
{
    for (int64_t r = 0; r < shape->results; r++) {
        const char *best = t->inputs[2]->data;
        double a = number_at(t->inputs[2], 0), i = number_at(t->inputs[3], 0);
        for (int64_t s = 0; s < shape->steps; s++) {
            const int64_t position = position_of(shape, r, s);
            const double b = number_at(t->inputs[0], position),
                         j = number_at(t->inputs[1], position);
            if ((is_argmax ? a > b : a < b) || isnan(a))
                continue;
            i = a == b && i < j ? i : j;
            a = b;
            best = hlo_tensor_element(t->inputs[0], position);
        }
        memcpy(hlo_tensor_element(t->expected[0], r), best,
               hlo_element_bytes(t->inputs[0]->element));
        set_number(t->expected[1], r, i);
    }
}

/* As frameworks write it: the indices are a view of one row, and the start is at an end of the
 * range. Here indices may repeat, and the first may lie among them. */
static void number_the_steps(trials *t, const reduction *shape, bool is_argmax)
{
    hlo_value *row;
    must(hlo_tensor_create(t->contexts[0]->heap, t->inputs[1]->element, 1, &shape->steps, &row));
    for (int64_t i = 0, index = -5; i < shape->steps; i++, index += random_below(&t->seed, 2))
        set_number(row, i, (double)index);
    int64_t strides[5] = {0};
    strides[shape->reduced[0]] = 1;
    hlo_value_release(t->inputs[1]);
    must(hlo_tensor_view(row, 0, shape->rank, shape->dims, strides, &t->inputs[1]));
    hlo_value_release(row);
    if (hlo_element_is(t->inputs[0]->element, HLO_FLOAT) && random_below(&t->seed, 2))
        set_number(t->inputs[2], 0, is_argmax ? -INFINITY : INFINITY);
    /* Zeros of both signs are then the extreme. */
    const bool is_one_sided = !random_below(&t->seed, 3);
    for (int64_t i = 0; is_one_sided && i < t->inputs[0]->count; i++)
        if (number_at(t->inputs[0], i) * (is_argmax ? 1 : -1) > 0)
            set_number(t->inputs[0], i, i % 2 ? 0.0 : -0.0);
}

static int searches;

WRAP(hloref_error *, hlo_search_extremes, const hlo_reducer *reducer, hlo_kernel extreme,
     int dimension)
{
    searches++;
    return __real_hlo_search_extremes(reducer, extreme, dimension);
}

START_TEST(argmax_equals_a_left_fold)
{
    static const hlo_element elements[] = {HLO_F32, HLO_F64, HLO_BF16, HLO_I16, HLO_U32, HLO_I64};
    trials t = start_trials(5);
    for (int trial = 0; trial < 400; trial++) {
        const bool has_rows = trial >= 100;
        reduction shape;
        do
            shape = random_reduction(&t.seed, trial % 67 == 1 ? 200000 : trial % 10 ? 1000 : 30000);
        while (has_rows && (shape.reduced_count != 1 || !shape.is_reduced[shape.rank - 1]));
        const hlo_element types[] = {CHOOSE(&t.seed, elements), trial % 7 ? HLO_I32 : HLO_I64};
        for (int i = 0; i < 4; i++)
            fill_with_ties(&t, add_input(&t, types[i % 2], i < 2 ? shape.rank : 0, shape.dims),
                           i == 0 && trial % 3 == 0);
        for (int i = 0; i < 2; i++)
            add_expected(&t, types[i], shape.kept_count, shape.kept_dims);
        if (has_rows)
            number_the_steps(&t, &shape, trial % 2);
        find_extremes_plainly(&t, &shape, trial % 2);
        char region[1000];
        snprintf(region, sizeof region,
                 "{ ^b(%%a: !e0, %%i: !e1, %%b: !e0, %%j: !e1):\n"
                 "%%wins = stablehlo.compare %s, %%a, %%b : (!e0, !e0) -> tensor<i1>\n"
                 "%%nan = stablehlo.compare NE, %%a, %%a : (!e0, !e0) -> tensor<i1>\n"
                 "%%value = stablehlo.or %%wins, %%nan : tensor<i1>\n"
                 "%%same = stablehlo.compare EQ, %%a, %%b : (!e0, !e0) -> tensor<i1>\n"
                 "%%first = stablehlo.compare LT, %%i, %%j : (!e1, !e1) -> tensor<i1>\n"
                 "%%tie = stablehlo.and %%same, %%first : tensor<i1>\n"
                 "%%index = stablehlo.or %%value, %%tie : tensor<i1>\n"
                 "%%v = stablehlo.select %%value, %%a, %%b : tensor<i1>, !e0\n"
                 "%%k = stablehlo.select %%index, %%i, %%j : tensor<i1>, !e1\n"
                 "stablehlo.return %%v, %%k : !e0, !e1 }",
                 trial % 2 ? "GT" : "LT");
        must_reduce(&t, "exact", &shape, region);
        forget_trial(&t);
    }
    end_trials(&t);
    ck_assert_int_gt(searches, 20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, integer_reductions_equal_a_left_fold);
    tcase_add_test(tests, other_bodies_fold_from_the_left);
    tcase_add_test(tests, float_folds_go_from_left_to_right);
    tcase_add_test(tests, sums_are_correctly_rounded);
    tcase_add_test(tests, the_last_bit_of_a_small_term_breaks_a_tie);
    tcase_add_test(tests, argmax_equals_a_left_fold);
}
