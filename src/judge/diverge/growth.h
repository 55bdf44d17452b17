/* The error's growth op by op, in a bounded number of points. docs/case-format.md gives its JSON.
 */
#ifndef HLO_JUDGE_DIVERGE_GROWTH_H
#define HLO_JUDGE_DIVERGE_GROWTH_H

#include <jansson.h>

#include "ir/roles.h"

/* Numbers the steps of a run from an observer. It leaves out those in the body of a reduction or
 * a sort, so that runs on slightly different values agree. All zeros is the start. */
typedef struct {
    uint64_t count; /* of the steps that have ended */
    int depth;      /* from the op that is running, unless it is a call, a loop or a branch */
} hlo_step_counter;

/* Both tell whether the step counts. */
static inline bool hlo_count_step_start(hlo_step_counter *counter, const hlo_op *op)
{
    const bool counts = !counter->depth;
    counter->depth += !counts || !hlo_is_control(op);
    return counts;
}

static inline bool hlo_count_step_end(hlo_step_counter *counter)
{
    counter->depth -= counter->depth > 0;
    counter->count += !counter->depth;
    return !counter->depth;
}

typedef struct {
    const hlo_op *op;
    uint64_t step;
    double own;     /* its excess, by hlo_screen_op */
    double carried; /* by hlo_shadow_distance */

    size_t count; /* of the executions that it stands for, from `step` on; `op` is the worst */
    double effect;
    bool has_effect, is_blamed;
} hlo_growth_point;

/* All zeros is empty. The holder frees `points`. */
typedef struct {
    hlo_growth_point *points;
    size_t count;
    int halvings; /* a full point stands for two to this power */
} hlo_growth;

hloref_error *hlo_growth_add(hlo_growth *growth, hlo_growth_point point);
/* The point that stands for a step that was added. */
hlo_growth_point *hlo_growth_at(const hlo_growth *growth, uint64_t step);
json_t *hlo_growth_as_json(const hlo_growth *growth);

#endif
