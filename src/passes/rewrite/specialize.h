/* Copies functions, so that each can be refined to the types of its own callers. */
#ifndef HLO_PASSES_REWRITE_SPECIALIZE_H
#define HLO_PASSES_REWRITE_SPECIALIZE_H

#include "passes/rewrite/analysis.h"

/* Gives a private function with dynamic types one copy for each distinct way that it is called,
 * within limits. Returns the analysis of the module as it then is. */
const hlo_function_facts *hlo_specialize_functions(const hlo_usage *usage);

#endif
