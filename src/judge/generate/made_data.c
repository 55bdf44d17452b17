#include "judge/generate/made_data.h"

#include <math.h>
#include <string.h>

#include "tensor/layout.h"

hlo_value *hlo_zero_data(hlo_sketch *sketch, const hlo_type *type)
{
    return hlo_tensor_constant(hlo_sketch_arena(sketch), type->element, type->rank, type->dims,
                               false);
}

hlo_value *hlo_copy_data(hlo_sketch *sketch, const hlo_value *value)
{
    hlo_value *copy = hlo_tensor_constant(hlo_sketch_arena(sketch), value->element, value->rank,
                                          value->dims, false);
    hlo_tensor_read(value, copy->data);
    return copy;
}

static char *element_at(const hlo_value *tensor, int64_t index)
{
    return tensor->data + (size_t)index * hlo_element_bytes(tensor->element);
}

static uint64_t all_ones(hlo_element element)
{
    return UINT64_MAX >> (64 - hlo_elements[element].bits);
}

static void store_wrapped(hlo_value *tensor, int64_t index, uint64_t bits)
{
    hlo_store_bits(tensor->element, element_at(tensor, index), bits & all_ones(tensor->element));
}

hlo_value *hlo_list_data(hlo_sketch *sketch, hlo_element element, const int64_t *items, int count)
{
    hlo_value *list =
        hlo_tensor_constant(hlo_sketch_arena(sketch), element, 1, &(int64_t){count}, false);
    for (int i = 0; i < count; i++)
        store_wrapped(list, i, (uint64_t)items[i]);
    return list;
}

static void store_real(hlo_element element, char *at, double number)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    const double largest = hlo_largest_float(element);
    if (isnan(number) && format->specials == HLO_ONLY_FINITE)
        number = 1;
    if (format->specials == HLO_ONLY_EXPONENT)
        number = number == 0 ? 1 : fabs(number);
    if (fabs(number) > largest && (isfinite(number) || format->specials != HLO_IEEE))
        number = copysign(largest, number);
    hlo_store_float(element, at, number);
}

void hlo_store_number(hlo_value *tensor, int64_t index, double number)
{
    const hlo_element element = tensor->element;
    if (hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX)) {
        store_real(hlo_element_part(element), element_at(tensor, index), number);
        return;
    }
    const bool is_signed = hlo_element_is(element, HLO_SIGNED);
    const uint64_t most = all_ones(element) >> is_signed, least = is_signed ? ~most : 0;
    store_wrapped(tensor, index,
                  number >= (double)most            ? most
                  : number > (double)(int64_t)least ? (uint64_t)llround(number)
                                                    : least);
}

static hlo_value *repeat_first(hlo_value *tensor)
{
    for (int64_t i = 1; i < tensor->count; i++)
        memcpy(element_at(tensor, i), tensor->data, hlo_element_bytes(tensor->element));
    return tensor;
}

hlo_value *hlo_splat_data(hlo_sketch *sketch, const hlo_type *type, double number)
{
    hlo_value *tensor = hlo_zero_data(sketch, type);
    if (tensor->count)
        hlo_store_number(tensor, 0, number);
    return repeat_first(tensor);
}

static double draw_between(hlo_sketch *sketch, double low, double high)
{
    const double share = (double)(hlo_split_mix(&sketch->dice.state) >> 11) * 0x1p-53;
    const double number = low + share * (high - low), coarse = floor(4 * number + 0.5) / 4;
    return sketch->theme.has_ties && coarse >= low && coarse <= high ? coarse : number;
}

hlo_value *hlo_data_between(hlo_sketch *sketch, const hlo_type *type, double low, double high)
{
    hlo_value *tensor = hlo_zero_data(sketch, type);
    const hlo_element part = hlo_element_part(type->element);
    for (int64_t i = 0; i < tensor->count; i++) {
        hlo_store_number(tensor, i, draw_between(sketch, low, high));
        if (part != type->element)
            store_real(part, element_at(tensor, i) + hlo_element_bytes(part),
                       draw_between(sketch, low, high));
    }
    return tensor;
}

/* Near an end of the type, near zero, or near a power of two. */
static uint64_t extreme_integer(hlo_dice *dice, hlo_element element)
{
    const int bits = hlo_elements[element].bits;
    const uint64_t centres[] = {0, UINT64_C(1) << (bits - 1), UINT64_C(1) << hlo_pick(dice, bits)};
    const uint64_t centre = HLO_PICK_FROM(dice, centres);
    return centre + (uint64_t)hlo_roll(dice, -1, 1);
}

static void store_extreme(hlo_dice *dice, hlo_value *tensor, int64_t index)
{
    static const double floats[] = {NAN, NAN,  NAN, NAN, INFINITY, -INFINITY,
                                    0,   -0.0, 1,   -1,  0.5,      -2.5};
    if (hlo_element_is(tensor->element, HLO_FLOAT))
        hlo_store_number(tensor, index, HLO_PICK_FROM(dice, floats));
    else if (hlo_element_is(tensor->element, HLO_INTEGER))
        store_wrapped(tensor, index, extreme_integer(dice, tensor->element));
}

static hlo_value *ordinary_data(hlo_sketch *sketch, const hlo_type *type)
{
    static const double sizes[] = {1, 2, 2, 4, 4, 8, 8, 100};
    hlo_dice *dice = &sketch->dice;
    const bool is_integer = hlo_element_is(type->element, HLO_BOOL | HLO_INTEGER);
    if (is_integer && (hlo_elements[type->element].bits < 8 || hlo_chance(dice, 30))) {
        hlo_value *tensor = hlo_zero_data(sketch, type);
        for (int64_t i = 0; i < tensor->count; i++)
            store_wrapped(tensor, i, hlo_split_mix(&dice->state));
        return tensor;
    }
    const double size = HLO_PICK_FROM(dice, sizes) * (is_integer ? 3 : 1);
    const bool is_positive = hlo_element_is(type->element, HLO_UNSIGNED) || hlo_chance(dice, 15);
    return hlo_data_between(sketch, type, is_positive ? size / 16 : -size, size);
}

hlo_value *hlo_random_data(hlo_sketch *sketch, const hlo_type *type)
{
    hlo_value *tensor = ordinary_data(sketch, type);
    for (int64_t i = 0; sketch->theme.has_extremes && i < tensor->count; i++)
        if (hlo_chance(&sketch->dice, tensor->count > 32 ? 8 : 25))
            store_extreme(&sketch->dice, tensor, i);
    return tensor;
}

hlo_value *hlo_notable_data(hlo_sketch *sketch, const hlo_type *type)
{
    static const double numbers[] = {0, 0, 1, 1, -1, -1, 2, 2, -2, 0.5, -0.5, 3, 4, 7, 8, 10};
    hlo_dice *dice = &sketch->dice;
    hlo_value *tensor = hlo_splat_data(sketch, type, HLO_PICK_FROM(dice, numbers));
    const bool may_be_extreme =
        sketch->theme.has_extremes || hlo_element_is(type->element, HLO_INTEGER);
    if (tensor->count && may_be_extreme && hlo_chance(dice, 25))
        store_extreme(dice, tensor, 0);
    return repeat_first(tensor);
}
