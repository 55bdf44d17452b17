/* Buffers. A memref is a row-major tensor that all its holders may write, so none is ever a view
 * of a tensor. One that is a constant is read-only. */
#include <string.h>

#include "exec/map.h"
#include "infer/dialects/container_rules.h"
#include "ops/dialects/dialect_rows.h"
#include "ops/dialects/element_access.h"
#include "tensor/layout.h"

static hloref_error *eval_alloc(hlo_step *step)
{
    HLO_TRY(hlo_step_create_result(step, 0));
    memset(step->results[0]->data, 0, hlo_tensor_bytes(step->results[0]));
    return NULL;
}

static hloref_error *require_writable(const hlo_value *buffer)
{
    HLO_REQUIRE(buffer->owns_data, "the buffer is a constant, which cannot be written");
    return NULL;
}

static hloref_error *eval_store(hlo_step *step)
{
    HLO_TRY(require_writable(step->operands[1]));
    return hlo_store_element(step, step->operands[1]);
}

static hloref_error *eval_copy(hlo_step *step)
{
    HLO_TRY(require_writable(step->operands[1]));
    if (step->operands[0] != step->operands[1])
        hlo_tensor_read(step->operands[0], step->operands[1]->data);
    return NULL;
}

static hloref_error *eval_snapshot(hlo_step *step)
{
    return hlo_tensor_copy(step->context->heap, step->operands[0], &step->results[0]);
}

static hlo_value *initial_value(const hlo_op *global)
{
    const hlo_attr *value = hlo_get(global->attrs, "initial_value");
    return value ? value->tensor : NULL;
}

/* Runs may share a module, so it can hold no state. */
static hloref_error *check_global(const hlo_op *op)
{
    const hlo_op *global = hlo_find_global(op);
    if (!hlo_get(global->attrs, "constant") || !initial_value(global))
        return hlo_unsupported("only a constant global with a value is supported");
    return NULL;
}

static hloref_error *eval_get_global(hlo_step *step)
{
    /* The types differ under --precision f64. */
    return hlo_tensor_convert(step->context, initial_value(hlo_find_global(step->op)),
                              step->types[0]->element, &step->results[0]);
}

#define ROW(name, operands, results) \
    HLO_ROW(HLO_MEMREF_DIALECT, name, operands, results, HLO_SIDE_EFFECT | HLO_HAS_STATE)
#define ALLOCATION(op_name)                                            \
    ROW(op_name, HLO_AT_LEAST(0), 1),                                  \
        .attrs = HLO_SCHEMA(HLO_SEGMENTS_ATTR, {.name = "alignment"}), \
        .syntax = "@ attrs :result", .hook = &hlo_allocation_syntax,   \
        .infer = hlo_infer_allocation, .eval = eval_alloc,             \
        .summary = "A buffer whose bits are all 0"
#define SNAPSHOT(op_name, types_hook)                                                           \
    HLO_ROW(HLO_BUFFERIZATION, op_name, 1, 1, HLO_SIDE_EFFECT | HLO_HAS_STATE),                 \
        .attrs = HLO_SCHEMA({.name = "restrict"}, {.name = "writable"}, {.name = "read_only"}), \
        .syntax = "% @", .hook = &(types_hook), .eval = eval_snapshot

static const hlo_attr_schema access_hints[] = {
    {.name = "alignment"}, {.name = "invariant"}, {.name = "nontemporal"}, {0}};

const hlo_op_def hlo_memref_ops[] = {
    {ALLOCATION("alloc")},
    {ALLOCATION("alloca")},
    {ROW("dealloc", 1, 0), .syntax = "% attrs :operands", .infer = hlo_infer_dealloc,
     .eval = hlo_eval_identity, .summary = "Nothing: a buffer is freed after its last use"},
    {ROW("load", HLO_AT_LEAST(1), 1), .syntax = "% [ %* ] @", .hook = &hlo_load_syntax,
     .attrs = access_hints, .infer = hlo_infer_load, .eval = hlo_eval_load,
     .summary = "Reads one element"},
    {ROW("store", HLO_AT_LEAST(2), 0), .syntax = "% , % [ %* ] @", .hook = &hlo_store_syntax,
     .attrs = access_hints, .infer = hlo_infer_store, .eval = eval_store,
     .summary = "Writes one element"},
    {ROW("copy", 2, 0), .syntax = "% , % @", .hook = &hlo_memref_copy_syntax,
     .infer = hlo_infer_memref_copy, .eval = eval_copy, .summary = "Copies a buffer to another"},
    {ROW("global", 0, 0),
     .attrs =
         HLO_SCHEMA(HLO_REQUIRED("sym_name", HLO_ATTR_STRING), HLO_REQUIRED("type", HLO_ATTR_TYPE),
                    {.name = "constant"}, {.name = "initial_value"}, {.name = "sym_visibility"},
                    {.name = "alignment"}),
     .syntax = "@ attrs", .hook = &hlo_global_syntax, .infer = hlo_infer_global,
     .eval = hlo_eval_identity, .summary = "Declares a buffer of the module's"},
    {ROW("get_global", 0, 1), .attrs = HLO_SCHEMA(HLO_REQUIRED("name", HLO_ATTR_SYMBOL)),
     .syntax = "$name :result attrs", .infer = hlo_infer_get_global, .check_support = check_global,
     .eval = eval_get_global, .summary = "A constant buffer of the module's"},
    {SNAPSHOT("to_tensor", hlo_to_tensor_syntax), .infer = hlo_infer_to_tensor,
     .summary = "Copies a buffer to a tensor"},
    {SNAPSHOT("to_buffer", hlo_to_buffer_syntax), .infer = hlo_infer_to_buffer,
     .summary = "Copies a tensor to a buffer"},
    {0},
};
