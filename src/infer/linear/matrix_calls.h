/* Custom calls that decompose each matrix of a batch. The spellings for the CPU, CUDA, ROCm and TPU
 * differ in which parts they take and give, and in the names of their options. A row's signature
 * lists both, and one rule serves them all. */
#ifndef HLO_INFER_LINEAR_MATRIX_CALLS_H
#define HLO_INFER_LINEAR_MATRIX_CALLS_H

#include "infer/infer.h"

/* An operand or a result, for one matrix of m rows and n columns. k is the lesser of the two. */
typedef enum {
    HLO_NO_PART,
    HLO_MATRIX,  /* m by n; as a result, what the routine leaves in its place */
    HLO_SCRATCH, /* the same, where that means nothing */
    HLO_INFO,    /* 0 unless the routine has failed */

    HLO_SCALES,       /* k, of the Householder reflectors below the diagonal */
    HLO_GIVEN_SCALES, /* up to k */
    HLO_INNER_SCALES, /* n - 1, of those below the subdiagonal */
    HLO_COLUMN_ORDER, /* n */
    HLO_TARGET,       /* a matrix that reflectors apply to */

    HLO_PIVOTS,       /* k */
    HLO_GIVEN_PIVOTS, /* up to m */
    HLO_ROW_ORDER,    /* m */

    HLO_REAL_VALUES, /* n eigenvalues, or their real parts, or a diagonal */
    HLO_IMAGINARY_VALUES,
    HLO_COMPLEX_VALUES,
    HLO_OFF_DIAGONAL, /* n - 1 */
    HLO_LEFT_VECTORS, /* complex */
    HLO_RIGHT_VECTORS,
    HLO_PACKED_LEFT_VECTORS, /* of a real matrix, with a conjugate pair in two real columns */
    HLO_PACKED_RIGHT_VECTORS,
    HLO_SCHUR_VECTORS,
    HLO_SORTED_COUNT,

    HLO_SINGULAR_VALUES,
    HLO_U,
    HLO_V,
    HLO_V_ADJOINT,

    HLO_LOWER_BAND, /* m, of which the first is unused */
    HLO_MAIN_BAND,
    HLO_UPPER_BAND, /* m, of which the last is unused */
    HLO_RIGHT_SIDES,

    HLO_PART_COUNT
} hlo_part;

typedef struct hlo_lapack_frame hlo_lapack_frame; /* ops/linear/lapack_routines.h */

enum { HLO_MOST_PARTS = 6 };

struct hlo_signature {
    hlo_part operands[HLO_MOST_PARTS + 1], results[HLO_MOST_PARTS + 1];
    const char *options[4]; /* that its backend_config must have */
    bool is_square, is_tall;
    bool iterates; /* so it gets only finite numbers, and gives NaNs if it fails */
    void (*routine)(hlo_lapack_frame *frame);
};

typedef struct {
    hlo_part results[HLO_MOST_PARTS + 1];
    bool is_lower, is_full;
    bool is_left, is_right, wants_vectors;
    bool transposes;   /* the reflectors that it applies */
    bool is_row_major; /* its matrices, for the library that it names */
    int64_t low, high; /* the rows to reduce, from 1 */

    int batch_rank;
    hlo_element element; /* of the matrices */
    hlo_type sizes;      /* which hlo_part_type reads */
} hlo_matrix_call;

/* `operands` may be NULL, to read the options alone. */
hloref_error *hlo_read_matrix_call(const hlo_op *op, const hlo_type *const operands[],
                                   hlo_matrix_call *out_call);
/* Without the dimensions of the batch. */
hlo_type hlo_part_type(const hlo_matrix_call *call, hlo_part part);
int hlo_part_rank(hlo_part part);
/* Whether a result may hold anything, in any shape, since the options do not ask for it. */
bool hlo_part_is_open(const hlo_matrix_call *call, hlo_part part);

hloref_error *hlo_infer_matrix_call(hlo_inference *in);
hlo_size *hlo_matrix_call_size(const hlo_sizing *in, int d);

#endif
