/* Contractions: the one form that every dot and convolution takes on its way to the kernels.
 *
 *   result[batch, row, column] = the sum over depth of lhs[batch, row, depth] * rhs[batch, depth,
 * column]
 *
 * Each of the four indices runs over any number of axes, in row-major order. */
#ifndef HLO_OPS_LINEAR_CONTRACTION_H
#define HLO_OPS_LINEAR_CONTRACTION_H

#include "base/integers.h"
#include "exec/context.h"
#include "kernels/matmul/matmul.h"

/* One of the three tensors that take part. */
typedef enum { HLO_LHS, HLO_RHS, HLO_RESULT, HLO_PARTY_COUNT } hlo_party;

typedef struct {
    int64_t size;
    int64_t strides[HLO_PARTY_COUNT]; /* in elements */
} hlo_axis;

/* No more axes of size 2 or over have a count that fits. */
enum { HLO_MAX_AXES = 63 };

typedef struct {
    int rank;
    int64_t count; /* of indices; INT64_MAX if there are too many to count */
    hlo_axis items[HLO_MAX_AXES];
} hlo_axes;

typedef struct {
    hlo_pool *pool; /* for hlo_should_stop */
    const hlo_matmul_kernels *kernels;
    char *data[HLO_PARTY_COUNT];
    int bytes[HLO_PARTY_COUNT]; /* of an element, or of a part of a complex one */
    hlo_storage storage[2];
    struct hlo_forms *forms[2]; /* of each operand's data; NULL unless it stays */
    hlo_axes batch, depth;
    hlo_axes lines[2]; /* the rows, which are the lhs's, and the columns, which are the rhs's */
} hlo_contraction;

void hlo_axes_clear(hlo_axes *axes);
/* Adds an innermost axis. */
void hlo_axes_add(hlo_axes *axes, hlo_axis axis);
/* The offsets in one tensor of `count` indices, from `first` on. */
void hlo_axes_offsets(const hlo_axes *axes, hlo_party party, int64_t first, int count,
                      int64_t *out_offsets);
/* The same for lines, whose last offset is repeated up to the end of its strip. */
void hlo_strip_offsets(const hlo_axes *axes, hlo_party party, int64_t first, int count, int lanes,
                       int64_t *out_offsets);
int64_t hlo_axes_offset(const hlo_axes *axes, hlo_party party, int64_t index);

static inline char *hlo_batch_start(const hlo_contraction *contraction, hlo_party party,
                                    int64_t batch)
{
    return contraction->data[party] +
           hlo_axes_offset(&contraction->batch, party, batch) * contraction->bytes[party];
}

static inline int hlo_wide_lanes(const hlo_contraction *contraction)
{
    return contraction->kernels->of[HLO_MATMUL_WIDE].lanes;
}

/* A smaller one is likely to be in a cache. */
static inline bool hlo_is_large_operand(const hlo_contraction *contraction, hlo_party party)
{
    return (double)contraction->lines[party].count * (double)contraction->depth.count >= 0x1p16;
}

/* The number of multiplications. */
double hlo_contraction_work(const hlo_contraction *contraction);

/* Each of these runs a contraction in which no count is 0. */

/* Whether HLO_MATMUL_WIDE would read a large operand once, without packing it. */
bool hlo_streams_large_operand(const hlo_contraction *contraction);
/* On the matrix kernels. HLO_MATMUL_WIDE and HLO_MATMUL_SHORT give correctly rounded f32, and
 * HLO_MATMUL_SPLIT f64. `to_odd` is as in hlo_rounding. */
hloref_error *hlo_contract_in_blocks(const hloref_context *context,
                                     const hlo_contraction *contraction, hlo_matmul_kind kind,
                                     bool to_odd);
/* As HLO_MATMUL_WIDE and HLO_MATMUL_SPLIT do, if the lines are single. */
void hlo_contract_vectors(const hloref_context *context, const hlo_contraction *contraction,
                          bool to_odd);
/* From left to right with the element-wise multiply and add, on any element type. */
void hlo_contract_by_folding(const hloref_context *context, const hlo_contraction *contraction,
                             hlo_element element, bool flushes_denormals);
/* With sgemm or dgemm. Does nothing, and returns false, unless these are large plain matrices. */
bool hlo_contract_with_blas(const hloref_context *context, const hlo_contraction *contraction,
                            bool is_f64);

enum {
    /* In multiplications. Less work does not pay for a task, or for loading OpenBLAS. */
    HLO_LEAST_TASK_WORK = 1 << 17,
    HLO_LEAST_BLAS_WORK = 1 << 24,
};

#endif
