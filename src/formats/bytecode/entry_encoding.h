/* Encodes types, attributes and locations. Each function gives the number of its entry. */
#ifndef HLO_FORMATS_BYTECODE_ENTRY_ENCODING_H
#define HLO_FORMATS_BYTECODE_ENTRY_ENCODING_H

#include "formats/bytecode/encoder.h"

/* An entry of a dictionary, whose value is encoded already. */
typedef struct {
    const char *name;
    int value;
} hlo_bc_named;

typedef struct {
    hlo_bc_named *items;
    int count;
} hlo_bc_names;

/* As VHLO's. `type` must last as long as the encoder. */
int hlo_bc_encode_type(hlo_bc_encoder *e, const hlo_type *type);
/* As VHLO's. The schema's `entry` may be NULL. `name` is for errors. */
int hlo_bc_encode_attr(hlo_bc_encoder *e, const char *name, const hlo_attr_schema *entry,
                       const hlo_attr *attr);

/* These are builtin ones, which a module's own attributes are. */
int hlo_bc_encode_builtin(hlo_bc_encoder *e, const char *name, const hlo_attr *attr);
int hlo_bc_encode_dict(hlo_bc_encoder *e, hlo_bc_names fields);
/* Keeps `name`, which may be NULL, and the innermost place in a file. */
int hlo_bc_encode_location(hlo_bc_encoder *e, const char *name, const hlo_location *location);

#endif
