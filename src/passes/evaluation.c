#include "passes/evaluation.h"

#include "exec/execute.h"
#include "ir/clone.h"

/* So many values of one op need no allocation. */
enum { FEW_VALUES = 16 };

typedef struct {
    hlo_evaluator *evaluator;
    const hlo_op *op;
    hlo_ssas inputs;
    hlo_value **arguments, **results;
    hlo_result_keeper *keep;
    void *data;
    hlo_module *scratch; /* has one function, which holds just the op */
} evaluation;

static void build_function(void *data)
{
    evaluation *self = data;
    hlo_arena *arena = &self->scratch->arena;
    hlo_function *function = hlo_function_add(self->scratch);
    function->name = "";
    hlo_block *block = hlo_region_add_block(&function->body);

    hlo_value_map map = {0};
    for (int i = 0; i < self->inputs.count; i++) {
        const hlo_ssa *input = self->inputs.items[i];
        HLO_APPEND(arena, function->arguments.items, function->arguments.count, input->type);
        hlo_map_value(&map, arena, input, hlo_block_add_argument(block, input->type));
    }
    const hlo_op *copy = hlo_clone_op(&map, self->op, block, NULL);
    hlo_op_set_operands(hlo_op_append(block, "func.return", copy->place), copy->results);
}

/* Regions need a plan. */
static hloref_error *run_as_function(evaluation *self)
{
    const hlo_module *module = self->evaluator->module;
    hlo_module scratch = {.source = module->source, .table = module->table};
    self->scratch = &scratch;
    hlo_program *program = NULL;
    hloref_error *error = hlo_arena_run(&scratch.arena, build_function, self);
    self->scratch = NULL;
    if (!error)
        error = hlo_program_create(&scratch, false, &program);
    hlo_run run = {.context = &self->evaluator->context, .program = program};
    if (!error)
        error = hlo_program_prepare(program, scratch.functions[0], &run.context->kernels);
    if (!error)
        error = hlo_run_function(&run, scratch.functions[0], self->arguments, self->results);
    self->evaluator->steps += run.steps;
    hlo_program_free(program);
    hlo_arena_free(&scratch.arena);
    return error;
}

static void keep_results(void *data)
{
    const evaluation *self = data;
    for (int i = 0; i < self->op->results.count; i++)
        self->keep(self->data, i, self->results[i]);
}

bool hlo_evaluate(hlo_evaluator *evaluator, const hlo_op *op, hlo_value *const values[],
                  hlo_result_keeper *keep, void *data)
{
    hlo_arena *arena = &evaluator->module->arena;
    const hlo_ssas inputs = hlo_op_inputs(arena, op);
    const int count = inputs.count + op->results.count;
    hlo_value *few[FEW_VALUES] = {0};
    hlo_value **all = count <= FEW_VALUES ? few : HLO_NEW(arena, hlo_value *, count);
    for (int i = 0; i < inputs.count; i++)
        all[i] = values[i];
    evaluation self = {evaluator, op, inputs, all, all + inputs.count, keep, data, NULL};

    evaluator->steps++;
    hloref_error *error = op->region_count
                              ? run_as_function(&self)
                              : hlo_evaluate_alone(&evaluator->context, op, all, self.results);
    bool has_run = !error;
    for (int i = 0; has_run && i < op->results.count; i++)
        has_run = self.results[i]->kind == HLO_TENSOR_VALUE &&
                  hlo_type_admits(hlo_result_type(op, i), self.results[i]);
    if (has_run)
        error = hlo_arena_run(arena, keep_results, &self);
    hlo_values_release(all, count);
    /* What a pass makes must not depend on the memory that happens to be free. */
    if (error && (has_run || error == hlo_out_of_memory()))
        hlo_arena_abandon(arena, error);
    evaluator->has_met_limit |= hloref_error_status(error) == HLOREF_LIMIT;
    hloref_error_free(error);
    return has_run;
}
