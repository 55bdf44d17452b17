/* A bitcast reads the same memory in another shape, and is the one instruction whose values depend
 * on layouts. It becomes a transpose into the order of memory, a reshape, and a transpose out. */
#include <string.h>

#include "formats/hlo_text/xla_opcodes.h"
#include "ir/type_text.h"

hlo_ssa *hlo_xla_reshape(const hlo_xla_site *site, hlo_ssa *value, int rank, const int64_t dims[])
{
    const hlo_type type = hlo_tensor_type(value->type->element, rank, dims);
    if (hlo_types_equal(&type, value->type))
        return value;
    return hlo_xla_finish_step(hlo_xla_start_op(site, "stablehlo.reshape", HLO_VALUES(value)),
                               &type);
}

static hlo_ssa *transpose(const hlo_xla_site *site, hlo_ssa *value, const int64_t permutation[])
{
    hlo_type type = *value->type;
    bool moves = false;
    for (int d = 0; d < type.rank; d++) {
        type.dims[d] = value->type->dims[permutation[d]];
        moves |= permutation[d] != d;
    }
    if (!moves)
        return value;
    hlo_op *op = hlo_xla_start_op(site, "stablehlo.transpose", HLO_VALUES(value));
    hlo_xla_set(op, "permutation", hlo_attr_integers(site->p->arena, permutation, type.rank));
    return hlo_xla_finish_step(op, &type);
}

/* bitcast_convert joins or splits elements along a last dimension. */
static hlo_ssa *reinterpret(const hlo_xla_site *site, hlo_ssa *value, const hlo_type *to)
{
    const int64_t from_count = hlo_type_count(value->type), to_count = hlo_type_count(to);
    if (value->type->element == to->element)
        return value;
    hlo_type type = *value->type;
    type.element = to->element;
    const int from_bits = hlo_elements[value->type->element].bits;
    const int to_bits = hlo_elements[to->element].bits;
    if (from_bits < to_bits) {
        value = hlo_xla_reshape(site, value, 2, (int64_t[]){to_count, to_bits / from_bits});
        type = hlo_tensor_type(to->element, 1, &to_count);
    } else if (from_bits > to_bits) {
        value = hlo_xla_reshape(site, value, 1, &from_count);
        type = hlo_tensor_type(to->element, 2, (int64_t[]){from_count, from_bits / to_bits});
    }
    return hlo_xla_finish_step(
        hlo_xla_start_op(site, "stablehlo.bitcast_convert", HLO_VALUES(value)), &type);
}

static bool can_reinterpret(const hlo_type *from, const hlo_type *to)
{
    const hlo_element_info *a = &hlo_elements[from->element], *b = &hlo_elements[to->element];
    const bool is_whole = a->bits == 8 * a->bytes && b->bits == 8 * b->bytes;
    return hlo_type_is_static(from) && hlo_type_is_static(to) &&
           hlo_type_count(from) * a->bytes == hlo_type_count(to) * b->bytes &&
           (a->bits == b->bits || is_whole) &&
           (a->class == HLO_COMPLEX) == (b->class == HLO_COMPLEX);
}

hlo_ssas hlo_xla_build_bitcast(hlo_xla_site *site)
{
    hlo_xla_require_operands(site, 1);
    const hlo_xla_shape *from = site->operands[0].shape, *to = hlo_xla_result_shape(site);
    if (from == to)
        return site->operands[0].leaves;
    if (!from->type || !to->type || to->type->kind != HLO_TENSOR || from->is_tiled || to->is_tiled)
        hlo_xla_fail(site, HLOREF_UNSUPPORTED, "tuples and tiled layouts are not supported");
    hlo_ssa *value = hlo_xla_array_operand(site, 0);
    if (!can_reinterpret(value->type, to->type))
        hlo_xla_fail(site, HLOREF_UNSUPPORTED, "reading %s as %s is not supported",
                     HLO_TYPE_TEXT(value->type), HLO_TYPE_TEXT(to->type));

    int64_t permutation[HLO_MAX_RANK] = {0}, dims[HLO_MAX_RANK];
    for (int i = 0; i < value->type->rank; i++)
        permutation[i] = hlo_xla_major_dimension(from, i);
    value = reinterpret(site, transpose(site, value, permutation), to->type);
    for (int i = 0; i < to->type->rank; i++) {
        dims[i] = to->type->dims[hlo_xla_major_dimension(to, i)];
        permutation[hlo_xla_major_dimension(to, i)] = i;
    }
    value = transpose(site, hlo_xla_reshape(site, value, to->type->rank, dims), permutation);
    hlo_ssas leaves = {0};
    hlo_xla_append_leaves(site, &leaves, HLO_VALUES(value));
    return leaves;
}
