/* Rounds f64 sums of f32 products to f32, and proves the result. The products are exact and cannot
 * overflow or underflow, so the only errors are those of the additions. */
#ifndef HLO_KERNELS_MATMUL_ROUNDING_H
#define HLO_KERNELS_MATMUL_ROUNDING_H

#include "kernels/matmul/strips.h"

/* Halving the bits follows the root's tangents at the powers of 4, which lie above it. */
static void take_roots(double *squares, int count)
{
    for (int i = 0; i < count; i += WIDE_LANES) {
        const vf64 x = v_load_f64(squares + i);
        const vf64 root = (vf64)(((vu64)x + (vu64)v_splat_f64(1) + 1) / 2);
        v_store_f64(squares + i, v_select_f64((x > 0) & (x < INFINITY), root, x));
    }
}

V_INLINE vi32_for_i64 narrow(vf64 x, bool to_odd)
{
    const vf32_for_f64 nearest = __builtin_convertvector(x, vf32_for_f64);
    if (!to_odd)
        return (vi32_for_i64)nearest;
    const vf64 back = v_load_f32_as_f64(&nearest);
    const vi64 is_inexact = (back < x) | (back > x), went_out = v_abs_f64(back) > v_abs_f64(x);
    return ((vi32_for_i64)nearest + __builtin_convertvector(went_out, vi32_for_i64)) |
           (__builtin_convertvector(is_inexact, vi32_for_i64) & 1);
}

/* Returns lanes that are not 0 where the two ends of the interval round differently. The bound
 * must also cover the rounding of the ends themselves.
 * A type of at most 11 bits has its values and its ties where the last 12 bits of an f32 are 0.
 * Between two such points, every f32 converts to it as the sum does. */
V_INLINE vi32_for_i64 round_interval(vf64 sum, vf64 bound, bool to_odd, vi32_for_i64 *out_result)
{
    *out_result = narrow(sum + bound, to_odd);
    const vi32_for_i64 other = narrow(sum - bound, to_odd), changed = *out_result ^ other;
    if (!to_odd)
        return changed;
    return changed & ((changed >> 12 != 0) | ((*out_result & 0xFFF) == 0) | ((other & 0xFFF) == 0));
}

V_INLINE bool any_doubt(vi32_for_i64 doubts)
{
    return v_any(v_load_i32_as_i64(&doubts) != 0);
}

V_INLINE int count_lanes(vi32_for_i64 mask)
{
#if defined(HLO_AVX512)
    return __builtin_popcount((unsigned)_mm256_movemask_ps((__m256)mask));
#elif defined(HLO_AVX2)
    return __builtin_popcount((unsigned)_mm_movemask_ps((__m128)mask));
#else
    return -mask[0] - mask[1];
#endif
}

/* Multiples of the grain add exactly while their magnitudes add up to under 2^53 grains. A line
 * with an infinity or a NaN gives sums that are not finite, and the same in any order. */
V_INLINE vf64 error_bound(vf64 magnitude, vf64 grain, double error_ratio)
{
    const vi64 may_err = (magnitude >= grain * 0x1p52) & (magnitude < INFINITY);
    return (vf64)((vi64)(magnitude * error_ratio) & may_err);
}

/* One strip of columns, as it is rounded. */
typedef struct {
    const double *sums;
    const int64_t *offsets;
    int count;
    bool is_whole_run;
    vf64 norms;
} column_strip;

V_INLINE void store_results(const hlo_target *to, const column_strip *columns, int row,
                            vi32_for_i64 results)
{
    store_strip((char *)((float *)to->data + to->rows.items[row]), columns->offsets,
                columns->is_whole_run, columns->count, &results, WIDE_LANES, sizeof(float));
}

/* Stores HLO_IN_DOUBT in the lanes whose `doubts` are not 0, and counts those. */
V_INLINE int store_or_doubt(const hlo_target *to, const column_strip *columns, int row,
                            vi32_for_i64 results, vi32_for_i64 doubts)
{
    const vi32_for_i64 lanes = {V_INDICES_f64(V_INDEX)};
    doubts = (doubts != 0) & (lanes < columns->count);
    store_results(to, columns, row, results | doubts);
    return count_lanes(doubts);
}

/* These two round the rows from `first` up to `end`. */

/* By the norms alone. Returns whether any result is in doubt, as all are that are not finite.
 * If both ends round to one f32, no other lies between them. */
V_INLINE bool round_quickly(const hlo_target *to, const column_strip *columns, int64_t row_step,
                            const hlo_rounding *known, int first, int end, bool to_odd)
{
    const vf64 errors = columns->norms * known->error_ratio;
    vi32_for_i64 doubts = {0};
#pragma GCC unroll 2
    for (int i = first; i < end; i++) {
        const vf64 sum = v_load_f64(columns->sums + i * row_step);
        const vf64 norm = v_splat_f64(known->rows.norms[i]);
        const vi32_for_i64 high = narrow(QUICK_MULTIPLY_ADD(f64, errors, norm, sum), false);
        const vi32_for_i64 low = narrow(QUICK_MULTIPLY_ADD(f64, -errors, norm, sum), false);
        doubts |= (high ^ low) | ((vf32_for_f64)high != (vf32_for_f64)low);
        if (to_odd)
            doubts |= (high & 0xFFF) == 0;
        store_results(to, columns, i, high);
    }
    return any_doubt(doubts);
}

V_INLINE int round_with_care(const hlo_target *to, const column_strip *columns, int64_t row_step,
                             const hlo_rounding *known, vf64 grains, int first, int end)
{
    int count = 0;
    for (int i = first; i < end; i++) {
        const vf64 sum = v_load_f64(columns->sums + i * row_step);
        const vf64 bound = error_bound(columns->norms * known->rows.norms[i],
                                       grains * known->rows.grains[i], known->error_ratio);
        vi32_for_i64 results;
        /* Adding 0 mends a BLAS whose sum of negative zeros is negative. */
        const vi32_for_i64 doubts =
            round_interval(canonical_f64(sum + 0.0), bound, known->to_odd, &results);
        count += store_or_doubt(to, columns, i, results, doubts);
    }
    return count;
}

V_INLINE column_strip strip_at(const hlo_target *to, hlo_sums sums, const hlo_rounding *known,
                               int column, bool is_whole_run)
{
    return (column_strip){(const double *)sums.data + column, to->columns.items + column,
                          least(WIDE_LANES, to->columns.count - column), is_whole_run,
                          v_load_f64(known->columns.norms + column)};
}

V_INLINE int round_strip(const hlo_target *to, hlo_sums sums, const hlo_rounding *known, int column,
                         bool is_whole_run, bool to_odd, uint64_t *out_doubts)
{
    const column_strip columns = strip_at(to, sums, known, column, is_whole_run);
    uint64_t doubted_strips = 0;
    int count = 0;
    for (int i = 0; i < to->rows.count; i += WIDE_LANES) {
        const int end = least(i + WIDE_LANES, to->rows.count);
        const bool is_in_doubt =
            end == i + WIDE_LANES
                ? round_quickly(to, &columns, sums.row_step, known, i, i + WIDE_LANES, to_odd)
                : round_quickly(to, &columns, sums.row_step, known, i, end, to_odd);
        if (__builtin_expect(!is_in_doubt, 1))
            continue;
        const int doubts = round_with_care(to, &columns, sums.row_step, known,
                                           v_load_f64(known->columns.grains + column), i, end);
        doubted_strips |= (uint64_t)(doubts > 0) << (i / WIDE_LANES);
        count += doubts;
    }
    *out_doubts = doubted_strips;
    return count;
}

static int round_sums(const hlo_target *target, hlo_sums sums, const hlo_rounding *rounding,
                      uint64_t *out_doubts)
{
    /* No store can alias these copies. */
    const hlo_target to = *target;
    const hlo_rounding known = *rounding;
    int count = 0;
    for (int column = 0; column < to.columns.count; column += WIDE_LANES, out_doubts++) {
        if (!is_run(to.columns.items + column, WIDE_LANES))
            count += round_strip(&to, sums, &known, column, false, known.to_odd, out_doubts);
        else if (known.to_odd)
            count += round_strip(&to, sums, &known, column, true, true, out_doubts);
        else
            count += round_strip(&to, sums, &known, column, true, false, out_doubts);
    }
    return count;
}

#endif
