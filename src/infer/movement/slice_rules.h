/* The rules of ops that read or replace a box of a tensor. */
#ifndef HLO_INFER_MOVEMENT_SLICE_RULES_H
#define HLO_INFER_MOVEMENT_SLICE_RULES_H

#include "infer/infer.h"

hloref_error *hlo_infer_slice(hlo_inference *in);
hloref_error *hlo_infer_real_dynamic_slice(hlo_inference *in);
hloref_error *hlo_infer_dynamic_slice(hlo_inference *in);
hloref_error *hlo_infer_dynamic_update_slice(hlo_inference *in);

hlo_size *hlo_real_dynamic_slice_size(const hlo_sizing *in, int d);

#endif
