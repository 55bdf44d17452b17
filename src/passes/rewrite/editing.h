/* What rewrites build and change IR with. All of it runs under the module's arena.
 *
 * A rewrite replaces a value by letting a cast take it over, so that the facts about its slot still
 * hold. Until hlo_tidy, a cast may be between any types. */
#ifndef HLO_PASSES_REWRITE_EDITING_H
#define HLO_PASSES_REWRITE_EDITING_H

#include "ir/emit.h"

/* The operand now reaches `op` as `type`, through a new op named `conversion`. */
void hlo_convert_operand(hlo_op *op, int index, const char *conversion, const hlo_type *type);
/* `op` now gives `type`, and a new op makes from that the value that its users know. */
void hlo_convert_result(hlo_op *op, int index, const char *conversion, const hlo_type *type);
/* The same by a cast, where the types differ. */
void hlo_cast_operand(hlo_op *op, int index, const hlo_type *type);
void hlo_cast_result(hlo_op *op, int index, const hlo_type *type);
/* Gives the result's users `value` instead. */
void hlo_replace_result(hlo_op *op, int index, hlo_ssa *value);
/* Replaces the op with one of its regions, a single block whose arguments are not used. */
void hlo_inline_region(hlo_op *op, int index);

/* Gives every value of a function a new type. Returns the old ones, by slot. */
typedef const hlo_type *hlo_retyper(const void *data, const hlo_ssa *value);
const hlo_type **hlo_retype_values(hlo_function *function, hlo_retyper *retype, const void *data);

/* Shows each known op to `edit`, and tidies each function in which that returned true. */
typedef bool hlo_editor(hlo_op *op, const void *data);
void hlo_edit_ops(hlo_module *module, hlo_editor *edit, const void *data);

/* The number of uses of each of a function's values, by slot. */
typedef struct {
    int *counts;
    int slot_count;
} hlo_use_counts;

hlo_use_counts hlo_count_uses(const hlo_function *function);
/* Makes every cast a valid one, and removes those that do nothing. Then removes the ops that have
 * no effect and whose results are unused, unless they were so `before`. */
void hlo_tidy(hlo_function *function, hlo_use_counts before);

#endif
