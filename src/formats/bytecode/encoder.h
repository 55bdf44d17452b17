/* The writer's state: numbers, and the tables that give each string, attribute and type one.
 *
 * The writer runs under hlo_arena_run: a function that meets what it cannot write does not return.
 */
#ifndef HLO_FORMATS_BYTECODE_ENCODER_H
#define HLO_FORMATS_BYTECODE_ENCODER_H

#include "formats/bytecode/container.h"
#include "ir/module.h"

enum { HLO_BC_BUILTIN, HLO_BC_VHLO, HLO_BC_WRITTEN_DIALECTS };

typedef struct {
    hlo_arena *arena;
    char *bytes;
    int size;
} hlo_bc_buffer;

typedef struct {
    hlo_span bytes;
    hlo_span tail; /* the data of a constant, which follows the bytes and is not copied */
    int dialect, index;
} hlo_bc_item;

typedef struct {
    hlo_bc_item **items;
    int count;
    hlo_names known[HLO_BC_WRITTEN_DIALECTS];
} hlo_bc_table;

typedef struct {
    hlo_arena arena;
    int target;  /* the version of VHLO */
    int version; /* of the container */
    hlo_bc_table strings, op_names, attrs, types, properties;
    hlo_names encoded; /* the numbers of attributes and types, by address */

    const hlo_function *function; /* that errors are about, unless there is an op */
    const hlo_op *op;
} hlo_bc_encoder;

_Noreturn void hlo_bc_cannot_write(hlo_bc_encoder *e, hloref_error *error);
/* Refuses something, as "the type f4E2M1FN", if the target is older than `since`. */
void hlo_bc_require_version(hlo_bc_encoder *e, int since, const char *kind, const char *name);

/* A buffer that starts with a number. */
hlo_bc_buffer hlo_bc_start(hlo_bc_encoder *e, uint64_t first);
void hlo_bc_put_bytes(hlo_bc_buffer *b, const void *bytes, size_t count);
void hlo_bc_put(hlo_bc_buffer *b, uint64_t number);
void hlo_bc_put_signed(hlo_bc_buffer *b, int64_t number);
void hlo_bc_put_flagged(hlo_bc_buffer *b, uint64_t number, bool flag);
void hlo_bc_put_double(hlo_bc_buffer *b, double number);
void hlo_bc_put_section(hlo_bc_buffer *b, int id, const hlo_bc_buffer *content);

/* Each gives the number of an equal item, or else adds one. */
int hlo_bc_add(hlo_bc_table *table, int dialect, const hlo_bc_buffer *b);
int hlo_bc_add_text(hlo_bc_encoder *e, hlo_bc_table *table, int dialect, hlo_span text);
int hlo_bc_add_with_tail(hlo_bc_table *table, int dialect, hlo_bc_buffer *b, hlo_span tail);

/* Writes the whole file, and nothing if it fails. */
void hlo_bc_write_file(hlo_bc_encoder *e, const hlo_bc_buffer *ops, FILE *stream);

#endif
