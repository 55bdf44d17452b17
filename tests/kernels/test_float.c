/* The float kernels, and the exact complex ones, against scalar C on doubles. A double has over
 * twice the digits of an f32 and a far wider range, so rounding through it changes nothing. */
#include <float.h>
#include <math.h>

#include "tests/kernels/harness.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

static uint64_t sign_bit(hlo_element element)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    return UINT64_C(1) << (format->exponent_bits + format->mantissa_bits);
}

static double extreme(hlo_kernel kernel, double x, double y)
{
    if (isnan(x) || isnan(y))
        return NAN;
    const bool x_is_less = x < y || (x == y && signbit(x));
    return x_is_less == (kernel == HLO_K_MINIMUM) ? x : y;
}

static double arithmetic(hlo_kernel kernel, double x, double y)
{
    switch (kernel) {
    case HLO_K_ADD:
        return x + y;
    case HLO_K_SUBTRACT:
        return x - y;
    case HLO_K_MULTIPLY:
        return x * y;
    case HLO_K_DIVIDE:
        return x / y;
    case HLO_K_REMAINDER:
        return fmod(x, y);
    case HLO_K_SIGN:
        return x > 0 ? 1 : x < 0 ? -1 : x;
    case HLO_K_SQUARE:
        return x * x;
    case HLO_K_SQRT:
        return sqrt(x);
    case HLO_K_FLOOR:
        return floor(x);
    case HLO_K_CEIL:
        return ceil(x);
    case HLO_K_ROUND_NEAREST_AFZ:
        return round(x);
    case HLO_K_ROUND_NEAREST_EVEN:
        return nearbyint(x);
    default:
        return extreme(kernel, x, y);
    }
}

static uint64_t canonical(hlo_element element, double number)
{
    return encoded(element, isnan(number) ? NAN : number);
}

static value arithmetic_model(const operation *op, value x, value y)
{
    const hlo_element e = op->operand;
    return (value){canonical(e, arithmetic(op->kernel, decoded(e, x.re), decoded(e, y.re))),
                   canonical(e, arithmetic(op->kernel, decoded(e, x.im), decoded(e, y.im)))};
}

/* A real number passes as a complex one, since its imaginary bits are equal. */
static bool holds(hlo_kernel kernel, hlo_element element, value x, value y)
{
    const double a = decoded(element, x.re), b = decoded(element, x.im);
    const double c = decoded(element, y.re), d = decoded(element, y.im);
    switch (kernel) {
    case HLO_K_NONZERO:
        return a != 0;
    case HLO_K_EQUAL:
        return a == c && b == d;
    case HLO_K_NOT_EQUAL:
        return a != c || b != d;
    case HLO_K_LESS:
        return a == c ? b < d : a < c;
    case HLO_K_LESS_EQUAL:
        return a == c ? b <= d : a < c;
    case HLO_K_IS_FINITE:
        return isfinite(a);
    case HLO_K_IS_INF:
        return isinf(a);
    default:
        return isinf(a) && (a > 0) == (kernel == HLO_K_IS_POS_INF);
    }
}

static value predicate_model(const operation *op, value x, value y)
{
    return (value){holds(op->kernel, op->operand, x, y), 0};
}

static uint64_t with_sign(hlo_element element, uint64_t bits, bool negative)
{
    const hlo_float_specials specials = hlo_elements[element].format.specials;
    const uint64_t magnitude = bits & (sign_bit(element) - 1);
    if (specials == HLO_ONLY_EXPONENT)
        return negative ? encoded(element, NAN) : bits;
    if (specials == HLO_NAN_IS_NEGATIVE_ZERO && magnitude == 0)
        return bits;
    return negative ? magnitude | sign_bit(element) : magnitude;
}

static uint64_t negated(hlo_element element, uint64_t bits)
{
    return with_sign(element, bits, !(bits & sign_bit(element)));
}

static uint64_t flushed(hlo_element element, uint64_t bits)
{
    const double number = decoded(element, bits);
    const double least = hlo_element_part(element) == HLO_F64 ? DBL_MIN : FLT_MIN;
    return fabs(number) < least ? encoded(element, copysign(0, number)) : bits;
}

static value bit_model(const operation *op, value x, value y)
{
    const hlo_element element = op->operand;
    switch (op->kernel) {
    case HLO_K_NEGATE:
        return (value){negated(element, x.re), negated(element, x.im)};
    case HLO_K_ABS:
        return (value){with_sign(element, x.re, false), 0};
    case HLO_K_FLUSH:
        return (value){flushed(element, x.re), flushed(element, x.im)};
    case HLO_K_CONJ:
        return (value){x.re, negated(element, x.im)};
    case HLO_K_IMAG:
        return (value){x.im, 0};
    case HLO_K_COMPLEX:
        return (value){x.re, y.re};
    default:
        return x;
    }
}

static value next_after_model(const operation *op, value x, value y)
{
    const hlo_element element = op->operand;
    const double from = decoded(element, x.re), toward = decoded(element, y.re);
    if (isnan(from) || isnan(toward))
        return (value){encoded(element, NAN), 0};
    if (from == toward)
        return y;
    if (from == 0)
        return (value){with_sign(element, 1, toward < 0), 0};
    const uint64_t magnitude =
        with_sign(element, x.re, false) + ((from < toward) == (from > 0) ? 1 : -1);
    return (value){with_sign(element, magnitude, from < 0), 0};
}

static value reduce_precision_model(const operation *op, value x, value y)
{
    (void)y;
    const hlo_float_format *format = &hlo_elements[op->operand].format;
    const int kept = op->args.mantissa_bits;
    double number = decoded(op->operand, x.re);
    if (isnan(number))
        return (value){encoded(op->operand, kept ? NAN : INFINITY), 0};
    if (kept < format->mantissa_bits && isfinite(number) && number != 0) {
        const int exponent = (int)fmax(ilogb(number), 1 - format->bias);
        const double scaled = ldexp(number, kept - exponent);
        /* With no mantissa left, it is the exponent field that a tie makes even. */
        const bool stays = kept == 0 && fabs(scaled) == 1.5 && (exponent + format->bias) % 2 == 0;
        number = ldexp(stays ? trunc(scaled) : nearbyint(scaled), exponent - kept);
    }
    if (op->args.exponent_bits < format->exponent_bits && isfinite(number) && number != 0) {
        const int bias = (1 << (op->args.exponent_bits - 1)) - 1;
        number *= ilogb(number) > bias ? INFINITY : ilogb(number) > -bias;
    }
    return (value){encoded(op->operand, number), 0};
}

static value complex_extreme_model(const operation *op, value x, value y)
{
    const hlo_element element = op->operand;
    const value tie = arithmetic_model(op, x, y);
    if (isnan(decoded(element, tie.re)) || isnan(decoded(element, tie.im)))
        return (value){encoded(element, NAN), encoded(element, NAN)};
    if (holds(HLO_K_EQUAL, element, x, y))
        return tie;
    return holds(HLO_K_LESS, element, x, y) == (op->kernel == HLO_K_MINIMUM) ? x : y;
}

START_TEST(unary_kernels_match_the_model)
{
    const operands inputs = single_operands(_i);
    CHECK_KERNELS(_i, _i, inputs, bit_model, HLO_K_COPY, HLO_K_NEGATE, HLO_K_ABS, HLO_K_FLUSH);
    CHECK_KERNELS(_i, _i, inputs, arithmetic_model, HLO_K_SIGN, HLO_K_SQUARE, HLO_K_SQRT,
                  HLO_K_FLOOR, HLO_K_CEIL, HLO_K_ROUND_NEAREST_AFZ, HLO_K_ROUND_NEAREST_EVEN);
    CHECK_KERNELS(_i, HLO_I1, inputs, predicate_model, HLO_K_NONZERO, HLO_K_IS_FINITE, HLO_K_IS_INF,
                  HLO_K_IS_POS_INF, HLO_K_IS_NEG_INF);
    free_operands(inputs);
}
END_TEST

START_TEST(binary_kernels_match_the_model)
{
    const operands inputs = paired_operands(_i);
    CHECK_KERNELS(_i, _i, inputs, arithmetic_model, HLO_K_ADD, HLO_K_SUBTRACT, HLO_K_MULTIPLY,
                  HLO_K_DIVIDE, HLO_K_REMAINDER, HLO_K_MAXIMUM, HLO_K_MINIMUM);
    CHECK_KERNELS(_i, _i, inputs, next_after_model, HLO_K_NEXT_AFTER);
    CHECK_KERNELS(_i, HLO_I1, inputs, predicate_model, HLO_K_EQUAL, HLO_K_NOT_EQUAL, HLO_K_LESS,
                  HLO_K_LESS_EQUAL);
    free_operands(inputs);
}
END_TEST

/* Half of the significands lie next to a power of two, where the residues are largest. */
static double random_significand(int digits, uint64_t *seed)
{
    const double step = ldexp(random_below(seed, 4), 1 - digits);
    const double choices[] = {1 + step, 2 - ldexp(1, 1 - digits) - step, random_between(seed, 1, 2),
                              random_between(seed, -2, -1)};
    return choices[random_below(seed, 4)];
}

START_TEST(remainder_is_exact_across_every_gap)
{
    enum { PAIRS_PER_GAP = 16 };
    const hlo_float_format *format = &hlo_elements[_i].format;
    const int digits = format->mantissa_bits + 1, least = 2 - format->bias - digits;
    const int gaps = format->bias - least + 1;
    const operands inputs = allocate_operands((size_t)gaps * PAIRS_PER_GAP);
    uint64_t seed = 1;
    for (size_t i = 0; i < inputs.count; i++) {
        const int gap = (int)(i / PAIRS_PER_GAP), low = least + random_below(&seed, gaps - gap);
        inputs.x[i] = (value){encoded(_i, ldexp(random_significand(digits, &seed), low + gap)), 0};
        inputs.y[i] = (value){encoded(_i, ldexp(random_significand(digits, &seed), low)), 0};
    }
    CHECK_KERNELS(_i, _i, inputs, arithmetic_model, HLO_K_REMAINDER);
    free_operands(inputs);
}
END_TEST

START_TEST(reduce_precision_rounds_then_limits_the_range)
{
    static const int formats[][2] = {{1, 0}, {2, 1},  {4, 0},  {4, 3},   {5, 2},
                                     {8, 7}, {5, 10}, {8, 23}, {11, 51}, {1000, 1000}};
    const operands inputs = single_operands(_i);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        const operation op = {
            HLO_K_REDUCE_PRECISION,
            _i,
            _i,
            {.element = _i, .exponent_bits = formats[i][0], .mantissa_bits = formats[i][1]}};
        check_against_model(&op, inputs, reduce_precision_model);
    }
    free_operands(inputs);
}
END_TEST

/* The product is just above the tie between 0 and 2^-136, and f32 would round it onto the tie. */
START_TEST(tf32_products_round_once_among_subnormals)
{
    value x = {encoded(HLO_TF32, 1141 * 0x1p-80), 0}, y = {encoded(HLO_TF32, 1838 * 0x1p-78), 0};
    ck_assert_uint_eq(encoded(HLO_TF32, decoded(HLO_TF32, x.re) * decoded(HLO_TF32, y.re)), 1);
    CHECK_KERNELS(HLO_TF32, HLO_TF32, ((operands){&x, &y, 1}), arithmetic_model, HLO_K_MULTIPLY);
}
END_TEST

START_TEST(complex_kernels_match_the_model)
{
    const hlo_element part = hlo_element_part(_i);
    const operands inputs = paired_operands(_i);
    CHECK_KERNELS(_i, _i, inputs, bit_model, HLO_K_COPY, HLO_K_NEGATE, HLO_K_FLUSH, HLO_K_CONJ);
    CHECK_KERNELS(_i, part, inputs, bit_model, HLO_K_REAL, HLO_K_IMAG);
    CHECK_KERNELS(_i, _i, inputs, arithmetic_model, HLO_K_ADD, HLO_K_SUBTRACT);
    CHECK_KERNELS(_i, _i, inputs, complex_extreme_model, HLO_K_MAXIMUM, HLO_K_MINIMUM);
    CHECK_KERNELS(_i, HLO_I1, inputs, predicate_model, HLO_K_NONZERO, HLO_K_EQUAL, HLO_K_NOT_EQUAL,
                  HLO_K_LESS, HLO_K_LESS_EQUAL);
    check_against_model(&(operation){HLO_K_COMPLEX, part, _i, {.element = _i}}, inputs, bit_model);
    free_operands(inputs);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, unary_kernels_match_the_model, HLO_F4E2M1FN, HLO_F64 + 1);
    tcase_add_loop_test(tests, binary_kernels_match_the_model, HLO_F4E2M1FN, HLO_F64 + 1);
    tcase_add_loop_test(tests, reduce_precision_rounds_then_limits_the_range, HLO_F4E2M1FN,
                        HLO_F64 + 1);
    tcase_add_loop_test(tests, remainder_is_exact_across_every_gap, HLO_F32, HLO_F64 + 1);
    tcase_add_test(tests, tf32_products_round_once_among_subnormals);
    tcase_add_loop_test(tests, complex_kernels_match_the_model, HLO_C64, HLO_C128 + 1);
}
