/* The loops that turn one expression into a kernel. The expression sees its operands as `x` and
 * `y`, and the kernel's `args`. A type is a suffix of simd.h or lanes.h, such as u8 or c64. */
#ifndef HLO_KERNELS_BASIC_LOOPS_H
#define HLO_KERNELS_BASIC_LOOPS_H

#include "kernels/families.h"
#include "kernels/lanes.h"

enum { BYTES_i8 = 1, BYTES_i16 = 2, BYTES_i32 = 4, BYTES_i64 = 8 };
enum { BYTES_u8 = 1, BYTES_u16 = 2, BYTES_u32 = 4, BYTES_u64 = 8 };
enum { BYTES_f32 = 4, BYTES_f64 = 8, BYTES_c64 = 8, BYTES_c128 = 16 };

#define VECTOR(type) PASTE(v, type)
#define BYTES(type) PASTE(BYTES_, type)
#define LANES(type) (sizeof(VECTOR(type)) / BYTES(type))
#define LOAD(type, base, index) PASTE(v_load_, type)((const char *)(base) + (index)*BYTES(type))
#define STORE(type, base, index, value) \
    PASTE(v_store_, type)((char *)(base) + (index)*BYTES(type), value)

/* `restrict` lets the compiler lift out of the loop whatever depends on the two tables alone. */
#define KERNEL(name)                                                          \
    static void name(void *out, const void *const *restrict in, size_t count, \
                     __attribute__((unused)) const hlo_kernel_args *restrict args)

/* A kernel that is one call, on its own parameters. */
#define CALL(name, call) \
    KERNEL(name)         \
    {                    \
        call;            \
    }

#define FOUR_AT_ONCE _Pragma("GCC unroll 4")

#define MAP_1(name, from, to, expression)                  \
    KERNEL(name)                                           \
    {                                                      \
        const void *const operand = in[0];                 \
        for (size_t i = 0; i < count; i += LANES(from)) {  \
            const VECTOR(from) x = LOAD(from, operand, i); \
            STORE(to, out, i, expression);                 \
        }                                                  \
    }

#define MAP_2(name, from, to, expression)                                                   \
    KERNEL(name)                                                                            \
    {                                                                                       \
        const char *lhs = in[0], *rhs = in[1];                                              \
        const size_t lhs_step = args->is_splat[0] ? 0 : sizeof(VECTOR(from));               \
        const size_t rhs_step = args->is_splat[1] ? 0 : sizeof(VECTOR(from));               \
        FOUR_AT_ONCE                                                                        \
        for (size_t i = 0; i < count; i += LANES(from), lhs += lhs_step, rhs += rhs_step) { \
            const VECTOR(from) x = LOAD(from, lhs, 0), y = LOAD(from, rhs, 0);              \
            STORE(to, out, i, expression);                                                  \
        }                                                                                   \
    }

#define UNARY(name, type, expression) MAP_1(name, type, type, expression)
#define BINARY(name, type, expression) MAP_2(name, type, type, expression)

/* Between lanes of different widths: `load` and `store` take a pointer to element i. */
#define RESIZE(name, from, load, to, store, lanes)                               \
    KERNEL(name)                                                                 \
    {                                                                            \
        const char *const operand = in[0];                                       \
        for (size_t i = 0; i < count; i += (lanes))                              \
            store((char *)out + i * BYTES(to), load(operand + i * BYTES(from))); \
    }

typedef vi8 mask_fn(const void *lhs, const void *rhs, size_t index);

V_INLINE vi8 pack_2(mask_fn *mask, const void *lhs, const void *rhs, size_t index, size_t lanes)
{
    return v_pack_masks(mask(lhs, rhs, index), mask(lhs, rhs, index + lanes));
}

V_INLINE vi8 pack_4(mask_fn *mask, const void *lhs, const void *rhs, size_t index, size_t lanes)
{
    return v_pack_masks(pack_2(mask, lhs, rhs, index, lanes),
                        pack_2(mask, lhs, rhs, index + 2 * lanes, lanes));
}

V_INLINE vi8 pack_8(mask_fn *mask, const void *lhs, const void *rhs, size_t index, size_t lanes)
{
    return v_pack_masks(pack_4(mask, lhs, rhs, index, lanes),
                        pack_4(mask, lhs, rhs, index + 4 * lanes, lanes));
}

/* Packs masks of `lanes` lanes until they fill a whole vector of bools. */
V_INLINE void store_bools(char *out, mask_fn *mask, const void *lhs, const void *rhs, size_t count,
                          size_t lanes)
{
    for (size_t i = 0; i < count; i += V_BYTES) {
        const vi8 packed = lanes == V_BYTES       ? mask(lhs, rhs, i)
                           : lanes == V_BYTES / 2 ? pack_2(mask, lhs, rhs, i, lanes)
                           : lanes == V_BYTES / 4 ? pack_4(mask, lhs, rhs, i, lanes)
                                                  : pack_8(mask, lhs, rhs, i, lanes);
        v_store_i8(out + i, packed & 1);
    }
}

#define PREDICATE(name, type, last_operand, expression)                                    \
    V_INLINE vi8 PASTE(name, _mask)(const void *lhs, const void *rhs, size_t i)            \
    {                                                                                      \
        const VECTOR(type) x = LOAD(type, lhs, i), y = LOAD(type, rhs, i);                 \
        (void)y;                                                                           \
        return (vi8)(expression);                                                          \
    }                                                                                      \
    KERNEL(name)                                                                           \
    {                                                                                      \
        store_bools(out, PASTE(name, _mask), in[0], in[last_operand], count, LANES(type)); \
    }

/* The expression is a mask, and the kernel gives bools. */
#define TEST(name, type, expression) PREDICATE(name, type, 0, expression)
#define COMPARE(name, type, expression) PREDICATE(name, type, 1, expression)

/* One element at a time, for operations that no instruction set has on vectors. */
#define SCALAR_BINARY(name, scalar, expression)                                  \
    KERNEL(name)                                                                 \
    {                                                                            \
        const char *const lhs = in[0], *const rhs = in[1];                       \
        for (size_t at = 0; at < count * sizeof(scalar); at += sizeof(scalar)) { \
            scalar x, y;                                                         \
            memcpy(&x, lhs + at, sizeof x);                                      \
            memcpy(&y, rhs + at, sizeof y);                                      \
            const scalar result = (scalar)(expression);                          \
            memcpy((char *)out + at, &result, sizeof result);                    \
        }                                                                        \
    }

typedef struct {
    hlo_kernel id;
    hlo_kernel_fn *kernel;
} kernel_row;

/* The rows end with one whose id is HLO_K_NONE. */
static inline void add_rows(hlo_kernels *kernels, hlo_compute compute, const kernel_row *rows)
{
    for (; rows->id != HLO_K_NONE; rows++)
        kernels->map[rows->id][compute] = rows->kernel;
}

#endif
