/* What follows from an op's role: its kind, and how values flow through it. */
#ifndef HLO_IR_ROLES_H
#define HLO_IR_ROLES_H

#include "ir/module.h"
#include "kernels/kernels.h"

/* The row that describes an op: for a known custom_call, its target's. NULL if there is none. */
static inline const hlo_op_def *hlo_row_of(const hlo_op *op)
{
    return op->target ? op->target : op->def;
}

/* Accepts NULL, which is the op of a block's argument. */
static inline hlo_role hlo_role_of(const hlo_op *op)
{
    return op && op->def ? hlo_row_of(op)->role : HLO_NO_ROLE;
}

static inline bool hlo_role_folds(hlo_role role)
{
    return role >= HLO_REDUCES && role <= HLO_SELECTS_AND_SCATTERS;
}

static inline bool hlo_role_moves_elements(hlo_role role)
{
    return role >= HLO_MOVES_ELEMENTS && role <= HLO_GATHERS_ALONG;
}

static inline bool hlo_role_measures(hlo_role role)
{
    return role >= HLO_READS_SHAPE && role <= HLO_READS_RANK;
}

static inline bool hlo_role_has_links(hlo_role role)
{
    return role >= HLO_RUNS_ONCE;
}

/* Whether it runs its first region again and again, in order. */
static inline bool hlo_role_loops(hlo_role role)
{
    return role >= HLO_LOOPS_WHILE || role == HLO_LOOPS_OVER_SLICES;
}

/* Whether the op is a call, a loop or a branch, or only encloses other ops. */
static inline bool hlo_is_control(const hlo_op *op)
{
    return hlo_role_of(op) >= HLO_CALLS;
}

static inline bool hlo_runs_one_region_once(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    return role >= HLO_ENCLOSES && role <= HLO_CHOOSES_BY_INDEX;
}

/* The region with which an op folds two elements into one, or NULL. */
static inline const hlo_region *hlo_combiner(const hlo_op *op)
{
    return op->region_count && hlo_role_folds(hlo_role_of(op)) ? op->regions[op->region_count - 1]
                                                               : NULL;
}

/* Whether an operand of an op that moves elements says which ones, rather than holds them. */
static inline bool hlo_operand_steers(const hlo_op *op, int index)
{
    return hlo_row_of(op)->steering >> (index < 31 ? index : 31) & 1;
}

/* Whether running the op, with all in its regions, does nothing but give results. */
bool hlo_is_pure(const hlo_op *op);

/* The operands from `first` on, of an op or of a region's exit, become each list in `to`. */
typedef struct {
    int first;
    hlo_ssas to[3];
    int list_count;
} hlo_link;

/* From the operands of `op` into a region, which may not be the only one that they reach. */
hlo_link hlo_link_into(const hlo_op *op, int region);
hlo_link hlo_link_out_of(const hlo_op *op, int region);

/* Whether an op ends a region, rather than going to another block. */
static inline bool hlo_is_exit(const hlo_op *op)
{
    return op && hlo_op_has(op, HLO_TERMINATOR) && !op->successor_count;
}

/* The one region that an op will run, given its first operand or NULL; -1 if there is none. */
int hlo_chosen_region(const hlo_op *op, const hlo_value *selector);

/* The kernel of a region that is one commutative op on its two arguments: ADD, MULTIPLY, MAXIMUM,
 * MINIMUM, AND, OR or XOR. Any other region gives HLO_K_NONE. */
hlo_kernel hlo_region_kernel(const hlo_region *region);

#endif
