/* The commutative ops with which reductions, scatters and collectives fold their elements. */
#ifndef HLO_JUDGE_GENERATE_COMBINERS_H
#define HLO_JUDGE_GENERATE_COMBINERS_H

#include "judge/generate/sketch.h"

typedef struct {
    const char *name;
    unsigned classes;
    int weight;
    double identity; /* an infinity stands for that end of the type */
} hlo_combining_op;

const hlo_combining_op *hlo_some_combiner(hlo_dice *dice, hlo_element element);
/* Enters a region that takes a scalar of each of these types. */
hlo_ssa **hlo_enter_scalar_region(hlo_sketch *sketch, hlo_op *op, const hlo_element elements[],
                                  int count);
hlo_ssa *hlo_combine(hlo_sketch *sketch, const hlo_combining_op *by, hlo_ssa *a, hlo_ssa *b);

/* Gives the op a region that is one such op, and returns its identity. */
double hlo_add_combiner(hlo_sketch *sketch, hlo_op *op, hlo_element element);
hlo_ssa *hlo_add_reduce(hlo_sketch *sketch, hlo_ssa *value, int64_t dimension);

#endif
