/* The encodings that several dialects share. Each function reads one, and builds it. */
#ifndef HLO_FORMATS_BYTECODE_ENTRY_PARTS_H
#define HLO_FORMATS_BYTECODE_ENTRY_PARTS_H

#include "formats/bytecode/entries.h"

const hlo_type *hlo_bc_scalar_type(hlo_bc_cursor *c, hlo_element element);
/* `name` may be NULL. */
hlo_type *hlo_bc_bare_type(hlo_bc_cursor *c, hlo_type_kind kind, const char *name);
const hlo_type *hlo_bc_complex_type(hlo_bc_cursor *c);
const hlo_type *hlo_bc_function_type(hlo_bc_cursor *c);
/* A tuple, or an async type with its name. */
const hlo_type *hlo_bc_compound_type(hlo_bc_cursor *c, hlo_type_kind kind, const char *name);
hlo_type *hlo_bc_shaped_type(hlo_bc_cursor *c, hlo_type_kind kind, bool is_ranked);
const hlo_type *hlo_bc_encoded_tensor_type(hlo_bc_cursor *c);
const hlo_type *hlo_bc_quantized_type(hlo_bc_cursor *c, bool is_per_axis);

/* These two read nothing. */
hlo_attr *hlo_bc_scalar_of_bits(hlo_bc_cursor *c, hlo_element element, uint64_t bits);
hlo_attr *hlo_bc_text(hlo_bc_cursor *c, hlo_attr_kind kind, hlo_span text);

hlo_attr *hlo_bc_scalar(hlo_bc_cursor *c, unsigned classes);
hlo_attr *hlo_bc_type_attr(hlo_bc_cursor *c);
hlo_attr *hlo_bc_array(hlo_bc_cursor *c);
hlo_attr *hlo_bc_dict(hlo_bc_cursor *c);
hlo_attr *hlo_bc_dense(hlo_bc_cursor *c);
hlo_attr *hlo_bc_dense_resource(hlo_bc_cursor *c);

#endif
