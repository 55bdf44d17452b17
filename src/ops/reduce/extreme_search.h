/* argmax and argmin of rows, as a fold for the extreme and then a search for its first place. */
#ifndef HLO_OPS_REDUCE_EXTREME_SEARCH_H
#define HLO_OPS_REDUCE_EXTREME_SEARCH_H

#include "ops/reduce/reducer.h"

/* Whether that gives the bits of a left fold, for a reducer that is argmax or argmin. */
bool hlo_can_search(const hlo_reducer *reducer, int dimension);
/* `extreme` is HLO_K_MAXIMUM or HLO_K_MINIMUM. The results are already made. */
hloref_error *hlo_search_extremes(const hlo_reducer *reducer, hlo_kernel extreme, int dimension);

#endif
