/* The changes that the reducer tries. Each makes the draft strictly simpler, so that it ends. */
#ifndef HLO_JUDGE_SHRINK_EDITS_H
#define HLO_JUDGE_SHRINK_EDITS_H

#include "judge/shrink/draft.h"

/* op_edits.c */

/* The exception, which is made only once: it lets one run find the first value that is wrong. */
hlo_edit hlo_return_every_value;
hlo_edit hlo_keep_wrong_result;
/* Keeps the ops next to the results. The reference's values become arguments for the others. */
hlo_edit hlo_keep_last_ops;
hlo_edit hlo_drop_results;
/* Drops half of the ops, then a quarter, and so on. What they used is returned instead. */
hlo_edit hlo_drop_ops;
/* Gives an op's users one of its operands. */
hlo_edit hlo_bypass_op;
hlo_edit hlo_op_to_constant;
hlo_edit hlo_constant_to_argument;
hlo_edit hlo_drop_operand;

/* control_edits.c */

/* Puts a callee, a branch or the first turns of a loop in the op's place. */
hlo_edit hlo_inline_op;
/* Drops a value that a loop carries, or a result of a branch. */
hlo_edit hlo_drop_carried_value;

/* type_edits.c */

/* Makes an element type f32, i32 or ui32. */
hlo_edit hlo_use_common_element;
hlo_edit hlo_shrink_size;
/* In one argument or constant alone, which parts sizes that are only equal by chance. */
hlo_edit hlo_shrink_one_size;
hlo_edit hlo_drop_unit_sizes;
hlo_edit hlo_shrink_attribute;

/* data_edits.c */

hlo_edit hlo_simplify_data;

#endif
