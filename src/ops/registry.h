/* The op table. Each family's file ends with its rows; this lists the families. */
#ifndef HLO_OPS_REGISTRY_H
#define HLO_OPS_REGISTRY_H

#include "ir/op_def.h"

/* Abbreviations for rows. */
#define HLO_SCHEMA(...) ((const hlo_attr_schema[]){__VA_ARGS__, {0}})
#define HLO_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const hlo_op_def *const hlo_ops[];

extern const hlo_op_def hlo_arith_ops[];
extern const hlo_op_def hlo_arithmetic_ops[];
extern const hlo_op_def hlo_batch_norm_ops[];
extern const hlo_op_def hlo_call_ops[];
extern const hlo_op_def hlo_check_ops[];
extern const hlo_op_def hlo_collective_ops[];
extern const hlo_op_def hlo_comparison_ops[];
extern const hlo_op_def hlo_control_ops[];
extern const hlo_op_def hlo_conversion_ops[];
extern const hlo_op_def hlo_convolution_ops[];
extern const hlo_op_def hlo_dot_ops[];
extern const hlo_op_def hlo_dynamic_shape_ops[];
extern const hlo_op_def hlo_export_ops[];
extern const hlo_op_def hlo_fft_ops[];
extern const hlo_op_def hlo_gather_ops[];
extern const hlo_op_def hlo_interpreter_ops[];
extern const hlo_op_def hlo_iree_ops[];
extern const hlo_op_def hlo_linear_algebra_ops[];
extern const hlo_op_def hlo_maths_ops[];
extern const hlo_op_def hlo_memref_ops[];
extern const hlo_op_def hlo_mhlo_ops[];
extern const hlo_op_def hlo_movement_ops[];
extern const hlo_op_def hlo_quantized_ops[];
extern const hlo_op_def hlo_random_ops[];
extern const hlo_op_def hlo_reduce_ops[];
extern const hlo_op_def hlo_scatter_ops[];
extern const hlo_op_def hlo_scf_ops[];
extern const hlo_op_def hlo_shape_ops[];
extern const hlo_op_def hlo_shape_change_ops[];
extern const hlo_op_def hlo_shardy_ops[];
extern const hlo_op_def hlo_slice_ops[];
extern const hlo_op_def hlo_sort_ops[];
extern const hlo_op_def hlo_tensor_ops[];
extern const hlo_op_def hlo_token_ops[];
extern const hlo_op_def hlo_tuple_ops[];
extern const hlo_op_def hlo_window_ops[];

#endif
