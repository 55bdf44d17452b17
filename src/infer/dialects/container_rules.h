/* The rules of ops that make tensors and memrefs, or reach their elements one by one. */
#ifndef HLO_INFER_DIALECTS_CONTAINER_RULES_H
#define HLO_INFER_DIALECTS_CONTAINER_RULES_H

#include "infer/infer.h"

/* The op's region must give one element of the result from its indices. */
hloref_error *hlo_require_element_body(const hlo_inference *in);

/* The memref.global that a get_global names, or NULL. */
const hlo_op *hlo_find_global(const hlo_op *user);

hloref_error *hlo_infer_container_cast(hlo_inference *in);
hloref_error *hlo_infer_container_measure(hlo_inference *in);
hloref_error *hlo_infer_load(hlo_inference *in);
hloref_error *hlo_infer_store(hlo_inference *in);
hloref_error *hlo_infer_from_elements(hlo_inference *in);
hloref_error *hlo_infer_allocation(hlo_inference *in);
hloref_error *hlo_infer_splat(hlo_inference *in);
hloref_error *hlo_infer_generate(hlo_inference *in);
hloref_error *hlo_infer_dealloc(hlo_inference *in);
hloref_error *hlo_infer_memref_copy(hlo_inference *in);
hloref_error *hlo_infer_to_tensor(hlo_inference *in);
hloref_error *hlo_infer_to_buffer(hlo_inference *in);
hloref_error *hlo_infer_global(hlo_inference *in);
hloref_error *hlo_infer_get_global(hlo_inference *in);

hlo_size *hlo_given_size(const hlo_sizing *in, int d);

#endif
