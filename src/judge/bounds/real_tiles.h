/* Tiles of any tensor as doubles, and the arithmetic on them that must be the same everywhere. */
#ifndef HLO_JUDGE_BOUNDS_REAL_TILES_H
#define HLO_JUDGE_BOUNDS_REAL_TILES_H

#include <math.h>
#include <string.h>

#include "judge/tile_source.h"
#include "kernels/noise/noise.h"

/* A complex element takes two places in a tile. What is read into one is followed by zeros, as
 * padding for the noise kernels. */
enum { HLO_REAL_TILE_PLACES = 2 * HLO_COMPARED_TILE + HLO_NOISE_LANES };
typedef double hlo_real_tile[HLO_REAL_TILE_PLACES];

static inline int hlo_part_count(hlo_element element)
{
    return hlo_element_is(element, HLO_COMPLEX) ? 2 : 1;
}

/* Both round an integer of over 53 bits. The first takes contiguous real numbers. */
void hlo_load_reals(hlo_element part, const char *stored, size_t total, hlo_real_tile out_reals);
void hlo_read_reals(const hlo_reader *reader, hlo_element element, int64_t first, int count,
                    hlo_real_tile out_reals);

typedef struct {
    double least, greatest;
} hlo_magnitudes;

/* Of the finite parts of a float or complex tensor that are not zero. For a type of one byte, it
 * gives the whole range of the type. */
hlo_magnitudes hlo_magnitudes_of(const hlo_value *tensor);

static inline double hlo_larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double hlo_smaller(double a, double b)
{
    return a < b ? a : b;
}

/* The C library's hypot may differ from one version to the next. */
static inline double hlo_hypot(double a, double b)
{
    const double squares = a * a + b * b;
    if (squares > 0x1p-900 && squares < INFINITY)
        return sqrt(squares);
    const double large = hlo_larger(fabs(a), fabs(b)), small = hlo_smaller(fabs(a), fabs(b));
    return small == 0 || isinf(large) ? large : large * sqrt(1 + small / large * (small / large));
}

/* Of element `i` of a tile. */
static inline double hlo_modulus_at(const double *reals, int parts, int i)
{
    return parts == 1 ? fabs(reals[i]) : hlo_hypot(reals[2 * i], reals[2 * i + 1]);
}

static inline uint64_t hlo_bits_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* The power of two at or below the magnitude of a normal double. */
static inline double hlo_binade_of(double x)
{
    const uint64_t bits = hlo_bits_of(x) & UINT64_C(0x7FF) << 52;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline hlo_grain hlo_grain_of(hlo_element element)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    return (hlo_grain){ldexp(1, -format->mantissa_bits), ldexp(1, 1 - format->bias)};
}

static inline double hlo_ulp_at(hlo_grain grain, double x)
{
    return hlo_larger(hlo_binade_of(x), grain.least_normal) * grain.epsilon;
}

/* Whether a finite number is a whole number of ULPs. */
static inline bool hlo_fits_grain(hlo_grain grain, double x)
{
    if (__builtin_expect(fabs(x) < grain.least_normal, false)) {
        const double ulps = x / (grain.least_normal * grain.epsilon);
        return ulps == (double)(int64_t)ulps;
    }
    return (hlo_bits_of(x) & (hlo_bits_of(1 + grain.epsilon) - 1) & ((UINT64_C(1) << 52) - 1)) == 0;
}

#endif
