/* Builds the findings that the page draws: plots, a map and a density. */
#include <stdlib.h>

#include "judge/compare/findings.h"

/* Up to so many elements, a plot can show about each. */
enum { MOST_PLOTTED_ELEMENTS = 256 };

/* A picture needs three digits, and has thousands of numbers. */
static json_t *rough_number(double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.3g", number < 1e308 ? number : 1e308);
    return number == 0 ? json_integer(0) : json_real(strtod(text, NULL));
}

static json_t *describe_point(const hlo_plot_point *point)
{
    return json_pack("[o, o, b]", json_sprintf("%.4g", point->x),
                     point->is_unmeasurable ? json_null() : hlo_json_ulps(point->ulps),
                     point->passes);
}

static json_t *describe_plot_bounds(const hlo_error_plot *plot)
{
    json_t *list = json_array();
    for (int c = 0; c < HLO_PLOT_COLUMNS; c++)
        if (plot->bounds[c].is_set)
            list = hlo_json_append(list,
                                   json_pack("[o, o, o]", json_sprintf("%.4g", plot->bounds[c].x),
                                             rough_number(plot->bounds[c].ulps.least),
                                             rough_number(plot->bounds[c].ulps.most)));
    return list;
}

static json_t *describe_plot(const hlo_compared *job, int index, const hlo_error_plot *plot)
{
    json_t *series = json_object();
    for (int k = 0; k < HLO_DIFFERENCE_KINDS; k++) {
        json_t *points = json_array();
        for (int column = 0; column < HLO_PLOT_COLUMNS; column++)
            if (plot->points[column][k].is_set)
                points = hlo_json_append(points, describe_point(&plot->points[column][k]));
        if (points && json_array_size(points) == 0)
            json_decref(points);
        else
            series = hlo_json_set(series, hlo_difference_names[k].key, points);
    }
    return json_pack("{s:o, s:b, s:o, s:o}", "argument",
                     job->input_count ? json_integer(job->inputs[index].argument) : json_null(),
                     "by_modulus", hlo_element_is(hlo_plot_axis(job, index)->element, HLO_COMPLEX),
                     "points", series, "bounds", describe_plot_bounds(plot));
}

static json_t *describe_map(const hlo_error_map *map)
{
    json_t *worst = json_array(), *failed = json_array(), *unjudged = json_array();
    for (int i = 0; i < map->rows * map->columns; i++) {
        worst = hlo_json_append(worst, rough_number(map->cells[i].worst));
        failed = hlo_json_append(failed, json_integer(map->cells[i].failures));
        unjudged = hlo_json_append(unjudged, json_integer(map->cells[i].unjudged));
    }
    return json_pack("{s:I, s:I, s:i, s:i, s:o, s:o, s:o}", "height", (json_int_t)map->height,
                     "width", (json_int_t)map->width, "rows", map->rows, "columns", map->columns,
                     "worst", worst, "failed", failed, "unjudged", unjudged);
}

static json_t *describe_density(const hlo_error_density *density)
{
    json_t *cells = json_array(), *bounds = json_array();
    for (int c = 0; c < HLO_DENSITY_COLUMNS; c++) {
        const hlo_density_column *column = &density->columns[c];
        if (column->bounds.most > 0)
            bounds = hlo_json_append(bounds,
                                     json_pack("[i, o, o]", c, rough_number(column->bounds.least),
                                               rough_number(column->bounds.most)));
        for (int i = 0; i < HLO_DENSITY_LEVELS; i++)
            if (column->levels[i].count)
                cells =
                    hlo_json_append(cells, json_pack("[i, i, I, I]", c, density->least_exponent + i,
                                                     (json_int_t)column->levels[i].count,
                                                     (json_int_t)column->levels[i].failures));
    }
    return json_pack("{s:f, s:f, s:i, s:o, s:o}", "low", density->low, "high", density->high,
                     "columns", HLO_DENSITY_COLUMNS, "cells", cells, "bounds", bounds);
}

bool hlo_pictures_create(const hlo_compared *job, hlo_pictures *out)
{
    const hlo_value *golden = job->golden;
    /* The plots say where the errors of an element-wise op on vectors are. */
    const bool has_map = golden->count > 1 && !(job->input_count && golden->rank == 1);
    const bool has_density = golden->count > MOST_PLOTTED_ELEMENTS && !job->input_count &&
                             hlo_element_is(golden->element, HLO_FLOAT);
    *out = (hlo_pictures){calloc((size_t)hlo_plot_count(job), sizeof *out->plots),
                          has_map ? hlo_map_create(golden) : NULL,
                          has_density ? hlo_density_create(golden) : NULL};
    return out->plots && (out->map || !has_map) && (out->density || !has_density);
}

void hlo_pictures_free(hlo_pictures *pictures)
{
    free(pictures->plots);
    free(pictures->map);
    free(pictures->density);
}

static void note_unjudged(void *map, int64_t index)
{
    hlo_map_cell_at(map, index)->unjudged++;
}

json_t *hlo_add_pictures(json_t *result, const hlo_compared *job, const hlo_pictures *pictures)
{
    const bool differs = hlo_count_in(result, "different") > 0;
    json_t *plots = json_array();
    for (int p = 0; differs && p < hlo_plot_count(job); p++)
        plots = hlo_json_append(plots, describe_plot(job, p, &pictures->plots[p]));
    result = hlo_json_set(result, "plots", plots);

    const bool has_unjudged = hlo_count_in(result, "unjudged") > 0;
    if (pictures->map && has_unjudged)
        hlo_visit_unjudged(job->golden, &job->bounds, note_unjudged, pictures->map);
    if (pictures->map && (differs || has_unjudged))
        result = hlo_json_set(result, "map", describe_map(pictures->map));
    return pictures->density && differs
               ? hlo_json_set(result, "density", describe_density(pictures->density))
               : result;
}
