/* The rule of sdy.manual_computation. */
#ifndef HLO_INFER_SYSTEM_MANUAL_RULE_H
#define HLO_INFER_SYSTEM_MANUAL_RULE_H

#include "infer/infer.h"

hloref_error *hlo_infer_manual_computation(hlo_inference *in);

#endif
