/* Defines the function NAME on v<PACKED> vectors of SCALAR, which MULTIPLY_ADD(a, b, sum) sums.
 * If IS_ORDERED, it goes on from the sums that it is given. If not, it adds to them at the end,
 * which keeps the chain of roundings short. */

#define VECTOR PASTE(v, PACKED)
#define LANES V_LANES(SCALAR)

/* The counts are constants, so that the sums stay in registers. */
V_INLINE void HLO_JOIN(tile, NAME)(SCALAR *sums, int64_t row_step, const SCALAR *a,
                                   const hlo_panel *columns, bool adds, int rows, int strips)
{
    VECTOR tile[TILE_ROWS][HLO_TILE_STRIPS];
    FOR_TILE(i, j)
    tile[i][j] = IS_ORDERED && adds ? HLO_JOIN(v_load, PACKED)(sums + i * row_step + j * LANES)
                                    : (VECTOR){0};
    const SCALAR *b = columns->data;
    const int64_t strip_step = columns->strip_step;
#if defined(HLO_AVX2)
    /* Such CPUs have no room for a block's sums in the second-level cache, and foresee the end of
     * only a short loop. */
    if (!IS_ORDERED && adds)
        fetch_sums(sums, row_step * (int64_t)sizeof *sums, rows, strips * V_BYTES);
#pragma GCC unroll 4
#endif
    for (int k = columns->depth; k > 0; k--, a += LANES, b += LANES) {
        FOR_TILE(i, j)
        tile[i][j] = MULTIPLY_ADD(HLO_JOIN(v_splat, PACKED)(a[i]),
                                  HLO_JOIN(v_load, PACKED)(b + j * strip_step), tile[i][j]);
    }
    if (!IS_ORDERED && adds) {
        FOR_TILE(i, j)
        tile[i][j] += HLO_JOIN(v_load, PACKED)(sums + i * row_step + j * LANES);
    }
    FOR_TILE(i, j)
    HLO_JOIN(v_store, PACKED)(sums + i * row_step + j * LANES, tile[i][j]);
}

V_INLINE void HLO_JOIN(tiles, NAME)(hlo_sums sums, const hlo_panel *rows, const hlo_panel *columns,
                                    bool adds, int strips)
{
    enum { MOST_ROWS = TILE_ROWS < LANES ? TILE_ROWS : LANES };
    fetcher ahead = start_fetching(columns, rows->line_count / MOST_ROWS);
    for (int i = 0; i < rows->line_count;) {
        fetch_share(&ahead);
        SCALAR *to = (SCALAR *)sums.data + (int64_t)i * sums.row_step;
        const SCALAR *a =
            (SCALAR *)rows->data + (int64_t)(i / LANES) * rows->strip_step + i % LANES;
        const int left = rows->line_count - i;
        if (left > MOST_ROWS / 2) {
            HLO_JOIN(tile, NAME)(to, sums.row_step, a, columns, adds, MOST_ROWS, strips);
            i += MOST_ROWS;
        } else if (left > 1) {
            HLO_JOIN(tile, NAME)(to, sums.row_step, a, columns, adds, 2, strips);
            i += 2;
        } else {
            HLO_JOIN(tile, NAME)(to, sums.row_step, a, columns, adds, 1, strips);
            i++;
        }
    }
}

static void NAME(hlo_sums sums, const hlo_panel *rows, const hlo_panel *columns, bool adds)
{
    hlo_panel part = *columns;
    /* One strip alone would wait on its own sums, so four go as two and two. */
    for (int left = (columns->line_count + LANES - 1) / LANES; left > 0;) {
        const int strips = left == 4 ? 2 : least(left, HLO_TILE_STRIPS);
        if (strips == 3)
            HLO_JOIN(tiles, NAME)(sums, rows, &part, adds, 3);
        else if (strips == 2)
            HLO_JOIN(tiles, NAME)(sums, rows, &part, adds, 2);
        else
            HLO_JOIN(tiles, NAME)(sums, rows, &part, adds, 1);
        left -= strips;
        part.ahead.starts.count = 0;
        part.data = (SCALAR *)part.data + (int64_t)strips * part.strip_step;
        sums.data = (SCALAR *)sums.data + strips * LANES;
    }
}

#undef VECTOR
#undef LANES
#undef NAME
#undef SCALAR
#undef PACKED
#undef MULTIPLY_ADD
#undef IS_ORDERED
