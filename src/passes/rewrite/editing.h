/* What rewrites build and change IR with. All of it runs under the module's arena.
 *
 * The IR keeps no lists of uses. A rewrite therefore replaces a value by letting a cast take it
 * over, and hlo_tidy then removes the casts that do nothing. */
#ifndef HLO_PASSES_REWRITE_EDITING_H
#define HLO_PASSES_REWRITE_EDITING_H

#include "ir/module.h"

#define HLO_VALUES(...)                     \
    ((hlo_ssas){(hlo_ssa *[]){__VA_ARGS__}, \
                (int)(sizeof((hlo_ssa *[]){__VA_ARGS__}) / sizeof(hlo_ssa *))})

static inline hlo_arena *hlo_op_arena(const hlo_op *op)
{
    return &hlo_op_module(op)->arena;
}

/* Gives up on the whole rewrite, with an error about `op`. */
_Noreturn void hlo_abandon_at(const hlo_op *op, hloref_error *error);

extern const hlo_type hlo_index_type;
/* tensor<Nxindex>, or tensor<?xindex> for HLO_UNRANKED. */
const hlo_type *hlo_extents_type(hlo_module *module, int rank);

/* Each of these inserts ops before `next`. */

/* `type` is NULL for an op without a result, which then gives NULL. */
hlo_ssa *hlo_emit(hlo_op *next, const char *name, hlo_ssas operands, const hlo_type *type);
hlo_ssa *hlo_emit_index(hlo_op *next, int64_t value);
/* An integer constant of any type that can hold `value`, in `dialect` if that has one. */
hlo_ssa *hlo_emit_constant(hlo_op *next, unsigned dialect, const hlo_type *type, hlo_value *value);
/* Gives `value` itself if it has the type. Until hlo_tidy, a cast may be between any types. */
hlo_ssa *hlo_emit_cast(hlo_op *next, hlo_ssa *value, const hlo_type *type);

void hlo_cast_operand(hlo_op *op, int index, const hlo_type *type);
/* Makes the op give `type`, and casts that for its users. */
void hlo_cast_result(hlo_op *op, int index, const hlo_type *type);
/* Gives the result's users `value` instead. */
void hlo_replace_result(hlo_op *op, int index, hlo_ssa *value);
/* Replaces the op with one of its regions, a single block whose arguments are not used. */
void hlo_inline_region(hlo_op *op, int index);

/* The number of uses of each of a function's values, by slot. */
typedef struct {
    int *counts;
    int slot_count;
} hlo_uses;

hlo_uses hlo_count_uses(const hlo_function *function);
/* Makes every cast a valid one, and removes those that do nothing. Then removes the ops that have
 * no effect and whose results are unused, unless they were so `before`. */
void hlo_tidy(hlo_function *function, hlo_uses before);

#endif
