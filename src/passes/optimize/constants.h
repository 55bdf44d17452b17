/* Evaluates ops on constants while a function is being optimised. */
#ifndef HLO_PASSES_OPTIMIZE_CONSTANTS_H
#define HLO_PASSES_OPTIMIZE_CONSTANTS_H

#include "passes/evaluation.h"

typedef struct {
    hlo_evaluator evaluator; /* with a heap of its own, which bounds the work */
    size_t bytes_left;
    const hlo_op_def *constant_def;
} hlo_constants;

hloref_error *hlo_constants_open(hlo_constants *out_constants, const hloref_context *context,
                                 const hlo_module *module);
void hlo_constants_close(hlo_constants *constants);

/* Turns the results of an op, whose types are inferred, into constants of its function, and
 * removes it. Leaves an op that cannot be evaluated now, that fails, or whose results are large. */
void hlo_fold_to_constants(hlo_constants *constants, hlo_op *op);

#endif
