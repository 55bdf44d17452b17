/* The rules of the dots. */
#ifndef HLO_INFER_LINEAR_DOT_RULES_H
#define HLO_INFER_LINEAR_DOT_RULES_H

#include "infer/infer.h"

hloref_error *hlo_infer_dot(hlo_inference *in);
hloref_error *hlo_infer_dot_general(hlo_inference *in);
hloref_error *hlo_infer_einsum(hlo_inference *in);
hloref_error *hlo_infer_ragged_dot(hlo_inference *in);

/* The lhs dimensions that a ragged_dot's group_sizes has before its last, unless it has rank 1. */
int hlo_ragged_prefix(const hlo_op *op, int64_t out_dimensions[HLO_MAX_RANK]);

/* What dot_general and convolution both require. */
hloref_error *hlo_require_precision_config(const hlo_op *op);

#endif
