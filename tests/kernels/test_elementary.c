/* Which operands the elementary kernels keep off the slow path, and how that path treats its host.
 * Their values are judged in tests/accuracy. */
#include <math.h>
#include <mpfr.h>
#include <string.h>

#include "kernels/kernels.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { COUNT = 4096 };

static float first[COUNT], second[COUNT], results[COUNT];

/* Returns how many elements took the slow path. */
static uint64_t run(hlo_isa isa, hlo_kernel kernel, hlo_element element)
{
    static hlo_kernels kernels;
    hlo_kernels_init(&kernels, isa);
    uint64_t slow = 0;
    const hlo_kernel_args args = {.element = element, .slow_count = &slow};
    kernels.map[kernel][HLO_COMPUTE_F32](results, (const void *const[]){first, second}, COUNT,
                                         &args);
    return slow;
}

static double round_to(hlo_element element, double x)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    return hlo_float_decode(format, hlo_float_encode(format, x));
}

/* The bases are root^degree for consecutive roots, and the exponent is power / degree. */
static const struct {
    hlo_element element;
    int first_root, roots, degree, power;
} exact_powers[] = {
    {HLO_F32, 4096, 4096, 1, 2}, {HLO_F32, -400, 800, 1, 3}, {HLO_F32, -40, 80, 1, 5},
    {HLO_F32, -5, 10, 1, 15},    {HLO_F32, 200, 200, 2, 3},  {HLO_F16, -255, 510, 1, 2},
    {HLO_F16, 0, 40, 2, 3},      {HLO_BF16, 0, 256, 1, 2},   {HLO_BF16, -9, 18, 1, 3},
};

static double whole_power(double base, int exponent)
{
    return exponent == 0 ? 1 : base * whole_power(base, exponent - 1);
}

START_TEST(exact_powers_round_to_even_on_the_vector_path)
{
    const hlo_element element = exact_powers[_i].element;
    static double expected[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int root = exact_powers[_i].first_root + i % exact_powers[_i].roots;
        first[i] = (float)whole_power(root, exact_powers[_i].degree);
        second[i] = (float)exact_powers[_i].power / (float)exact_powers[_i].degree;
        expected[i] = round_to(element, whole_power(root, exact_powers[_i].power));
    }
    for (hlo_isa isa = 0; isa < HLO_ISA_COUNT; isa++) {
        if (!hlo_isa_is_available(isa))
            continue;
        ck_assert_uint_eq(run(isa, HLO_K_POW, element), 0);
        for (int i = 0; i < COUNT; i++)
            if (round_to(element, results[i]) != expected[i])
                ck_abort_msg("pow(%a, %a) gives %a", first[i], second[i], results[i]);
    }
}
END_TEST

START_TEST(special_operands_stay_on_the_vector_path)
{
    static const float specials[] = {0, -0.0F, 1, -1, 2, -2, 1024, -1024, INFINITY, -INFINITY, NAN};
    const int count = sizeof specials / sizeof specials[0];
    for (int i = 0; i < COUNT; i++) {
        first[i] = specials[i % count];
        second[i] = specials[i / count % count];
    }
    for (hlo_isa isa = 0; isa < HLO_ISA_COUNT; isa++) {
        if (!hlo_isa_is_available(isa))
            continue;
        ck_assert_uint_eq(run(isa, _i, HLO_F32), 0);
        ck_assert_uint_eq(run(isa, _i, HLO_BF16), 0);
    }
}
END_TEST

/* The odd operands are ones that a first pass leaves to the full kernel. */
START_TEST(results_may_replace_an_operand)
{
    static const float odd[] = {NAN, -90, 0x1p-140F, 0x1p40F, INFINITY};
    const size_t count = COUNT - 3 * 8 - 5;
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        const int choice = random_below(&seed, 50);
        first[i] = choice < 5 ? odd[choice] : (float)random_between(&seed, -1, 4);
        second[i] = (float)random_between(&seed, 0.1, 4);
    }
    static hlo_kernels kernels;
    hlo_kernels_init(&kernels, hlo_isa_best());
    hlo_kernel_fn *kernel = kernels.map[_i][HLO_COMPUTE_F32];
    if (!kernel) {
        ck_assert_int_eq(_i, HLO_K_ASIN_ACOS_KERNEL);
        return;
    }
    run(HLO_ISA_GENERIC, _i, HLO_F32);
    for (int replaced = 0; replaced < 2; replaced++) {
        static float copies[2][COUNT];
        memcpy(copies[0], first, sizeof first);
        memcpy(copies[1], second, sizeof second);
        kernel(copies[replaced], (const void *const[]){copies[0], copies[1]}, count,
               &(hlo_kernel_args){.element = HLO_F32});
        ck_assert_mem_eq(copies[replaced], results, count * sizeof(float));
    }
}
END_TEST

START_TEST(slow_path_leaves_the_state_of_mpfr_alone)
{
    /* The logarithm of this is within 2^-50 of a tie, and both pass the exponent range below. */
    const float hard = 0x1.6351d8p+95F;
    MPFR_DECL_INIT(expected, 24);
    mpfr_set_flt(expected, hard, MPFR_RNDN);
    mpfr_log(expected, expected, MPFR_RNDN);
    const float logarithm = mpfr_get_flt(expected, MPFR_RNDN);
    for (int i = 0; i < COUNT; i++)
        first[i] = i == 0 ? hard : 1;

    const mpfr_exp_t least = mpfr_get_emin(), greatest = mpfr_get_emax();
    mpfr_set_emin(-4);
    mpfr_set_emax(4);
    mpfr_clear_flags();
    ck_assert_uint_eq(run(hlo_isa_best(), HLO_K_LOG, HLO_F32), 1);
    ck_assert_float_eq(results[0], logarithm);
    ck_assert_int_eq(mpfr_get_emin(), -4);
    ck_assert_int_eq(mpfr_get_emax(), 4);
    ck_assert_uint_eq(mpfr_flags_save(), 0);
    mpfr_set_emin(least);
    mpfr_set_emax(greatest);
    mpfr_free_cache();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, exact_powers_round_to_even_on_the_vector_path, 0,
                        sizeof exact_powers / sizeof exact_powers[0]);
    tcase_add_loop_test(tests, special_operands_stay_on_the_vector_path, HLO_K_EXP,
                        HLO_K_ATANH + 1);
    tcase_add_loop_test(tests, results_may_replace_an_operand, HLO_K_EXP, HLO_KERNEL_COUNT);
    tcase_add_test(tests, slow_path_leaves_the_state_of_mpfr_alone);
}
