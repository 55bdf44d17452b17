#include "verify/verify.h"

#include <stdlib.h>

#include "infer/system/alias_rules.h"
#include "verify/dominance.h"

static hloref_error *verify_region(const hlo_region *region);

static hloref_error *verify_count(const char *what, int count, int wanted)
{
    HLO_REQUIRE(hlo_count_fits(count, wanted), "the number of %s is %d, but must be %s%d", what,
                count, wanted < 0 ? "at least " : "", wanted < 0 ? -1 - wanted : wanted);
    return NULL;
}

static hloref_error *verify_tensors(const char *what, hlo_ssas values)
{
    for (int i = 0; i < values.count; i++)
        HLO_REQUIRE(values.items[i]->type->kind == HLO_TENSOR, "%s %d must be a tensor, not %s",
                    what, i, HLO_TYPE_TEXT(values.items[i]->type));
    return NULL;
}

static hloref_error *verify_successors(const hlo_op *op)
{
    int first = op->operands.count;
    for (int s = op->successor_count - 1; s >= 0; s--) {
        const hlo_ssas arguments = op->successors[s]->arguments;
        first -= arguments.count;
        HLO_REQUIRE(first >= 0, "there are too few operands for the successors' arguments");
        for (int i = 0; i < arguments.count; i++)
            HLO_REQUIRE(hlo_types_equal(hlo_operand_type(op, first + i), arguments.items[i]->type),
                        "type mismatch in argument %d of successor %d", i, s);
    }
    return NULL;
}

static hloref_error *verify_structure(const hlo_op *op)
{
    const hlo_op_def *def = op->def;
    HLO_TRY(verify_count("operands", op->operands.count, def->operands));
    HLO_TRY(verify_count("results", op->results.count, def->results));
    HLO_TRY(verify_count("regions", op->region_count, def->regions));
    HLO_TRY(verify_count("successors", op->successor_count, def->successors));
    HLO_TRY(verify_successors(op));
    if (!hlo_op_has(op, HLO_ANY_TYPES)) {
        HLO_TRY(verify_tensors("operand", op->operands));
        HLO_TRY(verify_tensors("result", op->results));
    }
    for (int r = 0; r < op->region_count; r++)
        HLO_REQUIRE(hlo_region_exit(op->regions[r]), "region %d must end with a terminator", r);
    return NULL;
}

static hloref_error *verify_types(const hlo_op *op)
{
    const size_t count = (size_t)op->operands.count;
    hlo_type *results =
        malloc((size_t)op->results.count * sizeof *results + (2 * count + 1) * sizeof(void *));
    if (!results)
        return hlo_out_of_memory();
    const hlo_type **operands = (const hlo_type **)(results + op->results.count);
    hlo_value **values = (hlo_value **)(operands + count);
    for (int i = 0; i < op->operands.count; i++) {
        operands[i] = hlo_operand_type(op, i);
        values[i] = hlo_ssa_constant(op->operands.items[i]);
    }
    hloref_error *error = hlo_infer(op, operands, values, results);
    free(results);
    return error;
}

static hloref_error *verify_op(const hlo_op *op)
{
    if (!op->def && (op->dialect & HLO_ANY_HLO))
        return hlo_unsupported("this op is not supported");
    /* MLIR asks this of unknown ops too. */
    for (int s = 0; s < op->successor_count; s++)
        HLO_REQUIRE(op->successors[s]->index > 0, "a region's first block cannot be a successor");
    const bool ends_block = op->successor_count || hlo_op_has(op, HLO_TERMINATOR);
    HLO_REQUIRE(!ends_block || !op->next, "it must be the last in its block");
    if (op->def)
        HLO_TRY(verify_structure(op));
    for (int r = 0; r < op->region_count; r++)
        HLO_TRY(verify_region(op->regions[r]));
    return op->def ? verify_types(op) : NULL;
}

static hloref_error *verify_block_end(const hlo_block *block, const hlo_op *exit)
{
    const hlo_op *last = block->last;
    HLO_REQUIRE(last && (!last->def || hlo_op_has(last, HLO_TERMINATOR)),
                "a block must end with a terminator, such as return");
    if (!last->def || last->successor_count || last == exit)
        return NULL;
    bool same = last->def == exit->def && last->operands.count == exit->operands.count;
    for (int i = 0; same && i < last->operands.count; i++)
        same = hlo_types_equal(hlo_operand_type(last, i), hlo_operand_type(exit, i));
    HLO_REQUIRE(same, "every exit of a region must give the same types");
    return NULL;
}

static hloref_error *verify_ops(const hlo_block *block)
{
    for (const hlo_op *op = block->first; op; op = op->next) {
        hloref_error *error = verify_op(op);
        if (error)
            return hlo_error_in_op(error, op);
    }
    return NULL;
}

static hloref_error *verify_region(const hlo_region *region)
{
    const hlo_op *exit = hlo_region_exit(region);
    for (int b = 0; b < region->block_count; b++) {
        HLO_TRY(verify_ops(region->blocks[b]));
        if (!region->op || region->op->def)
            HLO_TRY(verify_block_end(region->blocks[b], exit));
    }
    return NULL;
}

static hloref_error *verify_function(const hlo_function *function)
{
    HLO_TRY(hlo_require_result_aliases(function));
    if (!function->body.block_count)
        return NULL;
    HLO_TRY(hlo_require_types("the first block's arguments", hlo_region_arguments(&function->body),
                              function->arguments.items, function->arguments.count));
    HLO_TRY(hlo_verify_dominance(function));
    return verify_region(&function->body);
}

hloref_error *hlo_verify_module(const hlo_module *module)
{
    HLO_TRY(hlo_verify_dominance(&module->globals));
    HLO_TRY(verify_ops(module->globals.body.blocks[0]));
    for (int i = 0; i < module->function_count; i++) {
        const hlo_function *function = module->functions[i];
        hloref_error *error = verify_function(function);
        if (error)
            return hlo_error_in_function(hlo_error_prefix(error, "@%.200s: ", function->name),
                                         function);
    }
    return NULL;
}
