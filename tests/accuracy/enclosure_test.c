/* The kernels seldom reach the ball arithmetic of their slow path, so this drives it directly. */
#include <float.h>
#include <math.h>

#include "kernels/elementary/elementary_balls.h"
#include "kernels/math/slow_path.h"
#include "tests/accuracy/oracle.h"
#include "tests/accuracy/samples.h"
#include "tests/support/suite.h"

enum { SAMPLES = 1500, TRUE_BITS = 256, BALL_BITS = 128 };

#define UNARY(name)                     \
    {                                   \
#name,                          \
        {                               \
            .unary = hlo_enclose_##name \
        }                               \
    }
#define BINARY(name)                     \
    {                                    \
#name,                           \
        {                                \
            .binary = hlo_enclose_##name \
        }                                \
    }

static const struct {
    const char *name;
    hlo_enclosure_fn enclose;
} enclosures[] = {
    UNARY(exp),   UNARY(expm1), UNARY(logistic), UNARY(sinh),  UNARY(cosh),  UNARY(tanh),
    UNARY(log),   UNARY(log1p), UNARY(asinh),    UNARY(acosh), UNARY(atanh), BINARY(pow),
    UNARY(rsqrt), UNARY(cbrt),  UNARY(sin),      UNARY(cos),   UNARY(tan),   UNARY(asin),
    UNARY(acos),  UNARY(atan),  BINARY(atan2),
};

/* Whether the true value is in the ball, as far as its own 256 bits can tell. */
static bool holds_true_value(const function *f, operands in, hlo_ball ball)
{
    MPFR_DECL_INIT(x, DBL_MANT_DIG);
    MPFR_DECL_INIT(y, DBL_MANT_DIG);
    MPFR_DECL_INIT(distance, TRUE_BITS);
    mpfr_set_d(x, in.x, MPFR_RNDN);
    mpfr_set_d(y, in.y, MPFR_RNDN);
    if (is_binary(f))
        f->binary_mpfr(distance, x, y, MPFR_RNDN);
    else
        f->unary_mpfr(distance, x, MPFR_RNDN);
    mpfr_setsign(distance, distance, !mpfr_signbit(distance) == ball.is_negative, MPFR_RNDN);
    mpfr_mul_2si(distance, distance, -ball.exponent - BALL_BITS / 2, MPFR_RNDN);
    mpfr_sub_ui(distance, distance, (uint64_t)(ball.digits >> BALL_BITS / 2), MPFR_RNDN);
    mpfr_mul_2si(distance, distance, BALL_BITS / 2, MPFR_RNDN);
    mpfr_sub_ui(distance, distance, (uint64_t)ball.digits, MPFR_RNDN);
    return fabs(mpfr_get_d(distance, MPFR_RNDZ)) <= ball.radius * (1 + 0x1p-40);
}

START_TEST(balls_hold_the_true_value_and_round_it)
{
    const function *f = function_named(enclosures[_i].name);
    const hlo_enclosure_fn enclose = enclosures[_i].enclose;
    int decided = 0;
    uint64_t state = (uint64_t)_i;
    for (int done = 0; done < SAMPLES;) {
        const operands in = mixed_sample(f, HLO_F64, &state);
        const long double truth = oracle(f, HLO_F64, in);
        if (!isfinite(in.x) || !isfinite(in.y) || in.x == 0 || truth == 0 ||
            !(fabsl(logbl(truth)) < 1500))
            continue;
        done++;
        const hlo_ball ball = is_binary(f) ? enclose.binary(in.x, in.y) : enclose.unary(in.x);
        double result;
        if (!hlo_ball_round(ball, &result))
            continue;
        decided++;
        if (hlo_load_bits(HLO_F64, &result) != round_to_element(HLO_F64, truth))
            ck_abort_msg("%s(%a, %a) gives %a, not %La", f->name, in.x, in.y, result, truth);
        if (!f->ball && !holds_true_value(f, in, ball))
            ck_abort_msg("the ball of %s(%a, %a) misses its value", f->name, in.x, in.y);
    }
    ck_assert_int_gt(decided, SAMPLES * 3 / 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, balls_hold_the_true_value_and_round_it, 0,
                        sizeof enclosures / sizeof enclosures[0]);
}
