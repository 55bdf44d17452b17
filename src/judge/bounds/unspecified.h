/* The elements whose values the specification leaves to the implementation. */
#ifndef HLO_JUDGE_BOUNDS_UNSPECIFIED_H
#define HLO_JUDGE_BOUNDS_UNSPECIFIED_H

#include "exec/execute.h"
#include "judge/bounds/liberties.h"

/* Whether the op has such elements for some operands. */
bool hlo_may_be_unspecified(const hlo_op *op, hlo_marking marking);

/* For such an op, sets `marks[i]` for each element of `result`, one of those that it gave. */
hloref_error *hlo_find_unspecified(const hloref_context *context, const hlo_op *op,
                                   hlo_marking marking, hlo_value *const operands[],
                                   const hlo_value *result, char *marks);

#endif
