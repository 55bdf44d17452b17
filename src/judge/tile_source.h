/* Reads several tensors of one shape and any layouts side by side, a tile at a time. */
#ifndef HLO_JUDGE_TILE_SOURCE_H
#define HLO_JUDGE_TILE_SOURCE_H

#include <assert.h>
#include <string.h>

#include "tensor/reader.h"

enum { HLO_COMPARED_TILE = 256 };

typedef struct {
    hlo_reader reader;
    const char *tile; /* NULL if there is no tensor */
    _Alignas(16) char spare[HLO_COMPARED_TILE * 16];
} hlo_tile_source;

/* `tensor` may be NULL. */
static inline void hlo_tile_source_init(hlo_tile_source *source, const hlo_value *tensor)
{
    source->reader.element_bytes = 0;
    source->tile = NULL;
    if (tensor)
        hlo_reader_of(&source->reader, tensor);
}

static inline int hlo_tile_length(int64_t first, int64_t total)
{
    return total - first < HLO_COMPARED_TILE ? (int)(total - first) : HLO_COMPARED_TILE;
}

static inline void hlo_tile_read(hlo_tile_source *source, int64_t first, int count)
{
    if (!source->reader.element_bytes)
        return;
    source->tile = hlo_reader_find(&source->reader, first, count);
    if (!source->tile) {
        hlo_reader_copy(&source->reader, first, count, source->spare);
        source->tile = source->spare;
    }
}

static inline const char *hlo_tile_element(const hlo_tile_source *source, int i)
{
    return source->tile + (size_t)i * source->reader.element_bytes;
}

static inline bool hlo_tiles_are_equal(const hlo_tile_source *a, const hlo_tile_source *b,
                                       int count)
{
    assert(a->tile && b->tile);
    return memcmp(a->tile, b->tile, (size_t)count * a->reader.element_bytes) == 0;
}

#endif
