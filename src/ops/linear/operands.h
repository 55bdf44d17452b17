/* Conversions into and out of the type that a computation works in. */
#ifndef HLO_OPS_LINEAR_OPERANDS_H
#define HLO_OPS_LINEAR_OPERANDS_H

#include "exec/context.h"
#include "tensor/value.h"

/* Replaces a tensor by its conversion, and applies --denormals to it even if the type stays. */
hloref_error *hlo_convert_in_place(const hloref_context *context, hlo_value **tensor,
                                   hlo_element to);

/* Factorisations work in f64 or complex<f64>. Integers stay as they are. */
hlo_element hlo_working_element(hlo_element element);
/* Gives an unshared row-major copy in that type, which the caller releases after a failure too. */
hloref_error *hlo_working_copy(const hloref_context *context, hlo_value *tensor, bool transposes,
                               hlo_value **out_copy);
/* Replaces a tensor by a view with its last two dimensions swapped. */
hloref_error *hlo_transpose_matrices(hlo_value **tensor);

#endif
