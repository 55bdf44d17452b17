/* Compares results with their golden values, and reports how they differ. docs/testing.md gives the
 * rules, and docs/case-format.md the JSON. The conventions are those of hloref.h. */
#ifndef HLOREF_COMPARE_H
#define HLOREF_COMPARE_H

#include "golden.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The findings. It holds no tensor, and is immutable. */
typedef struct hloref_comparison hloref_comparison;

/* A NULL pointer to one is the same as all zeros. */
typedef struct {
    /* Without bounds, a case's own apply, or else equality. An element passes if it is
     * within `ulp`, or within atol + rtol * |golden|. */
    bool has_bounds;
    uint64_t ulp;
    double atol, rtol;
    bool signed_zeros; /* a zero of the wrong sign fails, and is not only reported */

    /* The rest is for paths. */
    const char *element_type; /* of two .npy files, as in MLIR; NULL to go by their dtype */
    void (*progress)(void *data, size_t cases_done, size_t case_count); /* may be NULL */
    void *progress_data;
} hloref_compare_options;

typedef struct {
    hloref_tensor *const *items;
    size_t count;
} hloref_tensor_list;

/* Compares results in pairs. A difference, even of shape, type or number, is a finding and no
 * error. The first four `inputs`, if there are any, are shown beside the worst elements; they must
 * broadcast to each golden shape as in NumPy. */
HLOREF_API hloref_error *hloref_compare_tensors(hloref_tensor_list actual,
                                                hloref_tensor_list golden,
                                                hloref_tensor_list inputs,
                                                const hloref_compare_options *options,
                                                hloref_comparison **out_comparison);
/* Two .npy files, a case directory and a folder of resultN.npy, or two trees of those. A damaged
 * golden case is an error; whatever is amiss inside the `actual` folder is a finding. */
HLOREF_API hloref_error *hloref_compare_paths(const char *actual, const char *golden,
                                              const hloref_compare_options *options,
                                              hloref_context *context,
                                              hloref_comparison **out_comparison);

/* Results, and the case that judges them. What is not used is zero. */
typedef struct {
    /* One of the two. The path may be any that hloref_compare_paths takes, if `actual_path` is. */
    const hloref_case *golden_case;
    const char *golden_path;
    /* The tensors count if there is no path. */
    hloref_tensor_list actual;
    const char *actual_path;

    const char *allow;      /* as in --allow: the case's bounds are made anew with these too */
    bool skips_explanation; /* of a failure, which may take five times as long as making the case */
    bool flushing_is_a_trait; /* it is counted in the summary, and fails no case */
} hloref_compare_job;

HLOREF_API hloref_error *hloref_compare(const hloref_compare_job *job,
                                        const hloref_compare_options *options,
                                        hloref_context *context,
                                        hloref_comparison **out_comparison);

HLOREF_API bool hloref_comparison_passed(const hloref_comparison *comparison);

typedef enum {
    HLOREF_REPORT_TEXT,      /* of a tree, two lines for each result that fails */
    HLOREF_REPORT_FULL_TEXT, /* of a tree too, everything about each case that differs */
    HLOREF_REPORT_JSON,
    HLOREF_REPORT_HTML,
} hloref_report_format;

/* Leaves write errors for the caller to find with ferror or fclose. */
HLOREF_API hloref_error *hloref_comparison_write(const hloref_comparison *comparison,
                                                 hloref_report_format format, FILE *stream);
HLOREF_API void hloref_comparison_free(hloref_comparison *comparison);

#ifdef __cplusplus
}
#endif

#endif
