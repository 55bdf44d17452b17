/* Defines the function PACK, which reads SOURCE elements and writes v<PACKED> vectors. It only
 * moves or widens, so integers pass as the floats of their size. If it WIDENS, it also sums the
 * squares. STORAGE is defined unless the elements have 8 bytes. */

#define VECTOR PASTE(v, PACKED)
#define LANES (int)(V_BYTES / sizeof((VECTOR){0}[0]))
#define STRIP(function) HLO_JOIN(function, NAME)

typedef SOURCE __attribute__((may_alias, aligned(1))) STRIP(source);

V_INLINE VECTOR STRIP(load)(const void *from)
{
#if !defined(STORAGE)
    return v_load_f64(from);
#elif WIDENS
    return load_doubles(from, STORAGE);
#else
    return load_floats(from, STORAGE);
#endif
}

V_INLINE void STRIP(load_transposed)(VECTOR square[], const void *from, const int64_t *lines)
{
#if !defined(STORAGE)
    v_load_transposed_f64(square, from, lines);
#elif WIDENS
    load_transposed_doubles(square, from, lines, STORAGE);
#else
    load_transposed_floats(square, from, lines, STORAGE);
#endif
}

V_INLINE void STRIP(put)(char *to, VECTOR x, VECTOR *squares)
{
    HLO_JOIN(v_store, PACKED)(to, x);
    if (WIDENS)
        *squares = QUICK_MULTIPLY_ADD(PACKED, x, x, *squares);
}

V_INLINE void STRIP(note_squares)(const hlo_panel *panel, int line, VECTOR squares)
{
    if (WIDENS && panel->squares) {
        double *to = panel->squares + line;
        HLO_JOIN(v_store, PACKED)(to, HLO_JOIN(v_load, PACKED)(to) + squares);
    }
}

V_INLINE VECTOR STRIP(gather)(const STRIP(source) * from, const int64_t *lines)
{
#define LANE(i, n) from[lines[i]]
    typedef SOURCE __attribute__((vector_size(LANES * sizeof(SOURCE)))) stored;
    const stored gathered = {HLO_JOIN(V_INDICES, PACKED)(LANE)};
    return STRIP(load)(&gathered);
#undef LANE
}

/* A strip of lines that lie apart. It is transposed wherever the depth is contiguous. */
V_INLINE void STRIP(pack_apart)(const hlo_panel *panel, int line, char *to,
                                const STRIP(source) * source, const int64_t *lines,
                                const int64_t *depth, const bool *starts_run)
{
    const int64_t step = (int64_t)panel->depth_step * (V_BYTES / LANES);
    int64_t own_lines[LANES];
    memcpy(own_lines, lines, sizeof own_lines);
    VECTOR squares[2] = {{0}};
    for (int k = 0, count = panel->depth; k < count;) {
        if (!starts_run[k]) {
            STRIP(put)(to + k * step, STRIP(gather)(source + depth[k], own_lines), &squares[0]);
            k++;
            continue;
        }
        VECTOR square[LANES];
        STRIP(load_transposed)(square, source + depth[k], own_lines);
        UNROLLED
        for (int i = 0; i < LANES; i++)
            STRIP(put)(to + (k + i) * step, square[i], &squares[i % 2]);
        k += LANES;
    }
    STRIP(note_squares)(panel, line, squares[0] + squares[1]);
}

/* Strips of neighbouring lines. Several at once use more of each cache line that they fetch. */
V_INLINE void STRIP(pack_runs)(const hlo_panel *panel, int line, char *to,
                               const STRIP(source) * source, const int64_t *lines,
                               const int64_t *depth, int strips)
{
    const int64_t step = (int64_t)panel->depth_step * (V_BYTES / LANES);
    const int64_t strip_step = (int64_t)panel->strip_step * (V_BYTES / LANES);
    const STRIP(source) * firsts[HLO_TILE_STRIPS];
    VECTOR squares[HLO_TILE_STRIPS][2] = {{{0}}};
    UNROLLED
    for (int j = 0; j < strips; j++)
        firsts[j] = source + lines[j * LANES];
    for (int k = 0, count = panel->depth; k < count; k += 2) {
        UNROLLED
        for (int i = 0; i < 2; i++) {
            if (k + i == count)
                break;
            const int64_t offset = depth[k + i];
            UNROLLED
            for (int j = 0; j < strips; j++) {
                const VECTOR x = STRIP(load)(firsts[j] + offset);
                STRIP(put)(to + j * strip_step + (k + i) * step, x, &squares[j][i]);
            }
        }
    }
    UNROLLED
    for (int j = 0; j < strips; j++)
        STRIP(note_squares)(panel, line + j * LANES, squares[j][0] + squares[j][1]);
}

#if defined(HLO_AVX512)
/* The last few lines, if they are neighbours. */
V_INLINE void STRIP(pack_short_run)(const hlo_panel *panel, int line, char *to,
                                    const STRIP(source) * first, const int64_t *depth)
{
    const int64_t step = (int64_t)panel->depth_step * (V_BYTES / LANES);
    VECTOR squares = {0};
    for (int k = 0, count = panel->depth, left = panel->line_count - line; k < count; k++) {
        const vu8 stored =
            v_load_first(first + depth[k], left * (int)sizeof(SOURCE), LANES * (int)sizeof(SOURCE));
        STRIP(put)(to + k * step, STRIP(load)(&stored), &squares);
    }
    STRIP(note_squares)(panel, line, squares);
}
#endif

static void PACK(const hlo_panel *panel, const void *data, const int64_t *lines,
                 const int64_t *depth)
{
    const STRIP(source) *source = data;
    bool starts_run[HLO_PANEL_DEPTH], knows_runs = false;
    char *to = panel->data;
    for (int line = 0; line < panel->line_count;) {
        const int left = panel->line_count - line;
        int strips = 0;
        while (strips < HLO_TILE_STRIPS && strips * LANES < left &&
               is_run(lines + line + strips * LANES, LANES))
            strips++;
        if (strips == 3) {
            STRIP(pack_runs)(panel, line, to, source, lines + line, depth, 3);
        } else if (strips == 2) {
            STRIP(pack_runs)(panel, line, to, source, lines + line, depth, 2);
        } else if (strips == 1) {
            STRIP(pack_runs)(panel, line, to, source, lines + line, depth, 1);
#if defined(HLO_AVX512)
        } else if (left < LANES && run_length(lines + line, left) == left) {
            STRIP(pack_short_run)(panel, line, to, source + lines[line], depth);
#endif
        } else {
            if (!knows_runs)
                find_runs(starts_run, depth, panel->depth, LANES);
            knows_runs = true;
            STRIP(pack_apart)(panel, line, to, source, lines + line, depth, starts_run);
        }
        strips += !strips;
        line += strips * LANES;
        to += (int64_t)strips * panel->strip_step * (V_BYTES / LANES);
    }
}

#undef VECTOR
#undef LANES
#undef STRIP
#undef PACK
#undef NAME
#undef SOURCE
#undef PACKED
#undef WIDENS
#undef STORAGE
