/* Keeps a sketch's values worth judging. Each `require` gives up on the op if it does not hold.
 *
 * Beside each value goes its shadow: what a right backend might have instead, with other roundings
 * and other signs of zeros and NaNs. An op that takes the two far apart would only be left
 * unjudged. Shadows steer the generator, and have no part in a verdict. */
#ifndef HLO_JUDGE_GENERATE_STEERING_H
#define HLO_JUDGE_GENERATE_STEERING_H

#include "judge/generate/sketch.h"

/* Adds the op's own liberties to a result. Gives `result` itself if they change nothing. */
hlo_value *hlo_cast_shadow(hlo_sketch *sketch, const hlo_op *op, hlo_value *result);

/* The specification leaves no element open for these operands. */
void hlo_require_specified(hlo_sketch *sketch, const hlo_op *op, hlo_value *const operands[],
                           const hlo_value *result);
/* The value is mostly finite, and near its shadow. */
void hlo_require_determined(hlo_sketch *sketch, const hlo_op *op, const hlo_value *value,
                            const hlo_value *shadow);

bool hlo_is_finite(const hlo_value *value);
/* Whether its elements differ, so that a fault in what led to it may show. */
bool hlo_is_varied(const hlo_value *value);

#endif
