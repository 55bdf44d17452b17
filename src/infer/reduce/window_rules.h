/* The rules of ops that slide a window over a tensor. */
#ifndef HLO_INFER_REDUCE_WINDOW_RULES_H
#define HLO_INFER_REDUCE_WINDOW_RULES_H

#include "infer/infer.h"
#include "ir/custom_call.h"

/* The window along one dimension. Any sum of two or three of these fits, and so does the span. */
typedef struct {
    int64_t size, stride, base_dilation, dilation, low, high;
} hlo_window;

static inline int64_t hlo_window_span(hlo_window window)
{
    return (window.size - 1) * window.dilation + 1;
}

/* Reads the windows of an op that has passed inference, from its attributes or its operands. */
void hlo_read_windows(const hlo_op *op, hlo_value *const operands[], int rank,
                      hlo_window out_windows[]);

/* Also of the custom call whose last five operands give the windows. */
hloref_error *hlo_infer_reduce_window(hlo_inference *in);
hloref_error *hlo_infer_select_and_scatter(hlo_inference *in);

hlo_size *hlo_reduce_window_size(const hlo_sizing *in, int d);

#endif
