/* Formulas for the sizes of an op's results, from which --reify-shapes makes code. Only an op that
 * does arithmetic on sizes, or reads them from an operand's elements, needs one. */
#ifndef HLO_INFER_SIZE_FORMULA_H
#define HLO_INFER_SIZE_FORMULA_H

#include "ir/module.h"

typedef enum {
    HLO_SIZE_CONSTANT,
    HLO_SIZE_DIMENSION, /* position[0] of an operand */
    HLO_SIZE_ELEMENT,   /* of an operand, whose rank says how much of `position` counts */

    /* Of lhs and rhs. */
    HLO_SIZE_SUM,
    HLO_SIZE_DIFFERENCE,
    HLO_SIZE_PRODUCT,
    HLO_SIZE_QUOTIENT,
    HLO_SIZE_CEILING_QUOTIENT,
    HLO_SIZE_GREATER,
    HLO_SIZE_LESSER,
} hlo_size_kind;

struct hlo_size {
    hlo_size_kind kind;
    int64_t constant;
    int operand;
    int64_t position[2];
    hlo_size *lhs, *rhs;
    hlo_ssa *code; /* once it is made, since a formula may use a node twice */
};

struct hlo_sizing {
    hlo_arena *arena;
    const hlo_op *op;
    const hlo_type *const *operands; /* all are ranked */
    const hlo_type *result;
    int index; /* of that result */
};

/* For a row's `size`. Each gives NULL for a size that it leaves to the op's rule. */
hlo_size *hlo_concatenate_size(const hlo_sizing *in, int d);
hlo_size *hlo_pad_size(const hlo_sizing *in, int d);
hlo_size *hlo_dynamic_pad_size(const hlo_sizing *in, int d);
hlo_size *hlo_real_dynamic_slice_size(const hlo_sizing *in, int d);
hlo_size *hlo_dynamic_gather_size(const hlo_sizing *in, int d);
hlo_size *hlo_reduce_window_size(const hlo_sizing *in, int d);
hlo_size *hlo_convolution_size(const hlo_sizing *in, int d);
hlo_size *hlo_resized_size(const hlo_sizing *in, int d);
hlo_size *hlo_open_reshape_size(const hlo_sizing *in, int d);
hlo_size *hlo_collapsed_size(const hlo_sizing *in, int d);
hlo_size *hlo_expanded_size(const hlo_sizing *in, int d);
hlo_size *hlo_subtensor_size(const hlo_sizing *in, int d);
hlo_size *hlo_tensor_pad_size(const hlo_sizing *in, int d);
hlo_size *hlo_all_to_all_size(const hlo_sizing *in, int d);
hlo_size *hlo_getrf_size(const hlo_sizing *in, int d);
hlo_size *hlo_given_size(const hlo_sizing *in, int d);

#endif
