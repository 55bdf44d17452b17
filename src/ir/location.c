#include "ir/location.h"

/* Shared parts may form a cycle, or double at each level. */
enum { MOST_VISITS = 256 };

static const hlo_location *search(const hlo_location *location, hlo_location_kind kind, int *visits)
{
    if (!location || location->kind == kind || location->kind == HLO_FILE_LOCATION)
        return location;
    for (int i = 0; i < location->part_count && ++*visits < MOST_VISITS; i++) {
        const hlo_location *part = location->parts[i];
        const hlo_location *found = part == location ? NULL : search(part, kind, visits);
        if (found)
            return found;
    }
    return NULL;
}

const hlo_location *hlo_location_find(const hlo_location *location, hlo_location_kind kind)
{
    const hlo_location *found = search(location, kind, &(int){0});
    return found && found->kind == kind ? found : NULL;
}

const char *hlo_location_name(const hlo_location *location)
{
    const hlo_location *named = hlo_location_find(location, HLO_NAME_LOCATION);
    return named && *named->text ? named->text : NULL;
}
