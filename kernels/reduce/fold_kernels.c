/* The fold kernels. One pair of loops on vectors of bytes serves every op and type. */
#include "kernels/families.h"
#include "kernels/reduce/fold_operand.h"

enum { STRIPE_BYTES = 128, STRIPE_VECTORS = STRIPE_BYTES / V_BYTES };
enum { BAND_VECTORS = 4 };

typedef enum { INTEGERS, FLOAT_EXTREMES, FLOAT_PRODUCT } fold_kind;

/* Constant in each kernel, so that the compiler keeps only its own case of the loops. */
typedef struct {
    fold_kind kind;
    size_t operand_bytes, total_bytes;
    vu8 identity;
} fold_type;

typedef vu8 combine_fn(vu8 x, vu8 y);

V_INLINE vu8 load_operand(fold_type type, const char *operand, size_t index)
{
    const char *from = operand + index * type.operand_bytes;
    return type.operand_bytes < type.total_bytes ? (vu8)v_load_f32_as_f64(from) : v_load_u8(from);
}

V_INLINE vu8 canonical(fold_type type, vu8 x)
{
    return type.kind == INTEGERS ? x : canonical_lanes(x, type.total_bytes);
}

#define LANE_4_ON(i, n) (((i) + 4) % (n))
#define LANE_2_ON(i, n) (((i) + 2) % (n))
#define LANE_1_ON(i, n) (((i) + 1) % (n))
#define ROTATED(x, lane) (vu8) __builtin_shufflevector((vu64)(x), (vu64)(x), V_INDICES_f64(lane))

/* Halves the lanes until the first holds them all. */
V_INLINE vu8 merge_lanes(fold_type type, combine_fn *combine, vu8 x)
{
    if (V_BYTES >= 64)
        x = combine(x, ROTATED(x, LANE_4_ON));
    if (V_BYTES >= 32)
        x = combine(x, ROTATED(x, LANE_2_ON));
    x = combine(x, ROTATED(x, LANE_1_ON));
#pragma GCC unroll 4
    for (size_t bytes = 4; bytes >= type.total_bytes; bytes /= 2)
        x = combine(x, (vu8)((vu64)x >> (8 * bytes)));
    return x;
}

V_INLINE vu8 merge_stripes(fold_type type, combine_fn *combine, vu8 stripes[])
{
#pragma GCC unroll 4
    for (size_t half = STRIPE_VECTORS / 2; half; half /= 2)
#pragma GCC unroll 4
        for (size_t v = 0; v < half; v++)
            stripes[v] = combine(stripes[v], stripes[v + half]);
    return merge_lanes(type, combine, stripes[0]);
}

/* The lanes are left to merge. */
V_INLINE vu8 fold_short_row(fold_type type, combine_fn *combine, const char *row, size_t length)
{
    const size_t lanes = V_BYTES / type.total_bytes, last = (length - 1) / lanes * lanes;
    vu8 x =
        splice((length - last) * type.total_bytes, load_operand(type, row, last), type.identity);
    for (size_t i = 0; i < last; i += lanes)
        x = combine(x, load_operand(type, row, i));
    return x;
}

/* Combines neighbouring lanes, those of `a` into the first half and those of `b` into the second.
 */
V_INLINE vu8 merge_pairs(fold_type type, combine_fn *combine, vu8 a, vu8 b)
{
    if (type.total_bytes == 4) {
        const vc64 pairs = v_split_c64((vf32)a, (vf32)b);
        return combine((vu8)pairs.re, (vu8)pairs.im);
    }
    const vc128 pairs = v_split_c128((vf64)a, (vf64)b);
    return combine((vu8)pairs.re, (vu8)pairs.im);
}

/* Merges the lanes of a vector's worth of rows together, for totals of 32 and 64 bits. Returns how
 * many groups it has done. */
V_INLINE size_t fold_short_rows(fold_type type, combine_fn *combine, hlo_fold_args args)
{
    const size_t lanes = V_BYTES / type.total_bytes, row_bytes = args.length * type.operand_bytes;
    size_t g = 0;
    for (; g + lanes <= args.groups; g += lanes) {
        vu8 rows[V_LANES(float)];
#pragma GCC unroll 16
        for (size_t r = 0; r < lanes; r++)
            rows[r] = fold_short_row(type, combine,
                                     (const char *)args.operand + (g + r) * row_bytes, args.length);
#pragma GCC unroll 4
        for (size_t half = lanes / 2; half; half /= 2)
#pragma GCC unroll 8
            for (size_t r = 0; r < half; r++)
                rows[r] = merge_pairs(type, combine, rows[2 * r], rows[2 * r + 1]);
        char *totals = (char *)args.totals + g * type.total_bytes;
        v_store_u8(totals,
                   canonical(type, args.is_fresh ? rows[0] : combine(v_load_u8(totals), rows[0])));
    }
    return g;
}

V_INLINE vu8 fold_row(fold_type type, combine_fn *combine, const char *row, size_t length)
{
    const size_t lanes = V_BYTES / type.total_bytes;
    vu8 stripes[STRIPE_VECTORS];
#pragma GCC unroll 8
    for (size_t v = 0; v < STRIPE_VECTORS; v++)
        stripes[v] = type.identity;
    size_t i = 0;
    for (; i + STRIPE_VECTORS * lanes <= length; i += STRIPE_VECTORS * lanes) {
#pragma GCC unroll 8
        for (size_t v = 0; v < STRIPE_VECTORS; v++)
            stripes[v] = combine(stripes[v], load_operand(type, row, i + v * lanes));
    }
#pragma GCC unroll 8
    for (size_t v = 0; v < STRIPE_VECTORS; v++, i += lanes)
        if (i < length)
            stripes[v] = combine(stripes[v], splice((length - i) * type.total_bytes,
                                                    load_operand(type, row, i), type.identity));
    return merge_stripes(type, combine, stripes);
}

V_INLINE void fold_rows(fold_type type, combine_fn *combine, hlo_fold_args args)
{
    const bool is_short = args.length * type.total_bytes <= 2 * (size_t)STRIPE_BYTES;
    size_t g = is_short && type.total_bytes >= 4 ? fold_short_rows(type, combine, args) : 0;
    for (; g < args.groups; g++) {
        const char *row = (const char *)args.operand + g * args.length * type.operand_bytes;
        char *total = (char *)args.totals + g * type.total_bytes;
        vu8 x = is_short
                    ? merge_lanes(type, combine, fold_short_row(type, combine, row, args.length))
                    : fold_row(type, combine, row, args.length);
        uint64_t bits = 0;
        if (!args.is_fresh) {
            memcpy(&bits, total, type.total_bytes);
            x = combine((vu8)(vu64){bits}, x);
        }
        bits = ((vu64)canonical(type, x))[0];
        memcpy(total, &bits, type.total_bytes);
    }
}

V_INLINE void multiply_rows(fold_type type, hlo_fold_args args)
{
    double *totals = args.totals;
    for (size_t g = 0, i = 0; g < args.groups; g++) {
        double total = args.is_fresh ? ((vf64)type.identity)[0] : totals[g];
        for (size_t end = i + args.length; i < end; i++) {
            const double x = type.operand_bytes == 4 ? ((const float *)args.operand)[i]
                                                     : ((const double *)args.operand)[i];
            total *= x;
        }
        totals[g] = isnan(total) ? NAN : total;
    }
}

/* The last vector of a row goes first, because its trail spills into the start of the next row. */
V_INLINE void fold_with_trail(fold_type type, combine_fn *combine, hlo_fold_args args)
{
    const size_t lanes = V_BYTES / type.total_bytes;
    for (size_t g = 0; g < args.groups; g++) {
        for (size_t v = (args.width + lanes - 1) / lanes; v--;) {
            const size_t column = v * lanes, first = g * args.length * args.width + column;
            char *totals = (char *)args.totals + (g * args.width + column) * type.total_bytes;
            const vu8 before = v_load_u8(totals);
            vu8 x = args.is_fresh ? type.identity : before;
            for (size_t row = 0, i = first; row < args.length; row++, i += args.width) {
                x = combine(x, load_operand(type, args.operand, i));
                v_store_u8((char *)args.trail + i * type.total_bytes, canonical(type, x));
            }
            v_store_u8(totals, splice((args.width - column) * type.total_bytes, canonical(type, x),
                                      before));
        }
    }
}

/* Several vectors of columns side by side hide the latency of the op. */
V_INLINE void fold_band(fold_type type, combine_fn *combine, hlo_fold_args args, const char *first,
                        char *totals)
{
    vu8 x[BAND_VECTORS];
#pragma GCC unroll 4
    for (size_t v = 0; v < BAND_VECTORS; v++)
        x[v] = args.is_fresh ? type.identity : v_load_u8(totals + v * V_BYTES);
    for (size_t row = 0; row < args.length; row++) {
        const char *from = row_of(&args, type.operand_bytes, first, row);
#pragma GCC unroll 4
        for (size_t v = 0; v < BAND_VECTORS; v++)
            x[v] = combine(x[v], load_operand(type, from, v * V_BYTES / type.total_bytes));
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < BAND_VECTORS; v++)
        v_store_u8(totals + v * V_BYTES, canonical(type, x[v]));
}

/* At most one vector of the `width` columns that are left. */
V_INLINE void fold_strip(fold_type type, combine_fn *combine, hlo_fold_args args, const char *first,
                         char *totals, size_t width)
{
    const vu8 before = v_load_u8(totals);
    vu8 x = args.is_fresh ? type.identity : before;
    for (size_t row = 0; row < args.length; row++) {
        const char *from = row_of(&args, type.operand_bytes, first, row);
        vu8 copy;
        x = combine(x, load_operand(type, whole_vector(&args, from, &copy), 0));
    }
    v_store_u8(totals, splice(width * type.total_bytes, canonical(type, x), before));
}

V_INLINE void fold_columns(fold_type type, combine_fn *combine, hlo_fold_args args)
{
    const size_t lanes = V_BYTES / type.total_bytes;
    for (size_t g = 0; g < args.groups; g++) {
        const char *first = group_of(&args, type.operand_bytes, g);
        char *totals = (char *)args.totals + g * args.width * type.total_bytes;
        size_t column = 0;
        for (; column + BAND_VECTORS * lanes <= args.width; column += BAND_VECTORS * lanes)
            fold_band(type, combine, args, first + column * type.operand_bytes,
                      totals + column * type.total_bytes);
        for (; column < args.width; column += lanes)
            fold_strip(type, combine, args, first + column * type.operand_bytes,
                       totals + column * type.total_bytes, args.width - column);
    }
}

V_INLINE void fold(fold_type type, combine_fn *combine, hlo_fold_args args)
{
    if (args.trail)
        fold_with_trail(type, combine, args);
    else if (args.width > 1 || args.layout)
        fold_columns(type, combine, args);
    else if (type.kind == FLOAT_PRODUCT)
        multiply_rows(type, args);
    else
        fold_rows(type, combine, args);
}

/* The expression sees two vectors of totals, `x` and `y`. */
#define FOLD(name, kind, operand_bytes, totals, identity, expression)                   \
    V_INLINE vu8 PASTE(name, _step)(vu8 x_bytes, vu8 y_bytes)                           \
    {                                                                                   \
        const totals x = (totals)x_bytes, y = (totals)y_bytes;                          \
        return (vu8)(expression);                                                       \
    }                                                                                   \
    static void name(const hlo_fold_args *args)                                         \
    {                                                                                   \
        fold((fold_type){kind, operand_bytes, sizeof((totals){0}[0]), (vu8)(identity)}, \
             PASTE(name, _step), *args);                                                \
    }

#define BITS 8
#define ADD_FOLDS add_folds_8
#include "kernels/reduce/integer_folds.h"
#define BITS 16
#define ADD_FOLDS add_folds_16
#include "kernels/reduce/integer_folds.h" // NOLINT(readability-duplicate-include)
#define BITS 32
#define ADD_FOLDS add_folds_32
#include "kernels/reduce/integer_folds.h" // NOLINT(readability-duplicate-include)
#define BITS 64
#define ADD_FOLDS add_folds_64
#include "kernels/reduce/integer_folds.h" // NOLINT(readability-duplicate-include)

/* The OR of the operands that are not greater keeps a NaN a NaN, and prefers -0 to +0. x86's
 * minimum gives its second operand at a tie or a NaN. The maximum is the same with the signs
 * turned. */
V_INLINE vf32 least_f32(vf32 x, vf32 y)
{
#if defined(HLO_AVX512)
    return (vf32)((vi32)_mm512_min_ps(y, x) | (vi32)_mm512_min_ps(x, y));
#elif defined(HLO_AVX2)
    return (vf32)((vi32)_mm256_min_ps(y, x) | (vi32)_mm256_min_ps(x, y));
#else
    return (vf32)(((vi32)x & ~(x > y)) | ((vi32)y & ~(y > x)));
#endif
}

V_INLINE vf64 least_f64(vf64 x, vf64 y)
{
#if defined(HLO_AVX512)
    return (vf64)((vi64)_mm512_min_pd(y, x) | (vi64)_mm512_min_pd(x, y));
#elif defined(HLO_AVX2)
    return (vf64)((vi64)_mm256_min_pd(y, x) | (vi64)_mm256_min_pd(x, y));
#else
    return (vf64)(((vi64)x & ~(x > y)) | ((vi64)y & ~(y > x)));
#endif
}

FOLD(multiply_f32, FLOAT_PRODUCT, 4, vf64, v_splat_f64(1), (x * y))
FOLD(minimum_f32, FLOAT_EXTREMES, 4, vf32, v_splat_f32(INFINITY), least_f32(x, y))
FOLD(maximum_f32, FLOAT_EXTREMES, 4, vf32, v_splat_f32(-INFINITY), -least_f32(-x, -y))
FOLD(multiply_f64, FLOAT_PRODUCT, 8, vf64, v_splat_f64(1), (x * y))
FOLD(minimum_f64, FLOAT_EXTREMES, 8, vf64, v_splat_f64(INFINITY), least_f64(x, y))
FOLD(maximum_f64, FLOAT_EXTREMES, 8, vf64, v_splat_f64(-INFINITY), -least_f64(-x, -y))

void HLO_ISA_NAME(hlo_add_fold_kernels)(hlo_kernels *kernels)
{
    add_folds_8(kernels, HLO_COMPUTE_I8, true);
    add_folds_16(kernels, HLO_COMPUTE_I16, true);
    add_folds_32(kernels, HLO_COMPUTE_I32, true);
    add_folds_64(kernels, HLO_COMPUTE_I64, true);
    add_folds_8(kernels, HLO_COMPUTE_U8, false);
    add_folds_16(kernels, HLO_COMPUTE_U16, false);
    add_folds_32(kernels, HLO_COMPUTE_U32, false);
    add_folds_64(kernels, HLO_COMPUTE_U64, false);
    kernels->fold[HLO_K_MULTIPLY][HLO_COMPUTE_F32] = multiply_f32;
    kernels->fold[HLO_K_MINIMUM][HLO_COMPUTE_F32] = minimum_f32;
    kernels->fold[HLO_K_MAXIMUM][HLO_COMPUTE_F32] = maximum_f32;
    kernels->fold[HLO_K_MULTIPLY][HLO_COMPUTE_F64] = multiply_f64;
    kernels->fold[HLO_K_MINIMUM][HLO_COMPUTE_F64] = minimum_f64;
    kernels->fold[HLO_K_MAXIMUM][HLO_COMPUTE_F64] = maximum_f64;
}
