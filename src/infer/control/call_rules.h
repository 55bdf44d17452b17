/* The rules of calls, returns and checks. */
#ifndef HLO_INFER_CONTROL_CALL_RULES_H
#define HLO_INFER_CONTROL_CALL_RULES_H

#include "infer/infer.h"

/* The function that a call or a composite runs, or NULL if the module has none of that name, or
 * the op is no call. */
const hlo_function *hlo_callee(const hlo_op *op);
/* The attribute that names it. */
const char *hlo_callee_attribute(const hlo_op *call);

hloref_error *hlo_infer_call(hlo_inference *in);
hloref_error *hlo_infer_function_return(hlo_inference *in);
/* Compares its operand with the second one, or else with the attribute "value". */
hloref_error *hlo_infer_expectation(hlo_inference *in);
hloref_error *hlo_infer_truth_check(hlo_inference *in);

#endif
