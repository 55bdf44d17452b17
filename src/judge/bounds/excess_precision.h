/* A copy of a function that holds its narrow floats as f32, and so never rounds to their types.
 * XLA does that within a fusion, and noise in such a type would be rounded away. */
#ifndef HLO_JUDGE_BOUNDS_EXCESS_PRECISION_H
#define HLO_JUDGE_BOUNDS_EXCESS_PRECISION_H

#include "runtime/handles.h"

/* The copy takes the same inputs, and the caller frees its module. Gives NULL if the program has no
 * narrow floats. */
hloref_error *hlo_with_excess_precision(const hloref_function *function,
                                        const hloref_function **out_copy);

#endif
