/* The arithmetic of ball.h. */
#include "kernels/math/ball.h"

#include <float.h>
#include <string.h>

enum { DIGITS = 128, WORD = 64, LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG };

/* 2^n for n in [-1022, 1023]. */
static inline double power_of_two(int n)
{
    const uint64_t bits = (uint64_t)(n + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static inline hlo_ball normalize(hlo_ball x)
{
    if (!x.digits)
        return x;
    const uint64_t high = x.digits >> WORD;
    const int shift = high ? __builtin_clzll(high) : WORD + __builtin_clzll((uint64_t)x.digits);
    return (hlo_ball){x.digits << shift, x.radius * power_of_two(shift), x.exponent - shift,
                      x.is_negative};
}

hlo_ball hlo_ball_normalize(hlo_ball x)
{
    return normalize(x);
}

hlo_ball hlo_ball_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t implicit = UINT64_C(1) << (DBL_MANT_DIG - 1);
    const int biased = (int)((bits & INT64_MAX) / implicit);
    return normalize((hlo_ball){bits % implicit + (biased ? implicit : 0), 0,
                                LEAST_EXPONENT + (biased ? biased - 1 : 0), x < 0});
}

static inline bool is_zero(hlo_ball x)
{
    return !x.digits && x.radius == 0;
}

/* The same ball in units 2^shift times as large. A radius is not scaled so far that it vanishes. */
static inline hlo_ball coarsen(hlo_ball x, int shift)
{
    const ball_digits kept = shift < DIGITS ? x.digits >> shift : 0;
    const bool is_inexact = (shift < DIGITS ? kept << shift : 0) != x.digits || x.radius != 0;
    return (hlo_ball){kept, x.radius * power_of_two(shift < 900 ? -shift : -900) + is_inexact,
                      x.exponent + shift, x.is_negative};
}

/* For a.exponent >= b.exponent. */
static inline hlo_ball add_in_order(hlo_ball a, hlo_ball b)
{
    b = coarsen(b, a.exponent - b.exponent);
    a.radius += b.radius;
    if (a.is_negative != b.is_negative) {
        a.is_negative ^= a.digits < b.digits;
        a.digits = a.digits < b.digits ? b.digits - a.digits : a.digits - b.digits;
        return normalize(a);
    }
    a.digits += b.digits;
    if (a.digits >= b.digits)
        return normalize(a);
    a = coarsen(a, 1);
    a.digits |= (ball_digits)1 << (DIGITS - 1);
    return a;
}

static inline hlo_ball add(hlo_ball a, hlo_ball b)
{
    if (is_zero(a) || is_zero(b))
        return is_zero(a) ? b : a;
    return a.exponent >= b.exponent ? add_in_order(a, b) : add_in_order(b, a);
}

hlo_ball hlo_ball_add(hlo_ball a, hlo_ball b)
{
    return add(a, b);
}

static inline hlo_ball multiply(hlo_ball a, hlo_ball b)
{
    const ball_digits a_high = a.digits >> WORD, a_low = (uint64_t)a.digits;
    const ball_digits b_high = b.digits >> WORD, b_low = (uint64_t)b.digits;
    const ball_digits lowest = a_low * b_low;
    const ball_digits cross = a_high * b_low + (lowest >> WORD);
    const ball_digits middle = a_low * b_high + (uint64_t)cross;
    const ball_digits high = a_high * b_high + (cross >> WORD) + (middle >> WORD);

    const int shift = !(high >> (DIGITS - 1));
    const uint64_t next = (uint64_t)middle;
    const double spread = a.radius * ball_head(b) + b.radius * (ball_head(a) + a.radius * 0x1p-128);
    const bool is_inexact = (next << shift | (uint64_t)lowest) || spread != 0;
    return (hlo_ball){shift ? high << 1 | next >> (WORD - 1) : high,
                      spread * (1 + shift) + is_inexact, a.exponent + b.exponent + DIGITS - shift,
                      a.is_negative != b.is_negative};
}

hlo_ball hlo_ball_multiply(hlo_ball a, hlo_ball b)
{
    return multiply(a, b);
}

static bool is_narrow(hlo_ball x)
{
    return x.digits && x.radius < 0x1p64;
}

/* a / b to about 53 bits, for a narrow b. The three roundings and b's radius are under 2^-51. */
static hlo_ball rough_quotient(hlo_ball a, hlo_ball b)
{
    const double quotient = ball_head(a) / ball_head(b);
    const double radius = a.radius / 4 / ball_head(b) + quotient * 0x1p75;
    return normalize((hlo_ball){BALL_DIGITS((uint64_t)(quotient * 0x1p62), 0), radius,
                                a.exponent - b.exponent - 126, a.is_negative != b.is_negative});
}

static hlo_ball midpoint(hlo_ball x)
{
    x.radius = 0;
    return x;
}

/* Long division, in which the remainder carries the errors. */
hlo_ball hlo_ball_divide(hlo_ball a, hlo_ball b)
{
    if (!is_narrow(b))
        return BALL_UNKNOWN;
    hlo_ball quotient = {0};
    for (int step = 0; step < 2; step++) {
        const hlo_ball digit = midpoint(rough_quotient(a, b));
        quotient = hlo_ball_add(quotient, digit);
        a = ball_subtract(a, hlo_ball_multiply(digit, b));
    }
    return hlo_ball_add(quotient, rough_quotient(a, b));
}

/* sqrt(x) = y + (x - y^2) / (y + sqrt(x)) for any y. In the second step that divisor is 2 y to
 * within a narrow ball. */
hlo_ball hlo_ball_sqrt(hlo_ball x)
{
    if (!is_narrow(x) || x.is_negative)
        return is_zero(x) ? x : BALL_UNKNOWN;
    const int odd = x.exponent & 1;
    hlo_ball root =
        ball_scale(hlo_ball_of(sqrt(ball_head(x) * (1 + odd))), (x.exponent + DIGITS - odd) / 2);
    for (int step = 0; step < 2; step++) {
        root = midpoint(root);
        root = hlo_ball_add(
            root, rough_quotient(ball_subtract(x, ball_square(root)), ball_scale(root, 1)));
    }
    return root;
}

hlo_ball hlo_ball_series(hlo_ball x, const hlo_ball *terms, int stride, int last)
{
    hlo_ball sum = ball_widen(terms[last * stride], terms[last * stride]);
    for (int i = last - 1; i >= 0; i--)
        sum = add(multiply(sum, x), terms[i * stride]);
    return sum;
}

bool hlo_ball_round(hlo_ball x, double *out_value)
{
    if (!is_narrow(x))
        return false;
    /* Two spare bits make room for the tie between zero and the least subnormal. */
    x = coarsen(x, 2);
    const int usual = DIGITS - 2 - DBL_MANT_DIG;
    const int dropped = LEAST_EXPONENT - x.exponent > usual ? LEAST_EXPONENT - x.exponent : usual;
    double size = 0;
    if (dropped < DIGITS) {
        const ball_digits half = (ball_digits)1 << (dropped - 1), rest = x.digits & (2 * half - 1);
        const double distance = (double)(rest > half ? rest - half : half - rest);
        if (distance < x.radius * (1 + 0x1p-20))
            return false;
        const uint64_t kept = (uint64_t)(x.digits >> dropped);
        const bool goes_up = rest == half ? kept % 2 : rest > half;
        size = ldexp((double)(kept + goes_up), x.exponent + dropped);
    }
    *out_value = x.is_negative ? -size : size;
    return true;
}
