/* Code for the shapes of one op's results. */
#ifndef HLO_PASSES_REWRITE_SHAPE_FORMULAS_H
#define HLO_PASSES_REWRITE_SHAPE_FORMULAS_H

#include "passes/rewrite/shape_code.h"

/* Fills in what it can of `results`, which have their types. `facts` are the operands'. */
void hlo_code_result_shapes(hlo_shape_coder *coder, const hlo_op *op, const hlo_coded operands[],
                            const hlo_fact facts[], hlo_coded results[]);

#endif
