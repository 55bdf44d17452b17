/* Follows shape computations, also when only some of their elements are known. */
#ifndef HLO_PASSES_REWRITE_KNOWN_VALUES_H
#define HLO_PASSES_REWRITE_KNOWN_VALUES_H

#include "passes/evaluation.h"
#include "passes/facts.h"

/* Adds to `results`, which have their inferred types, what follows from the values of the op's
 * inputs. `facts` are those of the function's values, by slot. */
void hlo_follow_values(hlo_evaluator *evaluator, const hlo_op *op, const hlo_fact facts[],
                       hlo_fact results[]);

#endif
