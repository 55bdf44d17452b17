#include "formats/hlo_text/xla_metadata.h"

#include <limits.h>

const hlo_location *hlo_xla_named_location(hlo_arena *arena, const char *name,
                                           const hlo_location *inner)
{
    hlo_location *location = HLO_NEW(arena, hlo_location, 1);
    *location = (hlo_location){HLO_NAME_LOCATION, -1, -1, inner != NULL, .text = name};
    location->parts = HLO_NEW(arena, const hlo_location *, 1);
    location->parts[0] = inner;
    return location;
}

static int parse_position(hlo_parser *p)
{
    const int64_t position = hlo_xla_parse_decimal(p);
    return position >= 0 && position <= INT_MAX ? (int)position : -1;
}

/* The tables' entries have the same form, so this reads their keys too. */
const hlo_location *hlo_xla_parse_metadata(hlo_parser *p, const hlo_xla_frames *frames)
{
    hlo_location file = {HLO_FILE_LOCATION, .line = -1, .column = -1};
    const hlo_location *place = NULL;
    const char *name = "";
    hlo_expect(p, "{");
    while (!hlo_accept(p, "}")) {
        const hlo_span key = hlo_xla_parse_name(p);
        hlo_expect(p, "=");
        if (hlo_span_is(key, "op_name"))
            name = hlo_xla_parse_string(p).text;
        else if (hlo_span_is(key, "source_file"))
            file.text = hlo_xla_parse_string(p).text;
        else if (hlo_span_is(key, "file_name_id"))
            file.text = hlo_names_get(&frames->files, hlo_xla_skip_value(p));
        else if (hlo_span_is(key, "source_line") || hlo_span_is(key, "line"))
            file.line = parse_position(p);
        else if (hlo_span_is(key, "source_column") || hlo_span_is(key, "column"))
            file.column = parse_position(p);
        else if (hlo_span_is(key, "file_location_id"))
            place = hlo_names_get(&frames->places, hlo_xla_skip_value(p));
        else if (hlo_span_is(key, "stack_frame_id"))
            place = hlo_names_get(&frames->frames, hlo_xla_skip_value(p));
        else
            hlo_xla_skip_value(p);
        hlo_accept(p, ",");
    }
    if (file.text && *file.text)
        place = hlo_arena_copy(p->arena, &file, sizeof file);
    return *name ? hlo_xla_named_location(p->arena, name, place) : place;
}

static void parse_table(hlo_parser *p, const char *title, hlo_names *table,
                        const hlo_xla_frames *frames)
{
    if (!hlo_xla_accept_keyword(p, title))
        return;
    while (hlo_is_digit(*p->at)) {
        const hlo_span id = hlo_xla_parse_name(p);
        const bool holds_names = table != &frames->places && table != &frames->frames;
        const void *entry = holds_names ? (const void *)hlo_xla_parse_string(p).text
                                        : hlo_xla_parse_metadata(p, frames);
        if (entry)
            hlo_names_set(table, p->arena, id, entry);
    }
}

hlo_xla_frames hlo_xla_parse_frames(hlo_parser *p)
{
    hlo_xla_frames frames = {0};
    parse_table(p, "FileNames", &frames.files, &frames);
    parse_table(p, "FunctionNames", &(hlo_names){0}, &frames);
    parse_table(p, "FileLocations", &frames.places, &frames);
    parse_table(p, "StackFrames", &frames.frames, &frames);
    return frames;
}
