/* Such a product no longer meets its op's constraints on element types. Its shapes are static, so
 * nothing checks them again. Transposes and reshapes need no folding, since they make views. */
#include "passes/optimize/product_operands.h"

#include "ir/roles.h"

static bool is_static_and_plain(const hlo_op *op)
{
    bool is_so = !hlo_op_has(op, HLO_READS_VALUES) && op->results.count == 1;
    for (int i = -1; is_so && i < op->operands.count; i++) {
        const hlo_type *type = i < 0 ? hlo_result_type(op, 0) : hlo_operand_type(op, i);
        is_so = type->kind == HLO_TENSOR && hlo_type_is_static(type) && !type->quantization;
    }
    return is_so;
}

static bool is_private_view(const hlo_ssa *value)
{
    const hlo_role role = hlo_role_of(value->op);
    return (role == HLO_TRANSPOSES || role == HLO_RESHAPES) && !value->uses->next &&
           is_static_and_plain(value->op);
}

static void fold_operand(hlo_op *product, int index)
{
    hlo_op *user = product;
    hlo_ssa *wide = product->operands.items[index];
    for (; is_private_view(wide); wide = user->operands.items[0])
        user = wide->op;
    if (hlo_role_of(wide->op) != HLO_CONVERTS || wide->type->element != HLO_F32 ||
        !is_static_and_plain(wide->op))
        return;
    hlo_ssa *narrow = wide->op->operands.items[0];
    const hlo_element element = narrow->type->element;
    if (element != HLO_BF16 && element != HLO_F16)
        return;
    for (hlo_ssa *view = product->operands.items[index]; view != wide;
         view = view->op->operands.items[0]) {
        hlo_type *type = hlo_arena_copy(&hlo_op_module(product)->arena, view->type, sizeof *type);
        type->element = element;
        view->type = type;
    }
    hlo_op_set_operand(user, user == product ? index : 0, narrow);
}

static hloref_error *fold_operands(hlo_op *op, void *data)
{
    (void)data;
    if (hlo_role_of(op) == HLO_SUMS_PRODUCTS && is_static_and_plain(op) &&
        hlo_result_type(op, 0)->element == HLO_F32 && !hlo_get(op->attrs, "algorithm"))
        for (int i = 0; i < op->operands.count && i < 2; i++)
            fold_operand(op, i);
    return NULL;
}

void hlo_fold_into_products(hlo_function *function)
{
    hlo_walk(&function->body, fold_operands, NULL);
}
