/* Chooses how far a right backend may be from the golden values. */
#ifndef HLO_JUDGE_BOUNDS_TOLERANCE_H
#define HLO_JUDGE_BOUNDS_TOLERANCE_H

#include "ir/module.h"
#include "judge/case/case.h"

/* The ops of a program that round floats. */
typedef struct {
    int64_t count;
    const hlo_op *sole;             /* if there is just one, which is element-wise and runs once */
    int fewest_digits, most_digits; /* of the mantissas that they round to */
    bool accumulates, accumulates_narrow;
} hlo_roundings;

hlo_roundings hlo_find_roundings(const hlo_function *function);

/* For one element-wise op, whose inputs carry no error. */
hlo_tolerance hlo_op_tolerance(const hlo_op *op);

/* Gathers how far other ways to compute a program's results are from its golden values. */
typedef struct {
    hlo_roundings roundings;
    double scale; /* the size of a typical element */
    double error; /* the largest, as a share of scale + |golden| */
    int64_t unstable;
} hlo_error_estimate;

/* All tensors here are in row-major order. Each of `marks` may be NULL. */
hlo_error_estimate hlo_estimate_start(const hlo_roundings *roundings, hlo_value *const golden[],
                                      int count);
void hlo_estimate_add(hlo_error_estimate *estimate, hlo_value *const golden[],
                      hlo_value *const other[], hlo_value *const marks[], int count);
hlo_tolerance hlo_estimate_tolerance(const hlo_error_estimate *estimate);

#endif
