/* The one rule of the three batch_norm ops. */
#ifndef HLO_INFER_REDUCE_BATCH_NORM_RULE_H
#define HLO_INFER_REDUCE_BATCH_NORM_RULE_H

#include "infer/infer.h"

hloref_error *hlo_infer_batch_norm(hlo_inference *in);

#endif
