#include "ir/roles.h"

bool hlo_is_pure(const hlo_op *op)
{
    if (!op->def || (op->def->traits & HLO_SIDE_EFFECT) || op->dialect == HLO_MEMREF_DIALECT)
        return false;
    for (int r = 0; r < op->region_count; r++)
        for (int b = 0; b < op->regions[r]->block_count; b++)
            for (const hlo_op *inner = op->regions[r]->blocks[b]->first; inner; inner = inner->next)
                if (!hlo_is_pure(inner))
                    return false;
    return true;
}

static hlo_ssas arguments_of(const hlo_op *op, int region)
{
    return op->regions[region]->block_count ? hlo_region_arguments(op->regions[region])
                                            : (hlo_ssas){0};
}

/* A loop's carried values start as its last operands, and are its regions' last arguments. */
static hlo_link carry(const hlo_op *op, int first)
{
    const int count = op->results.count;
    hlo_link link = {.first = first};
    for (int r = op->region_count - 1; r >= 0; r--) {
        const hlo_ssas arguments = arguments_of(op, r);
        link.to[link.list_count++] =
            (hlo_ssas){count ? arguments.items + arguments.count - count : NULL, count};
    }
    link.to[link.list_count++] = op->results;
    return link;
}

hlo_link hlo_link_into(const hlo_op *op, int region)
{
    switch (hlo_role_of(op)) {
    case HLO_LOOPS_WHILE:
    case HLO_LOOPS_OVER_RANGE:
        return region ? (hlo_link){0} : carry(op, op->operands.count - op->results.count);
    case HLO_LOOPS_IN_TWO_PARTS:
        return (hlo_link){0, {arguments_of(op, 0)}, region == 0};
    case HLO_RUNS_ONCE:
        return (hlo_link){0, {arguments_of(op, 0)}, 1};
    default: /* Until 2022 each branch had an operand of its own. */
        return (hlo_link){1 + region, {arguments_of(op, region)}, 1};
    }
}

hlo_link hlo_link_out_of(const hlo_op *op, int region)
{
    switch (hlo_role_of(op)) {
    case HLO_LOOPS_WHILE:
    case HLO_LOOPS_OVER_RANGE:
        return region == op->region_count - 1 ? carry(op, 0) : (hlo_link){0};
    case HLO_LOOPS_IN_TWO_PARTS:
        return region ? (hlo_link){0, {arguments_of(op, 0)}, 1}
                      : (hlo_link){1, {arguments_of(op, 1), op->results}, 2};
    default:
        return (hlo_link){0, {op->results}, 1};
    }
}

int hlo_chosen_region(const hlo_op *op, const hlo_value *selector)
{
    const hlo_role role = hlo_role_of(op);
    if (role == HLO_RUNS_ONCE)
        return 0;
    if (!selector || (role != HLO_CHOOSES_BY_TRUTH && role != HLO_CHOOSES_BY_INDEX))
        return -1;
    const int64_t value = hlo_load_integer(selector->element, selector->data);
    if (role == HLO_CHOOSES_BY_TRUTH)
        return value == 0;
    return value >= 0 && value < op->region_count ? (int)value : op->region_count - 1;
}

hlo_kernel hlo_region_kernel(const hlo_region *region)
{
    const hlo_ssas arguments = hlo_region_arguments(region);
    const hlo_op *op = region->blocks[0]->first, *exit = op->next;
    if (region->block_count != 1 || arguments.count != 2 || !exit || exit->next || !op->def ||
        !op->def->tile || !(op->dialect & HLO_ANY_HLO) || op->operands.count != 2 ||
        exit->operands.count != 1 || exit->operands.items[0]->op != op)
        return HLO_K_NONE;
    const int first = op->operands.items[0] == arguments.items[1];
    if (op->operands.items[first] != arguments.items[0] ||
        op->operands.items[!first] != arguments.items[1])
        return HLO_K_NONE;
    const bool is_bool = hlo_operand_type(op, 0)->element == HLO_I1;
    const hlo_kernel kernel =
        is_bool && op->def->bool_kernel ? op->def->bool_kernel : op->def->kernel;
    const bool commutes = kernel == HLO_K_ADD || kernel == HLO_K_MULTIPLY ||
                          kernel == HLO_K_MAXIMUM || kernel == HLO_K_MINIMUM ||
                          kernel == HLO_K_AND || kernel == HLO_K_OR || kernel == HLO_K_XOR;
    return commutes ? kernel : HLO_K_NONE;
}
