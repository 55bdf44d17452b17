/* NumPy's .npz format: a zip archive of .npy files. */
#ifndef HLO_FORMATS_ARRAYS_NPZ_H
#define HLO_FORMATS_ARRAYS_NPZ_H

#include "ir/type.h"

/* Reads every array, as the leading types of `wanted`. The order is that of the call to np.savez:
 * arr_0, arr_1, ..., and then the others as the archive lists them. */
hloref_error *hlo_npz_load(const char *path, hlo_types wanted, hlo_heap *heap,
                           hlo_value *out_tensors[], int *out_count);

#endif
