/* What the analysis and the rewrites know about an op beyond its row: how values flow through it,
 * and what it has to do with shapes. */
#ifndef HLO_PASSES_REWRITE_OP_ROLES_H
#define HLO_PASSES_REWRITE_OP_ROLES_H

#include "ir/module.h"

typedef enum {
    HLO_NO_ROLE,
    HLO_CALLS,
    HLO_MAKES_TUPLE,
    HLO_READS_TUPLE,
    HLO_ASSERTS,    /* its first operand */
    HLO_CONSTRAINS, /* it gives a witness, or stops the run */

    HLO_READS_SHAPE,
    HLO_READS_SIZE, /* of the dimension that an attribute or the second operand names */
    HLO_READS_RANK,
    HLO_BROADCASTS_SHAPES,
    /* Each element of its results is a constant or, maybe in another type, one of the operands'. */
    HLO_MOVES_ELEMENTS,
    HLO_TAKES_SHAPE, /* the last operand is the result's shape */

    /* These pass values through their regions, as their links say. */
    HLO_RUNS_ONCE,
    HLO_CHOOSES_BY_TRUTH,
    HLO_CHOOSES_BY_INDEX,
    HLO_LOOPS_WHILE,
    HLO_LOOPS_IN_TWO_PARTS,
    HLO_LOOPS_OVER_RANGE,
} hlo_role;

hlo_role hlo_role_of(const hlo_op *op);

/* Whether an operand of an op that moves elements says which ones, rather than holds them. */
bool hlo_operand_steers(const hlo_op *op, int index);

static inline bool hlo_role_has_links(hlo_role role)
{
    return role >= HLO_RUNS_ONCE;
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

/* The dimension of a chlo.broadcast_* op's result that dimension `d` of an operand goes to. */
int hlo_broadcast_target(const hlo_op *op, int operand_rank, int result_rank, int d);

/* The one region that an op will run, given its first operand or NULL; -1 if there is none. */
int hlo_chosen_region(const hlo_op *op, const hlo_value *selector);

#endif
