#include "ir/clone.h"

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

/* An operand whose definition stands in a later block. */
typedef struct {
    const hlo_ssa *original;
    hlo_ssa *stand_in;
} early_use;

typedef struct {
    hlo_arena *arena;
    hlo_value_map *map;
    early_use *early_uses;
    int early_use_count;
} cloner;

static hlo_op *clone_op(cloner *self, const hlo_op *op, hlo_block *block);

static void clone_region(cloner *self, const hlo_region *from, hlo_region *to)
{
    for (int b = 0; b < from->block_count; b++)
        hlo_region_add_block(to);
    for (int b = 0; b < from->block_count; b++) {
        const hlo_ssas arguments = from->blocks[b]->arguments;
        for (int i = 0; i < arguments.count; i++) {
            hlo_ssa *argument = hlo_block_add_argument(to->blocks[b], arguments.items[i]->type);
            argument->location = arguments.items[i]->location;
            hlo_map_value(self->map, self->arena, arguments.items[i], argument);
        }
        for (const hlo_op *op = from->blocks[b]->first; op; op = op->next) {
            hlo_op *copy = clone_op(self, op, to->blocks[b]);
            for (int s = 0; s < op->successor_count; s++)
                HLO_APPEND(self->arena, copy->successors, copy->successor_count,
                           to->blocks[op->successors[s]->index]);
        }
    }
}

static hlo_op *clone_op(cloner *self, const hlo_op *op, hlo_block *block)
{
    hlo_op *copy = hlo_op_insert_like(block, op);
    copy->attrs = hlo_fields_copy(self->arena, op->attrs);
    for (int i = 0; i < op->operands.count; i++) {
        hlo_ssa *operand = hlo_mapped_value(self->map, op->operands.items[i]);
        if (!operand) {
            operand = HLO_NEW(self->arena, hlo_ssa, 1);
            HLO_APPEND(self->arena, self->early_uses, self->early_use_count,
                       (early_use){op->operands.items[i], operand});
        }
        hlo_op_add_operand(copy, operand);
    }
    for (int r = 0; r < op->region_count; r++)
        clone_region(self, op->regions[r], hlo_op_add_region(copy));
    for (int i = 0; i < op->results.count; i++)
        hlo_map_value(self->map, self->arena, op->results.items[i],
                      hlo_op_add_result(copy, hlo_result_type(op, i)));
    return copy;
}

static void resolve_early_uses(const cloner *self)
{
    for (int i = 0; i < self->early_use_count; i++)
        hlo_replace_uses(self->early_uses[i].stand_in,
                         hlo_mapped_value(self->map, self->early_uses[i].original));
}

hlo_op *hlo_clone_op(hlo_value_map *map, const hlo_op *op, hlo_block *block, hlo_op *next)
{
    cloner self = {.arena = &block->region->function->module->arena, .map = map};
    hlo_op *copy = clone_op(&self, op, block);
    resolve_early_uses(&self);
    if (next)
        hlo_op_move_before(copy, next);
    return copy;
}

static void clone_body(const hlo_function *function, hlo_function *copy)
{
    hlo_value_map map = {0};
    cloner self = {.arena = &copy->module->arena, .map = &map};
    copy->body.block_count = 0;
    clone_region(&self, &function->body, &copy->body);
    resolve_early_uses(&self);
}

hlo_function *hlo_clone_function(const hlo_function *function, hlo_module *module)
{
    hlo_function *copy = hlo_add_private_function(module, function->name);
    copy->arguments = function->arguments;
    copy->results = function->results;
    copy->attrs = hlo_fields_copy(&module->arena, function->attrs);
    copy->place = function->place;
    copy->scope = function->scope;
    clone_body(function, copy);
    return copy;
}

static void clone_globals(void *data)
{
    hlo_module *module = data;
    clone_body(&module->origin->globals, &module->globals);
}

static hloref_error *run_or_free(hlo_module *module, void (*work)(void *data),
                                 hlo_module **out_module)
{
    hloref_error *error = hlo_arena_run(&module->arena, work, module);
    if (error)
        hlo_module_free(module);
    else
        *out_module = module;
    return error;
}

hloref_error *hlo_module_derive(const hlo_module *origin, hlo_module **out_module)
{
    hlo_module *module;
    HLO_TRY(hlo_module_create(origin->table, &module));
    module->origin = hlo_module_retain(origin);
    module->source = origin->source;
    return run_or_free(module, clone_globals, out_module);
}

typedef struct {
    hlo_module *module;
    hlo_function **copies; /* by the index of the original */
    hlo_names linked;      /* by address, since attributes may be shared many times over */
} linker;

static const hlo_attr *link_attribute(linker *self, const hlo_attr *attr)
{
    hlo_arena *arena = &self->module->arena;
    const bool is_foreign = attr->function && attr->function->module != self->module;
    if (!is_foreign && !attr->fields.count)
        return attr;
    const hlo_attr *known = hlo_names_get(&self->linked, (hlo_span){(char *)&attr, sizeof attr});
    if (known)
        return known;
    hlo_arena_check_stack(arena);
    hlo_attr copy = *attr;
    if (is_foreign) {
        hlo_function **callee = &self->copies[attr->function->index];
        if (!*callee)
            *callee = hlo_clone_function(attr->function, self->module);
        copy.function = *callee;
    }
    for (int i = 0; i < attr->fields.count; i++) {
        const hlo_attr *member = link_attribute(self, attr->fields.items[i].value);
        if (member == attr->fields.items[i].value)
            continue;
        if (copy.fields.items == attr->fields.items)
            copy.fields = hlo_fields_copy(arena, attr->fields);
        copy.fields.items[i].value = member;
    }
    const bool is_same = !is_foreign && copy.fields.items == attr->fields.items;
    const hlo_attr *linked = is_same ? attr : hlo_arena_copy(arena, &copy, sizeof copy);
    hlo_names_set(&self->linked, arena,
                  (hlo_span){hlo_arena_copy(arena, &attr, sizeof attr), sizeof attr}, linked);
    return linked;
}

static void link_fields(linker *self, hlo_fields fields)
{
    for (int i = 0; i < fields.count; i++)
        fields.items[i].value = link_attribute(self, fields.items[i].value);
}

static hloref_error *link_op(hlo_op *op, void *self)
{
    link_fields(self, op->attrs);
    return NULL;
}

/* The list of functions grows on the way. */
static void link_module(linker *self)
{
    hlo_module *module = self->module;
    link_fields(self, module->attrs);
    hlo_walk(&module->globals.body, link_op, self);
    for (int i = 0; i < module->function_count; i++) {
        link_fields(self, module->functions[i]->attrs);
        hlo_walk(&module->functions[i]->body, link_op, self);
    }
}

void hlo_clone_callees(hlo_module *module)
{
    link_module(&(linker){
        module, .copies = HLO_NEW(&module->arena, hlo_function *, module->origin->function_count)});
}

static void clone_functions(void *data)
{
    hlo_module *module = data;
    const hlo_module *origin = module->origin;
    module->name = origin->name;
    module->attrs = hlo_fields_copy(&module->arena, origin->attrs);
    for (int i = 0; i < origin->function_count; i++)
        hlo_clone_function(origin->functions[i], module)->is_public =
            origin->functions[i]->is_public;
    link_module(&(linker){module, .copies = module->functions});
}

hloref_error *hlo_module_clone(const hlo_module *module, hlo_module **out_copy)
{
    hlo_module *copy;
    HLO_TRY(hlo_module_derive(module, &copy));
    return run_or_free(copy, clone_functions, out_copy);
}
