/* The op table. Each family's file ends with its rows; this lists the families. */
#ifndef HLO_OPS_REGISTRY_H
#define HLO_OPS_REGISTRY_H

#include "ir/op_def.h"

/* Abbreviations for rows. */
#define HLO_OP(op_name, op_dialects, operand_count, result_count)              \
    .name = (op_name), .dialects = (op_dialects), .operands = (operand_count), \
    .results = (result_count)
#define HLO_OPTIONAL(key, of_kind)       \
    {                                    \
        .name = (key), .kind = (of_kind) \
    }
#define HLO_REQUIRED(key, of_kind)                         \
    {                                                      \
        .name = (key), .kind = (of_kind), .required = true \
    }
#define HLO_SCHEMA(...) ((const hlo_attr_schema[]){__VA_ARGS__, {0}})
#define HLO_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const hlo_op_def *const hlo_ops[];

/* clang-format off */
#define HLO_FAMILIES(EACH) \
    EACH(hlo_arith_ops) \
    EACH(hlo_arithmetic_ops) \
    EACH(hlo_batch_norm_ops) \
    EACH(hlo_call_ops) \
    EACH(hlo_check_ops) \
    EACH(hlo_collective_ops) \
    EACH(hlo_comparison_ops) \
    EACH(hlo_control_ops) \
    EACH(hlo_conversion_ops) \
    EACH(hlo_convolution_ops) \
    EACH(hlo_dot_ops) \
    EACH(hlo_dynamic_shape_ops) \
    EACH(hlo_export_ops) \
    EACH(hlo_fft_ops) \
    EACH(hlo_gather_ops) \
    EACH(hlo_host_call_ops) \
    EACH(hlo_interpreter_ops) \
    EACH(hlo_iree_ops) \
    EACH(hlo_lapack_ops) \
    EACH(hlo_linear_algebra_ops) \
    EACH(hlo_maths_ops) \
    EACH(hlo_memref_ops) \
    EACH(hlo_mhlo_ops) \
    EACH(hlo_movement_ops) \
    EACH(hlo_quantized_ops) \
    EACH(hlo_random_ops) \
    EACH(hlo_reduce_ops) \
    EACH(hlo_scatter_ops) \
    EACH(hlo_scf_ops) \
    EACH(hlo_shape_ops) \
    EACH(hlo_shape_change_ops) \
    EACH(hlo_shardy_ops) \
    EACH(hlo_slice_ops) \
    EACH(hlo_sort_ops) \
    EACH(hlo_tensor_ops) \
    EACH(hlo_token_ops) \
    EACH(hlo_tuple_ops) \
    EACH(hlo_window_ops)
/* clang-format on */

#define HLO_DECLARE_FAMILY(rows) extern const hlo_op_def rows[];
HLO_FAMILIES(HLO_DECLARE_FAMILY)

#endif
