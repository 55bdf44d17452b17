/* The rules of loops and branches. */
#ifndef HLO_INFER_CONTROL_CONTROL_RULES_H
#define HLO_INFER_CONTROL_CONTROL_RULES_H

#include "infer/infer.h"

hloref_error *hlo_infer_while(hlo_inference *in);
hloref_error *hlo_infer_if(hlo_inference *in);
hloref_error *hlo_infer_case(hlo_inference *in);
hloref_error *hlo_infer_scan(hlo_inference *in);

/* Of a scan that has passed: how many of its last operands, and results, are carried. */
int hlo_scan_carry_count(const hlo_op *op);

#endif
