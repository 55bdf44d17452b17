#include "passes/optimize/constants.h"

#include <string.h>

#include "passes/facts.h"
#include "tensor/box_copy.h"

/* Folded values may take this much memory, and twice the size of the program's text. */
enum { BASE_BUDGET_BYTES = 8 << 20, MOST_VALUES = 64 };

hloref_error *hlo_constants_open(hlo_constants *out_constants, const hloref_context *context,
                                 const hlo_module *module)
{
    out_constants->evaluator.context = *context;
    out_constants->bytes_left =
        BASE_BUDGET_BYTES +
        2 * hlo_source_measure(&module->source,
                               (hlo_span){module->source.text, module->source.size});
    const size_t limit = hlo_heap_stated_limit(context->heap);
    if (limit && limit / 4 < out_constants->bytes_left)
        out_constants->bytes_left = limit / 4;
    out_constants->constant_def =
        hlo_op_table_find(module->table, HLO_STABLEHLO, hlo_span_of("constant"));
    return hlo_heap_create(&out_constants->evaluator.context.heap);
}

void hlo_constants_close(hlo_constants *constants)
{
    hlo_heap_release(constants->evaluator.context.heap);
}

static bool is_plain(const hlo_type *type)
{
    return type->kind != HLO_MEMREF && type->kind != HLO_TUPLE && type->kind != HLO_TOKEN &&
           !type->quantization;
}

/* Sums and products depend on --accumulate, which may differ from run to run. */
static bool is_foldable(const hlo_op *op)
{
    if (!op->results.count || op->region_count || op->target ||
        hlo_op_has(op, HLO_SIDE_EFFECT | HLO_TERMINATOR) ||
        (!op->def->tile && op->def->accuracy != HLO_EXACT) ||
        op->operands.count + op->results.count > MOST_VALUES)
        return false;
    for (int i = 0; i < op->results.count; i++)
        if (!is_plain(hlo_result_type(op, i)))
            return false;
    return true;
}

/* An op that reads only its first operand's shape gets a stand-in with no data. */
static bool find_operands(hlo_arena *arena, const hlo_op *op, hlo_value *out_operands[])
{
    for (int i = op->operands.count - 1; i >= 0; i--) {
        const hlo_type *type = hlo_operand_type(op, i);
        out_operands[i] = hlo_ssa_constant(op->operands.items[i]);
        if (!out_operands[i] && i == 0 && hlo_op_has(op, HLO_READS_SHAPE_ONLY) &&
            hlo_type_is_shaped(type) && hlo_type_is_static(type) &&
            hlo_type_count(type) < INT64_C(1) << 40)
            out_operands[i] =
                hlo_tensor_constant(arena, type->element, type->rank, type->dims, true);
        if (!out_operands[i] || !is_plain(type))
            return false;
    }
    return true;
}

/* A view of a constant shares its data, and a broadcast stays one. */
static hlo_value *keep(hlo_constants *constants, hlo_arena *arena, hlo_value *value)
{
    if (!value->references)
        return value;
    hlo_value *kept = hlo_tensor_constant(arena, value->element, value->rank, value->dims, true);
    if (value->count == 0)
        return kept;
    if (value->base && !value->base->references) {
        memcpy(kept->strides, value->strides, (size_t)value->rank * sizeof(int64_t));
        kept->data = value->data;
        kept->forms = value->base->forms;
        return kept;
    }
    int64_t dims[HLO_MAX_RANK], count = 1;
    for (int d = value->rank - 1; d >= 0; count *= dims[d--]) {
        dims[d] = value->strides[d] ? value->dims[d] : 1;
        kept->strides[d] = value->strides[d] || value->dims[d] == 1 ? count : 0;
    }
    const size_t element_bytes = hlo_element_bytes(value->element);
    const size_t bytes = (size_t)count * element_bytes;
    constants->bytes_left -= bytes < constants->bytes_left ? bytes : constants->bytes_left;
    kept->data = hlo_arena_alloc(arena, bytes, 1);
    hlo_allow_forms(arena, kept, count);
    hlo_copy_box(NULL, element_bytes, value->rank, dims, kept->data, kept->strides, value->data,
                 value->strides);
    return kept;
}

typedef struct {
    hlo_constants *constants;
    const hlo_op *op;
} replacement;

static void replace_result(void *data, int index, hlo_value *computed)
{
    const replacement *job = data;
    hlo_function *function = job->op->block->region->function;
    hlo_arena *arena = &function->module->arena;
    hlo_ssa *result = job->op->results.items[index];
    hlo_value *value = keep(job->constants, arena, computed);
    result->type = hlo_actual_type(function->module, result->type, value);
    hlo_op *constant = hlo_op_insert(function->constants, NULL);
    constant->name = "stablehlo.constant";
    constant->def = job->constants->constant_def;
    hlo_set(arena, &constant->attrs, "value", hlo_attr_constant(arena, result->type, value));
    HLO_APPEND(arena, constant->results.items, constant->results.count, result);
    result->op = constant;
}

void hlo_fold_to_constants(hlo_constants *constants, hlo_op *op)
{
    hlo_value *values[MOST_VALUES];
    if (!is_foldable(op) || !find_operands(&hlo_op_module(op)->arena, op, values))
        return;
    replacement job = {constants, op};
    hlo_value *written = hlo_ssa_constant(op->results.items[0]);
    hlo_heap_set_limit(constants->evaluator.context.heap, constants->bytes_left + 1);
    if (written && hlo_type_admits(hlo_result_type(op, 0), written))
        replace_result(&job, 0, written);
    else if (!hlo_evaluate(&constants->evaluator, op, values, replace_result, &job))
        return;
    hlo_op_remove(op);
}
