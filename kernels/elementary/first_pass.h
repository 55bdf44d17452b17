/* A cheap first pass for the hot f32 functions.
 *
 * It takes ordinary operands to about 2^-35, mostly as pairs of f32, which fill twice the lanes
 * that f64 would, and tests whether that decides the rounding. A vector with an undecided lane is
 * redone by the function's full kernel; on ordinary operands that is about one in a hundred. */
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

/* The value is correctly rounded if all lanes are decided. A NaN never is. */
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

V_INLINE bool may_tie(vf32 y, tie_pattern pattern)
{
    const vu32 zero = {0};
    const lane_set too_long = lanes_less_unsigned(zero, (vu32)y & (pattern.half_ulp - 1));
    if (__builtin_expect(lanes_are_all(too_long), 1))
        return false;
    const vu32 bits = (vu32)v_abs_f32(y);
    const lane_set subnormal = lanes_less_unsigned(bits - 1, pattern.least_normal - 1);
    const lane_set midway = lanes_less_unsigned(zero, bits & pattern.half_ulp);
    return !lanes_are_all(too_long | ~(subnormal | midway));
}

/* As in driver.h, one of the two is NULL. */
typedef quick_result quick_unary_fn(vf32 x);
typedef quick_result quick_binary_fn(vf32 x, vf32 y);

/* Runs from byte `offset` to the first undecided vector, which it leaves unwritten, and gives the
 * offset of that. With no call in it, the loop keeps its constants in registers. */
V_INLINE size_t map_while_decided(char *out, const char *first, const char *second, size_t offset,
                                  size_t end, const hlo_kernel_args *args, quick_unary_fn *unary,
                                  quick_binary_fn *binary)
{
    const bool narrow = args->element != HLO_F32;
    const tie_pattern ties =
        narrow ? tie_pattern_of(&hlo_elements[args->element].format) : (tie_pattern){{0}, {0}};
    for (; offset < end; offset += V_BYTES) {
        const vf32 x = v_load_f32(first + offset);
        const quick_result result = unary ? unary(x) : binary(x, v_load_f32(second + offset));
        if (__builtin_expect(!lanes_are_all(result.decided), 0))
            break;
        if (narrow && may_tie(result.value, ties))
            break;
        v_store_f32(out + offset, result.value);
    }
    return offset;
}

V_INLINE void map_two_passes(char *out, const char *first, const char *second, size_t count,
                             const hlo_kernel_args *args, quick_unary_fn *unary,
                             quick_binary_fn *binary, hlo_kernel_fn *full)
{
    if (!HAS_FIRST_PASS) {
        full(out, (const void *[]){first, second}, count, args);
        return;
    }
    const size_t end = count * sizeof(float);
    for (size_t offset = 0;; offset += V_BYTES) {
        offset = map_while_decided(out, first, second, offset, end, args, unary, binary);
        if (offset >= end)
            return;
        const size_t bytes = end - offset < V_BYTES ? end - offset : V_BYTES;
        full(out + offset, (const void *[]){first + offset, second + offset}, bytes / sizeof(float),
             args);
    }
}

/* These define the kernel `name`: the first pass `quick`, then a kernel as driver.h makes it. */

#define TWO_PASS_UNARY_F32(name, quick, estimate, exact)                 \
    __attribute__((noinline)) VM_UNARY_F32(name##_full, estimate, exact) \
        VM_KERNEL(name, map_two_passes(out, in[0], in[0], count, args, quick, NULL, name##_full))
#define TWO_PASS_BINARY_F32(name, quick, estimate, exact)                 \
    __attribute__((noinline)) VM_BINARY_F32(name##_full, estimate, exact) \
        VM_KERNEL(name, map_two_passes(out, in[0], in[1], count, args, NULL, quick, name##_full))

#endif
