#include "infer/dialects/subtensor_rules.h"

#include "infer/dialects/container_rules.h"
#include "infer/dialects/shape_values.h"
#include "infer/dialects/signatures.h"
#include "infer/size_formula.h"

hloref_error *hlo_read_mixed_lists(const hlo_op *op, hlo_value *const values[], int rank,
                                   hlo_mixed_lists *out_lists)
{
    int next = op->def->operands < 0 ? -1 - op->def->operands : op->def->operands;
    const hlo_attr_schema *entry = op->def->attrs;
    for (int list = 0; entry[list].required && entry[list].kind == HLO_ATTR_INTEGERS; list++) {
        const hlo_integers written = hlo_get_integers(op->attrs, entry[list].name);
        HLO_REQUIRE(written.count == rank, "%s has %d entries, but must have %d", entry[list].name,
                    written.count, rank);
        for (int d = 0; d < rank; d++) {
            int64_t *item = &out_lists->items[list][d];
            *item = written.items[d];
            if (*item != HLO_FROM_OPERAND)
                continue;
            HLO_REQUIRE(next < op->operands.count, "%s lacks an operand", entry[list].name);
            const hlo_value *value = values[next++];
            *item = value ? hlo_scalar_integer(value) : HLO_FROM_OPERAND;
            HLO_REQUIRE(!value || *item != HLO_FROM_OPERAND, "operand %d is out of range",
                        next - 1);
        }
    }
    HLO_REQUIRE(next == op->operands.count, "there are %d operands, but its lists call for %d",
                op->operands.count, next);
    return NULL;
}

static hloref_error *require_ranked(const hlo_inference *in, const char *operands)
{
    HLO_TRY(hlo_require_signature(in->op, operands, "t"));
    HLO_REQUIRE(in->operands[0]->rank != HLO_UNRANKED && in->results[0].rank != HLO_UNRANKED,
                "its tensors must be ranked");
    return hlo_require_same_element("the source and the result", in->operands[0], &in->results[0]);
}

static hloref_error *to_size(const char *what, int64_t item, int64_t *out_size)
{
    HLO_REQUIRE(item >= 0 || item == HLO_FROM_OPERAND, "%s cannot be %" PRId64, what, item);
    *out_size = item == HLO_FROM_OPERAND ? HLO_DYNAMIC : item;
    return NULL;
}

static bool lies_within(int64_t offset, int64_t size, int64_t stride, int64_t whole)
{
    if (offset == HLO_FROM_OPERAND || size == HLO_DYNAMIC || stride == HLO_FROM_OPERAND ||
        whole == HLO_DYNAMIC)
        return true;
    if (size == 0)
        return offset >= 0 && offset <= whole;
    int64_t last;
    return offset >= 0 && offset < whole && !__builtin_mul_overflow(size - 1, stride, &last) &&
           !__builtin_add_overflow(last, offset, &last) && last >= 0 && last < whole;
}

/* Gives the slice's shape, less the sizes of 1 that the declared type of the `part` leaves out. */
static hloref_error *infer_slice(const hlo_inference *in, const hlo_type *whole,
                                 const hlo_type *part, hlo_type *out_shape)
{
    hlo_mixed_lists lists;
    HLO_TRY(hlo_read_mixed_lists(in->op, in->values, whole->rank, &lists));
    const int64_t *written_sizes = hlo_get_integers(in->op->attrs, "static_sizes").items;
    *out_shape = hlo_tensor_type(whole->element, 0, NULL);
    for (int d = 0; d < whole->rank; d++) {
        const int64_t offset = lists.items[HLO_OFFSETS][d], stride = lists.items[HLO_STRIDES][d];
        int64_t size = 0;
        HLO_TRY(to_size("a size", lists.items[HLO_SIZES][d], &size));
        HLO_REQUIRE(lies_within(offset, size, stride, whole->dims[d]),
                    "%" PRId64 " elements from %" PRId64 " in steps of %" PRId64
                    " are out of bounds for dimension %d of %s",
                    size, offset, stride, d, HLO_TYPE_TEXT(whole));
        const int64_t next = out_shape->rank < part->rank ? part->dims[out_shape->rank] : 0;
        const bool has_spare = whole->rank - d > part->rank - out_shape->rank;
        if (!has_spare || size != 1 || next == 1 || (written_sizes[d] != 1 && next == HLO_DYNAMIC))
            out_shape->dims[out_shape->rank++] = size;
    }
    return NULL;
}

hloref_error *hlo_infer_extract_slice(hlo_inference *in)
{
    hlo_type shape;
    HLO_TRY(require_ranked(in, "ti"));
    HLO_TRY(infer_slice(in, in->operands[0], &in->results[0], &shape));
    hlo_type_copy_shape(&in->results[0], &shape);
    return NULL;
}

hloref_error *hlo_infer_insert_slice(hlo_inference *in)
{
    hlo_type shape;
    HLO_TRY(require_ranked(in, "tti"));
    HLO_TRY(infer_slice(in, in->operands[1], hlo_operand_type(in->op, 0), &shape));
    HLO_REQUIRE(hlo_shapes_compatible(&shape, in->operands[0]),
                "the source %s is incompatible with the slice %s", HLO_TYPE_TEXT(in->operands[0]),
                HLO_TYPE_TEXT(&shape));
    in->results[0] = *in->operands[1];
    return NULL;
}

hloref_error *hlo_infer_tensor_pad(hlo_inference *in)
{
    hlo_mixed_lists lists;
    hlo_type *result = &in->results[0];
    HLO_TRY(require_ranked(in, "ti"));
    HLO_TRY(hlo_read_mixed_lists(in->op, in->values, in->operands[0]->rank, &lists));
    hlo_type_set_shape(result, in->operands[0]->rank, in->operands[0]->dims);
    for (int d = 0; d < result->rank; d++) {
        for (int side = HLO_LOW_PADDING; side <= HLO_HIGH_PADDING; side++) {
            int64_t padding = 0;
            HLO_TRY(to_size("a padding", lists.items[side][d], &padding));
            if (padding == HLO_DYNAMIC || result->dims[d] == HLO_DYNAMIC)
                result->dims[d] = HLO_DYNAMIC;
            else if (__builtin_add_overflow(result->dims[d], padding, &result->dims[d]))
                return hlo_limit("the padded size of dimension %d is too large", d);
        }
    }
    return hlo_require_element_body(in);
}

/* Multiplies the sizes of `expanded` by the groups of the attribute "reassociation". */
static hloref_error *collapse(const hlo_op *op, const hlo_type *expanded, hlo_type *out_collapsed)
{
    const hlo_fields groups = hlo_get_fields(op->attrs, "reassociation");
    *out_collapsed = hlo_tensor_type(expanded->element, 0, NULL);
    int next = 0;
    for (int g = 0; g < groups.count; g++) {
        const hlo_fields group = groups.items[g].value->fields;
        HLO_REQUIRE(group.count, "reassociation has an empty group");
        for (int i = 0; i < group.count; i++, next++)
            HLO_REQUIRE(group.items[i].value->integer == next && next < expanded->rank,
                        "reassociation must list the dimensions of %s in order",
                        HLO_TYPE_TEXT(expanded));
        const hlo_type part =
            hlo_tensor_type(expanded->element, group.count, expanded->dims + next - group.count);
        out_collapsed->dims[out_collapsed->rank++] = hlo_type_count(&part);
    }
    HLO_REQUIRE(groups.count ? next == expanded->rank
                             : hlo_sizes_agree(hlo_type_count(expanded), 1),
                "reassociation must list all the dimensions of %s", HLO_TYPE_TEXT(expanded));
    return NULL;
}

hloref_error *hlo_infer_collapse_shape(hlo_inference *in)
{
    hlo_type shape;
    HLO_TRY(require_ranked(in, "t"));
    HLO_TRY(collapse(in->op, in->operands[0], &shape));
    hlo_type_copy_shape(&in->results[0], &shape);
    return NULL;
}

hloref_error *hlo_infer_expand_shape(hlo_inference *in)
{
    hlo_mixed_lists lists = {0};
    hlo_type *result = &in->results[0], collapsed;
    HLO_TRY(require_ranked(in, "ti"));
    HLO_TRY(hlo_read_mixed_lists(in->op, in->values, result->rank, &lists));
    for (int d = 0; d < result->rank; d++)
        if (lists.items[0][d] != HLO_FROM_OPERAND)
            HLO_TRY(to_size("a size", lists.items[0][d], &result->dims[d]));
    HLO_TRY(collapse(in->op, result, &collapsed));
    HLO_REQUIRE(hlo_shapes_compatible(&collapsed, in->operands[0]), "cannot expand %s to %s",
                HLO_TYPE_TEXT(in->operands[0]), HLO_TYPE_TEXT(result));
    return NULL;
}

hlo_size *hlo_collapsed_size(const hlo_sizing *in, int d)
{
    const hlo_fields group = hlo_get_fields(in->op->attrs, "reassociation").items[d].value->fields;
    hlo_size *product = hlo_size_constant(in, 1);
    for (int i = 0; i < group.count; i++)
        product = hlo_size_apply(in, HLO_SIZE_PRODUCT,
                                 hlo_operand_size(in, 0, group.items[i].value->integer), product);
    return product;
}

/* An entry of one of the lists that an op of the tensor dialect starts its schema with. */
static hlo_size *mixed_item(const hlo_sizing *in, int list, int d)
{
    for (int each = 0, next = -1 - in->op->def->operands;; each++) {
        const hlo_integers written = hlo_get_integers(in->op->attrs, in->op->def->attrs[each].name);
        for (int i = 0; i < (each < list ? written.count : d); i++)
            next += written.items[i] == HLO_FROM_OPERAND;
        if (each == list)
            return written.items[d] == HLO_FROM_OPERAND ? hlo_operand_element(in, next, 0)
                                                        : hlo_size_constant(in, written.items[d]);
    }
}

hlo_size *hlo_expanded_size(const hlo_sizing *in, int d)
{
    return mixed_item(in, 0, d);
}

/* A slice that leaves out dimensions does not say which. */
hlo_size *hlo_subtensor_size(const hlo_sizing *in, int d)
{
    return in->result->rank == in->operands[0]->rank ? mixed_item(in, HLO_SIZES, d) : NULL;
}

hlo_size *hlo_tensor_pad_size(const hlo_sizing *in, int d)
{
    return hlo_padded_size(in, hlo_operand_size(in, 0, d), hlo_size_constant(in, 1),
                           mixed_item(in, HLO_LOW_PADDING, d), mixed_item(in, HLO_HIGH_PADDING, d));
}
