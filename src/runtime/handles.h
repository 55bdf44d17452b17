/* What stands behind the public handles of modules and functions. */
#ifndef HLO_RUNTIME_HANDLES_H
#define HLO_RUNTIME_HANDLES_H

#include "exec/execute.h"
#include "runtime/argument_names.h"

/* The tensors among a function's arguments or results, as the public header counts them. */
typedef struct {
    hlo_types types; /* each is shaped */
    const char **texts;
} hlo_leaves;

struct hloref_function {
    hloref_module *module;
    const hlo_function *ir;
    hlo_leaves arguments, results;
    const hlo_argument_names *argument_names; /* NULL if it names none */
    _Atomic(struct hlo_twin *) twins;         /* optimised, by options and shapes */
};

struct hloref_module {
    hlo_module *ir;
    hloref_function *functions;
    bool is_quantized;
    /* These are made when a run first needs them. */
    _Atomic(hlo_module *) lowered[2];      /* by computes_in_f64 */
    _Atomic(hlo_program *) programs[2][2]; /* by computes_in_f64, then flushes_denormals */
};

/* Verifies the IR, and takes it over even if that fails. Call within hlo_environment_enter. */
hloref_error *hlo_module_adopt(hlo_module *ir, hloref_module **out_module);
/* The same for IR that has been made from what hlo_module_to_run gives, and is only fit to run. */
hloref_error *hlo_module_adopt_lowered(hlo_module *ir, hloref_module **out_module);

/* The IR that runs: the module's own, or a copy with its quantised ops spelled out and, if asked,
 * its floats widened. */
hloref_error *hlo_module_to_run(hloref_module *module, bool computes_in_f64,
                                const hlo_module **out_ir);

/* Refuses a tensor that the function's argument `index` does not admit, and NULL. */
hloref_error *hlo_check_argument(const hloref_function *function, size_t index,
                                 const hlo_value *tensor);

typedef enum {
    HLO_RUN_OPTIMIZED,
    HLO_RUN_LITERAL,          /* every op as written, in the order of exec/schedule.h */
    HLO_RUN_IN_WRITTEN_ORDER, /* the same, for an observer that reports the order */
} hlo_run_mode;

static inline hlo_run_mode hlo_default_run_mode(const hloref_context *context)
{
    return context->accumulate == HLO_ACCUMULATE_ORDERED ? HLO_RUN_LITERAL : HLO_RUN_OPTIMIZED;
}

/* hloref_function_run, with a choice of evaluator and perhaps an observer. */
hloref_error *hlo_run_watched(const hloref_function *function, const hloref_context *context,
                              hlo_run_mode mode, const hlo_observer *observer,
                              hlo_value *const inputs[], size_t input_count,
                              hlo_value *out_results[]);

#endif
