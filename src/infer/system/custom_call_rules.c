#include "infer/system/custom_call_rules.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "infer/system/alias_rules.h"

enum { TYPED_FFI_VERSION = 4 };

hloref_error *hlo_require_layout(const hlo_attr *layout, const hlo_type *type)
{
    const hlo_value *order = layout->kind == HLO_ATTR_CONSTANT ? layout->tensor : NULL;
    HLO_REQUIRE(order && order->rank == 1 && hlo_element_is(order->element, HLO_INTEGER),
                "a layout must be a dense list of integers");
    HLO_REQUIRE(type->kind != HLO_TUPLE, "a tuple cannot have a layout");
    if (type->rank == HLO_UNRANKED)
        return NULL;
    HLO_REQUIRE(order->count == type->rank, "the layout of %s must have %d entries",
                HLO_TYPE_TEXT(type), type->rank);
    int64_t dimensions[HLO_MAX_RANK];
    for (int d = 0; d < type->rank; d++)
        dimensions[d] = hlo_load_integer(order->element, hlo_tensor_element(order, d));
    return hlo_require_dimensions("a layout", (hlo_integers){dimensions, type->rank}, type->rank);
}

/* A sole result that is a tuple has one layout for each member. */
static hloref_error *require_layouts(const hlo_attr *layouts, const char *what, hlo_ssas values,
                                     bool unpacks)
{
    const hlo_type *tuple = unpacks && values.count == 1 && values.items[0]->type->kind == HLO_TUPLE
                                ? values.items[0]->type
                                : NULL;
    const int count = tuple ? tuple->members.count : values.count;
    HLO_REQUIRE(layouts->kind == HLO_ATTR_ARRAY && layouts->fields.count == count,
                "%s must be a list of %d layouts", what, count);
    for (int i = 0; i < count; i++)
        HLO_TRY(hlo_require_layout(layouts->fields.items[i].value,
                                   tuple ? tuple->members.items[i] : values.items[i]->type));
    return NULL;
}

static hloref_error *require_backend_config(const hlo_op *op)
{
    const hlo_attr *config = hlo_get(op->attrs, "backend_config");
    const bool is_typed = hlo_get_integer(op->attrs, "api_version", 1) == TYPED_FFI_VERSION;
    HLO_REQUIRE(!config || config->kind == (is_typed ? HLO_ATTR_DICT : HLO_ATTR_STRING),
                "backend_config must be %s for this api_version",
                is_typed ? "a dictionary" : "a string");
    return NULL;
}

hloref_error *hlo_infer_custom_call(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_attr *operand_layouts = hlo_get(op->attrs, "operand_layouts");
    const hlo_attr *result_layouts = hlo_get(op->attrs, "result_layouts");
    HLO_REQUIRE(!operand_layouts == !result_layouts,
                "operand_layouts and result_layouts must be given together");
    if (operand_layouts) {
        HLO_TRY(require_layouts(operand_layouts, "operand_layouts", op->operands, false));
        HLO_TRY(require_layouts(result_layouts, "result_layouts", op->results, true));
    }
    HLO_TRY(hlo_require_aliases(op));
    HLO_TRY(require_backend_config(op));
    if (!op->target)
        return NULL;
    HLO_REQUIRE(hlo_count_fits(op->operands.count, op->target->operands) &&
                    hlo_count_fits(op->results.count, op->target->results),
                "@%s cannot have %d operands and %d results", op->target->name, op->operands.count,
                op->results.count);
    return op->target->infer(in);
}

const char *hlo_find_placeholder(const char *message, int *out_index, const char **out_end)
{
    for (const char *open = message; (open = strchr(open, '{')); open++) {
        const size_t digits = strspn(open + 1, "0123456789");
        if (digits && open[digits + 1] == '}') {
            const long index = strtol(open + 1, NULL, 10);
            *out_index = index < INT_MAX ? (int)index : INT_MAX;
            *out_end = open + digits + 2;
            return open;
        }
    }
    return NULL;
}

hloref_error *hlo_infer_shape_assertion(hlo_inference *in)
{
    const hlo_op *op = in->op;
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_type *type = in->operands[i];
        HLO_REQUIRE_MEANING(type->kind == HLO_TENSOR && type->rank == 0 &&
                                hlo_element_is(type->element, i ? HLO_SIGNED : HLO_BOOL),
                            "operand %d of @shape_assertion must be %s of rank 0, not %s", i,
                            i ? "an integer" : "an i1", HLO_TYPE_TEXT(type));
    }
    const hlo_attr *message = hlo_get(op->attrs, "error_message");
    if (!message)
        return NULL;
    HLO_REQUIRE(message->kind == HLO_ATTR_STRING, "error_message must be a string");
    int index;
    for (const char *rest = message->text.text; hlo_find_placeholder(rest, &index, &rest);)
        HLO_REQUIRE(index < op->operands.count - 1,
                    "error_message has {%d}, but there are %d values to fill in", index,
                    op->operands.count - 1);
    return NULL;
}

hloref_error *hlo_infer_annotation(hlo_inference *in)
{
    HLO_REQUIRE(in->op->results.count <= in->op->operands.count,
                "an annotation cannot have more results than operands");
    for (int i = 0; i < in->op->results.count; i++)
        in->results[i] = *in->operands[i];
    return NULL;
}
