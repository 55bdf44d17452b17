/* The evaluator: runs planned functions op by op. */
#ifndef HLO_EXEC_EXECUTE_H
#define HLO_EXEC_EXECUTE_H

#include "exec/context.h"
#include "exec/plan.h"

typedef struct hlo_run hlo_run;

/* Watches every op of a run, those in regions and callees too. `before` sees the operands, and
 * must retain any that it needs later; `after` sees the results, and may end the run. */
typedef struct {
    hloref_error *(*before)(void *data, const hlo_step *step);
    hloref_error *(*after)(void *data, const hlo_step *step);
    void *data;
    /* The processes of a grid take turns, so one may start ops while another waits within one. If
     * this is set, it must call hlo_wait_for_others, and can put aside what it knows meanwhile. */
    hloref_error *(*around_wait)(void *data, hlo_run *run);
} hlo_observer;

typedef struct hlo_world hlo_world; /* exec/world.h */

/* One run on one thread. Set `context` and `program`, and zero the rest. */
struct hlo_run {
    const hloref_context *context;
    const hlo_program *program;
    const hlo_observer *observer; /* may be NULL */
    bool keeps_written_order;     /* even where another would spare a copy */
    uint64_t steps;
    int call_depth;
    hlo_world *world; /* NULL until it is needed */
    int process;
};

/* One execution of one op, as its row's `eval` sees it. Inference has passed on the actual
 * shapes. Whatever `operands` and `results` hold when `eval` returns is released or stored for it,
 * on failure too; it may take an operand over by leaving NULL in its place. */
struct hlo_step {
    const hlo_op *op;
    const hloref_context *context;
    hlo_value **operands;
    const hlo_type *const *types; /* of the results; static wherever the rule can tell */
    hlo_value **results;          /* NULL at first */
    int successor;                /* which a branch sets */
    int variant;                  /* 0 but in the error model; see HLO_HAS_VARIANTS */

    hlo_run *run;
    const hlo_planned_op *plan;
    hlo_value **slots; /* the values of the function, by hlo_ssa's slot */
    hlo_value **scratch;
};

/* Both take over the arguments, leaving NULLs, and give results only on success. The two arrays
 * may be the same. A region's results are the operands of its exit. */
hloref_error *hlo_run_function(hlo_run *run, const hlo_function *function, hlo_value *arguments[],
                               hlo_value *out_results[]);
hloref_error *hlo_run_region(const hlo_step *step, int index, hlo_value *arguments[],
                             hlo_value *out_results[]);

/* The same for a region that captures no value, in a frame of its own and on another run. */
hloref_error *hlo_run_region_apart(hlo_run *run, const hlo_step *step, int index,
                                   hlo_value *arguments[], hlo_value *out_results[]);

/* Infers and evaluates one op that has no regions, calls or effects. As with a step, the caller
 * releases what both arrays hold afterwards. */
hloref_error *hlo_evaluate_alone(const hloref_context *context, const hlo_op *op,
                                 hlo_value *operands[], hlo_value *results[]);

/* The same for the op of a step that an observer sees, which may have regions. */
hloref_error *hlo_evaluate_again(const hlo_step *step, hlo_value *operands[], hlo_value *results[]);

/* Makes results[index], in row-major order and with arbitrary contents. */
hloref_error *hlo_step_create_result(hlo_step *step, int index);
/* The same for a result that may hold anything: zeros, or other bits in a variant. */
hloref_error *hlo_step_create_open_result(hlo_step *step, int index);

/* The `eval` of an op whose results are its first operands. */
hloref_error *hlo_eval_identity(hlo_step *step);

#endif
