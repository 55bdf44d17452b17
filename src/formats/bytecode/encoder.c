#include "formats/bytecode/encoder.h"

#include <limits.h>
#include <string.h>

#include "formats/bytecode/vhlo.h"

void hlo_bc_cannot_write(hlo_bc_encoder *e, hloref_error *error)
{
    hlo_arena_abandon(&e->arena, e->op         ? hlo_error_in_op(error, e->op)
                                 : e->function ? hlo_error_in_function(error, e->function)
                                               : error);
}

void hlo_bc_require_version(hlo_bc_encoder *e, int since, const char *kind, const char *name)
{
    if (e->target < since)
        hlo_bc_cannot_write(e, hlo_unsupported("StableHLO %s lacks %s %.200s, which came with %s",
                                               HLO_VHLO_TEXT(e->target), kind, name,
                                               HLO_VHLO_TEXT(since)));
}

hlo_bc_buffer hlo_bc_start(hlo_bc_encoder *e, uint64_t first)
{
    hlo_bc_buffer b = {.arena = &e->arena};
    hlo_bc_put(&b, first);
    return b;
}

void hlo_bc_put_bytes(hlo_bc_buffer *b, const void *bytes, size_t count)
{
    if (count > (size_t)(INT_MAX / 2 - b->size))
        hlo_arena_abandon(b->arena, hlo_limit("without its constants, a program may take 1 GB"));
    for (size_t i = 0; i < count; i++)
        HLO_APPEND(b->arena, b->bytes, b->size, ((const char *)bytes)[i]);
}

void hlo_bc_put(hlo_bc_buffer *b, uint64_t number)
{
    for (size_t size = 1; size <= sizeof number; size++) {
        if (number >> 7 * size == 0) {
            hlo_bc_put_bytes(b, &(uint64_t){(number << 1 | 1) << (size - 1)}, size);
            return;
        }
    }
    hlo_bc_put_bytes(b, "", 1);
    hlo_bc_put_bytes(b, &number, sizeof number);
}

void hlo_bc_put_flagged(hlo_bc_buffer *b, uint64_t number, bool flag)
{
    hlo_bc_put(b, number << 1 | flag);
}

void hlo_bc_put_signed(hlo_bc_buffer *b, int64_t number)
{
    hlo_bc_put_flagged(b, (uint64_t)(number < 0 ? -1 - number : number), number < 0);
}

void hlo_bc_put_double(hlo_bc_buffer *b, double number)
{
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    hlo_bc_put_signed(b, bits);
}

static void start_section(hlo_bc_buffer *b, int id, size_t size)
{
    hlo_bc_put_bytes(b, &(char){(char)id}, 1);
    hlo_bc_put(b, size);
}

void hlo_bc_put_section(hlo_bc_buffer *b, int id, const hlo_bc_buffer *content)
{
    start_section(b, id, (size_t)content->size);
    hlo_bc_put_bytes(b, content->bytes, (size_t)content->size);
}

static int add_item(hlo_bc_table *table, hlo_arena *arena, hlo_span key, hlo_bc_item item)
{
    const hlo_bc_item *known = hlo_names_get(&table->known[item.dialect], key);
    if (known)
        return known->index;
    item.index = table->count;
    hlo_bc_item *kept = hlo_arena_copy(arena, &item, sizeof item);
    HLO_APPEND(arena, table->items, table->count, kept);
    hlo_names_set(&table->known[item.dialect], arena, key, kept);
    return item.index;
}

int hlo_bc_add(hlo_bc_table *table, int dialect, const hlo_bc_buffer *b)
{
    const hlo_span bytes = {b->bytes, (size_t)b->size};
    return add_item(table, b->arena, bytes, (hlo_bc_item){bytes, .dialect = dialect});
}

int hlo_bc_add_text(hlo_bc_encoder *e, hlo_bc_table *table, int dialect, hlo_span text)
{
    return add_item(table, &e->arena, text, (hlo_bc_item){text, .dialect = dialect});
}

/* Long tails are equal if they lie in the same place. */
int hlo_bc_add_with_tail(hlo_bc_table *table, int dialect, hlo_bc_buffer *b, hlo_span tail)
{
    hlo_bc_put(b, tail.length);
    if (tail.length < HLO_LEAST_RUN) {
        hlo_bc_put_bytes(b, tail.text, tail.length);
        return hlo_bc_add(table, dialect, b);
    }
    const size_t size = (size_t)b->size;
    hlo_bc_put_bytes(b, &tail.text, sizeof tail.text);
    return add_item(table, b->arena, (hlo_span){b->bytes, (size_t)b->size},
                    (hlo_bc_item){{b->bytes, size}, tail, .dialect = dialect});
}

static void put_name(hlo_bc_encoder *e, hlo_bc_buffer *b, hlo_span name, int flagged_since,
                     bool flag)
{
    const int string = hlo_bc_add_text(e, &e->strings, 0, name);
    if (e->version >= flagged_since)
        hlo_bc_put_flagged(b, (uint64_t)string, flag);
    else
        hlo_bc_put(b, (uint64_t)string);
}

/* Items stand in groups of one dialect. This starts one before item `i`, if it must. */
static void put_group(hlo_bc_buffer *b, const hlo_bc_table *table, int i)
{
    const int dialect = table->items[i]->dialect;
    if (i && table->items[i - 1]->dialect == dialect)
        return;
    int count = 1;
    while (i + count < table->count && table->items[i + count]->dialect == dialect)
        count++;
    hlo_bc_put(b, (uint64_t)dialect);
    hlo_bc_put(b, (uint64_t)count);
}

static void put_dialects(hlo_bc_encoder *e, hlo_bc_buffer *file)
{
    hlo_bc_buffer b = hlo_bc_start(e, HLO_BC_WRITTEN_DIALECTS);
    put_name(e, &b, hlo_span_of("builtin"), HLO_BC_DIALECT_VERSIONS, false);
    put_name(e, &b, hlo_span_of("vhlo"), HLO_BC_DIALECT_VERSIONS, false);
    if (e->version >= HLO_BC_OPTIONAL_LOCATIONS)
        hlo_bc_put(&b, (uint64_t)e->op_names.count);
    for (int i = 0; i < e->op_names.count; i++) {
        put_group(&b, &e->op_names, i);
        put_name(e, &b, e->op_names.items[i]->bytes, HLO_BC_PROPERTIES, true);
    }
    hlo_bc_put_section(file, HLO_BC_DIALECT_SECTION, &b);
}

static void put_strings(hlo_bc_encoder *e, hlo_bc_buffer *file)
{
    hlo_bc_buffer b = hlo_bc_start(e, (uint64_t)e->strings.count);
    for (int i = e->strings.count - 1; i >= 0; i--)
        hlo_bc_put(&b, e->strings.items[i]->bytes.length + 1);
    for (int i = 0; i < e->strings.count; i++) {
        hlo_bc_put_bytes(&b, e->strings.items[i]->bytes.text, e->strings.items[i]->bytes.length);
        hlo_bc_put_bytes(&b, "", 1);
    }
    hlo_bc_put_section(file, HLO_BC_STRING_SECTION, &b);
}

static void put_properties(hlo_bc_encoder *e, hlo_bc_buffer *file)
{
    hlo_bc_buffer b = hlo_bc_start(e, (uint64_t)e->properties.count);
    for (int i = 0; i < e->properties.count; i++) {
        const hlo_span bytes = e->properties.items[i]->bytes;
        hlo_bc_put(&b, bytes.length);
        hlo_bc_put_bytes(&b, bytes.text, bytes.length);
    }
    hlo_bc_put_section(file, HLO_BC_PROPERTY_SECTION, &b);
}

/* Returns their sum. */
static size_t put_sizes(hlo_bc_buffer *b, const hlo_bc_table *table)
{
    size_t sum = 0;
    for (int i = 0; i < table->count; i++) {
        const size_t size = table->items[i]->bytes.length + table->items[i]->tail.length;
        put_group(b, table, i);
        hlo_bc_put_flagged(b, size, true);
        sum += size;
    }
    return sum;
}

static void write_items(const hlo_bc_table *table, FILE *stream)
{
    for (int i = 0; i < table->count; i++) {
        const hlo_bc_item *item = table->items[i];
        fwrite(item->bytes.text, 1, item->bytes.length, stream);
        if (item->tail.length)
            fwrite(item->tail.text, 1, item->tail.length, stream);
    }
}

void hlo_bc_write_file(hlo_bc_encoder *e, const hlo_bc_buffer *ops, FILE *stream)
{
    hlo_bc_buffer file = {.arena = &e->arena};
    hlo_bc_put_bytes(&file, HLO_BC_MAGIC, strlen(HLO_BC_MAGIC));
    hlo_bc_put(&file, (uint64_t)e->version);
    const char *producer =
        hlo_arena_format(&e->arena, HLO_BC_STABLEHLO "%s", HLO_VHLO_TEXT(e->target));
    hlo_bc_put_bytes(&file, producer, strlen(producer) + 1);
    put_dialects(e, &file);
    put_strings(e, &file);
    if (e->version >= HLO_BC_PROPERTIES)
        put_properties(e, &file);
    hlo_bc_put_section(&file, HLO_BC_IR_SECTION, ops);

    hlo_bc_buffer sizes = hlo_bc_start(e, (uint64_t)e->attrs.count);
    hlo_bc_put(&sizes, (uint64_t)e->types.count);
    size_t entry_bytes = put_sizes(&sizes, &e->attrs);
    entry_bytes += put_sizes(&sizes, &e->types);
    hlo_bc_put_section(&file, HLO_BC_ENTRY_SIZE_SECTION, &sizes);
    start_section(&file, HLO_BC_ENTRY_SECTION, entry_bytes);
    fwrite(file.bytes, 1, (size_t)file.size, stream);
    write_items(&e->attrs, stream);
    write_items(&e->types, stream);
}
