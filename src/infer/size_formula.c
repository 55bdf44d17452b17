#include "infer/size_formula.h"

static hlo_size *node(const hlo_sizing *in, hlo_size size)
{
    return hlo_arena_copy(in->arena, &size, sizeof size);
}

hlo_size *hlo_size_constant(const hlo_sizing *in, int64_t value)
{
    return node(in, (hlo_size){.kind = HLO_SIZE_CONSTANT, .constant = value});
}

hlo_size *hlo_size_apply(const hlo_sizing *in, hlo_size_kind kind, hlo_size *lhs, hlo_size *rhs)
{
    return node(in, (hlo_size){.kind = kind, .lhs = lhs, .rhs = rhs});
}

hlo_size *hlo_operand_size(const hlo_sizing *in, int index, int64_t d)
{
    return node(in, (hlo_size){.kind = HLO_SIZE_DIMENSION, .operand = index, .position = {d}});
}

hlo_size *hlo_operand_element(const hlo_sizing *in, int index, int64_t position)
{
    return node(in, (hlo_size){.kind = HLO_SIZE_ELEMENT, .operand = index, .position = {position}});
}

hlo_size *hlo_attribute_item(const hlo_sizing *in, const char *name, int i, int64_t fallback)
{
    const hlo_integers list = hlo_get_integers(in->op->attrs, name);
    return hlo_size_constant(in, i < list.count ? list.items[i] : fallback);
}

hlo_size *hlo_dilated_size(const hlo_sizing *in, hlo_size *size, hlo_size *step)
{
    if (step->kind == HLO_SIZE_CONSTANT && step->constant == 1)
        return size;
    hlo_size *one = hlo_size_constant(in, 1);
    hlo_size *last = hlo_size_apply(in, HLO_SIZE_PRODUCT,
                                    hlo_size_apply(in, HLO_SIZE_DIFFERENCE, size, one), step);
    return hlo_size_apply(in, HLO_SIZE_GREATER, hlo_size_apply(in, HLO_SIZE_SUM, last, one),
                          hlo_size_constant(in, 0));
}

hlo_size *hlo_padded_size(const hlo_sizing *in, hlo_size *size, hlo_size *step, hlo_size *low,
                          hlo_size *high)
{
    return hlo_size_apply(in, HLO_SIZE_SUM,
                          hlo_size_apply(in, HLO_SIZE_SUM, hlo_dilated_size(in, size, step), low),
                          high);
}

hlo_size *hlo_window_count(const hlo_sizing *in, hlo_size *padded, hlo_size *window,
                           hlo_size *stride)
{
    hlo_size *zero = hlo_size_constant(in, 0), *one = hlo_size_constant(in, 1);
    hlo_size *starts = hlo_size_apply(in, HLO_SIZE_SUM,
                                      hlo_size_apply(in, HLO_SIZE_DIFFERENCE, padded, window), one);
    /* An empty span holds no window, not even an empty one. */
    hlo_size *any = hlo_size_apply(in, HLO_SIZE_LESSER,
                                   hlo_size_apply(in, HLO_SIZE_GREATER, padded, zero), one);
    starts = hlo_size_apply(in, HLO_SIZE_PRODUCT,
                            hlo_size_apply(in, HLO_SIZE_GREATER, starts, zero), any);
    return hlo_size_apply(in, HLO_SIZE_CEILING_QUOTIENT, starts, stride);
}

hlo_size *hlo_padding_item(const hlo_sizing *in, int operand, int i, int side)
{
    if (operand < 0)
        return hlo_attribute_item(in, "padding", 2 * i + side, 0);
    if (in->operands[operand]->rank == 1)
        return hlo_operand_element(in, operand, 2 * i + side);
    return node(in,
                (hlo_size){.kind = HLO_SIZE_ELEMENT, .operand = operand, .position = {i, side}});
}
