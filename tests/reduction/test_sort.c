/* Random sorts and top_k, against qsort with the position as the last key. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ops/sort/key_order.h"
#include "ops/sort/merge_order.h"
#include "tests/reduction/trials.h"
#include "tests/support/wrap.h"

typedef struct {
    double keys[2];
    int64_t position;
} entry;

static int compare_entries(const void *lhs, const void *rhs)
{
    const entry *a = lhs, *b = rhs;
    for (int k = 0; k < COUNT(a->keys); k++)
        if (a->keys[k] != b->keys[k])
            return a->keys[k] < b->keys[k] ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* Spreads the values that fill_with_ties makes so that they order as totalOrder has them. */
static double in_total_order(double x)
{
    return copysign(isnan(x) ? 2e30 : isinf(x) ? 1e30 : x == 0 ? 1e-30 : x, x);
}

typedef enum { UP, DOWN, TOTAL, MAGNITUDE, TWO_KEYS, BY_SELECT, NEGATED, EVALUATED, KINDS } kind;

#define COMPARE(name, what) "%" name " = stablehlo.compare " what " : (!e0, !e0) -> tensor<i1>\n"
#define SECOND_DOWN "%next = stablehlo.compare GT, %i, %j : (!e1, !e1) -> tensor<i1>\n"

static const char *const comparators[KINDS] = {
    [UP] = COMPARE("c", "LT, %a, %b"),
    [DOWN] = COMPARE("c", "LT, %b, %a"),
    [TOTAL] = COMPARE("c", "LT, %a, %b, TOTALORDER"),
    [MAGNITUDE] =
        "%p = stablehlo.abs %a : !e0\n%q = stablehlo.abs %b : !e0\n" COMPARE("c", "GT, %p, %q"),
    [TWO_KEYS] = COMPARE("less", "LT, %a, %b") COMPARE("same", "EQ, %a, %b") SECOND_DOWN
    "%tie = stablehlo.and %same, %next : tensor<i1>\n%c = stablehlo.or %less, %tie : tensor<i1>\n",
    [BY_SELECT] = COMPARE("less", "LT, %a, %b") COMPARE("same", "EQ, %a, %b") SECOND_DOWN
    "%c = stablehlo.select %same, %next, %less : tensor<i1>, tensor<i1>\n",
    [NEGATED] = COMPARE("n", "GE, %a, %b") "%c = stablehlo.not %n : tensor<i1>\n",
    [EVALUATED] =
        COMPARE("n", "LT, %a, %b") "%c = stablehlo.optimization_barrier %n : tensor<i1>\n",
};

#define COMPARATOR \
    "({ ^b(%%a: !e0, %%b: !e0, %%i: !e1, %%j: !e1): %s stablehlo.return %%c : tensor<i1> })"

static entry entry_at(const trials *t, kind how, int64_t position)
{
    const double x = number_at(t->inputs[0], position);
    const bool has_two = how == TWO_KEYS || how == BY_SELECT;
    return (entry){{how == DOWN        ? -x
                    : how == TOTAL     ? in_total_order(x)
                    : how == MAGNITUDE ? -fabs(x)
                                       : x,
                    has_two ? -number_at(t->inputs[1], position) : 0},
                   position};
}

static void copy_element(hlo_value *to, int64_t position, const hlo_value *from, int64_t source)
{
    memcpy(hlo_tensor_element(to, position), hlo_tensor_element(from, source),
           hlo_element_bytes(to->element));
}

static void sort_plainly(const trials *t, kind how, int dimension)
{
    const int64_t length = t->expected[0]->dims[dimension];
    const int64_t stride = t->expected[0]->strides[dimension];
    entry *row = calloc((size_t)length + 1, sizeof *row);
    for (int64_t first = 0; first < t->expected[0]->count; first++) {
        if (first / stride % length)
            continue;
        for (int64_t i = 0; i < length; i++)
            row[i] = entry_at(t, how, first + i * stride);
        qsort(row, (size_t)length, sizeof *row, compare_entries);
        for (int64_t i = 0; i < length; i++)
            for (int k = 0; k < t->result_count; k++)
                copy_element(t->expected[k], first + i * stride, t->inputs[k], row[i].position);
    }
    free(row);
}

/* Floats come first, and then what abs takes. */
static const hlo_element elements[] = {HLO_F32, HLO_F64, HLO_BF16, HLO_F16, HLO_F8E5M2, HLO_I16,
                                       HLO_I32, HLO_I64, HLO_I4,   HLO_U8,  HLO_U32,    HLO_I1};

static int random_shape(uint64_t *seed, int most_length, int64_t *out_dims, int *out_dimension)
{
    const int rank = 1 + random_below(seed, 3);
    *out_dimension = random_below(seed, rank);
    for (int d = 0; d < rank; d++)
        out_dims[d] =
            d == *out_dimension ? random_below(seed, most_length) : 1 + random_below(seed, 4);
    return rank;
}

static int sorts_by_keys, sorts_by_comparator;

WRAP(hloref_error *, hlo_order_by_keys, const hloref_context *context, const hlo_sort_keys *keys,
     int64_t rows, int64_t length, int64_t kept, int64_t *out_places)
{
    sorts_by_keys++;
    return __real_hlo_order_by_keys(context, keys, rows, length, kept, out_places);
}

WRAP(hloref_error *, hlo_order_by_comparator, const hlo_step *step, int64_t length,
     int64_t *out_places)
{
    sorts_by_comparator++;
    return __real_hlo_order_by_comparator(step, length, out_places);
}

START_TEST(sort_is_stable_by_keys_and_by_comparator)
{
    trials t = start_trials(1);
    for (int trial = 0; trial < 400; trial++) {
        const kind how = trial % KINDS;
        int64_t dims[3];
        int dimension;
        const int rank = random_shape(&t.seed,
                                      how == EVALUATED ? 20
                                      : trial % 29     ? 90
                                                       : 3000,
                                      dims, &dimension);
        const int choices = how == TOTAL ? 5 : how == MAGNITUDE ? 8 : COUNT(elements);
        const hlo_element types[] = {elements[random_below(&t.seed, choices)], HLO_I16};
        for (int i = 0; i < 2; i++) {
            fill_with_ties(&t, add_input(&t, types[i], rank, dims), how == TOTAL);
            add_expected(&t, types[i], rank, dims);
        }
        sort_plainly(&t, how, dimension);
        must_match(&t, "exact", "stablehlo.sort", COMPARATOR " {dimension = %d}", comparators[how],
                   dimension - (trial % 3 ? 0 : rank));
        forget_trial(&t);
    }
    end_trials(&t);
    ck_assert_int_gt(sorts_by_keys, 20);
    ck_assert_int_gt(sorts_by_comparator, 20);
}
END_TEST

/* Each is inconsistent, at least on NaN, or only looks like a comparison of keys. */
static const char *const doubtful_comparators[] = {
    COMPARE("n", "LT, %a, %b"),
    COMPARE("n", "LE, %a, %b"),
    COMPARE("n", "NE, %a, %b"),
    "%p = stablehlo.negate %a : !e0\n" COMPARE("n", "LT, %p, %b"),
    "%p = stablehlo.subtract %a, %b : !e0\n%q = stablehlo.subtract %b, %a : !e0\n" COMPARE(
        "n", "LT, %p, %q"),
    "%u = stablehlo.constant dense<1.0> : !e0\n%v = stablehlo.constant dense<9.0> : !e0\n"
    "%p = stablehlo.add %a, %u : !e0\n%q = stablehlo.add %b, %v : !e0\n" COMPARE("n", "LT, %p, %q"),
};

START_TEST(any_comparator_gives_the_permutation_that_the_evaluator_does)
{
    trials t = start_trials(2);
    for (int trial = 0; trial < 60; trial++) {
        const int64_t length = 2 + random_below(&t.seed, 150);
        fill_with_ties(&t, add_input(&t, HLO_F32, 1, &length), true);
        must(hlo_tensor_create(t.contexts[0]->heap, HLO_I32, 1, &length,
                               &t.inputs[t.input_count++]));
        for (int64_t i = 0; i < length; i++)
            set_number(t.inputs[1], i, (double)i);
        for (int i = 0; i < 2; i++)
            add_expected(&t, t.inputs[i]->element, 1, &length);

        char body[2][600], rest[1000];
        for (int i = 0; i < 2; i++)
            snprintf(body[i], sizeof body[i], "%s%s",
                     doubtful_comparators[trial % COUNT(doubtful_comparators)],
                     i ? "" : "%c = stablehlo.optimization_barrier %n : tensor<i1>\n");
        strstr(body[1], "%n =")[1] = 'c';
        snprintf(rest, sizeof rest, COMPARATOR, body[0]);
        hlo_value *evaluated[2];
        run_op(&t, t.contexts[0], "stablehlo.sort", rest, evaluated);

        bool is_taken[152] = {false};
        for (int64_t i = 0; i < length; i++) {
            const int64_t source = (int64_t)number_at(evaluated[1], i);
            ck_assert(source >= 0 && source < length && !is_taken[source]);
            is_taken[source] = true;
            for (int k = 0; k < 2; k++)
                copy_element(t.expected[k], i, t.inputs[k], source);
        }
        must_match(&t, "exact", "stablehlo.sort", COMPARATOR, body[1]);
        hlo_values_release(evaluated, 2);
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

START_TEST(top_k_is_the_start_of_a_stable_sort)
{
    trials t = start_trials(3);
    for (int trial = 0; trial < 200; trial++) {
        const int64_t rows = random_below(&t.seed, 5),
                      length = 1 + random_below(&t.seed, trial % 10 ? 200 : 5000);
        const int64_t k = random_below(&t.seed, (int)(trial % 4 ? length / 10 + 2 : length + 1));
        const bool is_largest = trial % 3;
        const hlo_element element = CHOOSE(&t.seed, elements);
        fill_with_ties(&t, add_input(&t, element, 2, (int64_t[]){rows, length}), true);
        add_expected(&t, element, 2, (int64_t[]){rows, k});
        add_expected(&t, HLO_I32, 2, (int64_t[]){rows, k});
        entry *row = calloc((size_t)length, sizeof *row);
        for (int64_t r = 0; r < rows; r++) {
            for (int64_t i = 0; i < length; i++) {
                row[i] = entry_at(&t, TOTAL, r * length + i);
                row[i].keys[0] *= is_largest ? -1 : 1;
            }
            qsort(row, (size_t)length, sizeof *row, compare_entries);
            for (int64_t i = 0; i < k; i++) {
                copy_element(t.expected[0], r * k + i, t.inputs[0], row[i].position);
                set_number(t.expected[1], r * k + i, (double)(row[i].position % length));
            }
        }
        free(row);
        must_match(&t, "exact", is_largest ? "chlo.top_k" : "mhlo.topk", "{k = %d%s}", (int)k,
                   is_largest ? "" : ", largest = false");
        forget_trial(&t);
    }
    end_trials(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sort_is_stable_by_keys_and_by_comparator);
    tcase_add_test(tests, any_comparator_gives_the_permutation_that_the_evaluator_does);
    tcase_add_test(tests, top_k_is_the_start_of_a_stable_sort);
}
