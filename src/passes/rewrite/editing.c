#include "passes/rewrite/editing.h"

void hlo_cast_operand(hlo_op *op, int index, const hlo_type *type)
{
    hlo_op_set_operand(op, index, hlo_emit_cast(op, op->operands.items[index], type));
}

void hlo_convert_operand(hlo_op *op, int index, const char *conversion, const hlo_type *type)
{
    hlo_op_set_operand(op, index,
                       hlo_emit(op, conversion, HLO_VALUES(op->operands.items[index]), type));
}

/* Returns the converter, which has no operand yet. */
static hlo_op *take_over_result(hlo_op *op, int index, const char *conversion,
                                const hlo_type *new_type)
{
    hlo_op *converter = hlo_op_insert_after(op, conversion);
    hlo_ssa *used = op->results.items[index], *fresh = hlo_op_add_result(converter, new_type);
    op->results.items[index] = fresh;
    fresh->op = op;
    converter->results.items[0] = used;
    used->op = converter;
    return converter;
}

void hlo_convert_result(hlo_op *op, int index, const char *conversion, const hlo_type *type)
{
    hlo_op *converter = take_over_result(op, index, conversion, type);
    hlo_op_add_operand(converter, op->results.items[index]);
}

void hlo_cast_result(hlo_op *op, int index, const hlo_type *type)
{
    if (!hlo_types_equal(hlo_result_type(op, index), type))
        hlo_convert_result(op, index, "tensor.cast", type);
}

void hlo_replace_result(hlo_op *op, int index, hlo_ssa *value)
{
    hlo_op_add_operand(take_over_result(op, index, "tensor.cast", hlo_result_type(op, index)),
                       value);
}

void hlo_inline_region(hlo_op *op, int index)
{
    hlo_block *block = op->regions[index]->blocks[0];
    while (block->first != block->last)
        hlo_op_move_before(block->first, op);
    for (int i = 0; i < op->results.count; i++)
        hlo_replace_result(op, i, block->last->operands.items[i]);
    hlo_op_remove(op);
}

typedef struct {
    hlo_retyper *retype;
    const void *data;
    const hlo_type **declared;
} retyping;

static void retype_list(const retyping *self, hlo_ssas values)
{
    for (int i = 0; i < values.count; i++) {
        self->declared[values.items[i]->slot] = values.items[i]->type;
        values.items[i]->type = self->retype(self->data, values.items[i]);
    }
}

static void retype_region(const retyping *self, const hlo_region *region)
{
    for (int b = 0; b < region->block_count; b++) {
        retype_list(self, region->blocks[b]->arguments);
        for (const hlo_op *op = region->blocks[b]->first; op; op = op->next) {
            retype_list(self, op->results);
            for (int r = 0; r < op->region_count; r++)
                retype_region(self, op->regions[r]);
        }
    }
}

const hlo_type **hlo_retype_values(hlo_function *function, hlo_retyper *retype, const void *data)
{
    const retyping self = {
        retype, data, HLO_NEW(&function->module->arena, const hlo_type *, function->slot_count)};
    retype_region(&self, &function->body);
    return self.declared;
}

/* Inner ops come first, because their region may then be inlined. */
static bool edit_region(const hlo_region *region, hlo_editor *edit, const void *data)
{
    bool is_edited = false;
    for (int b = 0; b < region->block_count; b++) {
        for (hlo_op *op = region->blocks[b]->first, *next; op; op = next) {
            next = op->next;
            for (int r = 0; r < op->region_count; r++)
                is_edited |= edit_region(op->regions[r], edit, data);
            is_edited |= op->def && edit(op, data);
        }
    }
    return is_edited;
}

void hlo_edit_ops(hlo_module *module, hlo_editor *edit, const void *data)
{
    for (int i = 0; i < module->function_count; i++) {
        const hlo_use_counts uses = hlo_count_uses(module->functions[i]);
        if (edit_region(&module->functions[i]->body, edit, data))
            hlo_tidy(module->functions[i], uses);
    }
}
