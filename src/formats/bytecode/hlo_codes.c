#include "formats/bytecode/hlo_codes.h"

#include <stddef.h>

#define CHOICES(...)                 \
    .choices = (const char *const[]) \
    {                                \
        __VA_ARGS__, NULL            \
    }
#define FIELDS(...)                 \
    .fields = (const char *const[]) \
    {                               \
        __VA_ARGS__, NULL           \
    }

const hlo_bc_record hlo_bc_records[] = {
    {"comparison_direction", {2, 2, 0, 3}, CHOICES("EQ", "NE", "GE", "GT", "LE", "LT")},
    {"comparison_type",
     {3, 3, 1, 4},
     CHOICES("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED")},
    {"fft_type", {6, 6, -1, 7}, CHOICES("FFT", "IFFT", "RFFT", "IRFFT")},
    {"precision", {8, 8, -1, 11}, CHOICES("DEFAULT", "HIGH", "HIGHEST")},
    {"rng_algorithm", {9, 9, -1, 12}, CHOICES("DEFAULT", "THREE_FRY", "PHILOX")},
    {"rng_distribution", {10, 10, -1, 13}, CHOICES("", "UNIFORM", "NORMAL")},
    {"transpose",
     {12, 12, -1, 16},
     CHOICES("TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT")},
    {"result_accuracy_mode", {16, 17, -1, 19}, CHOICES("DEFAULT", "HIGHEST", "TOLERANCE")},
    {"kind", {-1, 14, -1, -1}, CHOICES("sharding")},
    {"fusion_kind", {-1, 15, -1, -1}, CHOICES("kLoop", "kInput", "kOutput", "kCustom")},

    {"result_alias",
     {-1, 0, -1, -1},
     FIELDS("l tuple_indices", "i result_index", "l result_tuple_indices", "n must_alias")},
    {"channel_handle", {1, 1, -1, -1}, FIELDS("i handle", "i type")},
    {"conv",
     {4, 4, -1, -1},
     FIELDS("i input_batch_dimension", "i input_feature_dimension", "l input_spatial_dimensions",
            "i kernel_input_feature_dimension", "i kernel_output_feature_dimension",
            "l kernel_spatial_dimensions", "i output_batch_dimension", "i output_feature_dimension",
            "l output_spatial_dimensions")},
    {"dot",
     {5, 5, -1, -1},
     FIELDS("l lhs_batching_dimensions", "l rhs_batching_dimensions",
            "l lhs_contracting_dimensions", "l rhs_contracting_dimensions")},
    {"gather",
     {7, 7, -1, -1},
     FIELDS("l offset_dims", "l collapsed_slice_dims", "l operand_batching_dims",
            "l start_indices_batching_dims", "l start_index_map", "i index_vector_dim")},
    {"gather",
     {7, 7, -1, -1},
     FIELDS("l offset_dims", "l collapsed_slice_dims", "l start_index_map", "i index_vector_dim")},
    {"scatter",
     {11, 11, -1, -1},
     FIELDS("l update_window_dims", "l inserted_window_dims", "l input_batching_dims",
            "l scatter_indices_batching_dims", "l scatter_dims_to_operand_dims",
            "i index_vector_dim")},
    {"scatter",
     {11, 11, -1, -1},
     FIELDS("l update_window_dims", "l inserted_window_dims", "l scatter_dims_to_operand_dims",
            "i index_vector_dim")},
    {"type_extensions", {13, 13, -1, 18}, FIELDS("s bounds")},
    {"output_operand_alias",
     {14, 16, -1, 10},
     FIELDS("l output_tuple_indices", "i operand_index", "l operand_tuple_indices")},
    {"dot_algorithm",
     {15, -1, -1, -1},
     FIELDS("t lhs_precision_type", "t rhs_precision_type", "t accumulation_type",
            "i lhs_component_count", "i rhs_component_count", "i num_primitive_operations",
            "b allow_imprecise_accumulation")},
    {"result_accuracy", {17, 18, -1, 20}, FIELDS("d atol", "d rtol", "i ulps", "a mode")},
    {0},
};
