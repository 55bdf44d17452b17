/* Finds the op of VHLO that an op becomes at the encoder's version, and encodes its attributes. */
#ifndef HLO_FORMATS_BYTECODE_OP_ENCODING_H
#define HLO_FORMATS_BYTECODE_OP_ENCODING_H

#include "formats/bytecode/entry_encoding.h"

typedef struct {
    int name;
    hlo_bc_names own, others; /* attributes; its own are in the order of its properties */
} hlo_bc_encoded_op;

hlo_bc_encoded_op hlo_bc_encode_op(hlo_bc_encoder *e, const hlo_op *op);
hlo_bc_encoded_op hlo_bc_encode_function(hlo_bc_encoder *e, const hlo_function *function);

#endif
