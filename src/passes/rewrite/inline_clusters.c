
#include "ir/roles.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/passes.h"

static bool inline_cluster(hlo_op *op, const void *data)
{
    (void)data;
    if (op->dialect != HLO_CHLO || hlo_role_of(op) != HLO_RUNS_ONCE)
        return false;
    for (int i = 0; i < op->operands.count; i++) {
        hlo_ssa *argument = hlo_region_arguments(op->regions[0]).items[i];
        hlo_replace_uses(argument, hlo_emit_cast(op, op->operands.items[i], argument->type));
    }
    hlo_inline_region(op, 0);
    return true;
}

void hlo_inline_clusters(const hlo_usage *usage)
{
    hlo_edit_ops(usage->module, inline_cluster, NULL);
}
