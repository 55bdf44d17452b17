/* What is worth testing about each element-wise function: where it is usually evaluated, its poles,
 * roots and thresholds, and the inputs of data/hard. */
#ifndef HLO_JUDGE_INPUTS_LANDMARKS_H
#define HLO_JUDGE_INPUTS_LANDMARKS_H

#include "ir/module.h"
#include "kernels/kernels.h"

/* Empty, as when it is all zeros, means none. */
typedef struct {
    double low, high;
} hlo_interval;

typedef struct {
    hlo_interval domains[2]; /* of each real operand */
    const double *points;    /* each with both signs; ends with 0 */
    const char *hard;        /* the name of its file in data/hard */
    bool is_binary;
    bool has_order;      /* its first operand is a whole number */
    bool is_exponential; /* it overflows, underflows or saturates at logarithms of powers of two */
    bool is_rounding;    /* it rounds to other types */
} hlo_landmarks;

extern const hlo_landmarks hlo_kernel_landmarks[HLO_KERNEL_COUNT];

/* The op's row in that table. Conversions share HLO_K_NARROW. */
hlo_kernel hlo_landmark_kernel(const hlo_op_def *def);

/* The numbers of one data file, row after row. The build makes the list, which ends with NULL. */
typedef struct {
    const char *name;
    const double *values;
    int count;
} hlo_hard_inputs;

extern const hlo_hard_inputs hlo_hard_input_files[];

/* Has no values if `name` is NULL. */
hlo_hard_inputs hlo_hard_inputs_named(const char *name);

#endif
