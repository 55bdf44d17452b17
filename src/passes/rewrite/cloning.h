/* Copies IR, within a module or into another. The copy shares types and attributes with the
 * original, whose module must outlive it. Runs under the arena of the module that is written. */
#ifndef HLO_PASSES_REWRITE_CLONING_H
#define HLO_PASSES_REWRITE_CLONING_H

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
 * must be in the map, and its results are added. */
hlo_op *hlo_clone_op(hlo_value_map *map, const hlo_op *op, hlo_block *block, hlo_op *next);

/* Adds a private function without a body, whose name is `name` with a number if that is taken. */
hlo_function *hlo_add_private_function(hlo_module *module, const char *name);
/* Adds a private copy to the function's own module. */
hlo_function *hlo_clone_function(const hlo_function *function);

#endif
