#include "numeric/exact_sum.h"

#include <math.h>
#include <string.h>

enum { DIGITS = HLO_EXACT_SUM_DIGITS, MOST_UNCARRIED = 1 << 30, PRECISION = 53 };
/* Of the last bit of a double, and of the sum. */
enum { LEAST_EXPONENT = -1074, UNIT_EXPONENT = 2 * LEAST_EXPONENT };

/* A magnitude of significand * 2^(place + LEAST_EXPONENT). */
typedef struct {
    uint64_t significand;
    int place;
} magnitude;

static magnitude magnitude_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int exponent = (int)(bits >> 52 & 0x7FF), is_normal = exponent != 0;
    return (magnitude){(bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)is_normal << 52,
                       exponent - is_normal};
}

/* Leaves every digit in [0, 2^32) but the last, which has the sign. */
static void carry(int64_t *digits, int count)
{
    for (int i = 0; i + 1 < count; i++) {
        digits[i + 1] += digits[i] >> 32;
        digits[i] &= UINT32_MAX;
    }
}

static inline void add_at(hlo_exact_sum *sum, uint64_t significand, int place, bool is_negative)
{
    if (!significand)
        return;
    const int first = place / 32, shift = place % 32;
    const int64_t sign = 1 - 2 * (int64_t)is_negative;
    const uint64_t upper = significand >> (32 - shift);
    sum->digits[first] += sign * (int64_t)(significand << shift & UINT32_MAX);
    sum->digits[first + 1] += sign * (int64_t)(upper & UINT32_MAX);
    sum->digits[first + 2] += sign * (int64_t)(upper >> 32);
    if (DIGITS - first > sum->reach)
        sum->reach = DIGITS - first;
    if (first + 3 > sum->end)
        sum->end = first + 3;
    if (++sum->uncarried_count == MOST_UNCARRIED) {
        carry(sum->digits, DIGITS);
        sum->end = DIGITS;
        sum->uncarried_count = 0;
    }
}

void hlo_exact_sum_add(hlo_exact_sum *sum, double term)
{
    if (!isfinite(term)) {
        sum->not_finite += term;
        return;
    }
    const magnitude x = magnitude_of(term);
    sum->has_plus |= !signbit(term);
    add_at(sum, x.significand, x.place - LEAST_EXPONENT, signbit(term));
}

void hlo_exact_sum_add_product(hlo_exact_sum *sum, double a, double b)
{
    if (!isfinite(a) || !isfinite(b)) {
        sum->not_finite += a * b;
        return;
    }
    const magnitude x = magnitude_of(a), y = magnitude_of(b);
    const unsigned __int128 product = (unsigned __int128)x.significand * y.significand;
    const bool is_negative = !signbit(a) != !signbit(b);
    sum->has_plus |= !is_negative;
    add_at(sum, (uint64_t)product & ((UINT64_C(1) << PRECISION) - 1), x.place + y.place,
           is_negative);
    add_at(sum, (uint64_t)(product >> PRECISION), x.place + y.place + PRECISION, is_negative);
}

/* Of carried digits whose last is positive, and whose first has the given exponent. */
static double round_magnitude(const int64_t *digits, int count, int exponent, bool to_odd)
{
    /* Three digits have more bits than a double. One more bit stands for all the others. */
    unsigned __int128 leading = 0;
    for (int i = count - 1; i >= count - 3; i--)
        leading = leading << 32 | (i >= 0 ? (uint64_t)digits[i] : 0);
    for (int i = 0; i < count - 3; i++)
        leading |= digits[i] != 0;
    exponent += 32 * (count - 3);

    const int length = 128 - __builtin_clzll((uint64_t)(leading >> 64));
    int dropped = length - PRECISION;
    if (exponent + dropped < LEAST_EXPONENT)
        dropped = LEAST_EXPONENT - exponent;
    if (dropped > length)
        return to_odd ? 0x1p-1074 : 0;
    const unsigned __int128 half = (unsigned __int128)1 << (dropped - 1);
    const unsigned __int128 rest = leading & (2 * half - 1);
    const uint64_t kept = (uint64_t)(leading >> dropped);
    return ldexp((double)(to_odd ? kept | (rest != 0) : kept + (rest + (kept & 1) > half)),
                 exponent + dropped);
}

double hlo_exact_sum_round(const hlo_exact_sum *sum, bool to_odd)
{
    if (sum->not_finite != 0)
        return isnan(sum->not_finite) ? NAN : sum->not_finite;
    const int first = DIGITS - sum->reach;
    int count = sum->reach ? sum->end - first : 0;
    int64_t digits[DIGITS + 1];
    memcpy(digits, sum->digits + first, (size_t)count * sizeof *digits);
    digits[count++] = 0;
    carry(digits, count);
    const bool is_negative = digits[count - 1] < 0;
    if (is_negative) {
        for (int i = 0; i < count; i++)
            digits[i] = -digits[i];
        carry(digits, count);
    }
    while (count && !digits[count - 1])
        count--;
    if (!count)
        return sum->has_plus ? 0.0 : -0.0;
    const double rounded = round_magnitude(digits, count, UNIT_EXPONENT + 32 * first, to_odd);
    return is_negative ? -rounded : rounded;
}
