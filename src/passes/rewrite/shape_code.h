/* Shapes as code: the values, in a function that is being built, that will hold their sizes.
 *
 * NULL stands for what cannot be computed from the arguments' shapes. Every function here accepts
 * it, and passes it on. They emit freely, and leave it to hlo_tidy to remove what is not used. */
#ifndef HLO_PASSES_REWRITE_SHAPE_CODE_H
#define HLO_PASSES_REWRITE_SHAPE_CODE_H

#include "infer/size_formula.h"
#include "passes/facts.h"

typedef struct {
    hlo_op *exit; /* code goes before it */
    hlo_names constants;
} hlo_shape_coder;

typedef struct hlo_coded hlo_coded;

/* What is known about one value of the original function. */
struct hlo_coded {
    const hlo_type *type;   /* as inferred; NULL if the value is not yet defined */
    hlo_ssa **sizes;        /* of the dynamic dimensions, if the type is ranked */
    hlo_ssa *extents;       /* if it is not */
    hlo_coded *members;     /* of a tuple */
    hlo_ssa *value;         /* itself, if that follows from shapes too */
    const hlo_op *obstacle; /* the first op that left the shape unknown */
};

/* Nothing is known beyond the type. */
hlo_coded hlo_coded_create(hlo_shape_coder *coder, const hlo_type *type);
/* The same shape under another type, where it is compatible. */
hlo_coded hlo_coded_retype(hlo_shape_coder *coder, const hlo_coded *from, const hlo_type *type);
/* `extents` is a vector of integers. */
hlo_coded hlo_coded_of_extents(hlo_shape_coder *coder, hlo_ssa *extents, const hlo_type *type);
bool hlo_coded_is_complete(const hlo_coded *coded);

/* Each gives an index. */
hlo_ssa *hlo_code_constant(hlo_shape_coder *coder, int64_t value);
hlo_ssa *hlo_code_size(hlo_shape_coder *coder, const hlo_coded *coded, int64_t d);
hlo_ssa *hlo_code_element(hlo_shape_coder *coder, hlo_ssa *tensor, hlo_integers position);
hlo_ssa *hlo_code_arithmetic(hlo_shape_coder *coder, hlo_size_kind kind, hlo_ssa *a, hlo_ssa *b);

/* Each gives a tensor of indices. */
hlo_ssa *hlo_code_extents(hlo_shape_coder *coder, const hlo_coded *coded);
hlo_ssa *hlo_code_list(hlo_shape_coder *coder, hlo_ssas sizes);

/* Any op with one result. */
hlo_ssa *hlo_code_op(hlo_shape_coder *coder, const char *name, hlo_ssas operands,
                     const hlo_type *type);

#endif
