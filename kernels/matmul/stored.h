/* Loads that widen f32, bf16 or f16 operands. The storage is a constant wherever speed matters.
 * They may make a NaN quiet, since no product keeps a NaN's bits. */
#ifndef HLO_KERNELS_MATMUL_STORED_H
#define HLO_KERNELS_MATMUL_STORED_H

#include "kernels/matmul/strips.h"

V_INLINE vf32 load_floats(const void *from, hlo_storage storage)
{
    if (storage == HLO_STORED_PLAIN)
        return v_load_f32(from);
    if (storage == HLO_STORED_BF16)
        return (vf32)(v_load_u16_as_u32(from) << 16);
#if defined(HLO_AVX512)
    return _mm512_cvtph_ps(_mm256_loadu_si256(from));
#elif defined(HLO_AVX2)
    return _mm256_cvtph_ps(_mm_loadu_si128(from));
#elif defined(HLO_NEON)
    return (vf32)vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(from)));
#else
    /* Scaling mends the exponent's bias, in subnormals too. */
    const vu32 bits = v_load_u16_as_u32(from), magnitude = bits & 0x7FFF;
    const vu32 is_special = (vu32)((vi32)magnitude >= 0x7C00);
    return (vf32)((vu32)((vf32)(magnitude << 13) * 0x1p112F) | (is_special & 0x7F800000) |
                  (bits ^ magnitude) << 16);
#endif
}

/* As many as there are lanes of f64. */
V_INLINE vf32_for_f64 load_few_floats(const void *from, hlo_storage storage)
{
    vf32_for_f64 few;
    if (storage == HLO_STORED_PLAIN) {
        memcpy(&few, from, sizeof few);
        return few;
    }
#if defined(HLO_AVX512)
    const __m128i bits = _mm_loadu_si128(from);
    few = storage == HLO_STORED_F16 ? _mm256_cvtph_ps(bits)
                                    : (__m256)_mm256_slli_epi32(_mm256_cvtepu16_epi32(bits), 16);
#elif defined(HLO_AVX2)
    const __m128i bits = _mm_loadl_epi64(from);
    few = storage == HLO_STORED_F16 ? _mm_cvtph_ps(bits)
                                    : (__m128)_mm_unpacklo_epi16(_mm_setzero_si128(), bits);
#else
    uint16_t bits[V_LANES(float)] = {0};
    memcpy(bits, from, sizeof bits / 2);
    const vf32 all = load_floats(bits, storage);
    memcpy(&few, &all, sizeof few);
#endif
    return few;
}

V_INLINE vf64 load_doubles(const void *from, hlo_storage storage)
{
    const vf32_for_f64 few = load_few_floats(from, storage);
    return v_load_f32_as_f64(&few);
}

V_INLINE uint32_t element_at(const char *from, int index, int bytes)
{
    uint32_t bits = 0;
    memcpy(&bits, from + index * bytes, (size_t)bytes);
    return bits;
}

/* The first `count` elements, fewer than WIDE_LANES, and zeros. */
V_INLINE vf64 load_last_doubles(const void *from, int count, hlo_storage storage)
{
    const int bytes = hlo_storage_bytes(storage);
#if defined(HLO_AVX512)
    const vu8 padded = v_load_first(from, count * bytes, WIDE_LANES * bytes);
#else
#define LANE(i, n) ((i) < count ? element_at(from, (i), bytes) : 0)
#define HALF(i, n) (uint16_t) LANE(i, n)
    typedef uint16_t __attribute__((vector_size(V_BYTES / 4))) halves;
    if (bytes == 2)
        return load_doubles(&(halves){V_INDICES_f64(HALF)}, storage);
#undef HALF
    const vu32_for_u64 padded = {V_INDICES_f64(LANE)};
#undef LANE
#endif
    return load_doubles(&padded, storage);
}

/* Lane j of square[i] becomes from[lines[j] + i], here and in the next. */
V_INLINE void load_transposed_doubles(vf64 square[], const void *from, const int64_t *lines,
                                      hlo_storage storage)
{
    const int bytes = hlo_storage_bytes(storage);
#if defined(HLO_AVX2)
    /* Shuffles within 128 bits are several times cheaper than those across. */
    __m128 rows[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        rows[i] = load_few_floats((const char *)from + lines[i] * bytes, storage);
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
    UNROLLED
    for (int i = 0; i < 4; i++)
        square[i] = _mm256_cvtps_pd(rows[i]);
#else
    UNROLLED
    for (int i = 0; i < WIDE_LANES; i++)
        square[i] = load_doubles((const char *)from + lines[i] * bytes, storage);
    v_transpose(square, sizeof(double));
#endif
}

V_INLINE void load_transposed_floats(vf32 square[], const void *from, const int64_t *lines,
                                     hlo_storage storage)
{
    const int bytes = hlo_storage_bytes(storage);
#if defined(HLO_AVX2)
    UNROLLED
    for (int half = 0; half < 8; half += 4) {
        const char *at = (const char *)from + half * bytes;
        vf32 rows[4];
        UNROLLED
        for (int i = 0; i < 4; i++)
            rows[i] = _mm256_set_m128(load_few_floats(at + lines[i + 4] * bytes, storage),
                                      load_few_floats(at + lines[i] * bytes, storage));
        const vf32 pairs[] = {
            _mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[0], rows[1]),
            _mm256_unpacklo_ps(rows[2], rows[3]), _mm256_unpackhi_ps(rows[2], rows[3])};
        UNROLLED
        for (int i = 0; i < 2; i++) {
            square[half + 2 * i] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0x44);
            square[half + 2 * i + 1] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0xee);
        }
    }
#else
    UNROLLED
    for (int i = 0; i < V_LANES(float); i++)
        square[i] = load_floats((const char *)from + lines[i] * bytes, storage);
    v_transpose(square, sizeof(float));
#endif
}

/* Calls function(..., storage) with the storage as a constant. */
#define BY_STORAGE(storage, function, ...)                                    \
    ((storage) == HLO_STORED_PLAIN  ? function(__VA_ARGS__, HLO_STORED_PLAIN) \
     : (storage) == HLO_STORED_BF16 ? function(__VA_ARGS__, HLO_STORED_BF16)  \
                                    : function(__VA_ARGS__, HLO_STORED_F16))

#endif
