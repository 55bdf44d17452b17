/* Where an operand of an element-wise op lies in its result. */
#ifndef HLO_JUDGE_BOUNDS_OPERAND_MAPPING_H
#define HLO_JUDGE_BOUNDS_OPERAND_MAPPING_H

#include "infer/elementwise/broadcast_rule.h"

/* As hlo_tensor_broadcast takes it. broadcast_dimensions speaks only of the lower rank. */
static inline const int64_t *hlo_mapping_of(const hlo_op *op, const hlo_value *operand,
                                            const hlo_value *result)
{
    return operand->rank < result->rank ? hlo_broadcast_mapping(op) : NULL;
}

#endif
