/* Copies IR, within a module or into another. Runs under the arena of the module that is written.
 *
 * A copy shares types, locations and attributes, and so the data of constants, with the original.
 * A module that is derived from another therefore keeps that one alive. */
#ifndef HLO_IR_CLONE_H
#define HLO_IR_CLONE_H

#include "ir/module.h"

/* From one function's values to those that stand for them in a copy. All zeros is empty. */
typedef struct {
    hlo_names by_slot;
} hlo_value_map;

void hlo_map_value(hlo_value_map *map, hlo_arena *arena, const hlo_ssa *from, hlo_ssa *to);
/* NULL if the value is not in the map. */
hlo_ssa *hlo_mapped_value(const hlo_value_map *map, const hlo_ssa *from);

/* The op's operands, and then the values from outside that its regions use. Some may repeat. */
hlo_ssas hlo_op_inputs(hlo_arena *arena, const hlo_op *op);

/* Copies an op that has no successors to before `next`, or else to the end of `block`. Its inputs
 * must be in the map, and its results are added. Its symbols name the same functions as before. */
hlo_op *hlo_clone_op(hlo_value_map *map, const hlo_op *op, hlo_block *block, hlo_op *next);
/* Adds a private copy to `module`, whose name gets a number if it is taken. */
hlo_function *hlo_clone_function(const hlo_function *function, hlo_module *module);

/* A module without functions, with the globals of `origin`, to copy parts of that one into. */
hloref_error *hlo_module_derive(const hlo_module *origin, hlo_module **out_module);
/* Completes a derived module: copies the functions of its origin that its symbols name, and those
 * that theirs do, and points the symbols at the copies. */
void hlo_clone_callees(hlo_module *module);
/* The whole module. Its functions keep their indices. */
hloref_error *hlo_module_clone(const hlo_module *module, hlo_module **out_copy);

#endif
