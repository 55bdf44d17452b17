/* What the families of the dialects beside HLO have in common. */
#ifndef HLO_OPS_DIALECTS_DIALECT_ROWS_H
#define HLO_OPS_DIALECTS_DIALECT_ROWS_H

#include "exec/execute.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/dialects/shape_values.h"
#include "infer/dialects/signatures.h"
#include "ops/registry.h"

#define HLO_ROW(op_dialects, op_name, operand_count, result_count, more_traits) \
    HLO_OP(op_name, op_dialects, operand_count, result_count),                  \
        .traits = HLO_ANY_TYPES | (more_traits)

#define HLO_YIELD(op_dialects, op_name, operand_count)               \
    HLO_ROW(op_dialects, op_name, operand_count, 0, HLO_TERMINATOR), \
        .syntax = "attrs %* :operands", .infer = hlo_infer_yield

#define HLO_SEGMENTS_ATTR                                                            \
    {                                                                                \
        .name = "operandSegmentSizes", .kind = HLO_ATTR_INTEGERS, .element = HLO_I32 \
    }

/* Makes an integer tensor. Refuses a value that the element type cannot hold, but leaves the
 * tensor for the caller to release. */
hloref_error *hlo_make_integer(const hlo_step *step, hlo_element element, int64_t value,
                               hlo_value **out_scalar);
hloref_error *hlo_make_integers(const hlo_step *step, hlo_element element, const int64_t *values,
                                int64_t count, hlo_value **out_vector);

/* The `eval` of an op that gives a witness, or the end of one. */
hloref_error *hlo_eval_true_witness(hlo_step *step);

/* Leaves NULLs behind. `to` must hold only NULLs. */
void hlo_move_values(hlo_value *to[], hlo_value *from[], int count);

/* The `eval` of an op that stops the run with its "msg" unless its operand is true. */
hloref_error *hlo_eval_assertion(hlo_step *step);

#endif
