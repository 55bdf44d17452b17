#include "formats/bytecode/tables.h"

#include <inttypes.h>
#include <string.h>

#include "formats/bytecode/vhlo.h"

typedef struct {
    const char **names;
    int count;
} dialects;

static void read_header(hlo_bc_cursor *c)
{
    const size_t magic_length = strlen(HLO_BC_MAGIC), prefix_length = strlen(HLO_BC_STABLEHLO);
    if (memcmp(hlo_bc_take(c, magic_length).at, HLO_BC_MAGIC, magic_length) != 0)
        hlo_bc_fail(c, "expected MLIR bytecode");
    const uint64_t version = hlo_bc_number(c);
    const hlo_bc_cursor name = hlo_bc_take(c, strnlen(c->at, (size_t)(c->end - c->at)) + 1);
    int written_for;
    if (strncmp(name.at, HLO_BC_STABLEHLO, prefix_length) == 0 &&
        hlo_vhlo_parse_version(name.at + prefix_length, &written_for) &&
        written_for > HLO_VHLO_NEWEST)
        hlo_bc_refuse(&name,
                      "this artifact is for StableHLO %.40s, and hloref knows the versions up to "
                      "%s; write it for an older version",
                      name.at + prefix_length, HLO_VHLO_TEXT(HLO_VHLO_NEWEST));
    if (version > HLO_BC_NEWEST)
        hlo_bc_refuse(&name,
                      "this bytecode, from %.60s, has version %" PRIu64
                      ", and hloref knows the versions up to %d",
                      name.at, version, HLO_BC_NEWEST);
    c->reader->version = (int)version;
}

/* The sizes come last first. */
static void read_strings(hlo_bc_cursor c)
{
    hlo_bc_reader *r = c.reader;
    r->string_count = hlo_bc_count(&c);
    r->strings = HLO_NEW(r->arena, hlo_span, r->string_count);
    for (int i = r->string_count - 1; i >= 0; i--)
        r->strings[i].length = hlo_bc_number(&c);
    for (hlo_span *string = r->strings; string < r->strings + r->string_count; string++) {
        string->text = hlo_bc_take(&c, string->length).at;
        if (!string->length || string->text[--string->length])
            hlo_bc_fail(&c, "the bytecode is damaged: a string does not end with a NUL");
    }
    hlo_bc_expect_end(&c, "the strings");
}

/* From version `flagged_since` on, its number has a flag. */
static const char *read_name(hlo_bc_cursor *c, int flagged_since, bool *out_flag)
{
    enum { LONGEST_NAME = 255 };
    const hlo_bc_reader *r = c->reader;
    *out_flag = false;
    const uint64_t index =
        r->version >= flagged_since ? hlo_bc_flagged(c, out_flag) : hlo_bc_number(c);
    const hlo_span name = r->strings[hlo_bc_check_index(c, index, r->string_count, "string")];
    if (!name.length || name.length > LONGEST_NAME ||
        strspn(name.text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$-") <
            name.length)
        hlo_bc_fail(c, "'%.*s' cannot be the name of a dialect or an op", HLO_SPAN(name));
    return name.text;
}

static const char *read_dialect(hlo_bc_cursor *c, dialects all)
{
    return all.names[hlo_bc_check_index(c, hlo_bc_number(c), all.count, "dialect")];
}

static dialects read_dialects_and_op_names(hlo_bc_cursor c)
{
    hlo_bc_reader *r = c.reader;
    dialects all = {.count = hlo_bc_count(&c)};
    all.names = HLO_NEW(r->arena, const char *, all.count);
    for (int i = 0; i < all.count; i++) {
        bool has_version;
        all.names[i] = read_name(&c, HLO_BC_DIALECT_VERSIONS, &has_version);
        if (has_version)
            hlo_bc_section(&c, &(int){0});
    }
    if (r->version >= HLO_BC_OPTIONAL_LOCATIONS)
        hlo_bc_count(&c);
    while (c.at < c.end) {
        hlo_bc_op_name next = {.dialect = read_dialect(&c, all)};
        for (int left = hlo_bc_count(&c); left; left--) {
            next.name = read_name(&c, HLO_BC_PROPERTIES, &next.is_registered);
            HLO_APPEND(r->arena, r->op_names, r->op_name_count, next);
        }
    }
    return all;
}

static void list_entries(hlo_bc_cursor sizes, hlo_bc_cursor data, dialects all)
{
    hlo_bc_reader *r = sizes.reader;
    r->attr_count = hlo_bc_count(&sizes);
    r->type_count = hlo_bc_count(&sizes);
    const int count = hlo_bc_limit_count(&data, (uint64_t)r->attr_count + (uint64_t)r->type_count);
    r->attrs = HLO_NEW(r->arena, hlo_bc_entry, count);
    r->types = r->attrs + r->attr_count;
    for (int i = 0; i < count;) {
        const char *dialect = read_dialect(&sizes, all);
        for (int left = hlo_bc_count(&sizes); left; left--, i++) {
            hlo_bc_check_index(&sizes, (uint64_t)i, count, "attribute or type");
            bool is_encoded;
            const hlo_bc_cursor bytes = hlo_bc_take(&data, hlo_bc_flagged(&sizes, &is_encoded));
            r->attrs[i] =
                (hlo_bc_entry){.bytes = bytes, .dialect = dialect, .is_text = !is_encoded};
        }
    }
    hlo_bc_expect_end(&sizes, "the sizes of the attributes and types");
}

/* Attributes refer only to the resources of dialects. Tools keep others for themselves. */
static void list_resource_group(hlo_bc_cursor *sizes, hlo_bc_cursor *data, bool is_of_dialect)
{
    enum { BLOB };
    hlo_bc_reader *r = sizes->reader;
    for (int left = hlo_bc_count(sizes); left; left--) {
        hlo_bc_resource resource = {.key = hlo_bc_string(sizes).text};
        hlo_bc_cursor c = hlo_bc_take(data, hlo_bc_number(sizes));
        if (hlo_bc_byte(sizes) == BLOB && c.at < c.end) {
            const uint64_t alignment = hlo_bc_number(&c), size = hlo_bc_number(&c);
            hlo_bc_align(&c, alignment);
            resource.data = (hlo_span){hlo_bc_take(&c, size).at, size};
        }
        if (is_of_dialect)
            HLO_APPEND(r->arena, r->resources, r->resource_count, resource);
    }
}

static void list_resources(hlo_bc_cursor sizes, hlo_bc_cursor data, dialects all)
{
    for (int left = hlo_bc_count(&sizes); left; left--) {
        hlo_bc_string(&sizes);
        list_resource_group(&sizes, &data, false);
    }
    while (sizes.at < sizes.end) {
        read_dialect(&sizes, all);
        list_resource_group(&sizes, &data, true);
    }
}

static void list_properties(hlo_bc_cursor c)
{
    hlo_bc_reader *r = c.reader;
    r->property_count = hlo_bc_count(&c);
    r->properties = HLO_NEW(r->arena, hlo_bc_cursor, r->property_count);
    for (int i = 0; i < r->property_count; i++)
        r->properties[i] = hlo_bc_blob(&c);
}

hlo_bc_cursor hlo_bc_read_tables(hlo_bc_cursor file)
{
    read_header(&file);
    hlo_bc_cursor sections[HLO_BC_SECTION_COUNT] = {0};
    while (file.at < file.end) {
        int id;
        const hlo_bc_cursor section = hlo_bc_section(&file, &id);
        if (sections[id].reader)
            hlo_bc_fail(&section, "the bytecode is damaged: it has section %d twice", id);
        sections[id] = section;
    }
    const bool has_resources = sections[HLO_BC_RESOURCE_SIZE_SECTION].reader;
    const bool has_properties = file.reader->version >= HLO_BC_PROPERTIES;
    for (int id = 0; id < HLO_BC_SECTION_COUNT; id++)
        if (!sections[id].reader &&
            (id <= HLO_BC_IR_SECTION || (id == HLO_BC_RESOURCE_SECTION && has_resources) ||
             (id == HLO_BC_PROPERTY_SECTION && has_properties)))
            hlo_bc_fail(&file, "the bytecode is cut off or damaged: it lacks section %d", id);

    read_strings(sections[HLO_BC_STRING_SECTION]);
    const dialects all = read_dialects_and_op_names(sections[HLO_BC_DIALECT_SECTION]);
    list_entries(sections[HLO_BC_ENTRY_SIZE_SECTION], sections[HLO_BC_ENTRY_SECTION], all);
    if (has_resources)
        list_resources(sections[HLO_BC_RESOURCE_SIZE_SECTION], sections[HLO_BC_RESOURCE_SECTION],
                       all);
    if (has_properties)
        list_properties(sections[HLO_BC_PROPERTY_SECTION]);
    return sections[HLO_BC_IR_SECTION];
}
