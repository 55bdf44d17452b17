/* HLO_MATMUL_SHORT: products of bf16 or f16, which are exact in f32, summed there in short chains
 * and rounded to bf16.
 *
 * An addition errs by at most 2^-24 of its result. So a sum errs by at most 2^-24 times the sum of
 * w |a| |b| over its terms, to first order, where w counts the additions that a term meets. By
 * Cauchy and Schwarz that is at most the product of the roots of the sums of w a^2 and of w b^2.
 * These weighted norms take the place of the plain ones. w is 13 on average. */
#ifndef HLO_KERNELS_MATMUL_SHORT_SUMS_H
#define HLO_KERNELS_MATMUL_SHORT_SUMS_H

#include "kernels/matmul/rounding.h"

/* A panel's terms are summed in chains of this length, then the chains, and then the panels in f64.
 */
enum { CHAIN = 16, SHORT_LANES = V_LANES(float), SHORT_ROWS = 4 };

V_INLINE void add_as_doubles(double *to, const float *from, bool adds)
{
    UNROLLED
    for (int i = 0; i < SHORT_LANES; i += WIDE_LANES) {
        const vf64 x = v_load_f32_as_f64(from + i);
        v_store_f64(to + i, adds ? v_load_f64(to + i) + x : x);
    }
}

/* A line that is not all zeros gets 2^-100 more. That covers the squares that underflow, and adds
 * 2^-124 to each bound, which covers the products that do, at 2^-150 each. */
static void weigh(const hlo_panel *panel)
{
    for (int line = 0; panel->squares && line < panel->line_count; line += SHORT_LANES) {
        const float *from = (const float *)panel->data + line / SHORT_LANES * panel->strip_step;
        vf32 total = {0};
        vi32 bits = {0};
        for (int first = 0; first < panel->depth; first += CHAIN) {
            /* A running sum, summed at each step, counts each square once for each step left. */
            vf32 squares = {0}, weighted = {0};
            for (int k = first; k < least(first + CHAIN, panel->depth); k++) {
                const vf32 x = v_load_f32(from + k * panel->depth_step);
                bits |= (vi32)x;
                squares = QUICK_MULTIPLY_ADD(f32, x, x, squares);
                weighted += squares;
            }
            const int chains_left = (panel->depth - first + CHAIN - 1) / CHAIN;
            total += weighted + squares * (float)chains_left;
        }
        total += (vf32)((vi32)v_splat_f32(0x1p-100F) & ((bits & INT32_MAX) != 0));
        add_as_doubles(panel->squares + line, (const float *)&total, true);
    }
}

typedef vf32 short_tile[SHORT_ROWS][HLO_TILE_STRIPS];

V_INLINE void add_chain(short_tile *chains, const float *a, const float *b, int64_t strip_step,
                        int length, int strips)
{
    const int rows = SHORT_ROWS;
    short_tile tile;
    FOR_TILE(i, j)
    tile[i][j] = v_splat_f32(a[i]) * v_load_f32(b + j * strip_step);
#pragma GCC unroll 5
    for (int k = SHORT_LANES; k < length * SHORT_LANES; k += SHORT_LANES) {
        FOR_TILE(i, j)
        tile[i][j] = QUICK_MULTIPLY_ADD(f32, v_splat_f32(a[k + i]),
                                        v_load_f32(b + k + j * strip_step), tile[i][j]);
    }
    /* The registers are the tile's, so the chains' sums stay in memory. */
    __asm__("" : "+m"(*chains));
    FOR_TILE(i, j)
    (*chains)[i][j] += tile[i][j];
    __asm__("" : "+m"(*chains));
}

V_INLINE void multiply_short_tile(double *sums, int64_t row_step, const float *a,
                                  const hlo_panel *columns, bool adds, int strips)
{
    const int rows = SHORT_ROWS;
    short_tile chains;
    FOR_TILE(i, j)
    chains[i][j] = (vf32){0};
    const float *b = columns->data;
    fetch_sums(sums, row_step * (int64_t)sizeof *sums, rows, 2 * strips * V_BYTES);
    int left = columns->depth;
    for (; left >= CHAIN; left -= CHAIN, a += CHAIN * SHORT_LANES, b += CHAIN * SHORT_LANES)
        add_chain(&chains, a, b, columns->strip_step, CHAIN, strips);
    if (left)
        add_chain(&chains, a, b, columns->strip_step, left, strips);
    FOR_TILE(i, j)
    add_as_doubles(sums + i * row_step + j * SHORT_LANES, (const float *)&chains[i][j], adds);
}

static void multiply_short(hlo_sums sums, const hlo_panel *rows, const hlo_panel *columns,
                           bool adds)
{
    hlo_panel part = *columns;
    fetcher ahead = start_fetching(columns, rows->line_count / SHORT_ROWS);
    for (int column = 0; column < columns->line_count; column += HLO_TILE_STRIPS * SHORT_LANES) {
        const int left = columns->line_count - column;
        part.data = (float *)columns->data + column / SHORT_LANES * columns->strip_step;
        for (int i = 0; i < rows->line_count; i += SHORT_ROWS) {
            double *to = (double *)sums.data + i * sums.row_step + column;
            const float *a =
                (const float *)rows->data + i / SHORT_LANES * rows->strip_step + i % SHORT_LANES;
            fetch_share(&ahead);
            if (left > 2 * SHORT_LANES)
                multiply_short_tile(to, sums.row_step, a, &part, adds, 3);
            else if (left > SHORT_LANES)
                multiply_short_tile(to, sums.row_step, a, &part, adds, 2);
            else
                multiply_short_tile(to, sums.row_step, a, &part, adds, 1);
        }
    }
}

typedef uint32_t half_bits __attribute__((vector_size(V_BYTES / 2)));

/* Rounding the ends to f32 cannot take them past a tie of bf16. So the result is proven if both
 * round to the same bf16, whichever way ties go. What is not finite stays in doubt. */
V_INLINE int round_short_strip(const hlo_target *to, hlo_sums sums, const hlo_rounding *known,
                               int column, bool is_whole_run, uint64_t *out_doubts)
{
    const column_strip columns = strip_at(to, sums, known, column, is_whole_run);
    const vf64 errors = columns.norms * known->error_ratio;
    uint64_t doubted_strips = 0;
    int count = 0;
    for (int i = 0; i < to->rows.count; i++) {
        const vf64 sum = v_load_f64(columns.sums + i * sums.row_step);
        const vf64 bound = errors * known->rows.norms[i];
        const half_bits outer = (half_bits)narrow(v_abs_f64(sum) + bound, false);
        const half_bits inner = (half_bits)narrow(v_abs_f64(sum) - bound, false);
        const half_bits rounded = (outer + 0x8000) & 0xFFFF0000;
        const vi32_for_i64 doubts = (rounded != ((inner + 0x7FFF) & 0xFFFF0000)) |
                                    (((vi32_for_i64)outer & INT32_MAX) >= 0x7F800000);
        const int added = store_or_doubt(
            to, &columns, i, (vi32_for_i64)rounded | (narrow(sum, false) & INT32_MIN), doubts);
        doubted_strips |= (uint64_t)(added > 0) << (unsigned)i / WIDE_LANES;
        count += added;
    }
    *out_doubts = doubted_strips;
    return count;
}

static int round_short(const hlo_target *target, hlo_sums sums, const hlo_rounding *rounding,
                       uint64_t *out_doubts)
{
    /* No store can alias these copies. */
    const hlo_target to = *target;
    const hlo_rounding known = *rounding;
    int count = 0;
    for (int column = 0; column < to.columns.count; column += WIDE_LANES, out_doubts++)
        count += is_run(to.columns.items + column, WIDE_LANES)
                     ? round_short_strip(&to, sums, &known, column, true, out_doubts)
                     : round_short_strip(&to, sums, &known, column, false, out_doubts);
    return count;
}

#endif
