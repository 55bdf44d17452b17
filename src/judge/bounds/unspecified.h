/* The elements whose values the specification leaves to the implementation. */
#ifndef HLO_JUDGE_BOUNDS_UNSPECIFIED_H
#define HLO_JUDGE_BOUNDS_UNSPECIFIED_H

#include "exec/execute.h"

typedef enum {
    HLO_MARK_SPEC,
    HLO_MARK_DISPUTED, /* integers wrap and floats overflow to infinity, as they do everywhere */
    HLO_MARK_NONE,
} hlo_marking;

/* Whether the op has such elements for some operands. */
bool hlo_may_be_unspecified(const hlo_op *op, hlo_marking marking);

/* For such an op, sets `marks[i]` for each element of `result`, one of those that it gave. */
hloref_error *hlo_find_unspecified(const hloref_context *context, const hlo_op *op,
                                   hlo_marking marking, hlo_value *const operands[],
                                   const hlo_value *result, char *marks);

#endif
