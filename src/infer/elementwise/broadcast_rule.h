/* The broadcast rule. */
#ifndef HLO_INFER_ELEMENTWISE_BROADCAST_RULE_H
#define HLO_INFER_ELEMENTWISE_BROADCAST_RULE_H

#include "infer/infer.h"

/* Sets the shape of `out_type` to the broadcast of the ranked `types`, aligned at their last
 * dimensions. Unranked ones are skipped. */
hloref_error *hlo_broadcast_ranked(const hlo_type *const types[], int count, hlo_type *out_type);

/* Broadcasts a ranked type into the ranked `shape`. If the two clash, it returns false and leaves
 * `shape` as it was. */
bool hlo_broadcast_into(hlo_type *shape, const hlo_type *type);

/* Sets the shape of a chlo.broadcast_* op's result. */
hloref_error *hlo_infer_broadcast_shape(hlo_inference *in);

/* Where the dimensions of a broadcasting op's operand of lower rank go; NULL if to the last. */
const int64_t *hlo_broadcast_mapping(const hlo_op *op);

/* The dimension of a chlo.broadcast_* op's result that dimension `d` of an operand goes to. */
int hlo_broadcast_target(const hlo_op *op, int operand_rank, int result_rank, int d);

#endif
