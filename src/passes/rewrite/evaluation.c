#include "passes/rewrite/evaluation.h"

#include "exec/execute.h"
#include "ir/clone.h"

typedef struct {
    hlo_evaluator *evaluator;
    const hlo_op *op;
    hlo_ssas inputs;
    hlo_value *const *values;
    hlo_fact *facts;

    hlo_module scratch; /* has one function, which holds just the op */
    hlo_value **arguments, **results;
} evaluation;

static void build_function(void *data)
{
    evaluation *self = data;
    hlo_arena *arena = &self->scratch.arena;
    hlo_function *function = hlo_function_add(&self->scratch);
    function->name = "";
    hlo_block *block = hlo_region_add_block(&function->body);

    hlo_value_map map = {0};
    self->arguments = HLO_NEW(arena, hlo_value *, self->inputs.count);
    for (int i = 0; i < self->inputs.count; i++) {
        const hlo_ssa *input = self->inputs.items[i];
        HLO_APPEND(arena, function->arguments.items, function->arguments.count, input->type);
        hlo_map_value(&map, arena, input, hlo_block_add_argument(block, input->type));
        self->arguments[i] = self->values[i];
    }
    const hlo_op *copy = hlo_clone_op(&map, self->op, block, NULL);
    hlo_op *exit = hlo_op_insert(block, NULL);
    hlo_op_set_name(exit, "func.return");
    for (int i = 0; i < copy->results.count; i++)
        hlo_op_add_operand(exit, copy->results.items[i]);
    self->results = HLO_NEW(arena, hlo_value *, copy->results.count);
}

static hloref_error *run_function(evaluation *self, hlo_program *program)
{
    const hlo_function *function = self->scratch.functions[0];
    hlo_run run = {.context = self->evaluator->context, .program = program};
    HLO_TRY(hlo_program_prepare(program, function, &run.context->kernels));
    hloref_error *error = hlo_run_function(&run, function, self->arguments, self->results);
    self->evaluator->steps += run.steps;
    return error;
}

static void keep_results(void *data)
{
    evaluation *self = data;
    for (int i = 0; i < self->op->results.count; i++)
        self->facts[i] =
            hlo_fact_of_value(self->evaluator->module, self->facts[i].type, self->results[i]);
}

bool hlo_evaluate(hlo_evaluator *evaluator, const hlo_op *op, hlo_ssas inputs,
                  hlo_value *const values[], hlo_fact results[])
{
    hlo_module *module = evaluator->module;
    evaluation self = {evaluator, op,
                       inputs,    values,
                       results,   .scratch = {.source = module->source, .table = module->table}};
    hlo_program *program = NULL;
    hloref_error *error = hlo_arena_run(&self.scratch.arena, build_function, &self);
    if (!error)
        error = hlo_program_create(&self.scratch, false, &program);
    if (!error)
        error = run_function(&self, program);
    if (!error) {
        error = hlo_arena_run(&module->arena, keep_results, &self);
        hlo_values_release(self.results, op->results.count);
    }
    hlo_program_free(program);
    hlo_arena_free(&self.scratch.arena);
    /* What is inferred must not depend on the memory that happens to be free. */
    if (error == hlo_out_of_memory())
        hlo_arena_abandon(&module->arena, error);
    const bool has_run = !error;
    hloref_error_free(error);
    return has_run;
}
