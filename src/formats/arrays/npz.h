/* NumPy's .npz format: a zip archive of .npy files. Errors name the archive. */
#ifndef HLO_FORMATS_ARRAYS_NPZ_H
#define HLO_FORMATS_ARRAYS_NPZ_H

#include "ir/type.h"

typedef struct {
    const char *path;
    void *zip;
    struct hlo_npz_member *members;
    int count;
} hlo_npz;

/* The archive stays open until the arena is freed, and the path must last as long. */
hloref_error *hlo_npz_open(const char *path, hlo_arena *arena, hlo_npz **out_archive);
/* The keyword that np.savez had for an array, or "arr_0", ... */
hlo_span hlo_npz_name(const hlo_npz *archive, int64_t index);
/* As hlo_npy_load. */
hloref_error *hlo_npz_read(const hlo_npz *archive, int64_t index, const hlo_type *wanted,
                           hlo_heap *heap, hlo_value **out_tensor);

#endif
