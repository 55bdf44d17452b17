/* Runs one op on constants, with the real evaluator. */
#ifndef HLO_PASSES_REWRITE_EVALUATION_H
#define HLO_PASSES_REWRITE_EVALUATION_H

#include "exec/context.h"
#include "passes/rewrite/facts.h"

typedef struct {
    hlo_module *module;
    const hloref_context *context; /* whose limits say how much one op may cost */
    uint64_t steps;                /* of all evaluations so far */
} hlo_evaluator;

/* `values` are those of `inputs`, which hlo_op_inputs gave. Each of `results` must have its type,
 * and gains the value if that can be tracked. Returns false if the op cannot run, or fails. */
bool hlo_evaluate(hlo_evaluator *evaluator, const hlo_op *op, hlo_ssas inputs,
                  hlo_value *const values[], hlo_fact results[]);

#endif
