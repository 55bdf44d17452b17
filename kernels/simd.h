/* GCC vector types at the native width, and the few operations that C has no operator for.
 * A mask is a signed integer vector whose lanes are 0 or -1, as comparisons give them. */
#ifndef HLO_KERNELS_SIMD_H
#define HLO_KERNELS_SIMD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(HLO_AVX512)
#include <immintrin.h>
#define V_BYTES 64
#elif defined(HLO_AVX2)
#include <immintrin.h>
#define V_BYTES 32
#elif defined(HLO_NEON)
#include <arm_neon.h>
#define V_BYTES 16
#else
#define V_BYTES 16
#endif

#define V_INLINE static inline __attribute__((always_inline))
#define V_LANES(type) (V_BYTES / (int)sizeof(type))

/* Defines a vector type, with its unaligned load and store, its splat and its select. */
#define V_DEFINE(vector, scalar, mask, load, store, splat, select)    \
    typedef scalar vector __attribute__((vector_size(V_BYTES)));      \
    V_INLINE vector load(const void *from)                            \
    {                                                                 \
        vector x;                                                     \
        memcpy(&x, from, sizeof x);                                   \
        return x;                                                     \
    }                                                                 \
    V_INLINE void store(void *to, vector x)                           \
    {                                                                 \
        memcpy(to, &x, sizeof x);                                     \
    }                                                                 \
    V_INLINE vector splat(scalar x)                                   \
    {                                                                 \
        return x - (vector){0};                                       \
    }                                                                 \
    V_INLINE vector select(mask chosen, vector yes, vector no)        \
    {                                                                 \
        return (vector)((chosen & (mask)yes) | (~chosen & (mask)no)); \
    }

V_DEFINE(vi8, int8_t, vi8, v_load_i8, v_store_i8, v_splat_i8, v_select_i8)
V_DEFINE(vi16, int16_t, vi16, v_load_i16, v_store_i16, v_splat_i16, v_select_i16)
V_DEFINE(vi32, int32_t, vi32, v_load_i32, v_store_i32, v_splat_i32, v_select_i32)
V_DEFINE(vi64, int64_t, vi64, v_load_i64, v_store_i64, v_splat_i64, v_select_i64)
V_DEFINE(vu8, uint8_t, vi8, v_load_u8, v_store_u8, v_splat_u8, v_select_u8)
V_DEFINE(vu16, uint16_t, vi16, v_load_u16, v_store_u16, v_splat_u16, v_select_u16)
V_DEFINE(vu32, uint32_t, vi32, v_load_u32, v_store_u32, v_splat_u32, v_select_u32)
V_DEFINE(vu64, uint64_t, vi64, v_load_u64, v_store_u64, v_splat_u64, v_select_u64)
V_DEFINE(vf32, float, vi32, v_load_f32, v_store_f32, v_splat_f32, v_select_f32)
V_DEFINE(vf64, double, vi64, v_load_f64, v_store_f64, v_splat_f64, v_select_f64)

/* Takes a mask of any lane width, cast to vi64. */
V_INLINE bool v_any(vi64 mask)
{
#if defined(HLO_AVX512)
    return _mm512_test_epi64_mask((__m512i)mask, (__m512i)mask) != 0;
#elif defined(HLO_AVX2)
    return _mm256_movemask_epi8((__m256i)mask) != 0;
#else
    return (mask[0] | mask[1]) != 0;
#endif
}

V_INLINE vi32 is_nan_f32(vf32 x)
{
    return x != x; // NOLINT(misc-redundant-expression)
}

V_INLINE vi64 is_nan_f64(vf64 x)
{
    return x != x; // NOLINT(misc-redundant-expression)
}

/* The sign and payload of a computed NaN depend on the instruction set, so they are dropped. */
V_INLINE vf32 canonical_f32(vf32 x)
{
#if defined(HLO_AVX512)
    return _mm512_mask_mov_ps(x, _mm512_cmp_ps_mask(x, x, _CMP_UNORD_Q), v_splat_f32(NAN));
#else
    return v_select_f32(is_nan_f32(x), v_splat_f32(NAN), x);
#endif
}

V_INLINE vf64 canonical_f64(vf64 x)
{
#if defined(HLO_AVX512)
    return _mm512_mask_mov_pd(x, _mm512_cmp_pd_mask(x, x, _CMP_UNORD_Q), v_splat_f64(NAN));
#else
    return v_select_f64(is_nan_f64(x), v_splat_f64(NAN), x);
#endif
}

/* For floats of 4 or 8 bytes, in code that serves both. */
V_INLINE vu8 canonical_lanes(vu8 x, size_t bytes)
{
    return bytes == 4 ? (vu8)canonical_f32((vf32)x) : (vu8)canonical_f64((vf64)x);
}

/* a * b + c with one rounding on every instruction set, so that all give the same bits. */
V_INLINE vf64 v_fma_f64(vf64 a, vf64 b, vf64 c)
{
#if defined(HLO_AVX512)
    return _mm512_fmadd_pd(a, b, c);
#elif defined(HLO_AVX2)
    return _mm256_fmadd_pd(a, b, c);
#elif defined(HLO_NEON)
    return (vf64)vfmaq_f64((float64x2_t)c, (float64x2_t)a, (float64x2_t)b);
#else
    return (vf64){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

V_INLINE vf64 v_sqrt_f64(vf64 x)
{
#if defined(HLO_AVX512)
    return _mm512_sqrt_pd(x);
#elif defined(HLO_AVX2)
    return _mm256_sqrt_pd(x);
#elif defined(HLO_NEON)
    return (vf64)vsqrtq_f64((float64x2_t)x);
#else
    return (vf64){sqrt(x[0]), sqrt(x[1])};
#endif
}

/* To the nearest integer, ties to even. */
V_INLINE vf64 v_rint_f64(vf64 x)
{
#if defined(HLO_AVX512)
    return _mm512_roundscale_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(HLO_AVX2)
    return _mm256_round_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(HLO_NEON)
    return (vf64)vrndnq_f64((float64x2_t)x);
#else
    return (vf64){rint(x[0]), rint(x[1])};
#endif
}

V_INLINE vf64 v_abs_f64(vf64 x)
{
    return (vf64)((vi64)x & INT64_MAX);
}

V_INLINE vf64 v_copysign_f64(vf64 magnitude, vf64 sign)
{
    return (vf64)(((vi64)magnitude & INT64_MAX) | ((vi64)sign & INT64_MIN));
}

V_INLINE vf32 v_fma_f32(vf32 a, vf32 b, vf32 c)
{
#if defined(HLO_AVX512)
    return _mm512_fmadd_ps(a, b, c);
#elif defined(HLO_AVX2)
    return _mm256_fmadd_ps(a, b, c);
#elif defined(HLO_NEON)
    return (vf32)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
#else
    return (vf32){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                  fmaf(a[3], b[3], c[3])};
#endif
}

V_INLINE vf32 v_sqrt_f32(vf32 x)
{
#if defined(HLO_AVX512)
    return _mm512_sqrt_ps(x);
#elif defined(HLO_AVX2)
    return _mm256_sqrt_ps(x);
#elif defined(HLO_NEON)
    return (vf32)vsqrtq_f32((float32x4_t)x);
#else
    return (vf32){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
#endif
}

V_INLINE vf32 v_rint_f32(vf32 x)
{
#if defined(HLO_AVX512)
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(HLO_AVX2)
    return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(HLO_NEON)
    return (vf32)vrndnq_f32((float32x4_t)x);
#else
    return (vf32){rintf(x[0]), rintf(x[1]), rintf(x[2]), rintf(x[3])};
#endif
}

V_INLINE vf32 v_abs_f32(vf32 x)
{
    return (vf32)((vi32)x & INT32_MAX);
}

V_INLINE vf32 v_copysign_f32(vf32 magnitude, vf32 sign)
{
    return (vf32)(((vi32)magnitude & INT32_MAX) | ((vi32)sign & INT32_MIN));
}

#endif
