/* NumPy's .npz format: a zip archive of .npy files. Errors name the archive. */
#ifndef HLO_FORMATS_ARRAYS_NPZ_H
#define HLO_FORMATS_ARRAYS_NPZ_H

#include "ir/type.h"

/* The path must outlive it. */
typedef struct {
    const char *path;
    struct zip *zip;
    int64_t count;
} hlo_npz;

hloref_error *hlo_npz_open(const char *path, hlo_npz *out_archive);
/* The keyword that np.savez had for an array, or "arr_0", ... It lasts as long as the archive. */
hloref_error *hlo_npz_name(const hlo_npz *archive, int64_t index, hlo_span *out_name);
/* As hlo_npy_load. */
hloref_error *hlo_npz_read(const hlo_npz *archive, int64_t index, const hlo_type *wanted,
                           hlo_heap *heap, hlo_value **out_tensor);
/* Accepts all zeros. */
void hlo_npz_close(hlo_npz *archive);

#endif
