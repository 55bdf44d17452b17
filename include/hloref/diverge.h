/* hloref: finding the op that a backend gets wrong. The rules of hloref.h apply. */
#ifndef HLOREF_DIVERGE_H
#define HLOREF_DIVERGE_H

#include "compare.h"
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
    /* "wrong", "refused", "crashed", "timeout" or "malformed"; from fuzz.h also "overflow" */
    const char *kind;
    hloref_site site; /* `op` is "" and `line` 0 if only the whole program shows the fault */
    int first_line;   /* of the reproducer's first op, which is the site's unless it takes more */
    const char *message; /* printable ASCII */

    /* The reproducer */
    const char *program;
    const hloref_function *function;
    hloref_tensor *const *inputs, *const *expected;
    hloref_tensor *const *actual; /* NULL unless the backend gave results */
    hloref_op_bounds bounds;      /* which a right backend meets on it */
    /* The options that make it a case, as for hloref_case_create and hloref_context_set. */
    const hloref_setting *settings;
    size_t setting_count;
    int64_t unjudged; /* elements of its results */
} hloref_finding;

/* The reproducer as a case. `context` has the options of the search. */
HLOREF_API hloref_error *hloref_finding_make_case(const hloref_finding *finding,
                                                  hloref_context *context, hloref_case **out_case);

typedef struct hloref_diagnosis hloref_diagnosis;

/* Judges the backend's results by the error model, as a comparison with a case does. It also has
 * the backend return every intermediate tensor, and recomputes each op from the backend's own
 * operands. If the results are wrong, it blames the op whose errors affect them most. Where the
 * backend cannot run an op, that is a finding too, and the search goes on with the right value.
 *
 * The settings are "allow", "mark", "ulp", "atol" and "rtol". With any of the last three it
 * searches as hloref_function_diverge does, and "ulp" defaults to 4. The backend is called on the
 * caller's thread. The module and the inputs' memory must outlive the diagnosis. */
HLOREF_API hloref_error *hloref_function_diagnose(const hloref_function *function,
                                                  hloref_context *context,
                                                  hloref_tensor *const inputs[], size_t input_count,
                                                  const hloref_setting settings[],
                                                  size_t setting_count, hloref_backend *backend,
                                                  void *data, hloref_diagnosis **out_diagnosis);

/* The same with the program, the inputs, the options and the bounds of a case, which was loaded
 * with its results and must outlive the diagnosis. Settings and options that are given prevail. */
HLOREF_API hloref_error *hloref_case_diagnose(const hloref_case *golden, hloref_context *context,
                                              const hloref_setting settings[], size_t setting_count,
                                              hloref_backend *backend, void *data,
                                              hloref_diagnosis **out_diagnosis);

/* The search with a stated tolerance, which ends at the first wrong op. An op may be off by
 * `bounds`, and also by as much as another order of summing or an open choice can explain. */
HLOREF_API hloref_error *hloref_function_diverge(const hloref_function *function,
                                                 hloref_context *context,
                                                 hloref_tensor *const inputs[], size_t input_count,
                                                 hloref_op_bounds bounds, hloref_backend *backend,
                                                 void *data, hloref_diagnosis **out_diagnosis);

/* Failures in the order of the run, and then the wrong value. A right backend has none. */
HLOREF_API size_t hloref_diagnosis_finding_count(const hloref_diagnosis *diagnosis);
HLOREF_API const hloref_finding *hloref_diagnosis_finding(const hloref_diagnosis *diagnosis,
                                                          size_t index);

/* An error over a bound of zero, or an infinity or a NaN that is not matched. */
#define HLOREF_UNBOUNDED 1e18

/* The ops of one name and element type that exceed their bounds, even when they run alone. */
typedef struct {
    hloref_site site;  /* of one of the worst */
    size_t count;      /* of executions */
    double over_bound; /* that one's error, over its bound */
    double effect;     /* the error that they all cause in the results, over the results' bounds */
} hloref_excess;

/* The greatest effect comes first. There may be some although the results pass. */
HLOREF_API size_t hloref_diagnosis_excess_count(const hloref_diagnosis *diagnosis);
HLOREF_API const hloref_excess *hloref_diagnosis_excess(const hloref_diagnosis *diagnosis,
                                                        size_t index);
/* How many elements of the program's results could not be judged. */
HLOREF_API int64_t hloref_diagnosis_unjudged_count(const hloref_diagnosis *diagnosis);
/* Writes the comparison of the program's results, and the error's growth op by op, as JSON or as
 * a page. Leaves write errors for the caller to find with ferror or fclose. */
HLOREF_API hloref_error *hloref_diagnosis_write(const hloref_diagnosis *diagnosis,
                                                hloref_report_format format, FILE *stream);
/* How many executions of an op were compared, and how often the backend was called. */
HLOREF_API size_t hloref_diagnosis_op_count(const hloref_diagnosis *diagnosis);
HLOREF_API size_t hloref_diagnosis_request_count(const hloref_diagnosis *diagnosis);
HLOREF_API void hloref_diagnosis_free(hloref_diagnosis *diagnosis);

#ifdef __cplusplus
}
#endif

#endif
