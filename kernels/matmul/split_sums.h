/* Correctly rounded f64 products, from three plain ones.
 *
 * Each element of a panel is split into a lead and a rest, a = a1 + a2. The leads of a line are
 * multiples of a grain, and their 2-norm is under 2^26.5 grains. By Cauchy and Schwarz, every sum
 * of the products a1 b1 of two lines is then under 2^53 of their grains, and so is exact in any
 * order. What remains is a1 b2 + a2 b. It is about 2^-23 of the whole, and so are its errors.
 *
 * Those are within 2^-53 of the sum of each term's magnitude times the roundings that it meets.
 * Norms in which the squares have those weights bound that sum. */
#ifndef HLO_KERNELS_MATMUL_SPLIT_SUMS_H
#define HLO_KERNELS_MATMUL_SPLIT_SUMS_H

#include "kernels/matmul/inner.h"
#include "kernels/matmul/second_passes.h"
#include "kernels/reduce/long_sum.h"

/* A line that is not all zeros gets at least these squares, and so do its rests. That covers the
 * squares that underflow, keeps the leads' products from doing so, and makes the bound on a sum
 * far greater than what its other products can lose in that way. */
#define LEAST_SQUARES 0x1p-800

V_INLINE vf64 with_floor(vf64 squares, vi64 any_bits)
{
    return squares + (vf64)((vi64)v_splat_f64(LEAST_SQUARES) & ((any_bits & INT64_MAX) != 0));
}

/* Is infinite for a line that is so large that its products might overflow, or has a NaN. */
V_INLINE vf64 squares_of_strip(const double *from, int depth)
{
    vf64 squares[RUN_STRIPS] = {{0}};
    vi64 any_bits = {0};
    for (int k = 0; k < depth; k += RUN_STRIPS) {
        UNROLLED
        for (int i = 0; i < RUN_STRIPS; i++) {
            const vf64 x = k + i < depth ? v_load_f64(from + (k + i) * WIDE_LANES) : (vf64){0};
            squares[i] = QUICK_MULTIPLY_ADD(f64, x, x, squares[i]);
            any_bits |= (vi64)x;
        }
    }
    const vf64 total = with_floor(squares[0] + squares[1] + (squares[2] + squares[3]), any_bits);
    return v_select_f64(total < 0x1p900, total, v_splat_f64(INFINITY));
}

static void split(const hlo_panel *panel, double *leads, double *rests, double least_weight,
                  hlo_line_facts squares)
{
    const int depth = panel->depth;
    for (int line = 0; line < panel->line_count; line += WIDE_LANES) {
        const double *from = strip_of(panel, line);
        const int64_t first = from - (const double *)panel->data;
        const vf64 whole = squares_of_strip(from, depth);
        /* The grain is 2^-25 of this power of two, so the norm is under 1.409 * 2^26 grains. Adding
         * 1.5 * 2^52 grains rounds to a whole number of them. */
        const vf64 shifter = power_below(v_sqrt_f64(whole) * 0.71) * 0x1.8p27;
        /* The sums of the partial sums weigh each square by the additions that are to come. */
        vf64 partial = {0}, weighted = {0}, rest_partial = {0}, rest_weighted = {0};
        vi64 any_bits = {0};
        for (int at = 0; at < depth * WIDE_LANES; at += WIDE_LANES) {
            const vf64 x = v_load_f64(from + at), lead = x + shifter - shifter, rest = x - lead;
            v_store_f64(leads + first + at, lead);
            v_store_f64(rests + first + at, rest);
            partial = QUICK_MULTIPLY_ADD(f64, x, x, partial);
            rest_partial = QUICK_MULTIPLY_ADD(f64, rest, rest, rest_partial);
            weighted += partial;
            rest_weighted += rest_partial;
            any_bits |= (vi64)rest;
        }
        v_store_f64(squares.norms + line,
                    v_load_f64(squares.norms + line) + (weighted + whole * least_weight));
        v_store_f64(squares.rests + line,
                    v_load_f64(squares.rests + line) +
                        (rest_weighted + with_floor(rest_partial, any_bits) * least_weight));
    }
}

static void add_leads(hlo_sums highs, double *lows, const double *leads, int rows, int columns)
{
    for (int64_t row = 0; row < (int64_t)rows * highs.row_step; row += highs.row_step) {
        for (int64_t at = row; at < row + columns; at += WIDE_LANES) {
            vf64 high = v_load_f64((double *)highs.data + at);
            const vf64 error = add_with_error(&high, v_load_f64(leads + at));
            v_store_f64((double *)highs.data + at, high);
            v_store_f64(lows + at, v_load_f64(lows + at) + error);
        }
    }
}

/* The low part has the products a1 b2 and a2 b, and the errors of add_leads, each of which is
 * within 2^-53 of the product of the leads' norms. */
V_INLINE int round_split_strip(const hlo_target *to, hlo_sums highs, const double *lows,
                               const hlo_rounding *known, double lead_errors, int column,
                               bool to_odd, uint64_t *out_doubts)
{
    const int64_t *offsets = to->columns.items + column;
    const bool is_whole_run = is_run(offsets, WIDE_LANES);
    const int lanes = least(WIDE_LANES, to->columns.count - column);
    const vf64 norms = v_load_f64(known->columns.norms + column);
    const vf64 rests = v_load_f64(known->columns.rests + column);
    /* A long sum takes half of its bound. */
    const double ratio = known->error_ratio / 2;
    const vf64 per_lead = (rests + (norms + rests) * lead_errors) * ratio, per_rest = norms * ratio;
    int count = 0;
    *out_doubts = 0;
    for (int i = 0; i < to->rows.count; i++) {
        const int64_t at = (int64_t)i * highs.row_step + column;
        const double rest = known->rows.rests[i];
        vf64 ends[2];
        round_ends((vlong){v_load_f64((double *)highs.data + at), v_load_f64(lows + at),
                           per_lead * (known->rows.norms[i] + rest) + per_rest * rest},
                   to_odd, ends);
        const vi64 doubts = (ends[0] != ends[1]) & ((vi64){V_INDICES_f64(V_INDEX)} < lanes);
        const vi64 results = (vi64)ends[0] | doubts;
        store_strip((char *)((double *)to->data + to->rows.items[i]), offsets, is_whole_run, lanes,
                    &results, WIDE_LANES, sizeof(double));
        if (__builtin_expect(v_any(doubts), false)) {
            count += count_lanes(__builtin_convertvector(doubts, vi32_for_i64));
            *out_doubts |= UINT64_C(1) << (i / WIDE_LANES);
        }
    }
    return count;
}

static int round_split(const hlo_target *target, hlo_sums highs, const double *lows,
                       const hlo_rounding *rounding, int64_t depth, uint64_t *out_doubts)
{
    const hlo_target to = *target;
    const hlo_rounding known = *rounding;
    const int64_t later_panels = (depth - 1) / HLO_PANEL_DEPTH;
    const double lead_errors = (double)later_panels * 0x1p-53;
    int count = 0;
    for (int j = 0; j < to.columns.count; j += WIDE_LANES, out_doubts++)
        count +=
            known.to_odd
                ? round_split_strip(&to, highs, lows, &known, lead_errors, j, true, out_doubts)
                : round_split_strip(&to, highs, lows, &known, lead_errors, j, false, out_doubts);
    return count;
}

/* A plain sum, and a long sum of its errors. Twice the precision would not do for a matrix times
 * its inverse. The error of a product is exact unless it underflows, and then off by under 2^-1074.
 */
V_INLINE void add_product(vf64 *plain, vlong *errors, vf64 a, vf64 b)
{
    const vf64 product = a * b;
    const vi64 may_underflow = (v_abs_f64(product) < 0x1p-960) & (a != 0) & (b != 0);
    vf64 error = add_with_error(plain, product);
    add_to_low(errors, add_with_error(&error, v_fma_f64(a, b, -product)));
    add_to_long(errors, error);
    errors->lost += (vf64)((vi64)v_splat_f64(0x1p-1022) & may_underflow);
}

V_INLINE vf64 load_last(const double *from, int count)
{
#if defined(HLO_AVX512)
    return (vf64)v_load_first(from, count * (int)sizeof *from, V_BYTES);
#else
#define LAST_OR_ZERO(i, n) ((i) < count ? from[i] : 0)
    return (vf64){V_INDICES_f64(LAST_OR_ZERO)};
#endif
}

static void add_inner_f64(double sum[4], const double *a, const double *b, int count)
{
    vf64 plain = {sum[0]};
    vlong errors = {{sum[1]}, {sum[2]}, {sum[3]}};
    int k = 0;
    for (; k + WIDE_LANES <= count; k += WIDE_LANES)
        add_product(&plain, &errors, v_load_f64(a + k), v_load_f64(b + k));
    if (k < count)
        add_product(&plain, &errors, load_last(a + k, count - k), load_last(b + k, count - k));
    for (int used = least(count, WIDE_LANES); used > 1; used = (used + 1) / 2) {
        const vc128 neighbours = v_split_c128(plain, (vf64){0});
        plain = neighbours.re;
        errors = join_neighbours(errors, (vlong){.high = {0}});
        add_to_long(&errors, add_with_error(&plain, neighbours.im));
    }
    sum[0] = plain[0];
    sum[1] = errors.high[0];
    sum[2] = errors.low[0];
    sum[3] = errors.lost[0];
}

static bool round_inner_f64(const double sum[4], bool to_odd, double *out_result)
{
    vlong total = {{sum[1]}, {sum[2]}, {sum[3]}};
    add_to_long(&total, (vf64){sum[0]});
    vf64 ends[2];
    round_ends(total, to_odd, ends);
    *out_result = ends[0][0];
    return ends[0][0] == ends[1][0];
}

#endif
