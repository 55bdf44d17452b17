/* Checks that every real maths kernel is correctly rounded, on every instruction set.
 * HLOREF_FUNCTION=name restricts the run to one function. */
#include <math.h>
#include <stdlib.h>

#include "tests/accuracy/judge.h"
#include "tests/accuracy/oracle.h"
#include "tests/accuracy/samples.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum {
    MOST_CASES = 1 << 16,
    ORACLE_PERIOD = 251, /* a prime, so that it does not follow the bits of the operands */
    F32_SAMPLES = 20000,
    F64_SAMPLES = 4000,
    NARROW_SAMPLES = 4000,
    ORDINARY_SAMPLES = 32 * TILE,
};

static operands cases[MOST_CASES];

static hlo_kernel_fn *required_kernel(const function *f, hlo_element element, hlo_isa isa)
{
    hlo_kernel_fn *kernel = kernel_for(f, element, isa);
    ck_assert_msg(kernel, "%s has no %s kernel for %s", f->name, hlo_isa_name(isa),
                  hlo_elements[element].name);
    return kernel;
}

/* For a narrow type, a kernel may give any f32 that rounds to the result. */
static bool is_same_element(hlo_element element, uint64_t a, uint64_t b)
{
    return a == b || (hlo_element_is_narrow(element) &&
                      round_to_element(element, hlo_load_float(HLO_F32, &a)) ==
                          round_to_element(element, hlo_load_float(HLO_F32, &b)));
}

/* Runs the cases in pieces of random length, which gives each a new lane and new neighbours. */
static void check_same_bits(const function *f, hlo_element element, hlo_isa isa, size_t count,
                            const uint64_t expected[])
{
    hlo_kernel_fn *kernel = required_kernel(f, element, isa);
    uint64_t state = isa, results[TILE];
    for (size_t start = 0, length; start < count; start += length) {
        length = 1 + (size_t)random_below(&state, random_below(&state, 4) ? 3 : 200);
        length = length < count - start ? length : count - start;
        if (run_tile(kernel, element, cases + start, length, results) > length)
            ck_abort_msg("%s on %s sends padding to the slow path", f->name, hlo_isa_name(isa));
        for (size_t i = 0; i < length; i++)
            if (!is_same_element(element, results[i], expected[start + i]))
                ck_abort_msg(
                    "%s %s(%a, %a) has bits %llx on %s, and %llx in another lane on generic",
                    hlo_elements[element].name, f->name, cases[start + i].x, cases[start + i].y,
                    (unsigned long long)results[i], hlo_isa_name(isa),
                    (unsigned long long)expected[start + i]);
    }
}

static void check_cases(const function *f, hlo_element element, size_t count, unsigned period)
{
    static uint64_t results[MOST_CASES];
    hlo_kernel_fn *generic = required_kernel(f, element, HLO_ISA_GENERIC);
    for (size_t start = 0; start < count; start += TILE)
        run_tile(generic, element, cases + start, count - start < TILE ? count - start : TILE,
                 results + start);

    verdict found = {0};
    for (size_t i = 0; i < count; i++)
        judge(&found, f, element, cases[i], results[i], period);
    ck_assert_msg(found.wrong == 0, "%d of %zu are wrong: %s", (int)found.wrong, count,
                  found.first_wrong);

    for (hlo_isa isa = 0; isa < HLO_ISA_COUNT; isa++)
        if (hlo_isa_is_available(isa) &&
            (isa != HLO_ISA_GENERIC || hlo_elements[element].bits > 16))
            check_same_bits(f, element, isa, count, results);
}

static void check_samples(const function *f, hlo_element element, size_t count)
{
    uint64_t state = (uint64_t)f->kernel * HLO_ELEMENT_COUNT + element;
    for (size_t i = 0; i < count; i++)
        cases[i] = mixed_sample(f, element, &state);
    check_cases(f, element, count, ORACLE_PERIOD);
}

static void check_all_operands(const function *f, hlo_element element)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    const int bits = hlo_elements[element].bits;
    const size_t count = (size_t)1 << (is_binary(f) ? 2 * bits : bits);
    for (size_t i = 0; i < count; i++)
        cases[i] = (operands){hlo_float_decode(format, i % ((size_t)1 << bits)),
                              hlo_float_decode(format, i >> bits)};
    check_cases(f, element, count, ORACLE_PERIOD);
}

START_TEST(narrow_types_are_correctly_rounded)
{
    const function *f = &functions[_i];
    for (hlo_element element = 0; element < HLO_ELEMENT_COUNT; element++) {
        if (!hlo_element_is(element, HLO_FLOAT) || !hlo_element_is_narrow(element))
            continue;
        if (hlo_elements[element].bits <= (is_binary(f) ? 8 : 16))
            check_all_operands(f, element);
        else
            check_samples(f, element, NARROW_SAMPLES);
    }
}
END_TEST

START_TEST(f32_is_correctly_rounded)
{
    check_samples(&functions[_i], HLO_F32, F32_SAMPLES);
}
END_TEST

START_TEST(f64_is_correctly_rounded)
{
    check_samples(&functions[_i], HLO_F64, F64_SAMPLES);
}
END_TEST

/* Every function gets these, and their pairs, before its own file. */
static size_t list_special_cases(const function *f)
{
    static const double sizes[] = {
        0,        0x1p-1074, 0x1p-149, 0.5, 1, 2, 3, 0x1.fffffep127, 0x1.fffffffffffffp1023,
        INFINITY, NAN};
    const size_t values = 2 * sizeof sizes / sizeof sizes[0];
    const size_t count = is_binary(f) ? values * values : values;
    for (size_t i = 0; i < count; i++) {
        const size_t x = i % values, y = i / values;
        cases[i] =
            (operands){x % 2 ? -sizes[x / 2] : sizes[x / 2], y % 2 ? -sizes[y / 2] : sizes[y / 2]};
    }
    return count;
}

START_TEST(hard_cases_are_right)
{
    const function *f = &functions[_i];
    char name[64];
    snprintf(name, sizeof name, "data/hard/%s.txt", f->name);
    for (hlo_element element = HLO_BF16; element <= HLO_F64; element++) {
        size_t count = list_special_cases(f);
        FILE *file = fopen(source_path(name), "r");
        ck_assert_msg(file, "cannot read %s", name);
        while (read_hard_case(file, f, &cases[count]))
            ck_assert_uint_lt(++count, MOST_CASES);
        fclose(file);
        for (size_t i = 0; i < count; i++)
            cases[i] = representable(element, cases[i]);
        check_cases(f, element, count, 1);
    }
}
END_TEST

/* Random operands seldom need the last bits of a first pass, or the slow path. Each line of this
 * file but the first has the name of a function, then a hard case. */
START_TEST(f64_ties_are_right)
{
    FILE *file = fopen(source_path("tests/accuracy/ties_f64.txt"), "r");
    ck_assert_ptr_nonnull(file);
    char word[64];
    ck_assert_ptr_nonnull(fgets(word, sizeof word, file));
    int count = 0;
    for (; fscanf(file, "%63s", word) == 1; count++) {
        const function *f = function_named(word);
        ck_assert_msg(f && read_hard_case(file, f, &cases[0]), "cannot read a case of %s", word);
        check_cases(f, HLO_F64, 1, 1);
    }
    fclose(file);
    ck_assert_int_gt(count, 0);
}
END_TEST

static void check_slow_share(const function *f, hlo_element element, const domain *range)
{
    hlo_kernel_fn *kernel = required_kernel(f, element, hlo_isa_best());
    uint64_t state = f->kernel, slow = 0, results[TILE];
    for (int done = 0; done < ORDINARY_SAMPLES; done += TILE) {
        for (int i = 0; i < TILE; i++)
            cases[i] = ordinary_sample(range, element, &state);
        slow += run_tile(kernel, element, cases, TILE, results);
    }
    ck_assert_msg(slow * 1000 < ORDINARY_SAMPLES, "%s %s from %g to %g: %d of %d lanes are slow",
                  hlo_elements[element].name, f->name, range->x_low, range->x_high, (int)slow,
                  ORDINARY_SAMPLES);
}

START_TEST(ordinary_operands_stay_on_the_vector_path)
{
    const function *f = &functions[_i];
    for (int range = 0; range < 2; range++) {
        check_slow_share(f, HLO_F32, &f->ordinary[range]);
        check_slow_share(f, HLO_F64, &f->ordinary[range]);
    }
}
END_TEST

/* Ranges of the order, and of the second operand's exponent. Results include subnormal ones. */
static const struct {
    const char *name;
    domain range;
} extremes[] = {
    {"zeta", {1, 3.2, 500, 1023, false}},      {"zeta", {1, 1.03, -1074, -1000, false}},
    {"zeta", {1e20, 1e40, -200, 1023, false}}, {"polygamma", {1, 3, 500, 1023, true}},
    {"polygamma", {1, 9, -1074, -1000, true}},
};

START_TEST(extreme_f64_operands_stay_on_the_vector_path)
{
    enum { COUNT = 200 };
    const function *f = function_named(extremes[_i].name);
    const domain *range = &extremes[_i].range;
    uint64_t state = (uint64_t)_i, results[TILE];
    for (int i = 0; i < COUNT; i++) {
        const double order = random_between(&state, range->x_low, range->x_high);
        const double size = exp2(random_between(&state, range->y_low, range->y_high));
        cases[i] = range->x_is_whole ? (operands){rint(order), i % 2 ? size : -size}
                                     : (operands){order, size};
    }
    hlo_kernel_fn *kernel = required_kernel(f, HLO_F64, hlo_isa_best());
    ck_assert_uint_le(run_tile(kernel, HLO_F64, cases, COUNT, results), COUNT / 100);
    check_cases(f, HLO_F64, COUNT, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *name = getenv("HLOREF_FUNCTION");
    const function *only = name ? function_named(name) : NULL;
    const int first = only ? (int)(only - functions) : 0;
    const int end = only ? first + 1 : function_count;
    tcase_add_loop_test(tests, narrow_types_are_correctly_rounded, first, end);
    tcase_add_loop_test(tests, f32_is_correctly_rounded, first, end);
    tcase_add_loop_test(tests, f64_is_correctly_rounded, first, end);
    tcase_add_loop_test(tests, hard_cases_are_right, first, end);
    tcase_add_loop_test(tests, ordinary_operands_stay_on_the_vector_path, first, end);
    if (only)
        return;
    tcase_add_test(tests, f64_ties_are_right);
    tcase_add_loop_test(tests, extreme_f64_operands_stay_on_the_vector_path, 0,
                        sizeof extremes / sizeof extremes[0]);
}
