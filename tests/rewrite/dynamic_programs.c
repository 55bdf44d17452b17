#include "tests/rewrite/dynamic_programs.h"

#include "formats/mlir_text/printer.h"
#include "ir/clone.h"
#include "ir/emit.h"
#include "ir/roles.h"
#include "runtime/handles.h"
#include "tests/runtime/running.h"
#include "tests/support/random.h"
#include "verify/verify.h"

typedef struct {
    uint64_t *seed;
    dynamic_program *program;
    hlo_module *module;
    hlo_op *exit;
} maker;

static void give(maker *self, hlo_ssa *value, hlo_type actual)
{
    self->program->actual[self->program->result_count++] = actual;
    hlo_op_add_operand(self->exit, value);
}

static const hlo_type *all_dynamic(maker *self, hlo_type type)
{
    for (int d = 0; d < type.rank; d++)
        type.dims[d] = HLO_DYNAMIC;
    return hlo_type_keep(self->module, &type);
}

/* Only its type says what the result's shape is. A collective's depends on the processes. */
static bool shape_is_declared(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    if (hlo_op_has(op, HLO_TAKES_SHAPE))
        return false;
    return role == HLO_GENERATES || role == HLO_DRAWS_BITS || role == HLO_RESHAPES ||
           role == HLO_STRETCHES || (hlo_op_has(op, HLO_SIDE_EFFECT) && role != HLO_CALLS);
}

/* Keeps the looser type only if the ops that meet the value allow it. */
static void blur(maker *self, hlo_ssa *value)
{
    const hlo_type *actual = value->type;
    if (value->op && shape_is_declared(value->op))
        return;
    hlo_type type = *actual;
    for (int d = 0; d < type.rank; d++) {
        type.dims[d] = random_below(self->seed, 3) ? HLO_DYNAMIC : type.dims[d];
        if (type.dims[d] == HLO_DYNAMIC && !random_below(self->seed, 6))
            hlo_type_set_bound(&type, d, actual->dims[d] + random_below(self->seed, 3));
    }
    if (self->program->hides_ranks && !random_below(self->seed, 3))
        type = hlo_tensor_type(actual->element, HLO_UNRANKED, NULL);
    value->type = hlo_type_keep(self->module, &type);
    hlo_finish_function(self->exit);
    hloref_error *error = hlo_verify_module(self->module);
    if (error)
        value->type = actual;
    hloref_error_free(error);
}

/* The steps below compute with shapes, which generated programs do not. */

static hlo_op *add_region(hlo_op *op, const char *terminator)
{
    return hlo_op_append(hlo_region_add_block(hlo_op_add_region(op)), terminator, op->place);
}

/* To a vector, whose length comes from num_elements or from a reduction. */
static void add_flattening(maker *self, hlo_ssa *x, hlo_type actual)
{
    hlo_op *exit = self->exit;
    hlo_ssa *shape = hlo_emit(exit, "shape.shape_of", HLO_VALUES(x),
                              hlo_extents_type(self->module, HLO_UNRANKED));
    const bool reduces = random_below(self->seed, 2);
    hlo_ssa *count = reduces
                         ? hlo_emit(exit, "shape.reduce",
                                    HLO_VALUES(shape, hlo_emit_index(exit, 1)), &hlo_index_type)
                         : hlo_emit(exit, "shape.num_elements", HLO_VALUES(shape), &hlo_index_type);
    if (reduces) {
        hlo_op *yield = add_region(count->op, "shape.yield");
        for (int i = 0; i < 3; i++)
            hlo_block_add_argument(yield->block, &hlo_index_type);
        const hlo_ssas factors = {yield->block->arguments.items + 1, 2};
        hlo_op_add_operand(yield, hlo_emit(yield, "arith.muli", factors, &hlo_index_type));
    }
    hlo_ssa *length = hlo_emit(exit, "tensor.from_elements", HLO_VALUES(count),
                               hlo_extents_type(self->module, 1));
    actual = hlo_tensor_type(actual.element, 1, (int64_t[]){hlo_type_count(&actual)});
    give(self,
         hlo_emit(exit, "mhlo.dynamic_reshape", HLO_VALUES(x, length), all_dynamic(self, actual)),
         actual);
}

static hlo_ssa *doubled(hlo_op *next, hlo_ssa *x)
{
    hlo_ssa *longer = hlo_emit(next, "stablehlo.concatenate", HLO_VALUES(x, x), x->type);
    hlo_arena *arena = hlo_op_arena(next);
    hlo_set(arena, &longer->op->attrs, "dimension", hlo_attr_integer(arena, 0));
    return longer;
}

/* Doubles the first size in each turn. */
static void add_loop(maker *self, hlo_ssa *x, hlo_type actual)
{
    const int turns = random_below(self->seed, 3);
    hlo_ssa *range[3];
    for (int i = 0; i < 3; i++)
        range[i] = hlo_emit_index(self->exit, i == 1 ? turns : i / 2);
    x = hlo_emit_cast(self->exit, x, all_dynamic(self, actual));
    hlo_ssa *result =
        hlo_emit(self->exit, "scf.for", HLO_VALUES(range[0], range[1], range[2], x), x->type);
    hlo_op *yield = add_region(result->op, "scf.yield");
    hlo_block_add_argument(yield->block, &hlo_index_type);
    hlo_op_add_operand(yield, doubled(yield, hlo_block_add_argument(yield->block, x->type)));
    actual.dims[0] <<= turns;
    self->program->has_varying_shapes = true;
    give(self, result, actual);
}

/* Doubles the first size if it is odd. */
static void add_branch(maker *self, hlo_ssa *x, hlo_type actual)
{
    static const hlo_type truth = {.kind = HLO_SCALAR, .element = HLO_I1};
    hlo_op *exit = self->exit;
    x = hlo_emit_cast(exit, x, all_dynamic(self, actual));
    hlo_ssa *size =
        hlo_emit(exit, "tensor.dim", HLO_VALUES(x, hlo_emit_index(exit, 0)), &hlo_index_type);
    hlo_ssa *is_odd = hlo_emit(exit, "arith.index_cast", HLO_VALUES(size), &truth);
    hlo_ssa *result = hlo_emit(exit, "scf.if", HLO_VALUES(is_odd), x->type);
    hlo_op *yield = add_region(result->op, "scf.yield");
    hlo_op_add_operand(yield, doubled(yield, x));
    hlo_op_add_operand(add_region(result->op, "scf.yield"), x);
    actual.dims[0] <<= actual.dims[0] & 1;
    self->program->has_varying_shapes = true;
    give(self, result, actual);
}

/* One function serves every shape of a rank. */
static void add_calls(maker *self, hlo_ssa *x, hlo_type actual)
{
    hlo_module *module = self->module;
    x = hlo_emit_cast(self->exit, x, all_dynamic(self, actual));
    hlo_op *end = hlo_start_function(module, hlo_unused_function_name(module, "doubled"));
    hlo_function *callee = end->block->region->function;
    callee->is_public = false;
    hlo_op_add_operand(end, doubled(end, hlo_block_add_argument(end->block, x->type)));
    hlo_finish_function(end);
    for (int i = 0; i < 2; i++) {
        x = hlo_emit(self->exit, "func.call", HLO_VALUES(x), x->type);
        hlo_set(&module->arena, &x->op->attrs, "callee", hlo_attr_symbol(&module->arena, callee));
        actual.dims[0] *= 2;
        give(self, x, actual);
    }
}

static void make_dynamic(void *data)
{
    static void (*const steps[])(maker *, hlo_ssa *, hlo_type) = {add_flattening, add_flattening,
                                                                  add_calls, add_loop, add_branch};
    maker *self = data;
    hlo_block *block = self->module->functions[0]->body.blocks[0];
    self->exit = block->last;
    hlo_op_set_operands(self->exit, (hlo_ssas){0});
    for (const hlo_op *op = block->first; op; op = op->next)
        for (int i = 0; i < op->results.count; i++)
            if (hlo_result_type(op, i)->kind == HLO_TENSOR)
                give(self, op->results.items[i], *hlo_result_type(op, i));
    for (const hlo_op *op = block->first; op; op = op->next)
        self->program->has_control_flow |= op->region_count && hlo_is_control(op);
    for (int i = 0; i < block->arguments.count; i++)
        blur(self, block->arguments.items[i]);
    for (int i = 0; i < self->program->result_count; i++)
        blur(self, self->exit->operands.items[i]);
    for (int count = random_below(self->seed, 4); count; count--) {
        const int last = self->program->result_count - 1;
        const int from = random_below(self->seed, 2) ? last : random_below(self->seed, last + 1);
        const hlo_type actual = self->program->actual[from];
        steps[random_below(self->seed, actual.rank ? 5 : 1)](self, self->exit->operands.items[from],
                                                             actual);
    }
    hlo_finish_function(self->exit);
}

void make_dynamic_program(const hloref_sample *sample, uint64_t *seed, dynamic_program *out_program)
{
    maker self = {.seed = seed, .program = out_program};
    out_program->result_count = 0;
    out_program->hides_ranks = random_below(seed, 2);
    out_program->has_control_flow = out_program->has_varying_shapes = false;
    must(hlo_module_clone(hloref_sample_module(sample)->ir, &self.module));
    must(hlo_arena_run(&self.module->arena, make_dynamic, &self));
    size_t size;
    FILE *stream = open_memstream(&out_program->text, &size);
    must(hlo_print_module(self.module, stream));
    fclose(stream);
    hlo_module_free(self.module);
}
