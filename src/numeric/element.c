#include "numeric/element.h"

#include <math.h>
#include <string.h>

#define SMALL_FLOAT(name, bits, ...)                              \
    {                                                             \
        name, HLO_FLOAT, bits, ((bits) + 7) / 8, HLO_COMPUTE_F32, \
        {                                                         \
            __VA_ARGS__                                           \
        }                                                         \
    }

const hlo_element_info hlo_elements[HLO_ELEMENT_COUNT] = {
    [HLO_NO_ELEMENT] = {.name = "none"},
    [HLO_I1] = {"i1", HLO_BOOL, 1, 1, HLO_COMPUTE_U8, {0}},
    [HLO_I2] = {"i2", HLO_SIGNED, 2, 1, HLO_COMPUTE_I8, {0}},
    [HLO_I4] = {"i4", HLO_SIGNED, 4, 1, HLO_COMPUTE_I8, {0}},
    [HLO_I8] = {"i8", HLO_SIGNED, 8, 1, HLO_COMPUTE_I8, {0}},
    [HLO_I16] = {"i16", HLO_SIGNED, 16, 2, HLO_COMPUTE_I16, {0}},
    [HLO_I32] = {"i32", HLO_SIGNED, 32, 4, HLO_COMPUTE_I32, {0}},
    [HLO_I64] = {"i64", HLO_SIGNED, 64, 8, HLO_COMPUTE_I64, {0}},
    [HLO_INDEX] = {"index", HLO_SIGNED, 64, 8, HLO_COMPUTE_I64, {0}},
    [HLO_U2] = {"ui2", HLO_UNSIGNED, 2, 1, HLO_COMPUTE_U8, {0}},
    [HLO_U4] = {"ui4", HLO_UNSIGNED, 4, 1, HLO_COMPUTE_U8, {0}},
    [HLO_U8] = {"ui8", HLO_UNSIGNED, 8, 1, HLO_COMPUTE_U8, {0}},
    [HLO_U16] = {"ui16", HLO_UNSIGNED, 16, 2, HLO_COMPUTE_U16, {0}},
    [HLO_U32] = {"ui32", HLO_UNSIGNED, 32, 4, HLO_COMPUTE_U32, {0}},
    [HLO_U64] = {"ui64", HLO_UNSIGNED, 64, 8, HLO_COMPUTE_U64, {0}},
    [HLO_F4E2M1FN] = SMALL_FLOAT("f4E2M1FN", 4, 2, 1, 1, HLO_ONLY_FINITE),
    [HLO_F6E2M3FN] = SMALL_FLOAT("f6E2M3FN", 6, 2, 3, 1, HLO_ONLY_FINITE),
    [HLO_F6E3M2FN] = SMALL_FLOAT("f6E3M2FN", 6, 3, 2, 3, HLO_ONLY_FINITE),
    [HLO_F8E3M4] = SMALL_FLOAT("f8E3M4", 8, 3, 4, 3, HLO_IEEE),
    [HLO_F8E4M3] = SMALL_FLOAT("f8E4M3", 8, 4, 3, 7, HLO_IEEE),
    [HLO_F8E4M3FN] = SMALL_FLOAT("f8E4M3FN", 8, 4, 3, 7, HLO_NAN_IS_ALL_ONES),
    [HLO_F8E4M3FNUZ] = SMALL_FLOAT("f8E4M3FNUZ", 8, 4, 3, 8, HLO_NAN_IS_NEGATIVE_ZERO),
    [HLO_F8E4M3B11FNUZ] = SMALL_FLOAT("f8E4M3B11FNUZ", 8, 4, 3, 11, HLO_NAN_IS_NEGATIVE_ZERO),
    [HLO_F8E5M2] = SMALL_FLOAT("f8E5M2", 8, 5, 2, 15, HLO_IEEE),
    [HLO_F8E5M2FNUZ] = SMALL_FLOAT("f8E5M2FNUZ", 8, 5, 2, 16, HLO_NAN_IS_NEGATIVE_ZERO),
    [HLO_F8E8M0FNU] = SMALL_FLOAT("f8E8M0FNU", 8, 8, 0, 127, HLO_ONLY_EXPONENT),
    [HLO_BF16] = SMALL_FLOAT("bf16", 16, 8, 7, 127, HLO_IEEE),
    [HLO_F16] = SMALL_FLOAT("f16", 16, 5, 10, 15, HLO_IEEE),
    [HLO_TF32] = {"tf32", HLO_FLOAT, 19, 4, HLO_COMPUTE_F32, {8, 10, 127, HLO_IEEE}},
    [HLO_F32] = {"f32", HLO_FLOAT, 32, 4, HLO_COMPUTE_F32, {8, 23, 127, HLO_IEEE}},
    [HLO_F64] = {"f64", HLO_FLOAT, 64, 8, HLO_COMPUTE_F64, {11, 52, 1023, HLO_IEEE}},
    [HLO_C64] = {"complex<f32>", HLO_COMPLEX, 64, 8, HLO_COMPUTE_C64, {8, 23, 127, HLO_IEEE}},
    [HLO_C128] = {"complex<f64>", HLO_COMPLEX, 128, 16, HLO_COMPUTE_C128, {11, 52, 1023, HLO_IEEE}},
};

hlo_element hlo_element_named(const char *name, size_t length)
{
    for (hlo_element element = HLO_ELEMENT_COUNT - 1; element > HLO_NO_ELEMENT; element--) {
        const char *known = hlo_elements[element].name;
        if (strnlen(known, length + 1) == length && memcmp(known, name, length) == 0)
            return element;
    }
    return HLO_NO_ELEMENT;
}

hlo_element hlo_compute_element(hlo_compute compute)
{
    static const hlo_element elements[HLO_COMPUTE_COUNT] = {
        HLO_I8,  HLO_I16, HLO_I32, HLO_I64, HLO_U8,  HLO_U16,
        HLO_U32, HLO_U64, HLO_F32, HLO_F64, HLO_C64, HLO_C128,
    };
    return elements[compute];
}

bool hlo_element_is_narrow(hlo_element element)
{
    const hlo_element_info *info = &hlo_elements[element];
    return info->bits < hlo_elements[hlo_compute_element(info->compute)].bits;
}

hlo_element hlo_element_part(hlo_element element)
{
    return element == HLO_C64 ? HLO_F32 : element == HLO_C128 ? HLO_F64 : element;
}

hlo_element hlo_integer_element(unsigned class, int bits)
{
    for (hlo_element element = 0; element < HLO_ELEMENT_COUNT; element++)
        if (hlo_element_is(element, class) && hlo_elements[element].bits == bits)
            return element;
    return HLO_NO_ELEMENT;
}

hlo_element hlo_element_of_same_size(hlo_element element)
{
    const hlo_element integer = hlo_integer_element(HLO_UNSIGNED, 8 * hlo_elements[element].bytes);
    return integer ? integer : element;
}

static int unused_low_bits(hlo_element element)
{
    return element == HLO_TF32 ? 13 : 0;
}

uint64_t hlo_load_bits(hlo_element element, const void *from)
{
    uint64_t bits = 0;
    memcpy(&bits, from, hlo_element_bytes(element));
    return bits >> unused_low_bits(element);
}

void hlo_store_bits(hlo_element element, void *to, uint64_t bits)
{
    bits &= UINT64_MAX >> (64 - hlo_elements[element].bits);
    bits <<= unused_low_bits(element);
    memcpy(to, &bits, hlo_element_bytes(element));
}

int64_t hlo_load_integer(hlo_element element, const void *from)
{
    const uint64_t bits = hlo_load_bits(element, from);
    if (!hlo_element_is(element, HLO_SIGNED))
        return (int64_t)bits;
    const uint64_t sign = UINT64_C(1) << (hlo_elements[element].bits - 1);
    return (int64_t)((bits ^ sign) - sign);
}

double hlo_load_float(hlo_element element, const void *from)
{
    return hlo_float_decode(&hlo_elements[element].format, hlo_load_bits(element, from));
}

void hlo_store_float(hlo_element element, void *to, double value)
{
    hlo_store_bits(element, to, hlo_float_encode(&hlo_elements[element].format, value));
}

double hlo_largest_float(hlo_element element)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    uint64_t bits = (UINT64_C(1) << (format->exponent_bits + format->mantissa_bits)) - 1;
    if (format->specials == HLO_IEEE)
        bits -= UINT64_C(1) << format->mantissa_bits;
    return hlo_float_decode(format, bits - !isfinite(hlo_float_decode(format, bits)));
}
