/* Formulas for the sizes of an op's results, from which --reify-shapes makes code. Only an op that
 * does arithmetic on sizes, or reads them from an operand's elements, needs one. It stands beside
 * the op's rule, is asked only for sizes that the rule does not copy, and may give NULL. */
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

hlo_size *hlo_size_constant(const hlo_sizing *in, int64_t value);
hlo_size *hlo_size_apply(const hlo_sizing *in, hlo_size_kind kind, hlo_size *lhs, hlo_size *rhs);
hlo_size *hlo_operand_size(const hlo_sizing *in, int index, int64_t d);
hlo_size *hlo_operand_element(const hlo_sizing *in, int index, int64_t position);
/* Item `i` of a list, or `fallback` if there is none. */
hlo_size *hlo_attribute_item(const hlo_sizing *in, const char *name, int i, int64_t fallback);
/* The span of `size` elements that lie `step` apart. */
hlo_size *hlo_dilated_size(const hlo_sizing *in, hlo_size *size, hlo_size *step);
hlo_size *hlo_padded_size(const hlo_sizing *in, hlo_size *size, hlo_size *step, hlo_size *low,
                          hlo_size *high);
hlo_size *hlo_window_count(const hlo_sizing *in, hlo_size *padded, hlo_size *window,
                           hlo_size *stride);
/* One side of pair `i` of an operand, or of the attribute "padding" if `operand` is -1. */
hlo_size *hlo_padding_item(const hlo_sizing *in, int operand, int i, int side);

#endif
