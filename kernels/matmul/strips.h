/* Moves between tensors and strips. */
#ifndef HLO_KERNELS_MATMUL_STRIPS_H
#define HLO_KERNELS_MATMUL_STRIPS_H

#include "kernels/lanes.h"
#include "kernels/matmul/matmul.h"

#define UNROLLED _Pragma("GCC unroll 16")

enum { WIDE_LANES = V_LANES(double) };

V_INLINE int least(int a, int b)
{
    return a < b ? a : b;
}

/* Whether a strip's offsets go up by one. */
V_INLINE bool is_run(const int64_t *offsets, int lanes)
{
    vi64 gaps = {0};
    UNROLLED
    for (int i = 0; i < lanes; i += WIDE_LANES)
        gaps |= v_load_i64(offsets + i) - (vi64){V_INDICES_f64(V_INDEX)} - (offsets[0] + i);
    return !v_any(gaps != 0);
}

/* Each loads `count` elements, and touches no others. The other lanes are 0. */
#if defined(HLO_AVX512)
V_INLINE vf32 v_load_first_f32(const void *from, int count)
{
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), from);
}

V_INLINE vf64 v_load_first_f64(const void *from, int count)
{
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), from);
}

V_INLINE vf64 v_load_first_f32_as_f64(const void *from, int count)
{
    return _mm512_cvtps_pd(_mm256_maskz_loadu_ps((__mmask8)((1U << count) - 1), from));
}
#endif

/* The number of offsets, of `count`, that go up by one from the first. */
V_INLINE int run_length(const int64_t *offsets, int count)
{
    int length = 1;
    while (length < count && offsets[length] == offsets[0] + length)
        length++;
    return length;
}

/* Cuts the offsets into runs of `lanes` and single ones, and marks the start of each part. */
V_INLINE void find_runs(bool *out_starts_run, const int64_t *offsets, int count, int lanes)
{
    for (int k = 0; k < count; k += out_starts_run[k] ? lanes : 1)
        out_starts_run[k] = k + lanes <= count &&
                            offsets[k + lanes - 1] - offsets[k] == lanes - 1 &&
                            is_run(offsets + k, lanes);
}

/* Of a square of lanes of 4 or 8 bytes. */
V_INLINE void v_transpose(void *square, size_t bytes)
{
    const size_t lanes = V_BYTES / bytes;
    UNROLLED
    for (int round = 0; round < __builtin_ctzl(lanes); round++) {
        vu8 zipped[V_LANES(float)];
        UNROLLED
        for (size_t i = 0; i < lanes; i++)
            zipped[i] = v_zip(v_load_u8((vu8 *)square + i / 2),
                              v_load_u8((vu8 *)square + (i + lanes) / 2), bytes, i % 2);
        UNROLLED
        for (size_t i = 0; i < lanes; i++)
            v_store_u8((vu8 *)square + i, zipped[i]);
    }
}

/* Lane j of square[i] becomes from[lines[j] + i], here and in the next two. */
V_INLINE void v_load_transposed_f64(vf64 square[], const void *from, const int64_t *lines)
{
    UNROLLED
    for (int i = 0; i < WIDE_LANES; i++)
        square[i] = v_load_f64((const double *)from + lines[i]);
    v_transpose(square, sizeof(double));
}

#if defined(HLO_AVX2)
/* Shuffles within 128 bits are several times cheaper than those across. */
V_INLINE void v_load_transposed_f32_as_f64(vf64 square[], const void *from, const int64_t *lines)
{
    __m128 rows[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        rows[i] = _mm_loadu_ps((const float *)from + lines[i]);
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
    UNROLLED
    for (int i = 0; i < 4; i++)
        square[i] = _mm256_cvtps_pd(rows[i]);
}

V_INLINE void v_load_transposed_f32(vf32 square[], const void *from, const int64_t *lines)
{
    UNROLLED
    for (int half = 0; half < 8; half += 4) {
        const float *at = (const float *)from + half;
        vf32 rows[4];
        UNROLLED
        for (int i = 0; i < 4; i++)
            rows[i] = _mm256_loadu2_m128(at + lines[i + 4], at + lines[i]);
        const vf32 pairs[] = {
            _mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[0], rows[1]),
            _mm256_unpacklo_ps(rows[2], rows[3]), _mm256_unpackhi_ps(rows[2], rows[3])};
        UNROLLED
        for (int i = 0; i < 2; i++) {
            square[half + 2 * i] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0x44);
            square[half + 2 * i + 1] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0xee);
        }
    }
}
#else
V_INLINE void v_load_transposed_f32_as_f64(vf64 square[], const void *from, const int64_t *lines)
{
    UNROLLED
    for (int i = 0; i < WIDE_LANES; i++)
        square[i] = v_load_f32_as_f64((const float *)from + lines[i]);
    v_transpose(square, sizeof(double));
}

V_INLINE void v_load_transposed_f32(vf32 square[], const void *from, const int64_t *lines)
{
    UNROLLED
    for (int i = 0; i < V_LANES(float); i++)
        square[i] = v_load_f32((const float *)from + lines[i]);
    v_transpose(square, sizeof(float));
}
#endif

/* Stores the first `count` lanes of a strip of results, which are `bytes` each. */
V_INLINE void store_strip(char *row, const int64_t *columns, bool is_whole_run, int count,
                          const void *results, int lanes, int bytes)
{
    if (is_whole_run)
        memcpy(row + columns[0] * bytes, results, (size_t)lanes * (size_t)bytes);
    else
        for (int i = 0; i < count; i++)
            memcpy(row + columns[i] * bytes, (const char *)results + i * bytes, (size_t)bytes);
}

#endif
