#include "ir/module.h"

#include <stdlib.h>
#include <string.h>

static void add_globals(void *data)
{
    hlo_module *module = data;
    module->globals = (hlo_function){
        .name = "", .body.function = &module->globals, .module = module, .index = -1};
    hlo_region_add_block(&module->globals.body);
}

hloref_error *hlo_module_create(hlo_op_table table, hlo_module **out_module)
{
    hlo_module *module = calloc(1, sizeof *module);
    if (!module)
        return hlo_out_of_memory();
    module->table = table;
    module->source.name = "<built>";
    hloref_error *error = hlo_arena_run(&module->arena, add_globals, module);
    if (error)
        hlo_module_free(module);
    else
        *out_module = module;
    return error;
}

hlo_module *hlo_module_retain(const hlo_module *module)
{
    hlo_module *shared = (hlo_module *)module;
    shared->sharers++;
    return shared;
}

void hlo_module_free(hlo_module *module)
{
    while (module && module->sharers-- == 0) {
        hlo_module *origin = module->origin;
        hlo_arena_free(&module->arena);
        free(module);
        module = origin;
    }
}

const char *hlo_argument_label(const hlo_ssa *argument)
{
    const hlo_location *location = argument->location;
    const bool is_name = location && location->kind == HLO_NAME_LOCATION &&
                         (!location->part_count || argument->block->region->function->is_public);
    return is_name ? location->text : NULL;
}

const hlo_op *hlo_region_exit(const hlo_region *region)
{
    for (int i = region->block_count - 1; i >= 0; i--) {
        const hlo_op *last = region->blocks[i]->last;
        if (last && hlo_op_has(last, HLO_TERMINATOR) && !last->successor_count)
            return last;
    }
    return NULL;
}

hlo_value *hlo_ssa_constant(const hlo_ssa *ssa)
{
    if (!ssa->op || !hlo_op_has(ssa->op, HLO_CONSTANT))
        return NULL;
    return hlo_get(ssa->op->attrs, "value")->tensor;
}

hloref_error *hlo_walk(const hlo_region *region, hloref_error *(*visit)(hlo_op *op, void *data),
                       void *data)
{
    for (int b = 0; b < region->block_count; b++) {
        for (hlo_op *op = region->blocks[b]->first, *next; op; op = next) {
            next = op->next;
            HLO_TRY(visit(op, data));
            for (int r = 0; r < op->region_count; r++)
                HLO_TRY(hlo_walk(op->regions[r], visit, data));
        }
    }
    return NULL;
}

/* Nobody can look into a binary file for the location, so the message gives it. */
static hloref_error *add_location(hloref_error *error, const hlo_location *location)
{
    const char *name = hlo_location_name(location);
    const hlo_location *file = hlo_location_find(location, HLO_FILE_LOCATION);
    if ((!name && !file) || error == hlo_out_of_memory() || error->diagnostic)
        return error;
    hloref_error *longer =
        file ? hlo_error(error->status, "%s (from %.200s%s%.200s:%d)", error->message,
                         name ? name : "", name ? " at " : "", file->text, file->line)
             : hlo_error(error->status, "%s (from %.200s)", error->message, name);
    hloref_error_free(error);
    return longer;
}

static hloref_error *error_at_place(hloref_error *error, const hlo_source *source, hlo_place place)
{
    if (source->stands_for_binary)
        error = add_location(error, place.location);
    return hlo_error_at(error, source, place.offset);
}

hloref_error *hlo_error_in_op(hloref_error *error, const hlo_op *op)
{
    return error_at_place(hlo_error_prefix(error, "%.200s: ", op->name), &hlo_op_module(op)->source,
                          op->place);
}

hloref_error *hlo_error_in_function(hloref_error *error, const hlo_function *function)
{
    return error_at_place(error, &function->module->source, function->place);
}

void hlo_abandon_at(const hlo_op *op, hloref_error *error)
{
    hlo_arena_abandon(hlo_op_arena(op), hlo_error_in_op(error, op));
}

const hlo_type *hlo_type_keep(hlo_module *module, const hlo_type *type)
{
    return hlo_arena_copy(&module->arena, type, sizeof *type);
}

hlo_function *hlo_function_add(hlo_module *module)
{
    hlo_function *function = HLO_NEW(&module->arena, hlo_function, 1);
    *function = (hlo_function){.is_public = true,
                               .body.function = function,
                               .module = module,
                               .index = module->function_count};
    HLO_APPEND(&module->arena, module->functions, module->function_count, function);
    return function;
}

void hlo_function_set_name(hlo_function *function, const char *name)
{
    hlo_module *module = function->module;
    if (function->name)
        hlo_names_set(&module->functions_by_name, &module->arena, hlo_span_of(function->name),
                      NULL);
    function->name = name;
    hlo_names_set(&module->functions_by_name, &module->arena, hlo_span_of(name), function);
}

const char *hlo_unused_function_name(hlo_module *module, const char *name)
{
    const char *unused = name;
    for (int i = 1; hlo_names_get(&module->functions_by_name, hlo_span_of(unused)); i++)
        unused = hlo_arena_format(&module->arena, "%s_%d", name, i);
    return unused;
}

hlo_function *hlo_add_private_function(hlo_module *module, const char *name)
{
    hlo_function *function = hlo_function_add(module);
    function->is_public = false;
    hlo_function_set_name(function, hlo_unused_function_name(module, name));
    return function;
}

static hlo_arena *arena_of(const hlo_region *region)
{
    return &region->function->module->arena;
}

hlo_block *hlo_block_create(hlo_region *region)
{
    hlo_block *block = HLO_NEW(arena_of(region), hlo_block, 1);
    block->region = region;
    block->index = -1;
    return block;
}

void hlo_block_append(hlo_block *block)
{
    hlo_region *region = block->region;
    block->index = region->block_count;
    HLO_APPEND(arena_of(region), region->blocks, region->block_count, block);
}

hlo_block *hlo_region_add_block(hlo_region *region)
{
    hlo_block *block = hlo_block_create(region);
    hlo_block_append(block);
    return block;
}

static hlo_ssa *add_ssa(hlo_region *region, hlo_ssas *list, const hlo_type *type)
{
    hlo_ssa *ssa = HLO_NEW(arena_of(region), hlo_ssa, 1);
    ssa->type = type;
    ssa->slot = region->function->slot_count++;
    HLO_APPEND(arena_of(region), list->items, list->count, ssa);
    return ssa;
}

hlo_ssa *hlo_block_add_argument(hlo_block *block, const hlo_type *type)
{
    hlo_ssa *argument = add_ssa(block->region, &block->arguments, type);
    argument->block = block;
    return argument;
}

void hlo_block_remove_argument(hlo_block *block, int index)
{
    hlo_ssas *arguments = &block->arguments;
    memmove(&arguments->items[index], &arguments->items[index + 1],
            (size_t)(--arguments->count - index) * sizeof(hlo_ssa *));
}

void hlo_op_set_name(hlo_op *op, const char *name)
{
    const char *dot = strchr(name, '.');
    op->name = name;
    op->dialect = dot ? hlo_dialect_named((hlo_span){name, (size_t)(dot - name)}) : 0;
    op->def = op->dialect
                  ? hlo_op_table_find(hlo_op_module(op)->table, op->dialect, hlo_span_of(dot + 1))
                  : NULL;
    op->broadcasts = op->def && strcmp(dot + 1, op->def->name) != 0;
}

static hlo_op *link_op(hlo_op *op, hlo_block *block, hlo_op *next)
{
    op->block = block;
    op->next = next;
    op->previous = next ? next->previous : block->last;
    *(op->previous ? &op->previous->next : &block->first) = op;
    *(next ? &next->previous : &block->last) = op;
    return op;
}

hlo_op *hlo_op_insert(hlo_block *block, hlo_op *next)
{
    return link_op(HLO_NEW(arena_of(block->region), hlo_op, 1), block, next);
}

hlo_op *hlo_op_insert_like(hlo_block *block, const hlo_op *model)
{
    hlo_op *op = hlo_arena_copy(arena_of(block->region), model, sizeof *model);
    op->operands = op->results = (hlo_ssas){0};
    op->uses = NULL;
    op->regions = NULL;
    op->successors = NULL;
    op->region_count = op->successor_count = 0;
    return link_op(op, block, NULL);
}

static hlo_op *insert_named(hlo_block *block, hlo_op *next, const char *name, hlo_place place)
{
    hlo_op *op = hlo_op_insert(block, next);
    hlo_op_set_name(op, name);
    op->place = place;
    return op;
}

hlo_op *hlo_op_insert_before(hlo_op *next, const char *name)
{
    return insert_named(next->block, next, name, next->place);
}

hlo_op *hlo_op_insert_after(hlo_op *previous, const char *name)
{
    return insert_named(previous->block, previous->next, name, previous->place);
}

hlo_op *hlo_op_append(hlo_block *block, const char *name, hlo_place place)
{
    return insert_named(block, NULL, name, place);
}

static void unlink_op(hlo_op *op)
{
    *(op->previous ? &op->previous->next : &op->block->first) = op->next;
    *(op->next ? &op->next->previous : &op->block->last) = op->previous;
}

void hlo_op_move_to_end(hlo_op *op, hlo_block *block)
{
    unlink_op(op);
    link_op(op, block, NULL);
}

void hlo_op_move_before(hlo_op *op, hlo_op *next)
{
    if (op == next)
        return;
    unlink_op(op);
    link_op(op, next->block, next);
}

static void link_use(hlo_op *op, int index)
{
    hlo_ssa *value = op->operands.items[index];
    hlo_use *use = &op->uses[index];
    *use = (hlo_use){op, value->uses, &value->uses};
    if (use->next)
        use->next->link = &use->next;
    value->uses = use;
}

/* Returns whether it was in a list. */
static bool unlink_use(hlo_use *use)
{
    if (!use->link)
        return false;
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
    use->link = NULL;
    return true;
}

static hloref_error *drop_uses(hlo_op *op, void *data)
{
    (void)data;
    for (int i = 0; i < op->operands.count; i++)
        unlink_use(&op->uses[i]);
    return NULL;
}

void hlo_op_remove(hlo_op *op)
{
    unlink_op(op);
    drop_uses(op, NULL);
    for (int r = 0; r < op->region_count; r++)
        hlo_walk(op->regions[r], drop_uses, NULL);
}

/* The operands lie behind the uses, in one piece of memory whose capacity is a power of two. */
static void grow_operands(hlo_op *op)
{
    const hlo_ssas old = op->operands;
    const size_t capacity = old.count ? 2 * (size_t)old.count : 2;
    drop_uses(op, NULL);
    op->uses = hlo_arena_alloc(hlo_op_arena(op), capacity, sizeof(hlo_use) + sizeof(hlo_ssa *));
    op->operands.items = (hlo_ssa **)(op->uses + capacity);
    for (int i = 0; i < old.count; i++) {
        op->operands.items[i] = old.items[i];
        link_use(op, i);
    }
}

void hlo_op_add_operand(hlo_op *op, hlo_ssa *operand)
{
    const int count = op->operands.count;
    if (count != 1 && !(count & (count - 1)))
        grow_operands(op);
    op->operands.items[op->operands.count++] = operand;
    link_use(op, count);
}

void hlo_op_set_operand(hlo_op *op, int index, hlo_ssa *operand)
{
    op->operands.items[index] = operand;
    if (unlink_use(&op->uses[index]))
        link_use(op, index);
}

void hlo_op_set_operands(hlo_op *op, hlo_ssas operands)
{
    drop_uses(op, NULL);
    op->operands.count = 0;
    for (int i = 0; i < operands.count; i++)
        hlo_op_add_operand(op, operands.items[i]);
}

void hlo_replace_uses(hlo_ssa *value, hlo_ssa *replacement)
{
    while (value->uses && value != replacement)
        hlo_op_set_operand(value->uses->op, hlo_use_index(value->uses), replacement);
}

hlo_ssa *hlo_op_add_result(hlo_op *op, const hlo_type *type)
{
    hlo_ssa *result = add_ssa(op->block->region, &op->results, type);
    result->op = op;
    return result;
}

hlo_region *hlo_op_add_region(hlo_op *op)
{
    hlo_arena *arena = arena_of(op->block->region);
    hlo_region *region = HLO_NEW(arena, hlo_region, 1);
    region->op = op;
    region->function = op->block->region->function;
    HLO_APPEND(arena, op->regions, op->region_count, region);
    return region;
}
