/* hloref: looking inside a run. The rules of hloref.h apply. */
#ifndef HLOREF_TRACE_H
#define HLOREF_TRACE_H

#include "outputs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One execution of one op. The texts are printable ASCII, with MLIR's escapes. */
typedef struct {
    const char *op;
    int line;
    const char *location; /* from its loc(...), as "jit(f)/tanh at model.py:12:4"; may be "" */
    const char *within;   /* as "stablehlo.while at line 8, iteration 3"; "" at the top level */
} hloref_site;

/* Gets a result of an op. The tensor may be strided; it and the site last only for the call.
 * Returning false fails the run with HLOREF_INVALID. */
typedef bool hloref_tracer(void *data, const hloref_site *site, int result,
                           const hloref_tensor *tensor);

/* hloref_function_run, op by op. `tracer` may be NULL. It sees the ops in calls, loops and
 * branches, but not those in the body of a reduction or a sort.
 *
 * `stop_at` is NULL, "nan", or "nonfinite" for infinities too. The run then fails with
 * HLOREF_CHECK_FAILED at the first such value that is an input, is computed or is returned. A
 * constant that is only moved about, such as the -inf of a mask, does not stop it. */
HLOREF_API hloref_error *hloref_function_trace(const hloref_function *function,
                                               hloref_context *context,
                                               hloref_tensor *const inputs[], size_t input_count,
                                               const char *stop_at, hloref_tracer *tracer,
                                               void *data, hloref_tensor *out_results[]);
/* The same, with each tensor saved in `folder` and listed in its index.json, in place of an earlier
 * trace. After HLOREF_CHECK_FAILED the trace so far may still be committed. */
HLOREF_API hloref_error *hloref_function_save_trace(const hloref_function *function,
                                                    hloref_context *context,
                                                    hloref_tensor *const inputs[],
                                                    size_t input_count, const char *stop_at,
                                                    hloref_outputs *outputs, const char *folder,
                                                    hloref_tensor *out_results[]);

#ifdef __cplusplus
}
#endif

#endif
