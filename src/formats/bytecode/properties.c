#include "formats/bytecode/properties.h"

#include <string.h>

#include "formats/bytecode/entry_parts.h"

#define NAMES(...)        \
    (const char *const[]) \
    {                     \
        __VA_ARGS__, NULL \
    }

/* An op without a dialect is of any HLO dialect, and a dialect with its dot stands for all its ops.
 * A ? marks what is optional, and a # the sizes of two groups of operands or results. */
typedef struct {
    const char *ops;
    const char *const *names;
} layout;

static const layout broadcasting = {"", NAMES("?broadcast_dimensions")};

static const layout layouts[] = {
    {"builtin.module", NAMES("?sym_name", "?sym_visibility")},
    {"func.call", NAMES("?arg_attrs", "callee", "?no_inline", "?res_attrs")},
    {"func.func", NAMES("?arg_attrs", "function_type", "?no_inline", "?res_attrs", "sym_name",
                        "?sym_visibility")},
    {"all_gather",
     NAMES("all_gather_dim", "?channel_handle", "replica_groups", "?use_global_device_ids")},
    {"all_reduce", NAMES("?channel_handle", "replica_groups", "?use_global_device_ids")},
    {"stablehlo.all_to_all", NAMES("?channel_handle", "concat_dimension", "replica_groups",
                                   "split_count", "split_dimension")},
    {"batch_norm_grad batch_norm_inference batch_norm_training", NAMES("epsilon", "feature_index")},
    {"broadcast_in_dim", NAMES("broadcast_dimensions")},
    {"broadcast", NAMES("broadcast_sizes")},
    {"cbrt cosine exponential exponential_minus_one log_plus_one log logistic rsqrt sine sqrt tan "
     "tanh acos acosh asin asinh atanh cosh sinh erf",
     NAMES("?result_accuracy")},
    {"cholesky", NAMES("?lower")},
    {"collective_broadcast", NAMES("?channel_handle", "replica_groups")},
    {"collective_permute", NAMES("?channel_handle", "source_target_pairs")},
    {"compare", NAMES("?compare_type", "comparison_direction")},
    {"composite", NAMES("?composite_attributes", "decomposition", "name", "?version")},
    {"concatenate get_dimension_size set_dimension_size", NAMES("dimension")},
    {"constant constant_like sdy.constant arith.constant", NAMES("value")},
    {"convolution mhlo.dynamic_conv",
     NAMES("batch_group_count", "dimension_numbers", "feature_group_count", "?lhs_dilation",
           "?padding", "?precision_config", "?rhs_dilation", "?window_reversal",
           "?window_strides")},
    {"cross-replica-sum", NAMES("replica_groups")},
    {"stablehlo.custom_call",
     NAMES("?api_version", "?backend_config", "call_target_name", "?called_computations",
           "?has_side_effect", "?operand_layouts", "?output_operand_aliases", "?result_layouts")},
    {"dot_general", NAMES("?algorithm", "dot_dimension_numbers", "?precision_config")},
    {"dot", NAMES("?precision_config")},
    {"dynamic_broadcast_in_dim", NAMES("broadcast_dimensions", "?known_expanding_dimensions",
                                       "?known_nonexpanding_dimensions")},
    {"stablehlo.dynamic_conv",
     NAMES("batch_group_count", "dimension_numbers", "feature_group_count", "?lhs_dilation",
           "?precision_config", "?rhs_dilation", "?window_reversal", "?window_strides")},
    {"dynamic_gather", NAMES("dimension_numbers", "?indices_are_sorted")},
    {"dynamic_iota iota", NAMES("iota_dimension")},
    {"dynamic_slice", NAMES("slice_sizes")},
    {"einsum unary_einsum", NAMES("einsum_config")},
    {"fft", NAMES("fft_length", "fft_type")},
    {"gather", NAMES("dimension_numbers", "?indices_are_sorted", "slice_sizes")},
    {"get_tuple_element", NAMES("index")},
    {"infeed", NAMES("?infeed_config", "?layout")},
    {"map reduce reverse", NAMES("dimensions")},
    {"outfeed", NAMES("?outfeed_config")},
    {"pad", NAMES("edge_padding_high", "edge_padding_low", "interior_padding")},
    {"recv send", NAMES("channel_handle", "?is_host_transfer", "?source_target_pairs")},
    {"reduce_precision", NAMES("exponent_bits", "mantissa_bits")},
    {"reduce_scatter",
     NAMES("?channel_handle", "replica_groups", "scatter_dimension", "?use_global_device_ids")},
    {"reduce_window", NAMES("?base_dilations", "?padding", "?window_dilations", "window_dimensions",
                            "?window_strides")},
    {"rng_bit_generator", NAMES("rng_algorithm")},
    {"rng", NAMES("rng_distribution")},
    {"scatter", NAMES("?indices_are_sorted", "scatter_dimension_numbers", "?unique_indices")},
    {"select_and_scatter", NAMES("?padding", "?window_dimensions", "?window_strides")},
    {"slice", NAMES("limit_indices", "start_indices", "strides")},
    {"sort", NAMES("?dimension", "?is_stable")},
    {"torch_index_select", NAMES("batch_dims", "dim")},
    {"transpose", NAMES("permutation")},
    {"triangular_solve", NAMES("left_side", "lower", "transpose_a", "unit_diagonal")},
    {"mhlo.all_to_all", NAMES("?channel_handle", "?concat_dimension", "replica_groups",
                              "?split_count", "?split_dimension")},
    {"async_start", NAMES("called_computation", "execution_thread")},
    {"copy", NAMES("?cross_program_prefetch_index")},
    {"mhlo.custom_call", NAMES("?api_version", "?backend_config", "call_target_name",
                               "?called_computations", "?custom_call_schedule", "?has_side_effect",
                               "?operand_layouts", "?output_operand_aliases", "?result_layouts")},
    {"domain", NAMES("entry_metadata", "exit_metadata", "kind")},
    {"fusion", NAMES("?fusion_kind", "?output_operand_aliases")},
    {"ragged_dot", NAMES("?precision_config", "ragged_dot_dimension_numbers")},
    {"topk", NAMES("k", "?largest")},
    {"trace", NAMES("tag")},
    {"xla.rng_get_and_update_state", NAMES("delta")},
    {"broadcast_compare", NAMES("?broadcast_dimensions", "?compare_type", "comparison_direction")},
    {"top_k", NAMES("k")},
    {"sdy.all_gather", NAMES("gathering_axes", "out_sharding")},
    {"sdy.all_reduce", NAMES("out_sharding", "reduction_axes")},
    {"sdy.all_slice", NAMES("out_sharding", "slicing_axes")},
    {"sdy.all_to_all", NAMES("out_sharding", "params")},
    {"sdy.collective_permute", NAMES("out_sharding")},
    {"sdy.data_flow_edge", NAMES("?sharding")},
    {"sdy.manual_computation", NAMES("in_shardings", "manual_axes", "out_shardings")},
    {"sdy.mesh", NAMES("mesh", "sym_name")},
    {"sdy.named_computation", NAMES("?in_shardings", "name", "?out_shardings")},
    {"sdy.propagation_barrier", NAMES("allowed_direction")},
    {"sdy.reduce_scatter", NAMES("out_sharding", "reduce_scatter_axes")},
    {"sdy.replicated_to_unreduced sdy.sharded_to_unreduced", NAMES("axes", "out_sharding")},
    {"sdy.reshard sdy.sharding_constraint", NAMES("sharding")},
    {"sdy.sharding_group", NAMES("group_id")},
    {"scan", NAMES("dimension", "?is_associative", "?is_reverse", "?scan_dim_size",
                   "#operandSegmentSizes", "#resultSegmentSizes")},
    {"collective_reduce",
     NAMES("?channel_handle", "?has_dynamic_root", "replica_groups", "?use_global_device_ids")},
    {"arith.cmpi", NAMES("predicate")},
    {"arith.cmpf", NAMES("?fastmath", "predicate")},
    {"arith.addi arith.subi arith.muli arith.shli arith.trunci", NAMES("?overflowFlags")},
    {"arith.divsi arith.divui arith.shrsi arith.shrui", NAMES("?isExact")},
    {"arith.extui arith.uitofp arith.index_castui", NAMES("?nonNeg")},
    {"arith.addf arith.subf arith.mulf arith.divf arith.truncf",
     NAMES("?fastmath", "?roundingmode")},
    {"arith.addf arith.subf arith.mulf arith.divf arith.remf arith.negf arith.extf arith.maximumf "
     "arith.minimumf arith.maxnumf arith.minnumf math.",
     NAMES("?fastmath")},
    {"shape.const_shape", NAMES("shape")},
    {"shape.const_size", NAMES("value")},
    {"shape.const_witness", NAMES("passing")},
    {"shape.broadcast shape.meet", NAMES("?error")},
    {"shape.cstr_require cf.assert", NAMES("msg")},
    {"scf.for", NAMES("?unsignedCmp")},

    /* As older and newer versions of the dialects have them. */
    {"func.func",
     NAMES("?arg_attrs", "function_type", "?res_attrs", "sym_name", "?sym_visibility")},
    {"scan", NAMES("dimension", "?is_associative", "?is_reverse", "operandSegmentSizes",
                   "resultSegmentSizes", "?scan_dim_size")},
    {"func.call", NAMES("callee")},
    {"func.call", NAMES("callee", "?no_inline")},
    {"func.call", NAMES("?arg_attrs", "callee", "?res_attrs")},
    {"stablehlo.custom_call",
     NAMES("?api_version", "?backend_config", "call_target_name", "?called_computations",
           "?has_side_effect", "?operand_layouts", "?output_operand_aliases", "?result_layouts",
           "?result_tilings")},
    {"mhlo.custom_call",
     NAMES("?api_version", "?backend_config", "call_target_name", "?called_computations",
           "?custom_call_schedule", "?has_side_effect", "?operand_layouts",
           "?output_operand_aliases", "?result_layouts", "?result_tilings")},
    {"collective_broadcast", NAMES("?channel_handle", "?has_dynamic_root", "replica_groups")},
    {"send recv", NAMES("channel_handle", "?is_host_transfer")},
    {"dot_general", NAMES("dot_dimension_numbers", "?precision_config")},
    {"top_k", NAMES("?is_stable", "k")},
    {"sdy.all_reduce", NAMES("out_sharding", "reduction_axes", "?reduction_op")},
    {"sdy.reduce_scatter", NAMES("out_sharding", "reduce_scatter_axes", "?reduction_op")},
};

static bool has_word(const char *words, const char *word)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (hlo_span_is((hlo_span){words, length}, word))
            return true;
    }
    return false;
}

hlo_bc_layouts hlo_bc_find_layouts(hlo_arena *arena, const hlo_bc_op_name *name, bool broadcasts)
{
    const char *full = hlo_arena_format(arena, "%s.%s", name->dialect, name->name);
    const char *all = hlo_arena_format(arena, "%s.", name->dialect);
    const bool is_hlo = hlo_dialect_named(hlo_span_of(name->dialect)) & HLO_ANY_HLO;
    hlo_bc_layouts found = {0};
    for (const layout *next = layouts; next < layouts + sizeof layouts / sizeof *layouts; next++)
        if (has_word(next->ops, full) || has_word(next->ops, all) ||
            (is_hlo && has_word(next->ops, name->name)))
            HLO_APPEND(arena, found.items, found.count, next->names);
    if (broadcasts && !found.count)
        HLO_APPEND(arena, found.items, found.count, broadcasting.names);
    return found;
}

/* All the sizes, or else those that are not 0, each with its index in its low bits. */
static hlo_integers read_segment_sizes(hlo_bc_cursor *c, int64_t sizes[2])
{
    bool is_sparse;
    const int count = hlo_bc_check_index(c, hlo_bc_flagged(c, &is_sparse), 3, "segment");
    const int bits = count && is_sparse ? hlo_bc_check_index(c, hlo_bc_number(c), 9, "bit") : 0;
    sizes[0] = sizes[1] = 0;
    for (int i = 0; i < count; i++) {
        const uint64_t number = hlo_bc_number(c);
        const uint64_t index = is_sparse ? number & ((1U << bits) - 1) : (uint64_t)i;
        sizes[hlo_bc_check_index(c, index, 2, "segment")] = (int64_t)(number >> bits);
    }
    return (hlo_integers){sizes, 2};
}

static bool fits(hlo_bc_cursor c, const char *const *names)
{
    for (; *names && c.at < c.end; names++) {
        if (**names == '#' && c.reader->version < HLO_BC_NATIVE_SEGMENTS)
            return false;
        if (**names == '#')
            read_segment_sizes(&c, (int64_t[2]){0});
        else
            hlo_bc_number(&c);
    }
    return !*names && c.at == c.end;
}

static const hlo_attr *read_property(hlo_bc_cursor *c, const char *name)
{
    if (*name != '#')
        return *name == '?' ? hlo_bc_optional_attr(c) : hlo_bc_attr(c);
    int64_t sizes[2];
    const hlo_integers list = read_segment_sizes(c, sizes);
    return hlo_attr_integers(c->reader->arena, list.items, list.count);
}

bool hlo_bc_read_properties(hlo_bc_cursor c, hlo_bc_layouts known, hlo_fields *out_fields)
{
    for (int i = 0; i < known.count; i++) {
        if (!fits(c, known.items[i]))
            continue;
        for (const char *const *name = known.items[i]; *name; name++) {
            const hlo_attr *value = read_property(&c, *name);
            if (value)
                hlo_set(c.reader->arena, out_fields, *name + strspn(*name, "?#"), value);
        }
        return true;
    }
    return false;
}
