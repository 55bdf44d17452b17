/* The complex functions against Arb, on seeded samples and stored hard cases. Each part in f32 is
 * correctly rounded. In f64 the promise is 2 ULP; the design gives 3/4, and is held to that.
 * HLOREF_SAMPLES sets the number of samples. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/complex/complex_samples.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { DEFAULT_SAMPLES = 2000, ORDINARY_RUNS = 40 };

static const double bound_ulps = 0.75;

static const complex_function *function_of(int index)
{
    return &complex_functions[index / 2];
}

static hlo_element element_of(int index)
{
    return index % 2 ? HLO_C128 : HLO_C64;
}

static void check_batch(const complex_function *function, hlo_element element, const sample *in,
                        size_t count)
{
    hlo_complex got[BATCH], other[BATCH];
    run_kernel(HLO_ISA_GENERIC, function->kernel, element, in, count, got);
    for (size_t i = 0; i < count; i++) {
        const verdict found = judge(function, element, in[i], got[i]);
        if (!(found.ulps <= bound_ulps) || found.has_wrong_sign || found.is_misrounded)
            ck_abort_msg("%s %s of (%a, %a), (%a, %a) gave (%a, %a): %g ULP",
                         hlo_elements[element].name, function->name, in[i].z.re, in[i].z.im,
                         in[i].w.re, in[i].w.im, got[i].re, got[i].im, found.ulps);
    }
    for (hlo_isa isa = HLO_ISA_GENERIC + 1; isa < HLO_ISA_COUNT; isa++) {
        if (!hlo_isa_is_available(isa))
            continue;
        run_kernel(isa, function->kernel, element, in, count, other);
        ck_assert_mem_eq(other, got, count * sizeof *got);
    }
}

static long sample_count(void)
{
    const char *asked = getenv("HLOREF_SAMPLES");
    return asked ? strtol(asked, NULL, 10) : DEFAULT_SAMPLES;
}

START_TEST(samples_are_within_the_bound)
{
    const long total = sample_count();
    uint64_t seed = (uint64_t)_i + 1;
    sample in[BATCH - 28];
    const size_t count = sizeof in / sizeof *in;
    for (long done = 0; done < total; done += (long)count) {
        for (size_t i = 0; i < count; i++)
            in[i] =
                draw_sample(function_of(_i), element_of(_i), i % 4 ? DEMANDING : ORDINARY, &seed);
        check_batch(function_of(_i), element_of(_i), in, count);
    }
    flint_cleanup();
}
END_TEST

START_TEST(hard_cases_are_within_the_bound)
{
    FILE *file = fopen(source_path(element_of(_i) == HLO_C64 ? "data/complex/hard_f32.txt"
                                                             : "data/complex/hard_f64.txt"),
                       "r");
    ck_assert_ptr_nonnull(file);
    int checked = 0;
    for (char line[256]; fgets(line, sizeof line, file);) {
        sample in;
        if (sscanf(line, "%la %la %la %la", &in.z.re, &in.z.im, &in.w.re, &in.w.im) == 4 &&
            is_regular(function_of(_i), in)) {
            check_batch(function_of(_i), element_of(_i), &in, 1);
            checked++;
        }
    }
    fclose(file);
    flint_cleanup();
    ck_assert_int_gt(checked, 50);
}
END_TEST

START_TEST(ordinary_operands_seldom_need_mpfr)
{
    uint64_t seed = 1, slow_count = 0;
    sample in[BATCH - 1];
    hlo_complex got[BATCH];
    for (int run = 0; run < ORDINARY_RUNS; run++) {
        for (size_t i = 0; i < BATCH - 1; i++)
            in[i] = draw_sample(function_of(_i), element_of(_i), ORDINARY, &seed);
        slow_count +=
            run_kernel(hlo_isa_best(), function_of(_i)->kernel, element_of(_i), in, BATCH - 1, got);
    }
    ck_assert_uint_le(slow_count, ORDINARY_RUNS * BATCH / 1000);
}
END_TEST

/* Each operand has parts of like size, times 2 to a power in the range. */
static const struct {
    const char *name;
    hlo_element element;
    int z_least, z_most, w_least, w_most;
} extremes[] = {
    {"pow", HLO_C64, -120, 120, 6, 125},
    {"pow", HLO_C128, -1000, 1000, 20, 1020},
    {"multiply", HLO_C128, -1000, 1020, -1000, 1020},
    {"divide", HLO_C128, -1000, 1020, -1000, 1020},
    {"abs", HLO_C128, -1000, 1020, 0, 0},
};

static hlo_complex rounded_for(hlo_element element, double re, double im)
{
    /* Without volatile, GCC 12 vectorises the pair and drops the rounding to f32. */
    const volatile float parts[2] = {(float)re, (float)im};
    return element == HLO_C64 ? (hlo_complex){parts[0], parts[1]} : (hlo_complex){re, im};
}

static hlo_complex draw_scaled(hlo_element element, int least, int most, uint64_t *seed)
{
    const double scale = ldexp(1, least + random_below(seed, most - least + 1));
    const double re = random_between(seed, -4, 4) * scale;
    return rounded_for(element, re, random_between(seed, -4, 4) * scale);
}

static void check_without_mpfr(const char *name, hlo_element element, const sample in[BATCH])
{
    const complex_function *function = function_named(name);
    hlo_complex got[BATCH];
    ck_assert_uint_le(run_kernel(hlo_isa_best(), function->kernel, element, in, BATCH, got), 1);
    check_batch(function, element, in, BATCH);
    flint_cleanup();
}

START_TEST(extreme_operands_seldom_need_mpfr)
{
    const hlo_element element = extremes[_i].element;
    uint64_t seed = 1;
    sample in[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        in[i].z = draw_scaled(element, extremes[_i].z_least, extremes[_i].z_most, &seed);
        in[i].w = draw_scaled(element, extremes[_i].w_least, extremes[_i].w_most, &seed);
    }
    check_without_mpfr(extremes[_i].name, element, in);
}
END_TEST

/* Of 1, 12 or 13 bits, so that products and squares are often ties, or next to 2^24 for sums. */
static double few_bits(uint64_t *seed)
{
    static const int exponents[] = {0, 0, 0, -12, -12, -24, -40, -60, -75, -149, 40};
    const int kind = random_below(seed, 8), odd = 2 * random_below(seed, 1024) + 1;
    const int whole = kind == 0   ? 0
                      : kind < 3  ? 1
                      : kind == 3 ? (1 << 24) - odd
                                  : (kind % 2 ? 2048 : 4096) + odd;
    return ldexp(random_below(seed, 2) ? whole : -whole,
                 exponents[random_below(seed, sizeof exponents / sizeof *exponents)]);
}

/* A tiny part then moves a result off its tie by far less than a double can show. */
START_TEST(results_at_and_beside_ties_round_correctly)
{
    const complex_function *function = &complex_functions[_i];
    uint64_t seed = (uint64_t)_i + 1;
    for (long done = 0; done < sample_count() / 2; done += BATCH) {
        sample in[BATCH];
        for (size_t i = 0; i < BATCH; i += is_regular(function, in[i])) {
            double parts[4];
            for (int j = 0; j < 4; j++)
                parts[j] = few_bits(&seed);
            const bool has_small_power = function->kernel == HLO_K_POW && i % 4;
            in[i].z = rounded_for(HLO_C64, parts[0], parts[1]);
            in[i].w = has_small_power
                          ? rounded_for(HLO_C64, 2 + (i % 4 == 3), i % 8 == 1 ? 0x1p-90 : 0)
                          : rounded_for(HLO_C64, parts[2], parts[3]);
        }
        check_batch(function, HLO_C64, in, BATCH);
    }
    flint_cleanup();
}
END_TEST

static const char *const swept_functions[] = {"exp",  "expm1", "log",   "log1p", "sin",  "cos",
                                              "tan",  "asin",  "acos",  "atan",  "sinh", "cosh",
                                              "tanh", "asinh", "acosh", "atanh", "cbrt", "rsqrt"};

/* These files start with the f32 operands whose real results are nearest to a tie. */
START_TEST(hard_real_operands_round_correctly)
{
    char line[256];
    snprintf(line, sizeof line, "data/hard/%s.txt", swept_functions[_i]);
    FILE *file = fopen(source_path(line), "r");
    ck_assert_ptr_nonnull(file);
    const complex_function *function = function_named(swept_functions[_i]);
    sample in[BATCH];
    size_t count = 0;
    while (count < BATCH && fgets(line, sizeof line, file)) {
        char *end;
        const double x = strtod(line, &end);
        in[count] = (sample){rounded_for(HLO_C64, x, 0), {0, 0}};
        count += end != line && is_regular(function, in[count]);
    }
    fclose(file);
    ck_assert_uint_gt(count, 0);
    check_batch(function, HLO_C64, in, count);
    flint_cleanup();
}
END_TEST

START_TEST(high_powers_on_the_unit_circle_seldom_need_mpfr)
{
    uint64_t seed = 1;
    sample in[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        const double angle = random_between(&seed, -M_PI, M_PI);
        in[i].z = rounded_for(HLO_C64, cos(angle), sin(angle));
        in[i].w = rounded_for(HLO_C64, random_between(&seed, 1e7, 1e9), 0);
    }
    check_without_mpfr("pow", HLO_C64, in);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, samples_are_within_the_bound, 0, 2 * FUNCTION_COUNT);
    tcase_add_loop_test(tests, hard_cases_are_within_the_bound, 0, 2 * FUNCTION_COUNT);
    tcase_add_loop_test(tests, ordinary_operands_seldom_need_mpfr, 0, 2 * FUNCTION_COUNT);
    tcase_add_loop_test(tests, extreme_operands_seldom_need_mpfr, 0,
                        sizeof extremes / sizeof extremes[0]);
    tcase_add_loop_test(tests, results_at_and_beside_ties_round_correctly, 0, FUNCTION_COUNT);
    tcase_add_loop_test(tests, hard_real_operands_round_correctly, 0,
                        sizeof swept_functions / sizeof *swept_functions);
    tcase_add_test(tests, high_powers_on_the_unit_circle_seldom_need_mpfr);
}
