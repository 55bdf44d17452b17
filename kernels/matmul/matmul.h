/* The kernels of matrix products, one set per instruction set.
 *
 * A line is a row of the left matrix or a column of the right one. Both matrices are packed alike,
 * into strips of one line per vector lane. Element k of line i is source[lines[i] + depth[k]],
 * which describes a transposed, broadcast or windowed tensor without a copy. */
#ifndef HLO_KERNELS_MATMUL_H
#define HLO_KERNELS_MATMUL_H

#include "kernels/kernels.h"

enum {
    HLO_TILE_STRIPS = 3,   /* of columns, whose sums `multiply` keeps in registers */
    HLO_PANEL_DEPTH = 128, /* at most */
    HLO_STREAMED_ROWS = 4, /* at most */
    HLO_MOST_LANES = 16,
    HLO_MOST_WIDE_LANES = 8,
};

typedef enum {
    HLO_MATMUL_WIDE,  /* f32 operands, f64 sums in any order */
    HLO_MATMUL_SHORT, /* for bf16 results, by short_sums.h; it has no lanes where it does not pay */
    HLO_MATMUL_SPLIT, /* f64 operands and correctly rounded results, by split_sums.h */
    HLO_MATMUL_F32,   /* these two round each product, and add from left to right */
    HLO_MATMUL_F64,
    HLO_MATMUL_FUSED_F32, /* the bits of these two depend on the instruction set */
    HLO_MATMUL_FUSED_F64,
    HLO_MATMUL_U32,
    HLO_MATMUL_U64,
    HLO_MATMUL_KIND_COUNT
} hlo_matmul_kind;

/* How an operand lies in memory. Only the kinds that take f32, in any order, read the others. */
typedef enum { HLO_STORED_PLAIN, HLO_STORED_BF16, HLO_STORED_F16, HLO_STORAGE_COUNT } hlo_storage;

/* For those kinds. */
static inline int hlo_storage_bytes(hlo_storage storage)
{
    return storage == HLO_STORED_PLAIN ? 4 : 2;
}

/* In elements. Those of lines repeat the last one up to the end of its strip. */
typedef struct {
    const int64_t *items;
    int count;
} hlo_offsets;

/* Runs of memory, each `bytes` long. They need not be valid. */
typedef struct {
    uintptr_t base;
    hlo_offsets starts;
    int element_bytes, bytes;
} hlo_runs;

/* Packed lines. Steps count elements; `multiply` needs a depth step of one vector. */
typedef struct {
    void *data;
    int line_count, depth;
    int strip_step, depth_step;
    double *squares; /* `pack` adds each line's, if the sums need rounding. May be NULL. */
    hlo_runs ahead;  /* of columns: what `multiply` fetches meanwhile, for the next panel */
} hlo_panel;

/* Sums in row-major order, whose rows are padded to whole strips and their count likewise. */
typedef struct {
    void *data;
    int row_step;
} hlo_sums;

/* The result of row i and column j belongs at data[rows[i] + columns[j]]. */
typedef struct {
    void *data;
    hlo_offsets rows, columns;
} hlo_target;

/* What rounding needs to know about each line: a bound on its 2-norm, and its grain, a power of two
 * that divides all its elements. A grain of 0 is unknown. A line that is split has the norm of its
 * rests instead. */
typedef struct {
    double *norms, *grains, *rests;
} hlo_line_facts;

typedef struct {
    hlo_line_facts rows, columns;
    double error_ratio; /* bounds a sum's error, relative to the sum of its terms' magnitudes */
    /* Leaves the true rounding to a later conversion to a type of at most 11 bits: gives an f32
     * that converts as the sum does, as one that is rounded to odd would. Split sums give an f64
     * that is rounded to odd. */
    bool to_odd;
} hlo_rounding;

typedef struct {
    int lanes;
    int sum_bytes;
    void (*pack[HLO_STORAGE_COUNT])(const hlo_panel *panel, const void *source,
                                    const int64_t *lines, const int64_t *depth);
    /* Sets the sums to the panels' product, or adds it to them. */
    void (*multiply)(hlo_sums sums, const hlo_panel *rows, const hlo_panel *columns, bool adds);
    /* Makes each NaN the positive quiet one. NULL for the kinds that round correctly. */
    void (*store)(const hlo_target *target, hlo_sums sums);
    /* Stores the f32 results that the error bound proves, and HLO_IN_DOUBT for the others, which it
     * counts. Bit i of out_doubts[j] says that row strip i of column strip j has one,
     * where a strip has the lanes of f64. */
    int (*round)(const hlo_target *target, hlo_sums sums, const hlo_rounding *rounding,
                 uint64_t *out_doubts);
} hlo_matmul_routines;

/* A NaN that no product gives. It stands in for a result that is still in doubt. In f64, both
 * halves have these bits. */
#define HLO_IN_DOUBT UINT32_MAX

/* What a second pass has found out, in the order in which they are tried. */
typedef enum {
    HLO_BY_MAGNITUDES, /* the extra sums are those of the terms' magnitudes */
    HLO_BY_GRAINS,
    HLO_BY_LONG_SUMS, /* the sums and the extra sums are those of `multiply_long` */
} hlo_evidence;

/* The products of a few rows with columns that are not packed. */
typedef struct {
    const double *rows; /* from `widen`. Three rows need a fourth, whose sums mean nothing. */
    int row_count, row_step, depth;
    const char *source;
    hlo_storage storage;
    hlo_offsets columns;
    /* NULL if each column is contiguous. Otherwise each strip of columns must be, and `group`
     * terms at a time are summed apart. */
    const int64_t *depth_offsets;
    int group;
    int64_t ahead_bytes; /* from what is read to what is fetched for later */
    hlo_sums sums;       /* it adds to these, and to the columns' squares */
    double *squares;
} hlo_stream;

/* One sum in three parts. Terms are added to the first origin, the errors of that to the second,
 * and the errors of that to `low`. Each origin is a power of two, and at least four times the sum
 * of the magnitudes that it takes, so `high` and `middle` are exact. */
typedef struct {
    double origins[2];
    double high, middle, low;
    double spread; /* the magnitudes that went into low */
} hlo_long_inner;

/* c -= a b on unpacked f64 or complex<f64> matrices, one rounded product after another. Steps count
 * doubles, and may be negative. The rows of b and c are contiguous. */
typedef struct {
    double *c;
    const double *a, *b;
    int64_t c_step, b_step, a_row_step, a_depth_step;
    int64_t rows, columns, depth;
    bool is_complex, conjugates; /* a */
} hlo_elimination;

typedef struct {
    hlo_matmul_routines of[HLO_MATMUL_KIND_COUNT];
    bool outruns_blas;

    /* The rest serve HLO_MATMUL_WIDE. The first gives at least the root, and at most 1.07 times it.
     */
    void (*take_roots)(double *squares, int count);
    void (*stream)(const hlo_stream *job);

    /* Second passes. The first updates one value per line with a panel. */
    void (*lower_grains)(double *grains, const hlo_panel *panel);
    void (*drop_signs)(const hlo_panel *panel);
    /* Sums the strips in doubt to about twice the precision. `lows` is laid out as the sums are. */
    void (*multiply_long)(hlo_sums highs, double *lows, const hlo_panel *rows,
                          const hlo_panel *columns, const hlo_rounding *rounding,
                          const uint64_t *doubts, bool adds);
    /* Replaces the results in doubt that it can prove, and returns how many are left. */
    int (*round_again)(const hlo_target *target, hlo_sums sums, const double *extra,
                       const hlo_rounding *rounding, hlo_evidence evidence, int64_t depth,
                       uint64_t *doubts);

    /* Single contiguous lines. The first pads to whole vectors with zeros, as the others need of
     * `a`, and adds to the sum of squares if there is one. */
    void (*widen)(double *to, const void *from, hlo_storage storage, int count, double *squares);
    /* In these two no term meets more than count / 4 + 10 additions. The second adds the products
     * to sums[0], and their magnitudes to sums[1]. */
    double (*inner)(const double *a, const void *b, hlo_storage storage, int count);
    void (*add_inner)(double sums[2], const double *a, const void *b, hlo_storage storage,
                      int count);
    /* As add_inner, for two lines of f32 as they lie. The limit is count / 4 + 10 from 64 terms on.
     */
    void (*add_plain_inner)(double sums[2], const float *a, const float *b, int count);
    void (*add_inner_long)(hlo_long_inner *sum, const double *a, const void *b, hlo_storage storage,
                           int count);

    /* For HLO_MATMUL_SPLIT. The first lays out the parts as the panel is, whose place the leads may
     * take, and adds to the sums of their squares. Element k has the weight least_weight + depth -
     * k. The second adds exact sums to the high parts and its errors to the low ones, which are all
     * laid out alike. The third is as `round`. */
    void (*split)(const hlo_panel *panel, double *leads, double *rests, double least_weight,
                  hlo_line_facts squares);
    void (*add_leads)(hlo_sums highs, double *lows, const double *leads, int rows, int columns);
    int (*round_split)(const hlo_target *target, hlo_sums highs, const double *lows,
                       const hlo_rounding *rounding, int64_t depth, uint64_t *out_doubts);
    /* Single contiguous lines of f64, summed in four parts that start at 0. The first part is their
     * plain sum. The second kernel returns whether the result is proven. */
    void (*add_inner_f64)(double sum[4], const double *a, const double *b, int count);
    bool (*round_inner_f64)(const double sum[4], bool to_odd, double *out_result);

    void (*eliminate)(const hlo_elimination *update);
} hlo_matmul_kernels;

const hlo_matmul_kernels *hlo_matmul_kernels_for(hlo_isa isa);

#endif
