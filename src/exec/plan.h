/* Plans: what the evaluator needs to know about a function, worked out once. Planning is also
 * where everything that cannot run is refused. A program may be shared between threads. */
#ifndef HLO_EXEC_PLAN_H
#define HLO_EXEC_PLAN_H

#include "exec/tile_program.h"

typedef struct hlo_planned_op hlo_planned_op;
typedef struct hlo_sequence hlo_sequence; /* exec/sequence.h */

typedef struct {
    const hlo_block *block;
    hlo_planned_op *ops; /* the last is the terminator */
} hlo_planned_block;

typedef struct {
    hlo_planned_block *blocks;
} hlo_planned_region;

typedef struct {
    int slot;
    uint64_t users; /* bit r % 64 is set if region r of the op may use the value */
} hlo_dead_slot;

struct hlo_planned_op {
    const hlo_op *op;
    const hlo_tile_program *tiles; /* of an element-wise op */
    const int64_t **mappings;      /* of such an op's operands */
    bool is_static;                /* its results have their declared types, with no inference */
    const hlo_type **result_types; /* as declared */
    const hlo_sequence *sequence;  /* that starts with it; may be NULL */
    hlo_planned_region *regions;
    hlo_planned_op *parent;
    int depth, region_index; /* how many ops hold it, and in which region of its parent it lies */

    bool *is_last_use;         /* of each operand */
    hlo_dead_slot *dead_slots; /* to release once the op has run */
    int dead_slot_count;
    int scratch; /* where its operands, then its results, lie after the frame's slots */
};

typedef struct {
    hlo_arena arena;
    hlo_planned_region body;         /* in the order that exec/schedule.h gives */
    hlo_planned_region written_body; /* in the program's own */
    int slot_count, scratch_count;
    hlo_value **first_slots; /* as each call finds them; NULL if all are empty */
    const hlo_function **callees;
    int callee_count;
    const hlo_op **handled_ops; /* the custom calls that need a handler */
    int handled_op_count;
} hlo_plan;

/* The plans of one module's functions, under one setting of --denormals. */
typedef struct hlo_program hlo_program;

/* The module must be verified, and must outlive the program. */
hloref_error *hlo_program_create(const hlo_module *module, bool flushes_denormals,
                                 hlo_program **out_program);
/* A program in which the functions of `module` replace those of `base` with the same index, and
 * are prepared. `base` must have prepared all that they call, and must outlive it. */
hloref_error *hlo_program_derive(const hlo_program *base, const hlo_module *module,
                                 const hlo_kernels *kernels, hlo_program **out_program);
void hlo_program_free(hlo_program *program);

/* Plans `function` and all that it may call, unless that is done. */
hloref_error *hlo_program_prepare(hlo_program *program, const hlo_function *function,
                                  const hlo_kernels *kernels);
/* Refuses a prepared function that may reach a custom call which the context has no handler for. */
hloref_error *hlo_program_check_handlers(const hlo_program *program, const hlo_function *function,
                                         const hloref_context *context);
/* Of a function that was prepared, or that such a function calls. */
const hlo_plan *hlo_program_plan(const hlo_program *program, const hlo_function *function);

/* Says why an op cannot run, if it cannot. The error has no place yet. */
hloref_error *hlo_check_support(const hlo_op *op, const hlo_kernels *kernels);

#endif
