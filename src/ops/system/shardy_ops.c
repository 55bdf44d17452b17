/* Shardy's ops on whole tensors. They say which devices hold which part of a value, so even the
 * collectives among them leave the value as it is. */
#include "exec/world.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/system/custom_call_rules.h"
#include "infer/system/manual_rule.h"
#include "ops/registry.h"
#include "ops/system/enclosure.h"
#include "ops/system/manual_computation.h"

/* Such a grid gives each process one shard, which means something only after Shardy's passes. */
static hloref_error *eval_collective(hlo_step *step)
{
    if (step->run->world && step->run->world->grid && !step->run->world->is_mesh)
        return hlo_unsupported(
            "Shardy's collectives are not supported under interpreter.run_parallel");
    return hlo_eval_identity(step);
}

#define ANNOTATION(op_name, result_count, op_syntax)                                           \
    .name = (op_name), .dialects = HLO_SDY, .role = HLO_PASSES_ON, .operands = 1,              \
    .results = (result_count), .traits = HLO_ANY_TYPES | HLO_QUANTIZED, .syntax = (op_syntax), \
    .infer = hlo_infer_annotation, .summary = "No effect"
#define UNCHANGED(...) ANNOTATION(__VA_ARGS__), .eval = hlo_eval_identity
#define SHARDED(op_name, op_syntax) \
    UNCHANGED(op_name, 1, op_syntax), .attrs = HLO_SCHEMA({.name = "sharding"})
/* The hook takes the name and the mnemonic of the axes from the schema's first entry. */
#define COLLECTIVE(op_name, axes, axes_mnemonic)                                                \
    ANNOTATION(op_name, 1, "@ attrs :same"),                                                    \
        .eval = eval_collective, .hook = &hlo_shardy_collective_syntax,                         \
        .attrs =                                                                                \
            HLO_SCHEMA({.name = (axes), .mnemonic = (axes_mnemonic)}, {.name = "out_sharding"}, \
                       {.name = "reduction_op",                                                 \
                        .kind = HLO_ATTR_ENUM,                                                  \
                        .element = HLO_I32,                                                     \
                        .choices = HLO_CHOICES("sum", "max", "min")})

const hlo_op_def hlo_shardy_ops[] = {
    {HLO_OP("mesh", HLO_SDY, 0, 0), .attrs = HLO_SCHEMA({.name = "sym_name"}, {.name = "mesh"}),
     .syntax = "$sym_name = $mesh attrs", .infer = hlo_infer_declared,
     .summary = "Names a mesh, outside every function"},
    {SHARDED("sharding_constraint", "% $sharding attrs :same")},
    {SHARDED("reshard", "% $sharding attrs :same")},
    {SHARDED("data_flow_edge", "% [? sharding = $sharding ?] attrs :same")},
    {UNCHANGED("func_data_flow_edge", 1, "% attrs :same")},
    {UNCHANGED("sharding_group", 0, "% group_id = $group_id attrs :operands"),
     .attrs = HLO_SCHEMA(HLO_OPTIONAL("group_id", HLO_ATTR_INTEGER))},
    {UNCHANGED("propagation_barrier", 1, "% allowed_direction = $allowed_direction attrs :same"),
     .attrs = HLO_SCHEMA({.name = "allowed_direction",
                          .kind = HLO_ATTR_ENUM,
                          .choices = HLO_CHOICES("NONE", "FORWARD", "BACKWARD")})},
    {ANNOTATION("collective_permute", 1, "% out_sharding = $out_sharding attrs :same"),
     .eval = eval_collective, .attrs = HLO_SCHEMA({.name = "out_sharding"})},
    {COLLECTIVE("all_gather", "gathering_axes", "list_of_axis_ref_lists")},
    {COLLECTIVE("all_slice", "slicing_axes", "list_of_axis_ref_lists")},
    {COLLECTIVE("all_to_all", "params", "all_to_all_param_list")},
    {COLLECTIVE("all_reduce", "reduction_axes", "axis_ref_list")},
    {COLLECTIVE("reduce_scatter", "reduce_scatter_axes", "list_of_axis_ref_lists")},
    {COLLECTIVE("sharded_to_unreduced", "axes", "list_of_axis_ref_lists")},
    {COLLECTIVE("replicated_to_unreduced", "axes", "axis_ref_list")},
    {HLO_ENCLOSURE("named_computation", HLO_SDY),
     .attrs = HLO_SCHEMA(HLO_REQUIRED("name", HLO_ATTR_STRING), {.name = "in_shardings"},
                         {.name = "out_shardings"}),
     .syntax = "< $name > ( %* ) @ attrs :function", .hook = &hlo_shardy_computation_syntax},
    {HLO_OP("manual_computation", HLO_SDY, HLO_AT_LEAST(0), HLO_AT_LEAST(0)), .regions = 1,
     .role = HLO_RUNS_ON_SHARDS,
     .traits = HLO_ANY_TYPES | HLO_QUANTIZED | HLO_CONTROL_FLOW | HLO_SIDE_EFFECT,
     .attrs = HLO_SCHEMA({.name = "in_shardings", .required = true},
                         {.name = "out_shardings", .required = true},
                         {.name = "manual_axes", .required = true}),
     .syntax = "( %* ) @ attrs :function", .hook = &hlo_shardy_computation_syntax,
     .infer = hlo_infer_manual_computation, .eval = hlo_eval_manual_computation,
     .accuracy = HLO_REPRODUCIBLE,
     .summary = "Runs its region on the shards of each device of a mesh"},
    {0},
};
