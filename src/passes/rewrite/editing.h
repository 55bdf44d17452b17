/* What rewrites build and change IR with. All of it runs under the module's arena.
 *
 * A rewrite replaces a value by letting a cast take it over, so that the facts about its slot still
 * hold. Until hlo_tidy, a cast may be between any types. */
#ifndef HLO_PASSES_REWRITE_EDITING_H
#define HLO_PASSES_REWRITE_EDITING_H

#include "ir/emit.h"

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
