#include "passes/rewrite/op_roles.h"

#include <string.h>

#include "infer/elementwise/broadcast_rule.h"

enum { ALL_BUT_FIRST = ~1U, ALL_BUT_TWO = ~3U };

typedef struct {
    unsigned dialects;
    const char *name;
    hlo_role role;
    unsigned steering_operands; /* bits; the last stands for all later operands too */
} role_row;

static const role_row rows[] = {
    {HLO_FUNC, "call", HLO_CALLS, 0},
    {HLO_CORE, "composite", HLO_CALLS, 0},
    {HLO_CORE, "tuple", HLO_MAKES_TUPLE, 0},
    {HLO_CORE, "get_tuple_element", HLO_READS_TUPLE, 0},
    {HLO_CF, "assert", HLO_ASSERTS, 0},
    {HLO_CALL_TARGET, "shape_assertion", HLO_ASSERTS, 0},
    {HLO_CORE, "cstr_reshapable", HLO_CONSTRAINS, 0},
    {HLO_SHAPE_DIALECT, "cstr_broadcastable", HLO_CONSTRAINS, 0},
    {HLO_SHAPE_DIALECT, "cstr_eq", HLO_CONSTRAINS, 0},
    {HLO_SHAPE_DIALECT, "cstr_require", HLO_CONSTRAINS, 0},

    {HLO_SHAPE_DIALECT, "shape_of", HLO_READS_SHAPE, 0},
    {HLO_CORE, "get_dimension_size", HLO_READS_SIZE, 0},
    {HLO_TENSOR_DIALECT | HLO_MEMREF_DIALECT | HLO_SHAPE_DIALECT, "dim", HLO_READS_SIZE, 0},
    {HLO_TENSOR_DIALECT | HLO_MEMREF_DIALECT, "rank", HLO_READS_RANK, 0},
    {HLO_SHAPE_DIALECT, "broadcast", HLO_BROADCASTS_SHAPES, 0},

    {HLO_CORE, "broadcast_in_dim", HLO_MOVES_ELEMENTS, 0},
    {HLO_CORE, "concatenate", HLO_MOVES_ELEMENTS, 0},
    {HLO_CORE, "dynamic_slice", HLO_MOVES_ELEMENTS, ALL_BUT_FIRST},
    {HLO_CORE, "gather", HLO_MOVES_ELEMENTS, ALL_BUT_FIRST},
    {HLO_CORE, "pad", HLO_MOVES_ELEMENTS, 0},
    {HLO_CORE, "reshape", HLO_MOVES_ELEMENTS, 0},
    {HLO_CORE, "reverse", HLO_MOVES_ELEMENTS, 0},
    {HLO_CORE, "slice", HLO_MOVES_ELEMENTS, 0},
    {HLO_CORE | HLO_ARITH, "select", HLO_MOVES_ELEMENTS, 1},
    {HLO_ARITH, "index_cast", HLO_MOVES_ELEMENTS, 0},
    {HLO_TENSOR_DIALECT, "cast", HLO_MOVES_ELEMENTS, 0},
    {HLO_TENSOR_DIALECT, "extract", HLO_MOVES_ELEMENTS, ALL_BUT_FIRST},
    {HLO_TENSOR_DIALECT, "extract_slice", HLO_MOVES_ELEMENTS, ALL_BUT_FIRST},
    {HLO_TENSOR_DIALECT, "from_elements", HLO_MOVES_ELEMENTS, 0},
    {HLO_TENSOR_DIALECT, "insert", HLO_MOVES_ELEMENTS, ALL_BUT_TWO},
    {HLO_SHAPE_DIALECT, "concat", HLO_MOVES_ELEMENTS, 0},
    {HLO_SHAPE_DIALECT, "from_extent_tensor", HLO_MOVES_ELEMENTS, 0},
    {HLO_SHAPE_DIALECT, "from_extents", HLO_MOVES_ELEMENTS, 0},
    {HLO_SHAPE_DIALECT, "get_extent", HLO_MOVES_ELEMENTS, ALL_BUT_FIRST},
    {HLO_SHAPE_DIALECT, "rank", HLO_MOVES_ELEMENTS, 0},
    {HLO_SHAPE_DIALECT, "split_at", HLO_MOVES_ELEMENTS, ALL_BUT_FIRST},
    {HLO_SHAPE_DIALECT, "to_extent_tensor", HLO_MOVES_ELEMENTS, 0},

    {HLO_CORE, "dynamic_broadcast_in_dim", HLO_TAKES_SHAPE, 0},
    {HLO_CORE, "dynamic_iota", HLO_TAKES_SHAPE, 0},
    {HLO_CORE, "dynamic_reshape", HLO_TAKES_SHAPE, 0},
    {HLO_CORE, "rng", HLO_TAKES_SHAPE, 0},
    {HLO_TENSOR_DIALECT, "reshape", HLO_TAKES_SHAPE, 0},

    {HLO_CHLO, "rank_specialization_cluster", HLO_RUNS_ONCE, 0},
    {HLO_SHAPE_DIALECT, "assuming", HLO_RUNS_ONCE, 0},
    {HLO_SCF, "execute_region", HLO_RUNS_ONCE, 0},
    {HLO_CORE | HLO_SCF, "if", HLO_CHOOSES_BY_TRUTH, 0},
    {HLO_CORE, "case", HLO_CHOOSES_BY_INDEX, 0},
    {HLO_CORE, "while", HLO_LOOPS_WHILE, 0},
    {HLO_SCF, "while", HLO_LOOPS_IN_TWO_PARTS, 0},
    {HLO_SCF, "for", HLO_LOOPS_OVER_RANGE, 0},
    {HLO_SHAPE_DIALECT, "reduce", HLO_LOOPS_OVER_RANGE, 0},
    {0, NULL, HLO_NO_ROLE, 0},
};

static const role_row *row_of(const hlo_op *op)
{
    const hlo_op_def *def = op->target ? op->target : op->def;
    const unsigned dialect = !def ? 0 : op->target ? HLO_CALL_TARGET : op->dialect;
    const role_row *row = rows;
    while (row->name && !((row->dialects & dialect) && strcmp(row->name, def->name) == 0))
        row++;
    return row;
}

hlo_role hlo_role_of(const hlo_op *op)
{
    return row_of(op)->role;
}

bool hlo_operand_steers(const hlo_op *op, int index)
{
    return row_of(op)->steering_operands >> (index < 31 ? index : 31) & 1;
}

bool hlo_is_pure(const hlo_op *op)
{
    /* An op with links may be marked for the sake of what its regions could hold. */
    if (!op->def || (op->def->traits & HLO_SIDE_EFFECT && !hlo_role_has_links(hlo_role_of(op))) ||
        (op->dialect & (HLO_MEMREF_DIALECT | HLO_BUFFERIZATION)))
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

int hlo_broadcast_target(const hlo_op *op, int operand_rank, int result_rank, int d)
{
    const int64_t *mapping = hlo_broadcast_mapping(op);
    return mapping && operand_rank < result_rank ? (int)mapping[d] : d + result_rank - operand_rank;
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
