/* Which element of a scatter's result each of its updates goes to. */
#ifndef HLO_JUDGE_BOUNDS_SCATTER_TARGETS_H
#define HLO_JUDGE_BOUNDS_SCATTER_TARGETS_H

#include "exec/execute.h"

/* Places count in row-major order. All zeros is empty. */
typedef struct {
    int64_t count;     /* of updates, in each tensor of them */
    int64_t *targets;  /* by update; -1 for one that is out of bounds */
    int64_t *earliest; /* by update: the first one with the same target */
    int64_t most_on_one_target;
    bool clips; /* some window is partly out of bounds */
} hlo_scatter_targets;

/* The step must still have its operands. Takes time and memory in proportion to the updates. */
hloref_error *hlo_find_scatter_targets(const hlo_step *step, hlo_scatter_targets *out_targets);
void hlo_scatter_targets_free(hlo_scatter_targets *targets);

#endif
