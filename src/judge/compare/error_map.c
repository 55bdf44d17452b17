#include "judge/compare/error_map.h"

#include <stdlib.h>

#include "base/integers.h"
#include "judge/bounds/real_tiles.h"

/* The levels of a density reach so many doublings above the largest golden value. */
enum { LEVELS_ABOVE = 12 };

hlo_error_map *hlo_map_create(const hlo_value *golden)
{
    int64_t width = 1;
    for (int d = 0; d < golden->rank; d++)
        width = golden->dims[d] > 1 ? golden->dims[d] : width;
    const int64_t height = golden->count / width;
    const int rows = (int)hlo_lesser(height, HLO_MAP_ROWS);
    const int columns = (int)hlo_lesser(width, HLO_MAP_COLUMNS);
    hlo_error_map *map = calloc(1, sizeof *map + (size_t)(rows * columns) * sizeof *map->cells);
    if (map)
        *map = (hlo_error_map){height, width, rows, columns};
    return map;
}

hlo_map_cell *hlo_map_cell_at(hlo_error_map *map, int64_t index)
{
    const int64_t row = index / map->width * map->rows / map->height;
    return &map->cells[row * map->columns + index % map->width * map->columns / map->width];
}

hlo_error_density *hlo_density_create(const hlo_value *golden)
{
    hlo_error_density *density = calloc(1, sizeof *density);
    if (!density)
        return NULL;
    double low = INFINITY, high = -INFINITY;
    hlo_reader reader;
    hlo_reader_of(&reader, golden);
    for (int64_t first = 0; first < golden->count; first += HLO_COMPARED_TILE) {
        hlo_real_tile values;
        const int count = hlo_tile_length(first, golden->count);
        hlo_read_reals(&reader, golden->element, first, count, values);
        for (int i = 0; i < count; i++) {
            low = isfinite(values[i]) ? hlo_smaller(low, values[i]) : low;
            high = isfinite(values[i]) ? hlo_larger(high, values[i]) : high;
        }
    }
    density->low = low <= high ? low : 0;
    density->high = low <= high ? high : 0;
    const double largest = hlo_larger(-density->low, density->high);
    density->least_exponent =
        (largest > 0 ? ilogb(largest) : 0) + LEVELS_ABOVE - HLO_DENSITY_LEVELS;
    return density;
}

hlo_density_column *hlo_density_column_at(hlo_error_density *density, double golden)
{
    /* Halves cannot overflow. */
    const double span = density->high / 2 - density->low / 2;
    const double share = span > 0 ? (golden / 2 - density->low / 2) / span : 0.5;
    return &density
                ->columns[hlo_lesser((int)(share * HLO_DENSITY_COLUMNS), HLO_DENSITY_COLUMNS - 1)];
}

void hlo_density_add(hlo_error_density *density, double golden, const hlo_element_error *error)
{
    if (!(error->absolute > 0))
        return;
    hlo_density_column *column = hlo_density_column_at(density, golden);
    const int level = ilogb(error->absolute) - density->least_exponent;
    const int64_t kept = level < 0 ? 0 : hlo_lesser(level, HLO_DENSITY_LEVELS - 1);
    column->levels[kept].count++;
    column->levels[kept].failures += !error->passes;
}
