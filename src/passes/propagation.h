/* Follows shardings from a function's arguments to its results. They change no value, and only
 * decide on which devices a result is left. */
#ifndef HLO_PASSES_PROPAGATION_H
#define HLO_PASSES_PROPAGATION_H

#include "ir/sharding.h"

/* Each list has a sharding, or NULL, for each argument or result. Runs under `arena`. */
const hlo_sharding **hlo_propagate_shardings(hlo_arena *arena, const hlo_function *function,
                                             const hlo_sharding *const arguments[]);

#endif
