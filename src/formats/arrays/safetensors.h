/* The safetensors format: the length of a JSON header, the header, and the data. The index of a
 * sharded checkpoint names a file for each array. Files are mapped, and errors name them. */
#ifndef HLO_FORMATS_ARRAYS_SAFETENSORS_H
#define HLO_FORMATS_ARRAYS_SAFETENSORS_H

#include "ir/type.h"

typedef struct hloref_weights hlo_safetensors;

/* Whether the path is named as such a file or an index is. */
bool hlo_is_safetensors_path(const char *path);

hloref_error *hlo_safetensors_open(const char *path, hlo_safetensors **out_file);
int hlo_safetensors_count(const hlo_safetensors *file);
const char *hlo_safetensors_name(const hlo_safetensors *file, int index);
/* A view that keeps the mapping alive, or a copy on `heap` if the data is not aligned. `wanted`
 * may be NULL. */
hloref_error *hlo_safetensors_read(const hlo_safetensors *file, int index, const hlo_type *wanted,
                                   hlo_heap *heap, hlo_value **out_tensor);
/* Accepts NULL. */
void hlo_safetensors_close(hlo_safetensors *file);

#endif
