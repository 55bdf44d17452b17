/* Copies a function op by op, and on the way inlines calls, infers shapes and folds constants. */
#include "passes/optimize/optimize.h"

#include <stdlib.h>

#include "exec/execute.h"
#include "infer/control/call_rules.h"
#include "ir/roles.h"
#include "passes/facts.h"
#include "passes/optimize/constants.h"
#include "passes/optimize/fusion.h"
#include "passes/optimize/product_operands.h"
#include "passes/optimize/tables.h"

/* With taller call graphs nothing is inlined, so the limit on call depth holds as written. */
enum { MOST_CALL_HEIGHT = 32, MOST_INLINED_NESTING = 32, SPARE_INLINED_OPS = 20000 };

typedef struct {
    int height; /* of its calls, itself included; 0 until it is measured */
    int op_count;
    bool has_branches, is_queued;
} outline;

typedef struct {
    const hlo_function *entry;
    hlo_value *const *arguments;
    hlo_module *module;
    hlo_arena scratch; /* within hlo_arena_run as long as the module's is */
    hlo_constants constants;

    hlo_names outlines; /* by the function's name */
    const hlo_function **queue;
    int queue_length;
    int64_t inlined_ops_left;
    int nesting;
    bool has_failed;
} optimizer;

/* One function's values, by slot, as they stand in the copy. */
typedef hlo_ssa **value_map;

static outline *outline_of(optimizer *self, const hlo_function *function)
{
    outline *own = hlo_names_get(&self->outlines, hlo_span_of(function->name));
    if (!own) {
        own = HLO_NEW(&self->scratch, outline, 1);
        hlo_names_set(&self->outlines, &self->scratch, hlo_span_of(function->name), own);
    }
    return own;
}

typedef struct {
    optimizer *self;
    outline *own;
    int depth;
} survey;

static const outline *measure(optimizer *self, const hlo_function *function, int depth);

static hloref_error *survey_op(hlo_op *op, void *data)
{
    const survey *job = data;
    job->own->op_count++;
    job->own->has_branches |= op->block->region->block_count > 1;
    const hlo_function *callee = hlo_callee(op);
    if (callee) {
        const int height = measure(job->self, callee, job->depth + 1)->height + 1;
        if (height > job->own->height)
            job->own->height = height;
    }
    return NULL;
}

/* A function counts as too tall while it is being measured, which catches recursion. */
static const outline *measure(optimizer *self, const hlo_function *function, int depth)
{
    outline *own = outline_of(self, function);
    if (own->height)
        return own;
    *own = (outline){.height = MOST_CALL_HEIGHT + 1, .has_branches = true};
    if (depth <= MOST_CALL_HEIGHT) {
        hlo_arena_check_stack(&self->scratch);
        outline found = {.height = 1};
        hlo_walk(&function->body, survey_op, &(survey){self, &found, depth});
        *own = found;
        self->inlined_ops_left += 4 * (int64_t)found.op_count;
    }
    return own;
}

/* Forgets what was learnt of a shape, where an op's rule needs its regions' declared types. */
static const hlo_op_def cast_def = {.name = "cast",
                                    .operands = 1,
                                    .results = 1,
                                    .traits = HLO_ANY_TYPES | HLO_QUANTIZED,
                                    .infer = hlo_infer_declared,
                                    .eval = hlo_eval_identity};

static hlo_ssa *cast(hlo_op *user, hlo_ssa *value, const hlo_type *type)
{
    if (hlo_types_equal(value->type, type))
        return value;
    hlo_op *op = hlo_op_insert(user->block, user);
    op->name = user->name;
    op->def = &cast_def;
    op->place = user->place;
    hlo_op_add_operand(op, value);
    return hlo_op_add_result(op, type);
}

/* The run-time checks of an op on static shapes are made here, and only here. */
static void infer_results(optimizer *self, const hlo_op *original, hlo_op *op)
{
    bool has_news = hlo_op_has(op, HLO_READS_VALUES);
    for (int i = 0; i < op->operands.count; i++)
        has_news |= !hlo_types_equal(hlo_operand_type(op, i), hlo_operand_type(original, i));
    for (int i = 0; i < op->results.count; i++)
        has_news |= !hlo_type_is_static(hlo_result_type(op, i));
    if (!has_news)
        return;
    const hlo_fact *operands = hlo_written_facts(&self->scratch, op->operands);
    hlo_type *results = HLO_NEW(&self->module->arena, hlo_type, op->results.count);
    op->is_settled = true;
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_type *type = operands[i].type;
        const bool may_be_a_shape = !hlo_type_is_shaped(type) ||
                                    (type->rank < 2 && !hlo_element_is(type->element, HLO_FLOAT));
        op->is_settled &= operands[i].value || !may_be_a_shape;
    }
    hloref_error *error = hlo_infer_from_facts(&self->scratch, original, operands, results);
    self->has_failed |= error != NULL;
    hloref_error_free(error);
    /* A loop may change a shape, and a callee may return any that it declares. */
    if (error || (op->region_count && hlo_op_has(op, HLO_ANY_TYPES | HLO_CONTROL_FLOW)) ||
        hlo_callee(op))
        return;
    for (int i = 0; i < op->results.count; i++)
        if (results[i].kind == HLO_TENSOR && !hlo_type_is_static(hlo_result_type(op, i)))
            op->results.items[i]->type = &results[i];
}

static void copy_op(optimizer *self, const hlo_op *original, hlo_block *block, value_map map,
                    bool is_verbatim);

static bool have_types(hlo_ssas values, hlo_ssas others)
{
    for (int i = 0; i < values.count; i++)
        if (!hlo_types_equal(values.items[i]->type, others.items[i]->type))
            return false;
    return true;
}

static bool inline_call(optimizer *self, const hlo_op *call, hlo_block *block, value_map map)
{
    const hlo_function *callee = hlo_callee(call);
    const outline *own = outline_of(self, callee);
    if (own->has_branches || own->op_count > self->inlined_ops_left ||
        self->nesting > MOST_INLINED_NESTING)
        return false;
    const hlo_block *body = callee->body.blocks[0];
    if (!have_types(call->operands, body->arguments) ||
        !have_types(call->results, body->last->operands))
        return false;
    self->inlined_ops_left -= own->op_count;
    value_map inner = HLO_NEW(&self->scratch, hlo_ssa *, callee->slot_count);
    for (int i = 0; i < call->operands.count; i++)
        inner[body->arguments.items[i]->slot] = map[call->operands.items[i]->slot];
    for (const hlo_op *op = body->first; op->next; op = op->next)
        copy_op(self, op, block, inner, false);
    for (int i = 0; i < call->results.count; i++)
        map[call->results.items[i]->slot] = inner[body->last->operands.items[i]->slot];
    return true;
}

static void copy_block(optimizer *self, const hlo_block *original, hlo_region *region,
                       hlo_value *const arguments[], value_map map, bool is_verbatim)
{
    hlo_block *block = hlo_region_add_block(region);
    for (int i = 0; i < original->arguments.count; i++) {
        const hlo_ssa *argument = original->arguments.items[i];
        const hlo_type *type = arguments && argument->type->kind == HLO_TENSOR
                                   ? hlo_actual_type(self->module, argument->type, arguments[i])
                                   : argument->type;
        map[argument->slot] = hlo_block_add_argument(block, type);
    }
    hlo_arena_check_stack(&self->scratch);
    self->nesting++;
    for (const hlo_op *op = original->first; op; op = op->next)
        copy_op(self, op, block, map, is_verbatim);
    self->nesting--;
}

static void enqueue(optimizer *self, const hlo_function *function)
{
    outline *own = outline_of(self, function);
    if (!own->is_queued && !own->has_branches)
        HLO_APPEND(&self->scratch, self->queue, self->queue_length, function);
    own->is_queued = true;
}

static bool only_passes_on(const hlo_op *op)
{
    return (hlo_role_of(op) == HLO_PASSES_ON || hlo_role_of(op) == HLO_CASTS) &&
           op->operands.count >= op->results.count && have_types(op->results, op->operands);
}

/* Reducers and their like stay verbatim, since their ops recognise the usual ones. */
static void copy_op(optimizer *self, const hlo_op *original, hlo_block *block, value_map map,
                    bool is_verbatim)
{
    if (!is_verbatim && hlo_callee(original) && inline_call(self, original, block, map))
        return;
    hlo_op *op = hlo_op_insert_like(block, original);
    for (int i = 0; i < original->operands.count; i++) {
        const hlo_ssa *operand = original->operands.items[i];
        hlo_op_add_operand(op, original->next && !hlo_op_has(op, HLO_RIGID_TYPES)
                                   ? map[operand->slot]
                                   : cast(op, map[operand->slot], operand->type));
    }
    for (int r = 0; r < original->region_count; r++)
        copy_block(self, original->regions[r]->blocks[0], hlo_op_add_region(op), NULL, map,
                   is_verbatim || !hlo_op_has(op, HLO_CONTROL_FLOW));
    for (int i = 0; i < original->results.count; i++)
        map[original->results.items[i]->slot] = hlo_op_add_result(op, hlo_result_type(original, i));
    if (hlo_callee(op))
        enqueue(self, hlo_callee(op));
    if (!original->next || hlo_op_has(op, HLO_RIGID_TYPES))
        return;

    infer_results(self, original, op);
    if (is_verbatim || self->has_failed)
        return;
    if (only_passes_on(op)) {
        for (int i = 0; i < original->results.count; i++)
            map[original->results.items[i]->slot] = op->operands.items[i];
        hlo_op_remove(op);
    } else {
        hlo_fold_to_constants(&self->constants, op);
    }
}

static hlo_function *copy_function(optimizer *self, const hlo_function *original,
                                   hlo_value *const arguments[], int index)
{
    hlo_function *function = HLO_NEW(&self->module->arena, hlo_function, 1);
    *function = *original;
    function->module = self->module;
    function->index = index;
    function->slot_count = 0;
    function->body = (hlo_region){.function = function};
    function->constants = hlo_block_create(&function->body);
    copy_block(self, original->body.blocks[0], &function->body, arguments,
               HLO_NEW(&self->scratch, hlo_ssa *, original->slot_count), false);
    if (!self->has_failed) {
        hlo_fold_into_products(function);
        hlo_fuse(function, &self->scratch);
        hlo_tabulate(&self->constants, function);
    }
    return function;
}

/* Callees keep their indices, by which calls find their plans. */
static void build_module(void *data)
{
    optimizer *self = data;
    const hlo_module *original = self->entry->module;
    hlo_module *module = self->constants.evaluator.module = self->module;
    self->inlined_ops_left = SPARE_INLINED_OPS;
    const outline *own = measure(self, self->entry, 1);
    self->has_failed = own->has_branches;
    if (self->has_failed)
        return;
    if (own->height > MOST_CALL_HEIGHT)
        self->inlined_ops_left = 0;

    module->source = original->source;
    module->table = original->table;
    module->attrs = original->attrs;
    module->globals = original->globals;
    hlo_function *twin =
        copy_function(self, self->entry, self->arguments, original->function_count);
    for (int i = 0; i < self->queue_length; i++) {
        hlo_function *callee = copy_function(self, self->queue[i], NULL, self->queue[i]->index);
        HLO_APPEND(&module->arena, module->functions, module->function_count, callee);
    }
    HLO_APPEND(&module->arena, module->functions, module->function_count, twin);
}

/* Whichever arena runs out abandons its own run, and the inner one's error is passed outwards. */
static void build_with_scratch(void *data)
{
    optimizer *self = data;
    hloref_error *error = hlo_arena_run(&self->scratch, build_module, self);
    if (error)
        hlo_arena_abandon(&self->module->arena, error);
}

hloref_error *hlo_optimize(const hlo_function *function, hlo_value *const arguments[],
                           const hloref_context *context, hlo_module **out_module)
{
    optimizer self = {.entry = function, .arguments = arguments};
    HLO_TRY(hlo_constants_open(&self.constants, context, function->module));
    self.module = calloc(1, sizeof *self.module);
    hloref_error *error = self.module
                              ? hlo_arena_run(&self.module->arena, build_with_scratch, &self)
                              : hlo_out_of_memory();
    hlo_constants_close(&self.constants);
    hlo_arena_free(&self.scratch);
    *out_module = error || self.has_failed ? NULL : self.module;
    if (!*out_module)
        hlo_module_free(self.module);
    return error;
}
