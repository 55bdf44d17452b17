/* The three protocol buffers that cross the interface: compile options, device assignments and
 * shardings. Only a few integers of each matter. */
#ifndef HLO_PJRT_MESSAGES_H
#define HLO_PJRT_MESSAGES_H

#include "hloref/devices.h"
#include "pjrt/devices.h"

/* Finds the device of each partition in a CompileOptionsProto. The caller frees the list, even
 * after a failure. */
pjrt_error *pjrt_read_devices(const pjrt_client *client, const char *options, size_t size,
                              pjrt_device ***out_devices, size_t *out_count);

/* These write a DeviceAssignmentProto and an OpSharding, whose bytes the caller frees. */
pjrt_error *pjrt_write_assignment(pjrt_device *const devices[], size_t count, char **out_bytes,
                                  size_t *out_size);
pjrt_error *pjrt_write_sharding(const hloref_port *port, size_t device_count, char **out_bytes,
                                size_t *out_size);

#endif
