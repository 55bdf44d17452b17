#include "formats/jax_export/flatbuffer.h"

#include <string.h>

void hlo_flat_fail(const hlo_flatbuffer *file, size_t offset, hloref_error *error)
{
    hlo_arena_abandon(&file->module->arena, hlo_error_at(error, &file->module->source, offset));
}

static void require_bytes(const hlo_flatbuffer *file, size_t offset, size_t bytes)
{
    const size_t size = file->bytes.length;
    if (offset > size || bytes > size - offset)
        hlo_flat_fail(file, offset < size ? offset : size,
                      hlo_invalid("the export is cut off or damaged: a part lies past its end"));
}

uint32_t hlo_flat_number(const hlo_flatbuffer *file, size_t offset, size_t bytes)
{
    require_bytes(file, offset, bytes);
    uint32_t number = 0;
    memcpy(&number, file->bytes.text + offset, bytes);
    return number;
}

size_t hlo_flat_follow(const hlo_flatbuffer *file, size_t offset)
{
    return offset + hlo_flat_number(file, offset, 4);
}

hlo_flat_vector hlo_flat_vector_at(const hlo_flatbuffer *file, size_t offset, size_t item_bytes)
{
    const hlo_flat_vector vector = {offset + 4, offset ? hlo_flat_number(file, offset, 4) : 0};
    require_bytes(file, vector.first, vector.count * item_bytes);
    return vector;
}

/* A table starts with the distance back to its layout: two sizes, then each field's offset. */
static size_t find_field(const hlo_flatbuffer *file, size_t table, int field)
{
    const size_t layout = table - (size_t)(int32_t)hlo_flat_number(file, table, 4);
    const size_t entry = 4 + 2 * (size_t)field;
    const size_t offset = entry + 2 <= hlo_flat_number(file, layout, 2)
                              ? hlo_flat_number(file, layout + entry, 2)
                              : 0;
    return offset ? table + offset : 0;
}

uint32_t hlo_flat_scalar(const hlo_flatbuffer *file, size_t table, int field, size_t bytes)
{
    const size_t offset = find_field(file, table, field);
    return offset ? hlo_flat_number(file, offset, bytes) : 0;
}

size_t hlo_flat_table(const hlo_flatbuffer *file, size_t table, int field)
{
    const size_t offset = find_field(file, table, field);
    return offset ? hlo_flat_follow(file, offset) : 0;
}

hlo_flat_vector hlo_flat_items(const hlo_flatbuffer *file, size_t table, int field,
                               size_t item_bytes)
{
    return hlo_flat_vector_at(file, hlo_flat_table(file, table, field), item_bytes);
}

size_t hlo_flat_item(const hlo_flatbuffer *file, hlo_flat_vector vector, size_t index)
{
    if (index >= vector.count)
        hlo_flat_fail(file, vector.first,
                      hlo_invalid("the export is damaged: a list has no item %zu", index));
    return hlo_flat_follow(file, vector.first + 4 * index);
}

hlo_span hlo_flat_text(const hlo_flatbuffer *file, size_t offset)
{
    const hlo_flat_vector vector = hlo_flat_vector_at(file, offset, 1);
    return (hlo_span){file->bytes.text + vector.first, vector.count};
}
