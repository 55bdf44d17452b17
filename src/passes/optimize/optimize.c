/* Copies a function op by op, and on the way inlines calls, infers shapes and folds constants. */
#include "passes/optimize/optimize.h"

#include <stdlib.h>

#include "exec/execute.h"
#include "infer/control/call_rules.h"
#include "ir/roles.h"
#include "passes/optimize/constants.h"
#include "passes/optimize/fusion.h"
#include "passes/optimize/tables.h"

/* With taller call graphs nothing is inlined, so the limit on call depth holds as written. */
enum { MOST_CALL_HEIGHT = 32, MOST_INLINED_NESTING = 32, SPARE_INLINED_OPS = 20000 };

typedef struct {
    int height; /* of its calls, itself included; 0 until it is measured */
    int op_count;
    bool has_branches, is_queued;
} function_facts;

typedef struct {
    const hlo_function *entry;
    hlo_value *const *arguments;
    hlo_module *module;
    hlo_arena scratch; /* within hlo_arena_run as long as the module's is */
    hlo_folder folder;

    hlo_names facts; /* by the function's name */
    const hlo_function **queue;
    int queue_length;
    int64_t inlined_ops_left;
    int nesting;
    bool has_failed;
} optimizer;

/* One function's values, by slot, as they stand in the copy. */
typedef hlo_ssa **value_map;

static const hlo_function *callee_of(const hlo_op *op)
{
    return hlo_role_of(op) == HLO_CALLS ? hlo_callee(op) : NULL;
}

static function_facts *facts_of(optimizer *self, const hlo_function *function)
{
    function_facts *facts = hlo_names_get(&self->facts, hlo_span_of(function->name));
    if (!facts) {
        facts = HLO_NEW(&self->scratch, function_facts, 1);
        hlo_names_set(&self->facts, &self->scratch, hlo_span_of(function->name), facts);
    }
    return facts;
}

typedef struct {
    optimizer *self;
    function_facts *facts;
    int depth;
} survey;

static const function_facts *measure(optimizer *self, const hlo_function *function, int depth);

static hloref_error *survey_op(hlo_op *op, void *data)
{
    const survey *job = data;
    job->facts->op_count++;
    job->facts->has_branches |= op->block->region->block_count > 1;
    const hlo_function *callee = callee_of(op);
    if (callee) {
        const int height = measure(job->self, callee, job->depth + 1)->height + 1;
        if (height > job->facts->height)
            job->facts->height = height;
    }
    return NULL;
}

/* A function counts as too tall while it is being measured, which catches recursion. */
static const function_facts *measure(optimizer *self, const hlo_function *function, int depth)
{
    function_facts *facts = facts_of(self, function);
    if (facts->height)
        return facts;
    *facts = (function_facts){.height = MOST_CALL_HEIGHT + 1, .has_branches = true};
    if (depth <= MOST_CALL_HEIGHT) {
        hlo_arena_check_stack(&self->scratch);
        function_facts found = {.height = 1};
        hlo_walk(&function->body, survey_op, &(survey){self, &found, depth});
        *facts = found;
        self->inlined_ops_left += 4 * (int64_t)found.op_count;
    }
    return facts;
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
    const hlo_type **operands = HLO_NEW(&self->scratch, const hlo_type *, op->operands.count);
    hlo_value **values = HLO_NEW(&self->scratch, hlo_value *, op->operands.count);
    hlo_type *results = HLO_NEW(&self->module->arena, hlo_type, op->results.count);
    op->is_settled = true;
    for (int i = 0; i < op->operands.count; i++) {
        operands[i] = hlo_operand_type(op, i);
        values[i] = hlo_ssa_constant(op->operands.items[i]);
        const bool may_be_a_shape =
            !hlo_type_is_shaped(operands[i]) ||
            (operands[i]->rank < 2 && !hlo_element_is(operands[i]->element, HLO_FLOAT));
        op->is_settled &= values[i] || !may_be_a_shape;
    }
    hloref_error *error = hlo_infer(original, operands, values, results);
    self->has_failed |= error != NULL;
    hloref_error_free(error);
    /* A loop may change a shape, and a callee may return any that it declares. */
    if (error || (op->region_count && hlo_op_has(op, HLO_ANY_TYPES | HLO_CONTROL_FLOW)) ||
        callee_of(op))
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
    const hlo_function *callee = callee_of(call);
    const function_facts *facts = facts_of(self, callee);
    if (facts->has_branches || facts->op_count > self->inlined_ops_left ||
        self->nesting > MOST_INLINED_NESTING)
        return false;
    const hlo_block *body = callee->body.blocks[0];
    if (!have_types(call->operands, body->arguments) ||
        !have_types(call->results, body->last->operands))
        return false;
    self->inlined_ops_left -= facts->op_count;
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
        const hlo_type *type = argument->type;
        if (arguments && type->kind == HLO_TENSOR && !hlo_type_is_static(type)) {
            hlo_type actual = *type;
            hlo_type_set_shape(&actual, arguments[i]->rank, arguments[i]->dims);
            type = hlo_type_keep(self->module, &actual);
        }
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
    function_facts *facts = facts_of(self, function);
    if (!facts->is_queued && !facts->has_branches)
        HLO_APPEND(&self->scratch, self->queue, self->queue_length, function);
    facts->is_queued = true;
}

static bool only_passes_on(const hlo_op *op)
{
    return (hlo_role_of(op) == HLO_PASSES_ON || hlo_role_of(op) == HLO_CASTS) &&
           op->operands.count >= op->results.count && have_types(op->results, op->operands);
}

/* A tuple shares its members while it lives, and would make a loop copy one at each update. */
static void unpack_early(hlo_op *op)
{
    const hlo_ssa *tuple = op->operands.items[0];
    if (tuple->op ? tuple->op->block == op->block : tuple->block == op->block)
        hlo_op_move_before(op, tuple->op ? tuple->op->next : op->block->first);
}

/* Reducers and their like stay verbatim, since their ops recognise the usual ones. */
static void copy_op(optimizer *self, const hlo_op *original, hlo_block *block, value_map map,
                    bool is_verbatim)
{
    if (!is_verbatim && callee_of(original) && inline_call(self, original, block, map))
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
    if (callee_of(op))
        enqueue(self, callee_of(op));
    if (!original->next || hlo_op_has(op, HLO_RIGID_TYPES))
        return;

    infer_results(self, original, op);
    if (is_verbatim || self->has_failed)
        return;
    if (only_passes_on(op)) {
        for (int i = 0; i < original->results.count; i++)
            map[original->results.items[i]->slot] = op->operands.items[i];
        hlo_op_remove(op);
    } else if (hlo_role_of(op) == HLO_READS_TUPLE) {
        unpack_early(op);
    } else {
        hlo_fold_to_constants(&self->folder, op);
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
        hlo_fuse(function, &self->scratch);
        hlo_tabulate(&self->folder, function);
    }
    return function;
}

/* Callees keep their indices, by which calls find their plans. */
static void build_module(void *data)
{
    optimizer *self = data;
    const hlo_module *original = self->entry->module;
    hlo_module *module = self->module;
    self->inlined_ops_left = SPARE_INLINED_OPS;
    const function_facts *facts = measure(self, self->entry, 1);
    self->has_failed = facts->has_branches;
    if (self->has_failed)
        return;
    if (facts->height > MOST_CALL_HEIGHT)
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
    HLO_TRY(hlo_folder_open(&self.folder, context, function->module));
    self.module = calloc(1, sizeof *self.module);
    hloref_error *error = self.module
                              ? hlo_arena_run(&self.module->arena, build_with_scratch, &self)
                              : hlo_out_of_memory();
    hlo_folder_close(&self.folder);
    hlo_arena_free(&self.scratch);
    *out_module = error || self.has_failed ? NULL : self.module;
    if (!*out_module)
        hlo_module_free(self.module);
    return error;
}
