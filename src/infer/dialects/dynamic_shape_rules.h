/* The rules of the HLO ops that take a shape as an operand, or give one. */
#ifndef HLO_INFER_DIALECTS_DYNAMIC_SHAPE_RULES_H
#define HLO_INFER_DIALECTS_DYNAMIC_SHAPE_RULES_H

#include "infer/infer.h"

/* Gives the first result the shape that the last operand holds. */
hloref_error *hlo_infer_requested_shape(hlo_inference *in);

hloref_error *hlo_infer_dynamic_iota(hlo_inference *in);
hloref_error *hlo_infer_dynamic_reshape(hlo_inference *in);
hloref_error *hlo_infer_open_reshape(hlo_inference *in);
hloref_error *hlo_infer_dynamic_broadcast_in_dim(hlo_inference *in);
hloref_error *hlo_infer_get_dimension_size(hlo_inference *in);
hloref_error *hlo_infer_compute_reshape_shape(hlo_inference *in);
hloref_error *hlo_infer_cstr_reshapable(hlo_inference *in);
hloref_error *hlo_infer_minimum_broadcast_shapes(hlo_inference *in);
hloref_error *hlo_infer_rank_specialization_cluster(hlo_inference *in);

hlo_size *hlo_open_reshape_size(const hlo_sizing *in, int d);

#endif
