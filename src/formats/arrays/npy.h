/* NumPy's .npy format. */
#ifndef HLO_FORMATS_ARRAYS_NPY_H
#define HLO_FORMATS_ARRAYS_NPY_H

#include "ir/type.h"

/* Reads an array that `wanted` admits, and checks that before it allocates. `wanted` also gives
 * the meaning of types that NumPy has no name for; it may be NULL. */
hloref_error *hlo_npy_load(const char *path, const hlo_type *wanted, hlo_heap *heap,
                           hlo_value **out_tensor);
/* The same from a stream of `size` bytes, or -1 if that is unknown. Errors name no file. */
hloref_error *hlo_npy_read(FILE *stream, int64_t size, const hlo_type *wanted, hlo_heap *heap,
                           hlo_value **out_tensor);
/* The element type that a dtype such as "<f4" stands for. */
hloref_error *hlo_npy_find_element(const char *dtype, const hlo_type *wanted,
                                   hlo_element *out_element);
/* Leaves write errors for the caller to find with ferror or fclose. */
void hlo_npy_write(const hlo_value *tensor, FILE *stream);

#endif
