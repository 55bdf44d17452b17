#include "formats/jax_export/platform_choice.h"

#include "ir/emit.h"
#include "ir/roles.h"

typedef struct {
    const hlo_ssa *value;
    int64_t index;
} known;

typedef struct {
    hlo_arena *arena;
    known *items;
    int count;
} worklist;

static bool is_index(const hlo_type *type)
{
    return type->kind == HLO_TENSOR && type->rank == 0 && !type->quantization &&
           (type->element == HLO_I32 || type->element == HLO_I64);
}

static void add(worklist *work, const hlo_ssa *value, int64_t index)
{
    if (is_index(value->type))
        HLO_APPEND(work->arena, work->items, work->count, (known){value, index});
}

static void empty_region(const hlo_region *region)
{
    for (int b = 0; b < region->block_count; b++)
        while (region->blocks[b]->last)
            hlo_op_remove(region->blocks[b]->last);
}

/* JAX turns the platform into the number of a rule with one branch op, and takes another by that.
 */
static void keep_branch(worklist *work, hlo_op *op, int64_t index)
{
    const int kept = index >= 0 && index < op->region_count ? (int)index : op->region_count - 1;
    for (int r = 0; r < op->region_count; r++)
        if (r != kept)
            empty_region(op->regions[r]);
    op->regions[0] = op->regions[kept];
    op->region_count = 1;
    const hlo_op *exit = hlo_region_exit(op->regions[0]);
    if (!exit || exit->operands.count != 1 || op->results.count != 1)
        return;
    const hlo_value *constant = hlo_ssa_constant(exit->operands.items[0]);
    if (constant && constant->rank == 0 && constant->element == HLO_I32)
        add(work, op->results.items[0], hlo_load_integer(HLO_I32, constant->data));
}

static void follow(worklist *work, known next)
{
    hlo_op **users = NULL;
    int count = 0;
    for (const hlo_use *use = next.value->uses; use; use = use->next)
        if (use->op->operands.count == 1)
            HLO_APPEND(work->arena, users, count, use->op);
    for (int i = 0; i < count; i++) {
        hlo_op *op = users[i];
        if (!op->uses[0].link || !(op->dialect & HLO_CORE))
            continue;
        if (hlo_role_of(op) == HLO_CONVERTS && op->results.count == 1)
            add(work, op->results.items[0], next.index);
        else if (hlo_role_of(op) == HLO_CHOOSES_BY_INDEX && op->region_count > 1)
            keep_branch(work, op, next.index);
    }
}

/* Every function that needs the index takes it as a marked first argument. */
static bool takes_platform(const hlo_function *function)
{
    const hlo_fields dicts = hlo_get_fields(function->attrs, "arg_attrs");
    return dicts.count && function->body.block_count &&
           hlo_region_arguments(&function->body).count &&
           hlo_span_is(
               hlo_span_of(hlo_get_text(dicts.items[0].value->fields, "jax.global_constant", "")),
               "_platform_index");
}

void hlo_choose_platform(hlo_function *main, int index)
{
    hlo_module *module = main->module;
    hlo_block *entry = main->body.blocks[0];
    if (!entry->first || !is_index(entry->arguments.items[0]->type))
        hlo_arena_abandon(&module->arena,
                          hlo_error_in_function(hlo_invalid("an export for several platforms must "
                                                            "take the index of one"),
                                                main));
    hlo_ssa *argument = entry->arguments.items[0];
    worklist work = {.arena = &module->arena};
    add(&work, argument, index);
    for (int i = 0; i < module->function_count; i++)
        if (module->functions[i] != main && takes_platform(module->functions[i]))
            add(&work, hlo_region_arguments(&module->functions[i]->body).items[0], index);
    for (int i = 0; i < work.count; i++)
        follow(&work, work.items[i]);

    hlo_value *constant =
        hlo_tensor_constant(&module->arena, argument->type->element, 0, NULL, true);
    hlo_store_bits(constant->element, constant->data, (uint64_t)index);
    hlo_replace_uses(argument,
                     hlo_emit_constant(entry->first, HLO_STABLEHLO, argument->type, constant));
}
