#ifndef HLO_OPS_REDUCE_SELECT_AND_SCATTER_H
#define HLO_OPS_REDUCE_SELECT_AND_SCATTER_H

#include "exec/execute.h"

hloref_error *hlo_eval_select_and_scatter(hlo_step *step);

#endif
