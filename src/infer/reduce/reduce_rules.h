/* The rules of ops that apply a region to the elements of tensors. */
#ifndef HLO_INFER_REDUCE_REDUCE_RULES_H
#define HLO_INFER_REDUCE_REDUCE_RULES_H

#include "infer/infer.h"

hloref_error *hlo_infer_reduce(hlo_inference *in);
hloref_error *hlo_infer_map(hlo_inference *in);
hloref_error *hlo_infer_sort(hlo_inference *in);
/* Also of the custom calls, which have k as their second operand or only in their types. */
hloref_error *hlo_infer_top_k(hlo_inference *in);
hloref_error *hlo_infer_approx_top_k(hlo_inference *in);

/* Of dimensions that have passed. */
static inline uint32_t hlo_dimension_bits(hlo_integers dimensions)
{
    uint32_t bits = 0;
    for (int i = 0; i < dimensions.count; i++)
        bits |= 1U << dimensions.items[i];
    return bits;
}

/* For other rules */

/* A custom call may have operands and results of any type, so its target has to check them. */
hloref_error *hlo_require_tensors(const hlo_op *op);

/* Gives what is known of the one shape that the first `count` operands must have. */
hloref_error *hlo_infer_common_shape(const char *constraint, const hlo_inference *in, int count,
                                     hlo_type *out_shape);

/* The numbers that an op's specification gives to the constraints that reductions share. */
typedef struct {
    const char *counts, *shapes, *inits, *body;
} hlo_reduction_constraints;

/* Checks that the first `operand_count` operands are inputs and their initial values, and fit the
 * body. Gives the results their element types, and the inputs' shape. */
hloref_error *hlo_infer_reduction(hlo_inference *in, int operand_count, const hlo_region *body,
                                  hlo_reduction_constraints names, hlo_type *out_shape);
/* Then gives all the results this shape. */
hloref_error *hlo_shape_reduction(hlo_inference *in, const hlo_type *shape);

#endif
