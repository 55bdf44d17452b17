#include "formats/mlir_text/location_parser.h"

#include <limits.h>
#include <string.h>

struct hlo_location_alias {
    hlo_location location;
    hlo_span name; /* where it first stands */
    bool is_defined;
    struct hlo_location_alias *previous;
};

static struct hlo_location_alias *alias_named(hlo_parser *p, hlo_span name)
{
    struct hlo_location_alias *alias = hlo_names_get(&p->locations, name);
    if (!alias) {
        alias = HLO_NEW(p->arena, struct hlo_location_alias, 1);
        alias->name = name;
        alias->previous = p->last_location;
        p->last_location = alias;
        hlo_names_set(&p->locations, p->arena, name, alias);
    }
    return alias;
}

static int parse_coordinate(hlo_parser *p)
{
    const uint64_t number = hlo_parse_unsigned(p);
    return number < INT_MAX ? (int)number : INT_MAX;
}

/* What follows "file": is 1, 1:2, 1:2 to :9 or 1:2 to 3:4. Only the start is kept. */
static void parse_position(hlo_parser *p, hlo_location *location)
{
    location->kind = HLO_FILE_LOCATION;
    location->line = parse_coordinate(p);
    location->column = hlo_accept(p, ":") ? parse_coordinate(p) : -1;
    if (!hlo_accept(p, "to"))
        return;
    if (*p->at != ':')
        parse_coordinate(p);
    hlo_expect(p, ":");
    parse_coordinate(p);
}

static void add_part(hlo_parser *p, hlo_location *location, const hlo_location *part)
{
    HLO_APPEND(p->arena, location->parts, location->part_count, part);
}

/* An alias, or else a location of some dialect, which counts as unknown. */
static const hlo_location *parse_reference(hlo_parser *p)
{
    const hlo_span name = hlo_parse_name(p, '#');
    if (*p->at == '<')
        hlo_skip_brackets(p);
    else if (!memchr(name.text, '.', name.length))
        return &alias_named(p, name)->location;
    return NULL;
}

static const hlo_location *parse_location(hlo_parser *p);

/* Returns whether a last part and a closing parenthesis are still to come. */
static bool parse_head(hlo_parser *p, hlo_location *location)
{
    if (*p->at == '"') {
        location->kind = HLO_NAME_LOCATION;
        location->text = hlo_parse_string(p).text;
        if (!hlo_accept(p, ":"))
            return hlo_accept(p, "(");
        parse_position(p, location);
    } else if (hlo_accept(p, "callsite")) {
        location->kind = HLO_CALL_LOCATION;
        hlo_expect(p, "(");
        add_part(p, location, parse_location(p));
        hlo_expect(p, "at");
        return true;
    } else if (hlo_accept(p, "fused")) {
        location->kind = HLO_FUSED_LOCATION;
        if (*p->at == '<')
            hlo_skip_brackets(p);
        hlo_expect(p, "[");
        while (hlo_more(p, location->part_count, "]"))
            add_part(p, location, parse_location(p));
    } else if (*p->at == '#') {
        location->kind = HLO_FUSED_LOCATION;
        add_part(p, location, parse_reference(p));
    } else if (!hlo_accept(p, "unknown")) {
        hlo_fail_expected(p, "a location");
    }
    return false;
}

/* A call stack nests once for each frame, so last parts are read in a loop. */
static void parse_into(hlo_parser *p, hlo_location *location)
{
    hlo_nest(p);
    size_t open_count = 0;
    for (; parse_head(p, location); open_count++) {
        hlo_location *part = *p->at == '#' ? NULL : HLO_NEW(p->arena, hlo_location, 1);
        add_part(p, location, part ? part : parse_reference(p));
        if (!part) {
            hlo_expect(p, ")");
            break;
        }
        location = part;
    }
    while (open_count--)
        hlo_expect(p, ")");
    hlo_unnest(p);
}

static const hlo_location *parse_location(hlo_parser *p)
{
    if (*p->at == '#')
        return parse_reference(p);
    hlo_location *location = HLO_NEW(p->arena, hlo_location, 1);
    parse_into(p, location);
    return location;
}

const hlo_location *hlo_parse_optional_location(hlo_parser *p)
{
    if (!hlo_accept(p, "loc"))
        return NULL;
    hlo_expect(p, "(");
    const hlo_location *location = parse_location(p);
    hlo_expect(p, ")");
    return location;
}

void hlo_parse_location_alias(hlo_parser *p, hlo_span name)
{
    struct hlo_location_alias *alias = alias_named(p, name);
    if (alias->is_defined)
        hlo_fail(p, name.text, "%.*s is already defined", HLO_SPAN(name));
    alias->is_defined = true;
    hlo_expect(p, "loc");
    hlo_expect(p, "(");
    parse_into(p, &alias->location);
    hlo_expect(p, ")");
}

void hlo_require_location_aliases(hlo_parser *p)
{
    const struct hlo_location_alias *missing = NULL;
    for (const struct hlo_location_alias *alias = p->last_location; alias; alias = alias->previous)
        if (!alias->is_defined)
            missing = alias;
    if (missing)
        hlo_fail(p, missing->name.text, "undefined location alias %.*s", HLO_SPAN(missing->name));
}
