/* More evidence for the results that the norms leave in doubt. */
#ifndef HLO_KERNELS_MATMUL_SECOND_PASSES_H
#define HLO_KERNELS_MATMUL_SECOND_PASSES_H

#include "kernels/matmul/rounding.h"

V_INLINE double *strip_of(const hlo_panel *panel, int line)
{
    return (double *)panel->data + (int64_t)(line / WIDE_LANES) * panel->strip_step;
}

/* The greatest power of two that is at most x. A NaN gives infinity. */
V_INLINE vf64 power_below(vf64 x)
{
    return (vf64)((vi64)x & (vi64)v_splat_f64(INFINITY));
}

static void lower_grains(double *grains, const hlo_panel *panel)
{
    for (int line = 0; line < panel->line_count; line += WIDE_LANES) {
        const double *from = strip_of(panel, line);
        vf64 grain = v_load_f64(grains + line);
        for (int k = 0; k < panel->depth; k++, from += panel->depth_step) {
            /* Clearing the last set bit subtracts its value. In a power of two that bit is one of
             * the exponent's, and the difference is between half of the number and all of it. */
            const vf64 x = v_abs_f64(v_load_f64(from));
            const vf64 last = x - (vf64)((vi64)x & ((vi64)x - 1));
            const vf64 power = power_below(last);
            grain = v_select_f64((power < grain) & (x != 0), power, grain);
        }
        v_store_f64(grains + line, grain);
    }
}

static void drop_signs(const hlo_panel *panel)
{
    for (int line = 0; line < panel->line_count; line += WIDE_LANES) {
        double *at = strip_of(panel, line);
        for (int k = panel->depth, step = panel->depth_step; k > 0; k--, at += step)
            v_store_f64(at, v_abs_f64(v_load_f64(at)));
    }
}

/* A long sum starts at a power of two that is over four times the bound on its terms. Its high part
 * then stays close to that, and gives the exact error of each addition in two operations (Dekker).
 * The low part sums those errors. Each is a multiple of the grain, and at most 2^-53 origins. */
V_INLINE vf64 long_origin(const hlo_rounding *rounding, int row, int column)
{
    return power_below(v_load_f64(rounding->columns.norms + column) *
                       (8 * rounding->rows.norms[row]));
}

V_INLINE void multiply_long_square(hlo_sums highs, double *lows, const hlo_panel *rows,
                                   const hlo_panel *columns, const hlo_rounding *rounding, int row,
                                   int column, bool adds)
{
    const int64_t step = highs.row_step, corner = row * step + column;
    double *high_at = (double *)highs.data + corner, *low_at = lows + corner;
    vf64 high[WIDE_LANES], low[WIDE_LANES] = {{0}};
    UNROLLED
    for (int i = 0; i < WIDE_LANES; i++)
        high[i] = adds ? v_load_f64(high_at + i * step) : long_origin(rounding, row + i, column);
    const double *a = strip_of(rows, row), *b = strip_of(columns, column);
#pragma GCC unroll 2
    for (int k = rows->depth; k > 0; k--, a += WIDE_LANES, b += WIDE_LANES) {
        UNROLLED
        for (int i = 0; i < WIDE_LANES; i++) {
            const vf64 x = v_splat_f64(a[i]), y = v_load_f64(b);
            const vf64 next = QUICK_MULTIPLY_ADD(f64, x, y, high[i]);
            low[i] += QUICK_MULTIPLY_ADD(f64, x, y, high[i] - next);
            high[i] = next;
        }
    }
    UNROLLED
    for (int i = 0; i < WIDE_LANES; i++) {
        v_store_f64(high_at + i * step, high[i]);
        v_store_f64(low_at + i * step, adds ? v_load_f64(low_at + i * step) + low[i] : low[i]);
    }
}

static void multiply_long(hlo_sums highs, double *lows, const hlo_panel *rows,
                          const hlo_panel *columns, const hlo_rounding *rounding,
                          const uint64_t *doubts, bool adds)
{
    for (int column = 0; column < columns->line_count; column += WIDE_LANES)
        for (uint64_t left = *doubts++; left; left &= left - 1)
            multiply_long_square(highs, lows, rows, columns, rounding,
                                 __builtin_ctzll(left) * WIDE_LANES, column, adds);
}

/* Gives the bound, and may improve the sum. */
V_INLINE vf64 bound_by(hlo_evidence evidence, const hlo_rounding *known, int64_t depth, int row,
                       int column, const double *extra, vf64 *sum)
{
    const vf64 grain = v_load_f64(known->columns.grains + column) * known->rows.grains[row];
    if (evidence == HLO_BY_GRAINS)
        return error_bound(v_load_f64(known->columns.norms + column) * known->rows.norms[row],
                           grain, known->error_ratio);
    if (evidence == HLO_BY_MAGNITUDES)
        return error_bound(v_load_f64(extra), grain, known->error_ratio);
    const vf64 origin = long_origin(known, row, column);
    const vf64 high = *sum - origin, low = v_load_f64(extra);
    const vf64 bound = error_bound(origin * ((double)depth * 0x1p-53), grain, known->error_ratio);
    *sum = high + low;
    const vi64 is_exact = (bound == 0) & (*sum - high == low) & (*sum - low == high);
    return (vf64)((vi64)(bound + v_abs_f64(*sum) * 0x1p-51) & ~is_exact);
}

V_INLINE vi32_for_i64 load_results(const hlo_target *to, const column_strip *columns, int row)
{
    const int32_t *from = (const int32_t *)to->data + to->rows.items[row];
    vi32_for_i64 results = {0};
    if (columns->is_whole_run)
        memcpy(&results, from + columns->offsets[0], sizeof results);
    else
        for (int i = 0; i < WIDE_LANES; i++)
            results[i] = from[columns->offsets[i]];
    return results;
}

/* A result in doubt has finite lines, so nothing here need cope with others. */
static int round_again(const hlo_target *to, hlo_sums sums, const double *extra,
                       const hlo_rounding *known, hlo_evidence evidence, int64_t depth,
                       uint64_t *doubts)
{
    int count = 0;
    for (int column = 0; column < to->columns.count; column += WIDE_LANES, doubts++) {
        const column_strip columns =
            strip_at(to, sums, known, column, is_run(to->columns.items + column, WIDE_LANES));
        for (uint64_t left = *doubts; left; left &= left - 1) {
            const int first = __builtin_ctzll(left) * WIDE_LANES, before = count;
            for (int i = first; i < least(first + WIDE_LANES, to->rows.count); i++) {
                const int64_t place = (int64_t)i * sums.row_step;
                vf64 sum = v_load_f64(columns.sums + place) + 0.0;
                const vf64 bound =
                    bound_by(evidence, known, depth, i, column, extra + place + column, &sum);
                vi32_for_i64 results;
                const vi32_for_i64 still = round_interval(sum, bound, known->to_odd, &results);
                const vi32_for_i64 old = load_results(to, &columns, i);
                const vi32_for_i64 is_open = old == (int32_t)HLO_IN_DOUBT;
                count +=
                    store_or_doubt(to, &columns, i, old & (results | ~is_open), still & is_open);
            }
            if (count == before)
                *doubts ^= left & -left;
        }
    }
    return count;
}

#endif
