#include "passes/rewrite/shape_code.h"

#include "passes/rewrite/editing.h"

hlo_coded hlo_coded_create(hlo_shape_coder *coder, const hlo_type *type)
{
    hlo_arena *arena = hlo_op_arena(coder->exit);
    const hlo_coded coded = {.type = type,
                             .sizes = HLO_NEW(arena, hlo_ssa *, type->rank > 0 ? type->rank : 0),
                             .members = HLO_NEW(arena, hlo_coded, type->members.count)};
    for (int i = 0; i < type->members.count; i++)
        coded.members[i] = hlo_coded_create(coder, type->members.items[i]);
    return coded;
}

hlo_coded hlo_coded_retype(hlo_shape_coder *coder, const hlo_coded *from, const hlo_type *type)
{
    hlo_coded coded = hlo_coded_create(coder, type);
    coded.obstacle = from->obstacle;
    if (!hlo_shapes_compatible(from->type, type))
        return coded;
    for (int i = 0; from->members && i < type->members.count; i++)
        coded.members[i] = hlo_coded_retype(coder, &from->members[i], type->members.items[i]);
    for (int d = 0; d < type->rank; d++)
        if (type->dims[d] == HLO_DYNAMIC)
            coded.sizes[d] = hlo_code_size(coder, from, d);
    if (type->rank == HLO_UNRANKED)
        coded.extents = hlo_code_extents(coder, from);
    return coded;
}

/* arith has no unsigned types. */
static hlo_ssa *cast_to_index(hlo_shape_coder *coder, hlo_ssa *value, const hlo_type *type)
{
    return hlo_element_is(value->type->element, HLO_UNSIGNED)
               ? NULL
               : hlo_code_op(coder, "arith.index_cast", HLO_VALUES(value), type);
}

hlo_coded hlo_coded_of_extents(hlo_shape_coder *coder, hlo_ssa *extents, const hlo_type *type)
{
    static const hlo_type unranked = {.kind = HLO_TENSOR, .rank = HLO_UNRANKED};
    if (extents && type->rank == HLO_UNRANKED && extents->type->element != HLO_INDEX) {
        hlo_type indices = *extents->type;
        indices.element = HLO_INDEX;
        extents =
            cast_to_index(coder, extents, hlo_type_keep(hlo_op_module(coder->exit), &indices));
    }
    return hlo_coded_retype(coder, &(hlo_coded){.type = &unranked, .extents = extents}, type);
}

bool hlo_coded_is_complete(const hlo_coded *coded)
{
    for (int i = 0; i < coded->type->members.count; i++)
        if (!hlo_coded_is_complete(&coded->members[i]))
            return false;
    for (int d = 0; d < coded->type->rank; d++)
        if (coded->type->dims[d] == HLO_DYNAMIC && !coded->sizes[d])
            return false;
    return coded->type->rank != HLO_UNRANKED || coded->extents;
}

hlo_ssa *hlo_code_op(hlo_shape_coder *coder, const char *name, hlo_ssas operands,
                     const hlo_type *type)
{
    for (int i = 0; i < operands.count; i++)
        if (!operands.items[i])
            return NULL;
    return hlo_emit(coder->exit, name, operands, type);
}

hlo_ssa *hlo_code_constant(hlo_shape_coder *coder, int64_t value)
{
    hlo_ssa *constant = hlo_names_get(&coder->constants, (hlo_span){(char *)&value, sizeof value});
    if (!constant) {
        constant = hlo_emit_index(coder->exit, value);
        hlo_names_set(&coder->constants, hlo_op_arena(coder->exit),
                      (hlo_span){hlo_ssa_constant(constant)->data, sizeof value}, constant);
    }
    return constant;
}

hlo_ssa *hlo_code_size(hlo_shape_coder *coder, const hlo_coded *coded, int64_t d)
{
    if (coded->type->rank == HLO_UNRANKED)
        return hlo_code_element(coder, coded->extents, (hlo_integers){&d, 1});
    return coded->type->dims[d] == HLO_DYNAMIC ? coded->sizes[d]
                                               : hlo_code_constant(coder, coded->type->dims[d]);
}

hlo_ssa *hlo_code_element(hlo_shape_coder *coder, hlo_ssa *tensor, hlo_integers position)
{
    if (!tensor)
        return NULL;
    hlo_ssa *operands[1 + HLO_MAX_RANK] = {tensor};
    for (int i = 0; i < position.count; i++)
        operands[1 + i] = hlo_code_constant(coder, position.items[i]);
    const hlo_ssas all = {operands, 1 + position.count};
    if (tensor->type->element == HLO_INDEX)
        return hlo_code_op(coder, "tensor.extract", all, &hlo_index_type);
    const hlo_type scalar = {.kind = HLO_SCALAR, .element = tensor->type->element};
    hlo_ssa *element = hlo_code_op(coder, "tensor.extract", all,
                                   hlo_type_keep(hlo_op_module(coder->exit), &scalar));
    return cast_to_index(coder, element, &hlo_index_type);
}

hlo_ssa *hlo_code_arithmetic(hlo_shape_coder *coder, hlo_size_kind kind, hlo_ssa *a, hlo_ssa *b)
{
    static const struct {
        const char *op;
        int64_t neutral;
    } forms[] = {
        [HLO_SIZE_SUM] = {"arith.addi", 0},
        [HLO_SIZE_DIFFERENCE] = {"arith.subi", 0},
        [HLO_SIZE_PRODUCT] = {"arith.muli", 1},
        [HLO_SIZE_QUOTIENT] = {"arith.divsi", 1},
        [HLO_SIZE_CEILING_QUOTIENT] = {"arith.ceildivsi", 1},
        [HLO_SIZE_GREATER] = {"arith.maxsi", INT64_MIN},
        [HLO_SIZE_LESSER] = {"arith.minsi", INT64_MAX},
    };
    if (b == hlo_code_constant(coder, forms[kind].neutral))
        return a;
    return hlo_code_op(coder, forms[kind].op, HLO_VALUES(a, b), &hlo_index_type);
}

hlo_ssa *hlo_code_list(hlo_shape_coder *coder, hlo_ssas sizes)
{
    hlo_module *module = hlo_op_module(coder->exit);
    const hlo_type *type = hlo_extents_type(module, sizes.count);
    if (sizes.count)
        return hlo_code_op(coder, "tensor.from_elements", sizes, type);
    return hlo_emit_constant(coder->exit, HLO_SHAPE_DIALECT, type,
                             hlo_tensor_constant(&module->arena, HLO_INDEX, 1, type->dims, false));
}

hlo_ssa *hlo_code_extents(hlo_shape_coder *coder, const hlo_coded *coded)
{
    if (coded->type->rank == HLO_UNRANKED)
        return coded->extents;
    hlo_ssa *sizes[HLO_MAX_RANK];
    for (int d = 0; d < coded->type->rank; d++)
        sizes[d] = hlo_code_size(coder, coded, d);
    return hlo_code_list(coder, (hlo_ssas){sizes, coded->type->rank});
}
