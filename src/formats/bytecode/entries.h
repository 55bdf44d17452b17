/* Attributes, types and locations, which the file lists once and refers to by number. */
#ifndef HLO_FORMATS_BYTECODE_ENTRIES_H
#define HLO_FORMATS_BYTECODE_ENTRIES_H

#include "formats/bytecode/cursor.h"

const hlo_bc_entry *hlo_bc_attr_entry(hlo_bc_cursor *c, uint64_t index);
const hlo_bc_entry *hlo_bc_type_entry(hlo_bc_cursor *c, uint64_t index);

/* Each of these reads a number, and gives what it refers to. */
const hlo_attr *hlo_bc_attr(hlo_bc_cursor *c);
/* NULL if it is absent. */
const hlo_attr *hlo_bc_optional_attr(hlo_bc_cursor *c);
const hlo_attr *hlo_bc_attr_of_kind(hlo_bc_cursor *c, hlo_attr_kind kind);
const hlo_type *hlo_bc_type(hlo_bc_cursor *c);
const hlo_location *hlo_bc_location(hlo_bc_cursor *c);

/* A reference from the current scope. `name` must end with a NUL. */
hlo_attr *hlo_bc_symbol(hlo_bc_reader *r, hlo_span name);

/* The dialects decode the entry that is open, after its code. They give NULL for an unknown one. */
const hlo_attr *hlo_bc_builtin_attr(hlo_bc_cursor *c, uint64_t code);
const hlo_type *hlo_bc_builtin_type(hlo_bc_cursor *c, uint64_t code);
const hlo_type *hlo_bc_quant_type(hlo_bc_cursor *c, uint64_t code);
const hlo_attr *hlo_bc_vhlo_attr(hlo_bc_cursor *c, uint64_t code);
const hlo_type *hlo_bc_vhlo_type(hlo_bc_cursor *c, uint64_t code);
const hlo_attr *hlo_bc_hlo_attr(hlo_bc_cursor *c, uint64_t code);
const hlo_type *hlo_bc_hlo_type(hlo_bc_cursor *c, uint64_t code);
const hlo_attr *hlo_bc_shardy_attr(hlo_bc_cursor *c, uint64_t code);

#endif
