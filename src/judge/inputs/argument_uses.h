/* Finds out what a program does with each argument, so that made-up inputs suit it. */
#ifndef HLO_JUDGE_INPUTS_ARGUMENT_USES_H
#define HLO_JUDGE_INPUTS_ARGUMENT_USES_H

#include "judge/inputs/edges.h"

/* All zeros is a value that nothing uses. */
typedef struct {
    /* Of the element-wise ops that it reaches unchanged, by the operand that it is there. */
    hlo_kernel_set kernels[2];
    /* Its place among the operands of the first such op that has several; 0 and 0 if none has. */
    int column, columns;

    int64_t index_count; /* if not 0, it leads to an index or a loop's bound, so stays below this */
    bool is_ascending;   /* it leads to indices that are promised to be sorted or unique */
    /* It is the initial value of a fold by this kernel, which may take it any number of times. */
    hlo_kernel starts;
} hlo_argument_use;

/* Gives one for each argument of `function`, whose tuples are not taken apart. A dynamic dimension
 * is taken to have `dynamic_size`. Call under hlo_arena_run. */
const hlo_argument_use *hlo_argument_uses(hlo_arena *arena, const hlo_function *function,
                                          int64_t dynamic_size);

#endif
