/* Collectives. Each process gets the operands of its whole group, and computes its own results. */
#include <string.h>

#include "exec/map.h"
#include "exec/region_tiles.h"
#include "infer/system/collective_rules.h"
#include "ops/registry.h"
#include "ops/system/process_groups.h"
#include "tensor/box_copy.h"
#include "tensor/layout.h"

/* Operand `index` of every member, from which a collective makes result `index`. */
typedef struct {
    hlo_step *step;
    int index;
    hlo_group group;
    hlo_value *parts[HLO_MAX_PROCESSES];
} exchange;

static hloref_error *run_collective(hlo_step *step, hlo_grouping with_channel, bool needs_group,
                                    hloref_error *(*finish)(exchange *))
{
    exchange shared = {.step = step};
    HLO_TRY(hlo_find_group(step, with_channel, &shared.group));
    HLO_REQUIRE(shared.group.count || !needs_group, "no group of replica_groups has process %d",
                step->run->process);
    for (; shared.index < step->op->results.count; shared.index++) {
        hloref_error *error =
            hlo_share(step, &shared.group, step->operands[shared.index], shared.parts);
        if (!error)
            error = finish(&shared);
        hlo_values_release(shared.parts, shared.group.count);
        HLO_TRY(error);
    }
    return NULL;
}

static int dimension_named(const exchange *shared, const char *name)
{
    return (int)hlo_get_integer(shared->step->op->attrs, name, 0);
}

/* Cuts each part into one piece for each member, and keeps this process's. */
static hloref_error *keep_own_pieces(exchange *shared, const char *dimension)
{
    const int d = dimension_named(shared, dimension), count = shared->group.count;
    hlo_type piece =
        hlo_tensor_type(HLO_NO_ELEMENT, shared->parts[0]->rank, shared->parts[0]->dims);
    HLO_REQUIRE(piece.dims[d] % count == 0,
                "along %s, the size %" PRId64 " cannot be split among %d processes", dimension,
                piece.dims[d], count);
    piece.dims[d] /= count;
    for (int i = 0; i < count; i++) {
        hlo_value *whole = shared->parts[i];
        const int64_t offset = shared->group.own_index * piece.dims[d] * whole->strides[d];
        HLO_TRY(hlo_tensor_view(whole, whole->count ? offset : 0, piece.rank, piece.dims,
                                whole->strides, &shared->parts[i]));
        hlo_value_release(whole);
    }
    return NULL;
}

static hloref_error *concatenate_parts(exchange *shared, const char *dimension)
{
    const hloref_context *context = shared->step->context;
    const hlo_value *first = shared->parts[0];
    const int d = dimension_named(shared, dimension);
    hlo_type type = hlo_tensor_type(first->element, first->rank, first->dims);
    HLO_REQUIRE(!__builtin_mul_overflow(type.dims[d], shared->group.count, &type.dims[d]),
                "the size of %s overflows", dimension);
    hlo_value **result = &shared->step->results[shared->index];
    HLO_TRY(hlo_tensor_create(context->heap, type.element, type.rank, type.dims, result));
    const size_t bytes = hlo_element_bytes(type.element);
    const int64_t *strides = (*result)->strides;
    for (int i = 0; first->count && i < shared->group.count; i++)
        hlo_copy_box(context->pool, bytes, type.rank, first->dims,
                     (*result)->data + (size_t)(i * first->dims[d] * strides[d]) * bytes, strides,
                     shared->parts[i]->data, shared->parts[i]->strides);
    return NULL;
}

/* Zeros in the shape of operand `index`. */
static hloref_error *give_zeros(hlo_step *step, int index)
{
    const hlo_type *type = step->types[index];
    hlo_value *zero;
    HLO_TRY(hlo_tensor_create(step->context->heap, type->element, 0, NULL, &zero));
    memset(zero->data, 0, hlo_element_bytes(type->element));
    if (type->quantization)
        hlo_store_bits(type->element, zero->data, (uint64_t)type->quantization->zero_points[0]);
    const hlo_value *like = step->operands[index];
    hloref_error *error =
        hlo_tensor_broadcast(zero, NULL, like->rank, like->dims, &step->results[index]);
    hlo_value_release(zero);
    return error;
}

/* The member that the last operand names, or else the first. */
static hloref_error *find_root(const exchange *shared, int *out_index)
{
    const hlo_op *op = shared->step->op;
    const hlo_value *roots = shared->step->operands[op->operands.count - 1];
    *out_index = hlo_has_flag(op, "has_dynamic_root")
                     ? (int)hlo_load_integer(HLO_I32, hlo_tensor_element(roots, shared->index))
                     : 0;
    HLO_REQUIRE(*out_index >= 0 && *out_index < shared->group.count,
                "(C6) the root %d is outside a group of %d", *out_index, shared->group.count);
    return NULL;
}

/* Reductions, in the order of the group */

static void add_into(const hloref_context *context, hlo_value *sum, const hlo_value *part)
{
    const hlo_element element = sum->element;
    hlo_tiler tiler;
    hlo_tiler_start(&tiler, context->flushes_denormals);
    hlo_reader inputs[2];
    int terms[2];
    for (int i = 0; i < 2; i++) {
        hlo_reader_of(&inputs[i], i ? part : sum);
        terms[i] = hlo_tile_operand(&tiler, hlo_tiler_add_input(&tiler, element), element);
    }
    const int total = hlo_tile_kernel(&tiler, element == HLO_I1 ? HLO_K_OR : HLO_K_ADD, element,
                                      terms[0], terms[1]);
    hlo_tiler_add_output(&tiler, hlo_tile_result(&tiler, total, element), element);
    hlo_map(context, hlo_tiler_finish(&tiler), inputs, (void *[]){sum->data}, sum->count);
}

static hloref_error *promote(const hloref_context *context, hlo_value *part, hlo_element element,
                             hlo_value **out_copy)
{
    if (part->element == element)
        return hlo_tensor_copy(context->heap, part, out_copy);
    return hlo_tensor_convert(context, part, element, out_copy);
}

/* Without a body, it adds. */
static hloref_error *fold_parts(exchange *shared, hlo_body *body)
{
    const hloref_context *context = shared->step->context;
    const hlo_element element = shared->step->types[shared->index]->element;
    HLO_TRY(promote(context, shared->parts[0], element, &shared->step->results[shared->index]));
    hlo_value *total = shared->step->results[shared->index];
    for (int i = 1; i < shared->group.count; i++) {
        hlo_value *part;
        HLO_TRY(promote(context, shared->parts[i], element, &part));
        if (body)
            hlo_body_apply(body, 0, (const void *[]){total->data, part->data},
                           (void *[]){total->data}, total->count);
        else
            add_into(context, total, part);
        hlo_value_release(part);
    }
    return NULL;
}

static hloref_error *finish_all_reduce(exchange *shared)
{
    hlo_body *body = NULL;
    if (shared->step->op->region_count)
        HLO_TRY(hlo_body_open(shared->step, 0, &body));
    hloref_error *error = fold_parts(shared, body);
    hloref_error *body_error = hlo_body_close(body);
    if (!error)
        return body_error;
    hloref_error_free(body_error);
    return error;
}

/* The ops */

static hloref_error *finish_reduce_scatter(exchange *shared)
{
    HLO_TRY(keep_own_pieces(shared, "scatter_dimension"));
    return finish_all_reduce(shared);
}

static hloref_error *finish_collective_reduce(exchange *shared)
{
    int root;
    HLO_TRY(find_root(shared, &root));
    return root == shared->group.own_index ? finish_all_reduce(shared)
                                           : give_zeros(shared->step, shared->index);
}

static hloref_error *finish_all_gather(exchange *shared)
{
    return concatenate_parts(shared, "all_gather_dim");
}

static hloref_error *finish_all_to_all(exchange *shared)
{
    HLO_REQUIRE(hlo_get_integer(shared->step->op->attrs, "split_count", 0) == shared->group.count,
                "(C8) split_count must be %d, the size of the group", shared->group.count);
    HLO_TRY(keep_own_pieces(shared, "split_dimension"));
    return concatenate_parts(shared, "concat_dimension");
}

static hloref_error *finish_collective_broadcast(exchange *shared)
{
    if (!shared->group.count)
        return give_zeros(shared->step, shared->index);
    int root;
    HLO_TRY(find_root(shared, &root));
    shared->step->results[shared->index] = hlo_value_retain(shared->parts[root]);
    return NULL;
}

static hloref_error *eval_all_reduce(hlo_step *step)
{
    return run_collective(step, HLO_CROSS_REPLICA_AND_PARTITION, true, finish_all_reduce);
}

static hloref_error *eval_reduce_scatter(hlo_step *step)
{
    return run_collective(step, HLO_CROSS_REPLICA_AND_PARTITION, true, finish_reduce_scatter);
}

static hloref_error *eval_collective_reduce(hlo_step *step)
{
    return run_collective(step, HLO_CROSS_PARTITION, true, finish_collective_reduce);
}

static hloref_error *eval_all_gather(hlo_step *step)
{
    return run_collective(step, HLO_CROSS_REPLICA_AND_PARTITION, true, finish_all_gather);
}

static hloref_error *eval_all_to_all(hlo_step *step)
{
    return run_collective(step, HLO_CROSS_PARTITION, true, finish_all_to_all);
}

static hloref_error *eval_collective_broadcast(hlo_step *step)
{
    return run_collective(step, HLO_CROSS_PARTITION, false, finish_collective_broadcast);
}

static hloref_error *eval_collective_permute(hlo_step *step)
{
    const bool has_channel = hlo_channel_field(step->op, "handle") > 0;
    int source, target;
    HLO_TRY(hlo_find_peers(step, has_channel ? HLO_CROSS_PARTITION : HLO_CROSS_REPLICA, &source,
                           &target));
    if (target >= 0)
        HLO_TRY(hlo_post(step->run, hlo_op_address(step->op, step->run->process, target),
                         step->operands[0]));
    return source < 0 ? give_zeros(step, 0)
                      : hlo_receive_like(step, source, step->operands[0], &step->results[0]);
}

static hloref_error *give_id(hlo_step *step, bool is_replica)
{
    const int process = step->run->process;
    const int partitions = step->run->world ? step->run->world->partitions : 1;
    HLO_TRY(hlo_step_create_result(step, 0));
    hlo_store_bits(HLO_U32, step->results[0]->data,
                   (uint64_t)(is_replica ? process / partitions : process % partitions));
    return NULL;
}

static hloref_error *eval_replica_id(hlo_step *step)
{
    return give_id(step, true);
}

static hloref_error *eval_partition_id(hlo_step *step)
{
    return give_id(step, false);
}

static hloref_error *check_groups_are_kept(const hlo_op *op)
{
    const hlo_attr *groups = hlo_get(op->attrs, "replica_groups");
    HLO_REQUIRE_MEANING(groups->kind == HLO_ATTR_DICT || groups->tensor,
                        "the values of replica_groups were elided");
    return NULL;
}

#define PROCESS_ID(op_name)                                                           \
    .name = (op_name), .dialects = HLO_CORE, .results = 1, .traits = HLO_SIDE_EFFECT, \
    .syntax = "attrs :result", .infer = hlo_infer_process_id
#define COLLECTIVE(op_name, count) \
    HLO_OP(op_name, HLO_CORE, count, count), .traits = HLO_SIDE_EFFECT | HLO_QUANTIZED
#define GROUPED(...)                                                  \
    .check_support = check_groups_are_kept,                           \
    .attrs = HLO_SCHEMA({.name = "replica_groups", .required = true}, \
                        {.name = "use_global_device_ids"}, __VA_ARGS__)

const hlo_op_def hlo_collective_ops[] = {
    {PROCESS_ID("replica_id"), .eval = eval_replica_id, .summary = "The process's row in the grid"},
    {PROCESS_ID("partition_id"), .eval = eval_partition_id,
     .summary = "The process's column in the grid"},
    {COLLECTIVE("all_gather", HLO_AT_LEAST(1)),
     GROUPED(HLO_CHANNEL_ATTRS, HLO_REQUIRED("all_gather_dim", HLO_ATTR_INTEGER)),
     .infer = hlo_infer_all_gather, .eval = eval_all_gather,
     .summary = "Concatenates the operands of a group of processes"},
    {COLLECTIVE("all_reduce", HLO_AT_LEAST(1)), .role = HLO_REDUCES_ACROSS_PROCESSES, .regions = 1,
     GROUPED(HLO_CHANNEL_ATTRS), .infer = hlo_infer_all_reduce, .eval = eval_all_reduce,
     .accuracy = HLO_REPRODUCIBLE, .summary = "Folds a group's operands, in the group's order"},
    {HLO_OP("cross-replica-sum", HLO_CORE, 1, 1), .role = HLO_REDUCES_ACROSS_PROCESSES,
     .traits = HLO_SIDE_EFFECT, GROUPED(HLO_CHANNEL_ATTRS), .infer = hlo_infer_cross_replica_sum,
     .eval = eval_all_reduce, .accuracy = HLO_REPRODUCIBLE, .summary = "all_reduce with add"},
    {COLLECTIVE("reduce_scatter", 1), .role = HLO_REDUCES_ACROSS_PROCESSES, .regions = 1,
     GROUPED(HLO_CHANNEL_ATTRS, HLO_REQUIRED("scatter_dimension", HLO_ATTR_INTEGER)),
     .infer = hlo_infer_reduce_scatter, .eval = eval_reduce_scatter, .accuracy = HLO_REPRODUCIBLE,
     .summary = "Each process's share of all_reduce"},
    {COLLECTIVE("collective_reduce", HLO_AT_LEAST(1)), .role = HLO_REDUCES_ACROSS_PROCESSES,
     .regions = 1, GROUPED(HLO_CHANNEL_ATTRS, {.name = "has_dynamic_root"}),
     .infer = hlo_infer_all_reduce, .eval = eval_collective_reduce, .accuracy = HLO_REPRODUCIBLE,
     .summary = "all_reduce for the group's root, and zeros for the rest"},
    {COLLECTIVE("all_to_all", HLO_AT_LEAST(1)),
     GROUPED(HLO_CHANNEL_ATTRS, HLO_REQUIRED("split_dimension", HLO_ATTR_INTEGER),
             HLO_REQUIRED("concat_dimension", HLO_ATTR_INTEGER),
             HLO_REQUIRED("split_count", HLO_ATTR_INTEGER)),
     .infer = hlo_infer_all_to_all, .size = hlo_all_to_all_size, .eval = eval_all_to_all,
     .summary = "Each process's share of every operand in its group"},
    {COLLECTIVE("collective_broadcast", HLO_AT_LEAST(1)),
     GROUPED(HLO_CHANNEL_ATTRS, {.name = "has_dynamic_root"}),
     .infer = hlo_infer_collective_broadcast, .eval = eval_collective_broadcast,
     .summary = "The operands of the group's root"},
    {COLLECTIVE("collective_permute", 1),
     .attrs = HLO_SCHEMA({.name = "source_target_pairs", .required = true}, HLO_CHANNEL_ATTRS),
     .infer = hlo_infer_collective_permute, .eval = eval_collective_permute,
     .summary = "The operand of another process"},
    {0},
};
