/* The rule of convolution and dynamic_conv. */
#ifndef HLO_INFER_LINEAR_CONVOLUTION_RULES_H
#define HLO_INFER_LINEAR_CONVOLUTION_RULES_H

#include "infer/infer.h"

/* One tensor's dimension numbers. A kernel's `batch` is its output feature dimension. */
typedef struct {
    int64_t batch, feature;
    hlo_integers spatial;
} hlo_convolution_layout;

/* The window along one spatial dimension. */
typedef struct {
    int64_t stride, low, high, lhs_dilation, rhs_dilation;
    bool is_reversed;
} hlo_convolution_window;

typedef struct {
    hlo_convolution_layout input, kernel, output;
    int64_t feature_groups, batch_groups;
    hlo_convolution_window windows[HLO_MAX_RANK];
} hlo_convolution;

/* Of an op that the rule has passed. `padding` is dynamic_conv's operand, or else NULL. */
void hlo_read_convolution(const hlo_op *op, const hlo_value *padding, hlo_convolution *out);

hloref_error *hlo_infer_convolution(hlo_inference *in);

hlo_size *hlo_convolution_size(const hlo_sizing *in, int d);

#endif
