/* The error model: how far a right backend may be from the golden values. Every verdict without a
 * stated tolerance comes from here. docs/testing.md describes it for users. */
#ifndef HLO_JUDGE_BOUNDS_BOUNDS_H
#define HLO_JUDGE_BOUNDS_BOUNDS_H

#include "judge/bounds/liberties.h"
#include "runtime/handles.h"

/* A bound is so many standard deviations of its element's error. */
enum { HLO_SIGMAS_PER_BOUND = 16 };

/* Of one result. The tensors have its shape, and are in row-major order. */
typedef struct {
    hlo_value *marks; /* i1: where any value passes. NULL marks nothing. */
    hlo_value *bound; /* on the modulus of each error, in hlo_bound_element. NULL allows none. */
    /* On the root mean square of error over bound, among the unmarked elements whose bound is not
     * zero. 1 tests nothing more than the bounds do. */
    double rms_limit;
} hlo_bounds;

static inline hlo_element hlo_bound_element(hlo_element element)
{
    return hlo_element_part(element) == HLO_F64 ? HLO_F64 : HLO_F32;
}

typedef struct {
    const hloref_function *function;
    const hloref_context *context; /* that gave the golden values */
    hlo_value *const *inputs;
    hlo_value *const *golden;
    hlo_liberties liberties;
    bool finds_only_marks; /* for a stated tolerance: those of the choices that are open */
} hlo_bounds_job;

/* Gives one for each result. The bits depend on the job alone, not on the machine or the threads.
 * A program that rounds at most once takes a few more runs, and any other 16 or more. */
hloref_error *hlo_find_bounds(const hlo_bounds_job *job, hlo_bounds out_bounds[]);
void hlo_bounds_release(hlo_bounds *bounds);

/* Counts the elements that are marked, or whose bound dwarfs them. */
int64_t hlo_count_unjudged(const hlo_value *golden, const hlo_bounds *bounds);
/* The same, and calls `visit` with the row-major index of each. */
int64_t hlo_visit_unjudged(const hlo_value *golden, const hlo_bounds *bounds,
                           void (*visit)(void *data, int64_t index), void *data);

/* A result is worth one if one element in twenty can be judged. */
static inline bool hlo_is_worth_a_verdict(int64_t elements, int64_t unjudged)
{
    return elements && 20 * (elements - unjudged) >= elements;
}

#endif
