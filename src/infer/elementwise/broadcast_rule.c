#include "infer/elementwise/broadcast_rule.h"

static int64_t larger_bound(int64_t a, int64_t b)
{
    return a == HLO_DYNAMIC || b == HLO_DYNAMIC ? HLO_DYNAMIC : a > b ? a : b;
}

/* Broadcasts dimension `d` of `type` into dimension `to` of `shape`. */
static bool stretch(hlo_type *shape, int to, const hlo_type *type, int d)
{
    const int64_t size = type->dims[d], own = shape->dims[to];
    if (size == 1)
        return true;
    if (own != 1 && own != HLO_DYNAMIC)
        return hlo_sizes_agree(size, own);
    const int64_t bound = own == 1
                              ? hlo_type_bound(type, d)
                              : larger_bound(hlo_type_bound(shape, to), hlo_type_bound(type, d));
    shape->dims[to] = size;
    hlo_type_set_bound(shape, to, bound);
    return true;
}

bool hlo_broadcast_into(hlo_type *shape, const hlo_type *type)
{
    const hlo_type *low = type->rank <= shape->rank ? type : shape;
    hlo_type result;
    hlo_type_copy_shape(&result, low == type ? shape : type);
    for (int d = 0; d < low->rank; d++)
        if (!stretch(&result, d + result.rank - low->rank, low, d))
            return false;
    hlo_type_copy_shape(shape, &result);
    return true;
}

hloref_error *hlo_broadcast_ranked(const hlo_type *const types[], int count, hlo_type *out_type)
{
    hlo_type shape = *types[0];
    hlo_type_set_shape(&shape, 0, NULL);
    for (int i = 0; i < count; i++)
        HLO_REQUIRE(types[i]->rank == HLO_UNRANKED || hlo_broadcast_into(&shape, types[i]),
                    "cannot broadcast %s with %s: the sizes are incompatible",
                    HLO_TYPE_TEXT(&shape), HLO_TYPE_TEXT(types[i]));
    hlo_type_copy_shape(out_type, &shape);
    return NULL;
}

const int64_t *hlo_broadcast_mapping(const hlo_op *op)
{
    return op->broadcasts && op->operands.count == 2
               ? hlo_get_integers(op->attrs, "broadcast_dimensions").items
               : NULL;
}

/* Implementations disagree on a list that does not increase, so it has no meaning to give. */
static hloref_error *require_increasing(hlo_integers mapping, int rank)
{
    HLO_TRY(hlo_require_dimensions("broadcast_dimensions", mapping, rank));
    for (int i = 1; i < mapping.count; i++)
        HLO_REQUIRE_MEANING(mapping.items[i - 1] < mapping.items[i],
                            "broadcast_dimensions %s is not supported: it must increase",
                            HLO_INTEGERS_TEXT(mapping.items, mapping.count));
    return NULL;
}

static hloref_error *broadcast_by_mapping(hlo_inference *in, hlo_integers mapping)
{
    const int low_index = in->operands[0]->rank < in->operands[1]->rank ? 0 : 1;
    const hlo_type *low = in->operands[low_index], *high = in->operands[1 - low_index];
    HLO_REQUIRE(mapping.count == low->rank,
                "broadcast_dimensions has %d entries, but the operand %s has rank %d",
                mapping.count, HLO_TYPE_TEXT(low), low->rank);
    HLO_TRY(require_increasing(mapping, high->rank));
    hlo_type_copy_shape(&in->results[0], high);
    for (int d = 0; d < low->rank; d++)
        HLO_REQUIRE(stretch(&in->results[0], (int)mapping.items[d], low, d),
                    "cannot broadcast %s with %s by broadcast_dimensions %s: the sizes are "
                    "incompatible",
                    HLO_TYPE_TEXT(in->operands[0]), HLO_TYPE_TEXT(in->operands[1]),
                    HLO_INTEGERS_TEXT(mapping.items, mapping.count));
    return NULL;
}

/* An unranked operand can add dimensions and stretch a 1, but undo nothing that is known. */
static hloref_error *require_room_in_result(const hlo_type *known, const hlo_type *result,
                                            bool is_trailing)
{
    if (result->rank == HLO_UNRANKED)
        return NULL;
    bool fits = result->rank >= known->rank;
    for (int d = 0; fits && is_trailing && d < known->rank; d++)
        fits = known->dims[d] == 1 ||
               hlo_sizes_agree(known->dims[d], result->dims[d + result->rank - known->rank]);
    HLO_REQUIRE(fits, "the result %s is incompatible with %s, the broadcast of the ranked operands",
                HLO_TYPE_TEXT(result), HLO_TYPE_TEXT(known));
    return NULL;
}

hloref_error *hlo_infer_broadcast_shape(hlo_inference *in)
{
    const int count = in->op->operands.count;
    const hlo_attr *mapping = count == 2 ? hlo_get(in->op->attrs, "broadcast_dimensions") : NULL;
    bool all_ranked = true;
    for (int i = 0; i < count; i++)
        all_ranked &= in->operands[i]->rank != HLO_UNRANKED;
    if (all_ranked)
        return mapping ? broadcast_by_mapping(in, mapping->integers)
                       : hlo_broadcast_ranked(in->operands, count, &in->results[0]);

    hlo_type known = in->results[0];
    HLO_TRY(hlo_broadcast_ranked(in->operands, count, &known));
    if (mapping)
        HLO_TRY(require_increasing(mapping->integers, in->results[0].rank));
    return require_room_in_result(&known, &in->results[0], !mapping);
}

int hlo_broadcast_target(const hlo_op *op, int operand_rank, int result_rank, int d)
{
    const int64_t *mapping = hlo_broadcast_mapping(op);
    return mapping && operand_rank < result_rank ? (int)mapping[d] : d + result_rank - operand_rank;
}
