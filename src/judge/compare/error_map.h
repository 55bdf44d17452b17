/* Two pictures of a large result, whose sizes do not grow with it: where its errors are, and how
 * large they are for each size of the golden value. */
#ifndef HLO_JUDGE_COMPARE_ERROR_MAP_H
#define HLO_JUDGE_COMPARE_ERROR_MAP_H

#include "judge/compare/element_error.h"

enum { HLO_MAP_ROWS = 48, HLO_MAP_COLUMNS = 128 };
enum { HLO_DENSITY_COLUMNS = 96, HLO_DENSITY_LEVELS = 80 };

typedef struct {
    double worst; /* error over bound */
    int64_t failures, unjudged;
} hlo_map_cell;

/* The result is a matrix whose columns are its last dimension longer than 1. */
typedef struct {
    int64_t height, width; /* in elements */
    int rows, columns;     /* in cells */
    hlo_map_cell cells[];
} hlo_error_map;

/* For a tensor that has elements. Gives NULL without memory; the caller frees it. */
hlo_error_map *hlo_map_create(const hlo_value *golden);
/* Of the element at that row-major index. */
hlo_map_cell *hlo_map_cell_at(hlo_error_map *map, int64_t index);

/* The bounds of some elements. All zeros holds none. */
typedef struct {
    double least, most;
} hlo_bound_range;

static inline void hlo_bound_range_add(hlo_bound_range *range, double bound)
{
    if (bound > 0 && (range->least == 0 || bound < range->least))
        range->least = bound;
    if (bound > range->most)
        range->most = bound;
}

typedef struct {
    hlo_bound_range bounds;
    /* Level i counts the errors from 2^(least_exponent + i) to twice that. The first and the last
     * also count those beyond them. */
    struct {
        int64_t count, failures;
    } levels[HLO_DENSITY_LEVELS];
} hlo_density_column;

/* The columns divide the range of the finite golden values evenly. */
typedef struct {
    double low, high;
    int least_exponent;
    hlo_density_column columns[HLO_DENSITY_COLUMNS];
} hlo_error_density;

/* For a tensor of real floats. Gives NULL without memory; the caller frees it. */
hlo_error_density *hlo_density_create(const hlo_value *golden);
/* The golden value must be finite. */
hlo_density_column *hlo_density_column_at(hlo_error_density *density, double golden);
void hlo_density_add(hlo_error_density *density, double golden, const hlo_element_error *error);

#endif
