/* hloref: finding the first op that a backend gets wrong. The rules of hloref.h apply. */
#ifndef HLOREF_DIVERGE_H
#define HLOREF_DIVERGE_H

#include "golden.h"
#include "trace.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A program for the backend to run. All of it lasts only for the call. */
typedef struct {
    const char *program;             /* MLIR text, which ends with a NUL */
    const hloref_function *function; /* the one to run: `main`, or else the only public one */
    hloref_tensor *const *inputs;    /* may be strided */
    size_t done, total;              /* how many of the top-level ops have been checked */
} hloref_request;

/* Writes the request as a case directory without results, for a backend in another process. */
HLOREF_API hloref_error *hloref_request_save(const hloref_request *request, const char *folder);

typedef enum {
    HLOREF_BACKEND_RAN,
    HLOREF_BACKEND_REFUSED,
    HLOREF_BACKEND_CRASHED,
    HLOREF_BACKEND_TIMED_OUT,
    HLOREF_BACKEND_MALFORMED, /* a result is missing, or has the wrong type */
    HLOREF_BACKEND_CANCELLED, /* fails the search with HLOREF_INVALID */
} hloref_outcome;

typedef struct {
    /* One place for each result. Before it next calls the backend or returns, the library copies
     * and frees whatever these hold, whatever the outcome. */
    hloref_tensor **results;
    char message[1024]; /* why it failed */
} hloref_reply;

typedef hloref_outcome hloref_backend(void *data, const hloref_request *request,
                                      hloref_reply *reply);

/* Reads result `index` of `function` from a .npy file. */
HLOREF_API hloref_error *hloref_tensor_read_result(const hloref_function *function, size_t index,
                                                   const char *path, hloref_context *context,
                                                   hloref_tensor **out_tensor);

typedef struct {
    const char *kind; /* "wrong", "refused", "crashed", "timeout" or "malformed" */
    hloref_site site; /* `op` is "" and `line` 0 if only the whole program shows the fault */
    int first_line;   /* of the reproducer's first op, which is the site's unless it takes more */
    const char *message; /* printable ASCII */

    /* The reproducer */
    const char *program;
    const hloref_function *function;
    hloref_tensor *const *inputs, *const *expected;
    hloref_tensor *const *actual; /* NULL unless the kind is "wrong" */
    hloref_op_bounds bounds;      /* which a right backend meets on it */
} hloref_finding;

/* The reproducer as a case. `context` has the options of the search. */
HLOREF_API hloref_error *hloref_finding_make_case(const hloref_finding *finding,
                                                  hloref_context *context, hloref_case **out_case);

typedef struct hloref_diagnosis hloref_diagnosis;

/* Has the backend return every intermediate tensor, and recomputes each op from the backend's own
 * operands. An op may be off by `bounds`, and a sum also by as much as another order of summing can
 * explain. The search ends at the first wrong value. Where the backend cannot run an op, that is
 * a finding too, and the search goes on with the right value. The backend is called on the
 * caller's thread. The module and the inputs' memory must outlive the diagnosis. */
HLOREF_API hloref_error *hloref_function_diverge(const hloref_function *function,
                                                 hloref_context *context,
                                                 hloref_tensor *const inputs[], size_t input_count,
                                                 hloref_op_bounds bounds, hloref_backend *backend,
                                                 void *data, hloref_diagnosis **out_diagnosis);

/* In the order of the run, so that a wrong value is the last. A right backend has none. */
HLOREF_API size_t hloref_diagnosis_finding_count(const hloref_diagnosis *diagnosis);
HLOREF_API const hloref_finding *hloref_diagnosis_finding(const hloref_diagnosis *diagnosis,
                                                          size_t index);
/* How many executions of an op were compared, and how often the backend was called. */
HLOREF_API size_t hloref_diagnosis_op_count(const hloref_diagnosis *diagnosis);
HLOREF_API size_t hloref_diagnosis_request_count(const hloref_diagnosis *diagnosis);
HLOREF_API void hloref_diagnosis_free(hloref_diagnosis *diagnosis);

#ifdef __cplusplus
}
#endif

#endif
