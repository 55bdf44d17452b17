#include "formats/hlo_text/xla_builder.h"

#include <string.h>

#include "formats/hlo_text/xla_metadata.h"
#include "formats/hlo_text/xla_opcodes.h"
#include "infer/infer.h"
#include "ir/upgrade.h"

enum { LEAST_WORK = 1 << 16 };

struct hlo_xla_progress {
    bool is_open;
    const hlo_xla_shape *root_shape; /* NULL until it has been built */
    const hlo_function *function;
};

void hlo_xla_fail(const hlo_xla_site *site, hloref_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hloref_error *error = hlo_error_from_list(status, format, arguments);
    va_end(arguments);
    const hlo_span opcode = site->instruction->opcode;
    hlo_fail_error(site->p, opcode.text, hlo_error_prefix(error, "%.*s: ", HLO_SPAN(opcode)));
}

void hlo_xla_spend(const hlo_xla_site *site, int64_t work)
{
    site->builder->work_left -= work;
    if (site->builder->work_left < 0)
        hlo_xla_fail(site, HLOREF_LIMIT,
                     "with its tuples and shared computations written out, the module has more "
                     "values than the limit of %d and one for each byte of its text",
                     LEAST_WORK);
}

const hlo_xla_shape *hlo_xla_result_shape(const hlo_xla_site *site)
{
    if (!site->shape)
        hlo_xla_fail(site, HLOREF_UNSUPPORTED, "leaving out the shape is not supported here");
    return site->shape;
}

void hlo_xla_require_operands(const hlo_xla_site *site, int count)
{
    if (site->operand_count != count)
        hlo_xla_fail(site, HLOREF_INVALID, "the number of operands is %d, but must be %d",
                     site->operand_count, count);
}

hlo_ssa *hlo_xla_array_operand(const hlo_xla_site *site, int index)
{
    const hlo_type *type = index < site->operand_count ? site->operands[index].shape->type : NULL;
    if (!type || type->kind != HLO_TENSOR)
        hlo_xla_fail(site, HLOREF_INVALID, "operand %d must be an array", index);
    return site->operands[index].leaves.items[0];
}

hlo_xla_value hlo_xla_member(const hlo_xla_site *site, hlo_xla_value tuple, int64_t index)
{
    if (index < 0 || index >= tuple.shape->members.count)
        hlo_xla_fail(site, HLOREF_INVALID, "expected a tuple that has a member %" PRId64, index);
    const hlo_xla_shape *shape = tuple.shape->members.items[index];
    hlo_xla_value member = {shape, {NULL, shape->leaves.count}};
    if (tuple.leaves.items)
        member.leaves.items = tuple.leaves.items + tuple.shape->first_leaves[index];
    return member;
}

void hlo_xla_append_leaves(const hlo_xla_site *site, hlo_ssas *list, hlo_ssas leaves)
{
    hlo_xla_spend(site, leaves.count);
    for (int i = 0; i < leaves.count; i++)
        HLO_APPEND(site->p->arena, list->items, list->count, leaves.items[i]);
}

hlo_ssas hlo_xla_operand_leaves(const hlo_xla_site *site)
{
    hlo_ssas leaves = {0};
    for (int i = 0; i < site->operand_count; i++)
        hlo_xla_append_leaves(site, &leaves, site->operands[i].leaves);
    return leaves;
}

/* Ops */

hlo_op *hlo_xla_start_op(const hlo_xla_site *site, const char *name, hlo_ssas operands)
{
    hlo_op *op = hlo_op_append(site->block, name, site->instruction->place);
    hlo_op_set_operands(op, operands);
    return op;
}

void hlo_xla_set(hlo_op *op, const char *name, const hlo_attr *value)
{
    hlo_set(hlo_op_arena(op), &op->attrs, name, value);
}

static void complete(hlo_op *op)
{
    hlo_upgrade_op(op, hlo_span_of(op->name), (hlo_fields){0});
}

hlo_ssa *hlo_xla_finish_step(hlo_op *op, const hlo_type *type)
{
    hlo_ssa *result = hlo_op_add_result(op, hlo_type_keep(hlo_op_module(op), type));
    complete(op);
    return result;
}

/* The op's rule finds the shape. One that only checks it leaves the result unranked. */
static hlo_ssas finish_by_inference(hlo_xla_site *site, hlo_op *op)
{
    const int count = op->operands.count;
    if (op->def->results != 1 || op->region_count || !count ||
        !hlo_count_fits(count, op->def->operands) || hlo_op_has(op, HLO_ANY_TYPES))
        hlo_xla_result_shape(site);
    const hlo_type **operands = HLO_NEW(site->p->arena, const hlo_type *, count);
    for (int i = 0; i < count; i++)
        operands[i] = hlo_operand_type(op, i);
    const hlo_role role = op->def->role;
    hlo_type type = hlo_tensor_type(
        role == HLO_COMPARES ? HLO_I1 : operands[role == HLO_SELECTS]->element, HLO_UNRANKED, NULL);
    hlo_ssa *result = hlo_xla_finish_step(op, &type);
    hloref_error *error =
        hlo_infer(op, operands, HLO_NEW(site->p->arena, hlo_value *, count), &type);
    if (error)
        hlo_abandon_at(op, error);
    if (type.rank == HLO_UNRANKED || role == HLO_CONVERTS || role == HLO_REINTERPRETS)
        hlo_xla_result_shape(site);
    result->type = hlo_type_keep(site->p->module, &type);
    site->shape = hlo_xla_leaf_shape(site->p->arena, result->type);
    return op->results;
}

hlo_ssas hlo_xla_finish_op(hlo_xla_site *site, hlo_op *op)
{
    if (!site->shape)
        return finish_by_inference(site, op);
    for (int i = 0; i < site->shape->leaves.count; i++)
        hlo_op_add_result(op, site->shape->leaves.items[i]->type);
    const hlo_ssas results = op->results;
    complete(op);
    return results;
}

hlo_ssa *hlo_xla_constant(const hlo_xla_site *site, const hlo_type *type, hlo_value *tensor)
{
    const bool is_token = type->kind == HLO_TOKEN;
    hlo_op *op = hlo_xla_start_op(site, is_token ? "stablehlo.after_all" : "stablehlo.constant",
                                  (hlo_ssas){0});
    if (!is_token)
        hlo_xla_set(op, "value", hlo_attr_constant(site->p->arena, type, tensor));
    return hlo_op_add_result(op, type);
}

/* Computations */

static void require_shape(const hlo_xla_site *site, hlo_ssas leaves)
{
    const hlo_xla_shapes declared = site->shape->leaves;
    hlo_xla_spend(site, 1 + declared.count);
    if (leaves.count != declared.count)
        hlo_xla_fail(site, HLOREF_INVALID, "it gives %d arrays, but its shape has %d", leaves.count,
                     declared.count);
    for (int i = 0; i < leaves.count; i++)
        if (!hlo_types_compatible(leaves.items[i]->type, declared.items[i]->type))
            hlo_xla_fail(site, HLOREF_INVALID, "it gives %s, but its shape has %s",
                         HLO_TYPE_TEXT(leaves.items[i]->type),
                         HLO_TYPE_TEXT(declared.items[i]->type));
}

static void bind_parameters(const hlo_xla_site *site, const hlo_xla_computation *computation,
                            hlo_ssas arguments, hlo_xla_value values[])
{
    int64_t taken = 0;
    for (int i = 0; i < computation->parameter_count; i++) {
        const hlo_xla_instruction *parameter = computation->parameters[i];
        const int count = parameter->shape->leaves.count;
        if (count && taken + count <= arguments.count)
            values[parameter->index].leaves = (hlo_ssas){arguments.items + taken, count};
        taken += count;
    }
    if (taken != arguments.count)
        hlo_xla_fail(site, HLOREF_INVALID, "'%.*s' takes %" PRId64 " arrays, but is given %d",
                     HLO_SPAN(computation->name), taken, arguments.count);
}

hlo_xla_value hlo_xla_inline(const hlo_xla_site *site, const hlo_xla_computation *computation,
                             hlo_block *block, hlo_ssas arguments)
{
    hlo_parser *p = site->p;
    struct hlo_xla_progress *progress = &site->builder->progress[computation->index];
    if (progress->is_open)
        hlo_xla_fail(site, HLOREF_INVALID, "'%.*s' calls itself", HLO_SPAN(computation->name));
    progress->is_open = true;
    hlo_nest(p);
    hlo_xla_spend(site, computation->instruction_count);
    hlo_xla_value *values = HLO_NEW(p->arena, hlo_xla_value, computation->instruction_count);
    bind_parameters(site, computation, arguments, values);
    for (int i = 0; i < computation->instruction_count; i++) {
        const hlo_xla_instruction *instruction = computation->instructions[i];
        hlo_xla_site inner = {site->builder,
                              p,
                              block,
                              instruction,
                              .shape = instruction->shape,
                              .operand_count = instruction->operand_count};
        hlo_xla_spend(&inner, inner.operand_count);
        hlo_xla_value *operands = HLO_NEW(p->arena, hlo_xla_value, inner.operand_count);
        for (int k = 0; k < inner.operand_count; k++)
            operands[k] = values[instruction->operands[k]->index];
        inner.operands = operands;
        hlo_move_to(p, instruction->opcode.text);
        if (instruction->number < 0)
            values[i].leaves = hlo_xla_build_instruction(&inner);
        values[i].shape = hlo_xla_result_shape(&inner);
        require_shape(&inner, values[i].leaves);
    }
    hlo_unnest(p);
    progress->is_open = false;
    progress->root_shape = values[computation->root->index].shape;
    return values[computation->root->index];
}

static void add_arguments(const hlo_xla_site *site, const hlo_xla_computation *computation,
                          hlo_block *block)
{
    for (int i = 0; i < computation->parameter_count; i++) {
        const hlo_xla_shapes leaves = computation->parameters[i]->shape->leaves;
        hlo_xla_spend(site, leaves.count);
        for (int k = 0; k < leaves.count; k++)
            hlo_block_add_argument(block, leaves.items[k]->type);
    }
}

static hlo_op *build_body(const hlo_xla_site *site, const hlo_xla_computation *computation,
                          hlo_region *region, const hlo_ssas *captured)
{
    hlo_block *block = hlo_region_add_block(region);
    if (!captured)
        add_arguments(site, computation, block);
    const hlo_xla_value root =
        hlo_xla_inline(site, computation, block, captured ? *captured : block->arguments);
    hlo_op *exit = hlo_op_append(block, region->op ? "stablehlo.return" : "func.return",
                                 computation->root->place);
    hlo_op_set_operands(exit, root.leaves);
    return exit;
}

void hlo_xla_add_region(const hlo_xla_site *site, hlo_op *op,
                        const hlo_xla_computation *computation, const hlo_ssas *captured)
{
    build_body(site, computation, hlo_op_add_region(op), captured);
}

const hlo_function *hlo_xla_function_of(const hlo_xla_site *site,
                                        const hlo_xla_computation *computation)
{
    struct hlo_xla_progress *progress = &site->builder->progress[computation->index];
    if (progress->function)
        return progress->function;
    const bool is_entry = computation == site->builder->syntax->entry;
    const hlo_span name = is_entry ? hlo_span_of("main") : computation->name;
    hlo_function *function = hlo_add_private_function(
        site->p->module, hlo_arena_string(site->p->arena, name.text, name.length));
    function->is_public = is_entry;
    function->place = computation->place;
    hlo_finish_function(build_body(site, computation, &function->body, NULL));
    progress->function = function;
    return function;
}

const hlo_xla_shape *hlo_xla_root_shape(const hlo_xla_site *site,
                                        const hlo_xla_computation *computation)
{
    return site->builder->progress[computation->index].root_shape;
}

/* The module */

/* JAX's name is in the metadata. Without that, "x.1" is x, and "Arg_0.1" and "p0.1" are only
 * numbers, which runtime/argument_names.c knows by their dots. */
static const char *parameter_name(hlo_arena *arena, const hlo_xla_instruction *parameter)
{
    const char *given = hlo_location_name(parameter->place.location);
    if (given)
        return given;
    char *name = hlo_arena_string(arena, parameter->name.text, parameter->name.length);
    char *dot = strrchr(name, '.');
    const bool is_number = strncmp(name, "Arg_", 4) == 0 || (*name == 'p' && hlo_is_digit(name[1]));
    if (dot && hlo_is_digit(dot[1]) && !is_number)
        *dot = '\0';
    return name;
}

static void name_leaves(hlo_arena *arena, const hlo_xla_shape *shape, const char *name,
                        hlo_ssa *const leaves[])
{
    if (shape->type)
        leaves[0]->location = hlo_xla_named_location(arena, name, NULL);
    for (int m = 0; m < shape->members.count; m++)
        name_leaves(arena, shape->members.items[m], hlo_arena_format(arena, "%.200s[%d]", name, m),
                    leaves + shape->first_leaves[m]);
}

static void name_arguments(hlo_arena *arena, const hlo_xla_computation *entry, hlo_ssas arguments)
{
    for (int i = 0, first = 0; first < arguments.count; i++) {
        const hlo_xla_instruction *parameter = entry->parameters[i];
        name_leaves(arena, parameter->shape, parameter_name(arena, parameter),
                    arguments.items + first);
        first += parameter->shape->leaves.count;
    }
}

static int64_t read_process_count(const hlo_xla_builder *self, const char *key, const char *name)
{
    hlo_parser *p = self->p;
    const int index = hlo_xla_find_attribute(self->syntax->attributes, hlo_span_of(key));
    if (index < 0)
        return 1;
    const char *start = self->syntax->attributes.items[index].value.text;
    hlo_move_to(p, start);
    const int64_t count = hlo_xla_parse_decimal(p);
    if (count < 1 || count > INT32_MAX)
        hlo_fail(p, start, "%s is out of range", key);
    hlo_set(p->arena, &p->module->attrs, name, hlo_xla_small_integer(p->arena, (int32_t)count));
    return count;
}

static const hlo_function *build_function(hlo_xla_builder *self,
                                          const hlo_xla_computation *computation)
{
    const hlo_xla_site site = {self, self->p, .instruction = computation->root};
    return hlo_xla_function_of(&site, computation);
}

void hlo_xla_build_module(hlo_parser *p, const hlo_xla_module *syntax)
{
    hlo_xla_builder self = {p, syntax,
                            HLO_NEW(p->arena, struct hlo_xla_progress, syntax->computation_count),
                            .work_left = LEAST_WORK + (int64_t)p->source.size};
    if (syntax->name.length)
        p->module->name = hlo_arena_string(p->arena, syntax->name.text, syntax->name.length);
    self.partition_count = read_process_count(&self, "num_partitions", "mhlo.num_partitions");
    self.replica_count = read_process_count(&self, "replica_count", "mhlo.num_replicas");
    const hlo_function *entry = build_function(&self, syntax->entry);
    name_arguments(p->arena, syntax->entry, hlo_region_arguments(&entry->body));
    /* What nothing uses is verified too. Callers come after the computations that they call. */
    for (int i = syntax->computation_count - 1; i >= 0; i--)
        if (!self.progress[i].root_shape)
            build_function(&self, syntax->computations[i]);
}
