/* The rules of ops that make a tensor, or give one another shape. */
#ifndef HLO_INFER_MOVEMENT_SHAPE_CHANGE_RULES_H
#define HLO_INFER_MOVEMENT_SHAPE_CHANGE_RULES_H

#include "infer/infer.h"

hloref_error *hlo_infer_constant(hlo_inference *in);
hloref_error *hlo_infer_constant_like(hlo_inference *in);
hloref_error *hlo_infer_iota(hlo_inference *in);
hloref_error *hlo_infer_bitcast_convert(hlo_inference *in);
hloref_error *hlo_infer_reshape(hlo_inference *in);
hloref_error *hlo_infer_broadcast(hlo_inference *in);
hloref_error *hlo_infer_broadcast_in_dim(hlo_inference *in);

#endif
