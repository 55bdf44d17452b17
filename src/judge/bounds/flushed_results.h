/* What a function would give on a backend that reads subnormal inputs as zero. */
#ifndef HLO_JUDGE_BOUNDS_FLUSHED_RESULTS_H
#define HLO_JUDGE_BOUNDS_FLUSHED_RESULTS_H

#include "runtime/handles.h"

/* Replaces a tensor that has subnormals with a copy that has zeros there. */
hloref_error *hlo_flush_subnormals(hlo_heap *heap, hlo_value **tensor);

/* Gives an array of those results and then of the ones from the inputs as they are, which the
 * caller releases and frees. Leaves `*out_results` as it is if no input is subnormal, or if finding
 * out would be costly or fails on those inputs. */
hloref_error *hlo_run_with_flushed_inputs(const hloref_function *function,
                                          const hloref_context *context, hlo_value *const inputs[],
                                          hlo_value ***out_results);

#endif
