/* Lets products read bf16 and f16 operands where they lie, instead of their conversions to f32. */
#ifndef HLO_PASSES_OPTIMIZE_PRODUCT_OPERANDS_H
#define HLO_PASSES_OPTIMIZE_PRODUCT_OPERANDS_H

#include "ir/module.h"

/* Leaves the unused conversions for hlo_fuse to remove. */
void hlo_fold_into_products(hlo_function *function);

#endif
