/* Goes through a function, with calls inlined, and emits code for every shape and for every value
 * that follows from shapes. What the results do not need is removed afterwards. */
#include "infer/control/call_rules.h"
#include "ir/clone.h"
#include "ir/roles.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/passes.h"
#include "passes/rewrite/shape_formulas.h"

enum { MOST_DEPTH = 200, MOST_VISITS = 1 << 20 };

typedef struct {
    hlo_module *module;
    const hlo_function_facts *facts;
    hlo_shape_coder coder;
    bool *is_active; /* by function */
    int depth;
    int64_t visits;
} reifier;

/* One call of a function. */
typedef struct {
    reifier *self;
    const hlo_function_facts *facts;
    hlo_coded *values; /* by slot */
} frame;

static hlo_coded *coded_list(const frame *f, hlo_ssas values)
{
    hlo_coded *list = HLO_NEW(&f->self->module->arena, hlo_coded, values.count);
    for (int i = 0; i < values.count; i++)
        list[i] = f->values[values.items[i]->slot];
    return list;
}

static hlo_coded unknown(const frame *f, const hlo_ssa *value, const hlo_op *obstacle)
{
    hlo_coded coded = hlo_coded_create(&f->self->coder, hlo_fact_of(f->facts, value).type);
    coded.obstacle = obstacle;
    return coded;
}

static hlo_coded passed_to(const frame *f, const hlo_coded *from, const hlo_ssa *to)
{
    hlo_shape_coder *coder = &f->self->coder;
    hlo_coded coded = hlo_coded_retype(coder, from, hlo_fact_of(f->facts, to).type);
    coded.value = from->value ? hlo_emit_cast(coder->exit, from->value, to->type) : NULL;
    return coded;
}

static void reify_op(const frame *f, const hlo_op *op);

static void reify_block(const frame *f, const hlo_block *block)
{
    hlo_arena_check_stack(&f->self->module->arena);
    f->self->depth++;
    for (const hlo_op *op = block->first; op != block->last; op = op->next)
        reify_op(f, op);
    f->self->depth--;
}

/* Gives what the function returns, or NULL if it cannot be followed. */
static hlo_coded *reify_function(reifier *self, const hlo_function *function,
                                 const hlo_coded *arguments)
{
    const hlo_region *body = &function->body;
    if (body->block_count != 1 || !hlo_is_exit(body->blocks[0]->last) ||
        body->blocks[0]->last->operands.count != function->results.count ||
        self->is_active[function->index] || self->depth > MOST_DEPTH)
        return NULL;
    const frame f = {self, &self->facts[function->index],
                     HLO_NEW(&self->module->arena, hlo_coded, function->slot_count)};
    const hlo_ssas names = hlo_region_arguments(body);
    for (int i = 0; i < names.count; i++)
        f.values[names.items[i]->slot] = passed_to(&f, &arguments[i], names.items[i]);
    self->is_active[function->index] = true;
    reify_block(&f, body->blocks[0]);
    self->is_active[function->index] = false;
    return coded_list(&f, body->blocks[0]->last->operands);
}

static bool forget_unless_same(hlo_ssa **own, const hlo_ssa *other)
{
    const bool differs = *own && *own != other;
    if (differs)
        *own = NULL;
    return differs;
}

/* Keeps only what both have. Returns whether anything was lost. */
static bool merge(hlo_coded *own, const hlo_coded *other)
{
    bool has_changed = forget_unless_same(&own->extents, other->extents);
    has_changed |= forget_unless_same(&own->value, other->value);
    for (int d = 0; d < own->type->rank; d++)
        has_changed |= forget_unless_same(&own->sizes[d], other->sizes[d]);
    for (int i = 0; i < own->type->members.count; i++)
        has_changed |= merge(&own->members[i], &other->members[i]);
    return has_changed;
}

/* Returns whether the argument of some region has changed. */
static bool pass_along(const frame *f, const hlo_op *from, hlo_link link)
{
    bool has_changed = false;
    for (int list = 0; list < link.list_count; list++) {
        for (int i = 0; i < link.to[list].count; i++) {
            const hlo_ssa *to = link.to[list].items[i];
            const hlo_coded given =
                passed_to(f, &f->values[from->operands.items[link.first + i]->slot], to);
            hlo_coded *own = &f->values[to->slot];
            if (own->type)
                has_changed |= merge(own, &given) && to->block;
            else
                *own = given;
        }
    }
    return has_changed;
}

/* A size is known only if it is the same in every branch, or in every turn of a loop. */
static hlo_coded *reify_links(const frame *f, const hlo_op *op)
{
    for (int r = 0; r < op->region_count; r++) {
        if (op->regions[r]->block_count != 1)
            return NULL;
        const hlo_ssas arguments = hlo_region_arguments(op->regions[r]);
        for (int i = 0; i < arguments.count; i++)
            f->values[arguments.items[i]->slot] = (hlo_coded){0};
    }
    for (int i = 0; i < op->results.count; i++)
        f->values[op->results.items[i]->slot] = (hlo_coded){0};
    for (int r = 0; r < op->region_count; r++)
        pass_along(f, op, hlo_link_into(op, r));

    const int chosen = hlo_chosen_region(
        op, op->operands.count ? hlo_fact_constant(hlo_fact_of(f->facts, op->operands.items[0]))
                               : NULL);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int r = 0; r < op->region_count; r++) {
            const hlo_block *block = op->regions[r]->blocks[0];
            for (int i = 0; i < block->arguments.count; i++)
                if (!f->values[block->arguments.items[i]->slot].type)
                    f->values[block->arguments.items[i]->slot] =
                        unknown(f, block->arguments.items[i], NULL);
            if (chosen >= 0 && r != chosen)
                continue;
            reify_block(f, block);
            has_changed |= pass_along(f, block->last, hlo_link_out_of(op, r));
        }
    }
    return coded_list(f, op->results);
}

static hlo_coded *reify_by_formula(const frame *f, const hlo_op *op, hlo_coded *operands)
{
    hlo_arena *arena = &f->self->module->arena;
    hlo_coded *results = HLO_NEW(arena, hlo_coded, op->results.count);
    for (int i = 0; i < op->results.count; i++)
        results[i] = unknown(f, op->results.items[i], NULL);
    if (hlo_role_of(op) == HLO_MAKES_TUPLE) {
        results->members = operands;
        return results;
    }
    hlo_fact *facts = HLO_NEW(arena, hlo_fact, op->operands.count);
    for (int i = 0; i < op->operands.count; i++)
        facts[i] = hlo_fact_of(f->facts, op->operands.items[i]);
    hlo_code_result_shapes(&f->self->coder, op, operands, facts, results);
    return results;
}

/* The value of an op that reads its first operand's shape. */
static hlo_ssa *code_reading(hlo_shape_coder *coder, const hlo_op *op, const hlo_coded operands[])
{
    const hlo_type *type = hlo_result_type(op, 0);
    const hlo_role role = hlo_role_of(op);
    if (op->dialect & HLO_CORE) {
        static const hlo_type i32 = {.kind = HLO_SCALAR, .element = HLO_I32};
        hlo_ssa *size = hlo_code_size(coder, operands, hlo_get_integer(op->attrs, "dimension", 0));
        size = hlo_code_op(coder, "arith.index_cast", HLO_VALUES(size), &i32);
        return type->rank ? NULL
                          : hlo_code_op(coder, "tensor.from_elements", HLO_VALUES(size), type);
    }
    hlo_ssa *extents =
        hlo_type_is_shaped(operands->type) ? hlo_code_extents(coder, operands) : NULL;
    if (role == HLO_READS_RANK)
        return hlo_code_op(coder, "shape.rank", HLO_VALUES(extents), type);
    if (role == HLO_READS_SIZE)
        return hlo_code_op(coder, "shape.get_extent", HLO_VALUES(extents, operands[1].value), type);
    return hlo_code_op(coder, type->kind == HLO_SHAPE ? "shape.from_extent_tensor" : "tensor.cast",
                       HLO_VALUES(extents), type);
}

/* A copy of the op, if all its inputs follow from shapes. */
static const hlo_op *copy_op(const frame *f, const hlo_op *op)
{
    hlo_arena *arena = &f->self->module->arena;
    if (!hlo_is_pure(op))
        return NULL;
    const hlo_ssas inputs = hlo_op_inputs(arena, op);
    for (int i = 0; i < inputs.count; i++)
        if (!f->values[inputs.items[i]->slot].value)
            return NULL;
    hlo_value_map map = {0};
    for (int i = 0; i < inputs.count; i++)
        hlo_map_value(&map, arena, inputs.items[i], f->values[inputs.items[i]->slot].value);
    hlo_op *exit = f->self->coder.exit;
    return hlo_clone_op(&map, op, exit->block, exit);
}

static void add_values(const frame *f, const hlo_op *op, const hlo_coded operands[])
{
    hlo_shape_coder *coder = &f->self->coder;
    const bool reads = hlo_role_measures(hlo_role_of(op));
    const hlo_op *copy = reads ? NULL : copy_op(f, op);
    for (int i = 0; i < op->results.count; i++) {
        const hlo_ssa *result = op->results.items[i];
        hlo_coded *coded = &f->values[result->slot];
        hlo_value *known = hlo_fact_constant(hlo_fact_of(f->facts, result));
        if (known)
            coded->value = hlo_emit_constant(coder->exit, op->dialect, result->type, known);
        else if (reads)
            coded->value = code_reading(coder, op, operands);
        else if (copy && !coded->value)
            coded->value = copy->results.items[i];

        hlo_ssa *value = coded->value;
        if (value && coded->type->kind == HLO_TENSOR && !hlo_coded_is_complete(coded)) {
            hlo_ssa *extents = hlo_code_op(coder, "shape.shape_of", HLO_VALUES(value),
                                           hlo_extents_type(f->self->module, HLO_UNRANKED));
            *coded = hlo_coded_of_extents(coder, extents, coded->type);
            coded->value = value;
        }
    }
}

static void reify_op(const frame *f, const hlo_op *op)
{
    if (++f->self->visits > MOST_VISITS)
        hlo_abandon_at(op, hlo_limit("the function has over %d ops once its calls are inlined, "
                                     "too many for its shapes to be reified",
                                     MOST_VISITS));
    if (!op->results.count)
        return;
    const hlo_role role = hlo_role_of(op);
    hlo_coded *operands = coded_list(f, op->operands);
    const hlo_coded *results = role == HLO_CALLS ? reify_function(f->self, hlo_callee(op), operands)
                               : role == HLO_READS_TUPLE
                                   ? &operands->members[hlo_get_integer(op->attrs, "index", 0)]
                               : hlo_role_has_links(role) ? reify_links(f, op)
                                                          : reify_by_formula(f, op, operands);
    for (int i = 0; i < op->results.count; i++) {
        const hlo_ssa *result = op->results.items[i];
        f->values[result->slot] =
            results ? passed_to(f, &results[i], result) : unknown(f, result, op);
    }
    add_values(f, op, operands);

    const hlo_op *obstacle = op;
    for (int i = op->operands.count - 1; i >= 0; i--)
        if (operands[i].obstacle)
            obstacle = operands[i].obstacle;
    for (int i = 0; i < op->results.count; i++) {
        hlo_coded *coded = &f->values[op->results.items[i]->slot];
        coded->obstacle = hlo_coded_is_complete(coded) ? NULL
                          : coded->obstacle            ? coded->obstacle
                                                       : obstacle;
    }
}

/* Adds an argument for each tensor within the type. */
static hlo_coded take_shapes(reifier *self, const hlo_type *type)
{
    hlo_block *block = self->coder.exit->block;
    hlo_types *arguments = &block->region->function->arguments;
    if (hlo_type_is_shaped(type)) {
        hlo_ssa *extents =
            hlo_block_add_argument(block, hlo_extents_type(self->module, type->rank));
        HLO_APPEND(&self->module->arena, arguments->items, arguments->count, extents->type);
        return hlo_coded_of_extents(&self->coder, extents, type);
    }
    const hlo_coded coded = hlo_coded_create(&self->coder, type);
    for (int i = 0; type->kind == HLO_TUPLE && i < type->members.count; i++)
        coded.members[i] = take_shapes(self, type->members.items[i]);
    return coded;
}

static void return_shapes(reifier *self, const hlo_coded *coded)
{
    hlo_op *exit = self->coder.exit;
    hlo_types *results = &exit->block->region->function->results;
    for (int i = 0; coded->type->kind == HLO_TUPLE && i < coded->type->members.count; i++)
        return_shapes(self, &coded->members[i]);
    if (!hlo_type_is_shaped(coded->type))
        return;
    const hlo_type *type = hlo_extents_type(self->module, coded->type->rank);
    hlo_op_add_operand(exit, hlo_emit_cast(exit, hlo_code_extents(&self->coder, coded), type));
    HLO_APPEND(&self->module->arena, results->items, results->count, type);
}

static _Noreturn void refuse(const hlo_function *function, int index, const hlo_op *obstacle)
{
    hlo_module *module = function->module;
    hloref_error *error =
        hlo_unsupported("the shape of result %d of @%.200s cannot be computed from the shapes of "
                        "its arguments%s",
                        index, function->name, obstacle ? ", because of this op" : "");
    hlo_arena_abandon(&module->arena, obstacle ? hlo_error_in_op(error, obstacle)
                                               : hlo_error_in_function(error, function));
}

static void add_shape_function(reifier *self, const hlo_function *function)
{
    hlo_arena *arena = &self->module->arena;
    hlo_function *added = hlo_add_private_function(
        self->module, hlo_arena_format(arena, "%s_shapes", function->name));
    hlo_block *block = hlo_region_add_block(&added->body);
    self->coder = (hlo_shape_coder){.exit = hlo_op_insert(block, NULL)};
    hlo_op_set_name(self->coder.exit, "func.return");
    self->visits = 0;

    hlo_coded *arguments = HLO_NEW(arena, hlo_coded, function->arguments.count);
    for (int i = 0; i < function->arguments.count; i++)
        arguments[i] = take_shapes(self, function->arguments.items[i]);
    const hlo_coded *results = reify_function(self, function, arguments);
    for (int i = 0; i < function->results.count; i++) {
        const hlo_fact fact = hlo_narrow_fact(self->module, self->facts[function->index].results[i],
                                              function->results.items[i]);
        const hlo_coded result = results ? hlo_coded_retype(&self->coder, &results[i], fact.type)
                                         : hlo_coded_create(&self->coder, fact.type);
        if (!hlo_coded_is_complete(&result))
            refuse(function, i, result.obstacle);
        return_shapes(self, &result);
    }
    hlo_tidy(added, (hlo_use_counts){0});
}

void hlo_reify_shapes(const hlo_usage *usage)
{
    hlo_module *module = usage->module;
    const int function_count = module->function_count;
    reifier self = {.module = module,
                    .facts = hlo_analyze(usage),
                    .is_active = HLO_NEW(&module->arena, bool, function_count)};
    for (int i = 0; i < function_count; i++) {
        const hlo_function *function = module->functions[i];
        if (usage->entry ? function == usage->entry
                         : function->is_public && function->body.block_count)
            add_shape_function(&self, function);
    }
}
