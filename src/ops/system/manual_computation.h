/* sdy.manual_computation, which runs its body on the shard of each device of a mesh. */
#ifndef HLO_OPS_SYSTEM_MANUAL_COMPUTATION_H
#define HLO_OPS_SYSTEM_MANUAL_COMPUTATION_H

#include "exec/execute.h"

hloref_error *hlo_eval_manual_computation(hlo_step *step);

#endif
