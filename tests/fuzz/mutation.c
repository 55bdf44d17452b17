/* Changes to a program's structure, and the search for a change that verifies. */
#include "tests/fuzz/mutation.h"

#include <stdlib.h>
#include <string.h>

#include "formats/mlir_text/printer.h"
#include "tests/support/random.h"
#include "verify/verify.h"

enum { MOST_TRIES = 20 };

const char *program_being_tried;

typedef struct {
    hlo_function *function;
    hlo_block *block;
    hlo_op *op; /* of the block, with a result */
    uint64_t *random;
} site;

/* The checks go too, so that they cannot end the run. */
static void return_only_the_op(const site *at)
{
    hlo_op *exit = at->block->last;
    hlo_op_set_operands(exit, at->op->results);
    for (hlo_op *op = exit->previous; op; op = op->previous) {
        bool is_needed = false;
        for (int i = 0; i < op->results.count; i++)
            is_needed |= op->results.items[i]->uses != NULL;
        if (!is_needed)
            hlo_op_remove(op);
    }
}

static void make_argument(const site *at, hlo_op *op)
{
    hlo_ssa *result = op->results.items[0];
    hlo_replace_uses(result, hlo_block_add_argument(at->block, result->type));
    if (op->results.count == 1)
        hlo_op_remove(op);
}

/* A literal would stop its type from changing. Scalars stay, as most are starting values. */
static void make_constants_arguments(const site *at)
{
    for (hlo_op *op = at->block->first; op; op = op->next)
        if (hlo_op_has(op, HLO_CONSTANT) && hlo_result_type(op, 0)->rank > 0)
            make_argument(at, op);
}

static void forget_shape(const site *at)
{
    hlo_ssa *result = at->op->results.items[0];
    hlo_type type = *result->type;
    if (type.kind != HLO_TENSOR || type.has_bounds || hlo_op_has(at->op, HLO_CONSTANT))
        return;
    for (int d = 0; d < type.rank; d++)
        type.dims[d] = HLO_DYNAMIC;
    if (random_below(at->random, 4) == 0)
        type.rank = HLO_UNRANKED;
    result->type = hlo_type_keep(at->function->module, &type);
}

/* Gives the optimiser something to fuse, and the op's users a view to read. */
static void insert_op(const site *at, hlo_arena *arena)
{
    static const char *const names[] = {"stablehlo.reverse", "stablehlo.negate", "stablehlo.add",
                                        "stablehlo.multiply", "stablehlo.maximum"};
    const int choice = random_below(at->random, sizeof names / sizeof *names);
    hlo_ssa *value = at->op->results.items[0];
    hlo_op *op = hlo_op_insert_before(at->op->next, names[choice]);
    hlo_replace_uses(value, hlo_op_add_result(op, value->type));
    for (int i = 0; i < op->def->operands; i++)
        hlo_op_add_operand(op, value);
    if (choice == 0)
        hlo_set(arena, &op->attrs, "dimensions", hlo_attr_integers(arena, (int64_t[]){0}, 1));
}

static hlo_types types_of(hlo_ssas values, hlo_arena *arena)
{
    hlo_types types = {HLO_NEW(arena, const hlo_type *, values.count), values.count};
    for (int i = 0; i < values.count; i++)
        types.items[i] = values.items[i]->type;
    return types;
}

static void change(void *data)
{
    const site *at = data;
    hlo_function *function = at->function;
    hlo_arena *arena = &function->module->arena;
    const int choice = function->results.count ? random_below(at->random, 6) : 0;
    if (choice == 0)
        return_only_the_op(at);
    if (choice == 1 || (choice == 0 && random_below(at->random, 2)))
        make_constants_arguments(at);
    else if (choice == 2)
        make_argument(at, at->op);
    else if (choice == 3)
        forget_shape(at);
    else if (choice > 3)
        insert_op(at, arena);
    function->arguments = types_of(at->block->arguments, arena);
    function->results = types_of(at->block->last->operands, arena);
    function->attrs = (hlo_fields){0};
}

static bool choose_site(const hloref_module *module, site *at)
{
    const hloref_function *entry;
    if (!succeeds(hloref_module_find_function(module, NULL, &entry)) ||
        entry->ir->body.block_count != 1)
        return false;
    at->function = module->ir->functions[entry->ir->index];
    at->block = at->function->body.blocks[0];
    int count = 0;
    for (hlo_op *op = at->block->first; op->next; op = op->next)
        if (op->results.count && !hlo_op_has(op, HLO_CONSTANT) &&
            random_below(at->random, ++count) == 0)
            at->op = op;
    return at->op && hlo_op_has(at->block->last, HLO_TERMINATOR);
}

char *mutate_structure(const char *text, uint64_t *random)
{
    hloref_module *module;
    if (!succeeds(hloref_module_parse(text, strlen(text), "parent", 1, &module)))
        return NULL;
    site at = {.random = random};
    char *mutant = NULL;
    if (choose_site(module, &at) && succeeds(hlo_arena_run(&module->ir->arena, change, &at)) &&
        succeeds(hlo_verify_module(module->ir)))
        succeeds(hlo_module_text(module->ir, &mutant, &(size_t){0}));
    hloref_module_free(module);
    return mutant;
}

static bool verifies(const char *text)
{
    hloref_module *module = NULL;
    const bool is_valid = succeeds(hloref_module_parse(text, strlen(text), "try", 1, &module));
    hloref_module_free(module);
    return is_valid;
}

char *mutate_program(const char *text, uint64_t *random)
{
    const bool is_structural = random_below(random, 4) == 0;
    for (int try = 0; try < MOST_TRIES; try++) {
        char *mutant =
            is_structural && try < 2 ? mutate_structure(text, random) : mutate_tokens(text, random);
        if (mutant && random_below(random, 4) == 0) {
            char *again = mutate_tokens(mutant, random);
            free(mutant);
            mutant = again;
        }
        program_being_tried = mutant;
        const bool is_valid = mutant && verifies(mutant);
        program_being_tried = NULL;
        if (is_valid)
            return mutant;
        free(mutant);
    }
    return NULL;
}
