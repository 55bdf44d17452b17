/* Reads case directories, which docs/case-format.md specifies. */
#ifndef HLO_JUDGE_CASE_CASE_H
#define HLO_JUDGE_CASE_CASE_H

#include <limits.h>

#include "ir/type.h"

enum { HLO_CASE_FORMAT_VERSION = 1 };

/* All zeros asks for equality. */
typedef struct {
    uint64_t ulp;
    double atol, rtol;
} hlo_tolerance;

/* Returned by value. A path that does not fit is cut to a length that no file can have. */
typedef struct {
    char text[PATH_MAX + 1];
} hlo_path;

hlo_path hlo_case_path(const char *folder, const char *name);

/* Gives manifest.json as a jansson object, which the caller releases, or NULL if there is none.
 * Refuses a newer format version. `out_manifest` may be NULL, for that check alone. */
struct json_t;
hloref_error *hlo_case_read_manifest(const char *folder, struct json_t **out_manifest);

/* A case without tolerance.json asks for equality. */
hloref_error *hlo_case_read_tolerance(const char *folder, hlo_tolerance *out_tolerance);

/* Reads STEM0.npy, STEM1.npy, ..., one for each type, and refuses a folder that has one more. */
hloref_error *hlo_case_read_tensors(const char *folder, const char *stem, hlo_types types,
                                    hlo_heap *heap, hlo_value *out_tensors[]);

/* Gives the marks of result `index`, i1 in the shape of `expected`, or NULL if it has none. */
hloref_error *hlo_case_read_unspecified(const char *folder, int index, const hlo_value *expected,
                                        hlo_heap *heap, hlo_value **out_marks);

#endif
