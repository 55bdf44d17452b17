/* The exact accumulator against MPFR, over the whole range of doubles. */
#include <math.h>
#include <mpfr.h>

#include "numeric/exact_sum.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

static void must_round(const hlo_exact_sum *sum, const mpfr_t exact, int round)
{
    for (int to_odd = 0; to_odd < 2; to_odd++) {
        union {
            double value;
            uint64_t bits;
        } expected = {mpfr_get_d(exact, to_odd ? MPFR_RNDZ : MPFR_RNDN)},
          actual = {hlo_exact_sum_round(sum, to_odd)};
        expected.bits |= to_odd && mpfr_cmp_d(exact, expected.value) != 0;
        if (to_odd && mpfr_regular_p(exact) && mpfr_get_exp(exact) > 1024)
            expected.value *= 2;
        if (actual.bits != expected.bits)
            ck_abort_msg("round %d: %a, not %a", round, actual.value, expected.value);
    }
}

/* Every other round has products. Factors of few bits make ties. */
START_TEST(sums_round_to_nearest_and_to_odd)
{
    enum { TERMS = 12, EXACT_BITS = 4300 };
    uint64_t seed = 4;
    mpfr_t exact, product;
    mpfr_init2(exact, EXACT_BITS);
    mpfr_init2(product, 106);
    for (int round = 0; round < 20000; round++) {
        hlo_exact_sum sum = {0};
        mpfr_set_zero(exact, -1);
        const int spread = 1 + random_below(&seed, round % 3 ? 70 : 2090);
        const int least = random_below(&seed, 2099 - spread) - 1074;
        double terms[TERMS][2];
        for (int i = 0; i < TERMS; i++) {
            const bool cancels = i >= TERMS / 2 && random_below(&seed, 4);
            for (int j = 0; j < 2; j++)
                terms[i][j] = cancels ? terms[i - TERMS / 2][j] * (j ? 1 : -1)
                                      : ldexp(round % 5 ? random_between(&seed, -1, 1) : 0.5,
                                              least + random_below(&seed, spread));
            mpfr_set_d(product, terms[i][0], MPFR_RNDN);
            if (round % 2) {
                mpfr_mul_d(product, product, terms[i][1], MPFR_RNDN);
                hlo_exact_sum_add_product(&sum, terms[i][0], terms[i][1]);
            } else {
                hlo_exact_sum_add(&sum, terms[i][0]);
            }
            mpfr_add(exact, exact, product, MPFR_RNDN);
        }
        must_round(&sum, exact, round);
    }
    mpfr_clears(exact, product, (mpfr_ptr)NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sums_round_to_nearest_and_to_odd);
}
