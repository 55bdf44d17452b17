/* The tensor dialect. */
#include <string.h>

#include "infer/dialects/container_rules.h"
#include "infer/dialects/dynamic_shape_rules.h"
#include "infer/dialects/subtensor_rules.h"
#include "ops/dialects/dialect_rows.h"
#include "ops/dialects/element_access.h"
#include "ops/dialects/shape_evaluation.h"
#include "ops/movement/shape_change_ops.h"
#include "tensor/box_copy.h"
#include "tensor/layout.h"

static hloref_error *eval_from_elements(hlo_step *step)
{
    HLO_TRY(hlo_step_create_result(step, 0));
    const size_t bytes = hlo_element_bytes(step->types[0]->element);
    for (int i = 0; i < step->op->operands.count; i++)
        memcpy(step->results[0]->data + (size_t)i * bytes, step->operands[i]->data, bytes);
    return NULL;
}

static hloref_error *eval_insert(hlo_step *step)
{
    HLO_TRY(hlo_tensor_unshared(step->context->heap, step->operands[1], &step->results[0]));
    return hlo_store_element(step, step->results[0]);
}

static hloref_error *eval_empty(hlo_step *step)
{
    static const int64_t zeros[HLO_MAX_RANK];
    const hlo_type *type = step->types[0];
    return hlo_tensor_wrap(type->element, type->rank, type->dims, zeros, zeros, &step->results[0]);
}

static hloref_error *eval_splat(hlo_step *step)
{
    return hlo_tensor_broadcast(step->operands[0], NULL, step->types[0]->rank, step->types[0]->dims,
                                &step->results[0]);
}

static hloref_error *eval_generate(hlo_step *step)
{
    return hlo_generate_elements(step, NULL, NULL);
}

/* A view of the op's slice of `whole`, in the shape of `part`. */
static hloref_error *view_slice(const hlo_step *step, hlo_value *whole, int part_rank,
                                const int64_t *part_dims, hlo_value **out_view)
{
    hlo_mixed_lists lists;
    HLO_TRY(hlo_read_mixed_lists(step->op, step->operands, whole->rank, &lists));
    int64_t offset = 0, strides[HLO_MAX_RANK] = {0};
    /* The two shapes differ only in sizes of 1, which need no stride. */
    for (int d = 0, to = 0; d < whole->rank; d++) {
        offset += lists.items[HLO_OFFSETS][d] * whole->strides[d];
        if (lists.items[HLO_SIZES][d] <= 1)
            continue;
        while (part_dims[to] <= 1)
            to++;
        strides[to++] = lists.items[HLO_STRIDES][d] * whole->strides[d];
    }
    return hlo_tensor_view(whole, offset, part_rank, part_dims, strides, out_view);
}

static hloref_error *eval_extract_slice(hlo_step *step)
{
    return view_slice(step, step->operands[0], step->types[0]->rank, step->types[0]->dims,
                      &step->results[0]);
}

static void copy_into(const hlo_step *step, const hlo_value *source, char *to,
                      const int64_t *strides)
{
    hlo_copy_box(step->context->pool, hlo_element_bytes(source->element), source->rank,
                 source->dims, to, strides, source->data, source->strides);
}

static hloref_error *eval_insert_slice(hlo_step *step)
{
    const hlo_value *source = step->operands[0];
    hlo_value *slice;
    HLO_TRY(hlo_tensor_unshared(step->context->heap, step->operands[1], &step->results[0]));
    HLO_TRY(view_slice(step, step->results[0], source->rank, source->dims, &slice));
    bool overlaps = false;
    for (int d = 0; slice->count && d < slice->rank; d++)
        overlaps |= slice->dims[d] > 1 && slice->strides[d] == 0;
    if (!overlaps)
        copy_into(step, source, slice->data, slice->strides);
    hlo_value_release(slice);
    HLO_REQUIRE(!overlaps, "a stride of 0 would write several elements to one place");
    return NULL;
}

static hloref_error *eval_pad(hlo_step *step)
{
    const hlo_value *source = step->operands[0];
    hlo_mixed_lists lists;
    HLO_TRY(hlo_read_mixed_lists(step->op, step->operands, source->rank, &lists));
    HLO_TRY(hlo_generate_elements(step, lists.items[HLO_LOW_PADDING], source->dims));
    if (!source->count)
        return NULL;
    const hlo_value *result = step->results[0];
    int64_t offset = 0;
    for (int d = 0; d < source->rank; d++)
        offset += lists.items[HLO_LOW_PADDING][d] * result->strides[d];
    copy_into(step, source, result->data + offset * hlo_elements[result->element].bytes,
              result->strides);
    return NULL;
}

#define REASSOCIATION                                                                      \
    {                                                                                      \
        .name = "reassociation", .kind = HLO_ATTR_ARRAY, .required = true, .fields = group \
    }

static const hlo_attr_schema slice_attrs[] = {
    HLO_REQUIRED("static_offsets", HLO_ATTR_INTEGERS),
    HLO_REQUIRED("static_sizes", HLO_ATTR_INTEGERS),
    HLO_REQUIRED("static_strides", HLO_ATTR_INTEGERS),
    HLO_SEGMENTS_ATTR,
    {0},
};
static const hlo_attr_schema dimension[] = {HLO_OPTIONAL("dimension", HLO_ATTR_INTEGER), {0}};
static const hlo_attr_schema group[] = {
    {.name = "group", .kind = HLO_ATTR_ARRAY, .fields = dimension},
    {0},
};

#define ROW(name, operands, traits) HLO_ROW(HLO_TENSOR_DIALECT, name, operands, 1, traits)
#define SHARED_ROW(name, operands, traits)                              \
    HLO_ROW(HLO_TENSOR_DIALECT | HLO_MEMREF_DIALECT, name, operands, 1, \
            HLO_QUANTIZED | HLO_ANY_SHAPES | (traits))

const hlo_op_def hlo_tensor_ops[] = {
    {SHARED_ROW("cast", 1, 0), .role = HLO_CASTS, .syntax = "% attrs :cast",
     .infer = hlo_infer_container_cast, .eval = hlo_eval_identity,
     .summary = "The operand under a more or less precise type"},
    {SHARED_ROW("dim", 2, HLO_READS_SHAPE_ONLY), .role = HLO_READS_SIZE, .syntax = "attrs % @",
     .hook = &hlo_dim_syntax, .infer = hlo_infer_container_measure, .eval = hlo_eval_dimension,
     .summary = "The size of one dimension"},
    {SHARED_ROW("rank", 1, HLO_READS_SHAPE_ONLY), .role = HLO_READS_RANK, .syntax = "% @",
     .hook = &hlo_dim_syntax, .infer = hlo_infer_container_measure, .eval = hlo_eval_container_rank,
     .summary = "The number of dimensions"},
    {ROW("from_elements", HLO_AT_LEAST(0), 0), .role = HLO_MOVES_ELEMENTS,
     .syntax = "@ attrs :result", .hook = &hlo_from_elements_syntax,
     .infer = hlo_infer_from_elements, .eval = eval_from_elements,
     .summary = "A tensor of the operands"},
    {ROW("extract", HLO_AT_LEAST(1), HLO_ANY_SHAPES), .role = HLO_MOVES_ELEMENTS,
     .steering = HLO_OPERANDS_FROM(1), .syntax = "% [ %* ] @", .hook = &hlo_load_syntax,
     .infer = hlo_infer_load, .eval = hlo_eval_load, .summary = "One element"},
    {ROW("insert", HLO_AT_LEAST(2), HLO_UPDATES), .role = HLO_MOVES_ELEMENTS,
     .steering = HLO_OPERANDS_FROM(2), .syntax = "% into % [ %* ] @", .hook = &hlo_store_syntax,
     .infer = hlo_infer_store, .eval = eval_insert, .summary = "Replaces one element"},
    {ROW("empty", HLO_AT_LEAST(0), HLO_RIGID_TYPES), .size = hlo_given_size,
     .syntax = "@ attrs :result", .hook = &hlo_allocation_syntax, .infer = hlo_infer_allocation,
     .eval = eval_empty, .summary = "A tensor whose bits are all 0"},
    {ROW("splat", HLO_AT_LEAST(1), HLO_RIGID_TYPES), .size = hlo_given_size,
     .syntax = "% [? [ %* ] ?] attrs :result", .infer = hlo_infer_splat, .eval = eval_splat,
     .summary = "One value in every element"},
    {ROW("generate", HLO_AT_LEAST(0), HLO_RIGID_TYPES), .size = hlo_given_size, .regions = 1,
     .syntax = "%* @ attrs :result", .hook = &hlo_generate_syntax, .infer = hlo_infer_generate,
     .eval = eval_generate, .summary = "Each element from its region"},
    {HLO_YIELD(HLO_TENSOR_DIALECT, "yield", 1), .summary = "Gives one element"},
    {ROW("extract_slice", HLO_AT_LEAST(1), HLO_READS_VALUES | HLO_RIGID_TYPES),
     .role = HLO_MOVES_ELEMENTS, .steering = HLO_OPERANDS_FROM(1), .attrs = slice_attrs,
     .syntax = "% @", .hook = &hlo_subtensor_syntax, .infer = hlo_infer_extract_slice,
     .size = hlo_subtensor_size, .eval = eval_extract_slice,
     .summary = "A slice, which may leave out sizes of 1"},
    {ROW("insert_slice", HLO_AT_LEAST(2), HLO_UPDATES | HLO_READS_VALUES | HLO_RIGID_TYPES),
     .attrs = slice_attrs, .syntax = "% into % @", .hook = &hlo_subtensor_syntax,
     .infer = hlo_infer_insert_slice, .eval = eval_insert_slice, .summary = "Replaces a slice"},
    {ROW("pad", HLO_AT_LEAST(1), HLO_READS_VALUES), .regions = 1,
     .attrs = HLO_SCHEMA(HLO_REQUIRED("static_low", HLO_ATTR_INTEGERS),
                         HLO_REQUIRED("static_high", HLO_ATTR_INTEGERS), HLO_SEGMENTS_ATTR,
                         {.name = "nofold"}),
     .syntax = "% @", .hook = &hlo_tensor_pad_syntax, .infer = hlo_infer_tensor_pad,
     .size = hlo_tensor_pad_size, .eval = eval_pad,
     .summary = "Pads with elements from its region"},
    {ROW("collapse_shape", 1, 0), .attrs = HLO_SCHEMA(REASSOCIATION),
     .syntax = "% $reassociation @", .hook = &hlo_reassociation_syntax,
     .infer = hlo_infer_collapse_shape, .size = hlo_collapsed_size, .eval = hlo_eval_reshape,
     .summary = "Merges neighbouring dimensions"},
    {ROW("expand_shape", HLO_AT_LEAST(1), HLO_READS_VALUES),
     .attrs = HLO_SCHEMA(HLO_REQUIRED("static_output_shape", HLO_ATTR_INTEGERS), REASSOCIATION),
     .syntax = "% $reassociation @", .hook = &hlo_reassociation_syntax,
     .infer = hlo_infer_expand_shape, .size = hlo_expanded_size, .eval = hlo_eval_reshape,
     .summary = "Splits dimensions"},
    {HLO_OP("reshape", HLO_TENSOR_DIALECT, 2, 1), .traits = HLO_READS_VALUES | HLO_TAKES_SHAPE,
     .syntax = "% ( % ) attrs :function", .infer = hlo_infer_dynamic_reshape,
     .eval = hlo_eval_reshape, .summary = "The same elements in the shape that an operand gives"},
    {0},
};
