/* Evaluations that other families reuse. Each takes its shape from the step's result type. */
#ifndef HLO_OPS_MOVEMENT_SHAPE_CHANGE_OPS_H
#define HLO_OPS_MOVEMENT_SHAPE_CHANGE_OPS_H

#include "exec/execute.h"

hloref_error *hlo_eval_constant(hlo_step *step);
hloref_error *hlo_eval_iota(hlo_step *step);
hloref_error *hlo_eval_reshape(hlo_step *step);
hloref_error *hlo_eval_broadcast_in_dim(hlo_step *step);

#endif
