/* The kernels of float sums. One set of loops serves plain sums and long ones. */
#include "kernels/families.h"
#include "kernels/reduce/fold_operand.h"
#include "kernels/reduce/long_sum.h"
#include "kernels/reduce/sums.h"

#define UNROLLED _Pragma("GCC unroll 8")

enum { LANES = V_LANES(double), MOST_CHAINS = 4, AHEAD_BYTES = 2048 };
enum { LOW = HLO_SUM_PLANE, LOST = 2 * HLO_SUM_PLANE };

/* The first two are constant in each kernel. A plain sum has only its high part, and a range. */
typedef struct {
    size_t term_bytes;
    bool is_long;
    vu32 most, least;
} adder;

/* So many sums at once hide the latency of an addition. */
V_INLINE size_t chains_of(const adder *by)
{
    return by->is_long ? 2 : MOST_CHAINS;
}

V_INLINE vlong empty_sum(void)
{
    return (vlong){.high = v_splat_f64(-0.0)};
}

V_INLINE vlong load_sum(bool is_long, const double *from)
{
    return is_long ? (vlong){v_load_f64(from), v_load_f64(from + LOW), v_load_f64(from + LOST)}
                   : (vlong){.high = v_load_f64(from)};
}

V_INLINE void store_sum(bool is_long, double *to, vlong sum)
{
    v_store_f64(to, sum.high);
    if (is_long) {
        v_store_f64(to + LOW, sum.low);
        v_store_f64(to + LOST, sum.lost);
    }
}

V_INLINE vf64 first_lanes(size_t count, vf64 first, vf64 rest)
{
    return (vf64)splice(count * sizeof(double), (vu8)first, (vu8)rest);
}

V_INLINE vlong first_sums(size_t count, vlong first, vlong rest)
{
    return (vlong){first_lanes(count, first.high, rest.high),
                   first_lanes(count, first.low, rest.low),
                   first_lanes(count, first.lost, rest.lost)};
}

V_INLINE vf64 load_terms(const adder *by, const char *from)
{
    return by->term_bytes == 4 ? v_load_f32_as_f64(from) : v_load_f64(from);
}

V_INLINE void add_terms(const adder *by, vlong *sum, vf64 terms)
{
    if (by->is_long)
        add_to_long(sum, terms);
    else
        sum->high += terms;
}

V_INLINE vlong join_sums(const adder *by, vlong a, vlong b)
{
    return by->is_long ? join_long(a, b) : (vlong){.high = a.high + b.high};
}

V_INLINE void widen_range(adder *by, vu8 terms)
{
    if (by->is_long)
        return;
    const vu32 x = (vu32)terms & INT32_MAX, below = x - 1;
#if defined(HLO_AVX512)
    by->most = (vu32)_mm512_max_epu32((__m512i)by->most, (__m512i)x);
    by->least = (vu32)_mm512_min_epu32((__m512i)by->least, (__m512i)below);
#elif defined(HLO_AVX2)
    by->most = (vu32)_mm256_max_epu32((__m256i)by->most, (__m256i)x);
    by->least = (vu32)_mm256_min_epu32((__m256i)by->least, (__m256i)below);
#else
    by->most = v_select_u32((vi32)x > (vi32)by->most, x, by->most);
    by->least = v_select_u32(below < by->least, below, by->least);
#endif
}

V_INLINE void widen_range_over(adder *by, const char *terms, size_t count)
{
    const size_t bytes = count * sizeof(float);
    size_t at = 0;
    for (; at + V_BYTES <= bytes; at += V_BYTES)
        widen_range(by, v_load_u8(terms + at));
    if (at < bytes)
        widen_range(by, splice(bytes - at, v_load_u8(terms + at), (vu8){0}));
}

/* The address need not be valid. */
V_INLINE void fetch_ahead(const char *from, size_t bytes)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)from + bytes));
}

/* One vector of neighbouring terms for each chain. */
V_INLINE void add_to_chains(adder *by, vlong sums[], const char *from, size_t ahead_bytes)
{
    UNROLLED
    for (size_t at = 0; at < chains_of(by) * LANES * by->term_bytes; at += 64)
        fetch_ahead(from + at, ahead_bytes);
    UNROLLED
    for (size_t v = 0; v < chains_of(by); v++) {
        add_terms(by, &sums[v], load_terms(by, from + v * LANES * by->term_bytes));
        if (v % 2 == 0)
            widen_range(by, v_load_u8(from + v * LANES * by->term_bytes));
    }
}

/* The lanes are left to merge. */
V_INLINE vlong sum_row(adder *by, const char *row, size_t length)
{
    const size_t chains = chains_of(by), step = chains * LANES;
    vlong sum = empty_sum();
    size_t i = 0;
    if (length >= step) {
        vlong sums[MOST_CHAINS] = {sum, sum, sum, sum};
        for (; i + step <= length; i += step)
            add_to_chains(by, sums, row + i * by->term_bytes, AHEAD_BYTES);
        sum = join_sums(by, sums[0], sums[1]);
        if (chains == MOST_CHAINS)
            sum = join_sums(by, sum, join_sums(by, sums[2], sums[3]));
    }
    widen_range_over(by, row + i * by->term_bytes, length - i);
    for (; i < length; i += LANES)
        add_terms(
            by, &sum,
            first_lanes(length - i, load_terms(by, row + i * by->term_bytes), empty_sum().high));
    return sum;
}

V_INLINE vlong join_pairs(const adder *by, vlong a, vlong b)
{
    const vc128 high = v_split_c128(a.high, b.high);
    return by->is_long ? join_neighbours(a, b) : (vlong){.high = high.re + high.im};
}

/* Merges the lanes of a vector's worth of rows together. */
V_INLINE void sum_rows(adder *by, const hlo_fold_args *args)
{
    for (size_t g = 0; g < args->groups; g += LANES) {
        vlong rows[LANES];
        for (size_t r = 0; r < LANES; r++) {
            rows[r] = g + r < args->groups
                          ? sum_row(by, group_of(args, by->term_bytes, g + r), args->length)
                          : empty_sum();
        }
        UNROLLED
        for (size_t half = LANES / 2; half; half /= 2) {
            UNROLLED
            for (size_t r = 0; r < half; r++)
                rows[r] = join_pairs(by, rows[2 * r], rows[2 * r + 1]);
        }
        double *totals = (double *)args->totals + g;
        store_sum(by->is_long, totals, join_sums(by, load_sum(by->is_long, totals), rows[0]));
    }
}

/* One row in each lane. The rows past the last lie in the padding. */
V_INLINE void sum_short_rows(adder *by, const hlo_fold_args *args)
{
    const size_t length = args->length;
    widen_range_over(by, args->operand, args->groups * length);
    for (size_t g = 0; g < args->groups; g += LANES) {
        double *totals = (double *)args->totals + g;
        vlong sum = load_sum(by->is_long, totals);
        for (size_t k = g * length; k < (g + 1) * length; k++) {
#define FLOAT_TERM(i, n) ((const float *)args->operand)[k + (i)*length]
#define DOUBLE_TERM(i, n) ((const double *)args->operand)[k + (i)*length]
            if (by->term_bytes == 4)
                add_terms(by, &sum, v_load_f32_as_f64(&(vf32_for_f64){V_INDICES_f64(FLOAT_TERM)}));
            else
                add_terms(by, &sum, (vf64){V_INDICES_f64(DOUBLE_TERM)});
        }
        store_sum(by->is_long, totals, sum);
    }
}

V_INLINE void sum_band(adder *by, const hlo_fold_args *args, const char *first, double *totals)
{
    vlong sums[MOST_CHAINS];
    UNROLLED
    for (size_t v = 0; v < chains_of(by); v++)
        sums[v] = load_sum(by->is_long, totals + v * LANES);
    const size_t ahead =
        args->layout ? AHEAD_BYTES / 4 : args->length * args->width * by->term_bytes;
    for (size_t row = 0; row < args->length; row++)
        add_to_chains(by, sums, row_of(args, by->term_bytes, first, row), ahead);
    UNROLLED
    for (size_t v = 0; v < chains_of(by); v++)
        store_sum(by->is_long, totals + v * LANES, sums[v]);
}

/* At most one vector of the `width` columns that are left. */
V_INLINE void sum_strip(adder *by, const hlo_fold_args *args, const char *first, double *totals,
                        size_t width)
{
    const vlong before = load_sum(by->is_long, totals);
    vlong sum = before;
    for (size_t row = 0; row < args->length; row++) {
        vu8 copy;
        const char *from = whole_vector(args, row_of(args, by->term_bytes, first, row), &copy);
        add_terms(by, &sum, load_terms(by, from));
        widen_range(by, splice(width * sizeof(float), v_load_u8(from), (vu8){0}));
    }
    store_sum(by->is_long, totals, first_sums(width, sum, before));
}

V_INLINE void sum_columns(adder *by, const hlo_fold_args *args)
{
    const size_t band = chains_of(by) * LANES;
    for (size_t g = 0; g < args->groups; g++) {
        const char *first = group_of(args, by->term_bytes, g);
        double *totals = (double *)args->totals + g * args->width;
        size_t column = 0;
        for (; column + band <= args->width; column += band)
            sum_band(by, args, first + column * by->term_bytes, totals + column);
        for (; column < args->width; column += LANES)
            sum_strip(by, args, first + column * by->term_bytes, totals + column,
                      args->width - column);
    }
}

/* In the first lane, since whole vectors would straddle cache lines. */
V_INLINE void sum_row_with_trail(const adder *by, const hlo_fold_args *args, size_t group)
{
    double *total = (double *)args->totals + group, *trail = args->trail;
    const vlong before = load_sum(by->is_long, total);
    vlong sum = first_sums(1, before, empty_sum());
    for (size_t i = group * args->length, end = i + args->length; i < end; i++) {
        add_terms(by, &sum,
                  v_splat_f64(by->term_bytes == 4 ? ((const float *)args->operand)[i]
                                                  : ((const double *)args->operand)[i]));
        trail[i] = sum.high[0];
        if (by->is_long) {
            trail[i + LOW] = sum.low[0];
            trail[i + LOST] = sum.lost[0];
        }
    }
    store_sum(by->is_long, total, first_sums(1, sum, before));
}

/* The upper halves of the magnitudes order them well enough. */
V_INLINE void widen_range_over_trail(adder *by, const double *trail, size_t count)
{
    adder halves = {.most = {0}};
    for (size_t i = 0; i < count; i += LANES) {
        const vf64 x = v_load_f64(trail + i);
        const vf64 own = count - i < LANES ? first_lanes(count - i, x, (vf64){0}) : x;
        widen_range(&halves, (vu8)((vu64)own >> 32 << 32));
    }
    vf32 most = {0};
    v_store_f64_as_f32(&most, (vf64)halves.most * (1 + 0x1p-19));
    widen_range(by, (vu8)most);
}

/* The last vector of a row goes first, because its trail spills into the start of the next row. */
V_INLINE void sum_with_trail(adder *by, const hlo_fold_args *args)
{
    for (size_t g = 0; g < args->groups; g++) {
        if (args->width == 1) {
            sum_row_with_trail(by, args, g);
            continue;
        }
        for (size_t v = (args->width + LANES - 1) / LANES; v--;) {
            const size_t column = v * LANES, first = g * args->length * args->width + column;
            double *totals = (double *)args->totals + g * args->width + column;
            const vlong before = load_sum(by->is_long, totals);
            vlong sum = before;
            for (size_t row = 0, i = first; row < args->length; row++, i += args->width) {
                add_terms(by, &sum,
                          load_terms(by, (const char *)args->operand + i * by->term_bytes));
                store_sum(by->is_long, (double *)args->trail + i, sum);
            }
            store_sum(by->is_long, totals, first_sums(args->width - column, sum, before));
        }
    }
    if (by->is_long)
        return;
    const size_t count = args->groups * args->length * args->width;
    widen_range_over(by, args->operand, count);
    widen_range_over_trail(by, args->trail, count);
}

/* Takes a copy of the arguments, which no store can alias. */
V_INLINE void sum(adder *by, hlo_fold_args args)
{
    if (args.trail)
        sum_with_trail(by, &args);
    else if (args.width > 1 || args.layout)
        sum_columns(by, &args);
    else if (args.length < LANES)
        sum_short_rows(by, &args);
    else
        sum_rows(by, &args);
}

static void add_plainly(const hlo_fold_args *args)
{
    adder by = {sizeof(float), false, v_load_u32(args->range->most),
                v_load_u32(args->range->least)};
    sum(&by, *args);
    v_store_u32(args->range->most, by.most);
    v_store_u32(args->range->least, by.least);
}

static void add_f32(const hlo_fold_args *args)
{
    sum(&(adder){.term_bytes = sizeof(float), .is_long = true}, *args);
}

static void add_f64(const hlo_fold_args *args)
{
    sum(&(adder){.term_bytes = sizeof(double), .is_long = true}, *args);
}

static void absorb(double *sums, double *totals, double bound, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        vlong total = load_sum(true, sums + i);
        add_to_long(&total, v_load_f64(totals + i));
        total.lost += bound;
        store_sum(true, sums + i, total);
        store_sum(false, totals + i, empty_sum());
    }
}

static void join(double *sums, const double *others, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        const vlong other = {v_load_f64(others + i), v_load_f64(others + count + i),
                             v_load_f64(others + 2 * count + i)};
        store_sum(true, sums + i, join_long(load_sum(true, sums + i), other));
    }
}

/* Sums of f32 cannot overflow, so a high part that is not finite is right. */
V_INLINE void enclose_lanes(vlong total, bool is_f64, vf64 out_ends[2])
{
    const vi64 is_high_alone = (total.low == 0) & (total.lost == 0);
    out_ends[0] = out_ends[1] = total.high;
    if (!v_any(~is_high_alone))
        return;
    vf64 ends[2];
    if (v_any(total.lost != 0))
        round_ends(total, !is_f64, ends);
    else
        ends[0] = ends[1] = round_pair(total.high, total.low, !is_f64);
    const vi64 is_finite = v_abs_f64(total.high) < INFINITY;
    const vi64 is_known = is_finite & (ends[0] <= ends[1]);
    UNROLLED
    for (int i = 0; i < 2; i++) {
        const vf64 infinity = v_splat_f64(i ? INFINITY : -INFINITY);
        const vf64 otherwise = is_f64 ? infinity : canonical_f64(total.high);
        out_ends[i] =
            v_select_f64(is_high_alone, total.high, v_select_f64(is_known, ends[i], otherwise));
    }
}

V_INLINE bool enclose_all(double *out_lows, double *out_highs, const double *sums, size_t count,
                          bool is_f64)
{
    vi64 differences = {0};
    for (size_t i = 0; i < count; i += LANES) {
        const vlong total = load_sum(true, sums + i);
        vf64 ends[2];
        enclose_lanes(count - i < LANES ? first_sums(count - i, total, empty_sum()) : total, is_f64,
                      ends);
        v_store_f64(out_lows + i, ends[0]);
        v_store_f64(out_highs + i, ends[1]);
        differences |= (vi64)ends[0] ^ (vi64)ends[1];
    }
    return !v_any(differences != 0);
}

static bool enclose(double *out_lows, double *out_highs, const double *sums, size_t count,
                    bool is_f64)
{
    return is_f64 ? enclose_all(out_lows, out_highs, sums, count, true)
                  : enclose_all(out_lows, out_highs, sums, count, false);
}

const hlo_sum_kernels HLO_ISA_NAME(hlo_sums) = {add_plainly, add_f32, add_f64,
                                                absorb,      join,    enclose};
