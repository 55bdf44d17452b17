/* Donated inputs. A run gets a stand-in for each, which counts as the sole owner of the memory, so
 * that ops work in it as they do in any tensor that nothing else sees. */
#ifndef HLO_RUNTIME_DONATION_H
#define HLO_RUNTIME_DONATION_H

#include "tensor/value.h"

/* Gives a new reference for each input: a stand-in if it is donated and fit to be written, and else
 * the input itself. What it made stays in `out_values` on failure. */
hloref_error *hlo_lend_inputs(hlo_value *const inputs[], const bool donated[], size_t count,
                              hlo_value *out_values[]);

/* An unshared result that fills a donated input becomes a view of it, which keeps the memory alive.
 * One that takes up only a part is copied. */
hloref_error *hlo_settle_loan(hlo_heap *heap, hlo_value *const inputs[], const bool donated[],
                              size_t count, hlo_value **result);

#endif
