#include "infer/dialects/dynamic_shape_rules.h"

#include "infer/dialects/shape_values.h"
#include "infer/dialects/signatures.h"
#include "infer/size_formula.h"

static hloref_error *require_size_list(const hlo_type *type)
{
    HLO_TRY(hlo_require_class("the shape operand", type, HLO_INTEGER));
    return hlo_require_rank("the shape operand", type, 1);
}

/* What the last operand says of the result's shape. A size of -1 comes out as unknown. */
static hloref_error *read_requested_shape(const hlo_inference *in, hlo_type *out_shape)
{
    const int last = in->op->operands.count - 1;
    const hlo_type *type = in->operands[last];
    HLO_TRY(require_size_list(type));
    *out_shape = in->results[0];
    if (in->values[last])
        return hlo_read_shape(in->values[last], out_shape);
    if (type->rank == HLO_UNRANKED || type->dims[0] == HLO_DYNAMIC)
        return NULL;
    if (type->dims[0] > HLO_MAX_RANK)
        return hlo_limit("the result's rank is over the limit of %d", HLO_MAX_RANK);
    hlo_type_set_shape(out_shape, 0, NULL);
    while (out_shape->rank < type->dims[0])
        out_shape->dims[out_shape->rank++] = HLO_DYNAMIC;
    return NULL;
}

static hloref_error *adopt_shape(hlo_type *result, const hlo_type *shape)
{
    HLO_REQUIRE(hlo_shapes_compatible(result, shape),
                "the shape operand asks for %s, which is incompatible with the result %s",
                HLO_TYPE_TEXT(shape), HLO_TYPE_TEXT(result));
    hlo_type_refine_shape(result, shape);
    return NULL;
}

hloref_error *hlo_infer_requested_shape(hlo_inference *in)
{
    hlo_type shape;
    int64_t count;
    HLO_TRY(read_requested_shape(in, &shape));
    if (in->values[in->op->operands.count - 1])
        HLO_TRY(hlo_count_elements(shape.rank, shape.dims, &count));
    return adopt_shape(&in->results[0], &shape);
}

hloref_error *hlo_infer_dynamic_iota(hlo_inference *in)
{
    int64_t dimension = hlo_get_integer(in->op->attrs, "iota_dimension", 0);
    HLO_TRY(hlo_require_class("the result", &in->results[0], in->op->def->types));
    HLO_TRY(hlo_infer_requested_shape(in));
    return hlo_require_dimensions("(C1) iota_dimension", (hlo_integers){&dimension, 1},
                                  in->results[0].rank);
}

hloref_error *hlo_infer_dynamic_reshape(hlo_inference *in)
{
    hlo_type_copy_element(&in->results[0], in->operands[0]);
    HLO_TRY(hlo_infer_requested_shape(in));
    HLO_REQUIRE(hlo_sizes_agree(hlo_type_count(in->operands[0]), hlo_type_count(&in->results[0])),
                "(C2) %s and %s must have the same number of elements",
                HLO_TYPE_TEXT(in->operands[0]), HLO_TYPE_TEXT(&in->results[0]));
    return NULL;
}

hloref_error *hlo_infer_open_reshape(hlo_inference *in)
{
    hlo_type shape;
    hlo_type_copy_element(&in->results[0], in->operands[0]);
    HLO_TRY(read_requested_shape(in, &shape));
    if (in->values[1] && hlo_type_is_static(in->operands[0]))
        HLO_TRY(hlo_complete_shape(&shape, hlo_type_count(in->operands[0])));
    return adopt_shape(&in->results[0], &shape);
}

static hloref_error *require_expansion_hints(const hlo_op *op, int rank)
{
    const hlo_integers expanding = hlo_get_integers(op->attrs, "known_expanding_dimensions");
    const hlo_integers others = hlo_get_integers(op->attrs, "known_nonexpanding_dimensions");
    HLO_TRY(hlo_require_dimensions("(C9) known_expanding_dimensions", expanding, rank));
    HLO_TRY(hlo_require_dimensions("(C10) known_nonexpanding_dimensions", others, rank));
    for (int i = 0; i < expanding.count; i++)
        for (int k = 0; k < others.count; k++)
            HLO_REQUIRE(expanding.items[i] != others.items[k],
                        "(C8) dimension %" PRId64 " has two expansion hints", others.items[k]);
    return NULL;
}

hloref_error *hlo_infer_dynamic_broadcast_in_dim(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0];
    hlo_type *result = &in->results[0];
    const hlo_integers mapping = hlo_get_integers(in->op->attrs, "broadcast_dimensions");
    hlo_type_copy_element(&in->results[0], in->operands[0]);
    HLO_TRY(hlo_infer_requested_shape(in));
    HLO_REQUIRE(operand->rank == HLO_UNRANKED || mapping.count == operand->rank,
                "(C2) broadcast_dimensions has %d entries, but the operand has rank %d",
                mapping.count, operand->rank);
    HLO_TRY(hlo_require_dimensions("(C3) broadcast_dimensions", mapping, result->rank));
    for (int d = 0; result->rank != HLO_UNRANKED && d < operand->rank; d++) {
        int64_t *size = &result->dims[mapping.items[d]];
        if (operand->dims[d] == 1 || operand->dims[d] == HLO_DYNAMIC)
            continue;
        HLO_REQUIRE(hlo_sizes_agree(operand->dims[d], *size),
                    "(C5) cannot broadcast dimension %d of %s to dimension %" PRId64 " of %s", d,
                    HLO_TYPE_TEXT(operand), mapping.items[d], HLO_TYPE_TEXT(result));
        *size = operand->dims[d];
    }
    return require_expansion_hints(in->op, mapping.count);
}

hloref_error *hlo_infer_get_dimension_size(hlo_inference *in)
{
    int64_t dimension = hlo_get_integer(in->op->attrs, "dimension", 0);
    in->results[0] = hlo_tensor_type(HLO_I32, 0, NULL);
    return hlo_require_dimensions("(C1) dimension", (hlo_integers){&dimension, 1},
                                  in->operands[0]->rank);
}

hloref_error *hlo_infer_compute_reshape_shape(hlo_inference *in)
{
    HLO_TRY(hlo_require_signature(in->op, "it", "t"));
    HLO_TRY(hlo_require_class("the result", &in->results[0], HLO_INTEGER));
    hlo_type_copy_shape(&in->results[0], in->operands[1]);
    return require_size_list(in->operands[1]);
}

hloref_error *hlo_infer_cstr_reshapable(hlo_inference *in)
{
    HLO_TRY(hlo_require_signature(in->op, "it", "w"));
    return require_size_list(in->operands[1]);
}

hloref_error *hlo_infer_minimum_broadcast_shapes(hlo_inference *in)
{
    HLO_REQUIRE(in->op->results.count == in->op->operands.count,
                "the number of results is %d, but must be that of the operands, %d",
                in->op->results.count, in->op->operands.count);
    return hlo_require_signature(in->op, "e", "e");
}

static hloref_error *require_own_operands(hlo_op *op, void *cluster)
{
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_ssa *value = op->operands.items[i];
        const hlo_block *home = value->op ? value->op->block : value->block;
        if (home == home->region->function->constants) /* the optimiser has moved it there */
            continue;
        const hlo_op *owner = home->region->op;
        while (owner && owner != cluster)
            owner = owner->block->region->op;
        HLO_REQUIRE(owner, "%s on line %d uses a value from outside the cluster", op->name,
                    op->place.line);
    }
    return NULL;
}

hloref_error *hlo_infer_rank_specialization_cluster(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_region *body = op->regions[0];
    HLO_TRY(hlo_require_body(body, "chlo.rank_specialization_cluster_yield"));
    HLO_TRY(hlo_require_same_types("block arguments", hlo_region_arguments(body), op->operands));
    HLO_TRY(hlo_require_same_types("yielded values", hlo_region_exit(body)->operands, op->results));
    return hlo_walk(body, require_own_operands, (void *)op);
}

/* A size of -1 stands for what the others leave of the operand's count. */
hlo_size *hlo_open_reshape_size(const hlo_sizing *in, int d)
{
    hlo_size *zero = hlo_size_constant(in, 0), *one = hlo_size_constant(in, 1), *rest = one;
    for (int from = 0; from < in->operands[0]->rank; from++)
        rest = hlo_size_apply(in, HLO_SIZE_PRODUCT, hlo_operand_size(in, 0, from), rest);
    for (int other = 0; other < in->result->rank; other++)
        rest = hlo_size_apply(
            in, HLO_SIZE_QUOTIENT, rest,
            hlo_size_apply(in, HLO_SIZE_GREATER, hlo_operand_element(in, 1, other), one));
    hlo_size *given = hlo_operand_element(in, 1, d);
    return hlo_size_apply(in, HLO_SIZE_DIFFERENCE,
                          hlo_size_apply(in, HLO_SIZE_GREATER, given, zero),
                          hlo_size_apply(in, HLO_SIZE_PRODUCT, rest,
                                         hlo_size_apply(in, HLO_SIZE_LESSER, given, zero)));
}
