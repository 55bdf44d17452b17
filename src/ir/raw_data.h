/* Constants from the bytes that MLIR stores them as, in hexadecimal text and in bytecode. */
#ifndef HLO_IR_RAW_DATA_H
#define HLO_IR_RAW_DATA_H

#include "ir/attribute.h"

/* The data holds all the elements of a static type, or one for a splat. If they fill whole bytes,
 * the constant points into the data, which must be aligned for them. */
hloref_error *hlo_constant_of_bytes(hlo_arena *arena, const hlo_type *type, hlo_span data,
                                    hlo_value **out_tensor);

/* A boolean, an integer or a float, from a scalar type and a constant of rank 0. */
hlo_attr *hlo_attr_scalar(hlo_arena *arena, const hlo_type *type, hlo_value *tensor);

#endif
