/* Integer arithmetic, bit operations and comparisons, at each of the four widths. */
#include "kernels/basic/basic.h"
#include "kernels/basic/loops.h"

/* The width that the op is declared on, which may be less than a lane's. */
V_INLINE int element_bits(const hlo_kernel_args *args)
{
    return hlo_elements[args->element].bits;
}

V_INLINE uint64_t high_product_unsigned(uint64_t x, uint64_t y, int bits)
{
    return (uint64_t)((__uint128_t)x * y >> bits);
}

V_INLINE int64_t high_product_signed(int64_t x, int64_t y, int bits)
{
    return (int64_t)((__int128_t)x * y >> bits);
}

#define BITS 8
#define ADD_KERNELS add_kernels_8
#include "kernels/basic/integer_template.h"
#define BITS 16
#define ADD_KERNELS add_kernels_16
#include "kernels/basic/integer_template.h" // NOLINT(readability-duplicate-include)
#define BITS 32
#define ADD_KERNELS add_kernels_32
#include "kernels/basic/integer_template.h" // NOLINT(readability-duplicate-include)
#define BITS 64
#define ADD_KERNELS add_kernels_64
#include "kernels/basic/integer_template.h" // NOLINT(readability-duplicate-include)

void HLO_ISA_NAME(hlo_add_integer_kernels)(hlo_kernels *kernels)
{
    add_kernels_8(kernels);
    add_kernels_16(kernels);
    add_kernels_32(kernels);
    add_kernels_64(kernels);
}
