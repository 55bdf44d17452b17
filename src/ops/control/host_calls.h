#ifndef HLO_OPS_CONTROL_HOST_CALLS_H
#define HLO_OPS_CONTROL_HOST_CALLS_H

#include "exec/execute.h"

/* Runs a custom call by the handler that the user has registered for its target. */
hloref_error *hlo_eval_host_call(hlo_step *step);

#endif
