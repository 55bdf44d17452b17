/* The rules of ops that rearrange, join and pad tensors. */
#ifndef HLO_INFER_MOVEMENT_MOVEMENT_RULES_H
#define HLO_INFER_MOVEMENT_MOVEMENT_RULES_H

#include "infer/infer.h"

hloref_error *hlo_infer_transpose(hlo_inference *in);
hloref_error *hlo_infer_reverse(hlo_inference *in);
hloref_error *hlo_infer_concatenate(hlo_inference *in);
hloref_error *hlo_infer_pad(hlo_inference *in);
hloref_error *hlo_infer_dynamic_pad(hlo_inference *in);
hloref_error *hlo_infer_set_dimension_size(hlo_inference *in);

hlo_size *hlo_concatenate_size(const hlo_sizing *in, int d);
hlo_size *hlo_pad_size(const hlo_sizing *in, int d);
hlo_size *hlo_dynamic_pad_size(const hlo_sizing *in, int d);
hlo_size *hlo_resized_size(const hlo_sizing *in, int d);

#endif
