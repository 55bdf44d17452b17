/* Fusion: a tree of element-wise ops of one shape, with the broadcasts and transposes of its
 * inputs, becomes one op that runs tile by tile. A reduce that is its only user takes it in. */
#ifndef HLO_PASSES_OPTIMIZE_FUSION_H
#define HLO_PASSES_OPTIMIZE_FUSION_H

#include "ir/module.h"

/* Also drops ops that have no use and cannot fail. Each region must be a single block. */
void hlo_fuse(hlo_function *function, hlo_arena *scratch);

#endif
