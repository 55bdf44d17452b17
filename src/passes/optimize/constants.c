#include "passes/optimize/constants.h"

#include <string.h>

#include "exec/execute.h"
#include "tensor/box_copy.h"

/* Folded values may take this much memory, and twice the size of the program's text. */
enum { BASE_BUDGET_BYTES = 8 << 20, MOST_VALUES = 64 };

hloref_error *hlo_folder_open(hlo_folder *out_folder, const hloref_context *context,
                              const hlo_module *module)
{
    out_folder->context = *context;
    out_folder->bytes_left = BASE_BUDGET_BYTES + 2 * module->source.size;
    const size_t limit = hlo_heap_stated_limit(context->heap);
    if (limit && limit / 4 < out_folder->bytes_left)
        out_folder->bytes_left = limit / 4;
    out_folder->constant_def =
        hlo_op_table_find(module->table, HLO_STABLEHLO, hlo_span_of("constant"));
    return hlo_heap_create(&out_folder->context.heap);
}

void hlo_folder_close(hlo_folder *folder)
{
    hlo_heap_release(folder->context.heap);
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
static hlo_value *keep(hlo_folder *folder, hlo_arena *arena, hlo_value *value)
{
    if (!value->references)
        return value;
    hlo_value *kept = hlo_tensor_constant(arena, value->element, value->rank, value->dims, true);
    if (value->count == 0)
        return kept;
    if (value->base && !value->base->references) {
        memcpy(kept->strides, value->strides, (size_t)value->rank * sizeof(int64_t));
        kept->data = value->data;
        return kept;
    }
    int64_t dims[HLO_MAX_RANK], count = 1;
    for (int d = value->rank - 1; d >= 0; count *= dims[d--]) {
        dims[d] = value->strides[d] ? value->dims[d] : 1;
        kept->strides[d] = value->strides[d] || value->dims[d] == 1 ? count : 0;
    }
    const size_t element_bytes = hlo_element_bytes(value->element);
    const size_t bytes = (size_t)count * element_bytes;
    folder->bytes_left -= bytes < folder->bytes_left ? bytes : folder->bytes_left;
    kept->data = hlo_arena_alloc(arena, bytes, 1);
    hlo_copy_box(NULL, element_bytes, value->rank, dims, kept->data, kept->strides, value->data,
                 value->strides);
    return kept;
}

typedef struct {
    hlo_folder *folder;
    hlo_op *op;
    hlo_value **results;
} replacement;

static void replace_results(void *data)
{
    const replacement *job = data;
    hlo_function *function = job->op->block->region->function;
    hlo_arena *arena = &function->module->arena;
    for (int i = 0; i < job->op->results.count; i++) {
        hlo_ssa *result = job->op->results.items[i];
        hlo_value *value = keep(job->folder, arena, job->results[i]);
        if (hlo_type_is_shaped(result->type) && !hlo_type_is_static(result->type)) {
            hlo_type type = *result->type;
            hlo_type_set_shape(&type, value->rank, value->dims);
            result->type = hlo_type_keep(function->module, &type);
        }
        hlo_op *constant = hlo_op_insert(function->constants, NULL);
        constant->name = "stablehlo.constant";
        constant->def = job->folder->constant_def;
        hlo_set(arena, &constant->attrs, "value", hlo_attr_constant(arena, result->type, value));
        HLO_APPEND(arena, constant->results.items, constant->results.count, result);
        result->op = constant;
    }
    hlo_op_remove(job->op);
}

void hlo_fold_to_constants(hlo_folder *folder, hlo_op *op)
{
    hlo_arena *arena = &hlo_op_module(op)->arena;
    hlo_value *values[MOST_VALUES] = {0}, **results = values + op->operands.count;
    if (!is_foldable(op) || !find_operands(arena, op, values))
        return;
    hlo_heap_set_limit(folder->context.heap, folder->bytes_left + 1);
    hloref_error *error = hlo_evaluate_alone(&folder->context, op, values, results);
    bool is_folded = !error;
    hloref_error_free(error);
    for (int i = 0; is_folded && i < op->results.count; i++)
        is_folded = results[i]->kind == HLO_TENSOR_VALUE &&
                    hlo_type_admits(hlo_result_type(op, i), results[i]);
    error = is_folded ? hlo_arena_run(arena, replace_results, &(replacement){folder, op, results})
                      : NULL;
    hlo_values_release(values, op->operands.count + op->results.count);
    if (error)
        hlo_arena_abandon(arena, error);
}
