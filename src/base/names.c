#include "base/names.h"

#include <string.h>

struct hlo_name_entry {
    hlo_span name;
    const void *value;
};

hlo_span hlo_span_of(const char *text)
{
    return (hlo_span){text, strlen(text)};
}

bool hlo_span_is(hlo_span span, const char *text)
{
    size_t i = 0;
    while (i < span.length && text[i] && text[i] == span.text[i])
        i++;
    return i == span.length && !text[i];
}

/* The entry that holds `name`, or the free one where it belongs. */
static struct hlo_name_entry *probe(const hlo_names *names, hlo_span name)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325); /* FNV-1a */
    for (size_t i = 0; i < name.length; i++)
        hash = (hash ^ (unsigned char)name.text[i]) * UINT64_C(0x100000001B3);
    for (hash ^= hash >> 32;; hash++) {
        struct hlo_name_entry *entry = &names->entries[hash & (names->capacity - 1)];
        if (!entry->name.text || (entry->name.length == name.length &&
                                  memcmp(entry->name.text, name.text, name.length) == 0))
            return entry;
    }
}

void *hlo_names_get(const hlo_names *names, hlo_span name)
{
    return names->count ? (void *)probe(names, name)->value : NULL;
}

void hlo_names_set(hlo_names *names, hlo_arena *arena, hlo_span name, const void *value)
{
    if (2 * names->count >= names->capacity) {
        const hlo_names old = *names;
        names->capacity = old.capacity ? 2 * old.capacity : 16;
        names->entries = HLO_NEW(arena, struct hlo_name_entry, names->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].name.text)
                *probe(names, old.entries[i].name) = old.entries[i];
    }
    struct hlo_name_entry *entry = probe(names, name);
    names->count += !entry->name.text;
    *entry = (struct hlo_name_entry){name, value};
}
