/* Moves between lanes of different widths, and between interleaved pairs and two planes. */
#ifndef HLO_KERNELS_LANES_H
#define HLO_KERNELS_LANES_H

#include "kernels/simd.h"

/* Each has as many lanes as the wide vector that its name ends with. */
typedef int8_t vi8_for_i32 __attribute__((vector_size(V_BYTES / 4)));
typedef int16_t vi16_for_i32 __attribute__((vector_size(V_BYTES / 2)));
typedef int32_t vi32_for_i64 __attribute__((vector_size(V_BYTES / 2)));
typedef uint8_t vu8_for_u16 __attribute__((vector_size(V_BYTES / 2)));
typedef uint8_t vu8_for_u32 __attribute__((vector_size(V_BYTES / 4)));
typedef uint8_t vu8_for_u64 __attribute__((vector_size(V_BYTES / 8)));
typedef uint16_t vu16_for_u32 __attribute__((vector_size(V_BYTES / 2)));
typedef uint32_t vu32_for_u64 __attribute__((vector_size(V_BYTES / 2)));
typedef float vf32_for_f64 __attribute__((vector_size(V_BYTES / 2)));

/* GCC 12 splits or scalarises a widening __builtin_convertvector, so x86 names the instruction. */
#if defined(HLO_AVX512)
#define V_EXTEND(part, wide, instruction, x86_source) _mm512_##instruction(x86_source)
#define V_HALF __m256i
#define V_HALF_F32 __m256
#elif defined(HLO_AVX2)
#define V_EXTEND(part, wide, instruction, x86_source) _mm256_##instruction(x86_source)
#define V_HALF __m128i
#define V_HALF_F32 __m128
#else
#define V_EXTEND(part, wide, instruction, x86_source) __builtin_convertvector(part, wide)
#endif

#if defined(HLO_AVX512) || defined(HLO_AVX2)
V_INLINE __m128i v_low_bytes(const void *from, size_t bytes)
{
    if (bytes == 4)
        return _mm_loadu_si32(from);
    return bytes == 8 ? _mm_loadl_epi64(from) : _mm_loadu_si128(from);
}
#endif

/* Defines a load that fills one wide vector. */
#define V_WIDENING_LOAD(name, narrow, wide, instruction, x86_source) \
    V_INLINE wide name(const void *from)                             \
    {                                                                \
        narrow part;                                                 \
        memcpy(&part, from, sizeof part);                            \
        return (wide)V_EXTEND(part, wide, instruction, x86_source);  \
    }

V_WIDENING_LOAD(v_load_i8_as_i32, vi8_for_i32, vi32, cvtepi8_epi32, v_low_bytes(from, sizeof part))
V_WIDENING_LOAD(v_load_i16_as_i32, vi16_for_i32, vi32, cvtepi16_epi32, (V_HALF)part)
V_WIDENING_LOAD(v_load_i32_as_i64, vi32_for_i64, vi64, cvtepi32_epi64, (V_HALF)part)
V_WIDENING_LOAD(v_load_u8_as_u16, vu8_for_u16, vu16, cvtepu8_epi16, (V_HALF)part)
V_WIDENING_LOAD(v_load_u8_as_u32, vu8_for_u32, vu32, cvtepu8_epi32, v_low_bytes(from, sizeof part))
V_WIDENING_LOAD(v_load_u8_as_u64, vu8_for_u64, vu64, cvtepu8_epi64, v_low_bytes(from, sizeof part))
V_WIDENING_LOAD(v_load_u16_as_u32, vu16_for_u32, vu32, cvtepu16_epi32, (V_HALF)part)
V_WIDENING_LOAD(v_load_u32_as_u64, vu32_for_u64, vu64, cvtepu32_epi64, (V_HALF)part)
V_WIDENING_LOAD(v_load_f32_as_f64, vf32_for_f64, vf64, cvtps_pd, (V_HALF_F32)part)

/* Defines a store that converts as a C cast does. */
#define V_NARROWING_STORE(name, wide, narrow)                   \
    V_INLINE void name(void *to, wide x)                        \
    {                                                           \
        const narrow part = __builtin_convertvector(x, narrow); \
        memcpy(to, &part, sizeof part);                         \
    }

V_NARROWING_STORE(v_store_u32_as_u16, vu32, vu16_for_u32)
V_NARROWING_STORE(v_store_u64_as_u32, vu64, vu32_for_u64)
V_NARROWING_STORE(v_store_f64_as_f32, vf64, vf32_for_f64)

V_INLINE void v_store_u32_as_u8(void *to, vu32 x)
{
#if defined(HLO_AVX512)
    _mm_storeu_si128(to, _mm512_cvtepi32_epi8((__m512i)x));
#elif defined(HLO_AVX2)
    const __m256i halves = _mm256_shuffle_epi8((__m256i)x, _mm256_set1_epi32(0x0C080400));
    _mm_storel_epi64(to, _mm_unpacklo_epi32(_mm256_castsi256_si128(halves),
                                            _mm256_extracti128_si256(halves, 1)));
#else
    const vu8_for_u32 part = __builtin_convertvector(x, vu8_for_u32);
    memcpy(to, &part, sizeof part);
#endif
}

/* The lanes of `first`, then those of `second`, at half their width. Both are masks. */
V_INLINE vi8 v_pack_masks(vi8 first, vi8 second)
{
#if defined(HLO_AVX512)
    return (vi8)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7),
                                         _mm512_packs_epi16((__m512i)first, (__m512i)second));
#elif defined(HLO_AVX2)
    return (vi8)_mm256_permute4x64_epi64(_mm256_packs_epi16((__m256i)first, (__m256i)second), 0xD8);
#else
    return __builtin_shufflevector(first, second, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26,
                                   28, 30);
#endif
}

#define V_LIST_2(index, n) index(0, n), index(1, n)
#define V_LIST_4(index, n) V_LIST_2(index, n), index(2, n), index(3, n)
#define V_LIST_8(index, n) V_LIST_4(index, n), index(4, n), index(5, n), index(6, n), index(7, n)
#define V_LIST_16(index, n)                                                                 \
    V_LIST_8(index, n), index(8, n), index(9, n), index(10, n), index(11, n), index(12, n), \
        index(13, n), index(14, n), index(15, n)

#if V_BYTES == 64
#define V_INDICES_f32(index) V_LIST_16(index, 16)
#define V_INDICES_f64(index) V_LIST_8(index, 8)
#elif V_BYTES == 32
#define V_INDICES_f32(index) V_LIST_8(index, 8)
#define V_INDICES_f64(index) V_LIST_4(index, 4)
#else
#define V_INDICES_f32(index) V_LIST_4(index, 4)
#define V_INDICES_f64(index) V_LIST_2(index, 2)
#endif

#define V_INDEX(i, n) (i)
#define V_EVEN(i, n) (2 * (i))
#define V_ODD(i, n) (2 * (i) + 1)
#define V_ZIP_LOW(i, n) ((i) / 2 + (i) % 2 * (n))
#define V_ZIP_HIGH(i, n) (V_ZIP_LOW(i, n) + (n) / 2)

/* Interleaves the low or the high halves of two vectors whose lanes have 4 or 8 bytes. */
V_INLINE vu8 v_zip(vu8 a, vu8 b, size_t bytes, bool is_high)
{
    if (bytes == 4)
        return (vu8)(is_high ? __builtin_shufflevector((vf32)a, (vf32)b, V_INDICES_f32(V_ZIP_HIGH))
                             : __builtin_shufflevector((vf32)a, (vf32)b, V_INDICES_f32(V_ZIP_LOW)));
    return (vu8)(is_high ? __builtin_shufflevector((vf64)a, (vf64)b, V_INDICES_f64(V_ZIP_HIGH))
                         : __builtin_shufflevector((vf64)a, (vf64)b, V_INDICES_f64(V_ZIP_LOW)));
}

/* Two planes of complex numbers, which memory holds as interleaved pairs. */
typedef struct {
    vf32 re, im;
} vc64;

V_INLINE vc64 v_split_c64(vf32 low, vf32 high)
{
    return (vc64){__builtin_shufflevector(low, high, V_INDICES_f32(V_EVEN)),
                  __builtin_shufflevector(low, high, V_INDICES_f32(V_ODD))};
}

V_INLINE vc64 v_load_c64(const void *from)
{
    return v_split_c64(v_load_f32(from), v_load_f32((const char *)from + V_BYTES));
}

V_INLINE void v_store_c64(void *to, vc64 z)
{
    v_store_u8(to, v_zip((vu8)z.re, (vu8)z.im, sizeof(float), false));
    v_store_u8((char *)to + V_BYTES, v_zip((vu8)z.re, (vu8)z.im, sizeof(float), true));
}

typedef struct {
    vf64 re, im;
} vc128;

V_INLINE vc128 v_split_c128(vf64 low, vf64 high)
{
    return (vc128){__builtin_shufflevector(low, high, V_INDICES_f64(V_EVEN)),
                   __builtin_shufflevector(low, high, V_INDICES_f64(V_ODD))};
}

V_INLINE vc128 v_load_c128(const void *from)
{
    return v_split_c128(v_load_f64(from), v_load_f64((const char *)from + V_BYTES));
}

V_INLINE void v_store_c128(void *to, vc128 z)
{
    v_store_u8(to, v_zip((vu8)z.re, (vu8)z.im, sizeof(double), false));
    v_store_u8((char *)to + V_BYTES, v_zip((vu8)z.re, (vu8)z.im, sizeof(double), true));
}

#endif
