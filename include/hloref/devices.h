/* hloref: what a host with devices needs, such as the PJRT plugin. A program may say how its
 * arguments and results are sharded over devices. It still runs once, on whole tensors. The rules
 * of hloref.h apply. */
#ifndef HLOREF_DEVICES_H
#define HLOREF_DEVICES_H

#include "hloref.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An argument or a result. Unlike elsewhere, a token counts, with a NULL element type. */
typedef struct {
    hloref_tensor_type type;
    bool is_donated;         /* the program marks the argument as one that it may overwrite */
    const char *memory_kind; /* as "pinned_host"; NULL if the program names none */
    /* Dimension d is cut into parts[d] equal parts. The shards are numbered in row-major order. */
    int64_t parts[HLOREF_MAX_RANK];
    size_t shard_count;
    const size_t *shard_of_device;
} hloref_port;

typedef struct {
    const char *name; /* of the module, or else of the function */
    size_t argument_count, result_count;
    const hloref_port *arguments, *results;
} hloref_placement;

/* Reads Shardy's shardings of a function that takes and gives only tokens and static tensors. A
 * result without one follows the values that it comes from, and else is whole on every device. The
 * module must outlive the placement. */
HLOREF_API hloref_error *hloref_function_place(const hloref_function *function, size_t device_count,
                                               hloref_placement **out_placement);
HLOREF_API void hloref_placement_free(hloref_placement *placement);

/* These three give a new row-major tensor, which may be donated to a run. */
HLOREF_API hloref_error *hloref_tensor_copy(const hloref_tensor *tensor, hloref_context *context,
                                            hloref_tensor **out_copy);
HLOREF_API hloref_error *hloref_tensor_join(const hloref_port *port, hloref_tensor *const shards[],
                                            hloref_context *context, hloref_tensor **out_whole);
HLOREF_API hloref_error *hloref_tensor_cut(const hloref_port *port, const hloref_tensor *whole,
                                           size_t shard, hloref_context *context,
                                           hloref_tensor **out_shard);

/* hloref_tensor_keep without the copy. `tensor` must outlive the kept one, which must not be used
 * once `tensor` has been donated or its memory written. */
HLOREF_API hloref_error *hloref_tensor_keep_in_place(const hloref_tensor *tensor,
                                                     hloref_tensor **out_kept);

#ifdef __cplusplus
}
#endif

#endif
