/* Runs a while loop on scalars as two tile programs, with no allocation or look-up per turn. */
#ifndef HLO_OPS_CONTROL_SCALAR_LOOP_H
#define HLO_OPS_CONTROL_SCALAR_LOOP_H

#include "exec/execute.h"

/* Advances the state in the step's operands, which the body has returned, by any number of whole
 * turns; by none if the loop is not of that kind. The evaluator ends the loop, or meets a limit. */
hloref_error *hlo_advance_scalar_loop(hlo_step *step);

#endif
