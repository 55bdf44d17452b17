/* The reader's state, and the numbers and byte strings that bytecode is made of.
 *
 * The reader runs under hlo_arena_run: a function that meets bad input does not return. */
#ifndef HLO_FORMATS_BYTECODE_CURSOR_H
#define HLO_FORMATS_BYTECODE_CURSOR_H

#include "formats/bytecode/container.h"
#include "ir/scopes.h"

typedef struct hlo_bc_reader hlo_bc_reader;

/* What is left of one part of the file. */
typedef struct {
    hlo_bc_reader *reader;
    char *at, *end;
} hlo_bc_cursor;

/* An attribute or a type. It is decoded when it is first used. */
typedef struct {
    hlo_bc_cursor bytes;
    const char *dialect;
    bool is_text, is_open;
    const hlo_attr *attr;
    const hlo_type *type;
    const hlo_location *location;
    const char *short_text; /* of an opaque attribute, where it is a part of another */
    const hlo_scope *scope; /* that its symbols belong to, if it has any */
    int64_t weight;         /* about its size if nothing in it were shared */
    int depth, part_count;  /* of the attributes and types within it, at all levels */
} hlo_bc_entry;

typedef struct {
    const char *dialect, *name;
    bool is_registered;
    struct hlo_bc_op_kind *kind; /* found when it is first used */
} hlo_bc_op_name;

typedef struct {
    const char *key;
    hlo_span data; /* without a text if it was elided */
} hlo_bc_resource;

struct hlo_bc_reader {
    hlo_module *module;
    hlo_arena *arena;
    const char *file, *start; /* the bytecode may lie within a larger file */
    int version;

    hlo_span *strings;
    hlo_bc_op_name *op_names;
    hlo_bc_entry *attrs, *types;
    hlo_bc_cursor *properties;
    hlo_bc_resource *resources;
    int string_count, op_name_count, attr_count, type_count, property_count, resource_count;

    hlo_scope *scope;
    hlo_bc_entry *open_entry;
    int64_t allowance; /* of weight */
    const hlo_type *scalar_types[HLO_ELEMENT_COUNT];
};

_Noreturn void hlo_bc_fail_error(const hlo_bc_cursor *c, hloref_error *error);
#define hlo_bc_fail(c, ...) hlo_bc_fail_error(c, hlo_invalid(__VA_ARGS__))
#define hlo_bc_refuse(c, ...) hlo_bc_fail_error(c, hlo_unsupported(__VA_ARGS__))
/* Accepts NULL, for success. */
void hlo_bc_check(const hlo_bc_cursor *c, hloref_error *error);

/* Ops share their attributes and types, so a small file could stand for a huge program. Each use
 * is paid for from an allowance that is proportional to the size of the file. */
void hlo_bc_spend(const hlo_bc_cursor *c, int64_t weight);

hlo_bc_cursor hlo_bc_take(hlo_bc_cursor *c, uint64_t bytes);
/* Bytes that follow their count. */
hlo_bc_cursor hlo_bc_blob(hlo_bc_cursor *c);
void hlo_bc_align(hlo_bc_cursor *c, uint64_t alignment);
hlo_bc_cursor hlo_bc_section(hlo_bc_cursor *c, int *out_id);
void hlo_bc_expect_end(const hlo_bc_cursor *c, const char *what);

unsigned hlo_bc_byte(hlo_bc_cursor *c);
uint64_t hlo_bc_number(hlo_bc_cursor *c);
int64_t hlo_bc_signed(hlo_bc_cursor *c);
/* A number whose lowest bit is a flag. */
uint64_t hlo_bc_flagged(hlo_bc_cursor *c, bool *out_flag);
/* Refuses more items than there are bytes left. */
int hlo_bc_limit_count(const hlo_bc_cursor *c, uint64_t count);
int hlo_bc_count(hlo_bc_cursor *c);
int hlo_bc_check_index(const hlo_bc_cursor *c, uint64_t index, int count, const char *what);
hlo_integers hlo_bc_integers(hlo_bc_cursor *c);
double hlo_bc_double(hlo_bc_cursor *c);
/* Its text ends with a NUL. */
hlo_span hlo_bc_string(hlo_bc_cursor *c);

#endif
