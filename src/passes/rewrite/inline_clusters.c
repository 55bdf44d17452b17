
#include "ir/roles.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/passes.h"

static void inline_cluster(hlo_op *op)
{
    for (int i = 0; i < op->operands.count; i++) {
        hlo_ssa *argument = hlo_region_arguments(op->regions[0]).items[i];
        hlo_replace_uses(argument, hlo_emit_cast(op, op->operands.items[i], argument->type));
    }
    hlo_inline_region(op, 0);
}

/* Returns whether there was one. */
static bool inline_within(const hlo_region *region)
{
    bool has_found = false;
    for (int b = 0; b < region->block_count; b++) {
        for (hlo_op *op = region->blocks[b]->first, *next; op; op = next) {
            next = op->next;
            for (int r = 0; r < op->region_count; r++)
                has_found |= inline_within(op->regions[r]);
            if (op->dialect == HLO_CHLO && hlo_role_of(op) == HLO_RUNS_ONCE) {
                inline_cluster(op);
                has_found = true;
            }
        }
    }
    return has_found;
}

void hlo_inline_clusters(const hlo_usage *usage)
{
    for (int i = 0; i < usage->module->function_count; i++) {
        hlo_function *function = usage->module->functions[i];
        const hlo_uses uses = hlo_count_uses(function);
        if (inline_within(&function->body))
            hlo_tidy(function, uses);
    }
}
