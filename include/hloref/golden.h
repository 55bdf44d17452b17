/* Golden values: test cases for a compiler, made from a program or for every element-wise op.
 * docs/case-format.md specifies their files. The conventions are those of hloref.h. */
#ifndef HLOREF_GOLDEN_H
#define HLOREF_GOLDEN_H

#include "outputs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both are immutable, so threads may share them. */
typedef struct hloref_case hloref_case;
typedef struct hloref_suite hloref_suite;

/* An option of `hloref golden` or `hloref suite`, without its dashes. */
typedef struct {
    const char *name, *value;
} hloref_setting;

/* A float passes if it is within `ulp` steps of the right value, or within
 * atol + rtol * |right value|. */
typedef struct {
    uint64_t ulp;
    double atol, rtol;
} hloref_op_bounds;

/* Reads the setting "ulp", "atol" or "rtol". */
HLOREF_API hloref_error *hloref_bounds_set(hloref_op_bounds *bounds, hloref_setting setting);

/* Cases */

/* Makes up the inputs that are not given, runs the function and works out each element's bound.
 *
 * `inputs` are the first arguments, which the case copies; one that is NULL is made up too. The
 * settings are "fill", "seed", "mark", "allow", "check-program", "dynamic-size", "ulp", "atol",
 * "rtol", and any number of "shape" and "range". The case does not refer to the function, the
 * context or the settings afterwards. */
HLOREF_API hloref_error *hloref_case_create(const hloref_function *function,
                                            hloref_context *context, hloref_tensor *const inputs[],
                                            size_t input_count, const hloref_setting settings[],
                                            size_t setting_count, hloref_case **out_case);

/* Whether a search takes the folder for a case. One that has lost some files still is one. */
HLOREF_API bool hloref_folder_is_case(const char *folder);
/* Reads a case directory. Without `with_results` it reads only what a backend needs: the program,
 * the inputs and the manifest. */
HLOREF_API hloref_error *hloref_case_load(const char *folder, bool with_results,
                                          hloref_context *context, hloref_case **out_case);
/* At the commit, the case replaces any that hloref wrote there before. Other files stay, and one
 * that is in the way is an error. The case may be freed on return. */
HLOREF_API hloref_error *hloref_case_save(const hloref_case *golden, hloref_outputs *outputs,
                                          const char *folder);
/* The same, with a backend's results in the folder `actual` inside it. `count` may be 0. */
HLOREF_API hloref_error *hloref_case_save_with_actual(const hloref_case *golden,
                                                      hloref_tensor *const actual[], size_t count,
                                                      hloref_outputs *outputs, const char *folder);

/* The files of the case's directory. Their names are fixed by the format, never by the program. */
HLOREF_API size_t hloref_case_file_count(const hloref_case *golden);
HLOREF_API const char *hloref_case_file_name(const hloref_case *golden, size_t index);
/* Leaves write errors for the caller to find with ferror or fclose. */
HLOREF_API void hloref_case_write_file(const hloref_case *golden, size_t index, FILE *stream);
/* What a file such as "expected0.npy" holds, or NULL. The tensor belongs to the case. */
HLOREF_API const hloref_tensor *hloref_case_tensor(const hloref_case *golden, const char *name);
/* Whether some case could have a tensor of that name. */
HLOREF_API bool hloref_case_is_tensor_file(const char *name);

/* Elements, over all the results. All are 0 in a case that was loaded. */
typedef struct {
    int64_t elements;
    int64_t unspecified;
    int64_t not_finite;
    int64_t unstable; /* not unspecified, but with rounding errors about as large as they are */
} hloref_case_counts;

HLOREF_API hloref_case_counts hloref_case_count(const hloref_case *golden);
HLOREF_API void hloref_case_free(hloref_case *golden);

typedef struct {
    int64_t elements, unjudged;
} hloref_check_counts;

/* hloref_case_check, which also adds the elements of the results to `counts`. */
HLOREF_API hloref_error *hloref_case_check_counting(const char *folder, hloref_context *context,
                                                    hloref_check_counts *counts);

/* Suites */

/* Lists the cases, without making them. The settings are "seed", "mark", "allow", "check-program",
 * "ulp", "atol", "rtol", and any number of "op" and "type". The context must outlive the suite. */
HLOREF_API hloref_error *hloref_suite_create(hloref_context *context,
                                             const hloref_setting settings[], size_t setting_count,
                                             hloref_suite **out_suite);
HLOREF_API size_t hloref_suite_case_count(const hloref_suite *suite);
/* "OP/TYPE" or "OP/TYPE-VARIANT": where the case belongs within the suite's directory. */
HLOREF_API const char *hloref_suite_case_folder(const hloref_suite *suite, size_t index);
HLOREF_API hloref_error *hloref_suite_make_case(const hloref_suite *suite, size_t index,
                                                hloref_case **out_case);
HLOREF_API void hloref_suite_free(hloref_suite *suite);

#ifdef __cplusplus
}
#endif

#endif
