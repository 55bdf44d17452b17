/* Finds the most precise type, and the known elements, of every value in a verified module. It
 * follows calls and regions, and takes loops to a fixed point. Runs under the module's arena. */
#ifndef HLO_PASSES_REWRITE_ANALYSIS_H
#define HLO_PASSES_REWRITE_ANALYSIS_H

#include "exec/context.h"
#include "passes/facts.h"

/* How the module will be run. */
typedef struct {
    hlo_module *module;
    const hloref_context *context; /* evaluates constants */
    /* Public functions and the entry, which may be NULL, are called from outside. */
    hlo_function *entry;
    /* Of the entry, or empty. With these, an op that is sure to fail on them is an error. */
    hlo_types input_types;
} hlo_usage;

/* Each fact holds in every call of the function. */
typedef struct {
    hlo_fact *values;  /* by slot */
    bool *is_refused;  /* by slot: some op's rule fails with this value among its operands */
    int slot_count;    /* at the time of the analysis */
    hlo_fact *results; /* have no type if the function never returns */
    bool is_root;      /* some of its callers are unknown */
    bool escapes;      /* an op that is not a call names it */
} hlo_function_facts;

/* One for each function, by its index. */
const hlo_function_facts *hlo_analyze(const hlo_usage *usage);

static inline const hlo_function_facts *hlo_facts_around(const hlo_function_facts analysis[],
                                                         const hlo_op *op)
{
    return &analysis[op->block->region->function->index];
}

/* Of a value that no run reaches, or that was added later, only the declared type is known. */
hlo_fact hlo_fact_of(const hlo_function_facts *facts, const hlo_ssa *value);

#endif
