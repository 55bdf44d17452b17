/* The table of element types. Each is stored in whole bytes and computed in one of twelve types. */
#ifndef HLO_NUMERIC_ELEMENT_H
#define HLO_NUMERIC_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "numeric/float_format.h"

typedef enum {
    HLO_NO_ELEMENT, /* none, or one that MLIR has and hloref lacks */
    HLO_I1,
    HLO_I2,
    HLO_I4,
    HLO_I8,
    HLO_I16,
    HLO_I32,
    HLO_I64,
    HLO_INDEX,
    HLO_U2,
    HLO_U4,
    HLO_U8,
    HLO_U16,
    HLO_U32,
    HLO_U64,
    HLO_F4E2M1FN,
    HLO_F6E2M3FN,
    HLO_F6E3M2FN,
    HLO_F8E3M4,
    HLO_F8E4M3,
    HLO_F8E4M3FN,
    HLO_F8E4M3FNUZ,
    HLO_F8E4M3B11FNUZ,
    HLO_F8E5M2,
    HLO_F8E5M2FNUZ,
    HLO_F8E8M0FNU,
    HLO_BF16,
    HLO_F16,
    HLO_TF32,
    HLO_F32,
    HLO_F64,
    HLO_C64,
    HLO_C128,
    HLO_ELEMENT_COUNT
} hlo_element;

typedef enum {
    HLO_COMPUTE_I8,
    HLO_COMPUTE_I16,
    HLO_COMPUTE_I32,
    HLO_COMPUTE_I64,
    HLO_COMPUTE_U8,
    HLO_COMPUTE_U16,
    HLO_COMPUTE_U32,
    HLO_COMPUTE_U64,
    HLO_COMPUTE_F32,
    HLO_COMPUTE_F64,
    HLO_COMPUTE_C64,
    HLO_COMPUTE_C128,
    HLO_COMPUTE_COUNT
} hlo_compute;

/* Bits, so that an op can name the classes that it takes. */
enum {
    HLO_BOOL = 1 << 0,
    HLO_SIGNED = 1 << 1,
    HLO_UNSIGNED = 1 << 2,
    HLO_FLOAT = 1 << 3,
    HLO_COMPLEX = 1 << 4,
    HLO_INTEGER = HLO_SIGNED | HLO_UNSIGNED,
    HLO_NUMBER = HLO_INTEGER | HLO_FLOAT | HLO_COMPLEX,
    HLO_ANY_CLASS = HLO_BOOL | HLO_NUMBER,
};

/* An element of under 8 bits sits in the low bits of a byte whose other bits are 0, as ml_dtypes
 * stores it. tf32 is stored as the f32 of the same value. */
typedef struct {
    const char *name; /* as MLIR spells it */
    unsigned class;
    int bits;
    int bytes;
    hlo_compute compute;
    hlo_float_format format; /* of a float, or of each part of a complex number */
} hlo_element_info;

extern const hlo_element_info hlo_elements[HLO_ELEMENT_COUNT];

static inline size_t hlo_element_bytes(hlo_element element)
{
    return (size_t)hlo_elements[element].bytes;
}

static inline bool hlo_element_is(hlo_element element, unsigned classes)
{
    return (hlo_elements[element].class & classes) != 0;
}

/* Returns HLO_NO_ELEMENT for an unknown name. */
hlo_element hlo_element_named(const char *name, size_t length);

/* The element that is stored exactly as `compute` is. */
hlo_element hlo_compute_element(hlo_compute compute);

/* Whether the element has fewer bits than the type that it is computed in. */
bool hlo_element_is_narrow(hlo_element element);

/* The type of a complex element's parts; any other element is returned as it is. */
hlo_element hlo_element_part(hlo_element element);

/* Returns HLO_NO_ELEMENT if the class has no element of that many bits. */
hlo_element hlo_integer_element(unsigned class, int bits);

/* An element that can carry the stored bits of `element`: an unsigned integer, if one is as large.
 */
hlo_element hlo_element_of_same_size(hlo_element element);

/* The greatest finite value of a real float type. */
double hlo_largest_float(hlo_element element);

/* One stored real element, for cold code. The pointers need not be aligned. */
uint64_t hlo_load_bits(hlo_element element, const void *from);
void hlo_store_bits(hlo_element element, void *to, uint64_t bits);
/* Extends the sign of a signed element; a ui64 from 2^63 up comes out negative. */
int64_t hlo_load_integer(hlo_element element, const void *from);
double hlo_load_float(hlo_element element, const void *from);
/* Rounds to nearest, ties to even. */
void hlo_store_float(hlo_element element, void *to, double value);

#endif
