/* The hooks that rows may name in their syntax. It is all that a row knows of the text format.
 * formats/mlir_text/op_syntax.h explains syntax strings. */
#ifndef HLO_FORMATS_MLIR_TEXT_SYNTAX_HOOKS_H
#define HLO_FORMATS_MLIR_TEXT_SYNTAX_HOOKS_H

#include "ir/op_def.h"

/* "dense<1> : T", with an attribute dictionary before or after it. */
extern const hlo_syntax_hook hlo_constant_syntax;
/* "e5m10". */
extern const hlo_syntax_hook hlo_float_format_syntax;
/* "@target", which becomes a string. */
extern const hlo_syntax_hook hlo_call_target_syntax;
/* ", precision = [DEFAULT, HIGH]", which is optional. */
extern const hlo_syntax_hook hlo_precision_syntax;
/* ", batching_dims = [0] x [0], contracting_dims = [2] x [1]", a precision and an algorithm. */
extern const hlo_syntax_hook hlo_dot_general_syntax;
/* "dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]}". */
extern const hlo_syntax_hook hlo_convolution_syntax;
/* "[0:4, 1:7:2]". */
extern const hlo_syntax_hook hlo_slice_syntax;
/* A type, which is that of the result. */
extern const hlo_syntax_hook hlo_result_type_syntax;
/* Nothing: the result is the state of a random generator. */
extern const hlo_syntax_hook hlo_gives_state_syntax;
extern const hlo_syntax_hook hlo_composite_syntax, hlo_reduce_syntax, hlo_while_syntax,
    hlo_scan_syntax;

/* The dialects that stand beside HLO, in all their past forms. */

/* ": A, B -> R", where the arrow and even the colon may be missing. The result is then a shape, a
 * size, an index, a witness or an i1. */
extern const hlo_syntax_hook hlo_gives_shape_syntax, hlo_gives_size_syntax, hlo_gives_index_syntax,
    hlo_gives_witness_syntax, hlo_gives_bool_syntax;
/* The same for ops that have no arrow today, as their result can only be of that type. */
extern const hlo_syntax_hook hlo_only_shape_syntax, hlo_only_size_syntax;

/* Each of the rest is named after its op. */
extern const hlo_syntax_hook hlo_const_shape_syntax, hlo_const_size_syntax, hlo_assuming_syntax,
    hlo_shape_reduce_syntax, hlo_to_extent_tensor_syntax;

/* "overflow<...>" or "fastmath<...>", which only permit other results, and so are dropped. */
extern const hlo_syntax_hook hlo_arith_flags_syntax;
/* The same, and then the operands' type, of whose shape the result has i1s. */
extern const hlo_syntax_hook hlo_arith_predicate_syntax;
extern const hlo_syntax_hook hlo_arith_select_syntax;

extern const hlo_syntax_hook hlo_dim_syntax, hlo_from_elements_syntax, hlo_load_syntax,
    hlo_store_syntax, hlo_allocation_syntax, hlo_generate_syntax, hlo_subtensor_syntax,
    hlo_tensor_pad_syntax, hlo_reassociation_syntax, hlo_memref_copy_syntax, hlo_to_tensor_syntax,
    hlo_to_buffer_syntax, hlo_global_syntax;

extern const hlo_syntax_hook hlo_scf_for_syntax, hlo_scf_if_syntax, hlo_scf_while_syntax,
    hlo_scf_parallel_syntax, hlo_scf_reduce_syntax, hlo_scf_condition_syntax, hlo_branch_syntax;

extern const hlo_syntax_hook hlo_expectation_syntax;
extern const hlo_syntax_hook hlo_shardy_collective_syntax, hlo_shardy_computation_syntax;

#endif
