#include "judge/diverge/piece.h"

#include <stdlib.h>
#include <string.h>

#include "base/text_stream.h"
#include "formats/mlir_text/printer.h"
#include "ir/clone.h"
#include "ir/emit.h"
#include "ir/roles.h"
#include "runtime/position.h"

/* A longer chain of ops that make tuples or shapes ends in an argument. */
enum { MOST_BROUGHT_DEPTH = 32 };
enum { LARGE_WEIGHT_COUNT = 1 << 22 };

typedef struct {
    const hlo_cut *cut;
    const hlo_function *original;
    hlo_piece *piece;
    hlo_module *module;
    hlo_op *end;
    hlo_value *const *values;
    bool is_dynamic;
    hlo_value_map needed, copies;
} cutter;

/* Such as the transpose of an embedding, which would outweigh all the other intermediates. */
static bool only_rearranges_weight(const hlo_ssa *value)
{
    const hlo_op *op = value->op;
    if (!hlo_role_moves_elements(hlo_role_of(op)) || op->operands.count != 1 ||
        op->results.count != 1 || !hlo_type_is_static(value->type) ||
        hlo_type_count(value->type) < LARGE_WEIGHT_COUNT)
        return false;
    const hlo_ssa *operand = op->operands.items[0];
    return value->uses && value->uses->op->next && (!operand->op || !hlo_is_exposable(operand));
}

bool hlo_is_exposable(const hlo_ssa *value)
{
    return value->type->kind == HLO_TENSOR && value->type->element != HLO_INDEX &&
           !(value->op && hlo_op_has(value->op, HLO_CONSTANT)) && !only_rearranges_weight(value);
}

bool hlo_has_exposable_result(const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        if (hlo_is_exposable(op->results.items[i]))
            return true;
    return false;
}

static void need_inputs(cutter *self, hlo_value_map *set, const hlo_op *op)
{
    const hlo_ssas inputs = hlo_op_inputs(&self->module->arena, op);
    for (int i = 0; i < inputs.count; i++)
        hlo_map_value(set, &self->module->arena, inputs.items[i], inputs.items[i]);
}

static void choose_results(cutter *self, const hlo_op *first, const hlo_op *last)
{
    const hlo_returned returned = self->cut->returned;
    hlo_value_map live = {0};
    const hlo_op *const end = last->next;
    bool is_past = false;
    /* What goes into a tuple counts as live, since the tuple cannot be returned. */
    for (const hlo_op *op = first; op && returned == HLO_RETURNS_LIVE; op = op->next) {
        if (is_past || !hlo_has_exposable_result(op))
            need_inputs(self, &live, op);
        is_past |= op->next == end;
    }
    hlo_ssas *results = &self->piece->results;
    for (const hlo_op *op = returned == HLO_RETURNS_LAST ? last : first; op && op != end;
         op = op->next) {
        for (int i = 0; i < op->results.count; i++) {
            hlo_ssa *value = op->results.items[i];
            if (!hlo_is_exposable(value) ||
                (returned == HLO_RETURNS_LIVE && !hlo_mapped_value(&live, value)))
                continue;
            HLO_APPEND(&self->piece->arena, results->items, results->count, value);
            hlo_map_value(&self->needed, &self->module->arena, value, value);
        }
    }
}

static bool is_needed(const cutter *self, const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        if (hlo_mapped_value(&self->needed, op->results.items[i]))
            return !hlo_op_has(op, HLO_CONSTANT);
    return false;
}

static hlo_op *copy_op(cutter *self, const hlo_op *op, int depth);

static bool may_hold_sizes(const hlo_type *type)
{
    return type->kind == HLO_TENSOR && hlo_type_is_static(type) && type->rank <= 1 &&
           (type->element == HLO_I32 || type->element == HLO_I64) &&
           hlo_type_count(type) <= HLO_MAX_RANK;
}

static void provide(cutter *self, hlo_ssa *value, int depth)
{
    if (hlo_mapped_value(&self->copies, value))
        return;
    const hlo_op *maker = value->op;
    if (maker && !hlo_is_exposable(value) && !maker->region_count && !hlo_is_control(maker) &&
        !hlo_has_exposable_result(maker) && depth < MOST_BROUGHT_DEPTH) {
        copy_op(self, maker, depth + 1);
        return;
    }
    hlo_arena *arena = &self->module->arena;
    if (self->is_dynamic && self->values && may_hold_sizes(value->type)) {
        hlo_map_value(
            &self->copies, arena, value,
            hlo_emit_constant(self->end, HLO_STABLEHLO, value->type, self->values[value->slot]));
        return;
    }
    hlo_ssas *arguments = &self->piece->arguments;
    HLO_APPEND(&self->piece->arena, arguments->items, arguments->count, value);
    hlo_map_value(&self->copies, arena, value,
                  hlo_block_add_argument(self->end->block, value->type));
}

static hlo_op *copy_op(cutter *self, const hlo_op *op, int depth)
{
    const hlo_ssas inputs = hlo_op_inputs(&self->module->arena, op);
    for (int i = 0; i < inputs.count; i++)
        provide(self, inputs.items[i], depth);
    return hlo_clone_op(&self->copies, op, self->end->block, self->end);
}

static hlo_ssa *emit_count(hlo_op *next, const hlo_type *type, int32_t count)
{
    hlo_value *value = hlo_tensor_constant(hlo_op_arena(next), HLO_I32, 0, NULL, true);
    memcpy(value->data, &count, sizeof count);
    return hlo_emit_constant(next, HLO_STABLEHLO, type, value);
}

/* Gives the loop one more value, which counts down. */
static void limit_iterations(hlo_op *loop, int32_t iterations)
{
    const hlo_type scalar = hlo_tensor_type(HLO_I32, 0, NULL);
    const hlo_type *type = hlo_type_keep(hlo_op_module(loop), &scalar);
    hlo_op_add_operand(loop, emit_count(loop, type, iterations));
    hlo_op_add_result(loop, type);

    hlo_block *condition = loop->regions[0]->blocks[0], *body = loop->regions[1]->blocks[0];
    hlo_ssa *goes_on = condition->last->operands.items[0];
    hlo_ssa *left = hlo_block_add_argument(condition, type);
    hlo_ssa *is_left =
        hlo_emit(condition->last, "stablehlo.convert", HLO_VALUES(left), goes_on->type);
    hlo_op_set_operand(
        condition->last, 0,
        hlo_emit(condition->last, "stablehlo.and", HLO_VALUES(goes_on, is_left), is_left->type));

    left = hlo_block_add_argument(body, type);
    hlo_ssa *one = emit_count(body->last, type, 1);
    hlo_op_add_operand(body->last,
                       hlo_emit(body->last, "stablehlo.subtract", HLO_VALUES(left, one), type));
}

static void copy_ops(cutter *self)
{
    const hlo_cut *cut = self->cut;
    const hlo_op *first = cut->first ? cut->first : cut->last;
    choose_results(self, first, cut->last);
    const hlo_op **kept = NULL;
    int count = 0;
    for (const hlo_op *op = cut->last; op != first->previous; op = op->previous) {
        if (is_needed(self, op) && (!cut->most_ops || count < cut->most_ops)) {
            HLO_APPEND(&self->module->arena, kept, count, op);
            need_inputs(self, &self->needed, op);
            self->piece->first_op = op;
            for (int i = 0; i < op->results.count; i++)
                self->is_dynamic |= !hlo_type_is_static(hlo_result_type(op, i));
        }
    }
    while (count--) {
        hlo_op *copy = copy_op(self, kept[count], 0);
        if (cut->iterations && kept[count] == cut->last)
            limit_iterations(copy, cut->iterations);
    }
}

static void build_main(cutter *self)
{
    hlo_op *end = self->end = hlo_start_function(self->module, "main");
    end->place = self->cut->last->place;
    copy_ops(self);
    for (int i = 0; i < self->piece->results.count; i++)
        hlo_op_add_operand(end, hlo_mapped_value(&self->copies, self->piece->results.items[i]));
    hlo_finish_function(end);
}

static void build_module(void *data)
{
    cutter *self = data;
    if (self->cut) {
        build_main(self);
    } else {
        hlo_function *main = hlo_clone_function(self->original, self->module);
        hlo_function_set_name(main, "main");
        main->is_public = true;
    }
    hlo_clone_callees(self->module);
}

/* Either arena may run out, so both must be running. */
static void build_in_both_arenas(void *data)
{
    cutter *self = data;
    hloref_error *error = hlo_arena_run(&self->module->arena, build_module, self);
    if (error)
        hlo_arena_abandon(&self->piece->arena, error);
}

/* Takes over `ir`, and `error`, which is the outcome of building it. */
static hloref_error *load(hlo_piece *piece, hlo_module *ir, hloref_error *error)
{
    if (error) {
        hlo_module_free(ir);
        return error;
    }
    hloref_module_free(piece->module);
    piece->module = NULL;
    HLO_TRY(hlo_module_adopt(ir, &piece->module));
    return hloref_module_find_function(piece->module, NULL, &piece->function);
}

static hloref_error *make_piece(cutter self)
{
    HLO_TRY(hlo_module_derive(self.original->module, &self.module));
    return load(self.piece, self.module,
                hlo_arena_run(&self.piece->arena, build_in_both_arenas, &self));
}

hloref_error *hlo_piece_cut(const hlo_cut *cut, hlo_value *const values[], hlo_piece *piece)
{
    return make_piece((cutter){.cut = cut,
                               .original = cut->last->block->region->function,
                               .piece = piece,
                               .values = values});
}

hloref_error *hlo_piece_of_function(const hloref_function *function, hlo_piece *piece)
{
    const hloref_function *usual = NULL;
    hloref_error_free(hloref_module_find_function(function->module, NULL, &usual));
    if (usual != function)
        return make_piece((cutter){.original = function->ir, .piece = piece});
    hlo_module *copy;
    HLO_TRY(hlo_module_clone(function->module->ir, &copy));
    copy->has_own_text = copy->origin->has_own_text;
    return load(piece, copy, NULL);
}

hloref_error *hlo_piece_print(hlo_piece *piece)
{
    if (piece->text)
        return NULL;
    hlo_text_stream stream;
    HLO_TRY(hlo_text_stream_open(&stream));
    HLO_TRY(hlo_text_stream_close(&stream, hlo_print_as_given(piece->module->ir, stream.file)));
    piece->text = stream.text;
    return NULL;
}

void hlo_piece_free(hlo_piece *piece)
{
    free(piece->text);
    hloref_module_free(piece->module);
    hlo_arena_free(&piece->arena);
    *piece = (hlo_piece){0};
}
