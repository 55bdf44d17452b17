/* What a reader of any format must check as it builds a type. */
#ifndef HLO_IR_TYPE_CHECKS_H
#define HLO_IR_TYPE_CHECKS_H

#include "ir/attribute.h"

/* Sets the widest range. `storage` is an integer of at most 32 bits. */
void hlo_set_full_storage_range(hlo_element storage, hlo_quantization *quantization);
hloref_error *hlo_check_storage_range(hlo_element storage, const hlo_quantization *quantization);
/* The quantisation has its expressed type and its range. */
hloref_error *hlo_check_scale(const hlo_quantization *quantization, double scale,
                              int64_t zero_point);
hloref_error *hlo_check_quantized_axis(const hlo_type *type);

/* Takes the bounds from a tensor's encoding. Any other, such as sparsity, leaves its values as they
 * are, and is dropped. */
hloref_error *hlo_apply_encoding(hlo_type *type, const hlo_attr *encoding);
hloref_error *hlo_check_literal_type(const hlo_type *type);

#endif
