/* Recognises regions on scalars, and turns them into tile programs. */
#ifndef HLO_EXEC_REGION_PROGRAM_H
#define HLO_EXEC_REGION_PROGRAM_H

#include "exec/execute.h"
#include "ir/roles.h"

/* Whether a region only returns its arguments from `first` on, as an overwriting scatter's does. */
bool hlo_region_returns_arguments(const hlo_region *region, int first);
/* Whether the region is made only of what a tile program can do, so that it has no effects. */
bool hlo_region_is_elementwise(const hlo_region *region);

/* An input of the program: an argument of the region, or else one scalar for all elements. */
typedef struct {
    int argument;
    const void *scalar;
} hlo_region_input;

typedef struct {
    hlo_region_input inputs[HLO_MAX_TILE_PLACES];
    hlo_tiler tiler;
} hlo_region_tiler;

/* The program whose outputs are `values` of the region, or NULL if there can be none. It lives in
 * `out_built`, and reads the values that the region captures from the step's frame. */
const hlo_tile_program *hlo_tile_region(hlo_region_tiler *out_built, const hlo_step *step,
                                        const hlo_region *region, hlo_ssas values);

/* Of two parts of a comparator, whose arguments are pairs: 0 if `a` does to the first of each pair
 * just what `b` does to the second, 1 if it is the other way round, and else -1. */
int hlo_mirrored_side(const hlo_region_tiler *a, const hlo_region_tiler *b);

#endif
