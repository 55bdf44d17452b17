/* A cheap first pass for the hot f32 functions.
 *
 * It takes ordinary operands to between 2^-30 and 2^-35, mostly as pairs of f32, which fill twice
 * the lanes that f64 would, and tests whether that decides the rounding. two_passes.h hands what is
 * undecided to the function's full kernel. */
#ifndef HLO_KERNELS_ELEMENTARY_FIRST_PASS_H
#define HLO_KERNELS_ELEMENTARY_FIRST_PASS_H

#include "kernels/elementary/lanes_f32.h"
#include "kernels/math/driver.h"

/* Without an FMA instruction the first pass saves nothing. */
#ifdef HLO_GENERIC
#define HAS_FIRST_PASS false
#else
#define HAS_FIRST_PASS true
#endif

/* The unevaluated sum of the two; `low` may be thousands of ULPs of `high`. */
typedef struct {
    vf32 high, low;
} float_pair;

/* The value is correctly rounded in the lanes that are decided. A NaN never is. */
typedef struct {
    vf32 value;
    lane_set decided;
} quick_result;

/* Takes the two ends of an interval that holds the true value, each rounded once. */
V_INLINE quick_result quick_between(vf32 end, vf32 other_end)
{
    return (quick_result){end, lanes_equal(end, other_end)};
}

/* Rounds a value whose absolute error, with that of adding to its low part, is at most `error`. */
V_INLINE quick_result quick_round(float_pair y, vf32 error)
{
    return quick_between(y.high + (y.low + error), y.high + (y.low - error));
}

/* Rounds high + scale (factor +- error). */
V_INLINE quick_result quick_round_product(vf32 high, vf32 scale, vf32 factor, vf32 error)
{
    return quick_between(v_fma_f32(scale, factor + error, high),
                         v_fma_f32(scale, factor - error, high));
}

/* Rounds values whose relative error is at most 2^-accurate_bits, judging by the bits that are
 * dropped. The caller must rule out NaN, and results that underflow in f32. */
V_INLINE quick_result quick_round_f64(vf64 lower, vf64 upper, int accurate_bits)
{
    const int dropped_bits = DBL_MANT_DIG - FLT_MANT_DIG;
    const uint32_t midpoint = UINT32_C(1) << 31;
    const uint32_t error = UINT32_C(1) << (DBL_MANT_DIG - accurate_bits + 32 - dropped_bits);
    const vu32 distance = (low_words(lower, upper) << (32 - dropped_bits)) - (midpoint - error);
    return (quick_result){narrow_halves(lower, upper),
                          lanes_less_unsigned(v_splat_u32(2 * error), distance)};
}

/* What shows that an f32 may lie midway between two numbers of a narrow format, where a second
 * rounding could go the wrong way. */
typedef struct {
    vu32 half_ulp, least_normal;
} tie_pattern;

V_INLINE tie_pattern tie_pattern_of(const hlo_float_format *format)
{
    return (tie_pattern){v_splat_u32(UINT32_C(1) << (FLT_MANT_DIG - 2 - format->mantissa_bits)),
                         v_splat_u32((FLT_MAX_EXP - format->bias) << (FLT_MANT_DIG - 1))};
}

V_INLINE lane_set lanes_too_long_to_tie(vf32 y, tie_pattern pattern)
{
    return lanes_less_unsigned((vu32){0}, (vu32)y & (pattern.half_ulp - 1));
}

V_INLINE lane_set lanes_off_ties(vf32 y, tie_pattern pattern)
{
    const vu32 zero = {0};
    const vu32 bits = (vu32)v_abs_f32(y);
    const lane_set subnormal = lanes_less_unsigned(bits - 1, pattern.least_normal - 1);
    const lane_set midway = lanes_less_unsigned(zero, bits & pattern.half_ulp);
    return lanes_too_long_to_tie(y, pattern) | ~(subnormal | midway);
}

V_INLINE bool may_tie(vf32 y, tie_pattern pattern)
{
    if (__builtin_expect(lanes_are_all(lanes_too_long_to_tie(y, pattern)), 1))
        return false;
    return !lanes_are_all(lanes_off_ties(y, pattern));
}

#endif
