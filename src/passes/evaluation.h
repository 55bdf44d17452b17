/* Runs one op on constants, with the real evaluator. */
#ifndef HLO_PASSES_EVALUATION_H
#define HLO_PASSES_EVALUATION_H

#include "exec/context.h"
#include "ir/module.h"

typedef struct {
    hlo_module *module;     /* under whose arena it runs */
    hloref_context context; /* whose limits say how much one op may cost */
    uint64_t steps;         /* of all evaluations so far */
    bool has_met_limit;     /* in one of them */
} hlo_evaluator;

/* Copies what it needs of result `index`, which is released afterwards. */
typedef void hlo_result_keeper(void *data, int index, hlo_value *result);

/* The op must be supported, and without calls or state. `values` are those of hlo_op_inputs.
 * Returns false, and keeps nothing, if it fails or gives anything but tensors of its types. */
bool hlo_evaluate(hlo_evaluator *evaluator, const hlo_op *op, hlo_value *const values[],
                  hlo_result_keeper *keep, void *data);

#endif
