/* The rules of the ops that give random numbers. */
#ifndef HLO_INFER_RANDOM_RANDOM_RULES_H
#define HLO_INFER_RANDOM_RANDOM_RULES_H

#include "infer/infer.h"

bool hlo_rng_is_normal(const hlo_op *op);
/* The default algorithm is Philox, as in XLA on CPU. */
bool hlo_rng_is_threefry(const hlo_op *op);

hloref_error *hlo_infer_rng(hlo_inference *in);
/* These accept a state of any rank and element type, as StableHLO's verifier does. */
hloref_error *hlo_infer_rng_bit_generator(hlo_inference *in);
hloref_error *hlo_infer_dynamic_rng_bit_generator(hlo_inference *in);
hloref_error *hlo_infer_threefry(hlo_inference *in);

#endif
