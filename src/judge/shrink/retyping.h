/* Carries a change of shape through a draft. */
#ifndef HLO_JUDGE_SHRINK_RETYPING_H
#define HLO_JUDGE_SHRINK_RETYPING_H

#include "judge/shrink/draft.h"

/* Gives each op the shapes that its rule infers. Where a size has shrunk to `new_size`, an op whose
 * lists no longer fit has their entries capped at that. It is HLO_DYNAMIC otherwise. */
void hlo_draft_infer_shapes(hlo_draft *draft, int64_t new_size);

#endif
