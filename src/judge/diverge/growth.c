#include "judge/diverge/growth.h"

#include <stdlib.h>

#include "judge/compare/findings.h"
#include "runtime/label.h"

enum { MOST_POINTS = 2048 };

static hlo_growth_point merged(hlo_growth_point first, hlo_growth_point second)
{
    if (second.own > first.own) {
        first.op = second.op;
        first.own = second.own;
    }
    first.carried = second.carried > first.carried ? second.carried : first.carried;
    first.count += second.count;
    return first;
}

hloref_error *hlo_growth_add(hlo_growth *growth, hlo_growth_point point)
{
    if (!growth->points && !(growth->points = calloc(MOST_POINTS, sizeof point)))
        return hlo_out_of_memory();
    hlo_growth_point *points = growth->points;
    point.count = 1;
    if (growth->count && !(points[growth->count - 1].count >> growth->halvings)) {
        points[growth->count - 1] = merged(points[growth->count - 1], point);
        return NULL;
    }
    if (growth->count == MOST_POINTS) {
        growth->count /= 2;
        growth->halvings++;
        for (size_t i = 0; i < growth->count; i++)
            points[i] = merged(points[2 * i], points[2 * i + 1]);
    }
    points[growth->count++] = point;
    return NULL;
}

hlo_growth_point *hlo_growth_at(const hlo_growth *growth, uint64_t step)
{
    hlo_growth_point *point = &growth->points[growth->count - 1];
    while (point->step > step)
        point--;
    return point;
}

static json_t *point_as_json(const hlo_growth_point *point)
{
    hlo_label location = {0};
    hlo_label_location(&location, point->op->place.location);
    return json_pack("{so si so sI sf sf so sb}",                                          //
                     "op", hlo_json_text(point->op->name),                                 //
                     "line", point->op->place.line,                                        //
                     "location", hlo_json_text(location.text),                             //
                     "count", (json_int_t)point->count,                                    //
                     "own", point->own, "carried", point->carried,                         //
                     "effect", point->has_effect ? json_real(point->effect) : json_null(), //
                     "blamed", point->is_blamed);
}

json_t *hlo_growth_as_json(const hlo_growth *growth)
{
    json_t *points = json_array();
    for (size_t i = 0; i < growth->count; i++)
        points = hlo_json_append(points, point_as_json(&growth->points[i]));
    return points;
}
