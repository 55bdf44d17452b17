/* Moves between tensors and strips. */
#ifndef HLO_KERNELS_MATMUL_STRIPS_H
#define HLO_KERNELS_MATMUL_STRIPS_H

#include "kernels/lanes.h"
#include "kernels/matmul/matmul.h"

#define UNROLLED _Pragma("GCC unroll 16")
#define FOR_TILE(i, j) \
    UNROLLED for (int i = 0; i < rows; i++) UNROLLED for (int j = 0; j < strips; j++)

enum { WIDE_LANES = V_LANES(double), CACHE_LINE = 64 };

#if defined(HLO_AVX512) || defined(HLO_NEON)
enum { REGISTERS = 32 };
#else
enum { REGISTERS = 16 };
#endif

/* Fused only where that is one instruction. For exact products it makes no difference. */
#if defined(HLO_GENERIC)
#define QUICK_MULTIPLY_ADD(name, a, b, sum) ((a) * (b) + (sum))
#else
#define QUICK_MULTIPLY_ADD(name, a, b, sum) HLO_JOIN(v_fma, name)(a, b, sum)
#endif

/* Into the second-level cache. The address need not be valid. */
V_INLINE void prefetch(uintptr_t address, int64_t bytes)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)(address + (uintptr_t)bytes), 0, 2);
}

V_INLINE int least(int a, int b)
{
    return a < b ? a : b;
}

/* Into the nearest cache. */
V_INLINE void fetch_sums(const void *sums, int64_t row_bytes, int rows, int bytes)
{
    UNROLLED
    for (int i = 0; i < rows; i++) {
        UNROLLED
        for (int at = 0; at < bytes; at += CACHE_LINE)
            __builtin_prefetch((const char *)sums + i * row_bytes + at);
    }
}

/* Fetches the next panel's columns in small shares, so that the arithmetic hides the wait. */
typedef struct {
    const hlo_runs *runs;
    int next, left_in_run, share;
} fetcher;

V_INLINE fetcher start_fetching(const hlo_panel *columns, int share_count)
{
    const hlo_runs *runs = &columns->ahead;
    if (!runs->starts.count)
        return (fetcher){.runs = runs};
    const int lines = runs->starts.count * ((runs->bytes + CACHE_LINE - 1) / CACHE_LINE);
    return (fetcher){runs, 0, runs->bytes, share_count ? lines / share_count + 1 : lines};
}

/* From each run's end, since its start shares a cache line with what was packed before. */
V_INLINE void fetch_share(fetcher *at)
{
    const hlo_runs *runs = at->runs;
    for (int i = 0; i < at->share && at->next < runs->starts.count; i++) {
        prefetch(runs->base,
                 runs->starts.items[at->next] * runs->element_bytes + at->left_in_run - 1);
        at->left_in_run -= CACHE_LINE;
        if (at->left_in_run <= 0) {
            at->left_in_run = runs->bytes;
            at->next++;
        }
    }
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

#if defined(HLO_AVX512)
/* Loads fewer than `most` bytes, and touches no others. The rest of those are 0. */
V_INLINE vu8 v_load_first(const void *from, int bytes, int most)
{
    const uint64_t mask = (UINT64_C(1) << bytes) - 1;
    return (vu8)(most > 32
                     ? _mm512_maskz_loadu_epi8(mask, from)
                     : _mm512_castsi256_si512(_mm256_maskz_loadu_epi8((__mmask32)mask, from)));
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

/* Lane j of square[i] becomes from[lines[j] + i]. */
V_INLINE void v_load_transposed_f64(vf64 square[], const void *from, const int64_t *lines)
{
    UNROLLED
    for (int i = 0; i < WIDE_LANES; i++)
        square[i] = v_load_f64((const double *)from + lines[i]);
    v_transpose(square, sizeof(double));
}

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
