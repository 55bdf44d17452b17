/* The rules of the tensor dialect's slices, padding and reshapes. */
#ifndef HLO_INFER_DIALECTS_SUBTENSOR_RULES_H
#define HLO_INFER_DIALECTS_SUBTENSOR_RULES_H

#include "infer/infer.h"

/* The lists of a slice, and those of a pad. */
enum { HLO_OFFSETS, HLO_SIZES, HLO_STRIDES };
enum { HLO_LOW_PADDING, HLO_HIGH_PADDING };

typedef struct {
    int64_t items[3][HLO_MAX_RANK];
} hlo_mixed_lists;

/* Reads the lists that the op's schema starts with, and fills in the operands whose values are
 * known. Their operands follow those that the op must have. */
hloref_error *hlo_read_mixed_lists(const hlo_op *op, hlo_value *const values[], int rank,
                                   hlo_mixed_lists *out_lists);

hloref_error *hlo_infer_extract_slice(hlo_inference *in);
hloref_error *hlo_infer_insert_slice(hlo_inference *in);
hloref_error *hlo_infer_tensor_pad(hlo_inference *in);
hloref_error *hlo_infer_collapse_shape(hlo_inference *in);
hloref_error *hlo_infer_expand_shape(hlo_inference *in);

hlo_size *hlo_collapsed_size(const hlo_sizing *in, int d);
hlo_size *hlo_expanded_size(const hlo_sizing *in, int d);
hlo_size *hlo_subtensor_size(const hlo_sizing *in, int d);
hlo_size *hlo_tensor_pad_size(const hlo_sizing *in, int d);

#endif
