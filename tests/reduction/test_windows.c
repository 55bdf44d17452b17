/* Random windows, against the specification's formulas. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "ops/reduce/pool_gradient.h"
#include "tests/reduction/hard_sums.h"
#include "tests/support/wrap.h"

typedef struct {
    int rank;
    int64_t dims[3], sizes[3], strides[3], base_dilations[3], dilations[3], padding[3][2],
        places[3];
    int64_t window_count;
} windows;

static void count_places(windows *w)
{
    w->window_count = 1;
    for (int d = 0; d < w->rank; d++) {
        const int64_t dilated = w->dims[d] ? (w->dims[d] - 1) * w->base_dilations[d] + 1 : 0;
        const int64_t padded = w->padding[d][0] + dilated + w->padding[d][1];
        const int64_t span = (w->sizes[d] - 1) * w->dilations[d] + 1;
        w->places[d] = span > padded ? 0 : (padded - span) / w->strides[d] + 1;
        w->window_count *= w->sizes[d];
    }
}

static int64_t seldom(uint64_t *seed, int low, int high, int usual)
{
    return random_below(seed, 3) ? usual : low + random_below(seed, high - low + 1);
}

static windows random_windows(uint64_t *seed, int most_size, bool has_dilations)
{
    windows w = {.rank = 1 + random_below(seed, 3)};
    for (int d = 0; d < w.rank; d++) {
        w.dims[d] = random_below(seed, most_size);
        w.sizes[d] = 1 + random_below(seed, 3);
        w.strides[d] = seldom(seed, 1, 4, 1);
        w.base_dilations[d] = has_dilations ? seldom(seed, 1, 3, 1) : 1;
        w.dilations[d] = has_dilations ? seldom(seed, 1, 3, 1) : 1;
        for (int side = 0; side < 2; side++)
            w.padding[d][side] = seldom(seed, -4, 4, 0);
    }
    count_places(&w);
    return w;
}

static windows cumulative_windows(uint64_t *seed, bool is_reverse)
{
    static const int64_t widths[] = {1, 1, 2, 3, 5, 19};
    windows w = {.rank = 1 + random_below(seed, 3)};
    const int along = random_below(seed, w.rank);
    for (int d = 0; d < w.rank; d++) {
        w.dims[d] = d == along ? 2 + random_below(seed, 30) : CHOOSE(seed, widths);
        w.sizes[d] = d == along ? w.dims[d] : 1;
        w.strides[d] = w.base_dilations[d] = w.dilations[d] = 1;
        w.padding[d][is_reverse] = w.sizes[d] - 1;
    }
    count_places(&w);
    return w;
}

/* The input's position at one step of one window, or -1 in the padding. */
static int64_t position_in(const windows *w, int64_t place, int64_t step)
{
    int64_t position = 0, stride = 1;
    for (int d = w->rank - 1; d >= 0; stride *= w->dims[d--]) {
        assert(w->places[d] > 0 && w->sizes[d] > 0 && w->base_dilations[d] > 0);
        const int64_t at = place % w->places[d] * w->strides[d] +
                           step % w->sizes[d] * w->dilations[d] - w->padding[d][0];
        if (at < 0 || at % w->base_dilations[d] || at / w->base_dilations[d] >= w->dims[d])
            return -1;
        position += at / w->base_dilations[d] * stride;
        place /= w->places[d];
        step /= w->sizes[d];
    }
    return position;
}

static void must_slide(const trials *t, const char *accumulate, const char *name, const windows *w,
                       const char *regions)
{
    char padding[200];
    for (int d = 0, length = 0; d < w->rank; d++)
        length += snprintf(padding + length, sizeof padding - (size_t)length, "%s%s", d ? ", " : "",
                           HLO_INTEGERS_TEXT(w->padding[d], 2));
    must_match(t, accumulate, name,
               "(%s) {window_dimensions = %s, window_strides = %s, base_dilations = %s, "
               "window_dilations = %s, padding = dense<[%s]> : tensor<%dx2xi64>}",
               regions, HLO_INTEGERS_TEXT(w->sizes, w->rank),
               HLO_INTEGERS_TEXT(w->strides, w->rank),
               HLO_INTEGERS_TEXT(w->base_dilations, w->rank),
               HLO_INTEGERS_TEXT(w->dilations, w->rank), padding, w->rank);
}

static double skew(double a, double b)
{
    return fmod(a * a + b, 65536);
}

static void reduce_windows_plainly(const trials *t, const windows *w, int op)
{
    const double init = number_at(t->inputs[1], 0);
    for (int64_t place = 0; place < t->expected[0]->count; place++) {
        double total = init;
        for (int64_t step = 0; step < w->window_count; step++) {
            const int64_t position = position_in(w, place, step);
            const double x = position < 0 ? init : number_at(t->inputs[0], position);
            total = op == 0 ? total + x : op == 1 ? fmax(total, x) : skew(total, x);
        }
        set_number(t->expected[0], place, total);
    }
}

START_TEST(reduce_window_follows_the_specification)
{
    trials t = start_trials(1);
    for (int trial = 0; trial < 700; trial++) {
        const int op = random_below(&t.seed, 4);
        const windows w = trial % 3 ? random_windows(&t.seed, trial % 50 || op == 3 ? 8 : 40, true)
                                    : cumulative_windows(&t.seed, trial % 2);
        if (op == 3 && w.window_count > 9)
            continue;
        add_input(&t, HLO_U16, w.rank, w.dims);
        set_number(add_input(&t, HLO_U16, 0, NULL), 0, (double)seldom(&t.seed, 0, 9, 0));
        add_expected(&t, HLO_U16, w.rank, w.places);
        reduce_windows_plainly(&t, &w, op);
        char region[200];
        must_slide(&t, trial % 5 ? "exact" : "ordered", "stablehlo.reduce_window", &w,
                   op < 2 ? region_applying(op ? "maximum" : "add", region)
                          : skewed_regions[op - 2]);
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

static void fill_with_hard_terms(trials *t, hlo_value *input, int part)
{
    double *terms = calloc((size_t)input->count + 1, sizeof *terms);
    make_terms(&t->seed, random_below(&t->seed, SUM_STYLES), input->element, terms, input->count);
    for (int64_t i = 0; i < input->count; i++)
        set_part(input, i, part, terms[i]);
    free(terms);
}

START_TEST(sums_of_windows_are_correctly_rounded)
{
    trials t = start_trials(5);
    for (int trial = 0; trial < 400; trial++) {
        const windows w = trial % 4 ? random_windows(&t.seed, trial % 10 ? 8 : 40, true)
                                    : cumulative_windows(&t.seed, trial % 8);
        const hlo_element element = random_summed_element(&t.seed);
        hlo_value *input = add_input(&t, element, w.rank, w.dims);
        hlo_value *init = add_input(&t, element, 0, NULL);
        hlo_value *sums = add_expected(&t, element, w.rank, w.places);
        for (int part = 0; part < part_count(input); part++) {
            fill_with_hard_terms(&t, input, part);
            set_part(init, 0, part, CHOOSE(&t.seed, ((double[]){0.0, 0.0, -0.0, 0.375})));
            for (int64_t place = 0; place < sums->count; place++) {
                mpfr_t sum;
                start_exact_sum(sum, part_at(init, 0, part));
                for (int64_t step = 0; step < w.window_count; step++) {
                    const int64_t at = position_in(&w, place, step);
                    mpfr_add_d(sum, sum, at < 0 ? part_at(init, 0, part) : part_at(input, at, part),
                               MPFR_RNDN);
                }
                set_exact_part(sums, place, part, sum);
                mpfr_clear(sum);
            }
        }
        char region[200];
        must_slide(&t, "exact", "stablehlo.reduce_window", &w, region_applying("add", region));
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

/* Of an input of [groups][length][width], along its middle dimension. */
static void accumulate_exactly(const trials *t, int part, bool is_reverse)
{
    const int64_t *dims = t->inputs[0]->dims, length = dims[1], width = dims[2];
    for (int64_t line = 0; line < dims[0] * width; line++) {
        mpfr_t sum;
        start_exact_sum(sum, 0);
        for (int64_t i = 0; i < length; i++) {
            const int64_t row = line / width * length + (is_reverse ? length - 1 - i : i);
            mpfr_add_d(sum, sum, part_at(t->inputs[0], row * width + line % width, part),
                       MPFR_RNDN);
            set_exact_part(t->expected[0], row * width + line % width, part, sum);
        }
        mpfr_clear(sum);
    }
}

/* The first size would take minutes if each sum were made afresh. */
START_TEST(long_cumulative_sums_are_correctly_rounded)
{
    static const int64_t shapes[][3] = {
        {1, 70000, 1}, {3, 2500, 1}, {60, 90, 1}, {2, 700, 3}, {1, 9, 600}};
    trials t = start_trials(2);
    for (int trial = 0; trial < 60; trial++) {
        const int64_t *dims = shapes[trial < 4 ? 0 : 1 + trial / 2 % (COUNT(shapes) - 1)];
        const bool is_reverse = trial % 2;
        windows w = {3,
                     {dims[0], dims[1], dims[2]},
                     {1, dims[1], 1},
                     {1, 1, 1},
                     {1, 1, 1},
                     {1, 1, 1},
                     {{0}},
                     {0},
                     0};
        w.padding[1][is_reverse] = dims[1] - 1;
        const hlo_element element = random_summed_element(&t.seed);
        hlo_value *input = add_input(&t, element, 3, dims), *init = add_input(&t, element, 0, NULL);
        add_expected(&t, element, 3, dims);
        for (int part = 0; part < part_count(input); part++) {
            fill_with_hard_terms(&t, input, part);
            set_part(init, 0, part, 0);
            accumulate_exactly(&t, part, is_reverse);
        }
        char region[200];
        must_slide(&t, "exact", "stablehlo.reduce_window", &w, region_applying("add", region));
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

static const char log_add_exp[] =
    "{^body(%a: !e0, %b: !e0):\n"
    "%most = stablehlo.maximum %a, %b : !e0\n %d = stablehlo.subtract %a, %b : !e0\n"
    "%nan = stablehlo.compare NE, %d, %d, FLOAT : (!e0, !e0) -> tensor<i1>\n"
    "%sum = stablehlo.add %a, %b : !e0\n %0 = stablehlo.abs %d : !e0\n"
    "%1 = stablehlo.negate %0 : !e0\n %2 = stablehlo.exponential %1 : !e0\n"
    "%3 = stablehlo.log_plus_one %2 : !e0\n %4 = stablehlo.add %most, %3 : !e0\n"
    "%r = stablehlo.select %nan, %sum, %4 : tensor<i1>, !e0\n stablehlo.return %r : !e0}";

/* The bound on work refuses a fold of each window. Element i is the one that differs from the
 * initial value, so the suffixes up to it hold it, and the others the initial value. */
START_TEST(reverse_cumulative_windows_take_linear_work)
{
    static const struct {
        const char *op, *accumulate;
        hlo_element element;
        double init;
    } kinds[] = {
        {"add", "exact", HLO_BF16, 0},
        {"multiply", "exact", HLO_F16, 1},
        {"add", "exact", HLO_F64, 0},
        {NULL, "exact", HLO_F32, -INFINITY},
        {NULL, "exact", HLO_BF16, -INFINITY},
        {"maximum", "ordered", HLO_F32, -INFINITY},
        {"minimum", "ordered", HLO_F16, INFINITY},
        {"add", "ordered", HLO_I32, 0},
    };
    enum { LENGTH = 3000, PLACE = 1234 };
    trials t = start_trials(3);
    for (int i = 0; i < t.context_count; i++)
        must(hloref_context_set(t.contexts[i], "max-steps", "4"));
    for (int k = 0; k < COUNT(kinds); k++) {
        const windows w = {1, {LENGTH}, {LENGTH}, {1}, {1}, {1}, {{0, LENGTH - 1}}, {0}, 0};
        hlo_value *input = add_input(&t, kinds[k].element, 1, w.dims);
        set_number(add_input(&t, kinds[k].element, 0, NULL), 0, kinds[k].init);
        hlo_value *expected = add_expected(&t, kinds[k].element, 1, w.dims);
        for (int i = 0; i < LENGTH; i++) {
            set_number(input, i, i == PLACE ? 3 : kinds[k].init);
            set_number(expected, i, i <= PLACE ? 3 : kinds[k].init);
        }
        char region[200];
        must_slide(&t, kinds[k].accumulate, "stablehlo.reduce_window", &w,
                   kinds[k].op ? region_applying(kinds[k].op, region) : log_add_exp);
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

static void select_and_scatter_plainly(const trials *t, const windows *w, bool keeps_ties)
{
    const hlo_value *operand = t->inputs[0], *source = t->inputs[1];
    hlo_value *result = t->expected[0];
    for (int64_t i = 0; i < result->count; i++)
        set_number(result, i, number_at(t->inputs[2], 0));
    for (int64_t place = 0; place < source->count; place++) {
        int64_t chosen = -1;
        for (int64_t step = 0; step < w->window_count; step++) {
            const int64_t offered = position_in(w, place, step);
            if (offered >= 0 && (chosen < 0 || number_at(operand, chosen) + keeps_ties <=
                                                   number_at(operand, offered)))
                chosen = offered;
        }
        if (chosen >= 0)
            set_number(result, chosen, skew(number_at(result, chosen), number_at(source, place)));
    }
}

START_TEST(select_and_scatter_follows_the_specification)
{
    trials t = start_trials(3);
    for (int trial = 0; trial < 400; trial++) {
        const bool is_large = trial % 20 == 0, keeps_ties = random_below(&t.seed, 2);
        const windows w = random_windows(&t.seed, is_large ? 40 : 8, false);
        fill_with_ties(&t, add_input(&t, HLO_U16, w.rank, w.dims), false);
        add_input(&t, HLO_U16, w.rank, w.places);
        add_input(&t, HLO_U16, 0, NULL);
        add_expected(&t, HLO_U16, w.rank, w.dims);
        select_and_scatter_plainly(&t, &w, keeps_ties);
        char regions[600];
        snprintf(regions, sizeof regions,
                 "{ ^b(%%a: !e0, %%b: !e0): %%c = stablehlo.compare %s, %%a, %%b"
                 " : (!e0, !e0) -> tensor<i1>\nstablehlo.return %%c : tensor<i1> }, %s",
                 keeps_ties ? "GE" : "GT", skewed_regions[trial % 2]);
        must_slide(&t, "exact", "stablehlo.select_and_scatter", &w, regions);
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

static void send_gradient_plainly(const trials *t, const windows *w, int direction)
{
    const hlo_value *operand = t->inputs[0], *source = t->inputs[1];
    hlo_value *result = t->expected[0];
    for (int64_t i = 0; i < result->count; i++)
        set_number(result, i, number_at(t->inputs[2], 0));
    for (int64_t place = 0; place < source->count; place++) {
        int64_t chosen = -1;
        for (int64_t step = 0; step < w->window_count; step++) {
            const int64_t offered = position_in(w, place, step);
            if (offered < 0)
                continue;
            const double a = chosen < 0 ? NAN : number_at(operand, chosen);
            const double b = number_at(operand, offered);
            const bool keeps[] = {a >= b, a > b, a <= b, a < b};
            chosen = keeps[direction] ? chosen : offered;
        }
        if (chosen >= 0) {
            const double sum = number_at(result, chosen) + number_at(source, place);
            set_number(result, chosen, isnan(sum) ? NAN : sum);
        }
    }
}

/* Some dimensions become batches or channels, which the windows leave alone. */
static windows pooling_windows(uint64_t *seed, int most_size)
{
    windows w = random_windows(seed, most_size, false);
    for (int d = 0; d < w.rank; d++) {
        if (random_below(seed, 2))
            continue;
        w.sizes[d] = w.strides[d] = 1;
        w.padding[d][0] = w.padding[d][1] = 0;
    }
    count_places(&w);
    return w;
}

static int pool_gradients;

WRAP(bool, hlo_try_pool_gradient, const hlo_step *step, const hlo_window along[])
{
    const bool has_run = __real_hlo_try_pool_gradient(step, along);
    pool_gradients += has_run;
    return has_run;
}

START_TEST(gradients_of_pooling_follow_the_specification)
{
    static const char *const directions[] = {"GE", "GT", "LE", "LT"};
    trials t = start_trials(4);
    for (int trial = 0; trial < 400; trial++) {
        const windows w = pooling_windows(&t.seed, trial % 21 ? 11 : 70);
        const hlo_element element = trial % 9 ? HLO_F32 : HLO_F64;
        fill_with_ties(&t, add_input(&t, element, w.rank, w.dims), trial % 3 == 0);
        fill_with_ties(&t, add_input(&t, element, w.rank, w.places), trial % 5 == 0);
        set_number(add_input(&t, element, 0, NULL), 0, trial % 7 ? 0 : 0.5);
        add_expected(&t, element, w.rank, w.dims);
        send_gradient_plainly(&t, &w, trial % 4);
        char regions[600], sum[200];
        snprintf(regions, sizeof regions,
                 "{ ^b(%%a: !e0, %%b: !e0): %%c = stablehlo.compare %s, %%a, %%b"
                 " : (!e0, !e0) -> tensor<i1>\nstablehlo.return %%c : tensor<i1> }, %s",
                 directions[trial % 4], region_applying("add", sum));
        must_slide(&t, "exact", "stablehlo.select_and_scatter", &w, regions);
        forget_trial(&t);
    }
    end_trials(&t);
    ck_assert_int_gt(pool_gradients, 20);
}
END_TEST

/* Whole numbers add up exactly in any order. */
START_TEST(float_pooling_follows_the_specification)
{
    trials t = start_trials(5);
    for (int trial = 0; trial < 200; trial++) {
        const windows w = pooling_windows(&t.seed, trial % 10 ? 20 : 70);
        const hlo_element element = trial % 3 ? HLO_F32 : HLO_F64;
        hlo_value *input = add_input(&t, element, w.rank, w.dims);
        for (int64_t i = 0; i < input->count; i++)
            set_number(input, i, random_below(&t.seed, 1000) - 500);
        const int op = random_below(&t.seed, 2);
        set_number(add_input(&t, element, 0, NULL), 0, op ? -INFINITY : 0);
        add_expected(&t, element, w.rank, w.places);
        reduce_windows_plainly(&t, &w, op);
        char region[200];
        must_slide(&t, "exact", "stablehlo.reduce_window", &w,
                   region_applying(op ? "maximum" : "add", region));
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reduce_window_follows_the_specification);
    tcase_add_test(tests, sums_of_windows_are_correctly_rounded);
    tcase_add_test(tests, long_cumulative_sums_are_correctly_rounded);
    tcase_add_test(tests, reverse_cumulative_windows_take_linear_work);
    tcase_add_test(tests, select_and_scatter_follows_the_specification);
    tcase_add_test(tests, gradients_of_pooling_follow_the_specification);
    tcase_add_test(tests, float_pooling_follows_the_specification);
}
