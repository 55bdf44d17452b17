/* The row of an op that only marks off a region, and runs it once on its operands. */
#ifndef HLO_OPS_SYSTEM_ENCLOSURE_H
#define HLO_OPS_SYSTEM_ENCLOSURE_H

#include "exec/execute.h"
#include "infer/system/mhlo_rules.h"

static inline hloref_error *hlo_eval_enclosure(hlo_step *step)
{
    return hlo_run_region(step, 0, step->operands, step->results);
}

#define HLO_ENCLOSURE(op_name, dialect)                                                          \
    .name = (op_name), .dialects = (dialect), .role = HLO_ENCLOSES, .operands = HLO_AT_LEAST(0), \
    .results = HLO_AT_LEAST(0), .regions = 1, .traits = HLO_ANY_TYPES | HLO_QUANTIZED,           \
    .infer = hlo_infer_fusion, .eval = hlo_eval_enclosure, .summary = "Runs its region"

#endif
