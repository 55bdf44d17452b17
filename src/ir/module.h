/* The IR: a module of functions, whose regions hold blocks of ops on SSA values.
 *
 * Everything lives in the module's arena. Functions that build IR must run under hlo_arena_run.
 * Once verified, a module is only read, so threads may share it. */
#ifndef HLO_IR_MODULE_H
#define HLO_IR_MODULE_H

#include "base/source.h"
#include "ir/location.h"
#include "ir/op_def.h"

typedef struct hlo_block hlo_block;
typedef struct hlo_region hlo_region;
typedef struct hlo_module hlo_module;

/* One operand of an op, as a member of its value's list of uses. */
typedef struct hlo_use {
    hlo_op *op;
    struct hlo_use *next;
    struct hlo_use **link; /* what points to this; NULL once the op is removed */
} hlo_use;

typedef struct {
    const hlo_type *type;
    hlo_op *op;                   /* that defines it; NULL for a block argument */
    hlo_block *block;             /* that it is an argument of; NULL for a result */
    int slot;                     /* its number within the function */
    hlo_use *uses;                /* in no order; NULL if it is unused */
    const hlo_location *location; /* of a block argument */
} hlo_ssa;

typedef struct {
    hlo_ssa **items;
    int count;
} hlo_ssas;

struct hlo_op {
    const char *name;      /* in today's spelling, with the dialect */
    const hlo_op_def *def; /* NULL if the op is unknown */
    unsigned dialect;
    bool broadcasts;          /* it is the row's chlo.broadcast_* form */
    bool is_settled;          /* its rule has seen every operand value that it may read */
    const hlo_op_def *target; /* of a custom_call; NULL if unknown */

    hlo_ssas operands, results; /* operands change only through the functions below */
    hlo_use *uses;              /* one for each operand */
    hlo_fields attrs;
    hlo_region **regions;
    int region_count;
    /* The successors' arguments are the op's last operands, in order. */
    hlo_block **successors;
    int successor_count;

    hlo_block *block;
    hlo_op *previous, *next;
    hlo_place place;
};

struct hlo_block {
    hlo_ssas arguments;
    hlo_op *first, *last;
    hlo_region *region;
    int index; /* within the region */
};

struct hlo_region {
    hlo_block **blocks;
    int block_count;
    hlo_op *op; /* NULL for a function's body */
    hlo_function *function;
};

struct hlo_function {
    const char *name;
    bool is_public;
    hlo_types arguments, results;
    hlo_region body; /* without blocks in a declaration */
    /* Only in an optimised function: constant ops whose values every call starts with. */
    hlo_block *constants;
    int slot_count;
    hlo_fields attrs; /* with arg_attrs and res_attrs, as in the generic form */
    hlo_module *module;
    int index; /* within the module */
    int scope; /* the number of the `module` op that held it; see ir/scopes.h */
    hlo_place place;
};

struct hlo_module {
    hlo_arena arena;
    hlo_source source; /* what places refer to; a built module has only its name */
    bool has_own_text; /* the source is this very module in MLIR text, and not its origin */
    hlo_op_table table;
    const char *name; /* may be NULL */
    hlo_fields attrs;
    hlo_function **functions;
    int function_count;
    hlo_names functions_by_name;
    hlo_function globals; /* its one block holds the ops that stand outside every function */
    hlo_module *origin;   /* that it shares memory with, and whose source it has; may be NULL */
    _Atomic int sharers;  /* its owners, but for the first */
};

/* Without functions or a source. */
hloref_error *hlo_module_create(hlo_op_table table, hlo_module **out_module);
hlo_module *hlo_module_retain(const hlo_module *module);
/* Frees it with its last owner. Accepts NULL. */
void hlo_module_free(hlo_module *module);

/* Reading */

static inline const hlo_type *hlo_operand_type(const hlo_op *op, int index)
{
    return op->operands.items[index]->type;
}

static inline const hlo_type *hlo_result_type(const hlo_op *op, int index)
{
    return op->results.items[index]->type;
}

/* A known custom_call has its target's traits. */
static inline bool hlo_op_has(const hlo_op *op, unsigned traits)
{
    return op->def && ((op->target ? op->target : op->def)->traits & traits);
}

static inline hlo_module *hlo_op_module(const hlo_op *op)
{
    return op->block->region->function->module;
}

static inline hlo_arena *hlo_op_arena(const hlo_op *op)
{
    return &hlo_op_module(op)->arena;
}

/* Which operand of `use->op` it is. */
static inline int hlo_use_index(const hlo_use *use)
{
    return (int)(use - use->op->uses);
}

static inline hlo_ssas hlo_region_arguments(const hlo_region *region)
{
    return region->blocks[0]->arguments;
}

/* The name that the location of a function's argument gives it, or NULL. The arguments of JAX's
 * private functions have the location of a call, which is no name. */
const char *hlo_argument_label(const hlo_ssa *argument);

/* A terminator that leaves the region, or NULL. The verifier makes sure that the regions of a
 * known op have one, and that all of a region's give the same types. */
const hlo_op *hlo_region_exit(const hlo_region *region);

/* The value if a constant op defines it, or else NULL. */
hlo_value *hlo_ssa_constant(const hlo_ssa *ssa);

/* Visits each op before those in its regions, until a visit fails. A visit may insert ops before
 * or after the one that it was given, or remove it; inserted ops are not visited. */
hloref_error *hlo_walk(const hlo_region *region, hloref_error *(*visit)(hlo_op *op, void *data),
                       void *data);

/* Gives a placeless error the op's name and place. */
HLO_MAKES_ERROR hloref_error *hlo_error_in_op(hloref_error *error, const hlo_op *op);
/* Gives a placeless error the function's place. */
HLO_MAKES_ERROR hloref_error *hlo_error_in_function(hloref_error *error,
                                                    const hlo_function *function);
/* Gives up the work under the module's arena, with an error about `op`. */
_Noreturn void hlo_abandon_at(const hlo_op *op, hloref_error *error);

/* Building and editing. See also ir/emit.h and ir/clone.h. */

const hlo_type *hlo_type_keep(hlo_module *module, const hlo_type *type);
hlo_function *hlo_function_add(hlo_module *module);
/* Also renames: symbols follow their function. */
void hlo_function_set_name(hlo_function *function, const char *name);
/* `name`, with a number if a function has that name. */
const char *hlo_unused_function_name(hlo_module *module, const char *name);
/* Adds a private function without a body, under an unused name. */
hlo_function *hlo_add_private_function(hlo_module *module, const char *name);
hlo_block *hlo_region_add_block(hlo_region *region);
/* The same in two steps, for a block that is named before its turn. */
hlo_block *hlo_block_create(hlo_region *region);
void hlo_block_append(hlo_block *block);
hlo_ssa *hlo_block_add_argument(hlo_block *block, const hlo_type *type);

/* Names the op, which finds its row. `name` is in today's spelling, and must outlive the module. */
void hlo_op_set_name(hlo_op *op, const char *name);
/* Makes an op, still without a name, before `next` or else at the end of `block`. */
hlo_op *hlo_op_insert(hlo_block *block, hlo_op *next);
/* Each makes a named op, with the place of its neighbour or the one given. */
hlo_op *hlo_op_insert_before(hlo_op *next, const char *name);
hlo_op *hlo_op_insert_after(hlo_op *previous, const char *name);
hlo_op *hlo_op_append(hlo_block *block, const char *name, hlo_place place);
/* Makes an op at the end of `block` with the name, attributes and place of `model`. */
hlo_op *hlo_op_insert_like(hlo_block *block, const hlo_op *model);
/* The op and those in its regions no longer count as uses, but may still be read. */
void hlo_op_remove(hlo_op *op);
void hlo_op_move_before(hlo_op *op, hlo_op *next);
void hlo_op_move_to_end(hlo_op *op, hlo_block *block);

void hlo_op_add_operand(hlo_op *op, hlo_ssa *operand);
void hlo_op_set_operand(hlo_op *op, int index, hlo_ssa *operand);
/* Copies the list, which may be a part of the op's own. The old list stays as it was. */
void hlo_op_set_operands(hlo_op *op, hlo_ssas operands);
void hlo_replace_uses(hlo_ssa *value, hlo_ssa *replacement);
/* The argument must be unused. */
void hlo_block_remove_argument(hlo_block *block, int index);
hlo_ssa *hlo_op_add_result(hlo_op *op, const hlo_type *type);
hlo_region *hlo_op_add_region(hlo_op *op);

#endif
