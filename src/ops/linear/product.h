/* What the dot and convolution ops share: the choice of arithmetic by element types and
 * --accumulate, and the conversions into and out of it. */
#ifndef HLO_OPS_LINEAR_PRODUCT_H
#define HLO_OPS_LINEAR_PRODUCT_H

#include "exec/execute.h"
#include "ops/linear/contraction.h"

typedef struct {
    const hloref_context *context;
    /* The operands and the result in their shapes, in the element type that the arithmetic
     * takes, or an operand in a narrower one that the kernels widen. The result is in row-major
     * order. An op may replace the lhs. */
    hlo_value *tensors[HLO_PARTY_COUNT];

    hlo_element element;         /* that the arithmetic takes */
    hlo_element rounded_element; /* that the sums are rounded to */
    hlo_matmul_kind kind;
    bool folds;
    void *rhs_triples; /* -im, re and im of each element of a complex rhs */
} hlo_product;

/* Gives every element of the result, by one or more calls of hlo_contract. */
typedef hloref_error *hlo_product_fn(const hlo_step *step, hlo_product *product);

/* Evaluates an op whose first operands multiply. With only one, the rhs is the scalar 1.
 * `contract` is not called for an empty result. */
hloref_error *hlo_eval_product(hlo_step *step, hlo_product_fn *contract);

/* Over the product's tensors, and without axes. */
void hlo_contraction_start(const hlo_product *product, hlo_contraction *out_contraction);
/* Leaves the contraction unfit for reuse. */
hloref_error *hlo_contract(const hlo_product *product, hlo_contraction *contraction);

/* Sets all of the result to zero. */
void hlo_product_clear(const hlo_product *product);

#endif
