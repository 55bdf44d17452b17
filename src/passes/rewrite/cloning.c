#include "passes/rewrite/cloning.h"

static hlo_span key_of(const hlo_ssa *value)
{
    return (hlo_span){(const char *)&value->slot, sizeof value->slot};
}

void hlo_map_value(hlo_value_map *map, hlo_arena *arena, const hlo_ssa *from, hlo_ssa *to)
{
    hlo_names_set(&map->by_slot, arena, key_of(from), to);
}

hlo_ssa *hlo_mapped_value(const hlo_value_map *map, const hlo_ssa *from)
{
    return hlo_names_get(&map->by_slot, key_of(from));
}

typedef struct {
    hlo_arena *arena;
    const hlo_op *outer;
    hlo_ssas inputs;
} input_search;

static bool is_defined_within(const hlo_ssa *value, const hlo_op *outer)
{
    const hlo_op *parent = (value->op ? value->op->block : value->block)->region->op;
    while (parent && parent != outer)
        parent = parent->block->region->op;
    return parent;
}

static void add_inputs(input_search *self, const hlo_op *op)
{
    for (int i = 0; i < op->operands.count; i++)
        if (!is_defined_within(op->operands.items[i], self->outer))
            HLO_APPEND(self->arena, self->inputs.items, self->inputs.count, op->operands.items[i]);
}

static hloref_error *visit_for_inputs(hlo_op *op, void *data)
{
    add_inputs(data, op);
    return NULL;
}

hlo_ssas hlo_op_inputs(hlo_arena *arena, const hlo_op *op)
{
    if (!op->region_count)
        return op->operands;
    input_search search = {arena, op, {0}};
    add_inputs(&search, op);
    for (int r = 0; r < op->region_count; r++)
        hlo_walk(op->regions[r], visit_for_inputs, &search);
    return search.inputs;
}

static hlo_fields copy_fields(hlo_arena *arena, hlo_fields fields)
{
    hlo_fields copy = {0};
    for (int i = 0; i < fields.count; i++)
        HLO_APPEND(arena, copy.items, copy.count, fields.items[i]);
    return copy;
}

static void clone_region(hlo_value_map *map, const hlo_region *from, hlo_region *to)
{
    hlo_arena *arena = &to->function->module->arena;
    for (int b = 0; b < from->block_count; b++)
        hlo_block_append(hlo_block_create(to));
    for (int b = 0; b < from->block_count; b++) {
        const hlo_ssas arguments = from->blocks[b]->arguments;
        for (int i = 0; i < arguments.count; i++)
            hlo_map_value(map, arena, arguments.items[i],
                          hlo_block_add_argument(to->blocks[b], arguments.items[i]->type));
        for (const hlo_op *op = from->blocks[b]->first; op; op = op->next) {
            hlo_op *copy = hlo_clone_op(map, op, to->blocks[b], NULL);
            for (int s = 0; s < op->successor_count; s++)
                HLO_APPEND(arena, copy->successors, copy->successor_count,
                           to->blocks[op->successors[s]->index]);
        }
    }
}

hlo_op *hlo_clone_op(hlo_value_map *map, const hlo_op *op, hlo_block *block, hlo_op *next)
{
    hlo_op *copy = hlo_op_insert(block, next);
    hlo_arena *arena = &hlo_op_module(copy)->arena;
    copy->name = op->name;
    copy->def = op->def;
    copy->dialect = op->dialect;
    copy->broadcasts = op->broadcasts;
    copy->target = op->target;
    copy->offset = op->offset;
    copy->line = op->line;
    copy->attrs = copy_fields(arena, op->attrs);
    for (int i = 0; i < op->operands.count; i++)
        hlo_op_add_operand(copy, hlo_mapped_value(map, op->operands.items[i]));
    for (int r = 0; r < op->region_count; r++)
        clone_region(map, op->regions[r], hlo_op_add_region(copy));
    for (int i = 0; i < op->results.count; i++)
        hlo_map_value(map, arena, op->results.items[i],
                      hlo_op_add_result(copy, hlo_result_type(op, i)));
    return copy;
}

hlo_function *hlo_add_private_function(hlo_module *module, const char *name)
{
    const char *unique = name;
    for (int i = 1; hlo_names_get(&module->functions_by_name, hlo_span_of(unique)); i++)
        unique = hlo_arena_format(&module->arena, "%s_%d", name, i);
    hlo_function *function = hlo_function_add(module);
    function->is_public = false;
    hlo_function_set_name(function, unique);
    return function;
}

hlo_function *hlo_clone_function(const hlo_function *function)
{
    hlo_function *copy = hlo_add_private_function(function->module, function->name);
    copy->arguments = function->arguments;
    copy->results = function->results;
    copy->attrs = copy_fields(&function->module->arena, function->attrs);
    copy->offset = function->offset;
    clone_region(&(hlo_value_map){0}, &function->body, &copy->body);
    return copy;
}
