/* A program that has been read for some devices. It is both PJRT's executable and the loaded form
 * of that, and lives until the host has freed all its handles of either kind. */
#ifndef HLO_PJRT_PROGRAM_H
#define HLO_PJRT_PROGRAM_H

#include <stdatomic.h>

#include "hloref/devices.h"
#include "pjrt/devices.h"

/* The arguments or the results, in the lists that the host asks for. */
typedef struct {
    size_t count;
    const hloref_port *ports;
    int *types;
    size_t *ranks;
    int64_t *shard_dims; /* one after another */
    int *memory_kinds;
    const char **memory_names;
    size_t *memory_name_lengths;
    char **shardings;
    size_t *sharding_sizes;
} pjrt_port_list;

typedef struct {
    atomic_int handles;
    atomic_bool is_deleted;
    hloref_context *context;
    hloref_module *module;
    const hloref_function *function;
    hloref_placement *placement;
    pjrt_device **devices; /* by partition */
    size_t device_count;
    pjrt_port_list arguments, results;
} pjrt_program;

#endif
