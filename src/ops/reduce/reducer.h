/* A reducer: the body of a reduce or reduce_window, and the choice of the loop that applies it. */
#ifndef HLO_OPS_REDUCE_REDUCER_H
#define HLO_OPS_REDUCE_REDUCER_H

#include "exec/execute.h"

typedef struct {
    const hlo_step *step;
    const hlo_region *region; /* the op's own, or a function's body; NULL for a plain sum */
    int count;
    /* Functions on a reducer may replace the inputs and the initial values. */
    hlo_value **inputs, **inits, **results;
} hlo_reducer;

/* Refuses a body that works on anything but scalars. */
hloref_error *hlo_check_reducer_support(const hlo_region *region);

/* Of an op whose first operands are inputs and as many initial values, which this promotes. */
hloref_error *hlo_reducer_of(hlo_step *step, const hlo_region *region, hlo_reducer *out_reducer);

/* Reduces the dimensions that have a bit in `reduced` into results that are already made. */
hloref_error *hlo_reduce(const hlo_reducer *reducer, uint32_t reduced);

/* Makes results of the inputs' shape, in which each step of the dimension holds the
 * reduction of all steps so far. */
hloref_error *hlo_reduce_running(const hlo_reducer *reducer, int dimension);

/* Whether a fold may start from the far end, as docs/semantics.md says of cumulative windows. */
bool hlo_reducer_may_run_backwards(const hlo_reducer *reducer);
/* Whether the initial values, reduced with themselves, come out unchanged. */
hloref_error *hlo_reducer_keeps_inits(const hlo_reducer *reducer, bool *out_keeps);

#endif
