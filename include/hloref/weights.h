/* Named arrays from a safetensors file, or from the files that an index.json names.
 * hloref_tensor_read_arguments reads such files too, and binds their arrays to arguments. */
#ifndef HLOREF_WEIGHTS_H
#define HLOREF_WEIGHTS_H

#include "hloref/hloref.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hloref_weights hloref_weights;

/* Maps the files, which must not be shortened or written while they or their tensors are in use. */
HLOREF_API hloref_error *hloref_weights_open(const char *path, hloref_weights **out_weights);
HLOREF_API size_t hloref_weights_count(const hloref_weights *weights);
/* NULL if the index is out of range. The name lasts as long as `weights`. */
HLOREF_API const char *hloref_weights_name(const hloref_weights *weights, size_t index);
/* The tensor is row-major, and may outlive `weights`. It is a view of the file, unless it holds
 * booleans or is not aligned for its type. */
HLOREF_API hloref_error *hloref_weights_tensor(const hloref_weights *weights, size_t index,
                                               hloref_context *context, hloref_tensor **out_tensor);
/* Accepts NULL. */
HLOREF_API void hloref_weights_free(hloref_weights *weights);

#ifdef __cplusplus
}
#endif

#endif
