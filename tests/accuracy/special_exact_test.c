/* The kernels seldom reach the slow paths that MPFR lacks, so this drives them directly. */
#include <math.h>

#include "kernels/elementary/exact_atan2.h"
#include "kernels/elementary/exact_logistic.h"
#include "kernels/math/slow_path.h"
#include "kernels/special/special_exact.h"
#include "tests/accuracy/judge.h"
#include "tests/accuracy/samples.h"
#include "tests/support/suite.h"

enum { SAMPLES = 600 };

static const struct {
    const char *name;
    hlo_exact_fn exact;
    hlo_element element;
} paths[] = {
    {"atan2", {.binary = hlo_exact_atan2}, HLO_F64},
    {"bessel_i1e", {.unary = hlo_exact_bessel_i1e}, HLO_F32},
    {"bessel_i1e", {.unary = hlo_exact_bessel_i1e}, HLO_F64},
    {"erf_inv", {.unary = hlo_exact_erf_inv}, HLO_F32},
    {"erf_inv", {.unary = hlo_exact_erf_inv}, HLO_F64},
    {"logistic", {.unary = hlo_exact_logistic}, HLO_F64},
    {"lgamma", {.unary = hlo_exact_lgamma}, HLO_F64},
    {"polygamma", {.binary = hlo_exact_polygamma}, HLO_BF16},
    {"polygamma", {.binary = hlo_exact_polygamma}, HLO_F32},
    {"polygamma", {.binary = hlo_exact_polygamma}, HLO_F64},
    {"zeta", {.binary = hlo_exact_zeta}, HLO_F32},
    {"zeta", {.binary = hlo_exact_zeta}, HLO_F64},
};

START_TEST(slow_path_agrees_with_the_oracle)
{
    const function *f = function_named(paths[_i].name);
    const hlo_element element = paths[_i].element;
    verdict found = {0};
    for (uint64_t state = 0; found.count < SAMPLES;) {
        const operands in = mixed_sample(f, element, &state);
        double value;
        if (f->special && f->special(in, &value))
            continue;
        value =
            hlo_slow_evaluate(paths[_i].exact, in.x, in.y, &(hlo_kernel_args){.element = element});
        const hlo_element compute = computed_as(element);
        judge(&found, f, element, in, hlo_float_encode(&hlo_elements[compute].format, value), 1);
    }
    ck_assert_msg(found.wrong == 0, "%s", found.first_wrong);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, slow_path_agrees_with_the_oracle, 0, sizeof paths / sizeof paths[0]);
}
