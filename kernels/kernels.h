/* The kernel table: small loops over contiguous tiles, one set per instruction set.
 *
 * A kernel knows no shapes, strides or threads, and cannot fail. Every instruction set gives the
 * same bits, and an element's result depends neither on its position nor on its neighbours.
 * Kernels assume the default floating-point environment. */
#ifndef HLO_KERNELS_KERNELS_H
#define HLO_KERNELS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "numeric/element.h"

/* A kernel may read and write up to the next multiple of this many elements. */
enum { HLO_KERNEL_PADDING = 64, HLO_SPLAT_BYTES = 64 };

/* Operands and results have the compute type unless noted. "Bool" is a byte that is 0 or 1.
 * Arithmetic gives the positive quiet NaN for every NaN result; abs, negate, conj, real, imag,
 * complex and select only move bits. */
typedef enum {
    HLO_K_NONE,

    /* args->element between its storage and its compute type; NARROW rounds to nearest even, or
     * wraps. WIDEN then NARROW keeps every bit, a NaN's too. Only for elements where
     * hlo_element_is_narrow holds. */
    HLO_K_WIDEN,
    HLO_K_NARROW,
    HLO_K_LOOK_UP, /* args->table[x], on the unsigned types of 8 and 16 bits */
    HLO_K_COPY,
    HLO_K_FLUSH,   /* subnormals of the compute type become zeros of the same sign */
    HLO_K_NONZERO, /* gives bool; like convert, it ignores an imaginary part */

    HLO_K_ADD,
    HLO_K_SUBTRACT,
    HLO_K_MULTIPLY,
    HLO_K_DIVIDE,
    HLO_K_REMAINDER,
    HLO_K_MULHI,
    HLO_K_MAXIMUM,
    HLO_K_MINIMUM,
    HLO_K_NEGATE,
    HLO_K_ABS, /* of a complex number, gives its real type */
    HLO_K_SIGN,
    HLO_K_SQUARE,
    HLO_K_SQRT,
    HLO_K_FLOOR,
    HLO_K_CEIL,
    HLO_K_ROUND_NEAREST_AFZ,
    HLO_K_ROUND_NEAREST_EVEN,
    HLO_K_NEXT_AFTER,       /* steps by one value of args->element */
    HLO_K_REDUCE_PRECISION, /* to args->exponent_bits and args->mantissa_bits */

    HLO_K_AND,
    HLO_K_OR,
    HLO_K_XOR,
    HLO_K_NOT,
    HLO_K_SHIFT_LEFT,
    HLO_K_SHIFT_RIGHT_ARITHMETIC,
    HLO_K_SHIFT_RIGHT_LOGICAL,
    HLO_K_POPCNT,
    HLO_K_COUNT_LEADING_ZEROS,

    /* These give bool. Complex numbers order by real part, then imaginary part. */
    HLO_K_EQUAL,
    HLO_K_NOT_EQUAL,
    HLO_K_LESS,
    HLO_K_LESS_EQUAL,
    HLO_K_IS_FINITE,
    HLO_K_IS_INF,
    HLO_K_IS_POS_INF,
    HLO_K_IS_NEG_INF,
    /* Takes the stored bits of a float args->element, and gives signed integers of the same size
     * that order as IEEE 754's totalOrder does. Listed under that signed compute type. */
    HLO_K_TOTAL_ORDER_KEY,
    /* (bool, on_true, on_false). Moves stored bits, so any compute type of the right size serves.
     */
    HLO_K_SELECT,

    /* Listed under the complex type, though the operands or the result are real. */
    HLO_K_COMPLEX,
    HLO_K_REAL,
    HLO_K_IMAG,
    HLO_K_CONJ,

    HLO_K_EXP,
    HLO_K_EXPM1,
    HLO_K_LOG,
    HLO_K_LOG1P,
    HLO_K_LOGISTIC,
    HLO_K_POW,
    HLO_K_RSQRT,
    HLO_K_CBRT,
    HLO_K_SIN,
    HLO_K_COS,
    HLO_K_TAN,
    HLO_K_ASIN,
    HLO_K_ACOS,
    HLO_K_ATAN,
    HLO_K_ATAN2,
    HLO_K_SINH,
    HLO_K_COSH,
    HLO_K_TANH,
    HLO_K_ASINH,
    HLO_K_ACOSH,
    HLO_K_ATANH,
    HLO_K_ASIN_ACOS_KERNEL,

    HLO_K_ERF,
    HLO_K_ERFC,
    HLO_K_ERF_INV,
    HLO_K_LGAMMA,
    HLO_K_DIGAMMA,
    HLO_K_POLYGAMMA,
    HLO_K_ZETA,
    HLO_K_BESSEL_I1E,

    HLO_KERNEL_COUNT
} hlo_kernel;

/* Two ops in one pass, each rounded: second(first(x, y), z), or swapped, second(z, first(x, y)).
 * hlo_can_pair holds for both. On ui32, left and right shifts make a rotation: x << y | x >> z. */
typedef struct {
    uint8_t first, second;
    bool is_swapped;
} hlo_kernel_pair;

typedef struct {
    /* The type that the op is declared on (for a convert, the target). When it is narrow, the
     * operands come from WIDEN and the result is such that NARROW makes it the right one. */
    hlo_element element;
    int exponent_bits, mantissa_bits;
    const void *table;
    /* Such an operand holds only HLO_SPLAT_BYTES, of one repeated value. See hlo_takes_splats. */
    bool is_splat[3];
    hlo_kernel_pair pair;
    /* If set, counts the elements that left the vector path. Not atomic. */
    uint64_t *slow_count;
} hlo_kernel_args;

/* Computes `count` elements. No pointer need be aligned, and `out` may equal an operand of the
 * same element size. The padding holds arbitrary bits, which must not reach a slow path.
 * Complex numbers are interleaved pairs. */
typedef void hlo_kernel_fn(void *out, const void *const in[], size_t count,
                           const hlo_kernel_args *args);

/* Whether the kernel honours args->is_splat. These are so cheap that a tile of copies would cost
 * as much as they do. */
static inline bool hlo_takes_splats(hlo_kernel kernel, hlo_element element)
{
    if (hlo_element_is_narrow(element) || hlo_element_is(element, HLO_COMPLEX))
        return false;
    if (kernel == HLO_K_DIVIDE)
        return hlo_element_is(element, HLO_FLOAT);
    return (kernel >= HLO_K_ADD && kernel <= HLO_K_MULTIPLY) || kernel == HLO_K_MAXIMUM ||
           kernel == HLO_K_MINIMUM || (kernel >= HLO_K_AND && kernel <= HLO_K_XOR) ||
           (kernel >= HLO_K_SHIFT_LEFT && kernel <= HLO_K_SHIFT_RIGHT_LOGICAL);
}

static inline bool hlo_can_pair(hlo_kernel kernel, hlo_element element)
{
    return (element == HLO_F32 || element == HLO_F64) && kernel >= HLO_K_ADD &&
           kernel <= HLO_K_MULTIPLY;
}

typedef struct hlo_fold_args hlo_fold_args; /* kernels/reduce/fold.h */
typedef void hlo_fold_fn(const hlo_fold_args *args);

typedef enum { HLO_ISA_GENERIC, HLO_ISA_AVX2, HLO_ISA_AVX512, HLO_ISA_NEON, HLO_ISA_COUNT } hlo_isa;

typedef struct {
    /* NULL where the op has no meaning for the type. */
    hlo_kernel_fn *map[HLO_KERNEL_COUNT][HLO_COMPUTE_COUNT];
    /* [from][to], to any args->element but i1, for which there is NONZERO. Floats round once,
     * saturate on the way to an integer (NaN gives 0), and integers wrap. A complex number
     * converts to a real type as its real part does. A NaN keeps its sign, not its payload. */
    hlo_kernel_fn *convert[HLO_COMPUTE_COUNT][HLO_COMPUTE_COUNT];
    /* Computes args->pair, and takes splats. */
    hlo_kernel_fn *pair[HLO_COMPUTE_COUNT];
    /* For the commutative ops on real types; NULL for the rest. */
    hlo_fold_fn *fold[HLO_KERNEL_COUNT][HLO_COMPUTE_COUNT];
} hlo_kernels;

const char *hlo_isa_name(hlo_isa isa);
bool hlo_isa_is_available(hlo_isa isa);
hlo_isa hlo_isa_best(void);

/* `isa` must be available. */
void hlo_kernels_init(hlo_kernels *out_kernels, hlo_isa isa);

#endif
