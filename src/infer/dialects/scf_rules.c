#include "infer/dialects/scf_rules.h"

#include "infer/dialects/signatures.h"
#include "ir/roles.h"

static hloref_error *require_yields(const hlo_region *region, const char *terminator, hlo_ssas like)
{
    HLO_TRY(hlo_require_body(region, terminator));
    return hlo_require_same_types("yielded values", hlo_region_exit(region)->operands, like);
}

hloref_error *hlo_infer_scf_for(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_ssas arguments = hlo_region_arguments(op->regions[0]);
    HLO_TRY(hlo_require_signature(op, "xxx*", "*"));
    HLO_TRY(hlo_require_class("a bound", in->operands[0], HLO_SIGNED));
    for (int i = 1; i < 3; i++)
        HLO_TRY(hlo_require_same_element("the bounds and step", in->operands[0], in->operands[i]));
    HLO_TRY(hlo_require_same_types("initial values", hlo_ssas_from(op->operands, 3), op->results));
    HLO_TRY(hlo_require_same_types("block arguments", arguments, hlo_ssas_from(op->operands, 2)));
    return require_yields(op->regions[0], "scf.yield", op->results);
}

hloref_error *hlo_infer_scf_if(hlo_inference *in)
{
    const hlo_op *op = in->op;
    HLO_TRY(hlo_require_signature(op, "b", "*"));
    for (int r = 0; r < op->region_count; r++) {
        HLO_REQUIRE(!hlo_region_arguments(op->regions[r]).count,
                    "its regions cannot have arguments");
        HLO_TRY(require_yields(op->regions[r], "scf.yield", op->results));
    }
    return NULL;
}

hloref_error *hlo_infer_scf_condition(hlo_inference *in)
{
    HLO_TRY(hlo_infer_yield(in));
    return hlo_require_signature(in->op, "b*", "");
}

hloref_error *hlo_infer_scf_while(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_region *before = op->regions[0], *after = op->regions[1];
    HLO_TRY(hlo_require_body(before, "scf.condition"));
    HLO_TRY(hlo_require_same_types("the first region's arguments", hlo_region_arguments(before),
                                   op->operands));
    HLO_TRY(hlo_require_same_types("the condition's values",
                                   hlo_ssas_from(hlo_region_exit(before)->operands, 1),
                                   op->results));
    HLO_TRY(hlo_require_same_types("the second region's arguments", hlo_region_arguments(after),
                                   op->results));
    return require_yields(after, "scf.yield", op->operands);
}

hloref_error *hlo_infer_scf_parallel(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_ssas counters = hlo_region_arguments(op->regions[0]);
    if (counters.count > HLO_MAX_RANK)
        return hlo_limit("the number of loops is over the limit of %d", HLO_MAX_RANK);
    const hlo_ssas bounds = {op->operands.items, 3 * counters.count};
    HLO_REQUIRE(counters.count && op->operands.count >= bounds.count,
                "each of its loops needs a counter, two bounds and a step");
    HLO_TRY(hlo_require_letters("block argument", counters, "i"));
    HLO_TRY(hlo_require_letters("operand", bounds, "i"));
    HLO_TRY(hlo_require_same_types("initial values", hlo_ssas_from(op->operands, bounds.count),
                                   op->results));
    return require_yields(op->regions[0], "scf.reduce", op->results);
}

hloref_error *hlo_infer_scf_reduce(hlo_inference *in)
{
    const hlo_op *op = in->op, *parent = op->block->region->op;
    HLO_REQUIRE(hlo_role_of(parent) == HLO_LOOPS_IN_PARALLEL,
                "it must end the body of scf.parallel");
    HLO_REQUIRE(op->region_count == op->operands.count, "it needs one region for each operand");
    for (int r = 0; r < op->region_count; r++) {
        hlo_ssa *pair[] = {op->operands.items[r], op->operands.items[r]};
        HLO_TRY(hlo_require_same_types("block arguments", hlo_region_arguments(op->regions[r]),
                                       (hlo_ssas){pair, 2}));
        HLO_TRY(require_yields(op->regions[r], "scf.reduce.return", (hlo_ssas){pair, 1}));
    }
    return NULL;
}

hloref_error *hlo_infer_branch(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const bool is_conditional = op->successor_count == 2;
    int count = is_conditional;
    for (int s = 0; s < op->successor_count; s++)
        count += op->successors[s]->arguments.count;
    const hlo_integers groups = hlo_get_integers(op->attrs, "operandSegmentSizes");
    HLO_REQUIRE(count == op->operands.count &&
                    (groups.count != 3 || groups.items[1] == op->successors[0]->arguments.count),
                "it must pass one value for each argument of its successors");
    return hlo_require_signature(op, is_conditional ? "b*" : "*", "");
}

hloref_error *hlo_infer_assert(hlo_inference *in)
{
    return hlo_require_signature(in->op, "b", "");
}
