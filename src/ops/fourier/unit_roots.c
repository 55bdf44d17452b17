#include "ops/fourier/unit_roots.h"

#include <math.h>

/* The unevaluated sum high + low. */
typedef struct {
    double high, low;
} long_real;

typedef struct {
    long_real re, im;
} long_root;

static inline long_real normalize(double high, double low)
{
    const double sum = high + low;
    return (long_real){sum, (high - sum) + low};
}

static inline long_real negate(long_real x)
{
    return (long_real){-x.high, -x.low};
}

static inline long_real add(long_real a, long_real b)
{
    const double high = a.high + b.high, from_b = high - a.high;
    return normalize(high, (a.high - (high - from_b)) + (b.high - from_b) + (a.low + b.low));
}

static inline long_real multiply(long_real a, long_real b)
{
    const double high = a.high * b.high;
    return normalize(high, fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high));
}

static long_real divide(long_real a, double b)
{
    const double high = a.high / b;
    return normalize(high, (fma(-high, b, a.high) + a.low) / b);
}

/* By the Taylor series, whose terms go to the real and the imaginary part in turn. */
static long_root first_root(int64_t order)
{
    static const long_real two_pi = {0x1.921fb54442d18p+2, 0x1.1a62633145c07p-52};
    const long_real angle = divide(two_pi, (double)order);
    long_real term = {1, 0}, parts[2] = {{0, 0}, {0, 0}};
    for (int k = 0; fabs(term.high) > 0x1p-110 * angle.high; k++) {
        parts[k % 2] = add(parts[k % 2], k % 4 < 2 ? term : negate(term));
        term = divide(multiply(term, angle), k + 1);
    }
    return (long_root){parts[0], negate(parts[1])};
}

static void compute_powers(int64_t order, int64_t last, hlo_root *roots)
{
    const long_root w = first_root(order);
    long_root z = w;
    for (int64_t k = 1; k <= last; k++) {
        roots[k] = (hlo_root){z.re.high, z.im.high};
        z = (long_root){add(multiply(z.re, w.re), negate(multiply(z.im, w.im))),
                        add(multiply(z.re, w.im), multiply(z.im, w.re))};
    }
}

/* Only the first half, quarter or eighth is computed; the rest are its mirror images. */
void hlo_unit_roots(int64_t order, hlo_root *out_roots)
{
    hlo_root *roots = out_roots;
    const int64_t half = order / 2, quarter = order / 4;
    const int64_t computed = order % 4 == 0 ? order / 8 : order % 2 == 0 ? quarter : half;
    roots[0] = (hlo_root){1, 0};
    if (computed)
        compute_powers(order, computed, roots);
    int64_t k = computed + 1;
    for (; order % 4 == 0 && k <= quarter; k++)
        roots[k] = (hlo_root){-roots[quarter - k].im, -roots[quarter - k].re};
    for (; k <= half; k++)
        roots[k] = (hlo_root){-roots[half - k].re, roots[half - k].im};
    for (; k < order; k++)
        roots[k] = (hlo_root){roots[order - k].re, -roots[order - k].im};
}
