#include "judge/shrink/draft.h"

#include <string.h>

#include "ir/clone.h"
#include "ir/emit.h"
#include "tensor/layout.h"

hlo_value *hlo_draft_value(const hlo_draft *draft, const hlo_ssa *value)
{
    hlo_value *constant = hlo_ssa_constant(value);
    return constant                           ? constant
           : value->slot < draft->value_count ? draft->values[value->slot]
                                              : NULL;
}

static void set_value(hlo_draft *draft, const hlo_ssa *value, hlo_value *data)
{
    while (draft->value_count <= value->slot)
        HLO_APPEND(draft->arena, draft->values, draft->value_count, NULL);
    draft->values[value->slot] = data;
}

static void release(void *tensor)
{
    hlo_value_release(tensor);
}

hlo_value *hlo_draft_hold(hlo_draft *draft, hloref_error *error, hlo_value *const *tensor)
{
    if (error)
        hlo_arena_abandon(draft->arena, error);
    hlo_arena_on_free(draft->arena, release, *tensor);
    return *tensor;
}

void hlo_draft_make_argument(hlo_draft *draft, hlo_ssa *value)
{
    hlo_ssa *argument = hlo_block_add_argument(draft->block, value->type);
    set_value(draft, argument, hlo_draft_value(draft, value));
    hlo_replace_uses(value, argument);
}

static bool is_splat(const hlo_value *tensor)
{
    for (int64_t i = 1; i < tensor->count; i++)
        if (memcmp(tensor->data, hlo_tensor_element(tensor, i),
                   hlo_element_bytes(tensor->element)) != 0)
            return false;
    return tensor->count > 0;
}

void hlo_draft_make_constant(hlo_draft *draft, hlo_ssa *value, const hlo_value *data)
{
    const bool has_one_value = is_splat(data);
    hlo_value *own =
        hlo_tensor_constant(draft->arena, data->element, data->rank, data->dims, has_one_value);
    if (has_one_value)
        memcpy(own->data, data->data, hlo_element_bytes(data->element));
    else
        hlo_tensor_read(data, own->data);
    hlo_replace_uses(value, hlo_emit_constant(value->op, value->op->dialect, value->type, own));
}

hlo_ssas hlo_draft_sources(hlo_draft *draft)
{
    hlo_ssas sources = {0};
    const hlo_ssas arguments = draft->block->arguments;
    for (int i = 0; i < arguments.count + draft->ops.count; i++) {
        const hlo_op *op = i < arguments.count ? NULL : draft->ops.items[i - arguments.count];
        if (op && !hlo_op_has(op, HLO_CONSTANT))
            continue;
        hlo_ssa *source = op ? op->results.items[0] : arguments.items[i];
        if (source->type->kind == HLO_TENSOR && hlo_draft_value(draft, source))
            HLO_APPEND(draft->arena, sources.items, sources.count, source);
    }
    return sources;
}

void hlo_draft_set_data(hlo_draft *draft, hlo_ssa *source, hlo_value *data)
{
    if (!source->op) {
        set_value(draft, source, data);
        return;
    }
    hlo_draft_make_constant(draft, source, data);
    hlo_op_remove(source->op);
}

static bool is_unused(const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        if (op->results.items[i]->uses)
            return false;
    return op->results.count > 0;
}

/* Effects do not matter here: only whether the backend still fails. */
static void remove_unused_ops(const hlo_region *region)
{
    for (int b = 0; b < region->block_count; b++) {
        for (hlo_op *op = region->blocks[b]->last, *previous; op; op = previous) {
            previous = op->previous;
            if (is_unused(op))
                hlo_op_remove(op);
            else
                for (int r = 0; r < op->region_count; r++)
                    remove_unused_ops(op->regions[r]);
        }
    }
}

typedef struct {
    hlo_draft draft;
    hlo_module *module;
    hlo_value *const *values;
    hlo_edit *edit;
    int *step;
    hlo_value **inputs;
    int input_count;
} drafting;

static hloref_error *list_op(hlo_op *op, void *data)
{
    hlo_draft *draft = data;
    if (!hlo_op_has(op, HLO_TERMINATOR))
        HLO_APPEND(draft->arena, draft->ops.items, draft->ops.count, op);
    return NULL;
}

/* The original is a fresh copy too, so the two number their values alike. */
static void copy_function(drafting *self)
{
    hlo_draft *draft = &self->draft;
    const hlo_function *original = draft->from->piece.function->ir;
    draft->arena = &self->module->arena;
    draft->function = hlo_clone_function(original, self->module);
    hlo_function_set_name(draft->function, "main");
    draft->function->is_public = true;
    draft->function->attrs = (hlo_fields){0};
    draft->block = draft->function->body.blocks[0];
    draft->exit = draft->block->last;
    hlo_walk(&draft->function->body, list_op, draft);
    for (int slot = 0; slot < original->slot_count; slot++)
        HLO_APPEND(draft->arena, draft->values, draft->value_count, self->values[slot]);
}

static void add_inputs(drafting *self, hlo_value *value)
{
    if (value->kind == HLO_TENSOR_VALUE)
        HLO_APPEND(self->draft.arena, self->inputs, self->input_count, value);
    for (int i = 0; value->kind == HLO_TUPLE_VALUE && i < value->count; i++)
        add_inputs(self, value->members[i]);
}

static void build(void *data)
{
    drafting *self = data;
    hlo_draft *draft = &self->draft;
    copy_function(self);
    hlo_edit_outcome outcome;
    while ((outcome = self->edit(draft, *self->step)) == HLO_EDIT_PASSED)
        ++*self->step;
    if (outcome == HLO_EDIT_ENDED) {
        *self->step = -1;
        return;
    }
    remove_unused_ops(&draft->function->body);
    for (int i = draft->block->arguments.count - 1; i >= 0; i--)
        if (!draft->block->arguments.items[i]->uses)
            hlo_block_remove_argument(draft->block, i);
    for (int i = 0; i < draft->block->arguments.count; i++)
        add_inputs(self, hlo_draft_value(draft, draft->block->arguments.items[i]));
    hlo_finish_function(draft->exit);
    hlo_clone_callees(self->module);
}

hloref_error *hlo_draft_trial(const hlo_trial *from, const hlo_symptom *symptom,
                              hlo_value *const values[], hlo_edit *edit, int *step,
                              hlo_trial *trial)
{
    drafting self = {.draft = {from, symptom, .context = &from->examiner->context},
                     .values = values,
                     .edit = edit,
                     .step = step};
    HLO_TRY(hlo_module_derive(from->piece.module->ir, &self.module));
    hloref_error *error = hlo_arena_run(&self.module->arena, build, &self);
    if (error || *step < 0) {
        hlo_module_free(self.module);
        return error;
    }
    hloref_module *module;
    HLO_TRY(hlo_module_adopt(self.module, &module));
    error =
        hlo_trial_open_whole(from->examiner, hloref_module_function(module, 0), self.inputs, trial);
    trial->case_tolerance = from->case_tolerance;
    hloref_module_free(module);
    return error;
}
