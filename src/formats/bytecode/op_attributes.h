/* What an op's name in the file means, and its attributes, in StableHLO's form if it is VHLO's. */
#ifndef HLO_FORMATS_BYTECODE_OP_ATTRIBUTES_H
#define HLO_FORMATS_BYTECODE_OP_ATTRIBUTES_H

#include "formats/bytecode/properties.h"
#include "formats/bytecode/vhlo.h"

typedef enum {
    HLO_BC_PLAIN_OP,
    HLO_BC_MODULE_OP,
    HLO_BC_FUNCTION_OP,
    HLO_BC_RETURN_OP, /* VHLO has one for functions and other regions */
    HLO_BC_CAST_OP,   /* between VHLO's types and the builtin ones of another dialect's ops */
} hlo_bc_op_class;

typedef struct hlo_bc_op_kind {
    const hlo_bc_op_name *stored;
    const char *written, *modern; /* with the dialect */
    hlo_bc_op_class class;
    const hlo_vhlo_op *versioned; /* NULL if it is not VHLO's */
    int version;
    hlo_bc_layouts layouts;
} hlo_bc_op_kind;

/* Reads the number of an op's name. */
const hlo_bc_op_kind *hlo_bc_read_op_kind(hlo_bc_cursor *c);
/* Reads those that `parts` announces. The result includes the properties. */
hlo_fields hlo_bc_read_op_attributes(hlo_bc_cursor *c, const hlo_bc_op_kind *kind, unsigned parts,
                                     hlo_fields *out_properties);

#endif
