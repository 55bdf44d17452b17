/* Exact and correctly rounded arithmetic on floats, and the complex operations that need no more.
 */
#include <float.h>

#include "kernels/basic/basic.h"
#include "kernels/basic/far_remainder.h"
#include "kernels/basic/float_bits.h"
#include "kernels/basic/loops.h"

/* Magnitudes in order as consecutive integers, counting only the values of the op's element. */
typedef struct {
    bool is_narrow;
    narrow_format format;
} numbering;

V_INLINE numbering numbering_of(hlo_element element)
{
    if (!hlo_element_is_narrow(element))
        return (numbering){0};
    return (numbering){true, narrow_format_of(element)};
}

V_INLINE vu32 number_f32(const numbering *values, vf32 magnitude)
{
    if (!values->is_narrow)
        return (vu32)magnitude;
    return (vu32)v_select_i32(magnitude == INFINITY, v_splat_i32(values->format.largest_finite + 1),
                              encode_magnitude(&values->format, magnitude));
}

V_INLINE vf32 numbered_f32(const numbering *values, vu32 number)
{
    return values->is_narrow ? decode_magnitude(&values->format, (vi32)number) : (vf32)number;
}

V_INLINE vu64 number_f64(const numbering *values, vf64 magnitude)
{
    (void)values;
    return (vu64)magnitude;
}

V_INLINE vf64 numbered_f64(const numbering *values, vu64 number)
{
    (void)values;
    return (vf64)number;
}

#define BITS 32
#define C c64
#define SCALAR float
#define LEAST_NORMAL FLT_MIN
#define EPSILON FLT_EPSILON
#define ADD_KERNELS add_f32_kernels
#include "kernels/basic/float_template.h"

#define BITS 64
#define C c128
#define SCALAR double
#define LEAST_NORMAL DBL_MIN
#define EPSILON DBL_EPSILON
#define ADD_KERNELS add_f64_kernels
#include "kernels/basic/float_template.h" // NOLINT(readability-duplicate-include)

/* Rounding to f32 first is harmless while f32 has over twice a narrow element's digits. Among its
 * subnormals it has too few for a product of tf32, and f8E8M0FNU must not see an underflow to 0. */
V_INLINE bool suffers_from_underflow(hlo_element element)
{
    return element == HLO_TF32 || element == HLO_F8E8M0FNU;
}

static void through_f64(void *out, const void *lhs, const void *rhs, size_t count, bool divide)
{
    for (size_t at = 0; at < count * sizeof(float); at += V_BYTES / 2) {
        const vf64 x = v_load_f32_as_f64((const char *)lhs + at);
        const vf64 y = v_load_f32_as_f64((const char *)rhs + at);
        store_rounded_to_odd((char *)out + at, canonical_f64(divide ? x / y : x * y));
    }
}

/* The other elements take the kernels of float_template.h. */
KERNEL(multiply_any_f32)
{
    if (suffers_from_underflow(args->element))
        through_f64(out, in[0], in[1], count, false);
    else
        multiply_f32(out, in, count, args);
}

KERNEL(divide_any_f32)
{
    if (suffers_from_underflow(args->element))
        through_f64(out, in[0], in[1], count, true);
    else
        divide_f32(out, in, count, args);
}

KERNEL(square_any_f32)
{
    if (suffers_from_underflow(args->element))
        through_f64(out, in[0], in[0], count, false);
    else
        square_f32(out, in, count, args);
}

void HLO_ISA_NAME(hlo_add_float_kernels)(hlo_kernels *kernels)
{
    add_f32_kernels(kernels, HLO_COMPUTE_F32, HLO_COMPUTE_C64);
    add_f64_kernels(kernels, HLO_COMPUTE_F64, HLO_COMPUTE_C128);
    kernels->map[HLO_K_MULTIPLY][HLO_COMPUTE_F32] = multiply_any_f32;
    kernels->map[HLO_K_DIVIDE][HLO_COMPUTE_F32] = divide_any_f32;
    kernels->map[HLO_K_SQUARE][HLO_COMPUTE_F32] = square_any_f32;
}
