#include "infer/dialects/container_rules.h"

#include <string.h>

#include "infer/dialects/shape_values.h"
#include "infer/dialects/signatures.h"
#include "infer/size_formula.h"

/* Picks the signature of a row that serves both dialects. */
static const char *by_dialect(const hlo_op *op, const char *for_tensor, const char *for_memref)
{
    return op->dialect == HLO_MEMREF_DIALECT ? for_memref : for_tensor;
}

hloref_error *hlo_infer_container_cast(hlo_inference *in)
{
    const char *kind = by_dialect(in->op, "t", "m");
    HLO_TRY(hlo_require_signature(in->op, kind, kind));
    in->results[0] = *in->operands[0];
    return NULL;
}

hloref_error *hlo_infer_container_measure(hlo_inference *in)
{
    return hlo_require_signature(in->op, by_dialect(in->op, "ti", "mi"), "i");
}

/* The indices follow the container. */
static hloref_error *require_access(const hlo_inference *in, int container, const hlo_type *scalar)
{
    const hlo_type *type = in->operands[container];
    const int count = in->op->operands.count - container - 1;
    HLO_REQUIRE(type->rank == HLO_UNRANKED || type->rank == count, "%s needs %d indices, not %d",
                HLO_TYPE_TEXT(type), type->rank, count);
    return hlo_require_same_element("the scalar and its container", scalar, type);
}

hloref_error *hlo_infer_load(hlo_inference *in)
{
    HLO_TRY(hlo_require_signature(in->op, by_dialect(in->op, "ti", "mi"), "x"));
    return require_access(in, 0, &in->results[0]);
}

hloref_error *hlo_infer_store(hlo_inference *in)
{
    HLO_TRY(hlo_require_signature(in->op, by_dialect(in->op, "xti", "xmi"), "t"));
    if (in->op->results.count)
        in->results[0] = *in->operands[1];
    return require_access(in, 1, in->operands[0]);
}

hloref_error *hlo_infer_from_elements(hlo_inference *in)
{
    const hlo_type *result = &in->results[0];
    HLO_TRY(hlo_require_signature(in->op, "x", "t"));
    HLO_REQUIRE(hlo_type_count(result) == in->op->operands.count,
                "%s must have a static shape of %d elements", HLO_TYPE_TEXT(result),
                in->op->operands.count);
    for (int i = 0; i < in->op->operands.count; i++)
        HLO_TRY(hlo_require_same_element("the operands and the result", in->operands[i], result));
    return NULL;
}

/* The operands from `first` on are the sizes that the result's type leaves open. */
static hloref_error *infer_open_sizes(hlo_inference *in, int first)
{
    hlo_type *result = &in->results[0];
    int open = 0;
    for (int d = 0; d < result->rank; d++)
        open += result->dims[d] == HLO_DYNAMIC;
    HLO_REQUIRE(result->rank != HLO_UNRANKED && open == in->op->operands.count - first,
                "%s must be ranked, and have one dynamic dimension for each of the %d sizes",
                HLO_TYPE_TEXT(result), in->op->operands.count - first);
    for (int d = 0; d < result->rank; d++) {
        const hlo_value *size = result->dims[d] == HLO_DYNAMIC ? in->values[first++] : NULL;
        if (!size)
            continue;
        result->dims[d] = hlo_scalar_integer(size);
        HLO_REQUIRE(result->dims[d] >= 0, "dimension %d has the negative size %" PRId64, d,
                    result->dims[d]);
    }
    return NULL;
}

hloref_error *hlo_infer_allocation(hlo_inference *in)
{
    HLO_TRY(hlo_require_signature(in->op, "i", by_dialect(in->op, "t", "m")));
    return infer_open_sizes(in, 0);
}

hloref_error *hlo_infer_splat(hlo_inference *in)
{
    HLO_TRY(hlo_require_signature(in->op, "xi", "t"));
    hlo_type_copy_element(&in->results[0], in->operands[0]);
    return infer_open_sizes(in, 1);
}

hloref_error *hlo_require_element_body(const hlo_inference *in)
{
    const hlo_region *body = in->op->regions[0];
    const hlo_ssas arguments = hlo_region_arguments(body);
    const hlo_ssas yielded = hlo_region_exit(body)->operands;
    HLO_TRY(hlo_require_body(body, "tensor.yield"));
    HLO_REQUIRE(arguments.count == in->results[0].rank, "its block must take %d indices, not %d",
                in->results[0].rank, arguments.count);
    HLO_TRY(hlo_require_letters("block argument", arguments, "i"));
    HLO_TRY(hlo_require_letters("yielded value", yielded, "x"));
    return hlo_require_same_element("the yielded value and the result", yielded.items[0]->type,
                                    &in->results[0]);
}

hloref_error *hlo_infer_generate(hlo_inference *in)
{
    HLO_TRY(hlo_infer_allocation(in));
    return hlo_require_element_body(in);
}

hloref_error *hlo_infer_dealloc(hlo_inference *in)
{
    return hlo_require_signature(in->op, "m", "");
}

hloref_error *hlo_infer_memref_copy(hlo_inference *in)
{
    HLO_TRY(hlo_require_signature(in->op, "m", ""));
    HLO_REQUIRE(hlo_types_compatible(in->operands[0], in->operands[1]), "cannot copy %s to %s",
                HLO_TYPE_TEXT(in->operands[0]), HLO_TYPE_TEXT(in->operands[1]));
    return NULL;
}

static hloref_error *infer_other_container(hlo_inference *in, const char *from, const char *to)
{
    HLO_TRY(hlo_require_signature(in->op, from, to));
    hlo_type_copy_element(&in->results[0], in->operands[0]);
    hlo_type_copy_shape(&in->results[0], in->operands[0]);
    return NULL;
}

hloref_error *hlo_infer_to_tensor(hlo_inference *in)
{
    return infer_other_container(in, "m", "t");
}

hloref_error *hlo_infer_to_buffer(hlo_inference *in)
{
    return infer_other_container(in, "t", "m");
}

hloref_error *hlo_infer_global(hlo_inference *in)
{
    const hlo_type *type = hlo_get(in->op->attrs, "type")->type;
    const hlo_attr *value = hlo_get(in->op->attrs, "initial_value");
    HLO_REQUIRE(in->op->block->region == &hlo_op_module(in->op)->globals.body,
                "it must stand outside every function");
    HLO_REQUIRE(type->kind == HLO_MEMREF && hlo_type_is_static(type),
                "its type must be a memref of static shape, not %s", HLO_TYPE_TEXT(type));
    HLO_REQUIRE(!value || value->kind == HLO_ATTR_UNIT ||
                    (value->kind == HLO_ATTR_CONSTANT && hlo_elements_equal(value->type, type) &&
                     hlo_shapes_compatible(value->type, type)),
                "the initial value must be a constant that fits %s", HLO_TYPE_TEXT(type));
    return NULL;
}

const hlo_op *hlo_find_global(const hlo_op *user)
{
    const char *name = hlo_get_text(user->attrs, "name", "");
    const hlo_op *op = hlo_op_module(user)->globals.body.blocks[0]->first;
    while (op && (op->dialect != HLO_MEMREF_DIALECT ||
                  strcmp(hlo_get_text(op->attrs, "sym_name", ""), name) != 0))
        op = op->next;
    return op;
}

hloref_error *hlo_infer_get_global(hlo_inference *in)
{
    const hlo_op *global = hlo_find_global(in->op);
    HLO_REQUIRE(global, "the global @%s is undefined", hlo_get_text(in->op->attrs, "name", ""));
    in->results[0] = *hlo_get(global->attrs, "type")->type;
    return NULL;
}

/* The last operands are the sizes of the declared type's dynamic dimensions. */
hlo_size *hlo_given_size(const hlo_sizing *in, int d)
{
    const hlo_type *declared = hlo_result_type(in->op, 0);
    int index = in->op->operands.count;
    for (int later = d; later < declared->rank; later++)
        index -= declared->dims[later] == HLO_DYNAMIC;
    return hlo_operand_element(in, index, 0);
}
