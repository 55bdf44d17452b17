/* Reads tables, vectors and strings of FlatBuffers, and checks every offset. Debian has the library
 * only for C++. It runs under hlo_arena_run: a function that meets bad input does not return. */
#ifndef HLO_FORMATS_JAX_EXPORT_FLATBUFFER_H
#define HLO_FORMATS_JAX_EXPORT_FLATBUFFER_H

#include "ir/module.h"

typedef struct {
    hlo_module *module; /* for errors */
    hlo_span bytes;
} hlo_flatbuffer;

/* A table is known by its offset in the file. */
typedef struct {
    size_t first; /* the offset of its first item */
    size_t count;
} hlo_flat_vector;

_Noreturn void hlo_flat_fail(const hlo_flatbuffer *file, size_t offset, hloref_error *error);

/* An unsigned number of up to four bytes. */
uint32_t hlo_flat_number(const hlo_flatbuffer *file, size_t offset, size_t bytes);
/* What the reference at `offset` points to. The one at 0 gives the root. */
size_t hlo_flat_follow(const hlo_flatbuffer *file, size_t offset);
hlo_flat_vector hlo_flat_vector_at(const hlo_flatbuffer *file, size_t offset, size_t item_bytes);

/* These take a table and the number of a field. One that is absent gives 0, or is empty. */
uint32_t hlo_flat_scalar(const hlo_flatbuffer *file, size_t table, int field, size_t bytes);
size_t hlo_flat_table(const hlo_flatbuffer *file, size_t table, int field);
hlo_flat_vector hlo_flat_items(const hlo_flatbuffer *file, size_t table, int field,
                               size_t item_bytes);

/* Of a vector of tables or of strings. */
size_t hlo_flat_item(const hlo_flatbuffer *file, hlo_flat_vector vector, size_t index);
/* A string or a vector of bytes. An offset of 0 gives an empty one. */
hlo_span hlo_flat_text(const hlo_flatbuffer *file, size_t offset);

#endif
