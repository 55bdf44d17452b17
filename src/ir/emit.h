/* Makes whole ops in one call. All of it runs under the module's arena. */
#ifndef HLO_IR_EMIT_H
#define HLO_IR_EMIT_H

#include "ir/module.h"

#define HLO_VALUES(...)                     \
    ((hlo_ssas){(hlo_ssa *[]){__VA_ARGS__}, \
                (int)(sizeof((hlo_ssa *[]){__VA_ARGS__}) / sizeof(hlo_ssa *))})

extern const hlo_type hlo_index_type;
/* tensor<Nxindex>, or tensor<?xindex> for HLO_UNRANKED. */
const hlo_type *hlo_extents_type(hlo_module *module, int rank);

/* Adds a public function whose body is an empty return, before which ops can be made. Arguments
 * and results are added to its block and to that return, until hlo_finish_function. */
hlo_op *hlo_start_function(hlo_module *module, const char *name);
void hlo_finish_function(hlo_op *exit);

/* Gives the region a block and a terminator, where it lacks them. */
void hlo_complete_region(hlo_region *region, const char *terminator);

/* Each of these inserts ops before `next`. */

/* `type` is NULL for an op without a result, which then gives NULL. */
hlo_ssa *hlo_emit(hlo_op *next, const char *name, hlo_ssas operands, const hlo_type *type);
hlo_ssa *hlo_emit_index(hlo_op *next, int64_t value);
/* A constant of any type that can hold `value`, in `dialect` if that has one. */
hlo_ssa *hlo_emit_constant(hlo_op *next, unsigned dialect, const hlo_type *type, hlo_value *value);
/* Gives `value` itself if it has the type. */
hlo_ssa *hlo_emit_cast(hlo_op *next, hlo_ssa *value, const hlo_type *type);

#endif
