/* A custom call's backend_config, as its handler sees it. */
#ifndef HLO_OPS_CONTROL_CALL_OPTIONS_H
#define HLO_OPS_CONTROL_CALL_OPTIONS_H

#include "hloref/calls.h"
#include "ir/module.h"

/* Runs under `arena`. */
hloref_option hlo_call_options(hlo_arena *arena, const hlo_op *op);

#endif
