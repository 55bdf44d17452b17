/* The results of a block that stay in doubt, one by one. Each needs its two lines contiguous, so
 * those are laid out once for all of them, in the room that the sums no longer need. */
#include <string.h>

#include "ops/linear/block.h"
#include "tensor/box_copy.h"

enum { COLUMNS_AT_ONCE = 64 };

static char *result_at(const hlo_product_block *block, int row, int column)
{
    return block->result +
           (block->rows.result_offsets[row] + block->columns.result_offsets[column]) *
               block->plan.contraction->bytes[HLO_RESULT];
}

/* Lists the rows of a column's doubts, from `first` up to `end`, and returns their number. */
static int list_doubts(const hlo_product_block *block, int column, int first, int end,
                       int out_rows[HLO_MOST_BLOCK_ROWS])
{
    const int lanes = hlo_wide_lanes(block->plan.contraction);
    const int upper_half = block->plan.contraction->bytes[HLO_RESULT] - (int)sizeof(uint32_t);
    int count = 0;
    for (uint64_t left = block->doubts[column / lanes]; left; left &= left - 1) {
        const int start = __builtin_ctzll(left) * lanes;
        for (int row = start < first ? first : start; row < start + lanes && row < end; row++) {
            uint32_t bits;
            memcpy(&bits, result_at(block, row, column) + upper_half, sizeof bits);
            out_rows[count] = row;
            count += bits == HLO_IN_DOUBT;
        }
    }
    return count;
}

static const char *line_at(const hlo_product_block *block, const hlo_block_lines *lines, int index)
{
    return lines->source + lines->offsets[index] * block->plan.contraction->bytes[lines->party];
}

static hlo_line_pair pair_at(const hlo_product_block *block, int row, int column)
{
    hlo_line_pair pair = {.first_party = block->columns.party};
    pair.starts[block->rows.party] = line_at(block, &block->rows, row);
    pair.starts[block->columns.party] = line_at(block, &block->columns, column);
    return pair;
}

bool hlo_norms_are_loose(const hlo_product_block *block)
{
    enum { SAMPLES = 3 };
    int votes = 0, rows[HLO_MOST_BLOCK_ROWS];
    for (int i = 0; i < SAMPLES; i++) {
        int column = block->columns.count * i / SAMPLES, count = 0;
        while (column < block->columns.count &&
               !(count = list_doubts(block, column, 0, block->rows.count, rows)))
            column++;
        if (!count)
            break;
        const int row = rows[count / 2];
        const hlo_line_pair pair = pair_at(block, row, column);
        const double norms = block->rows.norms[row] * block->columns.norms[column];
        votes += hlo_inner_magnitude(block->plan.contraction, &pair) < norms * 0x1p-12 ? 1 : -1;
    }
    return votes >= 0;
}

/* Some lines of each party, laid out. If there is no room, most_columns is 0. */
typedef struct {
    hlo_product_block *block;
    int depth;
    int64_t step; /* from line to line, in bytes */
    int most_columns, first_column, column_count, widened_column;
    char *columns;
    double *room_to_widen;
    const double *widened;
    int most_rows;
    char *rows;
    const void *row_starts[HLO_MOST_BLOCK_ROWS]; /* NULL until the row is needed */
} layout;

static void plan_layout(hlo_product_block *block, layout *out)
{
    const hlo_contraction *contraction = block->plan.contraction;
    const hlo_party party = block->columns.party;
    const int64_t depth = contraction->depth.count, room = (int64_t)block->sums_bytes;
    *out = (layout){.block = block, .widened_column = -1, .most_rows = block->rows.count};
    if (depth + HLO_MOST_LANES > room / (2 * (int64_t)sizeof(double)))
        return;
    /* An odd number of cache lines keeps the lines from competing for one set. */
    const int bytes = contraction->bytes[HLO_LHS] > contraction->bytes[HLO_RHS]
                          ? contraction->bytes[HLO_LHS]
                          : contraction->bytes[HLO_RHS];
    out->step = (hlo_divide_up(depth * bytes, 64) | 1) * 64;
    out->depth = (int)depth;
    out->room_to_widen = (double *)block->sums;
    out->columns = block->sums + room / 2;
    out->rows = (char *)block->extra_sums;
    const bool is_a_plane = contraction->depth.rank == 1 && contraction->lines[party].rank == 1 &&
                            !hlo_lines_are_contiguous(contraction, party);
    out->most_columns = is_a_plane && hlo_has_many_doubts(block)
                            ? (int)hlo_lesser(room / 2 / out->step, COLUMNS_AT_ONCE)
                            : 1;
    if (!hlo_lines_are_contiguous(contraction, block->rows.party))
        out->most_rows = (int)hlo_lesser(out->most_rows, room / out->step);
}

/* Copies only the columns that have a doubt, in one pass down the rows of the operand. */
static void lay_out_f64_columns(const layout *lines)
{
    enum { ROWS_AT_ONCE = 4, ROWS_AHEAD = 12, LINE_DOUBLES = 8 };
    const hlo_product_block *block = lines->block;
    const hlo_block_lines *columns = &block->columns;
    const int64_t stride = block->plan.contraction->depth.items[0].strides[columns->party];
    const int64_t *offsets = columns->offsets + lines->first_column;
    int doubted[COLUMNS_AT_ONCE], rows[HLO_MOST_BLOCK_ROWS], count = 0;
    for (int j = 0; j < lines->column_count; j++)
        if (list_doubts(block, lines->first_column + j, 0, block->rows.count, rows))
            doubted[count++] = j;
    for (int k = 0; k < lines->depth; k += ROWS_AT_ONCE) {
        const double *from = (const double *)columns->source + k * stride;
        const int size = (int)hlo_lesser(ROWS_AT_ONCE, lines->depth - k);
        for (int i = ROWS_AHEAD; i < ROWS_AHEAD + ROWS_AT_ONCE && k + i < lines->depth; i++)
            for (int j = 0; j < lines->column_count; j += LINE_DOUBLES)
                __builtin_prefetch(from + i * stride + offsets[j], 0, 2);
        for (int j = 0; j < count; j++) {
            double *to = (double *)(lines->columns + doubted[j] * lines->step) + k;
            const double *column = from + offsets[doubted[j]];
#pragma GCC unroll 4
            for (int i = 0; i < size; i++)
                to[i] = column[i * stride];
        }
    }
}

static void widen_column(layout *lines, int column)
{
    const hlo_product_block *block = lines->block;
    const hlo_contraction *contraction = block->plan.contraction;
    const hlo_party party = block->columns.party;
    const char *start = line_at(block, &block->columns, column);
    lines->widened_column = column;
    lines->widened = lines->room_to_widen;
    const bool is_f64 = hlo_sums_are_split(&block->plan);
    if (lines->most_columns == 1) {
        if (is_f64)
            lines->widened =
                hlo_gather_line(contraction, party, start, 0, lines->depth, lines->room_to_widen);
        else
            hlo_widen_line(contraction, party, start, 0, lines->depth, lines->room_to_widen, NULL);
        return;
    }
    if (column < lines->first_column || column >= lines->first_column + lines->column_count) {
        lines->first_column = column;
        lines->column_count = (int)hlo_lesser(lines->most_columns, block->columns.count - column);
        const int bytes = contraction->bytes[party];
        if (is_f64)
            lay_out_f64_columns(lines);
        else
            hlo_copy_box(NULL, (size_t)bytes, 2, (int64_t[]){lines->column_count, lines->depth},
                         lines->columns, (int64_t[]){lines->step / bytes, 1}, start,
                         (int64_t[]){contraction->lines[party].items[0].strides[party],
                                     contraction->depth.items[0].strides[party]});
    }
    const void *laid_out = lines->columns + (column - lines->first_column) * lines->step;
    if (is_f64)
        lines->widened = laid_out;
    else
        contraction->kernels->widen(lines->room_to_widen, laid_out, contraction->storage[party],
                                    lines->depth, NULL);
}

static void lay_out(layout *lines, int row, int first_row, int column, hlo_line_pair *pair)
{
    const hlo_product_block *block = lines->block;
    const hlo_party party = block->rows.party;
    if (column != lines->widened_column)
        widen_column(lines, column);
    if (!lines->row_starts[row]) {
        const bool is_in_place = hlo_lines_are_contiguous(block->plan.contraction, party);
        lines->row_starts[row] =
            hlo_gather_line(block->plan.contraction, party, pair->starts[party], 0, lines->depth,
                            is_in_place ? NULL : lines->rows + (row - first_row) * lines->step);
    }
    pair->widened = lines->widened;
    pair->gathered = lines->row_starts[row];
    if (hlo_sums_are_short(&block->plan))
        pair->norms = block->rows.norms[row] * block->columns.norms[column];
}

void hlo_settle_one_by_one(hlo_product_block *block)
{
    const hlo_contraction *contraction = block->plan.contraction;
    layout lines;
    plan_layout(block, &lines);
    int rows[HLO_MOST_BLOCK_ROWS], done = 0;
    for (int first = 0; first < block->rows.count; first += lines.most_rows) {
        const int end = (int)hlo_lesser(first + lines.most_rows, block->rows.count);
        for (int column = 0; column < block->columns.count && done < block->doubt_count; column++) {
            const int count = list_doubts(block, column, first, end, rows);
            for (int i = 0; i < count; i++) {
                if (hlo_should_stop(contraction->pool, ++done))
                    return;
                hlo_line_pair pair = pair_at(block, rows[i], column);
                if (lines.most_columns)
                    lay_out(&lines, rows[i], first, column, &pair);
                hlo_store_inner_product(contraction, &pair, block->plan.to_odd,
                                        result_at(block, rows[i], column));
            }
        }
    }
}
