/* Operations on vectors of f32 that the first pass needs in their cheapest form. */
#ifndef HLO_KERNELS_ELEMENTARY_LANES_F32_H
#define HLO_KERNELS_ELEMENTARY_LANES_F32_H

#include <float.h>

#include "kernels/math/lanes.h"

/* With AVX2, only a column that fits one register is quick to look up. */
#if defined(HLO_AVX2)
enum { QUICK_TABLE_BITS = 3 };
#else
enum { QUICK_TABLE_BITS = 5 };
#endif
enum { QUICK_TABLE_SIZE = 1 << QUICK_TABLE_BITS };

/* Some of a vector's lanes; &, | and ~ apply. Unlike a vector mask, it stays in a mask register
 * with AVX-512. Comparisons leave out NaN. */
#if defined(HLO_AVX512)
typedef __mmask16 lane_set;

V_INLINE lane_set lanes_less(vf32 a, vf32 b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

V_INLINE lane_set lanes_equal(vf32 a, vf32 b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

V_INLINE lane_set lanes_less_unsigned(vu32 a, vu32 b)
{
    return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
}

V_INLINE bool lanes_are_all(lane_set lanes)
{
    return _kortestc_mask16_u8(lanes, lanes);
}

V_INLINE vf32 lanes_select(lane_set chosen, vf32 yes, vf32 no)
{
    return _mm512_mask_blend_ps(chosen, no, yes);
}
#else
typedef vi32 lane_set;

V_INLINE lane_set lanes_less(vf32 a, vf32 b)
{
    return a < b;
}

V_INLINE lane_set lanes_equal(vf32 a, vf32 b)
{
    return a == b;
}

V_INLINE lane_set lanes_less_unsigned(vu32 a, vu32 b)
{
#if defined(HLO_AVX2)
    /* There is only a signed comparison, and these sums fold into the callers' constants. */
    return (vi32)(a + (UINT32_C(1) << 31)) < (vi32)(b + (UINT32_C(1) << 31));
#else
    return a < b;
#endif
}

V_INLINE bool lanes_are_all(lane_set lanes)
{
#if defined(HLO_AVX2)
    return _mm256_movemask_ps((vf32)lanes) == 0xff;
#else
    return !v_any((vi64)~lanes);
#endif
}

V_INLINE vf32 lanes_select(lane_set chosen, vf32 yes, vf32 no)
{
    return v_select_f32(chosen, yes, no);
}
#endif

V_INLINE lane_set lanes_positive_normal(vf32 x)
{
    const vu32 least = (vu32)v_splat_f32(FLT_MIN);
    return lanes_less_unsigned((vu32)x - least, (vu32)v_splat_f32(INFINITY) - least);
}

V_INLINE lane_set lanes_between(vf32 x, float low, float high)
{
    return lanes_less(v_splat_f32(low), x) & lanes_less(x, v_splat_f32(high));
}

/* The smaller of the two; a NaN in `x` stays. */
V_INLINE vf32 at_most_f32(vf32 x, vf32 limit)
{
#if defined(HLO_AVX512)
    return _mm512_min_ps(limit, x);
#elif defined(HLO_AVX2)
    return _mm256_min_ps(limit, x);
#else
    return v_select_f32(limit < x, limit, x);
#endif
}

/* The larger of the two; a NaN in `x` stays. */
V_INLINE vf32 at_least_f32(vf32 x, vf32 limit)
{
#if defined(HLO_AVX512)
    return _mm512_max_ps(limit, x);
#elif defined(HLO_AVX2)
    return _mm256_max_ps(limit, x);
#else
    return v_select_f32(limit > x, limit, x);
#endif
}

#if V_BYTES == 64
#define LOWER_LANES 0, 1, 2, 3, 4, 5, 6, 7
#define UPPER_LANES 8, 9, 10, 11, 12, 13, 14, 15
#define EVEN_LANES 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30
#elif V_BYTES == 32
#define LOWER_LANES 0, 1, 2, 3
#define UPPER_LANES 4, 5, 6, 7
#define EVEN_LANES 0, 2, 8, 10, 4, 6, 12, 14
#else
#define LOWER_LANES 0, 1
#define UPPER_LANES 2, 3
#define EVEN_LANES 0, 2, 4, 6
#endif

V_INLINE vf64 widen_lower(vf32 x)
{
    return vm_widen(__builtin_shufflevector(x, x, LOWER_LANES));
}

V_INLINE vf64 widen_upper(vf32 x)
{
    return vm_widen(__builtin_shufflevector(x, x, UPPER_LANES));
}

V_INLINE vf32 narrow_halves(vf64 lower, vf64 upper)
{
    return __builtin_shufflevector(vm_narrow(lower), vm_narrow(upper), LOWER_LANES, UPPER_LANES);
}

/* The low 32 bits of every lane of both. Only AVX2 redoes single lanes, and so needs them in order.
 */
V_INLINE vu32 low_words(vf64 a, vf64 b)
{
    const vf32 words = __builtin_shufflevector((vf32)a, (vf32)b, EVEN_LANES);
#if defined(HLO_AVX2)
    return (vu32)_mm256_permute4x64_pd((vf64)words, 0xD8);
#else
    return (vu32)words;
#endif
}

#endif
