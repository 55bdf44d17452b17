#include "pjrt/element_types.h"

#include <string.h>

static const pjrt_element_type types[] = {
    [1] = {"i1", 1},
    [2] = {"i8", 8},
    [3] = {"i16", 16},
    [4] = {"i32", 32},
    [5] = {"i64", 64},
    [6] = {"ui8", 8},
    [7] = {"ui16", 16},
    [8] = {"ui32", 32},
    [9] = {"ui64", 64},
    [10] = {"f16", 16},
    [11] = {"f32", 32},
    [12] = {"f64", 64},
    [13] = {"bf16", 16},
    [14] = {"complex<f32>", 64},
    [15] = {"complex<f64>", 128},
    [16] = {"f8E5M2", 8},
    [17] = {"f8E4M3FN", 8},
    [18] = {"f8E4M3B11FNUZ", 8},
    [19] = {"f8E5M2FNUZ", 8},
    [20] = {"f8E4M3FNUZ", 8},
    [21] = {"i4", 4},
    [22] = {"ui4", 4},
    [24] = {"i2", 2},
    [25] = {"ui2", 2},
    [26] = {"f8E4M3", 8},
    [27] = {"f8E3M4", 8},
    [28] = {"f8E8M0FNU", 8},
    [29] = {"f4E2M1FN", 4},
    [32] = {"f6E2M3FN", 6},
    [33] = {"f6E3M2FN", 6},
};
enum { TYPE_COUNT = sizeof types / sizeof *types };

pjrt_error *pjrt_type_by_number(int number, pjrt_element_type *out_type)
{
    if (number < 0 || number >= TYPE_COUNT || !types[number].name)
        return pjrt_fail(PJRT_UNIMPLEMENTED, "PJRT's element type %d is not supported", number);
    *out_type = types[number];
    return NULL;
}

pjrt_error *pjrt_number_of_type(const char *name, int *out_number)
{
    for (*out_number = 0; *out_number < TYPE_COUNT; ++*out_number)
        if (types[*out_number].name && strcmp(types[*out_number].name, name) == 0)
            return NULL;
    return pjrt_fail(PJRT_UNIMPLEMENTED, "PJRT has no element type %s", name);
}

size_t pjrt_element_bytes(int number)
{
    return (size_t)(types[number].bits + 7) / 8;
}
