/* Products with a few rows, where packing a column would cost more than using it. The columns are
 * read once, as a few long streams, which memory serves fastest. The counts of rows and strips are
 * constants, so that the sums stay in registers. */
#ifndef HLO_KERNELS_MATMUL_STREAMING_H
#define HLO_KERNELS_MATMUL_STREAMING_H

#include "kernels/matmul/inner.h"

V_INLINE void add_to(double *to, vf64 x)
{
    v_store_f64(to, v_load_f64(to) + x);
}

/* Columns that lie side by side, over one group of the depth. The last strip may be short. */
V_INLINE void across_tile(const hlo_stream *job, int column, int first, int end, int rows,
                          int strips, bool is_short, hlo_storage storage)
{
    const int bytes = hlo_storage_bytes(storage);
    vf64 tile[HLO_STREAMED_ROWS][RUN_STRIPS] = {{{0}}};
    vf64 squares[RUN_STRIPS] = {{0}};
    const char *firsts[RUN_STRIPS];
    UNROLLED
    for (int j = 0; j < strips; j++)
        firsts[j] = job->source + job->columns.items[column + j * WIDE_LANES] * bytes;
    for (int k = first; k < end; k++) {
        const int64_t offset = job->depth_offsets[k] * bytes;
        UNROLLED
        for (int j = 0; j < strips; j++) {
            if (j * WIDE_LANES * bytes % CACHE_LINE == 0)
                prefetch((uintptr_t)(firsts[j] + offset), job->ahead_bytes);
            const vf64 b = is_short ? load_last_doubles(firsts[j] + offset,
                                                        job->columns.count - column, storage)
                                    : load_doubles(firsts[j] + offset, storage);
            squares[j] = QUICK_MULTIPLY_ADD(f64, b, b, squares[j]);
            UNROLLED
            for (int i = 0; i < rows; i++)
                tile[i][j] = QUICK_MULTIPLY_ADD(f64, v_splat_f64(job->rows[i * job->row_step + k]),
                                                b, tile[i][j]);
        }
    }
    UNROLLED
    for (int j = 0; j < strips; j++, column += WIDE_LANES) {
        add_to(job->squares + column, squares[j]);
        UNROLLED
        for (int i = 0; i < rows; i++)
            add_to((double *)job->sums.data + i * job->sums.row_step + column, tile[i][j]);
    }
}

V_INLINE void stream_across(const hlo_stream *job, int rows, hlo_storage storage)
{
    const bool has_room = rows <= 2 || REGISTERS >= 32;
    const int count = job->columns.count;
    for (int first = 0; first < job->depth; first += job->group) {
        const int end = least(first + job->group, job->depth);
        int column = 0;
        for (; has_room && column + RUN <= count; column += RUN)
            across_tile(job, column, first, end, rows, RUN_STRIPS, false, storage);
        for (; column + 2 * WIDE_LANES <= count; column += 2 * WIDE_LANES)
            across_tile(job, column, first, end, rows, 2, false, storage);
        for (; column + WIDE_LANES <= count; column += WIDE_LANES)
            across_tile(job, column, first, end, rows, 1, false, storage);
        if (column < count)
            across_tile(job, column, first, end, rows, 1, true, storage);
    }
}

/* Adds the sum of the lanes of each of `count` vectors to its own place. */
V_INLINE void add_totals(double *to, int step, vf64 vectors[], int count)
{
    if (count == WIDE_LANES) {
        v_transpose(vectors, sizeof(double));
        UNROLLED
        for (int j = 1; j < count; j++)
            vectors[0] += vectors[j];
    }
    UNROLLED
    for (int j = 0; j < count; j++)
        to[j * step] += count == WIDE_LANES ? vectors[0][j] : total_of(vectors[j]);
}

/* Columns that are each contiguous. Those of one tile are far apart, and the next tile's, which
 * it fetches meanwhile, mostly follow them. */
V_INLINE void along_tile(const hlo_stream *job, int column, int step, int rows, int columns,
                         hlo_storage storage)
{
    const int bytes = hlo_storage_bytes(storage);
    vf64 tile[HLO_STREAMED_ROWS][WIDE_LANES] = {{{0}}}, squares[WIDE_LANES] = {{0}};
    const char *firsts[WIDE_LANES];
    UNROLLED
    for (int j = 0; j < columns; j++)
        firsts[j] = job->source + job->columns.items[column + j * step] * bytes;
#define STEP(j, k, b)                                       \
    squares[j] = QUICK_MULTIPLY_ADD(f64, b, b, squares[j]); \
    UNROLLED for (int i = 0; i < rows; i++) tile[i][j] =    \
        QUICK_MULTIPLY_ADD(f64, v_load_f64(job->rows + i * job->row_step + (k)), b, tile[i][j])
    int64_t k = 0;
    for (; k + RUN <= job->depth; k += RUN) {
        UNROLLED
        for (int64_t s = 0; s < RUN; s += WIDE_LANES) {
            UNROLLED
            for (int j = 0; j < columns; j++) {
                const char *from = firsts[j] + (k + s) * bytes;
                if (s * bytes % CACHE_LINE == 0)
                    prefetch((uintptr_t)from, job->ahead_bytes);
                const vf64 b = load_doubles(from, storage);
                STEP(j, k + s, b);
            }
        }
    }
    for (; k < job->depth; k += WIDE_LANES) {
        const int left = job->depth - (int)k;
        UNROLLED
        for (int j = 0; j < columns; j++) {
            const char *from = firsts[j] + k * bytes;
            const vf64 b = left >= WIDE_LANES ? load_doubles(from, storage)
                                              : load_last_doubles(from, left, storage);
            STEP(j, k, b);
        }
    }
#undef STEP
    add_totals(job->squares + column, step, squares, columns);
    UNROLLED
    for (int i = 0; i < rows; i++)
        add_totals((double *)job->sums.data + i * job->sums.row_step + column, step, tile[i],
                   columns);
}

V_INLINE void stream_rows(const hlo_stream *job, int rows, hlo_storage storage)
{
    if (job->depth_offsets) {
        stream_across(job, rows, storage);
        return;
    }
    const int columns = least(WIDE_LANES, REGISTERS / (rows > 2 ? 8 : 4));
    const int step = (job->columns.count + columns - 1) / columns;
    for (int column = 0; column < step; column++)
        along_tile(job, column, step, rows, columns, storage);
}

static void stream(const hlo_stream *given)
{
    /* No store can alias this copy. */
    const hlo_stream job = *given;
    if (job.row_count == 1)
        BY_STORAGE(job.storage, stream_rows, &job, 1);
    else if (job.row_count == 2)
        BY_STORAGE(job.storage, stream_rows, &job, 2);
    else
        BY_STORAGE(job.storage, stream_rows, &job, HLO_STREAMED_ROWS);
}

#endif
